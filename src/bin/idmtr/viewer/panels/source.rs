//! The material's text with its findings in place, and the shaders of its program stages.

use egui::text::LayoutJob;
use egui::{Color32, FontId, Frame, Label, RichText, ScrollArea, Sense, Stroke, TextFormat, Ui};
use idmtr::arb::{Language, translate};
use idmtr::diagnostic::{Severity, Source, Span};
use idmtr::library::StageDrawing;
use idmtr::syntax::keywords::Level;
use idmtr::syntax::{Lexer, TokenKind};
use idmtr::{Diagnostic, Dialect};

use crate::viewer::state::Workbench;
use crate::viewer::theme;

fn is_in(finding: &Diagnostic, source: &Source) -> bool {
    finding
        .place
        .as_ref()
        .is_some_and(|place| place.source.origin() == source.origin())
}

/// One line in colours, with the places of findings underlined.
pub fn highlighted(
    source: &Source,
    line: usize,
    dialect: Dialect,
    findings: &[Diagnostic],
) -> LayoutJob {
    /// Nobody reads further along one line.
    const LONGEST: u32 = 400;
    let (text, whole) = (source.text(), source.line_span(line));
    let whole = Span {
        end: whole.end.min(whole.start + LONGEST),
        ..whole
    };
    let (mut job, mut done) = (LayoutJob::default(), whole.start);
    let mut add = |span: Span, color: Color32| {
        let marks = |finding: &&Diagnostic| {
            is_in(finding, source)
                && finding
                    .place
                    .as_ref()
                    .is_some_and(|place| place.span.start < span.end && span.start < place.span.end)
        };
        let underline = findings.iter().find(marks).map_or(Stroke::NONE, |finding| {
            Stroke::new(1.5, theme::of(finding.severity))
        });
        job.append(
            &String::from_utf8_lossy(&text[span.range()]).replace('\u{feff}', ""),
            0.0,
            TextFormat {
                underline,
                ..TextFormat::simple(FontId::monospace(12.0), color)
            },
        );
    };
    let gap_color = |span: Span| {
        if text[span.range()].trim_ascii_start().starts_with(b"/") {
            theme::FAINT
        } else {
            theme::TEXT
        }
    };
    for (index, token) in Lexer::within(text, whole).map_while(Result::ok).enumerate() {
        let is = |levels: &[Level]| {
            levels
                .iter()
                .any(|level| level.find(&text[token.span.range()], dialect).is_some())
        };
        let color = match token.kind {
            TokenKind::Number => theme::GREEN,
            TokenKind::Name if index == 0 && is(&[Level::Material, Level::Stage]) => theme::ACCENT,
            TokenKind::Name if is(&[Level::Term]) => theme::BLUE,
            TokenKind::Name if is(Level::ALL) => theme::VIOLET,
            _ => theme::TEXT,
        };
        let gap = Span {
            start: done,
            end: token.span.start,
        };
        add(gap, gap_color(gap));
        add(token.span, color);
        done = token.span.end;
    }
    let rest = Span {
        start: done,
        ..whole
    };
    add(rest, gap_color(rest));
    job
}

pub fn edit_button(ui: &mut Ui, bench: &mut Workbench) {
    let Some(place) = bench
        .latest
        .as_ref()
        .and_then(|latest| latest.material.material.place.clone())
        .map(|place| place.written())
    else {
        return;
    };
    if ui
        .button("Edit")
        .on_hover_text("Open it in your editor (E)")
        .clicked()
    {
        bench.edit();
    }
    ui.add(
        Label::new(
            RichText::new(format!(
                "{}:{}",
                place.source.origin().path,
                place.position().line
            ))
            .weak(),
        )
        .truncate(),
    );
}

/// A scrolling list of lines of code, of which only those in sight are laid out.
fn lines(
    ui: &mut Ui,
    id: impl std::hash::Hash + std::fmt::Debug,
    count: usize,
    mut line: impl FnMut(&mut Ui, usize),
) {
    const HEIGHT: f32 = 15.0;
    Frame::NONE
        .fill(theme::WELL)
        .corner_radius(4)
        .inner_margin(6)
        .show(ui, |ui| {
            (
                ui.spacing_mut().item_spacing.y,
                ui.spacing_mut().interact_size.y,
            ) = (0.0, HEIGHT);
            ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
            ScrollArea::both()
                .id_salt(id)
                .auto_shrink(false)
                .min_scrolled_height(0.0)
                .show_rows(ui, HEIGHT, count, |ui, range| {
                    range.for_each(|index| _ = ui.horizontal(|ui| line(ui, index)))
                });
        });
}

pub fn show(ui: &mut Ui, bench: &mut Workbench) {
    let Some(latest) = bench.latest.clone() else {
        return;
    };
    let Some(place) = &latest.material.material.place else {
        return drop(
            ui.weak("No file declares this material, so the engine shows the image of its name."),
        );
    };
    let source = &place.source;
    let is_comment =
        |line: &usize| source.text()[source.line_span(*line).range()].starts_with(b"//");
    let (named, last) = (
        source.line_of(place.span.start as usize),
        source.line_of((place.span.end as usize).saturating_sub(1)),
    );
    // Each row is a line, or a finding below its line.
    let shown = latest
        .findings
        .iter()
        .filter(|finding| is_in(finding, source) && finding.severity > Severity::Note);
    let below = shown.filter_map(|finding| {
        let at = finding.place.as_ref()?;
        Some((at.source.line_of(at.span.start as usize), Some(finding)))
    });
    let first = (1..named)
        .rev()
        .take_while(is_comment)
        .last()
        .unwrap_or(named);
    let below = below
        .filter(|(line, _)| (first..=last).contains(line))
        .take(idmtr::limits::ERRORS);
    let mut rows: Vec<_> = (first..=last)
        .map(|line| (line, None))
        .chain(below)
        .collect();
    rows.sort_by_key(|&(line, _)| line);
    let marked: Vec<_> = rows
        .iter()
        .filter_map(|(_, finding)| finding.cloned())
        .collect();
    lines(ui, &latest.name, rows.len(), |ui, row| {
        let (line, finding) = rows[row];
        ui.label(
            RichText::new(if finding.is_some() {
                " ".repeat(5)
            } else {
                format!("{line:>4} ")
            })
            .monospace()
            .color(theme::LINE.lerp_to_gamma(theme::FAINT, 0.6)),
        );
        let text: egui::WidgetText = match finding {
            Some(finding) => RichText::new(
                [&finding.message]
                    .into_iter()
                    .chain(finding.hints.first())
                    .cloned()
                    .collect::<Vec<_>>()
                    .join(": "),
            )
            .size(12.0)
            .color(theme::of(finding.severity))
            .into(),
            None => highlighted(source, line, bench.game.library.dialect(), &marked).into(),
        };
        if ui
            .add(Label::new(text).sense(Sense::CLICK))
            .double_clicked()
        {
            bench.open_in_editor(Some(source.at(source.line_span(line))));
        }
    });
}

/// The WGSL of each program stage. It is translated once for each load.
pub fn shader(ui: &mut Ui, bench: &Workbench) {
    let Some(shown) = bench.shown() else { return };
    let order: Vec<_> = shown.material.material.drawing_order().collect();
    let programs = order
        .iter()
        .filter_map(|&index| match &shown.material.stages[index].drawing {
            StageDrawing::Programs(programs) | StageDrawing::Reflection(programs) => {
                Some((index, programs))
            }
            _ => None,
        });
    let key: Vec<_> = programs
        .clone()
        .map(|(index, programs)| (index, programs.as_ref().map(|program| program.fingerprint)))
        .collect();
    let id = ui.scope_id().with("shader");
    let known = ui
        .data(|data| {
            data.get_temp::<(
                Vec<(usize, idmtr::shader::PerStage<u64>)>,
                std::sync::Arc<[String]>,
            )>(id)
        })
        .filter(|(known, _)| *known == key);
    let text = known.map(|(_, text)| text).unwrap_or_else(|| {
        let section = |(index, programs): (
            usize,
            &idmtr::shader::PerStage<std::sync::Arc<idmtr::arb::Program>>,
        )| {
            let (vertex, fragment) = (&programs.vertex, &programs.fragment);
            let code =
                translate(&[vertex, fragment], Language::Wgsl).and_then(|shader| shader.code());
            format!(
                "// Stage {index}: {}\n{}",
                fragment.place.source.origin().path,
                code.map_or_else(
                    |error| error.to_string(),
                    |code| String::from_utf8_lossy(&code).into_owned()
                )
            )
        };
        programs
            .map(section)
            .collect::<String>()
            .lines()
            .map(str::to_owned)
            .collect()
    });
    ui.data_mut(|data| data.insert_temp(id, (key, text.clone())));
    if text.is_empty() {
        ui.weak("This material has no program stage.");
    } else {
        lines(ui, "shader", text.len(), |ui, line| {
            _ = ui.label(RichText::new(&text[line]).monospace().color(
                if text[line].starts_with("//") {
                    theme::ACCENT
                } else {
                    theme::TEXT
                },
            ))
        });
    }
}
