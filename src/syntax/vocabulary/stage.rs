//! How a stage is lit, blended and textured.

words! {
    /// The part a stage plays in lighting, in the order that the engine sorts stages.
    #[derive(Default)]
    #[non_exhaustive]
    pub enum Lighting {
        /// Drawn as it is, after all lights.
        #[default]
        Ambient = "ambient",
        /// The normal map.
        Bump = "bump",
        /// The colour under light.
        Diffuse = "diffuse",
        /// The colour of highlights.
        Specular = "specular",
        /// A height map for parallax occlusion (The Dark Mod).
        Parallax = "parallax",
    }
}

words! {
    /// A factor of OpenGL's blend equation.
    pub enum BlendFactor {
        Zero = "zero",
        One = "one",
        SrcColor = "src_color",
        OneMinusSrcColor = "one_minus_src_color",
        SrcAlpha = "src_alpha",
        OneMinusSrcAlpha = "one_minus_src_alpha",
        DstColor = "dst_color",
        OneMinusDstColor = "one_minus_dst_color",
        DstAlpha = "dst_alpha",
        OneMinusDstAlpha = "one_minus_dst_alpha",
        SrcAlphaSaturate = "src_alpha_saturate",
    }
}

/// `source · self.source + destination · self.destination`, for colour and alpha alike.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize)]
pub struct Blend {
    /// The factor of what is being drawn.
    pub source: BlendFactor,
    /// The factor of what is already there.
    pub destination: BlendFactor,
}

impl Blend {
    /// Overwrites the picture: a stage with no `blend`.
    pub const REPLACE: Self = Self {
        source: BlendFactor::One,
        destination: BlendFactor::Zero,
    };
    /// `blend blend`.
    pub const ALPHA: Self = Self {
        source: BlendFactor::SrcAlpha,
        destination: BlendFactor::OneMinusSrcAlpha,
    };
    /// `blend add`.
    pub const ADD: Self = Self {
        source: BlendFactor::One,
        destination: BlendFactor::One,
    };
    /// `blend filter`.
    pub const FILTER: Self = Self {
        source: BlendFactor::DstColor,
        destination: BlendFactor::Zero,
    };
    /// `blend none`.
    pub const NONE: Self = Self {
        source: BlendFactor::Zero,
        destination: BlendFactor::One,
    };

    /// Whether the engine takes this blend to depend on what is already drawn.
    pub fn reads_destination(self) -> bool {
        use BlendFactor::{DstAlpha, DstColor, OneMinusDstAlpha, OneMinusDstColor, Zero};
        let scales_by_destination = matches!(
            self.source,
            DstColor | OneMinusDstColor | DstAlpha | OneMinusDstAlpha
        );
        self.destination != Zero || scales_by_destination
    }
}

impl std::fmt::Display for Blend {
    /// As it is written after `blend`.
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match *self {
            Self::ALPHA => f.write_str("blend"),
            Self::ADD => f.write_str("add"),
            Self::FILTER => f.write_str("filter"),
            Self::NONE => f.write_str("none"),
            _ => write!(f, "gl_{}, gl_{}", self.source, self.destination),
        }
    }
}

words! {
    /// Where a stage's texture coordinates come from, if not from the mesh.
    #[non_exhaustive]
    pub enum TexGen {
        Normal = "normal",
        Reflect = "reflect",
        Skybox = "skybox",
        WobbleSky = "wobble_sky",
        Screen = "screen",
        Screen2 = "screen2",
        GlassWarp = "glass_warp",
    }
}

words! {
    /// How a stage uses the mesh's vertex colours.
    pub enum VertexColor {
        Modulate = "modulate",
        InverseModulate = "inverse_modulate",
    }
}

words! {
    /// The view that is drawn into a stage's image.
    #[non_exhaustive]
    pub enum Subview {
        Remote = "remote",
        Mirror = "mirror",
        Xray = "xray",
        /// The Dark Mod's `portalRenderMap`, for which that engine draws nothing.
        Portal = "portal",
        /// One that idmtr does not draw.
        Other = "other",
    }
}

words! {
    /// How a texel's alpha is compared with the threshold of an alpha test.
    #[derive(Default)]
    pub enum AlphaFunc {
        #[default]
        Greater = "greater",
        Less = "less",
        Equal = "equal",
    }
}
