//! A material with its numbers for one entity in one view.

use glam::{Mat4, Vec4};

use super::RenderView;
use super::draw::Blending;
use super::eye::Eye;
use crate::expr::{Inputs, Parms, Registers};
use crate::library::{LoadedMaterial, LoadedStage};
use crate::material::Stage;

/// `RB_GetShaderTextureMatrix` drops the whole part of an offset beyond this, to keep precision.
const MOST_TEXTURE_OFFSET: f32 = 40.0;

pub(super) struct Evaluated<'a> {
    pub loaded: &'a LoadedMaterial,
    pub registers: Registers,
}

/// A stage whose condition holds.
#[derive(Clone, Copy)]
pub(super) struct ActiveStage<'a> {
    /// Its place among the material's stages.
    pub index: usize,
    pub stage: &'a Stage,
    pub assets: &'a LoadedStage,
    registers: &'a Registers,
}

/// The rows that give s and t from (s, t, r, q).
#[derive(Clone, Copy, bytemuck::NoUninit)]
#[repr(C)]
pub(super) struct TextureMatrix {
    pub s: Vec4,
    pub t: Vec4,
}

impl TextureMatrix {
    pub const IDENTITY: Self = Self {
        s: Vec4::X,
        t: Vec4::Y,
    };
}

impl<'a> Evaluated<'a> {
    pub fn new(
        loaded: &'a LoadedMaterial,
        parms: Parms,
        transform: &Mat4,
        view: &RenderView,
        eye: &Eye,
    ) -> Self {
        let mut inputs = Inputs::at(view.time);
        inputs.parms = parms;
        inputs.globals = view.globals;
        inputs.sound = view.sound;
        inputs.distance = eye.position.distance(transform.w_axis.truncate());
        inputs.screen = eye.size.as_vec2().to_array();
        let mut registers = Registers::default();
        loaded.material.evaluate(&inputs, &mut registers);
        Self { loaded, registers }
    }

    /// A stage, whether or not its condition holds.
    pub fn stage(&self, index: usize) -> Option<ActiveStage<'_>> {
        Some(ActiveStage {
            index,
            stage: self.loaded.material.stages.get(index)?,
            assets: self.loaded.stages.get(index)?,
            registers: &self.registers,
        })
    }

    pub fn active_stages(&self) -> impl Iterator<Item = ActiveStage<'_>> {
        (0..self.loaded.stages.len())
            .filter_map(|index| self.stage(index))
            .filter(|active| self.registers.get(active.stage.condition) != 0.0)
    }
}

impl ActiveStage<'_> {
    pub fn color(&self) -> Vec4 {
        Vec4::from(self.registers.all(self.stage.color))
    }

    pub fn clamped_color(&self) -> Vec4 {
        self.color().clamp(Vec4::ZERO, Vec4::ONE)
    }

    pub fn blending(&self) -> Blending {
        Blending {
            blend: self.stage.blend,
            masked: self.stage.masked,
        }
    }

    pub fn texture_matrix(&self) -> TextureMatrix {
        let Some([s, t]) = self.stage.matrix.as_deref() else {
            return TextureMatrix::IDENTITY;
        };
        let row = |values| {
            let [of_s, of_t, mut offset] = self.registers.all(values);
            if offset.abs() > MOST_TEXTURE_OFFSET {
                offset = offset.fract();
            }
            Vec4::new(of_s, of_t, 0.0, offset)
        };
        TextureMatrix {
            s: row(*s),
            t: row(*t),
        }
    }
}
