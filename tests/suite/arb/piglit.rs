//! piglit's ARB cases, read in place below `IDMTR_PIGLIT`.

use std::collections::HashMap;

use idmtr::arb::{Language, Parameter, ShaderStage, translate};
use idmtr::glam::{Mat4, Vec3};
use idmtr::gpu::wgpu::{Sampler, TextureFormat, TextureView};

use super::device::{Draw, Screen, Vertex, texture};
use super::parse;
use crate::support::*;

#[test]
#[ignore = "reads piglit"]
fn parser_cases() {
    let mut count = 0;
    assert_none(
        files_below(&outside("IDMTR_PIGLIT"), "txt")
            .iter()
            .filter_map(|path| {
                let (name, text) = (
                    path.to_string_lossy(),
                    std::fs::read_to_string(path).unwrap(),
                );
                if !name.contains("asmparsertest") || text.contains("# REQUIRE GL_NV_") {
                    return None;
                }
                count += 1;
                let result = parse(
                    &text,
                    if name.contains("ARBvp") {
                        ShaderStage::Vertex
                    } else {
                        ShaderStage::Fragment
                    },
                );
                result
                    .iter()
                    .for_each(|program| drop(translate(&[program], Language::SpirV).unwrap()));
                (result.is_err() != text.contains("# FAIL"))
                    .then(|| format!("{name}: {:?}", result.err()))
            }),
    );
    assert_eq!(count, 298);
}

const SIDE: u32 = 250;

/// The state of OpenGL that a shader test can change.
struct Runner {
    screen: Screen,
    clear: ([f32; 4], f32),
    current: Vertex,
    projection: Mat4,
    parameters: HashMap<(ShaderStage, Parameter), [f32; 4]>,
    texture: Option<(TextureView, Sampler)>,
    tests_depth: bool,
    /// wgpu has no depth texture mode, so where a test asks for `intensity`, alpha is not compared.
    channels: usize,
}

fn named_texture(line: &str) -> (TextureView, Sampler) {
    let colors = [
        [255, 0, 0, 255],
        [0, 255, 0, 255],
        [0, 0, 255, 255],
        [255u8; 4],
    ];
    let (levels, texels): (_, Vec<_>) = match line {
        _ if line.contains("rgbw") => (
            1,
            (0..64).map(|at| colors[at % 8 / 4 + at / 32 * 2]).collect(),
        ),
        _ if line.contains("miptree") => (
            4,
            (0..4)
                .flat_map(|level| vec![colors[level]; 64 >> (2 * level)])
                .collect(),
        ),
        _ => {
            let height = if line.contains("1D") { 1 } else { 32 };
            let ramp: Vec<_> = (0..32 * height)
                .map(|at| (at % 32 * 65535 / 31) as u16)
                .collect();
            return texture(
                [32, height],
                TextureFormat::Depth16Unorm,
                1,
                bytemuck::cast_slice(&ramp),
            );
        }
    };
    texture(
        [8, 8],
        TextureFormat::Rgba8Unorm,
        levels,
        texels.as_flattened(),
    )
}

impl Runner {
    fn rectangle(&self, programs: [&idmtr::arb::Program; 2], numbers: &[f32]) {
        let corner = |(s, t): (f32, f32)| {
            let (mut vertex, at) = (self.current, |n: &[f32]| {
                [n[0] + s * n[2], n[1] + t * n[3], 0.0, 1.0]
            });
            vertex[0] = at(numbers);
            vertex[8] = if numbers.len() == 8 {
                at(&numbers[4..])
            } else {
                vertex[8]
            };
            vertex
        };
        let parameter = |stage, parameter: &Parameter| match parameter {
            Parameter::Matrix(_, _, row) => self.projection.row(usize::from(*row)).to_array(),
            other => self
                .parameters
                .get(&(stage, other.clone()))
                .copied()
                .unwrap_or_default(),
        };
        let triangles = &[
            (0.0, 0.0),
            (1.0, 0.0),
            (0.0, 1.0),
            (0.0, 1.0),
            (1.0, 0.0),
            (1.0, 1.0),
        ]
        .map(corner);
        self.screen.draw(&Draw {
            programs,
            parameter: &parameter,
            triangles,
            texture: self.texture.as_ref(),
            tests_depth: self.tests_depth,
        });
    }

    /// Compares one pixel, or all.
    fn probe(
        &self,
        attachment: usize,
        at: Option<[f32; 2]>,
        expected: &[f32],
    ) -> Result<(), String> {
        let (rows, size) = (self.screen.read(attachment), [4, 1][attachment]);
        let at = at.map(|at| at.map(|along| (along as usize).min(SIDE as usize - 1)));
        let mut pixels: Box<dyn Iterator<Item = &[f32]>> = match at {
            Some([x, y]) => Box::new([&rows[y][size * x..][..size]].into_iter()),
            None => Box::new(rows.iter().flat_map(|row| row.chunks(size))),
        };
        let stored = |value: f32| {
            if value.is_nan() {
                0.0
            } else {
                value.clamp(0.0, 1.0)
            }
        };
        let is_off = |pixel: &&[f32]| {
            pixel
                .iter()
                .zip(expected)
                .take(self.channels)
                .any(|(&a, b)| (stored(a) - b).abs() > 0.01)
        };
        pixels
            .find(is_off)
            .map_or(Ok(()), |pixel| Err(format!("found {pixel:?}")))
    }

    fn command(&mut self, programs: [&idmtr::arb::Program; 2], line: &str) -> Result<(), String> {
        let words: Vec<_> = line
            .split([' ', '\t', '(', ')', ',', ';'])
            .filter(|word| !word.is_empty())
            .collect();
        let numbers: Vec<f32> = words.iter().filter_map(|word| word.parse().ok()).collect();
        let last_four = || *numbers.last_chunk::<4>().unwrap();
        match words[..] {
            [] | ["texparameter", _, _, "greater" | "luminance"] => {}
            ["texparameter", _, _, "intensity"] => self.channels = 3,
            ["clear"] => self.screen.clear(self.clear.0, self.clear.1),
            ["clear", "color", ..] => self.clear.0 = last_four(),
            ["clear", "depth", _] => self.clear.1 = numbers[0],
            ["color", ..] => self.current[3] = last_four(),
            ["texcoord", ..] => self.current[8 + numbers[0] as usize] = last_four(),
            ["enable", "GL_DEPTH_TEST"] => self.tests_depth = true,
            ["ortho", ..] => {
                let [left, right, bottom, top] =
                    numbers
                        .last_chunk()
                        .copied()
                        .unwrap_or([0.0, SIDE as f32, 0.0, SIDE as f32]);
                let scale =
                    Mat4::from_scale(Vec3::new(2.0 / (right - left), 2.0 / (top - bottom), -1.0));
                self.projection = scale
                    * Mat4::from_translation(Vec3::new(left + right, bottom + top, 0.0) / -2.0);
            }
            ["parameter", kind, ..] => {
                let stage = if kind.ends_with("vp") {
                    ShaderStage::Vertex
                } else {
                    ShaderStage::Fragment
                };
                let bank = if kind.starts_with("env") {
                    Parameter::Env
                } else {
                    Parameter::Local
                };
                self.parameters
                    .insert((stage, bank(numbers[0] as u16)), last_four());
            }
            ["texture", ..] => self.texture = Some(named_texture(line)),
            ["draw", "rect", ..] => self.rectangle(programs, &numbers),
            ["probe", "all", ..] => self.probe(0, None, &numbers)?,
            ["probe", kind, ..] => self.probe(
                usize::from(kind == "depth"),
                Some([numbers[0], numbers[1]]),
                &numbers[2..],
            )?,
            ["relative", "probe", ..] => self.probe(
                0,
                Some([0, 1].map(|axis| numbers[axis] * SIDE as f32)),
                &numbers[2..],
            )?,
            _ => return Err("unknown command".to_owned()),
        }
        Ok(())
    }
}

fn shader_test(text: &str) -> Result<(), String> {
    let section = |name: &str| {
        text.split_once(&format!("[{name}]\n"))
            .and_then(|(_, rest)| rest.split("\n[").next())
    };
    let vertex = parse(section("vertex program").unwrap(), ShaderStage::Vertex)?;
    let plain = "!!ARBfp1.0 MOV result.color, fragment.color; END";
    let fragment = parse(
        section("fragment program").unwrap_or(plain),
        ShaderStage::Fragment,
    )?;
    let mut current = [[0.0, 0.0, 0.0, 1.0]; 16];
    current[3] = [1.0; 4];
    let (screen, clear, projection) = (Screen::new([SIDE; 2]), ([0.0; 4], 1.0), Mat4::IDENTITY);
    let mut runner = Runner {
        screen,
        clear,
        current,
        projection,
        parameters: HashMap::new(),
        texture: None,
        tests_depth: false,
        channels: 4,
    };
    let mut lines = section("test")
        .unwrap()
        .lines()
        .filter_map(|line| line.split('#').next());
    lines.try_for_each(|line| {
        runner
            .command([&vertex, &fragment], line)
            .map_err(|error| format!("`{line}`: {error}"))
    })
}

#[test]
#[ignore = "reads piglit"]
fn shader_tests() {
    let paths = files_below(&outside("IDMTR_PIGLIT"), "shader_test");
    assert_eq!(paths.len(), 89);
    assert_none(paths.iter().filter_map(|path| {
        Some(format!(
            "{}: {}",
            path.display(),
            shader_test(&std::fs::read_to_string(path).unwrap()).err()?
        ))
    }));
}
