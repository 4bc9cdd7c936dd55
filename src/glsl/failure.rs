//! The three reasons for which a translation stops.

use crate::diagnostic::{Code, Diagnostic, Place, closest};
pub(super) use crate::preprocess::Checked;

/// The game's driver refuses the shader too.
pub(super) fn error(place: Place, message: impl Into<String>) -> Box<Diagnostic> {
    Box::new(Diagnostic::new(Code::BadProgram, message).at(place))
}

pub(super) fn error_with_hint(
    place: Place,
    message: impl Into<String>,
    hint: impl Into<String>,
) -> Box<Diagnostic> {
    Box::new(error(place, message).hint(hint))
}

/// The error for a name that is none of the `known` ones.
pub(super) fn cannot_find<'a>(
    place: Place,
    kind: &str,
    name: &str,
    known: impl IntoIterator<Item = &'a str>,
) -> Box<Diagnostic> {
    let is_written_there = place.text() == name.as_bytes();
    let finding = error(place, format!("cannot find {kind} `{name}`"));
    if !is_written_there {
        return Box::new(finding.note("it comes from this macro"));
    }
    Box::new(finding.suggest(closest(name, known)))
}

/// The shader may well run in the game.
pub(super) fn unsupported(place: Place, what: &str) -> Box<Diagnostic> {
    let message = format!("idmtr cannot run {what}, so the stage is not drawn");
    Box::new(Diagnostic::new(Code::NotDrawn, message).at(place))
}

pub(super) fn over_limit(place: Place, limit: usize, what: &str) -> Box<Diagnostic> {
    let message = format!("a shader can have at most {limit} {what}");
    Box::new(Diagnostic::new(Code::OverLimit, message).at(place))
}
