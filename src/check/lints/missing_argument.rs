//! The lint `missing-argument`.

use super::{Lint, Subject};
use crate::diagnostic::{Code, Diagnostic, quote};
use crate::syntax::keywords::{ArgumentRole, Key, Shape};
use crate::syntax::{Argument, Statement};

pub(super) static LINT: Lint = Lint::new(
    Code::MissingArgument,
    "A keyword that takes the rest of its line has nothing after it. The engine accepts that, and \
     the keyword then does nothing of use.",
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
    let key = statement.keyword.key;
    match subject.tree.arguments(statement) {
        [Argument::Absent, ..] => first_argument(subject, statement),
        [.., Argument::Image(image)] if key == Key::FragmentMap => {
            subject.tree.text(*image).is_empty().then_some("an image")
        }
        [] if key == Key::RenderBump => Some("its options"),
        _ => None,
    }
}

/// What a statement takes first, unless it can do without.
fn first_argument(subject: &Subject<'_>, statement: &Statement) -> Option<&'static str> {
    if statement.keyword.shapes[0] == Shape::OnLine(ArgumentRole::Program) {
        return Some("a program's file");
    }
    if subject.does(statement, |key| key == Key::Gui) {
        return Some("`entity` or a GUI's file");
    }
    match statement.keyword.key {
        Key::EditorImage => Some("an image"),
        Key::Spectrum => Some("a number"),
        Key::Description => Some("a text"),
        _ => None,
    }
}

fn check(subject: &mut Subject<'_>) {
    for (statement, _) in subject.tree.statements() {
        if let Some(what) = lacking(subject, statement) {
            let written = quote(subject.text(statement.span));
            let message = format!("expected {what} after {written}, on the same line");
            let example = statement.keyword.example();
            let warning = Diagnostic::new(Code::MissingArgument, message)
                .hint(format!("write it like `{example}`, or remove it"));
            subject.report(statement.span, warning);
        } else if let [Argument::Word(word), ..] = subject.tree.arguments(statement)
            && subject.text(word.span) == b"="
        {
            let keyword = quote(subject.text(statement.word));
            let message = format!("{keyword} takes this `=` for its argument");
            let warning = Diagnostic::new(Code::MissingArgument, message).fix("remove it", "");
            subject.report(word.span, warning);
        }
    }
}
