//! What each name stands for at a point in a shader.

use foldhash::HashMap;

use crate::glsl::constant::Names;
use crate::glsl::types::{Scalar, Type};
use crate::shader::ShaderStage;

/// The length of `gl_FragData`. Only its first element reaches the picture.
pub(in crate::glsl) const DRAW_BUFFERS: usize = 8;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Access {
    Writable,
    /// With its value, if that is an integer that is known.
    Constant(Option<i32>),
    Uniform,
    Input,
}

#[derive(Clone)]
pub(super) struct Variable {
    /// The expression that naga is given for it.
    pub written: String,
    pub ty: Type,
    pub access: Access,
}

#[derive(Clone)]
pub(super) enum Meaning {
    Variable(Variable),
    Struct(Type),
}

/// The outermost has GLSL's own variables and the shader's globals.
pub(super) struct Scopes(Vec<HashMap<String, Meaning>>);

impl Scopes {
    pub fn new(stage: ShaderStage) -> Self {
        let mut scopes = Self(vec![HashMap::default()]);
        let mut add = |name: &str, written: &str, ty: Type, access| {
            let written = written.to_owned();
            scopes.declare(
                name,
                Meaning::Variable(Variable {
                    written,
                    ty,
                    access,
                }),
            );
        };
        let floats = |size| Type::Vector(Scalar::Float, size);
        let int = || Type::Vector(Scalar::Int, 1);
        match stage {
            ShaderStage::Vertex => {
                add("gl_Position", "gl_Position", floats(4), Access::Writable);
                add(
                    "gl_PointSize",
                    "idmtr_PointSize",
                    floats(1),
                    Access::Writable,
                );
                add("gl_VertexID", "int(gl_VertexIndex)", int(), Access::Input);
                add("gl_InstanceID", "0", int(), Access::Input);
            }
            ShaderStage::Fragment => {
                let truth = Type::Vector(Scalar::Bool, 1);
                add("gl_FragCoord", "idmtr_FragCoord", floats(4), Access::Input);
                add("gl_FrontFacing", "gl_FrontFacing", truth, Access::Input);
                add(
                    "gl_FragColor",
                    "idmtr_FragColor",
                    floats(4),
                    Access::Writable,
                );
                let colors = Type::Array(floats(4).into(), DRAW_BUFFERS);
                add("gl_FragData", "idmtr_FragData", colors, Access::Writable);
                add(
                    "gl_FragDepth",
                    "idmtr_FragDepth",
                    floats(1),
                    Access::Writable,
                );
            }
        }
        scopes
    }

    pub fn enter(&mut self) {
        self.0.push(HashMap::default());
    }

    pub fn leave(&mut self) {
        self.0.pop();
    }

    /// Returns whether the name is new to the innermost scope.
    pub fn declare(&mut self, name: &str, meaning: Meaning) -> bool {
        let innermost = self.0.last_mut();
        innermost.is_some_and(|scope| scope.insert(name.to_owned(), meaning).is_none())
    }

    pub fn find(&self, name: &str) -> Option<&Meaning> {
        self.0.iter().rev().find_map(|scope| scope.get(name))
    }

    pub fn variable(&self, name: &str) -> Option<&Variable> {
        match self.find(name)? {
            Meaning::Variable(variable) => Some(variable),
            Meaning::Struct(_) => None,
        }
    }

    pub fn is_global(&self, name: &str) -> bool {
        self.0.iter().rposition(|scope| scope.contains_key(name)) == Some(0)
    }

    /// Every name in sight, sorted, so that a hint does not depend on hashing.
    pub fn names(&self) -> Vec<&str> {
        let mut names: Vec<_> = self
            .0
            .iter()
            .flat_map(HashMap::keys)
            .map(String::as_str)
            .collect();
        names.sort_unstable();
        names
    }
}

impl Names for Scopes {
    fn constant(&self, name: &str) -> Option<i32> {
        match self.variable(name)?.access {
            Access::Constant(value) => value,
            _ => None,
        }
    }

    fn array_length(&self, name: &str) -> Option<i32> {
        match self.variable(name)?.ty {
            Type::Array(_, length) => length.try_into().ok(),
            _ => None,
        }
    }
}
