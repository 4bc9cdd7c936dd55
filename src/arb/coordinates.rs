//! Tells where a pair of programs samples a texture, if that is a linear function of the vertex.
//!
//! Invariant: whatever is not recognised gives `None`, so an answer holds for any program.

use super::{Attribute, Instruction, Opcode, Operand, Output, Parameter, Program, Register};

/// One component of a varying.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Coordinate {
    Constant(f32),
    /// The dot product of all four components.
    Dot(Attribute, Parameter),
}

/// A flat texture is read at (s / q, t / q).
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Coordinates {
    pub s: Coordinate,
    pub t: Coordinate,
    pub q: Coordinate,
}

impl Operand {
    /// Its register, if that is read as it is.
    fn unchanged(&self) -> Option<&Register> {
        (self.swizzle == [0, 1, 2, 3] && self.negate == [false; 4]).then_some(&self.register)
    }
}

/// What a vertex program leaves in one component of a result.
fn last_written(vertex: &Program, output: Output, component: usize) -> Option<Coordinate> {
    let writes_it = |instruction: &&Instruction| {
        let destination = instruction.destination.as_ref();
        destination.is_some_and(|it| it.register == Register::Output(output) && it.mask[component])
    };
    let instruction = vertex.instructions.iter().rfind(writes_it)?;
    match (instruction.opcode, instruction.sources.as_slice()) {
        (Opcode::Mov, [source]) if !source.negate[component] => {
            let Register::Constant(value) = &source.register else {
                return None;
            };
            let chosen = value.get(usize::from(source.swizzle[component]))?;
            Some(Coordinate::Constant(*chosen))
        }
        (Opcode::Dp4, [left, right]) => match (left.unchanged()?, right.unchanged()?) {
            (Register::Attribute(attribute), Register::Parameter(parameter))
            | (Register::Parameter(parameter), Register::Attribute(attribute)) => {
                Some(Coordinate::Dot(*attribute, parameter.clone()))
            }
            _ => None,
        },
        _ => None,
    }
}

impl Coordinates {
    /// Those of a unit that the fragment program samples once, straight at a varying.
    pub fn of(vertex: &Program, fragment: &Program, unit: u8) -> Option<Self> {
        let reads_unit = |it: &&Instruction| it.texture.is_some_and(|read| read.unit == unit);
        let mut reads = fragment.instructions.iter().filter(reads_unit);
        let (Some(read), None) = (reads.next(), reads.next()) else {
            return None;
        };
        let &Register::Attribute(Attribute::TexCoord(varying)) =
            read.sources.first()?.unchanged()?
        else {
            return None;
        };
        let written = |component| last_written(vertex, Output::TexCoord(varying), component);
        let q = match read.opcode {
            Opcode::Tex => Coordinate::Constant(1.0),
            Opcode::Txp => written(3)?,
            _ => return None,
        };
        Some(Self {
            s: written(0)?,
            t: written(1)?,
            q,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::arb::ShaderStage;
    use crate::diagnostic::{Origin, Source};

    const PLANE: &str = "MOV result.texcoord[1], {0, 0.5, 0, 2};
        DP4 result.texcoord[1].x, vertex.position, program.env[9];";
    const READ: &str = "TXP result.color, fragment.texcoord[1], texture[2], 2D;";

    fn coordinates(vertex: &str, fragment: &str) -> Option<Coordinates> {
        let text = format!(
            "!!ARBvp1.0 OPTION ARB_position_invariant; {vertex} END !!ARBfp1.0 {fragment} END"
        );
        let source = Source::new(Origin::named("a.vfp"), text);
        let program = |stage| Program::parse(&source, stage).unwrap();
        Coordinates::of(
            &program(ShaderStage::Vertex),
            &program(ShaderStage::Fragment),
            2,
        )
    }

    #[test]
    fn each_component_is_what_was_written_last() {
        let expected = Coordinates {
            s: Coordinate::Dot(Attribute::Position, Parameter::Env(9)),
            t: Coordinate::Constant(0.5),
            q: Coordinate::Constant(2.0),
        };
        assert_eq!(coordinates(PLANE, READ), Some(expected));
    }

    #[test]
    fn any_other_arithmetic_gives_no_answer() {
        let scaled = format!("{PLANE} MUL result.texcoord[1].x, vertex.position, 8;");
        assert_eq!(coordinates(&scaled, READ), None);
        assert_eq!(
            coordinates(&PLANE.replace("position,", "position.yxzw,"), READ),
            None
        );
        assert_eq!(coordinates(PLANE, &READ.replace("[1]", "[1].yxzw")), None);
        assert_eq!(coordinates(PLANE, &READ.replace("TXP", "TXB")), None);
        assert_eq!(coordinates(PLANE, &READ.repeat(2)), None);
    }
}
