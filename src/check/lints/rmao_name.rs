//! The lint `rmao-name`.

use super::{Lint, Subject};
use crate::diagnostic::{Code, Diagnostic, quote};
use crate::dialect::Dialect;
use crate::material::Lighting;
use crate::syntax::{Argument, Statement};

pub(super) static LINT: Lint = Lint::new(
    Code::RmaoName,
    "RBDOOM takes an image for roughness, metalness and occlusion only if its name contains \
     `_rmao`. The keyword does not matter, so any other image after `rmaomap` is a plain specular \
     colour.",
    "demo/wall { rmaomap textures/wall }",
    "demo/wall { rmaomap textures/wall_rmao }",
)
.in_dialect(Dialect::RbDoom)
.on_materials(check);

/// Whether a statement asks for a physically based stage, as a shortcut or after `blend`.
fn asks_for_rmao(subject: &Subject<'_>, statement: &Statement) -> bool {
    let word = match subject.tree.arguments(statement) {
        [Argument::Keyword(_, mode)] => subject.text(*mode),
        _ => subject.text(statement.word),
    };
    word.eq_ignore_ascii_case(b"rmaomap") || word.eq_ignore_ascii_case(b"pbrmap")
}

fn check(subject: &mut Subject<'_>) {
    if !subject.rules().images.has_rmao {
        return;
    }
    for written in subject.stages() {
        let mut stages = subject.material.stages.iter();
        if let Some(stage) = stages.find(|stage| stage.span == written.span && !stage.implicit)
            && stage.lighting == Lighting::Specular
            && let Some(image) = &stage.image
            && written.statements().any(|it| asks_for_rmao(subject, it))
            && !subject.library.image_loader().is_rmao(image)
        {
            let name = quote(&*image.name);
            let message = format!("the game takes {name} for a plain specular colour");
            let warning = Diagnostic::new(Code::RmaoName, message)
                .note(
                    "only an image with `_rmao` in its name holds roughness, metalness and \
                     occlusion",
                )
                .hint("end the file's name in `_rmao`");
            subject.report(image.span, warning);
        }
    }
}
