//! Recognises what authors write out of habit from other tools and versions, and says what takes
//! its place.

use super::quake3;
use crate::diagnostic::{Code, Diagnostic};
use crate::dialect::Dialect;
use crate::syntax::keywords::Level;

/// Words that are too far from the keyword they mean for a spelling suggestion, each with that
/// keyword.
const OTHER_NAMES: &[(&str, &str)] = &[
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

/// The Dark Mod read these before version 2.11. Each has what to do instead.
const REMOVED: &[(&str, &str)] = &[
    ("ambientCubicLight", "write `ambientLight` and `cubicLight`"),
    (
        "lightFalloffCubeMap",
        "give an ambient light its cubes with `lightAmbientDiffuse` and `lightAmbientSpecular`",
    ),
    ("ambientRimColor", "remove it"),
];

/// Adds what is known of a word that is no keyword here to the error for it.
pub(super) fn advise(
    mut error: Diagnostic,
    word: &[u8],
    level: Level,
    dialect: Dialect,
) -> Diagnostic {
    let is = |name: &str| word.eq_ignore_ascii_case(name.as_bytes());
    for &(written, meant) in OTHER_NAMES {
        if is(written) && level.find(meant.as_bytes(), dialect).is_some() {
            // This suggestion takes the place of one that went by spelling.
            if error.replacement.is_some() {
                error.hints.clear();
            }
            return error.suggest(Some(meant));
        }
    }
    if let Some(&(_, advice)) = REMOVED.iter().find(|(name, _)| is(name)) {
        let error = error.note("The Dark Mod removed it in version 2.11");
        return error.hint(advice);
    }
    error
}

/// The error for a whole statement that is written as in another language. Its edit replaces that
/// statement.
pub(super) fn explain(statement: &[u8], dialect: Dialect) -> Option<Diagnostic> {
    if let Some(comment) = statement.strip_prefix(b"#") {
        let error = Diagnostic::new(Code::UnknownKeyword, "`#` does not start a comment");
        let comment = String::from_utf8_lossy(comment);
        return Some(error.fix("write `//`", format!("//{comment}")));
    }
    quake3::explain(statement, dialect)
}
