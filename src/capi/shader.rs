//! A game's programs, translated to a host's language.

use std::ffi::{CString, c_char};

use super::boundary::{
    Outcome, bad_argument, c_text, failed, free, given, guarded, hand_over, put, text,
};
use super::{IdmtrLibrary, IdmtrStatus};
use crate::arb::{Language, Shader, ShaderStage, translate};
use crate::library::Library;
use crate::shader::PerStage;

/// A translated pair of programs.
pub struct IdmtrShader {
    /// Each with a zero byte after it.
    code: PerStage<Vec<u8>>,
    layout: CString,
}

fn terminated_code(shader: &Shader, stage: ShaderStage) -> Outcome<Vec<u8>> {
    let mut code = shader.stage_code(stage).map_err(failed)?;
    code.push(0);
    Ok(code)
}

impl IdmtrShader {
    fn new(library: &Library, files: PerStage<&str>, language: Language) -> Outcome<Self> {
        let program = |file, stage| library.program(file, stage).map_err(failed);
        let vertex = program(files.vertex, ShaderStage::Vertex)?;
        let fragment = program(files.fragment, ShaderStage::Fragment)?;
        let shader = translate(&[&vertex, &fragment], language).map_err(failed)?;
        Ok(Self {
            code: PerStage {
                vertex: terminated_code(&shader, ShaderStage::Vertex)?,
                fragment: terminated_code(&shader, ShaderStage::Fragment)?,
            },
            layout: c_text(serde_json::json!(shader.layout)),
        })
    }
}

/// Translates two programs of `glprogs/` to "wgsl", "glsl", "glsl-es", "hlsl", "msl" or "spirv".
#[unsafe(no_mangle)]
pub unsafe extern "C" fn idmtr_shader_translate(
    library: Option<&IdmtrLibrary>,
    vertex_file: *const c_char,
    fragment_file: *const c_char,
    language: *const c_char,
    out: *mut *mut IdmtrShader,
) -> IdmtrStatus {
    // SAFETY: the interface's contract.
    guarded(|| unsafe {
        let library = &given(library)?.library;
        let language = Language::from_name(text(language)?);
        let language = language.ok_or_else(|| bad_argument("the language is unknown"))?;
        let files = PerStage {
            vertex: text(vertex_file)?,
            fragment: text(fragment_file)?,
        };
        hand_over(out, IdmtrShader::new(library, files, language)?)
    })
}

/// Lends the code of the vertex or the fragment stage, and writes its length unless `length` is
/// null. A zero byte follows it. Null for a null shader.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn idmtr_shader_code(
    shader: Option<&IdmtrShader>,
    fragment: bool,
    length: *mut usize,
) -> *const c_char {
    let Some(shader) = shader else {
        return std::ptr::null();
    };
    let code = if fragment {
        &shader.code.fragment
    } else {
        &shader.code.vertex
    };
    // SAFETY: the interface's contract.
    _ = unsafe { put(length, || code.len() - 1) };
    code.as_ptr().cast()
}

/// Lends the binding layout as JSON, as `idmtr shader --reflect` prints it. Null for a null shader.
#[unsafe(no_mangle)]
pub extern "C" fn idmtr_shader_layout(shader: Option<&IdmtrShader>) -> *const c_char {
    shader.map_or(std::ptr::null(), |shader| shader.layout.as_ptr())
}

/// Frees a shader. Null is allowed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn idmtr_shader_free(shader: *mut IdmtrShader) {
    // SAFETY: the interface's contract.
    unsafe { free(shader) }
}
