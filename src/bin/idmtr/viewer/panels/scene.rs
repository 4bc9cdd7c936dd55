//! What the material is shown on, what lights it, and how the picture is displayed.

use egui::{Button, ComboBox, Slider, Ui};
use idmtr::diagnostic::Severity;
use idmtr::frame::Show;
use idmtr::mesh::Shape;
use idmtr::scene::{Backdrop, ExhibitKind, SceneObject};

use super::widgets::{Picker, badge, section};
use super::{lights, map};
use crate::entry::is_of_studio;
use crate::painter::MSAA_SAMPLES;
use crate::viewer::action::Action;
use crate::viewer::catalog::Catalog;
use crate::viewer::preview::Preview;
use crate::viewer::session::Session;
use crate::viewer::subject::Subject;

pub fn show(
    ui: &mut Ui,
    session: &Session,
    subject: &mut Subject,
    preview: &mut Preview,
    actions: &mut Vec<Action>,
) {
    ui.spacing_mut().slider_width = 130.0;
    match &mut preview.map {
        Some(map) => map::settings(ui, map, &mut preview.scene),
        None => studio(ui, session, subject, preview, actions),
    }
    section(ui, "Display");
    display(ui, preview);
    if preview.map.is_none() {
        ui.checkbox(
            &mut subject.draws_broken,
            "Draw broken materials as the game does",
        );
    } else if let Some(latest) = subject.latest() {
        map::findings(ui, latest, actions);
    }
}

fn studio(
    ui: &mut Ui,
    session: &Session,
    subject: &Subject,
    preview: &mut Preview,
    actions: &mut Vec<Action>,
) {
    section(ui, "Subject");
    shapes(ui, preview, actions);
    model(ui, &session.survey.models, preview, actions);
    if preview.model().is_some() && !preview.material_on_model {
        materials_of_model(ui, session, subject, actions);
    }
    if let Some(object) = preview.scene.objects.first_mut() {
        skin_and_tiling(ui, &session.catalog, object);
        let mut materials = subject
            .latest()
            .into_iter()
            .flat_map(|it| it.assets.materials());
        if ExhibitKind::of(&subject.material) == ExhibitKind::Material
            && materials.any(|loaded| loaded.material.details().entity_gui.is_some())
        {
            entity_gui(ui, session, object);
        }
    }
    backdrops(ui, preview.backdrop(), actions);
    if preview.dialect().rules().has_frob_highlight {
        let mut is_frobbed = preview.is_frobbed();
        let label = "Highlight as when frobbed";
        if ui.checkbox(&mut is_frobbed, label).changed() {
            preview.set_frobbed(is_frobbed);
        }
    }

    section(ui, "Lights");
    let before = preview.scene.lights.clone();
    let active = &mut preview.active_light;
    lights::show(ui, &session.catalog, &mut preview.scene.lights, active);
    if preview.scene.lights != before {
        preview.keep_lights();
    }
}

fn shapes(ui: &mut Ui, preview: &Preview, actions: &mut Vec<Action>) {
    let can_have_shape = preview.can_have_shape();
    ui.horizontal_wrapped(|ui| {
        for &shape in Shape::ALL.iter().filter(|&&shape| shape != Shape::Room) {
            let button = Button::selectable(preview.shape() == Some(shape), shape.name());
            if ui.add_enabled(can_have_shape, button).clicked() {
                actions.push(Action::ShowShape(shape));
            }
        }
    });
}

fn model(ui: &mut Ui, models: &[String], preview: &mut Preview, actions: &mut Vec<Action>) {
    let picker = Picker {
        label: "Model",
        none: "none",
    };
    let mut model = preview.model().map(str::to_owned);
    let mut is_changed = picker.show(ui, &mut model, models.iter().map(String::as_str));
    if preview.model().is_some() {
        let label = "Put the selected material on it";
        is_changed |= ui.checkbox(&mut preview.material_on_model, label).changed();
    }
    if is_changed {
        actions.push(match model {
            Some(path) => Action::ShowModel(path),
            None => Action::ShowShape(Shape::Cube),
        });
    }
}

/// Each has a badge for its worst finding, which for one that does not exist is its missing image.
fn materials_of_model(
    ui: &mut Ui,
    session: &Session,
    subject: &Subject,
    actions: &mut Vec<Action>,
) {
    let Some(latest) = subject.latest() else {
        return;
    };
    let mut materials: Vec<_> = latest.assets.materials().collect();
    materials.retain(|loaded| !is_of_studio(&loaded.material.name));
    materials.sort_by_key(|loaded| &loaded.material.name);
    for loaded in materials {
        let name = &loaded.material.name;
        let of_loading = loaded.diagnostics.iter().map(|finding| finding.severity);
        let worst = of_loading
            .chain(session.survey.badges.get(name).copied())
            .max();
        ui.horizontal(|ui| {
            badge(ui, worst.filter(|&worst| worst > Severity::Note), name);
            let button = Button::selectable(*name == subject.material, name).truncate();
            if ui.add(button).clicked() {
                actions.push(Action::Select(name.clone()));
            }
        });
    }
}

fn skin_and_tiling(ui: &mut Ui, catalog: &Catalog, object: &mut SceneObject) {
    let picker = Picker {
        label: "Skin",
        none: "none",
    };
    let own = catalog.skins_of(object.model.as_deref().unwrap_or_default());
    let skins = catalog.skins.iter().map(String::as_str);
    picker.show_with_own(ui, &mut object.skin, own, skins);

    let mut tiling = object.tiling.unwrap_or(1.0);
    let slider = Slider::new(&mut tiling, 0.25..=16.0)
        .logarithmic(true)
        .max_decimals(2)
        .text("Tiling");
    if ui.add(slider).changed() {
        object.tiling = Some(tiling);
    }
    if object.shape.is_some() {
        ui.checkbox(&mut object.fit_image, "Keep the image's proportions");
    }
}

/// Picks the GUI that the entity has for each kind of `guiSurf entity`.
fn entity_gui(ui: &mut Ui, session: &Session, object: &mut SceneObject) {
    let picker = Picker {
        label: "The entity's GUI",
        none: "none",
    };
    if picker.show(ui, &mut object.gui, session.catalog.names(ExhibitKind::Gui)) {
        object.set_guis(object.gui.clone());
    }
}

fn backdrops(ui: &mut Ui, current: Backdrop, actions: &mut Vec<Action>) {
    section(ui, "Backdrop");
    ui.horizontal(|ui| {
        for &backdrop in Backdrop::ALL {
            if ui
                .selectable_label(current == backdrop, backdrop.name())
                .clicked()
            {
                actions.push(Action::SetBackdrop(backdrop));
            }
        }
    });
}

fn display(ui: &mut Ui, preview: &mut Preview) {
    let rules = preview.dialect().rules();
    let scene = &mut preview.scene;
    if rules.lighting == idmtr::dialect::LightingModel::RbDoom {
        let view = scene.view();
        let (mut exposure, mut ambient) = (view.exposure, view.ambient);
        if ui
            .add(Slider::new(&mut exposure, -4.0..=4.0).text("Exposure"))
            .changed()
        {
            scene.exposure = Some(exposure);
        }
        if ui
            .add(Slider::new(&mut ambient, 0.0..=4.0).text("Ambient"))
            .changed()
        {
            scene.ambient = Some(ambient);
        }
    }
    let views = ComboBox::from_label("View")
        .height(f32::INFINITY)
        .selected_text(scene.show.name());
    views.show_ui(ui, |ui| {
        for &show in Show::ALL {
            ui.selectable_value(&mut scene.show, show, show.name());
        }
    });
    ui.add(Slider::new(&mut scene.gamma, 0.5..=3.0).text("Gamma"));
    ui.add(Slider::new(&mut scene.brightness, 0.5..=2.0).text("Brightness"));
    if rules.particles.can_soften {
        ui.checkbox(&mut scene.soft_particles, "Soft particles");
    }
    if let Some(view) = rules.player_view {
        let mut sharpens = scene.sharpen.is_some();
        if ui.checkbox(&mut sharpens, "Sharpen").changed() {
            scene.sharpen = sharpens.then_some(view.sharpen);
        }
    }
    ui.add(Slider::new(&mut scene.anisotropy, 1..=16).text("Anisotropy"));

    let mut is_smooth = scene.msaa > 1;
    if ui.checkbox(&mut is_smooth, "MSAA").changed() {
        scene.msaa = if is_smooth { MSAA_SAMPLES } else { 1 };
    }
    let mut is_split = preview.split.is_some();
    let label = "Compare before and after the last save";
    if ui.checkbox(&mut is_split, label).changed() {
        preview.toggle_split();
    }
}
