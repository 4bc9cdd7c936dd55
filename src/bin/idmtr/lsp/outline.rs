//! The shape of one document: its symbols, folds and colours.

use idmtr::arb::ShaderStage;
use idmtr::diagnostic::Span;
use idmtr::syntax::{Argument, DeclarationKind, Item, NodeKind, Statement, Tree, parse_material};
use serde_json::{Value, json};

use super::workspace::View;

/// The protocol's number for a kind of symbol.
pub fn symbol_kind(kind: DeclarationKind) -> u8 {
    match kind {
        DeclarationKind::Material => 5,
        DeclarationKind::Table => 18,
        DeclarationKind::Guide | DeclarationKind::InlineGuide => 12,
        _ => 19,
    }
}

/// A named part of a document, and the stages in it.
struct Part {
    name: String,
    kind: u8,
    whole: Span,
    head: Span,
    tree: Tree,
}

fn parts(view: &View<'_>) -> Vec<Part> {
    let text = &view.document.text;
    let program = |stage: &ShaderStage| {
        let start = text
            .find(stage.marker())
            .filter(|_| view.document.is_program())?;
        let whole = Span::new(
            start,
            text[start..]
                .find("END")
                .map_or(text.len(), |end| start + end + 3),
        );
        Some(Part {
            name: format!("{stage} program"),
            kind: 12,
            whole,
            head: Span::new(start, start + stage.marker().len()),
            tree: Tree::default(),
        })
    };
    let declared = view.definitions().into_iter().map(|found| {
        let declaration = found.declaration;
        let has_stages = matches!(
            declaration.kind,
            DeclarationKind::Material | DeclarationKind::Guide | DeclarationKind::InlineGuide
        ) && !declaration.by_guide;
        let tree = if has_stages {
            parse_material(&found.source, &declaration, view.library.dialect())
        } else {
            Tree::default()
        };
        Part {
            name: text
                .get(declaration.name.span.range())
                .unwrap_or("?")
                .to_owned(),
            kind: symbol_kind(declaration.kind),
            whole: declaration.span(),
            head: declaration.name.span,
            tree,
        }
    });
    declared
        .chain(ShaderStage::ALL.iter().filter_map(program))
        .collect()
}

fn stages(tree: &Tree) -> impl Iterator<Item = Span> {
    tree.items.iter().filter_map(|item| {
        if let Item::CloseStage(span) = item {
            Some(*span)
        } else {
            None
        }
    })
}

pub fn symbols(view: &View<'_>, _: &Value) -> Value {
    let symbol = |name: &str, kind: u8, whole, head| json!({ "name": name, "kind": kind, "range": view.lines.range(whole), "selectionRange": view.lines.range(head) });
    let describe = |part: &Part| {
        let mut object = symbol(&part.name, part.kind, part.whole, part.head);
        object["children"] = (1..)
            .zip(stages(&part.tree))
            .map(|(number, span)| symbol(&format!("stage {number}"), 8, span, span))
            .collect();
        object
    };
    parts(view).iter().map(describe).collect()
}

pub fn folds(view: &View<'_>, _: &Value) -> Value {
    let parts = parts(view);
    let spans = parts
        .iter()
        .flat_map(|part| [part.whole].into_iter().chain(stages(&part.tree)));
    let lines = spans.map(|span| {
        (
            view.lines.line_of(span.start),
            view.lines.line_of(span.end.saturating_sub(1)),
        )
    });
    lines
        .filter(|(first, last)| first < last)
        .map(|(first, last)| json!({ "startLine": first, "endLine": last }))
        .collect()
}

/// The constant colour that some statements start with, and its extent.
fn constant_color(tree: &Tree, statements: &[&Statement]) -> Option<(Span, [f32; 4])> {
    let literal = |argument: &Argument| {
        if let Argument::Expr(root) = argument
            && let NodeKind::Number(value) = tree.node_at(*root).kind
        {
            Some(value)
        } else {
            None
        }
    };
    let names: Vec<_> = statements
        .iter()
        .take(3)
        .map(|statement| statement.keyword.name())
        .collect();
    let used = &statements[..if names == ["red", "green", "blue"] {
        3
    } else {
        1
    }];
    let values: Vec<_> = used
        .iter()
        .flat_map(|statement| tree.arguments(statement))
        .map(literal)
        .collect::<Option<_>>()?;
    let color = match (names[0], &values[..]) {
        ("color", &[red, green, blue, alpha]) => [red, green, blue, alpha],
        ("red", &[red, green, blue]) => [red, green, blue, 1.0],
        ("rgb", &[grey]) => [grey, grey, grey, 1.0],
        _ => return None,
    };
    Some((
        used[0].span.to(used[used.len() - 1].span),
        color.map(|channel| channel.clamp(0.0, 1.0)),
    ))
}

pub fn colors(view: &View<'_>, _: &Value) -> Value {
    let mut swatches = Vec::new();
    for Part { tree, .. } in parts(view) {
        let statements: Vec<_> = tree.statements().map(|(statement, _)| statement).collect();
        let found =
            (0..statements.len()).filter_map(|index| constant_color(&tree, &statements[index..]));
        swatches.extend(found.map(|(span, [red, green, blue, alpha])| json!({ "range": view.lines.range(span), "color": { "red": red, "green": green, "blue": blue, "alpha": alpha } })));
    }
    swatches.into()
}

/// How a picked colour is written. What did not set alpha before still does not.
pub fn color_text(view: &View<'_>, params: &Value) -> Value {
    let [red, green, blue, alpha] = ["red", "green", "blue", "alpha"].map(|channel| {
        (params["color"][channel].as_f64().unwrap_or(1.0) * 1000.0).round() / 1000.0
    });
    let old = view.document.text[view.lines.span(&params["range"]).range()].to_ascii_lowercase();
    let gap = old
        .find("green")
        .map_or(" ", |at| &old[old[..at].trim_end().len()..at]);
    let label = match () {
        () if old.starts_with("color") => format!("color {red}, {green}, {blue}, {alpha}"),
        () if red == green && green == blue => format!("rgb {red}"),
        () => format!("red {red}{gap}green {green}{gap}blue {blue}"),
    };
    json!([{ "label": label }])
}
