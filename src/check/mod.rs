//! Finds what is wrong with a game, and says why a material looks as it does.
//!
//! An error is something that makes the engine default or lose a material, or draw a missing image or program.
//! A warning is something that it accepts and the author is unlikely to have meant. Each [`Lint`] has a file
//! of its own, with the examples that are both its docs and its tests.

mod darkness;
mod explain;
mod gather;
mod levels;
mod lints;
mod programs;
mod reference;
mod subject;

use std::sync::Arc;

pub use darkness::why_dark;
pub use explain::explain;
pub use gather::gather_uses;
pub use levels::{Levels, LintLevel};
pub use lints::{Lint, lints};
pub use programs::check_programs;
use rayon::prelude::*;
#[doc(hidden)]
pub use reference::{keyword_reference, lint_reference};
use subject::{FileSubject, GameSubject, Subject};

use crate::diagnostic::{Code, Diagnostic, Origin};
use crate::library::{DeclFile, Found, Index, Library, Scope};
use crate::material;
use crate::syntax::DeclarationKind;

/// Checks a game's files. It remembers what it has found out about images, so make a new one when they change.
#[derive(Default)]
pub struct Checker {
    /// The findings to leave out or to promote.
    pub levels: Levels,
    /// Whether to report as missing even what a preview's library supplies. That is right for a game that has its base.
    pub is_strict: bool,
    probes: lints::Probes,
    /// The names of the game's particles, and of its other declarations that are not indexed.
    other_names: std::sync::OnceLock<foldhash::HashSet<String>>,
}

impl Checker {
    /// A checker with these levels.
    pub fn new(levels: Levels) -> Self {
        Self {
            levels,
            ..Self::default()
        }
    }

    /// Checks every file for which `is_wanted` holds, on all cores. Findings come in the order of their files.
    /// A missing image is reported at each use; [`gather_uses`] joins those.
    pub fn check(
        &self,
        library: &Library,
        is_wanted: impl Fn(&Origin) -> bool + Sync,
    ) -> Vec<Diagnostic> {
        let index = library.index();
        let files: Vec<_> = index
            .files()
            .into_iter()
            .filter(|file| is_wanted(file.source.origin()))
            .collect();
        let (findings, paths) = rayon::join(
            || {
                files
                    .par_iter()
                    .flat_map_iter(|file| self.file(library, &index, file))
                    .collect()
            },
            || own_paths(library, &is_wanted),
        );
        let mut subject = GameSubject {
            checker: self,
            library,
            index: &index,
            paths: &paths,
            is_wanted: &is_wanted,
            findings,
        };
        for check in lints::CHECKING.iter().filter_map(|lint| lint.on_game) {
            check(&mut subject);
        }
        let in_programs = programs::check_unnamed(&subject);
        let mut findings = subject.findings;
        findings.extend(in_programs);
        // These come last, since reading the files is what meets them.
        let problems = library.problems().into_iter();
        findings.extend(problems.filter(|found| {
            found
                .place
                .as_ref()
                .is_none_or(|at| is_wanted(at.source.origin()))
        }));
        gather::unknown_names(&mut findings);
        self.finish(findings)
    }

    /// Finds only the files that the engine cannot open, or reads in part because of how they are saved. This is quick.
    pub fn check_readable(&self, library: &Library) -> Vec<Diagnostic> {
        let index = library.index();
        let check = |file: &Arc<DeclFile>| {
            let mut subject = FileSubject {
                library,
                index: &index,
                file,
                findings: Vec::new(),
            };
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
        self.finish(
            index
                .file(path)
                .map(|file| self.file(library, &index, file))
                .unwrap_or_default(),
        )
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

    fn accepts_supplied(&self, library: &Library) -> bool {
        library.supplies_missing() && !self.is_strict
    }

    fn material(&self, library: &Library, index: &Index, found: Found<'_>) -> Vec<Diagnostic> {
        let mut scope = Scope::new(library, index);
        if self.is_strict {
            scope = scope.strict();
        }
        material::lower_checked(
            &scope,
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
                        .map(|error| Diagnostic {
                            defaulted: false,
                            ..error
                        })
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
                for check in lints::CHECKING.iter().filter_map(|lint| lint.on_material) {
                    check(&mut subject);
                }
                if let Some(causes) = lints::accepted_mistakes(&subject, found) {
                    return causes;
                }
                // What else is odd on a line with an error most likely follows from that error.
                let line = |finding: &Diagnostic| {
                    finding
                        .place
                        .as_ref()
                        .map(|place| place.source.line_of(place.span.start as usize))
                };
                subject
                    .findings
                    .retain(|finding| !errors.iter().any(|error| line(error) == line(finding)));
                errors
                    .into_iter()
                    .map(|error| library.unless_contained(error))
                    .chain(subject.findings)
                    .collect()
            },
        )
    }

    fn file(&self, library: &Library, index: &Index, file: &DeclFile) -> Vec<Diagnostic> {
        let materials: Vec<_> = file
            .entries()
            .filter(|found| found.kind() == DeclarationKind::Material)
            .collect();
        let findings = materials
            .par_iter()
            .with_min_len(64)
            .flat_map_iter(|&found| self.material(library, index, found))
            .collect();
        let mut subject = FileSubject {
            library,
            index,
            file,
            findings,
        };
        for check in lints::CHECKING.iter().filter_map(|lint| lint.on_file) {
            check(&mut subject);
        }
        let mut findings = subject.findings;
        levels::drop_allowed(file, &mut findings);
        findings.sort_by_key(|finding| {
            finding
                .place
                .as_ref()
                .map(|place| (!Arc::ptr_eq(&place.source, &file.source), place.span.start))
        });
        findings
    }

    /// Applies the levels, and reports a program's faults once however many materials use it.
    fn finish(&self, mut findings: Vec<Diagnostic>) -> Vec<Diagnostic> {
        gather::program_faults(&mut findings);
        findings.retain_mut(|finding| self.levels.apply(finding));
        findings
    }
}

/// The game's own files that are wanted, sorted and each once. The missions below an installation are not its own.
fn own_paths(library: &Library, is_wanted: impl Fn(&Origin) -> bool) -> Vec<String> {
    let missions = library.dialect().rules().missions_folder;
    let is_mission = |path: &str| {
        path.split_once('/')
            .is_some_and(|(top, _)| missions.is_some_and(|name| top.eq_ignore_ascii_case(name)))
    };
    let mut paths = library.files().own_paths();
    paths.retain(|path| !is_mission(path) && is_wanted(&Origin::named(path)));
    paths.sort_by_cached_key(|path| path.to_ascii_lowercase());
    paths.dedup_by(|later, first| later.eq_ignore_ascii_case(first));
    paths
}

impl std::fmt::Debug for Checker {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Checker")
            .field("levels", &self.levels)
            .finish_non_exhaustive()
    }
}
