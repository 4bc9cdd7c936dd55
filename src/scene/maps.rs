//! Turns what stands in a level into surfaces and lights with loaded materials.

use std::collections::BTreeSet;
use std::sync::Arc;

use rayon::prelude::*;

use super::loading::Loading;
use super::stand_ins::{STAND_IN, needs_stand_in};
use crate::diagnostic::{Code, Diagnostic, count, quote};
use crate::frame::LoadedMap;
use crate::map::{Level, Look, PlacedLight, PlacedModel};
use crate::mesh::Aabb;
use crate::world::{Entity, Light, Surface};

fn material_names(level: &Level) -> BTreeSet<&str> {
    let mut names = BTreeSet::new();
    for model in &level.models {
        if let Look::Surfaces(surfaces) = &model.look {
            names.extend(surfaces.iter().map(|surface| &*surface.material));
        }
    }
    names
}

impl Loading<'_> {
    /// Gives the stand-in to the level's materials that are absent. Returns how many those are.
    pub fn stand_ins(&mut self, level: &Level) -> usize {
        let names = material_names(level).into_par_iter();
        let absent: Vec<_> = names
            .filter(|name| needs_stand_in(self.library, name))
            .collect();
        let Some(first) = absent.first() else {
            return 0;
        };
        let message = format!(
            "the game lacks {} of the map, such as {}, so a grey one stands in",
            count(absent.len(), "material"),
            quote(first)
        );
        self.findings
            .insert(Diagnostic::new(Code::BuiltIn, message));
        let stand_in = self.library.load(STAND_IN);
        for &name in &absent {
            self.materials.insert(name.to_owned(), stand_in.clone());
        }
        absent.len()
    }

    /// A material of a model that is not wanted gets its outline.
    pub fn map(&mut self, level: &Level, is_wanted: &dyn Fn(&str) -> bool) -> LoadedMap {
        let library = self.library;
        self.findings.extend(level.diagnostics.iter().cloned());

        let mut names = material_names(level);
        names.retain(|&name| !self.materials.contains_key(name));
        let names = names.into_iter();
        let wishes: Vec<_> = names.map(|name| (name, is_wanted(name))).collect();
        let load = |&(name, is_wanted): &(&str, bool)| {
            if is_wanted {
                library.load(name)
            } else {
                library.load_outline(name)
            }
        };
        let materials: Vec<_> = wishes.par_iter().map(load).collect();
        for ((name, _), loaded) in wishes.into_iter().zip(materials) {
            self.findings.extend(loaded.diagnostics.iter().cloned());
            self.materials.insert(name.to_owned(), loaded);
        }

        let lights: Vec<_> = level
            .lights
            .iter()
            .map(|it| self.placed_light(it))
            .collect();
        let mut surfaces = Vec::new();
        for model in &level.models {
            surfaces.extend(self.placed_model(model, &lights));
        }
        LoadedMap {
            surfaces,
            lights,
            areas: level.areas.clone(),
            sky: level.sky,
        }
    }

    fn placed_model(&mut self, model: &PlacedModel, lights: &[Light]) -> Vec<Surface> {
        let mut surfaces = Vec::new();
        match &model.look {
            Look::Surfaces(parts) => {
                let guis = self.guis(&model.guis, &model.gui_state);
                for part in parts {
                    surfaces.push(Surface {
                        guis: guis.clone(),
                        may_have_back: part.may_have_back,
                        ..Surface::new(Arc::clone(&part.mesh), self.material(&part.material))
                    });
                }
            }
            Look::Particle {
                name,
                material,
                skin,
            } => surfaces.extend(self.particle_model(name, material.as_deref(), skin.as_deref())),
        }

        let lamp = model.colored_by_light.and_then(|index| lights.get(index));
        let bounds = surfaces.iter().map(|surface| surface.mesh.bounds());
        let entity = Arc::new(Entity {
            area: model.area,
            bounds: bounds.reduce(Aabb::union).unwrap_or_default(),
            casts_shadows: model.casts_shadows,
            lights_back_faces: model.lights_back_faces,
            colored_by: lamp.map(|light| light.material.clone()),
        });
        for surface in &mut surfaces {
            surface.transform = model.transform;
            surface.parms = model.parms;
            surface.entity = Some(Arc::clone(&entity));
        }
        surfaces
    }

    fn placed_light(&mut self, light: &PlacedLight) -> Light {
        Light {
            material: self.light(&light.material).clone(),
            transform: light.transform,
            shape: light.shape,
            parms: light.parms,
            shadows: light.shadows,
            volumetric_dust: light.volumetric_dust,
            is_confined: light.is_confined,
        }
    }
}
