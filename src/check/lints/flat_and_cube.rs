//! The lint `flat-and-cube`.

use super::{Lint, Subject};
use crate::diagnostic::{Code, Diagnostic, quote};

pub(super) static LINT: Lint = Lint::new(
    Code::FlatAndCube,
    "A material uses one name as a flat image and as a cube map, or as both kinds of cube map, \
     which stops the engine.",
    "demo/wall
{
    { cubeMap env/room texGen reflect }
    { blend add cameraCubeMap env/room texGen skybox }
}",
    "demo/wall
{
    { cubeMap env/room texGen reflect }
    { blend add cubeMap env/room texGen skybox }
}",
)
.on_materials(check);

fn check(subject: &mut Subject<'_>) {
    let material = subject.material;
    let cubes = material.images().filter(|image| image.cube.is_some());
    for cube in cubes.filter(|image| !image.name.starts_with('_')) {
        // The order makes one finding of each pair, and a flat image comes before any cube.
        let other = material
            .images()
            .find(|other| other.cube < cube.cube && other.name.eq_ignore_ascii_case(&cube.name));
        if let Some(other) = other {
            let message = format!("{} is used as two kinds of image", quote(&*cube.name));
            let warning = Diagnostic::new(Code::FlatAndCube, message)
                .note("the game stops with a fatal error")
                .hint("use one keyword for both");
            subject.report_both(cube.span, warning, other.span, "the other use");
            return;
        }
    }
}
