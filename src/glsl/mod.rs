//! Desktop GLSL, as a game hands it to its driver, to a [`Program`].
//!
//! naga reads only the GLSL of Vulkan. So a shader is preprocessed and parsed into a syntax tree,
//! and that is written out again with what Vulkan lacks spelled out: one block of uniforms,
//! textures apart from samplers, and numbered inputs and outputs. What one engine adds to the
//! language is in its [`Conventions`], such as those of [`darkmod`] and [`quake4`].
//!
//! Invariant: every finding points into a file that the author wrote, and a program that compiles
//! comes to an end, whatever its loops say.

mod builtins;
mod constant;
mod conventions;
pub mod darkmod;
mod failure;
mod lexer;
mod link;
mod lower;
mod parse;
mod preprocess;
pub mod quake4;
mod repair;
mod rewrite;
mod text;
mod types;
mod varyings;
mod wording;
mod write;

use std::sync::Arc;

use naga::ir::Module;

pub use conventions::Conventions;
use failure::{Checked, unsupported};
pub(crate) use preprocess::integer_expression;
use rewrite::Unit;
use varyings::Varyings;
pub(crate) use write::names_read;
pub use write::{Layout, TextureLayout, UniformLayout, WriteError, write};

use crate::diagnostic::{Diagnostic, Source, Span};
use crate::shader::{Language, PerStage, Program, ShaderStage};

/// The `vec2` uniform that takes OpenGL's clip depth to the renderer's: `z * x + w * y`.
pub(crate) const CLIP_DEPTH: &str = "idmtr_clip_depth";
/// The `vec4` uniform that takes the renderer's fragment position to OpenGL's. The scale and the
/// offset of y are in its x and y, and those of depth in its z and w.
pub(crate) const FRAG_COORD: &str = "idmtr_frag_coord";

/// What a driver takes a shader without `#version` for.
const DEFAULT_VERSION: u16 = 110;
/// What a file is taken for that may be included in a shader.
const USUAL_VERSION: u16 = 330;

/// A syntax tree is dropped by recursion, and can be as deep as the shader has tokens. Only the
/// part of the stack that is used takes memory.
const STACK_BYTES: usize = 128 << 20;

/// Runs a translation on a stack that its limits fit in.
fn on_deep_stack<T: Send>(
    source: &Arc<Source>,
    translate: impl FnOnce() -> Result<T, Vec<Diagnostic>> + Send,
) -> Result<T, Vec<Diagnostic>> {
    let finished = std::thread::scope(|scope| {
        let builder = std::thread::Builder::new().stack_size(STACK_BYTES);
        builder.spawn_scoped(scope, translate).ok()?.join().ok()
    });
    let failed = || unsupported(source.at(Span::default()), "this shader");
    finished.unwrap_or_else(|| Err(vec![*failed()]))
}

/// `assumed` is the version of a text that names none.
fn translate(
    source: &Arc<Source>,
    stage: ShaderStage,
    assumed: u16,
    conventions: &Conventions,
) -> Checked<Unit> {
    let preprocessed = preprocess::preprocess(source, assumed)?;
    let parsed = parse::parse(source, &preprocessed.tokens)?;
    rewrite::rewrite(&parsed, stage, preprocessed.version, conventions)
}

fn program_of(name: &str, modules: [Module; 2], source: &Arc<Source>) -> Checked<Program> {
    let refuse = |cause: String| {
        let place = source.at(Span::default());
        Box::new(unsupported(place, "this program").note(cause))
    };
    let program = Program::new(name, modules).map_err(|error| refuse(error.to_string()))?;
    // naga's writer panics on some modules that its validator passes. Here, that costs one stage.
    for &stage in ShaderStage::ALL {
        write(&program, stage, Language::SpirV).map_err(|error| refuse(error.to_string()))?;
    }
    Ok(program)
}

fn link_and_lower(
    name: &str,
    units: PerStage<&Unit>,
    conventions: &Conventions,
) -> Checked<Program> {
    for unit in units.iter() {
        unit.require_main()?;
    }
    let texts = link::link(units, conventions)?;
    let vertex = lower::lower(units.vertex, &texts.vertex)?;
    let fragment = lower::lower(units.fragment, &texts.fragment)?;
    program_of(name, [vertex, fragment], &units.fragment.source)
}

/// Compiles and links the two shaders of a program, whose includes have been expanded. `name` is
/// for messages.
///
/// If it fails, there is a finding for at least one of the shaders. That is an error if the game's
/// driver would refuse the program too, and a note if only idmtr cannot run it.
pub fn compile(
    name: &str,
    sources: PerStage<&Arc<Source>>,
    conventions: &Conventions,
) -> Result<Program, Vec<Diagnostic>> {
    on_deep_stack(sources.fragment, || {
        let units = PerStage::from_fn(|stage| {
            translate(sources[stage], stage, DEFAULT_VERSION, conventions)
        });
        if let (Ok(vertex), Ok(fragment)) = (&units.vertex, &units.fragment) {
            let linked = link_and_lower(name, PerStage { vertex, fragment }, conventions);
            return linked.map_err(|finding| vec![*finding]);
        }
        let findings = units.iter().filter_map(|unit| unit.as_ref().err());
        Err(findings.map(|finding| Diagnostic::clone(finding)).collect())
    })
}

/// Compiles one shader without the other, in whose place the program has one that does nothing.
/// Every input and output that it declares gets a location.
pub fn compile_alone(
    name: &str,
    source: &Arc<Source>,
    stage: ShaderStage,
    conventions: &Conventions,
) -> Result<Program, Vec<Diagnostic>> {
    let compile = || {
        let unit = translate(source, stage, DEFAULT_VERSION, conventions)?;
        unit.require_main()?;
        let text = link::alone(&unit, &Varyings::of_one(&unit)?, conventions)?;
        program_of(
            name,
            [lower::lower(&unit, &text)?, lower::idle_partner(stage)],
            source,
        )
    };
    on_deep_stack(source, || compile().map_err(|finding| vec![*finding]))
}

/// The findings of one shader that do not depend on the other of its program. It may be a file to
/// include, without a `main` or a version.
pub fn check(
    source: &Arc<Source>,
    stage: ShaderStage,
    conventions: &Conventions,
) -> Vec<Diagnostic> {
    let check = || {
        let unit = translate(source, stage, USUAL_VERSION, conventions)?;
        lower::lower(
            &unit,
            &link::alone(&unit, &Varyings::default(), conventions)?,
        )
    };
    let checked = on_deep_stack(source, || check().map_err(|finding| vec![*finding]));
    checked.err().unwrap_or_default()
}
