//! What each word of a declaration refers to.

use idmtr::decl::ParticleKeyword;
use idmtr::diagnostic::{Origin, Span};
use idmtr::glsl::darkmod;
use idmtr::library::Definition;
use idmtr::material::{CubeLayout, ImageRef};
use idmtr::syntax::keywords::{Keyword, Level};
use idmtr::syntax::{
    Argument, ArgumentRole, DeclarationKind, ImageStep, Lexer, NodeKind, Token, Tree,
    canonical_name, image_name_in, parse_material,
};
use idmtr::{Dialect, Library};

#[derive(Clone)]
pub enum Symbol {
    Keyword(&'static Keyword),
    ParticleKeyword(&'static ParticleKeyword),
    /// A material, table, skin, particle or guide, by its canonical name.
    Declared(DeclarationKind, String),
    Image(ImageRef),
    /// A file in `glprogs/`. A pair of GLSL shaders goes by its fragment shader.
    Program(String),
}

/// Whether two words refer to the same thing. Keywords refer to nothing.
impl PartialEq for Symbol {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Declared(kind, name), Self::Declared(other_kind, other)) => {
                kind == other_kind && name == other
            }
            (Self::Image(image), Self::Image(other)) => {
                image.name.eq_ignore_ascii_case(&other.name)
            }
            (Self::Program(file), Self::Program(other)) => file.eq_ignore_ascii_case(other),
            _ => false,
        }
    }
}

impl Symbol {
    /// The program that a material names, or that a file in `glprogs/` belongs to.
    pub fn program(file: &str, dialect: Dialect) -> Self {
        if dialect.runs_glsl() {
            Self::Program(with_extension(file, darkmod::EXTENSIONS.fragment))
        } else {
            Self::Program(file.to_owned())
        }
    }
}

fn with_extension(file: &str, extension: &str) -> String {
    let path = std::path::Path::new(file).with_extension(extension);
    path.to_string_lossy().into_owned()
}

/// Where a file in `glprogs/` is.
pub fn glprogs_origin(library: &Library, file: &str) -> Option<Origin> {
    let found = library.files().read_start(&format!("glprogs/{file}"), 0);
    Some(found.ok()??.origin)
}

/// Where the files of a [`Symbol::Program`] are.
pub fn program_origins(library: &Library, file: &str) -> Vec<Origin> {
    let mut files = vec![file.to_owned()];
    if library.dialect().runs_glsl() {
        files.push(with_extension(file, darkmod::EXTENSIONS.vertex));
    }
    files
        .iter()
        .filter_map(|file| glprogs_origin(library, file))
        .collect()
}

/// A word, and what it refers to.
pub struct Occurrence {
    pub span: Span,
    pub symbol: Symbol,
}

/// What a word in this role refers to.
fn named_by(word: &[u8], role: ArgumentRole, dialect: Dialect) -> Option<Symbol> {
    Some(match role {
        ArgumentRole::Word(level) => Symbol::Keyword(level.find(word, dialect)?),
        ArgumentRole::ImageName => Symbol::Image(ImageRef::named(image_name_in(dialect, word))),
        ArgumentRole::Table => Symbol::Declared(DeclarationKind::Table, canonical_name(word)),
        ArgumentRole::Program | ArgumentRole::Shader => {
            Symbol::program(&String::from_utf8_lossy(word), dialect)
        }
        _ => return None,
    })
}

/// A statement whose image is a cube.
struct CubeStatement {
    span: Span,
    layout: CubeLayout,
}

/// Gathers the occurrences in one declaration.
struct Collector<'a> {
    text: &'a [u8],
    lexer: Lexer<'a>,
    dialect: Dialect,
    found: Vec<Occurrence>,
}

impl Collector<'_> {
    fn add(&mut self, span: Span, symbol: Symbol) {
        self.found.push(Occurrence { span, symbol });
    }

    fn add_name(&mut self, kind: DeclarationKind, token: Token) {
        let name = canonical_name(self.lexer.text(token));
        self.add(token.span, Symbol::Declared(kind, name));
    }

    /// Adds a span if it is a keyword of this level.
    fn add_keyword(&mut self, level: Level, span: Span) {
        let word = self.text.get(span.range()).unwrap_or_default();
        if let Some(keyword) = level.find(word, self.dialect) {
            self.add(span, Symbol::Keyword(keyword));
        }
    }

    /// Returns the statements that name cubes.
    fn statements(&mut self, tree: &Tree) -> Vec<CubeStatement> {
        let mut cubes = Vec::new();
        for (statement, _) in tree.statements() {
            self.add(statement.word, Symbol::Keyword(statement.keyword));
            if let [Argument::Keyword(deform, _), Argument::Word(name)] = *tree.arguments(statement)
                && deform.name().starts_with("particle")
            {
                let particle = canonical_name(tree.text(name));
                self.add(
                    name.span,
                    Symbol::Declared(DeclarationKind::Particle, particle),
                );
            }
            for (argument, role) in tree.roles(statement) {
                match (argument, role) {
                    (Argument::Keyword(keyword, span), _) => {
                        self.add(span, Symbol::Keyword(keyword));
                    }
                    (Argument::Word(text), _) => {
                        if let Some(symbol) = named_by(tree.text(text), role, self.dialect) {
                            self.add(text.span, symbol);
                        }
                    }
                    (_, ArgumentRole::CubeMap(layout)) => cubes.push(CubeStatement {
                        span: statement.span,
                        layout,
                    }),
                    _ => {}
                }
            }
        }
        cubes
    }

    fn image_programs(&mut self, tree: &Tree, cubes: &[CubeStatement]) {
        for step in &tree.image_steps {
            match *step {
                ImageStep::File(Some(token)) => {
                    let start = token.span.start as usize;
                    let cube = cubes.iter().find(|cube| cube.span.touches(start));
                    let image =
                        ImageRef::named(image_name_in(self.dialect, &self.lexer.text(token)))
                            .with_cube(cube.map(|cube| cube.layout));
                    self.add(token.span, Symbol::Image(image));
                }
                ImageStep::File(None) => {}
                ImageStep::Call(function, _, mut span) => {
                    span.end = span.start + function.name().len() as u32;
                    self.add_keyword(Level::ImageFunction, span);
                }
            }
        }
    }

    fn expressions(&mut self, tree: &Tree) {
        for node in &tree.nodes {
            match node.kind {
                NodeKind::Lookup(table, _) => {
                    let name = canonical_name(tree.text(table));
                    self.add(table.span, Symbol::Declared(DeclarationKind::Table, name));
                }
                NodeKind::Input(_) | NodeKind::PowerOfTwoShare(_) | NodeKind::Number(_) => {
                    self.add_keyword(Level::Term, node.span);
                }
                _ => {}
            }
        }
    }

    fn inline_guides(&mut self, tokens: &[Token]) {
        for &[word, name] in tokens.array_windows() {
            if self.lexer.is(word, "inlineGuide") {
                self.add_name(DeclarationKind::InlineGuide, name);
            }
        }
    }

    /// A skin is a list of pairs: `model` and a path, or a material and its replacement.
    fn skin(&mut self, tokens: &[Token]) {
        let (pairs, _) = tokens.as_chunks::<2>();
        for pair @ [first, _] in pairs {
            if self.lexer.is(*first, "model") {
                continue;
            }
            for &token in pair {
                if !self.lexer.is(token, "*") {
                    self.add_name(DeclarationKind::Material, token);
                }
            }
        }
    }
}

/// The name that a declaration declares.
pub fn own_name(definition: &Definition) -> Occurrence {
    Occurrence {
        span: definition.declaration.name.span,
        symbol: Symbol::Declared(definition.declaration.kind, definition.name.clone()),
    }
}

/// All that the body of a declaration refers to.
pub fn uses_in(definition: &Definition, dialect: Dialect) -> Vec<Occurrence> {
    let declaration = &definition.declaration;
    let text = definition.source.text();
    let mut collector = Collector {
        text,
        lexer: Lexer::new(text, dialect),
        dialect,
        found: Vec::new(),
    };
    let mut tokens = Lexer::within(text, declaration.body, dialect).map_while(Result::ok);
    match declaration.kind {
        DeclarationKind::Material if declaration.by_guide => {
            if let Some(guide) = tokens.next() {
                collector.add_name(DeclarationKind::Guide, guide);
            }
        }
        DeclarationKind::Material | DeclarationKind::Guide | DeclarationKind::InlineGuide => {
            if dialect.rules().has_guides {
                collector.inline_guides(&tokens.collect::<Vec<_>>());
            }
            let tree = parse_material(&definition.source, declaration, dialect);
            let cubes = collector.statements(&tree);
            collector.image_programs(&tree, &cubes);
            collector.expressions(&tree);
        }
        DeclarationKind::Particle => {
            return super::particles::scan(text, declaration.body, dialect).occurrences;
        }
        DeclarationKind::Skin => collector.skin(&tokens.collect::<Vec<_>>()),
        _ => {}
    }
    collector.found
}

pub fn occurrence_at(
    definition: &Definition,
    dialect: Dialect,
    offset: usize,
) -> Option<Occurrence> {
    let mut all = std::iter::once(own_name(definition)).chain(uses_in(definition, dialect));
    all.find(|occurrence| occurrence.span.touches(offset))
}
