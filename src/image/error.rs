//! Why an image cannot be loaded.

use super::Size;
use crate::diagnostic::quote;
use crate::dialect::{BlockFormat, Dialect, NormalX};
use crate::files::File;
use crate::limits::{IMAGE_SIDE, IMAGE_TEXELS, MATERIAL_TEXELS};

/// Why an image cannot be loaded. The engine then draws `_default`.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ImageError {
    /// No file was found.
    #[error("cannot find the image {}", quote(name))]
    Missing {
        /// The name in the program.
        name: String,
        /// The paths that were looked for, in order.
        tried: Vec<String>,
    },
    /// A file was found, but the engine cannot use it.
    #[error("cannot load {}: {reason}", quote(path))]
    Refused {
        /// The file.
        path: String,
        /// What is wrong with it.
        reason: FileError,
    },
    /// The text is no image program, or the faces of a cube do not fit together.
    #[error(transparent)]
    Malformed(#[from] ProgramError),
    /// An image program is past [`MATERIAL_TEXELS`]. The engine may well load it.
    #[error(
        "the steps of this image program have more than the limit of {} million texels in all",
        MATERIAL_TEXELS >> 20
    )]
    OverLimit,
}

/// What is wrong with an image program as a whole.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ProgramError {
    /// It has no text.
    #[error("the image program is empty")]
    Empty,
    /// The program with this text ends before one of its operands.
    #[error("expected the name of a file at the end of the image program `{0}`")]
    Unfinished(String),
    /// The faces of a cube are not squares of one size.
    #[error(
        "the faces of the cube map `{name}` must be square and of one size, but one is {} by {}",
        size.width,
        size.height
    )]
    UnequalFaces {
        /// The cube's name.
        name: String,
        /// The size of the first face that does not fit.
        size: Size,
    },
}

/// What is wrong with an image file. The message follows the file's name.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum FileError {
    /// Reading it failed.
    #[error("{message}")]
    Unreadable {
        /// The kind of the system's error.
        kind: std::io::ErrorKind,
        /// What the system said.
        message: String,
    },
    /// Its header is not whole.
    #[error("it ends within its header")]
    ShortHeader,
    /// Its pixels are not all there.
    #[error("it ends before its last pixel")]
    CutShort,
    /// The pixels of a PNG file are damaged.
    #[error("its pixels do not match their checksum")]
    WrongChecksum,
    /// A decoder refused it, with this message.
    #[error("it is damaged or of a kind that cannot be read ({0})")]
    Undecodable(String),
    /// It is of the format with this name, and its extension is another's.
    #[error("it is a {0} file under another extension; convert it, since renaming is not enough")]
    Renamed(&'static str),
    /// Its extension is that of the format with this name, and its contents are not.
    #[error("it is not a {0} file")]
    NotOfFormat(&'static str),
    /// Its extension is that of no format.
    #[error("its format is unknown")]
    UnknownFormat,
    /// It is a TGA file with a palette.
    #[error("it has a palette, which the engine does not read; save it as 24-bit or 32-bit")]
    TgaPalette,
    /// It is a TGA file of compressed grey.
    #[error("it is compressed grey, which the engine does not read; save it as 24-bit")]
    TgaCompressedGrey,
    /// It is a TGA file with a colour map that its pixels do not use.
    #[error("it has a colour map, which the engine does not read")]
    TgaColorMap,
    /// It is a TGA file with this many bits a pixel.
    #[error("it has {0} bits a pixel; the engine reads 24, 32 and 8-bit grey")]
    TgaDepth(u8),
    /// It is a kind of BMP file that the engine does not read.
    #[error("the engine reads only uncompressed, bottom-up BMP files of 8, 24 or 32 bits")]
    BmpKind,
    /// It is a kind of PCX file that the engine does not read.
    #[error("the engine reads only PCX files of 8 bits with a palette, at most 1024 a side")]
    PcxKind,
    /// It is a DDS file in a format that the engine does not read.
    #[error("its format is {format}, and {}", dds_choices(*dialect))]
    DdsFormat {
        /// The format's name, as tools show it.
        format: String,
        /// The engine.
        dialect: Dialect,
    },
    /// It is a `.bimage` file, and is not stored as the engine stores the use with this name.
    #[error("it is not stored as {0} is")]
    OtherUse(&'static str),
    /// No image can have its size.
    #[error(transparent)]
    Size(#[from] SizeError),
}

impl FileError {
    pub(super) fn unreadable(error: &std::io::Error) -> Self {
        Self::Unreadable {
            kind: error.kind(),
            message: error.to_string(),
        }
    }

    pub(super) fn undecodable(error: impl std::error::Error) -> Self {
        Self::Undecodable(error.to_string())
    }

    pub(super) fn of(self, file: &File) -> ImageError {
        ImageError::Refused {
            path: file.origin.path.clone(),
            reason: self,
        }
    }
}

fn dds_choices(dialect: Dialect) -> String {
    let formats = super::dds::readable_formats(dialect);
    let names: Vec<_> = formats.iter().map(|format| format.name()).collect();
    let for_normals = match dialect.rules().images.normal_x {
        NormalX::Alpha => BlockFormat::Rxgb,
        NormalX::Red => BlockFormat::Ati2,
    };
    format!(
        "{} reads {} (use {for_normals} for a normal map)",
        dialect.title(),
        names.join(", ")
    )
}

/// Why a size cannot be that of an image.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SizeError {
    /// A side is 0.
    #[error("it has no texels")]
    Empty,
    /// It is past [`IMAGE_SIDE`] or [`IMAGE_TEXELS`].
    #[error(
        "{} by {} is past the limit of {} a side and {} million in all",
        .0.width,
        .0.height,
        IMAGE_SIDE,
        IMAGE_TEXELS >> 20
    )]
    TooLarge(Size),
    /// The bytes are not four for each texel.
    #[error("its data does not fit its size")]
    WrongLength,
}
