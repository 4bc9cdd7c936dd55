//! The plain data that a plan consists of.
//!
//! A draw's *structure* decides its pipeline, and its numbers go in uniforms. Editing a number in a
//! material therefore builds no pipeline.

use std::ops::Range;
use std::sync::Arc;

use glam::{Vec3, Vec4};
use smallvec::SmallVec;

use crate::arb::Program;
use crate::image::Texture;
use crate::material::{Blend, Channels, Cull, DepthTest};
use crate::mesh::Mesh;

/// How widely a uniform's value is shared. Layers of one draw that read the same parameter in the same
/// scope use one slot, which lets a shader share the work that depends on it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Scope {
    /// It follows from the structure, so it is compiled into the shader.
    Fixed,
    Surface,
    /// Of the surface's stage with this index.
    Stage(u8),
    Layer,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Uniform {
    pub value: [f32; 4],
    pub scope: Scope,
}

impl Uniform {
    pub const ZERO: Self = Self {
        value: [0.0; 4],
        scope: Scope::Fixed,
    };

    pub fn new(value: impl Into<[f32; 4]>, scope: Scope) -> Self {
        Self {
            value: value.into(),
            scope,
        }
    }

    pub fn fixed(value: Vec4) -> Self {
        Self::new(value, Scope::Fixed)
    }

    pub fn own(value: impl Into<[f32; 4]>) -> Self {
        Self::new(value, Scope::Layer)
    }
}

/// What is bound to a texture unit.
#[derive(Clone, Debug)]
pub(crate) enum Picture {
    Texture(Arc<Texture>),
    /// A flat texture of which only the first level is needed.
    Magnified(Arc<Texture>),
    /// One colour everywhere. A unit with nothing bound is opaque black.
    Solid([u8; 4]),
    /// `_currentRender`: the view's last copy of itself.
    Copy,
    /// The result of an earlier view of the plan, with its bottom row at t = 0.
    View(usize),
    /// `_normalCubeMap`, computed and not looked up.
    Normalize,
    /// `_specularTable`, computed and not looked up.
    SpecularCurve,
}

impl Picture {
    pub const UNBOUND: Self = Self::Solid([0, 0, 0, 255]);

    pub fn of(texture: &Arc<Texture>) -> Self {
        texture
            .solid_color()
            .map_or_else(|| Self::Texture(Arc::clone(texture)), Self::Solid)
    }

    pub fn is_cube(&self) -> bool {
        matches!(self, Self::Texture(texture) if texture.is_cube())
    }

    /// What tells it from others, if it has to be sampled.
    pub fn identity(&self) -> Option<usize> {
        match self {
            Self::Texture(texture) => Some(Arc::as_ptr(texture).addr()),
            Self::Magnified(texture) => Some(Arc::as_ptr(texture).addr() + 1),
            Self::Copy => Some(0),
            Self::View(index) => Some(index + 1),
            _ => None,
        }
    }
}

/// One run of a vertex and a fragment program.
#[derive(Clone, Debug)]
pub(crate) struct Layer {
    pub programs: [Arc<Program>; 2],
    /// For each program, the values of its parameters in their order.
    pub uniforms: [Vec<Uniform>; 2],
    /// The pictures of the fragment program's texture units, in their order.
    pub pictures: SmallVec<[Picture; 2]>,
    /// The attributes that the engine feeds.
    pub fed: crate::arb::engine::VertexFeed,
    /// Whether `vertex.color` is one more uniform, after the vertex program's others.
    pub has_constant_color: bool,
    pub blend: Blend,
    pub masked: Channels,
}

impl Layer {
    pub fn blended(self, blend: Blend, masked: Channels) -> Self {
        Self {
            blend,
            masked,
            ..self
        }
    }

    pub fn only_shades(&self) -> bool {
        self.programs.iter().all(|program| program.only_shades())
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Stencil {
    Ignore,
    /// Counts the shadow volume's faces that fail the depth test.
    Count,
    /// Draws only outside all counted volumes.
    Outside,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct State {
    pub depth_test: DepthTest,
    pub depth_write: bool,
    pub cull: Cull,
    /// Whether a reflection has turned clockwise triangles counter-clockwise.
    pub mirrored: bool,
    pub stencil: Stencil,
    /// Whether the indices are pairs that make lines.
    pub lines: bool,
}

/// The engine's pass that a draw belongs to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Pass {
    Depth,
    Light,
    Stage,
    /// Fog, post-processing and whatever else comes after the stages.
    Late,
}

#[derive(Clone, Debug)]
pub(crate) struct Draw {
    pub pass: Pass,
    /// Which of the view's surfaces it draws.
    pub surface: Option<usize>,
    pub mesh: Arc<Mesh>,
    /// A range of the plan's indices to use in place of the mesh's own.
    pub indices: Option<Range<u32>>,
    pub state: State,
    /// Added to the depth, in units of 2^-23.
    pub depth_offset: f32,
    /// The first layer's blend and mask are applied by the GPU. Each later layer is blended over the result
    /// of those before it in the shader.
    pub layers: SmallVec<[Layer; 1]>,
    /// The layers of further instances, which differ from `layers` in their numbers only.
    pub instances: Vec<SmallVec<[Layer; 1]>>,
}

impl Draw {
    /// The pictures that have to be sampled, each once, in order of first use.
    pub fn sampled(&self) -> SmallVec<[&Picture; 8]> {
        let mut sampled = SmallVec::<[&Picture; 8]>::new();
        for picture in self.layers.iter().flat_map(|layer| &layer.pictures) {
            if picture.identity().is_some()
                && !sampled
                    .iter()
                    .any(|known| known.identity() == picture.identity())
            {
                sampled.push(picture);
            }
        }
        sampled
    }
}

#[derive(Clone, Debug)]
#[allow(clippy::large_enum_variant, reason = "nearly every step is a draw")]
pub(crate) enum Step {
    Draw(Draw),
    ClearStencil,
    /// Copies the picture so far to [`Picture::Copy`].
    CopyPicture,
}

/// The drawing of one camera's picture.
#[derive(Clone, Debug)]
pub(crate) struct View {
    pub size: [u32; 2],
    pub steps: Vec<Step>,
    /// For each surface, its box in the world and its distance from the eye.
    pub extents: Vec<([Vec3; 2], f32)>,
}

impl View {
    pub fn draws(&self) -> impl Iterator<Item = &Draw> {
        self.steps.iter().filter_map(|step| {
            if let Step::Draw(draw) = step {
                Some(draw)
            } else {
                None
            }
        })
    }
}

#[cfg(test)]
mod tests {
    use crate::files::Memory;
    use crate::frame::Plan;
    use crate::scene::{Scene, SceneAssets};
    use crate::{Library, Options};

    #[test]
    fn editing_a_number_or_a_table_keeps_the_structure() {
        let structures = |number: f32, blend: &str| {
            let text = format!(
                "table t {{ {{ {number}, 1 }} }} m {{ {{ blend diffusemap map _white rgb {number} }}
                {{ blend {blend} map _white scroll time * {number}, {number} alpha t[time] }} }}"
            );
            let options = Options {
                dialect: None,
                supply_missing: true,
            };
            let library = Library::new(Memory::from_iter([("materials/a.mtr", text)]), options);
            let scene = Scene::for_material(&library.material("m"));
            let frame = SceneAssets::load(&scene, &library, "".as_ref())
                .unwrap()
                .frame(&scene);
            let plan = Plan::new(&frame, scene.size, true);
            [plan.clone(), plan.fused()].map(|plan| {
                plan.views[0]
                    .draws()
                    .map(crate::frame::keys::PipelineKey::of)
                    .collect::<Vec<_>>()
            })
        };
        assert!(structures(0.25, "add") == structures(0.75, "add"));
        assert!(structures(0.25, "add") != structures(0.25, "filter"));
    }
}
