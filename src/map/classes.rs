//! What kind of entity a class makes: by its definitions, or by a guess if the base game is absent.

use std::sync::Arc;

use super::game::Game;
use super::spawn_args::SpawnArgs;
use crate::decl::EntityDef;
use crate::limits;

/// The engine's spawn classes, as far as they differ when a map starts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum SpawnClass {
    Static,
    Light,
    /// A guess: a light that may stand within a model of its own.
    Lamp,
    /// A guess: the light that reaches all of a mission.
    Ambient,
    Animated,
    Door,
    Portal,
    Emitter,
    PlayerStart,
    PortalSky,
    Other,
}

/// A class that every base game declares.
struct BasicClass {
    name: &'static str,
    /// The value of its `spawnclass`.
    engine_name: &'static str,
    spawn_class: SpawnClass,
}

const fn basic(
    name: &'static str,
    engine_name: &'static str,
    spawn_class: SpawnClass,
) -> BasicClass {
    BasicClass {
        name,
        engine_name,
        spawn_class,
    }
}

#[rustfmt::skip]
const BASIC: [BasicClass; 8] = [
    basic("func_static", "idStaticEntity", SpawnClass::Static),
    basic("light", "idLight", SpawnClass::Light),
    basic("func_door", "idDoor", SpawnClass::Door),
    basic("func_portal", "idFuncPortal", SpawnClass::Portal),
    basic("func_emitter", "idFuncEmitter", SpawnClass::Emitter),
    basic("info_player_start", "idPlayerStart", SpawnClass::PlayerStart),
    basic("info_player_deathmatch", "idPlayerStart", SpawnClass::PlayerStart),
    basic("info_portalsky", "idPortalSky", SpawnClass::PortalSky),
];

/// Whether every game has the class of this name, or else its editor does.
pub(crate) fn is_basic_class(name: &str) -> bool {
    matches!(name, "worldspawn" | "func_group") || BASIC.iter().any(|basic| basic.name == name)
}

/// How the names of the spawn classes start that can show a `model` declaration.
const ANIMATED: [&str; 4] = ["idAnimated", "idAI", "idAFEntity_", "idActor"];

/// Words in the name of a class that gives light.
const LAMP_WORDS: [&str; 6] = ["light", "lamp", "streetlamp", "torch", "candle", "lit"];

impl SpawnClass {
    pub fn named(spawn_class: &str) -> Self {
        if ANIMATED.iter().any(|start| spawn_class.starts_with(start)) {
            return Self::Animated;
        }
        let row = BASIC.iter().find(|basic| basic.engine_name == spawn_class);
        row.map_or(Self::Other, |basic| basic.spawn_class)
    }

    /// What an entity most likely is, whose class or ancestors by these names are not declared.
    pub fn guess(undeclared: &[String], args: SpawnArgs<'_>) -> Option<Self> {
        for name in undeclared {
            if let Some(basic) = BASIC.iter().find(|basic| basic.name == name) {
                return Some(basic.spawn_class);
            }
        }
        let name = undeclared.first()?;
        // Only editors know groups.
        if name == "func_group" {
            return None;
        }
        let words = || name.split(|character: char| !character.is_ascii_alphabetic());
        if words().any(|word| word == "ambient") && args.get("light_radius").is_some() {
            return Some(Self::Ambient);
        }
        let is_lamp = words().any(|word| LAMP_WORDS.contains(&word))
            && !words().any(|word| word == "unlit")
            && !args.flag("extinguished");
        Some(if is_lamp { Self::Lamp } else { Self::Animated })
    }
}

/// A class with all that it inherits from.
#[derive(Debug, Default)]
pub(super) struct Lineage {
    /// The class and its ancestors, in the order that they are asked for a key.
    pub definitions: Vec<Arc<EntityDef>>,
    /// The names among them that nothing declares, in lower case.
    pub undeclared: Vec<String>,
    /// Whether there are more than [`limits::ANCESTORS`].
    pub is_cut_short: bool,
}

impl Lineage {
    pub fn of(class: &str, game: &mut dyn Game) -> Self {
        let mut lineage = Self::default();
        lineage.add(class, game, &mut 0);
        lineage
    }

    fn add(&mut self, class: &str, game: &mut dyn Game, asked: &mut usize) {
        *asked += 1;
        let Some(definition) = game.entity_def(class) else {
            self.undeclared.push(class.to_ascii_lowercase());
            return;
        };
        let mut known = self.definitions.iter();
        if known.any(|other| Arc::ptr_eq(other, &definition)) {
            return;
        }
        self.definitions.push(Arc::clone(&definition));
        for parent in &definition.parents {
            if *asked > limits::ANCESTORS {
                self.is_cut_short = true;
                return;
            }
            self.add(parent, game, asked);
        }
    }
}
