//! The engine's tokens. Input is bytes, and a keyword is matched by a token's text whatever its
//! kind.

use std::borrow::Cow;

use logos::Logos;

use super::number;
use crate::diagnostic::Span;
use crate::dialect::Dialect;

/// How a token was written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TokenKind {
    /// A word or a path.
    Name,
    /// A number without a sign.
    Number,
    /// Quoted text.
    String,
    /// Strings joined by backslashes.
    Joined,
    /// An operator, a bracket or a separator.
    Punctuation,
}

/// One token. Its text comes from [`Lexer::text`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Token {
    /// How it was written.
    pub kind: TokenKind,
    /// Whether a line ends between it and the token before.
    pub on_new_line: bool,
    /// Bytes at its end that are swallowed: a number's suffix.
    suffix: u8,
    /// All its bytes, quotes included.
    pub span: Span,
}

impl Token {
    /// Its bytes within any quotes.
    pub fn inner_span(self) -> Span {
        match self.kind {
            TokenKind::String | TokenKind::Joined => Span {
                start: self.span.start + 1,
                end: self.span.end - 1,
            },
            _ => self.span,
        }
    }

    /// Whether writing the token's text out and reading it again gives the same token.
    pub(super) fn is_verbatim(self) -> bool {
        self.suffix == 0 && !matches!(self.kind, TokenKind::String | TokenKind::Joined)
    }
}

/// Text that is no token.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum LexError {
    /// A byte that starts no token. The engine never gets past it.
    #[default]
    BadByte,
    /// A number with two or more dots.
    TwoDots,
    /// A string that reaches the end of its line.
    OpenString,
    /// A backslash after a string, with no string after it.
    NothingToJoin,
}

/// A lexical error, and the text that has it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct BadToken {
    /// What is wrong.
    pub error: LexError,
    /// Where it is.
    pub span: Span,
}

/// How much of the text a block comment takes.
#[derive(Clone, Copy, Default)]
enum CommentEnd {
    /// One more byte after `*/`, as in `idLexer::ReadWhiteSpace`.
    #[default]
    ByteAfterSlash,
    Slash,
}

/// What `idLexer::ReadToken` tells apart, with the flags that declarations are read with. Its
/// `char` is signed, so every byte from 0x80 on is space.
#[derive(Logos, Clone, Copy, Debug, PartialEq)]
#[logos(utf8 = false, error = LexError, extras = CommentEnd)]
enum Raw {
    #[regex(br"(?-u)[\x01-\x09\x0b-\x20\x80-\xff]+")]
    Space,
    #[regex(br"(?-u)\n[\x01-\x20\x80-\xff]*")]
    LineEnd,
    #[token(b"//", line_comment)]
    LineComment,
    /// Holds whether a line ends within it.
    #[token(b"/*", block_comment)]
    BlockComment(bool),
    #[regex(br"[A-Za-z_\\][A-Za-z0-9_/\\:.]*")]
    #[regex(br"/([A-Za-z0-9_\\:.][A-Za-z0-9_/\\:.]*)?")]
    #[regex(br"\.([A-Za-z_/\\:.][A-Za-z0-9_/\\:.]*)?")]
    Name,
    /// Holds the length of its suffix.
    #[regex(br"\.?[0-9]", number)]
    Number(u8),
    #[regex(br#"["']"#, string)]
    String,
    #[regex(
        br">>=|<<=|##|&&|\|\||[><=!*%+\-&|^]=|\+\+|--|>>|<<|->|::|[*%+\-=&|^~!><,;:?(){}\[\]#$]"
    )]
    Punctuation,
    #[token(b"\0")]
    End,
}

fn line_comment(lexer: &mut logos::Lexer<'_, Raw>) {
    let rest = lexer.remainder();
    lexer.bump(memchr::memchr2(b'\n', 0, rest).unwrap_or(rest.len()));
}

/// The closing star may be the opening one.
fn block_comment(lexer: &mut logos::Lexer<'_, Raw>) -> bool {
    let rest = lexer.remainder();
    let closes = |&at: &usize| rest[at] == 0 || at == 0 || rest[at - 1] == b'*';
    let end = memchr::memchr2_iter(b'/', 0, rest)
        .find(closes)
        .unwrap_or(rest.len());
    let last_bytes = rest[end..].iter().take(match lexer.extras {
        CommentEnd::ByteAfterSlash => 2,
        CommentEnd::Slash => 1,
    });
    lexer.bump(end + last_bytes.take_while(|&&byte| byte != 0).count());
    rest[..end].contains(&b'\n')
}

fn number(lexer: &mut logos::Lexer<'_, Raw>) -> Result<u8, LexError> {
    let extent = number::extent(&lexer.source()[lexer.span().start..]);
    lexer.bump(extent.length + extent.suffix - lexer.span().len());
    if extent.two_dots {
        Err(LexError::TwoDots)
    } else {
        Ok(extent.suffix as u8)
    }
}

fn string(lexer: &mut logos::Lexer<'_, Raw>) -> Result<(), LexError> {
    let quote = lexer.slice()[0];
    let rest = lexer.remainder();
    let end = memchr::memchr3(quote, b'\n', 0, rest).unwrap_or(rest.len());
    if rest.get(end) == Some(&quote) {
        lexer.bump(end + 1);
        Ok(())
    } else {
        lexer.bump(end);
        Err(LexError::OpenString)
    }
}

/// Reads tokens from a range of a file's bytes. Spans count from the start of the file.
pub struct Lexer<'a> {
    raw: logos::Lexer<'a, Raw>,
    /// Whether a line has ended since the last token.
    pub(super) on_new_line: bool,
    /// The block comments passed so far, each with any byte that it hides.
    pub(super) block_comments: Vec<Span>,
}

impl Clone for Lexer<'_> {
    /// A copy is for looking ahead, which is done at many tokens. So it leaves the list of comments
    /// behind, and costs the same anywhere in the text.
    fn clone(&self) -> Self {
        Self {
            raw: self.raw.clone(),
            on_new_line: self.on_new_line,
            block_comments: Vec::new(),
        }
    }
}

impl<'a> Lexer<'a> {
    /// Reads all of `text`.
    pub fn new(text: &'a [u8], dialect: Dialect) -> Self {
        Self::within(text, Span::new(0, text.len()), dialect)
    }

    /// Reads the part of `text` in `span`.
    pub fn within(text: &'a [u8], span: Span, dialect: Dialect) -> Self {
        let text = &text[..text.len().min(span.end as usize)];
        let comment_end = if dialect.rules().skips_byte_after_comment {
            CommentEnd::ByteAfterSlash
        } else {
            CommentEnd::Slash
        };
        let mut raw = Raw::lexer_with_extras(text, comment_end);
        raw.bump(text.len().min(span.start as usize));
        Self {
            raw,
            on_new_line: false,
            block_comments: Vec::new(),
        }
    }

    /// Where the next read starts.
    pub fn offset(&self) -> usize {
        self.raw.span().end
    }

    /// The next token, or `None` at the end of the text and at an error.
    #[inline]
    pub fn next_token(&mut self) -> Option<Token> {
        self.next()?.ok()
    }

    /// Goes on from a later offset, which must lie between tokens.
    pub(super) fn skip_to(&mut self, offset: usize) {
        let distance = offset.saturating_sub(self.offset());
        self.raw.bump(distance.min(self.raw.remainder().len()));
    }

    fn skip_to_end(&mut self) {
        self.raw.bump(self.raw.remainder().len());
    }

    pub(super) fn source(&self) -> &'a [u8] {
        self.raw.source()
    }

    /// A token's text, without quotes or suffix.
    #[inline]
    pub fn text(&self, token: Token) -> Cow<'a, [u8]> {
        let written = &self.source()[token.span.range()];
        match token.kind {
            TokenKind::String => written[1..written.len() - 1].into(),
            TokenKind::Joined => joined_text(written, self.raw.extras).into(),
            _ => written[..written.len() - usize::from(token.suffix)].into(),
        }
    }

    /// Whether a token's text is `word`, ignoring ASCII case.
    #[inline]
    pub fn is(&self, token: Token, word: &str) -> bool {
        self.text(token).eq_ignore_ascii_case(word.as_bytes())
    }

    /// The value of a number token.
    pub fn number(&self, token: Token) -> Option<f32> {
        (token.kind == TokenKind::Number).then(|| number::value(&self.text(token)))
    }

    /// Whether a token is a minus sign that is not in quotes.
    pub(crate) fn is_minus(&self, token: Token) -> bool {
        token.kind == TokenKind::Punctuation && self.is(token, "-")
    }

    /// Takes the strings that backslashes join to the one just read, and tells what they make.
    fn join(&mut self) -> Result<TokenKind, LexError> {
        let mut kind = TokenKind::String;
        loop {
            let backslash = next_token_start(self.raw.clone());
            if self.source().get(backslash) != Some(&b'\\') {
                return Ok(kind);
            }
            self.skip_to(backslash + 1);
            let quote = next_token_start(self.raw.clone());
            self.skip_to(quote);
            if self.source().get(quote) != Some(&b'"') {
                return Err(LexError::NothingToJoin);
            }
            self.raw.next().transpose()?;
            kind = TokenKind::Joined;
        }
    }

    /// The token from `start` up to where reading has got.
    #[inline]
    fn token(&mut self, start: usize, kind: TokenKind, suffix: u8) -> Token {
        Token {
            kind,
            on_new_line: std::mem::take(&mut self.on_new_line),
            suffix,
            span: Span::new(start, self.offset()),
        }
    }

    /// The error from `start` up to where reading has got.
    #[cold]
    fn bad_token(&mut self, start: usize, error: LexError) -> BadToken {
        let span = Span::new(start, self.offset());
        self.on_new_line = false;
        if error == LexError::BadByte {
            self.skip_to_end();
        }
        BadToken { error, span }
    }
}

/// Where the next token starts, after any space and comments.
fn next_token_start(mut raw: logos::Lexer<'_, Raw>) -> usize {
    while let Some(Ok(Raw::Space | Raw::LineEnd | Raw::LineComment | Raw::BlockComment(_))) =
        raw.next()
    {}
    raw.span().start
}

/// Where the space and comments that start at `offset` end.
pub(crate) fn after_space(text: &[u8], offset: usize, dialect: Dialect) -> usize {
    next_token_start(Lexer::within(text, Span::new(offset, text.len()), dialect).raw)
}

fn without_leading_space(text: &[u8], comment_end: CommentEnd) -> &[u8] {
    &text[next_token_start(Raw::lexer_with_extras(text, comment_end))..]
}

/// The contents of `"one" \ "two"`, put together.
#[cold]
fn joined_text(written: &[u8], comment_end: CommentEnd) -> Vec<u8> {
    let mut text = Vec::new();
    let mut rest = written;
    while let Some(after_quote) = rest.get(1..)
        && let Some(length) = memchr::memchr(b'"', after_quote)
    {
        text.extend_from_slice(&after_quote[..length]);
        let at_backslash = without_leading_space(&after_quote[length + 1..], comment_end);
        rest = without_leading_space(at_backslash.get(1..).unwrap_or_default(), comment_end);
    }
    text
}

impl Iterator for Lexer<'_> {
    type Item = Result<Token, BadToken>;

    /// The next token or error. After an error, reading resumes where the engine's does.
    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        loop {
            let raw = self.raw.next()?;
            let start = self.raw.span().start;
            let mut suffix = 0;
            let kind = match raw {
                Ok(Raw::Space | Raw::LineComment) => continue,
                Ok(Raw::LineEnd) => {
                    self.on_new_line = true;
                    continue;
                }
                Ok(Raw::BlockComment(ends_line)) => {
                    self.on_new_line |= ends_line;
                    self.block_comments.push(Span::new(start, self.offset()));
                    continue;
                }
                Ok(Raw::End) => {
                    self.skip_to_end();
                    return None;
                }
                Ok(Raw::Name) => Ok(TokenKind::Name),
                Ok(Raw::Punctuation) => Ok(TokenKind::Punctuation),
                Ok(Raw::Number(length)) => {
                    suffix = length;
                    Ok(TokenKind::Number)
                }
                Ok(Raw::String) if self.source()[start] == b'\'' => Ok(TokenKind::String),
                Ok(Raw::String) => self.join(),
                Err(error) => Err(error),
            };
            return Some(match kind {
                Ok(kind) => Ok(self.token(start, kind, suffix)),
                Err(error) => Err(self.bad_token(start, error)),
            });
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The text of each token, or the name of its error.
    fn read(text: &str) -> Vec<String> {
        let lexer = Lexer::new(text.as_bytes(), Dialect::Doom3);
        let show = |read: Result<Token, BadToken>| match read {
            Ok(token) => String::from_utf8_lossy(&lexer.text(token)).into_owned(),
            Err(bad) => format!("{:?}", bad.error),
        };
        lexer.clone().map(show).collect()
    }

    #[test]
    fn a_name_holds_slashes_but_no_minus() {
        assert_eq!(read("time/2 a//b c-d"), ["time/2", "a//b", "c", "-", "d"]);
    }

    #[test]
    fn a_block_comment_hides_the_byte_after_it() {
        assert_eq!(read("/* */}a /*/ b"), ["a", "b"]);
    }

    #[test]
    fn a_number_swallows_its_suffix() {
        assert_eq!(read("1.5f 2ul 3f"), ["1.5", "2", "3", "f"]);
    }

    #[test]
    fn backslashes_join_strings() {
        assert_eq!(read("\"a\" \\ // c\n \"b\" 'c'"), ["ab", "c"]);
        assert_eq!(read("\"a\" \\ b"), ["NothingToJoin", "b"]);
    }

    #[test]
    fn only_a_bad_byte_or_a_zero_ends_the_text() {
        assert_eq!(read("1.2.3 \"a\nb"), ["TwoDots", "OpenString", "b"]);
        assert_eq!(read("a @ b"), ["a", "BadByte"]);
        assert_eq!(read("aé\0 b"), ["a"]);
    }
}
