//! The lint `overwritten`.

use super::{Lint, Subject};
use crate::diagnostic::{Code, Diagnostic};
use crate::material::{Channels, TexGen};
use crate::syntax::Statement;
use crate::syntax::keywords::Key;

pub(super) static LINT: Lint = Lint::new(
    Code::Overwritten,
    "A later `map`, `if` or colour in a stage replaces an earlier one, and the last `wobbleSky` serves all stages of a material.",
    "demo/wall
{
    {
        if parm7 > 0
        if parm7 < 3
        map textures/wall
    }
}",
    "demo/wall
{
    {
        if parm7 > 0 && parm7 < 3
        map textures/wall
    }
}",
).on_materials(check);

/// One bit for each setting of a stage that a statement makes.
fn settings(statement: &Statement) -> u16 {
    match statement.keyword.key {
        Key::Channels(channels) => channels.bits(),
        Key::Color | Key::Colored => Channels::all().bits(),
        Key::Condition => 1 << 4,
        Key::Map | Key::Bundle([Key::Map, ..]) => 1 << 5,
        Key::AlphaTest => 1 << 6,
        _ => 0,
    }
}

fn report(subject: &mut Subject<'_>, earlier: &Statement, later: &Statement, hint: &str) {
    if !subject
        .text(earlier.span)
        .eq_ignore_ascii_case(subject.text(later.span))
    {
        let warning = Diagnostic::new(
            Code::Overwritten,
            format!("this `{}` has no effect", earlier.keyword.name()),
        )
        .hint(hint);
        subject.report_both(earlier.span, warning, later.span, "this replaces it");
    }
}

fn check(subject: &mut Subject<'_>) {
    for (_, statements) in subject.stages() {
        // For each setting, the statement that made it last.
        let mut owners: [Option<&Statement>; 7] = [None; 7];
        for later in statements.filter(|statement| settings(statement) != 0) {
            let mut replaced = Vec::new();
            for bit in (0..owners.len()).filter(|bit| settings(later) >> bit & 1 != 0) {
                replaced.extend(owners[bit].replace(later));
            }
            // A statement that still owns a setting has an effect. All that one line replaces are one mistake.
            replaced.retain(|earlier| {
                !owners
                    .iter()
                    .flatten()
                    .any(|owner| owner.span == earlier.span)
            });
            if let Some(first) = replaced.iter().min_by_key(|earlier| earlier.span) {
                report(
                    subject,
                    first,
                    later,
                    "remove it, or join the two into one expression",
                );
            }
        }
    }
    if subject.material.wobble.is_some() {
        let wobbles: Vec<_> = subject
            .tree
            .statements()
            .map(|(statement, _)| statement)
            .filter(|statement| subject.key(statement) == Key::TexGen(TexGen::WobbleSky))
            .collect();
        wobbles.iter().for_each(|earlier| {
            report(
                subject,
                earlier,
                wobbles[wobbles.len() - 1],
                "a material has one wobble; use two materials",
            )
        });
    }
}
