//! From a name in an image program to a file, in each dialect's order.

use super::{Image, Loader, decode, functions};
use crate::diagnostic::{Origin, quote};
use crate::files::{File, extension, stem};
use crate::limits::MATERIAL_TEXELS;
use crate::syntax::Dialect;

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
pub struct ImageFile {
    /// Where it was found.
    pub origin: Origin,
    /// Its width and height.
    pub size: [usize; 2],
    /// The size that the engine shrinks it to as it loads.
    pub loaded_size: [usize; 2],
}

impl ImageFile {
    pub(crate) fn texels(&self) -> u64 {
        self.loaded_size[0] as u64 * self.loaded_size[1] as u64
    }

    /// Its size in words: `64x64`, or `96x64, shrunk to 64x64`.
    pub fn sizes(&self) -> String {
        let [size, loaded] = [self.size, self.loaded_size].map(|[width, height]| format!("{width}x{height}"));
        if size == loaded { size } else { format!("{size}, shrunk to {loaded}") }
    }
}

/// The paths that the engine tries for a name, in order.
fn candidates(name: &str, dialect: Dialect) -> Vec<String> {
    let name = name.to_ascii_lowercase();
    let written = extension(&name).unwrap_or("tga");
    let stem = stem(&name);
    let (first, then): (&[&str], &[&str]) = match dialect {
        Dialect::DarkMod => (&["tga", "jpg", "png", "bmp"], &["tga", "jpg", "png", "bmp"]),
        Dialect::RbDoom => (&["png", "jpg", "exr", "hdr"], &["png", "tga", "jpg", "exr", "hdr"]),
        _ if written == "tga" => (&[], &["tga", "jpg"]),
        Dialect::Bfg => (&["jpg"], &[]),
        _ => (&["jpg", "bmp", "pcx"], &[]),
    };
    let own = first.contains(&written).then_some(written);
    let extensions = own.into_iter().chain(then.iter().copied().filter(|&other| Some(other) != own));
    let mut paths: Vec<_> = extensions.map(|extension| format!("{stem}.{extension}")).collect();
    paths.extend((dialect == Dialect::DarkMod).then(|| format!("dds/{stem}.dds")));
    paths
}

impl Loader<'_> {
    /// The first of `paths` that is there, with up to `length` of its bytes.
    pub(super) fn first_of(&self, name: &str, paths: Vec<String>, length: u64) -> Result<File, ImageError> {
        for path in &paths {
            match self.files.read_start(path, length) {
                Err(error) => return Err(ImageError::Refused { path: path.clone(), reason: error.to_string() }),
                // The engine takes a TGA that declares no texels for one that is not there.
                Ok(Some(file))
                    if path.ends_with(".tga")
                        && file.bytes.get(12..16).is_some_and(|size| size[..2] == [0, 0] || size[2..] == [0, 0]) => {}
                Ok(Some(file)) => return Ok(file),
                Ok(None) => {}
            }
        }
        Err(ImageError::Missing { name: name.to_owned(), tried: paths })
    }

    fn resizes(&self) -> bool {
        self.dialect.rules().images.resizes
    }

    pub(super) fn describe(&self, file: File) -> Result<ImageFile, ImageError> {
        let size = decode::size(&file, self.dialect).map_err(|reason| refused(&file, reason))?;
        let keeps_size = !self.resizes() || crate::files::has_extension(&file.origin.path, "dds");
        Ok(ImageFile {
            origin: file.origin,
            size,
            loaded_size: if keeps_size { size } else { functions::power_of_two_size(size) },
        })
    }

    /// Finds the file for a name and reads its header only.
    pub(super) fn probe_file(&self, name: &str) -> Result<ImageFile, ImageError> {
        const HEADER: u64 = 4096;
        let file = self.first_of(name, candidates(name, self.dialect), HEADER)?;
        // A JPEG can keep its size behind a long comment or a thumbnail.
        let is_whole = file.size <= HEADER;
        match self.describe(file) {
            Err(_) if !is_whole => self.describe(self.first_of(name, candidates(name, self.dialect), u64::MAX)?),
            described => described,
        }
    }

    pub(super) fn load_file(&self, name: &str) -> Result<(Image, ImageFile), ImageError> {
        let file = self.first_of(name, candidates(name, self.dialect), u64::MAX)?;
        let image = decode::decode(&file, self.dialect).map_err(|reason| refused(&file, reason))?;
        let size = [image.width, image.height];
        let image = if self.resizes() { functions::to_power_of_two(image) } else { image };
        let loaded_size = [image.width, image.height];
        Ok((image, ImageFile { origin: file.origin, size, loaded_size }))
    }
}

pub(super) fn refused(file: &File, reason: String) -> ImageError {
    ImageError::Refused { path: file.origin.path.clone(), reason }
}
