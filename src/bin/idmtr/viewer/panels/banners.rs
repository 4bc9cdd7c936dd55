//! Whatever is wrong, written over the picture.

use egui::{Color32, Frame, Label, Rect, RichText, Stroke, Ui, UiBuilder};
use idmtr::diagnostic::Severity;
use idmtr::{Diagnostic, Dialect};

use super::widgets::path_and_line;
use super::{code, unsaved};
use crate::viewer::action::Action;
use crate::viewer::session::Session;
use crate::viewer::subject::Subject;
use crate::viewer::theme;
use crate::viewer::ui_state::Notice;

pub fn show(
    ui: &mut Ui,
    picture: Rect,
    session: &Session,
    subject: &mut Subject,
    notice: &mut Option<Notice>,
    actions: &mut Vec<Action>,
) {
    ui.scope_builder(UiBuilder::new().max_rect(picture.shrink(8.0)), |ui| {
        for path in session.drafts.conflicts() {
            banner(ui, Severity::Warning, |ui| {
                unsaved::conflict(ui, path, actions)
            });
        }
        errors(ui, subject, session.library().dialect(), actions);
        if session.survey.is_done && session.catalog.entries.is_empty() {
            banner(ui, Severity::Warning, |ui| {
                ui.label(format!(
                    "{} declares no materials. Open the folder that has materials/ in it, or add a \
                     .mtr file there.",
                    session.game.title
                ));
            });
        }
        if let Some(Notice::Warning(text)) = notice {
            let is_closed = banner(ui, Severity::Warning, |ui| {
                ui.label(text.as_str());
                ui.button("Close").clicked()
            });
            if is_closed {
                *notice = None;
            }
        }
    });
}

fn banner<R>(ui: &mut Ui, severity: Severity, contents: impl FnOnce(&mut Ui) -> R) -> R {
    let frame = Frame::NONE
        .fill(Color32::from_rgba_unmultiplied(24, 18, 20, 238))
        .stroke(Stroke::new(1.0, theme::of(severity)))
        .corner_radius(6)
        .inner_margin(9);
    let shown = frame.show(ui, |ui| {
        ui.set_width(ui.available_width());
        contents(ui)
    });
    shown.inner
}

/// The subject's first error in full, and how many more it has.
fn errors(ui: &mut Ui, subject: &mut Subject, dialect: Dialect, actions: &mut Vec<Action>) {
    let errors = subject.errors();
    let Some((first, others)) = errors.split_first() else {
        return;
    };
    let mut draws_broken = subject.draws_broken;
    banner(ui, Severity::Error, |ui| {
        describe(ui, first, dialect, actions);
        if !others.is_empty() {
            ui.weak(format!("and {} more, marked in the source", others.len()));
        }
        if subject.is_broken() {
            ui.checkbox(&mut draws_broken, "Show what the game draws");
        }
    });
    subject.draws_broken = draws_broken;
}

fn describe(ui: &mut Ui, error: &Diagnostic, dialect: Dialect, actions: &mut Vec<Action>) {
    let red = theme::of(Severity::Error);
    ui.label(RichText::new(&error.message).color(red).strong());
    if let Some(place) = &error.place {
        let position = place.position();
        let link = ui.link(format!("{}:{}", path_and_line(place), position.column));
        if link.on_hover_text("Open it in your editor").clicked() {
            actions.push(Action::Edit(Some(place.clone())));
        }
        ui.add(Label::new(code::line_of(place, error.severity, dialect)).truncate());
    }
    for note in &error.notes {
        ui.weak(note);
    }
    for hint in &error.hints {
        ui.colored_label(theme::GREEN, hint);
    }
}
