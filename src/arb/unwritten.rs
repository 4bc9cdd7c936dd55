//! Follows undefined values through a program. Mesa reads them as 0, and other drivers do not.
//!
//! Reading one is reported only if it reaches a result, so a wider swizzle than needed stays quiet.

use std::collections::BTreeMap;

use super::{Opcode, Output, Program, Register, ShaderStage};
use crate::diagnostic::{Code, Diagnostic, Span};

#[derive(Clone, Copy, PartialEq)]
enum Component {
    Defined,
    Unwritten,
    /// Computed from this operand's component, which was not written. The flag tells a varying.
    Tainted(Span, u8, bool),
}

type Outputs = BTreeMap<Output, [Component; 4]>;

/// The state of the results at the end, and the taints that reach `KIL` or an address register.
fn trace(program: &Program, varyings: Option<&Outputs>) -> (Outputs, Vec<Component>) {
    let mut temporaries = vec![[Component::Unwritten; 4]; program.temporaries.len()];
    let (mut outputs, mut used) = (Outputs::new(), Vec::new());
    for instruction in &program.instructions {
        let state = |source: &super::Operand, lane: usize| {
            let component = source.swizzle[lane];
            let (found, is_varying) = match (&source.register, varyings) {
                (Register::Temporary(index), _) => (
                    *temporaries[usize::from(*index)].get(usize::from(component))?,
                    false,
                ),
                (Register::Attribute(attribute), Some(varyings)) => {
                    // Only the x of the fog coordinate comes from the vertex program.
                    let output = attribute
                        .written_as()
                        .filter(|&output| output != Output::FogCoord || component == 0)?;
                    let found = *varyings
                        .get(&output)
                        .unwrap_or(&[Component::Unwritten; 4])
                        .get(usize::from(component))?;
                    (
                        if found == Component::Defined {
                            found
                        } else {
                            Component::Unwritten
                        },
                        true,
                    )
                }
                _ => return None,
            };
            Some(if found == Component::Unwritten {
                Component::Tainted(source.span, component, is_varying)
            } else {
                found
            })
        };
        let result = [0, 1, 2, 3].map(|component| {
            let mut read = instruction
                .sources
                .iter()
                .enumerate()
                .flat_map(|(index, source)| {
                    instruction
                        .reads(index, component)
                        .filter_map(move |lane| state(source, lane))
                });
            let is_undefined = matches!(
                (instruction.opcode, component),
                (Opcode::Scs, 2 | 3) | (Opcode::Xpd, 3)
            );
            if is_undefined {
                Component::Unwritten
            } else {
                read.find(|&found| found != Component::Defined)
                    .unwrap_or(Component::Defined)
            }
        });
        let target = match instruction
            .destination
            .as_ref()
            .map(|destination| &destination.register)
        {
            Some(Register::Temporary(index)) => &mut temporaries[usize::from(*index)],
            Some(Register::Output(output)) => {
                outputs.entry(*output).or_insert([Component::Unwritten; 4])
            }
            _ => {
                used.extend(instruction.written().map(|component| result[component]));
                continue;
            }
        };
        instruction
            .written()
            .for_each(|component| target[component] = result[component]);
    }
    (outputs, used)
}

pub(super) fn warnings(program: &Program, fed_by: Option<&Program>) -> Vec<Diagnostic> {
    let varyings = fed_by
        .filter(|_| program.stage == ShaderStage::Fragment)
        .map(|vertex| trace(vertex, None).0);
    let (outputs, mut used) = trace(program, varyings.as_ref());
    let warning = |span, message| {
        Diagnostic::new(Code::UnwrittenRead, message)
            .at(program.place.source.at(span))
            .note("Mesa gives 0 there; other drivers give whatever was left")
    };
    let letters = |mask: u8| {
        "xyzw"
            .chars()
            .enumerate()
            .filter(|(index, _)| mask >> index & 1 != 0)
            .map(|(_, letter)| letter)
            .collect::<String>()
    };
    let mut warnings = Vec::new();
    let main = if program.stage == ShaderStage::Vertex {
        Output::Position
    } else {
        Output::FragmentColor(0)
    };
    let is_optional = program.options.position_invariant
        || (outputs.contains_key(&Output::Depth) && !outputs.contains_key(&main));
    if !is_optional {
        let components = outputs
            .get(&main)
            .copied()
            .unwrap_or([Component::Unwritten; 4]);
        let missing = (0..4)
            .filter(|&index| components[index] == Component::Unwritten)
            .fold(0, |mask, index| mask | 1 << index);
        let end = Span {
            start: program.place.span.end.saturating_sub(3),
            ..program.place.span
        };
        if missing != 0 {
            const ALPHA: u8 = 1 << 3;
            let finding = warning(
                end,
                format!("`{main}.{}` is never written", letters(missing)),
            )
            .hint("write every component");
            // Most stages never use the alpha that their program gives.
            let is_only_alpha = program.stage == ShaderStage::Fragment && missing == ALPHA;
            warnings.push(if is_only_alpha {
                finding.with_severity(crate::diagnostic::Severity::Note)
            } else {
                finding
            });
        }
        used.extend(components);
    }
    used.extend(outputs.get(&Output::Depth).map(|depth| depth[2]));
    let mut reads = BTreeMap::new();
    for component in used {
        if let Component::Tainted(span, lane, is_varying) = component {
            *reads.entry((span, is_varying)).or_insert(0) |= 1 << lane;
        }
    }
    warnings.extend(reads.into_iter().map(|((span, is_varying), mask)| {
        match is_varying {
            true => warning(
                span,
                format!(
                    "the vertex program does not write the `.{}` of this",
                    letters(mask)
                ),
            )
            .hint("write it there, or do not read it here"),
            false => warning(
                span,
                format!(
                    "the `.{}` of this is read before it is written",
                    letters(mask)
                ),
            )
            .hint("give it a value first"),
        }
    }));
    warnings
}
