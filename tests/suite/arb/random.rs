//! Random valid programs, through Mesa and through our translation.

use fastrand::Rng;
use idmtr::arb::{EsVersion, Opcode, Parameter, ShaderStage};
use idmtr::gpu::wgpu::TextureFormat;
use idmtr::image::Size;
use idmtr::shader::PerStage;

use super::device::{Attachment, Clear, Draw, POSITION, Sampled, Screen, TEXCOORD, Vertex};
use super::mesa::{Api, Mesa};
use super::parse;
use super::writer::Writer;
use crate::support::*;

/// Each program meets this many sets of inputs, one in each pixel.
const WIDTH: usize = 16;
/// What a pixel keeps if its fragment is discarded.
const KILLED: f32 = -77.0;
/// Those of an 8x8 texture and its mip levels.
pub const TEXTURE_BYTES: usize = 4 * (64 + 16 + 4 + 1);
const TOLERANCE: f32 = 2e-3;

/// Eighths from -2 to 2, which floats hold exactly.
fn exact_vector(random: &mut Rng) -> [f32; 4] {
    std::array::from_fn(|_| f32::from(random.i8(-16..=16)) / 8.0)
}

/// One triangle over each pixel, with two sets of coordinates that are the same all over it.
fn triangles(random: &mut Rng) -> Vec<Vertex> {
    let mut vertices = Vec::new();
    for pixel in 0..WIDTH {
        let mut vertex = Vertex::default();
        vertex[TEXCOORD] = exact_vector(random);
        vertex[TEXCOORD + 1] = exact_vector(random);
        let left = 2.0 * pixel as f32 / WIDTH as f32 - 1.0;
        for (x, y) in [(0.0, -1.0), (2.0, -1.0), (1.0, 3.0)] {
            vertex[POSITION] = [left + x / WIDTH as f32, y, 0.0, 1.0];
            vertices.push(vertex);
        }
    }
    vertices
}

pub fn is_close(expected: f32, actual: f32) -> bool {
    // Both sides end in Mesa's optimiser, which on rare programs drops an `ABS` and so makes both
    // not a number.
    let are_both_nan = expected.is_nan() && actual.is_nan();
    are_both_nan || (expected - actual).abs() <= TOLERANCE * expected.abs().max(1.0)
}

fn texels() -> [u8; TEXTURE_BYTES] {
    let mut random = Rng::with_seed(0);
    std::array::from_fn(|_| random.u8(..))
}

fn open_mesa(api: Api) -> Mesa {
    Mesa::new(api, Size::new(WIDTH as u32, 1), &[&texels()])
}

/// A random program with its inputs, and the row that Mesa draws with it.
struct Case {
    seed: u64,
    /// Which of the two programs is the random one.
    stage: ShaderStage,
    texts: PerStage<String>,
    env: [[f32; 4]; 8],
    triangles: Vec<Vertex>,
    expected: Vec<f32>,
}

impl Case {
    fn difference(&self, actual: Vec<f32>) -> Option<String> {
        let mut channels = self.expected.iter().zip(actual);
        let (mesa, ours) = channels.find(|&(&mesa, ours)| !is_close(mesa, ours))?;
        let (seed, text) = (self.seed, &self.texts[self.stage]);
        Some(format!(
            "seed {seed}: Mesa gives {mesa}, and we {ours}\n{text}"
        ))
    }
}

/// Those of the seeds below `count`.
fn cases(count: u64) -> Vec<Case> {
    let mesa = open_mesa(Api::OpenGl);
    let mut used = Vec::new();
    let mut cases = Vec::new();
    for (seed, &stage) in (0..count).zip(ShaderStage::ALL.iter().cycle()) {
        let mut random = Rng::with_seed(seed);
        let mut writer = Writer {
            random: &mut random,
            stage,
            used: &mut used,
        };
        let texts = writer.programs();
        let env = std::array::from_fn(|_| exact_vector(&mut random));
        let triangles = triangles(&mut random);
        let expected = mesa.draw(&texts, &env, &triangles, KILLED);
        cases.push(Case {
            seed,
            stage,
            texts,
            env,
            triangles,
            expected,
        });
    }
    assert!(Opcode::ALL.iter().all(|opcode| used.contains(opcode)));
    cases
}

/// What draws our translation to WGSL.
struct Wgpu {
    screen: Screen,
    texture: Sampled,
}

impl Wgpu {
    fn new() -> Self {
        Self {
            screen: Screen::new(Size::new(WIDTH as u32, 1)),
            texture: Sampled::new(Size::new(8, 8), TextureFormat::Rgba8Unorm, 4, &texels()),
        }
    }

    /// The row that our translation draws.
    fn ours(&self, texts: &PerStage<String>, env: &[[f32; 4]], triangles: &[Vertex]) -> Vec<f32> {
        let programs = PerStage::from_fn(|stage| parse(&texts[stage], stage).unwrap());
        let parameter = |_, parameter: &Parameter| match parameter {
            Parameter::Env(index) => env[usize::from(*index)],
            other => panic!("no program reads {other}"),
        };
        self.screen.clear(Clear {
            color: [KILLED; 4],
            depth: 1.0,
        });
        self.screen.draw(&Draw {
            programs: programs.as_ref(),
            parameter: &parameter,
            triangles,
            texture: Some(&self.texture),
            tests_depth: false,
        });
        self.screen.read(Attachment::Color).remove(0)
    }
}

/// The programs, from seeds below `count`, on which we differ from Mesa. `damage` edits the text
/// that we get.
fn differences(count: u64, damage: impl Fn(&str) -> String) -> Vec<String> {
    let wgpu = Wgpu::new();
    let difference = |case: &Case| {
        let damaged = case.texts.as_ref().map(|text| damage(text));
        case.difference(wgpu.ours(&damaged, &case.env, &case.triangles))
    };
    cases(count).iter().filter_map(difference).collect()
}

/// `IDMTR_PROGRAMS=10000` makes it a long run.
fn count() -> u64 {
    std::env::var("IDMTR_PROGRAMS").map_or(300, |count| count.parse().unwrap())
}

#[test]
fn we_agree_with_mesa() {
    assert_none(differences(count(), str::to_owned));
}

#[test]
fn glsl_es_agrees_with_mesa() {
    let cases = cases(count());
    let es = open_mesa(Api::OpenGlEs);
    let difference = |(case, &version): (&Case, &EsVersion)| {
        let actual = es.draw_es(version, &case.texts, &case.env, &case.triangles, KILLED);
        Some(format!("version {version}, {}", case.difference(actual)?))
    };
    assert_none(
        cases
            .iter()
            .zip(EsVersion::ALL.iter().cycle())
            .filter_map(difference),
    );
}

#[test]
fn a_broken_opcode_is_noticed() {
    assert!(!differences(60, |text| text.replace("DPH", "DP4")).is_empty());
}
