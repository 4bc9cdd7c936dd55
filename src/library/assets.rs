//! Textures, programs, videos and models: loaded on first use, and kept until their files change.

use std::collections::BTreeSet;
use std::io;
use std::sync::Arc;

use super::Library;
use super::graph::Node;
use crate::arb::{Program, ShaderStage};
use crate::diagnostic::{Code, Diagnostic, Severity, Source, quote};
use crate::dialect::{DdsLayout, Dialect};
use crate::files::{self, File, Files};
use crate::image::{self, ImageError, ImageFile, MegaError, MegaTexture, Texture};
use crate::material::{ImageRef, Usage};
use crate::mesh::{Model, ModelError};
use crate::video::{Video, VideoError};
use crate::{limits, sync};

/// Why an asset cannot be used.
#[derive(Clone, Debug, thiserror::Error)]
#[non_exhaustive]
pub enum AssetError {
    /// There is no file at this path.
    #[error("cannot find {}", quote(.0))]
    Missing(String),
    /// The file is there, but reading it failed.
    #[error("cannot read {}: {cause}", quote(path))]
    Unreadable {
        /// The file.
        path: String,
        /// Why it failed.
        cause: Arc<io::Error>,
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
    /// The mega texture at this path cannot be used.
    #[error("cannot load {}: {}", quote(.0), .1)]
    Mega(String, MegaError),
    /// The model at this path cannot be used.
    #[error("cannot load {}: {}", quote(.0), .1)]
    Model(String, ModelError),
}

impl AssetError {
    /// The finding for a mega texture that has failed so.
    pub(crate) fn of_mega_texture(&self) -> Diagnostic {
        let code = match self {
            Self::Missing(_) => Code::MissingImage,
            _ => Code::BadImage,
        };
        Diagnostic::new(code, self.to_string()).note("the game draws its default material")
    }

    pub(crate) fn unreadable(path: &str, cause: io::Error) -> Self {
        Self::Unreadable {
            path: path.to_owned(),
            cause: Arc::new(cause),
        }
    }
}

fn read(files: &dyn Files, path: &str) -> Result<File, AssetError> {
    files
        .read(path)
        .map_err(|cause| AssetError::unreadable(path, cause))?
        .ok_or_else(|| AssetError::Missing(path.to_owned()))
}

/// A path's key. One that the engine refuses stays as it is, to be named in the error.
pub(super) fn path_key(path: &str) -> String {
    files::key(path).unwrap_or_else(|| path.to_owned())
}

pub(crate) fn program_path(file: &str) -> String {
    path_key(&format!("glprogs/{file}"))
}

/// A path in `glprogs/` as a material names it.
pub(super) fn within_glprogs(path: &str) -> &str {
    path.split_once('/').map_or(path, |(_, within)| within)
}

/// As in `idCinematicLocal::InitFromFile`, a name with no folder is looked for in `video/`.
pub(crate) fn video_path(file: &str) -> String {
    if file.contains(['/', '\\']) {
        path_key(file)
    } else {
        path_key(&format!("video/{file}"))
    }
}

pub(crate) fn mega_path(name: &str) -> String {
    path_key(&format!("megaTextures/{}.mega", files::stem(name)))
}

/// Equal for the uses of an image that share a texture.
pub(super) fn texture_key(image: &ImageRef, dialect: Dialect) -> ImageRef {
    let rules = &dialect.rules().images;
    let usage = match image.usage {
        Usage::Bump => Usage::Bump,
        Usage::Specular | Usage::Diffuse if rules.stores_by_use || rules.bimage.is_some() => {
            image.usage
        }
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

fn load_program(files: &dyn Files, path: &str, stage: ShaderStage) -> Result<Program, AssetError> {
    let file = read(files, path)?;
    if file.bytes.len() as u64 > limits::TEXT_BYTES {
        let cause = files::too_large(limits::TEXT_BYTES);
        return Err(AssetError::unreadable(path, cause));
    }
    let source = Source::new(file.origin, file.bytes);
    let program = Program::parse(&source, stage).map_err(AssetError::Program)?;
    // The engine cuts the text at the first `END`, and the driver refuses what is left.
    let mut warnings = program.warnings(None).into_iter();
    match warnings.find(|warning| warning.code == Code::EarlyEnd) {
        Some(cut) => Err(AssetError::Program(vec![
            cut.with_severity(Severity::Error),
        ])),
        None => Ok(program),
    }
}

impl Library {
    /// The texture for one use of an image, with its mip levels.
    pub fn texture(&self, image: &ImageRef) -> Result<Arc<Texture>, AssetError> {
        let dialect = self.dialect();
        if let Some(texture) = image::builtin(&image.name, dialect)
            && image::Alias::of(&image.name, dialect).is_none()
        {
            return Ok(Arc::clone(texture));
        }
        let node = Node::Texture(texture_key(image, dialect));
        self.cache.get(&node, &self.files, |files| {
            Ok(self
                .loader_of(files)
                .texture(&texture_key(image, dialect))?)
        })
    }

    /// One program of a file in `glprogs/`, as the engine reads it.
    pub fn program(&self, file: &str, stage: ShaderStage) -> Result<Arc<Program>, AssetError> {
        let path = program_path(file);
        let node = Node::Program(path.clone(), stage);
        self.cache.get(&node, &self.files, |files| {
            Ok(self.with_shown_temporary(file, load_program(files, &path, stage)?))
        })
    }

    /// The text of a file in `glprogs/`, whether or not it holds a valid program.
    pub fn program_source(&self, file: &str) -> Option<Arc<Source>> {
        let file = self
            .files
            .read_start(&program_path(file), limits::TEXT_BYTES)
            .ok()??;
        Some(Source::new(file.origin, file.bytes))
    }

    /// A RoQ video. As in the engine, a name with no folder is looked for in `video/`.
    pub fn video(&self, file: &str) -> Result<Arc<Video>, AssetError> {
        let path = video_path(file);
        let node = Node::Video(path.clone());
        self.cache.get(&node, &self.files, |files| {
            let file = read(files, &path)?;
            Video::open(file.bytes).map_err(|error| AssetError::Video(path.clone(), error))
        })
    }

    /// The mega texture that a stage names.
    pub fn mega_texture(&self, name: &str) -> Result<Arc<MegaTexture>, AssetError> {
        let path = mega_path(name);
        let node = Node::MegaTexture(path.clone());
        self.cache.get(&node, &self.files, |files| {
            let file = read(files, &path)?;
            MegaTexture::open(file.bytes).map_err(|error| AssetError::Mega(path.clone(), error))
        })
    }

    /// The model at a game path.
    pub fn model(&self, path: &str) -> Result<Arc<Model>, AssetError> {
        let path = path_key(path);
        let node = Node::Model(path.clone());
        self.cache.get(&node, &self.files, |files| {
            let file = read(files, &path)?;
            Model::read_as(self.dialect(), &path, &file.bytes, &self.folder_names())
                .map_err(|error| AssetError::Model(path.clone(), error))
        })
    }

    /// The model at a game path, as a bake traces it.
    pub fn high_model(&self, path: &str) -> Result<Arc<Model>, AssetError> {
        let path = path_key(path);
        let node = Node::HighModel(path.clone());
        self.cache.get(&node, &self.files, |files| {
            let file = read(files, &path)?;
            Model::read_for_baking(&path, &file.bytes)
                .map_err(|error| AssetError::Model(path.clone(), error))
        })
    }

    /// What `make` finds in the file at a path. It is kept until that file changes.
    pub(crate) fn digest<T: Send + Sync + 'static>(
        &self,
        path: &str,
        make: impl Fn(&dyn Files) -> T,
    ) -> Arc<T> {
        let node = Node::Digest(path_key(path));
        self.cache
            .get_infallible(&node, &self.files, |files| make(files))
    }

    /// The names of the game folders, after which the game path starts in a path on disk.
    pub(crate) fn folder_names(&self) -> Vec<String> {
        let roots = self.files.roots();
        let opened = roots.iter().filter_map(|root| root.file_name()?.to_str());
        let base = self.dialect().rules().base_folder;
        opened.chain([base]).map(str::to_owned).collect()
    }

    /// Frees the levels, loaded materials, textures, videos and models that nothing else holds.
    /// Changes to them are still reported.
    pub fn trim(&self) {
        // Each holds those after it.
        self.levels.trim();
        self.cache.trim(|node| matches!(node, Node::MapFile(_)));
        self.cache
            .trim(|node| matches!(node, Node::Surface(_) | Node::Light(_)));
        self.cache
            .trim(|node| matches!(node, Node::Gui(..) | Node::Particle(_)));
        self.cache
            .trim(|node| matches!(node, Node::Part(_) | Node::Outline(_)));
        self.cache.trim(|node| {
            matches!(
                node,
                Node::Texture(_)
                    | Node::Video(_)
                    | Node::MegaTexture(_)
                    | Node::Model(_)
                    | Node::HighModel(_)
            )
        });
    }

    pub(crate) fn trim_videos(&self) {
        self.cache.trim(|node| matches!(node, Node::Video(_)));
    }

    /// Checks that an image's file holds all its pixels. The answer is kept until the file changes.
    pub(crate) fn check_whole(&self, file: &ImageFile) -> Result<(), ImageError> {
        let key = path_key(&file.origin.path);
        if let Some(known) = sync::lock(&self.wholeness).get(&key) {
            return known.clone();
        }
        let generation = self.cache.generation();
        let result = self.image_loader().check_whole(file);
        let mut known = sync::lock(&self.wholeness);
        if generation == self.cache.generation() {
            known.insert(key, result.clone());
        }
        result
    }

    pub(super) fn forget_wholeness(&self, paths: &BTreeSet<String>) {
        let mut known = sync::lock(&self.wholeness);
        for path in paths {
            let entries = files::entries_within(&known, path);
            let keys: Vec<_> = entries.map(|(key, _)| key.clone()).collect();
            for key in keys {
                known.remove(&key);
            }
        }
    }

    /// The `.dds` file that is there for a flat image, whether or not idmtr takes it.
    pub(crate) fn probe_stand_in(&self, name: &str) -> Option<Result<ImageFile, ImageError>> {
        // Most games have no such folder, and then nothing need be looked for.
        let layout = self.dialect().rules().images.dds?.layout;
        if matches!(layout, DdsLayout::Folder(_)) && !self.has_top_folder("dds") {
            return None;
        }
        self.image_loader().probe_stand_in(name)
    }
}
