//! The lint `malformed-image-program`.

use super::{Lint, Subject};
use crate::diagnostic::{Code, Diagnostic, quote};
use crate::limits;
use crate::syntax::ImageStep;
use crate::syntax::keywords::Key;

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

fn check(subject: &mut Subject<'_>) {
    let tree = subject.tree;
    let calls = || {
        tree.image_steps
            .iter()
            .filter_map(|step| if let ImageStep::Call(_, _, span) = step { Some(*span) } else { None })
    };
    let mut reported_to = 0;
    for skipped in tree.skipped.iter().filter(|skipped| matches!(skipped.by.key, Key::ImageFunction(_))) {
        if skipped.span.start < reported_to || subject.findings.len() >= limits::ERRORS {
            continue;
        }
        // After one wrong token the rest of the program is out of step, which is not news.
        let whole = calls()
            .filter(|call| call.touches(skipped.span.start as usize))
            .max_by_key(|call| call.end)
            .unwrap_or(skipped.span);
        reported_to = whole.end;
        let message =
            format!("`{}` takes {} in place of {}", skipped.by.name(), quote(subject.text(skipped.span)), skipped.due);
        let warning = Diagnostic::new(Code::MalformedImageProgram, message)
            .note(format!(
                "the engine reads {} as the image program",
                quote(
                    subject
                        .text(whole)
                        .split(u8::is_ascii_whitespace)
                        .filter(|word| !word.is_empty())
                        .collect::<Vec<_>>()
                        .join(&b' ')
                )
            ))
            .hint(format!("write it like `{}`; numbers have no sign", skipped.by.example()));
        subject.report(skipped.span, warning);
    }
    for image in subject.material.images().filter(|image| {
        image.span.range().len() > limits::IMAGE_PROGRAM_BYTES * 3 / 4
            && image.name.len() > limits::IMAGE_PROGRAM_BYTES * 3 / 4
    }) {
        if image.name.contains('(')
            && !crate::syntax::ImageProgram::parse(image.name.as_bytes(), tree.dialect, image.cube.is_some()).is_whole
            && tree.skipped.is_empty()
        {
            let warning = Diagnostic::new(
                Code::MalformedImageProgram,
                format!("the engine keeps only {} bytes of this image program", limits::IMAGE_PROGRAM_BYTES),
            );
            subject.report(image.span, warning.hint("shorten the paths"));
        }
    }
}
