//! The words of a particle. They are told apart by the word before, so that this works in text
//! that is broken or half typed.

use idmtr::Dialect;
use idmtr::decl::{ParticleArguments, ParticleKeyword};
use idmtr::diagnostic::Span;
use idmtr::syntax::{DeclarationKind, Lexer, TokenKind, canonical_name};

use super::symbols::{Occurrence, Symbol};

/// What can stand at a place in a particle.
#[derive(Clone, Copy)]
pub enum Expected {
    Keywords(&'static [ParticleKeyword]),
    Name(DeclarationKind),
    Nothing,
}

/// What a particle's text holds.
pub struct Scan {
    pub occurrences: Vec<Occurrence>,
    pub stages: Vec<Span>,
    /// What can follow the text.
    pub expected: Expected,
}

const BETWEEN_STAGES: Expected =
    Expected::Keywords(std::slice::from_ref(ParticleKeyword::DEPTH_HACK));
const IN_STAGE: Expected = Expected::Keywords(ParticleKeyword::STAGE);

/// What has to follow a keyword, unless that is the next keyword or a number.
fn argument_of(keyword: &'static ParticleKeyword) -> Option<Expected> {
    match keyword.takes() {
        _ if !keyword.kinds().is_empty() => Some(Expected::Keywords(keyword.kinds())),
        ParticleArguments::Material => Some(Expected::Name(DeclarationKind::Material)),
        ParticleArguments::Range => Some(Expected::Name(DeclarationKind::Table)),
        ParticleArguments::Image => Some(Expected::Nothing),
        _ => None,
    }
}

fn meaning(word: &[u8], kind: TokenKind, expected: Expected, dialect: Dialect) -> Option<Symbol> {
    match expected {
        Expected::Keywords(rows) => {
            let mut own = rows.iter().filter(|row| row.dialects.contains(dialect));
            let row = own.find(|row| row.name.as_bytes().eq_ignore_ascii_case(word))?;
            Some(Symbol::ParticleKeyword(row))
        }
        Expected::Name(declared) => {
            let is_number = str::from_utf8(word).is_ok_and(|word| word.parse::<f32>().is_ok());
            let is_name = !is_number && kind != TokenKind::Punctuation;
            is_name.then(|| Symbol::Declared(declared, canonical_name(word)))
        }
        Expected::Nothing => None,
    }
}

/// Reads a particle's body, or the start of it.
pub fn scan(text: &[u8], body: Span, dialect: Dialect) -> Scan {
    let mut scan = Scan {
        occurrences: Vec::new(),
        stages: Vec::new(),
        expected: BETWEEN_STAGES,
    };
    let mut lexer = Lexer::within(text, body, dialect);
    let mut opening = None;
    while let Some(token) = lexer.next_token() {
        let span = token.span;
        if lexer.is(token, "{") {
            opening = Some(span);
        } else if lexer.is(token, "}")
            && let Some(opening) = opening.take()
        {
            scan.stages.push(opening.to(span));
        }
        let symbol = meaning(&lexer.text(token), token.kind, scan.expected, dialect);
        let argument = match symbol {
            Some(Symbol::ParticleKeyword(keyword)) => argument_of(keyword),
            _ => None,
        };
        let statement = match opening {
            Some(_) => IN_STAGE,
            None => BETWEEN_STAGES,
        };
        scan.expected = argument.unwrap_or(statement);
        if let Some(symbol) = symbol {
            scan.occurrences.push(Occurrence { span, symbol });
        }
    }
    scan
}
