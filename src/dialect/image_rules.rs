//! The ways in which engines differ in finding, loading and storing images.

/// How an engine finds and loads images. [`FileKind`](super::FileKind) says which formats it reads.
#[derive(Debug)]
#[non_exhaustive]
pub struct ImageRules {
    /// The extensions that are tried, in order, for a name that ends in `.tga` or has no extension.
    pub extensions: &'static [&'static str],
    /// Whether those are also tried after any other extension.
    pub always_falls_back: bool,
    /// Whether only those are tried, whatever extension a name has.
    pub ignores_written_extension: bool,
    /// Whether the name `default` stands for `_default`, and not for a file.
    pub has_default_alias: bool,
    /// Whether each side is rounded down to a power of two.
    pub resizes: bool,
    /// Whether TGA files may have a palette, compressed grey, or 15 or 16 bits.
    pub reads_every_tga: bool,
    /// Whether cube maps have image functions of their own.
    pub has_cube_functions: bool,
    /// Whether `_rmao` in its name makes a specular image hold roughness, metalness and occlusion.
    pub has_rmao: bool,
    /// Whether an image's use decides its mip levels, its depth and how it repeats.
    pub stores_by_use: bool,
    /// The channel that lights read a normal's x from.
    pub normal_x: NormalX,
    /// Whether a bump image keeps only red and green, from which lights work z out.
    pub has_two_channel_normals: bool,
    /// Whether the border of `zeroclamp` overwrites an image's outermost texels. If not, it lies
    /// around the image.
    pub paints_borders: bool,
    /// Whether the means of a mip level are rounded to the nearest byte, and not down.
    pub rounds_mips: bool,
    /// How `.dds` files stand in for images, if they do.
    pub dds: Option<DdsRules>,
    /// When a `.bimage` file is taken in place of an image's sources, if it reads such files.
    /// `_white` and `_black` are files then too.
    pub bimage: Option<BimageTrust>,
}

/// When an engine takes a `.bimage` file although the sources of its image are there.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum BimageTrust {
    /// If its format fits its use, and it has the date of the newest source that is loose.
    Checked,
    /// Always in a game that has containers, and otherwise by that date.
    WithContainers,
}

/// The channel of a normal map that holds x.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NormalX {
    /// Red, as image editors save it.
    Red,
    /// Alpha, which DXT5 compresses best.
    Alpha,
}

/// How `.dds` files stand in for image programs.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct DdsRules {
    /// Where the file for a name is.
    pub layout: DdsLayout,
    /// When the game takes it in place of the sources.
    pub preference: DdsPreference,
    /// The compressed formats that are read.
    pub formats: &'static [BlockFormat],
    /// Whether a file inside an image program may be a `.dds` too.
    pub serves_as_operand: bool,
}

/// Where the `.dds` file for an image is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum DdsLayout {
    /// Below `dds/`. Each `/` or `(` of the name makes a folder, up to this many.
    Folder(usize),
    /// Beside its source, and below `progimg/` for an image program.
    BesideSource,
}

/// When a game takes a `.dds` file in place of an image's sources.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum DdsPreference {
    /// On the quality presets below Ultra, which reads only sources.
    BelowUltra,
    /// The game ships most images only so; sources are taken where they exist.
    WithoutSources,
    /// Always, but never for an image in `lights/`.
    Always,
}

words! {
    /// A compressed pixel format of DDS files.
    #[non_exhaustive]
    pub enum BlockFormat {
        Dxt1 = "DXT1",
        Dxt3 = "DXT3",
        Dxt5 = "DXT5",
        /// DXT5 with a normal's x in alpha.
        Rxgb = "RXGB",
        /// One channel; also called BC4.
        Ati1 = "ATI1",
        /// Two channels; also called BC5.
        Ati2 = "ATI2",
        Bc7 = "BC7",
    }
}
