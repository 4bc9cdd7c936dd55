//! The lint `scale-overflow`.

use super::{Lint, Subject};
use crate::diagnostic::{Code, Diagnostic};
use crate::syntax::{ImageFunction, ImageKind, ImageProgram, ImageStep, image_name};

pub(super) static LINT: Lint = Lint::new(
    Code::ScaleOverflow,
    "`scale` wraps around above 255 instead of stopping at white. This is reported when the image has texels that are bright enough for that.",
    "demo/wall
{
    {
        map scale(textures/wall, 3, 3, 3, 1)
    }
}",
    "demo/wall
{
    {
        map add(textures/wall, textures/wall)
    }
}",
).on_materials(check);

fn check(subject: &mut Subject<'_>) {
    for step in &subject.tree.image_steps {
        let ImageStep::Call(ImageFunction::Scale, factors, span) = *step else {
            continue;
        };
        if factors.iter().all(|&factor| factor <= 1.0) {
            continue;
        }
        let name = image_name(
            &ImageProgram::parse(subject.text(span), subject.tree.dialect, ImageKind::Flat).text,
        );
        let operand = subject.library.image_loader().operand(&name);
        let wraps = |texel: &[u8; 4]| {
            texel
                .iter()
                .zip(factors)
                .any(|(&channel, factor)| f32::from(channel) * factor >= 256.0)
        };
        // An operand that cannot be loaded may well be in the base game, and is then likely to wrap.
        if operand.is_none_or(|operand| operand.bytes().as_chunks().0.iter().any(wraps)) {
            let warning = Diagnostic::new(
                Code::ScaleOverflow,
                "bright texels wrap around to dark here",
            )
            .note("`scale` keeps only the low eight bits of each product");
            subject.report(
                span,
                warning.hint("use `add`, which stops at white, or brighten the file"),
            );
        }
    }
}
