//! Follows an editor. The language server starts the window as its child, and writes to its standard input.

use serde::{Deserialize, Serialize};

use super::workers::{Mailbox, News};

/// One line of JSON from the language server.
#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Cue {
    /// The cursor is in this material.
    Material(String),
    /// The unsaved text of a file, by its game path; none once it is closed.
    Text(String, Option<String>),
}

/// Passes cues on until the editor is gone, and then closes the window.
pub fn listen(mailbox: Mailbox) {
    std::thread::spawn(move || {
        let cues = std::io::stdin()
            .lines()
            .map_while(Result::ok)
            .filter_map(|line| serde_json::from_str(&line).ok());
        cues.for_each(|cue| mailbox.send(News::Cue(cue)));
        mailbox.send(News::Quit);
    });
}
