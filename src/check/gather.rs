//! Reports each fault once, however many materials meet it.

use std::collections::BTreeSet;

use crate::diagnostic::{Code, Diagnostic, Place, Use, count, quote_some};
use crate::dialect::FileRole;

/// Drops the repeats of findings that lie in a program's own text.
pub(super) fn program_faults(findings: &mut Vec<Diagnostic>) {
    let mut seen = foldhash::HashSet::default();
    findings.retain(|finding| {
        let is_in_program = matches!(
            finding.code,
            Code::BadProgram
                | Code::UnwrittenRead
                | Code::EarlyEnd
                | Code::StaleBinding
                | Code::UnreadableFile
        );
        let is_in_shader = |place: &Place| FileRole::Shader.fits(&place.source.origin().path);
        !(is_in_program || finding.place.as_ref().is_some_and(is_in_shader))
            || seen.insert(finding.identity())
    });
}

/// Joins equal findings about one image, program or video into the first, which then lists the
/// other uses. Each material that lacks a table keeps its own finding, since each is defaulted.
pub fn gather_uses(findings: Vec<Diagnostic>) -> Vec<Diagnostic> {
    let mut kept: Vec<Diagnostic> = Vec::new();
    let mut positions = foldhash::HashMap::default();
    for finding in findings {
        if finding.subject.is_some() && !finding.defaulted {
            // Names of files match in any case.
            let key = (finding.severity, finding.message.to_ascii_lowercase());
            let position = *positions.entry(key).or_insert(kept.len());
            if let Some(first) = kept.get_mut(position) {
                if let Some(place) = finding.place {
                    let material = finding.material;
                    first.uses.push(Use { place, material });
                }
                continue;
            }
        }
        kept.push(finding);
    }
    kept
}

/// Replaces the notes on names that may be in unread files by one, but for those that look like a
/// typo.
pub(super) fn unknown_names(findings: &mut Vec<Diagnostic>) {
    let is_unknown = |finding: &mut Diagnostic| {
        finding.code == Code::NotChecked && finding.subject.is_some() && finding.hints.is_empty()
    };
    let names: BTreeSet<_> = findings
        .extract_if(.., is_unknown)
        .filter_map(|finding| finding.subject)
        .collect();
    if !names.is_empty() {
        let message = format!(
            "{} could not be checked, since idmtr does not read `.resources` or `.bimage` files: \
             {}",
            count(names.len(), "name"),
            quote_some(names.iter().map(|subject| &subject.name))
        );
        findings.push(Diagnostic::new(Code::NotChecked, message));
    }
}
