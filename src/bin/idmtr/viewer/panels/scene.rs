//! What the material is shown on, what lights it, and how the picture is displayed.

use egui::{ComboBox, DragValue, Slider, Ui};
use idmtr::frame::Show;
use idmtr::glam::Vec3;
use idmtr::mesh::Shape;
use idmtr::scene::{Backdrop, Radius, SceneLight, Setting};

use super::widgets::{card, picker, section};
use crate::viewer::state::Workbench;

fn subject(ui: &mut Ui, bench: &mut Workbench) {
    section(ui, "Subject");
    ui.horizontal_wrapped(|ui| {
        for &shape in Shape::ALL.iter().filter(|&&shape| shape != Shape::Room) {
            let is_shown = bench.setting != Setting::Light
                && bench
                    .scene
                    .objects
                    .first()
                    .is_some_and(|object| object.shape == Some(shape));
            if ui
                .add_enabled(
                    bench.setting != Setting::Light,
                    egui::Button::selectable(is_shown, shape.name()),
                )
                .clicked()
            {
                bench.show_shape(shape);
            }
        }
    });
    let mut model = picker(
        ui,
        "Model",
        bench.model(),
        "none",
        &mut bench.survey.models.iter().map(String::as_str),
    );
    if bench.model().is_some()
        && ui
            .checkbox(
                &mut bench.material_on_model,
                "Put the selected material on it",
            )
            .changed()
    {
        model = bench.model().map(str::to_owned);
    }
    match model.as_deref() {
        Some("") => bench.show_shape(Shape::Cube),
        Some(path) => {
            let shown = bench.show_model(path);
            bench.complain(shown);
        }
        None => {}
    }
    let own = bench
        .latest
        .clone()
        .filter(|_| bench.model().is_some() && !bench.material_on_model);
    let mut names: Vec<_> = own
        .iter()
        .flat_map(|loaded| loaded.assets.materials())
        .map(|loaded| &loaded.material.name)
        .filter(|name| !name.starts_with("_studio/"))
        .collect();
    names.sort();
    for name in names {
        if ui
            .add(egui::Button::selectable(*name == bench.selected, name).truncate())
            .clicked()
        {
            bench.select(name);
        }
    }
    if let Some(object) = bench.scene.objects.first_mut() {
        if let Some(skin) = picker(
            ui,
            "Skin",
            object.skin.as_deref(),
            "none",
            &mut bench.catalog.skins.iter().map(String::as_str),
        ) {
            object.skin = Some(skin).filter(|skin| !skin.is_empty());
        }
        let mut tiling = object.tiling.unwrap_or(1.0);
        if ui
            .add(
                Slider::new(&mut tiling, 0.25..=16.0)
                    .logarithmic(true)
                    .max_decimals(2)
                    .text("Tiling"),
            )
            .changed()
        {
            object.tiling = Some(tiling);
        }
    }
    ui.horizontal(|ui| {
        for &backdrop in Backdrop::ALL {
            if ui
                .selectable_label(bench.backdrop == backdrop, backdrop.name())
                .clicked()
            {
                bench.set_backdrop(backdrop);
            }
        }
        ui.label("Backdrop");
    });
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Point,
    Parallel,
    Projected,
}

/// Changes a light's kind, and aims it at the origin.
fn set_kind(light: &mut SceneLight, kind: Kind) {
    let position = Vec3::from(light.position);
    let (radius, reach) = (
        light
            .radius
            .or(Some(Radius::Even(3.0 * position.length().max(30.0)))),
        -2.5 * position.normalize_or(Vec3::Z) * position.length().max(30.0),
    );
    let right = reach.cross(Vec3::Z).normalize_or(Vec3::X) * reach.length() * 0.6;
    let plain = SceneLight {
        material: light.material.clone(),
        position: light.position,
        color: light.color,
        parms: light.parms.clone(),
        shadows: light.shadows,
        ..SceneLight::default()
    };
    *light = match kind {
        Kind::Projected => SceneLight {
            target: Some(reach.into()),
            right: Some(right.into()),
            up: Some(right.cross(reach.normalize()).into()),
            ..plain
        },
        Kind::Parallel => SceneLight {
            radius,
            parallel: Some(true),
            center: Some(light.position),
            ..plain
        },
        Kind::Point => SceneLight { radius, ..plain },
    };
}

fn light(ui: &mut Ui, light: &mut SceneLight, materials: &mut dyn Iterator<Item = &str>) {
    let kind = if light.target.is_some() {
        Kind::Projected
    } else if light.parallel == Some(true) {
        Kind::Parallel
    } else {
        Kind::Point
    };
    ui.horizontal(|ui| {
        for (choice, label) in [
            (Kind::Point, "point"),
            (Kind::Parallel, "parallel"),
            (Kind::Projected, "projected"),
        ] {
            if ui.selectable_label(kind == choice, label).clicked() {
                set_kind(light, choice);
            }
        }
    });
    ui.horizontal(|ui| {
        let mut color = light
            .color
            .unwrap_or([1.0; 3])
            .map(|channel| (channel * 255.0).round() as u8);
        if ui
            .color_edit_button_srgb(&mut color)
            .labelled_by(ui.label("Colour").id)
            .changed()
        {
            light.color = Some(color.map(|channel| f32::from(channel) / 255.0));
        }
        let mut shadows = light.shadows.unwrap_or(true);
        if ui.checkbox(&mut shadows, "Shadows").changed() {
            light.shadows = Some(shadows);
        }
    });
    if let Some(Radius::Even(radius)) = &mut light.radius {
        ui.add(
            Slider::new(radius, 16.0..=4000.0)
                .logarithmic(true)
                .clamping(egui::SliderClamping::Edits)
                .max_decimals(0)
                .text("Radius"),
        );
    }
    ui.horizontal(|ui| {
        let label = ui.label("Position");
        light.position.iter_mut().for_each(|axis| {
            _ = ui
                .add(DragValue::new(axis).range(-1e6..=1e6).max_decimals(0))
                .labelled_by(label.id)
        });
    });
    if let Some(name) = picker(
        ui,
        "Material",
        light.material.as_deref(),
        "the default light",
        materials,
    ) {
        light.material = Some(name).filter(|name| !name.is_empty());
    }
}

fn lights(ui: &mut Ui, bench: &mut Workbench) {
    const MOST: usize = 8;
    section(ui, "Lights");
    let lights = &mut bench.scene.lights;
    ui.horizontal_wrapped(|ui| {
        (0..lights.len()).for_each(|index| {
            _ = ui.selectable_value(&mut bench.light, index, format!("Light {}", index + 1))
        });
        if ui
            .add_enabled(lights.len() < MOST, egui::Button::new("Add"))
            .clicked()
        {
            let [x, y, z] = lights
                .last()
                .map_or([-40.0, -90.0, 70.0], |last| last.position);
            bench.light = lights.len();
            set_kind(
                lights.push_mut(SceneLight {
                    material: Some("_studio/lamp".to_owned()),
                    position: [-y, x, z],
                    color: Some([0.6; 3]),
                    ..SceneLight::default()
                }),
                Kind::Point,
            );
        }
        if ui
            .add_enabled(bench.light < lights.len(), egui::Button::new("Remove"))
            .clicked()
        {
            lights.remove(bench.light);
            bench.light = bench.light.saturating_sub(1);
        }
    });
    if let Some(selected) = lights.get_mut(bench.light) {
        // Light materials are usually named as such, so those come first.
        let names = |is_light| {
            bench
                .catalog
                .materials
                .iter()
                .map(|item| item.name.as_str())
                .filter(move |name| {
                    ["light", "lamp", "fog"]
                        .iter()
                        .any(|word| name.contains(word))
                        == is_light
                })
        };
        card(ui, |ui| {
            light(
                ui,
                selected,
                &mut ["_studio/lamp"]
                    .into_iter()
                    .chain(names(true))
                    .chain(names(false)),
            )
        });
    }
}

fn display(ui: &mut Ui, bench: &mut Workbench) {
    section(ui, "Display");
    let scene = &mut bench.scene;
    ComboBox::from_label("View")
        .selected_text(scene.show.name())
        .show_ui(ui, |ui| {
            Show::ALL
                .iter()
                .for_each(|&show| _ = ui.selectable_value(&mut scene.show, show, show.name()))
        });
    ui.add(Slider::new(&mut scene.gamma, 0.5..=3.0).text("Gamma"));
    ui.add(Slider::new(&mut scene.brightness, 0.5..=2.0).text("Brightness"));
    ui.add(Slider::new(&mut scene.anisotropy, 1..=16).text("Anisotropy"));
    let (mut is_smooth, mut is_split) = (scene.msaa > 1, bench.split.is_some());
    ui.checkbox(&mut is_smooth, "MSAA");
    ui.checkbox(&mut is_split, "Compare before and after the last save");
    (scene.msaa, bench.split) = (
        if is_smooth { 4 } else { 1 },
        is_split.then(|| bench.split.unwrap_or(0.5)),
    );
    ui.checkbox(&mut bench.exact, "Draw broken materials as the game does");
}

pub fn show(ui: &mut Ui, bench: &mut Workbench) {
    ui.spacing_mut().slider_width = 130.0;
    subject(ui, bench);
    lights(ui, bench);
    display(ui, bench);
}
