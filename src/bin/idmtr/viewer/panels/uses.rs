//! "Used by" and "Uses" for what is selected. A click shows the other end, and a double click opens
//! the editor where the name is written.

use egui::text::LayoutJob;
use egui::{Button, FontId, ScrollArea, TextFormat, Ui, vec2};
use idmtr::check::Reference;
use idmtr::diagnostic::{Subject, SubjectKind, printable};

use super::widgets::{path_and_line, section};
use crate::entry::particle_entry;
use crate::viewer::action::Action;
use crate::viewer::theme;
use crate::viewer::workers::Relations;

const ROW_HEIGHT: f32 = 19.0;

pub fn show(ui: &mut Ui, relations: Option<&Relations>, actions: &mut Vec<Action>) {
    let Some(relations) = relations else {
        ui.weak("Reading the game…");
        return;
    };
    ui.columns_const(|[left, right]| {
        let nothing = "Nothing in the game's own files names it.";
        list(
            left,
            "Used by",
            nothing,
            &relations.used_by,
            |it| &it.user,
            actions,
        );
        list(
            right,
            "Uses",
            "It names nothing.",
            &relations.uses,
            |it| &it.target,
            actions,
        );
    });
}

fn list(
    ui: &mut Ui,
    title: &str,
    if_empty: &str,
    references: &[Reference],
    other_end: fn(&Reference) -> &Subject,
    actions: &mut Vec<Action>,
) {
    section(ui, title);
    if references.is_empty() {
        ui.weak(if_empty);
    }
    ui.spacing_mut().item_spacing.y = 0.0;
    let area = ScrollArea::vertical()
        .id_salt(title)
        .auto_shrink(false)
        .min_scrolled_height(0.0);
    area.show_rows(ui, ROW_HEIGHT, references.len(), |ui, rows| {
        for reference in &references[rows] {
            row(ui, reference, other_end(reference), actions);
        }
    });
}

/// What shows a thing in the window, if anything does.
fn action_for(subject: &Subject) -> Option<Action> {
    let name = subject.name.clone();
    match subject.kind {
        SubjectKind::Material | SubjectKind::Gui | SubjectKind::Map => Some(Action::Select(name)),
        SubjectKind::Particle => Some(Action::Select(particle_entry(&name))),
        SubjectKind::Model if name.contains('.') => Some(Action::ShowModel(name)),
        _ => None,
    }
}

fn row(ui: &mut Ui, reference: &Reference, subject: &Subject, actions: &mut Vec<Action>) {
    let times = match reference.spans.len() {
        0 | 1 => String::new(),
        times => format!("{times} times"),
    };
    let mut line = LayoutJob::default();
    for (text, color) in [
        (subject.kind.name(), theme::FAINT),
        (&printable(&subject.name), theme::TEXT),
        (&times, theme::FAINT),
    ] {
        let format = TextFormat::simple(FontId::proportional(12.5), color);
        line.append(&format!("{text}  "), 0.0, format);
    }
    let button = Button::selectable(false, line)
        .truncate()
        .min_size(vec2(0.0, ROW_HEIGHT));
    let place = reference.place();
    let response = ui.add(button).on_hover_ui(|ui| {
        ui.label(format!(
            "{subject}\nNamed at {}",
            printable(&path_and_line(&place))
        ));
    });
    match action_for(subject) {
        _ if response.double_clicked() => actions.push(Action::Edit(Some(place))),
        Some(action) if response.clicked() => actions.push(action),
        _ => {}
    }
}
