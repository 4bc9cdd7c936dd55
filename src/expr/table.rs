//! Tables: their text, and looking a value up.

use crate::diagnostic::Span;
use crate::dialect::Dialect;
use crate::simd::truncate;
use crate::syntax::Cursor;

/// The first position that does not fit the `int` which the engine converts it to.
const POSITION_LIMIT: f32 = 2_147_483_648.0;

/// Why the engine takes a table to be broken.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum TableError {
    /// A list is empty, ends in a comma, or holds something else than numbers.
    #[error("expected a number")]
    ExpectedNumber(Span),
    /// Two values have no comma between them.
    #[error("expected `,` or `}}`")]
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

/// Reads the values after a list's `{`, and its `}`.
fn read_list(cursor: &mut Cursor<'_>, values: &mut Vec<f32>) -> Result<(), TableError> {
    loop {
        // After a minus sign, any token will do: the engine counts it as 0 and reads on.
        let value = if cursor.eat_minus() {
            -cursor.unsigned_number().unwrap_or(0.0)
        } else {
            let number = cursor.unsigned_number();
            number.map_err(|error| TableError::ExpectedNumber(error.span))?
        };
        values.push(value);
        if cursor.eat("}") {
            return Ok(());
        }
        let comma = cursor.expect(",");
        comma.map_err(|error| TableError::ExpectedComma(error.span))?;
    }
}

impl Table {
    /// Reads a table's body, which starts after its opening brace, as `idDeclTable::Parse` does.
    pub(crate) fn parse(
        name: &str,
        text: &[u8],
        body: Span,
        dialect: Dialect,
    ) -> Result<Self, TableError> {
        let mut table = Self::broken(name);
        let mut cursor = Cursor::new(text, body, dialect);
        while let Some(token) = cursor.next_in_block() {
            if cursor.is(token, "snap") {
                table.snap = true;
            } else if cursor.is(token, "clamp") {
                table.clamp = true;
            } else if cursor.is(token, "{") {
                read_list(&mut cursor, &mut table.values)?;
            } else {
                return Err(TableError::UnknownWord(token.span));
            }
        }
        if table.values.is_empty() {
            return Err(TableError::NoValues(cursor.end()));
        }
        Ok(table)
    }

    /// A table that is always 1.
    pub(crate) fn broken(name: &str) -> Self {
        Self {
            name: name.to_owned(),
            ..Self::default()
        }
    }

    /// The value at `index`, as `idDeclTable::TableLookup` gives it.
    #[inline]
    pub fn lookup(&self, index: f32) -> f32 {
        let count = self.values.len();
        if count < 2 {
            return 1.0;
        }
        let position = self.position(index);
        let whole = truncate(position);
        let fraction = position - whole as f32;
        // Most tables have a power of two of values, and a mask is far cheaper than a division.
        let first = if count.is_power_of_two() {
            whole as u32 & (count as u32 - 1)
        } else {
            whole as u32 % count as u32
        } as usize;
        let is_last = first + 1 == count;
        if self.snap || (self.clamp && (position == 0.0 || is_last)) {
            return self.values[first];
        }
        let second = if is_last { 0 } else { first + 1 };
        self.values[first] * (1.0 - fraction) + self.values[second] * fraction
    }

    /// Where an index lies among the values. It is never negative, and fits an `i32`.
    #[inline(always)]
    pub(super) fn position(&self, index: f32) -> f32 {
        if self.clamp {
            self.clamped_position(index)
        } else {
            self.wrapped_position(index)
        }
    }

    /// A position from 0 to the last value's. Not-a-number gives 0.
    #[inline(always)]
    fn clamped_position(&self, index: f32) -> f32 {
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

    /// A position that is not yet reduced to one period. Where the engine is undefined it is 0.
    #[inline(always)]
    fn wrapped_position(&self, index: f32) -> f32 {
        let count = self.values.len() as i32 as f32;
        let mut position = index * count;
        if position < 0.0 {
            position += count * (-position / count).ceil();
        }
        if (0.0..POSITION_LIMIT).contains(&position) {
            position
        } else {
            0.0
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(body: &str) -> Result<Table, TableError> {
        Table::parse(
            "t",
            body.as_bytes(),
            Span::new(0, body.len()),
            Dialect::Doom3,
        )
    }

    fn lookup(body: &str, index: f32) -> f32 {
        parse(body).unwrap().lookup(index)
    }

    #[test]
    fn lists_join_and_a_minus_sign_excuses_any_token() {
        let table = parse("{ 1, -2 } snap { - x } }").unwrap();
        assert_eq!(table.values, [1.0, -2.0, 0.0]);
        assert!(table.snap && !table.clamp);
    }

    #[test]
    fn a_mistake_is_placed_at_its_token() {
        use TableError::*;
        assert_eq!(parse("{ 1, } }"), Err(ExpectedNumber(Span::new(5, 6))));
        assert_eq!(parse("{ 1 2 } }"), Err(ExpectedComma(Span::new(4, 5))));
        assert_eq!(parse("1 }"), Err(UnknownWord(Span::new(0, 1))));
        assert_eq!(parse("snap }"), Err(NoValues(Span::new(5, 6))));
    }

    #[test]
    fn a_table_repeats_unless_it_is_clamped() {
        assert_eq!(lookup("{ 0, 4 }", 0.75), 2.0);
        assert_eq!(lookup("{ 0, 4 }", -0.5), 4.0);
        assert_eq!(lookup("snap { 0, 4 }", 0.75), 4.0);
        assert_eq!(lookup("clamp { 0, 4 }", 0.75), 3.0);
        assert_eq!(lookup("clamp { 0, 4 }", 9.0), 4.0);
    }

    #[test]
    fn a_table_of_one_value_is_always_one() {
        assert_eq!(lookup("{ 7 }", 0.0), 1.0);
    }
}
