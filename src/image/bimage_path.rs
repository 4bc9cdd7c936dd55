//! Which `.bimage` file the BFG engines take for a use of an image.

use super::BuiltinImage;
use super::bimage::{Bimage, Channels, Encoding};
use crate::dialect::Dialect;
use crate::material::CubeLayout;

/// What an image was converted for. The numbers are part of its file's name.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Purpose {
    Specular = 0,
    Diffuse = 1,
    Plain = 2,
    Bump = 3,
    Font = 4,
    Light = 5,
    Coverage = 10,
    Rmao = 12,
    RmaoWithDepth = 13,
    ExactCube = 14,
    Probe = 21,
    HighRangeCube = 22,
}

impl Purpose {
    /// Those of flat images, the one that keeps most of a picture first.
    pub const FLAT: [Self; 9] = [
        Self::Plain,
        Self::Diffuse,
        Self::Bump,
        Self::RmaoWithDepth,
        Self::Rmao,
        Self::Specular,
        Self::Light,
        Self::Font,
        Self::Probe,
    ];

    /// The one that an image has for its name alone, in lower case, whatever it is used for.
    pub fn by_name(name: &str) -> Option<Self> {
        if name.starts_with("fonts") || name.starts_with("newfonts") {
            Some(Self::Font)
        } else {
            name.starts_with("lights").then_some(Self::Light)
        }
    }

    /// As in "converted as ...".
    pub fn words(self) -> &'static str {
        match self {
            Self::Specular => "a specular image",
            Self::Diffuse => "a diffuse image",
            Self::Plain => "a plain image",
            Self::Bump => "a bump image",
            Self::Font => "a font",
            Self::Light => "a light's image",
            Self::Coverage => "the alpha of an alpha test",
            Self::Rmao | Self::RmaoWithDepth => "roughness, metalness and occlusion",
            Self::ExactCube => "an uncompressed cube",
            Self::Probe => "a light probe",
            Self::HighRangeCube => "a cube of high range",
        }
    }

    /// Whether a file is stored as RBDOOM stores such images.
    pub fn fits(self, header: &Bimage) -> bool {
        let stored = (header.encoding, header.channels);
        match self {
            Self::Specular | Self::Rmao => stored == (Encoding::Bc1, Channels::Plain),
            Self::Diffuse => stored == (Encoding::Bc3, Channels::YCoCg),
            Self::Plain | Self::RmaoWithDepth => stored == (Encoding::Bc3, Channels::Plain),
            Self::Bump => stored == (Encoding::Bc3, Channels::Normal),
            Self::Font | Self::Coverage => stored == (Encoding::Bc1, Channels::Alpha),
            Self::Light => stored == (Encoding::Rgb565, Channels::Plain),
            Self::ExactCube => stored == (Encoding::Rgba8, Channels::Plain),
            Self::Probe | Self::HighRangeCube => header.encoding.is_high_range(),
        }
    }

    /// The one whose file is taken if this one's is missing, for five images of the retail game.
    pub fn substitute(self, name: &str) -> Option<Self> {
        match (name, self) {
            ("guis/assets/white", Self::Specular | Self::Diffuse)
            | ("textures/black" | "textures/decals/bulletglass1_d", Self::Diffuse) => {
                Some(Self::Plain)
            }
            ("models/monsters/skeleton/skeleton01_d", Self::Coverage) => Some(Self::Diffuse),
            _ => None,
        }
    }
}

/// A name that is built into other engines, and stands for a file in these.
pub(crate) struct Alias {
    name: &'static str,
    pub(super) file: &'static str,
    /// What idmtr takes if the file is missing.
    pub(super) plain: BuiltinImage,
}

impl Alias {
    const ALL: &[Self] = &[
        Self {
            name: "_white",
            file: "guis/assets/white",
            plain: BuiltinImage::White,
        },
        Self {
            name: "_black",
            file: "textures/black",
            plain: BuiltinImage::Black,
        },
    ];

    pub fn of(name: &str, dialect: Dialect) -> Option<&'static Self> {
        dialect.rules().images.bimage?;
        Self::ALL
            .iter()
            .find(|alias| alias.name.eq_ignore_ascii_case(name))
    }
}

/// The text of an image program as the engine names files by it, in lower case.
pub(super) fn spelled(program: &str, dialect: Dialect) -> String {
    const MARKS: [char; 4] = ['(', ',', ')', ' '];
    let mut text = String::new();
    for piece in program.split_inclusive(MARKS) {
        let word = piece.trim_end_matches(MARKS);
        text += Alias::of(word, dialect).map_or(word, |alias| alias.file);
        text += &piece[word.len()..];
    }
    text = text.to_ascii_lowercase().replace('\\', "/");
    let rules = &dialect.rules().images;
    let deleted = if rules.ignores_written_extension {
        rules.extensions
    } else {
        &["tga"]
    };
    for extension in deleted {
        text = text.replace(&format!(".{extension}"), "");
    }
    text
}

/// The engine's `cubeFiles_t`, which is part of a file's name. A probe has a value of its own.
fn layout_number(cube: Option<CubeLayout>, purpose: Purpose) -> u8 {
    match cube {
        None if purpose == Purpose::Probe => 5,
        None => 0,
        Some(CubeLayout::Native) => 1,
        Some(CubeLayout::Camera) => 2,
        Some(CubeLayout::Panorama) => 3,
        Some(CubeLayout::Single) => 6,
        Some(CubeLayout::Quake) => 7,
    }
}

/// The file for a [`spelled`] program.
pub(super) fn bimage_path(text: &str, purpose: Purpose, cube: Option<CubeLayout>) -> String {
    // The engine takes the last dot for that of an extension, and puts the suffix before it. With a
    // second dot, it then replaces what follows that one, and the suffix is lost.
    let (stem, ending) = text.split_at(text.rfind('.').unwrap_or(text.len()));
    let name = match stem.rsplit_once('.') {
        Some((shorter, _)) => format!("{shorter}{ending}"),
        None => {
            let layout = layout_number(cube, purpose);
            format!("{stem}#__{:02}{layout:02}{ending}", purpose as u8)
        }
    };
    let name = name.replace(['(', ','], "/").replace([')', ' '], "");
    format!("generated/images/{name}.bimage")
}
