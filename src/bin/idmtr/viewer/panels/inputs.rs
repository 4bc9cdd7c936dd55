//! Sliders for what the game would supply to a material: the parms, globals and sound that it
//! reads.

use egui::{Slider, SliderClamping, Ui};
use idmtr::Material;
use idmtr::decl::Particle;
use idmtr::expr::Input;
use idmtr::material::LightKinds;
use idmtr::scene::Scene;

use super::widgets::{aside, color_button, section};
use crate::viewer::preview::Preview;

/// The parms that hold an entity's colour (`SHADERPARM_RED` to `SHADERPARM_BLUE`).
const COLOR_PARMS: [u8; 3] = [0, 1, 2];
/// The parm that holds an entity's alpha, or how far one sees in a fog (`SHADERPARM_ALPHA`).
const ALPHA_PARM: u8 = 3;
/// The parm that shifts an entity's clock by some seconds (`SHADERPARM_TIMEOFFSET`).
const TIME_OFFSET_PARM: u8 = 4;

/// The parm that seeds an entity's particles (`SHADERPARM_DIVERSITY`).
const DIVERSITY_PARM: usize = 5;

fn is_settable(input: Input) -> bool {
    input != Input::TIME && input <= Input::SOUND
}

fn set(scene: &mut Scene, selected: &str, input: Input, value: f32) {
    if input == Input::SOUND {
        scene.sound = value;
    } else if input >= Input::global(0) {
        scene.set_global(input.index() - Input::global(0).index(), value);
    } else {
        let parm = input.index() - Input::parm(0).index();
        scene.set_parm(Some(selected), parm, value);
    }
}

/// Returns the new value if it was changed.
fn slider(ui: &mut Ui, material: &Material, input: Input, mut value: f32) -> Option<f32> {
    let is_fog_distance =
        material.light.contains(LightKinds::FOG) && input == Input::parm(ALPHA_PARM);
    let mut meaning = input.meaning();
    let range = if is_fog_distance {
        meaning = "distance";
        10.0..=10_000.0
    } else if input == Input::parm(TIME_OFFSET_PARM) {
        -10.0..=10.0
    } else {
        0.0..=1.0
    };
    ui.spacing_mut().slider_width = 110.0;
    let slider = Slider::new(&mut value, range)
        .clamping(SliderClamping::Never)
        .logarithmic(is_fog_distance)
        .max_decimals(3)
        .text(input.name());
    let row = ui.horizontal(|ui| {
        let is_changed = ui.add(slider).changed();
        aside(ui, meaning);
        is_changed
    });
    (row.inner && value.is_finite()).then_some(value)
}

/// Offers the entity's colour, if a stage takes it, and the parm that varies a particle system.
pub fn of_particle(ui: &mut Ui, particle: &Particle, preview: &mut Preview) {
    if preview.map.is_some() {
        return;
    }
    let scene = &mut preview.scene;
    let parms = scene.parms(None);
    section(ui, "Inputs");
    if particle.stages.iter().any(|stage| stage.entity_color) {
        ui.horizontal(|ui| {
            let color = COLOR_PARMS.map(|parm| parms[usize::from(parm)]);
            if let Some(color) = color_button(ui, "Entity colour", color) {
                for (parm, channel) in color.into_iter().enumerate() {
                    scene.set_parm(None, parm, channel);
                }
            }
        });
    }
    let mut diversity = parms[DIVERSITY_PARM];
    let slider = Slider::new(&mut diversity, 0.0..=1.0).text("parm5, diversity");
    if ui.add(slider).changed() {
        scene.set_parm(None, DIVERSITY_PARM, diversity);
    }
}

/// Offers what `material` reads. The parms are those of whatever has the `selected` material.
pub fn show(ui: &mut Ui, material: &Material, selected: &str, preview: &mut Preview) {
    let read = material.inputs();
    let inputs = preview.inputs(selected);
    // In a map the parms are the entity's, and only a save of the map changes them.
    let has_free_parms = preview.map.is_none();
    let scene = &mut preview.scene;
    if read.iter().any(is_settable) {
        section(ui, "Inputs");
    }
    if COLOR_PARMS
        .iter()
        .any(|&parm| read.contains(Input::parm(parm)))
    {
        ui.horizontal(|ui| {
            if !has_free_parms {
                ui.disable();
            }
            let color = COLOR_PARMS.map(|parm| inputs[Input::parm(parm)]);
            if let Some(color) = color_button(ui, "Entity colour", color) {
                for (parm, channel) in COLOR_PARMS.into_iter().zip(color) {
                    set(scene, selected, Input::parm(parm), channel);
                }
            }
        });
    }
    for input in read.iter().filter(|&input| is_settable(input)) {
        let is_free = has_free_parms || input >= Input::global(0);
        let row = ui.add_enabled_ui(is_free, |ui| slider(ui, material, input, inputs[input]));
        if let Some(value) = row.inner {
            set(scene, selected, input, value);
        }
    }
}
