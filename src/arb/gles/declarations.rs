//! Declares what a program reads and writes.
//!
//! Whatever a host or the other stage sees has a prefix. The two stages share one set of names, in
//! which each has its own `program.env[0]`, and a varying's name must not depend on either author.

use foldhash::HashMap;
use logos::Logos;

use super::expressions::{ZEROS, literal};
use super::{EsVersion, Writer};
use crate::arb::layout::{BlockNames, input_location, output_location};
use crate::arb::lexer::Token;
use crate::arb::{
    Attribute, Operand, Output, Parameter, Port, Register, ShaderStage, StageLayout, Target,
};

/// OpenGL ES 2 lets a GPU do without high precision in fragment shaders.
const BEST_PRECISION: &str = "#ifdef GL_FRAGMENT_PRECISION_HIGH
precision highp float;
precision highp sampler2D;
precision highp samplerCube;
#else
precision mediump float;
#endif";

/// `texcoord0` for `result.texcoord[0]`.
fn short_name(output: Output) -> String {
    output.to_string().replace("result.", "").replace('[', "")
}

fn port_at(ports: &mut [Port], location: Option<u32>) -> Option<&mut Port> {
    ports.iter_mut().find(|it| Some(it.location) == location)
}

impl Writer<'_> {
    pub(super) fn declare(&mut self, outputs: &[Output], layout: &mut StageLayout) {
        layout.entry_point = "main".to_owned();
        self.write_heading();
        self.declare_uniforms(layout);
        self.declare_samplers(layout);
        self.globals.push(String::new());
        self.declare_ports(outputs, layout);
        self.declare_arrays(layout);
        self.adjust_attributes();
        self.declare_constants();
        self.declare_registers(outputs);
    }

    fn write_heading(&mut self) {
        let is_100 = self.version == EsVersion::V100;
        let profile = if is_100 { "" } else { " es" };
        let lines = &mut self.globals;
        lines.push(format!("#version {}{profile}", self.version));
        lines.append(&mut self.comments.heading);
        lines.push(String::new());
        let settings = match self.program.stage {
            ShaderStage::Vertex => "precision highp float;\ninvariant gl_Position;",
            ShaderStage::Fragment if is_100 => BEST_PRECISION,
            ShaderStage::Fragment => "precision highp float;",
        };
        lines.extend([settings.to_owned(), String::new()]);
    }

    fn declare_uniforms(&mut self, layout: &mut StageLayout) {
        let BlockNames { type_name, prefix } = BlockNames::of(layout.stage);
        let has_block = self.version == EsVersion::V310 && !layout.uniforms.is_empty();
        if has_block {
            let block = self.names.claim(type_name);
            let binding = layout.uniform_binding;
            let start = format!("layout(std140, binding = {binding}) uniform {block} {{");
            self.globals.push(start);
            layout.uniform_block = Some(block);
        }
        for uniform in &mut layout.uniforms {
            let name = self.names.claim(&format!("{prefix}_{}", uniform.name));
            let subscript = |index| match uniform.array {
                Some(_) => format!("{name}[{index}]"),
                None => name.clone(),
            };
            for (index, parameter) in uniform.parameters.iter().enumerate() {
                let parameters = &mut self.names.parameters;
                parameters.insert(parameter.clone(), subscript(index));
            }
            let contents = match &uniform.parameters[..] {
                [first, .., last] => format!("{first} to {last}"),
                one => one.iter().map(Parameter::to_string).collect(),
            };
            let storage = if has_block { "   " } else { "uniform" };
            let declared = subscript(uniform.parameters.len());
            let line = format!("{storage} vec4 {declared}; // {contents}");
            self.globals
                .push(self.comments.annotate(line, &uniform.name));
            uniform.name = name;
        }
        if has_block {
            self.globals.push("};".to_owned());
        }
    }

    fn declare_samplers(&mut self, layout: &mut StageLayout) {
        for slot in &mut layout.textures {
            let unit = slot.unit;
            let name = self.names.claim(&format!("fp_texture{unit}"));
            let kind = match slot.target {
                Target::D3 => "sampler3D",
                Target::Cube => "samplerCube",
                target if target.is_shadow() => "sampler2DShadow",
                _ => "sampler2D",
            };
            self.globals.push(match self.version {
                EsVersion::V100 => format!("uniform {kind} {name};"),
                EsVersion::V300 => format!("uniform highp {kind} {name};"),
                EsVersion::V310 => format!("layout(binding = {unit}) uniform highp {kind} {name};"),
            });
            self.names.samplers.insert(unit, name.clone());
            slot.name = Some(name);
        }
    }

    /// Declares an attribute, a varying or a colour, and returns its name.
    fn declare_port(&mut self, port: &mut Port, wanted: &str, direction: &str) -> String {
        let is_varying = (self.program.stage == ShaderStage::Vertex) == (direction == "out");
        let storage = match self.version {
            EsVersion::V100 if is_varying => "varying".to_owned(),
            EsVersion::V100 => "attribute".to_owned(),
            EsVersion::V300 if is_varying => direction.to_owned(),
            _ => format!("layout(location = {}) {direction}", port.location),
        };
        let name = self.names.claim(wanted);
        let line = format!("{storage} vec4 {name}; // {}", port.binding);
        self.globals.push(self.comments.annotate(line, &port.name));
        port.name.clone_from(&name);
        name
    }

    fn declare_ports(&mut self, outputs: &[Output], layout: &mut StageLayout) {
        let stage = self.program.stage;
        for read in &self.program.attributes {
            let location = input_location(stage, read.attribute);
            let name = match port_at(&mut layout.inputs, location) {
                Some(port) => {
                    let wanted = match (stage, read.attribute.written_as()) {
                        (ShaderStage::Fragment, Some(output)) => {
                            format!("v_{}", short_name(output))
                        }
                        _ => format!("a_{}", port.name.trim_start_matches("vertex_")),
                    };
                    self.declare_port(port, &wanted, "in")
                }
                None => "gl_FragCoord".to_owned(),
            };
            self.names.attributes.insert(read.attribute, name);
        }
        for &output in outputs {
            let short = short_name(output);
            let name = match (port_at(&mut layout.outputs, output_location(output)), stage) {
                (None, _) if output == Output::Position => "gl_Position".to_owned(),
                // GLSL takes one number for these, so they are worked out in a variable.
                (None, _) => self.names.claim(&format!("result_{short}")),
                (Some(port), ShaderStage::Vertex) => {
                    self.declare_port(port, &format!("v_{short}"), "out")
                }
                (Some(port), ShaderStage::Fragment) if self.version == EsVersion::V100 => {
                    port.name = "gl_FragColor".to_owned();
                    port.name.clone()
                }
                (Some(port), ShaderStage::Fragment) => {
                    self.declare_port(port, &format!("result_{short}"), "out")
                }
            };
            self.names.outputs.insert(output, name);
        }
    }

    /// Gives each array that an address register indexes a function, which reads zeros out of
    /// range. Version 100 can index nothing but a uniform at run time.
    fn declare_arrays(&mut self, layout: &StageLayout) {
        let arrays = self.program.arrays.iter().enumerate();
        for (index, array) in arrays.filter(|(_, array)| array.is_relative) {
            let name = self.names.claim(&format!("{}_at", array.name));
            let mut lines = vec![String::new(), format!("vec4 {name}(float index) {{")];
            match layout.uniforms.iter().find(|it| it.array == Some(index)) {
                Some(uniform) => lines.push(format!(
                    "    if (index >= 0.0 && index < {}.0) return {}[int(index)];",
                    array.items.len(),
                    uniform.name
                )),
                None => {
                    for (index, item) in array.items.iter().enumerate() {
                        let item = self.register(item);
                        lines.push(format!("    if (index == {index}.0) return {item};"));
                    }
                }
            }
            lines.extend([format!("    return {ZEROS};"), "}".to_owned()]);
            self.globals.extend(lines);
            self.names.arrays.insert(index, name);
        }
    }

    /// `fragment.position`, as the program's options count it.
    fn window_position(&self) -> String {
        let options = &self.program.options;
        let mut position = "gl_FragCoord".to_owned();
        if options.origin_upper_left {
            let viewport = self.register(&Register::Parameter(Parameter::Viewport));
            position = format!("vec4({position}.x, {viewport}.y - {position}.y, {position}.zw)");
        }
        if options.pixel_center_integer {
            position += " - vec4(0.5, 0.5, 0.0, 0.0)";
        }
        position
    }

    /// Makes a variable of each attribute that is not read as it comes, and of each varying that
    /// the author has named.
    fn adjust_attributes(&mut self) {
        let is_fragment = self.program.stage == ShaderStage::Fragment;
        for read in &self.program.attributes {
            let register = Register::Attribute(read.attribute);
            let given = self.register(&register);
            let value = match read.attribute {
                Attribute::Position if is_fragment => self.window_position(),
                Attribute::FogCoord => format!("vec4({given}.x, 0.0, 0.0, 1.0)"),
                Attribute::Normal => format!("vec4({given}.xyz, 1.0)"),
                _ => given.clone(),
            };
            let own = self.program.own_name(&register);
            if value != given || (is_fragment && own.is_some()) {
                let made_up = || format!("{}_{}", self.program.stage, read.attribute);
                let name = self.names.claim(&own.unwrap_or_else(made_up));
                self.locals.push(format!("vec4 {name} = {value};"));
                self.names.attributes.insert(read.attribute, name);
            }
        }
    }

    /// What an operand calls its constant: `half`, or `weights[2]`.
    fn constant_name(&self, operand: &Operand) -> Option<String> {
        let place = self.program.place.source.at(operand.span);
        let tokens = Token::lexer(place.text()).flatten();
        let tokens = tokens.skip_while(|token| matches!(token, Token::Plus | Token::Minus));
        match tokens.collect::<Vec<_>>()[..] {
            [
                Token::Name(name),
                Token::OpenBracket,
                Token::Integer(index),
                ..,
            ] => Some(format!("{name}[{index}]")),
            [Token::Name(name), ..] => Some(name.to_owned()),
            _ => None,
        }
    }

    fn declare_constants(&mut self) {
        let mut declared = HashMap::<String, String>::default();
        for operand in self.program.instructions.iter().flat_map(|it| &it.sources) {
            if let Register::Constant(numbers) = &operand.register
                && let Some(own) = self.constant_name(operand)
            {
                let name = declared.entry(own).or_insert_with_key(|own| {
                    let name = self.names.claim(own);
                    let line = format!("const vec4 {name} = {};", literal(numbers));
                    self.locals.push(self.comments.annotate(line, own));
                    name
                });
                self.names
                    .constants
                    .insert(operand.span.start, name.clone());
            }
        }
    }

    /// What is never written is 0, as on Mesa.
    fn declare_registers(&mut self, outputs: &[Output]) {
        let instructions = &self.program.instructions;
        for own in &self.program.temporaries {
            let name = self.names.claim(own);
            let line = format!("vec4 {name} = {ZEROS};");
            self.locals.push(self.comments.annotate(line, own));
            self.names.temporaries.push(name);
        }
        let destinations = instructions.iter().flat_map(|it| &it.destination);
        for destination in destinations.clone() {
            if let Register::Address(index) = destination.register
                && !self.names.addresses.contains_key(&index)
            {
                let name = self.names.claim(&format!("A{index}"));
                self.locals.push(format!("vec4 {name} = {ZEROS};"));
                self.names.addresses.insert(index, name);
            }
        }
        for &output in outputs {
            let register = Register::Output(output);
            let name = self.register(&register);
            let writes = destinations.clone().filter(|it| it.register == register);
            let is_whole = (0..4).all(|lane| writes.clone().any(|it| it.mask[lane]))
                || (output == Output::Position && self.program.options.position_invariant);
            if matches!(output, Output::PointSize | Output::Depth) {
                self.locals.push(format!("vec4 {name} = {ZEROS};"));
            } else if !is_whole {
                self.locals.push(format!("{name} = {ZEROS};"));
            }
        }
    }
}
