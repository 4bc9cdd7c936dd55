//! The engine's number forms, and C's, which a few keywords use instead.

/// The extent of the number token at the start of some text.
pub(super) struct Extent {
    /// Bytes of the token's text.
    pub length: usize,
    /// Bytes of a swallowed suffix after it.
    pub suffix: usize,
    pub two_dots: bool,
}

fn run(text: &[u8], from: usize, fits: impl Fn(u8) -> bool) -> usize {
    from + text
        .iter()
        .skip(from)
        .take_while(|&&byte| fits(byte))
        .count()
}

/// The radix of an integer that starts with `0`, and where its digits begin.
fn prefixed(text: &[u8]) -> Option<(u32, usize)> {
    match text {
        [b'0', b'.', ..] => None,
        [b'0', b'x' | b'X', ..] => Some((16, 2)),
        [b'0', b'b' | b'B', ..] => Some((2, 2)),
        [b'0', ..] => Some((8, 1)),
        _ => None,
    }
}

pub(super) fn extent(text: &[u8]) -> Extent {
    let digit = |byte: u8| byte.is_ascii_digit();
    let with_suffix = |length: usize, letters: &[u8], most: usize| {
        let suffix = text[length..]
            .iter()
            .take(most)
            .take_while(|byte| letters.contains(byte))
            .count();
        Extent {
            length,
            suffix,
            two_dots: false,
        }
    };
    if let Some((radix, start)) = prefixed(text) {
        return with_suffix(
            run(text, start, |byte| char::from(byte).is_digit(radix)),
            b"uUlL",
            2,
        );
    }
    let end = run(text, 0, |byte| digit(byte) || byte == b'.');
    let dots = text[..end].iter().filter(|&&byte| byte == b'.').count();
    let end = match (dots, &text[end..]) {
        (2.., _) => {
            return Extent {
                length: end,
                suffix: 0,
                two_dots: true,
            };
        }
        (_, [b'e', b'+' | b'-', ..]) => run(text, end + 2, digit),
        (_, [b'e', ..]) => run(text, end + 1, digit),
        (1, [b'#', ..]) => run(text, (end + 4).min(text.len()), digit),
        (1, _) => end,
        _ => return with_suffix(end, b"uUlL", 2),
    };
    with_suffix(end, b"fFlL", 1)
}

/// The value of a number token's text.
pub(super) fn value(text: &[u8]) -> f32 {
    let prefix = prefixed(text);
    if prefix.is_some() || text.iter().all(u8::is_ascii_digit) {
        let (radix, start) = prefix.unwrap_or((10, 0));
        let digits = text[start..]
            .iter()
            .filter_map(|&byte| char::from(byte).to_digit(radix));
        return digits.fold(0u32, |sum, digit| {
            sum.wrapping_mul(radix).wrapping_add(digit)
        }) as f32;
    }
    // Digit by digit, as the engine does: a correctly rounded parse differs in rare last bits.
    let worth = |byte: u8| f64::from(byte as i8) - 48.0;
    let (mantissa, exponent) = text.split_at(run(text, 0, |byte| byte != b'e'));
    let (whole, fraction) = mantissa.split_at(run(mantissa, 0, |byte| byte != b'.'));
    let mut sum = whole
        .iter()
        .fold(0.0, |sum, &byte| sum * 10.0 + worth(byte));
    let mut place = 0.1;
    for &byte in fraction.iter().skip(1) {
        sum += worth(byte) * place;
        place *= 0.1;
    }
    let power = leading_integer(exponent.get(1..).unwrap_or_default());
    let scale = (0..power.unsigned_abs().min(400)).fold(1.0, |scale, _| scale * 10.0);
    (if power < 0 { sum / scale } else { sum * scale }) as f32
}

fn split_sign(text: &[u8]) -> (bool, &[u8]) {
    match text.trim_ascii_start() {
        [b'-', rest @ ..] => (true, rest),
        [b'+', rest @ ..] | rest => (false, rest),
    }
}

/// As C's `atoi`, but saturating.
pub(crate) fn leading_integer(text: &[u8]) -> i32 {
    let (negative, text) = split_sign(text);
    let digits = text
        .iter()
        .take_while(|byte| byte.is_ascii_digit())
        .map(|byte| i32::from(byte - b'0'));
    digits.fold(0i32, |sum, digit| {
        sum.saturating_mul(10)
            .saturating_add(if negative { -digit } else { digit })
    })
}

/// As C's `strtod`: the longest prefix that is a number, or `None`. Not-a-number counts as none.
pub(crate) fn leading_float(text: &[u8]) -> Option<f32> {
    let (negative, text) = split_sign(text);
    let text = &text[..text.len().min(400)];
    let magnitude = if let [b'0', b'x' | b'X', rest @ ..] = text {
        let hex = |text: &[u8]| {
            text.iter()
                .map_while(|&byte| char::from(byte).to_digit(16))
                .collect::<Vec<_>>()
        };
        let whole = hex(rest);
        let rest = &rest[whole.len()..];
        let fraction = rest.strip_prefix(b".").map(hex);
        let rest = &rest[fraction.as_ref().map_or(0, |digits| digits.len() + 1)..];
        let power = if let [b'p' | b'P', power @ ..] = rest {
            leading_integer(power)
        } else {
            0
        };
        let fraction = fraction.unwrap_or_default();
        let digits = whole
            .iter()
            .chain(&fraction)
            .fold(0.0, |sum, &digit| sum * 16.0 + f64::from(digit));
        digits * 2f64.powi(power.saturating_sub(4 * fraction.len() as i32))
    } else {
        let parse = |length: usize| str::from_utf8(&text[..length]).ok()?.parse::<f64>().ok();
        (1..=text.len())
            .rev()
            .find_map(parse)
            .filter(|value| value.is_sign_positive() && !value.is_nan())?
    };
    Some((if negative { -magnitude } else { magnitude }) as f32).filter(|value| !value.is_nan())
}
