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
mod coordinates;
mod emit;
pub(crate) mod engine;
mod failure;
mod gles;
mod instruction_set;
mod ir;
mod layout;
mod lexer;
mod lookup;
mod meanings;
mod opcodes;
mod operands;
mod options;
mod parse;
mod registers;
mod show;
mod syntax;
mod translate;
mod unwritten;

use std::sync::Arc;

pub use crate::shader::{Language, ShaderStage};
pub(crate) use coordinates::{Coordinate, Coordinates};
#[cfg(feature = "gpu")]
pub(crate) use emit::{Host, Results, Texels, emit, fragment_position};
pub use gles::EsVersion;
pub use instruction_set::Opcode;
pub(crate) use ir::{Array, Destination, Instruction, Operand, Register, TextureOperand};
pub use ir::{
    Attribute, AttributeUse, Fog, Matrix, MatrixForm, Options, Output, Parameter, ParameterUse,
    Target, TextureUse,
};
pub use layout::{Layout, Port, StageLayout, TextureSlot, Uniform};
pub use lookup::{Declared, Lookup, look_up};
pub use translate::{Shader, TranslateError, translate, translate_to_es};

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
    /// An `END` in a comment or a word, at which the engine cuts the program short.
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

    /// Reads the first program for `stage` in a file. Text around it is ignored, as the engine's
    /// `R_LoadARBProgram` ignores it.
    pub fn parse(source: &Arc<Source>, stage: ShaderStage) -> Result<Self, Vec<Diagnostic>> {
        let header = find_header(source, stage)?;
        let parsed = parse::parse(source, header.end as usize, stage);
        let place = source.at(Span {
            start: header.start,
            end: parsed.end,
        });
        let mut program = check::check(parsed, stage, place)?;
        program.early_end = early_end(&program.place);
        Ok(program)
    }

    /// The author's names for its temporaries.
    pub fn temporaries(&self) -> &[String] {
        &self.temporaries
    }

    /// The author's name for a binding.
    fn own_name(&self, register: &Register) -> Option<String> {
        let (_, name) = self.names.iter().find(|(named, _)| named == register)?;
        Some(name.clone())
    }

    /// The result that a program of its kind is there to compute.
    fn main_output(&self) -> Output {
        match self.stage {
            ShaderStage::Vertex => Output::Position,
            ShaderStage::Fragment => Output::FragmentColor(0),
        }
    }

    /// The attribute that holds a vertex's position, which it may read under its generic name.
    fn position_attribute(&self) -> Attribute {
        let mut attributes = self.attributes.iter().map(|read| read.attribute);
        let attribute = attributes.find(|attribute| attribute.slot() == Attribute::Position.slot());
        attribute.unwrap_or(Attribute::Position)
    }

    /// Whether it only computes colours or varyings: it moves no vertex, discards nothing and
    /// writes no depth.
    pub(crate) fn only_shades(&self) -> bool {
        let affects_coverage = |instruction: &Instruction| match &instruction.destination {
            Some(destination) => destination.register == Register::Output(Output::Depth),
            None => instruction.opcode == Opcode::Kil,
        };
        match self.stage {
            ShaderStage::Vertex => self.options.position_invariant,
            ShaderStage::Fragment => !self.instructions.iter().any(affects_coverage),
        }
    }

    /// What works on some drivers only, or not in the engine. For a fragment program, pass the
    /// vertex program that feeds it to have their varyings compared.
    pub fn warnings(&self, fed_by: Option<&Self>) -> Vec<Diagnostic> {
        let mut warnings = Vec::new();
        if let Some(span) = self.early_end {
            let message = "the engine cuts the program short at this `END`";
            let warning = Diagnostic::new(Code::EarlyEnd, message)
                .at(self.place.source.at(span))
                .note(
                    "it looks for the three letters anywhere, even in a comment or a name, and \
                     what is left does not compile",
                )
                .hint("write it in lower case")
                .repaired_by(lowered_ends(&self.place));
            warnings.push(warning);
        }
        warnings.extend(unwritten::warnings(self, fed_by));
        warnings
    }
}

/// The word that ends a program.
const END: &str = "END";

fn find_header(source: &Arc<Source>, stage: ShaderStage) -> Result<Span, Vec<Diagnostic>> {
    let text = source.text();
    let header = format!("{}1.0", stage.marker());
    let error =
        |span, message: String| Diagnostic::new(Code::BadProgram, message).at(source.at(span));
    let Some(start) = find(text, stage.marker()) else {
        let hint = if crate::files::is_utf16(text) {
            "it is UTF-16; save it as UTF-8".to_owned()
        } else {
            format!("one starts with `{header}`")
        };
        let message = format!("this file holds no {stage} program");
        return Err(vec![error(Span::default(), message).hint(hint)]);
    };
    if !text[start..].starts_with(header.as_bytes()) {
        let marker = Span::new(start, start + stage.marker().len());
        return Err(vec![error(
            marker,
            format!("the header must be `{header}`"),
        )]);
    }
    Ok(Span::new(start, start + header.len()))
}

/// The first `END` in a program's text, unless it is the last word.
fn early_end(program: &Place) -> Option<Span> {
    let start = program.span.start as usize + find(program.text(), END)?;
    let span = Span::new(start, start + END.len());
    (span.end < program.span.end).then_some(span)
}

/// Edits that put each `END` but a program's last in lower case, so that a name stays one name.
fn lowered_ends(program: &Place) -> Vec<(Place, String)> {
    let lowered = |offset| {
        let start = program.span.start as usize + offset;
        let place = program.source.at(Span::new(start, start + END.len()));
        (place, END.to_ascii_lowercase())
    };
    let offsets = memchr::memmem::find_iter(program.text(), END);
    let mut edits: Vec<_> = offsets.map(lowered).collect();
    edits.pop();
    edits
}

fn find(text: &[u8], word: &str) -> Option<usize> {
    memchr::memmem::find(text, word.as_bytes())
}
