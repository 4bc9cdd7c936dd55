//! The part of the lint `lost-declaration` that words what the engine passes over between two
//! declarations.

use crate::diagnostic::{Code, Diagnostic, Span, quote};
use crate::dialect::Dialect;
use crate::syntax::{CutProblem, Lexer, Token, canonical_name, lexical_error};

const RENAME: &str = "a name starts with a letter, and holds only letters, digits, `_` and slashes";
const LOSES_REST: &str = "the game loses the rest of the file";
const READS_ON: &str =
    "the declaration ends here, and the rest of its body is read as declarations";

/// A finding that has no place yet.
pub(super) struct Judged {
    pub span: Span,
    pub finding: Diagnostic,
    /// Whether it is a bad token after which the engine reads on.
    pub ends_only_its_declaration: bool,
}

impl Judged {
    fn new(span: Span, finding: Diagnostic) -> Self {
        Self {
            span,
            finding,
            ends_only_its_declaration: false,
        }
    }
}

/// The whole word around a token, as its author sees it.
fn word_around(text: &[u8], token: Span) -> Span {
    let is_in_word = |byte: &&u8| **byte > b' ' && !b"{};".contains(byte);
    let token = token.range();
    let before = text[..token.start].iter().rev().take_while(is_in_word);
    let after = text[token.end..].iter().take_while(is_in_word);
    Span::new(token.start - before.count(), token.end + after.count())
}

/// Whether some text is a path and more words on one line.
fn is_split_name(text: &[u8]) -> bool {
    text.first().is_some_and(u8::is_ascii_alphabetic)
        && text.contains(&b'/')
        && !text.contains(&b'\n')
}

fn lost(name: &[u8], message: String) -> Diagnostic {
    Diagnostic::new(Code::LostDeclaration, message).of(&canonical_name(name))
}

/// Why a block has no name, given the tokens that were dropped before it.
fn nameless_block(text: &[u8], block: Span, dropped: &[Span]) -> Judged {
    let at = |span: Span| &text[span.range()];
    if text[block.start as usize].is_ascii_alphabetic() {
        let word = word_around(text, block.start_point());
        let message = format!(
            "{} is a type word, so this block has no name",
            quote(at(word))
        );
        let error = lost(at(word), message).hint("add a name after it, or choose another");
        return Judged::new(word, error);
    }
    let name = dropped.last().map(|&last| word_around(text, last));
    let Some(name) = name.filter(|&name| !at(name).starts_with(b"}")) else {
        let message = "this block has no name, so the game skips it";
        let finding =
            Diagnostic::new(Code::StrayText, message).hint("give it one, or comment it out");
        return Judged::new(block, finding);
    };

    let first = dropped[0];
    if first.start >= name.start {
        let message = format!("{} is not one token, so the game loses it", quote(at(name)));
        return Judged::new(name, lost(at(name), message).hint(RENAME));
    }
    let whole = first.to(name);
    if is_split_name(at(whole)) {
        let written = quote(at(whole));
        let message = format!("a name cannot hold a space, so the game loses {written}");
        return Judged::new(whole, lost(at(name), message).hint(RENAME));
    }
    let stray = quote(at(first));
    let message = format!("this stray {stray} makes the game lose {}", quote(at(name)));
    Judged::new(first, lost(at(name), message).fix("remove it", ""))
}

fn foreign_guide(dialect: Dialect) -> Diagnostic {
    let message = format!("`guide` declares nothing in {}", dialect.title());
    Diagnostic::new(Code::ForeignKeyword, message)
        .note("it belongs to Quake 4")
        .hint("write the material out, or if that is your game, use `--dialect quake4`")
}

/// What dropped tokens come to that no block follows.
fn leftover(
    text: &[u8],
    dropped: &[Span],
    next: Option<Token>,
    dialect: Dialect,
) -> Option<Judged> {
    let first = *dropped.first()?;
    let last = *dropped.last()?;
    if text[first.range()].eq_ignore_ascii_case(b"guide") && !dialect.rules().has_guides {
        return Some(Judged::new(first, foreign_guide(dialect)));
    }
    if let Some(next) = next {
        let word = word_around(text, next.span);
        if word.start < last.end {
            let written = &text[word.range()];
            let declared = quote(Lexer::new(text, dialect).text(next));
            let message = format!("this declares {declared}, not {}", quote(written));
            return Some(Judged::new(word, lost(written, message).hint(RENAME)));
        }
    }
    let message = "expected a declaration; the game drops this text";
    let finding = Diagnostic::new(Code::StrayText, message).hint("remove it, or make it a comment");
    Some(Judged::new(first.to(last), finding))
}

/// What a run of problems between two declarations comes to. `next` is the name of the declaration
/// after it.
pub(super) fn judge(
    text: &[u8],
    run: &[CutProblem],
    next: Option<Token>,
    dialect: Dialect,
) -> Vec<Judged> {
    let mut findings = Vec::new();
    let mut dropped = Vec::new();
    for problem in run {
        match *problem {
            CutProblem::Dropped { name, found } => dropped.extend([name.span, found.span]),
            CutProblem::Unfinished(name) => dropped.push(name.span),
            CutProblem::Lexical { bad, ends_file } => {
                let mut finding = lexical_error(bad, text).note(LOSES_REST);
                if !ends_file {
                    finding.notes = vec![READS_ON.to_owned()];
                }
                findings.push(Judged {
                    span: bad.span,
                    finding,
                    ends_only_its_declaration: !ends_file,
                });
            }
            // Without a brace in it, it swallows no declaration.
            CutProblem::OpenComment(span) if text[span.range()].contains(&b'{') => {
                let error = Diagnostic::new(Code::LostDeclaration, "this comment is never closed")
                    .note(LOSES_REST)
                    .hint("add `*/`");
                findings.push(Judged::new(span, error));
            }
            CutProblem::OpenComment(_) => {}
            CutProblem::Nameless(block) => {
                findings.push(nameless_block(text, block, &dropped));
                dropped.clear();
            }
        }
    }
    findings.extend(leftover(text, &dropped, next, dialect));
    findings
}
