//! The images that the engine generates. They keep their own wrap and filter, whatever a stage asks.

use std::sync::{Arc, OnceLock};

use super::normals::{pack_unit, root};
use super::{ALPHA, Image, Texture, cube};
use crate::dialect::bits::*;
use crate::material::Filter::{self, Linear, Mipmapped, Nearest};
use crate::material::Wrap::{self, Clamp, Repeat, ZeroClamp};
use crate::material::{ImageRef, Usage};
use crate::syntax::{Dialect, Dialects};

enum Texels {
    Flat(usize, usize, Wrap, fn(usize, usize) -> [u8; 4]),
    Cube(usize, fn([f32; 3]) -> [u8; 4]),
}
use Texels::{Cube, Flat};

struct Builtin(&'static [&'static str], u8, Filter, Texels);

/// The engines that kept all of id's images.
const ID: u8 = D3 | Q4 | PREY;

/// Images that the game draws into as it runs.
#[rustfmt::skip]
const DARK_MOD_TARGETS: &[&str] = &[
    "_xray", "_guiRender", "_dynamic", "_currentStencilFbo", "_shadowAtlas", "_shadowDepthFbo", "_camera1",
    "_camera2", "_camera3", "_camera4", "_camera5", "_camera6", "_camera7", "_camera8", "_camera9",
];

/// Images that the game draws into as it runs, and tables that only its own passes read.
#[rustfmt::skip]
const RBDOOM_TARGETS: &[&str] = &[
    "_ao0", "_ao1", "_bloomRender0", "_bloomRender1", "_brdfLut", "_cszBuffer", "_currentNormals",
    "_currentRenderHDR", "_currentRenderLDR", "_envprobeDepth", "_envprobeHDR", "_guiEdit",
    "_guiEditDepthStencil", "_heatmap5", "_heatmap7", "_imguiFont", "_shadowMapAtlas", "_smaaArea", "_smaaBlend",
    "_smaaEdges", "_smaaInput", "_smaaSearch", "_taaFeedback1", "_taaFeedback2", "_taaMotionVectors",
    "_taaResolved",
];
const RBDOOM_NOISE: &[&str] = &[
    "_blueNoise256",
    "_grain1",
    "_jitter1",
    "_jitter16",
    "_jitter4",
    "_random256",
];
const RBDOOM_PROBES: &[&str] = &["_defaultUACIrradiance", "_defaultUACRadiance"];

/// Whether the game fills a built-in image in a way that idmtr does not follow, so that something else stands in.
pub(crate) fn is_stand_in(name: &str, dialect: Dialect) -> bool {
    let lists = [
        DARK_MOD_TARGETS,
        RBDOOM_TARGETS,
        RBDOOM_NOISE,
        RBDOOM_PROBES,
    ];
    find(name, dialect).is_some_and(|index| lists.contains(&BUILTINS[index].0))
}

#[rustfmt::skip]
const BUILTINS: &[Builtin] = &[
    Builtin(&["_default", "_black"], ALL, Mipmapped, Flat(16, 16, Repeat, |_, _| [0; 4])),
    Builtin(&["_white"], ALL, Mipmapped, Flat(16, 16, Repeat, |_, _| [255; 4])),
    Builtin(&["_flat"], ALL, Mipmapped, Flat(2, 2, Repeat, |_, _| [255, 128, 255, 128])),
    Builtin(&["_borderClamp"], ID, Linear, Flat(32, 32, Clamp, |x, y| ring(x, y, 32, 32))),
    Builtin(&["_noFalloff"], ALL, Mipmapped, Flat(64, 16, ZeroClamp, |x, y| ring(x, y, 64, 16))),
    Builtin(&["_quadratic"], ALL, Mipmapped, Flat(32, 4, Clamp, quadratic)),
    Builtin(&["_ramp", "_alphaRamp"], ID, Nearest, Flat(256, 1, Clamp, |x, _| [x as u8; 4])),
    Builtin(&["_alphaNotch"], ALL, Nearest, Flat(2, 1, Clamp, |x, _| [255, 255, 255, 255 * x as u8])),
    Builtin(&["_specularTable"], ID, Linear, Flat(256, 1, Clamp, specular)),
    Builtin(&["_specular2DTable"], ID, Linear, Flat(256, 256, Clamp, specular_by_exponent)),
    Builtin(&["_fog"], ALL, Linear, Flat(128, 128, Clamp, fog)),
    Builtin(&["_fogEnter"], ALL, Linear, Flat(64, 64, Clamp, fog_enter)),
    Builtin(&["_scratch", "_scratch2", "_currentRender"], ALL, Mipmapped, Flat(16, 16, Repeat, undrawn)),
    Builtin(&["_accum"], ALL & !TDM, Mipmapped, Flat(16, 16, Repeat, undrawn)),
    Builtin(&["_cinematic"], CLASSIC, Mipmapped, Flat(16, 16, Repeat, undrawn)),
    Builtin(&["_currentDepth"], D3 | TDM | BFG, Nearest, Flat(16, 16, Clamp, undrawn)),
    Builtin(&["_normalCubeMap", "_scratchCubeMap"], ID, Linear, Cube(32, normal)),
    Builtin(&["_ambient"], CLASSIC, Mipmapped, Cube(2, ambient)),
    Builtin(&["_whiteCubeMap"], TDM, Linear, Cube(2, |_| [255; 4])),
    Builtin(&["_blackCubeMap"], TDM, Linear, Cube(2, |_| [0; 4])),
    Builtin(&["_ambientWorldDiffuseCubeMap"], TDM, Mipmapped, Cube(32, |towards| grey(0.5 + upwards(towards) / 2.0))),
    Builtin(&["_ambientWorldSpecularCubeMap"], TDM, Mipmapped, Cube(32, |towards| grey(upwards(towards).powi(4) / 2.0))),
    Builtin(DARK_MOD_TARGETS, TDM, Linear, Flat(16, 16, Clamp, undrawn)),
    Builtin(RBDOOM_TARGETS, RB, Linear, Flat(16, 16, Repeat, |_, _| [0; 4])),
    Builtin(&["_blackDiffuse"], RB, Mipmapped, Flat(16, 16, Repeat, |_, _| [0; 4])),
    Builtin(&["_cyan"], RB, Mipmapped, Flat(16, 16, Repeat, |_, _| [0, 255, 255, 255])),
    Builtin(&["_redClay"], RB, Mipmapped, Flat(16, 16, Repeat, |_, _| [165, 42, 42, 255])),
    Builtin(&["_chromeSpec"], RB, Mipmapped, Flat(16, 16, Repeat, |_, _| [0, 255, 255, 128])),
    Builtin(&["_plasticSpec"], RB, Mipmapped, Flat(16, 16, Repeat, |_, _| [32, 0, 255, 128])),
    Builtin(RBDOOM_NOISE, RB, Nearest, Flat(256, 256, Repeat, noise)),
    Builtin(RBDOOM_PROBES, RB, Linear, Flat(16, 16, Clamp, |_, _| grey(0.25))),
    // Quake 4's names for the images of the light being drawn. No light draws a program stage here.
    Builtin(&["lightImage", "lightFalloffImage", "DepthTexture"], Q4, Linear, Flat(16, 16, Clamp, |_, _| [255; 4])),
    Builtin(&["specularTableImage"], Q4, Linear, Flat(256, 1, Clamp, specular)),
    Builtin(&["normalCubeMap"], Q4, Linear, Cube(32, normal)),
    Builtin(&["ambientNormalMap"], Q4, Linear, Cube(2, ambient)),
];

fn ring(x: usize, y: usize, width: usize, height: usize) -> [u8; 4] {
    [if x == 0 || y == 0 || x == width - 1 || y == height - 1 {
        0
    } else {
        255
    }; 4]
}

/// `_default` as the engine makes it under `developer 1`: a white frame, so that a missing image can be seen.
pub fn developer_default() -> Texture {
    let image = Image::from_fn(16, 16, |x, y| {
        if ring(x, y, 16, 16) == [0; 4] {
            [255; 4]
        } else {
            [32, 32, 32, 255]
        }
    });
    Texture::flat(image, Usage::Default, Repeat, Mipmapped)
}

fn grey(level: f32) -> [u8; 4] {
    let value = (level * 255.0) as u8;
    [value, value, value, 255]
}

/// The upward part of a direction, or 0 if it points down.
fn upwards(direction: [f32; 3]) -> f32 {
    glam::Vec3::from(direction).normalize().z.max(0.0)
}

fn noise(x: usize, y: usize) -> [u8; 4] {
    use std::hash::BuildHasher;
    (foldhash::quality::FixedState::default().hash_one([x as u32, y as u32]) as u32).to_le_bytes()
}

fn specular_by_exponent(x: usize, y: usize) -> [u8; 4] {
    [(f64::from(x as f32 / 255.0).powf(y as f64) * 255.0) as u8; 4]
}

fn undrawn(x: usize, y: usize) -> [u8; 4] {
    if x + y == 0 { [16, 32, 48, 96] } else { [0; 4] }
}

fn normal(direction: [f32; 3]) -> [u8; 4] {
    (pack_unit(direction) | ALPHA).to_le_bytes()
}

fn ambient(_: [f32; 3]) -> [u8; 4] {
    [255, 29, 227, 127]
}

fn quadratic(x: usize, _: usize) -> [u8; 4] {
    let c = 1.0 - ((x as f32 - 15.5).abs() - 0.5) / 16.0;
    let value = (c * c * 255.0) as u8;
    [value, value, value, 255]
}

fn specular(x: usize, _: usize) -> [u8; 4] {
    let c = ((x as f32 / 255.0 - 0.75) * 4.0).max(0.0);
    [(c * c * 255.0) as u8; 4]
}

fn fog(x: usize, y: usize) -> [u8; 4] {
    let [dx, dy] = [x, y].map(|at| at as f32 - 64.0);
    let steps = (root(dx * dx + dy * dy) / 63.0 * 255.0) as u32 % 256;
    let remaining = (0..steps).fold(1.0f32, |remaining, _| remaining * 0.982);
    [
        255,
        255,
        255,
        (255.0 * (1.0 - f64::from(remaining))) as u8 | !ring(x, y, 128, 128)[0],
    ]
}

fn fog_enter(x: usize, y: usize) -> [u8; 4] {
    let (low, high) = (x.min(y) as f32 - 32.0, x.max(y) as f32 - 32.0);
    let fraction = if low > 0.0 {
        0.0
    } else if high < -8.0 || low <= -30.0 {
        1.0
    } else if low == high {
        -low / 8.0
    } else {
        let (top, bottom) = (high.min(0.0), low.max(-8.0));
        let near = (top - low - (1.0 + (top + bottom) / 16.0) * (top - bottom)) / (high - low);
        let deep = f64::from(low / -30.0);
        (f64::from(near) * (1.0 - deep) + deep) as f32
    };
    [255, 255, 255, (fraction * 255.0) as u8]
}

fn find(name: &str, dialect: Dialect) -> Option<usize> {
    let fits = |Builtin(names, dialects, ..): &Builtin| {
        Dialects(*dialects).contains(dialect)
            && names.iter().any(|known| known.eq_ignore_ascii_case(name))
    };
    BUILTINS.iter().position(fits)
}

pub(crate) fn is_builtin(name: &str, dialect: Dialect) -> bool {
    !name.contains('/') && find(name, dialect).is_some()
}

/// The names of a dialect's built-in images.
pub fn builtin_names(dialect: Dialect) -> impl Iterator<Item = &'static str> {
    BUILTINS
        .iter()
        .filter(move |builtin| Dialects(builtin.1).contains(dialect))
        .flat_map(|builtin| builtin.0.iter().copied())
}

fn faces(texels: &Texels) -> Vec<Image> {
    match *texels {
        Flat(width, height, _, texel) => vec![Image::from_fn(width, height, texel)],
        Cube(size, texel) => (0..6)
            .map(|face| Image::from_fn(size, size, |x, y| texel(cube::direction(face, x, y, size))))
            .collect(),
    }
}

/// A built-in image before it becomes a texture; for a cube, its first face.
pub(super) fn image(name: &str, dialect: Dialect) -> Option<Image> {
    faces(&BUILTINS[find(name, dialect)?].3).into_iter().next()
}

fn texture(index: usize) -> &'static Arc<Texture> {
    static TEXTURES: [OnceLock<Arc<Texture>>; BUILTINS.len()] =
        [const { OnceLock::new() }; BUILTINS.len()];
    let Builtin(_, _, filter, texels) = &BUILTINS[index];
    TEXTURES[index].get_or_init(|| match *texels {
        Flat(_, _, wrap, _) => {
            Texture::flat(faces(texels).remove(0), Usage::Default, wrap, *filter).into()
        }
        Cube(..) => Texture::cube(
            faces(texels),
            &ImageRef {
                filter: *filter,
                ..ImageRef::default()
            },
        )
        .into(),
    })
}

/// The texture of a built-in image, or `None` if the dialect has none of that name.
pub fn builtin(name: &str, dialect: Dialect) -> Option<&'static Arc<Texture>> {
    find(name, dialect).map(texture)
}

/// One of Doom 3's built-in textures, or `_default`.
pub(crate) fn stock(name: &str) -> &'static Arc<Texture> {
    texture(find(name, Dialect::Doom3).unwrap_or(0))
}
