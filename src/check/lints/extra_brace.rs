//! The part of the lint `lost-declaration` that finds a material with a `}` too many, or with no
//! `{`. The engine reads its text as declarations, each of which would draw a finding of its own.

use super::lost_declaration::is_cause;
use super::{FileSubject, start_of};
use crate::diagnostic::{Code, Diagnostic, Span, quote, quote_some};
use crate::dialect::{DeclarationKind, Dialect};
use crate::library::Found;
use crate::syntax::keywords::Level;
use crate::syntax::{CutProblem, Lexer, Token, TokenKind, canonical_name, intended_end};

/// The span of the brace that ends at an offset.
pub(super) fn brace_before(end: u32) -> Span {
    Span {
        start: end - 1,
        end,
    }
}

/// Looks for the braces that were meant to end materials, and reads no text twice.
struct Search<'a> {
    text: &'a [u8],
    dialect: Dialect,
    read_to: u32,
}

impl<'a> Search<'a> {
    fn new(subject: &FileSubject<'a>) -> Self {
        Self {
            text: subject.file.source.text(),
            dialect: subject.index.dialect,
            read_to: 0,
        }
    }

    fn intended_end(&mut self, start: u32) -> Option<Span> {
        match intended_end(self.text, start, self.dialect) {
            Ok(brace) => {
                self.read_to = brace.end;
                Some(brace)
            }
            Err(offset) => {
                self.read_to = offset;
                None
            }
        }
    }
}

/// A material that ends early.
struct EarlyEnd<'a> {
    material: Found<'a>,
    /// The brace that was meant to end it.
    intended: Span,
    /// Whether it has an error of its own that says why.
    has_cause: bool,
    /// The materials that the engine loses with it.
    lost: Vec<String>,
}

impl EarlyEnd<'_> {
    fn error(&self) -> Diagnostic {
        let name = self.material.name();
        let message = format!("this `}}` ends {} too early", quote(name));
        let intended = self.material.source().at(self.intended);
        let error = Diagnostic::new(Code::LostDeclaration, message)
            .also(intended, "it was meant to end here")
            .note("the game leaves out the rest of the material")
            .fix("remove it", "");
        match self.lost.first() {
            Some(first) => error
                .note(format!("it also loses {}", quote_some(self.lost.iter())))
                .of(first),
            None => error.of(name),
        }
    }
}

fn early_ends<'a>(subject: &FileSubject<'a>) -> Vec<EarlyEnd<'a>> {
    let mut search = Search::new(subject);
    let mut ends = Vec::new();
    for material in subject.file.entries_of(DeclarationKind::Material) {
        let declaration = material.declaration();
        if declaration.body.end <= search.read_to || declaration.by_guide {
            continue;
        }
        let Some(intended) = search.intended_end(declaration.body.end) else {
            continue;
        };
        // A `}` with nothing before it is stray text, and has been reported as that.
        let between = declaration.body.end_point().to(intended.start_point());
        if Lexer::within(search.text, between, search.dialect)
            .next()
            .is_some()
        {
            ends.push(EarlyEnd {
                material,
                intended,
                has_cause: false,
                lost: Vec::new(),
            });
        }
    }
    ends
}

/// The material whose intended extent holds an offset.
fn end_around<'e, 'a>(ends: &'e mut [EarlyEnd<'a>], offset: u32) -> Option<&'e mut EarlyEnd<'a>> {
    let position = ends.partition_point(|end| end.intended.end <= offset);
    let end = ends.get_mut(position)?;
    (end.material.declaration().name.span.start <= offset).then_some(end)
}

/// Replaces what was found in the rest of each material that ends early by one finding.
pub(super) fn check(subject: &mut FileSubject<'_>) {
    if subject.file.cut.problems.is_empty() {
        return;
    }
    let mut ends = early_ends(subject);
    for finding in std::mem::take(&mut subject.findings) {
        if let Some(start) = start_of(&finding)
            && let Some(end) = end_around(&mut ends, start)
        {
            if start >= end.material.declaration().body.end {
                if finding.code == Code::LostDeclaration && start == end.intended.start {
                    end.lost.extend(finding.material);
                }
                continue;
            }
            end.has_cause |= is_cause(&finding);
        }
        subject.findings.push(finding);
    }
    for end in ends.iter().filter(|end| !end.has_cause) {
        let brace = brace_before(end.material.declaration().body.end);
        subject.report(brace, end.error());
    }
}

/// A material that lacks its `{`.
struct Unopened {
    name: Span,
    close: Span,
}

/// Whether two tokens look like the name of a material and its first keyword.
fn starts_material(text: &[u8], name: Token, next: Token, dialect: Dialect) -> bool {
    let is_path = name.kind == TokenKind::Name && text[name.span.range()].contains(&b'/');
    let starts_line = matches!(text[..name.span.start as usize], [] | [.., b'\n']);
    let next = &text[next.span.range()];
    is_path && starts_line && Level::Material.find(next, dialect).is_some()
}

/// Replaces what was found in each material that lacks its `{` by one finding.
pub(super) fn check_unopened(subject: &mut FileSubject<'_>) {
    let mut search = Search::new(subject);
    let mut all = Vec::new();
    for problem in &subject.file.cut.problems {
        if let CutProblem::Dropped { name, found } = *problem
            && name.span.start >= search.read_to
            && starts_material(search.text, name, found, search.dialect)
            && let Some(close) = search.intended_end(name.span.end)
        {
            let name = name.span;
            all.push(Unopened { name, close });
        }
    }
    let is_in_unopened = |offset: u32| {
        let next = all.get(all.partition_point(|unopened| unopened.close.end <= offset));
        next.is_some_and(|unopened| unopened.name.start <= offset)
    };
    let findings = &mut subject.findings;
    findings.retain(|finding| !start_of(finding).is_some_and(is_in_unopened));
    for Unopened { name, .. } in all {
        let written = subject.text(name);
        let message = format!("expected `{{` after {}", quote(written));
        let error = Diagnostic::new(Code::MissingBrace, message)
            .note("the game loses this material, and may lose the next one too")
            .fix("add `{`", " {")
            .of(&canonical_name(written));
        subject.report(name.end_point(), error);
    }
}
