//! Textures, programs, videos and models: loaded on first use, and kept until their files change.

use std::sync::{Arc, Mutex};

use super::Library;
use super::cache::Cache;
use super::suggest::Listings;
use crate::arb::{Program, ShaderStage};
use crate::diagnostic::{Code, Diagnostic, Source, quote};
use crate::dialect::DdsLayout;
use crate::files::{self, File, Files};
use crate::image::{self, ImageError, ImageFile, Loader, Texture};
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

#[derive(Default)]
pub(super) struct Caches {
    pub textures: Cache<ImageRef, Texture>,
    pub programs: Cache<(String, ShaderStage), Program>,
    pub videos: Cache<String, Video>,
    pub models: Cache<String, Model>,
    pub listings: Listings,
    /// Whether each image file that has been read to its end was whole, by key.
    pub wholeness: Mutex<foldhash::HashMap<String, Result<(), ImageError>>>,
}

fn read(files: &dyn Files, path: &str) -> Result<File, AssetError> {
    let file = files.read(path).map_err(|error| AssetError::Unreadable {
        path: path.to_owned(),
        reason: error.to_string(),
    })?;
    file.ok_or_else(|| AssetError::Missing(path.to_owned()))
}

fn key(path: &str) -> String {
    files::key(path).unwrap_or_else(|| path.to_owned())
}

/// As in the engine, a name with no folder is looked for in `video/`.
pub(super) fn video_path(file: &str) -> String {
    key(&if file.contains(['/', '\\']) {
        file.to_owned()
    } else {
        format!("video/{file}")
    })
}

/// Equal for the uses of an image that share a texture.
pub(super) fn texture_key(image: &ImageRef, dialect: Dialect) -> ImageRef {
    let usage = match image.usage {
        Usage::Bump => Usage::Bump,
        Usage::Specular if dialect.rules().images.has_rmao => Usage::Specular,
        // The other usages change no texel.
        _ => Usage::Default,
    };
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
        let key = texture_key(image, self.dialect());
        self.caches.textures.get(&key, &self.files, |files| {
            Ok(Loader {
                files,
                dialect: self.dialect(),
            }
            .texture(&key)?)
        })
    }

    /// One program of a file in `glprogs/`, as the engine reads it.
    pub fn program(&self, file: &str, stage: ShaderStage) -> Result<Arc<Program>, AssetError> {
        let path = key(&format!("glprogs/{file}"));
        self.caches
            .programs
            .get(&(path.clone(), stage), &self.files, |files| {
                let File { origin, bytes, .. } = read(files, &path)?;
                if bytes.len() as u64 > crate::limits::TEXT_BYTES {
                    return Err(AssetError::Unreadable {
                        path: path.clone(),
                        reason: files::too_large(crate::limits::TEXT_BYTES).to_string(),
                    });
                }
                let program = Program::parse(&Source::new(origin, bytes), stage)
                    .map_err(AssetError::Program)?;
                match program
                    .warnings(None)
                    .into_iter()
                    .find(|warning| warning.code == Code::EarlyEnd)
                {
                    Some(cut) => Err(AssetError::Program(vec![Diagnostic {
                        severity: crate::diagnostic::Severity::Error,
                        ..cut
                    }])),
                    None => Ok(program),
                }
            })
    }

    /// A RoQ video. As in the engine, a name with no folder is looked for in `video/`.
    pub fn video(&self, file: &str) -> Result<Arc<Video>, AssetError> {
        let path = video_path(file);
        self.caches.videos.get(&path, &self.files, |files| {
            Video::open(read(files, &path)?.bytes)
                .map_err(|error| AssetError::Video(path.clone(), error))
        })
    }

    /// Checks that an image's file holds all its pixels. The answer is kept until the file changes.
    pub(crate) fn check_whole(&self, file: &ImageFile) -> Result<(), ImageError> {
        let key = key(&file.origin.path);
        if let Some(known) = sync::lock(&self.caches.wholeness).get(&key) {
            return known.clone();
        }
        let refreshes = self.refresh_count();
        let result = self.image_loader().check_whole(file);
        let mut known = sync::lock(&self.caches.wholeness);
        if refreshes == self.refresh_count() {
            known.insert(key, result.clone());
        }
        result
    }

    /// The model at a game path.
    pub fn model(&self, path: &str) -> Result<Arc<Model>, AssetError> {
        let path = key(path);
        self.caches.models.get(&path, &self.files, |files| {
            let roots = self.files.roots();
            let opened = roots.iter().filter_map(|root| root.file_name()?.to_str());
            let folders: Vec<_> = opened
                .chain([self.dialect().rules().base_folder])
                .map(str::to_owned)
                .collect();
            Model::read_as(self.dialect(), &path, &read(files, &path)?.bytes, &folders)
                .map_err(|error| AssetError::Model(path.clone(), error))
        })
    }

    /// Frees the textures, videos and models that nothing else holds. Changes to them are still reported.
    pub fn trim(&self) {
        self.caches.textures.trim();
        self.trim_videos();
        self.caches.models.trim();
    }

    pub(crate) fn trim_videos(&self) {
        self.caches.videos.trim();
    }

    /// The `.dds` file that is there for a flat image, whether or not idmtr takes it.
    pub(crate) fn probe_stand_in(&self, name: &str) -> Option<Result<ImageFile, ImageError>> {
        // Most games have no such folder, and then nothing need be looked for.
        let in_own_folder = matches!(
            self.dialect().rules().images.dds?.layout,
            DdsLayout::Folder(_)
        );
        if in_own_folder && !self.has_top_folder("dds") {
            return None;
        }
        self.image_loader().probe_stand_in(name)
    }
}
