//! Checks the files in `glprogs/`, on their own and as the engine's fixed programs.

use std::sync::Arc;

use super::subject::{GameSubject, places_of};
use crate::arb::engine::{
    draws_interactions, engine_binding_warnings, interaction_binding_warnings,
};
use crate::arb::{Program, ShaderStage};
use crate::diagnostic::{Diagnostic, Severity, Source};
use crate::dialect::FileRole;
use crate::files;
use crate::syntax::canonical_name;

/// The programs that the engine runs though no material names them, as named in `glprogs/`.
const FIXED: [&str; 3] = ["interaction.vfp", "environment.vfp", "bumpyEnvironment.vfp"];

/// The stages that a file has programs for. In one that has none, a fragment program is missed.
fn stages_in(text: &[u8]) -> Vec<ShaderStage> {
    let mut stages = ShaderStage::ALL.to_vec();
    stages.retain(|&stage| Program::is_in(text, stage));
    if stages.is_empty() {
        stages.push(ShaderStage::Fragment);
    }
    stages
}

/// A file's name is all that tells how the engine will use it.
fn binding_warnings(program: &Program, path: &str) -> Vec<Diagnostic> {
    let name = canonical_name(path.rsplit(['/', '\\']).next().unwrap_or_default());
    if draws_interactions(path) {
        interaction_binding_warnings(program)
    } else if name == "shadow" {
        Vec::new()
    } else {
        engine_binding_warnings(program, None)
    }
}

/// The programs in a file that compile, and the errors and warnings of all. `stages` picks which to
/// read; with none, it is whichever the file holds.
pub fn check_programs(
    source: &Arc<Source>,
    stages: &[ShaderStage],
) -> (Vec<Program>, Vec<Diagnostic>) {
    let stages = if stages.is_empty() {
        stages_in(source.text())
    } else {
        stages.to_vec()
    };
    let mut programs = Vec::new();
    let mut findings = Vec::new();
    for stage in stages {
        match Program::parse(source, stage) {
            Ok(program) => {
                findings.extend(program.warnings(programs.first()));
                findings.extend(binding_warnings(&program, &source.origin().path));
                programs.push(program);
            }
            Err(errors) => findings.extend(errors),
        }
    }
    (programs, findings)
}

/// Whether a material that was not checked names a file in `glprogs/`.
fn is_used(subject: &GameSubject<'_>, file: &str) -> bool {
    let is_named = |name: &str| {
        if subject.library.dialect().runs_glsl() {
            files::stem(file).eq_ignore_ascii_case(files::stem(name))
        } else {
            file.eq_ignore_ascii_case(name)
        }
    };
    let path = format!("glprogs/{file}");
    let is_glsl_name = |name: &str| {
        let pairs = crate::glsl::quake4::candidates(name);
        pairs
            .iter()
            .flat_map(|pair| pair.iter())
            .any(|it| it.eq_ignore_ascii_case(&path))
    };
    let materials = subject.unchecked_materials();
    materials
        .iter()
        .flat_map(|material| &material.stages)
        .filter_map(|stage| stage.program.as_deref())
        .any(|program| {
            let mut named = program.vertex.iter().chain(&program.fragment);
            named.any(|named| is_named(&named.name.replace('\\', "/")))
                || program.glsl.as_deref().is_some_and(is_glsl_name)
        })
}

/// What a program may read depends on the stage that uses it, so here only its errors count.
fn errors_without_stage(
    subject: &GameSubject<'_>,
    mut findings: Vec<Diagnostic>,
    file: &str,
) -> Vec<Diagnostic> {
    findings.retain(Diagnostic::is_error);
    if !findings.is_empty() && !is_used(subject, file) {
        for finding in &mut findings {
            finding.severity = Severity::Warning;
        }
    }
    findings
}

/// Checks the programs of the game's own that have no finding yet. Those that no material of the
/// game's own names may still be the base's, or the engine's.
pub(super) fn check_own_programs(subject: &mut GameSubject<'_>) {
    let library = subject.library;
    let places = subject.findings.iter().flat_map(places_of);
    let reported: foldhash::HashSet<_> = places.map(|place| &place.source.origin().path).collect();
    let mut findings = Vec::new();
    for path in subject.paths {
        let Some((folder, file)) = path.split_once('/') else {
            continue;
        };
        if !folder.eq_ignore_ascii_case("glprogs") {
            continue;
        }
        // What a program that a material names has found is dropped later, as a repeat.
        if library.dialect().has_glsl() && library.has_glsl_partner(path) {
            let in_pair = library.glsl_shader(path).diagnostics.clone();
            findings.extend(errors_without_stage(subject, in_pair, file));
        }
        if !library.dialect().reads(FileRole::ArbProgram, path) {
            continue;
        }
        let is_fixed = FIXED.iter().any(|fixed| fixed.eq_ignore_ascii_case(file));
        match files::read_source(library.files(), path) {
            Ok(Some(source)) if is_fixed => {
                let (_, in_file) = check_programs(&source, ShaderStage::ALL);
                findings.extend(in_file);
            }
            Ok(Some(source)) if !reported.contains(&source.origin().path) => {
                let (_, in_file) = check_programs(&source, &[]);
                findings.extend(errors_without_stage(subject, in_file, file));
            }
            Ok(_) => {}
            Err(error) => findings.push(*error),
        }
    }
    subject.findings.extend(findings);
}
