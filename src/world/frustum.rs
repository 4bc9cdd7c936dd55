//! What a camera can see, and where on the screen a solid lies.
//!
//! Invariant: every test errs towards "seen", so culling by it changes no picture.

use glam::{Mat4, Vec2, Vec3, Vec4, Vec4Swizzles};
use smallvec::SmallVec;

use crate::image::Size;
use crate::mesh::{Aabb, PlaneSide};

/// The faces of a solid whose corners are numbered as [`Aabb::corners`] numbers them: for each
/// axis the lesser face, then the greater.
pub(super) const HEXAHEDRON_FACES: [[usize; 4]; 6] = [
    [0, 2, 6, 4],
    [1, 3, 7, 5],
    [0, 4, 5, 1],
    [2, 6, 7, 3],
    [0, 1, 3, 2],
    [4, 5, 7, 6],
];

/// The left, right, bottom and top of clip space, each positive inside.
const CLIP_SIDES: [Vec4; 4] = [
    Vec4::new(1.0, 0.0, 0.0, 1.0),
    Vec4::new(-1.0, 0.0, 0.0, 1.0),
    Vec4::new(0.0, 1.0, 0.0, 1.0),
    Vec4::new(0.0, -1.0, 0.0, 1.0),
];

/// The engine grows a rectangle by a pixel on each side, against rounding.
const MARGIN_PIXELS: f32 = 1.0;

/// A rectangle of pixels, counted from the top left. `right` and `bottom` lie just outside it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct ScreenRect {
    pub left: u32,
    pub top: u32,
    pub right: u32,
    pub bottom: u32,
}

impl ScreenRect {
    pub fn whole(size: Size) -> Self {
        Self {
            left: 0,
            top: 0,
            right: size.width,
            bottom: size.height,
        }
    }

    /// The least rectangle that holds all of some.
    pub fn around(rects: impl IntoIterator<Item = Self>) -> Self {
        rects.into_iter().fold(Self::default(), Self::union)
    }

    pub fn is_empty(self) -> bool {
        self.left >= self.right || self.top >= self.bottom
    }

    /// How many pixels it has.
    pub fn area(self) -> u32 {
        self.right.saturating_sub(self.left) * self.bottom.saturating_sub(self.top)
    }

    pub fn intersection(self, other: Self) -> Self {
        Self {
            left: self.left.max(other.left),
            top: self.top.max(other.top),
            right: self.right.min(other.right),
            bottom: self.bottom.min(other.bottom),
        }
    }

    /// The least rectangle that holds both.
    pub fn union(self, other: Self) -> Self {
        if self.is_empty() {
            return other;
        }
        if other.is_empty() {
            return self;
        }
        Self {
            left: self.left.min(other.left),
            top: self.top.min(other.top),
            right: self.right.max(other.right),
            bottom: self.bottom.max(other.bottom),
        }
    }

    pub fn contains(self, other: Self) -> bool {
        self.union(other) == self
    }
}

/// The part of the world that shows in a rectangle of a picture.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Frustum {
    /// From the world to OpenGL's clip space.
    to_clip: Mat4,
    size: Size,
    pub rect: ScreenRect,
    /// The four sides and the near plane, each positive inside. There is no far plane.
    planes: [Vec4; 5],
}

impl Frustum {
    pub fn new(to_clip: Mat4, size: Size, rect: ScreenRect) -> Self {
        let scale = 2.0 / size.as_vec2();
        let left = rect.left as f32 * scale.x - 1.0;
        let right = rect.right as f32 * scale.x - 1.0;
        let top = 1.0 - rect.top as f32 * scale.y;
        let bottom = 1.0 - rect.bottom as f32 * scale.y;
        let [x, y, z, w] = std::array::from_fn(|index| to_clip.row(index));
        Self {
            to_clip,
            size,
            rect,
            planes: [
                x - left * w,
                right * w - x,
                y - bottom * w,
                top * w - y,
                z + w,
            ],
        }
    }

    /// What shows in a smaller rectangle.
    pub fn narrowed(&self, rect: ScreenRect) -> Self {
        Self::new(self.to_clip, self.size, rect)
    }

    /// The four planes through the eye, each positive inside.
    pub fn sides(&self) -> &[Vec4] {
        &self.planes[..4]
    }

    /// Whether no part of a box can be seen.
    pub fn excludes(&self, bounds: Aabb) -> bool {
        let mut planes = self.planes.iter();
        planes.any(|&plane| bounds.side_of(plane) == PlaneSide::Back)
    }

    /// Whether no part of the shadow that a box casts from `source` can be seen.
    pub fn excludes_shadow(&self, bounds: Aabb, source: Vec3) -> bool {
        self.planes.iter().any(|&plane| {
            // The shadow leads away from a plane that the box is behind if the light is nearer
            // to the front than all of the box.
            let moved_to_source = plane - Vec4::W * plane.dot(source.extend(1.0));
            bounds.side_of(plane) == PlaneSide::Back
                && bounds.side_of(moved_to_source) == PlaneSide::Back
        })
    }

    /// The pixels that a convex solid with these corners may cover.
    pub fn rect_of(&self, corners: &[Vec3; 8]) -> ScreenRect {
        let corners = corners.map(|corner| self.to_clip * corner.extend(1.0));
        let is_on_screen = |point: &Vec4| point.xy().abs().max_element() < point.w;
        let mut outline = Polygon::new();
        if corners.iter().all(is_on_screen) {
            outline.extend(corners);
        } else {
            for face in HEXAHEDRON_FACES {
                let polygon = face.iter().map(|&index| corners[index]).collect();
                outline.extend(CLIP_SIDES.into_iter().fold(polygon, clipped));
            }
        }

        self.rect_around(outline)
    }

    /// The pixels that a box may cover. It is quicker than [`rect_of`](Self::rect_of), and less
    /// tight where the box reaches beyond the screen.
    pub fn rough_rect_of(&self, bounds: Aabb) -> ScreenRect {
        /// Nothing is drawn this close to the eye's plane.
        const NEAREST: f32 = 0.01;

        if self.excludes(bounds) {
            return ScreenRect::default();
        }
        let corners = bounds
            .corners()
            .map(|corner| self.to_clip * corner.extend(1.0));
        let mut outline = Polygon::new();
        for (index, &corner) in corners.iter().enumerate() {
            if corner.w >= NEAREST {
                outline.push(corner);
                continue;
            }
            for neighbour in [1, 2, 4].map(|axis| corners[index ^ axis]) {
                if neighbour.w >= NEAREST {
                    let share = (NEAREST - corner.w) / (neighbour.w - corner.w);
                    outline.push(corner.lerp(neighbour, share).with_w(NEAREST));
                }
            }
        }
        self.rect_around(outline)
    }

    /// The pixels that a polygon covers whose points, in the world, lie within the sides.
    pub fn rect_of_opening(&self, points: &[Vec4]) -> ScreenRect {
        self.rect_around(points.iter().map(|point| self.to_clip * point))
    }

    /// `outline` is in clip space.
    fn rect_around(&self, outline: impl IntoIterator<Item = Vec4>) -> ScreenRect {
        let mut least = Vec2::INFINITY;
        let mut greatest = Vec2::NEG_INFINITY;
        for point in outline {
            let on_screen = point.xy() / point.w;
            // A face that passes through the eye may cover anything.
            if point.w <= 0.0 || !on_screen.is_finite() {
                return self.rect;
            }
            let pixel = (on_screen * Vec2::new(0.5, -0.5) + 0.5) * self.size.as_vec2();
            least = least.min(pixel);
            greatest = greatest.max(pixel);
        }
        let least = least - MARGIN_PIXELS;
        let greatest = (greatest + MARGIN_PIXELS).ceil();
        self.rect.intersection(ScreenRect {
            left: least.x as u32,
            top: least.y as u32,
            right: greatest.x as u32,
            bottom: greatest.y as u32,
        })
    }
}

/// Points with four coordinates. A quad that is cut by four planes has at most eight.
pub(super) type Polygon = SmallVec<[Vec4; 16]>;

/// The part of a convex polygon that lies in front of a plane.
pub(super) fn clipped(polygon: Polygon, plane: Vec4) -> Polygon {
    let mut kept = Polygon::new();
    for (index, &from) in polygon.iter().enumerate() {
        let to = polygon[(index + 1) % polygon.len()];
        let from_height = plane.dot(from);
        let to_height = plane.dot(to);
        if from_height >= 0.0 {
            kept.push(from);
        }
        if (from_height >= 0.0) != (to_height >= 0.0) {
            kept.push(from.lerp(to, from_height / (from_height - to_height)));
        }
    }
    kept
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Looks down -z with a right angle of view, at 100 by 100 pixels.
    fn frustum() -> Frustum {
        let size = Size::new(100, 100);
        let depth = Vec4::new(0.0, 0.0, -1.0, -1.0);
        let projection = Mat4::from_cols(Vec4::X, Vec4::Y, depth, Vec4::Z * -2.0);
        Frustum::new(projection, size, ScreenRect::whole(size))
    }

    fn cube(x: f32, y: f32, z: f32) -> Aabb {
        Aabb::around([Vec3::new(x, y, z)]).grown(10.0)
    }

    #[test]
    fn a_solid_covers_its_rectangle_wherever_the_eye_is() {
        let rect = |bounds: Aabb| frustum().rect_of(&bounds.corners());
        let upper_right = ScreenRect {
            left: 49,
            top: 24,
            right: 76,
            bottom: 51,
        };
        assert_eq!(rect(cube(10.0, 10.0, -50.0)), upper_right);
        assert_eq!(rect(cube(0.0, 0.0, 0.0)), frustum().rect);
        assert!(rect(cube(0.0, 0.0, 50.0)).is_empty());
        // Beside the eye, and partly behind it.
        assert_eq!(rect(cube(15.0, 0.0, 0.0)).left, 74);
    }

    #[test]
    fn a_hidden_box_matters_only_if_its_shadow_comes_into_view() {
        let behind = cube(0.0, 0.0, 50.0);
        assert!(frustum().excludes(behind));
        assert!(frustum().excludes_shadow(behind, Vec3::ZERO));
        assert!(!frustum().excludes_shadow(behind, Vec3::Z * 100.0));
    }
}
