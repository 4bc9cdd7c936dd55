//! The material's stages in drawing order, with their live values, and the reasons why it looks as
//! it does.

use egui::{Align, CursorIcon, Label, Layout, RichText, Sense, TextWrapMode, Ui};
use idmtr::check::why_dark;
use idmtr::diagnostic::Severity;

use idmtr::library::LoadedMaterial;
use idmtr::material::{ImageRef, Stage, StageSource};
use idmtr::scene::{Scene, Setting};
use idmtr::{Diagnostic, Inputs, Material, Value};

use super::live_values::{LiveValues, at_time};
use super::widgets::{card, footnote, named, right_aligned, section};
use super::{effects, inputs, map};
use crate::viewer::action::Action;
use crate::viewer::preview::Preview;
use crate::viewer::subject::Subject;
use crate::viewer::theme;
use crate::viewer::workers::Loaded;

pub fn show(ui: &mut Ui, subject: &Subject, preview: &mut Preview, actions: &mut Vec<Action>) {
    /// Times in seconds that are unlikely to fall on the same phase of any effect.
    const SCATTERED_TIMES: [f32; 4] = [0.13, 0.61, 1.37, 2.89];

    let Some(loaded) = subject.drawn() else {
        ui.weak("Loading…");
        return;
    };
    if let Some(picked) = preview
        .map
        .as_ref()
        .and_then(|map| map.picked_with(&loaded.name))
    {
        map::entity(ui, picked, actions);
    }
    if let Some(effect) = &loaded.effect {
        effects::show(ui, loaded, effect, preview, actions);
        return;
    }
    let material = loaded.compiled();
    let inputs = preview.inputs(&subject.material);
    heading(ui, material, preview.setting());
    // While it moves, only reasons that last are shown; others would flicker.
    if preview.clock.is_playing && subject.is_animated() {
        reasons_for_darkness(ui, &loaded.material, &inputs, &SCATTERED_TIMES);
    } else {
        reasons_for_darkness(ui, &loaded.material, &inputs, &[inputs.time]);
    }
    other_findings(ui, loaded, &preview.draw_notes);
    inputs::show(ui, material, &subject.material, preview);

    effects::of_material(ui, &loaded.material, actions);
    section(ui, "Stages, in drawing order");
    let live = LiveValues::of(material, &inputs);
    ui.spacing_mut().interact_size.y = 14.0;
    for index in material.drawing_order() {
        let stage = &material.stages[index];
        let hidden = hidden_stages(&mut preview.scene, material);
        card(ui, |ui| {
            stage_title(ui, material, index, &live, hidden);
            stage_sources(ui, stage, actions);
            stage_values(ui, stage, &live);
        });
    }
    if material.light_images().next().is_some() {
        card(ui, |ui| light_images(ui, material, actions));
    }
    if let Some(deform) = &material.deform {
        card(ui, |ui| {
            ui.colored_label(theme::VIOLET, format!("deform {}", deform.kind));
            if !deform.args.is_empty() {
                live.row(ui, "values", &deform.args);
            }
        });
    }
}

fn heading(ui: &mut Ui, material: &Material, setting: Setting) {
    let name = RichText::new(&material.name).heading().strong();
    ui.add(Label::new(name).wrap_mode(TextWrapMode::Wrap));
    let mut summary = match setting {
        Setting::Light => "a light".to_owned(),
        _ => format!("{}  ·  sort {}", material.coverage, material.sort),
    };
    if !material.light.is_empty() {
        summary += &format!("  ·  {}", material.light.words().join(", "));
    }
    if material.fog_alpha != 0.0 {
        summary += &format!("  ·  fog alpha {}", material.fog_alpha);
    }
    ui.weak(summary).on_hover_text(format!(
        "Coverage: {}.\nSort: {}.",
        material.coverage_reason, material.sort_reason
    ));
}

/// Shows the reasons why a material might be black that hold at all of these times.
fn reasons_for_darkness(ui: &mut Ui, material: &LoadedMaterial, inputs: &Inputs, times: &[f32]) {
    let mut reasons_by_time = times
        .iter()
        .map(|&time| why_dark(material, &at_time(inputs, time)));
    let mut lasting = reasons_by_time.next().unwrap_or_default();
    for reasons in reasons_by_time {
        lasting.retain(|reason| reasons.contains(reason));
    }
    for reason in lasting {
        ui.colored_label(theme::of(Severity::Warning), reason);
    }
}

/// The findings that the source panel does not show: notes, and those about the rest of the scene.
pub fn other_findings(ui: &mut Ui, loaded: &Loaded, draw_notes: &[Diagnostic]) {
    const MOST_FINDINGS: usize = 8;
    let others = loaded.findings.iter().filter(|finding| {
        let is_own =
            finding.material.as_ref() == Some(&loaded.name) || loaded.is_in_effect(finding);
        !is_own || finding.severity == Severity::Note
    });
    for finding in others.chain(draw_notes).take(MOST_FINDINGS) {
        let color = match finding.severity {
            Severity::Note => theme::FAINT,
            severity => theme::of(severity),
        };
        let text = match finding
            .material
            .as_ref()
            .filter(|name| **name != loaded.name)
        {
            Some(other) => format!("{other}: {}", finding.message),
            None => finding.message.clone(),
        };
        ui.label(RichText::new(text).small().color(color));
    }
}

/// The stages that the scene leaves out, if its mark or its first object has this material alone.
fn hidden_stages<'a>(scene: &'a mut Scene, material: &Material) -> Option<&'a mut Vec<usize>> {
    if let Some(mark) = scene.decals.first_mut() {
        return (mark.material == material.name).then_some(&mut mark.hidden_stages);
    }
    let object = scene.objects.first_mut()?;
    let has_material = object.material.as_ref() == Some(&material.name);
    has_material.then_some(&mut object.hidden_stages)
}

fn stage_title(
    ui: &mut Ui,
    material: &Material,
    index: usize,
    live: &LiveValues,
    hidden: Option<&mut Vec<usize>>,
) {
    let stage = &material.stages[index];
    let is_hidden = hidden
        .as_ref()
        .is_some_and(|hidden| hidden.contains(&index));
    let color = if is_hidden || live.get(stage.condition) == 0.0 {
        theme::FAINT
    } else if stage.is_lit() {
        theme::ACCENT
    } else {
        theme::BLUE
    };
    let mark = if stage.implicit { " (implicit)" } else { "" };
    let title = material.stage_title(stage);
    let title = RichText::new(format!("{index}  {title}{mark}")).color(color);
    ui.horizontal(|ui| {
        right_aligned(ui, |ui| {
            if let Some(hidden) = hidden {
                visibility_buttons(ui, "stage", hidden, index, material.stages.len());
            }
            ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                ui.add(Label::new(title).truncate());
            });
        });
    });
}

/// The buttons that hide a stage or a window, or all the others. `hidden` stays sorted.
pub fn visibility_buttons(
    ui: &mut Ui,
    noun: &str,
    hidden: &mut Vec<usize>,
    index: usize,
    stage_count: usize,
) {
    let mut toggle = |is_on, text: &str| {
        let response = ui.selectable_label(is_on, RichText::new(text).small());
        named(response, &format!("{text} {noun} {index}")).clicked()
    };
    let others = (0..stage_count).filter(|&other| other != index);
    let is_solo = hidden.len() + 1 == stage_count && others.clone().eq(hidden.iter().copied());
    if stage_count > 1 && toggle(is_solo, "Solo") {
        *hidden = if is_solo {
            Vec::new()
        } else {
            others.collect()
        };
    }
    let position = hidden.binary_search(&index);
    if toggle(position.is_ok(), "Hide") {
        match position {
            Ok(position) => _ = hidden.remove(position),
            Err(position) => hidden.insert(position, index),
        }
        // A save may have removed stages since they were hidden.
        hidden.retain(|&stage| stage < stage_count);
    }
}

/// An image's name, as a link to the images panel.
fn image_link(ui: &mut Ui, image: &ImageRef, actions: &mut Vec<Action>) {
    let link = Label::new(RichText::new(&*image.name).small())
        .truncate()
        .sense(Sense::CLICK);
    let response = ui.add(link).on_hover_cursor(CursorIcon::PointingHand);
    if response.clicked() {
        actions.push(Action::InspectImage(image.name.to_string()));
    }
}

/// The images that a light has outside its stages.
fn light_images(ui: &mut Ui, material: &Material, actions: &mut Vec<Action>) {
    let roles = [
        ("falloff", &material.falloff_image),
        ("ambient diffuse", &material.ambient_diffuse),
        ("ambient specular", &material.ambient_specular),
    ];
    for (role, image) in roles {
        if let Some(image) = image {
            ui.colored_label(theme::VIOLET, role);
            image_link(ui, image, actions);
        }
    }
}

/// A stage's images, and what else it is drawn from.
fn stage_sources(ui: &mut Ui, stage: &Stage, actions: &mut Vec<Action>) {
    for image in stage.images() {
        image_link(ui, image, actions);
    }

    let mut facts = Vec::new();
    if let Some(program) = &stage.program
        && let Some(file) = &program.fragment
    {
        facts.push(file.name.clone());
    }
    match stage.source.as_deref() {
        Some(StageSource::Video { file, .. }) => facts.push(file.clone()),
        Some(_) => facts.push("sound display".to_owned()),
        None => {}
    }
    if let Some(subview) = stage.subview {
        facts.push(format!("{} view", subview.kind));
    }
    if let Some(texgen) = stage.texgen {
        facts.push(format!("texgen {texgen}"));
    }
    if let Some(mode) = stage.vertex_color {
        facts.push(format!("vertex colour {mode}"));
    }
    if !stage.masked.is_empty() {
        facts.push(format!("masks {}", stage.masked.words().join(" ")));
    }
    if !facts.is_empty() {
        footnote(ui, facts.join("  ·  "));
    }
}

/// The numbers of a stage that are not simply at their defaults.
fn stage_values(ui: &mut Ui, stage: &Stage, live: &LiveValues) {
    if stage.condition != Value::ONE {
        live.row(ui, "if", &[stage.condition]);
    }
    if stage.color != [Value::ONE; 4] {
        live.color_row(ui, stage.color);
    }
    if let Some(test) = &stage.alpha_test {
        live.row(ui, "alphaTest", &[test.threshold]);
    }
    if let Some(parallax) = &stage.parallax {
        live.row(ui, "heights", &[parallax.min, parallax.max]);
        if let Some(softness) = parallax.shadow_softness {
            live.row(ui, "softness", &[softness]);
        }
    }
    if let Some([s, t]) = stage.matrix.as_deref() {
        live.row(ui, "matrix s", s);
        live.row(ui, "matrix t", t);
    }
    if let Some(program) = &stage.program {
        for (slot, values) in program.vertex_parms.iter().enumerate() {
            live.row(ui, &format!("parm {slot}"), values);
        }
    }
}
