//! GUIs on surfaces, from a `.gui` file to the quads that it shows at a given time.
//!
//! The text is preprocessed, parsed, and lowered to windows whose variables lie in one list. A
//! timeline ticks those variables, and drawing turns them into quads. There is no input, and this
//! layer knows materials only by name. [`Library::load_gui`](crate::Library::load_gui) loads one.

mod adapter;
mod canvas;
mod draw;
mod font;
pub mod keywords;
mod lexer;
mod lower;
mod machine;
mod model;
mod preprocess;
mod state;
mod strings;
mod text;
mod timeline;
mod tree;
mod value;

use std::sync::Arc;

use glam::Vec2;

pub(crate) use draw::{DrawInputs, draw};
pub(crate) use font::{DEFAULT_FONT, Font, FontError};
pub(crate) use lower::compile;
pub use state::GuiState;
pub(crate) use strings::Strings;
pub(crate) use timeline::Timeline;

use crate::diagnostic::{Diagnostic, Place, Source};
use crate::dialect::Dialect;
use crate::expr::Table;
use crate::material::Material;

lalrpop_util::lalrpop_mod!(
    #[allow(clippy::all, missing_docs, unreachable_pub, unused_qualifications)]
    grammar,
    "/gui.rs"
);

/// The size of every GUI, in its own units.
pub const SCREEN: Vec2 = Vec2::new(640.0, 480.0);

/// The material of fills and borders.
pub(crate) const WHITE: &str = "guis/assets/white";

/// What a GUI's text can refer to.
pub(crate) trait Context {
    fn dialect(&self) -> Dialect;
    fn source(&self, path: &str) -> Result<Option<Arc<Source>>, Box<Diagnostic>>;
    /// The error for a file that is not there, without a place.
    fn missing_file(&self, path: &str) -> Diagnostic;
    fn table(&self, name: &str) -> Option<Arc<Table>>;
    /// The table that a name most likely misspells.
    fn suggest_table(&self, name: &str) -> Option<&str>;
    /// A font, by its name as written.
    fn font(&self, name: &str) -> Result<Font, FontError>;
    /// The font that a name most likely misspells, as a GUI writes it.
    fn suggest_font(&self, name: &str) -> Option<&str>;
    /// What is drawn with if the game has no default font.
    fn stand_in_font(&self) -> Option<Font>;
    fn strings(&self) -> Arc<Strings>;
}

/// A compiled GUI with its starting state.
#[derive(Debug, Default)]
pub struct Gui {
    /// Its game path.
    pub path: String,
    /// Where its desktop is named, or else the start of its file. `None` if the file is missing.
    pub place: Option<Place>,
    windows: Vec<Window>,
    state_keys: Vec<String>,
    sources: Vec<Arc<Source>>,
    mentions: Vec<Mention>,
    model: model::Model,
    pub(crate) materials: Vec<MaterialUse>,
    /// Errors, and notes on what is left out.
    pub(crate) findings: Vec<Diagnostic>,
    pub(crate) traps: Vec<Trap>,
}

impl Gui {
    /// Its windows in written order, starting with the desktop.
    pub fn windows(&self) -> &[Window] {
        &self.windows
    }

    /// The names of the state that it reads, in lower case and sorted.
    pub fn state_keys(&self) -> &[String] {
        &self.state_keys
    }

    /// Whether its quads can change with time. Its materials may move in any case.
    pub fn is_animated(&self) -> bool {
        self.model.is_animated
    }

    /// Its own file, and then those that it includes.
    pub fn sources(&self) -> impl Iterator<Item = &Arc<Source>> {
        self.sources.iter()
    }

    /// The words that stand for something, in its file and in those that it includes.
    pub fn mentions(&self) -> &[Mention] {
        &self.mentions
    }
}

/// One window of a GUI.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Window {
    /// Its name as written.
    pub name: String,
    /// How many windows it lies within.
    pub depth: usize,
    /// Where it is named.
    pub place: Place,
    /// All its text.
    pub extent: Place,
    /// The `float` and `definevec4` variables that it has.
    pub variables: Vec<String>,
}

/// A word of a GUI that stands for something.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Mention {
    /// Where the word is.
    pub place: Place,
    /// What it stands for.
    pub target: Target,
}

/// What a [`Mention`] stands for.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Target {
    /// A material, by name.
    Material(String),
    /// A table, by name.
    Table(String),
    /// An included file.
    File(Arc<Source>),
    /// A window, a variable or a macro, by where it is defined.
    Definition(Place),
}

/// One textured rectangle of a GUI.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct GuiQuad {
    /// Its corners on the [`SCREEN`], clockwise from the top left before any turn. It faces away if
    /// they run the other way round. A triangle repeats its last corner.
    pub corners: [Vec2; 4],
    /// The texture coordinates of each corner.
    pub st: [Vec2; 4],
    /// Parms 0 to 3 of its material.
    pub color: [f32; 4],
    /// An index into [`GuiAssets::materials`](crate::library::GuiAssets::materials).
    pub material: usize,
}

/// A material that a GUI can come to show.
#[derive(Debug)]
pub(crate) struct MaterialUse {
    pub name: String,
    pub has_gui_sort: bool,
    /// Where it is first named, if the GUI's text does.
    pub place: Option<Place>,
}

impl MaterialUse {
    /// Moves a finding about an implicit material, which has no text, to where the GUI names it.
    pub fn placed(&self, mut finding: Diagnostic, material: &Material) -> Diagnostic {
        if material.place.is_none() {
            finding.place.clone_from(&self.place);
            finding.replacement = finding.replacement.map(|name| format!("\"{name}\""));
        }
        finding
    }
}

/// Text that the engine accepts, and takes otherwise than it reads. The lints word these.
#[derive(Debug)]
pub(crate) struct Trap {
    pub kind: TrapKind,
    pub place: Place,
    /// The other text that it comes from.
    pub cause: Option<Place>,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum TrapKind {
    /// `time` in a window that does not compute.
    StillTime,
    /// `time` after an operation that took its register.
    ReplacedTime,
    QuotedNumber,
    /// An `else` value that has to be worked out.
    LostElse,
    /// An expression of a variable that its own window names.
    FrozenVariable,
    /// A `float` that a later expression of its own window names.
    ZeroedVariable,
    /// An `if` in a window that does not compute.
    DeadIf,
    /// A word that does nothing, with the one that it is close to.
    UnknownWord(Option<String>),
    /// A name that means nothing, with the one that it is close to.
    UnknownName(Option<String>),
    /// A `resetTime` that names a plain window.
    WrongClock,
    /// A second window of one name within a parent.
    RepeatedWindow,
    /// A chain such as `a - b - c`.
    Grouping,
    /// A plain window that takes its parent's turn from its later siblings.
    LostTurn,
}

#[cfg(test)]
mod tests;
