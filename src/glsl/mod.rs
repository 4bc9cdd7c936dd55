//! Desktop GLSL, as a game hands it to its driver, to a [`Program`].
//!
//! naga reads only the GLSL of Vulkan. So a shader is preprocessed and parsed into a syntax tree,
//! and that is written out again with what Vulkan lacks spelled out: one block of uniforms,
//! textures apart from samplers, and numbered inputs and outputs. What one engine adds to the
//! language is in its [`Conventions`], such as those of [`darkmod`].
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
mod macros;
mod parse;
mod preprocess;
mod rewrite;
mod text;
mod types;
mod varyings;
mod wording;

use std::sync::Arc;

pub use conventions::Conventions;
use failure::{Checked, unsupported};
use rewrite::Unit;

use crate::diagnostic::{Diagnostic, Source, Span};
use crate::shader::{PerStage, Program, ShaderStage};

/// The `vec2` uniform that takes OpenGL's clip depth to the renderer's: `z * x + w * y`.
pub(crate) const CLIP_DEPTH: &str = "idmtr_clip_depth";
/// The `vec4` uniform that takes the renderer's fragment position to OpenGL's. The scale and the
/// offset of y are in its x and y, and those of depth in its z and w.
pub(crate) const FRAG_COORD: &str = "idmtr_frag_coord";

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

fn translate(source: &Arc<Source>, stage: ShaderStage) -> Checked<Unit> {
    let preprocessed = preprocess::preprocess(source)?;
    let parsed = parse::parse(source, &preprocessed.tokens)?;
    rewrite::rewrite(&parsed, stage, preprocessed.version)
}

/// Finds the errors of one shader that do not depend on the other of its program.
fn check_alone(unit: &Unit, conventions: &Conventions) -> Checked<()> {
    lower::lower(unit, &link::alone(unit, conventions)?).map(drop)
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
    Program::new(name, [vertex, fragment]).map_err(|error| {
        let place = units.fragment.source.at(Span::default());
        Box::new(unsupported(place, "this program").note(error.to_string()))
    })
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
        let units = PerStage::from_fn(|stage| translate(sources[stage], stage));
        if let (Ok(vertex), Ok(fragment)) = (&units.vertex, &units.fragment) {
            let linked = link_and_lower(name, PerStage { vertex, fragment }, conventions);
            return linked.map_err(|finding| vec![*finding]);
        }
        let findings = units.iter().filter_map(|unit| unit.as_ref().err());
        Err(findings.map(|finding| Diagnostic::clone(finding)).collect())
    })
}

/// The findings of one shader, or of a file to include in one. It need not have a `main`.
pub fn check(
    source: &Arc<Source>,
    stage: ShaderStage,
    conventions: &Conventions,
) -> Vec<Diagnostic> {
    let checked = on_deep_stack(source, || {
        translate(source, stage)
            .and_then(|unit| check_alone(&unit, conventions))
            .map_err(|finding| vec![*finding])
    });
    checked.err().unwrap_or_default()
}
