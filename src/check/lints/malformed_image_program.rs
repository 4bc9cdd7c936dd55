//! The lint `malformed-image-program`.

use std::sync::Arc;

use super::{Lint, Subject, line_of, start_of};
use crate::diagnostic::{Code, Diagnostic, Severity, Span, quote};
use crate::library::Found;
use crate::limits::IMAGE_PROGRAM_BYTES;
use crate::material::ImageRef;
use crate::syntax::keywords::Key;
use crate::syntax::{ImageProgram, Token, TokenKind, mistakes_in};

pub(super) static LINT: Lint = Lint::new(
    Code::MalformedImageProgram,
    "The engine takes any token for a bracket, a comma or a number of an image program, so a short \
     form such as `scale(map, 0.5)` swallows what follows. It also keeps only 255 bytes of a \
     program.",
    "demo/wall
{
    {
        map scale(textures/wall, 0.5)
        rgb 1
        alpha 0.5
        rotate 0
    }
}",
    "demo/wall
{
    {
        map scale(textures/wall, 0.5, 0.5, 0.5, 1)
    }
}",
)
.on_materials(check);

/// Whether the engine may have taken the wrong token for an image, or for a part of an image
/// program.
fn has_symptom(subject: &Subject<'_>) -> bool {
    let is_odd_name = |token: Token| {
        let is_path = subject.text(token.span).contains(&b'/');
        token.kind == TokenKind::Punctuation || (token.on_new_line && !is_path)
    };
    let mut skipped = subject.tree.skipped.iter();
    skipped.any(|skipped| matches!(skipped.by.key, Key::ImageFunction(_)))
        || subject.image_files().any(is_odd_name)
}

/// The finding that says why an image cannot be loaded, if there is one.
fn failure_of<'a>(subject: &'a Subject<'_>, image: &ImageRef) -> Option<&'a Diagnostic> {
    subject.findings.iter().find(|finding| {
        matches!(finding.code, Code::MissingImage | Code::BadImage)
            && start_of(finding).is_some_and(|start| image.span.touches(start as usize))
    })
}

/// Adds to the strict reading's error at a span what the engine makes of it.
fn with_consequences(subject: &Subject<'_>, mut mistake: Diagnostic, at: Span) -> Diagnostic {
    mistake.code = Code::MalformedImageProgram;
    mistake.severity = Severity::Warning;
    let images = subject.material.images();
    let following = images.filter(|image| image.span.end >= at.start);
    let Some(image) = following.min_by_key(|image| image.span) else {
        return mistake;
    };
    let words = subject.text(image.span).split(u8::is_ascii_whitespace);
    let words: Vec<_> = words.filter(|word| !word.is_empty()).collect();
    let text = quote(words.join(&b' '));
    mistake = mistake.note(format!("the engine reads {text} as the image"));
    if let Some(failure) = failure_of(subject, image) {
        mistake.code = Code::BadArgument;
        mistake.severity = Severity::Error;
        mistake = mistake.note(format!("it draws black: {}", failure.message));
    }
    mistake
}

/// The mistakes in images that the engine reads without an error. What it makes of the rest of such
/// a material follows from them, so they take the place of all other findings, and are errors if
/// one of those is.
pub(in crate::check) fn accepted_mistakes(
    subject: &Subject<'_>,
    found: Found<'_>,
) -> Option<Vec<Diagnostic>> {
    let is_expanded = !Arc::ptr_eq(&subject.material.place.as_ref()?.source, found.source());
    if is_expanded || !subject.is_whole || !has_symptom(subject) {
        return None;
    }
    let mut findings = Vec::new();
    for mistake in mistakes_in(found.source(), found.declaration(), subject.tree.dialect).errors {
        let at = mistake.place.as_ref()?.span;
        findings.push(with_consequences(subject, mistake, at).of(&subject.material.name));
    }
    // What stands before the first mistake is not its doing.
    let first_line = findings.iter().filter_map(line_of).min()?;
    let earlier = subject
        .findings
        .iter()
        .filter(|finding| finding.subject.is_some() && line_of(finding) < Some(first_line));
    Some(earlier.cloned().chain(findings).collect())
}

fn is_cut_short(subject: &Subject<'_>, image: &ImageRef) -> bool {
    /// Cleaning drops extensions, so a program that was cut can be shorter than the limit.
    const SUSPECT_LENGTH: usize = IMAGE_PROGRAM_BYTES * 3 / 4;
    let name = &*image.name;
    image.span.range().len() > SUSPECT_LENGTH
        && name.len() > SUSPECT_LENGTH
        && name.contains('(')
        && !ImageProgram::parse(name.as_bytes(), subject.tree.dialect, image.kind()).is_whole
}

fn check(subject: &mut Subject<'_>) {
    // A program that lacks a token is not whole either, and has a finding of its own.
    if !subject.tree.skipped.is_empty() {
        return;
    }
    for image in subject.material.images() {
        if is_cut_short(subject, image) {
            let message =
                format!("the engine keeps only {IMAGE_PROGRAM_BYTES} bytes of this image program");
            let warning =
                Diagnostic::new(Code::MalformedImageProgram, message).hint("shorten the paths");
            subject.report(image.span, warning);
        }
    }
}
