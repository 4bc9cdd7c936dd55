//! A light, and what a world keeps about it.

use std::borrow::Borrow;
use std::sync::{Arc, Mutex, OnceLock};

use glam::{Mat4, Vec3};

use super::interaction::Interactions;
use super::volume::LightVolume;
use crate::dialect::LightingModel;
use crate::expr::{DEFAULT_PARMS, Parms};
use crate::image::Texture;
use crate::library::LoadedLight;
use crate::map::LightShape;
use crate::material::{LightKinds, Material, Wrap};

/// A light in the world.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Light {
    /// Its material.
    pub material: LoadedLight,
    /// From its own space to world space.
    pub transform: Mat4,
    /// Its volume.
    pub shape: LightShape,
    /// Its `parm0` to `parm11`; the first three are its colour.
    pub parms: Parms,
    /// Whether it may cast shadows.
    pub shadows: bool,
    /// How much of it the air scatters in each unit of length, as The Dark Mod's `volumetric_dust`.
    /// With 0 it is not volumetric.
    pub volumetric_dust: f32,
    /// Whether it reaches only the areas of a map that its source sees through portals. Otherwise
    /// it reaches all that its volume touches.
    pub is_confined: bool,
}

impl Light {
    /// A white point light that casts shadows.
    pub fn point(material: impl Borrow<LoadedLight>, position: Vec3, radius: f32) -> Self {
        Self {
            material: material.borrow().clone(),
            transform: Mat4::from_translation(position),
            shape: LightShape::Point {
                radius: Vec3::splat(radius),
                center: Vec3::ZERO,
                parallel: false,
            },
            parms: DEFAULT_PARMS,
            shadows: true,
            volumetric_dust: 0.0,
            is_confined: false,
        }
    }

    fn lighting(&self) -> LightingModel {
        self.material.material.dialect.rules().lighting
    }

    /// The image that gives its strength along its third axis.
    pub(crate) fn falloff(&self) -> &Arc<Texture> {
        match self.shape {
            LightShape::Point { .. } => &self.material.point_falloff,
            LightShape::Projected { .. } => &self.material.projected_falloff,
        }
    }
}

/// All of a light that decides which triangles it reaches.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Reach {
    transform: Mat4,
    shape: LightShape,
    lighting: LightingModel,
    is_confined: bool,
    pub spectrum: i32,
    /// Ambient, fog and blend lights have no direction.
    pub lights_back_faces: bool,
}

impl Reach {
    fn of(light: &Light) -> Self {
        let material = light.material.compiled();
        Self {
            transform: light.transform,
            shape: light.shape,
            lighting: light.lighting(),
            is_confined: light.is_confined,
            spectrum: material.spectrum,
            lights_back_faces: !material.light.has_direction(),
        }
    }
}

/// A light in a world.
#[derive(Debug)]
pub(crate) struct WorldLight {
    pub light: Light,
    pub volume: LightVolume,
    pub(super) order: u64,
    pub(super) reach: Reach,
    /// `None` until the light is first seen.
    pub(super) interactions: Mutex<Option<Interactions>>,
    /// The material that `fades_out` is about.
    judged: LoadedLight,
    fades_out: OnceLock<bool>,
}

impl WorldLight {
    pub(super) fn new(light: Light, order: u64) -> Self {
        Self {
            volume: LightVolume::new(light.shape, &light.transform, light.lighting()),
            order,
            reach: Reach::of(&light),
            interactions: Mutex::default(),
            judged: light.material.clone(),
            fades_out: OnceLock::new(),
            light,
        }
    }

    pub fn material(&self) -> &Material {
        self.light.material.compiled()
    }

    /// Catches up with a change to `light`, and returns whether its interactions are void.
    pub(super) fn follow_change(&mut self) -> bool {
        let has_moved = self.reach != Reach::of(&self.light);
        if has_moved {
            *self = Self::new(self.light.clone(), self.order);
        } else if self.judged != self.light.material {
            self.judged = self.light.material.clone();
            self.fades_out = OnceLock::new();
        }
        has_moved
    }

    /// Whether it colours what lies in it, as opposed to shining on it.
    pub fn is_fog_or_blend(&self) -> bool {
        let kinds = self.material().light;
        kinds.intersects(LightKinds::FOG | LightKinds::BLEND)
    }

    pub fn casts_shadows(&self) -> bool {
        self.light.shadows && self.material().light_casts_shadows()
    }

    /// Whether it adds nothing outside its volume, because its images are black all around that, or
    /// because its engine's shader sees to it.
    pub fn fades_out(&self) -> bool {
        *self.fades_out.get_or_init(|| {
            let loaded = &self.light.material.material;
            let mut stages = loaded.material.stages.iter().zip(&loaded.stages);
            let images_fade = stages.all(|(stage, assets)| {
                let is_fixed = stage.matrix.is_none() && stage.source.is_none();
                is_fixed && assets.texture.as_deref().is_some_and(has_black_border)
            });
            let is_cut = loaded.dialect.rules().lighting == LightingModel::DarkMod;
            !self.is_fog_or_blend()
                && (is_cut || images_fade && has_black_ends(self.light.falloff()))
        })
    }
}

fn is_black(texel: [u8; 4]) -> bool {
    texel[..3] == [0; 3]
}

fn is_clamped(texture: &Texture) -> bool {
    !texture.is_cube() && !matches!(texture.wrap, Wrap::Repeat | Wrap::MirroredRepeat)
}

fn has_black_border(texture: &Texture) -> bool {
    let image = texture.base();
    let is_row_black = |y| (0..image.width()).all(|x| is_black(image.texel(x, y)));
    has_black_ends(texture) && is_row_black(0) && is_row_black(image.height() - 1)
}

fn has_black_ends(texture: &Texture) -> bool {
    let image = texture.base();
    let is_column_black = |x| (0..image.height()).all(|y| is_black(image.texel(x, y)));
    is_clamped(texture) && is_column_black(0) && is_column_black(image.width() - 1)
}
