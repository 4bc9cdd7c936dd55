//! The syntax tree of an ARB program, and the wording of syntax errors.

use std::sync::Arc;

use lalrpop_util::ParseError;
use logos::Logos;

use super::lexer::Token;
use super::{ShaderStage, grammar};
use crate::diagnostic::{Code, Diagnostic, Source, Span, quote};
use crate::limits;

#[derive(Clone, Copy, Debug)]
pub struct Word<'s> {
    pub text: &'s str,
    pub span: Span,
}

#[derive(Clone, Copy, Debug)]
pub enum Index<'s> {
    One(u32),
    Range(u32, u32),
    /// An address register, its component and an offset.
    Relative(Word<'s>, Word<'s>, i64),
}

#[derive(Clone, Copy, Debug)]
pub enum Segment<'s> {
    Field(Word<'s>),
    Index(Index<'s>, Span),
}

impl Segment<'_> {
    pub fn span(&self) -> Span {
        let (Self::Field(Word { span, .. }) | Self::Index(_, span)) = self;
        *span
    }
}

#[derive(Debug)]
pub enum Base<'s> {
    Name(Word<'s>),
    Scalar(f32),
    Vector(Vec<f32>),
}

/// Anything between commas: a register or constant, then fields and indices, the last perhaps a swizzle.
#[derive(Debug)]
pub struct Operand<'s> {
    pub sign: Option<f32>,
    pub base: Base<'s>,
    pub path: Vec<Segment<'s>>,
    pub span: Span,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Declared {
    Attrib,
    Output,
    Param,
}

#[derive(Debug)]
pub enum Statement<'s> {
    Option(Word<'s>),
    Temps(Vec<Word<'s>>),
    Addresses(Vec<Word<'s>>),
    Alias(Word<'s>, Word<'s>),
    Binding(Declared, Word<'s>, Operand<'s>),
    Array(Word<'s>, Option<u32>, Vec<Operand<'s>>),
    Instruction(Word<'s>, Vec<Operand<'s>>),
    Broken,
}

pub struct Parsed<'s> {
    pub statements: Vec<Statement<'s>>,
    pub errors: Vec<Diagnostic>,
    /// The names in statements that could not be read; one of them may have been declared there.
    pub unread: Vec<&'s str>,
    /// Just after `END`, or where the text runs out.
    pub end: u32,
}

type Spanned<'s> = (u32, Token<'s>, u32);

/// The tokens up to `END`, and that word's span.
fn tokens(text: &[u8], start: usize, stage: ShaderStage) -> (Vec<Spanned<'_>>, Result<Span, Span>) {
    /// More than the longest program within the limits has.
    const MOST: usize = 64 * limits::ARB_INSTRUCTIONS;
    let mut lexer = Token::lexer(text);
    lexer.bump(start);
    let mut tokens = Vec::with_capacity(512);
    while let Some(token) = lexer.next().filter(|_| tokens.len() < MOST) {
        let Span { start, end } = Span::new(lexer.span().start, lexer.span().end);
        match token {
            Ok(Token::End) => return (tokens, Ok(Span { start, end })),
            Ok(Token::RangeStart(first)) => tokens.extend([
                (start, Token::Integer(first), end - 2),
                (end - 2, Token::DotDot, end),
            ]),
            Ok(Token::Address) if stage == ShaderStage::Fragment => {
                tokens.push((start, Token::Name("ADDRESS"), end))
            }
            Err(()) if text[start as usize..].starts_with(b"!!ARB") => break,
            token => tokens.push((start, token.unwrap_or(Token::Unknown), end)),
        }
    }
    let last = tokens
        .last()
        .map_or(Span::new(start, start), |&(start, _, end)| Span {
            start,
            end,
        });
    (tokens, Err(last))
}

fn describe(
    source: &Arc<Source>,
    tokens: &[Spanned<'_>],
    found: Option<Spanned<'_>>,
    expected: &[String],
) -> Diagnostic {
    let text = source.text();
    let before = tokens[..found.map_or(tokens.len(), |found| {
        tokens.partition_point(|token| token.0 < found.0)
    })]
        .last();
    let before = before.map_or(Span::default(), |&(start, _, end)| Span { start, end });
    let error =
        |span, message: String| Diagnostic::new(Code::BadProgram, message).at(source.at(span));
    let takes = |terminal: &str| {
        expected
            .iter()
            .any(|name| name.trim_matches('"') == terminal)
    };
    match found.map(|(start, token, end)| (token, Span { start, end })) {
        Some((Token::Unknown, span)) => {
            let hint = match text[span.start as usize] {
                b'/' => "comments start with `#`",
                b'|' | b'(' => "absolute values and condition codes belong to NVIDIA's extensions",
                _ => "outside comments, a program is plain ASCII",
            };
            error(
                span,
                format!(
                    "{} cannot stand in an ARB program",
                    quote(&text[span.range()])
                ),
            )
            .hint(hint)
        }
        Some((_, span))
            if !takes(";") || !text[before.end as usize..span.start as usize].contains(&b'\n') =>
        {
            let names = expected.iter().map(|name| {
                name.strip_prefix('"').map_or(format!("a {name}"), |mark| {
                    format!("`{}`", mark.trim_end_matches('"'))
                })
            });
            let choices = names
                .collect::<Vec<_>>()
                .join(", ")
                .replace("a integer", "an integer");
            error(
                span,
                format!("{} is not expected here", quote(&text[span.range()])),
            )
            .hint(format!("what can stand here: {choices}"))
        }
        _ if takes(";") => error(before, "a `;` is missing after this".into())
            .hint("every statement ends with `;`"),
        _ => error(
            before,
            "the program ends in the middle of a statement".into(),
        )
        .hint("finish the statement before `END`"),
    }
}

/// Parses from `start`, which is just after the header.
pub fn parse(source: &Arc<Source>, start: usize, stage: ShaderStage) -> Parsed<'_> {
    let (tokens, end) = tokens(source.text(), start, stage);
    let mut recovered = Vec::new();
    let result = grammar::ProgramParser::new().parse(&mut recovered, tokens.iter().copied());
    let (statements, fatal) = result.map_or_else(
        |error| (Vec::new(), Some(error)),
        |statements| (statements, None),
    );
    let (mut errors, mut unread) = (Vec::new(), Vec::new());
    for error in recovered
        .into_iter()
        .map(|recovery| recovery.error)
        .chain(fatal)
        .take(limits::ERRORS)
    {
        let (found, expected) = match error {
            ParseError::UnrecognizedToken { token, expected } => (Some(token), expected),
            ParseError::UnrecognizedEof { expected, .. } => (None, expected),
            _ => continue,
        };
        errors.push(describe(source, &tokens, found, &expected));
        let (before, after) = tokens.split_at(found.map_or(tokens.len(), |found| {
            tokens.partition_point(|token| token.0 < found.0)
        }));
        let in_statement = |token: &&Spanned<'_>| token.1 != Token::Semicolon;
        let statement = before
            .iter()
            .rev()
            .take_while(in_statement)
            .chain(after.iter().take_while(in_statement));
        unread.extend(statement.take(256).filter_map(|token| {
            if let Token::Name(name) = token.1 {
                Some(name)
            } else {
                None
            }
        }));
    }
    if let Err(last) = end {
        errors.push(
            Diagnostic::new(Code::BadProgram, "the program has no `END`")
                .at(source.at(last))
                .hint("add `END` after the last statement"),
        );
    }
    Parsed {
        statements,
        errors,
        unread,
        end: end.unwrap_or_else(|last| last).end,
    }
}
