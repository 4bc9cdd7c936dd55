//! How the workbench opens a scene file, and follows its saves.

use std::path::{Path, PathBuf};

use idmtr::Library;
use idmtr::files::find_game_folder;
use idmtr::scene::{Exhibit, ExhibitKind, Scene, SceneObject};

use super::preview::SceneFile;
use super::workbench::Workbench;
use crate::config::{self, read_scene};
use crate::entry::is_of_studio;
use crate::game::{game_path, has_extension};

pub fn is_scene_file(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default();
    has_extension(path, &["toml"]) && !name.eq_ignore_ascii_case(config::FILE_NAME)
}

/// The game that a scene file lies in: at its top, in its `scenes/`, or among its own files.
pub fn game_around(path: &Path) -> Option<PathBuf> {
    let path = std::path::absolute(path).ok()?;
    let mut folder = path.parent()?;
    if folder
        .file_name()
        .is_some_and(|name| name.eq_ignore_ascii_case("scenes"))
    {
        folder = folder.parent()?;
    }
    find_game_folder(folder)
}

pub fn read(path: &Path) -> anyhow::Result<SceneFile> {
    let mut scene = read_scene(path)?;
    let path = std::path::absolute(path)?;
    // The scene may be saved again in another folder.
    for mesh in scene.objects.iter_mut().filter_map(|it| it.mesh.as_mut()) {
        *mesh = path.parent().unwrap_or(&path).join(&*mesh);
    }
    Ok(SceneFile {
        path,
        scene,
        is_broken: false,
    })
}

/// The material, particle or GUI that an object shows.
fn shown_by(object: &SceneObject, library: &Library) -> Option<String> {
    match (&object.material, &object.model) {
        (Some(material), _) if is_of_studio(material) => object.gui.clone(),
        (Some(material), _) => Some(material.clone()),
        (None, Some(model)) if ExhibitKind::of(model) == ExhibitKind::Particle => {
            Some(model.clone())
        }
        (None, model) => {
            let model = library.model(model.as_ref()?).ok()?;
            Some(model.surfaces.first()?.material.clone())
        }
    }
}

/// What a scene is about: the first thing in it that is not the studio's own.
fn subject_of(scene: &Scene, library: &Library) -> Option<String> {
    let of_objects = scene.objects.iter().filter_map(|it| shown_by(it, library));
    let of_decals = scene.decals.iter().map(|decal| decal.material.clone());
    let of_lights = scene.lights.iter().filter_map(|it| it.material.clone());
    let mut names = of_objects.chain(of_decals).chain(of_lights);
    names.find(|name| !is_of_studio(name))
}

impl Workbench {
    /// Shows a scene in the game that is open.
    pub fn open_scene(&mut self, file: SceneFile) -> anyhow::Result<()> {
        let game = &self.session.game;
        let map = file.scene.map.as_ref();
        let level = map.map(|path| game.level(path, file.scene.map_geometry));
        let level = level.transpose()?;
        let name = subject_of(&file.scene, &game.library);
        let subject = Exhibit::named(&game.library, name.as_deref().unwrap_or("_default"));
        self.preview.open_file(file, level, &subject);
        self.subject.material = subject.name();
        self.ui.browser.reveals_selection = true;
        if name.is_none() {
            self.pick_ahead();
        }
        self.watch_scene_file();
        Ok(())
    }

    /// Has the scene file that is open watched, with its meshes.
    pub fn watch_scene_file(&self) {
        if let Some(file) = &self.preview.file {
            for path in file.meshes().chain([&file.path]) {
                self.session.workers.watch_also(path.clone());
            }
        }
    }

    /// Shows the scene file that is open as it is on disk now. After a bad save, the last good
    /// scene stays.
    pub fn follow_scene_file(&mut self) {
        let Some(file) = &self.preview.file else {
            return;
        };
        let was_broken = file.is_broken;
        if file.meshes().next().is_some() {
            self.session.forget_request();
        }
        let old = file.scene.clone();
        let followed = read(&file.path).and_then(|new| self.change_scene(&old, new));
        if let Some(file) = &mut self.preview.file {
            file.is_broken = followed.is_err();
        }
        match followed {
            Err(error) => self.ui.show_error(&error),
            Ok(()) if was_broken => self.ui.notice = None,
            Ok(()) => {}
        }
    }

    /// The user's camera and clock stay, unless the file has other ones than it had.
    fn change_scene(&mut self, old: &Scene, new: SceneFile) -> anyhow::Result<()> {
        if new.scene == *old {
            return Ok(());
        }
        let keeps_camera = new.scene.camera == old.camera;
        let keeps_clock = new.scene.time == old.time;
        let Scene { camera, time, .. } = self.preview.scene;
        let is_playing = self.preview.clock.is_playing;
        self.open_scene(new)?;
        if keeps_camera {
            self.preview.scene.camera = camera;
        }
        if keeps_clock {
            self.preview.scene.time = time;
            self.preview.clock.is_playing = is_playing;
        }
        Ok(())
    }

    /// The game that a scene file lies in, unless that is the one that is open.
    fn other_game_of(&self, path: &Path) -> Option<PathBuf> {
        let root = self.session.game.root.as_ref();
        let is_within = root.is_some_and(|root| game_path(root, path).is_some());
        game_around(path).filter(|_| !is_within)
    }

    /// Whether the game, and so any unsaved text, stays when this path is opened.
    pub fn stays_for(&self, path: &Path) -> bool {
        is_scene_file(path) && self.other_game_of(path).is_none()
    }

    /// Shows a scene file in the game that it lies in, or else in the one that is open.
    pub fn open_scene_in_its_game(
        &mut self,
        context: &egui::Context,
        path: &Path,
    ) -> anyhow::Result<()> {
        let file = read(path)?;
        if let Some(game) = self.other_game_of(path) {
            self.open(context, &game)?;
        }
        self.open_scene(file)
    }
}
