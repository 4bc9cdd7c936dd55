//! What makes two findings the same, and a list that holds each only once.

use super::{Code, Diagnostic, Origin, Span};

/// What tells a finding from all others: its code, its message and where it starts.
///
/// The material is no part of it, since a fault in a program or a guide is one fault however many
/// materials meet it.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Identity {
    code: Code,
    message: String,
    place: Option<(Origin, Span)>,
}

impl Identity {
    /// The identity that all findings with this code and message share, wherever they are.
    pub fn anywhere(self) -> Self {
        Self {
            place: None,
            ..self
        }
    }
}

impl Diagnostic {
    /// A key that is equal for findings that repeat one another.
    pub fn identity(&self) -> Identity {
        let place = self.place.as_ref();
        Identity {
            code: self.code,
            message: self.message.clone(),
            place: place.map(|place| (place.source.origin().clone(), place.span.start_point())),
        }
    }
}

/// Findings in the order that they came. One with the [`Identity`] of an earlier one is dropped.
#[derive(Clone, Debug, Default)]
pub struct Findings {
    list: Vec<Diagnostic>,
    seen: foldhash::HashSet<Identity>,
    ignores_places: bool,
}

impl Findings {
    /// An empty list that also drops a finding which says the same at another place.
    pub fn ignoring_places() -> Self {
        Self {
            ignores_places: true,
            ..Self::default()
        }
    }

    /// Adds a finding unless it is a repeat, and tells whether it was new.
    pub fn insert(&mut self, finding: Diagnostic) -> bool {
        let mut identity = finding.identity();
        if self.ignores_places {
            identity = identity.anywhere();
        }
        let is_new = self.seen.insert(identity);
        if is_new {
            self.list.push(finding);
        }
        is_new
    }

    /// The findings, in order.
    pub fn into_vec(self) -> Vec<Diagnostic> {
        self.list
    }
}

impl std::ops::Deref for Findings {
    type Target = [Diagnostic];

    fn deref(&self) -> &[Diagnostic] {
        &self.list
    }
}

impl Extend<Diagnostic> for Findings {
    fn extend<I: IntoIterator<Item = Diagnostic>>(&mut self, findings: I) {
        for finding in findings {
            self.insert(finding);
        }
    }
}

impl FromIterator<Diagnostic> for Findings {
    fn from_iter<I: IntoIterator<Item = Diagnostic>>(findings: I) -> Self {
        let mut list = Self::default();
        list.extend(findings);
        list
    }
}

impl IntoIterator for Findings {
    type Item = Diagnostic;
    type IntoIter = std::vec::IntoIter<Diagnostic>;

    fn into_iter(self) -> Self::IntoIter {
        self.list.into_iter()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::diagnostic::Source;

    fn finding(message: &str, file: &str, start: usize) -> Diagnostic {
        let source = Source::new(Origin::named(file), "some text");
        Diagnostic::new(Code::MissingImage, message).at(source.at(Span::new(start, start + 1)))
    }

    fn samples() -> [Diagnostic; 5] {
        [
            finding("one", "a.mtr", 0),
            finding("one", "a.mtr", 0).of("another/material"),
            finding("one", "a.mtr", 5),
            finding("one", "b.mtr", 0),
            finding("two", "a.mtr", 0),
        ]
    }

    #[test]
    fn a_repeat_has_the_same_message_and_place() {
        let findings = Findings::from_iter(samples());
        assert_eq!(findings.len(), 4);
        assert_eq!(findings[0].material, None);
    }

    #[test]
    fn places_can_be_ignored() {
        let mut findings = Findings::ignoring_places();
        findings.extend(samples());
        let messages: Vec<_> = findings.iter().map(|found| &found.message).collect();
        assert_eq!(messages, ["one", "two"]);
    }
}
