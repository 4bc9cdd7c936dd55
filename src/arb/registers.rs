//! Resolves an operand to its register: a constant, a binding, a declared name or an element of an
//! array.

use smallvec::smallvec;

use super::bindings::{Context, Path, Registers};
use super::check::{Checker, Symbol};
use super::failure::{Checked, Failure, fail};
use super::syntax::{Base, Declared, Index, Operand, RelativeIndex, Segment, Word};
use super::{Attribute, Register};
use crate::diagnostic::Span;

/// An operand's register, and the swizzle or mask after it.
pub(super) struct Resolved<'s> {
    pub register: Register,
    pub suffix: Option<Word<'s>>,
}

/// What an operand starts with.
enum Start<'s> {
    /// A constant or a binding, which is at least one register.
    Inline(Registers),
    Declared(Word<'s>),
}

/// A vector constant, whose missing components are those of (0, 0, 0, 1).
fn vector_constant(numbers: &[f32], span: Span) -> Checked<Register> {
    let mut vector = [0.0, 0.0, 0.0, 1.0];
    let Some(given) = vector.get_mut(..numbers.len()) else {
        return fail(
            span,
            "a constant has at most four components",
            "remove the rest",
        );
    };
    given.copy_from_slice(numbers);
    Ok(Register::Constant(vector))
}

impl<'s> Checker<'s> {
    pub fn symbol(&self, name: Word<'_>) -> Checked<Symbol> {
        let text = name.text;
        let declared = self.symbols.get(text);
        if let Some(Some(symbol)) = declared {
            return Ok(symbol.clone());
        }
        let roots = [self.stage.name(), "result", "program", "state"];
        let choices = self.symbols.keys().copied().chain(roots);
        let hint = format!("declare it first, for example `TEMP {text};`");
        Err(Failure {
            is_consequence: declared.is_some(),
            ..Failure::misspelt(name, format!("`{text}` is not declared"), choices, hint)
        })
    }

    /// What stands after the `=` of a declaration. At least one register.
    pub fn binding(
        &mut self,
        kind: Declared,
        operand: &Operand<'s>,
        context: Context,
    ) -> Checked<Registers> {
        let mut path = Path::of(operand, context);
        let mut registers = match self.start(operand, &mut path)? {
            Start::Inline(registers) => registers,
            Start::Declared(_) => return Err(self.cannot_bind(kind, operand.span)),
        };
        let is_of_kind = matches!(
            (kind, &registers[0]),
            (
                Declared::Param,
                Register::Constant(_) | Register::Parameter(_)
            ) | (Declared::Attrib, Register::Attribute(_))
                | (Declared::Output, Register::Output(_))
        );
        if !is_of_kind {
            return Err(self.cannot_bind(kind, operand.span));
        }
        // In a declaration, only a number can have a sign.
        if let Some(sign) = operand.sign {
            let Base::Scalar(number) = operand.base else {
                return Err(self.cannot_bind(kind, operand.span));
            };
            registers[0] = Register::Constant([sign.apply(number); 4]);
        }
        path.finish()?;
        Ok(registers)
    }

    fn cannot_bind(&self, kind: Declared, span: Span) -> Failure {
        let hint = match kind {
            Declared::Attrib => &format!(
                "`ATTRIB` binds something that starts with `{}.`",
                self.stage
            ),
            Declared::Output => "`OUTPUT` binds something that starts with `result.`",
            Declared::Param => {
                "`PARAM` binds a constant, or something that starts with `program.` or `state.`"
            }
        };
        Failure::new(span, "this cannot be bound here", hint)
    }

    /// Resolves an operand of an instruction.
    pub fn resolve(&mut self, operand: &Operand<'s>) -> Checked<Resolved<'s>> {
        let mut path = Path::of(operand, Context::Single);
        let register = match self.start(operand, &mut path)? {
            Start::Inline(mut registers) => registers.swap_remove(0),
            Start::Declared(name) => match self.symbol(name)? {
                Symbol::Array(array) => self.element(array, name, &mut path)?,
                Symbol::Register(register) => register,
            },
        };
        let suffix = match *path.rest {
            [Segment::Field(suffix)] => Some(suffix),
            _ => {
                path.finish()?;
                None
            }
        };
        Ok(Resolved { register, suffix })
    }

    /// Takes as much of `path` as belongs to a binding.
    fn start(&mut self, operand: &Operand<'s>, path: &mut Path<'_, 's>) -> Checked<Start<'s>> {
        let registers = match &operand.base {
            Base::Scalar(number) => smallvec![Register::Constant([*number; 4])],
            Base::Vector(numbers) => smallvec![vector_constant(numbers, operand.span)?],
            Base::Name(word) => match word.text {
                "program" => path.program_parameters()?,
                "state" => path.state(self.stage)?,
                "result" => smallvec![Register::Output(path.output(self.stage, &self.options)?)],
                root if root == self.stage.name() => {
                    let attribute = path.attribute(self.stage)?;
                    self.claim_slot(attribute, operand.span)?;
                    smallvec![Register::Attribute(attribute)]
                }
                _ => return Ok(Start::Declared(*word)),
            },
        };
        Ok(Start::Inline(registers))
    }

    /// A vertex program cannot use an attribute under both its conventional and its generic name.
    fn claim_slot(&mut self, attribute: Attribute, span: Span) -> Checked<()> {
        let first = *self.slots[usize::from(attribute.slot())].get_or_insert(attribute);
        if first != attribute {
            let message = format!("`vertex.{attribute}` and `vertex.{first}` may be one attribute");
            return fail(span, message, "use only one of the two");
        }
        Ok(())
    }

    fn element(
        &mut self,
        array: u16,
        name: Word<'_>,
        path: &mut Path<'_, 's>,
    ) -> Checked<Register> {
        let [Segment::Index(index, span), ..] = *path.rest else {
            let message = format!("`{}` is an array", name.text);
            return fail(name.span, message, "add an index, such as `[0]`");
        };
        path.advance();
        let items = &self.arrays[usize::from(array)].items;
        match index {
            Index::One(index) if let Some(item) = items.get(index as usize) => Ok(item.clone()),
            Index::Relative(index) => self.relative_element(array, index, span),
            _ => {
                let hint = format!("`{}` has the elements 0 to {}", name.text, items.len() - 1);
                fail(span, "this index is out of range", hint)
            }
        }
    }

    fn relative_element(
        &mut self,
        array: u16,
        index: RelativeIndex<'_>,
        span: Span,
    ) -> Checked<Register> {
        /// The specification stops at 63. Drivers go further, and programs rely on it.
        const OFFSETS: std::ops::RangeInclusive<i64> = -4096..=4095;
        let address = match self.symbol(index.address)? {
            Symbol::Register(Register::Address(address)) if index.component.text == "x" => address,
            _ => {
                let hint = "declare one with `ADDRESS` in a vertex program, and load it with `ARL`";
                return fail(
                    span,
                    "only the `.x` of an address register can be an index",
                    hint,
                );
            }
        };
        if !OFFSETS.contains(&index.offset) {
            let hint = format!("offsets run from {} to {}", OFFSETS.start(), OFFSETS.end());
            return fail(span, "this offset is out of range", hint);
        }
        self.make_relative(array, span)?;
        Ok(Register::Relative {
            array,
            address,
            offset: index.offset as i16,
        })
    }

    /// No parameter may stand twice in the arrays that are indexed at run time, and all of them
    /// count as read.
    fn make_relative(&mut self, array: u16, span: Span) -> Checked<()> {
        let array = &mut self.arrays[usize::from(array)];
        if array.is_relative {
            return Ok(());
        }
        array.is_relative = true;
        let relative = self.arrays.iter().filter(|array| array.is_relative);
        let mut seen = foldhash::HashSet::default();
        for item in relative.flat_map(|array| &array.items) {
            let Register::Parameter(parameter) = item else {
                continue;
            };
            if !seen.insert(parameter) {
                let message = format!(
                    "`{parameter}` is bound twice in arrays that an address register indexes"
                );
                return fail(span, message, "bind it once");
            }
            self.parameters.entry(parameter.clone()).or_insert(span);
        }
        Ok(())
    }
}
