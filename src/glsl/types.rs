//! The types of declarations. Those of expressions are left to naga.

use std::fmt;
use std::rc::Rc;

/// What a misspelt type was most likely meant to be.
pub(super) const COMMON_NAMES: [&str; 16] = [
    "void",
    "bool",
    "int",
    "uint",
    "float",
    "vec2",
    "vec3",
    "vec4",
    "ivec2",
    "ivec3",
    "ivec4",
    "mat2",
    "mat3",
    "mat4",
    "sampler2D",
    "samplerCube",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Scalar {
    Bool,
    Int,
    Uint,
    Float,
}

impl Scalar {
    const ALL: [Self; 4] = [Self::Bool, Self::Int, Self::Uint, Self::Float];

    fn name(self) -> &'static str {
        match self {
            Self::Bool => "bool",
            Self::Int => "int",
            Self::Uint => "uint",
            Self::Float => "float",
        }
    }

    fn vector_name(self) -> &'static str {
        match self {
            Self::Bool => "bvec",
            Self::Int => "ivec",
            Self::Uint => "uvec",
            Self::Float => "vec",
        }
    }
}

/// The kinds of sampler that a material can give an image to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum SamplerKind {
    Flat,
    Cube,
}

impl SamplerKind {
    pub fn name(self) -> &'static str {
        match self {
            Self::Flat => "sampler2D",
            Self::Cube => "samplerCube",
        }
    }

    pub fn texture_name(self) -> &'static str {
        match self {
            Self::Flat => "texture2D",
            Self::Cube => "textureCube",
        }
    }
}

#[derive(Debug, PartialEq)]
pub(super) struct Member {
    pub name: String,
    pub ty: Type,
}

#[derive(Debug, PartialEq)]
pub(super) struct Struct {
    /// The name that naga is given, which no other struct of the shader has.
    pub name: String,
    pub members: Vec<Member>,
    pub components: usize,
    pub depth: usize,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Type {
    Void,
    /// With one component, this is a scalar.
    Vector(Scalar, usize),
    Matrix {
        columns: usize,
        rows: usize,
    },
    Sampler(SamplerKind),
    Array(Rc<Type>, usize),
    Struct(Rc<Struct>),
    /// One that may be declared, but that idmtr cannot run a use of.
    Unsupported(String),
}

fn side(digit: &str) -> Option<usize> {
    digit.parse().ok().filter(|side| (2..=4).contains(side))
}

impl Type {
    /// The type that one of GLSL's own words names.
    pub fn named(name: &str) -> Option<Self> {
        for scalar in Scalar::ALL {
            if name == scalar.name() {
                return Some(Self::Vector(scalar, 1));
            }
            if let Some(size) = name.strip_prefix(scalar.vector_name()) {
                return Some(Self::Vector(scalar, side(size)?));
            }
        }
        match name {
            "void" => Some(Self::Void),
            "sampler2D" => Some(Self::Sampler(SamplerKind::Flat)),
            "samplerCube" => Some(Self::Sampler(SamplerKind::Cube)),
            _ => {
                let size = name.strip_prefix("mat")?;
                let (columns, rows) = size.split_once('x').unwrap_or((size, size));
                Some(Self::Matrix {
                    columns: side(columns)?,
                    rows: side(rows)?,
                })
            }
        }
    }

    /// How many numbers a value holds.
    pub fn components(&self) -> usize {
        match self {
            Self::Vector(_, size) => *size,
            Self::Matrix { columns, rows } => columns * rows,
            Self::Array(element, length) => element.components().saturating_mul(*length),
            Self::Struct(definition) => definition.components,
            Self::Void | Self::Sampler(_) | Self::Unsupported(_) => 1,
        }
    }

    /// How many arrays and structs lie within each other.
    pub fn depth(&self) -> usize {
        match self {
            Self::Array(element, _) => element.depth() + 1,
            Self::Struct(definition) => definition.depth,
            _ => 0,
        }
    }

    /// What an index into it gives.
    pub fn element(&self) -> Option<Self> {
        match self {
            Self::Array(element, _) => Some(Self::clone(element)),
            &Self::Matrix { rows, .. } => Some(Self::Vector(Scalar::Float, rows)),
            _ => None,
        }
    }

    /// What a member or a swizzle of it gives.
    pub fn field(&self, name: &str) -> Option<Self> {
        match self {
            &Self::Vector(scalar, _) => Some(Self::Vector(scalar, name.len())),
            Self::Struct(definition) => {
                let member = definition.members.iter().find(|it| it.name == name)?;
                Some(member.ty.clone())
            }
            _ => None,
        }
    }

    /// Whether a variable can hold it.
    pub fn is_value(&self) -> bool {
        !matches!(self, Self::Void | Self::Sampler(_) | Self::Unsupported(_))
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Void => f.write_str("void"),
            Self::Vector(scalar, 1) => f.write_str(scalar.name()),
            Self::Vector(scalar, size) => write!(f, "{}{size}", scalar.vector_name()),
            Self::Matrix { columns, rows } if columns == rows => write!(f, "mat{columns}"),
            Self::Matrix { columns, rows } => write!(f, "mat{columns}x{rows}"),
            Self::Sampler(kind) => f.write_str(kind.name()),
            Self::Array(element, length) => write!(f, "{element}[{length}]"),
            Self::Struct(definition) => f.write_str(&definition.name),
            Self::Unsupported(name) => f.write_str(name),
        }
    }
}

pub(super) fn is_type_name(word: &str) -> bool {
    Type::named(word).is_some()
}

pub(super) fn is_qualifier(word: &str) -> bool {
    matches!(
        word,
        "const" | "in" | "out" | "inout" | "uniform" | "flat" | "varying" | "attribute"
    )
}
