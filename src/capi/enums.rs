//! The C interface's enums, each of which mirrors one of the library's.
//!
//! Invariant: a variant's number never changes, whatever becomes of the library's enum.

use crate::image::TexelFormat;
use crate::material::{
    AlphaFunc, BlendFactor, Coverage, Cull, DeformKind, DepthTest, Filter, Lighting, TexGen,
    VertexColor, Wrap,
};

/// Converts each variant to the one of the same name. One that is missing does not compile.
macro_rules! mirror {
    ($from:ident => $to:ident: $($variant:ident)*) => {
        impl From<$from> for $to {
            fn from(value: $from) -> Self {
                match value {
                    $($from::$variant => Self::$variant),*
                }
            }
        }
    };
}

/// How much of what lies behind a surface it hides.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(C)]
#[non_exhaustive]
pub enum IdmtrCoverage {
    /// All of it.
    Opaque = 0,
    /// All but what shows through the holes of an alpha test.
    Perforated = 1,
    /// None: it writes no depth.
    Translucent = 2,
}

mirror!(Coverage => IdmtrCoverage: Opaque Perforated Translucent);

/// The sides of a surface that are drawn.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(C)]
#[non_exhaustive]
pub enum IdmtrCull {
    /// The front.
    FrontSided = 0,
    /// The back.
    BackSided = 1,
    /// Both.
    TwoSided = 2,
}

mirror!(Cull => IdmtrCull: FrontSided BackSided TwoSided);

/// How a surface's vertices are moved for each view.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(C)]
#[non_exhaustive]
pub enum IdmtrDeform {
    /// They are not.
    None = 0,
    /// `deform sprite`.
    Sprite = 1,
    /// `deform tube`.
    Tube = 2,
    /// `deform flare`, with its size.
    Flare = 3,
    /// `deform expand`, with its distance.
    Expand = 4,
    /// `deform move`, with its distance.
    Move = 5,
    /// `deform eyeBall`.
    EyeBall = 6,
    /// `deform turbulent`, with its range, time and frequency.
    Turbulent = 7,
    /// `deform particle`.
    Particle = 8,
    /// `deform particle2`.
    Particle2 = 9,
    /// `deform rectsprite`.
    RectSprite = 10,
    /// `deform beam`.
    Beam = 11,
    /// `deform corona`, with its size.
    Corona = 12,
    /// `deform jitter`, with its distance.
    Jitter = 13,
}

mirror!(DeformKind => IdmtrDeform:
    Sprite Tube Flare Expand Move EyeBall Turbulent Particle Particle2 RectSprite Beam Corona
    Jitter
);

/// The part that a stage plays in lighting.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(C)]
#[non_exhaustive]
pub enum IdmtrLighting {
    /// None: it is drawn as it is, after all lights.
    Ambient = 0,
    /// The normal map.
    Bump = 1,
    /// The colour under light.
    Diffuse = 2,
    /// The colour of highlights.
    Specular = 3,
    /// A height map for parallax occlusion (The Dark Mod).
    Parallax = 4,
}

mirror!(Lighting => IdmtrLighting: Ambient Bump Diffuse Specular Parallax);

/// A factor of the blend equation. Each has the number of OpenGL's constant.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(C)]
#[non_exhaustive]
pub enum IdmtrBlendFactor {
    /// `GL_ZERO`.
    Zero = 0,
    /// `GL_ONE`.
    One = 1,
    /// `GL_SRC_COLOR`.
    SrcColor = 0x300,
    /// `GL_ONE_MINUS_SRC_COLOR`.
    OneMinusSrcColor = 0x301,
    /// `GL_SRC_ALPHA`.
    SrcAlpha = 0x302,
    /// `GL_ONE_MINUS_SRC_ALPHA`.
    OneMinusSrcAlpha = 0x303,
    /// `GL_DST_ALPHA`.
    DstAlpha = 0x304,
    /// `GL_ONE_MINUS_DST_ALPHA`.
    OneMinusDstAlpha = 0x305,
    /// `GL_DST_COLOR`.
    DstColor = 0x306,
    /// `GL_ONE_MINUS_DST_COLOR`.
    OneMinusDstColor = 0x307,
    /// `GL_SRC_ALPHA_SATURATE`.
    SrcAlphaSaturate = 0x308,
}

mirror!(BlendFactor => IdmtrBlendFactor:
    Zero One SrcColor OneMinusSrcColor SrcAlpha OneMinusSrcAlpha DstAlpha OneMinusDstAlpha
    DstColor OneMinusDstColor SrcAlphaSaturate
);

/// How a stage's depth is compared with the picture's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(C)]
#[non_exhaustive]
pub enum IdmtrDepthTest {
    /// It is drawn where the depth pass drew its surface.
    Equal = 0,
    /// It is drawn where nothing hides it.
    LessEqual = 1,
    /// It is drawn over everything.
    Always = 2,
}

mirror!(DepthTest => IdmtrDepthTest: Equal LessEqual Always);

/// Which texels pass an alpha test.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(C)]
#[non_exhaustive]
pub enum IdmtrAlphaTest {
    /// All: the stage has no test.
    None = 0,
    /// Those whose alpha is above the threshold.
    Greater = 1,
    /// Those whose alpha is below it.
    Less = 2,
    /// Those whose alpha equals it.
    Equal = 3,
}

mirror!(AlphaFunc => IdmtrAlphaTest: Greater Less Equal);

/// Where a stage's texture coordinates come from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(C)]
#[non_exhaustive]
pub enum IdmtrTexgen {
    /// The mesh.
    None = 0,
    /// `texGen normal`.
    Normal = 1,
    /// `texGen reflect`.
    Reflect = 2,
    /// `texGen skybox`.
    Skybox = 3,
    /// `texGen wobbleSky`.
    WobbleSky = 4,
    /// `screen`.
    Screen = 5,
    /// `screen2`.
    Screen2 = 6,
    /// `glassWarp`.
    GlassWarp = 7,
}

mirror!(TexGen => IdmtrTexgen:
    Normal Reflect Skybox WobbleSky Screen Screen2 GlassWarp
);

/// How a stage uses the mesh's vertex colours.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(C)]
#[non_exhaustive]
pub enum IdmtrVertexColor {
    /// It ignores them.
    None = 0,
    /// It is multiplied by them.
    Modulate = 1,
    /// It is multiplied by one minus them.
    InverseModulate = 2,
}

mirror!(VertexColor => IdmtrVertexColor: Modulate InverseModulate);

/// What a texture shows outside 0..1. A border is already painted into its edge.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(C)]
#[non_exhaustive]
pub enum IdmtrWrap {
    /// Itself again.
    Repeat = 0,
    /// Its edge.
    Clamp = 1,
    /// Its edge, for a black border.
    ZeroClamp = 2,
    /// Its edge, for a transparent border.
    AlphaZeroClamp = 3,
    /// Itself again, mirrored each time.
    MirroredRepeat = 4,
}

mirror!(Wrap => IdmtrWrap:
    Repeat Clamp ZeroClamp AlphaZeroClamp MirroredRepeat
);

/// How a texture is sampled.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(C)]
#[non_exhaustive]
pub enum IdmtrFilter {
    /// Linearly, within and between mip levels.
    Mipmapped = 0,
    /// Linearly, in the largest level.
    Linear = 1,
    /// At the nearest texel of the largest level.
    Nearest = 2,
}

mirror!(Filter => IdmtrFilter: Mipmapped Linear Nearest);

/// How a texture's texels are stored. None is sRGB.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(C)]
#[non_exhaustive]
pub enum IdmtrFormat {
    /// Four bytes.
    Rgba8 = 0,
    /// Four 16-bit floats.
    Rgba16Float = 1,
    /// DXT1, with one bit of alpha.
    Bc1 = 2,
    /// DXT3.
    Bc2 = 3,
    /// DXT5.
    Bc3 = 4,
    /// ATI2, which holds red and green.
    Bc5 = 5,
    /// BC7.
    Bc7 = 6,
}

mirror!(TexelFormat => IdmtrFormat: Rgba8 Rgba16Float Bc1 Bc2 Bc3 Bc5 Bc7);
