//! Textures with their mip levels, as RGBA8 or as they are stored.

use std::sync::Arc;

use super::boundary::{
    Outcome, bad_argument, failed, free, given, guarded, hand_over, put, put_start,
};
use super::{IdmtrFilter, IdmtrFormat, IdmtrLibrary, IdmtrMaterial, IdmtrStatus, IdmtrWrap};
use crate::image::{Level, Texture};
use crate::material::{Filter, ImageRef, Stage, Wrap};

/// A texture, with each texel as a shader should read it.
pub struct IdmtrTexture(Arc<Texture>);

impl IdmtrTexture {
    fn level(&self, face: usize, level: usize) -> Outcome<&Level> {
        let found = self.0.faces.get(face).and_then(|levels| levels.get(level));
        found.ok_or_else(|| bad_argument("the texture has no such face or level"))
    }
}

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

/// A texture as a whole.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
#[non_exhaustive]
pub struct IdmtrTextureDesc {
    /// How its levels are stored.
    pub format: IdmtrFormat,
    /// What it shows outside 0..1.
    pub wrap: IdmtrWrap,
    /// How it is sampled.
    pub filter: IdmtrFilter,
    /// Whether it holds normals with x moved to alpha.
    pub x_in_alpha: bool,
    /// 1, or 6 for a cube in the order +X, -X, +Y, -Y, +Z, -Z.
    pub face_count: usize,
    /// How many mip levels each face has.
    pub level_count: usize,
    /// Whether it holds normals as (x, y, 0, 1), and leaves z to the shader (The Dark Mod).
    pub two_channel_normal: bool,
    /// Whether the texels outside it are `border` (The Dark Mod). If not, any border is painted.
    pub has_border: bool,
    /// Red, green, blue and alpha of those texels.
    pub border: [u8; 4],
}

/// One mip level of one face, in the texture's format.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
#[non_exhaustive]
pub struct IdmtrLevelDesc {
    /// Texels across.
    pub width: usize,
    /// Texels down.
    pub height: usize,
    /// Lends its rows of texels or of whole blocks, with no padding, the top row first.
    pub bytes: *const u8,
    /// How many bytes those are.
    pub length: usize,
}

fn gl_wrap(texture: &Texture) -> u32 {
    const GL_REPEAT: u32 = 0x2901;
    const GL_MIRRORED_REPEAT: u32 = 0x8370;
    const GL_CLAMP_TO_EDGE: u32 = 0x812f;
    const GL_CLAMP_TO_BORDER: u32 = 0x812d;
    match texture.wrap {
        _ if texture.border().is_some() => GL_CLAMP_TO_BORDER,
        Wrap::Repeat => GL_REPEAT,
        Wrap::MirroredRepeat => GL_MIRRORED_REPEAT,
        Wrap::Clamp | Wrap::ZeroClamp | Wrap::AlphaZeroClamp => GL_CLAMP_TO_EDGE,
    }
}

fn gl_filter(filter: Filter) -> u32 {
    const GL_NEAREST: u32 = 0x2600;
    const GL_LINEAR: u32 = 0x2601;
    const GL_LINEAR_MIPMAP_LINEAR: u32 = 0x2703;
    match filter {
        Filter::Nearest => GL_NEAREST,
        Filter::Linear => GL_LINEAR,
        Filter::Mipmapped => GL_LINEAR_MIPMAP_LINEAR,
    }
}

fn image_of(stage: &Stage, unit: i32) -> Option<&ImageRef> {
    match usize::try_from(unit) {
        Ok(unit) => stage.program.as_ref()?.fragment_maps.get(unit)?.as_ref(),
        Err(_) => stage.image.as_ref(),
    }
}

/// Loads the image of a material's stage: with `unit` -1 its own, else that of its programs'
/// texture unit.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn idmtr_texture_get(
    library: Option<&IdmtrLibrary>,
    material: Option<&IdmtrMaterial>,
    stage: usize,
    unit: i32,
    out: *mut *mut IdmtrTexture,
) -> IdmtrStatus {
    guarded(|| {
        let stage = given(material)?.stage(stage)?;
        let library = &given(library)?.library;
        let image = image_of(stage, unit);
        let image = image.ok_or_else(|| bad_argument("the stage has no such image"))?;
        let texture = library.texture(image).map_err(failed)?;
        // SAFETY: the interface's contract.
        unsafe { hand_over(out, IdmtrTexture(texture)) }
    })
}

/// Describes one level of a texture as RGBA8, which a texture of another format is decoded to.
/// Face 0 and level 0 always exist.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn idmtr_texture_level(
    texture: Option<&IdmtrTexture>,
    face: usize,
    level: usize,
    out: *mut IdmtrLevel,
) -> IdmtrStatus {
    guarded(|| {
        let handle = given(texture)?;
        let level = handle.level(face, level)?;
        let texture = &handle.0;
        let describe = || IdmtrLevel {
            width: level.width(),
            height: level.height(),
            rgba: level.bytes().as_ptr(),
            face_count: texture.faces.len(),
            level_count: texture.faces[0].len(),
            wrap: gl_wrap(texture),
            filter: gl_filter(texture.filter),
            x_in_alpha: texture.has_bump_layout,
        };
        // SAFETY: the interface's contract.
        unsafe { put(out, describe) }
    })
}

/// Describes a texture. `size` is `sizeof *out`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn idmtr_texture_describe(
    texture: Option<&IdmtrTexture>,
    out: *mut IdmtrTextureDesc,
    size: usize,
) -> IdmtrStatus {
    guarded(|| {
        let texture = &given(texture)?.0;
        let description = IdmtrTextureDesc {
            format: texture.format.into(),
            wrap: texture.wrap.into(),
            filter: texture.filter.into(),
            x_in_alpha: texture.has_bump_layout,
            face_count: texture.faces.len(),
            level_count: texture.faces[0].len(),
            two_channel_normal: texture.is_two_channel_normal(),
            has_border: texture.border().is_some(),
            border: texture.border().unwrap_or_default(),
        };
        // SAFETY: the interface's contract.
        unsafe { put_start(out, size, &description) }
    })
}

/// Describes one level of a texture as it is stored, without decoding it. `size` is `sizeof *out`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn idmtr_level_describe(
    texture: Option<&IdmtrTexture>,
    face: usize,
    level: usize,
    out: *mut IdmtrLevelDesc,
    size: usize,
) -> IdmtrStatus {
    guarded(|| {
        let level = given(texture)?.level(face, level)?;
        let description = IdmtrLevelDesc {
            width: level.width(),
            height: level.height(),
            bytes: level.stored_bytes().as_ptr(),
            length: level.stored_bytes().len(),
        };
        // SAFETY: the interface's contract.
        unsafe { put_start(out, size, &description) }
    })
}

/// Frees a texture. Null is allowed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn idmtr_texture_free(texture: *mut IdmtrTexture) {
    // SAFETY: the interface's contract.
    unsafe { free(texture) }
}
