//! What The Dark Mod adds to GLSL: two pragmas, and the names of what it binds.

use std::sync::Arc;

use super::conventions::{Conventions, EngineUniform};
use super::failure::{Checked, error_with_hint, over_limit};
use crate::diagnostic::{Diagnostic, Piece, Place, Source, Span};
use crate::shader::{PerStage, ShaderStage, VertexField};
use crate::{files, limits};

/// The extensions of a program's two files.
pub const EXTENSIONS: PerStage<&str> = PerStage {
    vertex: "vs",
    fragment: "fs",
};

/// The samplers that `fragmentMap` sets.
pub(crate) const MAPS: [&str; 8] = [
    "u_texture0",
    "u_texture1",
    "u_texture2",
    "u_texture3",
    "u_texture4",
    "u_texture5",
    "u_texture6",
    "u_texture7",
];

/// The macro that `tdm_define` sets in each kind of shader.
const STAGE_MACROS: PerStage<&str> = PerStage {
    vertex: "VERTEX_SHADER",
    fragment: "FRAGMENT_SHADER",
};

const fn uniform(type_name: &'static str, name: &'static str) -> EngineUniform {
    EngineUniform { name, type_name }
}

/// What the engine gives the program of a material's stage.
pub static CONVENTIONS: Conventions = Conventions {
    attributes: &[
        ("attr_Position", VertexField::Position),
        ("attr_Normal", VertexField::Normal),
        ("attr_Tangent", VertexField::Tangent),
        ("attr_Bitangent", VertexField::Bitangent),
        ("attr_TexCoord", VertexField::TexCoord),
        ("attr_Color", VertexField::Color),
    ],
    uniforms: &[
        uniform("mat4", "u_modelViewMatrix"),
        uniform("mat4", "u_projectionMatrix"),
        uniform("vec4", "u_modelMatrixRow0"),
        uniform("vec4", "u_modelMatrixRow1"),
        uniform("vec4", "u_modelMatrixRow2"),
        uniform("vec4", "u_viewOriginGlobal"),
        uniform("vec4", "u_viewOriginLocal"),
        uniform("vec4", "u_localParam0"),
        uniform("vec4", "u_localParam1"),
        uniform("vec4", "u_localParam2"),
        uniform("vec4", "u_localParam3"),
        uniform("vec4", "u_scaleWindowToUnit"),
        uniform("vec4", "u_scalePotToWindow"),
        uniform("vec4", "u_scaleDepthCoords"),
    ],
    samplers: &MAPS,
    has_named_parms: false,
    has_fixed_function: false,
};

/// The stage that a file is the shader of, by its extension.
pub fn stage_of(path: &str) -> Option<ShaderStage> {
    let mut stages = ShaderStage::ALL.iter().copied();
    stages.find(|&stage| files::has_extension(path, EXTENSIONS[stage]))
}

/// A line that includes a file.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Include {
    /// The file as it is named, which is a path within `glprogs/`.
    pub file: String,
    /// Where it is named, without the quotes.
    pub place: Place,
}

enum Pragma {
    Include(Include),
    Define(String),
}

/// The engine's pragma on a line, if it has one. Comments and conditions do not hide it.
fn pragma_in(source: &Arc<Source>, line: Span) -> Checked<Option<Pragma>> {
    let text = &source.text()[line.range()];
    const PRAGMA: &[u8] = b"#pragma";
    let Some(at) = memchr::memmem::find(text, PRAGMA) else {
        return Ok(None);
    };
    let rest = text[at + PRAGMA.len()..].trim_ascii_start();
    let is_in_word = |byte: &&u8| byte.is_ascii_alphanumeric() || **byte == b'_';
    let (word, rest) = rest.split_at(rest.iter().take_while(is_in_word).count());
    if word != b"tdm_include" && word != b"tdm_define" {
        return Ok(None);
    }

    let rest = rest.trim_ascii_start();
    let start = line.end as usize - rest.len();
    let length = match rest {
        [b'"', name @ ..] => memchr::memchr(b'"', name),
        [b'<', name @ ..] => memchr::memchr(b'>', name),
        _ => None,
    };
    let Some(length) = length else {
        let place = source.at(Span::new(start, start + rest.trim_ascii_end().len()));
        let word = String::from_utf8_lossy(word);
        let message = format!("expected a name in quotes after `{word}`");
        let hint = format!("write `#pragma {word} \"NAME\"`");
        return Err(error_with_hint(place, message, hint));
    };
    let place = source.at(Span::new(start + 1, start + 1 + length));
    if text.trim_ascii().contains(&b'\r') {
        let message = "this file's lines end in a carriage return alone, so the game takes those \
                       around this `#pragma` as part of it";
        let hint = "save the file with Windows or Unix line ends";
        return Err(error_with_hint(place, message, hint));
    }
    let name = String::from_utf8_lossy(place.text()).into_owned();
    Ok(Some(if word == b"tdm_define" {
        Pragma::Define(name)
    } else {
        Pragma::Include(Include { file: name, place })
    }))
}

/// Each line of a file, with its line end.
fn lines(source: &Source) -> impl Iterator<Item = Span> {
    let lines = source.text().split_inclusive(|&byte| byte == b'\n');
    lines.scan(0, |end, line| {
        *end += line.len();
        Some(Span::new(*end - line.len(), *end))
    })
}

/// What a file includes itself.
pub fn includes(source: &Arc<Source>) -> Vec<Include> {
    let include_in = |line| match pragma_in(source, line) {
        Ok(Some(Pragma::Include(include))) => Some(include),
        _ => None,
    };
    lines(source).filter_map(include_in).collect()
}

struct Expansion<'a> {
    stage: ShaderStage,
    read: &'a mut dyn FnMut(&Include) -> Checked<Arc<Source>>,
    included: foldhash::HashSet<String>,
    bytes_read: usize,
    text: Vec<u8>,
    pieces: Vec<Piece>,
}

impl Expansion<'_> {
    fn push(&mut self, text: &[u8], written: Place) {
        self.pieces.push(Piece {
            start: self.text.len() as u32,
            written,
            used: None,
        });
        self.text.extend_from_slice(text);
    }

    fn file(&mut self, source: &Arc<Source>, depth: usize) -> Checked<()> {
        self.bytes_read += source.text().len();
        if self.bytes_read > limits::GLSL_BYTES {
            let place = source.at(Span::default());
            return Err(over_limit(
                place,
                limits::GLSL_BYTES,
                "bytes with its includes",
            ));
        }
        let mut copied = 0;
        for line in lines(source) {
            let Some(pragma) = pragma_in(source, line)? else {
                continue;
            };
            let before = Span::new(copied, line.start as usize);
            self.push(&source.text()[before.range()], source.at(before));
            copied = line.end as usize;
            match pragma {
                Pragma::Include(include) => self.include(&include, depth + 1)?,
                Pragma::Define(name) if name == STAGE_MACROS[self.stage] => {
                    self.push(format!("#define {name} 1").as_bytes(), source.at(line));
                }
                Pragma::Define(_) => {}
            }
            self.text.push(b'\n');
        }
        let rest = Span::new(copied, source.text().len());
        self.push(&source.text()[rest.range()], source.at(rest));
        Ok(())
    }

    fn include(&mut self, include: &Include, depth: usize) -> Checked<()> {
        let key = files::key(&include.file).unwrap_or_else(|| include.file.clone());
        if !self.included.insert(key) {
            return Ok(());
        }
        if depth > limits::GLSL_INCLUDE_DEPTH {
            let place = include.place.clone();
            return Err(over_limit(
                place,
                limits::GLSL_INCLUDE_DEPTH,
                "includes within includes",
            ));
        }
        let source = (self.read)(include)?;
        self.file(&source, depth)
    }
}

/// The text that the engine gives its driver for a shader. A place in it leads back to the file
/// that it came from. `read` is asked once for each file that is included.
pub fn expand(
    source: &Arc<Source>,
    stage: ShaderStage,
    mut read: impl FnMut(&Include) -> Result<Arc<Source>, Box<Diagnostic>>,
) -> Result<Arc<Source>, Box<Diagnostic>> {
    let mut expansion = Expansion {
        stage,
        read: &mut read,
        included: foldhash::HashSet::default(),
        bytes_read: 0,
        text: Vec::new(),
        pieces: Vec::new(),
    };
    // A file that includes itself is there already.
    let path = files::key(&source.origin().path).unwrap_or_default();
    if let Some(file) = path.strip_prefix("glprogs/") {
        expansion.included.insert(file.to_owned());
    }
    expansion.file(source, 0)?;
    let origin = source.origin().clone();
    Ok(Source::expanded(origin, expansion.text, expansion.pieces))
}
