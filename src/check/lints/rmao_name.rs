//! The lint `rmao-name`.

use super::{Lint, Subject};
use crate::diagnostic::{Code, Diagnostic, quote};
use crate::dialect::Dialect;
use crate::material::{ImageRef, Lighting};
use crate::syntax::{Argument, Statement};

pub(super) static LINT: Lint = Lint::new(
    Code::RmaoName,
    "RBDOOM takes an image for roughness, metalness and occlusion only if its name contains `_rmao`. The keyword does not matter, so any other image after `rmaomap` is a plain specular colour.",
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
    ["rmaomap", "pbrmap"]
        .iter()
        .any(|name| word.eq_ignore_ascii_case(name.as_bytes()))
}

fn report(subject: &mut Subject<'_>, image: &ImageRef) {
    let name = quote(&*image.name);
    let warning = Diagnostic::new(
        Code::RmaoName,
        format!("the game takes {name} for a plain specular colour"),
    )
    .note("only an image with `_rmao` in its name holds roughness, metalness and occlusion")
    .hint("end the file's name in `_rmao`");
    subject.report(image.span, warning);
}

fn check(subject: &mut Subject<'_>) {
    if !subject.tree.dialect.rules().images.has_rmao {
        return;
    }
    for (span, mut statements) in subject.stages() {
        let stage = subject
            .material
            .stages
            .iter()
            .find(|stage| stage.span == span && !stage.implicit);
        let image = stage
            .filter(|stage| stage.lighting == Lighting::Specular)
            .and_then(|stage| stage.image.as_ref());
        if let Some(image) = image
            && statements.any(|statement| asks_for_rmao(subject, statement))
            && !subject.library.image_loader().is_rmao(image)
        {
            report(subject, image);
        }
    }
}
