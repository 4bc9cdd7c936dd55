//! From a name in an image program to a file, in each dialect's order.

use super::bimage::Bimage;
use super::decode::Opened;
use super::float::FloatImage;
use super::program::Node;
use super::{
    Alias, BuiltinImage, DdsFacts, FileError, Image, ImageError, Loader, Size, functions,
    stand_in_path, tga,
};
use crate::diagnostic::Origin;
use crate::dialect::{Dialect, FileKind, FileRole};
use crate::files::{File, extension, has_extension, stem};
use crate::limits;

/// A file that an image is made from.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ImageFile {
    /// Where it was found.
    pub origin: Origin,
    /// Its width and height.
    pub size: Size,
    /// The size that the engine shrinks it to as it loads.
    pub loaded_size: Size,
    /// What its header says, if it is a `.dds` file.
    pub dds: Option<DdsFacts>,
    /// Whether it is known to hold all its pixels.
    is_whole: bool,
}

impl ImageFile {
    fn new(file: &File, opened: &Opened<'_>, dialect: Dialect) -> Self {
        let dds = opened.dds_facts();
        let loaded_size = if dialect.rules().images.resizes && dds.is_none() {
            functions::power_of_two_size(opened.size)
        } else {
            opened.size
        };
        Self {
            origin: file.origin.clone(),
            size: opened.size,
            loaded_size,
            dds,
            is_whole: opened.is_known_whole(),
        }
    }

    pub(crate) fn texels(&self) -> u64 {
        self.loaded_size.area()
    }

    /// Its size in words: `64x64`, or `96x64, shrunk to 64x64`.
    pub fn sizes(&self) -> String {
        if self.size == self.loaded_size {
            self.size.to_string()
        } else {
            format!("{}, shrunk to {}", self.size, self.loaded_size)
        }
    }
}

/// A picture, and the files that it was made from.
pub(super) struct Sourced<T> {
    pub picture: T,
    pub files: Vec<ImageFile>,
}

/// How much of a file is read.
#[derive(Clone, Copy)]
pub(super) enum Extent {
    Header,
    Whole,
}

/// Enough for the header of nearly every file.
const HEADER_BYTES: u64 = 4096;

/// The paths that the engine tries for a name, in order.
fn candidates(name: &str, loader: &Loader<'_>) -> Vec<String> {
    let dialect = loader.dialect;
    let rules = &dialect.rules().images;
    let name = Alias::of(name, dialect).map_or(name, |alias| alias.file);
    let name = name.to_ascii_lowercase();
    let stem = stem(&name);
    // `.tga` says nothing, since the engine adds it to a name that has no extension.
    let written = extension(&name).filter(|&written| written != "tga");

    // Whoever converts a picture means the very file.
    let written = written.filter(|_| !rules.ignores_written_extension || loader.reads_any_format);

    let mut paths = Vec::new();
    if let Some(written) = written
        && dialect.reads(FileRole::Image, &name)
    {
        paths.push(format!("{stem}.{written}"));
    }
    if written.is_none() || rules.always_falls_back {
        for extension in rules.extensions {
            let path = format!("{stem}.{extension}");
            if !paths.contains(&path) {
                paths.push(path);
            }
        }
    }
    if rules.dds.is_some_and(|dds| dds.serves_as_operand) {
        paths.extend(stand_in_path(stem, dialect));
    }
    paths
}

fn is_high_range(path: &str) -> bool {
    has_extension(path, "exr") || has_extension(path, "hdr")
}

impl Loader<'_> {
    /// The first of `paths` that is there.
    pub(super) fn first_of(
        &self,
        name: &str,
        paths: Vec<String>,
        extent: Extent,
    ) -> Result<File, ImageError> {
        let length = match extent {
            Extent::Header => HEADER_BYTES,
            Extent::Whole => u64::MAX,
        };
        for path in &paths {
            match self.files.read_start(path, length) {
                // The engine takes a TGA that declares no texels for one that is not there.
                Ok(Some(file)) if path.ends_with(".tga") && tga::is_empty(&file.bytes) => {}
                Ok(Some(file)) => return Ok(file),
                Ok(None) => {}
                Err(error) => {
                    return Err(ImageError::Refused {
                        path: path.clone(),
                        reason: FileError::unreadable(&error),
                    });
                }
            }
        }
        Err(ImageError::Missing {
            name: name.to_owned(),
            tried: paths,
        })
    }

    fn read_whole(&self, path: &str) -> Result<File, ImageError> {
        self.first_of(path, vec![path.to_owned()], Extent::Whole)
    }

    fn open<'f>(&self, file: &'f File) -> Result<Opened<'f>, ImageError> {
        Opened::new(file, self.dialect).map_err(|error| error.of(file))
    }

    pub(super) fn describe(&self, file: &File) -> Result<ImageFile, ImageError> {
        if FileRole::ConvertedImage.fits(&file.origin.path) {
            let size = Bimage::open(file).map_err(|error| error.of(file))?.size;
            return Ok(ImageFile {
                origin: file.origin.clone(),
                size,
                loaded_size: size,
                dds: None,
                is_whole: false,
            });
        }
        Ok(ImageFile::new(file, &self.open(file)?, self.dialect))
    }

    /// The plain image for `_white` or `_black`, if the name stands for a file that is missing.
    pub(super) fn in_place_of_missing(&self, name: &str) -> Option<BuiltinImage> {
        let alias = Alias::of(name, self.dialect)?;
        matches!(self.probe_file(name), Err(ImageError::Missing { .. })).then_some(alias.plain)
    }

    /// Finds the file for a name and reads its header only.
    pub(crate) fn probe_file(&self, name: &str) -> Result<ImageFile, ImageError> {
        self.probe_first(name, candidates(name, self))
    }

    /// A source file for a name among the game's own files, whether or not one of the base's comes
    /// before it.
    pub(crate) fn probe_own(&self, name: &str) -> Option<ImageFile> {
        let own = candidates(name, self)
            .iter()
            .filter_map(|path| self.files.read_start(path, HEADER_BYTES).ok().flatten())
            .find(|file| file.origin.layer == 0)?;
        self.describe(&own).ok().filter(|file| file.dds.is_none())
    }

    /// Reads the header of the file at exactly this path.
    pub(crate) fn probe_path(&self, path: &str) -> Result<ImageFile, ImageError> {
        self.probe_first(path, vec![path.to_owned()])
    }

    fn probe_first(&self, name: &str, paths: Vec<String>) -> Result<ImageFile, ImageError> {
        let file = self.first_of(name, paths, Extent::Header)?;
        let described = self.describe(&file);
        // A JPEG can keep its size behind a long comment or a thumbnail.
        if described.is_err() && (HEADER_BYTES..=limits::FILE_BYTES).contains(&file.size) {
            return self.describe(&self.read_whole(&file.origin.path)?);
        }
        described
    }

    /// Checks that a file that was [probed](Self::probe) holds all its pixels. A compressed one is
    /// read to its end.
    pub(crate) fn check_whole(&self, image: &ImageFile) -> Result<(), ImageError> {
        if image.is_whole {
            return Ok(());
        }
        let file = self.read_whole(&image.origin.path)?;
        let checked = if FileRole::ConvertedImage.fits(&file.origin.path) {
            Bimage::open(&file).and_then(|header| header.records(&file).map(drop))
        } else {
            self.open(&file)?.check_whole()
        };
        checked.map_err(|error| error.of(&file))
    }

    /// Finds the file for a name, and decodes it with `decode`.
    fn decode_file<T>(
        &self,
        name: &str,
        decode: impl FnOnce(&Opened<'_>) -> Result<T, FileError>,
    ) -> Result<Sourced<T>, ImageError> {
        let file = self.first_of(name, candidates(name, self), Extent::Whole)?;
        let opened = self.open(&file)?;
        let picture = decode(&opened).map_err(|error| error.of(&file))?;
        let described = ImageFile {
            is_whole: true,
            ..ImageFile::new(&file, &opened, self.dialect)
        };
        Ok(Sourced {
            picture,
            files: vec![described],
        })
    }

    /// A program's name, if it is nothing but an `.exr` or `.hdr` file. Functions work on bytes.
    pub(super) fn high_range_name<'n>(&self, node: &'n Node) -> Option<&'n str> {
        let name = node.as_file()?;
        let paths = candidates(name, self);
        // Most engines read no such file, and then nothing is looked for.
        if !paths.iter().any(|path| is_high_range(path)) {
            return None;
        }
        let file = self.first_of(name, paths, Extent::Header).ok()?;
        is_high_range(&file.origin.path).then_some(name)
    }

    /// The picture in the file for a name, with its whole range.
    pub(super) fn load_floats(&self, name: &str) -> Result<Sourced<FloatImage>, ImageError> {
        self.decode_file(name, |opened| opened.decode_floats())
    }

    fn load_exactly(&self, file: &File) -> Result<Sourced<Image>, ImageError> {
        let picture = Image::decode_any(file)?;
        let described = ImageFile {
            origin: file.origin.clone(),
            size: picture.size(),
            loaded_size: picture.size(),
            dds: None,
            is_whole: true,
        };
        let files = vec![described];
        Ok(Sourced { picture, files })
    }

    /// The image in any file that a name may mean. Without one, the error is the engine's.
    fn load_any_format(
        &self,
        name: &str,
        of_engine: ImageError,
    ) -> Result<Sourced<Image>, ImageError> {
        let kinds = FileKind::all().filter(|kind| kind.role == FileRole::Image);
        let extensions = kinds.map(|kind| kind.extension).chain(["jpeg", "dds"]);
        let mut paths = vec![name.to_owned()];
        paths.extend(extensions.map(|extension| format!("{name}.{extension}")));
        paths.extend(stand_in_path(name, self.dialect));
        match self.first_of(name, paths, Extent::Whole) {
            Ok(file) => self.load_exactly(&file),
            Err(_) => Err(of_engine),
        }
    }

    /// The image in the file for a name, at the size that the engine loads it.
    pub(super) fn load_file(&self, name: &str) -> Result<Sourced<Image>, ImageError> {
        if let Some(plain) = self.in_place_of_missing(name) {
            return Ok(Sourced {
                picture: plain.image(),
                files: Vec::new(),
            });
        }
        let Sourced { picture, files } = match self.decode_file(name, |opened| opened.decode()) {
            Err(error) if self.reads_any_format => return self.load_any_format(name, error),
            Ok(loaded) if self.reads_any_format && loaded.files[0].dds.is_some() => {
                return self.load_exactly(&self.read_whole(&loaded.files[0].origin.path)?);
            }
            loaded => loaded?,
        };
        let picture = functions::shrink(picture, files[0].loaded_size);
        Ok(Sourced { picture, files })
    }
}
