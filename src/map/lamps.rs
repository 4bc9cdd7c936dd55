//! The light of an entity, as `idGameEdit::ParseSpawnArgsToRenderLight` reads it.

use glam::Vec3;

use super::classes::SpawnClass;
use super::game::MaterialFacts;
use super::omissions::Omission;
use super::spawn::{Solids, Spawner, Spawning};
use super::spawn_args::{SpawnArgs, placed};
use super::{LightShape, PlacedLight};

/// The radius of a light that names none.
const DEFAULT_RADIUS: f32 = 300.0;
/// How many parms a light reads from its keys.
const LIGHT_PARMS: usize = 8;
/// The Dark Mod's `volumetric_dust`, unless it is given.
const DEFAULT_DUST: f32 = 0.002;
/// The material of a light that names none, if it is declared.
const DEFAULT_MATERIAL: &str = "lights/squarelight1";

/// What stands in for a light's material. It fades towards its edges as the games' own do, or
/// lights that overlap would add up to white.
const STAND_IN: &str = "_studio/lamp";
/// The brightness of a guessed lamp with no radius. Most such are flames, which reach less far than
/// [`DEFAULT_RADIUS`].
const FLAME_LEVEL: f32 = 0.45;
/// The brightness of a guessed ambient light.
const AMBIENT_LEVEL: f32 = 0.1;

/// The brightness of a light whose colour would come from a class that is absent.
fn guessed_level(Spawning { class, args, .. }: Spawning<'_>) -> Option<f32> {
    match class {
        _ if args.get("_color").is_some() => None,
        SpawnClass::Lamp if args.get("light_radius").is_none() => Some(FLAME_LEVEL),
        SpawnClass::Ambient => Some(AMBIENT_LEVEL),
        _ => None,
    }
}

/// `None` if it has only some of the keys of a projected light.
fn shape(args: SpawnArgs<'_>, is_sky: bool) -> Option<LightShape> {
    let target = args.vector("light_target");
    match (target, args.vector("light_right"), args.vector("light_up")) {
        (Some(target), Some(right), Some(up)) => Some(LightShape::Projected {
            target,
            right,
            up,
            start: args.vector("light_start").unwrap_or_default(),
            end: args.vector("light_end").unwrap_or(target),
        }),
        (None, None, None) => {
            let radius = Vec3::splat(args.number("light").unwrap_or(DEFAULT_RADIUS));
            Some(LightShape::Point {
                radius: args.vector("light_radius").unwrap_or(radius),
                center: args.vector("light_center").unwrap_or_default(),
                parallel: is_sky || args.flag("parallel"),
            })
        }
        _ => None,
    }
}

impl Spawner<'_> {
    /// Adds an entity's light, and gives its index.
    pub fn place_light(&mut self, spawning: Spawning<'_>) -> Option<usize> {
        let Spawning { entity, args, .. } = spawning;
        let name = args.get("name").unwrap_or_default();
        let is_sky = self.is_dark_mod && args.flag("parallelsky");
        let Some(shape) = shape(args, is_sky) else {
            self.omit(Omission::BrokenLight, name, entity);
            return None;
        };
        let material = self.light_material(spawning, shape)?;
        let axes = args.matrix("light_rotation").unwrap_or_else(|| args.axes());
        let origin = args.vector("light_origin").unwrap_or_else(|| args.origin());

        let mut parms = args.parms(LIGHT_PARMS);
        if let Some(level) = guessed_level(spawning) {
            parms[..3].fill(level);
        }
        if args.flag("start_off") || args.flag("hide") {
            parms[..3].fill(0.0);
        }
        let mut volumetric_dust = 0.0;
        if self.is_dark_mod && args.flag("volumetric_light") {
            volumetric_dust = args.number("volumetric_dust").unwrap_or(DEFAULT_DUST);
        }
        let shadows = !args.flag("noshadows");
        let may_be_confined = match self.solids {
            Solids::Compiled(_) if self.is_dark_mod => shadows && !is_sky,
            Solids::Compiled(proc) => proc.has_shadow_model(name),
            Solids::Built(_) => false,
        };
        self.level.lights.push(PlacedLight {
            entity,
            material: material.name.to_string(),
            transform: placed(axes, origin),
            shape,
            parms,
            shadows,
            volumetric_dust: volumetric_dust.max(0.0),
            is_confined: may_be_confined && material.light_casts_shadows,
        });
        Some(self.level.lights.len() - 1)
    }

    /// `None` for fog of a base game that is absent.
    fn light_material(&mut self, spawning: Spawning, shape: LightShape) -> Option<MaterialFacts> {
        let named = spawning.args.name("texture");
        if named.is_none() && spawning.class == SpawnClass::Ambient {
            return Some(self.ambient_stand_in());
        }
        let material = self.game.material(named.unwrap_or(DEFAULT_MATERIAL));
        if material.is_declared {
            return Some(material);
        }
        let lacks_base = self.game.is_preview_without_base();
        if named.is_some() {
            if !lacks_base || self.game.has_image(&material.name) {
                return Some(material);
            }
            self.omit(Omission::AssumedLight, &material.name, spawning.entity);
            if material.name.contains("fog") {
                return None;
            }
            if material.name.contains("ambient") {
                return Some(self.ambient_stand_in());
            }
        }
        let default = self.game.material(match shape {
            LightShape::Point { .. } => "lights/defaultPointLight",
            LightShape::Projected { .. } => "lights/defaultProjectedLight",
        });
        if !(lacks_base && default.is_supplied) {
            return Some(default);
        }
        if named.is_none() {
            self.omit(Omission::AssumedLight, &default.name, spawning.entity);
        }
        Some(self.game.material(STAND_IN))
    }

    fn ambient_stand_in(&mut self) -> MaterialFacts {
        self.game.material(if self.is_dark_mod {
            "_studio/ambient_world"
        } else {
            "_studio/ambient"
        })
    }
}
