//! Runs the grammar over a program's tokens, and words its errors.

use std::sync::Arc;

use lalrpop_util::ParseError;
use logos::Logos;

use super::lexer::{Lexeme, Token};
use super::syntax::Statement;
use super::{ShaderStage, grammar};
use crate::diagnostic::{Code, Diagnostic, Source, Span, quote};
use crate::limits;

pub(super) struct Parsed<'s> {
    pub statements: Vec<Statement<'s>>,
    pub errors: Vec<Diagnostic>,
    /// The names in statements that could not be read; one of them may have been declared there.
    pub unread: Vec<&'s str>,
    /// Just after `END`, or where the text runs out.
    pub end: u32,
}

/// The tokens of one program.
struct Lexed<'s> {
    /// All before `END`.
    lexemes: Vec<Lexeme<'s>>,
    end: Option<Span>,
}

fn lex(text: &[u8], start: usize, stage: ShaderStage) -> Lexed<'_> {
    /// More than the longest program within the limits has.
    const MOST_TOKENS: usize = 64 * limits::ARB_INSTRUCTIONS;
    /// Enough for the programs that games ship.
    const USUAL_TOKENS: usize = 512;
    let mut lexer = Token::lexer(text);
    lexer.bump(start);
    let mut lexemes = Vec::with_capacity(USUAL_TOKENS);
    let mut end = None;
    while lexemes.len() < MOST_TOKENS
        && let Some(lexed) = lexer.next()
    {
        let mut span = Span::new(lexer.span().start, lexer.span().end);
        let token = match lexed {
            Ok(Token::End) => {
                end = Some(span);
                break;
            }
            Ok(Token::RangeStart(digits)) => {
                let dots = span.start + digits.len() as u32;
                lexemes.push(Lexeme {
                    token: Token::Integer(digits),
                    span: Span { end: dots, ..span },
                });
                span.start = dots;
                Token::DotDot
            }
            Ok(Token::Address) if stage == ShaderStage::Fragment => Token::Name("ADDRESS"),
            Ok(token) => token,
            // The next program starts here.
            Err(()) if text[span.start as usize..].starts_with(b"!!ARB") => break,
            Err(()) => Token::Unknown,
        };
        lexemes.push(Lexeme { token, span });
    }
    Lexed { lexemes, end }
}

/// A place where the grammar could not go on.
struct SyntaxError<'a, 's> {
    source: &'a Arc<Source>,
    before: &'a [Lexeme<'s>],
    /// The token that was found and those after it, or none at the end.
    after: &'a [Lexeme<'s>],
    /// The grammar's names of the tokens that it could take.
    expected: Vec<String>,
}

/// A token of the grammar, as a message names it.
fn terminal_name(terminal: &str) -> String {
    match terminal.strip_prefix('"') {
        Some(mark) => format!("`{}`", mark.trim_end_matches('"')),
        None if terminal == "integer" => "an integer".to_owned(),
        None => format!("a {terminal}"),
    }
}

impl<'s> SyntaxError<'_, 's> {
    fn error(&self, span: Span, message: impl Into<String>) -> Diagnostic {
        Diagnostic::new(Code::BadProgram, message).at(self.source.at(span))
    }

    fn describe(&self) -> Diagnostic {
        let previous = self.before.last().map_or(Span::default(), |last| last.span);
        let takes_semicolon = self.expected.iter().any(|terminal| terminal == "\";\"");
        let starts_line = |found: &Lexeme<'_>| {
            let between = previous.end as usize..found.span.start as usize;
            self.source.text()[between].contains(&b'\n')
        };
        match self.after.first() {
            Some(found) if found.token == Token::Unknown => self.stray_byte(found.span),
            Some(found) if !takes_semicolon || !starts_line(found) => self.unexpected(found.span),
            _ if takes_semicolon => self
                .error(previous, "a `;` is missing after this")
                .hint("every statement ends with `;`")
                .repaired_by([(self.source.at(previous.end_point()), ";".to_owned())]),
            _ => self
                .error(previous, "the program ends in the middle of a statement")
                .hint("finish the statement before `END`"),
        }
    }

    fn stray_byte(&self, span: Span) -> Diagnostic {
        let text = &self.source.text()[span.range()];
        let hint = match text.first() {
            Some(b'/') => "comments start with `#`",
            Some(b'|' | b'(') => {
                "absolute values and condition codes belong to NVIDIA's extensions"
            }
            _ => "outside comments, a program is plain ASCII",
        };
        let message = format!("{} cannot stand in an ARB program", quote(text));
        let start = span.start as usize;
        let slashes = self.source.at(Span::new(start, start + "//".len()));
        let comment = (slashes.text() == b"//").then(|| (slashes, "#".to_owned()));
        self.error(span, message).hint(hint).repaired_by(comment)
    }

    fn unexpected(&self, span: Span) -> Diagnostic {
        let found = quote(&self.source.text()[span.range()]);
        let choices: Vec<_> = self
            .expected
            .iter()
            .map(|name| terminal_name(name))
            .collect();
        self.error(span, format!("{found} is not expected here"))
            .hint(format!("what can stand here: {}", choices.join(", ")))
    }

    /// The names in the statement around it.
    fn names(&self) -> impl Iterator<Item = &'s str> {
        /// It bounds the work on a file with no `;`.
        const MOST_TOKENS: usize = 256;
        let is_inside = |lexeme: &&Lexeme<'_>| lexeme.token != Token::Semicolon;
        let before = self.before.iter().rev().take_while(is_inside);
        let after = self.after.iter().take_while(is_inside);
        let statement = before.chain(after).take(MOST_TOKENS);
        statement.filter_map(|lexeme| match lexeme.token {
            Token::Name(name) => Some(name),
            _ => None,
        })
    }
}

/// Parses from `start`, which is just after the header.
pub(super) fn parse(source: &Arc<Source>, start: usize, stage: ShaderStage) -> Parsed<'_> {
    let Lexed { lexemes, end } = lex(source.text(), start, stage);
    let tokens = lexemes
        .iter()
        .map(|lexeme| (lexeme.span.start, lexeme.token, lexeme.span.end));
    let mut recovered = Vec::new();
    let result = grammar::ProgramParser::new().parse(&mut recovered, tokens);
    let mut failures: Vec<_> = recovered.into_iter().map(|found| found.error).collect();
    let statements = match result {
        Ok(statements) => statements,
        Err(fatal) => {
            failures.push(fatal);
            Vec::new()
        }
    };

    let mut errors = Vec::new();
    let mut unread = Vec::new();
    for failure in failures.into_iter().take(limits::ERRORS) {
        let (offset, expected) = match failure {
            ParseError::UnrecognizedToken {
                token: (start, ..),
                expected,
            } => (start, expected),
            ParseError::UnrecognizedEof { expected, .. } => (u32::MAX, expected),
            _ => continue,
        };
        let found = lexemes.partition_point(|lexeme| lexeme.span.start < offset);
        let (before, after) = lexemes.split_at(found);
        let error = SyntaxError {
            source,
            before,
            after,
            expected,
        };
        errors.push(error.describe());
        unread.extend(error.names());
    }

    let last = lexemes
        .last()
        .map_or(Span::new(start, start), |last| last.span);
    if end.is_none() {
        let error = Diagnostic::new(Code::BadProgram, "the program has no `END`")
            .at(source.at(last))
            .hint("add `END` after the last statement")
            .repaired_by([(source.at(last.end_point()), "\nEND".to_owned())]);
        errors.push(error);
    }
    Parsed {
        statements,
        errors,
        unread,
        end: end.unwrap_or(last).end,
    }
}
