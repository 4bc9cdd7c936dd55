//! Parses preprocessed tokens with `glsl-lang`, and leads its nodes back to the author's text.

use std::borrow::Cow;
use std::sync::Arc;

use glsl_lang::ast::{self, Node, NodeContent};
use glsl_lang::lexer::min::LexicalError;
use glsl_lang::parse::{DefaultParse, ParseError, ParseOptions};
use lang_util::error::ParseErrorKind;

use super::failure::{Checked, cannot_find, error, error_with_hint, over_limit};
use super::lexer::{Kind, Token};
use super::types;
use crate::diagnostic::{Diagnostic, Place, Source, Span};
use crate::limits;

/// The version whose types are known.
const KEYWORDS_OF: u16 = 330;

/// These are still names in that version, and shaders use them.
#[rustfmt::skip]
const LATER_KEYWORDS: &[&str] = &[
    "buffer", "coherent", "patch", "precise", "readonly", "resource", "restrict", "sample",
    "shared", "subroutine", "writeonly",
];

/// The keywords that a name may follow, and that are no types.
const STATEMENT_WORDS: [&str; 5] = ["case", "do", "else", "return", "struct"];

/// Tokens, and the one line of text that the parser reads them as.
struct Joined<'a> {
    source: &'a Arc<Source>,
    tokens: &'a [Token],
    text: String,
    /// Where each token starts in the text.
    starts: Vec<u32>,
}

pub(super) struct Parsed<'a> {
    pub tree: ast::TranslationUnit,
    joined: Joined<'a>,
}

/// Spells a token that `glsl-lang` would refuse, and a driver not, so that it takes it.
fn as_parsed(token: &Token) -> Cow<'_, str> {
    let text = &*token.text;
    if LATER_KEYWORDS.contains(&text) {
        return format!("{text}_").into();
    }
    let value = match text.strip_prefix("0x").or_else(|| text.strip_prefix("0X")) {
        Some(digits) => u32::from_str_radix(digits, 16),
        None => text.parse(),
    };
    // An `int` may be written by its bits.
    if value.is_ok_and(|value| value.cast_signed() < 0) {
        return format!("int({text}u)").into();
    }
    text.into()
}

fn parse_text(text: &str) -> Result<ast::TranslationUnit, Box<ParseError<LexicalError>>> {
    let options = ParseOptions {
        default_version: KEYWORDS_OF,
        ..ParseOptions::default()
    };
    let (tree, ..) = ast::TranslationUnit::parse_with_options(text, &options)?;
    Ok(tree)
}

impl<'a> Joined<'a> {
    fn new(source: &'a Arc<Source>, tokens: &'a [Token]) -> Checked<Self> {
        if let Some(excess) = tokens.get(limits::GLSL_TOKENS) {
            return Err(over_limit(
                source.at(excess.span),
                limits::GLSL_TOKENS,
                "tokens",
            ));
        }
        let mut text = String::new();
        let mut starts = Vec::with_capacity(tokens.len());
        for token in tokens {
            // The parser would take it for a directive.
            if token.text.starts_with('#') {
                return Err(error(
                    source.at(token.span),
                    "`#` must be first on its line",
                ));
            }
            starts.push(text.len() as u32);
            text.push_str(&as_parsed(token));
            text.push(' ');
        }
        Ok(Self {
            source,
            tokens,
            text,
            starts,
        })
    }

    fn index_at(&self, offset: u32) -> usize {
        let after = self.starts.partition_point(|&start| start <= offset);
        after.saturating_sub(1)
    }

    fn span_at(&self, offset: u32) -> Span {
        let token = self.tokens.get(self.index_at(offset));
        token.map(|token| token.span).unwrap_or_default()
    }

    /// Whether the shader could go on with `token` in place of the one at `index`.
    fn accepts(&self, index: usize, token: &str) -> bool {
        let before = &self.text[..self.starts[index] as usize];
        match parse_text(&format!("{before}{token}")) {
            Ok(_) => true,
            Err(failure) => matches!(failure.inner(), ParseErrorKind::UnrecognizedEof { .. }),
        }
    }

    fn starts_statement(&self, index: usize) -> bool {
        let before = self.tokens[..index].last();
        before.is_none_or(|before| matches!(&*before.text, ";" | "{" | "}"))
    }

    /// Whether the token at `index` is a name that stands where a declaration has its type.
    fn is_unknown_type(&self, index: usize) -> bool {
        let [word, name, ..] = &self.tokens[index..] else {
            return false;
        };
        let line_of = |token: &Token| self.source.line_of(token.span.start as usize);
        let before = self.tokens[..index].last();
        word.kind == Kind::Word
            && name.kind == Kind::Word
            && line_of(word) == line_of(name)
            && !STATEMENT_WORDS.contains(&&*word.text)
            && !types::is_type_name(&word.text)
            && !types::is_qualifier(&word.text)
            && (self.starts_statement(index)
                || before.is_some_and(|it| it.is("(") || types::is_qualifier(&it.text)))
    }

    /// The error for a token that the parser cannot take.
    fn unexpected(&self, index: usize) -> Box<Diagnostic> {
        let found = &self.tokens[index];
        let previous = &self.tokens[index.saturating_sub(1)];
        if let Some(at) = (index.saturating_sub(1)..=index).find(|&at| self.is_unknown_type(at)) {
            let word = &self.tokens[at];
            return cannot_find(
                self.source.at(word.span),
                "type",
                &word.text,
                types::COMMON_NAMES,
            );
        }
        let closer = self.closer(index);
        let wanted = if self.starts_statement(index) && self.open_bracket(index).is_none() {
            "a declaration"
        } else if self.accepts(index, "1") {
            if found.kind == Kind::Number {
                return self.invalid(index);
            }
            "an expression"
        } else if types::is_type_name(&previous.text) || previous.is(".") {
            "a name"
        } else if self.accepts(index, closer) {
            let after = self.source.at(previous.span.end_point());
            let message = format!("expected `{closer}`, found `{}`", found.text);
            return Box::new(error(after, message).fix(format!("add `{closer}`"), closer));
        } else if let Some(sign) = [";", ":", "(", "{"]
            .iter()
            .find(|sign| self.accepts(index, sign))
        {
            &format!("`{sign}`")
        } else {
            "a name"
        };
        error(
            self.source.at(found.span),
            format!("expected {wanted}, found `{}`", found.text),
        )
    }

    /// The innermost bracket that is open before the token at `index`.
    fn open_bracket(&self, index: usize) -> Option<&Token> {
        let mut open = Vec::new();
        for token in &self.tokens[..index] {
            match &*token.text {
                "(" | "[" | "{" => open.push(token),
                ")" | "]" | "}" => drop(open.pop()),
                _ => {}
            }
        }
        open.pop()
    }

    /// What would end the construct that the token at `index` is in.
    fn closer(&self, index: usize) -> &'static str {
        match self.open_bracket(index).map(|open| &*open.text) {
            Some("(") => ")",
            Some("[") => "]",
            _ => ";",
        }
    }

    fn unexpected_end(&self) -> Box<Diagnostic> {
        if let Some(open) = self.open_bracket(self.tokens.len()) {
            let message = format!("this `{}` is never closed", open.text);
            return error(self.source.at(open.span), message);
        }
        let end = self.span_at(u32::MAX).end_point();
        error(
            self.source.at(end),
            "expected `;`, found the end of the file",
        )
    }

    fn invalid(&self, index: usize) -> Box<Diagnostic> {
        let token = &self.tokens[index];
        let place = self.source.at(token.span);
        if token.kind == Kind::Number {
            return error(place, format!("`{}` is not a valid number", token.text));
        }
        let message = format!("`{}` is a reserved word", token.text);
        error_with_hint(place, message, "choose another name")
    }

    fn parse(&self) -> Checked<ast::TranslationUnit> {
        if self.tokens.is_empty() {
            return Ok(ast::TranslationUnit(Vec::new()));
        }
        let failure = match parse_text(&self.text) {
            Ok(tree) => return Ok(tree),
            Err(failure) => failure,
        };
        let index = self.index_at(failure.pos().start().into());
        Err(match failure.inner() {
            ParseErrorKind::UnrecognizedEof { .. } => self.unexpected_end(),
            ParseErrorKind::InvalidToken | ParseErrorKind::LexicalError { .. } => {
                self.invalid(index)
            }
            _ => self.unexpected(index),
        })
    }
}

impl Parsed<'_> {
    pub fn source(&self) -> &Arc<Source> {
        self.joined.source
    }

    pub fn span<T: NodeContent>(&self, node: &Node<T>) -> Span {
        let Some(range) = node.span.map(|span| span.range()) else {
            return Span::default();
        };
        let first = self.joined.span_at(range.start().into());
        let last = self
            .joined
            .span_at(u32::from(range.end()).saturating_sub(1));
        first.to(last)
    }

    pub fn place<T: NodeContent>(&self, node: &Node<T>) -> Place {
        self.source().at(self.span(node))
    }
}

pub(super) fn parse<'a>(source: &'a Arc<Source>, tokens: &'a [Token]) -> Checked<Parsed<'a>> {
    let joined = Joined::new(source, tokens)?;
    let tree = joined.parse()?;
    Ok(Parsed { tree, joined })
}

/// Parses the condition of an `#if`.
pub(super) fn expression(source: &Arc<Source>, tokens: &[Token]) -> Option<ast::Expr> {
    let joined = Joined::new(source, tokens).ok()?;
    let tree = parse_text(&format!("int value = {};", joined.text)).ok()?;
    let [only] = <[_; 1]>::try_from(tree.0).ok()?;
    if let ast::ExternalDeclarationData::Declaration(declaration) = only.content
        && let ast::DeclarationData::InitDeclaratorList(list) = declaration.content
        && let ast::InitializerData::Simple(value) = list.content.head.content.initializer?.content
    {
        return Some(*value);
    }
    None
}
