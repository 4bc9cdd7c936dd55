//! Cuts, turns and scales rectangles, as `idDeviceContext` does, and collects their quads.

use glam::{Affine2, Mat2, Vec2};
use smallvec::SmallVec;

use super::{GuiQuad, SCREEN};
use crate::limits;

/// Its size may be negative.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Rect {
    pub corner: Vec2,
    pub size: Vec2,
}

impl Rect {
    pub fn new(corner: Vec2, size: Vec2) -> Self {
        Self { corner, size }
    }

    pub fn end(self) -> Vec2 {
        self.corner + self.size
    }

    pub fn has_area(self) -> bool {
        self.size.x > 0.0 && self.size.y > 0.0
    }

    /// With so much taken off its left and top.
    pub fn inset(self, amount: f32) -> Self {
        Self::new(self.corner + amount, self.size - amount)
    }

    fn corners(self) -> [Vec2; 4] {
        let end = self.end();
        [
            self.corner,
            self.corner.with_x(end.x),
            end,
            self.corner.with_y(end.y),
        ]
    }
}

/// A rectangle and its texture coordinates.
#[derive(Clone, Copy, Default)]
pub(super) struct Patch {
    pub rect: Rect,
    pub st: Rect,
}

impl From<Rect> for Patch {
    fn from(rect: Rect) -> Self {
        Self {
            rect,
            st: Rect::default(),
        }
    }
}

#[derive(Clone, Copy)]
pub(super) struct Paint {
    pub material: usize,
    pub color: [f32; 4],
}

/// The turn of a window, unless it has none.
pub(super) fn turn(degrees: f32, shear: Vec2, middle: Vec2) -> Option<Affine2> {
    let matrix = Mat2::from_cols_array(&[1.0, shear.x, shear.y, 1.0])
        * Mat2::from_angle(-degrees.to_radians());
    (matrix != Mat2::IDENTITY)
        .then(|| Affine2::from_mat2_translation(matrix, middle - matrix * middle))
}

#[derive(Clone, Copy)]
struct Vertex {
    position: Vec2,
    st: Vec2,
}

/// Four edges cut a quad to at most eight corners.
type Polygon = SmallVec<[Vertex; 8]>;

/// The part of a polygon where `distance` is not negative.
fn cut_polygon(polygon: &Polygon, distance: impl Fn(Vec2) -> f32) -> Polygon {
    let mut kept = Polygon::new();
    for (index, &from) in polygon.iter().enumerate() {
        let to = polygon[(index + 1) % polygon.len()];
        let start = distance(from.position);
        let end = distance(to.position);
        if start >= 0.0 {
            kept.push(from);
        }
        if start * end < 0.0 {
            let share = start / (start - end);
            kept.push(Vertex {
                position: from.position.lerp(to.position, share),
                st: from.st.lerp(to.st, share),
            });
        }
    }
    kept
}

pub(super) struct Canvas<'a> {
    quads: &'a mut Vec<GuiQuad>,
    /// How many more rectangles and glyphs may be tried.
    room: usize,
    /// The insides that cut, from the outermost.
    pub cuts: SmallVec<[Rect; 8]>,
    pub is_cutting: bool,
    pub turn: Option<Affine2>,
    pub scale: Vec2,
}

impl<'a> Canvas<'a> {
    pub fn new(quads: &'a mut Vec<GuiQuad>) -> Self {
        Self {
            quads,
            room: limits::GUI_QUADS,
            cuts: SmallVec::new(),
            is_cutting: true,
            turn: None,
            scale: Vec2::ONE,
        }
    }

    /// Counts work towards the limit on quads, and returns whether there was room for it.
    pub fn spend(&mut self, count: usize) -> bool {
        let had_room = self.room > 0;
        self.room = self.room.saturating_sub(count);
        had_room
    }

    /// What is left of a patch. As in `idDeviceContext::ClippedCoords`, one that lies above or left
    /// of an inside comes out with a negative size.
    pub fn cut(&self, mut patch: Patch) -> Option<Patch> {
        for inside in self.cuts.iter().rev() {
            let Patch { rect, st } = patch;
            if !self.is_cutting || !rect.has_area() {
                break;
            }
            if rect.corner.cmpgt(inside.end()).any() {
                return None;
            }
            let corner = rect.corner.max(inside.corner);
            let size = rect.end().min(inside.end()) - corner;
            let st_per_unit = st.size / rect.size;
            patch = Patch {
                rect: Rect::new(corner, size),
                st: Rect::new(
                    st.corner + (corner - rect.corner) * st_per_unit,
                    size * st_per_unit,
                ),
            };
        }
        (patch.rect.size.x != 0.0 && patch.rect.size.y != 0.0).then_some(patch)
    }

    pub fn draw(&mut self, patch: Patch, paint: Paint) {
        if let Some(patch) = self.cut(patch) {
            self.draw_uncut(patch, paint);
        }
    }

    pub fn draw_uncut(&mut self, patch: Patch, paint: Paint) {
        let place = |corner: Vec2| {
            self.turn
                .map_or(corner, |turn| turn.transform_point2(corner))
                * self.scale
        };
        let corners = patch.rect.corners().map(place);
        let st = patch.st.corners();
        if !corners.iter().chain(&st).all(|point| point.is_finite()) {
            return;
        }
        let mut polygon: Polygon = corners
            .into_iter()
            .zip(st)
            .map(|(position, st)| Vertex { position, st })
            .collect();
        if self.turn.is_some() {
            for axis in 0..2 {
                polygon = cut_polygon(&polygon, |point| point[axis]);
                polygon = cut_polygon(&polygon, |point| SCREEN[axis] - point[axis]);
            }
        }
        for second in (1..polygon.len().saturating_sub(1)).step_by(2) {
            let last = (second + 2).min(polygon.len() - 1);
            let fan = [
                polygon[0],
                polygon[second],
                polygon[second + 1],
                polygon[last],
            ];
            if self.spend(1) {
                self.quads.push(GuiQuad {
                    corners: fan.map(|vertex| vertex.position),
                    st: fan.map(|vertex| vertex.st),
                    color: paint.color,
                    material: paint.material,
                });
            }
        }
    }
}
