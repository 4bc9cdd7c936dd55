//! The lint `missing-program`.

use std::sync::Arc;

use super::{Lint, Subject};
use crate::arb::engine::engine_binding_warnings;
use crate::arb::{Program, ShaderStage};
use crate::diagnostic::closest;
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::expr::Value;
use crate::glsl::darkmod::CONVENTIONS;
use crate::glsl::quake4;
use crate::library::{AssetError, GlslProgram};
use crate::material::ProgramFile;
use crate::material::{Stage, StageProgram};
use crate::syntax::keywords::Key;

pub(super) static LINT: Lint = Lint::new(
    Code::MissingProgram,
    "A program's file is missing. For an ARB program, the game then draws the stage as if it named \
     none.",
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
        "An ARB or GLSL program does not compile, so its stage draws nothing.",
        "!!ARBfp1.0\nMOV result.color, fragment.colour;\nEND",
        "!!ARBfp1.0\nMOV result.color, fragment.color;\nEND",
    ),
    Lint::new(
        Code::UnwrittenRead,
        "A result depends on a temporary or varying that was never written, or is not written \
         itself. Mesa gives 0 there, and other drivers do not.",
        "!!ARBfp1.0\nTEMP c;\nMOV c.xyz, 1;\nMOV result.color, c;\nEND",
        "!!ARBfp1.0\nTEMP c;\nMOV c, 1;\nMOV result.color, c;\nEND",
    ),
    Lint::new(
        Code::EarlyEnd,
        "The engine cuts a program at the first `END`, even in a comment or a name. Where a \
         material uses the program, this is an error.",
        "!!ARBfp1.0\n# BLEND to white\nMOV result.color, 1;\nEND",
        "!!ARBfp1.0\n# blend to white\nMOV result.color, 1;\nEND",
    ),
    Lint::new(
        Code::StaleBinding,
        "A program reads a parameter, texture unit or attribute that the engine does not set for \
         its stage, so it gets what an earlier draw left.",
        "!!ARBfp1.0\nMOV result.color, program.env[5];\nEND",
        "!!ARBfp1.0\nMOV result.color, fragment.color;\nEND",
    ),
];

fn check(subject: &mut Subject<'_>) {
    for stage in &subject.material.stages {
        let Some(program) = &stage.program else {
            continue;
        };
        if let Some(name) = &program.mega_texture {
            if let Err(error) = subject.library.mega_texture(name) {
                subject.report(stage.span, error.of_mega_texture());
            }
            continue;
        }
        check_other_languages(subject, stage, program);
        if subject.library.dialect().runs_glsl()
            && let Some(file) = &program.fragment
        {
            check_glsl(subject, program, file);
        }
        if let Some(file) = &program.glsl {
            check_glsl_keyword(subject, stage, program, file);
        }
        if subject.library.dialect().runs_arb() {
            let vertex = check_arb(subject, program, ShaderStage::Vertex, None);
            check_arb(subject, program, ShaderStage::Fragment, vertex.as_deref());
        }
    }
}

/// Looks for the files of shaders that are not ARB.
fn check_other_languages(subject: &mut Subject<'_>, stage: &Stage, program: &StageProgram) {
    let library = subject.library;
    if let Some(file) = &program.glsl
        && let Some(mut missing) = library.missing_glsl_program(library.files(), file)
    {
        // The place is the whole statement, which a name cannot replace.
        let likely = missing.replacement.take();
        let statements = subject.statements_of(stage);
        let named = statements.filter(|it| it.keyword.key == Key::GlslProgram);
        let change = named.last().and_then(|it| subject.renaming(it, &likely?));
        let missing = subject.repaired(missing, change);
        let statement = subject.last_in(stage, |key| key == Key::GlslProgram);
        subject.report(statement, missing);
    }
    let second = if program.fragment == program.vertex {
        &None
    } else {
        &program.fragment
    };
    for ProgramFile { name: file, span } in program.vertex.iter().chain(second) {
        if let Some(missing) = library.missing_shader(library.files(), file)
            && !subject.is_supplied(file)
        {
            subject.report(*span, missing);
        }
    }
}

/// Reports a finding that lies in a program's text, with the span at which the material names it.
fn report_in_program(subject: &mut Subject<'_>, named_at: Span, finding: Diagnostic) {
    let finding = subject.also(finding.of(&subject.material.name), named_at, "used here");
    subject.findings.push(finding);
}

/// The warning for a uniform or sampler that a GLSL program reads, if the stage does not set it.
fn unset_glsl_input(stage: &StageProgram, name: &str) -> Option<Diagnostic> {
    let numbered = |prefix| name.strip_prefix(prefix)?.parse::<usize>().ok();
    let reads = format!("the program reads `{name}`");
    let unset = |keyword: &str, number: usize| {
        let message = format!("{reads}, but the stage has no `{keyword} {number}`");
        Diagnostic::new(Code::StaleBinding, message).note("it gets what an earlier draw left")
    };
    if let Some(unit) = numbered("u_texture") {
        let is_set = matches!(stage.fragment_maps.get(unit), Some(Some(_)));
        return (!is_set).then(|| unset("fragmentMap", unit));
    }
    if let Some(slot) = numbered("u_localParam") {
        return (slot >= stage.vertex_parms.len()).then(|| unset("vertexParm", slot));
    }
    let mut known = CONVENTIONS.uniforms.iter().map(|uniform| uniform.name);
    if known.any(|known| known == name) || name.starts_with("idmtr_") {
        return None;
    }
    let known = CONVENTIONS.uniforms.iter().map(|uniform| uniform.name);
    let message = format!("{reads}, which the engine does not set");
    let warning = Diagnostic::new(Code::StaleBinding, message).note("it stays 0");
    Some(match closest(name, known) {
        Some(likely) => warning.hint(format!("did you mean `{likely}`?")),
        None => warning,
    })
}

fn check_glsl(subject: &mut Subject<'_>, stage: &StageProgram, file: &ProgramFile) {
    let loaded = subject.library.glsl_program(&file.name);
    // The core game's programs mention inputs that their own settings leave unused.
    let mut shaders = loaded.sources.iter();
    if let Some(program) = &loaded.program
        && subject.is_whole
        && shaders.any(|source| source.origin().layer == 0)
    {
        for name in crate::glsl::names_read(program) {
            if let Some(warning) = unset_glsl_input(stage, name) {
                subject.report(file.span, warning);
            }
        }
    }
    report_glsl(subject, &loaded, file.span);
}

fn check_glsl_keyword(subject: &mut Subject<'_>, stage: &Stage, given: &StageProgram, file: &str) {
    let loaded = subject.library.glsl_program(file);
    report_glsl(subject, &loaded, given.glsl_span);
    if let Some(program) = &loaded.program
        && subject.is_whole
    {
        let mut faults = quake4::missing_samplers(program, given);
        // A `customLighting` stage is off here, and lights give it more.
        if faults.is_empty() && stage.condition != Value::ZERO {
            faults = quake4::unset_inputs(program, given);
        }
        for fault in faults {
            subject.report(fault.span, fault.finding);
        }
    }
}

fn report_glsl(subject: &mut Subject<'_>, loaded: &GlslProgram, named_at: Span) {
    for finding in &loaded.diagnostics {
        if finding.place.is_some() {
            report_in_program(subject, named_at, finding.clone());
        } else if finding.code != Code::BuiltIn {
            subject.report(named_at, finding.clone());
        }
    }
}

/// Checks one of a stage's two programs, and returns it if it compiles.
fn check_arb(
    subject: &mut Subject<'_>,
    stage: &StageProgram,
    kind: ShaderStage,
    vertex: Option<&Program>,
) -> Option<Arc<Program>> {
    let &ProgramFile {
        name: ref file,
        span,
    } = match kind {
        ShaderStage::Vertex => stage.vertex.as_ref()?,
        ShaderStage::Fragment => stage.fragment.as_ref()?,
    };
    let library = subject.library;
    let is_repeat = kind == ShaderStage::Fragment && stage.vertex == stage.fragment;
    match library.program(file, kind) {
        Ok(program) => {
            if program.place.source.origin().layer == 0 {
                for warning in program.warnings(vertex) {
                    report_in_program(subject, span, warning);
                }
            }
            if subject.is_whole {
                check_bindings(subject, stage, &program, span);
            }
            return Some(program);
        }
        Err(AssetError::Program(errors)) => {
            for error in errors {
                let error = error.note("the game draws nothing for the stage");
                report_in_program(subject, span, error);
            }
        }
        Err(_) if is_repeat => {}
        Err(AssetError::Missing(_)) if subject.is_supplied(file) => {}
        Err(AssetError::Missing(_)) => subject.report(span, library.missing_program(file)),
        Err(error) => {
            let error = Diagnostic::new(Code::UnreadableFile, error.to_string());
            subject.report(span, error);
        }
    }
    None
}

/// What a program reads and its stage does not set is the material's fault, so it is placed there.
fn check_bindings(subject: &mut Subject<'_>, stage: &StageProgram, program: &Program, span: Span) {
    for mut warning in engine_binding_warnings(program, Some(stage)) {
        if let Some(read) = warning.place.take() {
            warning = warning.also(read, "the program reads it here");
        }
        let hint = "set it with `vertexParm` or `fragmentMap`, or do not read it";
        subject.report(span, warning.hint(hint));
    }
}
