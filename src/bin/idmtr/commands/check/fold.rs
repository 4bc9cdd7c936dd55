//! Shortens the human format, where many findings have one cause. The other formats list every finding.

use std::collections::{BTreeMap, BTreeSet};

use idmtr::Diagnostic;
use idmtr::diagnostic::{Code, Severity, SubjectKind};

use crate::terminal::count;

/// How many findings of a long run are shown in full.
const SHOWN: usize = 5;
/// A run is folded if it is longer than this.
const LONGEST_RUN: usize = 8;

/// Takes out what an absent base game would most likely supply, and sums it up.
pub fn missing(findings: &mut Vec<Diagnostic>) -> Option<String> {
    let is_absent = |finding: &mut Diagnostic| {
        let is_missing = matches!(
            finding.code,
            Code::MissingImage
                | Code::UnknownTable
                | Code::MissingProgram
                | Code::MissingVideo
                | Code::MissingReference
        );
        is_missing && finding.replacement.is_none()
    };
    let folded: Vec<_> = findings.extract_if(.., is_absent).collect();
    let severity = folded.iter().map(|finding| finding.severity).max()?;
    let materials: BTreeSet<_> = folded.iter().flat_map(Diagnostic::materials).collect();
    let verb = if materials.len() == 1 {
        "needs"
    } else {
        "need"
    };
    let materials = count(materials.len(), "material");
    let mut summary = format!(
        "{severity}: {materials} {verb} what is not in this game, and no base game was found\n"
    );
    for &kind in SubjectKind::ALL {
        let subjects = folded.iter().filter_map(|finding| finding.subject.as_ref());
        let names: BTreeSet<_> = subjects
            .filter(|subject| subject.kind == kind)
            .map(|subject| &*subject.name)
            .collect();
        if !names.is_empty() {
            let shown: Vec<_> = names.iter().take(SHOWN).copied().collect();
            let more = if names.len() > SHOWN { ", ..." } else { "" };
            summary += &format!(
                "  = {}: {}{more}\n",
                count(names.len(), kind.name()),
                shown.join(", ")
            );
        }
    }
    Some(
        summary
            + "  = help: name the game that this is a mod of with `--base DIR`; `--format short` lists each one\n\n",
    )
}

/// What the findings of one run have in common. Errors in a material's text differ too much to stand for each other,
/// unless they say the same.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Run {
    severity: std::cmp::Reverse<Severity>,
    code: Code,
    message: Option<String>,
}

impl Run {
    fn of(finding: &Diagnostic) -> Self {
        let is_in_text = finding.code.severity() == Severity::Error && finding.subject.is_none();
        let message = is_in_text.then(|| finding.message.clone());
        Self {
            severity: std::cmp::Reverse(finding.severity),
            code: finding.code,
            message,
        }
    }
}

/// Takes out all but the first few findings of each long run, and sums them up.
pub fn runs(findings: &mut Vec<Diagnostic>) -> String {
    let mut lengths = BTreeMap::<Run, usize>::new();
    for finding in findings.iter() {
        *lengths.entry(Run::of(finding)).or_default() += 1;
    }
    lengths.retain(|_, length| *length > LONGEST_RUN);
    let mut seen = BTreeMap::<Run, usize>::new();
    findings.retain(|finding| {
        let run = Run::of(finding);
        if !lengths.contains_key(&run) {
            return true;
        }
        let seen = seen.entry(run).or_default();
        *seen += 1;
        *seen <= SHOWN
    });
    let mut summary = String::new();
    for (run, length) in lengths {
        let what = run
            .message
            .map_or(String::new(), |message| format!(": {message}"));
        summary += &format!(
            "{}[{}]: {} more like the first {SHOWN}{what}\n",
            run.severity.0,
            run.code,
            length - SHOWN
        );
    }
    if !summary.is_empty() {
        summary += "  = help: `--format short` lists each one\n\n";
    }
    summary
}
