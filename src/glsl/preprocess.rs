//! Carries out a shader's directives, and leaves the tokens that the parser reads.

use std::sync::Arc;

use super::failure::{Checked, cannot_find, error, error_with_hint};
use super::lexer::{self, Kind, Token};
use super::macros::Macros;
use super::{constant, parse};
use crate::diagnostic::{Diagnostic, Source, Span};
use crate::files;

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

#[derive(Clone, Copy, PartialEq)]
enum Branch {
    Taken,
    /// None has been taken yet.
    Awaited,
    /// An earlier one was taken, or the whole `#if` is skipped.
    Passed,
}

struct Conditional {
    opened_at: Span,
    branch: Branch,
    has_else: bool,
}

struct Preprocessor<'a> {
    source: &'a Arc<Source>,
    macros: Macros<'a>,
    conditionals: Vec<Conditional>,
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
    fn is_skipping(&self) -> bool {
        let innermost = self.conditionals.last();
        innermost.is_some_and(|conditional| conditional.branch != Branch::Taken)
    }

    fn expand(&mut self, tokens: Vec<Token>) -> Checked<Vec<Token>> {
        let tokens = self.macros.expand(tokens)?;
        match tokens.iter().find(|token| token.kind == Kind::Invalid) {
            Some(invalid) => Err(invalid_character(self.source, invalid)),
            None => Ok(tokens),
        }
    }

    fn flush(&mut self) -> Checked<()> {
        let tokens = std::mem::take(&mut self.unexpanded);
        let tokens = self.expand(tokens)?;
        self.output.tokens.extend(tokens);
        Ok(())
    }

    fn name_after<'t>(&self, before: &Token, rest: &'t [Token]) -> Checked<&'t Token> {
        match rest.first() {
            Some(name) if name.kind == Kind::Word => Ok(name),
            _ => {
                let message = format!("expected the name of a macro after `{}`", before.text);
                Err(error(self.source.at(before.span), message))
            }
        }
    }

    fn condition(&mut self, directive: &Token, mut rest: &[Token]) -> Checked<bool> {
        if directive.is("ifdef") || directive.is("ifndef") {
            let name = self.name_after(directive, rest)?;
            return Ok(self.macros.is_defined(&name.text) == directive.is("ifdef"));
        }
        let mut tokens = Vec::new();
        while let [token, after @ ..] = rest {
            rest = after;
            if !token.is("defined") {
                tokens.push(token.clone());
                continue;
            }
            let is_bracketed =
                matches!(rest, [open, _, close, ..] if open.is("(") && close.is(")"));
            let name = self.name_after(token, if is_bracketed { &rest[1..] } else { rest })?;
            let value = u8::from(self.macros.is_defined(&name.text));
            tokens.push(Token::number(value, name.span));
            rest = &rest[if is_bracketed { 3 } else { 1 }..];
        }
        let mut tokens = self.expand(tokens)?;
        // Desktop drivers read any other name as 0, as C does.
        for token in tokens.iter_mut().filter(|token| token.kind == Kind::Word) {
            *token = Token::number(0, token.span);
        }
        let expression = parse::expression(self.source, &tokens);
        let value = expression.and_then(|it| constant::evaluate(&it, &constant::NoNames));
        value.map(|value| value != 0).ok_or_else(|| {
            let message = format!("expected an integer expression after `#{}`", directive.text);
            error(self.source.at(directive.span), message)
        })
    }

    fn branch(&mut self, directive: &Token, rest: &[Token]) -> Checked<Branch> {
        if directive.is("else") || self.condition(directive, rest)? {
            Ok(Branch::Taken)
        } else {
            Ok(Branch::Awaited)
        }
    }

    fn open_conditional(&mut self, directive: &Token, rest: &[Token]) -> Checked<()> {
        let branch = if self.is_skipping() {
            Branch::Passed
        } else {
            self.branch(directive, rest)?
        };
        self.conditionals.push(Conditional {
            opened_at: directive.span,
            branch,
            has_else: false,
        });
        Ok(())
    }

    fn continue_conditional(&mut self, directive: &Token, rest: &[Token]) -> Checked<()> {
        let place = self.source.at(directive.span);
        let Some(mut conditional) = self.conditionals.pop() else {
            return Err(error(place, format!("`#{}` without `#if`", directive.text)));
        };
        if directive.is("endif") {
            return Ok(());
        }
        if conditional.has_else {
            return Err(error(place, format!("`#{}` after `#else`", directive.text)));
        }
        conditional.has_else = directive.is("else");
        conditional.branch = match conditional.branch {
            Branch::Awaited => self.branch(directive, rest)?,
            Branch::Taken | Branch::Passed => Branch::Passed,
        };
        self.conditionals.push(conditional);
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
        self.macros.predefine("__VERSION__", version);
        if version >= FIRST_WITH_PROFILES {
            self.macros.predefine("GL_core_profile", 1);
            self.macros.predefine("GL_FRAGMENT_PRECISION_HIGH", 1);
        }
        Ok(())
    }

    fn directive(&mut self, directive: &Token, rest: &[Token]) -> Checked<()> {
        let place = self.source.at(directive.span);
        match &*directive.text {
            "if" | "ifdef" | "ifndef" => self.open_conditional(directive, rest),
            "elif" | "else" | "endif" => self.continue_conditional(directive, rest),
            _ if self.is_skipping() => Ok(()),
            "define" => {
                let name = self.name_after(directive, rest)?;
                self.macros.define(name, &rest[1..])
            }
            "undef" => {
                let name = self.name_after(directive, rest)?;
                self.macros.undefine(&name.text);
                Ok(())
            }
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
        macros: Macros::new(source),
        conditionals: Vec::new(),
        unexpanded: Vec::new(),
        output: Preprocessed {
            tokens: Vec::new(),
            version: assumed,
        },
    };
    preprocessor.macros.predefine("__VERSION__", assumed);
    preprocessor.macros.predefine("__FILE__", 0);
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
            _ if preprocessor.is_skipping() => {}
            _ => preprocessor.unexpanded.extend(line),
        }
    }
    preprocessor.flush()?;
    if let Some(open) = preprocessor.conditionals.last() {
        let place = source.at(open.opened_at);
        return Err(error_with_hint(
            place,
            "this `#if` is never closed",
            "add `#endif`",
        ));
    }
    Ok(preprocessor.output)
}
