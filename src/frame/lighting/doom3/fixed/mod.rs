//! What the engine does with OpenGL's fixed functions, written as ARB programs, so that one
//! translator serves them and the game's own, and any of them can share a shader.
//!
//! Each struct gives the `program.local` of the program that it is named after. Constant values
//! are compiled in, so a term that they make zero costs nothing.

use std::sync::{Arc, LazyLock};

use glam::{Vec3, Vec4};

use crate::arb::{self, Attribute, Coordinate, Parameter, Program};
use crate::diagnostic::{Origin, Source};
use crate::frame::draw::Blending;
use crate::frame::evaluated::ActiveStage;
use crate::frame::eye::Placement;
use crate::frame::inputs::{ShaderInputs, TextureBinding};
use crate::frame::layer::{ArbState, Layer, Scope, Uniform};
use crate::frame::lighting::uniforms::Tint;
use crate::shader::{PerStage, ShaderStage};

type FixedProgram = LazyLock<Arc<Program>>;

macro_rules! fixed_program {
    ($stage:ident, $file:literal) => {
        LazyLock::new(|| {
            let source = Source::new(Origin::named($file), include_str!($file));
            let program = Program::parse(&source, ShaderStage::$stage);
            Arc::new(program.expect("the text is a constant, which a test compiles"))
        })
    };
}

static POSITION: FixedProgram = fixed_program!(Vertex, "position.vp");
static STAGE_COORDINATES: FixedProgram = fixed_program!(Vertex, "stage.vp");
static PLANES: FixedProgram = fixed_program!(Vertex, "planes.vp");
static EXTRUDE: FixedProgram = fixed_program!(Vertex, "extrude.vp");
static COLOR: FixedProgram = fixed_program!(Fragment, "color.fp");
static STAGE_COLOR: FixedProgram = fixed_program!(Fragment, "stage.fp");
static ALPHA_TEST: FixedProgram = fixed_program!(Fragment, "alpha_test.fp");
static TWO_IMAGES: FixedProgram = fixed_program!(Fragment, "two_images.fp");
static SCREEN: FixedProgram = fixed_program!(Fragment, "screen.fp");

/// One of the fixed programs with its `program.local`.
pub(super) struct Fixed {
    program: &'static Arc<Program>,
    locals: smallvec::SmallVec<[Uniform; 10]>,
}

impl Fixed {
    fn new(program: &'static FixedProgram, locals: &[Uniform]) -> Self {
        Self {
            program,
            locals: smallvec::SmallVec::from_slice(locals),
        }
    }

    /// A vertex program that gives only the position.
    pub fn position() -> Self {
        Self::new(&POSITION, &[])
    }

    /// A vertex program that sends the far copies of a shadow volume's vertices away from a light.
    pub fn extrude(source: Vec3) -> Self {
        Self::new(&EXTRUDE, &[Uniform::own(source.extend(0.0))])
    }

    /// A fragment program that gives one constant colour.
    pub fn color(color: Vec4) -> Self {
        Self::new(&COLOR, &[Uniform::constant(color)])
    }

    /// A fragment program that gives the image times a colour and the vertex colour. The image is
    /// on unit 0 if it is flat, and on unit 1 if it is a cube; see [`stage_units`].
    pub fn stage_color(color: Vec4) -> Self {
        Self::new(&STAGE_COLOR, &[Uniform::own(color)])
    }

    /// A fragment program that keeps the pixels whose alpha, in bytes, is within two bounds.
    pub fn alpha_test(color: Vec4, least: f32, greatest: f32) -> Self {
        let bounds = Vec4::new(least, greatest, 0.0, 0.0);
        Self::new(&ALPHA_TEST, &[Uniform::own(color), Uniform::own(bounds)])
    }

    /// A fragment program that gives a projected image, times a second one, times a colour.
    pub fn two_images(color: Vec4) -> Self {
        Self::new(&TWO_IMAGES, &[Uniform::own(color)])
    }

    /// A fragment program that gives the pixel of a picture of this size that lies in its place.
    pub fn screen(size: crate::image::Size) -> Self {
        let scale = (1.0 / size.as_vec2()).extend(0.0).extend(0.0);
        Self::new(&SCREEN, &[Uniform::own(scale)])
    }
}

/// The units of [`Fixed::stage_color`] and [`Fixed::alpha_test`].
pub(super) fn stage_units(inputs: &ShaderInputs, image: TextureBinding) -> [TextureBinding; 2] {
    if inputs.is_cube(image) {
        [TextureBinding::WHITE, image]
    } else {
        [image, TextureBinding::WHITE]
    }
}

pub(super) fn layer(
    inputs: &mut ShaderInputs,
    placement: &Placement,
    programs: PerStage<Fixed>,
    units: &[TextureBinding],
    blending: Blending,
) -> Layer {
    let programs = programs.as_ref();
    let state = ArbState {
        local: programs.map(|fixed| &fixed.locals[..]),
        units,
        blending,
        ..ArbState::default()
    };
    inputs.layer(programs.map(|fixed| fixed.program), placement, &state)
}

/// The rows of a stage's texture matrix. Without one they are constants.
#[derive(Clone, Copy)]
pub(super) struct MatrixRows {
    pub s: Uniform,
    pub t: Uniform,
}

impl MatrixRows {
    pub const IDENTITY: Self = Self {
        s: Uniform::constant(Vec4::X),
        t: Uniform::constant(Vec4::Y),
    };

    pub fn of(active: ActiveStage<'_>) -> Self {
        if active.stage.matrix.is_none() {
            return Self::IDENTITY;
        }
        let matrix = active.texture_matrix();
        let scope = Scope::Stage(active.index as u8);
        Self {
            s: Uniform::shared(matrix.s, scope),
            t: Uniform::shared(matrix.t, scope),
        }
    }
}

/// Where a stage's coordinates come from, before its texture matrix.
#[derive(Clone, Copy)]
pub(super) enum Coordinates {
    Mesh,
    Normal,
    /// The direction from the eye, which is given in object space, turned by three rows.
    Sky {
        eye: Vec3,
        turn: Option<[Vec3; 3]>,
    },
    Screen,
}

/// The inputs of `stage.vp`.
pub(super) struct StageVertex {
    pub coordinates: Coordinates,
    pub matrix: MatrixRows,
    pub tint: Tint,
    /// In object space. The alpha test drops what is behind it.
    pub clip_plane: Option<Vec4>,
}

impl From<StageVertex> for Fixed {
    fn from(stage: StageVertex) -> Self {
        let mut eye = Uniform::ZERO;
        let mut turn = Vec3::AXES.map(|axis| Uniform::constant(axis.extend(0.0)));
        let choice = match stage.coordinates {
            Coordinates::Mesh => Vec4::X,
            Coordinates::Normal => Vec4::Y,
            Coordinates::Sky {
                eye: at,
                turn: rows,
            } => {
                eye = Uniform::shared(at.extend(1.0), Scope::Surface);
                if let Some(rows) = rows {
                    turn = rows.map(|row| Uniform::own(row.extend(0.0)));
                }
                Vec4::Z
            }
            Coordinates::Screen => Vec4::W,
        };
        let clip_plane = stage
            .clip_plane
            .map_or(Uniform::constant(Vec4::W), Uniform::own);
        let locals = [
            stage.matrix.s,
            stage.matrix.t,
            Uniform::constant(stage.tint.of_vertex),
            Uniform::constant(stage.tint.constant),
            clip_plane,
            eye,
            turn[0],
            turn[1],
            turn[2],
            Uniform::constant(choice),
        ];
        Self::new(&STAGE_COORDINATES, &locals)
    }
}

/// The inputs of `planes.vp`: planes in object space that give the coordinates of two images.
pub(super) struct Planes {
    pub first_s: Uniform,
    pub first_t: Uniform,
    pub first_q: Uniform,
    pub second_s: Uniform,
    pub second_t: Uniform,
}

impl From<Planes> for Fixed {
    fn from(planes: Planes) -> Self {
        let locals = [
            planes.first_s,
            planes.first_t,
            planes.first_q,
            planes.second_s,
            planes.second_t,
        ];
        Self::new(&PLANES, &locals)
    }
}

/// Where a plain stage with the mesh's own coordinates reads its image. `None` for any other layer.
pub(crate) fn stage_coordinates(layer: &Layer, inputs: &ShaderInputs) -> Option<arb::Coordinates> {
    /// The indices of these among the locals of `stage.vp`.
    const MATRIX_S: Parameter = Parameter::Local(0);
    const MATRIX_T: Parameter = Parameter::Local(1);
    const CHOICE: Parameter = Parameter::Local(9);

    let program: &Program = &layer.shape.programs.vertex;
    let is_of_mesh = std::ptr::eq(program, &**STAGE_COORDINATES)
        && layer.vertex_value(&CHOICE, inputs) == Some(Vec4::X);
    is_of_mesh.then_some(arb::Coordinates {
        s: Coordinate::Dot(Attribute::TexCoord(0), MATRIX_S),
        t: Coordinate::Dot(Attribute::TexCoord(0), MATRIX_T),
        q: Coordinate::Constant(1.0),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_program_compiles() {
        for program in [&POSITION, &STAGE_COORDINATES, &PLANES, &EXTRUDE] {
            assert_eq!(program.stage, ShaderStage::Vertex);
        }
        for program in [&COLOR, &STAGE_COLOR, &ALPHA_TEST, &TWO_IMAGES, &SCREEN] {
            assert_eq!(program.stage, ShaderStage::Fragment);
        }
    }
}
