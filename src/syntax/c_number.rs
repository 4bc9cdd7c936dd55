//! Numbers as C's library reads them, which a few keywords use in place of the engine's own forms.

/// Text after its leading space and sign.
struct Signed<'a> {
    is_negative: bool,
    rest: &'a [u8],
}

fn split_sign(text: &[u8]) -> Signed<'_> {
    let text = text.trim_ascii_start();
    Signed {
        is_negative: text.starts_with(b"-"),
        rest: match text {
            [b'-' | b'+', rest @ ..] | rest => rest,
        },
    }
}

/// As C's `atoi`, but saturating.
pub(crate) fn leading_integer(text: &[u8]) -> i32 {
    let Signed { is_negative, rest } = split_sign(text);
    let sign = if is_negative { -1 } else { 1 };
    let mut sum = 0i32;
    for &byte in rest.iter().take_while(|byte| byte.is_ascii_digit()) {
        let digit = i32::from(byte - b'0');
        sum = sum.saturating_mul(10).saturating_add(sign * digit);
    }
    sum
}

/// As C's `strtod`: the longest prefix that is a number, or `None`. Not-a-number counts as none.
pub(crate) fn leading_float(text: &[u8]) -> Option<f32> {
    let Signed { is_negative, rest } = split_sign(text);
    let magnitude = match rest {
        [b'0', b'x' | b'X', digits @ ..] => hexadecimal(digits),
        [b'-' | b'+', ..] => return None,
        digits => fast_float2::parse_partial(digits).ok()?.0,
    };
    if magnitude.is_nan() {
        return None;
    }
    let value = if is_negative { -magnitude } else { magnitude };
    Some(value as f32)
}

/// Appends the hexadecimal digits at the start of `text` to a number, and returns how many there
/// are.
fn append_digits(text: &[u8], number: &mut f64) -> usize {
    let mut count = 0;
    for digit in text.iter().map_while(|&byte| char::from(byte).to_digit(16)) {
        *number = *number * 16.0 + f64::from(digit);
        count += 1;
    }
    count
}

/// The value of what follows `0x`: digits, a fraction, and a power of two after `p`.
fn hexadecimal(text: &[u8]) -> f64 {
    let mut digits = 0.0;
    let mut rest = &text[append_digits(text, &mut digits)..];
    let mut fraction_bits = 0;
    if let Some(fraction) = rest.strip_prefix(b".") {
        let count = append_digits(fraction, &mut digits);
        fraction_bits = (count as i32).saturating_mul(4);
        rest = &fraction[count..];
    }
    let power = match rest {
        [b'p' | b'P', power @ ..] => leading_integer(power),
        _ => 0,
    };
    digits * 2f64.powi(power.saturating_sub(fraction_bits))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_number_ends_where_it_can_go_no_further() {
        assert_eq!(leading_float(b" -1.5e1x"), Some(-15.0));
        assert_eq!(leading_float(b"010"), Some(10.0));
        assert_eq!(leading_float(b"2e+"), Some(2.0));
        assert_eq!(leading_float(b"-1.#IND"), Some(-1.0));
        assert_eq!(leading_float(b"Infinite"), Some(f32::INFINITY));
        assert_eq!(leading_float(b"0x1.8p1"), Some(3.0));
        assert_eq!(leading_integer(b"-12.9"), -12);
        assert_eq!(leading_integer(b"99999999999"), i32::MAX);
    }

    #[test]
    fn some_text_is_no_number() {
        for text in ["", "decal", "--1", "-+1", ".", "nan"] {
            assert_eq!(leading_float(text.as_bytes()), None, "{text}");
        }
    }
}
