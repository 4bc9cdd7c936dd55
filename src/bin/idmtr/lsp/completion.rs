//! Completion. The parser is run up to the cursor, and says what it wanted there.

use gen_lsp_types::{
    CompletionItem, CompletionItemKind as Kind, CompletionList, CompletionResponse, Range, TextEdit,
};
use idmtr::arb::{Opcode, ShaderStage};
use idmtr::diagnostic::Span;
use idmtr::dialect::FileRole;
use idmtr::material::CubeLayout;
use idmtr::syntax::keywords::{Keyword, Level};
use idmtr::syntax::{Declaration, DeclarationKind, Wanted, parse_material};

use super::document::DocumentView;
use super::particles::{self, Expected};
use super::preview;

const SLASHES: [char; 2] = ['/', '\\'];
/// The engine tries these by itself, so an image is named without them.
const IMPLIED_EXTENSIONS: [&str; 3] = ["tga", "jpg", "png"];

const ENTITY_GUIS: &[&str] = &["entity", "entity2", "entity3"];

const ARB_KEYWORDS: &[&str] = &[
    "TEMP", "PARAM", "ATTRIB", "OUTPUT", "ALIAS", "OPTION", "END",
];
const VERTEX_BINDINGS: &[&str] = &[
    "vertex.position",
    "vertex.normal",
    "vertex.color",
    "vertex.texcoord",
    "vertex.attrib",
    "result.position",
    "result.texcoord",
];
const FRAGMENT_BINDINGS: &[&str] = &[
    "fragment.position",
    "fragment.color",
    "fragment.texcoord",
    "result.depth",
    "texture",
];
const COMMON_BINDINGS: &[&str] = &[
    "result.color",
    "program.env",
    "program.local",
    "state.matrix.mvp",
    "state.matrix.modelview",
    "state.matrix.projection",
];

/// Gathers the items that could replace a half-typed word.
pub struct Completions<'a> {
    pub view: &'a DocumentView<'a>,
    /// The word, as far as it has been typed.
    pub typed: &'a str,
    range: Range,
    items: Vec<CompletionItem>,
}

impl Completions<'_> {
    pub fn add(&mut self, label: &str, kind: Kind, detail: &str) -> &mut CompletionItem {
        self.items.push_mut(CompletionItem {
            label: label.to_owned(),
            kind: Some(kind),
            detail: (!detail.is_empty()).then(|| detail.to_owned()),
            text_edit: Some(TextEdit::new(self.range, label.to_owned()).into()),
            ..Default::default()
        })
    }

    fn add_all(&mut self, labels: &[&str], kind: Kind, detail: &str) {
        for label in labels {
            self.add(label, kind, detail);
        }
    }

    fn keywords(&mut self, level: Level) {
        self.keywords_that(level, |_| true);
    }

    fn keywords_that(&mut self, level: Level, fits: impl Fn(&Keyword) -> bool) {
        let kind = match level {
            Level::ImageFunction => Kind::Function,
            Level::Term => Kind::Variable,
            _ => Kind::Keyword,
        };
        let keywords = level.keywords(self.view.library.dialect());
        for keyword in keywords.filter(|keyword| fits(keyword)) {
            for name in keyword.names {
                let item = self.add(name, kind, &keyword.example());
                item.documentation = Some(keyword.doc.to_owned().into());
            }
        }
    }

    pub fn declarations(&mut self, kind: DeclarationKind) {
        /// Up to this many are all sent, for the editor to match in its own way.
        const MOST_NAMES: usize = 1000;

        let mut names = self.view.library.names(kind);
        if names.len() > MOST_NAMES {
            let typed = self.typed.to_ascii_lowercase();
            names.retain(|name| name.contains(&typed));
            names.truncate(MOST_NAMES);
        }
        for name in names {
            self.add(&name, Kind::Value, kind.name());
        }
    }

    /// The folders and the files of a role in the folder that has been typed so far, below `root`.
    pub fn paths(&mut self, root: &str, role: FileRole) {
        self.paths_ending(root, role, "");
    }

    /// A cube map goes by the name of its first face, without that face's ending.
    fn cube_maps(&mut self, layout: CubeLayout) {
        let ending = layout.face_suffixes().first().unwrap_or(&"");
        self.paths_ending("", FileRole::Image, ending);
    }

    /// As [`paths`](Self::paths), but only the files whose stems have an ending, which is left out.
    fn paths_ending(&mut self, root: &str, role: FileRole, ending: &str) {
        let library = self.view.library;
        let folder = self.typed.trim_end_matches(|c| !SLASHES.contains(&c));
        let path = format!("{root}{folder}");
        for entry in library.files().list(path.trim_end_matches(SLASHES)) {
            let name = &entry.name;
            if entry.is_folder {
                self.add(&format!("{folder}{name}/"), Kind::Folder, "");
                continue;
            }
            let Some((stem, extension)) = name.rsplit_once('.') else {
                continue;
            };
            let is_extension = |known: &str| extension.eq_ignore_ascii_case(known);
            if role.extensions(library.dialect()).any(is_extension)
                && stem.to_ascii_lowercase().ends_with(ending)
            {
                let stem = &stem[..stem.len() - ending.len()];
                let is_implied = IMPLIED_EXTENSIONS.into_iter().any(is_extension);
                let written = if is_implied || !ending.is_empty() {
                    stem
                } else {
                    name
                };
                self.add(&format!("{folder}{written}"), Kind::File, name);
            }
        }
    }

    fn wanted(&mut self, wanted: Wanted) {
        let dialect = self.view.library.dialect();
        match wanted {
            Wanted::Word(Level::Blend) => {
                self.keywords(Level::Blend);
                self.keywords_that(Level::Factor, |row| row.is_source_factor(dialect));
            }
            Wanted::Word(Level::Factor) => {
                self.keywords_that(Level::Factor, |row| row.is_destination_factor(dialect));
            }
            Wanted::Word(Level::Term) => {
                self.keywords(Level::Term);
                self.declarations(DeclarationKind::Table);
            }
            Wanted::Word(level) => self.keywords(level),
            Wanted::Table => self.declarations(DeclarationKind::Table),
            Wanted::ProgramFile if dialect.runs_arb() => {
                self.paths("glprogs/", FileRole::ArbProgram)
            }
            Wanted::ProgramFile => self.paths("glprogs/", FileRole::Shader),
            Wanted::Particle => self.declarations(DeclarationKind::Particle),
            Wanted::Video => self.paths("", FileRole::Video),
            Wanted::Gui => {
                self.add_all(ENTITY_GUIS, Kind::Keyword, "the entity's own GUI");
                self.paths("", FileRole::Gui);
            }
            Wanted::CubeMap(layout) => self.cube_maps(layout),
            Wanted::ImageName => self.paths("", FileRole::Image),
            Wanted::Image => {
                if !self.typed.contains(SLASHES) {
                    self.keywords(Level::ImageFunction);
                    for name in idmtr::image::builtin_names(dialect) {
                        self.add(name, Kind::Value, "built-in image");
                    }
                }
                self.paths("", FileRole::Image);
            }
            _ => {}
        }
    }

    /// For a word that follows this part of a particle's body.
    fn in_particle(&mut self, before: Span) {
        let dialect = self.view.library.dialect();
        match particles::scan(self.view.source.text(), before, dialect).expected {
            Expected::Keywords(rows) => {
                for row in rows.iter().filter(|row| row.dialects.contains(dialect)) {
                    let item = self.add(row.name, Kind::Keyword, &row.example());
                    item.documentation = Some(row.doc.to_owned().into());
                }
            }
            Expected::Name(kind) => self.declarations(kind),
            Expected::Nothing => {}
        }
    }

    /// For a word that starts at this offset in the body of a declaration.
    fn in_declaration(&mut self, mut declaration: Declaration, start: usize) {
        match declaration.kind {
            DeclarationKind::Skin => self.declarations(DeclarationKind::Material),
            DeclarationKind::Table => {
                self.add_all(&["snap", "clamp"], Kind::Keyword, "table option")
            }
            DeclarationKind::Particle => {
                self.in_particle(Span::new(declaration.body.start as usize, start));
            }
            DeclarationKind::EntityDef | DeclarationKind::Model | DeclarationKind::Other => {}
            _ if declaration.by_guide => self.declarations(DeclarationKind::Guide),
            _ => {
                declaration.body.end = start as u32;
                let dialect = self.view.library.dialect();
                let tree = parse_material(&self.view.source, &declaration, dialect);
                if let Some(wanted) = tree.wanted {
                    self.wanted(wanted);
                }
            }
        }
    }

    /// An instruction at the start of a statement, and a binding anywhere else.
    fn in_program(&mut self, text_before: &str) {
        let stages = ShaderStage::ALL.iter().copied();
        let stage = stages
            .max_by_key(|stage| text_before.rfind(stage.marker()))
            .unwrap_or(ShaderStage::Fragment);
        let statement = text_before.rsplit([';', '\n']).next().unwrap_or_default();
        if statement.trim().is_empty() {
            for opcode in Opcode::ALL.iter().filter(|opcode| opcode.is_in(stage)) {
                self.add(opcode.name(), Kind::Function, opcode.meaning());
            }
            self.add_all(ARB_KEYWORDS, Kind::Keyword, "");
        } else {
            let bindings = match stage {
                ShaderStage::Vertex => VERTEX_BINDINGS,
                ShaderStage::Fragment => FRAGMENT_BINDINGS,
            };
            self.add_all(bindings, Kind::Variable, "");
            self.add_all(COMMON_BINDINGS, Kind::Variable, "");
        }
    }
}

/// The declaration whose body an offset is in.
fn declaration_around(view: &DocumentView<'_>, offset: usize) -> Option<Declaration> {
    let declaration = view.definition_at(offset)?.declaration;
    let body = declaration.body.range();
    let is_inside = body.start <= offset && (declaration.is_unclosed || offset < body.end);
    is_inside.then_some(declaration)
}

fn has_comment(line: &str) -> bool {
    let mut words = line.split_ascii_whitespace();
    words.any(|word| word.starts_with("//") || word.starts_with('#'))
}

pub fn complete(view: &DocumentView<'_>, cursor: usize) -> Option<CompletionResponse> {
    preview::follow_cursor(view, cursor);

    let is_in_word = |c: char| c.is_ascii_alphanumeric() || "_/\\.:".contains(c);
    let text = &view.document.text[..cursor];
    let line = text.rsplit('\n').next().unwrap_or_default();
    let start = text.trim_end_matches(is_in_word).len();
    let mut completions = Completions {
        view,
        typed: &text[start..],
        range: view.lines.range(Span::new(start, cursor)),
        items: Vec::new(),
    };
    if view.document.is_gui() {
        super::gui::complete(&mut completions, &text[..start]);
    } else if has_comment(line) || view.document.is_shader() {
        // Nothing is offered.
    } else if view.document.is_program() {
        completions.in_program(&text[..start]);
    } else if let Some(declaration) = declaration_around(view, start) {
        completions.in_declaration(declaration, start);
    } else if line.trim_start().starts_with("guide ") {
        completions.declarations(DeclarationKind::Guide);
    } else {
        let types = ["table", "skin", "material", "particle"];
        completions.add_all(&types, Kind::Keyword, "declaration");
    }
    let list = CompletionList {
        // A slash, or a longer word in a large game, brings other items.
        is_incomplete: true,
        items: completions.items,
        ..Default::default()
    };
    Some(list.into())
}
