//! A particle's stages, or a GUI's state and windows, each with hide and solo.

use egui::{Align, Label, Layout, RichText, TextEdit, TextWrapMode, Ui};
use idmtr::decl::ParticleStage;
use idmtr::library::{LoadedGui, LoadedMaterial, LoadedParticle};
use idmtr::scene::SceneObject;

use super::inputs;
use super::stages::{other_findings, visibility_buttons};
use super::widgets::{card, footnote, right_aligned, section, short_number};
use crate::entry::{leaf, particle_entry};
use crate::terminal::count;
use crate::viewer::action::Action;
use crate::viewer::preview::Preview;
use crate::viewer::theme;
use crate::viewer::workers::{Effect, Loaded};

pub fn show(
    ui: &mut Ui,
    loaded: &Loaded,
    effect: &Effect,
    preview: &mut Preview,
    actions: &mut Vec<Action>,
) {
    let name = RichText::new(&loaded.name).heading().strong();
    ui.add(Label::new(name).wrap_mode(TextWrapMode::Wrap));
    ui.weak(match effect {
        Effect::Particle(it) => format!("a particle  ·  {}", count(it.materials.len(), "stage")),
        Effect::Gui(it) => format!("a GUI  ·  {}", count(it.gui.windows().len(), "window")),
    });
    other_findings(ui, loaded, &preview.draw_notes);
    if let Effect::Particle(particle) = effect {
        inputs::of_particle(ui, &particle.particle, preview);
    }
    let Some(object) = preview.scene.objects.first_mut() else {
        return;
    };
    match effect {
        Effect::Particle(particle) => stages(ui, particle, &mut object.hidden_stages, actions),
        Effect::Gui(gui) => {
            state(ui, gui, object);
            windows(ui, gui, &mut object.hidden_windows, actions);
        }
    }
}

/// Links to the particle that a material emits and to the GUI that it shows.
pub fn of_material(ui: &mut Ui, material: &LoadedMaterial, actions: &mut Vec<Action>) {
    if let Some(loaded) = &material.particles {
        section(ui, "Emits");
        link(ui, &particle_entry(&loaded.particle.name), actions);
    }
    if let Some(loaded) = &material.gui {
        section(ui, "Shows");
        link(ui, &loaded.gui.path, actions);
    }
}

fn link(ui: &mut Ui, name: &str, actions: &mut Vec<Action>) {
    if ui.link(RichText::new(name).small()).clicked() {
        actions.push(Action::Select(name.to_owned()));
    }
}

/// A title with the buttons that hide it at the right. Returns whether the title was clicked.
fn title_row(ui: &mut Ui, title: RichText, buttons: impl FnOnce(&mut Ui)) -> bool {
    let mut is_clicked = false;
    ui.horizontal(|ui| {
        right_aligned(ui, |ui| {
            buttons(ui);
            ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                let label = Label::new(title).truncate().sense(egui::Sense::CLICK);
                is_clicked = ui.add(label).clicked();
            });
        });
    });
    is_clicked
}

fn timing(stage: &ParticleStage) -> String {
    let amount = count(stage.count.max(0) as usize, "particle");
    let mut facts = vec![amount, format!("life {} s", short_number(stage.life))];
    if stage.time_offset != 0.0 {
        facts.push(format!("starts at {} s", short_number(stage.time_offset)));
    }
    if stage.cycles != 0.0 {
        facts.push(count(stage.cycles.ceil() as usize, "cycle"));
    }
    facts.join("  ·  ")
}

fn stages(
    ui: &mut Ui,
    loaded: &LoadedParticle,
    hidden: &mut Vec<usize>,
    actions: &mut Vec<Action>,
) {
    section(ui, "Stages");
    ui.spacing_mut().interact_size.y = 14.0;
    let stages = &loaded.particle.stages;
    for (index, stage) in stages.iter().enumerate() {
        let color = if hidden.contains(&index) {
            theme::FAINT
        } else {
            theme::BLUE
        };
        let name = leaf(&stage.material);
        let title = RichText::new(format!("{index}  {name}")).color(color);
        card(ui, |ui| {
            title_row(ui, title, |ui| {
                visibility_buttons(ui, "stage", hidden, index, stages.len());
            });
            link(ui, &stage.material, actions);
            footnote(ui, timing(stage));
        });
    }
}

/// A field for each name of the state that the GUI reads.
fn state(ui: &mut Ui, loaded: &LoadedGui, object: &mut SceneObject) {
    let keys = loaded.gui.state_keys();
    if !keys.is_empty() {
        section(ui, "Parms");
    }
    for key in keys {
        ui.horizontal(|ui| {
            let mut text = object.gui_parms.get(key).cloned().unwrap_or_default();
            let field = ui.add(TextEdit::singleline(&mut text).desired_width(150.0));
            let label = ui.add(Label::new(key).truncate());
            if field.labelled_by(label.id).changed() {
                object.gui_parms.insert(key.clone(), text);
            }
        });
    }
}

fn windows(ui: &mut Ui, loaded: &LoadedGui, hidden: &mut Vec<usize>, actions: &mut Vec<Action>) {
    /// Each window is indented by so many spaces for each of its ancestors.
    const INDENT: usize = 3;
    section(ui, "Windows");
    ui.spacing_mut().interact_size.y = 14.0;
    let windows = loaded.gui.windows();
    for (index, window) in windows.iter().enumerate() {
        let color = if hidden.binary_search(&index).is_ok() {
            theme::FAINT
        } else {
            theme::TEXT
        };
        let title = RichText::new(" ".repeat(INDENT * window.depth) + &window.name).color(color);
        let is_clicked = title_row(ui, title, |ui| {
            visibility_buttons(ui, "window", hidden, index, windows.len());
        });
        if is_clicked {
            actions.push(Action::Edit(Some(window.place.clone())));
        }
    }
}
