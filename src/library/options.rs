//! The settings that a library is opened with.

use crate::dialect::Dialect;
use crate::image::ImageChoice;

/// How a game is read.
///
/// ```
/// use idmtr::{Dialect, Options};
///
/// let preview = Options::default().with_dialect(Dialect::Quake4).with_supply_missing(true);
/// assert_eq!(preview.dialect, Some(Dialect::Quake4));
/// ```
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Options {
    /// The engine that the game is for. With `None` it is detected from the game's files.
    pub dialect: Option<Dialect>,
    /// Whether to supply what a mod expects of a base game that is absent: the fixed programs, the
    /// standard tables and the default lights. Previews want this; verdicts do not.
    pub supply_missing: bool,
    /// Whether sources or `.dds` files come first.
    pub images: ImageChoice,
}

impl Options {
    /// Sets [`dialect`](Self::dialect), from a [`Dialect`] or an `Option` of one.
    #[must_use]
    pub fn with_dialect(mut self, dialect: impl Into<Option<Dialect>>) -> Self {
        self.dialect = dialect.into();
        self
    }

    /// Sets [`images`](Self::images).
    #[must_use]
    pub fn with_images(mut self, images: ImageChoice) -> Self {
        self.images = images;
        self
    }

    /// Sets [`supply_missing`](Self::supply_missing).
    #[must_use]
    pub fn with_supply_missing(mut self, supply_missing: bool) -> Self {
        self.supply_missing = supply_missing;
        self
    }
}
