//! The part of the lint `lost-declaration` that finds a material with a `}` too many, or with no `{`. The engine reads
//! its text as declarations, each of which would draw a finding of its own.

use super::FileSubject;
use crate::diagnostic::{Code, Diagnostic, Span, quote, quote_some};
use crate::dialect::DeclarationKind;
use crate::library::Found;
use crate::syntax::keywords::Level;
use crate::syntax::{CutProblem, Lexer, TokenKind, canonical_name, intended_end};

/// A material that ends early.
struct EarlyEnd<'a> {
    material: Found<'a>,
    /// The brace that was meant to end it.
    intended: Span,
}

fn early_ends<'a>(subject: &FileSubject<'a>) -> Vec<EarlyEnd<'a>> {
    let mut ends = Vec::new();
    let mut read_to = 0;
    for material in subject
        .file
        .entries()
        .filter(|found| found.kind() == DeclarationKind::Material)
    {
        let declaration = material.declaration();
        if declaration.body.end <= read_to || declaration.by_guide {
            continue;
        }
        match intended_end(
            material.source().text(),
            declaration.body.end,
            subject.index.dialect,
        ) {
            Ok(intended) => read_to = ends.push_mut(EarlyEnd { material, intended }).intended.end,
            Err(offset) => read_to = offset,
        }
    }
    ends
}

/// Replaces what was found in each material that lacks its `{` by one finding.
pub(super) fn check_unopened(subject: &mut FileSubject<'_>) {
    let text = subject.file.source.text();
    let dialect = subject.index.dialect;
    let mut unopened = Vec::new();
    let mut read_to = 0;
    for problem in &subject.file.cut.problems {
        let CutProblem::Dropped { name, found: next } = *problem else {
            continue;
        };
        let is_keyword = |span: Span| Level::Material.find(&text[span.range()], dialect).is_some();
        let is_name = name.kind == TokenKind::Name && text[name.span.range()].contains(&b'/');
        let starts_line = name.span.start == 0 || text[name.span.start as usize - 1] == b'\n';
        if name.span.start >= read_to && is_name && starts_line && is_keyword(next.span) {
            match intended_end(text, name.span.end, dialect) {
                Ok(close) => read_to = unopened.push_mut((name.span, close)).1.end,
                Err(offset) => read_to = offset,
            }
        }
    }
    subject.findings.retain(|finding| {
        let Some(at) = finding.place.as_ref().map(|place| place.span.start) else {
            return true;
        };
        let within = unopened.get(unopened.partition_point(|(_, close)| close.end <= at));
        within.is_none_or(|(name, _)| at < name.start)
    });
    for (name, _) in unopened {
        let written = &text[name.range()];
        let error = Diagnostic::new(
            Code::MissingBrace,
            format!("expected `{{` after {}", quote(written)),
        )
        .note("the game loses this material, and may lose the next one too")
        .fix("add `{`", " {");
        subject.report(name.end_point(), error.of(&canonical_name(written)));
    }
}

/// Replaces what was found in the rest of each such material by one finding.
pub(super) fn check(subject: &mut FileSubject<'_>) {
    if subject.file.cut.problems.is_empty() {
        return;
    }
    let text = subject.file.source.text();
    let mut ends = early_ends(subject);
    // A `}` with nothing before it is stray text, and has been reported as that.
    ends.retain(|end| {
        let between = Span {
            start: end.material.declaration().body.end,
            end: end.intended.start,
        };
        Lexer::within(text, between).next().is_some()
    });
    let mut has_cause = vec![false; ends.len()];
    let mut lost = vec![Vec::new(); ends.len()];
    subject.findings.retain(|finding| {
        let Some(at) = finding.place.as_ref().map(|place| place.span.start) else {
            return true;
        };
        let index = ends.partition_point(|end| end.intended.end <= at);
        let Some(end) = ends
            .get(index)
            .filter(|end| end.material.declaration().name.span.start <= at)
        else {
            return true;
        };
        if at < end.material.declaration().body.end {
            has_cause[index] |= matches!(finding.code, Code::MissingBrace | Code::BadToken);
            return true;
        }
        if finding.code == Code::LostDeclaration && at == end.intended.start {
            lost[index].extend(finding.material.clone());
        }
        false
    });
    for ((end, lost), _) in ends
        .iter()
        .zip(lost)
        .zip(has_cause)
        .filter(|(_, has_cause)| !has_cause)
    {
        let close = end.material.declaration().body.end;
        let name = end.material.name();
        let mut error = Diagnostic::new(
            Code::LostDeclaration,
            format!("this `}}` ends {} too early", quote(name)),
        )
        .also(
            subject.file.source.at(end.intended),
            "it was meant to end here",
        )
        .note("the game leaves out the rest of the material")
        .fix("remove it", "");
        if !lost.is_empty() {
            error = error.note(format!("it also loses {}", quote_some(lost.iter())));
        }
        subject.report(
            Span {
                start: close - 1,
                end: close,
            },
            error.of(lost.first().map_or(name, String::as_str)),
        );
    }
}
