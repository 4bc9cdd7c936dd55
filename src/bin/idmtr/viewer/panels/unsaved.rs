//! The buttons and the questions about unsaved changes.

use egui::{Button, Context, Id, Modal, RichText, Ui};
use idmtr::diagnostic::printable;

use crate::viewer::action::Action;
use crate::viewer::editing::{Drafts, EditAction, Version};
use crate::viewer::theme;

/// For a row that fills from the right.
pub fn buttons(ui: &mut Ui, drafts: &Drafts, actions: &mut Vec<Action>) {
    if !drafts.has_been_used() {
        return;
    }
    let is_unsaved = !drafts.is_empty();
    let files = drafts.paths().collect::<Vec<_>>().join(", ");
    let buttons = [
        (
            "Save",
            is_unsaved,
            EditAction::Save,
            format!("Write {files} (Ctrl+S)"),
        ),
        (
            "Revert",
            is_unsaved,
            EditAction::Revert,
            "Go back to the saved text".to_owned(),
        ),
        (
            "Redo",
            drafts.can_redo(),
            EditAction::Redo,
            "Ctrl+Shift+Z".to_owned(),
        ),
        (
            "Undo",
            drafts.can_undo(),
            EditAction::Undo,
            "Ctrl+Z".to_owned(),
        ),
    ];
    for (label, is_enabled, action, tip) in buttons {
        let is_main = is_unsaved && matches!(action, EditAction::Save);
        let button = ui.add_enabled(is_enabled, Button::new(label).selected(is_main));
        if button.on_hover_text(tip).clicked() {
            actions.push(Action::Editing(action));
        }
    }
    if is_unsaved {
        ui.colored_label(theme::ACCENT, "Unsaved");
    }
}

pub fn conflict(ui: &mut Ui, path: &str, actions: &mut Vec<Action>) {
    ui.label(format!(
        "Another program has saved {} with changes where yours are. The version that you do not \
         keep goes into a .bak file beside it.",
        printable(path)
    ));
    ui.horizontal(|ui| {
        for (label, keep) in [
            ("Save mine", Version::InWindow),
            ("Keep the file's", Version::OnDisk),
        ] {
            if ui.button(label).clicked() {
                let path = path.to_owned();
                actions.push(Action::Editing(EditAction::Resolve { path, keep }));
            }
        }
    });
}

pub fn ask_before_leaving(context: &Context, drafts: &Drafts, actions: &mut Vec<Action>) {
    let modal = Modal::new(Id::unique("leaving")).show(context, |ui| {
        ui.label(RichText::new("Save your changes?").heading().strong());
        for path in drafts.paths() {
            ui.weak(printable(path).to_string());
        }
        ui.add_space(8.0);
        ui.horizontal(|ui| {
            for (label, action) in [
                ("Save them", EditAction::SaveAndLeave),
                ("Discard them", EditAction::DiscardAndLeave),
                ("Cancel", EditAction::Stay),
            ] {
                if ui.button(label).clicked() {
                    actions.push(Action::Editing(action));
                }
            }
        });
    });
    if modal.should_close() {
        actions.push(Action::Editing(EditAction::Stay));
    }
}
