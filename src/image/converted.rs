//! Chooses between an image's sources and the `.bimage` file that a BFG engine converted them to.

use std::time::UNIX_EPOCH;

use super::bimage::Bimage;
use super::bimage_path::{Purpose, bimage_path, spelled};
use super::find::Extent;
use super::raster::{Raster, Rounding};
use super::{FileError, ImageChoice, ImageError, ImageFile, Level, Loader, Step, Texture, channel};
use crate::diagnostic::Origin;
use crate::dialect::{BimageTrust, FileRole};
use crate::files::File;
use crate::material::{ImageRef, Usage};

/// A `.bimage` file whose header has been accepted.
pub(super) struct Converted {
    pub file: File,
    pub header: Bimage,
    pub purpose: Purpose,
}

/// A `.bimage` file that the engine takes although sources of its image are there.
pub(crate) struct Preferred {
    pub converted: Origin,
    pub sources: Vec<Origin>,
    /// Whether the sources are known to give another picture.
    pub is_stale: bool,
}

/// Whether two textures differ by more than compression explains, in the channels that a purpose
/// keeps.
fn shows_other_picture(converted: &Texture, source: &Texture, purpose: Purpose) -> bool {
    /// Compression moves single texels far, and the mean of a block by no more than this.
    const MOST_STEPS: i32 = 24;
    let kept: &[u32] = match purpose {
        // These are resampled, which idmtr does not do exactly as the engine.
        Purpose::ExactCube | Purpose::Probe | Purpose::HighRangeCube => return false,
        Purpose::Plain | Purpose::RmaoWithDepth => &[0, 1, 2, 3],
        Purpose::Bump => &[0, 1, 3],
        Purpose::Font | Purpose::Coverage => &[3],
        Purpose::Specular | Purpose::Diffuse | Purpose::Light | Purpose::Rmao => &[0, 1, 2],
    };
    let is_far = |(&one, &other): (&u32, &u32)| {
        kept.iter()
            .any(|&index| (channel(one, index) - channel(other, index)).abs() > MOST_STEPS)
    };
    let block_means = |level: &Level| {
        let halved = level.to_rgba8().half(Rounding::Nearest);
        halved.half(Rounding::Nearest)
    };
    let faces_differ = |(one, other): (&Vec<Level>, &Vec<Level>)| {
        let one = block_means(&one[0]);
        let other = block_means(&other[0]);
        one.texels.iter().zip(&other.texels).any(is_far)
    };
    converted.base().size() != source.base().size()
        || converted.faces.iter().zip(&source.faces).any(faces_differ)
}

impl Loader<'_> {
    /// What the file for a use of an image may have been converted for, in order.
    fn purposes_of(&self, image: &ImageRef, text: &str) -> Vec<Purpose> {
        if let Some(purpose) = Purpose::by_name(text) {
            return vec![purpose];
        }
        let mut purposes = vec![match self.usage_of(image) {
            Usage::Bump => Purpose::Bump,
            Usage::Diffuse => Purpose::Diffuse,
            Usage::Specular if !self.is_rmao(image) => Purpose::Specular,
            Usage::Specular if text.contains("_rmaod") => Purpose::RmaoWithDepth,
            Usage::Specular => Purpose::Rmao,
            Usage::Default | Usage::High => Purpose::Plain,
        }];
        // An `ImageRef` does not tell these from plain images.
        if image.cube.is_some() {
            purposes.extend([Purpose::ExactCube, Purpose::HighRangeCube]);
        } else if text.ends_with("_amb") || text.ends_with("_spec") {
            purposes.push(Purpose::Probe);
        }
        purposes
    }

    fn has_containers(&self) -> bool {
        let entries = self.files.list("");
        entries
            .iter()
            .any(|entry| FileRole::Container.fits(&entry.name))
    }

    /// The file that an image was converted to for one purpose, whatever its sources are.
    pub(super) fn find_converted(
        &self,
        image: &ImageRef,
        purpose: Purpose,
        extent: Extent,
    ) -> Result<Option<Converted>, ImageError> {
        let text = spelled(&image.name, self.dialect);
        let path = bimage_path(&text, purpose, image.cube);
        let file = match self.first_of(&text, vec![path], extent) {
            Err(ImageError::Missing { .. }) => {
                return match purpose.substitute(&text) {
                    Some(other) if self.has_containers() => {
                        self.find_converted(image, other, extent)
                    }
                    _ => Ok(None),
                };
            }
            found => found?,
        };
        let header = Bimage::open(&file).map_err(|error| error.of(&file))?;
        let checks = self.dialect.rules().images.bimage == Some(BimageTrust::Checked);
        if header.is_cube != image.cube.is_some() || (checks && !purpose.fits(&header)) {
            return Err(FileError::OtherUse(purpose.words()).of(&file));
        }
        Ok(Some(Converted {
            file,
            header,
            purpose,
        }))
    }

    /// Those of an image's sources that are there, be they damaged.
    fn source_origins(&self, image: &ImageRef) -> Vec<Origin> {
        let origin = |probed: Result<ImageFile, ImageError>| match probed {
            Ok(file) => Some(file.origin),
            Err(ImageError::Refused { path, .. }) => {
                Some(self.files.read_start(&path, 0).ok()??.origin)
            }
            Err(_) => None,
        };
        self.probe_sources(image)
            .into_iter()
            .filter_map(origin)
            .collect()
    }

    /// When a loose file was saved, in Unix seconds.
    fn date_of(&self, origin: &Origin) -> Option<u64> {
        let saved = self.files.date(&origin.path)?;
        Some(saved.duration_since(UNIX_EPOCH).ok()?.as_secs())
    }

    fn beats(&self, converted: &Converted, sources: &[Origin]) -> bool {
        if sources.is_empty() {
            return true;
        }
        if self.choice == ImageChoice::Sources || self.reads_any_format {
            return false;
        }
        // Only a loose file has a date for the engine.
        let loose = || sources.iter().filter(|origin| !origin.archived);
        let trust = self.dialect.rules().images.bimage;
        loose().next().is_none()
            || loose().filter_map(|origin| self.date_of(origin)).max()
                == Some(converted.header.source_date)
            || (trust == Some(BimageTrust::WithContainers) && self.has_containers())
    }

    /// The file of the first of some purposes that has one, unless the engine takes the sources.
    fn choose_among(
        &self,
        image: &ImageRef,
        purposes: &[Purpose],
        extent: Extent,
    ) -> Result<Option<Converted>, ImageError> {
        let find = |&purpose| self.find_converted(image, purpose, extent).transpose();
        let Some(found) = purposes.iter().find_map(find) else {
            return Ok(None);
        };
        let sources = self.source_origins(image);
        match found {
            Ok(converted) => Ok(self.beats(&converted, &sources).then_some(converted)),
            Err(error) if sources.is_empty() => Err(error),
            Err(_) => Ok(None),
        }
    }

    /// The `.bimage` file that the engine takes for a use of an image, if it takes one.
    pub(super) fn converted(
        &self,
        image: &ImageRef,
        extent: Extent,
    ) -> Result<Option<Converted>, ImageError> {
        if self.dialect.rules().images.bimage.is_none() {
            return Ok(None);
        }
        let text = spelled(&image.name, self.dialect);
        self.choose_among(image, &self.purposes_of(image, &text), extent)
    }

    /// The picture in the `.bimage` file that the engine takes for any use of a flat image.
    pub(super) fn converted_step(&self, name: &str) -> Result<Option<Step>, ImageError> {
        if self.dialect.rules().images.bimage.is_none() {
            return Ok(None);
        }
        let image = ImageRef::named(name);
        let Some(converted) = self.choose_among(&image, &Purpose::FLAT, Extent::Whole)? else {
            return Ok(None);
        };
        Ok(Some(Step {
            text: name.to_owned(),
            image: self.converted_picture(&converted, &image)?,
            file: Some(self.describe(&converted.file)?),
        }))
    }

    /// What a flat image has been converted for, in words.
    pub(crate) fn converted_uses(&self, name: &str) -> Vec<&'static str> {
        if self.dialect.rules().images.bimage.is_none() {
            return Vec::new();
        }
        let image = ImageRef::named(name);
        let has_file = |&purpose: &Purpose| {
            matches!(
                self.find_converted(&image, purpose, Extent::Header),
                Ok(Some(_))
            )
        };
        Purpose::FLAT
            .into_iter()
            .filter(has_file)
            .map(Purpose::words)
            .collect()
    }

    /// Tells of a `.bimage` file that hides sources of an image. They are compared with it only if
    /// `matters` says so of one of these files.
    pub(crate) fn preferred(
        &self,
        image: &ImageRef,
        matters: impl Fn(&Origin) -> bool,
    ) -> Option<Preferred> {
        let Converted { file, purpose, .. } = self.converted(image, Extent::Header).ok()??;
        let sources = self.source_origins(image);
        if sources.is_empty() || !sources.iter().chain([&file.origin]).any(matters) {
            return None;
        }
        let is_stale = match (self.texture(image), self.source_texture(image)) {
            (Ok(converted), Ok(source)) => shows_other_picture(&converted, &source, purpose),
            _ => false,
        };
        Some(Preferred {
            converted: file.origin,
            sources,
            is_stale,
        })
    }
}
