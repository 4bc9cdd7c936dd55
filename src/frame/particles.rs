//! Makes surfaces of the quads of particles: of a particle model, and of a surface that emits.

use std::cell::Cell;

use glam::{Mat3, Vec2, Vec3};

use super::eye::Eye;
use super::generated::{Generated, Generator, Treatment};
use crate::decl::{Emission, Emitted, EmittingSurface, Quad, Softening};
use crate::diagnostic::{Code, Diagnostic, quote};
use crate::library::{LoadedMaterial, LoadedParticle};
use crate::limits::VIEW_PARTICLE_QUADS;
use crate::material::{DeformKind, Material, Stage};
use crate::mesh::{Mesh, Vertex};
use crate::world::{VisibleSurface, WorldSurface};

/// The triangles of a quad.
const TRIANGLES: [[u32; 3]; 2] = [[0, 2, 3], [0, 3, 1]];

thread_local! {
    /// Keeps its room from frame to frame.
    static QUADS: Cell<Vec<Quad>> = const { Cell::new(Vec::new()) };
}

fn vertices_of(quad: &Quad) -> [Vertex; 4] {
    let [first, last] = quad.st;
    let st = [
        first,
        Vec2::new(last.x, first.y),
        Vec2::new(first.x, last.y),
        last,
    ];
    std::array::from_fn(|corner| Vertex {
        color: quad.color,
        ..Vertex::new(quad.corners[corner], st[corner])
    })
}

/// Gives a quad the normal and tangents of its plane. Its s runs from corner 0 to corner 1.
fn derive_axes(vertices: &mut [Vertex; 4]) {
    let across = vertices[1].position - vertices[0].position;
    let down = vertices[2].position - vertices[0].position;
    for vertex in vertices {
        vertex.tangent = across.normalize_or_zero();
        vertex.bitangent = down.normalize_or_zero();
        vertex.normal = across.cross(down).normalize_or_zero();
    }
}

fn mesh_of(quads: &[Quad], material: &Material) -> Mesh {
    let reads_axes = |stage: &Stage| stage.program.is_some() || stage.texgen.is_some();
    let needs_axes = material.is_lit() || material.stages.iter().any(reads_axes);
    let mut vertices = Vec::with_capacity(4 * quads.len());
    let mut triangles = Vec::with_capacity(2 * quads.len());
    for quad in quads {
        let first = vertices.len() as u32;
        triangles.extend(TRIANGLES.map(|corners| corners.map(|corner| first + corner)));
        let mut corners = vertices_of(quad);
        if needs_axes {
            derive_axes(&mut corners);
        }
        vertices.extend(corners);
    }
    Mesh::prepared(vertices, triangles)
}

fn emission(generator: &Generator<'_>, kept: &WorldSurface, eye: &Eye) -> Emission {
    let to_object = Mat3::from_mat4(kept.to_object);
    let axis =
        |row: usize| -> Vec3 { (to_object * eye.view.row(row).truncate()).normalize_or_zero() };
    let mut emission = Emission::at(generator.milliseconds);
    emission.parms = kept.surface.parms;
    emission.view_left = -axis(0);
    emission.view_up = axis(1);
    emission.view_forward = -axis(2);
    emission.to_object = to_object;
    emission
}

/// How one stage of a particle model is drawn.
fn treatment(generator: &Generator<'_>, particles: &LoadedParticle, stage: usize) -> Treatment {
    let material = &particles.materials[stage];
    let mut treatment = Treatment {
        takes_light: true,
        depth_hack: particles.particle.depth_hack,
        ..Treatment::default()
    };
    if generator.world_view.view.soft_particles && !material.material.is_lit() {
        match particles.particle.stages[stage].softening(material.dialect) {
            Softening::Hard => return treatment,
            Softening::HardWithoutDepthHack => {}
            Softening::Soft { radius } => treatment.soft_radius = Some(radius),
        }
        treatment.depth_hack = 0.0;
    }
    treatment
}

/// Turns the particles of one view into surfaces, up to a limit.
pub(super) struct Emitter {
    /// Those that are not yet a surface.
    quads: Vec<Quad>,
    /// How many more the view may have. A try that gives none counts as one.
    room: usize,
}

impl Drop for Emitter {
    fn drop(&mut self) {
        QUADS.set(std::mem::take(&mut self.quads));
    }
}

impl Emitter {
    pub fn new() -> Self {
        Self {
            quads: QUADS.take(),
            room: VIEW_PARTICLE_QUADS,
        }
    }

    /// Runs `emit` if there is room, and returns whether there was.
    fn emit(
        &mut self,
        generator: &mut Generator<'_>,
        particles: &LoadedParticle,
        emit: impl FnOnce(&mut Vec<Quad>) -> Emitted,
    ) -> bool {
        let before = self.quads.len();
        let has_room = self.room > 0;
        if !has_room || emit(&mut self.quads) != Emitted::All {
            let name = quote(&particles.particle.name);
            let message = format!("{name} has more quads than the limit, so some are left out");
            generator
                .notes
                .insert(Diagnostic::new(Code::NotDrawn, message));
        }
        self.room = self.room.saturating_sub((self.quads.len() - before).max(1));
        has_room
    }

    fn finish_surface(
        &mut self,
        generator: &mut Generator<'_>,
        seen: &VisibleSurface<'_>,
        material: &LoadedMaterial,
        treatment: Treatment,
    ) {
        if self.quads.is_empty() {
            return;
        }
        let mesh = mesh_of(&self.quads, &material.material);
        self.quads.clear();
        generator.made.push(Generated {
            source: seen.id,
            clip: seen.clip,
            kept: seen.kept.derive(mesh, material, seen.kept.surface.parms),
            treatment,
        });
    }

    /// A model's quads face the main view, also in a mirror.
    pub fn add_model(&mut self, generator: &mut Generator<'_>, seen: &VisibleSurface<'_>) {
        let source = &seen.kept.surface;
        let Some(particles) = &source.particles else {
            return;
        };
        let emission = emission(generator, seen.kept, generator.world_view.main_eye);
        for (stage, material) in particles.materials.iter().enumerate() {
            if !source.hidden_stages.contains(&stage) {
                self.emit(generator, particles, |quads| {
                    particles.particle.emit(stage, &emission, quads)
                });
                let treatment = treatment(generator, particles, stage);
                self.finish_surface(generator, seen, material, treatment);
            }
        }
    }

    /// Matches `R_ParticleDeform`.
    pub fn add_from_surface(&mut self, generator: &mut Generator<'_>, seen: &VisibleSurface<'_>) {
        let loaded = &seen.kept.surface.material;
        let (Some(particles), Some(deform)) = (&loaded.particles, &loaded.material.deform) else {
            return;
        };
        let emission = emission(generator, seen.kept, generator.eye);
        let is_by_triangle = deform.kind == DeformKind::Particle2;
        let source_count = if is_by_triangle {
            seen.mesh.triangles().len()
        } else {
            1
        };
        // The quads of one stage alone keep their order in one surface.
        let is_one_surface = particles.materials.len() == 1;
        for index in 0..source_count {
            let source = if is_by_triangle {
                EmittingSurface::triangle(seen.mesh, index)
            } else {
                EmittingSurface::whole(seen.mesh)
            };
            for (stage, material) in particles.materials.iter().enumerate() {
                let had_room = self.emit(generator, particles, |quads| {
                    particles
                        .particle
                        .emit_from(stage, &emission, &source, quads)
                });
                if !is_one_surface || !had_room || index + 1 == source_count {
                    self.finish_surface(generator, seen, material, Treatment::default());
                }
                if !had_room {
                    return;
                }
            }
        }
    }
}
