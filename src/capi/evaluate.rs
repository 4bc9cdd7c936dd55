//! Evaluating a material for many entities: into whole stages, or only the numbers that vary.

use std::cell::RefCell;
use std::mem::MaybeUninit;

use super::boundary::{Outcome, bad_argument, given, guarded, outputs, slice};
use super::{IdmtrMaterial, IdmtrStatus};
use crate::expr::{Batch, Inputs, Parms, Reg, Value};
use crate::material::{Material, Stage};

/// The matrix of a stage that has none.
pub(super) const IDENTITY: [[Value; 3]; 2] = [
    [Value::ONE, Value::ZERO, Value::ZERO],
    [Value::ZERO, Value::ONE, Value::ZERO],
];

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

/// A number in a material: a constant, or a variable that is computed for each entity and frame.
#[derive(Clone, Copy, Debug, PartialEq)]
#[repr(C)]
pub struct IdmtrValue {
    /// Its index among an entity's floats from `idmtr_material_evaluate_variables`, or -1.
    pub variable: i32,
    /// The number, if `variable` is -1.
    pub constant: f32,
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

/// The registers that a material's values read, in order and once each.
pub(super) struct Variables(Vec<Reg>);

impl Variables {
    pub fn of(material: &Material) -> Self {
        let mut registers = Vec::new();
        for value in material.values() {
            if let Value::Register(register) = value {
                registers.push(register);
            }
        }
        registers.sort_unstable_by_key(|register| register.index());
        registers.dedup();
        Self(registers)
    }

    pub fn count(&self) -> usize {
        self.0.len()
    }

    /// `value` is one of the material's.
    pub fn describe(&self, value: Value) -> IdmtrValue {
        match value {
            Value::Constant(constant) => IdmtrValue {
                variable: -1,
                constant,
            },
            Value::Register(register) => {
                let index = self
                    .0
                    .partition_point(|other| other.index() < register.index());
                IdmtrValue {
                    variable: index as i32,
                    constant: 0.0,
                }
            }
        }
    }
}

/// Converts a program's parms, and fills the remaining rows with 0.
pub(super) fn parm_rows<T: Copy, const N: usize>(
    parms: &[[Value; 4]],
    convert: impl Fn(Value) -> T,
) -> [[T; 4]; N] {
    let mut rows = [[convert(Value::ZERO); 4]; N];
    for (row, parm) in rows.iter_mut().zip(parms) {
        *row = parm.map(&convert);
    }
    rows
}

impl IdmtrStageValues {
    fn new(stage: &Stage, batch: &Batch, entity: usize) -> Self {
        let get = |value| batch.get(value, entity);
        let matrix = stage.matrix.as_deref().unwrap_or(&IDENTITY);
        let program = stage.program.as_deref();
        let vertex_parms = program.map_or(&[][..], |program| &program.vertex_parms);
        Self {
            condition: get(stage.condition),
            color: stage.color.map(get),
            alpha_test: stage.alpha_test.map_or(0.0, |test| get(test.threshold)),
            matrix: matrix.map(|row| row.map(get)),
            vertex_parms: parm_rows(vertex_parms, get),
        }
    }
}

/// How many outputs all the entities have together, if the caller has room for them.
fn needed(entity_count: usize, per_entity: usize, capacity: usize) -> Outcome<usize> {
    match entity_count.checked_mul(per_entity) {
        Some(needed) if needed <= capacity => Ok(needed),
        _ => Err(bad_argument("`values` is too small")),
    }
}

/// Evaluates a material, and fills one row of `out` for each entity: `result` gives the output for
/// each of `items`.
fn evaluate_rows<I, T>(
    material: &Material,
    view: &IdmtrView,
    entities: &[Parms],
    items: &[I],
    out: &mut [MaybeUninit<T>],
    result: impl Fn(&I, &Batch, usize) -> T,
) {
    thread_local!(static BATCH: RefCell<Batch> = RefCell::default());
    if items.is_empty() {
        return;
    }
    let inputs = Inputs {
        globals: view.globals,
        sound: view.sound,
        ..Inputs::at(view.time)
    };
    BATCH.with_borrow_mut(|batch| {
        material.evaluate_many(&inputs, entities, batch);
        for (entity, row) in out.chunks_exact_mut(items.len()).enumerate() {
            for (out, item) in row.iter_mut().zip(items) {
                out.write(result(item, batch, entity));
            }
        }
    });
}

/// Evaluates a material for `entity_count` entities, each with twelve floats in `parms`. `values`
/// gets the stages of the first entity, then those of the next; `capacity` is how many it has room
/// for.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn idmtr_material_evaluate(
    material: Option<&IdmtrMaterial>,
    view: Option<&IdmtrView>,
    parms: *const f32,
    entity_count: usize,
    values: *mut IdmtrStageValues,
    capacity: usize,
) -> IdmtrStatus {
    guarded(|| {
        let material = &given(material)?.material;
        let view = given(view)?;
        let stages = &material.stages;
        let count = needed(entity_count, stages.len(), capacity)?;
        // SAFETY: the interface's contract; `Parms` is laid out as twelve floats.
        let entities = unsafe { slice(parms.cast::<Parms>(), entity_count) }?;
        // SAFETY: the interface's contract; `count` is within the capacity.
        let out = unsafe { outputs(values, count) }?;
        evaluate_rows(material, view, entities, stages, out, IdmtrStageValues::new);
        Ok(())
    })
}

/// Like `idmtr_material_evaluate`, but writes only the numbers that vary, which `IdmtrValue` refers
/// to. `values` gets the `variable_count` floats of the first entity, then those of the next;
/// `capacity` is how many floats it has room for. It must not overlap `parms`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn idmtr_material_evaluate_variables(
    material: Option<&IdmtrMaterial>,
    view: Option<&IdmtrView>,
    parms: *const f32,
    entity_count: usize,
    values: *mut f32,
    capacity: usize,
) -> IdmtrStatus {
    guarded(|| {
        let handle = given(material)?;
        let view = given(view)?;
        let registers = &handle.variables.0;
        let count = needed(entity_count, registers.len(), capacity)?;
        // SAFETY: the interface's contract; `Parms` is laid out as twelve floats.
        let entities = unsafe { slice(parms.cast::<Parms>(), entity_count) }?;
        // SAFETY: the interface's contract; `count` is within the capacity.
        let out = unsafe { outputs(values, count) }?;
        let get =
            |&register: &Reg, batch: &Batch, entity| batch.get(Value::Register(register), entity);
        evaluate_rows(&handle.material, view, entities, registers, out, get);
        Ok(())
    })
}
