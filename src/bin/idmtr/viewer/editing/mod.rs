//! Editing a game's text in the window: what the user can ask for, and how the workbench does it.

mod copy;
mod drafts;
mod excerpt;
mod literals;
mod parts;

use std::time::{Duration, Instant};

use anyhow::ensure;
use idmtr::diagnostic::count;

pub use drafts::{Change, Drafts, Gesture, Version, is_editable};
pub use excerpt::Excerpt;
pub use literals::{Color, Literal, Literals};
pub use parts::{Part, parts_of};

use super::action::Action;
use super::workbench::Workbench;
use super::workers::Job;

#[derive(Clone)]
pub enum EditAction {
    Change(Change),
    Undo,
    Redo,
    /// Goes back to the saved text of every file.
    Revert,
    Save,
    /// Ends the conflict of the file at a game path, in favour of one version.
    Resolve {
        path: String,
        keep: Version,
    },
    CopyIntoMod(Box<Part>),
    /// Answers the question before leaving the game.
    SaveAndLeave,
    DiscardAndLeave,
    Stay,
}

impl Workbench {
    pub fn edit(&mut self, context: &egui::Context, action: EditAction) -> anyhow::Result<()> {
        let done = self.try_edit(context, action);
        self.session.publish_drafts();
        done
    }

    fn try_edit(&mut self, context: &egui::Context, action: EditAction) -> anyhow::Result<()> {
        let drafts = &mut self.session.drafts;
        match action {
            EditAction::Change(change) => drafts.change(change)?,
            EditAction::Undo => drafts.undo()?,
            EditAction::Redo => drafts.redo()?,
            EditAction::Revert => drafts.revert()?,
            EditAction::Save => self.save_drafts()?,
            EditAction::Resolve { path, keep } => {
                let backup = drafts.resolve(&path, keep)?;
                let status = format!("The other version is in {}", backup.display());
                self.ui.show_status(status);
            }
            EditAction::CopyIntoMod(part) => {
                let path = copy::into_mod(&self.session.game, &part)?;
                self.ui.show_status(format!("Copied to {}", path.display()));
                self.session.workers.ask(Job::Refresh(vec![path]));
            }
            EditAction::SaveAndLeave => {
                let leaving = self.ui.leaving.take();
                self.save_drafts()?;
                if let Some(action) = leaving {
                    self.apply(context, action);
                }
            }
            EditAction::DiscardAndLeave => {
                drafts.discard();
                let leaving = self.ui.leaving.take();
                if let Some(action) = leaving {
                    self.apply(context, action);
                }
            }
            EditAction::Stay => self.ui.leaving = None,
        }
        Ok(())
    }

    fn save_drafts(&mut self) -> anyhow::Result<()> {
        let saved = self.session.save_drafts()?;
        ensure!(
            self.session.drafts.is_empty(),
            "a file has changed on disk; choose which version to keep"
        );
        self.ui.show_status(match &saved[..] {
            [] => "Nothing to save".to_owned(),
            [path] => format!("Saved {path}"),
            _ => format!("Saved {}", count(saved.len(), "file")),
        });
        Ok(())
    }

    /// Whether an action has to wait for the user's word on the unsaved changes.
    pub fn asks_before(&mut self, action: &Action) -> bool {
        let leaves = match action {
            Action::Open(path) => !self.stays_for(path),
            Action::OpenGallery => self.session.game.root.is_some(),
            action => matches!(action, Action::Quit),
        };
        let asks = leaves && !self.session.drafts.is_empty();
        if asks {
            self.ui.leaving = Some(action.clone());
        }
        asks
    }

    /// Keeps the window open, and brings it into sight, if closing it would lose changes.
    pub fn guard_closing(&mut self, context: &egui::Context) {
        let is_closing = context.input(|input| input.viewport().close_requested());
        if is_closing && self.asks_before(&Action::Quit) {
            context.send_viewport_cmd(egui::ViewportCommand::CancelClose);
            context.send_viewport_cmd(egui::ViewportCommand::Minimized(false));
            context.request_repaint();
        }
    }

    /// Waits for the loader to have taken in this frame's edits, so that this frame shows them. An
    /// edit that takes longer, as of an image, shows when it is ready.
    pub fn catch_up(&mut self, context: &egui::Context, patience: Duration) {
        let deadline = Instant::now() + patience;
        if !self.session.take_awaiting() {
            return;
        }
        while self.session.is_behind()
            && let Some(event) = self.session.workers.event_before(deadline)
        {
            self.handle(context, event);
        }
        context.request_repaint();
    }
}
