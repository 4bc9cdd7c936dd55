//! Reads the words of an ASE or MD5 file. Quoted text is one word, and brackets are words of their
//! own.

use std::str::FromStr;

use glam::Vec3;

use super::error::{Result, number};
use super::{LineError, ModelError};

pub(super) struct Words<'a> {
    text: &'a str,
    rest: &'a str,
    /// The first number that lost its fraction to a decimal comma.
    pub with_comma: Option<&'a str>,
}

impl<'a> Words<'a> {
    pub fn new(text: &'a str) -> Self {
        Self {
            text,
            rest: text.trim_start_matches('\u{feff}'),
            with_comma: None,
        }
    }

    /// An error on the current line.
    pub fn error(&self, error: LineError) -> ModelError {
        let read = &self.text[..self.text.len() - self.rest.len()];
        let line = read.matches('\n').count() + 1;
        ModelError::Line { line, error }
    }

    pub fn word(&mut self) -> Result<&'a str> {
        self.next().ok_or(ModelError::Truncated)
    }

    pub fn expect(&mut self, wanted: &'static str) -> Result<()> {
        if self.word()? != wanted {
            return Err(self.error(LineError::Expected(wanted)));
        }
        Ok(())
    }

    pub fn number<T: FromStr>(&mut self) -> Result<T> {
        let word = self.word()?;
        number(word).map_err(|error| self.error(error))
    }

    pub fn numbers<T: FromStr + Default + Copy, const N: usize>(&mut self) -> Result<[T; N]> {
        let mut numbers = [T::default(); N];
        for number in &mut numbers {
            *number = self.number()?;
        }
        Ok(numbers)
    }

    /// A number as C's `atof` reads it: as much of the word as is one, so `-1.#IND` is -1.
    pub fn lenient_number(&mut self) -> Result<f32> {
        // Nearly every word is one whole number, and then its end need not be looked for first.
        self.skip_space_and_comments();
        if let Ok((number, length)) = fast_float2::parse_partial::<f32, _>(self.rest)
            && self.rest.as_bytes().get(length).is_none_or(ends_word)
            && !number.is_nan()
        {
            self.rest = &self.rest[length..];
            return Ok(number);
        }
        let word = self.word()?;
        if word.contains(',') {
            self.with_comma.get_or_insert(word);
        }
        Ok(crate::syntax::leading_float(word.as_bytes()).unwrap_or(0.0))
    }

    pub fn lenient_vector(&mut self) -> Result<Vec3> {
        let x = self.lenient_number()?;
        let y = self.lenient_number()?;
        let z = self.lenient_number()?;
        Ok(Vec3::new(x, y, z))
    }

    fn skip_space_and_comments(&mut self) {
        self.rest = self.rest.trim_ascii_start();
        while self.rest.starts_with("//") {
            let (_, after) = self.rest.split_once('\n').unwrap_or_default();
            self.rest = after.trim_ascii_start();
        }
    }
}

fn is_bracket(byte: u8) -> bool {
    matches!(byte, b'(' | b')' | b'{' | b'}')
}

fn ends_word(byte: &u8) -> bool {
    byte.is_ascii_whitespace() || is_bracket(*byte)
}

impl<'a> Iterator for Words<'a> {
    type Item = &'a str;

    fn next(&mut self) -> Option<&'a str> {
        self.skip_space_and_comments();
        let (word, rest) = match self.rest.bytes().next()? {
            b'"' => {
                let quoted = &self.rest[1..];
                quoted.split_once(['"', '\n']).unwrap_or((quoted, ""))
            }
            first if is_bracket(first) => self.rest.split_at(1),
            _ => {
                let end = self.rest.as_bytes().iter().position(ends_word);
                self.rest.split_at(end.unwrap_or(self.rest.len()))
            }
        };
        self.rest = rest;
        Some(word)
    }
}
