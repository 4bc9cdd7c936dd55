//! Checks ARB files, on their own and as the engine's fixed programs.

use std::sync::Arc;

use super::subject::GameSubject;
use crate::arb::engine::{engine_binding_warnings, interaction_binding_warnings};
use crate::arb::{Program, ShaderStage};
use crate::diagnostic::{Diagnostic, Severity, Source};
use crate::dialect::FileRole;
use crate::files;

/// The programs in a file that compile, and the errors and warnings of all. `stages` picks which to read;
/// with none, it is whichever the file holds.
pub fn check_programs(
    source: &Arc<Source>,
    stages: &[ShaderStage],
) -> (Vec<Program>, Vec<Diagnostic>) {
    let held: Vec<_> = ShaderStage::ALL
        .iter()
        .copied()
        .filter(|&stage| Program::is_in(source.text(), stage))
        .collect();
    let stages = [stages, &held, &[ShaderStage::Fragment]]
        .into_iter()
        .find(|stages| !stages.is_empty())
        .unwrap_or_default();
    let name = crate::syntax::canonical_name(
        source
            .origin()
            .path
            .rsplit(['/', '\\'])
            .next()
            .unwrap_or_default(),
    );
    let (mut programs, mut findings) = (Vec::<Program>::new(), Vec::new());
    for &stage in stages {
        match Program::parse(source, stage) {
            Err(mut errors) => findings.append(&mut errors),
            Ok(program) => {
                findings.append(&mut program.warnings(programs.first()));
                // A file's name is all that tells how the engine will use it.
                findings.append(&mut match &*name {
                    _ if name.starts_with("interaction") || name == "test" => {
                        interaction_binding_warnings(&program)
                    }
                    "shadow" => Vec::new(),
                    _ => engine_binding_warnings(&program, None),
                });
                programs.push(program);
            }
        }
    }
    (programs, findings)
}

/// The programs that the engine runs though no material names them.
const FIXED: [&str; 3] = [
    "glprogs/interaction.vfp",
    "glprogs/environment.vfp",
    "glprogs/bumpyEnvironment.vfp",
];

/// Checks the programs of the game's own that have no finding yet. Those that no material of the
/// game's own names may still be the base's, or the engine's.
pub(super) fn check_unnamed(subject: &GameSubject<'_>) -> Vec<Diagnostic> {
    let GameSubject {
        library,
        paths,
        findings: known,
        ..
    } = subject;
    let is_named = |path: &str| {
        let names_it = |(file, _): &(String, _)| {
            path["glprogs/".len()..].eq_ignore_ascii_case(&file.replace('\\', "/"))
        };
        subject
            .unchecked_materials()
            .iter()
            .flat_map(|material| &material.stages)
            .any(|stage| {
                stage
                    .program
                    .iter()
                    .any(|program| program.vertex.iter().chain(&program.fragment).any(names_it))
            })
    };
    let places = known.iter().flat_map(|finding| {
        finding
            .place
            .iter()
            .chain(finding.related.iter().map(|(at, _)| at))
    });
    let reported: foldhash::HashSet<_> = places.map(|place| &place.source.origin().path).collect();
    let is_program = |path: &&String| {
        library.dialect().reads(FileRole::ArbProgram, path)
            && files::is_within(&path.to_ascii_lowercase(), "glprogs")
    };
    let mut findings = Vec::new();
    for path in paths.iter().filter(is_program) {
        let is_fixed = FIXED.iter().any(|fixed| fixed.eq_ignore_ascii_case(path));
        match files::read_source(library.files(), path) {
            Ok(Some(source)) if is_fixed => {
                findings.extend(check_programs(&source, ShaderStage::ALL).1)
            }
            // What a program may read depends on the stage that uses it, so only its errors count here.
            Ok(Some(source)) if !reported.contains(&source.origin().path) => {
                let errors = check_programs(&source, &[])
                    .1
                    .into_iter()
                    .filter(Diagnostic::is_error);
                let severity = std::cell::LazyCell::new(|| {
                    if is_named(path) {
                        Severity::Error
                    } else {
                        Severity::Warning
                    }
                });
                findings.extend(errors.map(|error| error.with_severity(*severity)));
            }
            Ok(_) => {}
            Err(error) => findings.push(*error),
        }
    }
    findings
}
