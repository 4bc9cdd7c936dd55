//! The controls of the map that is open: the bar above its picture, and its part of the side panel.

use egui::{Label, RichText, Slider, Ui};
use idmtr::diagnostic::{Code, Severity, printable};
use idmtr::map::Geometry;
use idmtr::scene::Scene;

use super::widgets::{aside, footnote, path_and_line, right_aligned, section};
use crate::viewer::action::Action;
use crate::viewer::map_view::{MapView, Picked};
use crate::viewer::subject::Subject;
use crate::viewer::theme;
use crate::viewer::workers::Loaded;

pub fn bar(
    ui: &mut Ui,
    map: &MapView,
    scene: &Scene,
    subject: &Subject,
    actions: &mut Vec<Action>,
) {
    ui.horizontal(|ui| {
        let show = ui
            .button("Show in map")
            .on_hover_text("Fly to the next place that uses the selected material (M)");
        if show.clicked() {
            actions.push(Action::ShowInMap);
        }
        let mut has_lamp = map.has_lamp;
        let lamp = ui
            .checkbox(&mut has_lamp, "Lamp")
            .on_hover_text("Carry a lamp with the camera (L)");
        if lamp.changed() {
            actions.push(Action::ToggleLamp);
        }
        if let Some(tour) = map
            .tour
            .as_ref()
            .filter(|tour| tour.exhibit == subject.material)
        {
            ui.weak(format!("place {} of {}", tour.index + 1, tour.count));
        }
        right_aligned(ui, |ui| {
            if ui.button("Back to the studio").clicked() {
                actions.push(Action::CloseMap);
            }
            aside(ui, printable(&map.file));
        });
    });
    ui.horizontal(|ui| {
        geometry_switch(ui, map, actions);
        let mut remarks = Vec::from_iter(first_mistake(map));
        remarks.extend(
            differences(map, scene, subject)
                .into_iter()
                .map(str::to_owned),
        );
        let remarks = remarks.join("  ·  ");
        let color = theme::of(Severity::Warning);
        ui.add(Label::new(RichText::new(remarks).small().color(color)).truncate());
    });
}

fn geometry_switch(ui: &mut Ui, map: &MapView, actions: &mut Vec<Action>) {
    for (geometry, label, meaning) in [
        (
            Geometry::Compiled,
            ".proc",
            "Draw the compiled geometry, as the game does",
        ),
        (
            Geometry::Source,
            ".map",
            "Build the geometry from the brushes as they are now",
        ),
    ] {
        let button = ui.selectable_label(map.level().geometry == geometry, label);
        if button.on_hover_text(meaning).clicked() {
            actions.push(Action::SetGeometry(geometry));
        }
    }
}

/// The first line of the map that the game refuses or misreads.
fn first_mistake(map: &MapView) -> Option<String> {
    let findings = map.level().diagnostics.iter();
    let mut mistakes = findings.filter(|it| matches!(it.code, Code::BadMap | Code::PartialMap));
    mistakes.find_map(|it| {
        Some(format!(
            "{}: {}",
            path_and_line(it.place.as_ref()?),
            it.message
        ))
    })
}

/// How the picture differs from the game's.
fn differences(map: &MapView, scene: &Scene, subject: &Subject) -> Vec<&'static str> {
    let mut remarks = Vec::new();
    if map.level().geometry == Geometry::Source {
        remarks.push(match scene.map_geometry {
            Geometry::Source => "Built from the .map",
            _ => "Built from the .map: no .proc",
        });
    }
    if map.has_added_ambient(scene) {
        remarks.push("Ambient light is added");
    }
    if subject
        .drawn()
        .is_some_and(|drawn| drawn.assets.stand_in_count() > 0)
    {
        remarks.push("Absent materials are grey");
    }
    let mut findings = subject
        .drawn()
        .into_iter()
        .flat_map(|it| &it.assets.diagnostics);
    if findings.any(|it| it.code == Code::MissingImage) {
        remarks.push("Missing images are black: see Scene");
    }
    remarks
}

/// Names the entity whose parms the material is evaluated with.
pub fn entity(ui: &mut Ui, picked: &Picked, actions: &mut Vec<Action>) {
    ui.horizontal_wrapped(|ui| {
        let class = printable(&picked.entity_class);
        ui.weak(match picked.entity_name.as_str() {
            "" => format!("On the {class}"),
            name => format!("On {}, a {class}", printable(name)),
        });
        let link = ui.link(path_and_line(&picked.place));
        if link.on_hover_text("Open it in your editor").clicked() {
            actions.push(Action::Edit(Some(picked.place.clone())));
        }
    });
}

pub fn settings(ui: &mut Ui, map: &mut MapView, scene: &mut Scene) {
    section(ui, "Map");
    let level = map.level();
    let entities = level.entities.len();
    ui.weak(format!(
        "{entities} entities, {} lights",
        level.lights.len()
    ));
    let speed = Slider::new(&mut map.speed, 20.0..=4000.0)
        .logarithmic(true)
        .max_decimals(0)
        .text("Flying speed");
    ui.add(speed);
    ui.checkbox(&mut map.shows_dots, "Mark lights and emitters");
    ui.checkbox(&mut scene.map_stand_ins, "Draw absent materials in grey");
}

/// What is wrong with the map, and with those of its materials that have been loaded.
pub fn findings(ui: &mut Ui, loaded: &Loaded, actions: &mut Vec<Action>) {
    const MOST_FINDINGS: usize = 50;
    let mut findings: Vec<_> = loaded.assets.diagnostics.iter().collect();
    // Missing images can be hundreds, and would bury what is said of the map itself.
    findings.sort_by_key(|finding| finding.material.is_some());
    if findings.is_empty() {
        return;
    }
    section(ui, "Findings in the map");
    for finding in findings.iter().take(MOST_FINDINGS) {
        let color = theme::of(finding.severity);
        ui.label(RichText::new(&finding.message).small().color(color));
        if let Some(place) = &finding.place
            && ui
                .link(RichText::new(path_and_line(place)).small())
                .clicked()
        {
            actions.push(Action::Edit(Some(place.clone())));
        }
    }
    if findings.len() > MOST_FINDINGS {
        footnote(ui, format!("and {} more", findings.len() - MOST_FINDINGS));
    }
}
