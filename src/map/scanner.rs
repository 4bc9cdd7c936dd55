//! The tokens of `.map` and `.proc` files, which are nearly all numbers and brackets.
//!
//! As in the engine, strings have no escapes, and bytes outside ASCII are blank between tokens.

use std::borrow::Cow;

use glam::Vec3;
use memchr::{memchr, memchr2, memchr3, memmem, memrchr};

use crate::diagnostic::Span;
use crate::syntax::Unexpected;

/// The error is boxed, so that a number comes back in registers.
pub(super) type Scanned<T> = Result<T, Box<Unexpected>>;

/// Digits of a whole number that surely fit an `i32`.
const INTEGER_DIGITS: usize = 9;

/// A number of up to 15 digits is exact in an `f64`, and so is each of these.
const POWERS_OF_TEN: [f64; 16] = [
    1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
];

fn is_blank(byte: u8) -> bool {
    byte != 0 && byte as i8 <= b' ' as i8
}

fn ends_word(byte: u8) -> bool {
    byte <= b' ' || matches!(byte, b'(' | b')' | b'{' | b'}' | b'"')
}

#[derive(Clone)]
pub(super) struct Scanner<'a> {
    /// The file, up to the end of what is to be read.
    text: &'a [u8],
    at: usize,
}

impl<'a> Scanner<'a> {
    pub fn new(text: &'a [u8]) -> Self {
        Self { text, at: 0 }
    }

    pub fn within(text: &'a [u8], span: Span) -> Self {
        Self {
            text: &text[..span.end as usize],
            at: span.start as usize,
        }
    }

    pub fn offset(&self) -> usize {
        self.at
    }

    pub fn rest(&self) -> &'a [u8] {
        &self.text[self.at..]
    }

    pub fn text(&self, span: Span) -> &'a [u8] {
        &self.text[span.range()]
    }

    /// Passes blanks and comments, and gives the first byte of the next token.
    #[inline(always)]
    pub fn peek(&mut self) -> Option<u8> {
        // Most tokens follow one space.
        if let Some(&[b' ', byte]) = self.text.get(self.at..self.at + 2)
            && !is_blank(byte)
            && byte != b'/'
        {
            self.at += 1;
            return Some(byte);
        }
        loop {
            let byte = *self.text.get(self.at)?;
            if is_blank(byte) {
                self.at += 1;
            } else if byte != b'/' || !self.skip_comment() {
                return Some(byte);
            }
        }
    }

    #[cold]
    fn skip_comment(&mut self) -> bool {
        match self.rest() {
            [b'/', b'/', ..] => self.skip_line(),
            [b'/', b'*', inside @ ..] => {
                let end = memmem::find(inside, b"*/");
                self.at = end.map_or(self.text.len(), |end| self.at + end + "/**/".len());
            }
            _ => return false,
        }
        true
    }

    /// Goes to the end of the line.
    pub fn skip_line(&mut self) {
        self.at += memchr(b'\n', self.rest()).unwrap_or(self.rest().len());
    }

    /// Passes these bytes, if they come next.
    #[inline(always)]
    pub fn skip_exactly(&mut self, bytes: &[u8]) {
        if self.rest().starts_with(bytes) {
            self.at += bytes.len();
        }
    }

    /// Whether the next token is on this line.
    pub fn is_line_going_on(&mut self) -> bool {
        let start = self.at;
        self.peek().is_some() && !self.text[start..self.at].contains(&b'\n')
    }

    #[inline(always)]
    pub fn eat(&mut self, mark: u8) -> bool {
        let is_there = self.peek() == Some(mark);
        self.at += usize::from(is_there);
        is_there
    }

    #[inline(always)]
    pub fn expect(&mut self, mark: u8) -> Scanned<()> {
        if self.eat(mark) {
            Ok(())
        } else {
            Err(self.missing(mark))
        }
    }

    #[cold]
    fn missing(&self, mark: u8) -> Box<Unexpected> {
        self.unexpected(format!("`{}`", char::from(mark)))
    }

    /// The error for finding the next token where `expected` should stand.
    #[cold]
    pub fn unexpected(&self, expected: impl Into<Cow<'static, str>>) -> Box<Unexpected> {
        let mut ahead = self.clone();
        let span = match ahead.peek() {
            Some(_) => Span::new(ahead.at, ahead.at + ahead.word_length().max(1)),
            None => {
                let end = self.text.trim_ascii_end().len();
                Span::new(end.saturating_sub(1), end)
            }
        };
        Box::new(Unexpected {
            expected: expected.into(),
            found: ahead.peek().map(|_| self.text(span).to_vec()),
            span,
        })
    }

    fn word_length(&self) -> usize {
        let rest = self.rest().iter();
        rest.take_while(|&&byte| !ends_word(byte)).count()
    }

    /// Takes the next word if it is `word`, ignoring case.
    pub fn eat_word(&mut self, word: &str) -> bool {
        let mut ahead = self.clone();
        ahead.peek();
        let rest = ahead.rest();
        let is_there = rest
            .get(..word.len())
            .is_some_and(|start| start.eq_ignore_ascii_case(word.as_bytes()))
            && rest.get(word.len()).is_none_or(|&next| ends_word(next));
        if is_there {
            self.at = ahead.at + word.len();
        }
        is_there
    }

    /// Takes a word or a string, and gives its text without the quotes.
    pub fn name(&mut self, expected: &'static str) -> Scanned<Span> {
        if self.peek() == Some(b'"') {
            return self.string();
        }
        let start = self.at;
        self.at += self.word_length();
        if self.at == start {
            return Err(self.unexpected(expected));
        }
        Ok(Span::new(start, self.at))
    }

    fn string(&mut self) -> Scanned<Span> {
        let start = self.at + 1;
        let length = memchr2(b'"', b'\n', &self.text[start..]);
        let end = length.map_or(self.text.len(), |length| start + length);
        if self.text.get(end) == Some(&b'"') {
            self.at = end + 1;
            return Ok(Span::new(start, end));
        }
        let span = Span::new(self.at, end);
        self.at = end;
        Err(Box::new(Unexpected {
            expected: "a string that ends on its line".into(),
            found: Some(self.text(span).trim_ascii_end().to_vec()),
            span,
        }))
    }

    /// Appends the digits from `at` on to a number, and gives the offset after them.
    #[inline(always)]
    fn digits(&self, mut at: usize, number: &mut i64) -> usize {
        while let Some(&digit @ b'0'..=b'9') = self.text.get(at) {
            *number = number
                .wrapping_mul(10)
                .wrapping_add(i64::from(digit - b'0'));
            at += 1;
        }
        at
    }

    #[inline(always)]
    pub fn integer(&mut self) -> Scanned<i32> {
        let is_negative = self.peek() == Some(b'-');
        let start = self.at + usize::from(is_negative);
        let mut value = 0;
        let end = self.digits(start, &mut value);
        let goes_on = matches!(self.text.get(end), Some(b'.' | b'e' | b'E'));
        if goes_on || !(1..=INTEGER_DIGITS).contains(&(end - start)) {
            return Err(self.unexpected("a whole number"));
        }
        self.at = end;
        Ok(if is_negative { -value } else { value } as i32)
    }

    /// Takes a whole number that is not negative.
    #[inline(always)]
    pub fn count(&mut self) -> Scanned<usize> {
        if self.peek() == Some(b'-') {
            return Err(self.unexpected("a number that is not negative"));
        }
        Ok(self.integer()? as usize)
    }

    /// Refuses the next token, which starts one more of something, if there are `most` already.
    pub fn check_room(&self, count: usize, most: usize, what: &str) -> Scanned<()> {
        if count >= most {
            return Err(self.unexpected(format!("at most {most} {what}")));
        }
        Ok(())
    }

    /// Takes a whole number from 0 to `most`. `what` says what it counts.
    pub fn count_up_to(&mut self, most: usize, what: &str) -> Scanned<usize> {
        let before = self.clone();
        let count = self.count()?;
        if count > most {
            return Err(before.unexpected(format!("at most {most} {what}")));
        }
        Ok(count)
    }

    /// Takes a finite number. Nearly all are short and have no exponent, and take one division.
    #[inline(always)]
    pub fn number(&mut self) -> Scanned<f32> {
        let is_negative = self.peek() == Some(b'-');
        let start = self.at + usize::from(is_negative);
        let mut digits = 0;
        let mut end = self.digits(start, &mut digits);
        let mut decimals = 0;
        let whole_digits = end - start;
        if self.text.get(end) == Some(&b'.') {
            let first_decimal = end + 1;
            end = self.digits(first_decimal, &mut digits);
            decimals = end - first_decimal;
        }
        let is_short = (1..POWERS_OF_TEN.len()).contains(&(whole_digits + decimals));
        if !is_short || matches!(self.text.get(end), Some(b'e' | b'E')) {
            return self.long_number();
        }
        self.at = end;
        let size = (digits as f64 / POWERS_OF_TEN[decimals]) as f32;
        Ok(if is_negative { -size } else { size })
    }

    #[cold]
    fn long_number(&mut self) -> Scanned<f32> {
        match fast_float2::parse_partial::<f64, _>(self.rest()) {
            Ok((value, length)) if (value as f32).is_finite() => {
                self.at += length;
                Ok(value as f32)
            }
            _ => Err(self.unexpected("a number")),
        }
    }

    #[inline(always)]
    pub fn vector(&mut self) -> Scanned<Vec3> {
        Ok(Vec3::new(self.number()?, self.number()?, self.number()?))
    }

    /// Takes `N` numbers in parentheses.
    #[inline(always)]
    pub fn numbers<const N: usize>(&mut self) -> Scanned<[f32; N]> {
        self.expect(b'(')?;
        let mut numbers = [0.0; N];
        for number in &mut numbers {
            *number = self.number()?;
        }
        self.expect(b')')?;
        Ok(numbers)
    }

    /// Takes a block without reading it, and gives what follows its `{`, up to and with its `}`.
    pub fn block(&mut self) -> Scanned<Span> {
        self.expect(b'{')?;
        let start = self.at;
        let mut depth = 1usize;
        while depth > 0 {
            match self.next_brace() {
                Some(b'{') => depth += 1,
                Some(_) => depth -= 1,
                None => return Err(self.missing(b'}')),
            }
        }
        Ok(Span::new(start, self.at))
    }

    /// Goes past the next brace that is in no string and no comment. Only a line that has a brace
    /// or may open a block comment is looked at closely.
    fn next_brace(&mut self) -> Option<u8> {
        loop {
            let Some(distance) = memchr3(b'{', b'}', b'*', self.rest()) else {
                self.at = self.text.len();
                return None;
            };
            let found = self.at + distance;
            self.at += memrchr(b'\n', &self.rest()[..distance]).unwrap_or(0);
            while self.at <= found {
                match self.peek()? {
                    b'"' => _ = self.string(),
                    brace @ (b'{' | b'}') => {
                        self.at += 1;
                        return Some(brace);
                    }
                    _ => self.at += 1,
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_are_those_of_the_standard_library() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut words = ["-0", ".5", "7.", "1e-3", "-2.5E+2"]
            .map(String::from)
            .to_vec();
        for decimals in (0..20).cycle().take(2000) {
            words.push(format!("{:.decimals$}", (random.f64() - 0.5) * 1e4));
        }
        for word in words {
            let expected = word.parse::<f64>().unwrap() as f32;
            assert_eq!(Scanner::new(word.as_bytes()).number(), Ok(expected));
        }
        for word in ["", "-", ".", "1e39", "nan", "inf"] {
            assert!(Scanner::new(word.as_bytes()).number().is_err(), "{word}");
        }
    }

    #[test]
    fn a_block_ends_at_no_brace_in_a_string_or_a_comment() {
        let text = b"{ \"}\" a/b // }\n /* \n } */ { \"/*\" } } after";
        let mut scanner = Scanner::new(text);
        scanner.block().unwrap();
        assert_eq!(scanner.rest(), b" after");
    }
}
