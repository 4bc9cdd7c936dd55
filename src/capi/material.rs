//! A material's IR, and evaluating it. Text fields hold the words that `idmtr dump` prints.

use std::cell::RefCell;
use std::ffi::{CString, c_char};
use std::ptr::null;
use std::sync::Arc;

use super::{
    IdmtrLibrary, IdmtrStatus, bad, c_text, free, given, guarded, hand_over, optional_text, put,
    slice,
};
use crate::dialect::Dialect;
use crate::expr::{Batch, Inputs, Parms, Value};
use crate::material::Material;
use crate::material::{BlendFactor, Stage};

/// A material as a whole.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct IdmtrMaterialInfo {
    /// The canonical name.
    pub name: *const c_char,
    /// Why the engine draws its default material instead, or null.
    pub error: *const c_char,
    /// "opaque", "perforated" or "translucent".
    pub coverage: *const c_char,
    /// "front_sided", "back_sided" or "two_sided".
    pub cull: *const c_char,
    /// Its place in the drawing order; lower is earlier.
    pub sort: f32,
    /// Its depth offset, or 0.
    pub polygon_offset: f32,
    /// Whether a surface of it casts shadows.
    pub casts_shadows: bool,
    /// Whether its numbers are the same in every frame.
    pub is_constant: bool,
    /// How many stages it has.
    pub stage_count: usize,
    /// The stages in the engine's order, implicit ones included. Lit stages are drawn first.
    pub stages: *const IdmtrStage,
}

/// What never changes about a stage. Text that does not apply is null.
#[repr(C)]
pub struct IdmtrStage {
    /// "ambient", "bump", "diffuse", "specular" or "parallax".
    pub lighting: *const c_char,
    /// The source factor, as OpenGL's constant.
    pub blend_source: u32,
    /// The destination factor, as OpenGL's constant.
    pub blend_destination: u32,
    /// The channels that are not written: 1 red, 2 green, 4 blue, 8 alpha.
    pub masked: u32,
    /// "equal", "less_equal" or "always".
    pub depth_test: *const c_char,
    /// Whether it writes depth.
    pub depth_write: bool,
    /// Whether it cuts holes.
    pub has_alpha_test: bool,
    /// Its image's name.
    pub image: *const c_char,
    /// Where its coordinates come from, such as "reflect".
    pub texgen: *const c_char,
    /// "modulate" or "inverse_modulate".
    pub vertex_color: *const c_char,
    /// Its vertex program's file in `glprogs/`.
    pub vertex_program: *const c_char,
    /// Its fragment program's file in `glprogs/`.
    pub fragment_program: *const c_char,
    /// How many texture units its programs are given.
    pub fragment_map_count: usize,
}

/// What a view supplies to expressions.
#[repr(C)]
pub struct IdmtrView {
    /// Seconds on the game's clock.
    pub time: f32,
    /// `global0` to `global7`.
    pub globals: [f32; 8],
    /// The loudness of the sound.
    pub sound: f32,
}

/// A stage's numbers for one entity.
#[repr(C)]
pub struct IdmtrStageValues {
    /// The stage is skipped if this is 0.
    pub condition: f32,
    /// Not yet clamped.
    pub color: [f32; 4],
    /// The threshold of its alpha test, or 0.
    pub alpha_test: f32,
    /// Rows s and t, which act on (s, t, 1).
    pub matrix: [[f32; 3]; 2],
    /// `program.local` of its vertex program.
    pub vertex_parms: [[f32; 4]; 8],
}

/// A compiled material. It never changes, and can be used from several threads at once.
pub struct IdmtrMaterial {
    pub(super) material: Arc<Material>,
    info: IdmtrMaterialInfo,
    /// What `info` points into.
    _held: (Vec<IdmtrStage>, Vec<CString>),
    dialect: Dialect,
}

fn gl_factor(factor: BlendFactor) -> u32 {
    // After zero and one, OpenGL numbers them from 0x300 in this order.
    use BlendFactor::*;
    let numbered = [
        SrcColor,
        OneMinusSrcColor,
        SrcAlpha,
        OneMinusSrcAlpha,
        DstAlpha,
        OneMinusDstAlpha,
        DstColor,
        OneMinusDstColor,
        SrcAlphaSaturate,
    ];
    (0x300..)
        .zip(numbered)
        .find(|&(_, known)| known == factor)
        .map_or(u32::from(factor == One), |(constant, _)| constant)
}

impl IdmtrMaterial {
    fn new(material: Arc<Material>, dialect: Dialect) -> Self {
        let mut texts = Vec::new();
        let mut lend =
            |text: Option<&str>| text.map_or(null(), |text| texts.push_mut(c_text(text)).as_ptr());
        let describe = |stage: &Stage| IdmtrStage {
            lighting: lend(Some(stage.lighting.name())),
            blend_source: gl_factor(stage.blend.source),
            blend_destination: gl_factor(stage.blend.destination),
            masked: stage.masked.bits().into(),
            depth_test: lend(Some(stage.depth_test.name())),
            depth_write: stage.depth_write,
            has_alpha_test: stage.alpha_test.is_some(),
            image: lend(stage.image.as_ref().map(|image| &*image.name)),
            texgen: lend(stage.texgen.map(|texgen| texgen.name())),
            vertex_color: lend(stage.vertex_color.map(|mode| mode.name())),
            vertex_program: lend(
                stage
                    .program
                    .as_ref()
                    .and_then(|program| Some(&*program.vertex.as_ref()?.0)),
            ),
            fragment_program: lend(
                stage
                    .program
                    .as_ref()
                    .and_then(|program| Some(&*program.fragment.as_ref()?.0)),
            ),
            fragment_map_count: stage
                .program
                .as_ref()
                .map_or(0, |program| program.fragment_maps.len()),
        };
        let stages: Vec<_> = material.stages.iter().map(describe).collect();
        let info = IdmtrMaterialInfo {
            name: lend(Some(&material.name)),
            error: lend(material.errors.first().map(ToString::to_string).as_deref()),
            coverage: lend(Some(material.coverage.name())),
            cull: lend(Some(material.cull.name())),
            sort: material.sort.0,
            polygon_offset: material.polygon_offset.unwrap_or(0.0),
            casts_shadows: material.casts_shadows(),
            is_constant: material.inputs().is_empty(),
            stage_count: stages.len(),
            stages: stages.as_ptr(),
        };
        Self {
            material,
            info,
            _held: (stages, texts),
            dialect,
        }
    }
}

/// Gets a material. As in the engine, a name that is not declared gives an implicit one.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn idmtr_material_get(
    library: Option<&IdmtrLibrary>,
    name: *const c_char,
    out: *mut *mut IdmtrMaterial,
) -> IdmtrStatus {
    // SAFETY: the interface's contract.
    guarded(|| unsafe {
        let library = &given(library)?.library;
        hand_over(
            out,
            IdmtrMaterial::new(
                library.material(given(optional_text(name)?)?),
                library.dialect(),
            ),
        )
    })
}

/// Frees a material. Null is allowed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn idmtr_material_free(material: *mut IdmtrMaterial) {
    // SAFETY: the interface's contract.
    unsafe { free(material) }
}

/// Lends a material's description; null for null.
#[unsafe(no_mangle)]
pub extern "C" fn idmtr_material_info(
    material: Option<&IdmtrMaterial>,
) -> *const IdmtrMaterialInfo {
    material.map_or(null(), |material| &material.info)
}

/// Gives every setting of a material as one string: its line of `idmtr dump`, for the default inputs.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn idmtr_material_json(
    material: Option<&IdmtrMaterial>,
    out: *mut *mut super::IdmtrStrings,
) -> IdmtrStatus {
    guarded(|| {
        let IdmtrMaterial {
            material, dialect, ..
        } = given(material)?;
        // SAFETY: the interface's contract.
        unsafe {
            hand_over(
                out,
                [crate::export::dump(material, &Inputs::default(), *dialect)]
                    .into_iter()
                    .collect(),
            )
        }
    })
}

/// Evaluates a material for `entity_count` entities, each with twelve floats in `parms`. `values` gets the
/// stages of the first entity, then those of the next; `capacity` is how many it has room for.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn idmtr_material_evaluate(
    material: Option<&IdmtrMaterial>,
    view: Option<&IdmtrView>,
    parms: *const f32,
    entity_count: usize,
    values: *mut IdmtrStageValues,
    capacity: usize,
) -> IdmtrStatus {
    thread_local!(static BATCH: RefCell<Batch> = RefCell::default());
    guarded(|| {
        let (material, view) = (&given(material)?.material, given(view)?);
        let needed = entity_count
            .checked_mul(material.stages.len())
            .filter(|&needed| needed <= capacity)
            .ok_or_else(|| bad("`values` is too small"))?;
        // SAFETY: the interface's contract; an array of twelve floats is laid out as twelve floats.
        let entities = unsafe { slice(parms.cast::<Parms>(), entity_count) }?;
        given((needed == 0 || !values.is_null()).then_some(()))?;
        BATCH.with_borrow_mut(|batch| {
            material.evaluate_many(
                &Inputs {
                    globals: view.globals,
                    sound: view.sound,
                    ..Inputs::at(view.time)
                },
                entities,
                batch,
            );
            let all = (0..entity_count)
                .flat_map(|entity| material.stages.iter().map(move |stage| (entity, stage)));
            all.enumerate().try_for_each(|(index, (entity, stage))| {
                let get = |value: Value| batch.get(value, entity);
                let parm = |slot: usize| {
                    stage
                        .program
                        .as_ref()
                        .and_then(|program| program.vertex_parms.get(slot))
                        .map_or([0.0; 4], |parm| parm.map(get))
                };
                let matrix = stage
                    .matrix
                    .as_ref()
                    .map_or([[1.0, 0.0, 0.0], [0.0, 1.0, 0.0]], |matrix| {
                        matrix.map(|row| row.map(get))
                    });
                let alpha_test = stage.alpha_test.map_or(0.0, |test| get(test.threshold));
                // SAFETY: `index` is below `needed`, for which the caller has room.
                unsafe {
                    put(values.add(index), || IdmtrStageValues {
                        condition: get(stage.condition),
                        color: stage.color.map(get),
                        alpha_test,
                        matrix,
                        vertex_parms: std::array::from_fn(parm),
                    })
                }
            })
        })
    })
}
