//! A checked ARB program: instructions over resolved registers.

use std::fmt;

use super::Opcode;
use super::engine::slot;
use crate::diagnostic::Span;
use crate::shader::ShaderStage;
use crate::shader::builder::TextureKind;

impl ShaderStage {
    /// What the engine looks for to find a program of this kind in a file.
    pub const fn marker(self) -> &'static str {
        match self {
            Self::Vertex => "!!ARBvp",
            Self::Fragment => "!!ARBfp",
        }
    }
}

words! {
    /// The kind of texture that an instruction samples.
    pub enum Target {
        D1 = "1D", D2 = "2D", D3 = "3D", Cube = "CUBE", Rect = "RECT",
        Shadow1D = "SHADOW1D", Shadow2D = "SHADOW2D", ShadowRect = "SHADOWRECT",
    }
}

impl Target {
    /// Whether it compares a depth.
    pub const fn is_shadow(self) -> bool {
        matches!(self, Self::Shadow1D | Self::Shadow2D | Self::ShadowRect)
    }

    /// The texture that a shader declares for it. 1D and RECT are 2D textures.
    pub(crate) const fn kind(self) -> TextureKind {
        TextureKind {
            dimension: match self {
                Self::D3 => naga::ir::ImageDimension::D3,
                Self::Cube => naga::ir::ImageDimension::Cube,
                _ => naga::ir::ImageDimension::D2,
            },
            is_shadow: self.is_shadow(),
        }
    }

    /// How many components address a texel.
    pub(crate) const fn dimensions(self) -> usize {
        match self {
            Self::D1 | Self::Shadow1D => 1,
            Self::D3 | Self::Cube => 3,
            _ => 2,
        }
    }
}

words! {
    /// The fog that an option applies to a fragment program's colour.
    pub enum Fog { Linear = "ARB_fog_linear", Exp = "ARB_fog_exp", Exp2 = "ARB_fog_exp2" }
}

/// What a program's `OPTION` lines ask for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Options {
    /// The position is that of the fixed transform.
    pub position_invariant: bool,
    /// Fog is applied to the colour.
    pub fog: Option<Fog>,
    /// Shadow targets may be used.
    pub shadow: bool,
    /// `result.color[n]` may be used.
    pub draw_buffers: bool,
    /// `fragment.position` counts from the top.
    pub origin_upper_left: bool,
    /// `fragment.position` has whole numbers at pixel centres.
    pub pixel_center_integer: bool,
}

/// A value that differs for each vertex or fragment.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Attribute {
    /// `.position`
    Position,
    /// `vertex.normal`
    Normal,
    /// `.color`
    Color,
    /// `.color.secondary`
    SecondaryColor,
    /// `.fogcoord`
    FogCoord,
    /// `.texcoord[n]`
    TexCoord(u8),
    /// `vertex.attrib[n]`
    Generic(u8),
}

impl Attribute {
    /// The generic attribute that a driver may keep it in.
    pub const fn slot(self) -> u8 {
        match self {
            Self::Position => slot::POSITION,
            Self::Normal => slot::NORMAL,
            Self::Color => slot::COLOR,
            Self::SecondaryColor => slot::SECONDARY_COLOR,
            Self::FogCoord => slot::FOG_COORD,
            Self::TexCoord(unit) => unit.saturating_add(slot::COORDINATES),
            Self::Generic(index) => index,
        }
    }

    /// The vertex program's result that a fragment program reads under this name.
    pub(crate) const fn written_as(self) -> Option<Output> {
        match self {
            Self::Color => Some(Output::Color {
                back: false,
                secondary: false,
            }),
            Self::SecondaryColor => Some(Output::Color {
                back: false,
                secondary: true,
            }),
            Self::FogCoord => Some(Output::FogCoord),
            Self::TexCoord(unit) => Some(Output::TexCoord(unit)),
            _ => None,
        }
    }
}

impl fmt::Display for Attribute {
    /// Without `vertex.` or `fragment.` in front.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Position => f.write_str("position"),
            Self::Normal => f.write_str("normal"),
            Self::Color => f.write_str("color"),
            Self::SecondaryColor => f.write_str("color.secondary"),
            Self::FogCoord => f.write_str("fogcoord"),
            Self::TexCoord(unit) => write!(f, "texcoord[{unit}]"),
            Self::Generic(index) => write!(f, "attrib[{index}]"),
        }
    }
}

/// A value that a program writes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Output {
    /// `result.position`
    Position,
    /// `result.texcoord[n]`
    TexCoord(u8),
    /// A vertex program's `result.color`.
    Color {
        /// For triangles seen from behind.
        back: bool,
        /// The specular colour.
        secondary: bool,
    },
    /// `result.fogcoord`
    FogCoord,
    /// `result.pointsize`
    PointSize,
    /// A fragment program's `result.color`, by draw buffer.
    FragmentColor(u8),
    /// `result.depth`
    Depth,
}

impl fmt::Display for Output {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("result.")?;
        match *self {
            Self::Position => f.write_str("position"),
            Self::TexCoord(unit) => write!(f, "texcoord[{unit}]"),
            Self::Color { back, secondary } => {
                let face = if back { ".back" } else { "" };
                let kind = if secondary { ".secondary" } else { "" };
                write!(f, "color{face}{kind}")
            }
            Self::FogCoord => f.write_str("fogcoord"),
            Self::PointSize => f.write_str("pointsize"),
            Self::FragmentColor(0) => f.write_str("color"),
            Self::FragmentColor(buffer) => write!(f, "color[{buffer}]"),
            Self::Depth => f.write_str("depth"),
        }
    }
}

/// One of OpenGL's matrices.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Matrix {
    /// Object to clip space.
    Mvp,
    /// Object to eye space.
    ModelView,
    /// Eye to clip space.
    Projection,
    /// A texture unit's matrix.
    Texture(u8),
    /// A generic program matrix.
    Program(u8),
}

impl fmt::Display for Matrix {
    /// Without `state.matrix.` in front.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Mvp => f.write_str("mvp"),
            Self::ModelView => f.write_str("modelview"),
            Self::Projection => f.write_str("projection"),
            Self::Texture(unit) => write!(f, "texture[{unit}]"),
            Self::Program(index) => write!(f, "program[{index}]"),
        }
    }
}

words! {
    /// What is done to a matrix before its rows are read.
    pub enum MatrixForm {
        Plain = "",
        Inverse = "inverse",
        Transpose = "transpose",
        InverseTranspose = "invtrans",
    }
}

/// Four numbers that stay the same during a draw.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Parameter {
    /// One row of a matrix.
    Matrix(Matrix, MatrixForm, u8),
    /// Other OpenGL state, by its full name with every default written out.
    State(Box<str>),
    /// `program.env[n]`
    Env(u16),
    /// `program.local[n]`
    Local(u16),
    /// The target's width and height in pixels. A translated shader needs it to count rows as
    /// OpenGL does.
    Viewport,
}

impl Parameter {
    /// A row of the matrix that `ARB_position_invariant` transforms by.
    pub(super) fn mvp_row(row: u8) -> Self {
        Self::Matrix(Matrix::Mvp, MatrixForm::Plain, row)
    }

    /// The colour that the `ARB_fog` options mix in.
    pub(super) fn fog_color() -> Self {
        Self::State("state.fog.color".into())
    }

    /// The fog's density, start and end, and 1 / (end - start).
    pub(super) fn fog_params() -> Self {
        Self::State("state.fog.params".into())
    }
}

impl fmt::Display for Parameter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Matrix(matrix, MatrixForm::Plain, row) => {
                write!(f, "state.matrix.{matrix}.row[{row}]")
            }
            Self::Matrix(matrix, form, row) => write!(f, "state.matrix.{matrix}.{form}.row[{row}]"),
            Self::State(name) => f.write_str(name),
            Self::Env(index) => write!(f, "program.env[{index}]"),
            Self::Local(index) => write!(f, "program.local[{index}]"),
            Self::Viewport => f.write_str("viewport"),
        }
    }
}

/// A parameter that a program reads.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ParameterUse {
    /// Which one it is.
    pub parameter: Parameter,
    /// Where it is first read.
    pub span: Span,
}

/// An attribute that a program reads.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct AttributeUse {
    /// Which one it is.
    pub attribute: Attribute,
    /// Where it is first read.
    pub span: Span,
}

/// A texture unit that a program samples.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct TextureUse {
    /// The `n` of `texture[n]`.
    pub unit: u8,
    /// What it is sampled as.
    pub target: Target,
    /// Where it is first sampled.
    pub span: Span,
}

/// The most address registers that drivers offer.
pub(super) const ADDRESS_REGISTERS: u8 = 2;

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Register {
    Temporary(u16),
    Address(u8),
    Attribute(Attribute),
    Output(Output),
    Parameter(Parameter),
    Constant([f32; 4]),
    /// An element of `arrays[array]`, chosen at run time.
    Relative {
        array: u16,
        address: u8,
        offset: i16,
    },
}

/// A declared array of parameters and constants.
#[derive(Clone, Debug)]
pub(crate) struct Array {
    pub name: String,
    pub items: Vec<Register>,
    /// Whether an address register indexes it.
    pub is_relative: bool,
}

#[derive(Clone, Debug)]
pub(crate) struct Operand {
    pub register: Register,
    /// For each component, which of the register's it is, or [`Self::ZERO`] or [`Self::ONE`].
    pub swizzle: [u8; 4],
    pub negate: [bool; 4],
    pub span: Span,
}

impl Operand {
    pub const ZERO: u8 = 4;
    pub const ONE: u8 = 5;
}

#[derive(Clone, Debug)]
pub(crate) struct Destination {
    pub register: Register,
    pub mask: [bool; 4],
}

/// What a sampling instruction reads.
#[derive(Clone, Copy, Debug)]
pub(crate) struct TextureOperand {
    pub unit: u8,
    pub target: Target,
}

/// The bits of a set of components.
const X: u8 = 1;
const Y: u8 = 2;
const Z: u8 = 4;
pub(super) const W: u8 = 8;

impl TextureOperand {
    /// The components of its coordinates that an instruction reads.
    fn coordinates(self, opcode: Opcode) -> u8 {
        let position = (1 << self.target.dimensions()) - 1;
        let depth = if self.target.is_shadow() { Z } else { 0 };
        let bias_or_divisor = if opcode == Opcode::Tex { 0 } else { W };
        position | depth | bias_or_divisor
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Instruction {
    pub opcode: Opcode,
    pub saturate: bool,
    pub destination: Option<Destination>,
    pub sources: smallvec::SmallVec<[Operand; 3]>,
    pub texture: Option<TextureOperand>,
}

impl Instruction {
    /// The components of source `index`, after its swizzle, that one component of the result
    /// depends on.
    pub fn reads(&self, index: usize, component: usize) -> impl Iterator<Item = usize> + use<> {
        use Opcode::*;
        let lanes = match (self.opcode, self.texture) {
            (opcode, Some(texture)) => texture.coordinates(opcode),
            (opcode, _) if opcode.is_scalar() => X,
            (Dp3, _) => X | Y | Z,
            (Dph, _) if index == 0 => X | Y | Z,
            (Dp4 | Dph, _) => X | Y | Z | W,
            (Dst, _) if index == 0 => [0, Y, Z, 0][component],
            (Dst, _) => [0, Y, 0, W][component],
            (Lit, _) => [0, X, X | Y | W, 0][component],
            (Xpd, _) => [Y | Z, X | Z, X | Y, 0][component],
            _ => 1 << component,
        };
        (0..4).filter(move |lane| lanes >> lane & 1 != 0)
    }

    /// The components of the result that are written.
    pub fn written(&self) -> impl Iterator<Item = usize> + use<> {
        let mask = self
            .destination
            .as_ref()
            .map_or([true; 4], |destination| destination.mask);
        (0..4).filter(move |&component| mask[component])
    }
}
