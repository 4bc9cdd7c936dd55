//! Has naga read and validate the rewritten text of a shader.

use naga::compact::{KeepUnused, compact};
use naga::front::glsl::{Frontend, Options};
use naga::ir::{Block, Function, Module, Statement};

use super::failure::{Checked, over_limit, unsupported};
use super::repair::repair;
use super::rewrite::Unit;
use super::text::Text;
use super::wording::Wording;
use crate::diagnostic::Span;
use crate::limits;
use crate::shader::{self, ProgramError, ShaderStage};

/// The sum of the `sizes` of the functions that a block calls.
fn size_of_calls(block: &Block, sizes: &[usize]) -> usize {
    let of_statement = |statement: &Statement| match statement {
        Statement::Call { function, .. } => sizes[function.index()],
        Statement::Block(inner) => size_of_calls(inner, sizes),
        Statement::If { accept, reject, .. } => {
            size_of_calls(accept, sizes) + size_of_calls(reject, sizes)
        }
        Statement::Loop {
            body, continuing, ..
        } => size_of_calls(body, sizes) + size_of_calls(continuing, sizes),
        Statement::Switch { cases, .. } => cases
            .iter()
            .map(|case| size_of_calls(&case.body, sizes))
            .sum(),
        _ => 0,
    };
    block.iter().map(of_statement).sum()
}

/// Whether a valid module is within the limit once a driver has put each function in the place of
/// its calls. Without a loop, a few functions that each call the next twice would never finish.
fn fits_inlined(module: &Module) -> bool {
    let functions = module.functions.iter().map(|(_, function)| function);
    let entry_points = module.entry_points.iter().map(|entry| &entry.function);
    let mut sizes = Vec::new();
    for Function {
        expressions, body, ..
    } in functions.chain(entry_points)
    {
        let size = 1 + expressions.len() + size_of_calls(body, &sizes);
        if size > limits::GLSL_OPERATIONS {
            return false;
        }
        sizes.push(size);
    }
    true
}

/// A shader of the other stage, which does nothing.
pub(super) fn idle_partner(stage: ShaderStage) -> Module {
    let text = match stage {
        ShaderStage::Vertex => "@fragment fn fragment_main() {}",
        ShaderStage::Fragment => {
            "@vertex fn vertex_main() -> @builtin(position) vec4f { return vec4f(); }"
        }
    };
    naga::front::wgsl::parse_str(text).unwrap_or_default()
}

/// The module has only what its entry point uses.
pub(super) fn lower(unit: &Unit, text: &Text) -> Checked<Module> {
    let wording = Wording { unit, text };
    let whole = || unit.source.at(Span::default());
    let options = Options::from(unit.stage.to_naga());
    let mut module = match Frontend::default().parse(&options, text.as_str()) {
        Ok(module) => module,
        Err(failure) => return Err(wording.front_end(&failure.errors)),
    };
    repair(&mut module, unit.stage);
    match shader::validate(&module) {
        Ok(_) => {}
        Err(ProgramError::Invalid(failure)) => return Err(wording.validator(&module, &failure)),
        Err(_) => return Err(unsupported(whole(), "this shader")),
    }
    compact(&mut module, KeepUnused::No);
    if !fits_inlined(&module) {
        return Err(over_limit(
            whole(),
            limits::GLSL_OPERATIONS,
            "operations, counting each call in full",
        ));
    }
    for entry_point in &mut module.entry_points {
        entry_point.name = unit.stage.entry_point();
    }
    Ok(module)
}
