//! Edits that repair a finding.

use super::{Diagnostic, Place};

/// One change to a file.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Edit {
    /// What is replaced. To insert, it is empty.
    pub place: Place,
    /// What takes its place. Its lines end in `\n`.
    pub text: String,
}

impl Diagnostic {
    /// Offers edits that repair the mistake together, for one that replacing the marked place does
    /// not. None is offered for text that a guide made, since its template has other uses.
    pub fn repaired_by(mut self, edits: impl IntoIterator<Item = (Place, String)>) -> Self {
        let as_written = |(place, text): (Place, String)| {
            let written = place.clone().written();
            let is_authors = place.guide_use().is_none() && written.text() == place.text();
            is_authors.then_some(Edit {
                place: written,
                text,
            })
        };
        let all: Option<_> = edits.into_iter().map(as_written).collect();
        self.edits = all.unwrap_or_default();
        self
    }

    /// All that has to change to repair it, or nothing if there is no one right way. The edits do
    /// not overlap.
    pub fn repair(&self) -> Vec<Edit> {
        match (&self.place, &self.replacement) {
            (Some(place), Some(text)) => vec![Edit {
                place: place.clone(),
                text: text.clone(),
            }],
            _ => self.edits.clone(),
        }
    }
}
