//! The lint `swallowed-word`.

use super::{Lint, ParticleSubject, Subject};
use crate::check::rewrite::break_line_before;
use crate::decl::{ParticleArguments, ParticleKeyword};
use crate::diagnostic::{Code, Diagnostic, Span, quote};
use crate::dialect::Dialect;
use crate::syntax::keywords::{Key, Keyword, Level, Shape};
use crate::syntax::{Argument, leading_float};

pub(super) static LINT: Lint = Lint::new(
    Code::SwallowedWord,
    "A keyword takes the next word as its argument or ignores the rest of its line, and that word \
     was meant to do something else. A bare `soundMap`, as old guides show it, is one case.",
    "demo/wall
{
    polygonOffset noShadows
    { map textures/wall }
}",
    "demo/wall
{
    polygonOffset
    noShadows
    { map textures/wall }
}",
)
.on_materials(check)
.on_particles(check_particle);

/// `is_needed` says whether `by` would lack an argument without the word.
fn report(subject: &mut Subject<'_>, span: Span, by: &Keyword, as_what: &str, is_needed: bool) {
    let before = &subject.source()[..span.start as usize];
    let note = if before.trim_ascii_end().ends_with(b"*/") {
        "a line end right after `*/` is skipped, so this counts as the same line"
    } else {
        "the word has no other effect"
    };
    let name = by.name();
    let example = by.example();
    let message = format!("`{name}` swallows {} {as_what}", quote(subject.text(span)));
    let hint = if by.shapes == [Shape::Stencil] {
        by.example_hint()
    } else {
        format!("put it on a line of its own; `{name}` is written like `{example}`")
    };
    let warning = Diagnostic::new(Code::SwallowedWord, message);
    let can_move = !is_needed && is_meaningful(subject.text(span), subject.tree.dialect);
    let change = can_move.then(|| break_line_before(subject.source(), span));
    subject.report(
        span,
        subject.repaired(warning.note(note).hint(hint), change),
    );
}

/// Whether a word would have done something, had it not been swallowed.
fn is_meaningful(word: &[u8], dialect: Dialect) -> bool {
    matches!(word, b"{" | b"}")
        || Level::Material.find(word, dialect).is_some()
        || Level::Stage.find(word, dialect).is_some()
}

/// Reports the first of the tokens on each line that the engine passes over.
fn check_skipped(subject: &mut Subject<'_>) {
    let tree = subject.tree;
    let source = subject.source();
    let mut line_end = 0;
    for skipped in &tree.skipped {
        let start = skipped.span.start as usize;
        // `malformed-image-program` reports what a function skips.
        if start < line_end || matches!(skipped.by.key, Key::ImageFunction(_)) {
            continue;
        }
        let stands_apart = source[start - 1] <= b' ';
        let as_what = match skipped.expected {
            Some(expected) => format!("in place of {expected}"),
            None if stands_apart && is_meaningful(subject.text(skipped.span), tree.dialect) => {
                "with the rest of its line".to_owned()
            }
            None => continue,
        };
        let rest = &source[start..];
        line_end = start + memchr::memchr(b'\n', rest).unwrap_or(rest.len());
        report(
            subject,
            skipped.span,
            skipped.by,
            &as_what,
            skipped.expected.is_some(),
        );
    }
}

fn check_arguments(subject: &mut Subject<'_>) {
    let tree = subject.tree;
    for (statement, _) in tree.statements() {
        let [Argument::Word(word) | Argument::Image(word), ..] = *tree.arguments(statement) else {
            continue;
        };
        let text = tree.text(word);
        let as_what = match statement.keyword.key {
            Key::PolygonOffset => "as its amount, which makes that 0",
            Key::Spectrum if leading_float(text).is_none() => "as its number, which makes that 0",
            Key::SoundMap | Key::Video if is_meaningful(text, tree.dialect) => "as its argument",
            _ => continue,
        };
        let is_needed = statement.keyword.key != Key::PolygonOffset;
        report(subject, word.span, statement.keyword, as_what, is_needed);
    }
}

fn check(subject: &mut Subject<'_>) {
    check_skipped(subject);
    check_arguments(subject);
}

/// Whether a word would have done something in a particle's stage, had it not been swallowed.
pub(super) fn is_meaningful_in_particle(word: &[u8], dialect: Dialect) -> bool {
    matches!(word, b"{" | b"}") || ParticleKeyword::find(word, dialect).is_some()
}

fn check_particle(subject: &mut ParticleSubject<'_>) {
    let dialect = subject.library.dialect();
    let lists = subject.statements(ParticleArguments::List);
    for statement in lists.chain(subject.statements(ParticleArguments::Range)) {
        let mut spans = statement.arguments.iter().map(|token| token.span);
        let is_meaningful = |&span: &Span| is_meaningful_in_particle(subject.word(span), dialect);
        let Some(span) = spans.find(is_meaningful) else {
            continue;
        };
        let name = statement.keyword.name;
        let message = format!("`{name}` swallows {} as a value", quote(subject.word(span)));
        let example = statement.keyword.example();
        let hint = format!("write `{name}` on a line of its own, like `{example}`");
        let warning = Diagnostic::new(Code::SwallowedWord, message);
        subject.report(span, warning.note("it counts as 0").hint(hint));
    }
}
