//! What a material or a guide names.

use super::{Collector, Role, path_key, target};
use crate::diagnostic::{Place, Span, Subject, SubjectKind};
use crate::dialect::{DeclarationKind, FileRole};
use crate::files;
use crate::image::{is_builtin, stand_in_path};
use crate::library::{Found, Index, Library, Scope, mega_path, program_path, video_path};
use crate::material::{self, Material};
use crate::names;
use crate::syntax::keywords::Key;
use crate::syntax::{Argument, ArgumentRole, ImageStep, Lexer, NodeKind, Tree, parse_material};

/// What a word in this role names, if anything.
fn named_by(word: &[u8], role: ArgumentRole, key: Key) -> Option<Subject> {
    let text = names::from_bytes(word);
    let is_entitys = || text.to_ascii_lowercase().trim_end_matches(['2', '3']) == "entity";
    Some(match role {
        ArgumentRole::ImageName => target(SubjectKind::Image, word),
        ArgumentRole::Table => target(SubjectKind::Table, word),
        ArgumentRole::Particle => target(SubjectKind::Particle, word),
        ArgumentRole::Gui if !is_entitys() => target(SubjectKind::Gui, word),
        ArgumentRole::Video => Subject::new(SubjectKind::Video, video_path(&text)),
        ArgumentRole::Program | ArgumentRole::Shader => {
            Subject::new(SubjectKind::Program, program_path(&text))
        }
        _ if key == Key::MegaTexture => Subject::new(SubjectKind::File, mega_path(&text)),
        _ => return None,
    })
}

/// A declaration's tree, and the text that its spans refer to.
struct Parsed<'a> {
    tree: &'a Tree,
    /// With any guides expanded.
    whole: &'a Place,
    collector: &'a mut Collector,
}

impl Parsed<'_> {
    /// A name that a guide puts together is placed where the guide is used, and one that it spells
    /// out is left to the guide.
    fn add(&mut self, target: Subject, role: Role, span: Span) {
        let place = self.whole.source.at(span);
        let parts = place.split_at_pieces();
        let guide_use = parts.iter().find_map(Place::guide_use);
        let place = match guide_use {
            Some(guide_use) if parts.len() > 1 => guide_use,
            _ => place.written(),
        };
        if place.source.origin() == self.collector.source.origin() {
            self.collector.add(target, role, Some(place.span));
        }
    }

    /// A `renderbump` line ends with the image to write and the high model.
    fn collect_baked(&mut self, arguments: &[(Argument, ArgumentRole)]) {
        let tree = self.tree;
        if let [.., (Argument::Word(image), _), (Argument::Word(model), _)] = *arguments
            && FileRole::Model.fits(&*names::from_bytes(tree.text(model)))
        {
            for (kind, word) in [(SubjectKind::Image, image), (SubjectKind::Model, model)] {
                self.add(target(kind, tree.text(word)), Role::Baked, word.span);
            }
        }
    }

    fn collect(&mut self) {
        let tree = self.tree;
        let mut cubes = Vec::new();
        for (statement, _) in tree.statements() {
            let arguments = tree.roles(statement);
            if statement.keyword.key == Key::RenderBump {
                self.collect_baked(&arguments);
            }
            for (argument, role) in arguments {
                if let ArgumentRole::CubeMap(layout) = role {
                    cubes.push((statement.span, layout));
                } else if let Argument::Word(text) | Argument::Number(_, text) = argument
                    && let Some(named) = named_by(tree.text(text), role, statement.keyword.key)
                {
                    self.add(named, Role::Loaded, text.span);
                }
            }
        }

        let lexer = Lexer::new(self.whole.source.text(), tree.dialect);
        for step in &tree.image_steps {
            if let ImageStep::File(Some(token)) = *step {
                let start = token.span.start as usize;
                let cube = cubes.iter().find(|(span, _)| span.touches(start));
                let role = cube.map_or(Role::Loaded, |&(_, layout)| Role::CubeMap(layout));
                let image = target(SubjectKind::Image, &lexer.text(token));
                self.add(image, role, token.span);
            }
        }
        for node in &tree.nodes {
            if let NodeKind::Lookup(table, _) = node.kind {
                let named = target(SubjectKind::Table, tree.text(table));
                self.add(named, Role::Loaded, table.span);
            }
        }
    }

    /// The `.dds` files whose paths do not simply follow from those of their sources.
    fn collect_stand_ins(&mut self, material: &Material) {
        let dialect = self.tree.dialect;
        for image in material.images().chain(&material.editor_image) {
            if image.name.contains(['(', '.'])
                && !is_builtin(&image.name, dialect)
                && let Some(path) = stand_in_path(&image.name, dialect)
            {
                let named = Subject::new(SubjectKind::Image, files::stem(&path_key(&path)));
                self.add(named, Role::StandIn, image.span);
            }
        }
    }
}

fn collect_guides(found: Found<'_>, index: &Index, collector: &mut Collector) {
    let declaration = found.declaration();
    let mut lexer = Lexer::within(found.source().text(), declaration.body, index.dialect);
    let mut is_guide_next = declaration.by_guide;
    while let Some(token) = lexer.next_token() {
        if is_guide_next {
            collector.add_written(SubjectKind::Guide, Role::Loaded, token.inner_span());
        }
        is_guide_next = lexer.is(token, "inlineGuide");
    }
}

pub(super) fn collect(
    library: &Library,
    index: &Index,
    found: Found<'_>,
    collector: &mut Collector,
) {
    let (source, declaration) = (found.source(), found.declaration());
    if index.dialect.rules().has_guides {
        collect_guides(found, index, collector);
    }
    let written = source.at(declaration.span());
    if found.kind() != DeclarationKind::Material {
        let mut parsed = Parsed {
            tree: &parse_material(source, declaration, index.dialect),
            whole: &written,
            collector,
        };
        return parsed.collect();
    }
    let scope = Scope::new(library, index);
    material::lower_checked(
        &scope,
        found.name(),
        source,
        declaration,
        |tree, material| {
            let mut parsed = Parsed {
                tree,
                whole: material.place.as_ref().unwrap_or(&written),
                collector,
            };
            parsed.collect();
            parsed.collect_stand_ins(&material);
        },
    );
}
