//! Surfaces that are marks on another: decals, which fade, and overlays.

use std::sync::Arc;

use glam::Vec4;

use super::Surface;
use crate::library::LoadedMaterial;
use crate::material::{Decal, Flags};
use crate::mesh::{Mesh, Projection, Vertex};

/// What makes a surface a projected decal. Its vertex colours follow its age, and it is never lit.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct DecalFade {
    /// The second on the game's clock at which it was made.
    pub start: f32,
    /// For each vertex, how little it has faded with depth.
    weights: Arc<[f32]>,
}

impl DecalFade {
    /// The mesh with its colours at a time, or `None` once the decal is gone.
    pub(crate) fn colored(&self, mesh: &Mesh, info: &Decal, time: f32) -> Option<Mesh> {
        let age_ms = ((time - self.start) * 1000.0).round();
        let fading_ms = age_ms - info.stay_ms as f32;
        if fading_ms >= info.fade_ms as f32 {
            return None;
        }
        let mut color = Vec4::from(info.start);
        if fading_ms > 0.0 {
            color = color.lerp(info.end.into(), fading_ms / info.fade_ms as f32);
        }
        let mut weights = self.weights.iter();
        Some(mesh.map(|vertex| {
            let weight = weights.next().copied().unwrap_or(1.0);
            Vertex {
                color: (255.0 * color * weight).as_u8vec4().into(),
                ..vertex
            }
        }))
    }
}

impl Surface {
    fn takes_marks(&self) -> bool {
        !self.material.material.flags.contains(Flags::NO_OVERLAYS)
    }

    fn marked_with(&self, mesh: Mesh, material: &LoadedMaterial) -> Self {
        Self {
            parms: self.parms,
            ..Self::new(Arc::new(mesh), material).at(self.transform)
        }
    }

    /// The decal that the game projects on it at a time in seconds, such as a bullet hole. `None`
    /// if the projection misses it, or its material takes no marks.
    pub fn decal(
        &self,
        projection: &Projection,
        material: &LoadedMaterial,
        start: f32,
    ) -> Option<Self> {
        if !self.takes_marks() {
            return None;
        }
        let decal = projection.decal(&self.mesh, &self.transform)?;
        let weights = decal.weights.into();
        Some(Self {
            fade: Some(DecalFade { start, weights }),
            ..self.marked_with(decal.mesh, material)
        })
    }

    /// Likewise the overlay that the game puts on an animated model, such as a wound.
    pub fn overlay(&self, projection: &Projection, material: &LoadedMaterial) -> Option<Self> {
        if !self.takes_marks() {
            return None;
        }
        let mesh = projection.overlay(&self.mesh, &self.transform)?;
        Some(self.marked_with(mesh, material))
    }
}
