//! The images that the engine generates, and the names that each dialect has for them.
//!
//! They keep their own wrap and filter, whatever a stage asks.

use std::sync::{Arc, OnceLock};

use super::{Image, Texture, cube, patterns};
use crate::dialect::bits::*;
use crate::dialect::{Dialect, Dialects};
use crate::material::{Filter, Usage, Wrap};

/// An image that the engine generates.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum BuiltinImage {
    /// `_default`, which is black. It takes the place of an image that cannot be loaded.
    Default,
    /// `_black`.
    Black,
    /// `_white`.
    White,
    /// `_flat`: a level normal, with x in alpha.
    Flat,
    /// The Dark Mod's `_flat`: a level normal, in red and green.
    TwoChannelFlat,
    /// The Dark Mod's `_noFalloff`, whose border is not painted again in its mip levels.
    DarkModNoFalloff,
    /// `_borderClamp`: white inside a clear ring.
    BorderClamp,
    /// `_noFalloff`: the falloff of a light that does not fade.
    NoFalloff,
    /// `_quadratic`: the falloff of a point light.
    Quadratic,
    /// `_ramp` and `_alphaRamp`.
    Ramp,
    /// `_alphaNotch`: one clear and one opaque texel, which clip at a plane.
    AlphaNotch,
    /// `_specularTable`: the strength of a highlight for each cosine.
    SpecularTable,
    /// `_specular2DTable`: the same for each exponent.
    Specular2DTable,
    /// `_fog`: the density of fog at each distance.
    Fog,
    /// `_fogEnter`: how much of a line of sight lies below the top of a fog volume.
    FogEnter,
    /// `_currentRender`, `_scratch` and their kin, before anything is drawn into them.
    Scratch,
    /// `_currentDepth`, likewise.
    CurrentDepth,
    /// `_normalCubeMap`: each direction at unit length.
    NormalCubeMap,
    /// `_ambient`: the one direction that an ambient light comes from.
    Ambient,
    /// The Dark Mod's `_whiteCubeMap`.
    WhiteCubeMap,
    /// The Dark Mod's `_blackCubeMap`.
    BlackCubeMap,
    /// The Dark Mod's `_ambientWorldDiffuseCubeMap`.
    AmbientWorldDiffuse,
    /// The Dark Mod's `_ambientWorldSpecularCubeMap`.
    AmbientWorldSpecular,
    /// RBDOOM's `_cyan`.
    Cyan,
    /// RBDOOM's `_redClay`.
    RedClay,
    /// RBDOOM's `_chromeSpec`.
    ChromeSpecular,
    /// RBDOOM's `_plasticSpec`.
    PlasticSpecular,
    /// Quake 4's names for the images of the light being drawn. Outside a light they are white.
    CurrentLight,
    /// A stand-in for the images that The Dark Mod draws into as it runs.
    DarkModTarget,
    /// A stand-in for the images that RBDOOM draws into, and the tables of its own passes.
    RbDoomTarget,
    /// A stand-in for RBDOOM's noise.
    RbDoomNoise,
    /// A stand-in for RBDOOM's default light probe.
    RbDoomProbe,
}

const VARIANTS: usize = BuiltinImage::RbDoomProbe as usize + 1;

/// The names that some dialects have for an image.
struct Names {
    image: BuiltinImage,
    dialects: Dialects,
    names: &'static [&'static str],
}

const fn row(image: BuiltinImage, dialects: u8, names: &'static [&'static str]) -> Names {
    Names {
        image,
        dialects: Dialects(dialects),
        names,
    }
}

/// The engines that kept all of id's images.
const ID: u8 = D3 | Q4 | PREY;

#[rustfmt::skip]
const NAMES: &[Names] = {
    use BuiltinImage::*;
    &[
        row(Default, ALL, &["_default"]),
        row(Black, ALL, &["_black"]),
        row(White, ALL, &["_white"]),
        row(Flat, ALL & !TDM, &["_flat"]),
        row(TwoChannelFlat, TDM, &["_flat"]),
        row(BorderClamp, ID, &["_borderClamp"]),
        row(NoFalloff, ALL & !TDM, &["_noFalloff"]),
        row(DarkModNoFalloff, TDM, &["_noFalloff"]),
        row(Quadratic, ALL, &["_quadratic"]),
        row(Ramp, ID, &["_ramp", "_alphaRamp"]),
        row(AlphaNotch, ALL, &["_alphaNotch"]),
        row(SpecularTable, ID, &["_specularTable"]),
        row(Specular2DTable, ID, &["_specular2DTable"]),
        row(Fog, ALL, &["_fog"]),
        row(FogEnter, ALL, &["_fogEnter"]),
        row(Scratch, ALL, &["_scratch", "_scratch2", "_currentRender"]),
        row(Scratch, ALL & !TDM, &["_accum"]),
        row(Scratch, CLASSIC, &["_cinematic"]),
        row(CurrentDepth, D3 | TDM | BFG, &["_currentDepth"]),
        row(NormalCubeMap, ID, &["_normalCubeMap", "_scratchCubeMap"]),
        row(Ambient, CLASSIC, &["_ambient"]),
        row(WhiteCubeMap, TDM, &["_whiteCubeMap"]),
        row(BlackCubeMap, TDM, &["_blackCubeMap"]),
        row(AmbientWorldDiffuse, TDM, &["_ambientWorldDiffuseCubeMap"]),
        row(AmbientWorldSpecular, TDM, &["_ambientWorldSpecularCubeMap"]),
        row(DarkModTarget, TDM, &[
            "_xray", "_guiRender", "_dynamic", "_currentStencilFbo", "_shadowAtlas",
            "_shadowDepthFbo", "_camera1", "_camera2", "_camera3", "_camera4", "_camera5",
            "_camera6", "_camera7", "_camera8", "_camera9",
        ]),
        row(RbDoomTarget, RB, &[
            "_ao0", "_ao1", "_bloomRender0", "_bloomRender1", "_brdfLut", "_cszBuffer",
            "_currentNormals", "_currentRenderHDR", "_currentRenderLDR", "_envprobeDepth",
            "_envprobeHDR", "_guiEdit", "_guiEditDepthStencil", "_heatmap5", "_heatmap7",
            "_imguiFont", "_shadowMapAtlas", "_smaaArea", "_smaaBlend", "_smaaEdges", "_smaaInput",
            "_smaaSearch", "_taaFeedback1", "_taaFeedback2", "_taaMotionVectors", "_taaResolved",
        ]),
        row(Black, RB, &["_blackDiffuse"]),
        row(Cyan, RB, &["_cyan"]),
        row(RedClay, RB, &["_redClay"]),
        row(ChromeSpecular, RB, &["_chromeSpec"]),
        row(PlasticSpecular, RB, &["_plasticSpec"]),
        row(RbDoomNoise, RB, &[
            "_blueNoise256", "_grain1", "_jitter1", "_jitter16", "_jitter4", "_random256",
        ]),
        row(RbDoomProbe, RB, &["_defaultUACIrradiance", "_defaultUACRadiance"]),
        row(CurrentLight, Q4, &["lightImage", "lightFalloffImage", "DepthTexture"]),
        row(SpecularTable, Q4, &["specularTableImage"]),
        row(NormalCubeMap, Q4, &["normalCubeMap"]),
        row(Ambient, Q4, &["ambientNormalMap"]),
    ]
};

/// How an image is generated and sampled.
enum Recipe {
    Flat {
        width: usize,
        height: usize,
        wrap: Wrap,
        filter: Filter,
        /// The texel at an x and a y.
        texel: fn(usize, usize) -> [u8; 4],
    },
    Cube {
        side: usize,
        filter: Filter,
        /// The texel in a direction.
        texel: fn([f32; 3]) -> [u8; 4],
    },
}

impl Recipe {
    #[rustfmt::skip]
    fn of(image: BuiltinImage) -> Self {
        use BuiltinImage::*;
        use Filter::{Linear, Mipmapped, Nearest};
        use Wrap::{Clamp, Repeat, ZeroClamp};
        use patterns::{FOG_ENTER_SIDE, FOG_SIDE};
        let flat = |width, height, wrap, filter, texel| {
            Self::Flat { width, height, wrap, filter, texel }
        };
        let cube = |side, filter, texel| Self::Cube { side, filter, texel };
        match image {
            Default | Black => flat(16, 16, Repeat, Mipmapped, |_, _| [0; 4]),
            White => flat(16, 16, Repeat, Mipmapped, |_, _| [255; 4]),
            Flat => flat(2, 2, Repeat, Mipmapped, |_, _| [255, 128, 255, 128]),
            BorderClamp => flat(32, 32, Clamp, Linear, |x, y| patterns::framed(x, y, 32, 32)),
            TwoChannelFlat => flat(16, 16, Repeat, Mipmapped, |_, _| [128, 128, 255, 255]),
            NoFalloff | DarkModNoFalloff => {
                flat(64, 16, ZeroClamp, Mipmapped, |x, y| patterns::framed(x, y, 64, 16))
            }
            Quadratic => flat(32, 4, Clamp, Mipmapped, patterns::quadratic),
            Ramp => flat(256, 1, Clamp, Nearest, |x, _| [x as u8; 4]),
            AlphaNotch => flat(2, 1, Clamp, Nearest, |x, _| [255, 255, 255, 255 * x as u8]),
            SpecularTable => flat(256, 1, Clamp, Linear, patterns::specular),
            Specular2DTable => flat(256, 256, Clamp, Linear, patterns::specular_by_exponent),
            Fog => flat(FOG_SIDE, FOG_SIDE, Clamp, Linear, patterns::fog),
            FogEnter => flat(FOG_ENTER_SIDE, FOG_ENTER_SIDE, Clamp, Linear, patterns::fog_enter),
            Scratch => flat(16, 16, Repeat, Mipmapped, patterns::undrawn),
            CurrentDepth => flat(16, 16, Clamp, Nearest, patterns::undrawn),
            NormalCubeMap => cube(32, Linear, patterns::unit_direction),
            Ambient => cube(2, Mipmapped, |_| [255, 29, 227, 127]),
            WhiteCubeMap => cube(2, Linear, |_| [255; 4]),
            BlackCubeMap => cube(2, Linear, |_| [0; 4]),
            AmbientWorldDiffuse => cube(32, Mipmapped, patterns::ambient_world_diffuse),
            AmbientWorldSpecular => cube(32, Mipmapped, patterns::ambient_world_specular),
            Cyan => flat(16, 16, Repeat, Mipmapped, |_, _| [0, 255, 255, 255]),
            RedClay => flat(16, 16, Repeat, Mipmapped, |_, _| [165, 42, 42, 255]),
            ChromeSpecular => flat(16, 16, Repeat, Mipmapped, |_, _| [0, 255, 255, 128]),
            PlasticSpecular => flat(16, 16, Repeat, Mipmapped, |_, _| [32, 0, 255, 128]),
            CurrentLight => flat(16, 16, Clamp, Linear, |_, _| [255; 4]),
            DarkModTarget => flat(16, 16, Clamp, Linear, patterns::undrawn),
            RbDoomTarget => flat(16, 16, Repeat, Linear, |_, _| [0; 4]),
            RbDoomNoise => flat(256, 256, Repeat, Nearest, patterns::noise),
            RbDoomProbe => flat(16, 16, Clamp, Linear, |_, _| patterns::grey(0.25)),
        }
    }

    /// One face. A flat image has only the first.
    fn face(&self, face: usize) -> Image {
        match *self {
            Self::Flat {
                width,
                height,
                texel,
                ..
            } => Image::from_fn(width, height, texel),
            Self::Cube { side, texel, .. } => {
                Image::from_fn(side, side, |x, y| texel(cube::direction(face, x, y, side)))
            }
        }
    }

    fn texture(&self, dialect: Dialect, usage: Usage) -> Texture {
        match *self {
            Self::Flat { wrap, filter, .. } => {
                Texture::flat_in(dialect, self.face(0), usage, wrap, filter)
            }
            Self::Cube { filter, .. } => {
                let faces = (0..cube::FACES).map(|face| self.face(face)).collect();
                Texture::cube(dialect, faces, usage, filter)
            }
        }
    }
}

impl BuiltinImage {
    /// The image that a name stands for in a dialect, ignoring case.
    pub fn named(name: &str, dialect: Dialect) -> Option<Self> {
        // Nearly every name is a path, and no built-in one is.
        if name.contains('/') {
            return None;
        }
        let is_name = |known: &&str| known.eq_ignore_ascii_case(name);
        rows_of(dialect)
            .find(|row| row.names.iter().any(is_name))
            .map(|row| row.image)
    }

    /// Its texture, which is generated once.
    pub fn texture(self) -> &'static Arc<Texture> {
        static TEXTURES: [OnceLock<Arc<Texture>>; VARIANTS] = [const { OnceLock::new() }; VARIANTS];
        TEXTURES[self as usize].get_or_init(|| Arc::new(self.generate()))
    }

    /// Its texture, as the first engine that has the image makes it.
    fn generate(self) -> Texture {
        let rows = NAMES.iter().filter(|row| row.image == self);
        let first = rows.flat_map(|row| row.dialects.iter()).next();
        let usage = match self {
            Self::TwoChannelFlat => Usage::Bump,
            _ => Usage::Default,
        };
        Recipe::of(self).texture(first.unwrap_or(Dialect::Doom3), usage)
    }

    /// Whether the game fills it in a way that idmtr does not follow.
    pub fn is_stand_in(self) -> bool {
        matches!(
            self,
            Self::DarkModTarget | Self::RbDoomTarget | Self::RbDoomNoise | Self::RbDoomProbe
        )
    }

    /// The image before it becomes a texture; for a cube, its first face.
    pub(super) fn image(self) -> Image {
        Recipe::of(self).face(0)
    }
}

fn rows_of(dialect: Dialect) -> impl Iterator<Item = &'static Names> {
    NAMES
        .iter()
        .filter(move |row| row.dialects.contains(dialect))
}

/// The names of a dialect's built-in images.
pub fn builtin_names(dialect: Dialect) -> impl Iterator<Item = &'static str> {
    rows_of(dialect).flat_map(|row| row.names.iter().copied())
}

/// The texture of a built-in image, or `None` if the dialect has none of that name.
pub fn builtin(name: &str, dialect: Dialect) -> Option<&'static Arc<Texture>> {
    BuiltinImage::named(name, dialect).map(BuiltinImage::texture)
}

pub(crate) fn is_builtin(name: &str, dialect: Dialect) -> bool {
    BuiltinImage::named(name, dialect).is_some()
}

pub(crate) fn is_stand_in(name: &str, dialect: Dialect) -> bool {
    BuiltinImage::named(name, dialect).is_some_and(BuiltinImage::is_stand_in)
}

/// `_default` as the engine makes it under `developer 1`, so that a missing image can be seen.
#[doc(hidden)]
pub fn developer_default() -> Texture {
    const SIDE: usize = 16;
    let image = Image::from_fn(SIDE, SIDE, |x, y| {
        if patterns::is_on_edge(x, y, SIDE, SIDE) {
            [255; 4]
        } else {
            [32, 32, 32, 255]
        }
    });
    Texture::flat(image, Usage::Default, Wrap::Repeat, Filter::Mipmapped)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_name_has_a_texture_of_its_own_image() {
        for row in NAMES {
            for dialect in row.dialects.iter() {
                for name in row.names {
                    let texture = builtin(&name.to_ascii_uppercase(), dialect).unwrap();
                    assert!(Arc::ptr_eq(texture, row.image.texture()), "{name}");
                }
            }
        }
    }
}
