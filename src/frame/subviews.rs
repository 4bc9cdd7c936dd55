//! Mirrors and camera monitors. Each is a view of its own, drawn before the view that shows it.

use glam::{Mat4, Vec4};

use super::Plan;
use super::eye::Eye;
use super::pass::TargetId;
use super::plan::CopiedAlpha;
use super::planner::WorldView;
use super::surface::{DrawSurface, StageView};
use crate::diagnostic::{Code, Diagnostic};
use crate::image::Size;
use crate::limits::{SUBVIEW_DEPTH, SUBVIEWS};
use crate::material::{Flags, Sort, StageSubview, Subview};
use crate::world::{ScreenRect, SurfaceId};

/// The screen that the sizes of subviews are given for, and that a monitor shows.
const VIRTUAL_SCREEN: Size = Size::new(640, 480);

/// How large an engine draws the views that take the place of a stage's image.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum SubviewSizes {
    /// As the stage says. The keyword `mirror` gives a reflection of the window's size.
    AsWritten,
    /// All but a monitor's have the window's size, and `mirror` alone draws no reflection.
    OfWindow,
}

/// A mirror's view starts in the area this far in front of it.
const MIRROR_START_DISTANCE: f32 = 16.0;

/// The eye reflected in the plane of a surface's first triangle (`R_MirrorViewBySurface`).
fn reflected(eye: &Eye, surface: &DrawSurface<'_>) -> Option<Eye> {
    let plane = surface.kept.to_object.transpose() * *surface.mesh.planes().first()?;
    let plane = plane / plane.truncate().length();
    let normal = plane.truncate().extend(0.0);
    let reflection = Mat4::from_cols(
        Vec4::X - 2.0 * plane.x * normal,
        Vec4::Y - 2.0 * plane.y * normal,
        Vec4::Z - 2.0 * plane.z * normal,
        Vec4::W - 2.0 * plane.w * normal,
    );
    Some(Eye {
        view: eye.view * reflection,
        position: reflection.transform_point3(eye.position),
        start: surface.kept.bounds.center() + MIRROR_START_DISTANCE * plane.truncate(),
        clip_plane: Some(plane),
        ..*eye
    })
}

/// Whether a portal sky shows in a surface.
fn is_sky(surface: &DrawSurface<'_>) -> bool {
    let material = surface.material();
    material.sort == Sort::PORTAL_SKY || material.flags.contains(Flags::PORTAL_SKY)
}

/// A size on the virtual screen, scaled to the picture and lowered to a power of two that fits it.
fn scaled_size(subview: StageSubview, picture: Size) -> Size {
    let scaled = |wanted: i32, real: u32, given_for: u32| {
        let side = (wanted as f32 * real as f32 / given_for as f32).round() as u32;
        1 << side.clamp(1, real).ilog2()
    };
    Size::new(
        scaled(subview.width, picture.width, VIRTUAL_SCREEN.width),
        scaled(subview.height, picture.height, VIRTUAL_SCREEN.height),
    )
}

impl Plan {
    fn note_not_drawn(&mut self, surface: &DrawSurface<'_>, message: impl Into<String>) {
        let note = Diagnostic::new(Code::NotDrawn, message.into());
        self.notes.insert(note.of(&surface.material().name));
    }

    /// Plans a subview and the copy that its surface reads, unless that would pass a limit.
    fn add_subview(
        &mut self,
        world_view: WorldView<'_>,
        eye: Eye,
        within: &[SurfaceId],
        surface: &DrawSurface<'_>,
    ) -> Option<TargetId> {
        if within.len() >= SUBVIEW_DEPTH {
            let message =
                format!("subviews past the limit of {SUBVIEW_DEPTH} within one another are black");
            self.note_not_drawn(surface, message);
            return None;
        }
        if self.subview_count >= SUBVIEWS {
            let message = format!("subviews past the limit of {SUBVIEWS} in one picture are black");
            self.note_not_drawn(surface, message);
            return None;
        }
        self.subview_count += 1;
        let picture = self.add_view(world_view, eye, &[within, &[surface.id]].concat());
        let copy = self.add_flat_target(eye.size, self.target(picture).color);
        self.copy_picture(picture, copy, CopiedAlpha::One);
        Some(copy)
    }

    /// Whether no triangle faces away, as `R_PreciseCullSurface` demands of a subview.
    fn faces_eye(&mut self, surface: &DrawSurface<'_>) -> bool {
        let planes = surface.mesh.planes();
        let eye = surface.placement.eye.extend(1.0);
        let facing = planes.iter().filter(|plane| plane.dot(eye) > 0.0).count();
        if facing > 0 && facing < planes.len() {
            self.note_not_drawn(
                surface,
                "the engine draws a subview only on a surface with no triangle facing away; \
                 use a flat mesh",
            );
        }
        facing == planes.len()
    }

    /// Plans the world's portal sky, if any of a view's surfaces shows it.
    pub(super) fn add_sky(
        &mut self,
        world_view: WorldView<'_>,
        eye: &Eye,
        within: &[SurfaceId],
        surfaces: &mut [DrawSurface<'_>],
    ) {
        let Some(sky) = world_view.world.sky().filter(|_| !eye.is_in_sky) else {
            return;
        };
        let mut showing: Vec<_> = surfaces.iter_mut().filter(|it| is_sky(it)).collect();
        let rect = ScreenRect::around(showing.iter().map(|it| it.rect_after_deform(eye)));
        let Some(first) = showing.first().filter(|_| !rect.is_empty()) else {
            return;
        };
        let position = sky.w_axis.truncate();
        let from = Eye {
            view: eye.view * Mat4::from_translation(eye.position) * sky.inverse(),
            position,
            start: position,
            is_in_sky: true,
            rect,
            clip_plane: None,
            ..*eye
        };
        let picture = self.add_subview(world_view, from, within, first);
        for surface in &mut showing {
            surface.sky = picture;
        }
    }

    /// Plans what shows in a surface, if it is a mirror or has stages that are subviews.
    pub(super) fn add_subviews(
        &mut self,
        world_view: WorldView<'_>,
        eye: &Eye,
        within: &[SurfaceId],
        surface: &mut DrawSurface<'_>,
    ) {
        let material = surface.material();
        if !material.flags.contains(Flags::SUBVIEW)
            || within.contains(&surface.id)
            || !self.faces_eye(surface)
        {
            return;
        }
        let sizes = world_view.model.subview_sizes();
        if material.sort == Sort::SUBVIEW && sizes == SubviewSizes::AsWritten {
            // A mirror shows each pixel in its own place, so the rest of its view is not needed.
            let rect = surface.rect_after_deform(eye);
            if let Some(mirrored) = reflected(eye, surface)
                && !rect.is_empty()
            {
                surface.mirror =
                    self.add_subview(world_view, Eye { rect, ..mirrored }, within, surface);
            }
            return;
        }

        let mut stage_views = smallvec::SmallVec::new();
        for active in surface.evaluated.active_stages() {
            let Some(subview) = active.stage.subview else {
                continue;
            };
            let from = match (subview.kind, &world_view.view.second_camera) {
                (Subview::Mirror, _) => reflected(eye, surface),
                (Subview::Remote, Some(camera)) => Some(Eye::new(camera, VIRTUAL_SCREEN)),
                (Subview::Xray, Some(camera)) => Some(Eye::new(camera, eye.size)),
                (Subview::Xray, None) => Some(*eye),
                (Subview::Remote, None) => {
                    self.note_not_drawn(
                        surface,
                        "`remoteRenderMap` is black, because the scene has no `[second_camera]`",
                    );
                    None
                }
                (Subview::Portal | Subview::Other, _) => None,
            };
            let Some(from) = from else { continue };
            let from = match sizes {
                SubviewSizes::OfWindow if subview.kind != Subview::Remote => Eye {
                    rect: surface.rect_after_deform(eye),
                    ..from
                },
                _ => from.resized(scaled_size(subview, eye.size)),
            };
            if let Some(picture) = self.add_subview(world_view, from, within, surface) {
                stage_views.push(StageView {
                    stage: active.index,
                    picture,
                });
            }
        }
        surface.stage_views = stage_views;
    }
}
