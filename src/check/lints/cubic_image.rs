//! The lint `cubic-image`.

use super::{Lint, Subject};
use crate::diagnostic::{Code, Diagnostic};
use crate::dialect::Dialect;
use crate::material::LightKinds;

pub(super) static LINT: Lint = Lint::new(
    Code::CubicImage,
    "A light with `cubicLight` needs cube maps in its stages, and any other light flat images. \
     With the wrong kind it stays dark.",
    "lights/demo
{
    cubicLight
    { map textures/wall }
}",
    "lights/demo
{
    cubicLight
    { cubeMap env/room }
}",
)
.in_dialect(Dialect::DarkMod)
.on_materials(check);

fn check(subject: &mut Subject<'_>) {
    let material = subject.material;
    if !subject.is_drawn_as_dark_mod()
        || !subject.is_whole
        || !material.is_light()
        || material.light.contains(LightKinds::FOG)
    {
        return;
    }
    let is_cubic = material.light.contains(LightKinds::CUBIC);
    for stage in &material.stages {
        // A stage with generated coordinates is for a surface, and built-in names are of any kind.
        let Some(image) = &stage.image else {
            continue;
        };
        if image.cube.is_some() == is_cubic || stage.texgen.is_some() || image.name.starts_with('_')
        {
            continue;
        }
        let warning = if is_cubic {
            Diagnostic::new(
                Code::CubicImage,
                "a cubic light cannot project a flat image",
            )
            .hint("write `cubeMap`, or remove `cubicLight`")
        } else {
            Diagnostic::new(
                Code::CubicImage,
                "only a cubic light can project a cube map",
            )
            .hint("add `cubicLight` to the material")
        };
        subject.report(image.span, warning.note("the stage gives no light"));
    }
}
