//! The lint `missing-program`.

use super::{Lint, Subject};
use crate::arb::ShaderStage;
use crate::arb::engine::engine_binding_warnings;
use crate::diagnostic::{Code, Diagnostic};
use crate::library::AssetError;
use crate::material::{Stage, StageProgram};
use crate::syntax::keywords::Key;

pub(super) static LINT: Lint = Lint::new(
    Code::MissingProgram,
    "A program's file is missing. For an ARB program, the game then draws the stage as if it named none.",
    "demo/wall
{
    {
        program tnit.vfp
        vertexParm 0 1
        fragmentMap 0 textures/wall
    }
}",
    "demo/wall
{
    {
        program tint.vfp
        vertexParm 0 1
        fragmentMap 0 textures/wall
    }
}",
)
.on_materials(check);

/// What else is found in the programs that a material uses.
pub(super) static RELATED: [Lint; 4] = [
    Lint::new(
        Code::BadProgram,
        "An ARB program does not compile, so its stage draws nothing.",
        "!!ARBfp1.0\nMOV result.color, fragment.colour;\nEND",
        "!!ARBfp1.0\nMOV result.color, fragment.color;\nEND",
    ),
    Lint::new(
        Code::UnwrittenRead,
        "A result depends on a temporary or varying that was never written, or is not written itself. Mesa gives 0 there, and other drivers do not.",
        "!!ARBfp1.0\nTEMP c;\nMOV c.xyz, 1;\nMOV result.color, c;\nEND",
        "!!ARBfp1.0\nTEMP c;\nMOV c, 1;\nMOV result.color, c;\nEND",
    ),
    Lint::new(
        Code::EarlyEnd,
        "The engine cuts a program at the first `END`, even in a comment or a name. Where a material uses the program, this is an error.",
        "!!ARBfp1.0\n# BLEND to white\nMOV result.color, 1;\nEND",
        "!!ARBfp1.0\n# blend to white\nMOV result.color, 1;\nEND",
    ),
    Lint::new(
        Code::StaleBinding,
        "A program reads a parameter, texture unit or attribute that the engine does not set for its stage, so it gets what an earlier draw left.",
        "!!ARBfp1.0\nMOV result.color, program.env[5];\nEND",
        "!!ARBfp1.0\nMOV result.color, fragment.color;\nEND",
    ),
];

fn check(subject: &mut Subject<'_>) {
    for stage in &subject.material.stages {
        let Some(program) = stage
            .program
            .as_deref()
            .filter(|program| program.mega_texture.is_none())
        else {
            continue;
        };
        check_other_languages(subject, stage, program);
        if subject.library.dialect().runs_arb() {
            check_arb(subject, program);
        }
    }
}

/// Shaders that idmtr does not run are only looked for.
fn check_other_languages(subject: &mut Subject<'_>, stage: &Stage, program: &StageProgram) {
    let library = subject.library;
    if let Some(missing) = program
        .glsl
        .as_ref()
        .and_then(|file| library.missing_glsl_program(library.files(), file))
    {
        subject.report(
            subject.last_in(stage, Key::GlslProgram),
            Diagnostic {
                replacement: None,
                ..missing
            },
        );
    }
    let second = program
        .fragment
        .iter()
        .filter(|_| program.fragment != program.vertex);
    for (file, span) in program.vertex.iter().chain(second) {
        if let Some(missing) = library
            .missing_shader(library.files(), file)
            .filter(|_| !subject.is_supplied(file))
        {
            subject.report(*span, missing);
        }
    }
}

fn check_arb(subject: &mut Subject<'_>, stage: &StageProgram) {
    let material = subject.material;
    let library = subject.library;
    let is_whole = subject.is_whole;
    let mut vertex = None;
    for (kind, (file, span)) in ShaderStage::ALL
        .iter()
        .zip([&stage.vertex, &stage.fragment])
        .filter_map(|(&kind, file)| Some((kind, file.as_ref()?)))
    {
        let used = |finding: Diagnostic| {
            material
                .at(*span)
                .into_iter()
                .fold(finding.of(&material.name), |finding, place| {
                    finding.also(place, "used here")
                })
        };
        match library.program(file, kind) {
            Ok(program) => {
                if program.place.source.origin().layer == 0 {
                    subject
                        .findings
                        .extend(program.warnings(vertex.as_deref()).into_iter().map(used));
                }
                for mut warning in engine_binding_warnings(&program, Some(stage))
                    .into_iter()
                    .filter(|_| is_whole)
                {
                    warning.related.extend(
                        warning
                            .place
                            .take()
                            .map(|place| (place, "the program reads it here".to_owned())),
                    );
                    subject.report(
                        *span,
                        warning
                            .hint("set it with `vertexParm` or `fragmentMap`, or do not read it"),
                    );
                }
                vertex = Some(program);
            }
            Err(AssetError::Program(errors)) => subject.findings.extend(
                errors
                    .into_iter()
                    .map(|error| used(error.note("the game draws nothing for the stage"))),
            ),
            Err(_) if kind == ShaderStage::Fragment && stage.vertex == stage.fragment => {}
            Err(AssetError::Missing(_)) if subject.is_supplied(file) => {}
            Err(AssetError::Missing(_)) => subject.report(*span, library.missing_program(file)),
            Err(error) => subject.report(
                *span,
                Diagnostic::new(Code::UnreadableFile, error.to_string()),
            ),
        }
    }
}
