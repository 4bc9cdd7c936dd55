//! The lint `missing-argument`.

use super::{Lint, Subject};
use crate::diagnostic::{Code, Diagnostic, quote};
use crate::syntax::keywords::{ArgumentRole, Key, Shape};
use crate::syntax::{Argument, Statement};

pub(super) static LINT: Lint = Lint::new(
    Code::MissingArgument,
    "A keyword that takes the rest of its line has nothing after it. The engine accepts that, and the keyword then does nothing of use.",
    "demo/wall
{
    qer_editorimage
    diffusemap textures/wall
}",
    "demo/wall
{
    qer_editorimage textures/wall
    diffusemap textures/wall
}",
)
.on_materials(check);

/// What a statement lacks, if it does.
pub(super) fn lacking(subject: &Subject<'_>, statement: &Statement) -> Option<&'static str> {
    let keyword = statement.keyword;
    match subject.tree.arguments(statement) {
        [Argument::Absent, ..] if keyword.shapes[0] == Shape::OnLine(ArgumentRole::Program) => {
            Some("a program's file")
        }
        [Argument::Absent, ..] if keyword.key == Key::EditorImage => Some("an image"),
        [Argument::Absent, ..] if keyword.key == Key::Spectrum => Some("a number"),
        [Argument::Absent, ..] if keyword.key == Key::Description => Some("a text"),
        [Argument::Absent, ..] if subject.does(statement, |key| key == Key::Gui) => {
            Some("`entity` or a GUI's file")
        }
        [.., Argument::Image(image)]
            if keyword.key == Key::FragmentMap && subject.tree.text(*image).is_empty() =>
        {
            Some("an image")
        }
        [] if keyword.key == Key::RenderBump => Some("its options"),
        _ => None,
    }
}

fn check(subject: &mut Subject<'_>) {
    for (statement, _) in subject.tree.statements() {
        if let Some(what) = lacking(subject, statement) {
            let message = format!(
                "expected {what} after {}, on the same line",
                quote(subject.text(statement.span))
            );
            let hint = format!(
                "write it like `{}`, or remove it",
                statement.keyword.example()
            );
            subject.report(
                statement.span,
                Diagnostic::new(Code::MissingArgument, message).hint(hint),
            );
        } else if let [Argument::Word(word), ..] = subject.tree.arguments(statement)
            && subject.text(word.span) == b"="
        {
            let message = format!(
                "{} takes this `=` for its argument",
                quote(subject.text(statement.word))
            );
            subject.report(
                word.span,
                Diagnostic::new(Code::MissingArgument, message).fix("remove it", ""),
            );
        }
    }
}
