//! The lint `octal-number`.

use super::{Lint, Subject};
use crate::diagnostic::{Code, Diagnostic, quote};
use crate::syntax::{Argument, NodeKind};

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

fn check(subject: &mut Subject<'_>) {
    let tree = subject.tree;
    let terms = tree.nodes.iter().filter_map(|node| {
        if let NodeKind::Number(value) = node.kind {
            Some((value, node.span))
        } else {
            None
        }
    });
    let arguments = tree.statements().filter(|(statement, _)| {
        matches!(
            statement.keyword.name(),
            "polygonOffset" | "privatePolygonOffset" | "decalInfo"
        )
    });
    let numbers = arguments
        .flat_map(|(statement, _)| tree.arguments(statement))
        .filter_map(|argument| {
            if let &Argument::Number(value, text) = argument {
                Some((value, text.span))
            } else {
                None
            }
        });
    for (value, span) in terms.chain(numbers).filter(|(value, _)| value.abs() >= 8.0) {
        let written = subject.text(span);
        if matches!(
            written,
            [b'0', b'0'..=b'7', ..] | [b'-', b'0', b'0'..=b'7', ..]
        ) {
            let decimal = crate::syntax::leading_integer(written).to_string();
            subject.report(
                span,
                Diagnostic::new(
                    Code::OctalNumber,
                    format!("{} is octal, and means {value}", quote(written)),
                )
                .suggest(Some(&decimal)),
            );
        }
    }
}
