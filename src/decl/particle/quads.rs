//! The corners around particles (`idParticleStage::ParticleVerts`), and their order in the output.

use glam::{Vec2, Vec3};

use super::batch::{Column, LANES, Vectors, lanes, sin_cos, unit};
use super::births::Batch;
use super::colors::{Colors, Frame};
use super::paths::Paths;
use super::{Emission, LifeValue, Orientation, ParticleStage, Quad};
use crate::dialect::ParticleModel;

/// Corners 0 to 3 of one quad of each particle.
type Corners = [Vectors; 4];

/// Writes the quads of one batch.
pub(super) struct QuadWriter<'a> {
    pub stage: &'a ParticleStage,
    pub model: ParticleModel,
    pub emission: &'a Emission,
    pub colors: &'a Colors,
    pub paths: &'a Paths,
    /// Room for exactly the quads of the living particles.
    pub quads: &'a mut [Quad],
}

#[inline(always)]
fn values(value: &LifeValue, batch: &Batch) -> Column<f32> {
    let mut values = Column::default();
    if let Some(table) = &value.table {
        for lane in lanes(batch.len) {
            values[lane] = table.lookup(batch.fraction[lane]);
        }
    } else {
        for lane in lanes(batch.len) {
            values[lane] = value.from + batch.fraction[lane] * (value.to - value.from);
        }
    }
    values
}

/// How far each quad is turned, in whole turns. Every other one turns the other way.
#[inline(always)]
fn turns(stage: &ParticleStage, batch: &mut Batch) -> Column<f32> {
    let mut turns = [stage.angle / 360.0; LANES];
    if stage.angle == 0.0 {
        for lane in lanes(batch.len) {
            turns[lane] = batch.random[lane].fraction();
        }
    }
    for lane in lanes(batch.len) {
        let degrees = stage.rotation.total(batch.fraction[lane]) * stage.life;
        let sign = (2 * (batch.number(lane) & 1) - 1) as f32;
        turns[lane] += sign * degrees / 360.0;
    }
    turns
}

/// The directions of a quad's width and height before it is turned.
struct Plane {
    across: Vec3,
    up: Vec3,
}

impl Plane {
    #[inline(always)]
    fn of(orientation: Orientation, emission: &Emission) -> Self {
        let (across, up) = match orientation {
            Orientation::X => (Vec3::Y, Vec3::Z),
            Orientation::Y => (Vec3::X, Vec3::Z),
            Orientation::Z => (Vec3::Y, Vec3::X),
            Orientation::View | Orientation::Aimed => (emission.view_left, emission.view_up),
        };
        Self { across, up }
    }
}

impl QuadWriter<'_> {
    #[inline(always)]
    pub fn write(&mut self, batch: &mut Batch) {
        if self.stage.orientation == Orientation::Aimed {
            self.write_trails(batch);
        } else {
            self.write_sprites(batch);
        }
    }

    #[inline(always)]
    fn positions(&self, fractions: &Column<f32>, len: usize) -> Vectors {
        self.paths
            .positions(self.stage, self.emission, fractions, len)
    }

    #[inline(always)]
    fn write_sprites(&mut self, batch: &mut Batch) {
        let stage = self.stage;
        let positions = self.positions(&batch.fraction, batch.len);
        let sizes = values(&stage.size, batch);
        let aspects = values(&stage.aspect, batch);
        let plane = Plane::of(stage.orientation, self.emission);
        let turns = turns(stage, batch);
        let mut corners = Corners::default();
        for lane in lanes(batch.len) {
            let (sin, cos) = sin_cos(turns[lane]);
            let across = (plane.across * cos + plane.up * sin) * sizes[lane];
            let up = (plane.up * cos - plane.across * sin) * (sizes[lane] * aspects[lane]);
            let middle = positions.get(lane);
            corners[0].set(lane, middle - across + up);
            corners[1].set(lane, middle + across + up);
            corners[2].set(lane, middle - across - up);
            corners[3].set(lane, middle + across - up);
        }
        self.write_segment(batch, 0, &corners);
    }

    #[inline(always)]
    fn write_trails(&mut self, batch: &Batch) {
        let stage = self.stage;
        let segments = stage.segments();
        let forward = self.emission.view_forward;
        let sizes = values(&stage.size, batch);
        let mut heads = self.positions(&batch.fraction, batch.len);
        let mut head_sides = None;
        let mut corners = Corners::default();
        for segment in 0..segments {
            let earlier = (segment + 1) as f32 * stage.trail_seconds() / segments as f32;
            let mut fractions = Column::default();
            for lane in lanes(batch.len) {
                fractions[lane] = (batch.fraction[lane] * stage.life - earlier) / stage.life;
            }
            let tails = self.positions(&fractions, batch.len);
            let mut sides = Vectors::default();
            for lane in lanes(batch.len) {
                let along = heads.get(lane) - tails.get(lane);
                let on_screen = unit(along - forward * along.dot(forward));
                sides.set(lane, on_screen.cross(forward) * sizes[lane]);
            }
            let joints = head_sides.as_ref().unwrap_or(&sides);
            for lane in lanes(batch.len) {
                corners[0].set(lane, heads.get(lane) - joints.get(lane));
                corners[1].set(lane, heads.get(lane) + joints.get(lane));
                corners[2].set(lane, tails.get(lane) - sides.get(lane));
                corners[3].set(lane, tails.get(lane) + sides.get(lane));
            }
            self.write_segment(batch, segment, &corners);
            heads = tails;
            head_sides = Some(sides);
        }
    }

    /// Writes one quad of each living particle, and its copy with the next frame.
    #[inline(always)]
    fn write_segment(&mut self, batch: &Batch, segment: usize, corners: &Corners) {
        let colors = self.colors;
        let segments = self.stage.segments();
        let top = segment as f32 / segments as f32;
        let bottom = (segment + 1) as f32 / segments as f32;
        let quad = |frame: &Frame, lane: usize| Quad {
            corners: std::array::from_fn(|corner| corners[corner].get(lane)),
            st: [
                Vec2::new(frame.left[lane], top),
                Vec2::new(frame.left[lane] + colors.width, bottom),
            ],
            color: frame.color[lane].to_le_bytes(),
        };
        let is_animated = self.stage.is_animated();
        let copy_follows_at_once = is_animated && self.model == ParticleModel::DarkMod;
        let mut slot = if copy_follows_at_once {
            2 * segment
        } else {
            segment
        };
        let to_copy = if copy_follows_at_once { 1 } else { segments };
        let stride = self.stage.quads_per_particle();
        for lane in lanes(batch.len) {
            if !batch.is_alive[lane] {
                continue;
            }
            self.quads[slot] = quad(&colors.current, lane);
            if is_animated {
                self.quads[slot + to_copy] = quad(&colors.next, lane);
            }
            slot += stride;
        }
    }
}
