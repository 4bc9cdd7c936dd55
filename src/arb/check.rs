//! Checks a parsed program against the specifications, statement by statement, and builds its IR.

use std::collections::BTreeMap;

use foldhash::HashMap;

use super::bindings::{Checked, failure};
use super::syntax::{Declared, Operand, Parsed, Statement, Word};
use super::{
    Array, Attribute, AttributeUse, Fog, Instruction, Matrix, MatrixForm, Opcode, Options,
    Parameter, ParameterUse, Program, Register, ShaderStage, TextureUse,
};
use crate::diagnostic::{Code, Diagnostic, Place, Span, closest};
use crate::limits;

/// What a declared name stands for.
#[derive(Clone)]
pub(super) enum Symbol {
    Register(Register),
    Array(u16),
    /// Its declaration had an error, which has been reported.
    Broken,
}

pub(super) struct Checker<'s> {
    pub stage: ShaderStage,
    pub options: Options,
    pub symbols: HashMap<&'s str, Symbol>,
    pub arrays: Vec<Array>,
    pub parameters: BTreeMap<Parameter, Span>,
    pub attributes: BTreeMap<Attribute, Span>,
    /// The name under which each generic slot was first bound.
    pub slots: [Option<Attribute>; 16],
    pub textures: BTreeMap<u8, TextureUse>,
    /// Set by a failure that only follows from an earlier one.
    pub follows: bool,
    instructions: Vec<Instruction>,
    temporaries: Vec<String>,
    names: Vec<(Register, String)>,
    addresses: u8,
    array_items: usize,
    precision: Option<&'s str>,
}

/// Splits `_SAT` off an instruction's name.
fn opcode(word: &str, stage: ShaderStage) -> Option<(Opcode, bool)> {
    let plain = word
        .strip_suffix("_SAT")
        .filter(|plain| stage == ShaderStage::Fragment && *plain != "KIL");
    let opcode = Opcode::ALL
        .iter()
        .copied()
        .find(|opcode| opcode.name() == plain.unwrap_or(word))?;
    opcode.is_in(stage).then_some((opcode, plain.is_some()))
}

fn is_reserved(word: &str, stage: ShaderStage) -> bool {
    let own = if stage == ShaderStage::Vertex {
        word == "vertex"
    } else {
        matches!(word, "fragment" | "texture")
    };
    own || matches!(word, "program" | "result" | "state" | "1D" | "2D" | "3D")
        || opcode(word, stage).is_some()
}

fn over_limit(span: Span, what: &str, limit: usize) -> super::bindings::Failure {
    (
        span,
        Box::new(Diagnostic::new(
            Code::OverLimit,
            format!("a program can have at most {limit} {what}"),
        )),
    )
}

impl<'s> Checker<'s> {
    fn declare(&mut self, name: Word<'s>, symbol: Checked<Symbol>) -> Checked<()> {
        if is_reserved(name.text, self.stage) {
            return Err(failure(
                name.span,
                format!("`{}` is a reserved word", name.text),
                "choose another name",
            ));
        }
        if self.symbols.contains_key(name.text) {
            return Err(failure(
                name.span,
                format!("`{}` is declared twice", name.text),
                "remove one declaration, or rename it",
            ));
        }
        self.symbols.insert(
            name.text,
            symbol.as_ref().map_or(Symbol::Broken, Symbol::clone),
        );
        symbol.map(drop)
    }

    fn option(&mut self, name: Word<'s>) -> Checked<()> {
        const FRAGMENT: [&str; 10] = [
            "ARB_precision_hint_fastest",
            "ARB_precision_hint_nicest",
            "ARB_fragment_program_shadow",
            "ARB_draw_buffers",
            "ATI_draw_buffers",
            "ARB_fragment_coord_origin_upper_left",
            "ARB_fragment_coord_pixel_center_integer",
            "ARB_fog_linear",
            "ARB_fog_exp",
            "ARB_fog_exp2",
        ];
        let known: &[&str] = if self.stage == ShaderStage::Vertex {
            &["ARB_position_invariant"]
        } else {
            &FRAGMENT
        };
        let conflict = || {
            Err(failure(
                name.span,
                format!("`{}` conflicts with an option above", name.text),
                "keep one of them",
            ))
        };
        match name.text {
            text if text.starts_with("NV_") => {
                let message =
                    format!("`{text}` is an NVIDIA extension, which other drivers refuse");
                return Err(failure(
                    name.span,
                    message,
                    "remove the option, and use only instructions of ARB 1.0",
                ));
            }
            text if !known.contains(&text) => {
                let hint = closest(text, known.iter().copied())
                    .map_or(format!("the options are {}", known.join(", ")), |likely| {
                        format!("did you mean `{likely}`?")
                    });
                return Err(failure(
                    name.span,
                    format!("`{text}` is not an option of {} programs", self.stage),
                    hint,
                ));
            }
            "ARB_position_invariant" => self.options.position_invariant = true,
            "ARB_fragment_program_shadow" => self.options.shadow = true,
            "ARB_draw_buffers" | "ATI_draw_buffers" => self.options.draw_buffers = true,
            "ARB_fragment_coord_origin_upper_left" => self.options.origin_upper_left = true,
            "ARB_fragment_coord_pixel_center_integer" => self.options.pixel_center_integer = true,
            text => match Fog::from_name(text) {
                Some(fog) if *self.options.fog.get_or_insert(fog) != fog => return conflict(),
                None if *self.precision.get_or_insert(text) != text => return conflict(),
                _ => {}
            },
        }
        Ok(())
    }

    fn array(
        &mut self,
        name: Word<'s>,
        size: Option<u32>,
        list: &[Operand<'s>],
    ) -> Checked<Symbol> {
        let mut items = Vec::new();
        for item in list {
            items.append(&mut self.binding(Declared::Param, item, true)?);
            if self.array_items + items.len() > limits::ARB_REGISTERS {
                return Err(over_limit(item.span, "parameters", limits::ARB_REGISTERS));
            }
        }
        if let Some(size) = size.filter(|&size| size as usize != items.len()) {
            let message = format!(
                "`{}` is declared with {size} elements, but is given {}",
                name.text,
                items.len()
            );
            return Err(failure(
                name.span,
                message,
                "correct the size, or leave it out: `[]`",
            ));
        }
        self.array_items += items.len();
        self.arrays.push(Array {
            name: name.text.to_owned(),
            items,
            is_relative: false,
        });
        Ok(Symbol::Array(self.arrays.len() as u16 - 1))
    }

    fn statement(&mut self, statement: &Statement<'s>) -> Checked<()> {
        match *statement {
            Statement::Broken => Ok(()),
            Statement::Option(name) if self.symbols.is_empty() && self.instructions.is_empty() => {
                self.option(name)
            }
            Statement::Option(name) => Err(failure(
                name.span,
                "options must come before all other statements",
                "move it to the top",
            )),
            Statement::Temps(ref names) => names.iter().try_for_each(|&name| {
                if self.temporaries.len() >= limits::ARB_REGISTERS {
                    return Err(over_limit(name.span, "temporaries", limits::ARB_REGISTERS));
                }
                self.temporaries.push(name.text.to_owned());
                self.declare(
                    name,
                    Ok(Symbol::Register(Register::Temporary(
                        self.temporaries.len() as u16 - 1,
                    ))),
                )
            }),
            Statement::Addresses(ref names) => names.iter().try_for_each(|&name| {
                if self.addresses >= 2 {
                    return Err(over_limit(name.span, "address registers", 2));
                }
                self.addresses += 1;
                self.declare(
                    name,
                    Ok(Symbol::Register(Register::Address(self.addresses - 1))),
                )
            }),
            Statement::Alias(name, other) => {
                let symbol = self.symbol(other);
                self.declare(name, symbol)
            }
            Statement::Binding(kind, name, ref value) => {
                let register = self
                    .binding(kind, value, false)
                    .map(|mut registers| registers.swap_remove(0));
                self.names.extend(
                    register
                        .iter()
                        .filter(|register| !matches!(register, Register::Constant(_)))
                        .map(|register| (register.clone(), name.text.to_owned())),
                );
                self.declare(name, register.map(Symbol::Register))
            }
            Statement::Array(name, size, ref list) => {
                let array = self.array(name, size, list);
                self.declare(name, array)
            }
            Statement::Instruction(name, _)
                if self.instructions.len() >= limits::ARB_INSTRUCTIONS =>
            {
                Err(over_limit(
                    name.span,
                    "instructions",
                    limits::ARB_INSTRUCTIONS,
                ))
            }
            Statement::Instruction(name, ref operands) => {
                let (opcode, saturate) =
                    opcode(name.text, self.stage).ok_or_else(|| self.unknown_instruction(name))?;
                let instruction = self.instruction(name, opcode, saturate, operands)?;
                self.instructions.push(instruction);
                Ok(())
            }
        }
    }

    fn unknown_instruction(&self, name: Word<'_>) -> super::bindings::Failure {
        let other = if self.stage == ShaderStage::Vertex {
            ShaderStage::Fragment
        } else {
            ShaderStage::Vertex
        };
        let own = Opcode::ALL
            .iter()
            .filter(|opcode| opcode.is_in(self.stage))
            .map(|opcode| opcode.name());
        let hint = if opcode(name.text, other).is_some() || name.text == "ADDRESS" {
            format!("only {other} programs have it")
        } else if opcode(&name.text.to_ascii_uppercase(), self.stage).is_some() {
            "instructions are written in upper case".to_owned()
        } else {
            closest(name.text, own).map_or(
                "it may belong to one of NVIDIA's extensions".to_owned(),
                |likely| format!("did you mean `{likely}`?"),
            )
        };
        failure(
            name.span,
            format!(
                "`{}` is not an instruction of {} programs",
                name.text, self.stage
            ),
            hint,
        )
    }

    /// Records what the options read without naming it.
    fn implied_bindings(&mut self, header: Span) -> Checked<()> {
        let mut implied = Vec::new();
        if self.options.position_invariant {
            implied.extend((0..4).map(|row| {
                Register::Parameter(Parameter::Matrix(Matrix::Mvp, MatrixForm::Plain, row))
            }));
            implied.push(Register::Attribute(
                self.slots[0].unwrap_or(Attribute::Position),
            ));
        }
        if self.options.fog.is_some() {
            implied.extend(
                ["state.fog.color", "state.fog.params"]
                    .map(|name| Register::Parameter(Parameter::State(name.into()))),
            );
            implied.push(Register::Attribute(Attribute::FogCoord));
        }
        implied
            .iter()
            .try_for_each(|register| self.mark_read(register, header))
    }
}

pub(super) fn check(
    parsed: Parsed<'_>,
    stage: ShaderStage,
    place: Place,
) -> Result<Program, Vec<Diagnostic>> {
    let Parsed {
        statements,
        mut errors,
        unread,
        ..
    } = parsed;
    let mut checker = Checker {
        stage,
        options: Options::default(),
        symbols: HashMap::with_capacity_and_hasher(32, Default::default()),
        arrays: Vec::new(),
        parameters: BTreeMap::new(),
        attributes: BTreeMap::new(),
        slots: [None; 16],
        textures: BTreeMap::new(),
        follows: false,
        instructions: Vec::with_capacity(statements.len().min(limits::ARB_INSTRUCTIONS)),
        temporaries: Vec::new(),
        names: Vec::new(),
        addresses: 0,
        array_items: 0,
        precision: None,
    };
    let header = Span {
        end: place.span.start + stage.marker().len() as u32,
        ..place.span
    };
    for statement in statements.iter().map(Some).chain([None]) {
        let result = statement.map_or_else(|| Ok(()), |statement| checker.statement(statement));
        let Err((span, error)) = result.and_then(|()| {
            if statement.is_none() {
                checker.implied_bindings(header)
            } else {
                Ok(())
            }
        }) else {
            continue;
        };
        let at = place.source.at(span);
        let is_limit = error.code == Code::OverLimit;
        // A name from a statement that could not be read may well have been declared there.
        if !std::mem::take(&mut checker.follows)
            && !unread.iter().any(|name| name.as_bytes() == at.text())
        {
            errors.push(error.at(at));
        }
        if is_limit || errors.len() >= limits::ERRORS {
            break;
        }
    }
    if !errors.is_empty() {
        errors.sort_by_key(|error| error.place.as_ref().map(|place| place.span.start));
        return Err(errors);
    }
    let Checker {
        options,
        arrays,
        parameters,
        attributes,
        textures,
        instructions,
        temporaries,
        names,
        ..
    } = checker;
    Ok(Program {
        stage,
        fingerprint: crate::files::fingerprint(place.text()),
        place,
        options,
        parameters: parameters
            .into_iter()
            .map(|(parameter, span)| ParameterUse { parameter, span })
            .collect(),
        attributes: attributes
            .into_iter()
            .map(|(attribute, span)| AttributeUse { attribute, span })
            .collect(),
        textures: textures.into_values().collect(),
        early_end: None,
        instructions,
        arrays,
        temporaries,
        names,
    })
}
