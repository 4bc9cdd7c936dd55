//! The depth maps of a view's lights, side by side in one texture.
//!
//! Each light has a block of three by two squares. A point light puts a cube's faces there, and any
//! other light one map.

use std::sync::Arc;

use bytemuck::NoUninit;
use glam::{Mat3, Mat4, UVec2, Vec2, Vec3, Vec4};

use super::depth::Holes;
use super::wgsl;
use crate::diagnostic::{Code, Diagnostic};
use crate::frame::Show;
use crate::frame::draw::{Blending, Draw, DrawState, Phase, Scissor};
use crate::frame::evaluated::Evaluated;
use crate::frame::eye::Placement;
use crate::frame::inputs::TextureBinding;
use crate::frame::lighting::uniforms::Transform;
use crate::frame::pass::{Clear, ColorBuffer, DepthBuffer, Pass, RenderTarget};
use crate::frame::planner::ViewPlanner;
use crate::frame::surface::ViewLight;
use crate::image::Size;
use crate::material::DepthTest;
use crate::mesh::{Aabb, PlaneSide};
use crate::world::{LightShape, ScreenRect, Triangles, WorldSurface};

const BLOCK: UVec2 = UVec2::new(3, 2);
/// The side of a square in texels. It is halved until all lights fit.
const LARGEST_SQUARE: u32 = 512;
const SMALLEST_SQUARE: u32 = 32;
const LONGEST_SIDE: u32 = 4096;
/// Nothing casts that is nearer to a light's source. `shadow.wgsl` has the same number.
const NEAR: f32 = 1.0;
/// A cube's face reaches this far past its edges, for filtering. `shadow.wgsl` has it too.
const FACE_MARGIN: f32 = 1.04;

/// `shadow.wgsl` has the same numbers.
#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Cube = 1,
    Perspective = 2,
    Parallel = 3,
}

#[derive(Clone, Copy)]
pub(super) struct ShadowMap {
    kind: Kind,
    /// Planes of the world. For a cube they give the way from the source. Otherwise the first two
    /// run from -1 to 1 across the map, in a perspective once divided by the third, its depth.
    planes: [Vec4; 3],
    corner: UVec2,
    square: u32,
    /// How wide a texel is in the world; in a perspective, at a depth of 1.
    texel_width: f32,
    /// The depth at which a parallel light's map ends.
    far: f32,
}

/// `Shadow` of `shadow.wgsl`.
#[derive(Clone, Copy, Default, NoUninit)]
#[repr(C)]
pub(super) struct ShadowLookup {
    planes: [Vec4; 3],
    corner: Vec2,
    to_window_depth: Vec2,
    square: f32,
    texel_width: f32,
    far: f32,
    padding: f32,
}

/// The planes of a parallel light's map, which covers what it lights in this view, and its depth.
fn parallel_planes(light: &ViewLight<'_>) -> ([Vec4; 3], f32) {
    let volume = &light.kept.volume;
    let middle = light.kept.light.transform.w_axis.truncate();
    let forward = (middle - volume.source).normalize_or(Vec3::NEG_Z);
    let (right, up) = forward.any_orthonormal_pair();
    let to_light = Mat4::from_mat3(Mat3::from_cols(right, up, forward).transpose());

    let lit = light
        .receivers
        .iter()
        .map(|it| it.bounds.transformed(&to_light))
        .reduce(Aabb::union);
    let lit = lit.unwrap_or_default().grown(1.0);
    let casting = light
        .occluders
        .iter()
        .map(|it| it.bounds.transformed(&to_light));
    let casting = casting.reduce(Aabb::union).unwrap_or(lit).grown(1.0);
    // Outside the box of either there is no shadow to see.
    let (min, max) = (lit.min.max(casting.min), lit.max.min(casting.max));
    let (center, half) = (min.midpoint(max), ((max - min) / 2.0).max(Vec3::ONE));
    let planes = [
        right.extend(-center.x) / half.x,
        up.extend(-center.y) / half.y,
        forward.extend(-casting.min.z),
    ];
    (planes, casting.max.z - casting.min.z)
}

impl ShadowMap {
    fn new(light: &ViewLight<'_>, corner: UVec2, square: u32) -> Self {
        let volume = &light.kept.volume;
        let (kind, planes, far) = match light.kept.light.shape {
            LightShape::Point { parallel: true, .. } => {
                let (planes, far) = parallel_planes(light);
                (Kind::Parallel, planes, far)
            }
            LightShape::Point { .. } => (
                Kind::Cube,
                Vec3::AXES.map(|axis| axis.extend(-axis.dot(volume.source))),
                0.0,
            ),
            LightShape::Projected { .. } => {
                let planes = volume.planes;
                let across = |plane| (2.0 * plane - planes.q) / FACE_MARGIN;
                (
                    Kind::Perspective,
                    [across(planes.s), across(planes.t), planes.q],
                    0.0,
                )
            }
        };
        let texels = (BLOCK * square).as_vec2();
        let width_along = |plane: Vec4, texels: f32| 2.0 / (plane.truncate().length() * texels);
        let texel_width = match kind {
            Kind::Cube => 2.0 * FACE_MARGIN / square as f32,
            _ => width_along(planes[0], texels.x).max(width_along(planes[1], texels.y)),
        };
        Self {
            kind,
            planes,
            corner,
            square,
            texel_width,
            far,
        }
    }

    pub fn kind(&self) -> u32 {
        self.kind as u32
    }

    pub fn lookup(&self, placement: &Placement, to_window_depth: Vec2) -> ShadowLookup {
        ShadowLookup {
            planes: self.planes.map(|plane| placement.plane(plane)),
            corner: self.corner.as_vec2(),
            to_window_depth,
            square: self.square as f32,
            texel_width: self.texel_width,
            far: self.far,
            padding: 0.0,
        }
    }

    fn views(&self, atlas: Size) -> Vec<MapView> {
        let view = |planes, corner, squares: UVec2| {
            MapView::new(self, planes, corner, squares * self.square, atlas)
        };
        if self.kind != Kind::Cube {
            return vec![view(self.planes, self.corner, BLOCK)];
        }
        let face = |index: u32| {
            let cell = UVec2::new(index % 3, index / 3);
            let plane = |step| self.planes[((cell.x + step) % 3) as usize];
            let forward = if cell.y == 0 { plane(0) } else { -plane(0) };
            let planes = [plane(1) / FACE_MARGIN, plane(2) / FACE_MARGIN, forward];
            view(planes, self.corner + cell * self.square, UVec2::ONE)
        };
        (0..6).map(face).collect()
    }
}

/// One rectangle of the texture, and what is seen in it.
struct MapView {
    /// From the world to OpenGL's clip space of the whole texture.
    to_clip: Mat4,
    rect: ScreenRect,
    sides: [Vec4; 4],
}

impl MapView {
    fn new(
        map: &ShadowMap,
        [x, y, depth]: [Vec4; 3],
        corner: UVec2,
        texels: UVec2,
        atlas: Size,
    ) -> Self {
        let (z, w) = match map.kind {
            Kind::Parallel => (2.0 * depth / map.far - Vec4::W, Vec4::W),
            _ => (depth - 2.0 * NEAR * Vec4::W, depth),
        };
        let scale = texels.as_vec2() / atlas.as_vec2();
        let middle = (2 * corner + texels).as_vec2() / atlas.as_vec2() - 1.0;
        // Rows count down from the top.
        let rows = Mat4::from_cols(
            x * scale.x + w * middle.x,
            -(y * scale.y + w * middle.y),
            z,
            w,
        );
        let end = corner + texels;
        Self {
            to_clip: rows.transpose(),
            rect: ScreenRect {
                left: corner.x,
                top: corner.y,
                right: end.x,
                bottom: end.y,
            },
            sides: [w + x, w - x, w + y, w - y],
        }
    }

    fn sees(&self, surface: &WorldSurface) -> bool {
        self.sides
            .iter()
            .all(|&side| surface.bounds.side_of(side) != PlaneSide::Back)
    }

    fn draw(
        &self,
        planner: &mut ViewPlanner<'_>,
        surface: &WorldSurface,
        holes: Option<Holes>,
    ) -> Draw {
        let transform =
            Transform::from_matrices(&planner.plan.output, surface.to_world, self.to_clip, 0.0);
        let mut call = planner.inputs().call(&wgsl::DEPTH);
        call.set("transform", transform);
        if let Some(holes) = holes {
            holes.set_inputs(&mut call);
        }
        Draw {
            phase: Phase::Depth,
            surface: None,
            mesh: Arc::clone(&surface.sides[0]),
            triangles: Triangles::All,
            state: DrawState {
                depth_test: DepthTest::LessEqual,
                depth_write: true,
                ..DrawState::UNTESTED
            },
            scissor: Scissor::cutting(self.rect),
            clip: self.rect,
            depth_offset: 0.0,
            shading: call.finish(Blending::NO_COLOR).into(),
        }
    }
}

pub(super) struct ShadowMaps {
    pub atlas: TextureBinding,
    maps: Vec<Option<ShadowMap>>,
}

fn blocks_that_fit(square: u32) -> UVec2 {
    UVec2::splat(LONGEST_SIDE) / (BLOCK * square)
}

impl ShadowMaps {
    /// Adds the pass that draws them, ahead of the view's own.
    pub fn draw(planner: &mut ViewPlanner<'_>, lights: &[&ViewLight<'_>]) -> Self {
        let mut maps = vec![None; lights.len()];
        let casting = || {
            lights
                .iter()
                .enumerate()
                .filter(|(_, light)| !light.occluders.is_empty())
        };
        let wanted = casting().count() as u32;
        if wanted == 0 || planner.view.show == Show::Overdraw {
            return Self {
                atlas: TextureBinding::UNBOUND,
                maps,
            };
        }
        let mut square = LARGEST_SQUARE;
        while square > SMALLEST_SQUARE && blocks_that_fit(square).element_product() < wanted {
            square /= 2;
        }
        let room = blocks_that_fit(square);
        let count = wanted.min(room.element_product());
        if count < wanted {
            let message = format!("only the first {count} lights of a view have shadows");
            planner
                .plan
                .notes
                .insert(Diagnostic::new(Code::OverLimit, message));
        }
        let texels = UVec2::new(count.div_ceil(room.y), count.min(room.y)) * BLOCK * square;
        let size = Size::new(texels.x, texels.y);

        let mut draws = Vec::new();
        for (slot, (index, light)) in (0..count).zip(casting()) {
            let corner = UVec2::new(slot / room.y, slot % room.y) * BLOCK * square;
            let map = maps[index].insert(ShadowMap::new(light, corner, square));
            add_occluders(planner, light, &map.views(size), &mut draws);
        }
        let target = planner.plan.add_target(RenderTarget {
            size,
            color: ColorBuffer::None,
            depth: DepthBuffer::Readable,
        });
        planner
            .plan
            .passes
            .push(Pass::flat(target, Clear::TO_FARTHEST, draws));
        Self {
            atlas: TextureBinding::Depths(target),
            maps,
        }
    }

    pub fn of_light(&self, number: usize) -> Option<&ShadowMap> {
        self.maps[number].as_ref()
    }
}

fn add_occluders(
    planner: &mut ViewPlanner<'_>,
    light: &ViewLight<'_>,
    views: &[MapView],
    draws: &mut Vec<Draw>,
) {
    for &occluder in &light.occluders {
        let surface = &occluder.surface;
        let evaluated = Evaluated::new(
            &surface.material,
            surface.parms,
            &surface.transform,
            planner.view,
            planner.eye,
        );
        let shown = evaluated
            .active_stages()
            .filter(|it| !surface.hidden_stages.contains(&it.index));
        for holes in Holes::of(planner, None, &evaluated, shown) {
            for view in views.iter().filter(|view| view.sees(occluder)) {
                draws.push(view.draw(planner, occluder, holes));
            }
        }
    }
}
