//! What each word of a declaration refers to.

use idmtr::check::{Reference, Role, references_in};
use idmtr::decl::ParticleKeyword;
use idmtr::diagnostic::{Origin, Span, Subject, SubjectKind};
use idmtr::glsl::darkmod;
use idmtr::library::Definition;
use idmtr::material::ImageRef;
use idmtr::syntax::keywords::{Keyword, Level};
use idmtr::syntax::{
    Argument, ArgumentRole, DeclarationKind, ImageStep, NodeKind, image_name_in, parse_material,
};
use idmtr::{Dialect, Library};

#[derive(Clone)]
pub enum Symbol {
    Keyword(&'static Keyword),
    ParticleKeyword(&'static ParticleKeyword),
    /// A declaration, by its canonical name.
    Declared(DeclarationKind, String),
    Image(ImageRef),
    /// A file in `glprogs/`. A pair of GLSL shaders goes by its fragment shader.
    Program(String),
    /// Any other file, by its game path.
    File(String),
}

impl Symbol {
    fn of(reference: &Reference, library: &Library) -> Self {
        let dialect = library.dialect();
        let Subject { kind, name, .. } = reference.target.clone();
        match (kind, kind.declared_as()) {
            (SubjectKind::Image, _) => {
                let place = reference.place();
                let written = String::from_utf8_lossy(place.text());
                let name = image_name_in(dialect, written.trim_matches('"').as_bytes());
                let cube = match reference.role {
                    Role::CubeMap(layout) => Some(layout),
                    _ => None,
                };
                Self::Image(ImageRef::named(name).with_cube(cube))
            }
            (SubjectKind::Program, _) => {
                Self::program(name.trim_start_matches("glprogs/"), dialect)
            }
            (SubjectKind::Model, _) if name.contains('.') => Self::File(name),
            (SubjectKind::Guide, _)
                if library.definition(DeclarationKind::Guide, &name).is_none() =>
            {
                Self::Declared(DeclarationKind::InlineGuide, name)
            }
            (_, Some(declared)) => Self::Declared(declared, name),
            (_, None) => Self::File(name),
        }
    }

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

/// The keywords in the body of a material or a guide.
fn material_keywords(definition: &Definition, dialect: Dialect) -> Vec<Occurrence> {
    let text = definition.source.text();
    let tree = parse_material(&definition.source, &definition.declaration, dialect);
    let written =
        |level: Level, span: Span| Some((span, level.find(text.get(span.range())?, dialect)?));

    let mut found = Vec::new();
    for (statement, _) in tree.statements() {
        found.push((statement.word, statement.keyword));
        for (argument, role) in tree.roles(statement) {
            match (argument, role) {
                (Argument::Keyword(keyword, span), _) => found.push((span, keyword)),
                (Argument::Word(word), ArgumentRole::Word(level)) => {
                    found.extend(written(level, word.span))
                }
                _ => {}
            }
        }
    }
    for step in &tree.image_steps {
        if let ImageStep::Call(function, _, mut span) = *step {
            span.end = span.start + function.name().len() as u32;
            found.extend(written(Level::ImageFunction, span));
        }
    }
    for node in &tree.nodes {
        if let NodeKind::Input(_) | NodeKind::PowerOfTwoShare(_) | NodeKind::Number(_) = node.kind {
            found.extend(written(Level::Term, node.span));
        }
    }
    let occurrence = |(span, keyword)| Occurrence {
        span,
        symbol: Symbol::Keyword(keyword),
    };
    found.into_iter().map(occurrence).collect()
}

/// The name that a declaration declares, and then all that its body refers to.
pub fn occurrences(library: &Library, definition: &Definition) -> Vec<Occurrence> {
    let dialect = library.dialect();
    let declaration = &definition.declaration;
    let mut all = vec![Occurrence {
        span: declaration.name.span,
        symbol: Symbol::Declared(declaration.kind, definition.name.clone()),
    }];
    match declaration.kind {
        DeclarationKind::Material if declaration.by_guide => {}
        DeclarationKind::Material | DeclarationKind::Guide | DeclarationKind::InlineGuide => {
            all.extend(material_keywords(definition, dialect));
        }
        DeclarationKind::Particle => {
            let text = definition.source.text();
            all.extend(super::particles::scan(text, declaration.body, dialect).occurrences);
            return all;
        }
        _ => {}
    }
    for reference in references_in(library, definition) {
        if reference.role != Role::StandIn {
            all.push(Occurrence {
                span: reference.place().span,
                symbol: Symbol::of(&reference, library),
            });
        }
    }
    all
}

pub fn occurrence_at(
    library: &Library,
    definition: &Definition,
    offset: usize,
) -> Option<Occurrence> {
    let mut all = occurrences(library, definition).into_iter();
    all.find(|occurrence| occurrence.span.touches(offset))
}
