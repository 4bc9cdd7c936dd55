//! What the panels remember from one frame to the next. None of it changes the picture.

use super::action::Action;
use super::browser::Browser;
use super::panels::{ImageInspector, SourceEditor};
use super::problem_list::ProblemList;
use super::workers::Thumbnails;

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
    pub editor: SourceEditor,
    /// What waits for the user's word on the unsaved changes.
    pub leaving: Option<Action>,
}

impl UiState {
    pub fn show_status(&mut self, text: String) {
        self.notice = Some(Notice::Status(text));
    }

    pub fn show_error(&mut self, error: &anyhow::Error) {
        self.notice = Some(Notice::Warning(format!("{error:#}")));
    }
}
