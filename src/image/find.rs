//! From a name in an image program to a file, in each dialect's order.

use super::{DdsFacts, Image, Loader, decode, functions, stand_in_path};
use crate::diagnostic::{Origin, quote};
use crate::dialect::{Dialect, FileRole};
use crate::files::{File, extension, stem};
use crate::limits::MATERIAL_TEXELS;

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
        reason: String,
    },
    /// The text is no image program, or the faces of a cube do not fit together.
    #[error("{0}")]
    Malformed(String),
    /// An image program is past [`MATERIAL_TEXELS`]. The engine may well load it.
    #[error("the steps of this image program have more than the limit of {} million texels in all", MATERIAL_TEXELS >> 20)]
    OverLimit,
}

/// A file that an image is made from.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ImageFile {
    /// Where it was found.
    pub origin: Origin,
    /// Its width and height.
    pub size: [usize; 2],
    /// The size that the engine shrinks it to as it loads.
    pub loaded_size: [usize; 2],
    /// What its header says, if it is a `.dds` file.
    pub dds: Option<DdsFacts>,
    /// Whether it is known to hold all its pixels.
    is_whole: bool,
}

impl ImageFile {
    pub(crate) fn texels(&self) -> u64 {
        self.loaded_size[0] as u64 * self.loaded_size[1] as u64
    }

    /// Its size in words: `64x64`, or `96x64, shrunk to 64x64`.
    pub fn sizes(&self) -> String {
        let [size, loaded] =
            [self.size, self.loaded_size].map(|[width, height]| format!("{width}x{height}"));
        if size == loaded {
            size
        } else {
            format!("{size}, shrunk to {loaded}")
        }
    }
}

/// The paths that the engine tries for a name, in order.
fn candidates(name: &str, dialect: Dialect) -> Vec<String> {
    let rules = &dialect.rules().images;
    let name = name.to_ascii_lowercase();
    let stem = stem(&name);
    let written = extension(&name).filter(|written| *written != "tga");
    let own = written.filter(|_| dialect.reads(FileRole::Image, &name));
    let usual = if written.is_none() || rules.always_falls_back {
        rules.extensions
    } else {
        &[]
    };
    let extensions = own
        .into_iter()
        .chain(usual.iter().copied().filter(|&other| Some(other) != own));
    let mut paths: Vec<_> = extensions
        .map(|extension| format!("{stem}.{extension}"))
        .collect();
    if rules.dds.is_some_and(|dds| dds.serves_as_operand) {
        paths.extend(stand_in_path(stem, dialect));
    }
    paths
}

/// Enough for the header of nearly every file.
pub(super) const HEADER: u64 = 4096;

impl Loader<'_> {
    /// The first of `paths` that is there, with up to `length` of its bytes.
    pub(super) fn first_of(
        &self,
        name: &str,
        paths: Vec<String>,
        length: u64,
    ) -> Result<File, ImageError> {
        for path in &paths {
            match self.files.read_start(path, length) {
                Err(error) => {
                    return Err(ImageError::Refused {
                        path: path.clone(),
                        reason: error.to_string(),
                    });
                }
                // The engine takes a TGA that declares no texels for one that is not there.
                Ok(Some(file))
                    if path.ends_with(".tga")
                        && file
                            .bytes
                            .get(12..16)
                            .is_some_and(|size| size[..2] == [0, 0] || size[2..] == [0, 0]) => {}
                Ok(Some(file)) => return Ok(file),
                Ok(None) => {}
            }
        }
        Err(ImageError::Missing {
            name: name.to_owned(),
            tried: paths,
        })
    }

    pub(super) fn describe(&self, file: &File) -> Result<ImageFile, ImageError> {
        let heading =
            decode::heading(file, self.dialect).map_err(|reason| refused(file, reason))?;
        let is_resized = self.dialect.rules().images.resizes && heading.dds.is_none();
        Ok(ImageFile {
            origin: file.origin.clone(),
            size: heading.size,
            loaded_size: if is_resized {
                functions::power_of_two_size(heading.size)
            } else {
                heading.size
            },
            dds: heading.dds,
            is_whole: heading.is_whole,
        })
    }

    /// Finds the file for a name and reads its header only.
    pub(crate) fn probe_file(&self, name: &str) -> Result<ImageFile, ImageError> {
        self.probe_first(name, candidates(name, self.dialect))
    }

    /// A source file for a name among the game's own files, whether or not one of the base's comes before it.
    pub(crate) fn probe_own(&self, name: &str) -> Option<ImageFile> {
        let mut files = candidates(name, self.dialect)
            .into_iter()
            .filter_map(|path| self.files.read_start(&path, HEADER).ok()?);
        let own = files.find(|file| file.origin.layer == 0)?;
        self.describe(&own).ok().filter(|file| file.dds.is_none())
    }

    /// Reads the header of the file at exactly this path.
    pub(crate) fn probe_path(&self, path: &str) -> Result<ImageFile, ImageError> {
        self.probe_first(path, vec![path.to_owned()])
    }

    fn probe_first(&self, name: &str, paths: Vec<String>) -> Result<ImageFile, ImageError> {
        let file = self.first_of(name, paths, HEADER)?;
        // A JPEG can keep its size behind a long comment or a thumbnail.
        match self.describe(&file) {
            Err(_) if (HEADER..=crate::limits::FILE_BYTES).contains(&file.size) => {
                self.describe(&self.read_whole(&file.origin.path)?)
            }
            described => described,
        }
    }

    fn read_whole(&self, path: &str) -> Result<File, ImageError> {
        self.first_of(path, vec![path.to_owned()], u64::MAX)
    }

    /// Checks that a file that was [probed](Self::probe) holds all its pixels. A compressed one is read to its end.
    pub fn check_whole(&self, image: &ImageFile) -> Result<(), ImageError> {
        if image.is_whole {
            return Ok(());
        }
        let file = self.read_whole(&image.origin.path)?;
        decode::check_whole(&file, self.dialect).map_err(|reason| refused(&file, reason))
    }

    pub(super) fn load_file(&self, name: &str) -> Result<(Image, ImageFile), ImageError> {
        let file = self.first_of(name, candidates(name, self.dialect), u64::MAX)?;
        let image = decode::decode(&file, self.dialect).map_err(|reason| refused(&file, reason))?;
        let described = ImageFile {
            is_whole: true,
            ..self.describe(&file)?
        };
        let image = if described.size == described.loaded_size {
            image
        } else {
            functions::to_power_of_two(image)
        };
        Ok((image, described))
    }
}

pub(super) fn refused(file: &File, reason: String) -> ImageError {
    ImageError::Refused {
        path: file.origin.path.clone(),
        reason,
    }
}
