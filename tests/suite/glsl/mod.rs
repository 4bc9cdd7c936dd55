//! GLSL: what translates, how errors are worded, and how its files are loaded.

mod commands;
mod errors;
mod language;
mod loading;
mod quake4;

use std::sync::Arc;

use idmtr::files::Memory;
use idmtr::library::GlslProgram;
use idmtr::{Dialect, Library};

use crate::support::options;

const VERTEX: &str = "#version 330
#pragma tdm_include \"tdm_transform.glsl\"
in vec4 attr_Position;
in vec2 attr_TexCoord;
out vec2 uv;
void main() { uv = attr_TexCoord; gl_Position = tdm_transform(attr_Position); }
";

/// The first four lines of a fragment shader.
const HEAD: &str = "#version 330
in vec2 uv;
out vec4 color;
uniform sampler2D u_texture0; uniform vec4 u_localParam0;
";

const MATERIAL: &str = "m { { program p\nvertexParm 0 1, 2, 3, 4\nfragmentMap 0 _white } }";

/// A game whose material `m` has the program `p`.
fn library(files: &[(&str, &[u8])]) -> Library {
    let memory = Memory::from_iter(files.iter().copied());
    memory.insert("materials/m.mtr", MATERIAL.as_bytes());
    Library::new(memory, options(Dialect::DarkMod))
}

fn program(vertex: &str, fragment: &str) -> Arc<GlslProgram> {
    let files = [
        ("glprogs/p.vs", vertex.as_bytes()),
        ("glprogs/p.fs", fragment.as_bytes()),
    ];
    library(&files).glsl_program("p")
}

/// Each finding as `file:line:column: severity[code]: message`, but for those about stand-ins.
fn findings(program: &GlslProgram) -> Vec<String> {
    let all = program.diagnostics.iter();
    let own = all.filter(|finding| finding.code != idmtr::diagnostic::Code::BuiltIn);
    own.map(ToString::to_string).collect()
}
