//! The lints for GUIs. Loading a GUI meets these traps, and they are documented and worded here.

use super::Lint;
use crate::diagnostic::{Code, Diagnostic, closest, quote};
use crate::gui::{Trap, TrapKind};

pub(super) static LINTS: [Lint; 12] = [
    Lint::new(
        Code::StillTime,
        "A GUI window works out its expressions at each tick only if one of them has an \
         operator, a table or a name. With `time` alone, it never moves.",
        "windowDef Desktop
{
    rotate time
}",
        "windowDef Desktop
{
    rotate time * 1
}",
    ),
    Lint::new(
        Code::ReplacedTime,
        "If a GUI window's expressions come to a name or a lookup before any number, `time` has \
         that value in the rest of the window.",
        r#"windowDef Desktop
{
    visible "gui::gui_parm1"
    rect 0, 0, time * 0.1, 40
}"#,
        r#"windowDef Desktop
{
    rect 0, 0, time * 0.1, 40
    visible "gui::gui_parm1"
}"#,
    ),
    Lint::new(
        Code::QuotedNumber,
        "In a GUI's expression, a number in quotes is taken for a name, and is 0.",
        r#"windowDef Desktop
{
    visible "1"
}"#,
        "windowDef Desktop
{
    visible 1
}",
    ),
    Lint::new(
        Code::LostElse,
        "In a GUI, what follows the `:` of `a ? b : c` counts as 0, unless it is just a number \
         or `time`.",
        "windowDef Desktop
{
    rotate time < 500 ? 90 : time * 0.1
}",
        "windowDef Desktop
{
    rotate time >= 500 ? time * 0.1 : 90
}",
    ),
    Lint::new(
        Code::FrozenVariable,
        "A GUI window names its own variable without `WINDOW::`. That parts the variable from \
         its expression as soon as the file is loaded, even in a script that never runs.",
        r#"windowDef Desktop
{
    rotate time * 0.1
    onAction { set "rotate" "0"; }
}"#,
        r#"windowDef Desktop
{
    rotate time * 0.1
    onAction { set "Desktop::rotate" "0"; }
}"#,
    ),
    Lint::new(
        Code::DeadIf,
        "In a GUI window with no operator, table or name in any expression, neither branch of \
         an `if` runs.",
        r#"windowDef Desktop
{
    onTime 0 { if ( 1 ) { set "visible" "0"; } }
}"#,
        r#"windowDef Desktop
{
    onTime 0 { if ( 1 == 1 ) { set "visible" "0"; } }
}"#,
    ),
    Lint::new(
        Code::UnknownSetting,
        "A GUI window has a word that is no keyword. The engine takes it with one value, and it \
         does nothing.",
        "windowDef Desktop
{
    textscal 0.5
}",
        "windowDef Desktop
{
    textscale 0.5
}",
    ),
    Lint::new(
        Code::UnknownName,
        "A GUI names a window or a variable that it does not have. In an expression that is 0, \
         a `set` or `transition` does nothing, and `resetTime` resets the script's own window.",
        r#"windowDef Desktop
{
    onTime 0 { set "Desktp::visible" "0"; }
}"#,
        r#"windowDef Desktop
{
    onTime 0 { set "Desktop::visible" "0"; }
}"#,
    ),
    Lint::new(
        Code::WrongClock,
        "`resetTime` names a window with no children, scripts or operators. Such a window has \
         no clock, so the engine resets that of the script's own window.",
        r#"windowDef Desktop
{
    windowDef lamp { visible 0 }
    onTime 500 { resetTime "lamp" "0"; }
}"#,
        r#"windowDef Desktop
{
    windowDef lamp { visible 0 }
    onTime 500 { set "lamp::visible" "1"; }
}"#,
    ),
    Lint::new(
        Code::RepeatedWindow,
        "A GUI window has the name of its parent, or of an earlier sibling with children, \
         scripts or operators. The engine reads it over that one. idmtr draws both.",
        "windowDef Desktop
{
    windowDef lamp { rotate time * 1 }
    windowDef lamp { rotate time * 2 }
}",
        "windowDef Desktop
{
    windowDef lamp { rotate time * 1 }
    windowDef lamp2 { rotate time * 2 }
}",
    ),
    Lint::new(
        Code::LostTurn,
        "After a GUI window with no children, scripts or operators, its later siblings lose \
         their parent's `rotate` and `shear`.",
        "windowDef Desktop
{
    rotate 30
    windowDef first { rect 0, 0, 9, 9 }
    windowDef second { rect 20, 0, 9, 9 }
}",
        "windowDef Desktop
{
    rotate 30
    windowDef first { rect 0, 0, 9, 9 onEvent { } }
    windowDef second { rect 20, 0, 9, 9 }
}",
    ),
    Lint::new(
        Code::MissingFont,
        "A GUI names a font that lacks one of its `.dat` files, so the game draws its default \
         font.",
        r#"windowDef Desktop
{
    text "Open"
    font "fonts/nothing"
}"#,
        r#"windowDef Desktop
{
    text "Open"
}"#,
    ),
];

pub(in crate::check) fn describe(trap: &Trap) -> Diagnostic {
    let written = trap.place.text();
    let word = quote(
        written
            .strip_prefix(b"\"")
            .and_then(|it| it.strip_suffix(b"\""))
            .unwrap_or(written),
    );
    let new = |code, message: &str| Diagnostic::new(code, message).at(trap.place.clone());
    let with_cause = |finding: Diagnostic, label: &str| match &trap.cause {
        Some(cause) => finding.also(cause.clone(), label),
        None => finding,
    };
    let written = String::from_utf8_lossy(trap.place.text());
    let content = written.trim_matches('"');
    // A macro's name may stand at the place, so each edit looks at what it would replace.
    let rewritten = |finding: Diagnostic, text: Option<String>| {
        finding.repaired_by(text.map(|text| (trap.place.clone(), text)))
    };
    match &trap.kind {
        TrapKind::StillTime => {
            let message = "this `time` stays 0, since its window has no operator";
            let finding = new(Code::StillTime, message).hint("write `time * 1`");
            let is_time = content.eq_ignore_ascii_case("time");
            rewritten(finding, is_time.then(|| format!("{written} * 1")))
        }
        TrapKind::ReplacedTime => {
            let finding = new(Code::ReplacedTime, "this `time` is not the time")
                .hint("start the window with a `rect` of numbers");
            with_cause(finding, "it has this value, which comes before any number")
        }
        TrapKind::QuotedNumber => {
            let finding =
                new(Code::QuotedNumber, "a number in quotes is 0").hint("remove the quotes");
            let number = content.trim().parse::<f32>().ok();
            let number = number.filter(|number| number.is_finite());
            rewritten(finding, number.map(|number| number.to_string()))
        }
        TrapKind::LostElse => new(Code::LostElse, "this value after `:` counts as 0")
            .hint("reverse the condition, so that a plain number comes last"),
        TrapKind::FrozenVariable | TrapKind::ZeroedVariable => {
            let message = match trap.kind {
                TrapKind::ZeroedVariable => format!("{word} starts as 0, and not with this value"),
                _ => format!("the variable does not follow {word}"),
            };
            let finding =
                new(Code::FrozenVariable, &message).hint("name it there as `\"WINDOW::NAME\"`");
            with_cause(finding, "its own window names it here")
        }
        TrapKind::DeadIf => new(
            Code::DeadIf,
            "neither branch runs, since the window has no operator",
        )
        .hint("compare two values"),
        TrapKind::UnknownWord(other) => new(
            Code::UnknownSetting,
            &format!("{word} is no keyword, and does nothing"),
        )
        .suggest(other.as_deref()),
        TrapKind::UnknownName(other) => {
            let finding = new(Code::UnknownName, &format!("this GUI has no {word}"));
            let Some(other) = other else {
                return finding;
            };
            let name = content.trim_start_matches('$');
            let text = closest(name, [other.as_str()]).map(|_| written.replacen(name, other, 1));
            rewritten(finding.hint(format!("did you mean `{other}`?")), text)
        }
        TrapKind::WrongClock => new(
            Code::WrongClock,
            &format!("{word} has no clock, so this resets the script's own window"),
        ),
        TrapKind::RepeatedWindow => {
            let finding = new(
                Code::RepeatedWindow,
                &format!("the engine reads this {word} over the first"),
            )
            .hint("rename one of them");
            with_cause(finding, "the first is here")
        }
        TrapKind::Grouping => new(
            Code::Grouping,
            &format!("this {word} is worked out before the operator to its left"),
        )
        .hint("add brackets"),
        TrapKind::LostTurn => {
            let finding = new(
                Code::LostTurn,
                &format!("{word} does not turn with its parent"),
            )
            .hint("give the earlier window a script, such as `onEvent { }`");
            with_cause(finding, "the turn ends after this window")
        }
    }
}
