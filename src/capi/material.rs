//! The handle of a material, and what it says in text: names, and the words that `idmtr dump`
//! prints.

use std::ffi::{CString, c_char};
use std::ptr::null;
use std::sync::Arc;

use super::boundary::{Outcome, bad_argument, c_text, free, given, guarded, hand_over, text};
use super::evaluate::Variables;
use super::{IdmtrBlendFactor, IdmtrLibrary, IdmtrStatus, IdmtrStrings};
use crate::dialect::Dialect;
use crate::expr::Inputs;
use crate::material::{Material, Stage};

/// A material as a whole. `idmtr_material_describe` gives more, as enums.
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

/// What never changes about a stage. Text that does not apply is null. `idmtr_stage_describe` gives
/// more, as enums.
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

/// A compiled material. It never changes, and can be used from several threads at once.
pub struct IdmtrMaterial {
    pub(super) material: Arc<Material>,
    pub(super) variables: Variables,
    dialect: Dialect,
    /// It points into the two fields below.
    info: IdmtrMaterialInfo,
    _stages: Vec<IdmtrStage>,
    _texts: Texts,
}

/// Keeps the text that a handle lends.
#[derive(Default)]
struct Texts(Vec<CString>);

impl Texts {
    fn lend(&mut self, text: impl ToString) -> *const c_char {
        self.0.push_mut(c_text(text)).as_ptr()
    }

    fn lend_optional(&mut self, text: Option<impl ToString>) -> *const c_char {
        match text {
            Some(text) => self.lend(text),
            None => null(),
        }
    }
}

impl IdmtrStage {
    fn new(stage: &Stage, texts: &mut Texts) -> Self {
        let program = stage.program.as_deref();
        let vertex = program.and_then(|program| program.vertex.as_ref());
        let fragment = program.and_then(|program| program.fragment.as_ref());
        Self {
            lighting: texts.lend(stage.lighting),
            blend_source: IdmtrBlendFactor::from(stage.blend.source) as u32,
            blend_destination: IdmtrBlendFactor::from(stage.blend.destination) as u32,
            masked: stage.masked.bits().into(),
            depth_test: texts.lend(stage.depth_test),
            depth_write: stage.depth_write,
            has_alpha_test: stage.alpha_test.is_some(),
            image: texts.lend_optional(stage.image.as_ref().map(|image| &image.name)),
            texgen: texts.lend_optional(stage.texgen),
            vertex_color: texts.lend_optional(stage.vertex_color),
            vertex_program: texts.lend_optional(vertex.map(|file| &file.name)),
            fragment_program: texts.lend_optional(fragment.map(|file| &file.name)),
            fragment_map_count: program.map_or(0, |program| program.fragment_maps.len()),
        }
    }
}

impl IdmtrMaterial {
    fn new(material: Arc<Material>, dialect: Dialect) -> Self {
        let mut texts = Texts::default();
        let mut stages = Vec::with_capacity(material.stages.len());
        for stage in &material.stages {
            stages.push(IdmtrStage::new(stage, &mut texts));
        }
        let info = IdmtrMaterialInfo {
            name: texts.lend(&material.name),
            error: texts.lend_optional(material.errors.first()),
            coverage: texts.lend(material.coverage),
            cull: texts.lend(material.cull),
            sort: material.sort.0,
            polygon_offset: material.polygon_offset.unwrap_or(0.0),
            casts_shadows: material.casts_shadows(),
            is_constant: material.inputs().is_empty(),
            stage_count: stages.len(),
            stages: stages.as_ptr(),
        };
        Self {
            variables: Variables::of(&material),
            material,
            dialect,
            info,
            _stages: stages,
            _texts: texts,
        }
    }

    pub(super) fn stage(&self, index: usize) -> Outcome<&Stage> {
        let stage = self.material.stages.get(index);
        stage.ok_or_else(|| bad_argument("the material has no such stage"))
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
        let material = library.material(text(name)?);
        hand_over(out, IdmtrMaterial::new(material, library.dialect()))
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

/// Gives every setting of a material as one string: its line of `idmtr dump`, for the default
/// inputs.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn idmtr_material_json(
    material: Option<&IdmtrMaterial>,
    out: *mut *mut IdmtrStrings,
) -> IdmtrStatus {
    guarded(|| {
        let handle = given(material)?;
        let line = crate::export::dump(&handle.material, &Inputs::default(), handle.dialect);
        // SAFETY: the interface's contract.
        unsafe { hand_over(out, IdmtrStrings::from_iter([line])) }
    })
}
