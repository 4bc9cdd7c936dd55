//! A GUI's tokens. They are those of declarations, but a name holds no path, and a string has C's
//! escapes. A token's text has one character for each byte, as Latin-1 does.

use crate::diagnostic::Span;
use crate::dialect::Dialect;
use crate::preprocess;
use crate::syntax::{self, BadToken, LexError, TokenKind, after_space};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Kind {
    Word,
    Number,
    /// Its text is between double quotes, with its escapes carried out.
    String,
    Punctuation,
}

pub(crate) type Token = preprocess::Token<Kind>;

impl preprocess::TokenKind for Kind {
    const WORD: Self = Self::Word;
    const NUMBER: Self = Self::Number;

    fn of(text: &str) -> Option<Self> {
        if text.len() > 1 && text.starts_with('"') && text.ends_with('"') {
            return Some(Self::String);
        }
        let token = Lexer::new(text.as_bytes(), Dialect::Doom3).next()?.ok()?;
        token.is(text).then_some(token.kind)
    }
}

impl Token {
    /// Its text without quotes, which is all that the engine looks at.
    pub fn content(&self) -> &str {
        match self.kind {
            Kind::String => &self.text[1..self.text.len() - 1],
            _ => &self.text,
        }
    }

    pub fn bytes(&self) -> Vec<u8> {
        to_latin1(self.content())
    }

    /// Its content as the name of a file or a declaration.
    pub fn name(&self) -> String {
        String::from_utf8_lossy(&self.bytes()).into_owned()
    }

    /// The value of a number.
    pub fn value(&self) -> Option<f32> {
        let mut lexer = syntax::Lexer::new(self.text.as_bytes(), Dialect::Doom3);
        let token = lexer.next_token()?;
        lexer.number(token)
    }
}

pub(super) fn to_latin1(text: &str) -> Vec<u8> {
    text.chars()
        .map(|character| u8::try_from(character).unwrap_or(b'?'))
        .collect()
}

fn from_latin1(bytes: &[u8]) -> String {
    bytes.iter().copied().map(char::from).collect()
}

/// The byte that the text after a backslash stands for, and how much of that text it takes.
fn escape(rest: &[u8]) -> (u8, usize) {
    let number = |start: usize, radix: u32| {
        let digits = rest[start..]
            .iter()
            .map_while(|&byte| char::from(byte).to_digit(radix));
        let value = digits
            .clone()
            .fold(0, |sum, digit| (sum * radix + digit).min(0xff));
        (value as u8, start + digits.count())
    };
    match rest.first() {
        Some(b'n') => (b'\n', 1),
        Some(b'r') => (b'\r', 1),
        Some(b't') => (b'\t', 1),
        Some(b'v') => (0x0b, 1),
        Some(b'b') => (0x08, 1),
        Some(b'f') => (0x0c, 1),
        Some(b'a') => (0x07, 1),
        Some(&byte @ (b'\\' | b'\'' | b'"' | b'?')) => (byte, 1),
        Some(b'x') => number(1, 16),
        // Any other letter gives a zero, which ends the text.
        _ => number(0, 10),
    }
}

pub(super) struct Lexer<'a> {
    text: &'a [u8],
    dialect: Dialect,
    offset: usize,
    /// Whether a line ended before the last token, without a backslash to continue it.
    pub is_on_new_line: bool,
}

impl<'a> Lexer<'a> {
    pub fn new(text: &'a [u8], dialect: Dialect) -> Self {
        Self {
            text,
            dialect,
            offset: 0,
            is_on_new_line: true,
        }
    }

    fn after_space(&self, offset: usize) -> usize {
        match self.text[offset..] {
            [0x01..=0x20 | 0x80..=0xff, ..] | [b'/', b'/' | b'*', ..] => {
                after_space(self.text, offset, self.dialect)
            }
            _ => offset,
        }
    }

    fn skip_space(&mut self) {
        let start = self.offset;
        self.offset = self.after_space(start);
        self.is_on_new_line = start == 0 || self.text[start..self.offset].contains(&b'\n');
        while self.text.get(self.offset) == Some(&b'\\') {
            let start = self.offset + 1;
            self.offset = self.after_space(start);
            // A backslash continues one line only.
            self.is_on_new_line =
                memchr::memchr_iter(b'\n', &self.text[start..self.offset]).count() > 1;
        }
    }

    /// Reads a string, and any that backslashes join to it.
    fn string(&mut self, quote: u8) -> Result<String, LexError> {
        let mut content = Vec::new();
        self.offset += 1;
        loop {
            let byte = match self.text.get(self.offset) {
                None | Some(0 | b'\n') => return Err(LexError::OpenString),
                Some(&byte) => byte,
            };
            self.offset += 1;
            if byte == b'\\' {
                let (escaped, length) = escape(&self.text[self.offset..]);
                content.push(escaped);
                self.offset += length;
            } else if byte != quote {
                content.push(byte);
            } else if let Some(joined) = self.joined_string() {
                self.offset = joined + 1;
            } else {
                content.truncate(memchr::memchr(0, &content).unwrap_or(content.len()));
                return Ok(format!("\"{}\"", from_latin1(&content)));
            }
        }
    }

    /// Where the next string starts, if a backslash comes before it.
    fn joined_string(&self) -> Option<usize> {
        let backslash = self.after_space(self.offset);
        if self.text.get(backslash) != Some(&b'\\') {
            return None;
        }
        let quote = self.after_space(backslash + 1);
        (self.text.get(quote) == Some(&b'"')).then_some(quote)
    }

    fn take(&mut self, length: usize) -> String {
        self.offset += length;
        from_latin1(&self.text[self.offset - length..self.offset])
    }

    /// Reads a number or an operator as declarations do.
    fn common(&mut self) -> Result<(Kind, String), LexError> {
        let rest = Span::new(self.offset, self.text.len());
        let mut lexer = syntax::Lexer::within(self.text, rest, self.dialect);
        match lexer.next() {
            Some(Ok(token)) => {
                self.offset = token.span.end as usize;
                let kind = match token.kind {
                    TokenKind::Number => Kind::Number,
                    _ => Kind::Punctuation,
                };
                Ok((kind, from_latin1(&lexer.text(token))))
            }
            Some(Err(bad)) => {
                self.offset = bad.span.end as usize;
                Err(bad.error)
            }
            None => {
                self.offset += 1;
                Err(LexError::BadByte)
            }
        }
    }
}

impl Iterator for Lexer<'_> {
    type Item = Result<Token, BadToken>;

    fn next(&mut self) -> Option<Self::Item> {
        self.skip_space();
        let start = self.offset;
        let rest = &self.text[start..];
        let read = match *rest {
            [] | [0, ..] => return None,
            [quote @ (b'"' | b'\''), ..] => self.string(quote).map(|text| (Kind::String, text)),
            [b'A'..=b'Z' | b'a'..=b'z' | b'_', ..] => {
                let is_letter = |byte: &&u8| byte.is_ascii_alphanumeric() || **byte == b'_';
                Ok((
                    Kind::Word,
                    self.take(rest.iter().take_while(is_letter).count()),
                ))
            }
            [b'.', b'0'..=b'9', ..] => self.common(),
            [b'.' | b'/', ..] => Ok((Kind::Punctuation, self.take(1))),
            _ => self.common(),
        };
        let span = Span::new(start, self.offset);
        Some(match read {
            Ok((kind, text)) => Ok(Token {
                kind,
                text: text.into(),
                span,
            }),
            Err(error) => Err(BadToken { error, span }),
        })
    }
}
