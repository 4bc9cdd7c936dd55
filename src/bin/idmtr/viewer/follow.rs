//! Follows an editor. The language server starts the window as its child, and writes to its
//! standard input.

use serde::{Deserialize, Serialize};

use super::action::Action;
use super::workers::{Event, EventSender};

/// One line of JSON from the language server.
#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum EditorMessage {
    /// The cursor is in this material.
    Cursor { material: String },
    /// The unsaved text of a file, by its game path; none once it is closed.
    Text { path: String, text: Option<String> },
}

/// Passes messages on until the editor is gone, and then closes the window.
pub fn listen(sender: EventSender) {
    std::thread::spawn(move || {
        for line in std::io::stdin().lines().map_while(Result::ok) {
            if let Ok(message) = serde_json::from_str(&line) {
                sender.send(Event::Editor(message));
            }
        }
        sender.send(Event::Action(Action::Quit));
    });
}
