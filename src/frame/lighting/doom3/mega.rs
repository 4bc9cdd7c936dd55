//! What the engine binds for `megaTexture.vfp`.

use glam::{Vec2, Vec3, Vec4};
use smallvec::SmallVec;

use crate::frame::inputs::{ShaderInputs, TextureBinding};
use crate::frame::layer::Uniform;
use crate::image::{BuiltinImage, MegaTexture};
use crate::mesh::{Mesh, Vertex};

/// Levels that have a texture unit. The first unit has `_borderClamp`.
const LEVELS: usize = 7;
/// The parameter of a level that does not exist, which puts every point outside its window.
const NO_LEVEL: Vec4 = Vec4::new(-2.0, -2.0, 0.0, 1.0);
/// The two `program.local` that follow those of the levels.
const LAST_LOCALS: [Vec4; 2] = [Vec4::W, Vec4::new(1.0, 1.0, 3.0, 1.0)];

/// The texture coordinates under an eye, by three corners of the mesh's range of them.
fn place_of(eye: Vec3, mesh: &Mesh) -> Option<Vec2> {
    let farthest = |towards: Vec2| {
        let reach = |vertex: &Vertex| vertex.st.dot(towards);
        let vertices = mesh.vertices().iter();
        vertices.max_by(|a, b| reach(a).total_cmp(&reach(b)))
    };
    let origin = farthest(Vec2::NEG_ONE)?;
    let along = |end: &Vertex| {
        let axis = end.position - origin.position;
        (end.st - origin.st) * (eye - origin.position).dot(axis) / axis.length_squared()
    };
    let s = along(farthest(Vec2::new(1.0, -1.0))?).x;
    let t = along(farthest(Vec2::new(-1.0, 1.0))?).y;
    Some(origin.st + Vec2::new(s, t))
}

/// The vertex program's `program.local`, and the texture units.
#[derive(Default)]
pub(super) struct Bindings {
    pub locals: SmallVec<[Uniform; 9]>,
    pub units: SmallVec<[TextureBinding; 8]>,
}

/// `eye` is in object space.
pub(super) fn bind(
    inputs: &mut ShaderInputs,
    mega: &MegaTexture,
    mesh: &Mesh,
    eye: Vec3,
) -> Bindings {
    let mut bindings = Bindings::default();
    bindings
        .units
        .push(inputs.bind_builtin(BuiltinImage::BorderClamp));
    let place = place_of(eye, mesh).unwrap_or_default();
    for level in mega.levels_around(place).take(LEVELS) {
        bindings.units.push(inputs.bind(&level.texture));
        bindings.locals.push(Uniform::own(level.parameter));
    }
    bindings.units.resize(1 + LEVELS, TextureBinding::WHITE);
    bindings.locals.resize(LEVELS, Uniform::constant(NO_LEVEL));
    bindings.locals.extend(LAST_LOCALS.map(Uniform::constant));
    bindings
}
