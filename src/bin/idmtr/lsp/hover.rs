//! What the word or the expression under the pointer is.

use idmtr::Library;
use idmtr::arb::Opcode;
use idmtr::diagnostic::Span;
use idmtr::expr::{Program, Table};
use idmtr::library::Definition;
use idmtr::material::ImageRef;
use idmtr::syntax::{Argument, DeclarationKind, parse_material};
use serde_json::{Value, json};

use super::symbols::{Symbol, symbol_at};
use super::text::code;
use super::workspace::View;
use crate::terminal::count;

fn table(table: &Table) -> String {
    const SHOWN: usize = 24;
    let values: Vec<_> = table
        .values
        .iter()
        .take(SHOWN)
        .map(f32::to_string)
        .chain((table.values.len() > SHOWN).then(|| "…".to_owned()))
        .collect();
    let manner = match () {
        () if table.values.len() < 2 => "is always 1".to_owned(),
        () => format!(
            "{} and {}",
            if table.snap { "steps" } else { "blends" },
            if table.clamp {
                "holds its ends"
            } else {
                "repeats"
            }
        ),
    };
    format!(
        "table {}: {}; it {manner}\n\n{}",
        code(&table.name),
        count(table.values.len(), "value"),
        code(&values.join(", "))
    )
}

fn image(library: &Library, image: &ImageRef) -> String {
    if let Some(texture) = idmtr::image::builtin(&image.name, library.dialect()) {
        return format!(
            "A built-in image, {}x{}",
            texture.base().width(),
            texture.base().height()
        );
    }
    let describe = |found: Result<idmtr::image::ImageFile, idmtr::image::ImageError>| match found {
        Ok(file) => format!("{}, from {}", file.sizes(), code(&file.origin.to_string())),
        Err(error) => code(&error.to_string()),
    };
    library
        .image_loader()
        .probe(image)
        .into_iter()
        .map(describe)
        .collect::<Vec<_>>()
        .join("\n\n")
}

fn symbol(library: &Library, symbol: &Symbol) -> Option<String> {
    Some(match symbol {
        Symbol::Keyword(keyword) => format!("{}\n\n{}", code(&keyword.example()), keyword.doc),
        Symbol::Image(named) => image(library, named),
        Symbol::Program(file) => format!(
            "An ARB program, from {}",
            code(
                &library
                    .files()
                    .read_start(&format!("glprogs/{file}"), 0)
                    .ok()??
                    .origin
                    .to_string()
            )
        ),
        Symbol::Declared(DeclarationKind::Table, name) => table(&*library.table(name)?),
        Symbol::Declared(DeclarationKind::Material, name) => {
            let material = library.material(name);
            let stages: Vec<_> = material
                .stages
                .iter()
                .map(|stage| stage.role() + if stage.implicit { " (implicit)" } else { "" })
                .collect();
            let (coverage, sort) = (material.coverage, material.sort);
            format!(
                "Coverage {coverage}, because {}\n\nSort {sort}, because {}\n\nStages: {}",
                material.coverage_reason,
                material.sort_reason,
                stages.join("; ")
            )
        }
        Symbol::Declared(kind, name) => {
            format!(
                "{kind} {}, from {}",
                code(name),
                code(&library.definition(*kind, name)?.place().to_string())
            )
        }
    })
}

/// The expression at an offset, as the engine groups it, with the values that it can have.
fn expression(library: &Library, found: &Definition, offset: usize) -> Option<(Span, String)> {
    let tree = parse_material(&found.source, &found.declaration, library.dialect());
    let mut roots = tree
        .statements()
        .flat_map(|(statement, _)| tree.arguments(statement))
        .filter_map(|argument| {
            if let Argument::Expr(root) = argument {
                Some(*root)
            } else {
                None
            }
        });
    let root = roots
        .find(|&root| tree.node_at(root).span.touches(offset))
        .filter(|&root| (2..500).contains(&tree.subtree(root).len()))?;
    let (program, value) = Program::of_expression(&tree, root, |name| {
        library.table(&String::from_utf8_lossy(name))
    });
    let range = match program.ranges()(value).into_inner() {
        (low, high) if low == high => format!("is always {low}"),
        (f32::NEG_INFINITY, f32::INFINITY) => "can have any value".to_owned(),
        (low, high) => format!("stays between {low} and {high}"),
    };
    Some((
        tree.node_at(root).span,
        format!(
            "{} {range}",
            code(&tree.parenthesized(root, found.source.text()))
        ),
    ))
}

fn instruction(text: &str, offset: usize) -> Option<(Span, String)> {
    let is_part = |c: char| c.is_ascii_alphanumeric() || c == '_';
    let span = Span::new(
        text[..offset].trim_end_matches(is_part).len(),
        text.len() - text[offset..].trim_start_matches(is_part).len(),
    );
    let opcode = Opcode::from_name(text[span.range()].trim_end_matches("_SAT"))?;
    Some((span, format!("`{opcode}`: {}", opcode.meaning())))
}

pub fn hover(view: &View<'_>, params: &Value) -> Value {
    let offset = view.lines.offset(&params["position"]);
    let parts: Vec<_> = match view.definition_at(offset) {
        Some(found) => {
            let word = symbol_at(&found, view.library.dialect(), offset)
                .and_then(|(span, named)| Some((span, symbol(view.library, &named)?)));
            word.into_iter()
                .chain(expression(view.library, &found, offset))
                .collect()
        }
        None => instruction(&view.document.text, offset)
            .filter(|_| view.document.is_program())
            .into_iter()
            .collect(),
    };
    let value = parts
        .iter()
        .map(|(_, text)| text.as_str())
        .collect::<Vec<_>>()
        .join("\n\n---\n\n");
    parts.first().map_or(
        Value::Null,
        |(span, _)| json!({ "range": view.lines.range(*span), "contents": { "kind": "markdown", "value": value } }),
    )
}
