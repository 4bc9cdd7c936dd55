//! The numbers and the constant colours in a text, and how other values are written in their place.

use idmtr::Dialect;
use idmtr::decl::{ParticleArguments, ParticleKeyword};
use idmtr::diagnostic::Span;

use crate::highlight::{self, Class, Language, Word};

/// The keywords whose first number is an index or a count.
const COUNTING_KEYWORDS: &[&str] = &[
    "vertexParm",
    "fragmentParm",
    "fragmentMap",
    "spectrum",
    "count",
    "animationFrames",
    "diversityPeriod",
    "entityColor",
    "randomDistribution",
];
/// Those whose numbers are all whole.
const SIZE_KEYWORDS: &[&str] = &["remoteRenderMap", "mirrorRenderMap", "xrayRenderMap"];

/// How a negative value has to be written.
#[derive(Clone, Copy, PartialEq)]
enum Negative {
    Plain,
    /// Next to another minus sign, the two would be one operator.
    AfterSpace,
    /// Some keywords of a particle take one token for each number.
    Quoted,
    Never,
}

#[derive(Clone, Copy)]
pub struct Literal {
    /// With its sign or its quotes.
    pub span: Span,
    pub value: f64,
    /// The decimals that it is written with, which stay.
    decimals: usize,
    is_whole: bool,
    is_quoted: bool,
    negative: Negative,
}

impl Literal {
    /// What one notch of a drag adds.
    pub fn step(&self, is_fine: bool) -> f64 {
        let usual = match self.value.abs() {
            _ if self.is_whole => return 1.0,
            100.0.. => 1.0,
            5.0.. => 0.1,
            0.0 | 0.1.. => 0.01,
            _ => 0.001,
        };
        if is_fine { usual / 10.0 } else { usual }
    }

    pub fn is_whole(&self) -> bool {
        self.is_whole
    }

    /// The same, with the decimals and the quotes that it had `earlier`.
    pub fn written_like(&self, earlier: &Self, value: f64) -> String {
        Self {
            negative: self.negative,
            ..*earlier
        }
        .written(value)
    }

    /// The text that gives it another value.
    pub fn written(&self, value: f64) -> String {
        const MOST_DECIMALS: usize = 5;

        let value = if self.negative == Negative::Never {
            value.max(0.0)
        } else {
            value
        };
        let mut digits = format!("{:.*}", MOST_DECIMALS.max(self.decimals), value.abs());
        let spare = MOST_DECIMALS.saturating_sub(self.decimals);
        let zeros = digits.len() - digits.trim_end_matches('0').len();
        digits.truncate(digits.len() - zeros.min(spare));
        let digits = digits.trim_end_matches('.');
        let is_negative = value < 0.0 && digits.contains(|digit| ('1'..='9').contains(&digit));
        let sign = if is_negative { "-" } else { "" };
        match self.negative {
            _ if self.is_quoted => format!("\"{sign}{digits}\""),
            Negative::Quoted if is_negative => format!("\"-{digits}\""),
            Negative::AfterSpace if is_negative => format!(" -{digits}"),
            _ => format!("{sign}{digits}"),
        }
    }
}

/// Red, green and blue.
#[derive(Clone, Copy)]
pub struct Color(pub [Literal; 3]);

#[derive(Default)]
pub struct Literals {
    pub numbers: Vec<Literal>,
    pub colors: Vec<Color>,
}

struct Reader<'a> {
    text: &'a [u8],
    /// Without the comments.
    words: Vec<Word>,
    language: Language,
    dialect: Dialect,
}

impl Reader<'_> {
    /// The text of a word, which is empty beyond the ends.
    fn word(&self, index: usize) -> &[u8] {
        self.words
            .get(index)
            .map_or(&[], |word| &self.text[word.span.range()])
    }

    fn is(&self, index: usize, words: &[&str]) -> bool {
        words
            .iter()
            .any(|word| word.as_bytes().eq_ignore_ascii_case(self.word(index)))
    }

    fn is_program(&self) -> bool {
        matches!(self.language, Language::Arb | Language::Glsl)
    }

    /// Whether a minus sign after this word subtracts.
    fn ends_operand(&self, index: usize) -> bool {
        let class = self.words.get(index).map(|word| word.class);
        match self.language {
            Language::Particles | Language::Arb => false,
            Language::Glsl if class == Some(Class::Name) => true,
            _ => matches!(class, Some(Class::Number | Class::Input)) || self.is(index, &[")", "]"]),
        }
    }

    /// The number at `index`. `keyword` is the last keyword before it.
    fn literal(&self, index: usize, keyword: usize) -> Option<Literal> {
        let written = str::from_utf8(self.word(index)).ok()?;
        let digits = written.trim_matches('"');
        let mut span = self.words[index].span;
        let mut value: f64 = digits.parse().ok().filter(|it: &f64| it.is_finite())?;
        let before = index.wrapping_sub(1);
        let touches_minus = self.is(before, &["-"]) && self.words[before].span.end == span.start;
        if touches_minus && !self.ends_operand(index.wrapping_sub(2)) {
            span.start -= 1;
            value = -value;
        }

        let has_point = digits.contains(['.', 'e', 'E']);
        let counts = (keyword == before && self.is(keyword, COUNTING_KEYWORDS))
            || self.is(keyword, SIZE_KEYWORDS)
            || (self.is_program() && self.is(before, &["["]));
        let particle_keyword = ParticleKeyword::find(self.word(keyword), self.dialect)
            .filter(|_| self.language == Language::Particles);
        let negative = match particle_keyword.map(ParticleKeyword::takes) {
            _ if counts => Negative::Never,
            Some(ParticleArguments::Range | ParticleArguments::List) => Negative::Quoted,
            _ if self.text[..span.start as usize].ends_with(b"-") => Negative::AfterSpace,
            _ => Negative::Plain,
        };
        let fraction = digits.split_once('.').map_or("", |(_, fraction)| fraction);
        let decimals = fraction.bytes().take_while(u8::is_ascii_digit).count();
        Some(Literal {
            span,
            value,
            decimals: decimals.max(usize::from(has_point)),
            is_whole: counts || (self.language == Language::Glsl && !has_point),
            is_quoted: digits != written,
            negative,
        })
    }

    /// The indices of the three numbers of a colour whose first word is at `index`.
    fn color_at(&self, index: usize) -> Option<[usize; 3]> {
        let has_commas = self.is(index + 2, &[","]) && self.is(index + 4, &[","]);
        let ends_operand = |next| {
            let is_operator = self
                .words
                .get(next)
                .is_some_and(|it: &Word| it.class == Class::Punctuation);
            !is_operator || self.is(next, &[",", "}", ")"])
        };
        let apart = Some([index + 1, index + 3, index + 5]).filter(|_| ends_operand(index + 6));
        match self.language {
            Language::Particles if self.is(index, &["color", "fadeColor"]) => {
                Some([index + 1, index + 2, index + 3])
            }
            Language::Materials | Language::Gui
                if self.word(index).to_ascii_lowercase().ends_with(b"color") =>
            {
                apart.filter(|_| has_commas)
            }
            Language::Materials if self.is(index, &["red"]) => {
                apart.filter(|_| self.is(index + 2, &["green"]) && self.is(index + 4, &["blue"]))
            }
            Language::Arb if self.is(index, &["{"]) => apart.filter(|_| has_commas),
            Language::Glsl if self.is(index.wrapping_sub(1), &["vec3", "vec4"]) => {
                apart.filter(|_| has_commas)
            }
            _ => None,
        }
    }
}

impl Literals {
    pub fn of(text: &[u8], language: Language, dialect: Dialect) -> Self {
        let mut words = highlight::words(text, Span::new(0, text.len()), language, dialect);
        words.retain(|word| word.class != Class::Comment);
        let reader = Reader {
            text,
            words,
            language,
            dialect,
        };

        let mut by_word = Vec::new();
        let mut keyword = usize::MAX;
        for (index, word) in reader.words.iter().enumerate() {
            if word.class == Class::Keyword {
                keyword = index;
            }
            let is_number = word.class == Class::Number;
            by_word.push(is_number.then(|| reader.literal(index, keyword)).flatten());
        }
        let color_at = |index| {
            let [red, green, blue] = reader.color_at(index)?.map(|at| *by_word.get(at)?);
            let channels = [red?, green?, blue?];
            // In a program, only their range tells a colour from other vectors.
            let is_color = !reader.is_program() || channels.iter().all(|it| it.value <= 1.0);
            is_color.then_some(Color(channels))
        };
        Self {
            colors: (0..by_word.len()).filter_map(color_at).collect(),
            numbers: by_word.iter().flatten().copied().collect(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The text with each number lowered by 1.5, or a whole one by 2.
    fn lowered(text: &str, language: Language) -> String {
        let mut lowered = text.to_owned();
        let numbers = Literals::of(text.as_bytes(), language, Dialect::Doom3).numbers;
        for number in numbers.iter().rev() {
            let value = number.value - if number.is_whole { 2.0 } else { 1.5 };
            lowered.replace_range(number.span.range(), &number.written(value));
        }
        lowered
    }

    #[test]
    fn another_value_is_written_as_its_language_needs() {
        use Language::*;
        assert_eq!(
            lowered("scroll -1, time-1.00 // 4", Materials),
            "scroll -2.5, time- -0.50 // 4"
        );
        assert_eq!(lowered("vertexParm 1 2", Materials), "vertexParm 0 0.5");
        assert_eq!(
            lowered("speed 1 to \"9.0\"\noffset 0 -1 2\ncount 9", Particles),
            "speed \"-0.5\" to \"7.5\"\noffset -1.5 -2.5 0.5\ncount 7"
        );
        assert_eq!(
            lowered("TEX a, 2, texture[3], 2D;", Arb),
            "TEX a, 0.5, texture[1], 2D;"
        );
        assert_eq!(lowered("a = 3.5 + b-4;", Glsl), "a = 2.0 + b-2;");
    }

    #[test]
    fn only_three_constants_are_a_colour() {
        let count = |text: &str, language| {
            Literals::of(text.as_bytes(), language, Dialect::Doom3)
                .colors
                .len()
        };
        assert_eq!(
            count(
                "color 1, 0, 2, 1\nred 1 green 0 blue 0",
                Language::Materials
            ),
            2
        );
        assert_eq!(
            count(
                "color 1, 0, 2 * time, 1\ncolor parm0, 1, 1, 1",
                Language::Materials
            ),
            0
        );
        assert_eq!(
            count("color 1 0 0 1 fadeColor 0 0 0 0", Language::Particles),
            2
        );
        assert_eq!(
            count(
                "PARAM a = { 1, 0.5, 0 }; PARAM b = { 4, 4, 0 };",
                Language::Arb
            ),
            1
        );
    }
}
