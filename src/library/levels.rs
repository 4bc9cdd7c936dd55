//! Levels: each file is read once, and a level is kept with the answers that it was made from.
//!
//! Invariant: a level is made again only if one of those answers differs. It asks a material for a
//! few facts and not for its text, so editing a number in one leaves the level as it is.

use std::sync::{Arc, Mutex};
use std::time::Duration;

use foldhash::{HashMap, HashSet};
use rayon::prelude::*;

use super::assets::path_key;
use super::graph::Node;
use super::{AssetError, Library, supplied};
use crate::decl::{EntityDef, ModelDef, Skin};
use crate::diagnostic::{Code, Diagnostic, Origin, Source, quote};
use crate::dialect::{DeclarationKind, Dialect, FileRole};
use crate::files::{self, Files};
use crate::map::{
    self, BuiltGeometry, Game, Geometry, Level, MapFile, MaterialFacts, ModelFailure, ProcFile,
    Solids,
};
use crate::mesh::Model;
use crate::{limits, sync};

/// Files that were copied or unpacked together differ in age by less than this.
const SAME_AGE: Duration = Duration::from_secs(2);

/// What a level's `.proc` came to.
#[derive(Clone)]
enum Compiled {
    /// It was not asked for.
    Unwanted,
    Missing,
    Broken(Arc<Diagnostic>),
    Read(Arc<ProcFile>),
}

/// The files of a level.
struct LevelFiles {
    map: Arc<MapFile>,
    compiled: Compiled,
    is_proc_older: bool,
}

impl LevelFiles {
    fn is_same(&self, other: &Self) -> bool {
        let has_same_proc = match (&self.compiled, &other.compiled) {
            (Compiled::Read(one), Compiled::Read(other)) => Arc::ptr_eq(one, other),
            (Compiled::Broken(one), Compiled::Broken(other)) => Arc::ptr_eq(one, other),
            (Compiled::Missing, Compiled::Missing) => true,
            (Compiled::Unwanted, Compiled::Unwanted) => true,
            _ => false,
        };
        has_same_proc
            && Arc::ptr_eq(&self.map, &other.map)
            && self.is_proc_older == other.is_proc_older
    }

    /// What there is to say about where the geometry comes from.
    fn finding(&self, path: &str) -> Option<Diagnostic> {
        const WHEN_BUILT: &str = "it has no portals, and highlights may differ from the game's";
        let proc = quote(format!("{path}.proc"));
        let note = match &self.compiled {
            Compiled::Broken(error) => return Some(Diagnostic::clone(error)),
            Compiled::Read(_) if self.is_proc_older => Diagnostic::new(
                Code::UncompiledMap,
                format!(
                    "{proc} is older than its `.map`, so brushes and patches may be out of date"
                ),
            )
            .hint("run `dmap`, or take the geometry from the `.map`"),
            Compiled::Read(_) => return None,
            Compiled::Missing | Compiled::Unwanted if !self.map.is_whole => return None,
            Compiled::Missing => Diagnostic::new(
                Code::UncompiledMap,
                format!("there is no {proc}, so the geometry is built from the `.map`"),
            )
            .note(WHEN_BUILT),
            Compiled::Unwanted => {
                Diagnostic::new(Code::UncompiledMap, "the geometry is built from the `.map`")
                    .note(WHEN_BUILT)
            }
        };
        Some(note)
    }
}

/// What a level has asked of its game, by the names as they were written.
#[derive(Default)]
struct Answers {
    is_preview_without_base: bool,
    entity_defs: HashMap<String, Option<Arc<EntityDef>>>,
    model_defs: HashMap<String, Option<Arc<ModelDef>>>,
    models: HashMap<String, Result<Arc<Model>, ModelFailure>>,
    skins: HashMap<String, Arc<Skin>>,
    materials: HashMap<String, MaterialFacts>,
    images: HashMap<String, bool>,
}

fn address<T>(value: &Option<Arc<T>>) -> Option<*const T> {
    value.as_ref().map(Arc::as_ptr)
}

impl Answers {
    fn still_hold(&self, library: &Library) -> bool {
        let index = library.index();
        let is_same_material = |(name, old): (&String, &MaterialFacts)| {
            // An implicit material is always the same, and making it again would take time.
            let is_implicit =
                !old.is_declared && index.find_listed(DeclarationKind::Material, name).is_none();
            is_implicit || *old == library.material_facts(name, self.is_preview_without_base)
        };
        let is_same_skin = |(name, old): (&String, &Arc<Skin>)| {
            let new = library.skin(name);
            new.remaps == old.remaps && new.place.is_some() == old.place.is_some()
        };
        let mut entity_defs = self.entity_defs.iter();
        let mut model_defs = self.model_defs.iter();
        let mut models = self.models.iter();
        let mut images = self.images.iter();
        entity_defs.all(|(name, old)| address(old) == address(&library.declared(name)))
            && model_defs.all(|(name, old)| address(old) == address(&library.declared(name)))
            && models.all(|(path, old)| {
                old.as_ref().map(Arc::as_ptr) == library.level_model(path).as_ref().map(Arc::as_ptr)
            })
            && self.skins.iter().all(is_same_skin)
            && self.materials.iter().all(is_same_material)
            && images.all(|(name, &old)| old == library.has_image(name))
    }
}

struct Asking<'a> {
    library: &'a Library,
    answers: Answers,
}

fn remembered<T: Clone>(known: &mut HashMap<String, T>, name: &str, ask: impl FnOnce() -> T) -> T {
    match known.get(name) {
        Some(answer) => answer.clone(),
        None => known.entry(name.to_owned()).or_insert(ask()).clone(),
    }
}

impl Game for Asking<'_> {
    fn dialect(&self) -> Dialect {
        self.library.dialect()
    }

    fn is_preview_without_base(&self) -> bool {
        self.answers.is_preview_without_base
    }

    fn entity_def(&mut self, name: &str) -> Option<Arc<EntityDef>> {
        let known = &mut self.answers.entity_defs;
        remembered(known, name, || self.library.declared(name))
    }

    fn model_def(&mut self, name: &str) -> Option<Arc<ModelDef>> {
        let known = &mut self.answers.model_defs;
        remembered(known, name, || self.library.declared(name))
    }

    fn model(&mut self, path: &str) -> Result<Arc<Model>, ModelFailure> {
        let known = &mut self.answers.models;
        remembered(known, path, || self.library.level_model(path))
    }

    fn skin(&mut self, name: &str) -> Arc<Skin> {
        remembered(&mut self.answers.skins, name, || self.library.skin(name))
    }

    fn material(&mut self, name: &str) -> MaterialFacts {
        let lacks_base = self.answers.is_preview_without_base;
        remembered(&mut self.answers.materials, name, || {
            self.library.material_facts(name, lacks_base)
        })
    }

    fn has_image(&mut self, name: &str) -> bool {
        let known = &mut self.answers.images;
        remembered(known, name, || self.library.has_image(name))
    }
}

/// A level, and what it was made from.
struct Kept {
    level: Arc<Level>,
    files: LevelFiles,
    built: Option<Arc<BuiltGeometry>>,
    answers: Answers,
}

#[derive(Clone, PartialEq, Eq, Hash)]
struct LevelKey {
    path: String,
    geometry: Geometry,
}

#[derive(Default)]
pub(super) struct Levels(Mutex<HashMap<LevelKey, Arc<Kept>>>);

impl Levels {
    /// Forgets the levels that nothing else holds.
    pub fn trim(&self) {
        sync::lock(&self.0).retain(|_, kept| Arc::strong_count(&kept.level) > 1);
    }
}

/// A map's text may be far longer than that of any other file.
pub(crate) fn read_map_text(
    files: &dyn Files,
    path: &str,
) -> Result<Option<Arc<Source>>, Box<Diagnostic>> {
    let source = files::read_source_up_to(files, path, limits::FILE_BYTES)?;
    match &source {
        Some(source) if files::is_utf16(source.text()) => {
            let message = format!("{} is saved as UTF-16, which no engine reads", quote(path));
            let place = source.origin().clone().place();
            Err(Box::new(Diagnostic::new(Code::BadMap, message).at(place)))
        }
        _ => Ok(source),
    }
}

fn is_older(one: &Origin, other: &Origin) -> bool {
    let modified = |origin: &Origin| origin.loose()?.metadata().ok()?.modified().ok();
    match (modified(one), modified(other)) {
        (Some(one), Some(other)) => other.duration_since(one).is_ok_and(|age| age > SAME_AGE),
        _ => false,
    }
}

impl Library {
    /// The map at a game path, with or without `.map` or `.proc`, as it stands when it starts. It
    /// never fails: what is missing or broken is reported, and the rest is there. No image is
    /// loaded.
    ///
    /// Asking again gives the same [`Arc`], until something changes that the level was made from.
    /// The meshes that are as they were then stay the same too.
    ///
    /// ```
    /// use idmtr::{Library, Options, files::Memory, map::Geometry};
    ///
    /// let files = Memory::default();
    /// let text = r#"Version 2
    ///     { "classname" "worldspawn" }
    ///     { "classname" "light" "origin" "0 0 64" }"#;
    /// files.insert("maps/room.map", text.as_bytes());
    /// let library = Library::new(files, Options::default());
    /// let level = library.level("maps/room", Geometry::Compiled);
    /// assert!(level.is_whole);
    /// assert_eq!(level.lights[0].transform.w_axis.z, 64.0);
    /// ```
    pub fn level(&self, path: &str, geometry: Geometry) -> Arc<Level> {
        let mut path = path_key(path);
        if FileRole::Map.fits(&path) {
            path.truncate(files::stem(&path).len());
        }
        let key = LevelKey { path, geometry };
        let earlier = sync::lock(&self.levels.0).get(&key).cloned();
        let files = self.level_files(&key);
        if let Some(earlier) = &earlier
            && earlier.files.is_same(&files)
            && earlier.answers.still_hold(self)
        {
            return Arc::clone(&earlier.level);
        }
        let kept = self.make_level(&key.path, files, earlier.as_deref());
        let level = Arc::clone(&kept.level);
        sync::lock(&self.levels.0).insert(key, Arc::new(kept));
        level
    }

    fn level_files(&self, key: &LevelKey) -> LevelFiles {
        let map = self.map_file(format!("{}.map", key.path));
        let compiled = match key.geometry {
            Geometry::Compiled => self.proc_file(format!("{}.proc", key.path)),
            Geometry::Source => Compiled::Unwanted,
        };
        let is_proc_older = match &compiled {
            Compiled::Read(proc) => is_older(&proc.origin, map.source.origin()),
            _ => false,
        };
        LevelFiles {
            map,
            compiled,
            is_proc_older,
        }
    }

    fn map_file(&self, path: String) -> Arc<MapFile> {
        let node = Node::MapFile(path.clone());
        self.cache.get_infallible(&node, &self.files, |files| {
            let error = match read_map_text(files, &path) {
                Ok(Some(source)) => return MapFile::read(source),
                Ok(None) => Diagnostic::new(Code::BadMap, format!("cannot find {}", quote(&path))),
                Err(error) => *error,
            };
            let nothing = Source::new(Origin::named(&path), []);
            MapFile::failed(nothing, error)
        })
    }

    fn proc_file(&self, path: String) -> Compiled {
        let node = Node::MapFile(path.clone());
        let read = self.cache.get(&node, &self.files, |files| {
            let broken = |error: Box<Diagnostic>| Compiled::Broken(error.into());
            let source = read_map_text(files, &path).map_err(broken)?;
            ProcFile::read(&source.ok_or(Compiled::Missing)?).map_err(broken)
        });
        read.map_or_else(|failure| failure, Compiled::Read)
    }

    fn make_level(&self, path: &str, files: LevelFiles, earlier: Option<&Kept>) -> Kept {
        let map = &files.map;
        let mut game = Asking {
            library: self,
            answers: Answers::default(),
        };
        // Every base game declares the class of the world.
        let lacks_base = game.entity_def("worldspawn").is_none();
        game.answers.is_preview_without_base = self.supply_missing && lacks_base;

        let is_file = |name: &&str| FileRole::Model.fits(name);
        let models: HashSet<_> = map.models().filter(is_file).collect();
        let models = Vec::from_iter(models);
        models.par_iter().for_each(|path| _ = self.model(path));

        let mut built = None;
        let solids = match &files.compiled {
            Compiled::Read(proc) => Solids::Compiled(proc),
            _ => Solids::Built(built.insert(build(map, &mut game, earlier))),
        };
        let mut level = map::spawn(map, solids, &mut game);
        level.path = path.to_owned();
        level.is_whole &= !matches!(files.compiled, Compiled::Broken(_));
        if let Some(finding) = files.finding(path) {
            level.diagnostics.insert(map.errors.len(), finding);
        }
        Kept {
            level: Arc::new(level),
            files,
            built,
            answers: game.answers,
        }
    }

    fn material_facts(&self, name: &str, is_preview_without_base: bool) -> MaterialFacts {
        let mut material = self.material(name);
        let is_supplied = material.place.is_none() && self.is_supplied_material(&material.name);
        if is_supplied {
            material = supplied::studio(self.dialect()).material(name);
        }
        MaterialFacts {
            is_supplied,
            ..MaterialFacts::of(&material, is_preview_without_base)
        }
    }

    fn level_model(&self, path: &str) -> Result<Arc<Model>, ModelFailure> {
        // The name of a declaration that is not there needs no look at the disk.
        if files::extension(path).is_none() {
            return Err(ModelFailure::Missing);
        }
        self.model(path).map_err(|error| match error {
            AssetError::Missing(_) => ModelFailure::Missing,
            other => ModelFailure::Broken(other.to_string()),
        })
    }

    fn has_image(&self, name: &str) -> bool {
        let mut extensions = self.dialect().rules().images.extensions.iter();
        extensions.any(|extension| files::exists(&self.files, &format!("{name}.{extension}")))
    }
}

/// The surfaces of a map's brushes and patches, with as much of the earlier ones as still holds.
fn build(map: &Arc<MapFile>, game: &mut dyn Game, earlier: Option<&Kept>) -> Arc<BuiltGeometry> {
    let built = earlier.and_then(|earlier| earlier.built.as_ref());
    let is_same_file = earlier.is_some_and(|earlier| Arc::ptr_eq(&earlier.files.map, map));
    match built {
        Some(built) if is_same_file && built.is_current(game) => Arc::clone(built),
        _ => Arc::new(BuiltGeometry::new(map, game, built.map(Arc::as_ref))),
    }
}
