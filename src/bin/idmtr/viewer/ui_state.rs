//! What the panels remember from one frame to the next. None of it changes the picture.

use std::time::{Duration, Instant};

use super::action::Action;
use super::browser::Browser;
use super::panels::{ImageInspector, SourceEditor, Welcome};
use super::problem_list::ProblemList;
use super::workers::Thumbnails;

/// How long a message stays in the menu bar.
const STATUS_LIFE: Duration = Duration::from_secs(10);

pub enum Notice {
    /// A message in the menu bar.
    Status(String),
    /// A message in a banner, which stays until it is closed.
    Warning(String),
}

#[derive(Default)]
pub struct UiState {
    pub browser: Browser,
    pub thumbnails: Thumbnails,
    pub problems: ProblemList,
    pub inspector: ImageInspector,
    pub notice: Option<Notice>,
    /// What the window is drawn by.
    pub adapter: String,
    pub shows_shortcuts: bool,
    /// The first screen, if it is open.
    pub welcome: Option<Welcome>,
    pub editor: SourceEditor,
    /// What waits for the user's word on the unsaved changes.
    pub leaving: Option<Action>,
    /// When the message in the menu bar goes.
    pub status_end: Option<Instant>,
}

impl UiState {
    pub fn show_status(&mut self, text: String) {
        self.notice = Some(Notice::Status(text));
        self.status_end = Some(Instant::now() + STATUS_LIFE);
    }

    /// Takes the message out of the menu bar once it is old. Returns how long it has left.
    pub fn expire_status(&mut self, now: Instant) -> Option<Duration> {
        let left = self.status_end?.checked_duration_since(now);
        if left.is_none() {
            self.status_end = None;
            self.notice.take_if(|it| matches!(it, Notice::Status(_)));
        }
        left
    }

    pub fn show_error(&mut self, error: &anyhow::Error) {
        self.notice = Some(Notice::Warning(format!("{error:#}")));
    }
}
