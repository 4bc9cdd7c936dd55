//! The rest of a material's `renderbump` line.

use std::str::FromStr;

use super::BakeError;
use crate::files;
use crate::image::{Image, Size};
use crate::limits::BAKE_AA;

// What `RenderBump_f` takes where a line leaves an option out.
const DEFAULT_SIZE: Size = Size::new(512, 512);
const DEFAULT_AA: u32 = 1;
const DEFAULT_TRACE: f32 = 0.05;

/// The images that a bake can make.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MapKind {
    /// Normals in tangent space, for `bumpmap`.
    Local,
    /// Normals in object space.
    Global,
    /// The high model's vertex colours.
    Color,
}

/// A game path without its extension. It cannot lead out of a folder that it is joined to.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct OutputName(String);

impl OutputName {
    /// Takes a game path, with or without an extension.
    pub fn new(path: &str) -> Result<Self, BakeError> {
        let outside = || BakeError::OutsideGame(path.to_owned());
        let clean = files::clean(path).ok_or_else(outside)?;
        let parts: Vec<_> = files::components(files::stem(&clean)).collect();
        if parts.is_empty() || clean.contains(':') {
            return Err(outside());
        }
        Ok(Self(parts.join("/")))
    }

    /// The path of one of `renderbump`'s images.
    pub fn path(&self, kind: MapKind) -> String {
        match kind {
            MapKind::Local => format!("{}.tga", self.0),
            MapKind::Global => format!("{}_global.tga", self.0),
            MapKind::Color => format!("{}_color.tga", self.0),
        }
    }

    /// The path of one of `renderbumpFlat`'s images, if this is the name of its model.
    pub fn flat_path(&self, kind: MapKind) -> String {
        match kind {
            MapKind::Local => format!("{}_local.tga", self.0),
            _ => self.path(kind),
        }
    }
}

/// What a `renderbump` line asks for.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct BakeOptions {
    /// The name of the images.
    pub output: OutputName,
    /// The game path of the detailed model.
    pub high_model: String,
    /// Of the images.
    pub size: Size,
    /// How many times the size is doubled for tracing.
    pub aa: u32,
    /// How far rays reach, as a share of the high model's longest side.
    pub trace: f32,
    /// Texels to fill around what was traced.
    pub outline: u32,
    /// Whether [`MapKind::Global`] is made.
    pub has_global_map: bool,
    /// Whether [`MapKind::Color`] is made.
    pub has_color_map: bool,
}

/// The size that is traced for an image of this size.
pub(super) fn traced_size(size: Size, aa: u32) -> Result<Size, BakeError> {
    if !size.width.is_power_of_two() || !size.height.is_power_of_two() {
        return Err(BakeError::NotPowerOfTwo(size));
    }
    if aa > BAKE_AA {
        return Err(BakeError::TooMuchAa(aa));
    }
    let traced = size.map(|side| side.saturating_mul(1 << aa));
    Image::check_size(traced).map_err(|_| BakeError::TooLarge(traced))?;
    Ok(traced)
}

struct Words<'a>(&'a [&'a str]);

impl Words<'_> {
    fn value<T: FromStr>(
        &mut self,
        option: &'static str,
        expected: &'static str,
        is_valid: fn(&T) -> bool,
    ) -> Result<T, BakeError> {
        let word = self.0.split_off_first();
        let value = word.and_then(|word| word.parse().ok()).filter(is_valid);
        value.ok_or_else(|| BakeError::BadValue {
            option,
            expected,
            found: word.map(ToString::to_string),
        })
    }

    fn whole(&mut self, option: &'static str) -> Result<u32, BakeError> {
        self.value(option, "a whole number", |_| true)
    }

    fn positive(&mut self, option: &'static str) -> Result<f32, BakeError> {
        let is_valid = |number: &f32| number.is_finite() && *number > 0.0;
        self.value(option, "a number above 0", is_valid)
    }
}

impl BakeOptions {
    /// The `outline` of a line that has none.
    pub const DEFAULT_OUTLINE: u32 = 8;

    /// Reads the words after `renderbump`, as [`Details`](crate::material::Details) holds them.
    pub fn parse(line: &str) -> Result<Self, BakeError> {
        let words: Vec<_> = line.split_whitespace().collect();
        let mut words = Words(&words);
        let mut size = DEFAULT_SIZE;
        let mut aa = DEFAULT_AA;
        let mut trace = DEFAULT_TRACE;
        let mut outline = Self::DEFAULT_OUTLINE;
        let mut has_global_map = false;
        let mut has_color_map = false;
        let (output, high_model) = loop {
            let word = *words.0.split_off_first().ok_or(BakeError::NoNames)?;
            let name = word.trim_start_matches('-');
            match name.to_ascii_lowercase().as_str() {
                // The lexer makes a word of a dash.
                "" => {}
                "size" => size = Size::new(words.whole("size")?, words.whole("size")?),
                "aa" => aa = words.whole("aa")?,
                "trace" => trace = words.positive("trace")?,
                "outline" => outline = words.whole("outline")?,
                "globalmap" => has_global_map = true,
                "colormap" => has_color_map = true,
                _ => match words.0 {
                    [high_model] => break (word, *high_model),
                    [] => return Err(BakeError::NoNames),
                    _ if word.contains(['/', '\\', '.']) => return Err(BakeError::NoNames),
                    _ => return Err(BakeError::UnknownOption(name.to_owned())),
                },
            }
        };
        traced_size(size, aa)?;
        Ok(Self {
            output: OutputName::new(output)?,
            high_model: high_model.to_owned(),
            size,
            aa,
            trace,
            outline,
            has_global_map,
            has_color_map,
        })
    }

    /// The images that it makes.
    pub fn kinds(&self) -> Vec<MapKind> {
        let mut kinds = vec![MapKind::Local];
        kinds.extend(self.has_global_map.then_some(MapKind::Global));
        kinds.extend(self.has_color_map.then_some(MapKind::Color));
        kinds
    }

    /// What keeps two surfaces from sharing an image, if anything does.
    pub fn disagreement(&self, other: &Self) -> Option<&'static str> {
        if files::key(&self.high_model) != files::key(&other.high_model) {
            Some("the high model")
        } else if self.size != other.size {
            Some("`size`")
        } else if self.aa != other.aa {
            Some("`aa`")
        } else if self.trace != other.trace {
            Some("`trace`")
        } else {
            None
        }
    }
}
