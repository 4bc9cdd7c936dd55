//! The variables through which old GLSL meets OpenGL's fixed-function state.
//!
//! Invariant: each is an ordinary uniform, input or output to the linker.

use glsl_lang::ast::{self, ExprData};

use super::scope::{Access, Meaning, Variable};
use super::{Interface, Interpolation, Rewriter, Storage};
use crate::diagnostic::Span;
use crate::glsl::constant;
use crate::glsl::quake4::state;
use crate::glsl::text::Text;
use crate::glsl::types::{Scalar, Type};
use crate::shader::ShaderStage;

const TEXTURE_UNITS: usize = 8;
const VEC4: Type = Type::Vector(Scalar::Float, 4);
const MAT4: Type = Type::Matrix {
    columns: 4,
    rows: 4,
};

/// The matrices that the renderer sets, each with its uniform.
const MATRICES: [(&str, &str); 3] = [
    ("gl_ModelViewMatrix", state::MODEL_VIEW),
    ("gl_ProjectionMatrix", state::PROJECTION),
    ("gl_ModelViewProjectionMatrix", state::MODEL_VIEW_PROJECTION),
];

/// What ends the name of a matrix that is made from one of those, and how it is made.
const DERIVED: [(&str, &str); 3] = [
    ("Inverse", "inverse(@)"),
    ("Transpose", "transpose(@)"),
    ("InverseTranspose", "transpose(inverse(@))"),
];

/// Old state that idmtr does not keep.
#[rustfmt::skip]
pub(super) const UNSUPPORTED: &[&str] = &[
    "gl_BackMaterial", "gl_ClipPlane", "gl_EyePlaneQ", "gl_EyePlaneR", "gl_EyePlaneS",
    "gl_EyePlaneT", "gl_Fog", "gl_FogCoord", "gl_FrontLightModelProduct", "gl_FrontLightProduct",
    "gl_FrontMaterial", "gl_LightModel", "gl_LightSource", "gl_NormalScale", "gl_ObjectPlaneQ",
    "gl_ObjectPlaneR", "gl_ObjectPlaneS", "gl_ObjectPlaneT", "gl_TextureEnvColor",
    "gl_TextureMatrixInverse", "gl_TextureMatrixInverseTranspose", "gl_TextureMatrixTranspose",
];

/// The name that naga is given for one of OpenGL's.
fn own_name(name: &str) -> String {
    format!("idmtr_{name}")
}

fn is_variable(expression: &ast::Expr, name: &str) -> bool {
    matches!(&expression.content, ExprData::Variable(found) if found.as_str() == name)
}

impl Rewriter<'_> {
    fn add_name(&mut self, name: &str, written: String, ty: Type, access: Access) {
        self.scopes.declare(
            name,
            Meaning::Variable(Variable {
                written,
                ty,
                access,
            }),
        );
    }

    fn add_global(&mut self, name: &str, ty: Type, access: Access) {
        self.unit.text.push(format!("{ty} {};\n", own_name(name)));
        self.add_name(name, own_name(name), ty, access);
    }

    /// `name` is what it is matched by, and it counts as used if `global` is.
    fn add_interface(
        &mut self,
        storage: Storage,
        name: &str,
        global: &str,
        written: String,
        ty: Type,
    ) {
        self.unit.interface.push(Interface {
            storage,
            name: name.to_owned(),
            global: global.to_owned(),
            written,
            ty,
            interpolation: Interpolation::Smooth,
            location: None,
            has_initializer: false,
            span: Span::default(),
        });
    }

    fn add_uniform(&mut self, name: &str, global: &str, ty: Type) {
        self.unit.text.push(format!("{ty} {name};\n"));
        self.add_interface(Storage::Uniform, name, global, name.to_owned(), ty);
    }

    fn add_input(&mut self, name: &str, matched_by: &str, ty: Type) {
        self.add_global(name, ty.clone(), Access::Input);
        self.add_interface(Storage::Input, matched_by, name, own_name(name), ty);
    }

    fn add_matrices(&mut self) {
        for (name, uniform) in MATRICES {
            self.add_uniform(uniform, name, MAT4);
            self.add_name(name, uniform.to_owned(), MAT4, Access::Uniform);
            for (ending, formula) in DERIVED {
                let derived = format!("{name}{ending}");
                self.add_interface(
                    Storage::Uniform,
                    uniform,
                    &derived,
                    uniform.to_owned(),
                    MAT4,
                );
                self.add_name(
                    &derived,
                    formula.replace('@', uniform),
                    MAT4,
                    Access::Uniform,
                );
            }
        }
        let mat3 = Type::Matrix {
            columns: 3,
            rows: 3,
        };
        self.add_uniform(state::NORMAL_MATRIX, "gl_NormalMatrix", mat3.clone());
        self.add_name(
            "gl_NormalMatrix",
            state::NORMAL_MATRIX.to_owned(),
            mat3,
            Access::Uniform,
        );

        // Only the first unit has a matrix.
        self.add_uniform(state::TEXTURE_MATRIX, "gl_TextureMatrix", MAT4);
        self.add_global(
            "gl_TextureMatrix",
            Type::Array(MAT4.into(), TEXTURE_UNITS),
            Access::Uniform,
        );
    }

    fn add_attributes(&mut self) {
        for name in ["gl_Vertex", "gl_Color", "gl_SecondaryColor"] {
            self.add_input(name, name, VEC4);
        }
        self.add_input("gl_Normal", "gl_Normal", Type::Vector(Scalar::Float, 3));
        for unit in 0..TEXTURE_UNITS {
            let name = format!("gl_MultiTexCoord{unit}");
            self.add_input(&name, &name, VEC4);
        }
        self.add_uniform(state::COLOR_SCALE, "gl_Color", VEC4);
        self.add_uniform(state::COLOR_OFFSET, "gl_Color", VEC4);
    }

    fn add_varyings(&mut self) {
        let float = Type::Vector(Scalar::Float, 1);
        let colors = [
            ("gl_FrontColor", "gl_Color"),
            ("gl_FrontSecondaryColor", "gl_SecondaryColor"),
        ];
        let fog = "gl_FogFragCoord";
        let (storage, access) = match self.unit.stage {
            ShaderStage::Vertex => {
                for (name, _) in colors {
                    self.add_global(name, VEC4, Access::Writable);
                    let clamped = format!("clamp({}, 0.0, 1.0)", own_name(name));
                    self.add_interface(Storage::Output, name, name, clamped, VEC4);
                }
                // The engine turns on nothing that reads these.
                for name in ["gl_BackColor", "gl_BackSecondaryColor", "gl_ClipVertex"] {
                    self.add_global(name, VEC4, Access::Writable);
                }
                (Storage::Output, Access::Writable)
            }
            ShaderStage::Fragment => {
                for (output, name) in colors {
                    self.add_input(name, output, VEC4);
                }
                (Storage::Input, Access::Input)
            }
        };
        self.add_global(fog, float.clone(), access);
        self.add_interface(storage, fog, fog, own_name(fog), float);
        // Each element is a varying of its own, so that those that are not read take no room.
        self.add_global(
            "gl_TexCoord",
            Type::Array(VEC4.into(), TEXTURE_UNITS),
            access,
        );
        for unit in 0..TEXTURE_UNITS {
            let name = format!("gl_TexCoord[{unit}]");
            self.add_interface(storage, &name, &name, own_name(&name), VEC4);
        }
    }

    /// Declares them all. It comes before the shader's own declarations.
    pub(super) fn declare_legacy(&mut self) {
        self.add_matrices();
        if self.unit.stage == ShaderStage::Vertex {
            self.add_attributes();
        }
        self.add_varyings();
    }

    /// The statements that fill those that are used and are made from others.
    pub(super) fn legacy_initializers(&self) -> Text {
        let mut text = Text::default();
        if self.unit.stage == ShaderStage::Vertex && self.unit.uses("gl_Color") {
            let color = own_name("gl_Color");
            text.push(format!(
                "{color} = {color} * {} + {};\n",
                state::COLOR_SCALE,
                state::COLOR_OFFSET
            ));
        }
        if self.unit.uses("gl_TextureMatrix") {
            for unit in 0..TEXTURE_UNITS {
                let value = if unit == 0 {
                    state::TEXTURE_MATRIX
                } else {
                    "mat4(1.0)"
                };
                text.push(format!(
                    "{}[{unit}] = {value};\n",
                    own_name("gl_TextureMatrix")
                ));
            }
        }
        text
    }

    /// Notes which elements an index reaches, if the array is `gl_TexCoord`.
    pub(super) fn note_tex_coord(&mut self, array: &ast::Expr, index: &ast::Expr) {
        if !is_variable(array, "gl_TexCoord") {
            return;
        }
        let known = constant::evaluate(index, &self.scopes);
        for unit in 0..TEXTURE_UNITS {
            if known.is_none_or(|known| usize::try_from(known) == Ok(unit)) {
                self.unit.used.insert(format!("gl_TexCoord[{unit}]"));
            }
        }
    }

    /// `ftransform()`. It is worked out as the depth pass does, so that the depths are equal.
    pub(super) fn fixed_transform(&mut self) -> Text {
        self.unit.used.insert("gl_Vertex".to_owned());
        self.unit
            .used
            .insert("gl_ModelViewProjectionMatrix".to_owned());
        let vertex = own_name("gl_Vertex");
        let term = |axis| {
            format!(
                "{}[{axis}] * {vertex}[{axis}]",
                state::MODEL_VIEW_PROJECTION
            )
        };
        let [x, y, z, w] = [0, 1, 2, 3].map(term);
        Text::from(format!("((({x} + {y}) + {z}) + {w})"))
    }

    /// Whether a product is the usual way to spell out `ftransform()`.
    pub(super) fn is_fixed_transform(&self, left: &ast::Expr, right: &ast::Expr) -> bool {
        self.is_legacy
            && self.unit.stage == ShaderStage::Vertex
            && is_variable(left, "gl_ModelViewProjectionMatrix")
            && is_variable(right, "gl_Vertex")
    }
}
