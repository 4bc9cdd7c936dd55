//! Surfaces and lights as one view sees them: evaluated, and placed before its eye.

use std::cell::OnceCell;
use std::sync::Arc;

use glam::{Vec3, Vec4};
use smallvec::SmallVec;

use super::RenderView;
use super::evaluated::{ActiveStage, Evaluated, TextureMatrix};
use super::eye::{Eye, Placement};
use super::generated::Treatment;
use super::pass::TargetId;
use crate::diagnostic::{Code, Diagnostic, Findings};
use crate::material::{Blend, Coverage, Flags, LightKinds, Material, Sort};
use crate::mesh::{self, Mesh, Viewer};
use crate::world::{
    Caster, LightPlanes, Receiver, ScreenRect, SurfaceId, VisibleLight, VisibleSurface, WorldLight,
    WorldSurface,
};

/// The picture of a subview that takes the place of a stage's image.
#[derive(Clone, Copy)]
pub(super) struct StageView {
    pub stage: usize,
    pub picture: TargetId,
}

/// One side of a surface in one view.
pub(super) struct DrawSurface<'a> {
    pub id: SurfaceId,
    pub kept: &'a WorldSurface,
    pub evaluated: Evaluated<'a>,
    pub placement: Placement,
    /// What lights use.
    pub mesh: &'a Arc<Mesh>,
    /// What the depth pass and the stages use.
    pub deformed: Arc<Mesh>,
    /// The picture that shows in it, if it is a mirror.
    pub mirror: Option<TargetId>,
    /// The picture of the portal sky, if that shows in it in place of its stages.
    pub sky: Option<TargetId>,
    /// What the portals on the way to it leave of the screen.
    pub clip: ScreenRect,
    pub stage_views: SmallVec<[StageView; 1]>,
    pub treatment: Treatment,
    screen_rect: OnceCell<ScreenRect>,
}

impl<'a> DrawSurface<'a> {
    pub fn new(
        seen: VisibleSurface<'a>,
        view: &RenderView,
        eye: &Eye,
        notes: &mut Findings,
    ) -> Self {
        let source = &seen.kept.surface;
        let mut parms = source.parms;
        if let Some(light) = source.colored_by() {
            let light = Evaluated::new(&light.material, parms, &source.transform, view, eye);
            if let Some(first) = light.stage(0) {
                first.color().truncate().write_to_slice(&mut parms);
            }
        }
        let mut surface = Self {
            id: seen.id,
            kept: seen.kept,
            evaluated: Evaluated::new(&source.material, parms, &source.transform, view, eye),
            placement: eye.place(seen.kept),
            mesh: seen.mesh,
            deformed: Arc::clone(seen.mesh),
            mirror: None,
            sky: None,
            clip: seen.clip,
            stage_views: SmallVec::new(),
            treatment: Treatment::default(),
            screen_rect: OnceCell::new(),
        };
        match &source.fade {
            Some(fade) => {
                let info = surface.material().details().decal;
                let colored = fade.colored(surface.mesh, &info, view.time);
                surface.deformed = Arc::new(colored.unwrap_or_default());
            }
            None => surface.deform(notes),
        }
        surface
    }

    /// Gives it the treatment of a generated surface.
    pub fn treated(mut self, treatment: Treatment) -> Self {
        self.treatment = treatment;
        if treatment.depth_hack != 0.0 {
            self.placement.bring_forward(treatment.depth_hack);
        }
        self
    }

    pub fn sort(&self) -> Sort {
        self.treatment.sort.unwrap_or(self.material().sort)
    }

    fn deform(&mut self, notes: &mut Findings) {
        let Some(deform) = self.material().deform.as_deref() else {
            return;
        };
        let axis = |row| {
            self.placement
                .to_eye
                .row(row)
                .truncate()
                .normalize_or_zero()
        };
        let viewer = Viewer {
            eye: self.placement.eye,
            right: if self.placement.is_mirrored {
                -axis(0)
            } else {
                axis(0)
            },
            up: axis(1),
        };
        match mesh::deform(self.mesh, deform, &self.evaluated.registers, viewer) {
            Ok(Some(deformed)) => self.deformed = Arc::new(deformed),
            Ok(None) => {}
            Err(reason) => {
                let message = format!(
                    "`deform {}` {reason}, so this mesh is left as it is",
                    deform.kind
                );
                notes.insert(Diagnostic::new(Code::NotDrawn, message).of(&self.material().name));
            }
        }
    }

    pub fn material(&self) -> &'a Material {
        self.kept.material()
    }

    pub fn is_translucent(&self) -> bool {
        self.material().coverage == Coverage::Translucent
    }

    /// The shown stages that lights do not draw, and that may change the picture.
    pub fn unlit_stages(&self) -> impl Iterator<Item = ActiveStage<'_>> {
        let never_drawn = Flags::PORTAL_SKY | Flags::SUPPRESS_IN_SUBVIEW;
        let has_any = self.sky.is_none() && !self.material().flags.intersects(never_drawn);
        self.shown_stages().filter(move |active| {
            has_any && !active.stage.is_lit() && active.stage.blend != Blend::NONE
        })
    }

    /// Whether the user has asked for a stage to be left out.
    pub fn is_hidden(&self, stage: usize) -> bool {
        self.kept.surface.hidden_stages.contains(&stage)
    }

    /// The stages whose condition holds, less those that are hidden.
    pub fn shown_stages(&self) -> impl Iterator<Item = ActiveStage<'_>> {
        let active = self.evaluated.active_stages();
        active.filter(|active| !self.is_hidden(active.index))
    }

    /// The eye or a light's source in object space.
    pub fn local(&self, point: Vec3) -> Vec3 {
        self.kept.to_shading.transform_point3(point)
    }

    /// The pixels that it may cover, wherever a deform moves it.
    pub fn rect_after_deform(&self, eye: &Eye) -> ScreenRect {
        match self.material().deform {
            Some(_) => self.clip,
            None => self.screen_rect(eye),
        }
    }

    /// The pixels that it may cover, before any deform.
    pub fn screen_rect(&self, eye: &Eye) -> ScreenRect {
        *self.screen_rect.get_or_init(|| {
            let corners = self.mesh.bounds().corners();
            let corners = corners.map(|corner| self.kept.to_world.transform_point3(corner));
            eye.frustum().rect_of(&corners).intersection(self.clip)
        })
    }
}

/// How far one sees in fog whose stage has an alpha of 1 or less (`DEFAULT_FOG_DISTANCE`).
const DEFAULT_FOG_DISTANCE: f32 = 500.0;

/// What a fog light fills its volume with.
#[derive(Clone, Copy)]
pub(super) struct Fog {
    pub color: Vec3,
    /// How far one sees in it.
    pub distance: f32,
    /// The plane that gives a point's height above the top of the volume.
    pub above_top: Vec4,
}

/// A light in one view.
pub(super) struct ViewLight<'a> {
    pub kept: &'a WorldLight,
    pub evaluated: Evaluated<'a>,
    pub scissor: ScreenRect,
    pub receivers: Vec<Receiver>,
    pub casters: Vec<Caster<'a>>,
    pub occluders: Vec<&'a WorldSurface>,
}

impl<'a> ViewLight<'a> {
    pub fn new(seen: VisibleLight<'a>, view: &RenderView, eye: &Eye) -> Self {
        let source = &seen.kept.light;
        Self {
            kept: seen.kept,
            evaluated: Evaluated::new(
                &source.material.material,
                source.parms,
                &source.transform,
                view,
                eye,
            ),
            scissor: seen.scissor,
            receivers: seen.receivers,
            casters: seen.casters,
            occluders: seen.occluders,
        }
    }

    pub fn material(&self) -> &'a Material {
        self.kept.material()
    }

    /// Whether it is an ordinary or ambient light with anything in view to shine on.
    pub fn shines(&self) -> bool {
        !self.kept.is_fog_or_blend() && !self.receivers.is_empty()
    }

    /// Its fog, if it is a fog light. That comes from the first stage, enabled or not.
    pub fn fog(&self) -> Option<Fog> {
        if !self.material().light.contains(LightKinds::FOG) {
            return None;
        }
        let color = self.evaluated.stage(0)?.color();
        let top = self.kept.volume.planes.falloff - Vec4::W;
        Some(Fog {
            color: color.truncate(),
            distance: if color.w > 1.0 {
                color.w
            } else {
                DEFAULT_FOG_DISTANCE
            },
            above_top: top / top.truncate().length(),
        })
    }

    /// Its planes in the world, with a texture matrix applied.
    pub fn planes_for(&self, matrix: TextureMatrix) -> LightPlanes {
        let planes = self.kept.volume.planes;

        let apply = |row: Vec4| row.x * planes.s + row.y * planes.t + row.w * planes.q;
        LightPlanes {
            s: apply(matrix.s),
            t: apply(matrix.t),
            ..planes
        }
    }
}
