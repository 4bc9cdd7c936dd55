//! One draw call, as plain data.

use std::sync::{Arc, LazyLock};

use glam::{Vec2, Vec3};
use smallvec::SmallVec;

use super::call::ModuleCall;
use super::inputs::TextureBinding;
use super::layer::Layer;
use crate::material::{Blend, Channels, Cull, DepthTest};
use crate::mesh::{Mesh, Vertex};
use crate::world::{ScreenRect, Triangles};

/// How a shader's colour joins the picture.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Blending {
    pub blend: Blend,
    /// The channels that are not written.
    pub masked: Channels,
}

impl Blending {
    pub const REPLACE: Self = Self::unmasked(Blend::REPLACE);
    pub const ADD: Self = Self::unmasked(Blend::ADD);
    pub const FILTER: Self = Self::unmasked(Blend::FILTER);
    pub const ALPHA: Self = Self::unmasked(Blend::ALPHA);
    pub const NO_COLOR: Self = Self {
        blend: Blend::REPLACE,
        masked: Channels::all(),
    };

    const fn unmasked(blend: Blend) -> Self {
        Self {
            blend,
            masked: Channels::empty(),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Stencil {
    Ignore,
    /// Marks each pixel as outside all shadow volumes.
    Reset,
    /// Counts the faces of a shadow volume that fail the depth test.
    Count,
    /// Draws only outside all counted volumes.
    Outside,
    /// Draws wherever `Outside` does not.
    Inside,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Topology {
    Triangles,
    Lines,
}

/// The fixed state of a draw's pipeline.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct DrawState {
    pub depth_test: DepthTest,
    pub depth_write: bool,
    pub cull: Cull,
    /// Whether a reflection has turned clockwise triangles counter-clockwise.
    pub is_mirrored: bool,
    pub stencil: Stencil,
    pub topology: Topology,
    /// Its depth is brought forward by this many pixels' worth of its own slope.
    pub slope_offset: u8,
}

impl DrawState {
    /// Draws everything, and leaves depth and stencil alone.
    pub const UNTESTED: Self = Self {
        depth_test: DepthTest::Always,
        depth_write: false,
        cull: Cull::TwoSided,
        is_mirrored: false,
        stencil: Stencil::Ignore,
        topology: Topology::Triangles,
        slope_offset: 0,
    };

    /// The state that covers just the pixels where a draw with this one won the depth test.
    pub fn where_it_won(self) -> Self {
        Self {
            depth_test: DepthTest::Equal,
            depth_write: false,
            ..self
        }
    }
}

/// The pixels that a draw is kept within.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Scissor {
    pub rect: ScreenRect,
    /// Whether the picture would change without it. If not, it only saves work.
    pub cuts: bool,
}

impl Scissor {
    pub fn cutting(rect: ScreenRect) -> Self {
        Self { rect, cuts: true }
    }

    /// One scissor that serves two draws, if there is one.
    pub fn merged(self, other: Self) -> Option<Self> {
        if self.cuts || other.cuts {
            return (self == other).then_some(self);
        }
        Some(Self {
            rect: self.rect.union(other.rect),
            cuts: false,
        })
    }
}

/// The part of the engine's frame that a draw belongs to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Phase {
    Depth,
    Light,
    Stage,
    /// Fog, post-processing and whatever else comes after the stages.
    Late,
}

/// The layers of one instance. The first one's blending is left to the GPU, and each later one is
/// blended over the result of those before it in the shader.
pub(crate) type Layers = SmallVec<[Layer; 1]>;

#[derive(Clone, Debug)]
pub(crate) struct ArbShading {
    pub layers: Layers,
    /// The layers of further instances, which differ from `layers` in their numbers only.
    pub instances: Vec<Layers>,
}

/// What colours a draw's pixels.
#[derive(Clone, Debug)]
pub(crate) enum Shading {
    /// ARB programs, which can be merged into one shader.
    Arb(ArbShading),
    /// A whole shader.
    Module(ModuleCall),
}

impl From<Layers> for Shading {
    fn from(layers: Layers) -> Self {
        Self::Arb(ArbShading {
            layers,
            instances: Vec::new(),
        })
    }
}

impl From<Layer> for Shading {
    fn from(layer: Layer) -> Self {
        Self::from(Layers::from_buf([layer]))
    }
}

impl From<ModuleCall> for Shading {
    fn from(call: ModuleCall) -> Self {
        Self::Module(call)
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Draw {
    pub phase: Phase,
    /// Which of the view's surfaces it colours.
    pub surface: Option<usize>,
    pub mesh: Arc<Mesh>,
    pub triangles: Triangles,
    pub state: DrawState,
    pub scissor: Scissor,
    /// What portals leave of the screen. It cuts too, and is the same for all of a surface's draws.
    pub clip: ScreenRect,
    /// Added to the depth, in the engine's units. A whole shader is given it among its uniforms.
    pub depth_offset: f32,
    pub shading: Shading,
}

/// One triangle that covers all of clip space.
static FULL_SCREEN: LazyLock<Arc<Mesh>> = LazyLock::new(|| {
    let corner = |x, y| Vertex::new(Vec3::new(x, y, 0.0), Vec2::ZERO);
    let vertices = vec![corner(-1.0, -1.0), corner(-1.0, 3.0), corner(3.0, -1.0)];
    Arc::new(Mesh::prepared(vertices, vec![[0, 1, 2]]))
});

impl Draw {
    /// Runs a shader on every pixel of a rectangle.
    pub(super) fn over(rect: ScreenRect, call: ModuleCall) -> Self {
        Self {
            phase: Phase::Late,
            surface: None,
            mesh: Arc::clone(&FULL_SCREEN),
            triangles: Triangles::All,
            state: DrawState::UNTESTED,
            scissor: Scissor::cutting(rect),
            clip: rect,
            depth_offset: 0.0,
            shading: call.into(),
        }
    }

    /// The pixels that it may touch.
    pub fn rect(&self) -> ScreenRect {
        self.scissor.rect.intersection(self.clip)
    }

    /// The blending that the GPU does.
    pub fn blending(&self) -> Blending {
        match &self.shading {
            Shading::Arb(arb) => arb.layers[0].shape.blending,
            Shading::Module(call) => call.shape.blending,
        }
    }

    /// The ARB layers of its first instance; none for a whole shader.
    pub fn layers(&self) -> &[Layer] {
        match &self.shading {
            Shading::Arb(arb) => &arb.layers,
            Shading::Module(_) => &[],
        }
    }

    /// The textures that have to be bound for it, in the order of its shader's bindings.
    pub fn bound_textures(&self) -> SmallVec<[TextureBinding; 8]> {
        if let Shading::Module(call) = &self.shading {
            return SmallVec::from_slice(&call.textures);
        }
        let mut bound = SmallVec::new();
        for &texture in self.layers().iter().flat_map(|layer| &layer.textures) {
            if !matches!(texture, TextureBinding::Computed(_)) && !bound.contains(&texture) {
                bound.push(texture);
            }
        }
        bound
    }

    /// Whether it was made of several draws.
    pub fn is_merged(&self) -> bool {
        match &self.shading {
            Shading::Arb(arb) => arb.layers.len() > 1 || !arb.instances.is_empty(),
            Shading::Module(call) => !call.parts.is_empty(),
        }
    }

    /// Simpler draws that give the same picture as a merged one: its lights, its instances, or else
    /// its layers.
    pub fn parts(&self) -> Vec<Self> {
        let part = |shading: Shading, state| Self {
            mesh: Arc::clone(&self.mesh),
            triangles: self.triangles.clone(),
            state,
            shading,
            ..*self
        };
        let arb = match &self.shading {
            Shading::Arb(arb) => arb,
            Shading::Module(sum) => {
                let calls = sum.parts.iter().cloned();
                return calls.map(|call| part(call.into(), self.state)).collect();
            }
        };
        if !arb.instances.is_empty() {
            let all = std::iter::once(&arb.layers).chain(&arb.instances);
            return all
                .map(|layers| part(layers.clone().into(), self.state))
                .collect();
        }

        let mut state = self.state;
        let mut parts = Vec::new();
        for layer in &arb.layers {
            parts.push(part(layer.clone().into(), state));
            if state.depth_write {
                state = state.where_it_won();
            }
        }
        parts
    }
}
