//! The lint `scale-overflow`.

use super::{Lint, Subject};
use crate::diagnostic::{Code, Diagnostic};
use crate::image::Image;
use crate::syntax::{ImageFunction, ImageKind, ImageProgram, ImageStep, image_name};

pub(super) static LINT: Lint = Lint::new(
    Code::ScaleOverflow,
    "`scale` wraps around above 255 instead of stopping at white. This is reported when the image \
     has texels that are bright enough for that.",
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
)
.on_materials(check);

/// Whether a product does not fit the byte that `R_ImageScale` stores it in.
fn overflows(image: &Image, factors: [f32; 4]) -> bool {
    let (texels, _) = image.bytes().as_chunks::<4>();
    texels.iter().any(|texel| {
        let mut channels = texel.iter().zip(factors);
        channels.any(|(&channel, factor)| f32::from(channel) * factor >= 256.0)
    })
}

fn check(subject: &mut Subject<'_>) {
    for step in &subject.tree.image_steps {
        let ImageStep::Call(ImageFunction::Scale, factors, span) = *step else {
            continue;
        };
        if factors.iter().all(|&factor| factor <= 1.0) {
            continue;
        }
        let call = ImageProgram::parse(subject.text(span), subject.tree.dialect, ImageKind::Flat);
        let loader = subject.library.image_loader();
        let operand = loader.operand(&image_name(&call.text));
        // An operand that cannot be loaded may well be in the base game, and is then likely to
        // wrap.
        if operand.is_none_or(|operand| overflows(&operand, factors)) {
            let message = "bright texels wrap around to dark here";
            let warning = Diagnostic::new(Code::ScaleOverflow, message)
                .note("`scale` keeps only the low eight bits of each product")
                .hint("use `add`, which stops at white, or brighten the file");
            subject.report(span, warning);
        }
    }
}
