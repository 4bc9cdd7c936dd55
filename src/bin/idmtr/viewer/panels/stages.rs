//! The material's stages in drawing order, with their live values, and the reasons why it looks as it does.

use egui::{Color32, Label, RichText, Sense, Ui, vec2};
use idmtr::check::why_dark;
use idmtr::diagnostic::Severity;
use idmtr::material::StageSource;
use idmtr::scene::Setting;
use idmtr::{Inputs, Material, Registers, Value};

use super::widgets::{card, plot, section, short};
use crate::viewer::settings::SideTab;
use crate::viewer::state::Workbench;
use crate::viewer::theme;

/// Plots show this many seconds, in this many steps.
const SECONDS: f32 = 4.0;
const SAMPLES: usize = 96;

/// A material's numbers now, and over the seconds around now.
struct Live {
    now: Registers,
    history: Vec<Registers>,
    /// How far through the plotted seconds it is now.
    phase: f32,
}

impl Live {
    fn of(material: &Material, inputs: &Inputs) -> Self {
        let at = |time| {
            let mut registers = Registers::default();
            material.evaluate(&inputs.with_time(time), &mut registers);
            registers
        };
        let start = (inputs.time / SECONDS).floor() * SECONDS;
        let history = (0..=SAMPLES)
            .filter(|_| material.inputs().contains(idmtr::expr::Input::TIME))
            .map(|step| at(start + SECONDS * step as f32 / SAMPLES as f32));
        Self {
            now: at(inputs.time),
            history: history.collect(),
            phase: (inputs.time - start) / SECONDS,
        }
    }

    fn row(&self, ui: &mut Ui, label: &str, values: &[Value]) {
        const COLORS: [Color32; 4] = [
            Color32::from_rgb(240, 120, 110),
            theme::GREEN,
            theme::BLUE,
            theme::TEXT,
        ];
        ui.horizontal(|ui| {
            ui.add_sized(
                [58.0, 14.0],
                Label::new(RichText::new(label).small().weak()),
            );
            if let (&[red, green, blue, _], "color") = (values, label) {
                let [red, green, blue] = self
                    .now
                    .all([red, green, blue])
                    .map(|channel| (channel * 255.0) as u8);
                let swatch = ui.allocate_space(vec2(12.0, 12.0)).1;
                ui.painter()
                    .rect_filled(swatch, 2, Color32::from_rgb(red, green, blue));
            }
            ui.add(
                Label::new(
                    RichText::new(
                        values
                            .iter()
                            .map(|&value| short(self.now.get(value)))
                            .collect::<Vec<_>>()
                            .join("  "),
                    )
                    .monospace(),
                )
                .truncate(),
            );
        });
        let curve = |(&value, &color): (&Value, &Color32)| {
            (
                self.history
                    .iter()
                    .map(|registers| registers.get(value))
                    .collect::<Vec<_>>(),
                color,
            )
        };
        let moving: Vec<_> = values
            .iter()
            .zip(COLORS.iter().cycle())
            .map(curve)
            .filter(|(curve, _)| curve.windows(2).any(|pair| pair[0] != pair[1]))
            .collect();
        if !moving.is_empty() {
            plot(
                ui,
                &format!("Plot of {label}"),
                &moving,
                24.0,
                Some(self.phase),
            );
        }
    }
}

/// The buttons that hide a stage, or all others.
fn visibility(ui: &mut Ui, hidden: &mut Vec<usize>, index: usize, count: usize) {
    let others: Vec<_> = (0..count).filter(|&other| other != index).collect();
    let toggle = |ui: &mut Ui, is_on, text: &str| {
        let response = ui.selectable_label(is_on, RichText::new(text).small());
        super::widgets::named(response, &format!("{text} stage {index}")).clicked()
    };
    if count > 1 && toggle(ui, *hidden == others, "Solo") {
        *hidden = if *hidden == others {
            Vec::new()
        } else {
            others
        };
    }
    if toggle(ui, hidden.contains(&index), "Hide") {
        *hidden = (0..count)
            .filter(|stage| hidden.contains(stage) != (*stage == index))
            .collect();
    }
}

fn stage(ui: &mut Ui, bench: &mut Workbench, material: &Material, index: usize, live: &Live) {
    let stage = &material.stages[index];
    let is_subject =
        |object: &&mut idmtr::scene::SceneObject| object.material.as_ref() == Some(&material.name);
    let hidden = bench
        .scene
        .objects
        .first_mut()
        .filter(is_subject)
        .map(|object| &mut object.hidden_stages);
    let is_off = live.now.get(stage.condition) == 0.0
        || hidden
            .as_ref()
            .is_some_and(|hidden| hidden.contains(&index));
    ui.horizontal(|ui| {
        ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
            hidden
                .into_iter()
                .for_each(|hidden| visibility(ui, hidden, index, material.stages.len()));
            ui.with_layout(egui::Layout::left_to_right(egui::Align::Center), |ui| {
                let color = if is_off {
                    theme::FAINT
                } else if stage.is_lit() {
                    theme::ACCENT
                } else {
                    theme::BLUE
                };
                let title = format!(
                    "{index}  {}{}",
                    stage.role(),
                    if stage.implicit { " (implicit)" } else { "" }
                );
                ui.add(Label::new(RichText::new(title).color(color)).truncate());
            });
        });
    });
    for image in stage.images() {
        if ui
            .add(
                Label::new(RichText::new(&*image.name).small())
                    .truncate()
                    .sense(Sense::CLICK),
            )
            .on_hover_cursor(egui::CursorIcon::PointingHand)
            .clicked()
        {
            (bench.inspector.image, bench.settings.values.side_tab) =
                (image.name.to_string(), SideTab::Images);
        }
    }
    let facts = [
        stage
            .program
            .as_ref()
            .and_then(|program| program.fragment.as_ref())
            .map(|(file, _)| file.clone()),
        stage.source.as_deref().map(|source| {
            if let StageSource::Video { file, .. } = source {
                file.clone()
            } else {
                "sound display".to_owned()
            }
        }),
        stage.subview.map(|(kind, _)| format!("{kind} view")),
        stage.texgen.map(|texgen| format!("texgen {texgen}")),
        stage
            .vertex_color
            .map(|mode| format!("vertex colour {mode}")),
        (!stage.masked.is_empty()).then(|| format!("masks {}", stage.masked.words().join(" "))),
    ];
    if facts.iter().any(Option::is_some) {
        ui.label(
            RichText::new(
                facts
                    .into_iter()
                    .flatten()
                    .collect::<Vec<_>>()
                    .join("  ·  "),
            )
            .small()
            .weak(),
        );
    }
    if stage.condition != Value::ONE {
        live.row(ui, "if", &[stage.condition]);
    }
    if stage.color != [Value::ONE; 4] {
        live.row(ui, "color", &stage.color);
    }
    stage
        .alpha_test
        .iter()
        .for_each(|test| live.row(ui, "alphaTest", &[test.threshold]));
    stage
        .matrix
        .iter()
        .flat_map(|matrix| matrix.iter().zip(["matrix s", "matrix t"]))
        .for_each(|(row, label)| live.row(ui, label, row));
    stage
        .program
        .iter()
        .flat_map(|program| program.vertex_parms.iter().enumerate())
        .for_each(|(slot, values)| live.row(ui, &format!("parm {slot}"), values));
}

pub fn show(ui: &mut Ui, bench: &mut Workbench) {
    let Some(shown) = bench.shown().cloned() else {
        return drop(ui.weak("Loading…"));
    };
    let (material, inputs) = (&*shown.material.material, bench.inputs());
    ui.add(
        Label::new(RichText::new(&material.name).heading().strong())
            .wrap_mode(egui::TextWrapMode::Wrap),
    );
    let summary = if bench.setting == Setting::Light {
        "a light".to_owned()
    } else {
        format!("{}  ·  sort {}", material.coverage, material.sort)
    };
    ui.weak(summary).on_hover_text(format!(
        "Coverage: {}.\nSort: {}.",
        material.coverage_reason, material.sort_reason
    ));
    // While it moves, only reasons that last are shown; others would flicker.
    let times = if bench.clock.playing && bench.is_animated() {
        &[0.13, 0.61, 1.37, 2.89][..]
    } else {
        &[inputs.time]
    };
    let reasons = times
        .iter()
        .map(|&time| why_dark(&shown.material, &inputs.with_time(time)));
    let lasting = reasons.reduce(|kept, now| {
        kept.into_iter()
            .filter(|reason| now.contains(reason))
            .collect()
    });
    for reason in lasting.into_iter().flatten() {
        ui.colored_label(theme::of(Severity::Warning), reason);
    }
    let is_elsewhere = |finding: &&idmtr::Diagnostic| {
        finding.material.as_ref() != Some(&material.name) || finding.severity == Severity::Note
    };
    for finding in shown
        .findings
        .iter()
        .filter(is_elsewhere)
        .chain(&bench.draw_notes)
        .take(8)
    {
        ui.label(RichText::new(&finding.message).small().color(
            if finding.severity == Severity::Note {
                theme::FAINT
            } else {
                theme::of(finding.severity)
            },
        ));
    }
    super::inputs::sliders(ui, bench, material);
    section(ui, "Stages, in drawing order");
    let live = Live::of(material, &inputs);
    ui.spacing_mut().interact_size.y = 14.0;
    for index in material.drawing_order() {
        card(ui, |ui| stage(ui, bench, material, index, &live));
    }
    if let Some(deform) = &material.deform {
        card(ui, |ui| {
            ui.colored_label(theme::VIOLET, format!("deform {}", deform.kind));
            deform
                .args
                .first()
                .into_iter()
                .for_each(|_| live.row(ui, "values", &deform.args));
        });
    }
    for table in material.program.tables().iter().take(16) {
        let options = [(table.snap, ", snap"), (table.clamp, ", clamp")]
            .map(|(is_set, word)| if is_set { word } else { "" })
            .concat();
        section(ui, &format!("table {}{options}", table.name));
        let curve = (0..=200)
            .map(|step| table.lookup(step as f32 / 200.0))
            .collect();
        plot(
            ui,
            &format!("Curve of {}", table.name),
            &[(curve, theme::ACCENT)],
            38.0,
            None,
        );
    }
}
