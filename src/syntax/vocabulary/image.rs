//! How an image is computed, stored and sampled.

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
    pub enum Usage {
        Specular = "specular",
        Diffuse = "diffuse",
        #[default]
        Default = "default",
        Bump = "bump",
        High = "high",
    }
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

impl CubeLayout {
    /// What the names of its six files end in, in the order of the faces. A layout of one file has
    /// none.
    pub const fn face_suffixes(self) -> &'static [&'static str] {
        match self {
            Self::Native => &["_px", "_nx", "_py", "_ny", "_pz", "_nz"],
            Self::Camera => &["_forward", "_back", "_left", "_right", "_up", "_down"],
            Self::Quake => &["_rt", "_lf", "_bk", "_ft", "_up", "_dn"],
            Self::Single | Self::Panorama => &[],
        }
    }

    /// The [`face_suffixes`](Self::face_suffixes) of every layout.
    pub fn all_face_suffixes() -> impl Iterator<Item = &'static str> {
        let layouts = Self::ALL.iter();
        layouts.flat_map(|layout| layout.face_suffixes()).copied()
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
    /// How many images it takes.
    pub(crate) const fn image_count(self) -> usize {
        match self {
            Self::AddNormals | Self::Add => 2,
            Self::CombineRgba => 3,
            _ => 1,
        }
    }

    /// How many numbers it takes, after its images.
    pub(crate) const fn number_count(self) -> usize {
        match self {
            Self::HeightMap
            | Self::Downsize
            | Self::BakeAmbientDiffuse
            | Self::BakeAmbientSpecular => 1,
            Self::Scale => 4,
            _ => 0,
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
