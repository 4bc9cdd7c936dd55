//! Adds up a surface's unshadowed lights in one run of a whole shader.
//!
//! The surface's images are then read once, and its relief searched once. [`Summand`] says what a
//! program has to look like for that.

use foldhash::HashMap;
use smallvec::SmallVec;

use super::merge::MOST_LIGHTS;
use super::partition::Partitions;
use crate::frame::call::{CallShape, ModuleCall, Override, Summand};
use crate::frame::draw::{Draw, Shading, Stencil};
use crate::frame::inputs::{ShaderInputs, TextureBinding};

/// The overrides that give each light's kind.
const LIGHT_KINDS: [&str; MOST_LIGHTS] = ["LIGHT_0", "LIGHT_1", "LIGHT_2", "LIGHT_3"];

fn call_of(draw: &Draw) -> Option<&ModuleCall> {
    match &draw.shading {
        Shading::Module(call) => Some(call),
        Shading::Arb(_) => None,
    }
}

/// What the draws of one sum have in common.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Key {
    surface: usize,
    summand: Summand,
}

impl Key {
    fn of(draw: &Draw) -> Option<Self> {
        if draw.state.stencil != Stencil::Ignore || draw.scissor.cuts {
            return None;
        }
        Some(Self {
            surface: draw.surface?,
            summand: call_of(draw)?.summand?,
        })
    }
}

/// The textures of a call that belong to no one light.
fn shared_textures(call: &ModuleCall, summand: Summand) -> &[TextureBinding] {
    let of_lights = MOST_LIGHTS * usize::from(summand.textures_per_light);
    &call.textures[..call.textures.len() - of_lights]
}

/// Whether two calls need no shared slot for different textures.
fn can_share(first: &Draw, second: &Draw, summand: Summand) -> bool {
    let (Some(first), Some(second)) = (call_of(first), call_of(second)) else {
        return false;
    };
    let mut pairs = std::iter::zip(shared_textures(first, summand), &second.textures);
    pairs.all(|(&a, &b)| a == b || a == TextureBinding::UNBOUND || b == TextureBinding::UNBOUND)
}

/// One call that adds what each of several adds.
fn sum_of(parts: Vec<ModuleCall>, summand: Summand, inputs: &mut ShaderInputs) -> ModuleCall {
    let first = &parts[0];
    let blocks = first.shape.program.blocks();
    let surface_length = blocks[0].vectors();
    let light_length = blocks[1].vectors() / MOST_LIGHTS;
    let shared_count = shared_textures(first, summand).len();
    let per_light = usize::from(summand.textures_per_light);

    let first_value = inputs.values.len();
    let surface_values = first.first_value..first.first_value + surface_length;
    inputs.values.extend_from_within(surface_values);
    let mut shape = CallShape::clone(&first.shape);
    shape.overrides.retain(|set| set.name != LIGHT_KINDS[0]);
    let mut textures = first.textures.clone();
    for (number, part) in parts.iter().enumerate() {
        let light = part.first_value + surface_length;
        inputs
            .values
            .extend_from_within(light..light + light_length);

        for set in &part.shape.overrides {
            if set.name == LIGHT_KINDS[0] {
                let name = LIGHT_KINDS[number];
                shape.overrides.push(Override { name, ..*set });
            }
        }
        for (slot, &texture) in shared_textures(part, summand).iter().enumerate() {
            if texture != TextureBinding::UNBOUND {
                textures[slot] = texture;
            }
        }
        textures[shared_count + number * per_light..][..per_light]
            .copy_from_slice(&part.textures[shared_count..][..per_light]);
    }
    let end = first_value + surface_length + MOST_LIGHTS * light_length;
    inputs.values.resize(end, [0.0; 4]);
    ModuleCall {
        shape: inputs.call_shapes.intern(shape),
        first_value,
        textures,
        summand: None,
        parts,
    }
}

/// Draws that may be added up, and so take the place of the first of them.
struct Run {
    summand: Summand,
    lights: SmallVec<[Draw; 1]>,
}

impl Run {
    fn has_room_for(&self, draw: &Draw) -> bool {
        let mut lights = self.lights.iter();
        self.lights.len() < MOST_LIGHTS && lights.all(|light| can_share(light, draw, self.summand))
    }

    /// Adds one draw for each set of triangles that the same lights reach.
    fn draw(&self, inputs: &mut ShaderInputs, partitions: &mut Partitions, draws: &mut Vec<Draw>) {
        for part in partitions.of(&self.lights[0].mesh, &self.lights) {
            let reaching: SmallVec<[&Draw; MOST_LIGHTS]> = part.lights.pick(&self.lights).collect();
            let Some(&first) = reaching.first() else {
                continue;
            };
            let mut draw = first.clone();
            draw.triangles = part.triangles;
            if reaching.len() > 1 {
                for light in &reaching {
                    draw.scissor.rect = draw.scissor.rect.union(light.scissor.rect);
                }
                let calls = reaching.into_iter().filter_map(call_of).cloned();
                draw.shading = sum_of(calls.collect(), self.summand, inputs).into();
            }
            draws.push(draw);
        }
    }
}

/// A place in the order of draws.
enum Place {
    Alone(Draw),
    Run(Run),
}

/// Lights only add, and shadow volumes write no colour, so their order does not matter.
pub(super) fn sum_lights(
    draws: Vec<Draw>,
    inputs: &mut ShaderInputs,
    partitions: &mut Partitions,
) -> Vec<Draw> {
    if draws.iter().all(|draw| Key::of(draw).is_none()) {
        return draws;
    }
    let mut places = Vec::with_capacity(draws.len());
    let mut open_runs: HashMap<Key, usize> = HashMap::default();
    for draw in draws {
        let Some(key) = Key::of(&draw) else {
            places.push(Place::Alone(draw));
            continue;
        };
        if let Some(&open) = open_runs.get(&key)
            && let Place::Run(run) = &mut places[open]
            && run.has_room_for(&draw)
        {
            run.lights.push(draw);
        } else {
            open_runs.insert(key, places.len());
            places.push(Place::Run(Run {
                summand: key.summand,
                lights: SmallVec::from_buf([draw]),
            }));
        }
    }

    let mut summed = Vec::with_capacity(places.len());
    for place in places {
        match place {
            Place::Alone(draw) => summed.push(draw),
            Place::Run(run) if run.lights.len() == 1 => summed.extend(run.lights),
            Place::Run(run) => run.draw(inputs, partitions, &mut summed),
        }
    }
    summed
}
