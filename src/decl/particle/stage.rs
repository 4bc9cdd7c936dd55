//! One stage of a particle: the values of its keywords, and what follows from them alone.

use std::sync::Arc;

use glam::{Vec3, Vec4};
use smallvec::SmallVec;

use super::ParticleKeyword;
use crate::diagnostic::Span;
use crate::dialect::Dialect;
use crate::expr::Table;
use crate::simd::truncate;
use crate::syntax::Token;

/// The `softeningRadius` that leaves the radius to the engine.
const AUTOMATIC_SOFTENING: f32 = -2.0;
/// The engine does not soften a quad that reaches no further than this from its middle.
const LARGEST_HARD_SIZE: f32 = 2.0;
/// The automatic radius of softening, for each unit of that reach.
const SOFTENING_PER_SIZE: f32 = 0.4;

words! {
    /// The shape in which particles start.
    #[non_exhaustive]
    pub enum Distribution {
        Rect = "rect",
        Cylinder = "cylinder",
        Sphere = "sphere",
    }
}

words! {
    /// Which way particles leave.
    #[non_exhaustive]
    pub enum Direction {
        Cone = "cone",
        Outward = "outward",
    }
}

words! {
    /// How particles move. Only the standard path has a distribution, a direction and a speed.
    #[non_exhaustive]
    pub enum ParticlePath {
        Standard = "standard",
        Helix = "helix",
        Flies = "flies",
        Spherical = "spherical",
    }
}

words! {
    /// Which way quads face.
    #[non_exhaustive]
    pub enum Orientation {
        View = "view",
        Aimed = "aimed",
        X = "x",
        Y = "y",
        Z = "z",
    }
}

/// How a stage of a particle model meets what lies behind it, in an engine that softens particles.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Softening {
    /// The depth test cuts it off, and `depthHack` applies.
    Hard,
    /// The same, but `depthHack` does not apply.
    HardWithoutDepthHack,
    /// It fades out, and `depthHack` does not apply.
    Soft {
        /// The distance over which it fades.
        radius: f32,
    },
}

/// A value that changes over a particle's life: from one number to another, or by a table.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct LifeValue {
    /// The value at birth. It is 0 with a table.
    pub from: f32,
    /// The value at death. It is 0 with a table.
    pub to: f32,
    /// The table, if the text names a declared one.
    pub table: Option<Arc<Table>>,
}

impl LifeValue {
    pub(super) const fn linear(from: f32, to: f32) -> Self {
        Self {
            from,
            to,
            table: None,
        }
    }

    /// The integral from birth to a fraction of life, in lives. The engine integrates no table.
    #[inline(always)]
    pub(super) fn total(&self, fraction: f32) -> f32 {
        (self.from + fraction * (self.to - self.from) * 0.5) * fraction
    }
}

/// A keyword as it was written, for tools that point into the text.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ParticleStatement {
    /// Its row.
    pub keyword: &'static ParticleKeyword,
    /// From the keyword to its last argument.
    pub span: Span,
    /// Every token that it took.
    pub arguments: SmallVec<[Token; 4]>,
}

/// One stream of particles that share a material.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ParticleStage {
    /// The canonical name of the material.
    pub material: String,
    /// From its opening brace to the last token that was read.
    pub span: Span,
    /// What was read without an error, in order.
    pub statements: Vec<ParticleStatement>,
    /// Particles in each cycle.
    pub count: i32,
    /// `time`: the seconds that each lives.
    pub life: f32,
    /// The seconds between a particle's death and its next birth.
    pub dead_time: f32,
    /// The seconds before the stage starts.
    pub time_offset: f32,
    /// The lives of each particle; 0 is endless.
    pub cycles: f32,
    /// Over how many lives the births are spread.
    pub bunching: f32,
    /// The shape in which particles start.
    pub distribution: Distribution,
    /// Its half size in x, y and z, and the fraction of it that is hollow.
    pub distribution_parms: [f32; 4],
    /// Whether particles start all over that shape, and not at one point of it.
    pub random_distribution: bool,
    /// Added to every position.
    pub offset: Vec3,
    /// Which way particles leave.
    pub direction: Direction,
    /// The first is a cone's half angle in degrees, or the upward bias of `outward`.
    pub direction_parms: [f32; 4],
    /// Units a second.
    pub speed: LifeValue,
    /// A particle falls by this times the square of its age.
    pub gravity: f32,
    /// Whether it falls along the world's axis, and not the object's.
    pub world_gravity: bool,
    /// `customPath`.
    pub path: ParticlePath,
    /// The numbers after the kind of path.
    pub path_parms: [f32; 8],
    /// Which way quads face.
    pub orientation: Orientation,
    /// For `aimed`, the number of further quads and the seconds that they reach back.
    pub orientation_parms: [f32; 4],
    /// Half the width.
    pub size: LifeValue,
    /// Height over width.
    pub aspect: LifeValue,
    /// The angle at birth in degrees; 0 is random.
    pub angle: f32,
    /// Degrees a second.
    pub rotation: LifeValue,
    /// The vertex colour at full strength.
    pub color: Vec4,
    /// The vertex colour when faded out.
    pub fade_color: Vec4,
    /// Whether parms 0 to 3 replace `color`.
    pub entity_color: bool,
    /// The fraction of life in which a particle fades in.
    pub fade_in: f32,
    /// The fraction of life in which it fades out.
    pub fade_out: f32,
    /// The fraction of the particles, counted from the last, that are fainter.
    pub fade_index: f32,
    /// The frames that lie side by side in the image.
    pub animation_frames: i32,
    /// Frames a second; with 0, they take one life.
    pub animation_rate: f32,
    /// What the engine adds to the box that it estimates for culling.
    pub bounds_expansion: f32,
    /// After how many cycles the random numbers repeat, if not 0 (The Dark Mod).
    pub diversity_period: i32,
    /// Whether the path runs along the world's axes (The Dark Mod).
    pub world_axis: bool,
    /// As written (The Dark Mod); [`softening`](Self::softening) tells what it means.
    pub softening_radius: f32,
}

impl ParticleStage {
    /// The values of `idParticleStage::Default`.
    pub(super) fn new(span: Span) -> Self {
        Self {
            material: "_default".to_owned(),
            span,
            statements: Vec::new(),
            count: 100,
            life: 1.5,
            dead_time: 0.0,
            time_offset: 0.0,
            cycles: 0.0,
            bunching: 1.0,
            distribution: Distribution::Rect,
            distribution_parms: [8.0, 8.0, 8.0, 0.0],
            random_distribution: true,
            offset: Vec3::ZERO,
            direction: Direction::Cone,
            direction_parms: [90.0, 0.0, 0.0, 0.0],
            speed: LifeValue::linear(150.0, 150.0),
            gravity: 1.0,
            world_gravity: false,
            path: ParticlePath::Standard,
            path_parms: [0.0; 8],
            orientation: Orientation::View,
            orientation_parms: [0.0; 4],
            size: LifeValue::linear(4.0, 4.0),
            aspect: LifeValue::linear(1.0, 1.0),
            angle: 0.0,
            rotation: LifeValue::default(),
            color: Vec4::ONE,
            fade_color: Vec4::ZERO,
            entity_color: false,
            fade_in: 0.1,
            fade_out: 0.25,
            fade_index: 0.0,
            animation_frames: 0,
            animation_rate: 0.0,
            bounds_expansion: 0.0,
            diversity_period: 0,
            world_axis: false,
            softening_radius: AUTOMATIC_SOFTENING,
        }
    }

    /// The seconds from a particle's birth to its next. A stage with 0 emits nothing.
    pub fn cycle_seconds(&self) -> f32 {
        self.cycle_milliseconds() as f32 / 1000.0
    }

    pub(super) fn cycle_milliseconds(&self) -> i32 {
        truncate((self.life + self.dead_time) * 1000.0).max(0)
    }

    /// The quads that one particle's trail is made of; 1 if it has none.
    pub(super) fn segments(&self) -> usize {
        match self.orientation {
            Orientation::Aimed => (truncate(self.orientation_parms[0]) + 1).max(0) as usize,
            _ => 1,
        }
    }

    /// The seconds that a trail reaches back.
    pub(super) fn trail_seconds(&self) -> f32 {
        /// What `idParticleStage::ParticleVerts` takes in place of 0.
        const DEFAULT_TRAIL_SECONDS: f32 = 0.5;
        match self.orientation_parms[1] {
            0.0 => DEFAULT_TRAIL_SECONDS,
            seconds => seconds,
        }
    }

    pub(super) fn is_animated(&self) -> bool {
        self.animation_frames > 1
    }

    /// The quads of one living particle. Frames fade into each other, which doubles them.
    pub fn quads_per_particle(&self) -> usize {
        if self.is_animated() {
            self.segments().saturating_mul(2)
        } else {
            self.segments()
        }
    }

    /// The most quads that it has at one time, as a model.
    pub fn most_quads(&self) -> usize {
        let count = self.count.max(0) as usize;
        let quads = count.saturating_mul(self.quads_per_particle());
        quads.min(crate::limits::PARTICLE_QUADS)
    }

    /// How it is drawn as a model while soft particles are on, if its material is not lit.
    pub fn softening(&self, dialect: Dialect) -> Softening {
        if !dialect.rules().particles.can_soften {
            return Softening::Hard;
        }
        match self.softening_radius {
            radius if radius > 0.0 => Softening::Soft { radius },
            0.0 => Softening::HardWithoutDepthHack,
            radius if radius > AUTOMATIC_SOFTENING => Softening::Hard,
            _ => self.automatic_softening(),
        }
    }

    /// As `idRenderModelPrt::SetSofteningRadii`.
    fn automatic_softening(&self) -> Softening {
        if self.orientation != Orientation::View {
            return Softening::Hard;
        }
        let aspect = self.aspect.from.max(self.aspect.to);
        let reach = self.size.from.max(self.size.to) * aspect.max(1.0);
        if reach > LARGEST_HARD_SIZE {
            let radius = SOFTENING_PER_SIZE * reach;
            Softening::Soft { radius }
        } else {
            Softening::HardWithoutDepthHack
        }
    }
}
