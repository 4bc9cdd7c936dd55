//! piglit's ARB cases, read in place below `IDMTR_PIGLIT`.

use std::collections::HashMap;

use idmtr::arb::{Language, Parameter, Program, ShaderStage, translate};
use idmtr::glam::{Mat4, Vec2, Vec3};
use idmtr::gpu::wgpu::TextureFormat;
use idmtr::image::Size;
use idmtr::shader::PerStage;

use super::device::{Attachment, COLOR, Clear, Draw, POSITION, Sampled, Screen, TEXCOORD, Vertex};
use super::parse;
use crate::support::*;

#[test]
#[ignore = "reads piglit"]
fn parser_cases() {
    let mut count = 0;
    let mut failures = Vec::new();
    for path in files_below(&outside("IDMTR_PIGLIT"), "txt") {
        let name = path.to_string_lossy();
        let text = std::fs::read_to_string(&path).unwrap();
        if !name.contains("asmparsertest") || text.contains("# REQUIRE GL_NV_") {
            continue;
        }
        count += 1;
        let stage = if name.contains("ARBvp") {
            ShaderStage::Vertex
        } else {
            ShaderStage::Fragment
        };
        let result = parse(&text, stage);
        if let Ok(program) = &result {
            translate(&[program], Language::SpirV).unwrap();
        }
        if result.is_err() != text.contains("# FAIL") {
            failures.push(format!("{name}: {:?}", result.err()));
        }
    }
    assert_none(failures);
    assert_eq!(count, 298);
}

/// That of piglit's window.
const SIDE: u32 = 250;
/// piglit's, for a probe.
const TOLERANCE: f32 = 0.01;

/// One of the textures that piglit's `texture` command makes.
fn named_texture(line: &str) -> Sampled {
    const RGBW: [[u8; 4]; 4] = [
        [255, 0, 0, 255],
        [0, 255, 0, 255],
        [0, 0, 255, 255],
        [255; 4],
    ];
    let colored = |levels, texels: Vec<[u8; 4]>| {
        let bytes = texels.as_flattened();
        Sampled::new(Size::new(8, 8), TextureFormat::Rgba8Unorm, levels, bytes)
    };
    if line.contains("rgbw") {
        let quadrant = |index: usize| index % 8 / 4 + index / 32 * 2;
        return colored(1, (0..64).map(|index| RGBW[quadrant(index)]).collect());
    }
    if line.contains("miptree") {
        let level = |level: usize| vec![RGBW[level]; 64 >> (2 * level)];
        return colored(4, (0..4).flat_map(level).collect());
    }
    // A ramp of depth from left to right.
    let size = Size::new(32, if line.contains("1D") { 1 } else { 32 });
    let depth = |index: u64| (index % 32 * 65535 / 31) as u16;
    let ramp: Vec<_> = (0..size.area()).map(depth).collect();
    Sampled::new(
        size,
        TextureFormat::Depth16Unorm,
        1,
        bytemuck::cast_slice(&ramp),
    )
}

/// What `glOrtho` makes for depths from -1 to 1.
fn ortho([left, right, bottom, top]: [f32; 4]) -> Mat4 {
    let scale = Vec3::new(2.0 / (right - left), 2.0 / (top - bottom), -1.0);
    let centre = Vec3::new(left + right, bottom + top, 0.0) / 2.0;
    Mat4::from_scale(scale) * Mat4::from_translation(-centre)
}

/// A point of a rectangle, which is given as its corner and its size.
fn point_in([x, y, width, height]: [f32; 4], at: Vec2) -> [f32; 4] {
    [x + at.x * width, y + at.y * height, 0.0, 1.0]
}

/// A value as a target of fixed point would hold it.
fn stored(value: f32) -> f32 {
    if value.is_nan() {
        0.0
    } else {
        value.clamp(0.0, 1.0)
    }
}

/// The state of OpenGL that a shader test can change.
struct Runner {
    programs: PerStage<Program>,
    screen: Screen,
    clear: Clear,
    current: Vertex,
    projection: Mat4,
    parameters: PerStage<HashMap<Parameter, [f32; 4]>>,
    texture: Option<Sampled>,
    tests_depth: bool,
    /// wgpu has no depth texture mode, so where a test asks for `intensity`, alpha is left out.
    compared_channels: usize,
}

impl Runner {
    fn new(programs: PerStage<Program>) -> Self {
        let mut current = [[0.0, 0.0, 0.0, 1.0]; 16];
        current[COLOR] = [1.0; 4];
        Self {
            programs,
            screen: Screen::new(Size::new(SIDE, SIDE)),
            clear: Clear {
                color: [0.0; 4],
                depth: 1.0,
            },
            current,
            projection: Mat4::IDENTITY,
            parameters: PerStage::default(),
            texture: None,
            tests_depth: false,
            compared_channels: 4,
        }
    }

    /// `numbers` are a rectangle on the screen, and perhaps one of texture coordinates.
    fn draw_rectangle(&self, numbers: &[f32]) {
        let (rectangles, _) = numbers.as_chunks();
        let corner = |at| {
            let mut vertex = self.current;
            vertex[POSITION] = point_in(rectangles[0], at);
            if let Some(&coordinates) = rectangles.get(1) {
                vertex[TEXCOORD] = point_in(coordinates, at);
            }
            vertex
        };
        let parameter = |stage, parameter: &Parameter| match parameter {
            Parameter::Matrix(_, _, row) => self.projection.row(usize::from(*row)).to_array(),
            other => self.parameters[stage]
                .get(other)
                .copied()
                .unwrap_or_default(),
        };
        self.screen.draw(&Draw {
            programs: self.programs.as_ref(),
            parameter: &parameter,
            triangles: &[Vec2::ZERO, Vec2::X, Vec2::Y, Vec2::Y, Vec2::X, Vec2::ONE].map(corner),
            texture: self.texture.as_ref(),
            tests_depth: self.tests_depth,
        });
    }

    fn compare(&self, pixel: &[f32], expected: &[f32]) -> Result<(), String> {
        for (&found, expected) in pixel.iter().zip(expected).take(self.compared_channels) {
            if (stored(found) - expected).abs() > TOLERANCE {
                return Err(format!("found {pixel:?}"));
            }
        }
        Ok(())
    }

    fn probe_all(&self, expected: &[f32]) -> Result<(), String> {
        for row in self.screen.read(Attachment::Color) {
            for pixel in row.chunks(Attachment::Color.channels()) {
                self.compare(pixel, expected)?;
            }
        }
        Ok(())
    }

    /// `numbers` are x and y, in units of `scale` pixels, and then the expected channels.
    fn probe(&self, attachment: Attachment, numbers: &[f32], scale: f32) -> Result<(), String> {
        let pixel_of = |coordinate: f32| ((coordinate * scale) as usize).min(SIDE as usize - 1);
        let x = pixel_of(numbers[0]);
        let y = pixel_of(numbers[1]);
        let channels = attachment.channels();
        let rows = self.screen.read(attachment);
        self.compare(&rows[y][channels * x..][..channels], &numbers[2..])
    }

    /// `bank` is like `env_vp` or `local_fp`.
    fn set_parameter(&mut self, bank: &str, index: u16, value: [f32; 4]) {
        let parameters = if bank.ends_with("vp") {
            &mut self.parameters.vertex
        } else {
            &mut self.parameters.fragment
        };
        if bank.starts_with("env") {
            parameters.insert(Parameter::Env(index), value);
        } else {
            parameters.insert(Parameter::Local(index), value);
        }
    }

    fn command(&mut self, line: &str) -> Result<(), String> {
        let words: Vec<_> = line
            .split([' ', '\t', '(', ')', ',', ';'])
            .filter(|word| !word.is_empty())
            .collect();
        let numbers: Vec<f32> = words.iter().filter_map(|word| word.parse().ok()).collect();
        let last_four = || *numbers.last_chunk::<4>().unwrap();
        match words[..] {
            [] | ["texparameter", _, _, "greater" | "luminance"] => {}
            ["texparameter", _, _, "intensity"] => self.compared_channels = 3,
            ["clear"] => self.screen.clear(self.clear),
            ["clear", "color", ..] => self.clear.color = last_four(),
            ["clear", "depth", _] => self.clear.depth = numbers[0],
            ["color", ..] => self.current[COLOR] = last_four(),
            ["texcoord", ..] => self.current[TEXCOORD + numbers[0] as usize] = last_four(),
            ["enable", "GL_DEPTH_TEST"] => self.tests_depth = true,
            ["ortho"] => self.projection = ortho([0.0, SIDE as f32, 0.0, SIDE as f32]),
            ["ortho", ..] => self.projection = ortho(last_four()),
            ["parameter", bank, ..] => self.set_parameter(bank, numbers[0] as u16, last_four()),
            ["texture", ..] => self.texture = Some(named_texture(line)),
            ["draw", "rect", ..] => self.draw_rectangle(&numbers),
            ["probe", "all", ..] => self.probe_all(&numbers)?,
            ["probe", "depth", ..] => self.probe(Attachment::Depth, &numbers, 1.0)?,
            ["probe", ..] => self.probe(Attachment::Color, &numbers, 1.0)?,
            ["relative", "probe", ..] => self.probe(Attachment::Color, &numbers, SIDE as f32)?,
            _ => return Err("unknown command".to_owned()),
        }
        Ok(())
    }
}

fn section<'a>(text: &'a str, name: &str) -> Option<&'a str> {
    let (_, rest) = text.split_once(&format!("[{name}]\n"))?;
    rest.split("\n[").next()
}

fn shader_test(text: &str) -> Result<(), String> {
    const FIXED_FUNCTION: &str = "!!ARBfp1.0 MOV result.color, fragment.color; END";
    let vertex = section(text, "vertex program").unwrap();
    let fragment = section(text, "fragment program").unwrap_or(FIXED_FUNCTION);
    let mut runner = Runner::new(PerStage {
        vertex: parse(vertex, ShaderStage::Vertex)?,
        fragment: parse(fragment, ShaderStage::Fragment)?,
    });
    for line in section(text, "test").unwrap().lines() {
        let command = line.split('#').next().unwrap();
        let result = runner.command(command);
        result.map_err(|error| format!("`{command}`: {error}"))?;
    }
    Ok(())
}

#[test]
#[ignore = "reads piglit"]
fn shader_tests() {
    let paths = files_below(&outside("IDMTR_PIGLIT"), "shader_test");
    assert_eq!(paths.len(), 89);
    let mut failures = Vec::new();
    for path in paths {
        if let Err(error) = shader_test(&std::fs::read_to_string(&path).unwrap()) {
            failures.push(format!("{}: {error}", path.display()));
        }
    }
    assert_none(failures);
}
