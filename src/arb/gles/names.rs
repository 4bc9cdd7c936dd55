//! Gives each variable an identifier that GLSL ES and WebGL allow, as near to its author's as can
//! be.

use foldhash::{HashMap, HashSet};

use crate::arb::{Attribute, Output, Parameter};

/// The keywords and reserved words of every version, and the functions that are called. Vectors,
/// matrices, samplers and images are told by [`is_type`].
const RESERVED: &str = "
    active asm atomic_uint attribute bool break buffer case cast centroid class coherent common
    const continue default defined discard do double else enum extern external false filter fixed
    flat float for goto half highp if in inline inout input int interface invariant layout long
    lowp mediump namespace noinline noperspective out output packed partition patch precise
    precision public readonly resource restrict return row_major sample shared short sizeof smooth
    static struct subroutine superp switch template this true typedef uint uniform union unsigned
    using varying void volatile while writeonly
    abs any clamp cos cross dot exp exp2 floor fract greaterThanEqual inversesqrt lessThan log2
    main max min mix pow sin texture texture2D textureCube textureSize";

const RESERVED_PREFIXES: &[&str] = &["gl_", "GL_", "webgl_"];

/// WebGL allows 256 characters. The rest is room for a prefix and a number.
const MOST_CHARACTERS: usize = 200;

fn is_type(word: &str) -> bool {
    const SHAPES: &[&str] = &["1D", "2D", "3D", "Cube", "Buffer", "External"];
    const SIZES: &[&str] = &["2", "3", "4"];
    let is_one = |word: &str| {
        let has = |kind, endings: &[&str]| {
            let rest = word.strip_prefix(kind);
            rest.is_some_and(|rest| endings.iter().any(|ending| rest.starts_with(ending)))
        };
        has("vec", SIZES) || has("mat", SIZES) || has("sampler", SHAPES) || has("image", SHAPES)
    };
    let of_other_scalar = word.strip_prefix(['b', 'd', 'f', 'h', 'i', 'u']);
    is_one(word) || of_other_scalar.is_some_and(is_one)
}

/// Its letters and digits, with single underscores between the runs.
fn identifier(wanted: &str) -> String {
    let runs = wanted.split(|letter: char| !letter.is_ascii_alphanumeric());
    let runs: Vec<_> = runs.filter(|run| !run.is_empty()).collect();
    let mut name = runs.join("_");
    name.truncate(MOST_CHARACTERS);
    let name = name.trim_end_matches('_');
    // With the underscore that a number would bring.
    let extended = format!("{name}_");
    let is_allowed = name.starts_with(|letter: char| letter.is_ascii_alphabetic())
        && !RESERVED_PREFIXES.iter().any(|it| extended.starts_with(it))
        && !RESERVED.split_whitespace().any(|word| word == name)
        && !is_type(name);
    if is_allowed {
        name.to_owned()
    } else {
        format!("my_{name}").trim_end_matches('_').to_owned()
    }
}

/// What the text calls everything that a program reads and writes.
#[derive(Default)]
pub(super) struct Names {
    taken: HashSet<String>,
    /// For each stem, the last number that was tried after it.
    last_numbers: HashMap<String, usize>,
    pub parameters: HashMap<Parameter, String>,
    pub attributes: HashMap<Attribute, String>,
    pub outputs: HashMap<Output, String>,
    pub samplers: HashMap<u8, String>,
    pub temporaries: Vec<String>,
    pub addresses: HashMap<u8, String>,
    /// The functions that read an array at a run-time index, by the array's index.
    pub arrays: HashMap<usize, String>,
    /// Named constants, by where an operand that reads one starts.
    pub constants: HashMap<u32, String>,
}

impl Names {
    /// An identifier like `wanted` that nothing else has.
    pub fn claim(&mut self, wanted: &str) -> String {
        let stem = identifier(wanted);
        let mut name = stem.clone();
        let number = self.last_numbers.entry(stem.clone()).or_insert(1);
        while !self.taken.insert(name.clone()) {
            *number += 1;
            name = format!("{stem}_{number}");
        }
        name
    }
}
