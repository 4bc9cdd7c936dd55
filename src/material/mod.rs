//! The material IR, and lowering to it.
//!
//! A [`Material`] is what the engine makes of a declaration after its closing brace: implicit
//! stages are added, stages are in the engine's order, and sort, coverage and depth rules are
//! settled. It is immutable, names images and programs without loading them, and holds every number
//! as a [`Value`].

mod compile;
mod glsl;
mod lower;
mod stage;

use std::borrow::Cow;
use std::sync::Arc;

pub(crate) use compile::{Context, compile, compile_implicit, lookup_name, lower_checked};
pub use glsl::{ShaderParm, ShaderTexture, ShaderValue};
pub use stage::{
    AlphaTest, DepthTest, ImageRef, Parallax, ProgramFile, Stage, StageProgram, StageSource,
    StageSubview,
};

use crate::diagnostic::{Diagnostic, Place, Span};
use crate::expr::{Batch, InputSet, Inputs, Parms, Program, Registers, Table, Value};
use crate::syntax::keywords::Keyword;
pub use crate::syntax::{
    AlphaFunc, Blend, BlendFactor, Channels, Contents, Coverage, CubeLayout, Cull, DeformKind,
    Filter, Flags, LightKinds, Lighting, Sort, Subview, SurfaceFlags, TexGen, Usage, VertexColor,
    Wrap,
};

/// How a surface's vertices are moved for each view.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Deform {
    /// Which deform it is.
    pub kind: DeformKind,
    /// One value for flare, expand and move; range, time and frequency for turbulent.
    pub args: Vec<Value>,
    /// The table of a turbulent deform.
    pub table: Option<Arc<Table>>,
    /// The canonical name of a particle deform's particle system.
    pub particle: Option<String>,
}

/// The use of a keyword whose effect in the game idmtr does not draw.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Unshown {
    /// Its row.
    pub keyword: &'static Keyword,
    /// Where it is written.
    pub span: Span,
}

/// How a decal of this material fades.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Decal {
    /// Milliseconds at the start colour.
    pub stay_ms: i32,
    /// Milliseconds from the start colour to the end colour.
    pub fade_ms: i32,
    /// The colour at first.
    pub start: [f32; 4],
    /// The colour when it has faded.
    pub end: [f32; 4],
}

impl Default for Decal {
    /// As `idMaterial::CommonInit` sets it.
    fn default() -> Self {
        Self {
            stay_ms: 10_000,
            fade_ms: 4_000,
            start: [1.0; 4],
            end: [0.0; 4],
        }
    }
}

/// The rarer settings of a material, which no picture depends on.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Details {
    /// Text for the editor.
    pub description: Option<String>,
    /// The GUI file, as written.
    pub gui: Option<String>,
    /// Which of the entity's GUIs is drawn: 1, 2 or 3.
    pub entity_gui: Option<u8>,
    /// How decals fade.
    pub decal: Decal,
    /// Whether that is written with `decalInfo`, as it is for marks that the game projects.
    pub has_decal_info: bool,
    /// Options for the `renderbump` command.
    pub renderbump: String,
    /// The image that chooses the surface type at each point, as written (The Dark Mod).
    pub material_image: Option<String>,
}

/// Why a material has its sort or its coverage.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub enum Reason {
    /// This keyword set it.
    Keyword(&'static Keyword, Span),
    /// It has no stages.
    #[default]
    NoStages,
    /// It has a lit stage.
    Lit,
    /// The blend of its first stage decided.
    FirstBlend,
    /// It has a polygon offset.
    PolygonOffset,
    /// The sort follows the coverage.
    Coverage,
    /// A stage reads `_currentRender`.
    CurrentRender,
}

impl std::fmt::Display for Reason {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(match self {
            Self::Keyword(keyword, _) => return write!(f, "`{}` sets it", keyword.name()),
            Self::NoStages => "it has no stages",
            Self::Lit => "it has a bump, diffuse or specular stage",
            Self::FirstBlend => "the blend of its first stage decides",
            Self::PolygonOffset => "it has a polygon offset",
            Self::Coverage => "it follows the coverage",
            Self::CurrentRender => "a stage reads `_currentRender`",
        })
    }
}

/// A compiled material.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Material {
    /// The canonical name.
    pub name: String,
    /// The declaration from its name to its end, or `None` for an implicit material. Every span in
    /// the material refers to this place's source.
    pub place: Option<Place>,
    /// What makes the engine draw its default material instead, which the other fields then
    /// describe.
    pub errors: Vec<Diagnostic>,
    /// The stages in the engine's order, implicit ones included. Lit ones are drawn first wherever
    /// they stand; see [`drawing_order`](Self::drawing_order).
    pub stages: Box<[Stage]>,
    /// Computes every [`Value`] of the material.
    pub program: Program,
    /// How much it hides.
    pub coverage: Coverage,
    /// Why it has that coverage.
    pub coverage_reason: Reason,
    /// Its place in the drawing order.
    pub sort: Sort,
    /// Why it has that sort.
    pub sort_reason: Reason,
    /// The sides that are drawn.
    pub cull: Cull,
    /// The depth offset, in the engine's units.
    pub polygon_offset: Option<f32>,
    /// Switches for drawing.
    pub flags: Flags,
    /// What a brush of it holds.
    pub contents: Contents,
    /// How it behaves in play.
    pub surface_flags: SurfaceFlags,
    /// The surface type's keyword.
    pub surface_type: Option<&'static str>,
    /// What kind of light it makes.
    pub light: LightKinds,
    /// Lights and surfaces meet only if their spectra are equal.
    pub spectrum: i32,
    /// A light's strength along its third axis.
    pub falloff_image: Option<ImageRef>,
    /// The cube map that an ambient light's diffuse part is read from (The Dark Mod).
    pub ambient_diffuse: Option<ImageRef>,
    /// The same for its specular part.
    pub ambient_specular: Option<ImageRef>,
    /// How strongly fog covers it, if it is lit and translucent (The Dark Mod).
    pub fog_alpha: f32,
    /// The image that the map editor shows, if the material names one.
    pub editor_image: Option<ImageRef>,
    /// How its vertices move.
    pub deform: Option<Box<Deform>>,
    /// The three values of `texGen wobbleSky`, which all stages share.
    pub wobble: Option<[Value; 3]>,
    /// Keywords whose effect in the game idmtr does not draw.
    pub unshown: Vec<Unshown>,
    details: Option<Box<Details>>,
}

impl Material {
    /// Whether the engine throws the declaration away and draws its default material.
    pub fn is_defaulted(&self) -> bool {
        !self.errors.is_empty()
    }

    /// The settings that no picture depends on.
    pub fn details(&self) -> Cow<'_, Details> {
        match &self.details {
            Some(details) => Cow::Borrowed(details),
            None => Cow::default(),
        }
    }

    /// Whether it has a stage or a GUI.
    pub(crate) fn is_drawn(&self) -> bool {
        !self.stages.is_empty() || self.has_gui()
    }

    /// The name of the particle system that its surfaces emit. One that is not drawn emits none.
    pub fn emitted_particle(&self) -> Option<&str> {
        let name = self.deform.as_ref()?.particle.as_deref()?;
        self.is_drawn().then_some(name)
    }

    /// Whether it shows a file's GUI or its entity's.
    pub fn has_gui(&self) -> bool {
        let has_gui = |details: &Details| details.gui.is_some() || details.entity_gui.is_some();
        self.details.as_deref().is_some_and(has_gui)
    }

    /// Whether a model's surface of it ignores the file's normals. A normal map from `renderbump`
    /// is made against derived ones.
    pub(crate) fn has_derived_normals(&self) -> bool {
        !self.details().renderbump.is_empty()
    }

    /// Whether lights shine on it.
    pub fn is_lit(&self) -> bool {
        self.stages.iter().any(Stage::is_lit) && !self.flags.contains(Flags::UNLIT)
    }

    /// Whether it shows some stages where vertices are white, and others where they are black.
    pub(crate) fn is_vertex_blend(&self) -> bool {
        let has = |mode| {
            self.stages
                .iter()
                .any(|stage| stage.vertex_color == Some(mode))
        };
        has(VertexColor::Modulate) && has(VertexColor::InverseModulate)
    }

    /// Whether it is meant for a light, by its keywords or its folder.
    pub fn is_light(&self) -> bool {
        let is_named_light = self.name.starts_with("lights/") || self.name.starts_with("fogs/");
        let has_light_images = self.light_images().next().is_some();
        !self.light.is_empty() || has_light_images || (is_named_light && !self.is_lit())
    }

    /// Whether a surface of it casts shadows.
    pub fn casts_shadows(&self) -> bool {
        self.flags.contains(Flags::FORCE_SHADOWS) || !self.flags.contains(Flags::NO_SHADOWS)
    }

    /// Whether a light of it casts shadows.
    pub fn light_casts_shadows(&self) -> bool {
        self.flags.contains(Flags::FORCE_SHADOWS)
            || (self.casts_shadows() && self.light.has_direction())
    }

    /// Every image that the game loads for it.
    pub fn images(&self) -> impl Iterator<Item = &ImageRef> {
        self.stages
            .iter()
            .flat_map(Stage::images)
            .chain(self.light_images())
    }

    /// The images that only a light of it uses: its falloff and its ambient cubes.
    pub fn light_images(&self) -> impl Iterator<Item = &ImageRef> {
        let falloff = self.falloff_image.iter();
        falloff
            .chain(&self.ambient_diffuse)
            .chain(&self.ambient_specular)
    }

    /// The lit stages, group by group. Only The Dark Mod has more than one [group](Stage::group).
    pub fn groups(&self) -> impl Iterator<Item = &[Stage]> {
        let runs = self
            .stages
            .chunk_by(|one, next| one.is_lit() == next.is_lit() && one.group == next.group);
        runs.filter(|run| run[0].is_lit())
    }

    /// What one of its stages is, in a few words: its [role](Stage::role), and its group if there
    /// are several.
    pub fn stage_title(&self, stage: &Stage) -> String {
        if stage.is_lit() && self.stages.iter().any(|other| other.group > 0) {
            format!("{}, group {}", stage.role(), stage.group)
        } else {
            stage.role()
        }
    }

    /// Every number in it.
    pub fn values(&self) -> impl Iterator<Item = Value> {
        let deform = self
            .deform
            .iter()
            .flat_map(|deform| deform.args.iter().copied());
        self.stages
            .iter()
            .flat_map(Stage::values)
            .chain(deform)
            .chain(self.wobble.into_iter().flatten())
    }

    /// The inputs that it reads.
    pub fn inputs(&self) -> InputSet {
        let unwritten = self.stages.iter().flat_map(Stage::implied_inputs);
        let values = self.values().chain(unwritten.map(Value::input));
        self.program.inputs_of(values)
    }

    /// The indices of its stages in the order that they reach the picture: lights draw the lit ones
    /// first.
    pub fn drawing_order(&self) -> impl Iterator<Item = usize> {
        let indices = 0..self.stages.len();
        let lit = indices.clone().filter(|&index| self.stages[index].is_lit());
        let unlit = indices.filter(|&index| !self.stages[index].is_lit());
        lit.chain(unlit)
    }

    /// Computes its numbers for one entity. Read them with [`Registers::get`].
    #[inline]
    pub fn evaluate(&self, inputs: &Inputs, registers: &mut Registers) {
        self.program.evaluate(inputs, registers);
    }

    /// Computes its numbers for many entities that differ only in their parms. Read them with
    /// [`Batch::get`].
    pub fn evaluate_many(&self, inputs: &Inputs, entities: &[Parms], batch: &mut Batch) {
        self.program
            .evaluate_many(inputs, entities, self.values(), batch);
    }

    /// A span of the material's text as a place, unless the material is implicit.
    pub fn at(&self, span: Span) -> Option<Place> {
        self.place.as_ref().map(|place| place.source.at(span))
    }

    /// Places a finding at a span of this material.
    pub(crate) fn report(&self, span: Span, finding: Diagnostic) -> Diagnostic {
        let finding = finding.of(&self.name);
        match self.at(span) {
            Some(place) => finding.at(place),
            None => finding,
        }
    }
}

#[cfg(test)]
pub(crate) mod testing;
