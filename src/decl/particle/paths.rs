//! Where particles are: the random numbers that fix a path, and its point at an age
//! (`idParticleStage::ParticleOrigin`).
//!
//! Invariant: numbers are drawn in the engine's order. Angles are in whole turns.

use std::f32::consts::TAU;

use glam::{Vec2, Vec3};

use super::batch::{Column, Vectors, clamp, lanes, sin_cos, unit};
use super::births::Batch;
use super::random::Random;
use super::surface::Bases;
use super::{Direction, Distribution, Emission, ParticlePath, ParticleStage};
use crate::dialect::ParticleModel;

/// No fly is slower than this fraction of its path's speeds.
const SLOWEST_FLY: f32 = 0.4;

/// The path of each particle of a batch, as three numbers that change evenly. On the standard path
/// they are the point; on the others, two angles and a height.
#[derive(Default)]
pub(super) struct Paths {
    start: Vectors,
    /// For each unit travelled on the standard path, and for each second on the others.
    rate: Vectors,
    /// Where each leaves its surface, if it has one.
    pub bases: Option<Bases>,
}

/// Moves a point of the unit ball out of a hollow of this radius.
#[inline(always)]
fn ring(point: Vec3, hollow: f32) -> Vec3 {
    let length = point.length();
    let moved = (hollow * hollow + length * (1.0 - hollow)) / length;
    let is_within = (length < hollow) & (length > 0.0);
    point * if is_within { moved } else { 1.0 }
}

#[inline(always)]
fn in_cube(random: &mut Random) -> Vec3 {
    Vec3::new(random.signed(), random.signed(), random.signed())
}

/// The height of a `spherical` path. In the engine it depends on the particle before; this is the
/// first one's.
pub(super) fn spherical_height(radius: f32) -> f32 {
    let radius = radius.abs();
    if radius > 2.0 {
        (radius * radius - radius).sqrt()
    } else {
        radius * radius.sqrt() / 2.0
    }
}

impl Paths {
    /// Draws the numbers that fix each path.
    #[inline(always)]
    pub fn draw(&mut self, stage: &ParticleStage, model: ParticleModel, batch: &mut Batch) {
        let parms = stage.path_parms;
        match stage.path {
            ParticlePath::Standard => {
                self.draw_starts(stage, batch);
                self.draw_directions(stage, model, batch);
            }
            ParticlePath::Helix => {
                for lane in lanes(batch.len) {
                    let random = &mut batch.random[lane];
                    let turning = random.signed() * parms[3] / TAU;
                    let climb = random.signed() * parms[4];
                    let start = Vec3::new(random.fraction(), 0.0, random.fraction() * parms[2]);
                    self.start.set(lane, start);
                    self.rate.set(lane, Vec3::new(turning, 0.0, climb));
                }
            }
            ParticlePath::Flies => {
                let fastest = Vec3::new(parms[0], parms[1], 0.0) / TAU;
                for lane in lanes(batch.len) {
                    let random = &mut batch.random[lane];
                    let pace = clamp(random.signed(), SLOWEST_FLY, 1.0);
                    // The engine draws a second pace, and does not use it.
                    random.signed();
                    let start = Vec3::new(random.fraction(), random.fraction(), 0.0);
                    self.start.set(lane, start);
                    self.rate.set(lane, fastest * pace);
                }
            }
            ParticlePath::Spherical => {
                let height = spherical_height(parms[0]);
                for lane in lanes(batch.len) {
                    let start = Vec3::new(batch.random[lane].fraction(), 0.0, height);
                    self.start.set(lane, start);
                    self.rate.set(lane, Vec3::new(parms[1] / TAU, 0.0, 0.0));
                }
            }
        }
    }

    #[inline(always)]
    fn draw_starts(&mut self, stage: &ParticleStage, batch: &mut Batch) {
        let [x, y, z, hollow] = stage.distribution_parms;
        match stage.distribution {
            Distribution::Cylinder => {
                let radius = ring(Vec3::X, hollow).x;
                for lane in lanes(batch.len) {
                    let random = &mut batch.random[lane];
                    let drawn = if stage.random_distribution {
                        Vec2::new(random.signed(), random.signed())
                    } else {
                        Vec2::ONE
                    };
                    let (sin, cos) = sin_cos(drawn.x);
                    let point = Vec3::new(sin * radius, cos * radius, drawn.y);
                    self.start.set(lane, point);
                }
            }
            _ if !stage.random_distribution => {
                for lane in lanes(batch.len) {
                    self.start.set(lane, Vec3::ONE);
                }
            }
            Distribution::Rect => self.draw_in_cube(batch),
            Distribution::Sphere => self.draw_in_ball(batch),
        }
        if stage.distribution == Distribution::Sphere && hollow > 0.0 {
            for lane in lanes(batch.len) {
                self.start.set(lane, ring(self.start.get(lane), hollow));
            }
        }
        for lane in lanes(batch.len) {
            let start = self.start.get(lane) * Vec3::new(x, y, z) + stage.offset;
            self.start.set(lane, start);
        }
    }

    #[inline(always)]
    fn draw_in_cube(&mut self, batch: &mut Batch) {
        for lane in lanes(batch.len) {
            self.start.set(lane, in_cube(&mut batch.random[lane]));
        }
    }

    /// Draws again for each point that lies outside the ball. The generator passes through all its
    /// states, so this ends.
    #[inline(always)]
    fn draw_in_ball(&mut self, batch: &mut Batch) {
        let mut is_searching = true;
        while is_searching {
            is_searching = false;
            // A lane that has found its point stays before it, and draws the same one again.
            for lane in lanes(batch.len) {
                let before = batch.random[lane];
                let mut after = before;
                let is_outside = in_cube(&mut after).length_squared() > 1.0;
                batch.random[lane] = Random(if is_outside { after.0 } else { before.0 });
                is_searching |= is_outside;
            }
        }
        self.draw_in_cube(batch);
    }

    #[inline(always)]
    fn draw_directions(&mut self, stage: &ParticleStage, model: ParticleModel, batch: &mut Batch) {
        let parm = stage.direction_parms[0];
        match stage.direction {
            Direction::Cone if parm == 0.0 && model == ParticleModel::DarkMod => {
                for lane in lanes(batch.len) {
                    self.rate.set(lane, Vec3::Z);
                }
            }
            Direction::Cone => {
                let widest = parm / 360.0;
                for lane in lanes(batch.len) {
                    let random = &mut batch.random[lane];
                    let (out, up) = sin_cos(random.signed() * widest);
                    let (sin, cos) = sin_cos(random.signed() / 2.0);
                    self.rate.set(lane, Vec3::new(out * cos, out * sin, up));
                }
            }
            Direction::Outward => {
                for lane in lanes(batch.len) {
                    let direction = unit(self.start.get(lane)) + Vec3::new(0.0, 0.0, parm);
                    self.rate.set(lane, direction);
                }
            }
        }
    }

    #[inline(always)]
    fn after(&self, lane: usize, amount: f32) -> Vec3 {
        self.start.get(lane) + self.rate.get(lane) * amount
    }

    /// The points of the paths in their own space, before gravity.
    #[inline(always)]
    fn points(&self, stage: &ParticleStage, fractions: &Column<f32>, len: usize) -> Vectors {
        let parms = stage.path_parms;
        let mut points = Vectors::default();
        match stage.path {
            ParticlePath::Standard => {
                for lane in lanes(len) {
                    let distance = stage.speed.total(fractions[lane]) * stage.life;
                    points.set(lane, self.after(lane, distance));
                }
            }
            ParticlePath::Helix | ParticlePath::Spherical => {
                let radii = match stage.path {
                    ParticlePath::Helix => Vec2::new(parms[0], parms[1]),
                    _ => Vec2::splat(parms[0]),
                };
                for lane in lanes(len) {
                    let now = self.after(lane, fractions[lane] * stage.life);
                    let (sin, cos) = sin_cos(now.x);
                    let point = (Vec2::new(cos, sin) * radii).extend(now.z);
                    points.set(lane, point + stage.offset);
                }
            }
            ParticlePath::Flies => {
                for lane in lanes(len) {
                    let now = self.after(lane, fractions[lane] * stage.life);
                    let (sin, cos) = sin_cos(now.x);
                    let (down, out) = sin_cos(now.y);
                    let point = Vec3::new(cos * out, sin * out, -down) * parms[2];
                    points.set(lane, point + stage.offset);
                }
            }
        }
        points
    }

    /// Where the particles are at these fractions of their lives, in object space.
    #[inline(always)]
    pub fn positions(
        &self,
        stage: &ParticleStage,
        emission: &Emission,
        fractions: &Column<f32>,
        len: usize,
    ) -> Vectors {
        let mut points = self.points(stage, fractions, len);
        if stage.world_axis {
            for lane in lanes(len) {
                points.set(lane, emission.to_object * points.get(lane));
            }
        }
        if let Some(bases) = &self.bases {
            for lane in lanes(len) {
                let mut point = points.get(lane);
                if !stage.world_axis {
                    point = bases.turn(lane, point);
                }
                points.set(lane, bases.origin.get(lane) + point);
            }
        }
        let up = if stage.world_gravity {
            emission.to_object.z_axis
        } else {
            Vec3::Z
        };
        let gravity = up * stage.gravity;
        for lane in lanes(len) {
            let age = fractions[lane] * stage.life;
            points.set(lane, points.get(lane) - gravity * age * age);
        }
        points
    }
}
