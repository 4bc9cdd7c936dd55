//! The handle of a particle, and its quads.

use std::cell::RefCell;
use std::ffi::{CString, c_char};
use std::sync::Arc;

use glam::Mat3;

use super::boundary::{
    Outcome, bad_argument, c_text, free, given, guarded, hand_over, outputs, put, put_start, text,
};
use super::{IdmtrLibrary, IdmtrStatus, IdmtrStrings};
use crate::decl::{Emission, Particle, ParticleStage, Quad};
use crate::dialect::DeclarationKind;

/// A compiled particle. It never changes, and can be used from several threads at once.
pub struct IdmtrParticle {
    particle: Arc<Particle>,
    error: Option<CString>,
    /// The material of each stage.
    materials: Vec<CString>,
}

impl IdmtrParticle {
    fn new(particle: Arc<Particle>) -> Self {
        let stages = particle.stages.iter();
        Self {
            error: particle.errors.first().map(c_text),
            materials: stages.map(|stage| c_text(&stage.material)).collect(),
            particle,
        }
    }

    fn stage(&self, index: usize) -> Outcome<&ParticleStage> {
        let stage = self.particle.stages.get(index);
        stage.ok_or_else(|| bad_argument("the particle has no such stage"))
    }
}

/// A particle as a whole.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct IdmtrParticleDesc {
    /// The first mistake in its text, or null.
    pub error: *const c_char,
    /// How many stages it has.
    pub stage_count: usize,
    /// Its `depthHack`, or 0.
    pub depth_hack: f32,
    /// 1 if this is the engine's stand-in for a broken or undeclared particle, else 0.
    pub is_default: u32,
}

/// One stage of a particle.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct IdmtrParticleStageDesc {
    /// The name of its material, for `idmtr_material_get`.
    pub material: *const c_char,
    /// The least and the greatest corner of a box that its quads never leave.
    pub bounds: [[f32; 3]; 2],
    /// The seconds from a particle's birth to its next.
    pub cycle_seconds: f32,
    /// It never has more quads than this.
    pub most_quads: u32,
}

/// What a particle's quads depend on.
#[repr(C)]
pub struct IdmtrEmission {
    /// The game's clock.
    pub milliseconds: i32,
    /// The entity's `parm0` to `parm11`. Unless it sets them, four ones and then zeros.
    pub parms: [f32; 12],
    /// The entity's forward, left and up, in the world.
    pub object_axes: [[f32; 3]; 3],
    /// The view's forward, left and up, in the world.
    pub view_axes: [[f32; 3]; 3],
}

/// One quad in the entity's space. Its triangles are (0, 2, 3) and (0, 3, 1).
#[derive(Clone, Copy, Debug, PartialEq, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub struct IdmtrQuad {
    /// The image's top left, top right, bottom left and bottom right.
    pub corners: [[f32; 3]; 4],
    /// The texture coordinates of corners 0 and 3.
    pub st: [[f32; 2]; 2],
    /// The vertex colour of all four.
    pub color: [u8; 4],
}

/// Lists the names of the declared particles, sorted.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn idmtr_library_particle_names(
    library: Option<&IdmtrLibrary>,
    out: *mut *mut IdmtrStrings,
) -> IdmtrStatus {
    guarded(|| {
        let names = given(library)?.library.names(DeclarationKind::Particle);
        // SAFETY: the interface's contract.
        unsafe { hand_over(out, IdmtrStrings::from_iter(names)) }
    })
}

/// Gets a particle, by its name with or without `.prt`. As in the engine, a name that is not
/// declared gives a stand-in. Get it again after a reload.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn idmtr_particle_get(
    library: Option<&IdmtrLibrary>,
    name: *const c_char,
    out: *mut *mut IdmtrParticle,
) -> IdmtrStatus {
    // SAFETY: the interface's contract.
    guarded(|| unsafe {
        let particle = given(library)?.library.particle(text(name)?);
        hand_over(out, IdmtrParticle::new(particle))
    })
}

/// Frees a particle. Null is allowed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn idmtr_particle_free(particle: *mut IdmtrParticle) {
    // SAFETY: the interface's contract.
    unsafe { free(particle) }
}

/// Describes a particle. `size` is `sizeof *out`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn idmtr_particle_describe(
    particle: Option<&IdmtrParticle>,
    out: *mut IdmtrParticleDesc,
    size: usize,
) -> IdmtrStatus {
    guarded(|| {
        let handle = given(particle)?;
        let error = handle.error.as_ref();
        let desc = IdmtrParticleDesc {
            error: error.map_or(std::ptr::null(), |text| text.as_ptr()),
            stage_count: handle.particle.stages.len(),
            depth_hack: handle.particle.depth_hack,
            is_default: handle.particle.defaulted.into(),
        };
        // SAFETY: the interface's contract.
        unsafe { put_start(out, size, &desc) }
    })
}

/// Describes one stage of a particle. `size` is `sizeof *out`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn idmtr_particle_stage_describe(
    particle: Option<&IdmtrParticle>,
    stage: usize,
    out: *mut IdmtrParticleStageDesc,
    size: usize,
) -> IdmtrStatus {
    guarded(|| {
        let handle = given(particle)?;
        let described = handle.stage(stage)?;
        let bounds = described.bounds();
        let desc = IdmtrParticleStageDesc {
            material: handle.materials[stage].as_ptr(),
            bounds: [bounds.min.into(), bounds.max.into()],
            cycle_seconds: described.cycle_seconds(),
            most_quads: described.most_quads() as u32,
        };
        // SAFETY: the interface's contract.
        unsafe { put_start(out, size, &desc) }
    })
}

/// Writes a stage's quads in the order that they are drawn, and how many that is. Room for the
/// stage's `most_quads` is always enough; with less, the last ones are left out.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn idmtr_particle_emit(
    particle: Option<&IdmtrParticle>,
    stage: usize,
    emission: Option<&IdmtrEmission>,
    quads: *mut IdmtrQuad,
    capacity: usize,
    count: *mut usize,
) -> IdmtrStatus {
    // Kept between calls, so that a frame allocates nothing.
    thread_local!(static QUADS: RefCell<Vec<Quad>> = RefCell::default());
    guarded(|| {
        let handle = given(particle)?;
        handle.stage(stage)?;
        let inputs = given(emission)?;
        let mut emission = Emission::at(inputs.milliseconds).turned(
            Mat3::from_cols_array_2d(&inputs.object_axes),
            Mat3::from_cols_array_2d(&inputs.view_axes),
        );
        emission.parms = inputs.parms;
        // SAFETY: the interface's contract.
        let room = unsafe { outputs(quads, capacity) }?;
        QUADS.with_borrow_mut(|made| {
            made.clear();
            handle.particle.emit(stage, &emission, made);
            // SAFETY: the interface's contract.
            unsafe { put(count, || made.len().min(capacity)) }?;
            for (place, &quad) in room.iter_mut().zip(made.iter()) {
                place.write(bytemuck::cast(quad));
            }
            Ok(())
        })
    })
}
