//! The lint `swallowed-word`.

use super::{Lint, Subject};
use crate::diagnostic::{Code, Diagnostic, Span, quote};
use crate::syntax::Argument;
use crate::syntax::keywords::{Key, Keyword, Level};

pub(super) static LINT: Lint = Lint::new(
    Code::SwallowedWord,
    "A keyword takes the next word as its argument or ignores the rest of its line, and that word was meant to do something else. A bare `soundMap`, as old guides show it, is one case.",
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
).on_materials(check);

fn report(subject: &mut Subject<'_>, span: Span, by: &Keyword, as_what: &str) {
    let after_comment = subject.source()[..span.start as usize]
        .trim_ascii_end()
        .ends_with(b"*/");
    let warning = Diagnostic::new(
        Code::SwallowedWord,
        format!(
            "`{}` swallows {} {as_what}",
            by.name(),
            quote(subject.text(span))
        ),
    )
    .note(if after_comment {
        "a line end right after `*/` is skipped, so this counts as the same line"
    } else {
        "the word has no other effect"
    })
    .hint(format!(
        "put it on a line of its own; `{}` is written like `{}`",
        by.name(),
        by.example()
    ));
    subject.report(span, warning);
}

fn check(subject: &mut Subject<'_>) {
    let tree = subject.tree;
    let is_keyword = |word: &[u8]| {
        matches!(word, b"{" | b"}")
            || [Level::Material, Level::Stage]
                .iter()
                .any(|level| level.find(word, tree.dialect).is_some())
    };
    let mut line_end = 0;
    for skipped in tree
        .skipped
        .iter()
        .filter(|skipped| !matches!(skipped.by.key, Key::ImageFunction(_)))
    {
        let stands_apart = subject.source()[skipped.span.start as usize - 1] <= b' ';
        if skipped.span.start >= line_end
            && (skipped.expected.is_some()
                || (stands_apart && is_keyword(subject.text(skipped.span))))
        {
            let rest = &subject.source()[skipped.span.start as usize..];
            line_end =
                skipped.span.start + memchr::memchr(b'\n', rest).unwrap_or(rest.len()) as u32;
            let as_what = match skipped.expected {
                Some(expected) => format!("in place of {expected}"),
                None => "with the rest of its line".to_owned(),
            };
            report(subject, skipped.span, skipped.by, &as_what);
        }
    }
    for (statement, _) in tree.statements() {
        let [Argument::Word(word) | Argument::Image(word), ..] = *tree.arguments(statement) else {
            continue;
        };

        let as_what = match statement.keyword.key {
            Key::PolygonOffset => "as its amount, which makes that 0",
            Key::Spectrum if crate::syntax::leading_float(tree.text(word)).is_none() => {
                "as its number, which makes that 0"
            }
            Key::SoundMap | Key::Video if is_keyword(tree.text(word)) => "as its argument",

            _ => continue,
        };
        report(subject, word.span, statement.keyword, as_what);
    }
}
