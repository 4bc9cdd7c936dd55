//! Carries out a shader's directives, and leaves the tokens that the parser reads.

use std::sync::Arc;

use super::failure::{Checked, cannot_find, error, error_with_hint};
use super::lexer::{self, Kind, Token};
use super::{constant, parse};
use crate::diagnostic::{Code, Diagnostic, Origin, Place, Source, Span};
use crate::preprocess::{Directives, Language, MacroRules};
use crate::{files, limits};

const VERSIONS: [u16; 13] = [
    110, 120, 130, 140, 150, 330, 400, 410, 420, 430, 440, 450, 460,
];
const FIRST_WITH_PROFILES: u16 = 150;

const DIRECTIVES: [&str; 13] = [
    "define",
    "undef",
    "if",
    "ifdef",
    "ifndef",
    "elif",
    "else",
    "endif",
    "error",
    "pragma",
    "extension",
    "version",
    "line",
];

pub(super) struct Preprocessed {
    pub tokens: Vec<Token>,
    pub version: u16,
}

#[derive(Clone, Copy)]
struct Glsl<'a>(&'a Arc<Source>);

impl Language for Glsl<'_> {
    type Kind = Kind;

    const RULES: MacroRules = MacroRules::Glsl;
    const NOUN: &'static str = "shader";
    const ERROR: Code = Code::BadProgram;
    const MACRO_BYTES: usize = limits::GLSL_BYTES;
    const NESTING: usize = limits::GLSL_NESTING;

    fn place(self, span: Span) -> Place {
        self.0.at(span)
    }

    fn integer(self, tokens: &[Token]) -> Option<i32> {
        constant::evaluate(&parse::expression(self.0, tokens)?, &constant::NoNames)
    }
}

/// The value of an expression of integers, with C's operators.
pub(crate) fn integer_expression(text: &str) -> Option<i32> {
    let source = Source::new(Origin::default(), text);
    Glsl(&source).integer(lexer::lines(&source).ok()?.first()?)
}

struct Preprocessor<'a> {
    source: &'a Arc<Source>,
    directives: Directives<Glsl<'a>>,
    /// The text since the last directive. A macro's arguments may go over several lines.
    unexpanded: Vec<Token>,
    output: Preprocessed,
}

/// The error for bytes that are no token of GLSL.
fn invalid_character(source: &Arc<Source>, token: &Token) -> Box<Diagnostic> {
    let rest = &source.text()[token.span.start as usize..];
    let place = source.at(token.span.start_point());
    if rest.starts_with("\u{feff}".as_bytes()) {
        let message = "the file starts with a byte order mark, which drivers refuse";
        return error_with_hint(place, message, "save it as UTF-8 without BOM");
    }
    if files::is_utf16(rest) {
        return error_with_hint(
            place,
            "the file is in UTF-16",
            "save it as UTF-8 without BOM",
        );
    }
    let start = String::from_utf8_lossy(&rest[..rest.len().min(char::MAX_LEN_UTF8)]);
    let character = start.chars().next().unwrap_or_default().escape_debug();
    error(place, format!("unexpected character `{character}`"))
}

impl Preprocessor<'_> {
    fn flush(&mut self) -> Checked<()> {
        let tokens = std::mem::take(&mut self.unexpanded);
        let tokens = self.directives.macros.expand(tokens)?;
        if let Some(invalid) = tokens.iter().find(|token| token.kind == Kind::Invalid) {
            return Err(invalid_character(self.source, invalid));
        }
        self.output.tokens.extend(tokens);
        Ok(())
    }

    fn version(&mut self, directive: &Token, rest: &[Token]) -> Checked<()> {
        let number = rest.first().unwrap_or(directive);
        let version = number.text.parse().unwrap_or_default();
        if !VERSIONS.contains(&version) {
            let message = format!(
                "expected a version of desktop GLSL, found `{}`",
                number.text
            );
            return Err(error_with_hint(
                self.source.at(number.span),
                message,
                "write `#version 330`",
            ));
        }
        self.output.version = version;
        self.directives.macros.predefine("__VERSION__", version);
        if version >= FIRST_WITH_PROFILES {
            self.directives.macros.predefine("GL_core_profile", 1);
            self.directives
                .macros
                .predefine("GL_FRAGMENT_PRECISION_HIGH", 1);
        }
        Ok(())
    }

    fn directive(&mut self, directive: &Token, rest: &[Token]) -> Checked<()> {
        if self.directives.carry_out(directive, rest)? {
            return Ok(());
        }
        let place = self.source.at(directive.span);
        match &*directive.text {
            // Findings name the true line, whatever `#line` says.
            "pragma" | "extension" | "line" => Ok(()),
            "version" => Err(error(
                place,
                "`#version` must come first in a shader, and only once",
            )),
            "error" => {
                let last = rest.last().unwrap_or(directive);
                let line = self.source.at(directive.span.to(last.span));
                Err(error(
                    place,
                    format!("#{}", String::from_utf8_lossy(line.text())),
                ))
            }
            "include" => Err(error_with_hint(
                place,
                "GLSL has no `#include`",
                "in The Dark Mod, write `#pragma tdm_include \"FILE\"`",
            )),
            other => Err(cannot_find(place, "directive", other, DIRECTIVES)),
        }
    }
}

/// `assumed` is the version of a text that names none.
pub(super) fn preprocess(source: &Arc<Source>, assumed: u16) -> Checked<Preprocessed> {
    let mut preprocessor = Preprocessor {
        source,
        directives: Directives::new(Glsl(source)),
        unexpanded: Vec::new(),
        output: Preprocessed {
            tokens: Vec::new(),
            version: assumed,
        },
    };
    preprocessor
        .directives
        .macros
        .predefine("__VERSION__", assumed);
    preprocessor.directives.macros.predefine("__FILE__", 0);
    for (index, line) in lexer::lines(source)?.into_iter().enumerate() {
        match &line[..] {
            [hash] if hash.is("#") => {}
            [hash, name, rest @ ..] if hash.is("#") && name.is("version") && index == 0 => {
                preprocessor.version(name, rest)?;
            }
            [hash, name, rest @ ..] if hash.is("#") => {
                preprocessor.flush()?;
                preprocessor.directive(name, rest)?;
            }
            _ if preprocessor.directives.is_skipping() => {}
            _ => preprocessor.unexpanded.extend(line),
        }
    }
    preprocessor.flush()?;
    preprocessor.directives.finish()?;
    Ok(preprocessor.output)
}
