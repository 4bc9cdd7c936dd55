//! What stays in the studio from one material to the next: the pinned shape, camera and lights, the
//! orbiting light, and the material that stands beside the selected one.
//!
//! Pins hold between surfaces. A sky, a light, an effect or a model gets its own scene, and what is
//! pinned comes back with the next surface.

use idmtr::glam::{Quat, Vec3};
use idmtr::material::DeformKind;
use idmtr::mesh::Shape;
use idmtr::scene::{Exhibit, Scene, SceneCamera, SceneLight, SceneObject, Setting};

use super::Preview;
use crate::viewer::{lamps, orbit};

/// The camera is this many times as far from two shapes as from one.
const PAIR_DISTANCE: f32 = 1.4;
/// The room between two shapes.
const PAIR_GAP: f32 = 4.0;
const SECONDS_PER_ORBIT: f32 = 6.0;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Pins {
    pub shape: bool,
    pub camera: bool,
    pub lights: bool,
}

impl Pins {
    const ALL: Self = Self {
        shape: true,
        camera: true,
        lights: true,
    };
}

/// The last scene of a surface, as it was left.
struct Left {
    shape: Option<Shape>,
    tiling: Option<f32>,
    camera: Option<SceneCamera>,
    lights: Vec<SceneLight>,
}

#[derive(Default)]
pub struct Staging {
    pub pins: Pins,
    /// Whether the active light circles while the clock runs.
    pub orbits: bool,
    /// The material that stands to the left of the selected one.
    neighbour: Option<String>,
    /// Whether the scene's last object is that one's.
    has_neighbour_object: bool,
    /// Whether the material that is shown cannot take the pinned shape.
    has_own_shape: bool,
    left: Option<Left>,
}

/// Whether a material of this setting lies on a shape of the usual size.
pub(super) fn is_surface(setting: Setting) -> bool {
    use Setting::{Decal, Liquid, LitSeeThrough, SeeThrough, Solid, Subview};
    matches!(
        setting,
        Solid | SeeThrough | LitSeeThrough | Decal | Subview | Liquid
    )
}

/// A decal has to lie on its wall, and most deforms work on quads alone.
fn suits_any_shape(exhibit: &Exhibit) -> bool {
    use DeformKind::{Expand, Move, Turbulent};
    let Exhibit::Material(material) = exhibit else {
        return false;
    };
    let deform = material.deform.as_ref().map(|deform| deform.kind);
    let setting = exhibit.setting();
    is_surface(setting)
        && setting != Setting::Decal
        && matches!(deform, None | Some(Expand | Move | Turbulent))
}

impl Staging {
    /// Two materials are compared in one scene, so all of it is pinned for them.
    pub fn pins_in_force(&self) -> Pins {
        match self.neighbour {
            Some(_) => Pins::ALL,
            None => self.pins,
        }
    }

    pub fn neighbour(&self) -> Option<&str> {
        self.neighbour.as_deref()
    }

    pub fn toggle_pins(&mut self) {
        self.pins = match self.pins {
            Pins::ALL => Pins::default(),
            _ => Pins::ALL,
        };
    }

    /// Takes note that the scene's objects have been replaced.
    pub(super) fn forget_neighbour_object(&mut self) {
        self.has_neighbour_object = false;
    }

    /// Gives a new scene the pinned shape.
    pub(super) fn restore_shape(&mut self, new: &mut Scene, exhibit: &Exhibit) {
        self.has_own_shape = !suits_any_shape(exhibit);
        if self.pins_in_force().shape
            && !self.has_own_shape
            && let Some(left) = &self.left
            && let Some(object) = new.objects.first_mut()
        {
            object.shape = left.shape.or(object.shape);
            object.tiling = left.tiling;
        }
    }

    /// Gives a new scene the pinned camera and lights.
    pub(super) fn restore_view(&self, new: &mut Scene, setting: Setting) {
        let Some(left) = self.left.as_ref().filter(|_| is_surface(setting)) else {
            return;
        };
        let pins = self.pins_in_force();
        if pins.camera {
            new.camera = left.camera;
        }
        if pins.lights {
            new.lights.clone_from(&left.lights);
        }
    }
}

impl Preview {
    /// Whether the scene is one that pins hold in.
    pub fn can_pin(&self) -> bool {
        is_surface(self.setting)
            && self.map.is_none()
            && self.file.is_none()
            && self.shape().is_some()
    }

    /// Keeps what may be pinned, before the scene gives way to another.
    pub(super) fn note_pinned(&mut self) {
        let Some(subject) = self.scene.objects.first().filter(|_| self.can_pin()) else {
            return;
        };
        let mut left = Left {
            shape: subject.shape,
            tiling: subject.tiling,
            camera: self.scene.camera,
            lights: self.scene.lights.clone(),
        };
        // A material that refused the pinned shape does not replace it.
        if let Some(before) = &self.staging.left
            && self.staging.pins_in_force().shape
            && self.staging.has_own_shape
        {
            left.shape = before.shape;
            left.tiling = before.tiling;
        }
        self.staging.left = Some(left);
    }

    /// Pins the shape, since the user has just chosen it.
    pub(super) fn keep_shape(&mut self) {
        self.staging.pins.shape |= self.can_pin();
        self.staging.has_own_shape = false;
    }

    /// Pins the lights, since the user has just arranged them.
    pub fn keep_lights(&mut self) {
        self.staging.pins.lights |= self.can_pin();
    }

    /// Lets go of a camera and lights that have been put back where they start.
    pub(super) fn release_view(&mut self) {
        self.staging.orbits = false;
        if self.can_pin() {
            self.staging.pins.camera = false;
            self.staging.pins.lights = false;
            if self.staging.neighbour.is_some() {
                self.face_pair();
            }
        }
    }

    /// Sets the clock going too, which the light moves by.
    pub fn toggle_orbit(&mut self) {
        self.staging.orbits ^= true;
        if self.staging.orbits {
            self.clock.is_playing = true;
            self.keep_lights();
        }
    }

    pub fn has_orbiting_light(&self) -> bool {
        self.staging.orbits && self.map.is_none() && self.active_light < self.scene.lights.len()
    }

    /// The light circles the line of sight, so it never leaves the side that is seen.
    pub(super) fn orbit_light(&mut self, seconds: f32) {
        if self.has_orbiting_light()
            && let Some(camera) = &self.scene.camera
        {
            let centre = Vec3::from(camera.target);
            let axis = (centre - Vec3::from(camera.position)).normalize_or(Vec3::Y);
            let angle = std::f32::consts::TAU * seconds / SECONDS_PER_ORBIT;
            let light = &mut self.scene.lights[self.active_light];
            let arm = Quat::from_axis_angle(axis, angle) * (Vec3::from(light.position) - centre);
            lamps::move_to(light, centre + arm);
        }
    }

    fn zoom(&mut self, factor: f32) {
        if let Some(camera) = &mut self.scene.camera {
            orbit::zoom(camera, factor);
        }
    }

    /// Steps back and round to the front, from where neither of two shapes is favoured.
    fn face_pair(&mut self) {
        if let Some(camera) = &mut self.scene.camera {
            let target = Vec3::from(camera.target);
            let offset = Vec3::from(camera.position) - target;
            let in_front = Vec3::new(0.0, -offset.truncate().length(), offset.z);
            camera.position = (target + in_front).into();
        }
        self.zoom(PAIR_DISTANCE);
    }

    /// Keeps the material that is shown, for the next ones to stand beside, or lets it go.
    pub fn toggle_neighbour(&mut self) {
        if !self.can_pin() {
            return;
        }
        if self.staging.neighbour.take().is_some() {
            self.zoom(1.0 / PAIR_DISTANCE);
        } else {
            self.staging.neighbour = self.scene.objects[0].material.clone();
            self.face_pair();
        }
    }

    /// The objects that stand side by side, if two do: the neighbour's, then the subject's.
    pub fn pair(&self) -> Option<[&SceneObject; 2]> {
        let objects = &self.scene.objects;
        let pair = [objects.last()?, objects.first()?];
        self.staging.has_neighbour_object.then_some(pair)
    }

    /// Makes the neighbour's object like the subject's, whatever has been done to that.
    pub fn place_neighbour(&mut self) {
        if std::mem::take(&mut self.staging.has_neighbour_object) {
            self.scene.objects.pop();
        }
        let Some(shape) = self.shape().filter(|_| self.can_pin()) else {
            return;
        };
        let subject = &mut self.scene.objects[0];
        subject.position[0] = 0.0;
        if let Some(name) = &self.staging.neighbour {
            let offset = shape.mesh().bounds().half_size().x + PAIR_GAP / 2.0;
            let mut neighbour = SceneObject::of_shape(shape, name);
            neighbour.fit_image = subject.fit_image;
            neighbour.tiling = subject.tiling;
            neighbour.parms.clone_from(&subject.parms);
            neighbour.position[0] = -offset;
            subject.position[0] = offset;
            self.scene.objects.push(neighbour);
            self.staging.has_neighbour_object = true;
        }
    }
}
