//! The system's dialogs for choosing a file or a folder. The window goes on while one is open.

use std::path::PathBuf;

use idmtr::mesh::Model;
use rfd::{AsyncFileDialog, FileHandle};

use super::action::Action;
use super::workers::{Event, EventSender};

pub fn choose_file(sender: EventSender) {
    let mut extensions = vec!["mtr", "pk4", "map"];
    extensions.extend(Model::EXTENSIONS);
    let dialog =
        AsyncFileDialog::new().add_filter("Materials, archives, maps and models", &extensions);
    await_choice(dialog.pick_file(), Action::Open, sender);
}

pub fn choose_game(sender: EventSender) {
    let dialog = AsyncFileDialog::new().set_title("Open a game folder");
    await_choice(dialog.pick_folder(), Action::Open, sender);
}

pub fn choose_base(sender: EventSender) {
    let dialog = AsyncFileDialog::new().set_title("Choose the base game");
    await_choice(dialog.pick_folder(), Action::SetBase, sender);
}

/// Sends an action for the path that is chosen, unless the dialog is cancelled.
fn await_choice(
    choice: impl Future<Output = Option<FileHandle>> + Send + 'static,
    action: fn(PathBuf) -> Action,
    sender: EventSender,
) {
    std::thread::spawn(move || {
        if let Some(chosen) = pollster::block_on(choice) {
            sender.send(Event::Action(action(chosen.path().to_owned())));
        }
    });
}
