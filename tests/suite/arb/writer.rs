//! Writes random valid programs.
//!
//! Operands are kept inside the domains that the specifications define, and those of operations
//! that jump (floor, comparisons, texel choice) are exact inputs, so that rounding cannot explain a
//! difference.

use fastrand::Rng;
use idmtr::arb::Opcode::{self, *};
use idmtr::arb::ShaderStage;
use idmtr::shader::PerStage;

const INSTRUCTIONS: usize = 8;
const XYZW: &[&str] = &["x", "y", "z", "w"];
const RGBA: &[&str] = &["r", "g", "b", "a"];
const CONSTANTS: &[&str] = &[
    "{0.5}",
    "{-1.25, 2}",
    "{1, 0, -0.75}",
    "{0.25, -2, 1.5e0, .5}",
    "half",
];

/// Which registers an operand may be.
#[derive(Clone, Copy)]
enum Values {
    Any,
    /// No temporary, whose value may have been rounded.
    Exact,
}

impl Values {
    fn of(opcode: Opcode) -> Self {
        match opcode {
            Arl | Cmp | Exp | Flr | Frc | Kil | Lit | Log | Sge | Slt => Self::Exact,
            Tex | Txb | Txp => Self::Exact,
            _ => Self::Any,
        }
    }
}

#[derive(Clone, Copy)]
enum Shape {
    Scalar,
    Vector,
}

/// A first source that is within its instruction's domain.
struct Prepared {
    /// The instructions that compute it, in the temporary `u`.
    lines: String,
    source: String,
}

pub struct Writer<'a> {
    pub random: &'a mut Rng,
    pub stage: ShaderStage,
    /// Gets every opcode that is picked.
    pub used: &'a mut Vec<Opcode>,
}

impl Writer<'_> {
    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.random.usize(..choices.len())]
    }

    fn register(&mut self, values: Values) -> String {
        let kinds = match values {
            Values::Exact => 6,
            Values::Any => 12,
        };
        match self.random.u8(..kinds) {
            0 | 1 => self.pick(&["in0", "in1", "other"]).to_owned(),
            2 if self.stage == ShaderStage::Vertex => {
                format!("bank[at.x{}]", self.pick(&["+3", "+4", "+5"]))
            }
            2 | 3 => format!("bank[{}]", self.random.u8(..8)),
            4 => format!("program.env[{}]", self.random.u8(..8)),
            5 => self.pick(CONSTANTS).to_owned(),
            _ => format!("t{}", self.random.u8(..3)),
        }
    }

    fn source(&mut self, shape: Shape, values: Values) -> String {
        let uses_rgba = self.stage == ShaderStage::Fragment && self.random.bool();
        let letters = if uses_rgba { RGBA } else { XYZW };
        let length = match shape {
            Shape::Scalar => 1,
            Shape::Vector => self.pick(&[0, 1, 4, 4]),
        };
        let mut swizzle = String::from(if length == 0 { "" } else { "." });
        for _ in 0..length {
            swizzle += self.pick(letters);
        }
        let sign = self.pick(&["", "", "-", "+"]);
        format!("{sign}{}{swizzle}", self.register(values))
    }

    /// The source of `SWZ`, with its selectors.
    fn extended_swizzle(&mut self) -> String {
        let mut selectors = Vec::new();
        for _ in 0..4 {
            let sign = self.pick(&["", "-", "+"]);
            let selector = self.pick(&["0", "1", "x", "y", "z", "w"]);
            selectors.push(format!("{sign}{selector}"));
        }
        // Mesa packs short constants together, and `SWZ` then reads their neighbours.
        let register = self.pick(&["in0", "t0", "t1", "bank[7]", "{0.25, -2, 1.5, 3}"]);
        format!("{register}, {}", selectors.join(","))
    }

    /// Makes a first source of `any`, for an instruction that cannot take just any.
    fn prepare(&mut self, opcode: Opcode, any: &str) -> Option<Prepared> {
        let positive = format!("ABS u, {any};\nADD u, u, 0.375;\n");
        Some(match opcode {
            Lg2 | Pow => Prepared {
                lines: positive,
                source: "u.y".to_owned(),
            },
            Log | Rcp | Rsq => Prepared {
                lines: positive,
                source: self.pick(&["u.y", "-u.y"]).to_owned(),
            },
            // Mesa takes 0 to the 0 for 0, against the specification, so the exponent is never 0.
            Lit => Prepared {
                lines: format!("MOV u, {any};\nABS u.w, u;\nADD u.w, u, 0.25;\n"),
                source: "u".to_owned(),
            },
            // The offset keeps the coordinates off the borders between texels.
            Tex | Txb | Txp => {
                let w = self.pick(&["1", "2"]);
                let unit = if opcode == Txb { "" } else { "[0]" };
                Prepared {
                    lines: format!("MAD u, {any}, 0.25, 0.5078125;\nMOV u.w, {w};\n"),
                    source: format!("u, texture{unit}, 2D"),
                }
            }
            Swz => Prepared {
                lines: String::new(),
                source: self.extended_swizzle(),
            },
            _ => return None,
        })
    }

    /// An instruction that writes one of the three temporaries.
    fn assignment(&mut self, opcode: Opcode, sources: &[String]) -> String {
        let saturate = match self.stage {
            ShaderStage::Fragment => self.pick(&["", "", "_SAT"]),
            ShaderStage::Vertex => "",
        };
        let target = format!("t{}", self.random.u8(..3));
        let mask = match opcode {
            Scs => self.pick(&[".x", ".y", ".xy"]),
            Xpd => self.pick(&[".xyz", ".xz", ".y"]),
            _ => self.pick(&["", "", ".x", ".w", ".yz", ".xyz", ".xzw"]),
        };
        let mut lines = format!(
            "{opcode}{saturate} {target}{mask}, {};\n",
            sources.join(", ")
        );
        // Values stay small, so that one tolerance fits all.
        if let Pow | Ex2 | Mul | Mad | Dp3 | Dp4 | Dph | Dst | Xpd | Lrp | Lit | Add | Sub = opcode
        {
            lines += &format!("MIN {target}, {target}, 5;\nMAX {target}, {target}, -5;\n");
        }
        lines
    }

    fn instruction(&mut self) -> String {
        let mut opcodes = Opcode::ALL.to_vec();
        opcodes.retain(|opcode| opcode.is_in(self.stage));
        let opcode = self.pick(&opcodes);
        self.used.push(opcode);

        let values = Values::of(opcode);
        let shape = if opcode.is_scalar() {
            Shape::Scalar
        } else {
            Shape::Vector
        };
        let mut sources = Vec::new();
        for _ in 0..opcode.sources() {
            sources.push(self.source(shape, values));
        }
        let any = self.source(Shape::Vector, values);
        if opcode == Arl {
            let sign = self.pick(&["", "-"]);
            return format!("ARL at.x, {sign}in0.{};\n", self.pick(XYZW));
        }
        if opcode == Kil {
            return format!("ADD u, {any}, 1.5;\nKIL u;\n");
        }
        let mut lines = String::new();
        if let Some(prepared) = self.prepare(opcode, &any) {
            lines = prepared.lines;
            sources[0] = prepared.source;
        }
        lines + &self.assignment(opcode, &sources)
    }

    /// All of a program that follows its header. It computes `result` from two sets of coordinates.
    fn body(&mut self, result: &str) -> String {
        let stage = self.stage;
        let mut text = format!(
            "ATTRIB in0 = {stage}.texcoord[0];\n\
             ATTRIB in1 = {stage}.texcoord[1];\n\
             ALIAS other = in1;\n\
             PARAM half = 0.5;\n\
             PARAM bank[] = {{ program.env[0..6], {{1, -2, 0.5, 0}} }};\n\
             OUTPUT out = {result};\n\
             TEMP t0, t1, t2, u;\n"
        );
        if stage == ShaderStage::Vertex {
            text += "ADDRESS at;\nARL at.x, in1.x;\n";
        }
        text += "MOV t0, in0;\nMOV t1, in1;\nMOV t2, bank[1];\n";
        for _ in 0..INSTRUCTIONS {
            text += &self.instruction();
        }
        text + "MAD t0, t1, 0.75, t0;\nMAD out, t2, -0.625, t0;\nEND"
    }

    /// A random program, and the plain one of the other stage.
    pub fn programs(&mut self) -> PerStage<String> {
        const VERTEX_START: &str = "!!ARBvp1.0\nMOV result.position, vertex.position;\n";
        match self.stage {
            ShaderStage::Vertex => PerStage {
                vertex: format!("{VERTEX_START}{}", self.body("result.texcoord[0]")),
                fragment: "!!ARBfp1.0 MOV result.color, fragment.texcoord[0]; END".to_owned(),
            },
            ShaderStage::Fragment => PerStage {
                vertex: format!(
                    "{VERTEX_START}MOV result.texcoord[0], vertex.texcoord[0];\n\
                     MOV result.texcoord[1], vertex.texcoord[1];\nEND"
                ),
                fragment: format!("!!ARBfp1.0\n{}", self.body("result.color")),
            },
        }
    }
}
