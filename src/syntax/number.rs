//! The engine's number tokens: how far one reaches, and what it is worth.

use super::leading_integer;

const INTEGER_SUFFIXES: &[u8] = b"uUlL";
const FLOAT_SUFFIXES: &[u8] = b"fFlL";
/// A larger exponent gives zero or infinity all the same.
const LARGEST_EXPONENT: u32 = 400;

/// The extent of the number token at the start of some text.
pub(super) struct Extent {
    /// Bytes of the token's text.
    pub length: usize,
    /// Bytes of a swallowed suffix after it.
    pub suffix: usize,
    pub two_dots: bool,
}

impl Extent {
    /// A number of `length` bytes, with up to `most` of `letters` after it.
    fn with_suffix(text: &[u8], length: usize, letters: &[u8], most: usize) -> Self {
        let after = text[length..].iter().take(most);
        Self {
            length,
            suffix: after.take_while(|byte| letters.contains(byte)).count(),
            two_dots: false,
        }
    }

    fn of_integer(text: &[u8], length: usize) -> Self {
        Self::with_suffix(text, length, INTEGER_SUFFIXES, 2)
    }

    fn of_float(text: &[u8], length: usize) -> Self {
        Self::with_suffix(text, length, FLOAT_SUFFIXES, 1)
    }
}

/// How an integer is written.
#[derive(Clone, Copy)]
struct Notation {
    radix: u32,
    /// The bytes before its digits.
    prefix: usize,
}

/// The notation of an integer that starts with `0`.
fn prefixed(text: &[u8]) -> Option<Notation> {
    let notation = |radix, prefix| Some(Notation { radix, prefix });
    match text {
        [b'0', b'.', ..] => None,
        [b'0', b'x' | b'X', ..] => notation(16, 2),
        [b'0', b'b' | b'B', ..] => notation(2, 2),
        [b'0', ..] => notation(8, 1),
        _ => None,
    }
}

/// Where the bytes that fit end, going on from `start`.
fn end_of_run(text: &[u8], start: usize, fits: impl Fn(u8) -> bool) -> usize {
    let rest = text.iter().skip(start);
    start + rest.take_while(|&&byte| fits(byte)).count()
}

/// How far `idLexer::ReadNumber` reads.
pub(super) fn extent(text: &[u8]) -> Extent {
    if let Some(Notation { radix, prefix }) = prefixed(text) {
        let end = end_of_run(text, prefix, |byte| char::from(byte).is_digit(radix));
        return Extent::of_integer(text, end);
    }
    let end = end_of_run(text, 0, |byte| byte.is_ascii_digit() || byte == b'.');
    let dots = text[..end].iter().filter(|&&byte| byte == b'.').count();
    let float_with_digits_from = |start: usize| {
        let end = end_of_run(text, start, |byte| byte.is_ascii_digit());
        Extent::of_float(text, end)
    };
    match (dots, &text[end..]) {
        (2.., _) => Extent {
            length: end,
            suffix: 0,
            two_dots: true,
        },
        (_, [b'e', b'+' | b'-', ..]) => float_with_digits_from(end + 2),
        (_, [b'e', ..]) => float_with_digits_from(end + 1),
        // Microsoft's `1.#INF` and its kin. Any three bytes pass for the word.
        (1, [b'#', ..]) => float_with_digits_from((end + "#INF".len()).min(text.len())),
        (1, _) => Extent::of_float(text, end),
        _ => Extent::of_integer(text, end),
    }
}

/// As `idStr::IsNumeric`: a minus sign, digits and one dot, each of which may be left out.
pub(crate) fn is_numeric(text: &[u8]) -> bool {
    let digits = text.strip_prefix(b"-").unwrap_or(text);
    let around_dot = digits.splitn(2, |&byte| byte == b'.');
    around_dot.flatten().all(u8::is_ascii_digit)
}

/// The value of a number token's text, as `idToken::NumberValue` computes it.
pub(super) fn value(text: &[u8]) -> f32 {
    match prefixed(text) {
        Some(Notation { radix, prefix }) => integer(&text[prefix..], radix) as f32,
        None if text.iter().all(u8::is_ascii_digit) => integer(text, 10) as f32,
        None => float(text) as f32,
    }
}

fn integer(digits: &[u8], radix: u32) -> u32 {
    digits
        .iter()
        .filter_map(|&byte| char::from(byte).to_digit(radix))
        .fold(0, |sum, digit| sum.wrapping_mul(radix).wrapping_add(digit))
}

/// The text before the first `mark`, and the text after it.
fn split_at_mark(text: &[u8], mark: u8) -> (&[u8], &[u8]) {
    match text.iter().position(|&byte| byte == mark) {
        Some(at) => (&text[..at], &text[at + 1..]),
        None => (text, &[]),
    }
}

/// Works digit by digit, as the engine does: a correctly rounded parse differs in rare last bits.
fn float(text: &[u8]) -> f64 {
    // The letters of `1.#INF` count as digits too.
    let worth = |byte: u8| f64::from(byte as i8) - f64::from(b'0');
    let (mantissa, exponent) = split_at_mark(text, b'e');
    let (whole, fraction) = split_at_mark(mantissa, b'.');
    let mut sum = 0.0;
    for &byte in whole {
        sum = sum * 10.0 + worth(byte);
    }
    let mut place = 0.1;
    for &byte in fraction {
        sum += worth(byte) * place;
        place *= 0.1;
    }
    let power = leading_integer(exponent);
    let mut scale = 1.0;
    for _ in 0..power.unsigned_abs().min(LARGEST_EXPONENT) {
        scale *= 10.0;
    }
    if power < 0 { sum / scale } else { sum * scale }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_leading_zero_makes_an_integer_octal() {
        assert_eq!(value(b"010"), 8.0);
        assert_eq!(value(b"0x1F"), 31.0);
        assert_eq!(value(b"0b11"), 3.0);
        assert_eq!(extent(b"019").length, 2);
    }

    #[test]
    fn an_integer_wraps_at_32_bits() {
        assert_eq!(value(b"4294967298"), 2.0);
    }

    #[test]
    fn an_exponent_is_a_lower_case_e() {
        assert_eq!(value(b"25e-1"), 2.5);
        assert_eq!(extent(b"25e-1 ").length, 5);
        assert_eq!(extent(b"25E-1").length, 2);
    }
}
