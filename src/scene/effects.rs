//! The scenes that suit a particle system and a GUI.

use glam::{Vec3, vec3};

use super::backdrop::STANDARD_RADIUS;
use super::studio::STUDIO_FOV;
use super::{Backdrop, Scene, SceneCamera, SceneObject};
use crate::decl::{Emission, Particle, ParticleStage, Quad};
use crate::mesh::{Aabb, Shape};

/// A background on which both smoke and fire show. `_studio/dusk_floor` has the same colour.
const DUSK: [f32; 3] = [0.085, 0.095, 0.12];
/// How many moments of a particle system are looked at to fit the scene to it.
const MOMENTS: u8 = 12;
/// The stages after these play no part in that, so that it stays quick.
const MOST_STAGES: usize = 16;

/// The second at which a stage's last particle has lived so many lives.
fn after_lives(stage: &ParticleStage, lives: f32) -> f64 {
    let last_birth = stage.time_offset + stage.life * stage.bunching;
    f64::from(last_birth + stage.cycle_seconds() * (lives - 1.0) + stage.life)
}

/// The second at which the last particle dies, unless a stage goes on for ever.
pub(super) fn last_death(particle: &Particle) -> Option<f64> {
    let mut last = 0.0_f64;
    for stage in &particle.stages {
        if stage.cycles == 0.0 {
            return None;
        }
        last = last.max(after_lives(stage, stage.cycles.ceil()));
    }
    Some(last)
}

struct Moment {
    seconds: f64,
    quads: Vec<Quad>,
}

impl Moment {
    /// How much there is to see.
    fn fullness(&self) -> f32 {
        let of_quad = |quad: &Quad| {
            let [first, second, third, _] = quad.corners;
            let strength = quad.color.into_iter().max().unwrap_or_default();
            (second - first).cross(third - first).length() * f32::from(strength)
        };
        self.quads.iter().map(of_quad).sum()
    }
}

/// Moments up to the end of the first life of every particle.
fn moments(particle: &Particle) -> impl Iterator<Item = Moment> {
    /// The game's clock counts milliseconds in 32 bits.
    const LATEST: f64 = 1e6;
    let ends = particle.stages.iter().map(|stage| after_lives(stage, 1.0));
    let end = ends.fold(0.0, f64::max).min(LATEST);
    (1..=MOMENTS).map(move |step| {
        // They lie closer together at first, where a burst is at its best.
        let share = (f64::from(step) / f64::from(MOMENTS)).powi(2);
        let milliseconds = (1000.0 * end * share).round();
        let emission = Emission::at(milliseconds as i32);
        let mut quads = Vec::new();
        for stage in 0..particle.stages.len().min(MOST_STAGES) {
            _ = particle.emit(stage, &emission, &mut quads);
        }
        let seconds = milliseconds / 1000.0;
        Moment { seconds, quads }
    })
}

/// A second at which there is about the most to see.
pub(super) fn fullest_time(particle: &Particle) -> f64 {
    let fullest = moments(particle).max_by(|a, b| a.fullness().total_cmp(&b.fullness()));
    fullest.map_or(0.0, |moment| moment.seconds)
}

/// The box that holds the origin and all but a few stray particles.
fn usual_bounds(particle: &Particle) -> Aabb {
    /// The share of the corners that may lie beyond each side.
    const STRAYS: f32 = 0.03;
    /// Corners that are taken of each moment.
    const MOST_CORNERS: usize = 1024;

    let mut corners = Vec::new();
    for moment in moments(particle) {
        let step = (4 * moment.quads.len()).div_ceil(MOST_CORNERS).max(1);
        let quads = moment.quads.iter().step_by(step);
        corners.extend(
            quads
                .flat_map(|quad| quad.corners)
                .filter(|at| at.is_finite()),
        );
    }
    let mut bounds = Aabb::default();
    let strays = (corners.len() as f32 * STRAYS) as usize;
    for axis in 0..3 {
        corners.sort_unstable_by(|a, b| a[axis].total_cmp(&b[axis]));
        if let Some([least, .., most]) = corners.get(strays..corners.len() - strays) {
            bounds.min[axis] = least[axis].min(0.0);
            bounds.max[axis] = most[axis].max(0.0);
        }
    }
    bounds
}

impl Scene {
    /// The scene that suits a particle system, at a time when there is much of it.
    pub fn for_particle(particle: &Particle) -> Self {
        /// The near plane is fixed at three units, so the camera keeps its distance.
        const LEAST_RADIUS: f32 = 8.0;
        /// Beyond this, the lights' numbers lose their precision.
        const GREATEST_RADIUS: f32 = 1e5;

        let bounds = usual_bounds(particle);
        let radius = (0.85 * bounds.half_size().length()).clamp(LEAST_RADIUS, GREATEST_RADIUS);
        let subject = SceneObject {
            model: Some(format!("{}.prt", particle.name)),
            ..SceneObject::default()
        };
        let floor = bounds.min.z.max(-GREATEST_RADIUS);
        let mut scene = Self::studio(subject, Backdrop::Floor.objects(radius, floor), radius);
        let target = bounds.center().clamp_length_max(GREATEST_RADIUS);
        let position = target + vec3(48.0, -124.0, 30.0) * radius / STANDARD_RADIUS;
        scene.camera = Some(SceneCamera::new(position, target).with_fov(STUDIO_FOV));
        scene.fall_into_dusk();
        scene.time = fullest_time(particle);
        scene
    }

    /// Dims a studio with a floor, since most particles glow, and lets the floor fade into the
    /// background.
    pub(super) fn fall_into_dusk(&mut self) {
        for light in &mut self.lights {
            light.color = light.color.map(|color| (0.3 * Vec3::from(color)).into());
        }
        if let Some(floor) = self.objects.get_mut(1) {
            floor.material = Some("_studio/dusk_floor".to_owned());
        }
        self.clear = DUSK;
    }

    /// The scene that shows the GUI at a game path, a second after it has started.
    pub fn for_gui(path: &str) -> Self {
        let screen = SceneObject {
            gui: Some(path.to_owned()),
            ..SceneObject::of_shape(Shape::Screen, "_studio/screen")
        };
        let mut scene = Self::studio(screen, Vec::new(), STANDARD_RADIUS);
        scene.face_screen();
        scene.lights.clear();
        scene
    }

    /// Looks straight at a screen, once its GUI has had the time to fade in.
    pub(super) fn face_screen(&mut self) {
        let camera = SceneCamera::new(Vec3::NEG_Y * 82.0, Vec3::ZERO);
        self.camera = Some(camera.with_fov(STUDIO_FOV));
        self.clear = DUSK;
        self.time = 1.0;
    }
}
