//! The settings that turn lints off or up.

use std::collections::BTreeMap;

use crate::diagnostic::{Code, Diagnostic, Severity};

words! {
    /// What becomes of a lint's findings.
    pub enum LintLevel {
        Allow = "allow",
        Warn = "warn",
        Deny = "deny",
    }
}

/// Levels that differ from the lints' own.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Levels {
    /// By code.
    pub codes: BTreeMap<Code, LintLevel>,
    /// Whether every remaining warning counts as an error.
    pub deny_warnings: bool,
}

impl Levels {
    /// Sets the levels of some codes.
    #[must_use]
    pub fn with_codes(mut self, codes: impl IntoIterator<Item = (Code, LintLevel)>) -> Self {
        self.codes.extend(codes);
        self
    }

    /// Sets a finding's severity, and tells whether it is to be kept.
    pub fn apply(&self, finding: &mut Diagnostic) -> bool {
        finding.severity = match self.codes.get(&finding.code) {
            Some(LintLevel::Allow) => return false,
            Some(LintLevel::Warn) => Severity::Warning,
            Some(LintLevel::Deny) => Severity::Error,
            None => finding.severity,
        };
        if self.deny_warnings && finding.severity == Severity::Warning {
            finding.severity = Severity::Error;
        }
        true
    }
}
