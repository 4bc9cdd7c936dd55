//! What the window knows of the map that is open: what is picked in it, and how it is flown
//! through.

use std::sync::Arc;

use egui::{Key, Pos2, Rect};
use idmtr::diagnostic::Place;
use idmtr::glam::Vec3;
use idmtr::map::Level;
use idmtr::scene::{LevelPart, LevelPicker, PartKind, Scene, SceneCamera, Tour};
use idmtr::{Library, Parms};

use super::fly;

/// In units a second. The player runs at 220 (`pm_runspeed`).
const FIRST_SPEED: f32 = 320.0;

/// A surface, a light or an emitter that the user has chosen.
#[derive(Clone)]
pub struct Picked {
    /// The name of its material or its particle.
    pub exhibit: String,
    pub entity_name: String,
    pub entity_class: String,
    /// Where its entity is written.
    pub place: Place,
    pub parms: Parms,
}

impl Picked {
    pub fn new(level: &Level, part: LevelPart<'_>) -> Self {
        let entity = &level.entities[part.entity];
        Self {
            exhibit: part.exhibit_name(),
            entity_name: entity.name.clone(),
            entity_class: entity.class.clone(),
            place: entity.place.clone(),
            parms: *part.parms,
        }
    }
}

/// The mark of a light or an emitter in the picture.
pub struct Dot {
    pub centre: Pos2,
    pub picked: Picked,
}

/// The dots, and the view that they were found for.
struct Dots {
    camera: SceneCamera,
    picture: Rect,
    dots: Vec<Dot>,
}

/// How far "Show in map" has come.
pub struct TourProgress {
    pub exhibit: String,
    pub index: usize,
    pub count: usize,
}

pub struct MapView {
    /// The level that is drawn.
    level: Arc<Level>,
    /// The game path of its `.map`, in lower case.
    pub file: String,
    pub picked: Option<Picked>,
    pub tour: Option<TourProgress>,
    /// In units a second.
    pub speed: f32,
    /// The keys that are down, other than as part of a shortcut.
    pub held_keys: Vec<Key>,
    /// Whether the scene's last light is a lamp that goes with the camera.
    pub has_lamp: bool,
    pub shows_dots: bool,
    dots: Option<Dots>,
}

impl MapView {
    pub fn new(level: Arc<Level>) -> Self {
        Self {
            file: format!("{}.map", level.path),
            level,
            picked: None,
            tour: None,
            speed: FIRST_SPEED,
            held_keys: Vec::new(),
            has_lamp: false,
            shows_dots: true,
            dots: None,
        }
    }

    pub fn level(&self) -> &Arc<Level> {
        &self.level
    }

    /// Whether the scene has been given an ambient light, because the map has no light.
    pub fn has_added_ambient(&self, scene: &Scene) -> bool {
        scene.lights.len() > usize::from(self.has_lamp)
    }

    /// What was picked, if that has this material.
    pub fn picked_with(&self, exhibit: &str) -> Option<&Picked> {
        self.picked.as_ref().filter(|it| it.exhibit == exhibit)
    }

    /// Takes the level as it has been saved. What is picked stays, with its entity's new parms.
    pub fn follow(&mut self, level: &Arc<Level>, library: &Library) {
        self.level = Arc::clone(level);
        self.dots = None;
        let Some(old) = self.picked.take() else {
            return;
        };
        let mut parts = LevelPicker::new(level, library).parts_with(&old.exhibit);
        let same = parts.find(|part| level.entities[part.entity].name == old.entity_name);
        self.picked = same.map(|part| Picked::new(level, part));
    }

    /// Picks the next place that uses a material, and returns the view of it.
    pub fn next_stop(&mut self, exhibit: &str, library: &Library) -> Option<SceneCamera> {
        let tour = Tour::new(LevelPicker::new(&self.level, library), exhibit);
        let index = match &self.tour {
            Some(progress) if progress.exhibit == exhibit => progress.index + 1,
            _ => 0,
        };
        let stop = tour.stop(index)?;
        self.picked = Some(Picked::new(&self.level, stop.part));
        self.tour = Some(TourProgress {
            exhibit: exhibit.to_owned(),
            index: stop.index,
            count: tour.place_count(),
        });
        Some(stop.camera)
    }

    /// The nearest lights and emitters that are in sight.
    pub fn dots(&mut self, library: &Library, camera: SceneCamera, picture: Rect) -> &[Dot] {
        self.dots
            .take_if(|known| known.camera != camera || known.picture != picture);
        let known = self.dots.get_or_insert_with(|| Dots {
            camera,
            picture,
            dots: find_dots(&self.level, library, &camera, picture),
        });
        &known.dots
    }
}

fn find_dots(level: &Level, library: &Library, camera: &SceneCamera, picture: Rect) -> Vec<Dot> {
    /// Each costs a ray through the level.
    const MOST_TRIED: usize = 24;

    let picker = LevelPicker::new(level, library);
    let eye = Vec3::from(camera.position);
    let mut in_picture = Vec::new();
    for part in picker.parts() {
        if !matches!(part.kind, PartKind::Surface(_))
            && let Some(centre) = fly::project(camera, picture, part.origin())
        {
            in_picture.push((part, centre));
        }
    }
    in_picture.sort_by_key(|(part, _)| part.origin().distance(eye) as u32);
    in_picture.truncate(MOST_TRIED);
    in_picture.retain(|(part, _)| !picker.is_hidden(part.origin(), eye));
    let dot = |(part, centre)| Dot {
        centre,
        picked: Picked::new(level, part),
    };
    in_picture.into_iter().map(dot).collect()
}
