//! Finds what is wrong with a game, and says why a material looks as it does.
//!
//! An error is something that makes the engine default or lose a material, or draw a missing image
//! or program. A warning is something that it accepts and the author is unlikely to have meant.
//! Each [`Lint`] has a file of its own, with the examples that are both its docs and its tests.

mod allow_comments;
mod darkness;
mod explain;
mod gather;
mod guis;
mod image_meaning;
mod levels;
mod lints;
mod particles;
mod programs;
mod reference;
mod references;
mod rewrite;
mod stock;
mod subject;
mod uses;

use std::sync::Arc;

pub use darkness::why_dark;
pub use explain::explain;
pub use gather::gather_uses;
pub use image_meaning::image_meaning;
pub use levels::{Levels, LintLevel};
pub use lints::{Examples, Lint, lints};
pub use particles::explain_particle;
pub use programs::check_programs;
use rayon::prelude::*;
#[doc(hidden)]
pub use reference::{keyword_reference, lint_reference};
use subject::{FileSubject, GameSubject, Subject, line_of};
pub use uses::{Edit, Reach, Reference, RenameError, Role, Unused, UseGraph, references_in};

use crate::diagnostic::{Code, Diagnostic, Origin};
use crate::dialect::{DeclarationKind, FileRole};
use crate::library::{DeclFile, Found, Index, Library, MATERIALS_PER_TASK, Scope};
use crate::material::{self, Material};
use crate::syntax::Tree;

/// Checks a game's files. It remembers what it has found out about images, so make a new one when
/// they change.
#[derive(Default)]
pub struct Checker {
    /// The findings to leave out or to promote.
    pub levels: Levels,
    /// Whether to report as missing even what a preview's library supplies. That is right for a
    /// game that has its base.
    pub is_strict: bool,
    /// Whether the game is a mod whose base is absent. What it lacks is then told apart by
    /// [`Diagnostic::is_probably_stock`].
    pub lacks_base: bool,
    probes: lints::Probes,
}

impl Checker {
    /// A checker with these levels.
    pub fn new(levels: Levels) -> Self {
        Self {
            levels,
            ..Self::default()
        }
    }

    /// Checks every file for which `is_wanted` holds, on all cores. Findings come in the order of
    /// their files. A missing image is reported at each use; [`gather_uses`] joins those.
    pub fn check(
        &self,
        library: &Library,
        is_wanted: impl Fn(&Origin) -> bool + Sync,
    ) -> Vec<Diagnostic> {
        let index = library.index();
        let mut files = index.files();
        files.retain(|file| is_wanted(file.source.origin()));
        let check_file = |file: &&Arc<DeclFile>| self.file(library, &index, file);
        // Files of materials lie side by side and take longest, so a thread takes one at a time.
        let files = files.par_iter().with_max_len(1);
        let list = || {
            let paths = own_paths(library, &is_wanted);
            let filled = self
                .lacks_base
                .then(|| stock::filled_folders(library, &paths));
            (paths, filled)
        };
        let (findings, (paths, filled)) =
            rayon::join(|| files.flat_map_iter(check_file).collect(), list);
        let mut subject = GameSubject {
            checker: self,
            library,
            index: &index,
            paths: &paths,
            is_wanted: &is_wanted,
            findings,
        };
        guis::check_own_guis(&mut subject);
        references::check_own_maps_and_models(&mut subject);
        for check in lints::CHECKING.iter().filter_map(|lint| lint.on_game) {
            check(&mut subject);
        }
        programs::check_own_programs(&mut subject);

        let mut findings = subject.findings;
        // These come last, since reading the files is what meets them.
        for problem in library.problems() {
            let place = problem.place.as_ref();
            if place.is_none_or(|place| is_wanted(place.source.origin())) {
                findings.push(problem);
            }
        }

        if let Some(filled) = filled {
            stock::judge_missing(library.dialect(), &filled, &mut findings);
        }
        self.finish(findings)
    }

    /// Finds only the files that the engine cannot open, or reads in part because of how they are
    /// saved. This is quick.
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
            allow_comments::drop_allowed(file, &mut subject.findings);
            subject.findings
        };
        let mut findings = library.problems();
        findings.par_extend(index.files().into_par_iter().flat_map_iter(check));
        self.finish(findings)
    }

    /// Checks the file of declarations, the GUI, the map or the model at a game path.
    pub fn check_file(&self, library: &Library, path: &str) -> Vec<Diagnostic> {
        if FileRole::Map.fits(path) || FileRole::Model.fits(path) {
            return self.finish(self.maps_and_models(library, &[path.to_owned()]));
        }
        if FileRole::Gui.fits(path) {
            let is_wanted = |origin: &Origin| origin.path.eq_ignore_ascii_case(path);
            return self.finish(guis::check(self, library, &[path.to_owned()], &is_wanted));
        }
        let index = library.index();
        match index.file(path) {
            Some(file) => self.finish(self.file(library, &index, file)),
            None => Vec::new(),
        }
    }

    /// Checks the declaration that the engine uses for a material.
    pub fn check_material(&self, library: &Library, name: &str) -> Vec<Diagnostic> {
        let index = library.index();
        match index.find_listed(DeclarationKind::Material, name) {
            Some(found) => self.finish(self.material(library, &index, found)),
            None => Vec::new(),
        }
    }

    fn file(&self, library: &Library, index: &Index, file: &DeclFile) -> Vec<Diagnostic> {
        let materials: Vec<_> = file.entries_of(DeclarationKind::Material).collect();
        let mut findings: Vec<_> = materials
            .par_iter()
            .with_min_len(MATERIALS_PER_TASK)
            .flat_map_iter(|&found| self.material(library, index, found))
            .collect();
        for found in file.entries_of(DeclarationKind::Particle) {
            findings.extend(self.particle(library, index, found));
        }
        for found in file.indexed() {
            findings.extend(self.definition(library, index, found));
        }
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
        allow_comments::drop_allowed(file, &mut findings);
        // What lies in a guide or a program comes after what lies in the file itself.
        findings.sort_by_key(|finding| {
            let place = finding.place.as_ref()?;
            let is_elsewhere = !Arc::ptr_eq(&place.source, &file.source);
            Some((is_elsewhere, place.span.start))
        });
        findings
    }

    fn material(&self, library: &Library, index: &Index, found: Found<'_>) -> Vec<Diagnostic> {
        let mut scope = Scope::new(library, index);
        if self.is_strict {
            scope = scope.strict();
        }
        let inspect = |tree: &Tree, material: Material| {
            if index.is_winner(found) {
                self.lint_material(library, found, tree, material)
            } else {
                Vec::from_iter(shadowed_error(material))
            }
        };
        let source = found.source();
        material::lower_checked(&scope, found.name(), source, found.declaration(), inspect)
    }

    fn lint_material(
        &self,
        library: &Library,
        found: Found<'_>,
        tree: &Tree,
        mut material: Material,
    ) -> Vec<Diagnostic> {
        let errors = std::mem::take(&mut material.errors);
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
        let mut findings = subject.findings;
        findings.retain(|finding| errors.iter().all(|it| line_of(it) != line_of(finding)));
        errors.into_iter().chain(findings).collect()
    }

    /// Applies the levels, and reports a program's faults once however many materials use it.
    fn finish(&self, mut findings: Vec<Diagnostic>) -> Vec<Diagnostic> {
        gather::program_faults(&mut findings);
        findings.retain_mut(|finding| self.levels.apply(finding));
        findings
    }
}

/// The engine never parses a shadowed material, but a missing brace still swallows what follows.
fn shadowed_error(material: Material) -> Option<Diagnostic> {
    let mut errors = material.errors.into_iter();
    let mut error = errors.find(|error| error.code == Code::MissingBrace)?;
    error.defaulted = false;
    Some(error)
}

/// Whether a path leads to one of the missions below an installation, which are no part of it.
fn is_in_other_mission(library: &Library, path: &str) -> bool {
    match (
        library.dialect().rules().missions_folder,
        path.split_once('/'),
    ) {
        (Some(missions), Some((top, _))) => top.eq_ignore_ascii_case(missions),
        _ => false,
    }
}

/// The game's own files that are wanted, sorted and each once.
fn own_paths(library: &Library, is_wanted: impl Fn(&Origin) -> bool) -> Vec<String> {
    let mut paths = library.files().own_paths();
    paths.retain(|path| !is_in_other_mission(library, path) && is_wanted(&Origin::named(path)));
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
