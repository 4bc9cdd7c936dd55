//! Finds the end of a declaration's body without reading most of its tokens.
//!
//! Invariant: the result is the one that reading every token gives. SIMD only finds the bytes that can
//! matter; whatever is not a plain brace goes to the lexer, from the last space before it.

use fearless_simd::{Level, dispatch, prelude::*, u8x32};

use super::lexer::{LexError, Lexer, TokenKind};
use crate::diagnostic::Span;

const LANES: usize = 32;

/// One bit for each byte that is a brace, or may start a string, a comment or an error.
#[inline(always)]
fn suspects<S: Simd>(simd: S, window: &[u8]) -> u64 {
    let (this, next) = (
        u8x32::from_slice(simd, &window[..LANES]),
        u8x32::from_slice(simd, &window[1..=LANES]),
    );
    let single = this.simd_eq(b'{') | this.simd_eq(b'}') | this.simd_eq(b'"') | this.simd_eq(b'\'');
    let bad = this.simd_eq(b'#')
        | this.simd_eq(b'@')
        | this.simd_eq(b'`')
        | this.simd_eq(0x7f)
        | this.simd_eq(0);
    let comment = this.simd_eq(b'/') & (next.simd_eq(b'/') | next.simd_eq(b'*'));
    let dot = this.simd_eq(b'.') & next.simd_ge(b'.') & next.simd_le(b'9');
    (single | bad | comment | dot).to_bitmask()
}

/// How a body ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum End {
    Balanced,
    Unclosed,
    Error(LexError, Span),
}

/// Moves the lexer past the `}` that closes a body, or to where an error makes the engine resume.
pub(super) fn skip_body(level: Level, lexer: &mut Lexer<'_>) -> End {
    dispatch!(level, simd => skim(simd, lexer))
}

#[inline(always)]
fn skim<S: Simd>(simd: S, lexer: &mut Lexer<'_>) -> End {
    let text = lexer.source();
    let mut depth = 1usize;
    let mut block = lexer.offset();
    // Everything before this offset has been accounted for, and it lies between tokens.
    let mut done = block;
    while block < text.len() {
        let mut bits = match text.get(block..=block + LANES) {
            Some(window) => suspects(simd, window),
            None => {
                let mut padded = [b' '; LANES + 1];
                padded[..text.len() - block].copy_from_slice(&text[block..]);
                suspects(simd, &padded)
            }
        };
        while bits != 0 {
            let at = block + bits.trailing_zeros() as usize;
            bits &= bits - 1;
            if at < done {
                continue;
            }
            match text[at] {
                b'{' | b'}' => {
                    depth = if text[at] == b'{' {
                        depth + 1
                    } else {
                        depth - 1
                    };
                    done = at + 1;
                }
                b'.' if text[at + 1..].iter().find(|byte| !byte.is_ascii_digit())
                    != Some(&b'.') =>
                {
                    continue;
                }
                _ => {
                    lexer.skip_to(
                        text[done..at]
                            .iter()
                            .rposition(|&byte| byte <= b' ')
                            .map_or(done, |space| done + space),
                    );
                    if let Some(end) = read_past(lexer, at, &mut depth) {
                        return end;
                    }
                    done = lexer.offset();
                }
            }
            if depth == 0 {
                lexer.skip_to(done);
                return End::Balanced;
            }
        }
        block = done.max(block + LANES);
    }
    lexer.skip_to(text.len());
    End::Unclosed
}

/// Reads tokens until one ends after `offset`, counting braces. Returns the body's end if it is met.
pub(super) fn read_past(lexer: &mut Lexer<'_>, offset: usize, depth: &mut usize) -> Option<End> {
    while lexer.offset() <= offset {
        match lexer.next() {
            None => return Some(End::Unclosed),
            Some(Err((error, span))) => return Some(End::Error(error, span)),
            Some(Ok(token)) if token.kind == TokenKind::Punctuation => {
                match lexer.source()[token.span.start as usize] {
                    b'{' => *depth += 1,
                    b'}' if *depth == 1 => return Some(End::Balanced),
                    b'}' => *depth -= 1,
                    _ => {}
                }
            }
            Some(Ok(_)) => {}
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn skimming_agrees_with_reading_every_token() {
        let pieces = [
            "{",
            "{",
            "}",
            " ",
            "\n",
            "a",
            "a/b",
            "/",
            "//",
            "/*",
            "*/",
            "\"",
            "'",
            "\\",
            "1",
            ".",
            "0.5",
            "1.#",
            "#",
            "é",
            "0x",
            "-",
            "textures/some/long/name.tga ",
        ];
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..20_000 {
            let mut text: String = (0..random.usize(0..40))
                .map(|_| pieces[random.usize(..pieces.len())])
                .collect();
            text.push_str(["", "}", "@ }", "\0}"][random.usize(..4)]);
            let (mut quick, mut slow) = (Lexer::new(text.as_bytes()), Lexer::new(text.as_bytes()));
            let found = (skip_body(Level::new(), &mut quick), quick.offset());
            assert_eq!(
                (Some(found.0), found.1),
                (read_past(&mut slow, usize::MAX, &mut 1), slow.offset()),
                "{text:?}"
            );
        }
    }
}
