//! A surface's groups of lit stages, as lights draw them. Nothing carries over between groups.

use bytemuck::NoUninit;
use glam::{Vec2, Vec4};
use smallvec::SmallVec;

use super::object::tint;
use crate::diagnostic::{Code, Diagnostic};
use crate::frame::Show;
use crate::frame::call::CallBuilder;
use crate::frame::evaluated::{ActiveStage, TextureMatrix};
use crate::frame::inputs::TextureBinding;
use crate::frame::lighting::uniforms::NormalLayout;
use crate::frame::planner::ViewPlanner;
use crate::frame::stage_images::MappedImage;
use crate::frame::surface::DrawSurface;
use crate::limits::PARALLAX_STEPS;
use crate::material::{Lighting, Parallax, VertexColor};

/// Without `shadowSoftness`, a self-shadow fades over the height of this many of its steps.
const SOFT_STEPS: f32 = 3.0;

/// `Parallax` of `parallax.wgsl`.
#[derive(Clone, Copy, NoUninit)]
#[repr(C)]
struct ParallaxSettings {
    range: Vec2,
    grazing_angle: f32,
    shadow_softness: f32,
    linear_steps: i32,
    refine_steps: i32,
    shadow_steps: i32,
}

impl ParallaxSettings {
    fn new(planner: &mut ViewPlanner<'_>, surface: &DrawSurface<'_>, written: &Parallax) -> Self {
        let mut limited = |steps: i32| {
            if steps > PARALLAX_STEPS {
                let message = format!("parallax is drawn with at most {PARALLAX_STEPS} steps");
                let note = Diagnostic::new(Code::NotDrawn, message);
                planner.plan.notes.insert(note.of(&surface.material().name));
            }
            steps.clamp(0, PARALLAX_STEPS)
        };
        let registers = &surface.evaluated.registers;
        let range = Vec2::from(registers.all([written.min, written.max]));
        Self {
            range,
            grazing_angle: written.grazing_angle,
            shadow_softness: match written.shadow_softness {
                Some(softness) => registers.get(softness),
                None => SOFT_STEPS * (range.y - range.x) / written.shadow_steps as f32,
            },
            linear_steps: limited(written.linear_steps),
            refine_steps: limited(written.refine_steps),
            shadow_steps: limited(written.shadow_steps),
        }
    }
}

#[derive(Clone, Copy)]
struct Map {
    image: TextureBinding,
    matrix: TextureMatrix,
    color: Vec4,
}

impl Map {
    const WHITE: Self = Self {
        image: TextureBinding::WHITE,
        matrix: TextureMatrix::IDENTITY,
        color: Vec4::ONE,
    };
}

/// The enabled stages of one group. Of two of a kind the later wins.
#[derive(Clone, Copy, Default)]
pub(super) struct Group {
    pub number: u16,
    bump: Option<Map>,
    normal_layout: NormalLayout,
    diffuse: Option<Map>,
    specular: Option<Map>,
    heights: Option<Map>,
    parallax: Option<ParallaxSettings>,
    /// That of the diffuse or specular stage that was met last.
    vertex_color: Option<VertexColor>,
}

pub(super) type Groups = SmallVec<[Group; 1]>;

/// The groups of a surface that add any light.
pub(super) fn groups_of(planner: &mut ViewPlanner<'_>, surface: &DrawSurface<'_>) -> Groups {
    let mut groups = Groups::new();
    for active in surface.shown_stages().filter(|it| it.stage.is_lit()) {
        let number = active.stage.group;
        if groups.last().is_none_or(|last| last.number != number) {
            groups.push(Group {
                number,
                ..Group::default()
            });
        }
        if let Some(group) = groups.last_mut() {
            group.take(planner, surface, active);
        }
    }

    // If the user has hidden all the stages that have a colour, the rest need something to light.
    let has_color = |group: &Group| group.diffuse.is_some() || group.specular.is_some();
    if !surface.kept.surface.hidden_stages.is_empty()
        && surface.shown_stages().all(|active| active.stage.is_lit())
        && !groups.iter().any(has_color)
        && let Some(last) = groups.last_mut()
    {
        last.diffuse = Some(Map::WHITE);
    }
    for group in &mut groups {
        match planner.view.show {
            Show::Diffuse => group.specular = None,
            Show::Specular => group.diffuse = None,
            _ => {}
        }
    }
    groups.retain(|group| has_color(group));
    groups
}

impl Group {
    fn take(
        &mut self,
        planner: &mut ViewPlanner<'_>,
        surface: &DrawSurface<'_>,
        active: ActiveStage<'_>,
    ) {
        let MappedImage { image, matrix } = match active.stage.lighting {
            // The search moves in tiles of the image as it is.
            Lighting::Parallax => planner.unpadded_image(Some(surface), active),
            _ => planner.mapped_image(Some(surface), active),
        };
        let map = Some(Map {
            image,
            matrix,
            color: active.color(),
        });
        match active.stage.lighting {
            Lighting::Bump => {
                self.bump = map;
                self.normal_layout = NormalLayout::of(active);
            }
            Lighting::Diffuse => {
                self.diffuse = map;
                self.vertex_color = active.stage.vertex_color;
            }
            Lighting::Specular => {
                self.specular = map.filter(|map| map.image != TextureBinding::BLACK);
                self.vertex_color = active.stage.vertex_color;
            }
            _ => {
                if let Some(written) = &active.stage.parallax {
                    self.heights = map;
                    self.parallax = Some(ParallaxSettings::new(planner, surface, written));
                }
            }
        }
    }

    pub fn has_parallax(&self) -> bool {
        self.parallax.is_some()
    }

    /// Sets its part of a call of `interaction.wgsl`.
    pub fn set_inputs(&self, call: &mut CallBuilder<'_>) {
        let diffuse_image = self.diffuse.map(|map| map.image);
        let diffuse_image = diffuse_image.filter(|&image| image != TextureBinding::WHITE);
        call.specialize("NORMAL_LAYOUT", self.normal_layout as u32)
            .specialize("HAS_DIFFUSE_IMAGE", diffuse_image.is_some())
            .specialize("HAS_SPECULAR", self.specular.is_some())
            .specialize("HAS_PARALLAX", self.has_parallax())
            .set("tint", tint(Vec4::ONE, self.vertex_color));
        if let Some(bump) = self.bump {
            call.bind("bump", bump.image)
                .set("bump_matrix", bump.matrix);
        }
        if let Some(diffuse) = self.diffuse {
            call.bind("diffuse", diffuse.image)
                .set("diffuse_matrix", diffuse.matrix)
                .set("diffuse_color", diffuse.color);
        }
        if let Some(specular) = self.specular {
            call.bind("specular", specular.image)
                .set("specular_matrix", specular.matrix)
                .set("specular_color", specular.color);
        }
        if let (Some(heights), Some(parallax)) = (self.heights, self.parallax) {
            call.bind("heights", heights.image)
                .set("parallax_matrix", heights.matrix)
                .set("parallax", parallax);
        }
    }
}
