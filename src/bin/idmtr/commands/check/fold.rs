//! Shortens the human format, where many findings have one cause. The other formats list every
//! finding.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use foldhash::{HashMap, HashSet};
use rayon::prelude::*;

use idmtr::Diagnostic;
use idmtr::diagnostic::{Code, Severity, SubjectKind};

use crate::terminal::count;

/// How many findings of a long run are shown in full.
const SHOWN: usize = 5;
/// A run is folded if it is longer than this.
const LONGEST_RUN: usize = 8;

/// A line with the first few subjects of one kind, if the findings have any.
fn list_subjects(findings: &[Diagnostic], kind: SubjectKind) -> Option<String> {
    // Names of files match in any case.
    let mut spellings = HashMap::default();
    let subjects = findings.iter().filter_map(|it| it.subject.as_ref());
    for subject in subjects.filter(|subject| subject.kind == kind) {
        let name = subject.name.as_str();
        spellings.entry(name.to_ascii_lowercase()).or_insert(name);
    }
    let mut shown: Vec<_> = spellings.into_values().collect();
    if shown.is_empty() {
        return None;
    }
    let total = count(shown.len(), kind.name());
    let has_more = shown.len() > SHOWN;
    if has_more {
        shown.select_nth_unstable(SHOWN);
        shown.truncate(SHOWN);
    }
    shown.sort_unstable();
    if has_more {
        shown.push("...");
    }
    Some(format!("  = {total}: {}\n", shown.join(", ")))
}

/// Sums up the findings about what an absent base game would most likely supply.
pub fn missing(folded: &[Diagnostic]) -> String {
    let Some(severity) = folded.iter().map(|finding| finding.severity).max() else {
        return String::new();
    };
    let kinds = SubjectKind::ALL.par_iter();
    let (materials, subjects): (HashSet<_>, String) = rayon::join(
        || folded.iter().flat_map(Diagnostic::materials).collect(),
        || kinds.filter_map(|&it| list_subjects(folded, it)).collect(),
    );
    let others = folded.iter().filter(|finding| finding.material.is_none());
    let places = others.flat_map(|finding| &finding.place);
    let files: HashSet<_> = places.map(|place| &place.source.origin().path).collect();
    let users = match (materials.len(), files.len()) {
        (materials, 0) => count(materials, "material"),
        (0, files) => count(files, "file"),
        (materials, files) => format!(
            "{} and {}",
            count(materials, "material"),
            count(files, "other file")
        ),
    };
    let verb = if materials.len() + files.len() == 1 {
        "needs"
    } else {
        "need"
    };
    let mut summary = format!(
        "{severity}: {users} {verb} what is not in this game, and no base game was found\n"
    );
    summary += &subjects;
    summary += "  = help: name the game that this is a mod of with `--base DIR`; `--format short` \
                lists each one\n\n";
    summary
}

/// What the findings of one run have in common. Errors in a material's text differ too much to
/// stand for each other, unless they say the same.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Run {
    severity: Reverse<Severity>,
    code: Code,
    message: Option<String>,
}

impl Run {
    fn of(finding: &Diagnostic) -> Self {
        let is_in_text = finding.code.severity() == Severity::Error && finding.subject.is_none();
        let message = is_in_text.then(|| finding.message.clone());
        Self {
            severity: Reverse(finding.severity),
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
        let Reverse(severity) = run.severity;
        let more = length - SHOWN;
        summary += &format!(
            "{severity}[{}]: {more} more like the first {SHOWN}",
            run.code
        );
        if let Some(message) = run.message {
            summary += &format!(": {message}");
        }
        summary += "\n";
    }
    if !summary.is_empty() {
        summary += "  = help: `--format short` lists each one\n\n";
    }
    summary
}
