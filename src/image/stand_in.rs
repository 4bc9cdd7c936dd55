//! Chooses between an image's sources and the `.dds` file that stands in for them.

use super::dds::{self, Dds};
use super::find::Extent;
use super::{Image, ImageError, ImageFile, Loader, Texture, stand_in_path};
use crate::dialect::DdsPreference;
use crate::files::File;
use crate::material::ImageRef;

words! {
    /// Which files are taken for an image that has both sources and a `.dds`.
    #[derive(Default)]
    #[non_exhaustive]
    pub enum ImageChoice {
        /// Those that the game takes with its best settings.
        #[default]
        Usual = "usual",
        /// The sources.
        Sources = "sources",
        /// The `.dds`, as with the game's lowest settings.
        Dds = "dds",
    }
}

/// What the engine takes for an image.
pub(super) enum Chosen<T> {
    /// What was made of its sources.
    Sources(T),
    /// Its `.dds` file.
    StandIn(File),
}

impl Loader<'_> {
    /// The `.dds` file that is there for a flat image, whether or not idmtr takes it. Only its
    /// header is read.
    pub(crate) fn probe_stand_in(&self, name: &str) -> Option<Result<ImageFile, ImageError>> {
        match self.find_stand_in(name, Extent::Header)? {
            Ok(file) => Some(self.describe(&file)),
            Err(ImageError::Missing { .. }) => None,
            Err(error) => Some(Err(error)),
        }
    }

    pub(super) fn first_level(&self, file: &File) -> Result<Image, ImageError> {
        Dds::open(file, self.dialect)
            .and_then(|dds| dds.first_level())
            .map_err(|error| error.of(file))
    }

    pub(super) fn stored_texture(
        &self,
        file: &File,
        image: &ImageRef,
    ) -> Result<Texture, ImageError> {
        let texture = Dds::open(file, self.dialect)
            .and_then(|dds| Texture::stored(self.dialect, &dds, image))
            .map_err(|error| error.of(file))?;
        let files = vec![self.describe(file)?];
        Ok(Texture { files, ..texture })
    }

    fn engine_prefers_stand_ins(&self) -> bool {
        let rules = self.dialect.rules().images.dds;
        rules.is_some_and(|dds| dds.preference == DdsPreference::Always)
    }

    fn prefers_stand_ins(&self) -> bool {
        match self.choice {
            ImageChoice::Usual => self.engine_prefers_stand_ins(),
            ImageChoice::Sources => false,
            ImageChoice::Dds => true,
        }
    }

    /// Where the engine looks for the `.dds` file of a flat image, if it does on any setting.
    pub(crate) fn stand_in_for(&self, name: &str) -> Option<String> {
        if self.engine_prefers_stand_ins() && is_light_image(name) {
            return None;
        }
        Some(stand_in_path(name, self.dialect)?.to_ascii_lowercase())
    }

    /// The `.dds` file for an image, or `None` if the engine looks for none.
    fn find_stand_in(&self, name: &str, extent: Extent) -> Option<Result<File, ImageError>> {
        Some(self.first_of(name, vec![self.stand_in_for(name)?], extent))
    }

    /// Tries an image's sources and its `.dds` in the dialect's order. A file that is there and
    /// refused is the reason, ahead of any that is missing.
    pub(super) fn choose<T>(
        &self,
        name: &str,
        extent: Extent,
        sources: impl FnOnce() -> Result<T, ImageError>,
    ) -> Result<Chosen<T>, ImageError> {
        let mut stand_in = None;
        if self.prefers_stand_ins() {
            match self.find_stand_in(name, extent) {
                Some(Ok(file)) if dds::has_magic(&file.bytes) => return Ok(Chosen::StandIn(file)),
                other => stand_in = other,
            }
        }
        let (missing, mut tried) = match sources() {
            Ok(result) => return Ok(Chosen::Sources(result)),
            Err(ImageError::Missing { name, tried }) => (name, tried),
            Err(error) => return Err(error),
        };
        match stand_in.or_else(|| self.find_stand_in(name, extent)) {
            Some(Ok(file)) => return Ok(Chosen::StandIn(file)),
            Some(Err(ImageError::Missing { tried: more, .. })) if !tried.ends_with(&more) => {
                tried.extend(more);
            }
            Some(Err(ImageError::Missing { .. })) | None => {}
            Some(Err(error)) => return Err(error),
        }
        Err(ImageError::Missing {
            name: missing,
            tried,
        })
    }
}

/// Whether an image is in `lights/`, where the engines avoid compressed files.
pub(crate) fn is_light_image(name: &str) -> bool {
    crate::names::has_prefix(name, "lights/")
}
