//! Tables: their text, and looking a value up.

use crate::diagnostic::Span;
use crate::syntax::Lexer;

/// Why the engine takes a table to be broken.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum TableError {
    /// A list is empty, ends in a comma, or holds something else than numbers.
    #[error("a number is due here")]
    ExpectedNumber(Span),
    /// Two values have no comma between them.
    #[error("a comma or `}}` is due here")]
    ExpectedComma(Span),
    /// A word other than `snap` and `clamp`.
    #[error("a table holds only `snap`, `clamp` and lists in braces")]
    UnknownWord(Span),
    /// There is no list at all.
    #[error("this table has no list of values")]
    NoValues(Span),
}

impl TableError {
    /// Where the mistake is.
    pub fn span(self) -> Span {
        let (Self::ExpectedNumber(span)
        | Self::ExpectedComma(span)
        | Self::UnknownWord(span)
        | Self::NoValues(span)) = self;
        span
    }
}

/// A list of numbers that expressions look up, with 0 to 1 spanning all of it.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Table {
    /// The canonical name.
    pub name: String,
    /// Whether it steps from value to value instead of blending.
    pub snap: bool,
    /// Whether it holds its end values instead of repeating.
    pub clamp: bool,
    /// The values. A broken table has none; with fewer than two, every lookup gives 1.
    pub values: Vec<f32>,
    /// Whether idmtr supplied it, because the game lacks it.
    pub built_in: bool,
}

impl Table {
    /// Reads a table's body, which starts after its opening brace.
    pub(crate) fn parse(name: &str, text: &[u8], body: Span) -> Result<Self, TableError> {
        let mut table = Self::broken(name);
        let (mut lexer, texts) = (Lexer::within(text, body), Lexer::new(text));
        let mut next = || lexer.next().and_then(Result::ok);
        let end = Span {
            start: body.end.saturating_sub(1),
            ..body
        };
        while let Some(token) = next().filter(|&token| !texts.is(token, "}")) {
            if texts.is(token, "snap") {
                table.snap = true;
            } else if texts.is(token, "clamp") {
                table.clamp = true;
            } else if !texts.is(token, "{") {
                return Err(TableError::UnknownWord(token.span));
            } else {
                loop {
                    let token = next().ok_or(TableError::ExpectedNumber(end))?;
                    table.values.push(match texts.number(token) {
                        Some(value) => value,
                        None if texts.is_minus(token) => {
                            -next().and_then(|token| texts.number(token)).unwrap_or(0.0)
                        }
                        None => return Err(TableError::ExpectedNumber(token.span)),
                    });
                    match next() {
                        Some(token) if texts.is(token, "}") => break,
                        Some(token) if texts.is(token, ",") => {}
                        other => {
                            return Err(TableError::ExpectedComma(
                                other.map_or(end, |token| token.span),
                            ));
                        }
                    }
                }
            }
        }
        if table.values.is_empty() {
            Err(TableError::NoValues(end))
        } else {
            Ok(table)
        }
    }

    /// A table that is always 1.
    pub(crate) fn broken(name: &str) -> Self {
        Self {
            name: name.to_owned(),
            ..Self::default()
        }
    }

    /// The value at `index`.
    #[inline]
    pub fn lookup(&self, index: f32) -> f32 {
        let count = self.values.len();
        if count < 2 {
            return 1.0;
        }
        let position = if self.clamp {
            self.clamped_position(index)
        } else {
            self.wrapped_position(index)
        };
        let whole = crate::simd::truncate(position);
        let (whole, fraction) = (whole as u32, position - whole as f32);
        let first = if count.is_power_of_two() {
            whole & (count as u32 - 1)
        } else {
            whole % count as u32
        } as usize;
        if self.snap || (self.clamp && (position == 0.0 || first + 1 == count)) {
            return self.values[first];
        }
        let second = if first + 1 == count { 0 } else { first + 1 };
        self.values[first] * (1.0 - fraction) + self.values[second] * fraction
    }

    /// The position among the values, from 0 to the last. Not-a-number gives 0.
    #[inline(always)]
    pub(super) fn clamped_position(&self, index: f32) -> f32 {
        let last = (self.values.len() as i32 - 1) as f32;
        let position = index * last;
        if position >= last {
            last
        } else if position > 0.0 {
            position
        } else {
            0.0
        }
    }

    /// The position among the values, not yet reduced to one period. Where the engine is undefined it is 0.
    #[inline(always)]
    pub(super) fn wrapped_position(&self, index: f32) -> f32 {
        let count = self.values.len() as i32 as f32;
        let position = index * count;
        let position = if position < 0.0 {
            position + count * (-position / count).ceil()
        } else {
            position
        };
        if (0.0..2_147_483_648.0).contains(&position) {
            position
        } else {
            0.0
        }
    }
}
