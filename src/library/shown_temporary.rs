//! A debugging aid: one ARB program draws a temporary in place of its result.

use super::Library;
use super::assets::program_path;
use super::changes::Changes;
use super::graph::Node;
use crate::arb::{Program, ShaderStage};
use crate::sync;

/// A temporary of an ARB fragment program.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ShownTemporary {
    /// The game path of the program's file.
    pub path: String,
    /// The name after `TEMP`.
    pub name: String,
    /// Whether w is shown as a grey, in place of x, y and z.
    pub shows_w: bool,
}

impl ShownTemporary {
    /// Its x, y and z.
    pub fn new(path: &str, name: &str) -> Self {
        Self {
            path: path.to_ascii_lowercase(),
            name: name.to_owned(),
            shows_w: false,
        }
    }
}

impl Library {
    /// Has a program draw the last value of a temporary as its colour. `None` ends that.
    pub fn show_temporary(&self, shown: Option<ShownTemporary>) -> Changes {
        let _refreshing = sync::lock(&self.refreshing);
        let earlier = std::mem::replace(&mut *sync::lock(&self.shown_temporary), shown.clone());
        let node = |shown: ShownTemporary| Node::Program(shown.path, ShaderStage::Fragment);
        self.apply(
            Vec::new(),
            earlier.into_iter().chain(shown).map(node).collect(),
        )
    }

    pub(super) fn with_shown_temporary(&self, file: &str, mut program: Program) -> Program {
        if let Some(shown) = &*sync::lock(&self.shown_temporary)
            && shown.path == program_path(file)
        {
            program.show_temporary(&shown.name, shown.shows_w);
        }
        program
    }
}
