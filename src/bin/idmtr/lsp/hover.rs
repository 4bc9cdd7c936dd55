//! What the word or the expression under the pointer is.

use gen_lsp_types::{Hover, MarkupContent, MarkupKind};
use idmtr::arb::{Opcode, look_up};
use idmtr::decl::{Particle, ParticleStage};
use idmtr::diagnostic::{Source, Span};
use idmtr::dialect::FileRole;
use idmtr::expr::{Program, Table};
use idmtr::image::{ImageError, ImageFile};
use idmtr::library::Definition;
use idmtr::material::{ImageRef, Stage};
use idmtr::syntax::{Argument, DeclarationKind, parse_material};
use idmtr::{Library, Material};

use super::document::DocumentView;
use super::symbols::{Symbol, occurrence_at, program_origins};
use crate::terminal::count;

/// Markdown about a part of the document.
pub struct Explanation {
    pub span: Span,
    pub text: String,
}

/// Text as a Markdown code span, whatever it holds.
pub fn code(text: impl ToString) -> String {
    let text = text.to_string().replace('`', "'");
    format!("`{}`", text.replace(['\n', '\r'], " "))
}

pub fn table(table: &Table) -> String {
    const MOST_VALUES: usize = 24;

    let shown = table.values.iter().take(MOST_VALUES);
    let mut values: Vec<_> = shown.map(f32::to_string).collect();
    if table.values.len() > MOST_VALUES {
        values.push("…".to_owned());
    }
    let manner = if table.values.len() < 2 {
        "is always 1".to_owned()
    } else {
        let between = if table.snap { "steps" } else { "blends" };
        let beyond = if table.clamp {
            "holds its ends"
        } else {
            "repeats"
        };
        format!("{between} and {beyond}")
    };
    format!(
        "table {}: {}; it {manner}\n\n{}",
        code(&table.name),
        count(table.values.len(), "value"),
        code(values.join(", "))
    )
}

pub fn image(library: &Library, image: &ImageRef) -> String {
    if let Some(texture) = idmtr::image::builtin(&image.name, library.dialect()) {
        let base = texture.base();
        return format!("A built-in image, {}x{}", base.width(), base.height());
    }
    let describe = |found: Result<ImageFile, ImageError>| match found {
        Ok(file) => format!("{}, from {}", file.sizes(), code(&file.origin)),
        Err(error) => code(error),
    };
    let files = library.image_loader().probe(image);
    let paragraphs: Vec<_> = files.into_iter().map(describe).collect();
    paragraphs.join("\n\n")
}

pub fn material(material: &Material) -> String {
    let describe = |stage: &Stage| {
        let mark = if stage.implicit { " (implicit)" } else { "" };
        stage.role() + mark
    };
    let stages: Vec<_> = material.stages.iter().map(describe).collect();
    format!(
        "Coverage {}, because {}\n\nSort {}, because {}\n\nStages: {}",
        material.coverage,
        material.coverage_reason,
        material.sort,
        material.sort_reason,
        stages.join("; ")
    )
}

fn particle(particle: &Particle) -> String {
    let name = code(&particle.name);
    if particle.defaulted {
        return format!("particle {name}: the game draws its default particle instead");
    }
    let describe = |stage: &ParticleStage| {
        let material = code(&stage.material);
        format!("\n- {} of {material}, for {} s", stage.count, stage.life)
    };
    let stages: String = particle.stages.iter().map(describe).collect();
    format!("particle {name}\n{stages}")
}

fn word(library: &Library, definition: &Definition, offset: usize) -> Option<Explanation> {
    let occurrence = occurrence_at(library, definition, offset)?;
    let text = match &occurrence.symbol {
        Symbol::Keyword(keyword) => {
            // One row serves several words, such as `parm0` to `parm11`.
            let written = definition.source.at(occurrence.span);
            let is_written = |name: &&&str| name.as_bytes().eq_ignore_ascii_case(written.text());
            let name = keyword.names.iter().find(is_written).copied();
            let main = keyword.name();
            let example = keyword.example().replacen(main, name.unwrap_or(main), 1);
            format!("{}\n\n{}", code(example), keyword.doc)
        }
        Symbol::ParticleKeyword(row) => format!("{}\n\n{}", code(row.example()), row.doc),
        Symbol::Declared(DeclarationKind::Particle, name) => particle(&library.particle(name)),
        Symbol::Image(named) => image(library, named),
        Symbol::File(path) => {
            let file = library.files().read_start(path, 0).ok()??;
            format!("From {}", code(file.origin))
        }
        Symbol::Program(file) => {
            let origins: Vec<_> = program_origins(library, file).iter().map(code).collect();
            if origins.is_empty() {
                return None;
            }
            let kind = if FileRole::Shader.fits(file) {
                "A GLSL"
            } else {
                "An ARB"
            };
            format!("{kind} program, from {}", origins.join(" and "))
        }
        Symbol::Declared(DeclarationKind::Table, name) => table(&*library.table(name)?),
        Symbol::Declared(DeclarationKind::Material, name) => material(&library.material(name)),
        Symbol::Declared(kind, name) => {
            let place = library.definition(*kind, name)?.place();
            format!("{kind} {}, from {}", code(name), code(place))
        }
    };
    let span = occurrence.span;
    Some(Explanation { span, text })
}

/// The expression at an offset, as the engine groups it, with the values that it can have.
fn expression(library: &Library, definition: &Definition, offset: usize) -> Option<Explanation> {
    /// A single term has no grouping, and nobody would read a larger expression.
    const NODE_COUNTS: std::ops::Range<usize> = 2..500;

    let source = &definition.source;
    let tree = parse_material(source, &definition.declaration, library.dialect());
    let statements = tree.statements().map(|(statement, _)| statement);
    let mut arguments = statements.flat_map(|statement| tree.arguments(statement));
    let root = arguments.find_map(|argument| match *argument {
        Argument::Expr(root) if tree.node_at(root).span.touches(offset) => Some(root),
        _ => None,
    })?;
    if !NODE_COUNTS.contains(&tree.subtree(root).len()) {
        return None;
    }

    let find_table = |name: &[u8]| library.table(&String::from_utf8_lossy(name));
    let (program, value) = Program::of_expression(&tree, root, find_table);
    let range = match program.ranges()(value).into_inner() {
        (low, high) if low == high => format!("is always {low}"),
        (f32::NEG_INFINITY, f32::INFINITY) => "can have any value".to_owned(),
        (low, high) => format!("stays between {low} and {high}"),
    };
    Some(Explanation {
        span: tree.node_at(root).span,
        text: format!("{} {range}", code(tree.parenthesized(root, source.text()))),
    })
}

/// The letters, digits and underscores around an offset.
pub fn word_around(text: &str, offset: usize) -> Span {
    let is_in_word = |c: char| c.is_ascii_alphanumeric() || c == '_';
    let start = text[..offset].trim_end_matches(is_in_word).len();
    let end = text.len() - text[offset..].trim_start_matches(is_in_word).len();
    Span::new(start, end)
}

/// The ARB instruction at an offset.
fn instruction(text: &str, offset: usize) -> Option<Explanation> {
    let span = word_around(text, offset);
    let opcode = Opcode::from_name(text[span.range()].trim_end_matches("_SAT"))?;
    Some(Explanation {
        span,
        text: format!("`{opcode}`: {}", opcode.meaning()),
    })
}

/// The ARB binding at an offset, or the declaration of the name there.
fn operand(source: &Source, offset: usize) -> Option<Explanation> {
    let found = look_up(source, offset)?;
    let statement = found.declared.map(|declared| {
        let written = String::from_utf8_lossy(&source.text()[declared.statement.range()]);
        code(written.split_whitespace().collect::<Vec<_>>().join(" "))
    });
    let paragraphs: Vec<_> = statement.into_iter().chain(found.meanings).collect();
    Some(Explanation {
        span: found.span,
        text: paragraphs.join("\n\n"),
    })
}

pub fn hover(view: &DocumentView<'_>, offset: usize) -> Option<Hover> {
    let mut parts = Vec::new();
    if let Some(definition) = view.definition_at(offset) {
        parts.extend(word(view.library, &definition, offset));
        if definition.declaration.kind != DeclarationKind::Particle {
            parts.extend(expression(view.library, &definition, offset));
        }
    } else if view.document.is_gui() {
        parts.extend(super::gui::explain(view, offset));
    } else if view.document.is_program() {
        parts.extend(instruction(&view.document.text, offset));
        parts.extend(operand(&view.source, offset));
    }
    let range = view.lines.range(parts.first()?.span);
    let texts: Vec<_> = parts.into_iter().map(|part| part.text).collect();
    let contents = MarkupContent::new(MarkupKind::Markdown, texts.join("\n\n---\n\n"));
    Some(Hover::new(contents.into(), Some(range)))
}
