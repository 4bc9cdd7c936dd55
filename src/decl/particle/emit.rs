//! Turns a stage into quads, a batch of particles at a time.

use bytemuck::Zeroable;
use glam::{Mat3, Vec2, Vec3};

use super::batch::LANES;
use super::births::{Batch, Births};
use super::colors::Colors;
use super::paths::Paths;
use super::quads::QuadWriter;
use super::surface::Share;
use super::{EmittingSurface, Particle};
use crate::dialect::ParticleModel;
use crate::expr::{DEFAULT_PARMS, Parms};
use crate::{limits, simd};

/// Everything that a particle's quads depend on, apart from its text.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Emission {
    /// The game's clock.
    pub milliseconds: i32,
    /// The object's values. 0 to 3 are the colour for `entityColor`, 4 is added to the clock, 5
    /// varies the random numbers, and 8, unless it is 0, is the time at which births stop.
    pub parms: Parms,
    /// The way that the view looks, in object space.
    pub view_forward: Vec3,
    /// The view's left, in object space.
    pub view_left: Vec3,
    /// The view's up, in object space.
    pub view_up: Vec3,
    /// Turns the world's directions into the object's.
    pub to_object: Mat3,
}

impl Emission {
    /// An object that is not turned and sets no parms, seen along +x.
    pub const fn at(milliseconds: i32) -> Self {
        Self {
            milliseconds,
            parms: DEFAULT_PARMS,
            view_forward: Vec3::X,
            view_left: Vec3::Y,
            view_up: Vec3::Z,
            to_object: Mat3::IDENTITY,
        }
    }

    /// The same for a turned object and view. The columns of each rotation are its forward, left
    /// and up in the world.
    pub fn turned(self, object: Mat3, view: Mat3) -> Self {
        let to_object = object.transpose();
        Self {
            view_forward: to_object * view.x_axis,
            view_left: to_object * view.y_axis,
            view_up: to_object * view.z_axis,
            to_object,
            ..self
        }
    }
}

/// One quad in object space. Its triangles are (0, 2, 3) and (0, 3, 1).
#[derive(Clone, Copy, Debug, PartialEq, bytemuck::Pod, Zeroable)]
#[repr(C)]
pub struct Quad {
    /// The image's top left, top right, bottom left and bottom right.
    pub corners: [Vec3; 4],
    /// The texture coordinates of corners 0 and 3.
    pub st: [Vec2; 2],
    /// The vertex colour of all four.
    pub color: [u8; 4],
}

/// Whether all of a stage's quads were made.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Emitted {
    /// They were.
    All,
    /// The stage can have more than [`limits::PARTICLE_QUADS`], so its later particles were left
    /// out.
    UpToLimit,
}

impl Particle {
    /// Appends the quads of one stage of a particle model, in the order that they are drawn. A
    /// stage that does not exist has none. Nothing is allocated once `quads` has room.
    pub fn emit(&self, stage: usize, emission: &Emission, quads: &mut Vec<Quad>) -> Emitted {
        simd::vectorized(
            #[inline(always)]
            || self.emit_batches(stage, emission, None, quads),
        )
    }

    /// The same for particles that start on a surface.
    pub fn emit_from(
        &self,
        stage: usize,
        emission: &Emission,
        source: &EmittingSurface<'_>,
        quads: &mut Vec<Quad>,
    ) -> Emitted {
        simd::vectorized(
            #[inline(always)]
            || self.emit_batches(stage, emission, Some(source), quads),
        )
    }

    #[inline(always)]
    fn emit_batches(
        &self,
        number: usize,
        emission: &Emission,
        source: Option<&EmittingSurface<'_>>,
        quads: &mut Vec<Quad>,
    ) -> Emitted {
        let Some(stage) = self.stages.get(number) else {
            return Emitted::All;
        };
        let model = self.dialect.rules().particles.model;
        let share = match source {
            Some(source) => source.share(stage.count, model),
            None => Share::all(stage.count),
        };
        let births = Births::new(stage, number, model, emission, share.total);
        let quads_each = stage.quads_per_particle();
        let (Some(mut births), 1.., 1..) = (births, share.count, quads_each) else {
            return Emitted::All;
        };
        let count = (share.count as usize).min(limits::PARTICLE_QUADS / quads_each);
        let fading_count = match model {
            ParticleModel::Doom3 => stage.count,
            ParticleModel::DarkMod => share.total,
        };

        let mut batch = Batch::default();
        let mut colors = Colors::default();
        let mut paths = Paths::default();
        for done in (0..count).step_by(LANES) {
            batch.first = share.first.wrapping_add(done as i32);
            batch.len = LANES.min(count - done);
            births.fill(&mut batch);
            colors.fade(stage, model, emission, fading_count, &mut batch);
            batch.is_alive[batch.len..].fill(false);
            let alive = batch.is_alive.iter().filter(|&&is_alive| is_alive).count();
            if alive == 0 {
                continue;
            }
            colors.choose_frames(stage, model, &batch);
            if let Some(source) = source {
                source.draw(&mut batch, paths.bases.get_or_insert_default());
            }
            paths.draw(stage, model, &mut batch);

            let start = quads.len();
            quads.resize(start + alive * quads_each, Quad::zeroed());
            let mut writer = QuadWriter {
                stage,
                model,
                emission,
                colors: &colors,
                paths: &paths,
                quads: &mut quads[start..],
            };
            writer.write(&mut batch);
        }
        if count < share.count as usize {
            Emitted::UpToLimit
        } else {
            Emitted::All
        }
    }
}
