//! A particle's quads as JSON.

use serde_json::{Value as Json, json};

use super::describe::declaration;
use super::object::number;
use crate::decl::{Emission, Emitted, Particle, Quad};
use crate::limits;

fn quad(quad: &Quad) -> Json {
    let st: [f32; 4] = bytemuck::cast(quad.st);
    json!({
        "xyz": quad.corners.map(|corner| corner.to_array().map(number)),
        "st": st.map(number),
        "color": quad.color,
    })
}

/// The quads of a particle as a model, by stage. After [`limits::PARTICLE_QUADS`] in all, stages
/// are marked `truncated`.
pub fn dump_particle(particle: &Particle, emission: &Emission) -> Json {
    let mut object = declaration(&particle.name, particle.place.as_ref());
    object.put("defaulted", particle.defaulted);
    if particle.depth_hack != 0.0 {
        object.put_json("depth_hack", number(particle.depth_hack));
    }
    let mut stages = Vec::new();
    let mut quads = Vec::new();
    let mut room = limits::PARTICLE_QUADS;
    for (index, stage) in particle.stages.iter().enumerate() {
        quads.clear();
        let emitted = particle.emit(index, emission, &mut quads);
        let listed: Vec<_> = quads.iter().take(room).map(quad).collect();
        let is_truncated = emitted == Emitted::UpToLimit || listed.len() < quads.len();
        room -= listed.len();
        let mut described = json!({ "material": stage.material });
        described["quads"] = listed.into();
        if is_truncated {
            described["truncated"] = true.into();
        }
        stages.push(described);
    }
    let mut described = Json::from(object);
    described["stages"] = stages.into();
    described
}
