//! Checks an instruction's operands: their number, swizzles, masks and textures.

use smallvec::SmallVec;

use super::bindings::{Context, Path, TEXTURE_UNITS};
use super::check::{Checker, Mnemonic};
use super::failure::{Checked, fail};
use super::registers::Resolved;
use super::syntax::{self, Base};
use super::{
    Destination, Instruction, Opcode, Operand, Output, Register, ShaderStage, Target,
    TextureOperand, TextureUse,
};
use crate::diagnostic::Span;

const XYZW: [u8; 4] = [0, 1, 2, 3];

/// The components that letters name. They cannot mix `xyzw` with a fragment program's `rgba`.
fn components(letters: &str, stage: ShaderStage) -> Option<SmallVec<[u8; 4]>> {
    let in_set = |set: &str| {
        let index = |letter| set.find(letter).map(|index| index as u8);
        letters.chars().map(index).collect::<Option<_>>()
    };
    match stage {
        ShaderStage::Vertex => in_set("xyzw"),
        ShaderStage::Fragment => in_set("xyzw").or_else(|| in_set("rgba")),
    }
}

/// An instruction's operands, as an example names them.
fn operand_names(opcode: Opcode) -> &'static [&'static str] {
    match opcode {
        Opcode::Kil => &["value"],
        Opcode::Swz => &["destination", "source", "x", "-y", "0", "1"],
        _ if opcode.samples() => &["destination", "coordinates", "texture[0]", "2D"],
        _ => &["destination", "a", "b", "c"][..1 + opcode.sources()],
    }
}

/// The component or constant that one of the last four operands of `SWZ` picks.
fn selector(operand: &syntax::Operand<'_>, stage: ShaderStage) -> Option<u8> {
    if !operand.path.is_empty() {
        return None;
    }
    match operand.base {
        Base::Scalar(0.0) => Some(Operand::ZERO),
        Base::Scalar(1.0) => Some(Operand::ONE),
        Base::Name(letter) if letter.text.len() == 1 => Some(components(letter.text, stage)?[0]),
        _ => None,
    }
}

impl<'s> Checker<'s> {
    pub fn instruction(
        &mut self,
        mnemonic: Mnemonic,
        name: Span,
        operands: &[syntax::Operand<'s>],
    ) -> Checked<Instruction> {
        let opcode = mnemonic.opcode;
        let names = operand_names(opcode);
        if operands.len() != names.len() {
            let message = format!(
                "`{opcode}` takes {} operands, not {}",
                names.len(),
                operands.len()
            );
            return fail(
                name,
                message,
                format!("write it like `{opcode} {};`", names.join(", ")),
            );
        }

        let mut instruction = Instruction {
            opcode,
            saturate: mnemonic.saturate,
            destination: None,
            sources: SmallVec::new(),
            texture: None,
        };
        let mut rest = operands;
        if opcode != Opcode::Kil {
            instruction.destination = Some(self.destination(&rest[0], opcode)?);
            rest = &rest[1..];
        }
        if opcode == Opcode::Swz {
            instruction
                .sources
                .push(self.extended_source(&rest[0], &rest[1..])?);
        } else {
            for operand in &rest[..opcode.sources()] {
                instruction.sources.push(self.source(operand, opcode)?);
            }
        }
        if opcode.samples() {
            instruction.texture = Some(self.texture(&rest[1], &rest[2])?);
        }
        Ok(instruction)
    }

    fn mark_read(&mut self, register: &Register, span: Span) -> Checked<()> {
        match register {
            Register::Attribute(attribute) => {
                self.attributes.entry(*attribute).or_insert(span);
            }
            Register::Parameter(parameter) => {
                self.parameters.entry(parameter.clone()).or_insert(span);
            }
            Register::Output(_) => {
                return fail(
                    span,
                    "a result cannot be read",
                    "keep the value in a `TEMP`",
                );
            }
            Register::Address(_) => {
                let message = "an address register can only be an index";
                return fail(span, message, "use it as in `list[A0.x]`");
            }
            Register::Temporary(_) | Register::Constant(_) | Register::Relative { .. } => {}
        }
        Ok(())
    }

    fn source(&mut self, operand: &syntax::Operand<'s>, opcode: Opcode) -> Checked<Operand> {
        let Resolved { register, suffix } = self.resolve(operand)?;
        self.mark_read(&register, operand.span)?;
        let named = suffix.and_then(|suffix| components(suffix.text, self.stage));
        let swizzle = match (suffix, named.as_deref()) {
            (_, Some(&[one])) => [one; 4],
            _ if opcode.is_scalar() => {
                let message = format!("`{opcode}` takes a single component");
                return fail(operand.span, message, "add one, such as `.x`");
            }
            (_, Some(&[x, y, z, w])) => [x, y, z, w],
            (None, _) => XYZW,
            (Some(suffix), _) => {
                let letters = match self.stage {
                    ShaderStage::Vertex => "xyzw",
                    ShaderStage::Fragment => "xyzw, or of rgba",
                };
                let hint = format!("a swizzle has one or four letters of {letters}");
                return fail(suffix.span, "this is not a swizzle", hint);
            }
        };
        Ok(Operand {
            register,
            swizzle,
            negate: [operand.is_negated(); 4],
            span: operand.span,
        })
    }

    /// The source of `SWZ`, with its four selectors.
    fn extended_source(
        &mut self,
        operand: &syntax::Operand<'s>,
        selectors: &[syntax::Operand<'s>],
    ) -> Checked<Operand> {
        if operand.sign.is_some() || self.resolve(operand)?.suffix.is_some() {
            let message = "the source of `SWZ` has no sign or swizzle of its own";
            return fail(operand.span, message, "put them in the four selectors");
        }
        let mut source = self.source(operand, Opcode::Swz)?;
        let letters: String = selectors
            .iter()
            .filter_map(syntax::Operand::as_word)
            .collect();
        let are_of_one_set = components(&letters, self.stage).is_some();
        for (lane, operand) in selectors.iter().enumerate() {
            let is_allowed = are_of_one_set || operand.as_word().is_none();
            source.swizzle[lane] = match selector(operand, self.stage) {
                Some(picked) if is_allowed => picked,
                _ => {
                    let hint = "each is 0, 1 or a component's letter, with an optional sign, and \
                                letters do not mix xyzw with rgba";
                    return fail(operand.span, "this is not a selector", hint);
                }
            };
            source.negate[lane] = operand.is_negated();
        }
        Ok(source)
    }

    fn destination(
        &mut self,
        operand: &syntax::Operand<'s>,
        opcode: Opcode,
    ) -> Checked<Destination> {
        const ONLY_X: [bool; 4] = [true, false, false, false];
        let span = operand.span;
        let Resolved { register, suffix } = self.resolve(operand)?;
        let mask = match suffix.map(|suffix| components(suffix.text, self.stage)) {
            None => [true; 4],
            Some(Some(named)) if named.is_sorted_by(|a, b| a < b) => {
                XYZW.map(|component| named.contains(&component))
            }
            Some(_) => {
                let hint = "a mask names components once each, in the order xyzw";
                return fail(span, "this is not a write mask", hint);
            }
        };
        if operand.sign.is_some() {
            return fail(span, "a destination has no sign", "negate the sources");
        }
        if self.options.position_invariant && register == Register::Output(Output::Position) {
            let message = "a position-invariant program cannot write `result.position`";
            return fail(span, message, "remove this, or the option");
        }
        if opcode == Opcode::Arl {
            if !matches!(register, Register::Address(_)) || mask != ONLY_X {
                let message = "`ARL` writes the `.x` of an address register";
                return fail(span, message, "declare one with `ADDRESS`");
            }
        } else if !matches!(register, Register::Temporary(_) | Register::Output(_)) {
            return fail(
                span,
                "this cannot be written",
                "write to a `TEMP` or a result",
            );
        }
        Ok(Destination { register, mask })
    }

    fn texture(
        &mut self,
        unit: &syntax::Operand<'s>,
        target: &syntax::Operand<'s>,
    ) -> Checked<TextureOperand> {
        let this_use = TextureUse {
            unit: texture_unit(unit)?,
            target: self.texture_target(target)?,
            span: unit.span,
        };
        let first_use = self.textures.entry(this_use.unit).or_insert(this_use);
        if first_use.target != this_use.target {
            let message = format!(
                "`texture[{}]` is sampled as {} above",
                first_use.unit, first_use.target
            );
            return fail(
                target.span,
                message,
                "one unit has one target; use another unit",
            );
        }
        Ok(TextureOperand {
            unit: this_use.unit,
            target: this_use.target,
        })
    }

    fn texture_target(&self, operand: &syntax::Operand<'s>) -> Checked<Target> {
        let is_named = |target: &&Target| operand.as_word() == Some(target.name());
        let (Some(&target), None) = (Target::ALL.iter().find(is_named), operand.sign) else {
            let hint = "the targets are 1D, 2D, 3D, CUBE and RECT";
            return fail(operand.span, "this is not a texture target", hint);
        };
        if target.is_shadow() && !self.options.shadow {
            let hint = "add `OPTION ARB_fragment_program_shadow;`";
            return fail(operand.span, format!("`{target}` needs an option"), hint);
        }
        Ok(target)
    }
}

fn texture_unit(operand: &syntax::Operand<'_>) -> Checked<u8> {
    let is_texture = matches!(operand.base, Base::Name(word) if word.text == "texture");
    if !is_texture || operand.sign.is_some() {
        return fail(
            operand.span,
            "expected a texture unit, such as `texture[0]`",
            "write it like `texture[0]`",
        );
    }
    let mut path = Path::of(operand, Context::Single);
    let unit = path.optional_index(TEXTURE_UNITS)?;
    path.finish()?;
    Ok(unit)
}
