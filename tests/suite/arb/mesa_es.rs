//! Runs GLSL ES on Mesa's OpenGL ES as a port would: it binds by the names in the layout.

use std::ffi::{CString, c_char};

use idmtr::arb::{EsVersion, Parameter, Shader, ShaderStage, StageLayout, translate_to_es};
use idmtr::glam::Mat4;
use idmtr::shader::PerStage;

use super::device::Vertex;
use super::mesa::{FLOAT, Mesa, TRIANGLES, gl};
use super::parse;

// OpenGL's constants, without `GL_`.
const STATIC_DRAW: u32 = 0x88e4;
const UNIFORM_BUFFER: u32 = 0x8a11;
const FRAGMENT_SHADER: u32 = 0x8b30;
const VERTEX_SHADER: u32 = 0x8b31;
const LINK_STATUS: u32 = 0x8b82;

/// What [`Mesa::draw`] gives a parameter.
fn value(parameter: &Parameter, env: &[[f32; 4]], mesa: &Mesa) -> [f32; 4] {
    match *parameter {
        Parameter::Viewport => [mesa.width as f32, mesa.height as f32, 0.0, 0.0],
        Parameter::State(ref name) if &**name == "state.fog.color" => [0.0; 4],
        Parameter::State(ref name) if &**name == "state.fog.params" => [1.0, 0.0, 1.0, 1.0],
        Parameter::Env(index) => env[usize::from(index)],
        Parameter::Local(index) => env[env.len() - 1 - usize::from(index)],
        Parameter::Matrix(_, _, row) => Mat4::IDENTITY.row(row.into()).to_array(),
        _ => panic!("no program reads {parameter}"),
    }
}

impl Mesa {
    fn link(&self, shader: &Shader) -> u32 {
        let program = gl!(self, glCreateProgram() -> u32);
        for (stage, kind) in [
            (ShaderStage::Vertex, VERTEX_SHADER),
            (ShaderStage::Fragment, FRAGMENT_SHADER),
        ] {
            let text = CString::new(shader.stage_code(stage).unwrap()).unwrap();
            let texts = [text.as_ptr()];
            let name = gl!(self, glCreateShader(kind => u32) -> u32);
            gl!(self, glShaderSource(
                name => u32, 1 => i32, texts.as_ptr() => *const *const c_char,
                std::ptr::null() => *const i32,
            ));
            gl!(self, glCompileShader(name => u32));
            gl!(self, glAttachShader(program => u32, name => u32));
            gl!(self, glDeleteShader(name => u32));
        }
        gl!(self, glLinkProgram(program => u32));
        let mut status = 0;
        gl!(self, glGetProgramiv(program => u32, LINK_STATUS => u32, &raw mut status => *mut i32));
        let code = String::from_utf8(shader.code().unwrap()).unwrap();
        assert!(status != 0, "Mesa refuses it:\n{code}");
        program
    }

    fn uniform_location(&self, program: u32, name: &str) -> i32 {
        let name = CString::new(name).unwrap();
        gl!(self, glGetUniformLocation(program => u32, name.as_ptr() => *const c_char) -> i32)
    }

    fn set_uniforms(&self, program: u32, stage: &StageLayout, env: &[[f32; 4]]) {
        let mut block = Vec::new();
        for uniform in &stage.uniforms {
            let values: Vec<_> = uniform
                .parameters
                .iter()
                .map(|it| value(it, env, self))
                .collect();
            let location = self.uniform_location(program, &uniform.name);
            gl!(self, glUniform4fv(
                location => i32, values.len() as i32 => i32, values.as_ptr() => *const [f32; 4],
            ));
            block.extend(values);
        }
        if stage.uniform_block.is_some() {
            let binding = stage.uniform_binding;
            gl!(self, glBindBufferBase(UNIFORM_BUFFER => u32, binding => u32, binding + 1 => u32));
            gl!(self, glBufferData(
                UNIFORM_BUFFER => u32, stage.uniform_size() as isize => isize,
                block.as_ptr() => *const [f32; 4], STATIC_DRAW => u32,
            ));
        }
        for slot in &stage.textures {
            let location = self.uniform_location(program, slot.name.as_ref().unwrap());
            gl!(self, glUniform1i(location => i32, slot.unit.into() => i32));
        }
    }

    /// Like [`draw`](Self::draw), with our translation of the programs.
    pub fn draw_es(
        &self,
        version: EsVersion,
        texts: &PerStage<String>,
        env: &[[f32; 4]],
        triangles: &[Vertex],
        grey: f32,
    ) -> Vec<f32> {
        let programs = PerStage::from_fn(|stage| parse(&texts[stage], stage).unwrap());
        let shader = translate_to_es(&[&programs.vertex, &programs.fragment], version).unwrap();
        let program = self.link(&shader);
        gl!(self, glUseProgram(program => u32));
        for stage in &shader.layout.stages {
            self.set_uniforms(program, stage, env);
        }
        let mut enabled = Vec::new();
        for input in &shader.layout.stages[0].inputs {
            let name = CString::new(input.name.as_str()).unwrap();
            let name = name.as_ptr();
            let location =
                gl!(self, glGetAttribLocation(program => u32, name => *const c_char) -> i32);
            // The compiler drops an attribute that changes nothing.
            let Ok(location) = u32::try_from(location) else {
                continue;
            };
            let first = triangles.as_flattened()[input.location as usize..].as_ptr();
            gl!(self, glVertexAttribPointer(
                location => u32, 4 => i32, FLOAT => u32, 0 => u8,
                size_of::<Vertex>() as i32 => i32, first => *const [f32; 4],
            ));
            gl!(self, glEnableVertexAttribArray(location => u32));
            enabled.push(location);
        }
        self.clear(grey);
        gl!(self, glDrawArrays(TRIANGLES => u32, 0 => i32, triangles.len() as i32 => i32));
        for location in enabled {
            gl!(self, glDisableVertexAttribArray(location => u32));
        }
        gl!(self, glDeleteProgram(program => u32));
        let pixels = self.read();
        assert_eq!(gl!(self, glGetError() -> u32), 0);
        pixels
    }
}
