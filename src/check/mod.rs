//! Finds what is wrong with a game, and says why a material looks as it does.
//!
//! An error is something that makes the engine default or lose a material, or draw a missing image or program.
//! A warning is something that it accepts and the author is unlikely to have meant. Each [`Lint`] has a file
//! of its own, with the examples that are both its docs and its tests.

mod explain;
mod levels;
mod lints;
mod programs;
mod reference;
mod subject;

use std::sync::{Arc, OnceLock, RwLock};

pub use explain::{explain, why_dark};
pub use levels::{Levels, LintLevel};
pub use lints::{Lint, lints};
pub use programs::check_programs;
use rayon::prelude::*;
pub use reference::{keyword_reference, lint_reference};
use subject::{FileSubject, Subject};

use crate::diagnostic::{Code, Diagnostic, Origin};
use crate::library::{DeclFile, Found, Index, Library};
use crate::material::{self, CubeLayout};
use crate::syntax::DeclarationKind;

/// What has been found out about each image, without a place.
type Probes = RwLock<foldhash::HashMap<(Box<str>, Option<CubeLayout>), Arc<[(Option<Box<str>>, Diagnostic)]>>>;

/// Checks a game's files. It remembers what it has found out about images, so make a new one when they change.
#[derive(Default)]
pub struct Checker {
    /// The findings to leave out or to promote.
    pub levels: Levels,
    probes: Probes,
    /// Whether the game has `.resources` files.
    has_containers: OnceLock<bool>,
}

impl Checker {
    /// A checker with these levels.
    pub fn new(levels: Levels) -> Self {
        Self { levels, ..Self::default() }
    }

    /// Checks every file for which `is_wanted` holds, on all cores. Findings come in the order of their files.
    pub fn check(&self, library: &Library, is_wanted: impl Fn(&Origin) -> bool + Sync) -> Vec<Diagnostic> {
        let index = library.index();
        let files: Vec<_> = index.files().into_iter().filter(|file| is_wanted(file.source.origin())).collect();
        let mut findings: Vec<_> = files.par_iter().flat_map_iter(|file| self.file(library, &index, file)).collect();
        let general = library.problems().into_iter().chain(programs::check_fixed(library));
        findings.extend(
            general.filter(|finding| finding.place.as_ref().is_none_or(|place| is_wanted(place.source.origin()))),
        );
        self.finish(findings)
    }

    /// Finds only the files that the engine cannot open, or reads in part because of how they are saved. This is quick.
    pub fn check_readable(&self, library: &Library) -> Vec<Diagnostic> {
        let index = library.index();
        let check = |file: &Arc<DeclFile>| {
            let mut subject = FileSubject { index: &index, file, findings: Vec::new() };
            lints::check_encoding(&mut subject);
            levels::drop_allowed(file, &mut subject.findings);
            subject.findings
        };
        let findings: Vec<_> = index.files().into_par_iter().flat_map_iter(check).collect();
        self.finish([library.problems(), findings].concat())
    }

    /// Checks the file of declarations at a game path.
    pub fn check_file(&self, library: &Library, path: &str) -> Vec<Diagnostic> {
        let index = library.index();
        self.finish(index.file(path).map(|file| self.file(library, &index, file)).unwrap_or_default())
    }

    /// Checks the declaration that the engine uses for a material.
    pub fn check_material(&self, library: &Library, name: &str) -> Vec<Diagnostic> {
        let index = library.index();
        self.finish(
            index
                .find_listed(DeclarationKind::Material, name)
                .map(|found| self.material(library, &index, found))
                .unwrap_or_default(),
        )
    }

    fn material(&self, library: &Library, index: &Index, found: Found<'_>) -> Vec<Diagnostic> {
        material::lower_checked(
            &library.context(index),
            found.name(),
            found.source(),
            found.declaration(),
            |tree, mut material| {
                let errors = std::mem::take(&mut material.errors);
                if !index.is_winner(found) {
                    // The engine never parses it, but a missing brace still swallows what follows.
                    return errors
                        .into_iter()
                        .filter(|error| error.code == Code::MissingBrace)
                        .take(1)
                        .map(|error| Diagnostic { defaulted: false, ..error })
                        .collect();
                }
                let mut subject = Subject {
                    checker: self,
                    library,
                    tree,
                    material: &material,
                    is_whole: errors.is_empty(),
                    findings: Vec::new(),
                };
                lints::MATERIAL_CHECKS.iter().for_each(|check| check(&mut subject));
                // What else is odd on a line with an error most likely follows from that error.
                let line = |finding: &Diagnostic| {
                    finding.place.as_ref().map(|place| place.source.line_of(place.span.start as usize))
                };
                subject.findings.retain(|finding| !errors.iter().any(|error| line(error) == line(finding)));
                [errors, subject.findings].into_iter().flatten().collect()
            },
        )
    }

    fn file(&self, library: &Library, index: &Index, file: &DeclFile) -> Vec<Diagnostic> {
        let materials: Vec<_> = file.entries().filter(|found| found.kind() == DeclarationKind::Material).collect();
        let findings = materials
            .par_iter()
            .with_min_len(64)
            .flat_map_iter(|&found| self.material(library, index, found))
            .collect();
        let mut subject = FileSubject { index, file, findings };
        lints::FILE_CHECKS.iter().for_each(|check| check(&mut subject));
        let mut findings = subject.findings;
        levels::drop_allowed(file, &mut findings);
        findings.sort_by_key(|finding| {
            finding.place.as_ref().map(|place| (!Arc::ptr_eq(&place.source, &file.source), place.span.start))
        });
        findings
    }

    /// Applies the levels, and reports a program's faults once however many materials use it.
    fn finish(&self, mut findings: Vec<Diagnostic>) -> Vec<Diagnostic> {
        let mut seen = foldhash::HashSet::default();
        findings.retain_mut(|finding| {
            let is_in_program = matches!(finding.code, Code::BadProgram | Code::UnwrittenRead | Code::EarlyEnd);
            (!is_in_program || seen.insert(finding.to_string())) && self.levels.apply(finding)
        });
        findings
    }
}

impl std::fmt::Debug for Checker {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Checker").field("levels", &self.levels).finish_non_exhaustive()
    }
}
