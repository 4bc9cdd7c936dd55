//! Textures, programs, videos and models: loaded on first use, and kept until their files change.

use std::sync::{Arc, Mutex};

use super::Library;
use super::cache::Cache;
use crate::arb::{Program, ShaderStage};
use crate::diagnostic::{Code, Diagnostic, Source, closest, quote};
use crate::files::{self, File, Files};
use crate::image::{self, ImageError, Loader, Texture};
use crate::material::{ImageRef, Usage};
use crate::mesh::{Model, ModelError};
use crate::sync;
use crate::syntax::Dialect;
use crate::video::{Video, VideoError};

/// Why an asset cannot be used.
#[derive(Clone, Debug, thiserror::Error)]
#[non_exhaustive]
pub enum AssetError {
    /// There is no file at this path.
    #[error("cannot find {}", quote(.0))]
    Missing(String),
    /// The file is there, but reading it failed.
    #[error("cannot read {}: {reason}", quote(path))]
    Unreadable {
        /// The file.
        path: String,
        /// What the system said.
        reason: String,
    },
    /// An image cannot be loaded.
    #[error(transparent)]
    Image(#[from] ImageError),
    /// An ARB program does not compile. There is at least one diagnostic.
    #[error("{}", .0.first().map(ToString::to_string).unwrap_or_default())]
    Program(Vec<Diagnostic>),
    /// The video at this path cannot be played.
    #[error("cannot play {}: {}", quote(.0), .1)]
    Video(String, VideoError),
    /// The model at this path cannot be used.
    #[error("cannot load {}: {}", quote(.0), .1)]
    Model(String, ModelError),
}

/// Names, each after its lower-case form without an extension, in the order of those.
type Listing = [(String, String)];

#[derive(Default)]
pub(super) struct Caches {
    pub textures: Cache<ImageRef, Texture>,
    pub programs: Cache<(String, ShaderStage), Program>,
    pub videos: Cache<String, Video>,
    pub models: Cache<String, Model>,
    /// For did-you-mean: the folders (with `true`) or the files in a folder.
    pub listings: Mutex<foldhash::HashMap<(String, bool), Arc<Listing>>>,
}

fn read(files: &dyn Files, path: &str) -> Result<File, AssetError> {
    let file = files
        .read(path)
        .map_err(|error| AssetError::Unreadable { path: path.to_owned(), reason: error.to_string() })?;
    file.ok_or_else(|| AssetError::Missing(path.to_owned()))
}

fn key(path: &str) -> String {
    files::key(path).unwrap_or_else(|| path.to_owned())
}

/// Equal for the uses of an image that share a texture.
pub(super) fn texture_key(image: &ImageRef) -> ImageRef {
    // Of all usages, only that of a bump image changes the texels.
    let usage = if image.usage == Usage::Bump { Usage::Bump } else { Usage::Default };
    ImageRef {
        cube: image.cube,
        filter: image.filter,
        wrap: image.wrap,
        usage,
        ..ImageRef::named(image.name.to_ascii_lowercase())
    }
}

impl Library {
    /// The texture for one use of an image, with its mip levels.
    pub fn texture(&self, image: &ImageRef) -> Result<Arc<Texture>, AssetError> {
        if let Some(texture) = image::builtin(&image.name, self.dialect()) {
            return Ok(Arc::clone(texture));
        }
        let key = texture_key(image);
        self.caches.textures.get(
            &key,
            &self.files,
            |files| Ok(Loader { files, dialect: self.dialect() }.texture(&key)?),
        )
    }

    /// One program of a file in `glprogs/`, as the engine reads it.
    pub fn program(&self, file: &str, stage: ShaderStage) -> Result<Arc<Program>, AssetError> {
        let path = key(&format!("glprogs/{file}"));
        self.caches.programs.get(&(path.clone(), stage), &self.files, |files| {
            let File { origin, bytes, .. } = read(files, &path)?;
            if bytes.len() as u64 > crate::limits::TEXT_BYTES {
                return Err(AssetError::Unreadable {
                    path: path.clone(),
                    reason: files::too_large(crate::limits::TEXT_BYTES).to_string(),
                });
            }
            let program = Program::parse(&Source::new(origin, bytes), stage).map_err(AssetError::Program)?;
            match program.warnings(None).into_iter().find(|warning| warning.code == Code::EarlyEnd) {
                Some(cut) => {
                    Err(AssetError::Program(vec![Diagnostic { severity: crate::diagnostic::Severity::Error, ..cut }]))
                }
                None => Ok(program),
            }
        })
    }

    /// A RoQ video. As in the engine, a name with no folder is looked for in `video/`.
    pub fn video(&self, file: &str) -> Result<Arc<Video>, AssetError> {
        let path = key(&if file.contains(['/', '\\']) { file.to_owned() } else { format!("video/{file}") });
        self.caches.videos.get(&path, &self.files, |files| {
            Video::open(read(files, &path)?.bytes).map_err(|error| AssetError::Video(path.clone(), error))
        })
    }

    /// The video of a stage, or why the game shows black. `None` for a format that only later engines play.
    pub(crate) fn stage_video(&self, file: &str) -> Option<Result<Arc<Video>, Box<Diagnostic>>> {
        let explain = |error: AssetError| {
            let code = if matches!(error, AssetError::Missing(_)) { Code::MissingVideo } else { Code::BadVideo };
            let finding = Diagnostic::new(code, error.to_string()).note("the game shows black");
            Box::new(finding.hint("check the path; videos are RoQ files"))
        };
        (self.dialect() == Dialect::Doom3 || files::has_extension(file, "roq"))
            .then(|| self.video(file).map_err(explain))
    }

    /// The model at a game path.
    pub fn model(&self, path: &str) -> Result<Arc<Model>, AssetError> {
        let path = key(path);
        self.caches.models.get(&path, &self.files, |files| {
            let folders: Vec<_> =
                self.files.roots().iter().filter_map(|root| Some(root.file_name()?.to_str()?.to_owned())).collect();
            Model::read(&path, &read(files, &path)?.bytes, &folders)
                .map_err(|error| AssetError::Model(path.clone(), error))
        })
    }

    /// Frees the textures, videos and models that nothing else holds. Changes to them are still reported.
    pub fn trim(&self) {
        self.caches.textures.trim();
        self.caches.videos.trim();
        self.caches.models.trim();
    }

    /// The path of the file that `path` most likely misspells, ignoring extensions.
    pub fn suggest_path(&self, path: &str) -> Option<String> {
        let mut found = String::new();
        let parts: Vec<_> = path.split('/').collect();
        for (index, part) in parts.iter().enumerate() {
            let is_folder = index + 1 < parts.len();
            let stem = |name: &str| if is_folder { name } else { files::stem(name) }.to_ascii_lowercase();
            let list = || {
                let entries = self.files.list(&found).into_iter().filter(|entry| entry.is_folder == is_folder);
                let mut names: Vec<_> = entries.map(|entry| (stem(&entry.name), entry.name)).collect();
                names.sort();
                names.into()
            };
            let names =
                Arc::clone(sync::lock(&self.caches.listings).entry((found.clone(), is_folder)).or_insert_with(list));
            let (wanted, find) =
                (stem(part), |wanted: &str| names.binary_search_by(|(stem, _)| stem.as_str().cmp(wanted)).ok());
            let name = &names
                [find(&wanted).or_else(|| find(closest(&wanted, names.iter().map(|(stem, _)| stem.as_str()))?))?]
            .1;
            found = if found.is_empty() { name.clone() } else { format!("{found}/{name}") };
        }
        Some(found)
    }

    /// Words an image's failure as a diagnostic, with the likely fix. It has no place yet.
    pub fn explain_image_error(&self, error: &ImageError) -> Diagnostic {
        let black = format!("{} draws `_default`, which is black", self.dialect().title());
        let (name, tried) = match error {
            ImageError::Missing { name, tried } => (name, tried),
            ImageError::OverLimit => return Diagnostic::new(Code::OverLimit, error.to_string()),
            _ => return Diagnostic::new(Code::BadImage, error.to_string()).note(black),
        };
        let missing = Diagnostic::new(Code::MissingImage, error.to_string());
        let missing = if tried.is_empty() {
            missing.note("the engine does not read files with that extension")
        } else {
            missing.note(format!("looked for {}", tried.join(", ")))
        };
        let stem = |path: &str| files::stem(path).to_ascii_lowercase();
        let finding = match self.suggest_path(name) {
            Some(path) if stem(&path) != stem(name) => missing.suggest(Some(&stem(&path))),
            Some(path) if self.image_loader().probe(&ImageRef::named(path.as_str())).iter().all(Result::is_ok) => {
                missing.suggest(Some(&path))
            }
            Some(path) => {
                let message = format!("{} cannot load {}", self.dialect().title(), quote(&path));
                Diagnostic::new(Code::BadImage, message)
                    .note("it does not read files of that type from there")
                    .hint("save the image as a TGA of 24 or 32 bits")
            }
            None => missing.suggest(closest(name, image::builtin_names(self.dialect()))),
        };
        finding.note(black)
    }
}
