//! Comments that turn lints off: `idmtr: allow(code, ...)` and `idmtr: allow-file(code, ...)`.

use std::sync::Arc;

use super::subject::places_of;
use crate::diagnostic::{Code, Diagnostic, Source, Span};
use crate::library::DeclFile;
use crate::syntax::Declaration;

const MARK: &str = "idmtr:";
/// No more of a line is read, so that one full of marks does not take quadratic time.
const LONGEST_DIRECTIVE: usize = 400;

#[derive(Clone, Copy)]
struct File<'a> {
    source: &'a Arc<Source>,
    declarations: &'a [Declaration],
}

/// A code that is not reported within a span.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Allowance {
    code: Code,
    span: Span,
}

/// What a comment at `offset` covers: the declaration that it stands before or on the first line
/// of, else its own line if it follows other text, else the next line.
fn scope(file: File<'_>, offset: usize) -> Span {
    let source = file.source;
    let line = source.line_of(offset);
    let own_line = source.line_span(line);
    // A byte order mark may come before the comment.
    let first_byte = source.text()[own_line.range()].trim_ascii_start().first();
    let stands_alone = matches!(first_byte, Some(b'/' | 0x80..));

    let declarations = file.declarations;
    let ended = declarations.partition_point(|declaration| declaration.body.end as usize <= offset);
    if let Some(next) = declarations.get(ended) {
        let start = next.name.span.start as usize;
        let covers_it = if start > offset {
            stands_alone
        } else {
            source.line_of(start) == line
        };
        if covers_it {
            return own_line.to(next.body);
        }
    }
    if stands_alone {
        source.line_span(line + 1)
    } else {
        own_line
    }
}

/// What the mark at an offset allows, if a directive follows it.
fn allowances_at(file: File<'_>, offset: usize) -> Option<Vec<Allowance>> {
    let text = file.source.text();
    let end = text.len().min(offset + LONGEST_DIRECTIVE);
    let rest = String::from_utf8_lossy(&text[offset + MARK.len()..end]);
    let (call, _) = rest.lines().next()?.split_once(')')?;
    let (directive, codes) = call.split_once('(')?;
    let span = match directive.trim() {
        "allow" => scope(file, offset),
        "allow-file" => Span::new(0, text.len()),
        _ => return None,
    };
    let codes = codes.split(',').filter_map(|it| Code::from_name(it.trim()));
    Some(codes.map(|code| Allowance { code, span }).collect())
}

/// Sorted, with those of one code that overlap joined. So only the last that starts before a
/// finding can cover it.
fn allowances(file: File<'_>) -> Vec<Allowance> {
    let mut all: Vec<_> = memchr::memmem::find_iter(file.source.text(), MARK)
        .filter_map(|offset| allowances_at(file, offset))
        .flatten()
        .collect();
    all.sort_unstable();
    all.dedup_by(|later, kept| {
        let overlaps = later.code == kept.code && later.span.start <= kept.span.end;
        if overlaps {
            kept.span.end = kept.span.end.max(later.span.end);
        }
        overlaps
    });
    all
}

fn is_allowed(file: File<'_>, allowances: &[Allowance], finding: &Diagnostic) -> bool {
    // A finding in a guide or a program counts where this file uses that.
    let mut places = places_of(finding);
    let Some(place) = places.find(|place| Arc::ptr_eq(&place.source, file.source)) else {
        return false;
    };
    let start = place.span.start;
    let earlier =
        allowances.partition_point(|it| (it.code, it.span.start) <= (finding.code, start));
    let last = allowances[..earlier].last();
    last.is_some_and(|last| last.code == finding.code && start <= last.span.end)
}

/// Drops the findings that a comment in a file covers.
pub(super) fn drop_allowed(file: &DeclFile, findings: &mut Vec<Diagnostic>) {
    drop_allowed_in(&file.source, &file.cut.declarations, findings);
}

/// As [`drop_allowed`], for any text.
pub(super) fn drop_allowed_in(
    source: &Arc<Source>,
    declarations: &[Declaration],
    findings: &mut Vec<Diagnostic>,
) {
    if !findings.is_empty() {
        let file = File {
            source,
            declarations,
        };
        let allowances = allowances(file);
        findings.retain(|finding| !is_allowed(file, &allowances, finding));
    }
}
