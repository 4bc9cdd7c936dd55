//! Checks a parsed program against the specifications, statement by statement, and builds its IR.

use std::collections::BTreeMap;

use foldhash::{HashMap, HashMapExt};

use super::bindings::{Context, GENERIC_ATTRIBUTES};
use super::engine::slot;
use super::failure::{Checked, Failure, fail};
use super::ir::ADDRESS_REGISTERS;
use super::parse::Parsed;
use super::syntax::{Declared, Operand, Statement, Word};
use super::{
    Array, Attribute, AttributeUse, Instruction, Opcode, Options, Parameter, ParameterUse, Program,
    Register, ShaderStage, TextureUse,
};
use crate::diagnostic::{Code, Diagnostic, Place, Span};
use crate::limits;

/// What a declared name stands for.
#[derive(Clone)]
pub(super) enum Symbol {
    Register(Register),
    /// An index into [`Checker::arrays`].
    Array(u16),
}

pub(super) struct Checker<'s> {
    pub stage: ShaderStage,
    pub options: Options,
    pub precision_hint: Option<&'s str>,
    /// A name whose declaration had an error has no symbol.
    pub symbols: HashMap<&'s str, Option<Symbol>>,
    pub arrays: Vec<Array>,
    /// What is read, with the first place where it is.
    pub parameters: BTreeMap<Parameter, Span>,
    pub attributes: BTreeMap<Attribute, Span>,
    pub textures: BTreeMap<u8, TextureUse>,
    /// The name under which each generic slot was first bound.
    pub slots: [Option<Attribute>; GENERIC_ATTRIBUTES as usize],
    instructions: Vec<Instruction>,
    temporaries: Vec<String>,
    names: Vec<(Register, String)>,
    addresses: u8,
    array_items: usize,
}

/// What an instruction's name says.
#[derive(Clone, Copy)]
pub(super) struct Mnemonic {
    pub opcode: Opcode,
    /// Whether it ends in `_SAT`.
    pub saturate: bool,
}

impl Mnemonic {
    fn parse(word: &str, stage: ShaderStage) -> Option<Self> {
        let name = word.strip_suffix("_SAT").unwrap_or(word);
        let saturate = name.len() < word.len();
        let opcode = *Opcode::ALL.iter().find(|opcode| opcode.name() == name)?;
        let can_saturate = stage == ShaderStage::Fragment && opcode != Opcode::Kil;
        let is_valid = opcode.is_in(stage) && (can_saturate || !saturate);
        is_valid.then_some(Self { opcode, saturate })
    }
}

fn is_reserved(word: &str, stage: ShaderStage) -> bool {
    match word {
        "program" | "result" | "state" | "1D" | "2D" | "3D" => true,
        "vertex" => stage == ShaderStage::Vertex,
        "fragment" | "texture" => stage == ShaderStage::Fragment,
        _ => Mnemonic::parse(word, stage).is_some(),
    }
}

fn unknown_instruction(name: Word<'_>, stage: ShaderStage) -> Failure {
    let other = match stage {
        ShaderStage::Vertex => ShaderStage::Fragment,
        ShaderStage::Fragment => ShaderStage::Vertex,
    };
    let message = format!("`{}` is not an instruction of {stage} programs", name.text);
    let upper = name.text.to_ascii_uppercase();
    if Mnemonic::parse(name.text, other).is_some() || name.text == "ADDRESS" {
        Failure::new(name.span, message, format!("only {other} programs have it"))
    } else if Mnemonic::parse(&upper, stage).is_some() {
        Failure::fixed(
            name.span,
            message,
            "instructions are written in upper case",
            upper,
        )
    } else {
        let own = Opcode::ALL.iter().filter(|opcode| opcode.is_in(stage));
        let hint = "it may belong to one of NVIDIA's extensions";
        Failure::misspelt(name, message, own.map(|opcode| opcode.name()), hint)
    }
}

impl<'s> Checker<'s> {
    fn new(stage: ShaderStage, statements: usize) -> Self {
        /// Enough for the programs that games ship.
        const USUAL_SYMBOLS: usize = 32;
        Self {
            stage,
            options: Options::default(),
            precision_hint: None,
            symbols: HashMap::with_capacity(USUAL_SYMBOLS),
            arrays: Vec::new(),
            parameters: BTreeMap::new(),
            attributes: BTreeMap::new(),
            textures: BTreeMap::new(),
            slots: Default::default(),
            instructions: Vec::with_capacity(statements.min(limits::ARB_INSTRUCTIONS)),
            temporaries: Vec::new(),
            names: Vec::new(),
            addresses: 0,
            array_items: 0,
        }
    }

    fn statement(&mut self, statement: &Statement<'s>) -> Checked<()> {
        match statement {
            Statement::Broken => {}
            Statement::Option(name) => {
                if !self.symbols.is_empty() || !self.instructions.is_empty() {
                    let message = "options must come before all other statements";
                    return fail(name.span, message, "move it to the top");
                }
                self.option(*name)?;
            }
            Statement::Temps(names) => {
                for &name in names {
                    self.declare_temporary(name)?;
                }
            }
            Statement::Addresses(names) => {
                for &name in names {
                    self.declare_address(name)?;
                }
            }
            Statement::Alias { name, target } => self.declare(*name, self.symbol(*target))?,
            Statement::Binding { kind, name, value } => {
                let symbol = self.named_binding(*kind, *name, value);
                self.declare(*name, symbol)?;
            }
            Statement::Array { name, size, items } => {
                let symbol = self.array(*name, *size, items);
                self.declare(*name, symbol)?;
            }
            Statement::Instruction { name, operands } => self.add_instruction(*name, operands)?,
        }
        Ok(())
    }

    /// Declares a name even if its value has failed, so that its uses are not reported too.
    fn declare(&mut self, name: Word<'s>, symbol: Checked<Symbol>) -> Checked<()> {
        let Word { text, span } = name;
        if is_reserved(text, self.stage) {
            return fail(
                span,
                format!("`{text}` is a reserved word"),
                "choose another name",
            );
        }
        if self.symbols.contains_key(text) {
            let hint = "remove one declaration, or rename it";
            return fail(span, format!("`{text}` is declared twice"), hint);
        }
        self.symbols.insert(text, symbol.as_ref().ok().cloned());
        symbol.map(drop)
    }

    fn declare_temporary(&mut self, name: Word<'s>) -> Checked<()> {
        let index = self.temporaries.len();
        if index >= limits::ARB_REGISTERS {
            return Err(Failure::over_limit(
                name.span,
                "temporaries",
                limits::ARB_REGISTERS,
            ));
        }
        self.temporaries.push(name.text.to_owned());
        let register = Register::Temporary(index as u16);
        self.declare(name, Ok(Symbol::Register(register)))
    }

    fn declare_address(&mut self, name: Word<'s>) -> Checked<()> {
        if self.addresses >= ADDRESS_REGISTERS {
            let limit = ADDRESS_REGISTERS.into();
            return Err(Failure::over_limit(name.span, "address registers", limit));
        }
        let register = Register::Address(self.addresses);
        self.addresses += 1;
        self.declare(name, Ok(Symbol::Register(register)))
    }

    fn named_binding(
        &mut self,
        kind: Declared,
        name: Word<'s>,
        value: &Operand<'s>,
    ) -> Checked<Symbol> {
        let register = self.binding(kind, value, Context::Single)?.swap_remove(0);
        if !matches!(register, Register::Constant(_)) {
            self.names.push((register.clone(), name.text.to_owned()));
        }
        Ok(Symbol::Register(register))
    }

    fn array(
        &mut self,
        name: Word<'s>,
        size: Option<u32>,
        list: &[Operand<'s>],
    ) -> Checked<Symbol> {
        let mut items = Vec::new();
        for item in list {
            items.extend(self.binding(Declared::Param, item, Context::List)?);
            if self.array_items + items.len() > limits::ARB_REGISTERS {
                return Err(Failure::over_limit(
                    item.span,
                    "parameters",
                    limits::ARB_REGISTERS,
                ));
            }
        }
        if let Some(size) = size
            && size as usize != items.len()
        {
            let message = format!(
                "`{}` is declared with {size} elements, but is given {}",
                name.text,
                items.len()
            );
            return fail(
                name.span,
                message,
                "correct the size, or leave it out: `[]`",
            );
        }
        let index = self.arrays.len() as u16;
        self.array_items += items.len();
        self.arrays.push(Array {
            name: name.text.to_owned(),
            items,
            is_relative: false,
        });
        Ok(Symbol::Array(index))
    }

    fn add_instruction(&mut self, name: Word<'s>, operands: &[Operand<'s>]) -> Checked<()> {
        if self.instructions.len() >= limits::ARB_INSTRUCTIONS {
            return Err(Failure::over_limit(
                name.span,
                "instructions",
                limits::ARB_INSTRUCTIONS,
            ));
        }
        let Some(mnemonic) = Mnemonic::parse(name.text, self.stage) else {
            return Err(unknown_instruction(name, self.stage));
        };
        let instruction = self.instruction(mnemonic, name.span, operands)?;
        self.instructions.push(instruction);
        Ok(())
    }

    /// Records what the options read without naming it, as a use at the program's header.
    fn read_implied_bindings(&mut self, header: Span) {
        if self.options.position_invariant {
            for row in (0..4).map(Parameter::mvp_row) {
                self.parameters.entry(row).or_insert(header);
            }
            let position = self.slots[usize::from(slot::POSITION)].unwrap_or(Attribute::Position);
            self.attributes.entry(position).or_insert(header);
        }
        if self.options.fog.is_some() {
            for state in [Parameter::fog_color(), Parameter::fog_params()] {
                self.parameters.entry(state).or_insert(header);
            }
            self.attributes.entry(Attribute::FogCoord).or_insert(header);
        }
    }

    fn finish(mut self, place: Place) -> Program {
        let start = place.span.start as usize;
        self.read_implied_bindings(Span::new(start, start + self.stage.marker().len()));
        let parameter_use = |(parameter, span)| ParameterUse { parameter, span };
        let attribute_use = |(attribute, span)| AttributeUse { attribute, span };
        Program {
            stage: self.stage,
            fingerprint: crate::files::fingerprint(place.text()),
            place,
            options: self.options,
            parameters: self.parameters.into_iter().map(parameter_use).collect(),
            attributes: self.attributes.into_iter().map(attribute_use).collect(),
            textures: self.textures.into_values().collect(),
            early_end: None,
            instructions: self.instructions,
            arrays: self.arrays,
            temporaries: self.temporaries,
            names: self.names,
        }
    }
}

pub(super) fn check(
    parsed: Parsed<'_>,
    stage: ShaderStage,
    place: Place,
) -> Result<Program, Vec<Diagnostic>> {
    /// Failures that follow from others are not reported, but each costs a search for a likely
    /// name. Checking stops after so many failures of either kind.
    const MOST_FAILURES: usize = 10 * limits::ERRORS;
    let mut failures = 0;
    let mut errors = parsed.errors;
    let mut checker = Checker::new(stage, parsed.statements.len());
    for statement in &parsed.statements {
        let Err(failure) = checker.statement(statement) else {
            continue;
        };
        let at = place.source.at(failure.span);
        let is_over_limit = failure.diagnostic.code == Code::OverLimit;
        // A name from a statement that could not be read may well have been declared there.
        let is_unread = parsed
            .unread
            .iter()
            .any(|name| name.as_bytes() == at.text());
        if !failure.is_consequence && !is_unread {
            errors.push(failure.diagnostic.at(at));
        }
        failures += 1;
        if is_over_limit || errors.len() >= limits::ERRORS || failures >= MOST_FAILURES {
            break;
        }
    }
    if !errors.is_empty() {
        errors.sort_by_key(|error| error.place.as_ref().map(|place| place.span.start));
        return Err(errors);
    }
    Ok(checker.finish(place))
}
