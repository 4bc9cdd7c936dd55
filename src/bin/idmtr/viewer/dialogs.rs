//! The system's dialogs for choosing a file or a folder. The window goes on while one is open.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use idmtr::mesh::Model;
use rfd::{AsyncFileDialog, FileHandle};

use super::action::Action;
use super::workers::{Event, EventSender};

pub fn choose_file(sender: EventSender) {
    let mut extensions = vec!["mtr", "pk4", "map", "toml"];
    extensions.extend(Model::EXTENSIONS);
    // The desktop portal tells upper case from lower, and the game does not.
    let extensions: Vec<_> = extensions
        .into_iter()
        .flat_map(|extension| [extension.to_owned(), extension.to_ascii_uppercase()])
        .collect();
    let dialog = AsyncFileDialog::new()
        .add_filter("Materials, archives, maps, models and scenes", &extensions);
    await_choice(dialog.pick_file(), Action::Open, sender);
}

pub fn choose_game(sender: EventSender) {
    let dialog = AsyncFileDialog::new().set_title("Open a game folder");
    await_choice(dialog.pick_folder(), Action::Open, sender);
}

pub fn choose_new_mod(sender: EventSender) {
    let dialog = AsyncFileDialog::new()
        .set_title("Name the new mod's folder, best beside the game's base folder")
        .set_file_name("mymod");
    await_choice(dialog.save_file(), Action::NewMod, sender);
}

pub fn choose_base(sender: EventSender) {
    let dialog = AsyncFileDialog::new().set_title("Choose the base game");
    await_choice(dialog.pick_folder(), Action::SetBase, sender);
}

/// Whether a dialog that gave no path after this long was never shown. rfd reports that as it
/// does a cancelled one. It needs a desktop portal or zenity where the system has no dialogs.
fn was_never_shown(lasted: Duration) -> bool {
    const QUICKEST_CANCEL: Duration = Duration::from_secs(1);
    let has_own_dialogs = cfg!(any(windows, target_os = "macos"));
    !has_own_dialogs && lasted < QUICKEST_CANCEL && which::which("zenity").is_err()
}

/// Sends an action for the path that is chosen, unless the dialog is cancelled.
fn await_choice(
    choice: impl Future<Output = Option<FileHandle>> + Send + 'static,
    action: fn(PathBuf) -> Action,
    sender: EventSender,
) {
    std::thread::spawn(move || {
        let start = Instant::now();
        if let Some(chosen) = pollster::block_on(choice) {
            sender.send(Event::Action(action(chosen.path().to_owned())));
        } else if was_never_shown(start.elapsed()) {
            let text = "No file dialog could be shown. Install xdg-desktop-portal or zenity, or \
                        run `idmtr PATH`.";
            sender.send(Event::Warning(text.to_owned()));
        }
    });
}
