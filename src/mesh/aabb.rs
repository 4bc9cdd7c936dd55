//! Boxes along the axes.

use glam::{Mat4, Vec3, Vec4};

/// A box whose edges run along the axes.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Aabb {
    /// The corner with the least coordinates.
    pub min: Vec3,
    /// The corner with the greatest coordinates.
    pub max: Vec3,
}

/// Where a box lies from a plane, whose front is the side on which `plane · (p, 1)` is positive.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum PlaneSide {
    Front,
    Crossing,
    Back,
}

impl Aabb {
    /// The box around some points; a point at the origin if there are none.
    pub fn around(points: impl IntoIterator<Item = Vec3>) -> Self {
        points
            .into_iter()
            .map(|point| Self {
                min: point,
                max: point,
            })
            .reduce(Self::union)
            .unwrap_or_default()
    }

    /// The box around this one and another.
    pub fn union(self, other: Self) -> Self {
        Self {
            min: self.min.min(other.min),
            max: self.max.max(other.max),
        }
    }

    /// Its middle.
    pub fn center(self) -> Vec3 {
        self.min.midpoint(self.max)
    }

    /// Half its size along each axis.
    pub fn half_size(self) -> Vec3 {
        (self.max - self.min) / 2.0
    }

    /// Its corners. Bits 0, 1 and 2 of an index choose the greater x, y and z.
    pub fn corners(self) -> [Vec3; 8] {
        std::array::from_fn(|index| {
            let is_greater = glam::BVec3::new(index & 1 != 0, index & 2 != 0, index & 4 != 0);
            Vec3::select(is_greater, self.max, self.min)
        })
    }

    /// The box around this one after a transform.
    pub fn transformed(self, transform: &Mat4) -> Self {
        Self::around(
            self.corners()
                .map(|corner| transform.transform_point3(corner)),
        )
    }

    /// The box with each face moved outwards.
    pub fn grown(self, margin: f32) -> Self {
        Self {
            min: self.min - margin,
            max: self.max + margin,
        }
    }

    /// Whether it shares a point with another.
    pub fn touches(self, other: Self) -> bool {
        self.min.cmple(other.max).all() && other.min.cmple(self.max).all()
    }

    pub(crate) fn side_of(self, plane: Vec4) -> PlaneSide {
        let middle = plane.dot(self.center().extend(1.0));
        let reach = plane.truncate().abs().dot(self.half_size());
        if middle + reach < 0.0 {
            PlaneSide::Back
        } else if middle - reach < 0.0 {
            PlaneSide::Crossing
        } else {
            PlaneSide::Front
        }
    }
}
