//! The box that a stage's quads never leave. The engine samples paths for its box; this one is
//! worked out, and so costs nothing and misses nothing.

use glam::Vec3;

use super::paths::spherical_height;
use super::{Direction, Distribution, LifeValue, Orientation, ParticlePath, ParticleStage};
use crate::mesh::Aabb;

/// No box reaches further, so that arithmetic on it stays finite.
const FURTHEST: f32 = 1e12;
/// Room for rounding, as a fraction of a box's reach.
const ROUNDING: f32 = 1e-4;

/// The values between two.
#[derive(Clone, Copy)]
struct Interval {
    least: f32,
    most: f32,
}

impl Interval {
    fn magnitude(self) -> f32 {
        self.least.abs().max(self.most.abs())
    }
}

fn centered(half_size: Vec3) -> Aabb {
    Aabb::around([-half_size, half_size])
}

/// The box around every sum of a point of each.
fn sum(one: Aabb, other: Aabb) -> Aabb {
    Aabb {
        min: one.min + other.min,
        max: one.max + other.max,
    }
}

/// The greatest distance from the origin.
fn reach(bounds: Aabb) -> f32 {
    bounds.min.abs().max(bounds.max.abs()).length()
}

fn greatest_magnitude(value: &LifeValue) -> f32 {
    match &value.table {
        Some(table) if table.values.len() < 2 => 1.0,
        Some(table) => table.values.iter().fold(0.0, |most, it| it.abs().max(most)),
        None => value.from.abs().max(value.to.abs()),
    }
}

impl ParticleStage {
    /// A box around its quads as a model, at any time, from any view and however the object is
    /// turned.
    pub fn bounds(&self) -> Aabb {
        let fractions = self.fractions();
        let longest = fractions.magnitude() * self.life.abs();
        let mut path = self.path_bounds(fractions, longest);
        if self.world_axis {
            path = centered(Vec3::splat(reach(path)));
        }
        let fall = self.gravity * longest * longest;
        let falls = if self.world_gravity {
            centered(Vec3::splat(fall))
        } else {
            Aabb::around([Vec3::ZERO, Vec3::new(0.0, 0.0, -fall)])
        };
        let mut radius = greatest_magnitude(&self.size);
        if self.orientation != Orientation::Aimed {
            radius *= greatest_magnitude(&self.aspect).hypot(1.0);
        }
        let bounds = sum(path, falls).grown(radius);
        let bounds = bounds.grown(reach(bounds) * ROUNDING);
        if reach(bounds) < FURTHEST && bounds.min.is_finite() && bounds.max.is_finite() {
            bounds
        } else {
            centered(Vec3::splat(FURTHEST))
        }
    }

    /// The fractions of life at which a corner can lie. A trail reaches back before birth.
    fn fractions(&self) -> Interval {
        let has_trail = self.orientation == Orientation::Aimed && self.life > 0.0;
        let trail = if has_trail {
            self.trail_seconds() / self.life
        } else {
            0.0
        };
        Interval {
            least: -trail.max(0.0),
            most: 1.0 - trail.min(0.0),
        }
    }

    fn path_bounds(&self, fractions: Interval, longest: f32) -> Aabb {
        let parms = self.path_parms;
        let around_offset = match self.path {
            ParticlePath::Standard => sum(self.starts(), self.travels(fractions)),
            ParticlePath::Helix => {
                let heights = Aabb::around([Vec3::ZERO, Vec3::new(0.0, 0.0, parms[2])]);
                let swing = Vec3::new(parms[0], parms[1], parms[4] * longest);
                sum(heights, centered(swing))
            }
            ParticlePath::Flies => centered(Vec3::splat(parms[2])),
            ParticlePath::Spherical => {
                let middle = Aabb::around([Vec3::Z * spherical_height(parms[0])]);
                sum(middle, centered(Vec3::new(parms[0], parms[0], 0.0)))
            }
        };
        sum(around_offset, Aabb::around([self.offset]))
    }

    fn starts(&self) -> Aabb {
        let [x, y, z, hollow] = self.distribution_parms;
        // A hollow that is larger than the shape pushes points out of it.
        let scale = match self.distribution {
            Distribution::Rect => 1.0,
            Distribution::Cylinder | Distribution::Sphere => hollow.max(1.0).powi(2),
        };
        centered(Vec3::new(x, y, z) * scale)
    }

    /// The box around every step from a start along the standard path.
    fn travels(&self, fractions: Interval) -> Aabb {
        let parm = self.direction_parms[0];
        let directions = match self.direction {
            Direction::Cone => {
                let side = parm.abs().min(90.0).to_radians().sin();
                let lowest = parm.abs().min(180.0).to_radians().cos();
                [Vec3::new(-side, -side, lowest), Vec3::new(side, side, 1.0)]
            }
            Direction::Outward => [Vec3::Z * parm - 1.0, Vec3::Z * parm + 1.0],
        };
        // The distance is greatest at an end, or where the speed passes through 0.
        let standstill = self.speed.from / (self.speed.from - self.speed.to);
        let standstill = standstill.max(fractions.least).min(fractions.most);
        let extremes = [fractions.least, standstill, fractions.most];
        Aabb::around(extremes.into_iter().flat_map(|fraction| {
            let distance = self.speed.total(fraction) * self.life;
            directions.map(|direction| direction * distance)
        }))
    }
}
