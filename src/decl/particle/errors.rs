//! Words the errors of a particle's text, and finds their likely cause.

use super::{ParticleArguments, ParticleKeyword, ParticleStatement};
use crate::diagnostic::{Code, Diagnostic, Span, closest, quote, quote_some};
use crate::dialect::Dialect;
use crate::limits;
use crate::syntax::{Cursor, Token, TokenKind, Unexpected, foreign_keyword};

/// What the game makes of a particle with an error.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Outcome {
    StageEnded,
    LaterStagesLost,
    Defaulted,
}

impl Outcome {
    /// Adds it to the error as a note.
    pub fn explain(self, error: Diagnostic, particle: &str, dialect: Dialect) -> Diagnostic {
        let game = dialect.title();
        let name = quote(particle);
        error.note(match self {
            Self::StageEnded => format!("{game} reads no more of {name}, and draws what it has"),
            Self::LaterStagesLost => format!("{game} loses the later stages of {name}"),
            Self::Defaulted => {
                format!("{game} draws its default particle, black squares, in place of {name}")
            }
        })
    }
}

fn example_hint(keyword: &ParticleKeyword) -> String {
    format!("write it like `{}`", keyword.example())
}

pub(super) fn not_a_number(
    keyword: &ParticleKeyword,
    read: &Unexpected,
    text: &[u8],
) -> Diagnostic {
    let found = read.found.as_deref().unwrap_or_default();
    let written = text.get(read.span.range()).unwrap_or_default();
    let name = keyword.name;
    let message = format!("expected a number after `{name}`, found {}", quote(written));
    let error = Diagnostic::new(Code::BadArgument, message);
    let unquoted = String::from_utf8_lossy(found);
    if written != found && unquoted.parse::<f32>().is_ok() {
        error.fix("remove the quotes", unquoted)
    } else {
        error.hint(example_hint(keyword))
    }
}

pub(super) fn long_list(keyword: &ParticleKeyword, most: usize, extra: &[u8]) -> Diagnostic {
    let message = format!(
        "expected the end of the line after {most} values of `{}`, found {}",
        keyword.name,
        quote(extra)
    );
    Diagnostic::new(Code::BadArgument, message)
        .note("every token on the line is a value, even a `-`, a brace or a keyword")
        .hint("put negative numbers in quotes, and anything else on the next line")
}

pub(super) fn unknown_kind(keyword: &ParticleKeyword, word: &[u8]) -> Diagnostic {
    let names = || keyword.kinds().iter().map(|kind| kind.name);
    let message = format!(
        "expected one of {} after `{}`, found {}",
        quote_some(names()),
        keyword.name,
        quote(word)
    );
    let error = Diagnostic::new(Code::BadArgument, message);
    let editor_note = "the game's particle editor writes this word, but the game cannot read it";
    match &*word.to_ascii_lowercase() {
        b"orbit" => error.note(editor_note).suggest(Some("spherical")),
        b"drip" => error
            .note(editor_note)
            .hint("use `direction cone 0` with a negative speed in quotes"),
        _ => error.suggest(closest(&String::from_utf8_lossy(word), names())),
    }
}

/// The error for a word that starts no statement, and where to point.
pub(super) fn unknown_keyword(
    cursor: &Cursor<'_>,
    token: Token,
    before: Option<&ParticleStatement>,
    dialect: Dialect,
) -> (Span, Diagnostic) {
    let word = cursor.text(token);
    let left_over = before.and_then(|before| caused_by(cursor, token, before));
    left_over.unwrap_or_else(|| (token.span, unknown_word(&word, dialect)))
}

/// The error for a token that is no keyword because the statement before it took too much or too
/// little.
fn caused_by(
    cursor: &Cursor<'_>,
    token: Token,
    before: &ParticleStatement,
) -> Option<(Span, Diagnostic)> {
    let keyword = before.keyword;
    let name = keyword.name;
    let word = cursor.text(token);
    let brace = before.arguments.iter().find(|&&it| cursor.is(it, "}"));
    if let Some(brace) = brace {
        let message = format!("`{name}` takes this `}}` for a value, so the stage does not end");
        let error = Diagnostic::new(Code::BadArgument, message);
        let error = match keyword.takes() {
            ParticleArguments::List => error.fix("put it on the next line", "\n}"),
            _ => error.hint(example_hint(keyword)),
        };
        return Some((brace.span, error));
    }
    if token.kind == TokenKind::Name || cursor.is(token, "{") {
        return None;
    }
    if let Some(&minus) = before.arguments.last()
        && cursor.is(minus, "-")
        && token.kind == TokenKind::Number
    {
        let quoted = format!("\"-{}\"", String::from_utf8_lossy(&word));
        let message = format!("a negative number after `{name}` has to be in quotes");
        let error =
            Diagnostic::new(Code::BadArgument, message).fix(format!("write `{quoted}`"), quoted);
        return Some((minus.span.to(token.span), error));
    }
    if token.on_new_line {
        return None;
    }
    let message = match keyword.takes() {
        ParticleArguments::None => format!("`{name}` takes no value, found {}", quote(&word)),
        _ => format!("unexpected {} after the values of `{name}`", quote(&word)),
    };
    let error = Diagnostic::new(Code::BadArgument, message).hint(example_hint(keyword));
    Some((token.span, error))
}

fn unknown_word(word: &[u8], dialect: Dialect) -> Diagnostic {
    let found = quote(word);
    if word == b"{" {
        return Diagnostic::new(Code::MissingBrace, "expected `}` before the next stage");
    }
    if word.eq_ignore_ascii_case(ParticleKeyword::DEPTH_HACK.name.as_bytes()) {
        let message = format!("{found} cannot stand in a stage");
        return Diagnostic::new(Code::UnknownKeyword, message).hint("move it before the stage");
    }
    if let Some(row) = ParticleKeyword::among(ParticleKeyword::STAGE, word).last()
        && let Some(error) = foreign_keyword(word, "a particle keyword", dialect, row.dialects)
    {
        return error;
    }
    let rows = ParticleKeyword::STAGE.iter();
    let own = rows.filter(|row| row.dialects.contains(dialect));
    let likely = closest(&String::from_utf8_lossy(word), own.map(|row| row.name));
    let message = format!("unknown particle keyword {found}");
    Diagnostic::new(Code::UnknownKeyword, message).suggest(likely)
}

pub(super) fn between_stages(word: &[u8], dialect: Dialect) -> Diagnostic {
    let depth_hack = ParticleKeyword::DEPTH_HACK.name;
    let message = format!("expected `{{` or `{depth_hack}`, found {}", quote(word));
    let error = Diagnostic::new(Code::UnknownKeyword, message);
    if ParticleKeyword::find(word, dialect).is_some() {
        error.hint("move it into a stage, between braces of its own")
    } else {
        error.suggest(closest(&String::from_utf8_lossy(word), [depth_hack]))
    }
}

pub(super) fn too_many_stages() -> Diagnostic {
    let message = format!("more than {} stages", limits::PARTICLE_STAGES);
    Diagnostic::new(Code::OverLimit, message).note("idmtr leaves out this one and the rest")
}
