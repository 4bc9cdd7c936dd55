//! Has naga read and validate the rewritten text of a shader.

use naga::compact::{KeepUnused, compact};
use naga::front::glsl::{Frontend, Options};
use naga::ir::{Block, Module, Statement};

use super::failure::{Checked, over_limit, unsupported};
use super::repair::repair;
use super::rewrite::Unit;
use super::text::Text;
use super::wording::Wording;
use crate::diagnostic::{Place, Span};
use crate::limits;
use crate::shader::{self, ProgramError, ShaderStage};

/// What a function comes to once a driver has put each function in the place of its calls.
#[derive(Clone, Copy, Default)]
struct Size {
    operations: usize,
    branches: usize,
}

impl Size {
    /// Adds a block's branches, and the `sizes` of the functions that it calls.
    fn add(&mut self, block: &Block, sizes: &[Self]) {
        for statement in block {
            match statement {
                Statement::Call { function, .. } => {
                    self.operations += sizes[function.index()].operations;
                    self.branches += sizes[function.index()].branches;
                }
                Statement::Block(inner) => self.add(inner, sizes),
                Statement::If {
                    accept: one,
                    reject: other,
                    ..
                }
                | Statement::Loop {
                    body: one,
                    continuing: other,
                    ..
                } => {
                    self.branches += 1;
                    self.add(one, sizes);
                    self.add(other, sizes);
                }
                Statement::Switch { cases, .. } => {
                    self.branches += cases.len();
                    for case in cases {
                        self.add(&case.body, sizes);
                    }
                }
                _ => {}
            }
        }
    }
}

/// Refuses a valid module that a driver would take too long over. Without a loop, a few functions
/// that each call the next twice would never finish.
fn check_size(module: &Module, whole: impl Fn() -> Place) -> Checked<()> {
    if module.global_variables.len() > limits::GLSL_GLOBALS {
        return Err(over_limit(
            whole(),
            limits::GLSL_GLOBALS,
            "global variables and constants",
        ));
    }
    let functions = module.functions.iter().map(|(_, function)| function);
    let entry_points = module.entry_points.iter().map(|entry| &entry.function);
    let mut sizes = Vec::new();
    for function in functions.chain(entry_points) {
        let mut size = Size {
            operations: 1 + function.expressions.len(),
            branches: 0,
        };
        size.add(&function.body, &sizes);
        if size.operations > limits::GLSL_OPERATIONS {
            let what = "operations, counting each call in full";
            return Err(over_limit(whole(), limits::GLSL_OPERATIONS, what));
        }
        if size.branches > limits::GLSL_BRANCHES {
            let what = "branches and loops, counting each call in full";
            return Err(over_limit(whole(), limits::GLSL_BRANCHES, what));
        }
        sizes.push(size);
    }
    Ok(())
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
    check_size(&module, whole)?;
    for entry_point in &mut module.entry_points {
        entry_point.name = unit.stage.entry_point();
    }
    Ok(module)
}
