//! Textures with their mip levels, and translated programs.

use std::ffi::{CString, c_char};
use std::sync::Arc;

use super::{
    IdmtrLibrary, IdmtrMaterial, IdmtrStatus, bad, c_text, failed, free, given, guarded, hand_over,
    optional_text, put,
};
use crate::arb::{Language, ShaderStage, translate};
use crate::image::Texture;
use crate::material::{Filter, Wrap};

/// A texture, with each texel as a shader should read it.
pub struct IdmtrTexture(Arc<Texture>);

/// One mip level of one face, and what holds for the whole texture.
#[repr(C)]
pub struct IdmtrLevel {
    /// Texels across.
    pub width: usize,
    /// Texels down.
    pub height: usize,
    /// Lends red, green, blue and alpha of every texel, the top row first.
    pub rgba: *const u8,
    /// 1, or 6 for a cube in the order +X, -X, +Y, -Y, +Z, -Z.
    pub face_count: usize,
    /// How many mip levels each face has.
    pub level_count: usize,
    /// The wrap mode, as OpenGL's constant.
    pub wrap: u32,
    /// The minifying filter, as OpenGL's constant.
    pub filter: u32,
    /// Whether it holds normals with x moved to alpha.
    pub x_in_alpha: bool,
}

/// Loads the image of a material's stage: with `unit` -1 its own, else that of its programs' texture unit.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn idmtr_texture_get(
    library: Option<&IdmtrLibrary>,
    material: Option<&IdmtrMaterial>,
    stage: usize,
    unit: i32,
    out: *mut *mut IdmtrTexture,
) -> IdmtrStatus {
    guarded(|| {
        let stage = given(material)?
            .material
            .stages
            .get(stage)
            .ok_or_else(|| bad("the material has no such stage"))?;
        let image = usize::try_from(unit).map_or(stage.image.as_ref(), |unit| {
            stage.program.as_ref()?.fragment_maps.get(unit)?.as_ref()
        });
        let texture = given(library)?
            .library
            .texture(image.ok_or_else(|| bad("the stage has no such image"))?)
            .map_err(failed)?;
        // SAFETY: the interface's contract.
        unsafe { hand_over(out, IdmtrTexture(texture)) }
    })
}

/// Describes one level of a texture. Face 0 and level 0 always exist.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn idmtr_texture_level(
    texture: Option<&IdmtrTexture>,
    face: usize,
    level: usize,
    out: *mut IdmtrLevel,
) -> IdmtrStatus {
    guarded(|| {
        let texture = &given(texture)?.0;
        let image = texture
            .faces
            .get(face)
            .and_then(|levels| levels.get(level))
            .ok_or_else(|| bad("the texture has no such face or level"))?;
        let wrap = match texture.wrap {
            Wrap::Repeat => 0x2901,
            Wrap::MirroredRepeat => 0x8370,
            Wrap::Clamp | Wrap::ZeroClamp | Wrap::AlphaZeroClamp => 0x812f,
        };
        let filter = match texture.filter {
            Filter::Nearest => 0x2600,
            Filter::Linear => 0x2601,
            Filter::Mipmapped => 0x2703,
        };
        let (face_count, level_count, x_in_alpha) = (
            texture.faces.len(),
            texture.faces[0].len(),
            texture.has_bump_layout,
        );
        // SAFETY: the interface's contract.
        unsafe {
            put(out, || IdmtrLevel {
                width: image.width(),
                height: image.height(),
                rgba: image.bytes().as_ptr(),
                face_count,
                level_count,
                wrap,
                filter,
                x_in_alpha,
            })
        }
    })
}

/// Frees a texture. Null is allowed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn idmtr_texture_free(texture: *mut IdmtrTexture) {
    // SAFETY: the interface's contract.
    unsafe { free(texture) }
}

/// A translated pair of programs.
pub struct IdmtrShader {
    /// Each with a zero byte after it.
    code: [Vec<u8>; 2],
    layout: CString,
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
    guarded(|| {
        // SAFETY: the interface's contract.
        let [vertex, fragment, language] = [vertex_file, fragment_file, language]
            .map(|text| given(unsafe { optional_text(text) }?));
        let (library, language) = (
            &given(library)?.library,
            Language::from_name(language?).ok_or_else(|| bad("the language is unknown"))?,
        );
        let (vertex, fragment) = (
            library
                .program(vertex?, ShaderStage::Vertex)
                .map_err(failed)?,
            library
                .program(fragment?, ShaderStage::Fragment)
                .map_err(failed)?,
        );
        let shader = translate(&[&vertex, &fragment], language).map_err(failed)?;
        let [vertex, fragment] = [ShaderStage::Vertex, ShaderStage::Fragment].map(|stage| {
            shader
                .stage_code(stage)
                .map(|code| [code, vec![0]].concat())
                .map_err(failed)
        });
        // SAFETY: the interface's contract.
        unsafe {
            hand_over(
                out,
                IdmtrShader {
                    code: [vertex?, fragment?],
                    layout: c_text(serde_json::json!(shader.layout)),
                },
            )
        }
    })
}

/// Lends the code of the vertex or the fragment stage, and writes its length unless `length` is null. A zero
/// byte follows it. Null for a null shader.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn idmtr_shader_code(
    shader: Option<&IdmtrShader>,
    fragment: bool,
    length: *mut usize,
) -> *const c_char {
    let Some(code) = shader.map(|shader| &shader.code[usize::from(fragment)]) else {
        return std::ptr::null();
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
