//! ARB_vertex_program and ARB_fragment_program 1.0: syntax, checks, and translation through naga.
//!
//! A [`Program`] has passed every check of the specifications, so translating it cannot fail for a
//! reason that its author could fix. Nothing here needs a GPU.
//!
//! ```
//! use idmtr::arb::{Language, Program, ShaderStage, translate};
//! use idmtr::diagnostic::{Origin, Source};
//!
//! let text = "!!ARBfp1.0\nTEX result.color, fragment.texcoord[0], texture[0], 2D;\nEND";
//! let source = Source::new(Origin::named("plain.vfp"), text);
//! let program = Program::parse(&source, ShaderStage::Fragment).expect("a valid program");
//! let shader = translate(&[&program], Language::Wgsl)?;
//! assert!(String::from_utf8(shader.code()?)?.contains("textureSample"));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod bindings;

mod check;
mod emit;
pub(crate) mod engine;
mod ir;
mod layout;
mod lexer;
mod opcodes;
mod operands;
mod syntax;
mod translate;
mod unwritten;

use std::sync::Arc;

pub use crate::shader::{Language, ShaderStage};
#[cfg(feature = "gpu")]
pub(crate) use emit::{Host, Results, Texels, emit, fragment_position};
pub(crate) use ir::{Array, Destination, Instruction, Operand, Register, TextureOperand};
pub use ir::{
    Attribute, AttributeUse, Fog, Matrix, MatrixForm, Opcode, Options, Output, Parameter,
    ParameterUse, Target, TextureUse,
};
pub use layout::{Layout, Port, StageLayout, TextureSlot, Uniform};
pub use translate::{Shader, TranslateError, translate};

use crate::diagnostic::{Code, Diagnostic, Place, Source, Span};

lalrpop_util::lalrpop_mod!(
    #[allow(clippy::all, missing_docs, unreachable_pub, unused_qualifications)]
    grammar,
    "/arb.rs"
);

/// A checked vertex or fragment program.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Program {
    /// Which kind of program it is.
    pub stage: ShaderStage,
    /// Its text, from the header to `END`.
    pub place: Place,
    /// The options that it asks for.
    pub options: Options,
    /// The parameters that it reads, sorted.
    pub parameters: Vec<ParameterUse>,
    /// The attributes that it reads, sorted.
    pub attributes: Vec<AttributeUse>,
    /// The texture units that it samples, sorted.
    pub textures: Vec<TextureUse>,
    /// An `END` in a comment or a word, at which the engine cuts the program short so that it fails.
    pub early_end: Option<Span>,
    /// A hash of its text. Programs with one fingerprint do the same.
    pub fingerprint: u64,
    pub(crate) instructions: Vec<Instruction>,
    pub(crate) arrays: Vec<Array>,
    /// The author's names for temporaries, by index.
    pub(crate) temporaries: Vec<String>,
    /// The author's names for bindings.
    pub(crate) names: Vec<(Register, String)>,
}

impl Program {
    /// Whether a file holds a program for this stage.
    pub fn is_in(text: &[u8], stage: ShaderStage) -> bool {
        find(text, stage.marker()).is_some()
    }

    /// Reads the first program for `stage` in a file. Text around it is ignored, as the engine ignores it.
    pub fn parse(source: &Arc<Source>, stage: ShaderStage) -> Result<Self, Vec<Diagnostic>> {
        let text = source.text();
        let fail =
            |span, message: String| Diagnostic::new(Code::BadProgram, message).at(source.at(span));
        let header = format!("{}1.0", stage.marker());
        let Some(start) = find(text, stage.marker()) else {
            let error = fail(
                Span::default(),
                format!("this file holds no {stage} program"),
            );

            return Err(vec![error.hint(if crate::files::is_utf16(text) {
                "it is UTF-16; save it as UTF-8".to_owned()
            } else {
                format!("one starts with `{header}`")
            })]);
        };
        if !text[start..].starts_with(header.as_bytes()) {
            return Err(vec![fail(
                Span::new(start, start + stage.marker().len()),
                format!("the header must be `{header}`"),
            )]);
        }
        let parsed = syntax::parse(source, start + header.len(), stage);
        let end = find(&text[start..], "END").map(|at| Span::new(start + at, start + at + 3));
        let early_end = end.filter(|end| end.end < parsed.end);
        let place = source.at(Span {
            start: start as u32,
            end: parsed.end,
        });
        check::check(parsed, stage, place).map(|program| Self {
            early_end,
            ..program
        })
    }

    /// Whether it only computes colours or varyings: it moves no vertex, discards nothing and writes no depth.
    pub(crate) fn only_shades(&self) -> bool {
        let affects_coverage = |instruction: &Instruction| {
            instruction
                .destination
                .as_ref()
                .is_none_or(|to| to.register == Register::Output(Output::Depth))
        };
        if self.stage == ShaderStage::Vertex {
            self.options.position_invariant
        } else {
            !self.instructions.iter().any(affects_coverage)
        }
    }

    /// What works on some drivers only, or not in the engine. For a fragment program, pass the vertex
    /// program that feeds it to have their varyings compared.
    pub fn warnings(&self, fed_by: Option<&Self>) -> Vec<Diagnostic> {
        let cut = self.early_end.map(|span| {
            Diagnostic::new(Code::EarlyEnd, "the engine cuts the program short at this `END`")
                .at(self.place.source.at(span))
                .note("it looks for the three letters anywhere, even in a comment or a name, and what is left does not compile")
                .hint("write it in lower case")
        });
        cut.into_iter()
            .chain(unwritten::warnings(self, fed_by))
            .collect()
    }
}

fn find(text: &[u8], word: &str) -> Option<usize> {
    memchr::memmem::find(text, word.as_bytes())
}
