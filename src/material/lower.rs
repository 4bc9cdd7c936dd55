//! Applies a material's keywords in order. Nothing is loaded here.

use std::cell::Cell;
use std::sync::Arc;

use super::lower_stage::OpenStage;
use super::{
    Blend, Contents, Coverage, Deform, Details, ImageRef, Lighting, Material, Reason, Sort, Stage,
    Wrap,
};
use crate::diagnostic::{Code, Diagnostic, Source, Span, SubjectKind, closest, quote};
use crate::expr::{Builder, Input, Operator, Table, Term, Value};
use crate::limits;
use crate::syntax::keywords::{Key, Keyword, Level};
use crate::syntax::{
    Argument, Declaration, DeclarationKind, Declared, Dialect, Item, Text, Tree, canonical_name,
    expand_guides, image_name, leading_float, leading_integer, parse_material_into, uses_guides,
};

/// What a material's text can refer to.
pub(crate) trait Context {
    fn dialect(&self) -> Dialect;
    /// A table, by its name as written.
    fn table(&self, name: &[u8]) -> Option<Arc<Table>>;
    fn table_names(&self) -> &[String];
    fn guide(&self, kind: DeclarationKind, name: &[u8]) -> Option<Declared>;
    /// Whether a file in `glprogs/` exists. A stage that names a missing one is a plain stage.
    fn has_program(&self, _file: &str) -> bool {
        true
    }
}

/// One keyword being applied.
#[derive(Clone, Copy)]
pub(super) struct Use<'a> {
    pub keyword: &'static Keyword,
    pub word: Span,
    pub arguments: &'a [Argument],
}

impl Use<'_> {
    /// The text of an argument that has one.
    pub fn text(&self, index: usize) -> Option<Text> {
        match self.arguments.get(index)? {
            Argument::Word(text) | Argument::Number(_, text) | Argument::Image(text) => Some(*text),
            _ => None,
        }
    }

    /// An argument as a number: 0 if it is another token, `None` if it is absent.
    pub fn number(&self, index: usize) -> Option<f32> {
        match self.arguments.get(index)? {
            Argument::Number(value, _) => Some(*value),
            Argument::Absent => None,
            _ => Some(0.0),
        }
    }
}

pub(super) struct Lowering<'a> {
    pub context: &'a dyn Context,
    pub tree: &'a Tree,
    pub material: Material,
    pub builder: Builder,
    pub stages: Vec<Stage>,
    pub coverage: Option<Coverage>,
    pub sort: Option<Sort>,
    pub default_wrap: Wrap,
    pub force_overlays: bool,
    /// The stages before which `interactionSeparator` stood.
    pub separators: Vec<usize>,
    /// The tables that `deform turbulent` has made up, which later expressions can use.
    pub made_up_tables: Vec<Arc<Table>>,
}

impl Lowering<'_> {
    pub fn error(&mut self, span: Span, error: Diagnostic) {
        if self.material.errors.len() < limits::ERRORS {
            self.material.errors.push(self.material.report(span, error));
        }
    }

    pub fn string(&self, text: Text) -> String {
        String::from_utf8_lossy(self.tree.text(text)).into_owned()
    }

    pub fn image(&self, text: Text) -> ImageRef {
        let name = image_name(self.tree.text(text));
        let no_picmip = name.len() >= 10 && name.contains("fontImage_");
        ImageRef {
            no_picmip,
            span: text.span,
            ..ImageRef::named(name)
        }
    }

    pub fn table(&mut self, name: &[u8]) -> Option<Arc<Table>> {
        self.context.table(name)
    }

    /// Builds the argument at `index`, if it is an expression.
    pub fn term(&mut self, statement: Use<'_>, index: usize) -> Option<Term> {
        let &Argument::Expr(root) = statement.arguments.get(index)? else {
            return None;
        };
        let (tree, context, made_up) = (self.tree, self.context, &self.made_up_tables);
        let mut missing = Vec::new();
        let term = self.builder.expression(tree, root, &mut |name| {
            let table = context.table(tree.text(name)).or_else(|| {
                made_up
                    .iter()
                    .find(|table| table.name == lookup_name(tree.text(name)))
                    .cloned()
            });
            missing.extend((table.is_none() && missing.len() < limits::ERRORS).then_some(name));
            table
        });
        missing
            .into_iter()
            .for_each(|name| self.unknown_table(tree.text(name), name.span));
        Some(term)
    }

    pub fn terms<const N: usize>(&mut self, statement: Use<'_>) -> [Term; N] {
        std::array::from_fn(|index| {
            self.term(statement, index)
                .unwrap_or(Term::input(Input::TIME))
        })
    }

    /// Builds every argument that is an expression.
    pub fn values(&mut self, statement: Use<'_>) -> Vec<Value> {
        (0..statement.arguments.len())
            .filter_map(|index| self.term(statement, index))
            .map(|term| term.value)
            .collect()
    }

    pub fn unknown_table(&mut self, name: &[u8], span: Span) {
        let message = format!("cannot find the table {}", quote(name));
        if self.material.errors.len() < limits::ERRORS
            && !self
                .material
                .errors
                .iter()
                .any(|error| error.message == message)
        {
            let canonical = canonical_name(name);
            let written = String::from_utf8_lossy(name);
            let error = Diagnostic::new(Code::UnknownTable, message)
                .about(SubjectKind::Table, written.clone());
            let error = if matches!(&*canonical, "sintable" | "costable") {
                error.hint("the base game declares it; name that game with `--base DIR`")
            } else {
                match closest(
                    &canonical,
                    self.context.table_names().iter().map(String::as_str),
                ) {
                    None => error.hint(format!(
                        "declare it in any material file: `table {written} {{ {{ 0, 1 }} }}`"
                    )),
                    likely => error.suggest(likely),
                }
            };
            self.error(span, error);
        }
    }

    pub fn set_coverage(&mut self, coverage: Coverage, statement: Use<'_>) {
        self.coverage = Some(coverage);
        self.material.coverage_reason = Reason::Keyword(statement.keyword, statement.word);
    }

    fn details(&mut self) -> &mut Details {
        self.material.details.get_or_insert_default()
    }

    /// Applies a key, inside the stage if one is open.
    pub fn apply(&mut self, key: Key, statement: Use<'_>, mut stage: Option<&mut OpenStage>) {
        match (key, statement.arguments) {
            (Key::Bundle(keys), _) => keys
                .iter()
                .for_each(|&key| self.apply(key, statement, stage.as_deref_mut())),
            (Key::Chosen, &[Argument::Keyword(keyword, word), ref arguments @ ..]) => {
                self.apply(
                    keyword.key,
                    Use {
                        keyword,
                        word,
                        arguments,
                    },
                    stage,
                );
            }
            (Key::Inert | Key::Unshown, _) => {
                self.material
                    .unshown
                    .extend((key == Key::Unshown).then_some((statement.keyword, statement.word)));
                // Expressions that nothing uses can still name a table that does not exist.
                if key == Key::Inert || key == statement.keyword.key {
                    self.values(statement);
                }
            }
            _ => match stage {
                Some(stage) => self.stage_key(key, statement, stage),
                None => self.material_key(key, statement),
            },
        }
    }

    fn material_key(&mut self, key: Key, statement: Use<'_>) {
        let tree = self.tree;
        let first = statement
            .text(0)
            .map(|text| tree.text(text))
            .unwrap_or_default();
        let material = &mut self.material;
        match key {
            Key::Flags(flags) => material.flags |= flags,
            Key::Contents(contents) => material.contents |= contents,
            Key::NonSolid => material.contents -= Contents::SOLID,
            Key::Surface(flags) => material.surface_flags |= flags,
            Key::SurfaceType => {
                let word = material.at(statement.word).map_or(0, |place| {
                    statement.keyword.spelling(unquoted(place.text()))
                });
                material.surface_type = Some(statement.keyword.names[word]);
            }
            Key::ForceOverlays => self.force_overlays = true,
            Key::Coverage(coverage) => self.set_coverage(coverage, statement),
            Key::Cull(cull) => material.cull = cull,
            Key::DefaultWrap(wrap) => self.default_wrap = wrap,
            Key::Light(kind) => material.light |= kind,
            Key::PolygonOffset => {
                material.polygon_offset = Some(statement.number(0).unwrap_or(1.0))
            }
            Key::Sort => {
                let named = Level::Sort.find(first, tree.dialect).map(|row| row.key);
                self.material_key(
                    named.unwrap_or(Key::SortAs(Sort(leading_float(first).unwrap_or(0.0)))),
                    statement,
                );
            }
            Key::SortAs(sort) => {
                // The engine marks a sort that is not set with -1.
                self.sort = Some(sort).filter(|sort| sort.0 != -1.0);
                material.sort_reason = Reason::Keyword(statement.keyword, statement.word);
            }
            Key::Spectrum => material.spectrum = leading_integer(first),
            Key::Description => {
                self.details().description = Some(String::from_utf8_lossy(first).into_owned())
            }
            Key::EditorImage => {
                self.material.editor_image = statement
                    .text(0)
                    .filter(|_| !first.is_empty())
                    .map(|text| self.image(text))
            }
            Key::RenderBump => {
                let words = (0..statement.arguments.len())
                    .filter_map(|index| statement.text(index))
                    .map(|text| self.string(text));
                self.details().renderbump = words
                    .skip_while(String::is_empty)
                    .collect::<Vec<_>>()
                    .join(" ");
            }
            Key::Gui => match (1..)
                .zip(["entity", "entity2", "entity3"])
                .find(|(_, word)| word.as_bytes().eq_ignore_ascii_case(first))
            {
                Some((index, _)) => self.details().entity_gui = Some(index),
                None => {
                    self.details().gui =
                        (!first.is_empty()).then(|| String::from_utf8_lossy(first).into_owned())
                }
            },
            Key::Falloff => {
                let image = statement.text(0).map(|text| self.image(text));
                self.material.falloff_image = image.map(|image| ImageRef {
                    wrap: Wrap::Clamp,
                    no_picmip: true,
                    ..image
                });
            }
            Key::DecalInfo => self.decal_info(statement),
            Key::Deform(kind) => self.deform(kind, statement),
            Key::FrobTexture | Key::FrobDiffuse | Key::FrobNone => {
                self.frob_keyword(key, statement)
            }
            Key::InteractionSeparator => self.separators.push(self.stages.len()),
            _ => {}
        }
    }

    fn decal_info(&mut self, statement: Use<'_>) {
        let has_colors = statement.arguments.len() > 2;
        let decal = &mut self.details().decal;
        let milliseconds = |index| (statement.number(index).unwrap_or(0.0) * 1000.0) as i32;
        decal.stay_ms = milliseconds(0);
        if has_colors {
            decal.fade_ms = milliseconds(1);
            for (index, channel) in (2..).zip(decal.start.iter_mut().chain(&mut decal.end)) {
                *channel = statement.number(index).unwrap_or(*channel);
            }
        }
    }

    fn deform(&mut self, kind: super::DeformKind, statement: Use<'_>) {
        let name = statement.text(0).map(|text| self.tree.text(text));
        let (mut table, mut particle) = (None, name.map(lookup_name));
        if let (super::DeformKind::Turbulent, Some(name)) = (kind, name) {
            // The engine makes a broken table of a name that it does not know.
            let found = self.table(name).unwrap_or_else(|| {
                Arc::clone(
                    self.made_up_tables
                        .push_mut(Arc::new(Table::broken(&lookup_name(name)))),
                )
            });
            self.builder.table(&found);
            (table, particle) = (Some(found), None);
        }
        self.material.deform = Some(Box::new(Deform {
            kind,
            args: self.values(statement),
            table,
            particle,
        }));
    }

    fn frob_keyword(&mut self, key: Key, statement: Use<'_>) {
        let diffuse = self
            .stages
            .iter()
            .filter(|stage| stage.lighting == Lighting::Diffuse)
            .find_map(|stage| stage.image.clone());
        let (image, first) = match key {
            Key::FrobTexture => (statement.text(0).map(|text| self.image(text)), 1),
            Key::FrobDiffuse => (diffuse, 0),
            _ => (None, 0),
        };
        let color = |start: usize| {
            std::array::from_fn(|channel| statement.number(first + start + channel).unwrap_or(0.0))
        };
        self.add_frob_stages(image, color(0), color(3), statement.word);
    }

    /// The Dark Mod's highlight: the lit colour times `add`, and the image times `multiply`, while
    /// `parm11 > 0`.
    pub fn add_frob_stages(
        &mut self,
        image: Option<ImageRef>,
        multiply: [f32; 3],
        add: [f32; 3],
        span: Span,
    ) {
        let brighten = Blend {
            source: super::BlendFactor::DstColor,
            ..Blend::ADD
        };
        let stages = [
            (Some(ImageRef::named("_white")), brighten, add),
            (image, Blend::ADD, multiply),
        ];
        self.builder.span = span;
        for (image, blend, color) in stages
            .into_iter()
            .filter_map(|(image, blend, color)| Some((image?, blend, color)))
        {
            let (frob, zero) = (Term::input(Input::parm(11)), self.builder.constant(0.0));
            let condition = self.builder.binary(Operator::Greater, frob, zero).value;
            let [red, green, blue] = color.map(|factor| {
                let factor = self.builder.constant(factor);
                self.builder.binary(Operator::Multiply, factor, frob).value
            });
            let image = Some(ImageRef {
                wrap: self.default_wrap,
                span: image.span,
                ..ImageRef::named(image.name)
            });
            self.stages.push(Stage {
                condition,
                blend,
                image,
                color: [red, green, blue, Value::ONE],
                implicit: true,
                ..Stage::new(span)
            });
        }
    }
}

fn unquoted(word: &[u8]) -> &[u8] {
    if let [b'"' | b'\'', inner @ .., _] = word {
        inner
    } else {
        word
    }
}

/// The canonical name that looking `name` up asks for.
pub(crate) fn lookup_name(name: &[u8]) -> String {
    if name.is_empty() {
        "_emptyname".to_owned()
    } else {
        canonical_name(name)
    }
}

fn start<'a>(context: &'a dyn Context, tree: &'a Tree, material: Material) -> Lowering<'a> {
    let stages = tree
        .items
        .iter()
        .filter(|item| matches!(item, Item::CloseStage(_)))
        .count();
    Lowering {
        context,
        tree,
        material: Material {
            contents: Contents::SOLID,
            ..material
        },
        builder: Builder::default(),
        stages: Vec::with_capacity(stages.min(limits::STAGES)),
        coverage: None,
        sort: None,
        default_wrap: Wrap::Repeat,
        force_overlays: false,
        separators: Vec::new(),
        made_up_tables: Vec::new(),
    }
}

/// Lowers whatever the tree holds, errors or not.
fn lower(context: &dyn Context, tree: &Tree, material: Material) -> Material {
    let mut lowering = start(context, tree, material);
    let mut stage = None;
    for item in &tree.items {
        let span = match item {
            Item::OpenStage(span) => {
                stage = Some(lowering.open_stage(*span));
                continue;
            }
            Item::CloseStage(span) => {
                stage
                    .take()
                    .into_iter()
                    .for_each(|stage| lowering.close_stage(stage, *span));
                *span
            }
            Item::Statement(statement) => {
                lowering.builder.span = statement.span;
                let used = Use {
                    keyword: statement.keyword,
                    word: statement.word,
                    arguments: tree.arguments(statement),
                };
                lowering.apply(statement.keyword.key, used, stage.as_mut());
                statement.span
            }
        };
        let limit = match (
            lowering.stages.len() > limits::STAGES,
            lowering.builder.is_over_limit(),
        ) {
            (true, _) => format!("a material can have at most {} stages", limits::STAGES),
            (_, true) => format!(
                "a material can have at most {} constants and operations",
                limits::EXPRESSION_SLOTS
            ),
            _ => continue,
        };
        lowering.error(span, Diagnostic::new(Code::OverLimit, limit));
        break;
    }
    lowering.finish()
}

/// A material that is one blended image: the default material, or an implicit one.
fn single_image(
    context: &dyn Context,
    material: Material,
    image: ImageRef,
    color: [Value; 4],
) -> Material {
    let tree = Tree::default();
    let mut lowering = start(context, &tree, material);
    lowering.stages.push(Stage {
        blend: Blend::ALPHA,
        image: Some(image),
        color,
        implicit: true,
        depth_write: true,
        ..Stage::new(Span::default())
    });
    lowering.finish()
}

/// The material that the engine makes up for a name that is not declared.
pub(crate) fn compile_implicit(context: &dyn Context, name: String) -> Material {
    let image = ImageRef {
        wrap: Wrap::Clamp,
        ..ImageRef::named(image_name(
            &name.as_bytes()[..name.len().min(limits::IMAGE_PROGRAM_BYTES)],
        ))
    };
    single_image(
        context,
        Material {
            name,
            ..Material::default()
        },
        image,
        [0, 1, 2, 3].map(|parm| Value::input(Input::parm(parm))),
    )
}

/// Parses and lowers a declaration, reading on past errors, and shows the result to `inspect`.
/// The material is as its author meant it, as far as that can be told; the engine's is [`compile`].
pub(crate) fn lower_checked<R>(
    context: &dyn Context,
    name: &str,
    source: &Arc<Source>,
    declaration: &Declaration,
    inspect: impl FnOnce(&Tree, Material) -> R,
) -> R {
    thread_local!(static TREE: Cell<Tree> = Cell::default());
    let mut material = Material {
        name: name.to_owned(),
        place: Some(source.at(declaration.span())),
        ..Material::default()
    };
    let mut expanded = None;
    if uses_guides(source, declaration, context.dialect()) {
        let written = Declared {
            source: Arc::clone(source),
            declaration: *declaration,
        };
        match expand_guides(written, &|kind, name| context.guide(kind, name)) {
            Ok(whole) => {
                material.place = Some(whole.source.at(whole.declaration.span()));
                expanded = Some((whole.source, whole.declaration));
            }
            Err(error) => material.errors.push(*error),
        }
    }
    let (source, declaration) = expanded
        .as_ref()
        .map_or((source, declaration), |(source, declaration)| {
            (source, declaration)
        });
    let mut tree = if material.is_defaulted() {
        Tree::default()
    } else {
        TREE.take()
    };
    if !material.is_defaulted() {
        parse_material_into(source, declaration, context.dialect(), &mut tree);
        material.errors.clone_from(&tree.errors);
    }
    let mut material = lower(context, &tree, material);
    if expanded.is_none() {
        material
            .errors
            .sort_by_key(|error| error.place.as_ref().map(|place| place.span.start));
    }
    for (index, error) in material.errors.iter_mut().enumerate() {
        (error.material, error.defaulted) = (Some(name.to_owned()), true);
        if index == 0 {
            error.notes.push(format!(
                "{} draws its default material, solid black, in place of {}",
                context.dialect().title(),
                quote(name)
            ));
        }
    }
    let result = inspect(&tree, material);
    TREE.set(tree);
    result
}

/// The material that the engine makes of a declaration.
pub(crate) fn compile(
    context: &dyn Context,
    name: &str,
    source: &Arc<Source>,
    declaration: &Declaration,
) -> Material {
    let material = lower_checked(context, name, source, declaration, |_, material| material);
    if !material.is_defaulted() {
        return material;
    }
    let Material {
        name,
        place,
        errors,
        ..
    } = material;
    let broken = Material {
        name,
        place,
        errors,
        ..Material::default()
    };
    single_image(
        context,
        broken,
        ImageRef::named("_default"),
        [Value::ONE; 4],
    )
}
