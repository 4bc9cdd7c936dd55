//! Checks an instruction's operands: registers, swizzles, masks and textures.

use super::bindings::{Checked, Path, TEXTURE_UNITS, failure};
use super::check::{Checker, Symbol};
use super::syntax::{self, Base, Declared, Index, Segment, Word};
use super::{
    Attribute, Destination, Instruction, Opcode, Operand, Output, Register, ShaderStage, Target,
    TextureOperand, TextureUse,
};
use crate::diagnostic::{Span, closest};

fn path<'p, 's>(operand: &'p syntax::Operand<'s>, several: bool) -> Path<'p, 's> {
    let last = if let Base::Name(word) = operand.base {
        word.span
    } else {
        operand.span
    };
    Path {
        rest: &operand.path,
        last,
        several,
    }
}

fn finished(path: &Path<'_, '_>) -> Checked<()> {
    path.rest.first().map_or(Ok(()), |extra| {
        Err(failure(
            extra.span(),
            "this cannot follow here",
            "remove it",
        ))
    })
}

/// The word of an operand that is nothing but a word.
fn bare<'s>(operand: &syntax::Operand<'s>) -> Option<&'s str> {
    if let (Base::Name(word), []) = (&operand.base, &operand.path[..]) {
        Some(word.text)
    } else {
        None
    }
}

impl<'s> Checker<'s> {
    pub fn symbol(&mut self, name: Word<'_>) -> Checked<Symbol> {
        match self.symbols.get(name.text) {
            Some(symbol @ (Symbol::Register(_) | Symbol::Array(_))) => Ok(symbol.clone()),
            found => {
                self.follows = found.is_some();
                let roots = [self.stage.name(), "result", "program", "state"];
                let likely = closest(name.text, self.symbols.keys().copied().chain(roots));
                let hint = likely.map_or(
                    format!("declare it first, for example `TEMP {};`", name.text),
                    |likely| format!("did you mean `{likely}`?"),
                );
                Err(failure(
                    name.span,
                    format!("`{}` is not declared", name.text),
                    hint,
                ))
            }
        }
    }

    /// The registers of a binding or a constant, or `None` if the operand starts with a declared name.
    fn inline(
        &mut self,
        operand: &syntax::Operand<'s>,
        path: &mut Path<'_, 's>,
    ) -> Checked<Option<Vec<Register>>> {
        let register = match operand.base {
            Base::Scalar(number) => Register::Constant([number; 4]),
            Base::Vector(ref numbers) if numbers.len() > 4 => {
                return Err(failure(
                    operand.span,
                    "a constant has at most four components",
                    "remove the rest",
                ));
            }
            Base::Vector(ref numbers) => Register::Constant(std::array::from_fn(|index| {
                numbers.get(index).copied().unwrap_or(f32::from(index == 3))
            })),
            Base::Name(Word {
                text: "program", ..
            }) => return path.program_parameters().map(Some),
            Base::Name(Word { text: "state", .. }) => return path.state(self.stage).map(Some),
            Base::Name(Word { text: "result", .. }) => {
                Register::Output(path.output(self.stage, &self.options)?)
            }
            Base::Name(word) if word.text == self.stage.name() => {
                let attribute = path.attribute(self.stage)?;
                self.claim_slot(attribute, operand.span)?;
                Register::Attribute(attribute)
            }
            Base::Name(_) => return Ok(None),
        };
        Ok(Some(vec![register]))
    }

    /// A vertex program cannot use an attribute under both its conventional and its generic name.
    fn claim_slot(&mut self, attribute: Attribute, span: Span) -> Checked<()> {
        let first = *self.slots[usize::from(attribute.slot())].get_or_insert(attribute);
        if first == attribute {
            return Ok(());
        }
        Err(failure(
            span,
            format!("`vertex.{attribute}` and `vertex.{first}` may be one attribute"),
            "use only one of the two",
        ))
    }

    /// What stands after the `=` of a declaration. At least one register.
    pub fn binding(
        &mut self,
        kind: Declared,
        operand: &syntax::Operand<'s>,
        several: bool,
    ) -> Checked<Vec<Register>> {
        let mut path = path(operand, several);
        let mut registers = self.inline(operand, &mut path)?.unwrap_or_default();
        match (kind, registers.first_mut(), operand.sign) {
            (Declared::Param, Some(Register::Constant(numbers)), Some(sign))
                if matches!(operand.base, Base::Scalar(_)) =>
            {
                *numbers = numbers.map(|number| sign * number)
            }
            (Declared::Param, Some(Register::Constant(_) | Register::Parameter(_)), None)
            | (Declared::Attrib, Some(Register::Attribute(_)), None)
            | (Declared::Output, Some(Register::Output(_)), None) => {}
            _ => {
                let hint = match kind {
                    Declared::Attrib => format!("`ATTRIB` binds something that starts with `{}.`", self.stage),
                    Declared::Output => "`OUTPUT` binds something that starts with `result.`".to_owned(),
                    Declared::Param => {
                        "`PARAM` binds a constant, or something that starts with `program.` or `state.`".to_owned()
                    }
                };
                return Err(failure(operand.span, "this cannot be bound here", hint));
            }
        }
        finished(&path).map(|()| registers)
    }

    fn element(
        &mut self,
        array: u16,
        name: Word<'_>,
        path: &mut Path<'_, 's>,
    ) -> Checked<Register> {
        let [Segment::Index(index, span), ref rest @ ..] = *path.rest else {
            return Err(failure(
                name.span,
                format!("`{}` is an array", name.text),
                "add an index, such as `[0]`",
            ));
        };
        path.rest = rest;
        let count = self.arrays[usize::from(array)].items.len();
        let (address, component, offset) = match index {
            Index::One(index) if (index as usize) < count => {
                return Ok(self.arrays[usize::from(array)].items[index as usize].clone());
            }
            Index::Relative(address, component, offset) => (address, component, offset),
            _ => {
                return Err(failure(
                    span,
                    "this index is out of range",
                    format!("`{}` has the elements 0 to {}", name.text, count - 1),
                ));
            }
        };
        let (Symbol::Register(Register::Address(address)), "x") =
            (self.symbol(address)?, component.text)
        else {
            return Err(failure(
                span,
                "only the `.x` of an address register can be an index",
                "declare one with `ADDRESS` in a vertex program, and load it with `ARL`",
            ));
        };
        // The specification stops at 63. Drivers go further, and programs rely on it.
        let offset = i16::try_from(offset)
            .ok()
            .filter(|offset| (-4096..4096).contains(offset));
        let offset = offset.ok_or_else(|| {
            failure(
                span,
                "this offset is out of range",
                "offsets run from -4096 to 4095",
            )
        })?;
        self.make_relative(array, span)?;
        Ok(Register::Relative {
            array,
            address,
            offset,
        })
    }

    /// No parameter may stand twice in the arrays that are indexed at run time.
    fn make_relative(&mut self, array: u16, span: Span) -> Checked<()> {
        if std::mem::replace(&mut self.arrays[usize::from(array)].is_relative, true) {
            return Ok(());
        }
        let items = self
            .arrays
            .iter()
            .filter(|array| array.is_relative)
            .flat_map(|array| &array.items);
        let mut seen = foldhash::HashSet::default();
        for item in items {
            if let Register::Parameter(parameter) = item {
                if !seen.insert(parameter) {
                    return Err(failure(
                        span,
                        format!(
                            "`{parameter}` is bound twice in arrays that an address register indexes"
                        ),
                        "bind it once",
                    ));
                }
                self.parameters.entry(parameter.clone()).or_insert(span);
            }
        }
        Ok(())
    }

    /// An operand's register, and the swizzle or mask after it.
    fn register(&mut self, operand: &syntax::Operand<'s>) -> Checked<(Register, Option<Word<'s>>)> {
        let mut path = path(operand, false);
        let register = match operand.base {
            Base::Name(name)
                if !matches!(name.text, "program" | "state" | "result")
                    && name.text != self.stage.name() =>
            {
                match self.symbol(name)? {
                    Symbol::Array(array) => self.element(array, name, &mut path)?,
                    Symbol::Register(register) => register,
                    Symbol::Broken => Register::Constant([0.0; 4]),
                }
            }
            _ => self
                .inline(operand, &mut path)?
                .and_then(|mut registers| registers.pop())
                .unwrap_or(Register::Constant([0.0; 4])),
        };
        match *path.rest {
            [Segment::Field(suffix)] => Ok((register, Some(suffix))),
            _ => finished(&path).map(|()| (register, None)),
        }
    }

    /// The components that letters name. They cannot mix `xyzw` with a fragment program's `rgba`.
    fn components(&self, letters: &str) -> Option<smallvec::SmallVec<[u8; 4]>> {
        let sets = ["xyzw", "rgba"]
            .into_iter()
            .take(if self.stage == ShaderStage::Vertex {
                1
            } else {
                2
            });
        sets.into_iter().find_map(|set| {
            letters
                .chars()
                .map(|letter| set.find(letter).map(|index| index as u8))
                .collect()
        })
    }

    pub fn mark_read(&mut self, register: &Register, span: Span) -> Checked<()> {
        match register {
            Register::Attribute(attribute) => _ = self.attributes.entry(*attribute).or_insert(span),
            Register::Parameter(parameter) => {
                _ = self.parameters.entry(parameter.clone()).or_insert(span)
            }
            Register::Output(_) => {
                return Err(failure(
                    span,
                    "a result cannot be read",
                    "keep the value in a `TEMP`",
                ));
            }
            Register::Address(_) => {
                return Err(failure(
                    span,
                    "an address register can only be an index",
                    "use it as in `list[A0.x]`",
                ));
            }
            _ => {}
        }
        Ok(())
    }

    fn source(&mut self, operand: &syntax::Operand<'s>, opcode: Opcode) -> Checked<Operand> {
        let (register, suffix) = self.register(operand)?;
        self.mark_read(&register, operand.span)?;
        let swizzle = match suffix
            .map(|suffix| self.components(suffix.text))
            .as_ref()
            .map(Option::as_deref)
        {
            Some(Some(&[one])) => [one; 4],
            _ if opcode.is_scalar() => {
                return Err(failure(
                    operand.span,
                    format!("`{opcode}` takes a single component"),
                    "add one, such as `.x`",
                ));
            }
            None => [0, 1, 2, 3],
            Some(Some(&[x, y, z, w])) => [x, y, z, w],
            _ => {
                let letters = if self.stage == ShaderStage::Vertex {
                    "xyzw"
                } else {
                    "xyzw, or of rgba"
                };
                let span = suffix.map_or(operand.span, |suffix| suffix.span);
                return Err(failure(
                    span,
                    "this is not a swizzle",
                    format!("a swizzle has one or four letters of {letters}"),
                ));
            }
        };
        Ok(Operand {
            register,
            swizzle,
            negate: [operand.sign == Some(-1.0); 4],
            span: operand.span,
        })
    }

    /// The source of `SWZ`, and its four selectors.
    fn extended_source(&mut self, operands: &[syntax::Operand<'s>]) -> Checked<Operand> {
        let (first, selectors) = (&operands[0], &operands[1..]);
        if first.sign.is_some() || self.register(first)?.1.is_some() {
            return Err(failure(
                first.span,
                "the source of `SWZ` has no sign or swizzle of its own",
                "put them in the four selectors",
            ));
        }
        let mut source = self.source(first, Opcode::Swz)?;
        let mixes_sets = self
            .components(&selectors.iter().filter_map(bare).collect::<String>())
            .is_none();
        for (index, selector) in selectors.iter().enumerate() {
            let letter = bare(selector)
                .filter(|_| !mixes_sets)
                .and_then(|letter| self.components(letter));
            source.negate[index] = selector.sign == Some(-1.0);
            source.swizzle[index] = match (&selector.base, letter.as_deref()) {
                (_, Some(&[component])) => component,
                (Base::Scalar(0.0), _) if selector.path.is_empty() => Operand::ZERO,
                (Base::Scalar(1.0), _) if selector.path.is_empty() => Operand::ONE,
                _ => {
                    return Err(failure(
                        selector.span,
                        "this is not a selector",
                        "each is 0, 1 or a component's letter, with an optional sign, and letters do not mix xyzw with rgba",
                    ));
                }
            };
        }
        Ok(source)
    }

    fn destination(
        &mut self,
        operand: &syntax::Operand<'s>,
        opcode: Opcode,
    ) -> Checked<Destination> {
        let (register, suffix) = self.register(operand)?;
        let components = suffix.map_or(Some([0, 1, 2, 3].into()), |suffix| {
            self.components(suffix.text)
        });
        let Some(components) =
            components.filter(|components| components.is_sorted_by(|a, b| a < b))
        else {
            return Err(failure(
                operand.span,
                "this is not a write mask",
                "a mask names components once each, in the order xyzw",
            ));
        };
        let mask = [0, 1, 2, 3].map(|component| components.contains(&component));
        let (message, hint) = match (&register, opcode == Opcode::Arl) {
            _ if operand.sign.is_some() => ("a destination has no sign", "negate the sources"),
            (Register::Output(Output::Position), _) if self.options.position_invariant => (
                "a position-invariant program cannot write `result.position`",
                "remove this, or the option",
            ),
            (Register::Address(_), true) if components[..] == [0] => {
                return Ok(Destination { register, mask });
            }
            (_, true) => (
                "`ARL` writes the `.x` of an address register",
                "declare one with `ADDRESS`",
            ),
            (Register::Temporary(_) | Register::Output(_), _) => {
                return Ok(Destination { register, mask });
            }
            _ => ("this cannot be written", "write to a `TEMP` or a result"),
        };
        Err(failure(operand.span, message, hint))
    }

    fn texture(
        &mut self,
        unit: &syntax::Operand<'s>,
        target: &syntax::Operand<'s>,
    ) -> Checked<TextureOperand> {
        if !matches!(
            (&unit.base, unit.sign),
            (
                Base::Name(Word {
                    text: "texture",
                    ..
                }),
                None
            )
        ) {
            return Err(failure(
                unit.span,
                "a texture unit is due here",
                "write it like `texture[0]`",
            ));
        }
        let mut path = path(unit, false);
        let index = path.optional_index(TEXTURE_UNITS)?;
        finished(&path)?;
        let named = Target::ALL
            .iter()
            .copied()
            .find(|known| Some(known.name()) == bare(target) && target.sign.is_none());
        let kind = named.ok_or_else(|| {
            failure(
                target.span,
                "this is not a texture target",
                "the targets are 1D, 2D, 3D, CUBE and RECT",
            )
        })?;
        if kind.is_shadow() && !self.options.shadow {
            return Err(failure(
                target.span,
                format!("`{kind}` needs an option"),
                "add `OPTION ARB_fragment_program_shadow;`",
            ));
        }
        let this_use = TextureUse {
            unit: index,
            target: kind,
            span: unit.span,
        };
        let first = self.textures.entry(index).or_insert(this_use).target;
        if first != kind {
            return Err(failure(
                target.span,
                format!("`texture[{index}]` is sampled as {first} above"),
                "one unit has one target; use another unit",
            ));
        }
        Ok(TextureOperand {
            unit: index,
            target: kind,
        })
    }

    pub fn instruction(
        &mut self,
        name: Word<'s>,
        opcode: Opcode,
        saturate: bool,
        operands: &[syntax::Operand<'s>],
    ) -> Checked<Instruction> {
        let (count, form) = match opcode {
            Opcode::Kil => (1, "value"),
            Opcode::Swz => (6, "destination, source, x, -y, 0, 1"),
            _ if opcode.samples() => (4, "destination, coordinates, texture[0], 2D"),
            _ => (
                1 + opcode.sources(),
                &"destination, a, b, c"[..11 + 3 * opcode.sources()],
            ),
        };
        if operands.len() != count {
            let message = format!("`{opcode}` takes {count} operands, not {}", operands.len());
            return Err(failure(
                name.span,
                message,
                format!("write it like `{opcode} {form};`"),
            ));
        }
        let destination = (opcode != Opcode::Kil)
            .then(|| self.destination(&operands[0], opcode))
            .transpose()?;
        let rest = &operands[usize::from(destination.is_some())..];
        let sources = if opcode == Opcode::Swz {
            [self.extended_source(rest)?].into_iter().collect()
        } else {
            rest[..opcode.sources()]
                .iter()
                .map(|operand| self.source(operand, opcode))
                .collect::<Checked<_>>()?
        };
        let texture = opcode
            .samples()
            .then(|| self.texture(&rest[1], &rest[2]))
            .transpose()?;
        Ok(Instruction {
            opcode,
            saturate,
            destination,
            sources,
            texture,
        })
    }
}
