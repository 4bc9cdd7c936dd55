//! What the engine feeds a game's programs, and what it leaves stale.
//!
//! The renderer sets the slots that are named here, and the checker warns of all others.

use super::{Attribute, Parameter, Program, ShaderStage, Target, TextureUse};
use crate::diagnostic::{Code, Diagnostic, Span};
use crate::material::StageProgram;
use crate::shader::VertexField;
use crate::syntax::canonical_name;

/// The generic attribute slots. See [`Attribute::slot`].
pub(crate) mod slot {
    pub const POSITION: u8 = 0;
    pub const NORMAL: u8 = 2;
    pub const COLOR: u8 = 3;
    pub const SECONDARY_COLOR: u8 = 4;
    pub const FOG_COORD: u8 = 5;
    pub const COORDINATES: u8 = 8;
    pub const TANGENT: u8 = 9;
    pub const BITANGENT: u8 = 10;
    pub const INTERACTION_NORMAL: u8 = 11;
}

/// The vertex arrays that the engine enables for a draw.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum VertexFeed {
    /// Position, normal, colour and coordinates, as for `texGen reflect` without a bump stage.
    Plain,
    /// The same with both tangents, as for a program stage.
    Stage,
    /// The same with the normal in a slot of its own, as in `RB_ARB2_CreateDrawInteractions`.
    Interaction,
}

impl VertexFeed {
    /// The field that feeds a generic attribute slot. A slot with none reads (0, 0, 0, 1).
    pub fn field(self, slot: u8) -> Option<VertexField> {
        match (slot, self) {
            (slot::POSITION, _) => Some(VertexField::Position),
            (slot::COLOR, _) => Some(VertexField::Color),
            (slot::COORDINATES, _) => Some(VertexField::TexCoord),
            (slot::NORMAL, Self::Plain | Self::Stage) => Some(VertexField::Normal),
            (slot::INTERACTION_NORMAL, Self::Interaction) => Some(VertexField::Normal),
            (slot::TANGENT, Self::Stage | Self::Interaction) => Some(VertexField::Tangent),
            (slot::BITANGENT, Self::Stage | Self::Interaction) => Some(VertexField::Bitangent),
            _ => None,
        }
    }

    /// Whether an attribute is fed under this very name. Its other name works on some drivers.
    pub fn feeds_by_name(self, attribute: Attribute) -> bool {
        match attribute {
            // An interaction's coordinates are a generic attribute, and those of a stage are not.
            Attribute::TexCoord(0) => self != Self::Interaction,
            Attribute::Generic(slot::COORDINATES) => self == Self::Interaction,
            Attribute::Generic(slot::NORMAL | slot::COLOR) => false,
            _ => self.field(attribute.slot()).is_some(),
        }
    }
}

/// The fragment `program.env` in which dhewm3 gives every program the brightness and 1 / gamma.
pub const BRIGHTNESS_AND_GAMMA: u16 = 21;

/// What `RB_ARB2_DrawInteraction` sets for `interaction.vfp`.
pub(crate) mod interaction {
    /// The vertex program's `program.env`. Points and planes are in object space.
    pub mod vertex_env {
        pub const LIGHT_ORIGIN: u16 = 4;
        pub const VIEW_ORIGIN: u16 = 5;
        pub const LIGHT_PROJECT_S: u16 = 6;
        pub const LIGHT_PROJECT_T: u16 = 7;
        pub const LIGHT_PROJECT_Q: u16 = 8;
        pub const LIGHT_FALLOFF: u16 = 9;
        pub const BUMP_MATRIX_S: u16 = 10;
        pub const BUMP_MATRIX_T: u16 = 11;
        pub const DIFFUSE_MATRIX_S: u16 = 12;
        pub const DIFFUSE_MATRIX_T: u16 = 13;
        pub const SPECULAR_MATRIX_S: u16 = 14;
        pub const SPECULAR_MATRIX_T: u16 = 15;
        /// The tint is the vertex colour times this, plus [`COLOR_ADD`].
        pub const COLOR_MODULATE: u16 = 16;
        pub const COLOR_ADD: u16 = 17;

        pub const ALL: &[u16] = &[
            LIGHT_ORIGIN,
            VIEW_ORIGIN,
            LIGHT_PROJECT_S,
            LIGHT_PROJECT_T,
            LIGHT_PROJECT_Q,
            LIGHT_FALLOFF,
            BUMP_MATRIX_S,
            BUMP_MATRIX_T,
            DIFFUSE_MATRIX_S,
            DIFFUSE_MATRIX_T,
            SPECULAR_MATRIX_S,
            SPECULAR_MATRIX_T,
            COLOR_MODULATE,
            COLOR_ADD,
        ];
    }

    /// The fragment program's `program.env`.
    pub mod fragment_env {
        pub use crate::arb::engine::BRIGHTNESS_AND_GAMMA;

        pub const DIFFUSE_COLOR: u16 = 0;
        pub const SPECULAR_COLOR: u16 = 1;

        pub const ALL: &[u16] = &[DIFFUSE_COLOR, SPECULAR_COLOR, BRIGHTNESS_AND_GAMMA];
    }

    /// The texture units.
    pub mod unit {
        /// `_normalCubeMap`, or `_ambient` for an ambient light. It is the only cube.
        pub const NORMAL_CUBE: u8 = 0;
        pub const BUMP: u8 = 1;
        pub const LIGHT_FALLOFF: u8 = 2;
        pub const LIGHT_IMAGE: u8 = 3;
        pub const DIFFUSE: u8 = 4;
        pub const SPECULAR: u8 = 5;
        pub const SPECULAR_TABLE: u8 = 6;
    }
}

/// What `RB_SetProgramEnvironment` and `RB_SetProgramEnvironmentSpace` set for a program stage.
pub(crate) mod program_stage {
    /// How many texture units `fragmentMap` can name.
    pub const UNITS: u8 = 8;
    /// How many `program.local` any dialect sets from a stage's parms.
    pub const LOCALS: usize = 8;

    /// The vertex program's `program.env`.
    pub mod vertex_env {
        /// As the fragment program's.
        pub const CURRENT_RENDER_SCALE: u16 = 0;
        pub const WORLD_VIEW_ORIGIN: u16 = 1;
        /// In object space.
        pub const VIEW_ORIGIN: u16 = 5;
        /// The rows of the matrix from object to world space.
        pub const MODEL_MATRIX_X: u16 = 6;
        pub const MODEL_MATRIX_Y: u16 = 7;
        pub const MODEL_MATRIX_Z: u16 = 8;

        pub const ALL: &[u16] = &[
            CURRENT_RENDER_SCALE,
            WORLD_VIEW_ORIGIN,
            VIEW_ORIGIN,
            MODEL_MATRIX_X,
            MODEL_MATRIX_Y,
            MODEL_MATRIX_Z,
        ];
    }

    /// The fragment program's `program.env`.
    pub mod fragment_env {
        pub use crate::arb::engine::BRIGHTNESS_AND_GAMMA;

        /// The window's size over that of `_currentRender`.
        pub const CURRENT_RENDER_SCALE: u16 = 0;
        /// One over the window's size.
        pub const WINDOW_SCALE: u16 = 1;
        /// dhewm3's one over the size of `_currentDepth`.
        pub const CURRENT_DEPTH_SCALE: u16 = 22;

        pub const ALL: &[u16] = &[
            CURRENT_RENDER_SCALE,
            WINDOW_SCALE,
            BRIGHTNESS_AND_GAMMA,
            CURRENT_DEPTH_SCALE,
        ];
    }
}

/// Whether the engine draws interactions with a file. Its name is all that tells.
pub(crate) fn draws_interactions(path: &str) -> bool {
    let name = canonical_name(path.rsplit(['/', '\\']).next().unwrap_or_default());
    // `r_testARBProgram` draws them with `test.vfp`.
    name.starts_with("interaction") || name == "test"
}

/// What a program is run for.
#[derive(Clone, Copy)]
enum Purpose<'a> {
    /// Some program stage, whose parms and maps are taken to be set.
    AnyStage,
    Stage(&'a StageProgram),
    Interaction,
}

impl Purpose<'_> {
    fn env(self, shader: ShaderStage) -> &'static [u16] {
        match (self, shader) {
            (Self::Interaction, ShaderStage::Vertex) => interaction::vertex_env::ALL,
            (Self::Interaction, ShaderStage::Fragment) => interaction::fragment_env::ALL,
            (_, ShaderStage::Vertex) => program_stage::vertex_env::ALL,
            (_, ShaderStage::Fragment) => program_stage::fragment_env::ALL,
        }
    }

    fn locals(self, shader: ShaderStage) -> usize {
        match (self, shader) {
            (Self::AnyStage, _) => program_stage::LOCALS,
            (Self::Stage(stage), ShaderStage::Vertex) => stage.vertex_parms.len(),
            (Self::Stage(stage), ShaderStage::Fragment) => stage.fragment_parms.len(),
            (Self::Interaction, _) => 0,
        }
    }

    fn sets(self, shader: ShaderStage, parameter: &Parameter) -> bool {
        match *parameter {
            Parameter::Env(index) => self.env(shader).contains(&index),
            Parameter::Local(index) => usize::from(index) < self.locals(shader),
            _ => true,
        }
    }

    fn binds(self, texture: &TextureUse) -> bool {
        let could_be_a_map = texture.unit < program_stage::UNITS
            && matches!(texture.target, Target::D2 | Target::Cube);
        match self {
            Self::AnyStage => could_be_a_map,
            Self::Stage(stage) => could_be_a_map && has_map_for(stage, texture),
            Self::Interaction => interaction_target(texture.unit) == Some(texture.target),
        }
    }

    fn feed(self) -> VertexFeed {
        match self {
            Self::AnyStage | Self::Stage(_) => VertexFeed::Stage,
            Self::Interaction => VertexFeed::Interaction,
        }
    }

    fn warning(self, program: &Program, span: Span, binding: &str) -> Diagnostic {
        let purpose = match self {
            Self::AnyStage => "a program stage",
            Self::Stage(_) => "this stage",
            Self::Interaction => "an interaction",
        };
        let message = format!("the engine does not set `{binding}` for {purpose}");
        Diagnostic::new(Code::StaleBinding, message)
            .at(program.place.source.at(span))
            .note(
                "it holds whatever an earlier draw left there, so the picture depends on the \
                 scene and the driver",
            )
    }

    /// Warns of each binding that the program reads and the engine does not set.
    fn stale_bindings(self, program: &Program) -> Vec<Diagnostic> {
        let mut warnings = Vec::new();
        for read in &program.parameters {
            if !self.sets(program.stage, &read.parameter) {
                warnings.push(self.warning(program, read.span, &read.parameter.to_string()));
            }
        }
        for read in &program.textures {
            if !self.binds(read) {
                let binding = format!("texture[{}], {}", read.unit, read.target);
                warnings.push(self.warning(program, read.span, &binding));
            }
        }
        for read in &program.attributes {
            if program.stage == ShaderStage::Vertex && !self.feed().feeds_by_name(read.attribute) {
                let binding = format!("vertex.{}", read.attribute);
                warnings.push(self.warning(program, read.span, &binding));
            }
        }
        warnings
    }
}

fn has_map_for(stage: &StageProgram, texture: &TextureUse) -> bool {
    let Some(Some(image)) = stage.fragment_maps.get(usize::from(texture.unit)) else {
        return false;
    };
    // A built-in image is flat or a cube, whatever the stage says.
    image.name.starts_with('_') || image.cube.is_some() == (texture.target == Target::Cube)
}

fn interaction_target(unit: u8) -> Option<Target> {
    use interaction::unit::*;
    match unit {
        NORMAL_CUBE => Some(Target::Cube),
        BUMP | LIGHT_FALLOFF | LIGHT_IMAGE | DIFFUSE | SPECULAR | SPECULAR_TABLE => {
            Some(Target::D2)
        }
        _ => None,
    }
}

/// What a program reads that the engine leaves stale in a program stage. Without the stage, its
/// parms and maps are taken to be set.
pub(crate) fn engine_binding_warnings(
    program: &Program,
    stage: Option<&StageProgram>,
) -> Vec<Diagnostic> {
    let purpose = stage.map_or(Purpose::AnyStage, Purpose::Stage);
    purpose.stale_bindings(program)
}

/// The same, for `interaction.vfp`.
pub(crate) fn interaction_binding_warnings(program: &Program) -> Vec<Diagnostic> {
    Purpose::Interaction.stale_bindings(program)
}
