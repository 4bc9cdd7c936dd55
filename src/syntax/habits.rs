//! Recognises what authors write out of habit from other tools and versions, and says what takes its place.

use super::keywords::Level;
use super::{Dialect, quake3};
use crate::diagnostic::{Code, Diagnostic, quote};

/// Words that are too far from the keyword they mean for a spelling suggestion.
const OTHER_NAMES: [(&str, &str); 9] = [
    ("normalmap", "bumpmap"),
    ("bump", "bumpmap"),
    ("diffuse", "diffusemap"),
    ("albedomap", "diffusemap"),
    ("specular", "specularmap"),
    ("specmap", "specularmap"),
    ("transparent", "translucent"),
    ("doubleSided", "twoSided"),
    ("colord", "colored"),
];

/// The Dark Mod read these before version 2.11.
const REMOVED: [&str; 3] = [
    "ambientCubicLight",
    "lightFalloffCubeMap",
    "ambientRimColor",
];

/// Adds what is known of a word that is no keyword here to the error for it.
pub(super) fn advise(error: Diagnostic, word: &[u8], level: Level, dialect: Dialect) -> Diagnostic {
    let is = |name: &str| word.eq_ignore_ascii_case(name.as_bytes());
    let meant = OTHER_NAMES
        .iter()
        .find(|(written, meant)| is(written) && level.find(meant.as_bytes(), dialect).is_some());
    match meant {
        Some((_, meant)) => {
            let hints = error
                .hints
                .iter()
                .filter(|_| error.replacement.is_none())
                .cloned()
                .collect();
            Diagnostic { hints, ..error }.suggest(Some(meant))
        }
        None if REMOVED.iter().any(|name| is(name)) => {
            error.note("The Dark Mod removed it in version 2.11")
        }
        None => error,
    }
}

/// The error for a whole statement that is written as in another language. Its edit replaces that statement.
pub(super) fn explain(statement: &[u8], dialect: Dialect) -> Option<Diagnostic> {
    if let Some(comment) = statement.strip_prefix(b"#") {
        let error = Diagnostic::new(
            Code::UnknownKeyword,
            format!("{} does not start a comment", quote("#")),
        );
        return Some(error.fix(
            "write `//`",
            format!("//{}", String::from_utf8_lossy(comment)),
        ));
    }
    quake3::explain(statement, dialect)
}
