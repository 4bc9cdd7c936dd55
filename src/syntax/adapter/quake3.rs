//! Recognises the words of Quake 3's shaders, which authors bring along, and says what takes their
//! place.

use crate::diagnostic::{Code, Diagnostic, quote};
use crate::dialect::Dialect;
use crate::names;
use crate::syntax::keywords::Level;

/// Each word, and what to do about it. A word that ends in `_` stands for all that start with it.
const ADVICE: &[(&str, &str)] = &[
    ("alphaFunc", "use `alphaTest`, such as `alphaTest 0.5`"),
    (
        "blendFunc",
        "write `blend`, with a comma between two factors: `blend gl_one, gl_one`",
    ),
    (
        "tcMod",
        "use `scroll`, `scale`, `centerScale`, `rotate` or `shear`, with `time` in the expression",
    ),
    (
        "surfaceparm",
        "write the property as a keyword of its own, such as `nonsolid`",
    ),
    ("cull", "use `twoSided` or `backSided`"),
    (
        "rgbGen",
        "use `rgb` with an expression, `colored` or `vertexColor`",
    ),
    (
        "alphaGen",
        "use `alpha` with an expression, or `vertexColor`",
    ),
    (
        "tcGen",
        "use `texGen`, such as `texGen reflect` with a `cubeMap`",
    ),
    ("clampMap", "use `map` and `clamp`"),
    (
        "animMap",
        "write one stage for each frame, with a condition such as `if (time * 10) % 4 == 0`",
    ),
    ("depthWrite", "remove it; the depth pass writes depth"),
    (
        "depthFunc",
        "remove it; the coverage decides the depth test",
    ),
    (
        "deformVertexes",
        "use `deform`, such as `deform turbulent` or `deform sprite`",
    ),
    (
        "skyParms",
        "use a stage with `cameraCubeMap` and `texGen skybox`",
    ),
    ("fogParms", "use a light whose material has `fogLight`"),
    ("nomipmaps", "use `linear` in the stage"),
    ("qer_trans", "remove it"),
    ("q3map_", "remove it"),
];

fn is_spelling_of(word: &str, known: &str) -> bool {
    if known.ends_with('_') {
        names::has_prefix(word, known)
    } else {
        word.eq_ignore_ascii_case(known)
    }
}

/// The same statement in this language, where there is just one way to write it.
fn translation(keyword: &str, arguments: &[&str], dialect: Dialect) -> Option<String> {
    let lower: Vec<_> = arguments
        .iter()
        .map(|word| word.to_ascii_lowercase())
        .collect();
    let lower: Vec<_> = lower.iter().map(String::as_str).collect();
    Some(match (keyword, &lower[..]) {
        ("blendFunc", [mode]) => format!("blend {mode}"),
        ("blendFunc", [source, destination]) => format!("blend {source}, {destination}"),
        ("tcMod", ["scroll", s, t]) => format!("scroll time * {s}, time * {t}"),
        ("tcMod", ["scale", s, t]) => format!("scale {s}, {t}"),
        ("tcMod", ["rotate", degrees]) => format!("rotate time * {degrees} / 360"),
        ("cull", ["none" | "disable" | "twosided"]) => "twoSided".to_owned(),
        ("cull", ["back" | "backside" | "backsided"]) => "backSided".to_owned(),
        ("surfaceparm", ["trans"]) => "translucent".to_owned(),
        ("surfaceparm", ["nomarks"]) => "noOverlays".to_owned(),
        ("surfaceparm", [word]) => Level::Material
            .find(word.as_bytes(), dialect)?
            .name()
            .to_owned(),
        ("alphaFunc", ["ge128"]) => "alphaTest 0.5".to_owned(),
        ("alphaFunc", ["gt0"]) => "alphaTest 0".to_owned(),
        ("rgbGen", ["vertex"]) => "vertexColor".to_owned(),
        ("rgbGen", ["entity"]) => "colored".to_owned(),
        _ => return None,
    })
}

/// The error for a statement that starts with one of Quake 3's words. Its edit replaces the whole
/// statement.
pub(super) fn explain(statement: &[u8], dialect: Dialect) -> Option<Diagnostic> {
    let statement = String::from_utf8_lossy(statement);
    let words = statement.split([' ', '\t', ',']);
    let words: Vec<_> = words.filter(|word| !word.is_empty()).collect();
    let (first, arguments) = words.split_first()?;
    let &(keyword, advice) = ADVICE
        .iter()
        .find(|(known, _)| is_spelling_of(first, known))?;
    // Quake 4 has this word too. Quake 3's arguments are `GT0`, `LT128` and `GE128`.
    if keyword == "alphaFunc" && !arguments.iter().any(|word| word.ends_with(['0', '8'])) {
        return None;
    }
    let game = dialect.title();
    let message = format!("{} is a keyword of Quake 3, not of {game}", quote(first));
    let error = Diagnostic::new(Code::UnknownKeyword, message);
    Some(match translation(keyword, arguments, dialect) {
        Some(text) => error.fix(format!("write `{text}`"), text),
        None => error.hint(advice),
    })
}
