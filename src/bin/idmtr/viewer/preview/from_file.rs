//! The scene while a scene file is open. It stays for any material that can be shown in it.

use std::borrow::Cow;
use std::path::PathBuf;
use std::sync::Arc;

use idmtr::map::Level;
use idmtr::scene::{Backdrop, Exhibit, Scene, SceneAssets};

use super::staging::is_surface;
use super::{Preview, has_material};
use crate::viewer::map_view::MapView;

pub struct SceneFile {
    /// Absolute.
    pub path: PathBuf,
    /// Its `mesh` paths are absolute.
    pub scene: Scene,
    /// Whether the file has been saved since in a state that cannot be shown.
    pub is_broken: bool,
}

impl SceneFile {
    pub fn meshes(&self) -> impl Iterator<Item = &PathBuf> {
        self.scene.objects.iter().filter_map(|it| it.mesh.as_ref())
    }
}

impl Preview {
    /// The name of the scene file that is open, if one is.
    pub fn file_name(&self) -> Option<Cow<'_, str>> {
        Some(self.file.as_ref()?.path.file_name()?.to_string_lossy())
    }

    /// Shows a scene file with the clock stopped, so that the picture is the one that it describes.
    /// `level` is that of its map.
    pub fn open_file(&mut self, file: SceneFile, level: Option<Arc<Level>>, subject: &Exhibit) {
        self.note_pinned();
        self.staging.forget_neighbour_object();
        self.staging.orbits = false;
        self.scene = file.scene.clone().with_size(self.scene.size);
        self.file = Some(file);
        self.map = level.map(MapView::new);
        self.clock.is_playing = false;
        self.clock.duration = None;
        self.active_light = 0;
        self.material_on_model = false;
        self.setting = subject.setting();
        self.backdrop = Backdrop::None;
    }

    /// Whether the file's scene stays for what has been selected: if `loaded` shows that it is in
    /// there, or if the first object can wear it.
    pub(super) fn keep_file(&mut self, exhibit: &Exhibit, loaded: Option<&SceneAssets>) -> bool {
        if self.file.is_none() {
            return false;
        }
        let name = exhibit.name();
        if has_material(loaded, &name) {
            return true;
        }
        match self.scene.objects.first_mut() {
            Some(object) if object.model.is_none() && is_surface(exhibit.setting()) => {
                object.material = Some(name);
                object.hidden_stages.clear();
                true
            }
            _ => false,
        }
    }
}
