//! The lint `lost-declaration`.

use super::dropped_text::{self, Judged};
use super::{FileSubject, Lint, Subject, extra_brace, start_of};
use crate::diagnostic::{Code, Diagnostic, Span, quote};
use crate::dialect::DeclarationKind;
use crate::syntax::{CutProblem, Lexer, swallowed_note};
use crate::{files, limits};

pub(super) static LINT: Lint = Lint::new(
    Code::LostDeclaration,
    "The engine drops stray tokens in pairs, so one extra `}` or `;` takes the next name with it. \
     A name with `-` or a leading digit is several tokens, with a like result.",
    "demo/wall { noShadows } }
demo/floor { noShadows }",
    "demo/wall { noShadows }
demo/floor { noShadows }",
)
.on_materials(check_material)
.on_files(check);

pub(super) static STRAY_TEXT: Lint = Lint::new(
    Code::StrayText,
    "Text between declarations that the engine drops. It does no harm yet, but one more token \
     would lose the next declaration.",
    "old stuff\ndemo/wall { noShadows }",
    "// old stuff\ndemo/wall { noShadows }",
);

/// An error that ends a declaration early or late, so that what follows is misread.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Cause {
    start: u32,
    /// Its place among the file's findings.
    finding: usize,
}

pub(super) fn is_cause(finding: &Diagnostic) -> bool {
    matches!(finding.code, Code::MissingBrace | Code::BadToken)
}

/// Sorted by where they are.
fn causes(findings: &[Diagnostic]) -> Vec<Cause> {
    let mut causes = Vec::new();
    for (position, finding) in findings.iter().enumerate() {
        if is_cause(finding)
            && let Some(start) = start_of(finding)
        {
            causes.push(Cause {
                start,
                finding: position,
            });
        }
    }
    causes.sort_unstable();
    causes
}

fn first_cause_in(causes: &[Cause], declaration: Span) -> Option<Cause> {
    let first = causes.partition_point(|cause| cause.start < declaration.start);
    let cause = *causes.get(first)?;
    (cause.start <= declaration.end).then_some(cause)
}

fn start(problem: &CutProblem) -> u32 {
    match *problem {
        CutProblem::Dropped { name, .. } | CutProblem::Unfinished(name) => name.span.start,
        CutProblem::Lexical { bad, .. } => bad.span.start,
        CutProblem::Nameless(span) | CutProblem::OpenComment(span) => span.start,
    }
}

/// What a finding adds to the error in the declaration `before` it, which it follows from.
fn consequences(judged: Judged, before: Span) -> Vec<String> {
    let finding = judged.finding;
    if let Some(name) = finding.material {
        let name = quote(name);
        return vec![format!(
            "the rest of it is read as declarations, so the game also loses {name}"
        )];
    }
    let is_in_body = judged.span.start < before.end;
    let is_related = is_in_body || finding.code == Code::BadToken;
    if finding.is_error() && is_related && !judged.ends_only_its_declaration {
        finding.notes
    } else {
        Vec::new()
    }
}

/// Reports each run of text that the engine passes over between two declarations.
fn check_dropped_text(subject: &mut FileSubject<'_>) {
    let file = subject.file;
    let declarations = &file.cut.declarations;
    let causes = causes(&subject.findings);
    let next_declaration = |problem: &CutProblem| {
        declarations.partition_point(|declaration| declaration.name.span.start <= start(problem))
    };
    let are_in_one_run =
        |a: &CutProblem, b: &CutProblem| next_declaration(a) == next_declaration(b);
    for run in file.cut.problems.chunk_by(are_in_one_run) {
        let (earlier, later) = declarations.split_at(next_declaration(&run[0]));
        let before = earlier.last().map(|declaration| declaration.span());
        let cause = before.and_then(|before| first_cause_in(&causes, before));
        let next_name = later.first().map(|declaration| declaration.name);
        let all = dropped_text::judge(file.source.text(), run, next_name, subject.index.dialect);
        for judged in all.into_iter().take(limits::ERRORS) {
            match cause.zip(before) {
                Some((cause, before)) => {
                    let notes = &mut subject.findings[cause.finding].notes;
                    notes.extend(consequences(judged, before));
                }
                None => subject.report(judged.span, judged.finding),
            }
        }
    }
}

/// Reports a last declaration that is never closed. A material's own parser does that for it.
fn check_unclosed(subject: &mut FileSubject<'_>) {
    let text = subject.file.source.text();
    let Some(last) = subject.file.cut.declarations.last() else {
        return;
    };
    if !last.is_unclosed || last.kind == DeclarationKind::Material {
        return;
    }
    // The first line that starts in the first column is most likely the next declaration.
    let mut pairs = text[last.body.range()].windows(2);
    let next = pairs.position(|pair| pair[0] == b'\n' && pair[1].is_ascii_alphabetic());
    let swallowed = next.and_then(|offset| {
        let rest = Span {
            start: last.body.start + offset as u32,
            end: last.body.end,
        };
        swallowed_note(text, rest, subject.index.dialect)
    });
    let message = "expected `}` to close this declaration";
    let finding = match swallowed {
        Some(note) => Diagnostic::new(Code::MissingBrace, message).note(note),
        None => Diagnostic::new(Code::StrayText, message),
    };
    subject.report(last.name.span, finding);
}

fn check(subject: &mut FileSubject<'_>) {
    // A mod's own code can have type words that idmtr does not know.
    if subject.file.folder.belongs_to_game_code() {
        return;
    }
    if !files::is_utf16(subject.file.source.text()) {
        check_dropped_text(subject);
    }
    extra_brace::check(subject);
    extra_brace::check_unopened(subject);
    check_unclosed(subject);
}

/// A material that ends before its body does, because a keyword took an opening brace or a quoted
/// one closed it.
fn check_material(subject: &mut Subject<'_>) {
    let end = subject.tree.end;
    let Some(place) = &subject.material.place else {
        return;
    };
    if !subject.is_whole || end >= place.span.end {
        return;
    }
    let rest = Span {
        start: end,
        end: place.span.end,
    };
    if Lexer::within(subject.source(), rest, subject.tree.dialect)
        .next()
        .is_none()
    {
        return;
    }
    let message = "the material ends here, and the game ignores the rest of its text";
    let finding = match swallowed_note(subject.source(), rest, subject.tree.dialect) {
        Some(note) => Diagnostic::new(Code::LostDeclaration, message).note(note),
        None => Diagnostic::new(Code::StrayText, message),
    };
    let hint = "look for a `{` above that a keyword on its line has taken";
    subject.report(extra_brace::brace_before(end), finding.hint(hint));
}
