//! Applies the keywords that name a stage's programs, and what those are given.

use super::stage::set_option;
use super::{KeywordUse, Lowering};
use crate::diagnostic::{Code, Diagnostic};
use crate::expr::{Input, Value};
use crate::material::{
    ImageRef, ProgramFile, ShaderParm, ShaderTexture, ShaderValue, StageProgram, Usage,
};
use crate::syntax::keywords::Key;
use crate::syntax::{Argument, EngineValue};

/// `idMaterial::ParseFragmentMap` takes the image of this texture unit for a normal map.
const NORMAL_MAP_UNIT: usize = 1;

/// How many `shaderParm` and `shaderTexture` a stage of openQ4 has room for.
const MOST_SHADER_PARMS: usize = 32;
const MOST_SHADER_TEXTURES: usize = 8;

/// A parm that is not set names register 0, which is the time.
const UNSET_PARM: [Value; 4] = [Value::input(Input::TIME); 4];

/// The slot that a keyword's first argument names.
fn slot(used: KeywordUse<'_>) -> usize {
    used.number(0).unwrap_or(0.0) as usize
}

/// Sets a slot of a list, growing the list with `gap` as far as needed.
fn set_slot<T: Clone>(list: &mut Vec<T>, slot: usize, value: T, gap: T) {
    if list.len() <= slot {
        list.resize(slot + 1, gap);
    }
    list[slot] = value;
}

/// An image with the options that are written before it.
fn with_options(mut image: ImageRef, used: KeywordUse<'_>) -> ImageRef {
    for argument in used.arguments {
        if let Argument::Keyword(row, _) = argument
            && let Key::Option(option) = row.key
        {
            set_option(&mut image, option);
        }
    }
    image
}

impl Lowering<'_> {
    pub fn program_key(&mut self, key: Key, used: KeywordUse<'_>, program: &mut StageProgram) {
        match key {
            Key::VertexProgram | Key::FragmentProgram => self.program_file(key, used, program),
            Key::GlslProgram => {
                program.glsl = used.text(0).map(|text| self.string(text));
                program.glsl_span = used.text(0).map_or(used.word, |text| text.span);
            }
            Key::ShaderParm => self.shader_parm(used, program),
            Key::ShaderTexture => self.shader_texture(used, program),
            Key::MegaTexture => {
                program.mega_texture = used.text(0).map(|text| self.string(text));
                program.vertex = Some(ProgramFile {
                    name: "megaTexture.vfp".to_owned(),
                    span: used.word,
                });
                program.fragment.clone_from(&program.vertex);
            }
            Key::VertexParm => self.parm(used, &mut program.vertex_parms),
            Key::FragmentParm => self.parm(used, &mut program.fragment_parms),
            Key::FragmentMap => self.fragment_map(used, program),
            _ => {}
        }
    }

    fn program_file(&self, key: Key, used: KeywordUse<'_>, program: &mut StageProgram) {
        let Some(text) = used.text(0) else {
            return;
        };
        let name = self.string(text);
        let file = self.context.has_program(&name).then_some(ProgramFile {
            name,
            span: text.span,
        });
        // The Dark Mod has one GLSL program for both.
        let sets_both = self.tree.dialect.runs_glsl();
        if sets_both || key == Key::VertexProgram {
            program.vertex.clone_from(&file);
        }
        if sets_both || key == Key::FragmentProgram {
            program.fragment = file;
        }
    }

    fn shader_parm(&mut self, used: KeywordUse<'_>, program: &mut StageProgram) {
        self.check_glsl_input(used, program, program.shader_parms.len(), MOST_SHADER_PARMS);
        let word = used
            .text(1)
            .map(|word| self.string(word))
            .unwrap_or_default();
        let value = match EngineValue::named(word.as_bytes()) {
            Some(value) => ShaderValue::Engine { value, word },
            None => ShaderValue::Numbers(self.all_values(used)),
        };
        if let Some(name) = used.text(0) {
            program.shader_parms.push(ShaderParm {
                name: self.string(name),
                value,
                span: name.span,
            });
        }
    }

    fn shader_texture(&mut self, used: KeywordUse<'_>, program: &mut StageProgram) {
        self.check_glsl_input(
            used,
            program,
            program.shader_textures.len(),
            MOST_SHADER_TEXTURES,
        );
        if let (Some(name), Some(&Argument::Image(text))) = (used.text(0), used.arguments.last()) {
            program.shader_textures.push(ShaderTexture {
                name: self.string(name),
                image: with_options(self.image(text), used),
                span: name.span,
            });
        }
    }

    /// `earlier` is how many of its keyword the stage has had.
    fn check_glsl_input(
        &mut self,
        used: KeywordUse<'_>,
        program: &StageProgram,
        earlier: usize,
        most: usize,
    ) {
        if earlier == most {
            let message = format!("a stage can have at most {most} `{}`", used.keyword.name());
            self.error(used.word, Diagnostic::new(Code::BadArgument, message));
        }
        if program.glsl.is_none() {
            let message = format!("`{}` must come after `glslProgram`", used.keyword.name());
            let error = Diagnostic::new(Code::BadArgument, message);
            self.error(used.word, error.hint("move `glslProgram` above it"));
        }
    }

    /// Fills a vector up as `idMaterial::ParseVertexParm` does.
    fn parm(&mut self, used: KeywordUse<'_>, parms: &mut Vec<[Value; 4]>) {
        let vector = match self.all_values(used)[..] {
            [x] => [x; 4],
            [x, y] => [x, y, self.builder.constant(0.0).value, Value::ONE],
            [x, y, z] => [x, y, z, Value::ONE],
            [x, y, z, w] => [x, y, z, w],
            _ => return,
        };
        set_slot(parms, slot(used), vector, UNSET_PARM);
    }

    fn fragment_map(&self, used: KeywordUse<'_>, program: &mut StageProgram) {
        let Some(&Argument::Image(text)) = used.arguments.last() else {
            return;
        };
        let unit = slot(used);
        let mut image = self.image(text);
        if unit == NORMAL_MAP_UNIT {
            image.usage = Usage::Bump;
        }
        let image = with_options(image, used);
        set_slot(&mut program.fragment_maps, unit, Some(image), None);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::material::testing::compiled;

    fn program(keywords: &str) -> Option<Box<StageProgram>> {
        let material = compiled(&format!("{{\n{keywords}\n}}"));
        material.stages[0].program.clone()
    }

    #[test]
    fn a_parm_is_filled_up_and_one_that_is_not_set_is_the_time() {
        let parms = program("program p\nvertexParm 1 5, 6")
            .unwrap()
            .vertex_parms;
        let filled = [5.0, 6.0, 0.0, 1.0].map(Value::Constant);
        assert_eq!(parms, [[Value::input(Input::TIME); 4], filled]);
    }

    #[test]
    fn unit_one_holds_a_bump_image() {
        let maps = program("program p\nfragmentMap 1 a").unwrap().fragment_maps;
        assert_eq!(maps[0], None);
        assert_eq!(maps[1].as_ref().unwrap().usage, Usage::Bump);
    }

    #[test]
    fn parms_and_maps_are_dropped_without_a_program() {
        assert!(program("vertexParm 0 1\nfragmentMap 0 a").is_none());
    }
}
