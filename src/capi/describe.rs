//! A material and its stages as enums, flags and values, in structs that can grow.

use super::boundary::{given, guarded, put_start};
use super::evaluate::{IDENTITY, parm_rows};
use super::{
    IdmtrAlphaTest, IdmtrBlendFactor, IdmtrCoverage, IdmtrCull, IdmtrDeform, IdmtrDepthTest,
    IdmtrLighting, IdmtrMaterial, IdmtrStatus, IdmtrTexgen, IdmtrValue, IdmtrVertexColor,
};
use crate::expr::Value;
use crate::material::Stage;

/// A material as a whole.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
#[non_exhaustive]
pub struct IdmtrMaterialDesc {
    /// How many stages it has.
    pub stage_count: usize,
    /// How many floats `idmtr_material_evaluate_variables` writes for each entity.
    pub variable_count: usize,
    /// How much it hides.
    pub coverage: IdmtrCoverage,
    /// The sides that are drawn.
    pub cull: IdmtrCull,
    /// Its place in the drawing order; lower is earlier.
    pub sort: f32,
    /// Its depth offset, or 0.
    pub polygon_offset: f32,
    /// A set of `IdmtrFlag`.
    pub flags: u32,
    /// A set of `IdmtrContents`.
    pub contents: u32,
    /// A set of `IdmtrSurfaceFlag`.
    pub surface_flags: u32,
    /// A set of `IdmtrLightKind`.
    pub light_kinds: u32,
    /// Lights and surfaces meet only if their spectra are equal.
    pub spectrum: i32,
    /// How its vertices move.
    pub deform: IdmtrDeform,
    /// The numbers of its deform, and 0 for those that it lacks.
    pub deform_args: [IdmtrValue; 3],
    /// The numbers of `texGen wobbleSky`, which all its stages share, or 0.
    pub wobble: [IdmtrValue; 3],
    /// How strongly fog covers it, if it is lit and translucent (The Dark Mod).
    pub fog_alpha: f32,
}

/// One stage of a material.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
#[non_exhaustive]
pub struct IdmtrStageDesc {
    /// Its part in lighting.
    pub lighting: IdmtrLighting,
    /// The factor of what is being drawn.
    pub blend_source: IdmtrBlendFactor,
    /// The factor of what is already there.
    pub blend_destination: IdmtrBlendFactor,
    /// The channels that it does not write: a set of `IdmtrChannel`.
    pub masked: u32,
    /// Its depth test.
    pub depth_test: IdmtrDepthTest,
    /// Whether it writes depth.
    pub depth_write: bool,
    /// Whether it is drawn over holes too.
    pub ignore_alpha_test: bool,
    /// Its own depth offset, or 0 for the material's.
    pub polygon_offset: f32,
    /// How it cuts holes.
    pub alpha_test: IdmtrAlphaTest,
    /// Where its coordinates come from.
    pub texgen: IdmtrTexgen,
    /// How it uses the mesh's vertex colours.
    pub vertex_color: IdmtrVertexColor,
    /// The stage is skipped while this is 0.
    pub condition: IdmtrValue,
    /// Multiplies its image; not yet clamped.
    pub color: [IdmtrValue; 4],
    /// The threshold of its alpha test, or 0.
    pub alpha_threshold: IdmtrValue,
    /// Rows s and t, which act on (s, t, 1).
    pub matrix: [[IdmtrValue; 3]; 2],
    /// `program.local` of its vertex program, and 0 where it sets none.
    pub vertex_parms: [[IdmtrValue; 4]; 8],
    /// The same for its fragment program (Quake 4 and Prey).
    pub fragment_parms: [[IdmtrValue; 4]; 8],
    /// The group of lit stages that it is lit with, counted from 0 (The Dark Mod).
    pub group: u32,
    /// Its settings as a parallax stage, and the defaults if it is none.
    pub parallax: IdmtrParallax,
}

/// How a parallax stage's height map shifts the other images of its group (The Dark Mod).
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct IdmtrParallax {
    /// The height where the image's red is 0, in texture tiles.
    pub min: IdmtrValue,
    /// The height where it is 1.
    pub max: IdmtrValue,
    /// `shadowSoftness`, or 0.
    pub shadow_softness: IdmtrValue,
    /// `grazingAngle`.
    pub grazing_angle: f32,
    /// `linearSteps`.
    pub linear_steps: i32,
    /// `refineSteps`.
    pub refine_steps: i32,
    /// `shadowSteps`.
    pub shadow_steps: i32,
    /// Whether it sets `shadow_softness`. If not, that is `3 * (max - min) / shadow_steps`.
    pub has_shadow_softness: bool,
    /// `offsetExternalShadows`.
    pub offset_external_shadows: bool,
}

impl IdmtrMaterial {
    fn describe_parallax(&self, stage: &Stage) -> IdmtrParallax {
        let value = |value| self.variables.describe(value);
        let parallax = stage.parallax.as_deref().copied().unwrap_or_default();
        IdmtrParallax {
            min: value(parallax.min),
            max: value(parallax.max),
            shadow_softness: value(parallax.shadow_softness.unwrap_or(Value::ZERO)),
            grazing_angle: parallax.grazing_angle,
            linear_steps: parallax.linear_steps,
            refine_steps: parallax.refine_steps,
            shadow_steps: parallax.shadow_steps,
            has_shadow_softness: parallax.shadow_softness.is_some(),
            offset_external_shadows: parallax.offset_external_shadows,
        }
    }

    fn describe(&self) -> IdmtrMaterialDesc {
        let material = &self.material;
        let value = |value| self.variables.describe(value);
        let deform = material.deform.as_deref();
        let deform_arg = |index: usize| {
            let arg = deform.and_then(|deform| deform.args.get(index));
            value(arg.copied().unwrap_or(Value::ZERO))
        };
        IdmtrMaterialDesc {
            stage_count: material.stages.len(),
            variable_count: self.variables.count(),
            coverage: material.coverage.into(),
            cull: material.cull.into(),
            sort: material.sort.0,
            polygon_offset: material.polygon_offset.unwrap_or(0.0),
            flags: material.flags.bits().into(),
            contents: material.contents.bits().into(),
            surface_flags: material.surface_flags.bits().into(),
            light_kinds: material.light.bits().into(),
            spectrum: material.spectrum,
            deform: deform.map_or(IdmtrDeform::None, |deform| deform.kind.into()),
            deform_args: std::array::from_fn(deform_arg),
            wobble: material.wobble.unwrap_or([Value::ZERO; 3]).map(value),
            fog_alpha: material.fog_alpha,
        }
    }

    fn describe_stage(&self, stage: &Stage) -> IdmtrStageDesc {
        let value = |value| self.variables.describe(value);
        let test = stage.alpha_test;
        let matrix = stage.matrix.as_deref().unwrap_or(&IDENTITY);
        let program = stage.program.as_deref();
        let vertex_parms = program.map_or(&[][..], |program| &program.vertex_parms);
        let fragment_parms = program.map_or(&[][..], |program| &program.fragment_parms);
        IdmtrStageDesc {
            lighting: stage.lighting.into(),
            blend_source: stage.blend.source.into(),
            blend_destination: stage.blend.destination.into(),
            masked: stage.masked.bits().into(),
            depth_test: stage.depth_test.into(),
            depth_write: stage.depth_write,
            ignore_alpha_test: stage.ignore_alpha_test,
            polygon_offset: stage.polygon_offset,
            alpha_test: test.map_or(IdmtrAlphaTest::None, |test| test.function.into()),
            texgen: stage.texgen.map_or(IdmtrTexgen::None, Into::into),
            vertex_color: stage
                .vertex_color
                .map_or(IdmtrVertexColor::None, Into::into),
            condition: value(stage.condition),
            color: stage.color.map(value),
            alpha_threshold: value(test.map_or(Value::ZERO, |test| test.threshold)),
            matrix: matrix.map(|row| row.map(value)),
            vertex_parms: parm_rows(vertex_parms, value),
            fragment_parms: parm_rows(fragment_parms, value),
            group: stage.group.into(),
            parallax: self.describe_parallax(stage),
        }
    }
}

/// Describes a material. `size` is `sizeof *out`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn idmtr_material_describe(
    material: Option<&IdmtrMaterial>,
    out: *mut IdmtrMaterialDesc,
    size: usize,
) -> IdmtrStatus {
    guarded(|| {
        let description = given(material)?.describe();
        // SAFETY: the interface's contract.
        unsafe { put_start(out, size, &description) }
    })
}

/// Describes one stage of a material, by its place in the engine's order. `size` is `sizeof *out`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn idmtr_stage_describe(
    material: Option<&IdmtrMaterial>,
    stage: usize,
    out: *mut IdmtrStageDesc,
    size: usize,
) -> IdmtrStatus {
    guarded(|| {
        let material = given(material)?;
        let description = material.describe_stage(material.stage(stage)?);
        // SAFETY: the interface's contract.
        unsafe { put_start(out, size, &description) }
    })
}
