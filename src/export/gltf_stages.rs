//! Picks the stages that a glTF material has a place for, and lists what does not carry over.

use crate::expr::{Input, Registers};
use crate::image::Texture;
use crate::library::LoadedMaterial;
use crate::material::{Blend, Coverage, Cull, Flags, Lighting, Material, Stage, VertexColor};

/// A stage that only samples one flat image.
#[derive(Clone, Copy)]
pub(super) struct SimpleStage<'a> {
    pub stage: &'a Stage,
    pub texture: &'a Texture,
}

impl<'a> SimpleStage<'a> {
    fn new(stage: &'a Stage, texture: Option<&'a Texture>) -> Option<Self> {
        let texture = texture?;
        let is_simple = stage.program.is_none()
            && stage.texgen.is_none()
            && stage.subview.is_none()
            && stage.source.is_none()
            && stage.masked.is_empty()
            && !texture.is_cube();
        is_simple.then_some(Self { stage, texture })
    }
}

/// The first enabled stage that fits each part of a glTF material.
pub(super) struct Roles<'a> {
    pub material: &'a Material,
    enabled: Vec<&'a Stage>,
    pub has_lit_stages: bool,
    pub base: Option<SimpleStage<'a>>,
    pub bump: Option<SimpleStage<'a>>,
    pub specular: Option<SimpleStage<'a>>,
    pub glow: Option<SimpleStage<'a>>,
    /// The stage whose alpha test cuts holes.
    pub cutout: Option<SimpleStage<'a>>,
}

impl<'a> Roles<'a> {
    pub fn new(loaded: &'a LoadedMaterial, registers: &Registers) -> Self {
        let material = &*loaded.material;
        let mut enabled = Vec::new();
        let mut simple = Vec::new();
        for (stage, assets) in material.stages.iter().zip(&loaded.stages) {
            if registers.get(stage.condition) != 0.0 {
                enabled.push(stage);
                simple.extend(SimpleStage::new(stage, assets.texture.as_deref()));
            }
        }
        let first = |fits: &dyn Fn(&Stage) -> bool| {
            simple.iter().copied().find(|simple| fits(simple.stage))
        };
        let lit = |lighting| first(&|stage| stage.lighting == lighting);
        let unlit =
            |blends: &[Blend]| first(&|stage| !stage.is_lit() && blends.contains(&stage.blend));
        let has_lit_stages = material.stages.iter().any(Stage::is_lit);
        let base = if has_lit_stages {
            lit(Lighting::Diffuse)
        } else {
            unlit(&[Blend::REPLACE, Blend::ALPHA])
        };
        let is_perforated = material.coverage == Coverage::Perforated;
        Self {
            material,
            enabled,
            has_lit_stages,
            base,
            bump: lit(Lighting::Bump),
            specular: lit(Lighting::Specular),
            glow: unlit(&[Blend::ADD]),
            cutout: first(&|stage| is_perforated && stage.alpha_test.is_some()),
        }
    }

    /// Whether it glows with nothing under the glow.
    pub fn is_only_glow(&self) -> bool {
        self.glow.is_some()
            && self.base.is_none()
            && self.material.coverage == Coverage::Translucent
    }

    pub fn vertex_color(&self) -> Option<VertexColor> {
        self.base?.stage.vertex_color
    }

    fn has_role(&self, stage: &Stage) -> bool {
        let roles = [self.base, self.bump, self.specular, self.glow, self.cutout];
        let mut used = roles.into_iter().flatten();
        used.any(|used| std::ptr::eq(used.stage, stage))
    }

    /// What glTF has no place for, in words.
    pub fn losses(&self) -> Vec<String> {
        let material = self.material;
        let lost = self.enabled.iter().filter(|stage| !self.has_role(stage));
        let lost: Vec<_> = lost.map(|stage| stage.role()).collect();
        let mut losses = Vec::new();
        for (index, role) in lost.iter().enumerate() {
            if !lost[..index].contains(role) {
                losses.push(match lost.iter().filter(|&other| other == role).count() {
                    1 => format!("one `{role}` stage"),
                    times => format!("{times} `{role}` stages"),
                });
            }
        }
        if material.inputs().contains(Input::TIME) {
            losses.push("its animation".to_owned());
        }
        if material.deform.is_some() {
            losses.push("its deform".to_owned());
        }
        if !material.light.is_empty() || material.falloff_image.is_some() {
            losses.push("its use as a light".to_owned());
        }
        if material.flags.contains(Flags::SUBVIEW) {
            losses.push("its subview".to_owned());
        }
        if material.polygon_offset.is_some() {
            losses.push("its polygon offset".to_owned());
        }
        if self.has_lit_stages && material.flags.contains(Flags::UNLIT) {
            losses.push("`unlit`".to_owned());
        }
        if material.cull == Cull::BackSided {
            losses.push("`backSided`".to_owned());
        }
        if self.is_only_glow() {
            losses.push("additive blending, which glTF lacks".to_owned());
        }
        if self.vertex_color() == Some(VertexColor::InverseModulate) {
            losses.push("`inverseVertexColor`".to_owned());
        }
        losses
    }
}
