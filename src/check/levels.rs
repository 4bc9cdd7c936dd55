//! Turning lints off or up: by setting, and by comments in a file.

use std::collections::BTreeMap;

use crate::diagnostic::{Code, Diagnostic, Severity, Span};
use crate::library::DeclFile;

words! {
    /// What becomes of a lint's findings.
    pub enum LintLevel { Allow = "allow", Warn = "warn", Deny = "deny" }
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

    /// Sets [`deny_warnings`](Self::deny_warnings).
    #[must_use]
    pub fn with_deny_warnings(mut self, deny_warnings: bool) -> Self {
        self.deny_warnings = deny_warnings;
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

/// What a comment at `offset` covers: its own line if it follows other text, else the declaration that it
/// stands before, else the next line.
fn scope(file: &DeclFile, offset: usize) -> Span {
    let (source, declarations) = (&file.source, &file.cut.declarations);
    let line = source.line_of(offset);
    let own = source.line_span(line);
    let stands_alone = matches!(
        source.text()[own.range()].trim_ascii_start().first(),
        Some(b'/' | 0x80..)
    );
    let next = declarations
        .get(declarations.partition_point(|declaration| declaration.body.end as usize <= offset));
    match next.filter(|next| {
        next.name.span.start as usize > offset
            || source.line_of(next.name.span.start as usize) == line
    }) {
        Some(next) if stands_alone || (next.name.span.start as usize) < offset => own.to(next.body),
        _ if stands_alone => source.line_span(line + 1),
        _ => own,
    }
}

/// Drops the findings that an `idmtr: allow(code, ...)` or `idmtr: allow-file(code, ...)` comment covers.
pub(super) fn drop_allowed(file: &DeclFile, findings: &mut Vec<Diagnostic>) {
    const MARK: &str = "idmtr:";
    let text = file.source.text();
    let mut allowed = Vec::<(Code, Span)>::new();
    for at in memchr::memmem::find_iter(text, MARK).filter(|_| !findings.is_empty()) {
        let rest = String::from_utf8_lossy(&text[at + MARK.len()..text.len().min(at + 400)]);
        let Some((directive, codes)) = rest
            .lines()
            .next()
            .and_then(|line| line.split_once(')')?.0.split_once('('))
        else {
            continue;
        };
        let span = match directive.trim() {
            "allow" => scope(file, at),
            "allow-file" => Span::new(0, text.len()),
            _ => continue,
        };
        allowed.extend(
            codes
                .split(',')
                .filter_map(|code| Some((Code::from_name(code.trim())?, span))),
        );
    }
    // Once overlapping spans are joined, only the last that starts before a finding can cover it.
    allowed.sort_unstable();
    allowed.dedup_by(|(code, span), (kept_code, kept)| {
        let overlaps = code == kept_code && span.start <= kept.end;
        kept.end = if overlaps {
            kept.end.max(span.end)
        } else {
            kept.end
        };
        overlaps
    });
    findings.retain(|finding| {
        let mut places = finding
            .place
            .iter()
            .chain(finding.related.iter().map(|(place, _)| place));
        let Some(own) = places.find(|place| std::sync::Arc::ptr_eq(&place.source, &file.source))
        else {
            return true;
        };
        let before = allowed
            .partition_point(|&(code, span)| (code, span.start) <= (finding.code, own.span.start));
        allowed[..before]
            .last()
            .is_none_or(|&(code, span)| code != finding.code || span.end < own.span.start)
    });
}
