//! Makes surfaces of the quads of a GUI, in the plane of the surface that shows it.

use glam::{Mat2, Vec2, Vec3};

use super::generated::{Generated, Generator, Treatment};
use crate::gui::GuiQuad;
use crate::material::Sort;
use crate::mesh::{Mesh, Vertex};
use crate::world::VisibleSurface;

/// The units of a GUI that one tile of texture coordinates holds.
const VIRTUAL_SCREEN: Vec2 = Vec2::new(640.0, 480.0);
/// `SS_GUI`, which comes before all other stages.
const GUI_SORT: Sort = Sort(-2.0);

/// Where a GUI's points lie in object space (`R_SurfaceToTextureAxis`).
struct Placing {
    origin: Vec3,
    per_x: Vec3,
    per_y: Vec3,
}

impl Placing {
    /// `None` if the first triangle has no area in the texture.
    fn on(mesh: &Mesh) -> Option<Self> {
        let vertices = mesh.vertices();
        let [a, b, c] = mesh.triangles().first()?.map(|at| vertices[at as usize]);
        let to_edges = Mat2::from_cols(b.st - a.st, c.st - a.st).inverse();
        let step = |st: Vec2| {
            let shares = to_edges * st;
            shares.x * (b.position - a.position) + shares.y * (c.position - a.position)
        };
        let all = vertices.iter().map(|vertex| vertex.st);
        let middle = all
            .clone()
            .reduce(Vec2::min)?
            .midpoint(all.reduce(Vec2::max)?);
        to_edges.is_finite().then(|| Self {
            origin: a.position + step(middle.floor() - a.st),
            per_x: step(Vec2::X) / VIRTUAL_SCREEN.x,
            per_y: step(Vec2::Y) / VIRTUAL_SCREEN.y,
        })
    }

    fn mesh_of(&self, quads: &[GuiQuad]) -> Mesh {
        let mut vertices = Vec::with_capacity(4 * quads.len());
        let mut triangles = Vec::with_capacity(2 * quads.len());
        for quad in quads {
            let first = vertices.len() as u32;
            triangles.push([first, first + 1, first + 2]);
            triangles.push([first, first + 2, first + 3]);
            for (corner, st) in std::iter::zip(quad.corners, quad.st) {
                let position = self.origin + corner.x * self.per_x + corner.y * self.per_y;
                vertices.push(Vertex::new(position, st));
            }
        }
        Mesh::prepared(vertices, triangles)
    }
}

pub(super) fn add(generator: &mut Generator<'_>, seen: &VisibleSurface<'_>) {
    let source = &seen.kept.surface;
    let Some(gui) = source.gui() else {
        return;
    };
    // `R_PreciseCullSurface` gives up at the first triangle that faces away.
    let eye = seen.eye.extend(1.0);
    if seen.mesh.planes().iter().any(|plane| plane.dot(eye) <= 0.0) {
        return;
    }
    let Some(placing) = Placing::on(seen.mesh) else {
        return;
    };

    let mut quads = Vec::new();
    gui.draw(generator.milliseconds, &source.hidden_windows, &mut quads);
    for run in quads.chunk_by(|a, b| a.material == b.material && a.color == b.color) {
        let material = &gui.materials[run[0].material];
        let mut parms = [0.0; 12];
        parms[..4].copy_from_slice(&run[0].color);
        generator.made.push(Generated {
            source: seen.id,
            clip: seen.clip,
            kept: seen
                .kept
                .derive(placing.mesh_of(run), &material.loaded, parms),
            treatment: Treatment {
                sort: material.has_gui_sort.then_some(GUI_SORT),
                ..Treatment::default()
            },
        });
    }
}
