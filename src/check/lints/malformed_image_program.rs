//! The lint `malformed-image-program`.

use std::sync::Arc;

use super::{Lint, Subject};
use crate::diagnostic::{Code, Diagnostic, Place, Severity, quote};
use crate::library::Found;
use crate::limits;
use crate::syntax::keywords::Key;
use crate::syntax::{ImageStep, TokenKind, Tree, mistakes_in};

pub(super) static LINT: Lint = Lint::new(
    Code::MalformedImageProgram,
    "The engine takes any token for a bracket, a comma or a number of an image program, so a short form such as `scale(map, 0.5)` swallows what follows. It also keeps only 255 bytes of a program.",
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
).on_materials(check);

/// Whether the engine may have taken the wrong token for an image, or for a part of an image program.
fn has_symptom(tree: &Tree, source: &[u8]) -> bool {
    let is_odd_name = |step: &ImageStep| {
        matches!(step, ImageStep::File(Some(token)) if token.kind == TokenKind::Punctuation
            || (token.on_new_line && !source[token.span.range()].contains(&b'/')))
    };
    tree.skipped
        .iter()
        .any(|skipped| matches!(skipped.by.key, Key::ImageFunction(_)))
        || tree.image_steps.iter().any(is_odd_name)
}

/// The mistakes in images that the engine reads without an error. What it makes of the rest of such a material follows
/// from them, so they take the place of all other `findings`, and are errors if one of those is.
pub(in crate::check) fn accepted_mistakes(
    subject: &Subject<'_>,
    found: Found<'_>,
) -> Option<Vec<Diagnostic>> {
    let tree = subject.tree;
    let place = subject
        .material
        .place
        .as_ref()
        .filter(|place| Arc::ptr_eq(&place.source, found.source()))?;
    if !subject.is_whole || !has_symptom(tree, place.source.text()) {
        return None;
    }
    let mistakes = mistakes_in(found.source(), found.declaration(), tree.dialect).errors;
    let line_of = |finding: &Diagnostic| finding.place.as_ref().map(|place| place.position().line);
    let mut findings = Vec::new();
    for mistake in mistakes {
        let at = mistake.place.as_ref()?.span;
        let image = subject
            .material
            .images()
            .filter(|image| image.span.end >= at.start)
            .min_by_key(|image| image.span);
        let failure = subject.findings.iter().find(|finding| {
            let is_in_image = |place: &Place| {
                image.is_some_and(|image| image.span.touches(place.span.start as usize))
            };
            matches!(finding.code, Code::MissingImage | Code::BadImage)
                && finding.place.as_ref().is_some_and(is_in_image)
        });
        let mut finding = Diagnostic {
            code: Code::MalformedImageProgram,
            severity: Severity::Warning,
            ..mistake
        };
        if let Some(image) = image {
            let words = subject
                .text(image.span)
                .split(u8::is_ascii_whitespace)
                .filter(|word| !word.is_empty());
            finding = finding.note(format!(
                "the engine reads {} as the image",
                quote(words.collect::<Vec<_>>().join(&b' '))
            ));
        }
        if let Some(failure) = failure {
            finding = Diagnostic {
                code: Code::BadArgument,
                severity: Severity::Error,
                ..finding
            };
            finding
                .notes
                .push(format!("it draws black: {}", failure.message));
        }
        findings.push(finding.of(&subject.material.name));
    }
    // What stands before the first mistake is not its doing.
    let first_line = findings.iter().filter_map(line_of).min()?;
    let earlier = subject
        .findings
        .iter()
        .filter(|finding| finding.subject.is_some() && line_of(finding) < Some(first_line));
    Some(earlier.cloned().chain(findings).collect())
}

fn check(subject: &mut Subject<'_>) {
    let tree = subject.tree;
    for image in subject.material.images().filter(|image| {
        image.span.range().len() > limits::IMAGE_PROGRAM_BYTES * 3 / 4
            && image.name.len() > limits::IMAGE_PROGRAM_BYTES * 3 / 4
    }) {
        if image.name.contains('(')
            && !crate::syntax::ImageProgram::parse(
                image.name.as_bytes(),
                tree.dialect,
                image.kind(),
            )
            .is_whole
            && tree.skipped.is_empty()
        {
            let warning = Diagnostic::new(
                Code::MalformedImageProgram,
                format!(
                    "the engine keeps only {} bytes of this image program",
                    limits::IMAGE_PROGRAM_BYTES
                ),
            );
            subject.report(image.span, warning.hint("shorten the paths"));
        }
    }
}
