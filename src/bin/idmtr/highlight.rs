//! Tells the words of a game's text apart, for colours. It works on text that is broken or half
//! typed, and needs no more than a line of it.

use idmtr::Dialect;
use idmtr::arb::Opcode;
use idmtr::decl::ParticleKeyword;
use idmtr::diagnostic::Span;
use idmtr::dialect::{DeclarationKind, FileRole, declaration_kind_of};
use idmtr::syntax::keywords::Level;
use idmtr::syntax::{Lexer, TokenKind};
use logos::Logos;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Language {
    /// Also tables, skins and guides.
    Materials,
    Particles,
    Gui,
    Arb,
    Glsl,
}

impl Language {
    /// That of the file at a game path.
    pub fn of(path: &str, dialect: Dialect) -> Self {
        if declaration_kind_of(path, dialect) == Some(DeclarationKind::Particle) {
            Self::Particles
        } else if FileRole::Gui.fits(path) {
            Self::Gui
        } else if FileRole::ArbProgram.fits(path) {
            Self::Arb
        } else if FileRole::Shader.fits(path) {
            Self::Glsl
        } else {
            Self::Materials
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Class {
    Comment,
    /// Without its sign, unless it is in quotes.
    Number,
    String,
    /// A word that starts a statement.
    Keyword,
    /// One of the words that a keyword takes, or a type.
    Choice,
    /// A value that the engine supplies, such as `time`.
    Input,
    Name,
    Punctuation,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Word {
    pub span: Span,
    pub class: Class,
}

/// All but the white space in a part of a text, in order.
pub fn words(text: &[u8], span: Span, language: Language, dialect: Dialect) -> Vec<Word> {
    match language {
        Language::Arb | Language::Glsl => program_words(text, span, language),
        _ => declaration_words(text, span, language, dialect),
    }
}

fn declaration_words(text: &[u8], span: Span, language: Language, dialect: Dialect) -> Vec<Word> {
    let mut words: Vec<Word> = Vec::new();
    let mut lexer = Lexer::within(text, span, dialect);
    let mut passed = span.start;
    while let Some(read) = lexer.next() {
        let token_span = read.map_or_else(|bad| bad.span, |token| token.span);
        words.extend(comment_in(
            text,
            Span {
                start: passed,
                end: token_span.start,
            },
        ));
        passed = token_span.end.max(token_span.start + 1).min(span.end);
        let Ok(token) = read else {
            lexer = Lexer::within(
                text,
                Span {
                    start: passed,
                    ..span
                },
                dialect,
            );
            continue;
        };
        let written = &text[token.inner_span().range()];
        let after_brace = |last: &Word| matches!(&text[last.span.range()], b"{" | b"}");
        let is_first = token.on_new_line || words.last().is_none_or(after_brace);
        let is_number =
            || str::from_utf8(written).is_ok_and(|it| it.parse().is_ok_and(f32::is_finite));
        let class = match token.kind {
            TokenKind::Number => Class::Number,
            TokenKind::String if language == Language::Particles && is_number() => Class::Number,
            TokenKind::String | TokenKind::Joined => Class::String,
            TokenKind::Punctuation => Class::Punctuation,
            TokenKind::Name => match language {
                Language::Particles => particle_class(written, dialect),
                Language::Gui => gui_class(written, dialect),
                _ => material_class(written, is_first, dialect),
            },
        };
        words.push(Word {
            span: token.span,
            class,
        });
    }
    words.extend(comment_in(
        text,
        Span {
            start: passed,
            ..span
        },
    ));
    words
}

/// The comments between two tokens, as one.
fn comment_in(text: &[u8], gap: Span) -> Option<Word> {
    let between = text.get(gap.range())?;
    let start = gap.start as usize + between.iter().position(|&byte| byte == b'/')?;
    let end = gap.start as usize + between.trim_ascii_end().len();
    Some(Word {
        span: Span::new(start, end),
        class: Class::Comment,
    })
}

fn material_class(word: &[u8], is_first: bool, dialect: Dialect) -> Class {
    let is_in = |levels: &[Level]| {
        levels
            .iter()
            .any(|level| level.find(word, dialect).is_some())
    };
    let declares = [&b"table"[..], b"material", b"skin", b"guide"];
    let is_statement = || {
        is_in(&[Level::Material, Level::Stage])
            || declares.iter().any(|it| it.eq_ignore_ascii_case(word))
    };
    if is_first && is_statement() {
        Class::Keyword
    } else if is_in(&[Level::Term]) {
        Class::Input
    } else if is_in(Level::ALL) {
        Class::Choice
    } else {
        Class::Name
    }
}

fn particle_class(word: &[u8], dialect: Dialect) -> Class {
    let is = |name: &str| name.as_bytes().eq_ignore_ascii_case(word);
    let mut kinds = ParticleKeyword::STAGE
        .iter()
        .flat_map(ParticleKeyword::kinds);
    if is("to") || is("world") || kinds.any(|kind| is(kind.name)) {
        Class::Choice
    } else if is("particle") || ParticleKeyword::find(word, dialect).is_some() {
        Class::Keyword
    } else {
        Class::Name
    }
}

fn gui_class(word: &[u8], dialect: Dialect) -> Class {
    match idmtr::gui::keywords::find(&String::from_utf8_lossy(word), dialect) {
        Some(_) => Class::Keyword,
        None => Class::Name,
    }
}

/// What ARB programs and GLSL have in common.
#[derive(Logos, Clone, Copy)]
#[logos(utf8 = false, skip br"(?-u)[\x00-\x20\x80-\xff]+")]
enum ProgramToken {
    #[regex(br"(?-u)//[^\r\n]*", allow_greedy = true)]
    #[regex(br"(?-u)/\*([^*]|\*+[^*/])*\*+/")]
    Comment,
    #[regex(br"#[a-z]*")]
    Hash,
    #[regex(br"!!ARB[vf]p1\.0")]
    Header,
    #[regex(br"([0-9]+\.?[0-9]*|\.[0-9]+)([eE][+-]?[0-9]+)?")]
    Number,
    #[regex(br"[A-Za-z_$][A-Za-z0-9_$]*|[123]D|0[xX][0-9A-Fa-f]+|[0-9]+\.\.[0-9]+")]
    Name,
    #[regex(br#"(?-u)"[^"\r\n]*""#)]
    String,
}

fn program_words(text: &[u8], span: Span, language: Language) -> Vec<Word> {
    let mut words = Vec::new();
    let mut lexer = ProgramToken::lexer(&text[span.range()]);
    while let Some(token) = lexer.next() {
        let class = match token {
            Ok(ProgramToken::Hash) if language == Language::Arb => {
                let rest = lexer.remainder().iter();
                lexer.bump(rest.take_while(|byte| !b"\r\n".contains(byte)).count());
                Class::Comment
            }
            Ok(ProgramToken::Comment) => Class::Comment,
            Ok(ProgramToken::Hash | ProgramToken::Header) => Class::Keyword,
            Ok(ProgramToken::Number) => Class::Number,
            Ok(ProgramToken::String) => Class::String,
            Ok(ProgramToken::Name) => {
                let name = String::from_utf8_lossy(lexer.slice());
                match language {
                    Language::Arb => arb_class(&name),
                    _ => glsl_class(&name),
                }
            }
            Err(()) => Class::Punctuation,
        };
        let [start, end] =
            [lexer.span().start, lexer.span().end].map(|at| span.start as usize + at);
        words.push(Word {
            span: Span::new(start, end),
            class,
        });
    }
    words
}

fn arb_class(name: &str) -> Class {
    match name {
        "OPTION" | "ATTRIB" | "PARAM" | "TEMP" | "ADDRESS" | "OUTPUT" | "ALIAS" | "END" => {
            Class::Keyword
        }
        "vertex" | "fragment" | "program" | "state" | "result" | "texture" => Class::Input,
        "1D" | "2D" | "3D" | "CUBE" | "RECT" => Class::Choice,
        _ if Opcode::from_name(name.trim_end_matches("_SAT")).is_some() => Class::Keyword,
        _ => Class::Name,
    }
}

fn glsl_class(name: &str) -> Class {
    let is_vector = ["vec", "ivec", "uvec", "bvec", "mat"].iter().any(|start| {
        name.strip_prefix(start)
            .is_some_and(|size| size.starts_with(['2', '3', '4']))
    });
    match name {
        "uniform" | "in" | "out" | "inout" | "attribute" | "varying" | "const" | "struct"
        | "if" | "else" | "for" | "while" | "break" | "continue" | "return" | "discard" => {
            Class::Keyword
        }
        "void" | "float" | "int" | "uint" | "bool" | "true" | "false" => Class::Choice,
        _ if is_vector || name.starts_with("sampler") => Class::Choice,
        _ if name.starts_with("gl_") => Class::Input,
        _ => Class::Name,
    }
}

#[cfg(test)]
mod tests {
    use super::Class::*;
    use super::*;

    fn classes(text: &str, language: Language) -> Vec<Class> {
        let all = words(
            text.as_bytes(),
            Span::new(0, text.len()),
            language,
            Dialect::Doom3,
        );
        all.into_iter()
            .map(|word| word.class)
            .filter(|class| *class != Punctuation)
            .collect()
    }

    #[test]
    fn each_language_has_its_own_words() {
        let material = "{ blend add // é\n @ rgb t[time] * .5 } /* end */";
        let expected = [
            Keyword, Choice, Comment, Keyword, Name, Input, Number, Comment,
        ];
        assert_eq!(
            classes(&material.replace('@', "@\n"), Language::Materials),
            expected
        );
        assert_eq!(
            classes("speed \"-1\" to 2", Language::Particles),
            [Keyword, Number, Choice, Number]
        );
        assert_eq!(
            classes("MOV_SAT a, 1; #if 2", Language::Arb),
            [Keyword, Name, Number, Comment]
        );
        assert_eq!(
            classes("#if 2\nvec3 a; // 3", Language::Glsl),
            [Keyword, Number, Choice, Name, Comment]
        );
    }
}
