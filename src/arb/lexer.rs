//! The tokens of ARB programs.

use logos::Logos;

use crate::diagnostic::Span;

/// A token, and where it stands.
#[derive(Clone, Copy)]
pub struct Lexeme<'s> {
    pub token: Token<'s>,
    pub span: Span,
}

#[derive(Logos, Clone, Copy, Debug, PartialEq)]
#[logos(utf8 = false, skip br"[ \t\r\n]+", skip(br"(?-u)#[^\r\n]*", allow_greedy = true))]
pub enum Token<'s> {
    #[token(b"OPTION")]
    Option,
    #[token(b"ATTRIB")]
    Attrib,
    #[token(b"PARAM")]
    Param,
    #[token(b"TEMP")]
    Temp,
    #[token(b"ADDRESS")]
    Address,
    #[token(b"OUTPUT")]
    Output,
    #[token(b"ALIAS")]
    Alias,
    #[token(b"END")]
    End,
    #[regex(br"[A-Za-z_$][A-Za-z0-9_$]*|[123]D", text)]
    Name(&'s str),
    #[regex(br"[0-9]+", text)]
    Integer(&'s str),
    /// An integer and the `..` after it, which would otherwise start a float.
    #[regex(br"[0-9]+\.\.", |lexer| text(lexer).trim_end_matches('.'))]
    RangeStart(&'s str),
    #[regex(
        br"([0-9]+\.[0-9]*|\.[0-9]+)([eE][+-]?[0-9]+)?|[0-9]+[eE][+-]?[0-9]+",
        text
    )]
    Float(&'s str),
    #[token(b"..")]
    DotDot,
    #[token(b".")]
    Dot,
    #[token(b",")]
    Comma,
    #[token(b";")]
    Semicolon,
    #[token(b"=")]
    Equals,
    #[token(b"+")]
    Plus,
    #[token(b"-")]
    Minus,
    #[token(b"[")]
    OpenBracket,
    #[token(b"]")]
    CloseBracket,
    #[token(b"{")]
    OpenBrace,
    #[token(b"}")]
    CloseBrace,
    /// A byte that starts no token. No rule of the grammar takes it.
    Unknown,
}

fn text<'s>(lexer: &mut logos::Lexer<'s, Token<'s>>) -> &'s str {
    str::from_utf8(lexer.slice()).unwrap_or_default()
}
