//! The kinds of file that a game is made of, by their extension.

use std::path::Path;

use super::bits::*;
use super::{DeclarationFolder, Dialect, Dialects};

/// What a file is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum FileRole {
    /// Text that declares materials, skins, particles and the like.
    Declarations,
    /// An image that a material can name.
    Image,
    /// A `.dds` file, which stands in for an image.
    CompressedImage,
    /// BFG's converted form of an image.
    ConvertedImage,
    /// An ARB program.
    ArbProgram,
    /// A shader in another language.
    Shader,
    /// A video.
    Video,
    /// A model.
    Model,
    /// A map, as the editor saves it or as it is compiled.
    Map,
    /// A GUI.
    Gui,
    /// A `.pk4` archive.
    Archive,
    /// BFG's `.resources` archive.
    Container,
}

/// One extension, and the engines that read it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct FileKind {
    /// In lower case, without the dot.
    pub extension: &'static str,
    /// What such a file is for.
    pub role: FileRole,
    /// The engines that read it.
    pub dialects: Dialects,
}

const fn kind(extension: &'static str, role: FileRole, dialects: u8) -> FileKind {
    FileKind {
        extension,
        role,
        dialects: Dialects(dialects),
    }
}

/// For a format that only idmtr reads.
const NO_ENGINE: u8 = 0;

/// The files of declarations are not here: their folders' table has them.
const KINDS: &[FileKind] = &[
    kind("tga", FileRole::Image, ALL),
    kind("jpg", FileRole::Image, ALL),
    kind("png", FileRole::Image, TDM | RB),
    kind("bmp", FileRole::Image, CLASSIC),
    kind("pcx", FileRole::Image, D3 | Q4 | PREY),
    kind("exr", FileRole::Image, RB),
    kind("hdr", FileRole::Image, RB),
    kind("dds", FileRole::CompressedImage, CLASSIC),
    kind("bimage", FileRole::ConvertedImage, BFG),
    kind("vfp", FileRole::ArbProgram, D3 | Q4 | PREY),
    kind("vp", FileRole::ArbProgram, D3 | Q4 | PREY),
    kind("fp", FileRole::ArbProgram, D3 | Q4 | PREY),
    kind("vs", FileRole::Shader, TDM | Q4),
    kind("fs", FileRole::Shader, TDM | Q4),
    kind("gs", FileRole::Shader, TDM),
    kind("glsl", FileRole::Shader, TDM),
    kind("glslvp", FileRole::Shader, Q4),
    kind("glslfp", FileRole::Shader, Q4),
    kind("vertex", FileRole::Shader, BFG),
    kind("pixel", FileRole::Shader, BFG),
    kind("roq", FileRole::Video, CLASSIC | RB),
    kind("bik", FileRole::Video, BFG),
    kind("mp4", FileRole::Video, TDM | RB),
    kind("avi", FileRole::Video, TDM | RB),
    kind("ase", FileRole::Model, ALL),
    kind("lwo", FileRole::Model, ALL),
    kind("md5mesh", FileRole::Model, ALL),
    kind("md3", FileRole::Model, ALL),
    kind("ma", FileRole::Model, ALL),
    kind("obj", FileRole::Model, TDM | RB),
    kind("ms3d", FileRole::Model, NO_ENGINE),
    kind("map", FileRole::Map, ALL),
    kind("proc", FileRole::Map, ALL),
    kind("gui", FileRole::Gui, ALL),
    kind("pk4", FileRole::Archive, ALL),
    kind("resources", FileRole::Container, BFG),
];

/// The folders that games keep their assets in, besides those of declarations.
pub const ASSET_FOLDERS: &[&str] = &[
    "textures",
    "models",
    "glprogs",
    "lights",
    "env",
    "guis",
    "maps",
    "video",
    "dds",
    "progimg",
    "gfx",
    "renderprogs",
    "generated",
];

impl FileKind {
    /// Every kind.
    pub fn all() -> impl Iterator<Item = Self> {
        let of_folder = |folder: &DeclarationFolder| {
            kind(folder.extension, FileRole::Declarations, folder.dialects.0)
        };
        KINDS
            .iter()
            .copied()
            .chain(DeclarationFolder::ALL.iter().map(of_folder))
    }

    /// The kind of the file at a path, if idmtr or any engine reads such files.
    pub fn of(path: impl AsRef<Path>) -> Option<Self> {
        let extension = path.as_ref().extension()?;
        Self::all().find(|kind| extension.eq_ignore_ascii_case(kind.extension))
    }
}

impl FileRole {
    /// Whether a path is named like a file of this role, in any engine.
    pub fn fits(self, path: impl AsRef<Path>) -> bool {
        FileKind::of(path).is_some_and(|kind| kind.role == self)
    }

    /// The extensions that an engine reads for this role.
    pub fn extensions(self, dialect: Dialect) -> impl Iterator<Item = &'static str> {
        let is_read = move |kind: &FileKind| kind.role == self && kind.dialects.contains(dialect);
        FileKind::all().filter(is_read).map(|kind| kind.extension)
    }
}

impl Dialect {
    /// Whether the engine reads a file that is named like this, for this role.
    pub fn reads(self, role: FileRole, path: impl AsRef<Path>) -> bool {
        FileKind::of(path).is_some_and(|kind| kind.role == role && kind.dialects.contains(self))
    }
}
