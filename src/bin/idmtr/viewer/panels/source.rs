//! The texts that make what is selected, one at a time, to read and to edit.

use std::sync::Arc;

use egui::{ComboBox, ScrollArea, Ui};
use idmtr::Diagnostic;
use idmtr::diagnostic::{Place, Severity, Source};
use idmtr::library::ShownTemporary;

use super::text_area::TextArea;
use super::widgets::{aside, named, path_and_line, right_aligned};
use crate::viewer::action::Action;
use crate::viewer::editing::{EditAction, Excerpt, Part, is_editable};
use crate::viewer::session::Session;
use crate::viewer::theme;
use crate::viewer::workers::Loaded;

/// A longer text would slow every frame down.
const MOST_BYTES: usize = 256 << 10;

pub fn edit_button(ui: &mut Ui, place: &Place, actions: &mut Vec<Action>) {
    let button = ui
        .button("Edit")
        .on_hover_text("Open it in your editor (E)");
    if button.clicked() {
        actions.push(Action::EditSubject);
    }
    aside(ui, path_and_line(&place.clone().written()));
}

#[derive(Default)]
pub struct SourceEditor {
    /// The selection that the rest is about.
    subject: String,
    /// The title of the part that was chosen, if not the first is shown.
    chosen: Option<String>,
    pub shown_temporary: Option<ShownTemporary>,
    excerpt: Option<Excerpt>,
    area: TextArea,
}

/// The text of a file as it is now. The loader may lag behind a draft.
fn current_text(path: &str, loaded: &Loaded, session: &Session) -> Option<Arc<Source>> {
    let mut sources = loaded.parts.iter().map(|part| &part.place.source);
    let known = session
        .drafts
        .text(path)
        .or(sources.find(|it| it.origin().path == path));
    known.cloned().or_else(|| session.library().source(path))
}

fn overlaps(one: &Place, other: &Place) -> bool {
    one.source.origin() == other.source.origin()
        && one.span.start <= other.span.end
        && other.span.start <= one.span.end
}

impl SourceEditor {
    pub fn show(
        &mut self,
        ui: &mut Ui,
        loaded: &Loaded,
        session: &Session,
        actions: &mut Vec<Action>,
    ) {
        if self.subject != loaded.name {
            self.subject.clone_from(&loaded.name);
            self.chosen = None;
            self.shown_temporary = None;
            // Typing a new name for a material selects that name.
            if !self.area.is_in_use(ui.ctx()) {
                self.excerpt = None;
            }
        }
        // A half-typed edit may take the chosen part off the list, and its text must stay.
        let part = match &self.chosen {
            Some(chosen) => loaded.parts.iter().find(|part| part.title == *chosen),
            None => loaded.parts.first().filter(|_| loaded.place.is_some()),
        };
        if part.is_some() || self.excerpt.is_some() {
            self.part_row(ui, loaded, part, actions);
        } else if self.chosen.take().is_some() {
            ui.request_repaint();
        }
        if part.is_some_and(|part| part.place.text().len() > MOST_BYTES) {
            ui.weak("This text is too long to show here. Press E to open it in your editor.");
            return;
        }
        self.follow(ui, part, loaded, session);
        let Some(excerpt) = &mut self.excerpt else {
            ui.weak(match loaded.effect {
                Some(_) => "The game has nothing of this name.",
                None => {
                    "No file declares this material, so the engine shows the image of its name."
                }
            });
            return;
        };
        let dialect = session.library().dialect();
        let scroll_id = (&loaded.name, &self.chosen);
        self.area
            .show(ui, scroll_id, excerpt, &loaded.findings, dialect, actions);
    }

    /// Keeps the excerpt on its part as the file changes. While it is being edited, its ends stay
    /// where they are, whatever a half-typed brace makes of the declaration.
    fn follow(&mut self, ui: &Ui, part: Option<&Part>, loaded: &Loaded, session: &Session) {
        if let Some(excerpt) = &self.excerpt {
            let shown = &excerpt.place().source;
            match current_text(&shown.origin().path, loaded, session) {
                Some(now) if now.origin() != shown.origin() => self.excerpt = None,
                Some(now) if now.text() != shown.text() => self.excerpt = excerpt.within(&now),
                Some(_) => {}
                None => self.excerpt = None,
            }
        }
        let Some(Part { place, .. }) = part else {
            return;
        };
        let is_kept = self.excerpt.as_ref().is_some_and(|excerpt| {
            let is_held = self.area.is_in_use(ui.ctx()) || session.is_behind();
            overlaps(excerpt.place(), place) && (is_held || excerpt.place().span == place.span)
        });
        if !is_kept {
            self.excerpt = Some(Excerpt::new(place.clone()));
        }
    }

    fn part_row(
        &mut self,
        ui: &mut Ui,
        loaded: &Loaded,
        shown: Option<&Part>,
        actions: &mut Vec<Action>,
    ) {
        ui.horizontal(|ui| {
            right_aligned(ui, |ui| {
                if let Some(shown) = shown.filter(|it| !is_editable(it.place.source.origin())) {
                    let button = ui.small_button("Copy into my mod");
                    let tip = "Only your mod's own loose files can be edited";
                    if button.on_hover_text(tip).clicked() {
                        let part = Box::new(shown.clone());
                        actions.push(Action::Editing(EditAction::CopyIntoMod(part)));
                    }
                }
                if let Some(shown) = shown.filter(|it| !it.temporaries.is_empty()) {
                    self.temporary_picker(ui, shown);
                }
                let from_left = egui::Layout::left_to_right(egui::Align::Center);
                ui.with_layout(from_left, |ui| {
                    ScrollArea::horizontal()
                        .id_salt("parts")
                        .show(ui, |ui| self.part_tabs(ui, loaded, shown));
                });
            });
        });
    }

    fn part_tabs(&mut self, ui: &mut Ui, loaded: &Loaded, shown: Option<&Part>) {
        for part in &loaded.parts {
            let mut title = egui::RichText::new(&part.title).small();
            let is_inside = |finding: &&Diagnostic| {
                finding
                    .place
                    .as_ref()
                    .is_some_and(|place| overlaps(place, &part.place))
            };
            let worst = loaded
                .findings
                .iter()
                .filter(is_inside)
                .map(|it| it.severity)
                .max();
            if let Some(worst) = worst.filter(|worst| *worst > Severity::Note) {
                title = title.color(theme::of(worst));
            }
            let tab = ui.selectable_label(shown.is_some_and(|it| it.title == part.title), title);
            if named(tab, &format!("Show {}", part.title)).clicked() {
                self.chosen = Some(part.title.clone());
                self.shown_temporary = None;
                ui.request_repaint();
            }
        }
    }

    fn temporary_picker(&mut self, ui: &mut Ui, part: &Part) {
        let shown = &mut self.shown_temporary;
        if let Some(shown) = shown {
            ui.checkbox(&mut shown.shows_w, "w")
                .on_hover_text("Show its w as a grey");
        }
        let name = shown.as_ref().map_or("result.color", |shown| &shown.name);
        let combo = ComboBox::from_id_salt("temporary")
            .selected_text(name)
            .show_ui(ui, |ui| {
                ui.selectable_value(shown, None, "result.color");
                for name in &part.temporaries {
                    let temporary = ShownTemporary::new(&part.place.source.origin().path, name);
                    ui.selectable_value(shown, Some(temporary), name);
                }
            });
        named(combo.response, "Show as a colour").on_hover_text("Draw the last value of a TEMP");
        ui.weak("Show");
    }
}
