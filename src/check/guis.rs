//! Checks GUIs. A file that another includes is checked there, with the macros that it then has.

use rayon::prelude::*;

use super::subject::GameSubject;
use super::{Checker, allow_comments, lints};
use crate::diagnostic::{Code, Diagnostic, Findings, Origin, Severity, SubjectKind};
use crate::dialect::DeclarationKind;
use crate::gui::{Gui, MaterialUse};
use crate::image::is_builtin;
use crate::library::Library;

/// What is wrong with the image of a material that is not declared.
fn image_findings(checker: &Checker, library: &Library, used: &MaterialUse) -> Vec<Diagnostic> {
    // A name that only passes through the state may be meant for something else.
    let is_surely_shown = used.has_gui_sort && used.place.is_some();
    let is_declared = library
        .definition(DeclarationKind::Material, &used.name)
        .is_some();
    if !is_surely_shown || is_declared || library.is_supplied_material(&used.name) {
        return Vec::new();
    }
    let material = library.material(&used.name);
    let mut findings = Vec::new();
    for image in material
        .images()
        .filter(|image| !is_builtin(&image.name, library.dialect()))
    {
        for finding in checker.probes.findings(library, image).iter() {
            let mut finding = used.placed(finding.clone(), &material);
            if finding.code == Code::MissingImage
                && let Some(other) = library.suggest(DeclarationKind::Material, &used.name)
            {
                finding = finding.hint(format!("did you mean the material `{other}`?"));
            }
            findings.push(finding);
        }
    }
    findings
}

fn findings_of(checker: &Checker, library: &Library, gui: &Gui) -> Vec<Diagnostic> {
    let mut findings = gui.findings.clone();
    // The notes tell what a preview leaves out.
    findings.retain(|finding| finding.severity != Severity::Note);
    let is_missing_include = |finding: &Diagnostic| {
        finding
            .subject
            .as_ref()
            .is_some_and(|it| it.kind == SubjectKind::Gui)
    };
    if findings.iter().any(is_missing_include) {
        // The rest most likely comes from the macros and windows that are missing with it.
        findings.retain(is_missing_include);
        return findings;
    }
    if !findings.iter().any(Diagnostic::is_error) {
        findings.extend(gui.traps.iter().map(lints::describe_trap));
    }
    for used in &gui.materials {
        findings.extend(image_findings(checker, library, used));
    }
    for source in gui.sources() {
        allow_comments::drop_allowed_in(source, &[], &mut findings);
    }
    findings.sort_by_key(|finding| {
        let place = finding.place.as_ref()?;
        Some((place.source.origin().path.clone(), place.span.start))
    });
    findings
}

/// The findings of the GUIs at some paths, and of their own includes.
pub(super) fn check(
    checker: &Checker,
    library: &Library,
    paths: &[String],
    is_wanted: &(dyn Fn(&Origin) -> bool + Sync),
) -> Vec<Diagnostic> {
    let check_one = |gui: &Gui| {
        let is_whole_wanted = gui.sources().next().is_none_or(|it| is_wanted(it.origin()));
        let mut findings = findings_of(checker, library, gui);
        findings.retain(|finding| {
            let origin = finding.place.as_ref().map(|place| place.source.origin());
            origin.is_none_or(|origin| is_wanted(origin) || (is_whole_wanted && origin.layer == 0))
        });
        findings
    };
    let all: Vec<_> = library
        .guis_holding(paths)
        .par_iter()
        .flat_map_iter(check_one)
        .collect();
    let mut distinct = Findings::default();
    for finding in all {
        distinct.insert(finding);
    }
    distinct.into_vec()
}

pub(super) fn check_own_guis(subject: &mut GameSubject<'_>) {
    let findings = check(
        subject.checker,
        subject.library,
        subject.paths,
        subject.is_wanted,
    );
    subject.findings.extend(findings);
}
