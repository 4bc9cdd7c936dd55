//! The lint `lost-declaration`.

use super::{FileSubject, Lint, Subject};
use crate::diagnostic::{Code, Diagnostic, Span, quote};
use crate::syntax::{
    CutProblem, DeclarationKind, Dialect, Lexer, Token, canonical_name, lexical_error,
    swallowed_note,
};

pub(super) static LINT: Lint = Lint::new(
    Code::LostDeclaration,
    "The engine drops stray tokens in pairs, so one extra `}` or `;` takes the next name with it. A name with `-` or a leading digit is several tokens, with a like result.",
    "demo/wall { noShadows } }
demo/floor { noShadows }",
    "demo/wall { noShadows }
demo/floor { noShadows }",
).on_materials(check_material).on_files(check);

pub(super) static STRAY_TEXT: Lint = Lint::new(
    Code::StrayText,
    "Text between declarations that the engine drops. It does no harm yet, but one more token would lose the next declaration.",
    "old stuff\ndemo/wall { noShadows }",
    "// old stuff\ndemo/wall { noShadows }",
);

/// The whole word around a token, as its author sees it.
fn word_around(text: &[u8], token: Span) -> Span {
    let is_edge = |byte: &u8| *byte <= b' ' || b"{};".contains(byte);
    let start = text[..token.start as usize]
        .iter()
        .rposition(is_edge)
        .map_or(0, |at| at + 1);
    Span::new(
        start,
        token.end as usize
            + text[token.end as usize..]
                .iter()
                .take_while(|byte| !is_edge(byte))
                .count(),
    )
}

/// Whether some text is a path and more words on one line.
fn is_split_name(text: &[u8], span: Span) -> bool {
    let text = &text[span.range()];
    text.first().is_some_and(u8::is_ascii_alphabetic)
        && text.contains(&b'/')
        && !text.contains(&b'\n')
}

fn lost(text: &[u8], name: Span, message: String, hint: &str) -> Diagnostic {
    Diagnostic::new(Code::LostDeclaration, message)
        .hint(hint)
        .of(&canonical_name(&text[name.range()]))
}

/// What a run of problems between two declarations comes to. `next` is the name of the declaration after it.
fn judge(
    text: &[u8],
    run: &[CutProblem],
    next: Option<Token>,
    dialect: Dialect,
) -> Vec<(Span, Diagnostic)> {
    const RENAME: &str =
        "a name starts with a letter, and holds only letters, digits, `_` and slashes";
    let (mut findings, mut dropped) = (Vec::new(), Vec::<Span>::new());
    for problem in run {
        match *problem {
            CutProblem::Dropped { name, found } => dropped.extend([name.span, found.span]),
            CutProblem::Unfinished(name) => dropped.push(name.span),
            CutProblem::Lexical { bad, .. } => findings.push((
                bad.span,
                lexical_error(bad, text).note("the game loses the rest of the file"),
            )),
            CutProblem::OpenComment(span) if text[span.range()].contains(&b'{') => {
                findings.push((
                    span,
                    Diagnostic::new(Code::LostDeclaration, "this comment is never closed")
                        .note("the game loses the rest of the file")
                        .hint("add `*/`"),
                ));
            }
            CutProblem::OpenComment(_) => {}
            CutProblem::Nameless(block) => {
                let name = dropped
                    .last()
                    .map(|&last| word_around(text, last))
                    .filter(|name| text[name.start as usize] != b'}');
                findings.push(match (name, dropped.first()) {
                    _ if text[block.start as usize].is_ascii_alphabetic() => {
                        let word = word_around(
                            text,
                            Span {
                                end: block.start,
                                ..block
                            },
                        );
                        (
                            word,
                            lost(
                                text,
                                word,
                                format!(
                                    "{} is a type word, so this block has no name",
                                    quote(&text[word.range()])
                                ),
                                "add a name after it, or choose another",
                            ),
                        )
                    }
                    (Some(name), Some(&first))
                        if first.start < name.start && is_split_name(text, first.to(name)) =>
                    {
                        let whole = first.to(name);
                        let message = format!(
                            "a name cannot hold a space, so the game loses {}",
                            quote(&text[whole.range()])
                        );
                        (whole, lost(text, name, message, RENAME))
                    }
                    (Some(name), Some(&first)) if first.start < name.start => {
                        let (stray, victim) =
                            (quote(&text[first.range()]), quote(&text[name.range()]));
                        let error = lost(
                            text,
                            name,
                            format!("this stray {stray} makes the game lose {victim}"),
                            "remove it",
                        );
                        (
                            first,
                            Diagnostic {
                                replacement: Some(String::new()),
                                ..error
                            },
                        )
                    }
                    (Some(name), _) => (
                        name,
                        lost(
                            text,
                            name,
                            format!(
                                "{} is not one token, so the game loses it",
                                quote(&text[name.range()])
                            ),
                            RENAME,
                        ),
                    ),
                    _ => (
                        block,
                        Diagnostic::new(
                            Code::StrayText,
                            "this block has no name, so the game skips it",
                        )
                        .hint("give it one, or comment it out"),
                    ),
                });
                dropped.clear();
            }
        }
    }
    let (Some(&first), Some(&last)) = (dropped.first(), dropped.last()) else {
        return findings;
    };
    let whole = next
        .map(|next| (word_around(text, next.span), next))
        .filter(|(whole, _)| whole.start < last.end);
    findings.push(match whole {
        _ if text[first.range()].eq_ignore_ascii_case(b"guide") && !dialect.rules().has_guides => {
            (first, foreign_guide(dialect))
        }
        Some((whole, next)) => (
            whole,
            lost(
                text,
                whole,
                format!(
                    "this declares {}, not {}",
                    quote(Lexer::new(text).text(next)),
                    quote(&text[whole.range()])
                ),
                RENAME,
            ),
        ),
        None => (
            first.to(last),
            Diagnostic::new(
                Code::StrayText,
                "expected a declaration; the game drops this text",
            )
            .hint("remove it, or make it a comment"),
        ),
    });
    findings
}

fn foreign_guide(dialect: Dialect) -> Diagnostic {
    Diagnostic::new(
        Code::ForeignKeyword,
        format!("`guide` declares nothing in {}", dialect.title()),
    )
    .note("it belongs to Quake 4")
    .hint("write the material out, or if that is your game, use `--dialect quake4`")
}

fn start(problem: &CutProblem) -> u32 {
    match *problem {
        CutProblem::Dropped { name, .. } | CutProblem::Unfinished(name) => name.span.start,
        CutProblem::Lexical { bad, .. } => bad.span.start,
        CutProblem::Nameless(span) | CutProblem::OpenComment(span) => span.start,
    }
}

fn check(subject: &mut FileSubject<'_>) {
    let (file, dialect) = (subject.file, subject.index.dialect);
    if file.folder.belongs_to_game_code() {
        return;
    }
    let (text, declarations) = (file.source.text(), &file.cut.declarations);
    let after = |problem: &CutProblem| {
        declarations.partition_point(|declaration| declaration.name.span.start <= start(problem))
    };
    // Where the errors are that end a declaration early or late.
    let is_cause =
        |finding: &Diagnostic| matches!(finding.code, Code::MissingBrace | Code::BadToken);
    let mut causes: Vec<_> = subject
        .findings
        .iter()
        .enumerate()
        .filter(|(_, finding)| is_cause(finding))
        .filter_map(|(index, finding)| Some((finding.place.as_ref()?.span.start, index)))
        .collect();
    causes.sort_unstable();
    for run in file
        .cut
        .problems
        .chunk_by(|a, b| after(a) == after(b))
        .filter(|_| !crate::files::is_utf16(text))
    {
        let next = after(&run[0]);
        let before = next.checked_sub(1).map(|index| declarations[index].span());
        let cause = before.and_then(|before| {
            causes
                .get(causes.partition_point(|&(at, _)| at < before.start))
                .filter(|(at, _)| *at <= before.end)
        });
        for (span, mut finding) in judge(
            text,
            run,
            declarations.get(next).map(|next| next.name),
            dialect,
        )
        .into_iter()
        .take(crate::limits::ERRORS)
        {
            let is_in_body = before.is_some_and(|before| span.start < before.end);
            let ends_file = run
                .iter()
                .any(|problem| matches!(problem, CutProblem::Lexical { bad, ends_file: true } if bad.span == span))
                || finding.code != Code::BadToken;
            if !ends_file {
                finding.notes = vec![
                    "the declaration ends here, and the rest of its body is read as declarations"
                        .to_owned(),
                ];
            }
            match (cause, finding.material.as_ref()) {
                (None, _) => subject.report(span, finding),
                (Some(&(_, cause)), Some(name)) => subject.findings[cause].notes.push(format!(
                    "the rest of it is read as declarations, so the game also loses {}",
                    quote(name)
                )),
                (Some(&(_, cause)), None)
                    if finding.is_error()
                        && ends_file
                        && (is_in_body || finding.code == Code::BadToken) =>
                {
                    subject.findings[cause].notes.append(&mut finding.notes)
                }
                _ => {}
            }
        }
    }
    super::extra_brace::check(subject);
    super::extra_brace::check_unopened(subject);
    if let Some(last) = declarations
        .last()
        .filter(|last| last.is_unclosed && last.kind != DeclarationKind::Material)
    {
        // The first line that starts in the first column is most likely the next declaration.
        let next = text[last.body.range()]
            .windows(2)
            .position(|pair| pair[0] == b'\n' && pair[1].is_ascii_alphabetic());
        let note = next.and_then(|at| {
            swallowed_note(
                text,
                Span {
                    start: last.body.start + at as u32,
                    ..last.body
                },
                dialect,
            )
        });
        let code = if note.is_some() {
            Code::MissingBrace
        } else {
            Code::StrayText
        };
        subject.report(
            last.name.span,
            note.into_iter().fold(
                Diagnostic::new(code, "expected `}` to close this declaration"),
                Diagnostic::note,
            ),
        );
    }
}

/// A material that ends before its body does, because a keyword took an opening brace or a quoted one closed it.
fn check_material(subject: &mut Subject<'_>) {
    let Some(place) = subject
        .material
        .place
        .as_ref()
        .filter(|place| subject.is_whole && subject.tree.end < place.span.end)
    else {
        return;
    };
    let (rest, close) = (
        Span {
            start: subject.tree.end,
            ..place.span
        },
        Span {
            start: subject.tree.end - 1,
            end: subject.tree.end,
        },
    );
    if Lexer::within(subject.source(), rest).next().is_some() {
        let note = swallowed_note(subject.source(), rest, subject.tree.dialect);
        let code = if note.is_some() {
            Code::LostDeclaration
        } else {
            Code::StrayText
        };
        let finding = Diagnostic::new(
            code,
            "the material ends here, and the game ignores the rest of its text",
        )
        .hint("look for a `{` above that a keyword on its line has taken");
        subject.report(close, note.into_iter().fold(finding, Diagnostic::note));
    }
}
