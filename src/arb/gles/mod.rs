//! Writes a program as GLSL ES that is fit to maintain by hand: one statement for each instruction,
//! with the author's names and comments.
//!
//! naga writes neither GLSL ES 1.00 nor plain uniforms, so this starts from the [`Program`]. It
//! computes what [`emit`](super::emit) computes, and puts the names that it gives into the layout.

mod comments;
mod declarations;
mod expressions;
mod names;
mod statements;

use super::{Output, Program, StageLayout, Target};
use comments::Comments;
use names::Names;

words! {
    /// A version of GLSL ES.
    #[non_exhaustive]
    pub enum EsVersion {
        /// For OpenGL ES 2 and WebGL 1.
        V100 = "100",
        /// For OpenGL ES 3.0 and WebGL 2.
        V300 = "300",
        /// For OpenGL ES 3.1, with uniform blocks and numbered bindings.
        V310 = "310",
    }
}

/// What a program uses and GLSL ES 1.00 lacks.
#[derive(Clone, Debug, thiserror::Error)]
pub(super) enum Unsupported {
    #[error("version 100 cannot sample `texture[{unit}]` as {target}; version 300 can")]
    Texture { unit: u8, target: Target },
    #[error("version 100 cannot write `{0}`; version 300 can")]
    Output(Output),
}

fn check_for_100(program: &Program, outputs: &[Output]) -> Result<(), Unsupported> {
    for texture in &program.textures {
        if !matches!(texture.target, Target::D1 | Target::D2 | Target::Cube) {
            return Err(Unsupported::Texture {
                unit: texture.unit,
                target: texture.target,
            });
        }
    }
    let is_missing =
        |output: &&Output| matches!(output, Output::Depth | Output::FragmentColor(1..));
    match outputs.iter().find(is_missing) {
        Some(&output) => Err(Unsupported::Output(output)),
        None => Ok(()),
    }
}

/// The text of one shader, as it grows.
struct Writer<'a> {
    program: &'a Program,
    version: EsVersion,
    comments: Comments,
    names: Names,
    /// The lines before `main`.
    globals: Vec<String>,
    /// The lines of `main` that declare its variables.
    locals: Vec<String>,
    /// The other lines of `main`.
    statements: Vec<String>,
}

impl Writer<'_> {
    fn finish(self) -> String {
        let mut lines = self.globals;
        lines.extend([String::new(), "void main() {".to_owned()]);
        let body = [self.locals, self.statements].join(&String::new());
        let body = body.iter().skip_while(|line| line.is_empty());
        lines.extend(body.map(|line| format!("    {line}").trim_end().to_owned()));
        lines.push("}\n".to_owned());
        lines.dedup_by(|line, previous| line.is_empty() && previous.is_empty());
        lines.join("\n")
    }
}

/// The shader for a program that gives `outputs`. `layout` gets the names that are in it.
pub(super) fn write(
    program: &Program,
    outputs: &[Output],
    layout: &mut StageLayout,
    version: EsVersion,
) -> Result<String, Unsupported> {
    if version == EsVersion::V100 {
        check_for_100(program, outputs)?;
    }
    let mut writer = Writer {
        program,
        version,
        comments: Comments::of(program),
        names: Names::default(),
        globals: Vec::new(),
        locals: Vec::new(),
        statements: Vec::new(),
    };
    writer.declare(outputs, layout);
    writer.write_statements(outputs);
    Ok(writer.finish())
}
