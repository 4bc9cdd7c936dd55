//! The lint `no-vertex-color`.

use glam::Vec4;

use super::{Lint, ParticleSubject};
use crate::decl::ParticleStage;
use crate::diagnostic::{Code, Diagnostic, quote};
use crate::material::Material;

pub(super) static LINT: Lint = Lint::new(
    Code::NoVertexColor,
    "A particle's colour and fading reach its material as the vertex colour. Without \
     `vertexColor` in a stage, the quads are never tinted, and pop in and out.",
    "particle demo/glow { { material demo/wisp fadeOut 0.5 } }
material demo/wisp
{
    {
        blend add
        map textures/wall
    }
}",
    "particle demo/glow { { material demo/wisp fadeOut 0.5 } }
material demo/wisp
{
    {
        blend add
        map textures/wall
        vertexColor
    }
}",
)
.on_particles(check);

fn is_tinted(stage: &ParticleStage) -> bool {
    let fades = stage.fade_in > 0.0 || stage.fade_out > 0.0 || stage.fade_index > 0.0;
    stage.entity_color || stage.color != Vec4::ONE || (fades && stage.fade_color != Vec4::ONE)
}

/// A program may read the vertex colour by itself.
fn ignores_vertex_color(material: &Material) -> bool {
    let mut stages = material.stages.iter();
    !material.stages.is_empty()
        && stages.all(|stage| stage.vertex_color.is_none() && stage.program.is_none())
}

fn check(subject: &mut ParticleSubject<'_>) {
    for (stage, span) in subject.materials() {
        let material = subject.library.material(&stage.material);
        // Other findings cover a material that is broken or missing.
        let is_sound = material.errors.is_empty() && !subject.is_missing(&material);
        if !is_sound || !is_tinted(stage) || !ignores_vertex_color(&material) {
            continue;
        }
        let name = quote(&material.name);
        let message = format!("{name} shows neither this stage's colour nor its fading");
        let hint = match material.place {
            Some(_) => "add `vertexColor` to the material's stage",
            None => "declare a material for this image, with `vertexColor` in its stage",
        };
        subject.report(
            span,
            Diagnostic::new(Code::NoVertexColor, message).hint(hint),
        );
    }
}
