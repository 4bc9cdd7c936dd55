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

    /// What it shares with another, if anything.
    pub fn intersection(self, other: Self) -> Option<Self> {
        self.touches(other).then(|| Self {
            min: self.min.max(other.min),
            max: self.max.min(other.max),
        })
    }

    /// A box around all of a region that this one may hide from a point, if it may hide any.
    pub(crate) fn shadow_within(self, source: Vec3, region: Self) -> Option<Self> {
        let (low, high) = (self.min - source, self.max - source);
        // Scaled about the source by more than this, the box has left the region along some axis.
        let rising = Vec3::select(
            low.cmpgt(Vec3::ZERO),
            (region.max - source) / low,
            Vec3::INFINITY,
        );
        let falling = Vec3::select(
            high.cmplt(Vec3::ZERO),
            (region.min - source) / high,
            Vec3::INFINITY,
        );
        let scale = rising.min(falling).min_element().max(1.0);
        if !scale.is_finite() {
            return Some(region);
        }
        let farthest = Self {
            min: source + scale * low,
            max: source + scale * high,
        };
        self.union(farthest).intersection(region)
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_shadow_ends_where_it_leaves_the_region() {
        let room = Aabb::around([Vec3::new(-100.0, -100.0, 0.0), Vec3::splat(100.0)]);
        let table = Aabb::around([Vec3::new(10.0, -5.0, 20.0), Vec3::new(20.0, 5.0, 40.0)]);
        let shadow = Aabb::around([Vec3::new(10.0, -10.0, 0.0), Vec3::new(40.0, 10.0, 40.0)]);
        assert_eq!(table.shadow_within(Vec3::Z * 80.0, room), Some(shadow));
        assert_eq!(table.shadow_within(table.center(), room), Some(room));

        let above = Aabb::around([Vec3::splat(50.0), Vec3::splat(60.0)]);
        assert_eq!(table.shadow_within(Vec3::Z * 80.0, above), None);
    }
}
