//! The values that keywords stand for. The keyword table names them and the IR holds them.

words! {
    /// The part a stage plays in lighting, in the order that the engine sorts stages.
    #[derive(Default)]
    #[non_exhaustive]
    pub enum Lighting {
        /// Drawn as it is, after all lights.
        #[default]
        Ambient = "ambient",
        /// A height map for parallax occlusion (The Dark Mod).
        Parallax = "parallax",
        /// The normal map.
        Bump = "bump",
        /// The colour under light.
        Diffuse = "diffuse",
        /// The colour of highlights.
        Specular = "specular",
    }
}

words! {
    /// How much of what lies behind a surface it hides.
    #[derive(Default)]
    pub enum Coverage { #[default] Opaque = "opaque", Perforated = "perforated", Translucent = "translucent" }
}

words! {
    /// The sides of a surface that are drawn.
    #[derive(Default)]
    pub enum Cull { #[default] FrontSided = "front_sided", BackSided = "back_sided", TwoSided = "two_sided" }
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
        self.destination != Zero
            || matches!(
                self.source,
                DstColor | OneMinusDstColor | DstAlpha | OneMinusDstAlpha
            )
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
            Self {
                source,
                destination,
            } => write!(f, "gl_{source}, gl_{destination}"),
        }
    }
}

words! {
    /// What an image shows outside 0..1.
    #[derive(Default)]
    pub enum Wrap {
        #[default]
        Repeat = "repeat",
        Clamp = "clamp",
        /// Clamps to a black border.
        ZeroClamp = "zero_clamp",
        /// Clamps to a transparent border.
        AlphaZeroClamp = "alpha_zero_clamp",
        MirroredRepeat = "mirrored_repeat",
    }
}

words! {
    /// How an image is sampled.
    #[derive(Default)]
    pub enum Filter {
        /// Trilinear, or what the player chose.
        #[default]
        Mipmapped = "mipmapped",
        Linear = "linear",
        Nearest = "nearest",
    }
}

words! {
    /// What an image is for, which decides how it is stored. The lowest quality comes first.
    #[derive(Default)]
    #[non_exhaustive]
    pub enum Usage { Specular = "specular", Diffuse = "diffuse", #[default] Default = "default", Bump = "bump", High = "high" }
}

words! {
    /// How the six faces of a cube map are stored.
    #[non_exhaustive]
    pub enum CubeLayout {
        /// Files ending in `_px`, `_nx` ...
        Native = "native",
        /// Files ending in `_forward`, `_back` ...
        Camera = "camera",
        /// Files ending in `_ft`, `_bk` ... (RBDOOM).
        Quake = "quake",
        /// Six faces in one image (RBDOOM).
        Single = "single",
        /// A latitude and longitude panorama (RBDOOM).
        Panorama = "panorama",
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
    pub enum VertexColor { Modulate = "modulate", InverseModulate = "inverse_modulate" }
}

words! {
    /// The view that is drawn into a stage's image.
    #[non_exhaustive]
    pub enum Subview { Remote = "remote", Mirror = "mirror", Xray = "xray", /** One that idmtr does not draw. */ Other = "other" }
}

words! {
    /// How a surface's vertices are moved for each view.
    #[non_exhaustive]
    pub enum DeformKind {
        Sprite = "sprite",
        Tube = "tube",
        Flare = "flare",
        Expand = "expand",
        Move = "move",
        EyeBall = "eyeball",
        Turbulent = "turbulent",
        Particle = "particle",
        Particle2 = "particle2",
        RectSprite = "rectsprite",
        Beam = "beam",
        Corona = "corona",
        Jitter = "jitter",
    }
}

words! {
    /// How a texel's alpha is compared with the threshold of an alpha test.
    #[derive(Default)]
    pub enum AlphaFunc { #[default] Greater = "greater", Less = "less", Equal = "equal" }
}

words! {
    /// An operation on two numbers.
    #[non_exhaustive]
    pub enum Operator {
        Add = "+",
        Subtract = "-",
        Multiply = "*",
        Divide = "/",
        /// The remainder of both sides truncated to integers.
        Remainder = "%",
        Less = "<",
        LessEqual = "<=",
        Greater = ">",
        GreaterEqual = ">=",
        Equal = "==",
        NotEqual = "!=",
        And = "&&",
        Or = "||",
        Min = "min",
        Max = "max",
        /// The left side over the power of two at or above it; the right side is unused.
        PowerOfTwoShare = "pot",
    }
}

impl Operator {
    /// How tightly the operator binds in a dialect: 1 for `*`, and rising as it gets looser.
    pub fn rank(self, dialect: super::Dialect) -> u8 {
        let finer = dialect.rules().grouping == crate::dialect::Grouping::Left;
        match self {
            Self::Min | Self::Max | Self::PowerOfTwoShare => 0,
            Self::Multiply | Self::Divide | Self::Remainder => 1,
            Self::Add | Self::Subtract => 2,
            Self::Equal | Self::NotEqual if finer => 4,
            Self::Less
            | Self::LessEqual
            | Self::Greater
            | Self::GreaterEqual
            | Self::Equal
            | Self::NotEqual => 3,
            Self::Or if finer => 6,
            Self::And | Self::Or => 5,
        }
    }
}

/// A number that the game supplies to expressions each frame.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Input(u8);

impl Input {
    const NAMES: [&str; 25] = [
        "time",
        "parm0",
        "parm1",
        "parm2",
        "parm3",
        "parm4",
        "parm5",
        "parm6",
        "parm7",
        "parm8",
        "parm9",
        "parm10",
        "parm11",
        "global0",
        "global1",
        "global2",
        "global3",
        "global4",
        "global5",
        "global6",
        "global7",
        "sound",
        "distance",
        "VideoWidth",
        "VideoHeight",
    ];
    /// How many parms an entity has: the engine's `MAX_ENTITY_SHADER_PARMS`.
    pub const PARMS: usize = 12;
    /// How many values a view has: the engine's `MAX_GLOBAL_SHADER_PARMS`.
    pub const GLOBALS: usize = 8;
    /// How many inputs there are.
    pub const COUNT: usize = Self::NAMES.len();
    /// Seconds on the game's clock.
    pub const TIME: Self = Self(0);
    /// The loudness of the entity's sound.
    pub const SOUND: Self = Self(21);
    /// The distance from the viewer (Prey).
    pub const DISTANCE: Self = Self(22);
    /// The width of the screen in pixels (Quake 4).
    pub const SCREEN_WIDTH: Self = Self(23);
    /// The height of the screen in pixels (Quake 4).
    pub const SCREEN_HEIGHT: Self = Self(24);

    /// `parm0` to `parm11`; a larger index gives the last.
    pub const fn parm(index: u8) -> Self {
        Self(1 + if index < 11 { index } else { 11 })
    }

    /// `global0` to `global7`; a larger index gives the last.
    pub const fn global(index: u8) -> Self {
        Self(13 + if index < 7 { index } else { 7 })
    }

    /// Every input, in order of [`index`](Self::index).
    pub fn all() -> impl Iterator<Item = Self> {
        (0..Self::COUNT as u8).map(Self)
    }

    /// The input's register.
    pub const fn index(self) -> usize {
        self.0 as usize
    }

    /// The term that reads it.
    pub const fn name(self) -> &'static str {
        Self::NAMES[self.0 as usize]
    }

    /// What the game usually puts there.
    pub fn meaning(self) -> &'static str {
        match self.0 {
            0 => "seconds",
            1 => "red",
            2 => "green",
            3 => "blue",
            4 => "alpha or time scale",
            5 => "time offset",
            6 => "diversity",
            8 => "mode or time of death",
            12 => "frob highlight in The Dark Mod",
            7..=11 => "set by the entity",
            13..=20 => "set by the view",
            21 => "loudness",
            22 => "distance from the viewer",
            _ => "pixels",
        }
    }
}

/// Declares a set of flags that serialises as its sorted, lower-case names.
macro_rules! flags {
    ($(#[$meta:meta])* $name:ident { $($flag:ident = $bit:literal),* $(,)? }) => {
        bitflags::bitflags! {
            $(#[$meta])*
            #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
            pub struct $name: u16 {
                $(#[doc = concat!("The flag `", stringify!($flag), "`.")] const $flag = 1 << $bit;)*
            }
        }

        impl $name {
            /// The members' names in lower case, sorted.
            pub fn words(self) -> Vec<String> {
                let mut words: Vec<_> = self.iter_names().map(|(name, _)| name.to_ascii_lowercase()).collect();
                words.sort();
                words
            }
        }

        impl serde::Serialize for $name {
            fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                self.words().serialize(serializer)
            }
        }
    };
}

flags! {
    /// Switches that change how a material is drawn.
    Flags {
        DUPLICATE_BACK_SIDES = 0, FORCE_SHADOWS = 1, NO_FOG = 2, NO_OVERLAYS = 3, NO_PORTAL_FOG = 4, NO_SELF_SHADOW = 5,
        NO_SHADOWS = 6, PORTAL_SKY = 7, SUBVIEW = 8, SUPPRESS_IN_SUBVIEW = 9, UNSMOOTHED_TANGENTS = 10, UNLIT = 11,
        NEED_CURRENT_RENDER = 12,
    }
}

flags! {
    /// What a brush of this material holds, for collision and the map compiler.
    Contents {
        AAS_OBSTACLE = 0, AAS_SOLID = 1, AREA_PORTAL = 2, BLOOD = 3, FLASHLIGHT_TRIGGER = 4, IK_CLIP = 5, MONSTER_CLIP = 6,
        MOVEABLE_CLIP = 7, NO_CARVE = 8, OPAQUE = 9, PLAYER_CLIP = 10, SOLID = 11, TRIGGER = 12, WATER = 13,
    }
}

flags! {
    /// How a surface behaves in play.
    SurfaceFlags {
        COLLISION = 0, DISCRETE = 1, LADDER = 2, NO_DAMAGE = 3, NO_FRAGMENT = 4, NO_IMPACT = 5, NO_STEPS = 6,
        NULL_NORMAL = 7, SLICK = 8,
    }
}

flags! {
    /// The special kinds of light; an ordinary light has none.
    LightKinds { AMBIENT = 0, BLEND = 1, FOG = 2 }
}

flags! {
    /// Colour channels.
    Channels { RED = 0, GREEN = 1, BLUE = 2, ALPHA = 3 }
}

impl Channels {
    /// Red, green and blue.
    pub const fn rgb() -> Self {
        Self::all().difference(Self::ALPHA)
    }
}

/// A surface's place in the drawing order; lower values are drawn first.
#[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd, serde::Serialize)]
pub struct Sort(pub f32);

impl Sort {
    /// Drawn from another camera, before the view.
    pub const SUBVIEW: Self = Self(-3.0);
    /// Ordinary solid surfaces.
    pub const OPAQUE: Self = Self(0.0);
    /// The sky behind a portal.
    pub const PORTAL_SKY: Self = Self(1.0);
    /// Marks on solid surfaces.
    pub const DECAL: Self = Self(2.0);
    /// Ordinary translucent surfaces.
    pub const MEDIUM: Self = Self(4.0);
    /// Drawn over a copy of the finished picture.
    pub const POST_PROCESS: Self = Self(100.0);

    /// The name that `idmtr dump` prints for this value, if it has one.
    pub fn name(self) -> Option<&'static str> {
        const LOW: [&str; 8] = [
            "opaque",
            "portal_sky",
            "decal",
            "far",
            "medium",
            "close",
            "almost_nearest",
            "nearest",
        ];
        match self {
            Self::SUBVIEW => Some("subview"),
            Self::POST_PROCESS => Some("post_process"),
            Self(value) => (0u8..)
                .zip(LOW)
                .find(|&(index, _)| f32::from(index) == value)
                .map(|(_, name)| name),
        }
    }
}

impl std::fmt::Display for Sort {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self.name() {
            Some(name) => write!(f, "{name} ({})", self.0),
            None => self.0.fmt(f),
        }
    }
}

words! {
    /// A function of an image program.
    #[non_exhaustive]
    pub enum ImageFunction {
        HeightMap = "heightmap",
        AddNormals = "addnormals",
        SmoothNormals = "smoothnormals",
        Add = "add",
        Scale = "scale",
        InvertAlpha = "invertAlpha",
        InvertColor = "invertColor",
        MakeIntensity = "makeIntensity",
        MakeAlpha = "makeAlpha",
        InvertGreen = "invertGreen",
        CombineRgba = "combineRgba",
        Downsize = "downsize",
        NativeLayout = "nativeLayout",
        CameraLayout = "cameraLayout",
        BakeAmbientDiffuse = "bakeAmbientDiffuse",
        BakeAmbientSpecular = "bakeAmbientSpecular",
    }
}

impl ImageFunction {
    /// How many images it takes, and how many numbers after them.
    pub(crate) const fn arity(self) -> (usize, usize) {
        match self {
            Self::HeightMap
            | Self::Downsize
            | Self::BakeAmbientDiffuse
            | Self::BakeAmbientSpecular => (1, 1),
            Self::AddNormals | Self::Add => (2, 0),
            Self::Scale => (1, 4),
            Self::CombineRgba => (3, 0),
            _ => (1, 0),
        }
    }

    /// Whether it works on cube maps and not on flat images.
    pub(crate) const fn is_cubic(self) -> bool {
        matches!(
            self,
            Self::NativeLayout
                | Self::CameraLayout
                | Self::BakeAmbientDiffuse
                | Self::BakeAmbientSpecular
        )
    }

    /// Whether its result is a normal map, which makes the whole program a bump image.
    pub(crate) const fn makes_normals(self) -> bool {
        matches!(
            self,
            Self::HeightMap | Self::AddNormals | Self::SmoothNormals
        )
    }
}
