//! Mirrors and camera monitors. Each is a view of its own, drawn before the view that shows it.

use glam::{Mat4, Vec4};

use super::surface::{Eye, Placed};
use super::{Frame, Plan};
use crate::diagnostic::{Code, Diagnostic};
use crate::limits::{SUBVIEW_DEPTH, SUBVIEWS};
use crate::material::{Sort, Subview};

/// The eye reflected in the plane of a surface's first triangle.
fn reflected(eye: &Eye, surface: &Placed<'_>) -> Option<Eye> {
    let plane = surface.at.to_object.transpose() * *surface.mesh.planes().first()?;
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
        clip: Some(plane),
        ..*eye
    })
}

/// A size on a 640 by 480 screen, scaled to the picture and lowered to a power of two that fits it.
fn scaled_size(wanted: [i32; 2], picture: [u32; 2]) -> [u32; 2] {
    [0, 1].map(|axis| {
        let side =
            (wanted[axis] as f32 * picture[axis] as f32 / [640.0, 480.0][axis]).round() as u32;
        1 << side.clamp(1, picture[axis]).ilog2()
    })
}

impl Plan {
    /// Whether one more subview is within the limits. If not, that is noted.
    fn has_room_for_subview(&mut self, depth: usize, material: &str) -> bool {
        let message = if depth >= SUBVIEW_DEPTH {
            format!("subviews past the limit of {SUBVIEW_DEPTH} within one another are black")
        } else if self.views.len() >= SUBVIEWS {
            format!("subviews past the limit of {SUBVIEWS} in one picture are black")
        } else {
            return true;
        };
        self.note(Diagnostic::new(Code::NotDrawn, message).of(material));
        false
    }

    pub(super) fn add_subviews(
        &mut self,
        frame: &Frame,
        eye: &Eye,
        stencil: bool,
        within: &[usize],
        surface: &mut Placed<'_>,
    ) {
        let faces_eye = surface
            .mesh
            .planes()
            .iter()
            .all(|plane| plane.dot(surface.at.eye.extend(1.0)) > 0.0);
        let name = &surface.material.name;
        if within.contains(&surface.source) {
            return;
        }
        if !faces_eye {
            let is_curved = surface
                .mesh
                .planes()
                .iter()
                .any(|plane| plane.dot(surface.at.eye.extend(1.0)) > 0.0);
            let note = Diagnostic::new(
                Code::NotDrawn,
                "the engine draws a subview only on a surface with no triangle facing away; use a flat mesh",
            );
            if is_curved {
                self.note(note.of(name));
            }
            return;
        }
        let depth = within.len();
        if !self.has_room_for_subview(depth, name) {
            return;
        }
        let within = [within, &[surface.source]].concat();
        if surface.material.sort == Sort::SUBVIEW {
            surface.mirror =
                reflected(eye, surface).map(|eye| self.add_view(frame, eye, stencil, &within));
            return;
        }
        let stages: Vec<_> = surface
            .enabled()
            .filter_map(|(index, stage, _)| Some((index, stage.subview?)))
            .collect();
        for (index, (kind, size)) in stages {
            // A monitor shows a screen of 640 by 480, stretched over the image.
            let from = match (kind, &frame.second_camera) {
                (Subview::Mirror, _) => reflected(eye, surface),
                (Subview::Remote | Subview::Xray, Some(camera)) => Some(Eye::new(
                    camera,
                    if kind == Subview::Remote {
                        [640, 480]
                    } else {
                        eye.size
                    },
                )),
                (Subview::Xray, None) => Some(*eye),
                (Subview::Remote, None) => {
                    self.note(
                        Diagnostic::new(
                            Code::NotDrawn,
                            "`remoteRenderMap` is black, because the scene has no `[second_camera]`",
                        )
                        .of(name),
                    );
                    None
                }
                (Subview::Other, _) => None,
            };
            let view = from
                .filter(|_| self.has_room_for_subview(depth, name))
                .map(|from| {
                    self.add_view(
                        frame,
                        Eye {
                            size: scaled_size(size, eye.size),
                            ..from
                        },
                        stencil,
                        &within,
                    )
                });
            surface.subviews.extend(view.map(|view| (index, view)));
        }
    }
}
