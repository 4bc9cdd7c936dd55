//! Matches the fragment shader's inputs with the vertex shader's outputs, and packs them.
//!
//! A location holds at most four numbers of one kind, so each matrix, array and struct is taken
//! apart. OpenGL has more locations than wgpu promises, so small varyings share one.

use super::failure::{Checked, error, error_with_hint, over_limit};
use super::rewrite::{Interface, Interpolation, Storage, Unit};
use super::types::{Scalar, Type};
use crate::diagnostic::closest;
use crate::limits;
use crate::shader::{PerStage, ShaderStage};

const LANES: &str = "xyzw";

/// A scalar or a vector within a variable.
struct Part {
    /// What follows the variable's name to reach it.
    path: String,
    scalar: Scalar,
    size: usize,
}

fn add_parts(ty: &Type, path: String, parts: &mut Vec<Part>) {
    match ty {
        &Type::Vector(scalar, size) => parts.push(Part { path, scalar, size }),
        &Type::Matrix { columns, rows } => {
            for column in 0..columns {
                add_parts(
                    &Type::Vector(Scalar::Float, rows),
                    format!("{path}[{column}]"),
                    parts,
                );
            }
        }
        Type::Array(element, length) => {
            for index in 0..*length {
                add_parts(element, format!("{path}[{index}]"), parts);
            }
        }
        Type::Struct(definition) => {
            for member in &definition.members {
                add_parts(&member.ty, format!("{path}.{}", member.name), parts);
            }
        }
        Type::Void | Type::Sampler(_) | Type::Unsupported(_) => {}
    }
}

struct Location {
    scalar: Scalar,
    interpolation: Interpolation,
    used_lanes: usize,
}

#[derive(Default)]
pub(super) struct Varyings {
    locations: Vec<Location>,
    /// The statements that fill the locations, and those that read them.
    pub copies: PerStage<String>,
}

/// The output that an input of the fragment shader reads.
fn output_for<'a>(input: &Interface, units: PerStage<&'a Unit>) -> Checked<&'a Interface> {
    let name = &input.name;
    let place = units.fragment.source.at(input.span);
    let outputs = || units.vertex.variables(Storage::Output);
    let is_match = |output: &&Interface| match (output.location, input.location) {
        (Some(written), Some(read)) => written == read,
        _ => output.name == *name,
    };
    let Some(output) = outputs().find(is_match) else {
        let hint = match closest(name, outputs().map(|output| output.name.as_str())) {
            Some(likely) => format!("did you mean `{likely}`?"),
            None => format!("declare `out {} {name};` there", input.ty),
        };
        return Err(error_with_hint(
            place,
            format!("the vertex shader has no output `{name}`"),
            hint,
        ));
    };
    if output.ty != input.ty {
        let message = format!(
            "`{name}` is a `{}` here, and a `{}` in the vertex shader",
            input.ty, output.ty
        );
        let declared = units.vertex.source.at(output.span);
        return Err(Box::new(
            error(place, message).also(declared, "declared here"),
        ));
    }
    Ok(output)
}

impl Varyings {
    pub fn between(units: PerStage<&Unit>) -> Checked<Self> {
        let mut varyings = Self::default();
        let inputs = units.fragment.variables(Storage::Input);
        for input in inputs.filter(|input| units.fragment.uses(&input.global)) {
            varyings.connect(output_for(input, units)?, input, units.fragment)?;
        }
        Ok(varyings)
    }

    /// Those of a shader whose partner is taken to declare the same.
    pub fn of_one(unit: &Unit) -> Checked<Self> {
        let storage = match unit.stage {
            ShaderStage::Vertex => Storage::Output,
            ShaderStage::Fragment => Storage::Input,
        };
        let mut varyings = Self::default();
        let counts = |it: &&Interface| !it.name.starts_with("gl_") || unit.uses(&it.global);
        for varying in unit.variables(storage).filter(counts) {
            varyings.connect(varying, varying, unit)?;
        }
        Ok(varyings)
    }

    /// `unit` is the shader that declares the input.
    fn connect(&mut self, output: &Interface, input: &Interface, unit: &Unit) -> Checked<()> {
        let place = || unit.source.at(input.span);
        let mut parts = Vec::new();
        add_parts(&input.ty, String::new(), &mut parts);
        for part in parts {
            if part.scalar == Scalar::Bool {
                return Err(error(place(), "a `bool` cannot pass between shaders"));
            }
            if part.scalar != Scalar::Float && input.interpolation != Interpolation::Flat {
                let message = "an integer cannot be interpolated";
                return Err(error_with_hint(
                    place(),
                    message,
                    "write `flat` before `in` and `out`",
                ));
            }
            let lanes = self.allocate(&part, input.interpolation);
            if self.locations.len() > limits::GLSL_VARYINGS {
                return Err(over_limit(
                    place(),
                    limits::GLSL_VARYINGS,
                    "`vec4` of varyings",
                ));
            }
            self.copies.vertex += &format!("{lanes} = {}{};\n", output.written, part.path);
            self.copies.fragment += &format!("{}{} = {lanes};\n", input.written, part.path);
        }
        Ok(())
    }

    /// Finds room for a part, and returns the expression for it.
    fn allocate(&mut self, part: &Part, interpolation: Interpolation) -> String {
        let has_room = |location: &Location| {
            location.scalar == part.scalar
                && location.interpolation == interpolation
                && location.used_lanes + part.size <= LANES.len()
        };
        let index = self
            .locations
            .iter()
            .position(has_room)
            .unwrap_or(self.locations.len());
        if index == self.locations.len() {
            self.locations.push(Location {
                scalar: part.scalar,
                interpolation,
                used_lanes: 0,
            });
        }
        let first = self.locations[index].used_lanes;
        self.locations[index].used_lanes += part.size;
        format!("idmtr_varying{index}.{}", &LANES[first..first + part.size])
    }

    pub fn declarations(&self, stage: ShaderStage) -> String {
        let direction = match stage {
            ShaderStage::Vertex => "out",
            ShaderStage::Fragment => "in",
        };
        let mut text = String::new();
        for (index, location) in self.locations.iter().enumerate() {
            let interpolation = match location.interpolation {
                Interpolation::Smooth => "smooth",
                Interpolation::Flat => "flat",
                Interpolation::NoPerspective => "noperspective",
            };
            let ty = Type::Vector(location.scalar, LANES.len());
            text += &format!(
                "layout(location = {index}) \
                 {interpolation} {direction} {ty} idmtr_varying{index};\n"
            );
        }
        text
    }
}
