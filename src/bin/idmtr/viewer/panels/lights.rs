//! The scene's lights: adding and removing them, and the settings of the active one.

use egui::{Button, DragValue, Slider, SliderClamping, Ui};
use idmtr::glam::Vec3;
use idmtr::scene::{ExhibitKind, Radius, SceneLight};

use super::widgets::{Picker, card, color_button};
use crate::viewer::catalog::Catalog;
use crate::viewer::lamps::{self, REACH_PER_DISTANCE, is_ambient};
use crate::viewer::preview::LAMP;

const MOST_LIGHTS: usize = 8;

#[derive(Clone, Copy, PartialEq)]
enum LightKind {
    Point,
    Parallel,
    Projected,
}

impl LightKind {
    fn of(light: &SceneLight) -> Self {
        if light.target.is_some() {
            Self::Projected
        } else if light.parallel == Some(true) {
            Self::Parallel
        } else {
            Self::Point
        }
    }
}

/// The same light as one of another kind, aimed at the origin and reaching well past it.
fn with_kind(light: &SceneLight, kind: LightKind) -> SceneLight {
    /// A light that is nearer to the origin is sized as if it were this far away.
    const LEAST_DISTANCE: f32 = 30.0;
    const RADIUS_PER_DISTANCE: f32 = 3.0;

    /// The tangent of half a projected light's angle.
    const SPREAD: f32 = 0.6;

    let position = Vec3::from(light.position);
    let distance = position.length().max(LEAST_DISTANCE);
    let radius = light
        .radius
        .unwrap_or(Radius::Even(RADIUS_PER_DISTANCE * distance));
    let mut new = SceneLight::at(position);
    new.material = light.material.clone();
    new.color = light.color;
    new.parms = light.parms.clone();
    new.shadows = light.shadows;
    match kind {
        LightKind::Point => new.radius = Some(radius),
        LightKind::Parallel => {
            new.radius = Some(radius);
            new.parallel = Some(true);
            new.center = Some(light.position);
        }
        LightKind::Projected => {
            let target = -REACH_PER_DISTANCE * position.normalize_or(Vec3::Z) * distance;
            let right = target.cross(Vec3::Z).normalize_or(Vec3::X) * target.length() * SPREAD;
            new.target = Some(target.into());
            new.right = Some(right.into());
            new.up = Some(right.cross(target.normalize()).into());
        }
    }
    new
}

/// A grey point light, a quarter of a turn round the subject from the last one.
fn next_light(lights: &[SceneLight]) -> SceneLight {
    let mut lamps = lights.iter().filter(|light| !is_ambient(light));
    let [x, y, z] = lamps
        .next_back()
        .map_or([-40.0, -90.0, 70.0], |last| last.position);
    let mut light = SceneLight::at(Vec3::new(-y, x, z));
    light.material = Some(LAMP.to_owned());
    light.color = Some([0.6; 3]);
    with_kind(&light, LightKind::Point)
}

pub fn show(ui: &mut Ui, catalog: &Catalog, lights: &mut Vec<SceneLight>, active: &mut usize) {
    ui.horizontal_wrapped(|ui| {
        for (index, light) in lights.iter().enumerate() {
            let label = if is_ambient(light) {
                "Ambient".to_owned()
            } else {
                format!("Light {}", index + 1)
            };
            ui.selectable_value(active, index, label);
        }
        if ui
            .add_enabled(lights.len() < MOST_LIGHTS, Button::new("Add"))
            .clicked()
        {
            *active = lights.len();
            lights.push(next_light(lights));
        }
        if ui
            .add_enabled(*active < lights.len(), Button::new("Remove"))
            .clicked()
        {
            lights.remove(*active);
            *active = active.saturating_sub(1);
        }
    });
    if let Some(light) = lights.get_mut(*active) {
        card(ui, |ui| {
            ui.horizontal(|ui| kinds(ui, light));
            ui.horizontal(|ui| color_and_shadows(ui, light));
            extent(ui, light);
            material(ui, catalog, light);
        });
    }
}

fn kinds(ui: &mut Ui, light: &mut SceneLight) {
    let current = LightKind::of(light);
    for (kind, label) in [
        (LightKind::Point, "point"),
        (LightKind::Parallel, "parallel"),
        (LightKind::Projected, "projected"),
    ] {
        if ui.selectable_label(current == kind, label).clicked() {
            *light = with_kind(light, kind);
        }
    }
}

fn color_and_shadows(ui: &mut Ui, light: &mut SceneLight) {
    if let Some(color) = color_button(ui, "Colour", light.color.unwrap_or([1.0; 3])) {
        light.color = Some(color);
    }
    let mut shadows = light.shadows.unwrap_or(true);
    if ui.checkbox(&mut shadows, "Shadows").changed() {
        light.shadows = Some(shadows);
    }
}

fn extent(ui: &mut Ui, light: &mut SceneLight) {
    if let Some(Radius::Even(radius)) = &mut light.radius {
        let slider = Slider::new(radius, 16.0..=4000.0)
            .logarithmic(true)
            .clamping(SliderClamping::Edits)
            .max_decimals(0)
            .text("Radius");
        ui.add(slider);
    }
    if let Some(mut degrees) = lamps::angle(light) {
        let slider = Slider::new(&mut degrees, 5.0..=160.0)
            .clamping(SliderClamping::Edits)
            .max_decimals(0)
            .text("Angle");
        if ui.add(slider).changed() {
            lamps::set_angle(light, degrees);
        }
    }
    let mut position = light.position;
    ui.horizontal(|ui| {
        let label = ui.label("Position");
        for coordinate in &mut position {
            let field = DragValue::new(coordinate).range(-1e6..=1e6).max_decimals(0);
            ui.add(field).labelled_by(label.id);
        }
    });
    if position != light.position {
        lamps::move_to(light, position.into());
    }
}

fn material(ui: &mut Ui, catalog: &Catalog, light: &mut SceneLight) {
    // Light materials are usually named as such, so those come first.
    let suggests_light = |name: &&str| {
        ["light", "lamp", "fog"]
            .iter()
            .any(|word| name.contains(word))
    };
    let all = catalog.names(ExhibitKind::Material);
    let likely = all.clone().filter(suggests_light);
    let others = all.filter(|name| !suggests_light(name));
    let names = std::iter::once(LAMP).chain(likely).chain(others);
    let picker = Picker {
        label: "Material",
        none: "the default light",
    };
    picker.show(ui, &mut light.material, names);
}
