//! Does what OpenGL's linker does, and puts an entry point around each shader.
//!
//! Invariant: both shaders declare the same block of uniforms, and a texture has one name in both.

use std::collections::{BTreeMap, BTreeSet};

use super::builtins::safe_name;
use super::conventions::Conventions;
use super::failure::{Checked, error, over_limit};
use super::rewrite::{DRAW_BUFFERS, Interface, LOOP_BUDGET, Storage, Unit};
use super::text::Text;
use super::types::{SamplerKind, Scalar, Type};
use super::varyings::Varyings;
use super::{CLIP_DEPTH, FRAG_COORD};
use crate::limits;
use crate::shader::{PerStage, ShaderStage};

/// The variable of the block.
pub(super) const UNIFORMS: &str = "uniforms_";

/// What a program's shaders share.
struct Resources<'a> {
    conventions: &'a Conventions,
    /// The members of the block, by name.
    uniforms: BTreeMap<String, Type>,
    textures: BTreeMap<String, SamplerKind>,
}

/// The numbers of a `mat4`, which is what [`limits::GLSL_UNIFORMS`] allows each uniform.
const UNIFORM_COMPONENTS: usize = 16;

/// The member that says whether a material has set a uniform that has a first value.
pub(super) fn is_set_flag(member: &str) -> String {
    format!("idmtr_has_{member}")
}

/// Whether a uniform is in the block. Any other keeps its first value, or zero.
fn is_settable(uniform: &Interface, conventions: &Conventions) -> bool {
    if let Some(known) = conventions.uniform(&uniform.name) {
        return known.type_name == uniform.ty.to_string();
    }
    if conventions.has_named_parms && !uniform.global.starts_with("gl_") {
        return uniform.global == uniform.name
            && match &uniform.ty {
                Type::Vector(scalar, _) => matches!(scalar, Scalar::Float | Scalar::Bool),
                Type::Array(element, _) => **element == Type::Vector(Scalar::Float, 4),
                _ => false,
            };
    }
    // These are laid out alike in every shading language.
    let is_plain = match uniform.ty {
        Type::Vector(scalar, _) => scalar != Scalar::Bool,
        Type::Matrix { rows, .. } => rows > 2,
        _ => false,
    };
    is_plain && !uniform.has_initializer && uniform.written == uniform.name
}

impl<'a> Resources<'a> {
    fn of(units: &[&'a Unit], conventions: &'a Conventions) -> Checked<Self> {
        let mut resources = Self {
            conventions,
            uniforms: BTreeMap::new(),
            textures: BTreeMap::new(),
        };
        let mut declared = BTreeMap::new();
        for unit in units {
            for uniform in unit.variables(Storage::Uniform) {
                let place = || unit.source.at(uniform.span);
                let name = &*uniform.name;
                let is_loose = uniform.global == name;
                if is_loose
                    && let Some(other) = declared.insert(name, &uniform.ty)
                    && *other != uniform.ty
                {
                    let message = format!(
                        "`{name}` is a `{}` here, and a `{other}` in the vertex shader",
                        uniform.ty
                    );
                    return Err(error(place(), message));
                }
                if unit.uses(&uniform.global) && is_settable(uniform, conventions) {
                    resources.add_uniform(uniform);
                    let types = resources.uniforms.values();
                    let room = types.map(|ty| ty.components().div_ceil(UNIFORM_COMPONENTS));
                    if room.sum::<usize>() > limits::GLSL_UNIFORMS {
                        return Err(over_limit(place(), limits::GLSL_UNIFORMS, "uniforms"));
                    }
                }
            }
            resources.add_textures(unit)?;
        }
        Ok(resources)
    }

    fn has_flag(&self, uniform: &Interface) -> bool {
        self.conventions.has_named_parms && uniform.has_initializer
    }

    fn add_uniform(&mut self, uniform: &Interface) {
        let member = safe_name(&uniform.name);
        if self.has_flag(uniform) {
            self.uniforms
                .insert(is_set_flag(&member), Type::Vector(Scalar::Float, 1));
        }
        let ty = match uniform.ty {
            Type::Vector(Scalar::Bool, size) => Type::Vector(Scalar::Float, size),
            ref other => other.clone(),
        };
        self.uniforms.insert(member, ty);
    }

    fn add_textures(&mut self, unit: &'a Unit) -> Checked<()> {
        for sampler in unit.samplers.iter().filter(|it| unit.uses(&it.name)) {
            let texture = self.conventions.texture(&sampler.name);
            if *self.textures.entry(texture.clone()).or_insert(sampler.kind) != sampler.kind {
                let message = format!(
                    "the image of `{texture}` is read both as a `sampler2D` and as a `samplerCube`"
                );
                return Err(error(unit.source.at(sampler.span), message));
            }
            if self.textures.len() > limits::GLSL_SAMPLERS {
                let place = unit.source.at(sampler.span);
                return Err(over_limit(place, limits::GLSL_SAMPLERS, "samplers"));
            }
        }
        Ok(())
    }

    fn declarations(&self, unit: &Unit) -> String {
        let mut text = format!(
            "layout(set = 0, binding = 0) uniform Uniforms_ {{\n\
             vec4 {FRAG_COORD};\nvec2 {CLIP_DEPTH};\n"
        );
        for (name, ty) in &self.uniforms {
            text += &format!("{ty} {name};\n");
        }
        text += &format!("}} {UNIFORMS};\n");
        for (index, (name, kind)) in self.textures.iter().enumerate() {
            let binding = 2 * index;
            let ty = kind.texture_name();
            text += &format!("layout(set = 1, binding = {binding}) uniform {ty} {name};\n");
            text += &format!(
                "layout(set = 1, binding = {}) uniform sampler {name}_sampler;\n",
                binding + 1
            );
        }
        for sampler in unit.samplers.iter().filter(|it| unit.uses(&it.name)) {
            let texture = self.conventions.texture(&sampler.name);
            text += &format!("#define {} {texture}\n", sampler.written);
            text += &format!("#define {}_sampler {texture}_sampler\n", sampler.written);
        }
        text
    }

    /// The statements that copy the block's members to the shader's globals.
    fn copies(&self, unit: &Unit) -> String {
        let mut text = String::new();
        for uniform in unit.variables(Storage::Uniform) {
            if unit.uses(&uniform.global) && is_settable(uniform, self.conventions) {
                let member = safe_name(&uniform.name);
                if self.has_flag(uniform) {
                    text += &format!("if ({UNIFORMS}.{} != 0.0) ", is_set_flag(&member));
                }
                let mut value = format!("{UNIFORMS}.{member}");
                if let Type::Vector(Scalar::Bool, _) = uniform.ty {
                    value = format!("{}({value})", uniform.ty);
                }
                text += &format!("{} = {value};\n", uniform.written);
            }
        }
        text
    }
}

/// A value of `size` components as a `vec4`, filled up as OpenGL fills an attribute.
fn widened(value: &str, size: usize) -> String {
    let filling = [", 0.0, 0.0, 1.0", ", 0.0, 1.0", ", 1.0", ""];
    format!("vec4({value}{})", filling[size - 1])
}

/// What an entry point adds to a shader.
#[derive(Default)]
struct EntryPoint {
    declarations: String,
    before_main: String,
    after_main: String,
}

impl EntryPoint {
    fn vertex(unit: &Unit, conventions: &Conventions) -> Self {
        let mut entry = Self::default();
        entry.declarations += "invariant gl_Position;\nfloat idmtr_PointSize;\n";
        let mut fields = BTreeSet::new();
        for input in unit
            .variables(Storage::Input)
            .filter(|it| unit.uses(&it.global))
        {
            let value = match conventions.attribute(&input.name) {
                Some(field) => {
                    fields.insert(field);
                    widened(&format!("idmtr_{field:?}"), field.components())
                }
                None => widened("0.0", 1),
            };
            if let Type::Vector(..) = input.ty {
                entry.before_main += &format!("{} = {}({value});\n", input.written, input.ty);
            }
        }
        for field in fields {
            let location = field as usize;
            let ty = Type::Vector(Scalar::Float, field.components());
            entry.declarations +=
                &format!("layout(location = {location}) in {ty} idmtr_{field:?};\n");
        }
        let depth = format!("{UNIFORMS}.{CLIP_DEPTH}");
        entry.after_main =
            format!("gl_Position.z = gl_Position.z * {depth}.x + gl_Position.w * {depth}.y;\n");
        entry
    }

    fn fragment(unit: &Unit) -> Self {
        let mut entry = Self::default();
        entry.declarations += "layout(location = 0) out vec4 idmtr_color;\n\
                               vec4 idmtr_FragCoord;\n\
                               vec4 idmtr_FragColor;\n\
                               float idmtr_FragDepth;\n";
        entry.declarations += &format!("vec4 idmtr_FragData[{DRAW_BUFFERS}];\n");
        let mapping = format!("{UNIFORMS}.{FRAG_COORD}");
        if unit.uses("gl_FragCoord") || unit.uses("gl_FragDepth") {
            entry.before_main += &format!(
                "idmtr_FragCoord = gl_FragCoord;\n\
                 idmtr_FragCoord.yz = gl_FragCoord.yz * {mapping}.xz + {mapping}.yw;\n"
            );
        }
        if unit.uses("gl_FragDepth") {
            entry.before_main += "idmtr_FragDepth = idmtr_FragCoord.z;\n";
            entry.after_main +=
                &format!("gl_FragDepth = (idmtr_FragDepth - {mapping}.w) / {mapping}.z;\n");
        }
        let outputs = || unit.variables(Storage::Output);
        let output = outputs().find(|output| output.location == Some(0));
        let output = output.or_else(|| outputs().find(|output| output.location.is_none()));
        let color = match output.map(|output| (&output.written, &output.ty)) {
            Some((written, &Type::Vector(_, size))) => widened(written, size),
            Some((written, Type::Array(element, _))) if let Type::Vector(_, size) = **element => {
                widened(&format!("{written}[0]"), size)
            }
            _ if unit.uses("gl_FragData") => "idmtr_FragData[0]".to_owned(),
            _ => "idmtr_FragColor".to_owned(),
        };
        entry.after_main += &format!("idmtr_color = {color};\n");
        entry
    }
}

/// All that naga is given for one shader.
fn whole_text(unit: &Unit, resources: &Resources<'_>, varyings: &Varyings) -> Text {
    let mut entry = match unit.stage {
        ShaderStage::Vertex => EntryPoint::vertex(unit, resources.conventions),
        ShaderStage::Fragment => EntryPoint::fragment(unit),
    };
    match unit.stage {
        ShaderStage::Vertex => entry.after_main += &varyings.copies.vertex,
        ShaderStage::Fragment => entry.before_main += &varyings.copies.fragment,
    }
    let mut text = Text::from("#version 450\n");
    text.push(resources.declarations(unit));
    text.push(varyings.declarations(unit.stage));
    text.push(entry.declarations);
    text.push(format!(
        "int {LOOP_BUDGET} = {};\n",
        limits::GLSL_LOOP_TURNS
    ));
    text.push(unit.text.clone());
    text.push("void main() {\n");
    text.push(entry.before_main);
    // A global's first value may read a uniform, and that of a uniform gives way to the engine's.
    text.push(resources.copies(unit));
    text.push(unit.initializers.clone());
    if unit
        .variables(Storage::Uniform)
        .any(|it| it.has_initializer)
    {
        text.push(resources.copies(unit));
    }
    if unit.has_main {
        text.push("main_();\n");
    }
    text.then(entry.after_main).then("}\n")
}

pub(super) fn link(units: PerStage<&Unit>, conventions: &Conventions) -> Checked<PerStage<Text>> {
    let resources = Resources::of(&[units.vertex, units.fragment], conventions)?;
    let varyings = Varyings::between(units)?;
    Ok(units.map(|unit| whole_text(unit, &resources, &varyings)))
}

/// The text of a shader that is compiled without the other of its program.
pub(super) fn alone(unit: &Unit, varyings: &Varyings, conventions: &Conventions) -> Checked<Text> {
    let resources = Resources::of(&[unit], conventions)?;
    Ok(whole_text(unit, &resources, varyings))
}
