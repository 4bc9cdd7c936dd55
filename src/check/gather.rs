//! Reports each fault once, however many materials meet it.

use crate::diagnostic::{Code, Diagnostic, Place, Use};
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
