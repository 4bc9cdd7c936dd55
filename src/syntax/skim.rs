//! Finds the end of a declaration's body without reading most of its tokens.
//!
//! Invariant: the result is the one that reading every token gives. SIMD only finds the bytes that
//! can matter; whatever is not a plain brace goes to the lexer, from the last space before it.

use fearless_simd::{Level, dispatch, prelude::*, u8x32};

use super::lexer::{BadToken, Lexer, TokenKind};

const LANES: usize = 32;

/// One bit for each byte that is a brace, or may start a string, a comment or an error.
#[inline(always)]
fn suspects<S: Simd>(simd: S, window: &[u8]) -> u64 {
    let this = u8x32::from_slice(simd, &window[..LANES]);
    let next = u8x32::from_slice(simd, &window[1..=LANES]);
    let brace = this.simd_eq(b'{') | this.simd_eq(b'}');
    let quote = this.simd_eq(b'"') | this.simd_eq(b'\'');
    let bad = this.simd_eq(b'#')
        | this.simd_eq(b'@')
        | this.simd_eq(b'`')
        | this.simd_eq(0x7f)
        | this.simd_eq(0);
    let comment = this.simd_eq(b'/') & (next.simd_eq(b'/') | next.simd_eq(b'*'));
    let dot = this.simd_eq(b'.') & next.simd_ge(b'.') & next.simd_le(b'9');
    (brace | quote | bad | comment | dot).to_bitmask()
}

/// The [`suspects`] among the bytes from `start` on. Past the end of the text there are none.
#[inline(always)]
fn suspects_from<S: Simd>(simd: S, text: &[u8], start: usize) -> u64 {
    if let Some(window) = text.get(start..=start + LANES) {
        return suspects(simd, window);
    }
    let mut padded = [b' '; LANES + 1];
    padded[..text.len() - start].copy_from_slice(&text[start..]);
    suspects(simd, &padded)
}

/// Whether only digits lie between the start of some text and a dot.
#[inline(always)]
fn reaches_dot(text: &[u8]) -> bool {
    text.iter().find(|byte| !byte.is_ascii_digit()) == Some(&b'.')
}

/// How a body ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum End {
    Balanced,
    Unclosed,
    Error(BadToken),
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
        let mut bits = suspects_from(simd, text, block);
        while bits != 0 {
            let at = block + bits.trailing_zeros() as usize;
            bits &= bits - 1;
            if at < done {
                continue;
            }
            match text[at] {
                b'{' => {
                    depth += 1;
                    done = at + 1;
                }
                b'}' => {
                    depth -= 1;
                    done = at + 1;
                }
                // A number is an error only if it has a second dot.
                b'.' if !reaches_dot(&text[at + 1..]) => continue,
                _ => {
                    let last_space = text[done..at].iter().rposition(|&byte| byte <= b' ');
                    lexer.skip_to(done + last_space.unwrap_or(0));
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

/// Reads tokens until one ends after `offset`, counting braces. Returns the body's end if it is
/// met.
fn read_past(lexer: &mut Lexer<'_>, offset: usize, depth: &mut usize) -> Option<End> {
    while lexer.offset() <= offset {
        match lexer.next() {
            None => return Some(End::Unclosed),
            Some(Err(bad)) => return Some(End::Error(bad)),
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
    use crate::dialect::Dialect;

    #[rustfmt::skip]
    const PIECES: &[&str] = &[
        "{", "{", "}", " ", "\n", "a", "a/b", "/", "//", "/*", "*/", "\"", "'", "\\", "1", ".",
        "0.5", "1.#", "#", "é", "0x", "-", "textures/some/long/name.tga ",
    ];
    const ENDINGS: &[&str] = &["", "}", "@ }", "\0}"];

    #[test]
    fn skimming_agrees_with_reading_every_token() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..20_000 {
            let mut text = String::new();
            for _ in 0..random.usize(0..40) {
                text.push_str(random.choice(PIECES).unwrap());
            }
            text.push_str(random.choice(ENDINGS).unwrap());
            let dialect = *random.choice(Dialect::ALL).unwrap();
            let mut quick = Lexer::new(text.as_bytes(), dialect);
            let mut slow = quick.clone();
            let skimmed = skip_body(Level::new(), &mut quick);
            let read = read_past(&mut slow, usize::MAX, &mut 1);
            assert_eq!(Some(skimmed), read, "{text:?}");
            assert_eq!(quick.offset(), slow.offset(), "{text:?}");
        }
    }
}
