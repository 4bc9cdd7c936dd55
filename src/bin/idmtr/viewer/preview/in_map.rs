//! The scene while a map is open.

use std::sync::Arc;

use idmtr::Library;
use idmtr::glam::Vec3;
use idmtr::map::Level;
use idmtr::scene::{Exhibit, Radius, Scene, SceneLight};

use super::{LAMP, Preview};
use crate::viewer::map_view::MapView;

/// The light that goes with the camera through a map.
fn carried_lamp() -> SceneLight {
    const RADIUS: f32 = 640.0;
    const LEVEL: f32 = 0.55;
    let mut lamp = SceneLight::default();
    lamp.material = Some(LAMP.to_owned());
    lamp.radius = Some(Radius::Even(RADIUS));
    lamp.color = Some([LEVEL; 3]);
    lamp.shadows = Some(false);
    lamp
}

impl Preview {
    pub fn open_map(&mut self, library: &Library, level: Arc<Level>) {
        self.note_pinned();
        self.adopt(Scene::for_map(&level, library));
        self.map = Some(MapView::new(level));
        self.clock.duration = None;
    }

    /// Leaves the map or the scene file for the studio.
    pub fn close_map(&mut self, library: &Library, exhibit: &Exhibit) {
        if self.map.take().is_some() || self.file.is_some() {
            let mut studio = exhibit.scene(library);
            self.staging.restore_shape(&mut studio, exhibit);
            self.staging.restore_view(&mut studio, exhibit.setting());
            self.adopt(studio);
            self.show(library, exhibit, None);
        }
    }

    /// Takes in a level that the loader has delivered, unless it is of another map.
    pub fn follow_level(&mut self, library: &Library, level: &Arc<Level>) {
        if let Some(map) = &mut self.map
            && map.level().path == level.path
            && !Arc::ptr_eq(map.level(), level)
        {
            map.follow(level, library);
            self.light_map(library);
        }
    }

    pub fn toggle_lamp(&mut self, library: &Library) {
        if let Some(map) = &mut self.map {
            map.has_lamp ^= true;
            self.light_map(library);
        }
    }

    /// Gives the scene the lights that are added to those of the map.
    pub(super) fn light_map(&mut self, library: &Library) {
        let Some(map) = &self.map else {
            return;
        };
        self.scene.lights = match &self.file {
            Some(file) => file.scene.lights.clone(),
            None => Scene::for_map(map.level(), library).lights,
        };
        if map.has_lamp {
            self.scene.lights.push(carried_lamp());
        }
        self.carry_lamp();
    }

    /// Brings the lamp to the camera.
    pub fn carry_lamp(&mut self) {
        /// A light in the eye itself would flatten every bump.
        const ABOVE_EYE: Vec3 = Vec3::new(0.0, 0.0, 16.0);
        if self.map.as_ref().is_some_and(|map| map.has_lamp)
            && let Some(camera) = &self.scene.camera
            && let Some(lamp) = self.scene.lights.last_mut()
        {
            lamp.position = (Vec3::from(camera.position) + ABOVE_EYE).into();
        }
    }
}
