//! Random valid programs, through Mesa and through our translation.
//!
//! Operands are kept inside the domains that the specifications define, and those of operations that jump
//! (floor, comparisons, texel choice) are exact inputs, so that rounding cannot explain a difference.

use fastrand::Rng;
use idmtr::arb::{Opcode, Parameter, ShaderStage};
use idmtr::gpu::wgpu::TextureFormat;

use super::device::{Draw, Screen, Vertex, texture};
use super::mesa::Mesa;
use super::parse;
use crate::support::*;

/// Each program meets this many sets of inputs, one in each pixel.
const WIDTH: usize = 16;
const KILLED: f32 = -77.0;

struct Writer {
    random: Rng,
    stage: ShaderStage,
    used: Vec<Opcode>,
}

impl Writer {
    fn pick<'a>(&mut self, words: &[&'a str]) -> &'a str {
        words[self.random.usize(..words.len())]
    }

    fn register(&mut self, is_exact: bool) -> String {
        let relative = self.stage == ShaderStage::Vertex;
        match self.random.u8(..if is_exact { 6 } else { 12 }) {
            0 | 1 => self.pick(&["in0", "in1", "other"]).to_owned(),
            2 if relative => format!("bank[at.x{}]", self.pick(&["+3", "+4", "+5"])),
            2 | 3 => format!("bank[{}]", self.random.u8(..8)),
            4 => format!("program.env[{}]", self.random.u8(..8)),
            5 => self
                .pick(&[
                    "{0.5}",
                    "{-1.25, 2}",
                    "{1, 0, -0.75}",
                    "{0.25, -2, 1.5e0, .5}",
                    "half",
                ])
                .to_owned(),
            _ => format!("t{}", self.random.u8(..3)),
        }
    }

    fn source(&mut self, is_scalar: bool, is_exact: bool) -> String {
        let letters = if self.stage == ShaderStage::Fragment && self.random.bool() {
            ["r", "g", "b", "a"]
        } else {
            ["x", "y", "z", "w"]
        };
        let length = if is_scalar {
            1
        } else {
            [0, 1, 4, 4][self.random.usize(..4)]
        };
        let swizzle: String = (0..length).map(|_| self.pick(&letters)).collect();
        format!(
            "{}{}{}{swizzle}",
            self.pick(&["", "", "-", "+"]),
            self.register(is_exact),
            if length == 0 { "" } else { "." }
        )
    }

    fn instruction(&mut self) -> String {
        use Opcode::*;
        let choices: Vec<_> = Opcode::ALL
            .iter()
            .filter(|opcode| opcode.is_in(self.stage))
            .collect();
        let opcode = *choices[self.random.usize(..choices.len())];
        self.used.push(opcode);
        let is_exact = matches!(
            opcode,
            Arl | Cmp | Exp | Flr | Frc | Kil | Lit | Log | Sge | Slt
        ) || opcode.samples();
        let mut sources: Vec<_> = (0..opcode.sources())
            .map(|_| self.source(opcode.is_scalar(), is_exact))
            .collect();
        let any = self.source(false, is_exact);
        let prepared = match opcode {
            Arl => {
                return format!(
                    "ARL at.x, {}in0.{};\n",
                    self.pick(&["", "-"]),
                    self.pick(&["x", "y", "z", "w"])
                );
            }
            Kil => return format!("ADD u, {any}, 1.5;\nKIL u;\n"),
            Lg2 | Pow | Log | Rcp | Rsq => {
                sources[0] = format!(
                    "{}u.y",
                    if matches!(opcode, Lg2 | Pow) {
                        ""
                    } else {
                        self.pick(&["", "-"])
                    }
                );
                format!("ABS u, {any};\nADD u, u, 0.375;\n")
            }
            // Mesa takes 0 to the 0 for 0, against the specification, so the exponent is never 0.
            Lit => format!("MOV u, {any};\nABS u.w, u;\nADD u.w, u, 0.25;\n"),
            Tex | Txb | Txp => format!(
                "MAD u, {any}, 0.25, 0.5078125;\nMOV u.w, {};\n",
                self.pick(&["1", "2"])
            ),
            Swz => {
                let parts = [(); 4].map(|()| {
                    format!(
                        "{}{}",
                        self.pick(&["", "-", "+"]),
                        self.pick(&["0", "1", "x", "y", "z", "w"])
                    )
                });
                // Mesa packs short constants together, and `SWZ` then reads their neighbours.
                sources[0] = format!(
                    "{}, {}",
                    self.pick(&["in0", "t0", "t1", "bank[7]", "{0.25, -2, 1.5, 3}"]),
                    parts.join(",")
                );
                String::new()
            }
            _ => String::new(),
        };
        match opcode {
            Lit => sources[0] = "u".to_owned(),
            Tex | Txp => sources[0] = "u, texture[0], 2D".to_owned(),
            Txb => sources[0] = "u, texture, 2D".to_owned(),
            _ => {}
        }
        let masks = match opcode {
            Scs => &[".x", ".y", ".xy"][..],
            Xpd => &[".xyz", ".xz", ".y"],
            _ => &["", "", ".x", ".w", ".yz", ".xyz", ".xzw"],
        };
        let saturate = if self.stage == ShaderStage::Fragment {
            self.pick(&["", "", "_SAT"])
        } else {
            ""
        };
        let (target, mask) = (self.random.u8(..3), self.pick(masks));
        let line = format!(
            "{prepared}{opcode}{saturate} t{target}{mask}, {};\n",
            sources.join(", ")
        );
        // Values stay small, so that one tolerance fits all.
        let grows = matches!(
            opcode,
            Pow | Ex2 | Mul | Mad | Dp3 | Dp4 | Dph | Dst | Xpd | Lrp | Lit | Add | Sub
        );
        if grows {
            format!("{line}MIN t{target}, t{target}, 5;\nMAX t{target}, t{target}, -5;\n")
        } else {
            line
        }
    }

    /// A random program, and the plain one of the other stage.
    fn programs(&mut self) -> [String; 2] {
        let body: String = (0..8).map(|_| self.instruction()).collect();
        let whole = |side: &str, address: &str, result: &str| {
            format!(
                "ATTRIB in0 = {side}.texcoord[0];\nATTRIB in1 = {side}.texcoord[1];\nALIAS other = in1;\nPARAM half = 0.5;\n\
                 PARAM bank[] = {{ program.env[0..6], {{1, -2, 0.5, 0}} }};\nOUTPUT out = {result};\nTEMP t0, t1, t2, u;\n{address}\
                 MOV t0, in0;\nMOV t1, in1;\nMOV t2, bank[1];\n{body}MAD t0, t1, 0.75, t0;\nMAD out, t2, -0.625, t0;\nEND"
            )
        };
        let head = "!!ARBvp1.0\nMOV result.position, vertex.position;\n";
        match self.stage {
            ShaderStage::Vertex => [
                format!(
                    "{head}{}",
                    whole(
                        "vertex",
                        "ADDRESS at;\nARL at.x, in1.x;\n",
                        "result.texcoord[0]"
                    )
                ),
                "!!ARBfp1.0 MOV result.color, fragment.texcoord[0]; END".to_owned(),
            ],
            ShaderStage::Fragment => [
                format!(
                    "{head}MOV result.texcoord[0], vertex.texcoord[0];\nMOV result.texcoord[1], vertex.texcoord[1];\nEND"
                ),
                format!("!!ARBfp1.0\n{}", whole("fragment", "", "result.color")),
            ],
        }
    }
}

/// The programs, from seeds below `count`, on which we differ from Mesa. `damage` edits the text that we get.
fn differences(count: u64, damage: impl Fn(&str) -> String) -> Vec<String> {
    let mut random = Rng::with_seed(0);
    let texels: Vec<_> = (0..340).map(|_| random.u8(..)).collect();
    let (mesa, screen) = (Mesa::new(WIDTH, &texels), Screen::new([WIDTH as u32, 1]));
    let (texture, mut used) = (
        texture([8, 8], TextureFormat::Rgba8Unorm, 4, &texels),
        Vec::new(),
    );
    let compare = |seed: u64| {
        let mut writer = Writer {
            random: Rng::with_seed(seed),
            stage: ShaderStage::ALL[seed as usize % 2],
            used: Vec::new(),
        };
        let texts = writer.programs();
        used.append(&mut writer.used);
        let mut vector = || [(); 4].map(|()| writer.random.i8(-16..=16) as f32 / 8.0);
        let env = [(); 8].map(|()| vector());
        let triangles = (0..WIDTH).flat_map(|pixel| {
            let (inputs, left) = (
                [vector(), vector()],
                2.0 * pixel as f32 / WIDTH as f32 - 1.0,
            );
            [(0.0, -1.0), (2.0, -1.0), (1.0, 3.0)].map(|(x, y)| {
                let mut vertex: Vertex = Default::default();
                (vertex[0], vertex[8], vertex[9]) =
                    ([left + x / WIDTH as f32, y, 0.0, 1.0], inputs[0], inputs[1]);
                vertex
            })
        });
        let triangles: Vec<_> = triangles.collect();

        let expected = mesa.draw([&texts[0], &texts[1]], &env, &triangles, KILLED);
        let [vertex, fragment] =
            [0, 1].map(|stage| parse(&damage(&texts[stage]), ShaderStage::ALL[stage]).unwrap());
        let parameter = |_, parameter: &Parameter| {
            if let Parameter::Env(index) = parameter {
                env[usize::from(*index)]
            } else {
                panic!("{parameter}")
            }
        };
        screen.clear([KILLED; 4], 1.0);
        screen.draw(&Draw {
            programs: [&vertex, &fragment],
            parameter: &parameter,
            triangles: &triangles,
            texture: Some(&texture),
            tests_depth: false,
        });
        let actual = screen.read(0).remove(0);
        // Both sides end in Mesa's optimiser, which on rare programs drops an `ABS` and so makes both not a number.
        let is_close = |(a, b): &(&f32, &f32)| {
            (*a - *b).abs() <= 2e-3 * a.abs().max(1.0) || (a.is_nan() && b.is_nan())
        };
        let (a, b) = expected.iter().zip(&actual).find(|pair| !is_close(pair))?;
        Some(format!(
            "seed {seed}: Mesa gives {a}, and we {b}\n{}",
            texts[seed as usize % 2]
        ))
    };
    let found = (0..count).filter_map(compare).collect();
    assert!(Opcode::ALL.iter().all(|opcode| used.contains(opcode)));
    found
}

/// `IDMTR_PROGRAMS=10000` makes it a long run.
#[test]
fn we_agree_with_mesa() {
    assert_none(differences(
        std::env::var("IDMTR_PROGRAMS").map_or(300, |count| count.parse().unwrap()),
        str::to_owned,
    ));
}

#[test]
fn a_broken_opcode_is_noticed() {
    assert!(!differences(60, |text| text.replace("DPH", "DP4")).is_empty());
}
