//! Makes a fragment program draw one of its temporaries.

use super::{Destination, Instruction, Opcode, Operand, Output, Program, Register, ShaderStage};
use crate::files::fingerprint;

impl Program {
    fn set_color(&mut self, register: Register, swizzle: [u8; 4], mask: [bool; 4]) {
        let source = Operand {
            register,
            swizzle,
            negate: [false; 4],
            span: self.place.span,
        };
        self.instructions.push(Instruction {
            opcode: Opcode::Mov,
            saturate: false,
            destination: Some(Destination {
                register: Register::Output(Output::FragmentColor(0)),
                mask,
            }),
            sources: [source].into_iter().collect(),
            texture: None,
        });
    }

    /// Makes its colour the last value of a temporary: x, y and z, or else w as a grey. What is
    /// never written is black. A name that it lacks changes nothing.
    pub(crate) fn show_temporary(&mut self, name: &str, shows_w: bool) {
        let index = self.temporaries.iter().position(|known| known == name);
        let (Some(index), ShaderStage::Fragment) = (index, self.stage) else {
            return;
        };
        let register = Register::Temporary(index as u16);
        let is_written = |component: u8| {
            let mut destinations = self
                .instructions
                .iter()
                .filter_map(|it| it.destination.as_ref());
            destinations.any(|it| it.register == register && it.mask[usize::from(component)])
        };
        let swizzle = if shows_w { [3; 4] } else { [0, 1, 2, 2] };
        let mut mask = swizzle.map(is_written);
        mask[3] = false;

        self.set_color(
            Register::Constant([0.0, 0.0, 0.0, 1.0]),
            [0, 1, 2, 3],
            [true; 4],
        );
        if mask.contains(&true) {
            self.set_color(register, swizzle, mask);
        }
        self.fingerprint ^= fingerprint(format!("{name} {shows_w}").as_bytes());
    }
}
