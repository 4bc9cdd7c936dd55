//! One row of rules for each engine.

use super::BlockFormat::{Ati1, Ati2, Bc7, Dxt1, Dxt3, Dxt5, Rxgb};
use super::{
    BimageTrust, DdsLayout, DdsPreference, DdsRules, Dialect, GuiRules, ImageRules, NormalX,
};

/// How an engine differs from the others, apart from its keywords and built-in images.
#[derive(Debug)]
#[non_exhaustive]
pub struct Rules {
    /// The game's name, for use in a sentence.
    pub title: &'static str,
    /// The name of the folder that holds the game itself.
    pub base_folder: &'static str,
    /// The folder within that one where missions are installed. Without one, a mod lies beside its
    /// base.
    pub missions_folder: Option<&'static str>,
    /// How the names of the game's own images, models and materials start.
    pub stock_folders: &'static [&'static str],
    /// How the operators of an expression group.
    pub grouping: Grouping,
    /// Whether a division by zero gives 0.
    pub guards_division: bool,
    /// Whether the byte after a `*/` is skipped unseen.
    pub skips_byte_after_comment: bool,
    /// What starts a group of lit stages.
    pub stage_groups: StageGroups,
    /// Whether `parm11` highlights the object that the player points at.
    pub has_frob_highlight: bool,
    /// Whether a diffuse stage's alpha test moves into a stage of its own.
    pub splits_alpha_test: bool,
    /// Whether it warns of a colour that depends on the alpha that earlier surfaces left.
    pub warns_of_leftover_alpha: bool,
    /// Whether `guide` and `inlineGuide` are expanded.
    pub has_guides: bool,
    /// Whether the folders below `materials/` are read.
    pub reads_material_subfolders: bool,
    /// Whether a mod's declaration beats the base's, whatever their files are called.
    pub mod_declarations_win: bool,
    /// Whether an archive with a `binary.conf` is left out of the search.
    pub skips_binary_archives: bool,
    /// Whether `.resources` containers are searched. Any loose file then beats any `.pk4`, and that
    /// any container, whichever game folder each is in.
    pub has_containers: bool,
    /// Whether each face of an OBJ model has to be a triangle, with coordinates and a normal at
    /// every corner.
    pub has_strict_obj: bool,
    /// How images are found and loaded.
    pub images: ImageRules,
    /// The language of the files that `program` names.
    pub programs: ProgramLanguage,
    /// Whether a stage can name a pair of GLSL shaders with `glslProgram`.
    pub has_glsl_keyword: bool,
    /// Which videos are played.
    pub videos: VideoRules,
    /// How particles are made and drawn.
    pub particles: ParticleRules,
    pub(crate) guis: GuiRules,
    /// Which keys the entities of a map have.
    pub entities: EntityModel,
    /// How idmtr draws its picture.
    pub lighting: LightingModel,
    /// What a player sees with the default settings, if that is not the plain picture.
    pub player_view: Option<PlayerView>,
}

/// The default settings of a game's last pass, and the ambient light that every map of it has.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct PlayerView {
    /// The gamma.
    pub gamma: f32,
    /// The sharpening, from 0 to 1.
    pub sharpen: f32,
    /// The colour of a usual ambient light.
    pub ambient: [f32; 3],
}

words! {
    /// An engine's way of lighting surfaces and finishing the picture.
    #[non_exhaustive]
    pub enum LightingModel {
        /// Eight bits a channel, stencil shadows, and the game's `interaction.vfp`.
        Doom3 = "doom3",
        /// A float buffer, stencil shadows, parallax, and a last pass that sharpens.
        DarkMod = "darkmod",
        /// Linear light, PBR surfaces, light from the surroundings, shadow maps and tone mapping.
        RbDoom = "rbdoom",
    }
}

impl LightingModel {
    /// Whether its shadows are depth maps. Any triangle then casts one, and is lit from any side.
    pub(crate) fn has_shadow_maps(self) -> bool {
        self == Self::RbDoom
    }
}

/// How an engine makes and draws particles.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct ParticleRules {
    /// How it makes their quads.
    pub model: ParticleModel,
    /// Whether it has a setting that fades them into what lies behind.
    pub can_soften: bool,
}

/// An engine's way of making a particle's quads.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ParticleModel {
    /// Each particle's random numbers follow from those of the one before, and colours are bytes.
    Doom3,
    /// Each particle has a seed of its own, colours become bytes last, and `deform particle2`
    /// numbers its particles through all triangles.
    DarkMod,
}

/// An engine's way of making a map's entities.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum EntityModel {
    /// Each entity stands alone, and only a light with a shadow model is confined by portals.
    Doom3,
    /// Entities have attachments, lights may be volumetric, portals confine every light that casts
    /// shadows, and the portal sky turns.
    DarkMod,
}

/// How operators of one rank group.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Grouping {
    /// Four ranks, each from the right: `10 - 3 - 2` is 9.
    Right,
    /// Six ranks as in C, each from the left: `10 - 3 - 2` is 5.
    Left,
}

/// What starts a group of stages that are lit together.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum StageGroups {
    /// Each bump stage, if the very first stage is one.
    AtBump,
    /// A kind of lit stage that the group already has, or `interactionSeparator`.
    AtRepeat,
}

/// The language of a stage's programs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ProgramLanguage {
    /// ARB assembly, in the file of that name in `glprogs/`.
    Arb,
    /// GLSL. The name loses its extension, and stands for a `.vs` and a `.fs` file in `glprogs/`.
    Glsl,
    /// BFG's shaders, which ship compiled into the game.
    RenderProgs,
}

/// Which videos an engine plays.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct VideoRules {
    /// Whether a file of any other format is an error.
    pub plays_only_roq: bool,
    /// The extension that is tried if the file is missing.
    pub fallback: Option<&'static str>,
}

const ID_DDS: DdsRules = DdsRules {
    layout: DdsLayout::Folder(4),
    preference: DdsPreference::BelowUltra,
    formats: &[Dxt1, Dxt3, Dxt5, Rxgb],
    serves_as_operand: false,
};

const ID_IMAGES: ImageRules = ImageRules {
    extensions: &["tga", "jpg"],
    always_falls_back: false,
    ignores_written_extension: false,
    has_default_alias: true,
    resizes: true,
    reads_every_tga: false,
    has_cube_functions: false,
    has_rmao: false,
    stores_by_use: false,
    normal_x: NormalX::Alpha,
    has_two_channel_normals: false,
    paints_borders: true,
    rounds_mips: false,
    dds: Some(ID_DDS),
    bimage: None,
};

#[rustfmt::skip]
const ID_FOLDERS: &[&str] = &[
    "textures/base_", "textures/alphalabs/", "textures/cave", "textures/common", "textures/cpu/",
    "textures/decals/", "textures/editor/", "textures/enpro/", "textures/glass/", "textures/hell/",
    "textures/lab", "textures/mcity/", "textures/morgue/", "textures/object/", "textures/outside/",
    "textures/particles/", "textures/recycle_", "textures/rock/", "textures/sfx/",
    "textures/skies/", "textures/smf/", "textures/stone/", "textures/washroom/",
    "textures/stroyent/", "textures/terminal/", "textures/medlabs/", "textures/mptextures/",
    "models/characters/", "models/gibs/", "models/items/", "models/mapobjects/", "models/md5/",
    "models/monsters/", "models/particles/", "models/vehicles/", "models/weapons/",
    "skins/characters/", "skins/models/", "skins/monsters/", "guis/assets/", "gfx/",
];

#[rustfmt::skip]
const DARK_MOD_FOLDERS: &[&str] = &[
    "textures/darkmod/", "textures/common/", "textures/editor/", "textures/particles/",
    "textures/decals/", "textures/glass/", "textures/sfx/", "textures/smf/", "textures/water_source/",
    "models/darkmod/", "models/md5/", "models/weapons/", "guis/assets/", "guis/readables/",
];

/// What id licensed. Each engine below says how it departs from this.
const ID_TECH_4: Rules = Rules {
    title: "id Tech 4",
    base_folder: "base",
    missions_folder: None,
    stock_folders: ID_FOLDERS,
    grouping: Grouping::Right,
    guards_division: false,
    skips_byte_after_comment: true,
    stage_groups: StageGroups::AtBump,
    has_frob_highlight: false,
    splits_alpha_test: false,
    warns_of_leftover_alpha: false,
    has_guides: false,
    reads_material_subfolders: false,
    mod_declarations_win: false,
    skips_binary_archives: false,
    has_containers: false,
    has_strict_obj: false,
    images: ID_IMAGES,
    programs: ProgramLanguage::Arb,
    has_glsl_keyword: false,
    particles: ParticleRules {
        model: ParticleModel::Doom3,
        can_soften: false,
    },
    guis: GuiRules::ID_TECH_4,
    entities: EntityModel::Doom3,
    lighting: LightingModel::Doom3,
    player_view: None,
    videos: VideoRules {
        plays_only_roq: true,
        fallback: None,
    },
};

const DOOM_3: Rules = Rules {
    title: "Doom 3",
    particles: ParticleRules {
        can_soften: true,
        ..ID_TECH_4.particles
    },
    skips_binary_archives: true,
    images: ImageRules {
        dds: Some(DdsRules {
            formats: &[Dxt1, Dxt3, Dxt5, Rxgb, Bc7],
            ..ID_DDS
        }),
        ..ID_IMAGES
    },
    ..ID_TECH_4
};

const DARK_MOD: Rules = Rules {
    title: "The Dark Mod",
    base_folder: "darkmod",
    missions_folder: Some("fms"),
    stock_folders: DARK_MOD_FOLDERS,
    grouping: Grouping::Left,
    guards_division: true,
    skips_byte_after_comment: false,
    stage_groups: StageGroups::AtRepeat,
    has_frob_highlight: true,
    warns_of_leftover_alpha: true,
    mod_declarations_win: true,
    has_strict_obj: true,
    particles: ParticleRules {
        model: ParticleModel::DarkMod,
        can_soften: true,
    },
    images: ImageRules {
        extensions: &["tga", "jpg", "png", "bmp"],
        always_falls_back: true,
        ignores_written_extension: false,
        has_default_alias: false,
        resizes: false,
        reads_every_tga: true,
        has_cube_functions: true,
        has_rmao: false,
        stores_by_use: false,
        normal_x: NormalX::Red,
        has_two_channel_normals: true,
        paints_borders: false,
        rounds_mips: true,
        dds: Some(DdsRules {
            layout: DdsLayout::Folder(usize::MAX),
            preference: DdsPreference::Always,
            formats: &[Dxt1, Dxt3, Dxt5, Rxgb, Ati1, Ati2],
            serves_as_operand: true,
        }),
        bimage: None,
    },
    programs: ProgramLanguage::Glsl,
    guis: GuiRules::DARK_MOD,
    entities: EntityModel::DarkMod,
    lighting: LightingModel::DarkMod,
    player_view: Some(PlayerView {
        gamma: 1.2,
        sharpen: 0.5,
        ambient: [0.05, 0.05, 0.06],
    }),
    videos: VideoRules {
        plays_only_roq: false,
        fallback: None,
    },
    ..ID_TECH_4
};

const BFG: Rules = Rules {
    title: "Doom 3 BFG",
    splits_alpha_test: true,
    has_containers: true,
    images: ImageRules {
        resizes: false,
        normal_x: NormalX::Red,
        dds: None,
        bimage: Some(BimageTrust::WithContainers),
        ..ID_IMAGES
    },
    programs: ProgramLanguage::RenderProgs,
    guis: GuiRules::BFG,
    videos: VideoRules {
        plays_only_roq: false,
        fallback: Some("bik"),
    },
    ..ID_TECH_4
};

const RBDOOM: Rules = Rules {
    title: "RBDOOM-3-BFG",
    images: ImageRules {
        extensions: &["tga", "png", "jpg", "exr", "hdr"],
        ignores_written_extension: true,
        bimage: Some(BimageTrust::Checked),
        always_falls_back: true,
        has_rmao: true,
        stores_by_use: true,
        has_two_channel_normals: true,
        paints_borders: false,
        ..BFG.images
    },
    lighting: LightingModel::RbDoom,
    ..BFG
};

const QUAKE_4: Rules = Rules {
    title: "Quake 4",
    base_folder: "q4base",
    has_guides: true,
    has_glsl_keyword: true,
    reads_material_subfolders: true,
    guis: GuiRules::QUAKE_4,
    images: ImageRules {
        dds: Some(DdsRules {
            layout: DdsLayout::BesideSource,
            preference: DdsPreference::WithoutSources,
            serves_as_operand: true,
            ..ID_DDS
        }),
        ..ID_IMAGES
    },
    ..ID_TECH_4
};

const PREY: Rules = Rules {
    title: "Prey",
    guis: GuiRules::PREY,
    ..ID_TECH_4
};

impl Dialect {
    /// The engine's row of rules.
    pub const fn rules(self) -> &'static Rules {
        match self {
            Self::Doom3 => &DOOM_3,
            Self::DarkMod => &DARK_MOD,
            Self::Bfg => &BFG,
            Self::RbDoom => &RBDOOM,
            Self::Quake4 => &QUAKE_4,
            Self::Prey => &PREY,
        }
    }
}
