//! The scene of a level as its player finds it, and loading no more of it than is seen.

use std::path::Path;

use foldhash::HashSet;
use glam::Vec2;
use rayon::prelude::*;

use super::stand_ins::is_absent;
use super::{
    LevelPicker, PartKind, Radius, Scene, SceneAssets, SceneCamera, SceneError, SceneLight,
};
use crate::dialect::Dialect;
use crate::frame::{Output, Plan};
use crate::library::{Library, LoadedMaterial};
use crate::map::Level;
use crate::mesh::Aabb;

/// The vertical field of view that the game's `g_fov` of 90 gives on a screen of 4 by 3.
pub(super) const PLAYER_FOV: f32 = 73.74;
/// How far before the eye the camera's target is put.
const LOOK_AHEAD: f32 = 128.0;

fn bounds_of(picker: LevelPicker<'_>) -> Aabb {
    let boxes = picker.parts().filter_map(|part| match part.kind {
        PartKind::Surface(mesh) => Some(mesh.bounds().transformed(part.transform)),
        _ => None,
    });
    boxes.reduce(Aabb::union).unwrap_or_default()
}

/// Without a player's start it stands at the first light, which is likely to be in the open.
fn first_camera(level: &Level, picker: LevelPicker<'_>) -> SceneCamera {
    let first_light = level.lights.first();
    let eye = match (&level.start, first_light) {
        (Some(start), _) => start.eye,
        (None, Some(light)) => light.transform.w_axis.truncate(),
        (None, None) => bounds_of(picker).center(),
    };
    let yaw = level.start.as_ref().map_or(0.0, |start| start.yaw);
    let forward = Vec2::from_angle(yaw.to_radians()).extend(0.0);
    SceneCamera::new(eye, eye + LOOK_AHEAD * forward).with_fov(PLAYER_FOV)
}

impl SceneLight {
    /// A dim light that reaches all of a box evenly.
    fn ambient_over(bounds: Aabb, dialect: Dialect) -> Self {
        const LEVEL: f32 = 0.2;
        const MARGIN: f32 = 64.0;
        let material = match dialect.rules().player_view {
            Some(_) => Self::AMBIENT_WORLD,
            None => "_studio/ambient",
        };
        Self {
            material: Some(material.to_owned()),
            color: Some([LEVEL; 3]),
            shadows: Some(false),
            radius: Some(Radius::Axes((bounds.half_size() + MARGIN).into())),
            ..Self::at(bounds.center())
        }
    }
}

impl Scene {
    /// A level from the player's start, as the player of the library's game sees it. The scene has
    /// a light of its own, a dim ambient one, only if the level has none whose material exists.
    pub fn for_map(level: &Level, library: &Library) -> Self {
        let picker = LevelPicker::new(level, library);
        let scene = Self {
            map: Some(level.path.clone()),
            map_stand_ins: true,
            camera: Some(first_camera(level, picker)),
            ..Self::default()
        };
        let mut scene = scene.as_played_in(library.dialect());
        let mut lights = level.lights.iter();
        if lights.all(|light| is_absent(library, &light.material)) {
            let ambient = SceneLight::ambient_over(bounds_of(picker), library.dialect());
            scene.lights.push(ambient);
        }
        scene
    }
}

impl SceneAssets {
    /// The materials of the surfaces that the scene's camera sees, each once.
    pub fn materials_seen(&self, scene: &Scene) -> Vec<LoadedMaterial> {
        let frame = self.frame(scene);
        Plan::new(&frame.to_world(), &frame.view, Output::new(scene.size)).materials_seen
    }

    /// Loads what a scene names, but of its map only the materials that its camera sees.
    pub fn load_seen(scene: &Scene, library: &Library, folder: &Path) -> Result<Self, SceneError> {
        if scene.map.is_none() {
            return Self::load(scene, library, folder);
        }
        let mut wanted = HashSet::default();
        // A material that has been loaded can bring more into sight, as a mirror does.
        loop {
            let assets = Self::load_some(scene, library, folder, &|name| wanted.contains(name))?;
            let mut missing = Vec::new();
            for seen in assets.materials_seen(scene) {
                if seen.is_outline() && wanted.insert(seen.material.name.clone()) {
                    missing.push(seen.material.name.clone());
                }
            }
            if missing.is_empty() {
                return Ok(assets);
            }
            // The library keeps them.
            missing.par_iter().for_each(|name| _ = library.load(name));
        }
    }
}
