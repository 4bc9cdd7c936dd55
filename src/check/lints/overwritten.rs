//! The lint `overwritten`.

use super::{Lint, Subject, WrittenStage};
use crate::diagnostic::{Code, Diagnostic};
use crate::material::{Channels, TexGen};
use crate::syntax::Statement;
use crate::syntax::keywords::Key;

pub(super) static LINT: Lint = Lint::new(
    Code::Overwritten,
    "A later `map`, `if` or colour in a stage replaces an earlier one, and the last `wobbleSky` \
     serves all stages of a material.",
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
)
.on_materials(check);

/// The settings of a stage, one bit each, after the four of its [`Channels`].
const CONDITION: u16 = 1 << 4;
const IMAGE: u16 = 1 << 5;
const ALPHA_TEST: u16 = 1 << 6;
const SETTINGS: usize = 7;

/// The settings that a statement makes.
fn settings(statement: &Statement) -> u16 {
    match statement.keyword.key {
        Key::Channels(channels) => channels.bits(),
        Key::Color | Key::Colored => Channels::all().bits(),
        Key::Condition => CONDITION,
        Key::Map | Key::Bundle([Key::Map, ..]) => IMAGE,
        Key::AlphaTest => ALPHA_TEST,
        _ => 0,
    }
}

fn report(subject: &mut Subject<'_>, earlier: &Statement, later: &Statement, hint: &str) {
    let text = subject.text(earlier.span);
    // Saying the same twice does no harm.
    if !text.eq_ignore_ascii_case(subject.text(later.span)) {
        let message = format!("this `{}` has no effect", earlier.keyword.name());
        let warning = Diagnostic::new(Code::Overwritten, message).hint(hint);
        subject.report_both(earlier.span, warning, later.span, "this replaces it");
    }
}

fn check_stage(subject: &mut Subject<'_>, stage: WrittenStage<'_>) {
    // For each setting, the statement that made it last.
    let mut owners: [Option<&Statement>; SETTINGS] = [None; SETTINGS];
    for later in stage.statements() {
        let made = settings(later);
        if made == 0 {
            continue;
        }
        let before = owners;
        for (bit, owner) in owners.iter_mut().enumerate() {
            if made & (1 << bit) != 0 {
                *owner = Some(later);
            }
        }
        let has_effect = |earlier: &Statement| {
            let mut owners = owners.iter().flatten();
            owners.any(|owner| owner.span == earlier.span)
        };
        // All that one line replaces are one mistake.
        let replaced = before.into_iter().flatten().filter(|it| !has_effect(it));
        if let Some(first) = replaced.min_by_key(|earlier| earlier.span) {
            let hint = "remove it, or join the two into one expression";
            report(subject, first, later, hint);
        }
    }
}

fn check_wobbles(subject: &mut Subject<'_>) {
    let statements = subject.tree.statements().map(|(statement, _)| statement);
    let wobbles: Vec<_> = statements
        .filter(|statement| subject.key(statement) == Key::TexGen(TexGen::WobbleSky))
        .collect();
    let Some((last, earlier)) = wobbles.split_last() else {
        return;
    };
    for wobble in earlier {
        let hint = "a material has one wobble; use two materials";
        report(subject, wobble, last, hint);
    }
}

fn check(subject: &mut Subject<'_>) {
    for stage in subject.stages() {
        check_stage(subject, stage);
    }
    if subject.material.wobble.is_some() {
        check_wobbles(subject);
    }
}
