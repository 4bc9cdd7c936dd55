//! Follows undefined values through a program. Mesa reads them as 0, and other drivers do not.
//!
//! Reading one is reported only if it reaches a result, so a wider swizzle than needed stays quiet.

use std::collections::BTreeMap;

use super::ir::W;
use super::{END, Instruction, Opcode, Operand, Output, Program, Register, ShaderStage};
use crate::diagnostic::{Code, Diagnostic, Severity, Span};

/// What an operand reads that may not have been written.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Storage {
    Temporary,
    Varying,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Read {
    span: Span,
    storage: Storage,
}

#[derive(Clone, Copy, PartialEq)]
enum Component {
    Defined,
    Unwritten,
    /// Computed from this component of an operand, which was not written.
    Tainted {
        read: Read,
        component: u8,
    },
}

const UNWRITTEN: [Component; 4] = [Component::Unwritten; 4];

type Outputs = BTreeMap<Output, [Component; 4]>;

/// The state of every register, as a program runs.
struct Trace<'a> {
    /// The results of the vertex program that feeds it, if that is known.
    varyings: Option<&'a Outputs>,
    temporaries: Vec<[Component; 4]>,
    outputs: Outputs,
    /// What has reached `KIL` or an address register.
    used: Vec<Component>,
}

impl<'a> Trace<'a> {
    fn run(program: &Program, varyings: Option<&'a Outputs>) -> Self {
        let mut trace = Self {
            varyings,
            temporaries: vec![UNWRITTEN; program.temporaries.len()],
            outputs: Outputs::new(),
            used: Vec::new(),
        };
        for instruction in &program.instructions {
            trace.step(instruction);
        }
        trace
    }

    fn step(&mut self, instruction: &Instruction) {
        let result: [_; 4] = std::array::from_fn(|component| self.result(instruction, component));
        let destination = instruction.destination.as_ref();
        let target = match destination.map(|destination| &destination.register) {
            Some(Register::Temporary(index)) => &mut self.temporaries[usize::from(*index)],
            Some(Register::Output(output)) => self.outputs.entry(*output).or_insert(UNWRITTEN),
            _ => {
                let written = instruction.written().map(|component| result[component]);
                self.used.extend(written);
                return;
            }
        };
        for component in instruction.written() {
            target[component] = result[component];
        }
    }

    /// One component of an instruction's result, which has the first taint that it depends on.
    fn result(&self, instruction: &Instruction, component: usize) -> Component {
        // The specifications leave these undefined.
        if matches!(
            (instruction.opcode, component),
            (Opcode::Scs, 2 | 3) | (Opcode::Xpd, 3)
        ) {
            return Component::Unwritten;
        }
        for (index, source) in instruction.sources.iter().enumerate() {
            for lane in instruction.reads(index, component) {
                let found = self.read(source, source.swizzle[lane]);
                if found != Component::Defined {
                    return found;
                }
            }
        }
        Component::Defined
    }

    fn read(&self, source: &Operand, component: u8) -> Component {
        if matches!(component, Operand::ZERO | Operand::ONE) {
            return Component::Defined;
        }
        let tainted = |storage| Component::Tainted {
            read: Read {
                span: source.span,
                storage,
            },
            component,
        };
        match source.register {
            Register::Temporary(index) => {
                match self.temporaries[usize::from(index)][usize::from(component)] {
                    Component::Unwritten => tainted(Storage::Temporary),
                    other => other,
                }
            }
            Register::Attribute(attribute) => match attribute.written_as() {
                Some(output) if self.lacks_varying(output, component) => tainted(Storage::Varying),
                _ => Component::Defined,
            },
            _ => Component::Defined,
        }
    }

    /// Whether the vertex program is known not to define a component of one of its results.
    fn lacks_varying(&self, output: Output, component: u8) -> bool {
        // Only the x of the fog coordinate comes from the vertex program.
        if output == Output::FogCoord && component != 0 {
            return false;
        }
        self.varyings.is_some_and(|varyings| {
            let written = varyings.get(&output).unwrap_or(&UNWRITTEN);
            written[usize::from(component)] != Component::Defined
        })
    }

    /// The result that the program has to write, unless it need not.
    fn required_output(&self, program: &Program) -> Option<Output> {
        let main = program.main_output();
        let writes_only_depth =
            self.outputs.contains_key(&Output::Depth) && !self.outputs.contains_key(&main);
        let is_required = !program.options.position_invariant && !writes_only_depth;
        is_required.then_some(main)
    }
}

/// The letters of a set of components.
fn letters(mask: u8) -> String {
    let all = "xyzw".char_indices();
    let members = all.filter(|(index, _)| mask >> index & 1 != 0);
    members.map(|(_, letter)| letter).collect()
}

fn warning(program: &Program, span: Span, message: String) -> Diagnostic {
    Diagnostic::new(Code::UnwrittenRead, message)
        .at(program.place.source.at(span))
        .note("Mesa gives 0 there; other drivers give whatever was left")
}

/// Warns, at the program's `END`, of the components of a result that are never written.
fn missing_result(program: &Program, output: Output, state: [Component; 4]) -> Option<Diagnostic> {
    let mut missing = 0;
    for (index, component) in state.into_iter().enumerate() {
        if component == Component::Unwritten {
            missing |= 1 << index;
        }
    }
    if missing == 0 {
        return None;
    }
    let end = program.place.span.end as usize;
    let span = Span::new(end.saturating_sub(END.len()), end);
    let message = format!("`{output}.{}` is never written", letters(missing));
    let finding = warning(program, span, message).hint("write every component");
    // Most stages never use the alpha that their program gives.
    if program.stage == ShaderStage::Fragment && missing == W {
        return Some(finding.with_severity(Severity::Note));
    }
    Some(finding)
}

fn undefined_read(program: &Program, read: Read, mask: u8) -> Diagnostic {
    let letters = letters(mask);
    match read.storage {
        Storage::Varying => {
            let message = format!("the vertex program does not write the `.{letters}` of this");
            warning(program, read.span, message).hint("write it there, or do not read it here")
        }
        Storage::Temporary => {
            let message = format!("the `.{letters}` of this is read before it is written");
            warning(program, read.span, message).hint("give it a value first")
        }
    }
}

pub(super) fn warnings(program: &Program, fed_by: Option<&Program>) -> Vec<Diagnostic> {
    /// The component of `result.depth` that counts.
    const DEPTH: usize = 2;
    let varyings = match program.stage {
        ShaderStage::Vertex => None,
        ShaderStage::Fragment => fed_by.map(|vertex| Trace::run(vertex, None).outputs),
    };
    let mut trace = Trace::run(program, varyings.as_ref());

    let mut warnings = Vec::new();
    if let Some(output) = trace.required_output(program) {
        let state = trace.outputs.get(&output).copied().unwrap_or(UNWRITTEN);
        warnings.extend(missing_result(program, output, state));
        trace.used.extend(state);
    }
    if let Some(depth) = trace.outputs.get(&Output::Depth) {
        trace.used.push(depth[DEPTH]);
    }

    let mut masks = BTreeMap::new();
    for used in trace.used {
        if let Component::Tainted { read, component } = used {
            *masks.entry(read).or_insert(0) |= 1 << component;
        }
    }
    for (read, mask) in masks {
        warnings.push(undefined_read(program, read, mask));
    }
    warnings
}
