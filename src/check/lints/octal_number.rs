//! The lint `octal-number`.

use super::{Lint, Subject};
use crate::diagnostic::{Code, Diagnostic, Span, quote};
use crate::syntax::{Argument, NodeKind, leading_integer};

pub(super) static LINT: Lint = Lint::new(
    Code::OctalNumber,
    "A whole number that starts with 0 is octal, so `010` is 8.",
    "demo/wall
{
    {
        map textures/wall
        scale 010, 1
    }
}",
    "demo/wall
{
    {
        map textures/wall
        scale 10, 1
    }
}",
)
.on_materials(check);

/// The keywords whose plain numbers get their value from the lexer, as terms do.
const LEXED_ARGUMENTS: [&str; 3] = ["polygonOffset", "privatePolygonOffset", "decalInfo"];

fn check_number(subject: &mut Subject<'_>, value: f32, span: Span) {
    // Below 8, octal and decimal agree.
    if value.abs() < 8.0 {
        return;
    }
    let written = subject.text(span);
    let digits = written.strip_prefix(b"-").unwrap_or(written);
    if matches!(digits, [b'0', b'0'..=b'7', ..]) {
        let decimal = leading_integer(written).to_string();
        let message = format!("{} is octal, and means {value}", quote(written));
        let warning = Diagnostic::new(Code::OctalNumber, message).suggest(Some(&decimal));
        subject.report(span, warning);
    }
}

fn check(subject: &mut Subject<'_>) {
    let tree = subject.tree;
    for node in &tree.nodes {
        if let NodeKind::Number(value) = node.kind {
            check_number(subject, value, node.span);
        }
    }
    for (statement, _) in tree.statements() {
        if !LEXED_ARGUMENTS.contains(&statement.keyword.name()) {
            continue;
        }
        for argument in tree.arguments(statement) {
            if let Argument::Number(value, text) = *argument {
                check_number(subject, value, text.span);
            }
        }
    }
}
