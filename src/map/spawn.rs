//! Makes a level's entities, as the game does when a map starts.

use std::collections::VecDeque;
use std::sync::Arc;

use foldhash::{HashMap, HashSet};
use glam::{Mat3, Mat4, Vec3};

use super::attachments::Attachment;
use super::classes::{Lineage, SpawnClass};
use super::game::Game;
use super::looks::{Dress, Shown};
use super::map_file::MapFile;
use super::omissions::{Omission, Omissions};
use super::proc_file::ProcFile;
use super::spawn_args::{SpawnArgs, is_set, placed};
use super::surfaces::BuiltGeometry;
use super::{Areas, Entity, Geometry, Level, Look, PlacedModel, Start};
use crate::decl::Keys;
use crate::diagnostic::Findings;
use crate::dialect::EntityModel;
use crate::expr::DEFAULT_PARMS;
use crate::gui::GuiState;
use crate::mesh::{Aabb, ModelSurface};
use crate::{limits, names};

/// How far the player's eye is above the floor (`pm_normalviewheight`).
const EYE_HEIGHT: f32 = 68.0;
/// How much of an open door stays in sight, unless it has a `lip`.
const DOOR_LIP: f32 = 8.0;
/// The engine grows the bounds of what it collides with by this (`CM_BOX_EPSILON`).
const BOUNDS_MARGIN: f32 = 1.0;
/// How near an `idFuncPortal` has to be to its portal.
const PORTAL_REACH: f32 = 32.0;

/// Where a level's brushes and patches come from.
#[derive(Clone, Copy)]
pub(crate) enum Solids<'a> {
    Compiled(&'a ProcFile),
    Built(&'a BuiltGeometry),
}

/// The level of a `.map`. Its path is left empty.
pub(crate) fn spawn(map: &MapFile, solids: Solids<'_>, game: &mut dyn Game) -> Level {
    let mut spawner = Spawner::new(map, solids, game);
    for (index, entity) in map.entities.iter().enumerate().skip(1) {
        spawner.spawn(index, &entity.keys, 0);
    }
    while let Some(attachment) = spawner.attachments.pop_front() {
        spawner.spawn(attachment.entity, &attachment.keys, attachment.depth);
    }
    // The engine draws the last entity first, and the world last.
    spawner.level.models.reverse();
    spawner.place_world();

    let mut level = spawner.level;
    level.areas = spawner.areas.map(Arc::new);
    level.diagnostics.extend(spawner.findings);
    level.diagnostics.extend(spawner.omissions.findings());
    level
}

/// One entity that is being made.
#[derive(Clone, Copy)]
pub(super) struct Spawning<'a> {
    /// Its index in the level.
    pub entity: usize,
    pub class: SpawnClass,
    pub args: SpawnArgs<'a>,
}

pub(super) struct Spawner<'a> {
    pub map: &'a MapFile,
    pub solids: Solids<'a>,
    pub game: &'a mut dyn Game,
    pub level: Level,
    pub findings: Findings,
    pub reported_models: HashSet<String>,
    pub attachments: VecDeque<Attachment>,
    pub attachment_count: usize,
    pub surface_count: usize,
    /// See [`limits::MAP_KEY_BYTES`].
    pub key_bytes: usize,
    pub is_dark_mod: bool,
    areas: Option<Areas>,
    portal_bounds: Vec<Aabb>,
    /// Whether the start that was found is the single player's.
    has_own_start: bool,
    lacks_base: bool,
    inlines_all_statics: bool,
    lineages: HashMap<String, Arc<Lineage>>,
    omissions: Omissions,
}

impl<'a> Spawner<'a> {
    fn new(map: &'a MapFile, solids: Solids<'a>, game: &'a mut dyn Game) -> Self {
        let entities = map.entities.iter().map(|entity| Entity {
            name: entity.name().to_owned(),
            class: entity.class().to_owned(),
            place: map.source.at(entity.span),
        });
        let mut level = Level {
            is_whole: map.is_whole,
            diagnostics: map.errors.clone(),
            entities: entities.collect(),
            ..Level::default()
        };
        let mut areas = None;
        match solids {
            Solids::Compiled(proc) => areas.clone_from(&proc.areas),
            Solids::Built(built) => {
                level.geometry = Geometry::Source;
                level.diagnostics.extend_from_slice(&built.findings);
            }
        }
        let portals = areas.iter().flat_map(|areas| &areas.portals);
        let bounds = portals.map(|portal| Aabb::around(portal.points.iter().copied()));
        Self {
            map,
            solids,
            level,
            findings: Findings::default(),
            reported_models: HashSet::default(),
            attachments: VecDeque::new(),
            attachment_count: 0,
            surface_count: 0,
            key_bytes: 0,
            is_dark_mod: game.dialect().rules().entities == EntityModel::DarkMod,
            portal_bounds: bounds.collect(),
            areas,
            has_own_start: false,
            lacks_base: game.entity_def("worldspawn").is_none(),
            inlines_all_statics: map.world_key("inlineallstatics").is_some_and(is_set),
            lineages: HashMap::default(),
            omissions: Omissions::default(),
            game,
        }
    }

    pub fn omit(&mut self, kind: Omission, name: &str, entity: usize) {
        let place = &self.level.entities[entity].place;
        self.omissions.add(kind, name, place);
    }

    /// Whether the level has reached a limit, which is then reported.
    pub fn is_full(&mut self, entity: usize) -> bool {
        let kind = if self.surface_count > limits::MAP_SURFACES {
            Omission::ManySurfaces
        } else if self.key_bytes > limits::MAP_KEY_BYTES {
            Omission::LongKeys
        } else {
            return false;
        };
        self.omit(kind, "", entity);
        true
    }

    pub fn lineage(&mut self, class: &str, entity: usize) -> Arc<Lineage> {
        if let Some(known) = self.lineages.get(class) {
            return Arc::clone(known);
        }
        let lineage = Arc::new(Lineage::of(class, self.game));
        let definitions = lineage.definitions.iter();
        self.findings
            .extend(definitions.filter_map(|definition| definition.error.clone()));
        if lineage.is_cut_short {
            self.omit(Omission::LongLineage, class, entity);
        }
        self.lineages.insert(class.to_owned(), Arc::clone(&lineage));
        lineage
    }

    /// What an entity is, or `None` if the game does not make it.
    fn class(&mut self, entity: usize, lineage: &Lineage, args: SpawnArgs) -> Option<SpawnClass> {
        // The skill is the middle one.
        let is_left_out = if self.is_dark_mod {
            args.flag("diff_1_nospawn")
        } else {
            args.flag("not_medium")
        };
        if is_left_out {
            return None;
        }
        if let Some(spawn_class) = args.name("spawnclass") {
            return Some(SpawnClass::named(spawn_class));
        }
        if self.lacks_base
            && let Some(undeclared) = lineage.undeclared.first()
        {
            self.omit(Omission::AssumedClass, undeclared, entity);
            return SpawnClass::guess(&lineage.undeclared, args);
        }
        let name = args.own.get("classname").unwrap_or_default();
        if !name.eq_ignore_ascii_case("func_group") {
            self.omit(Omission::UnknownClass, name, entity);
        }
        None
    }

    /// `depth` says how many entities it hangs from.
    fn spawn(&mut self, entity: usize, own: &Keys, depth: usize) {
        let class_name = own.get("classname").unwrap_or_default();
        let lineage = self.lineage(class_name, entity);
        let inherited = &lineage.definitions;
        let args = SpawnArgs { own, inherited };
        self.key_bytes = self.key_bytes.saturating_add(args.byte_count());
        if self.is_full(entity) {
            return;
        }
        let Some(class) = self.class(entity, &lineage, args) else {
            return;
        };
        let lists: &[&str] = if self.is_dark_mod {
            &["gui_parm", "def_attach", "attach_pos_name", "set "]
        } else {
            &["gui_parm"]
        };
        if let Some(prefix) = args.overlong_list(lists) {
            self.omit(Omission::LongList, prefix.trim_end(), entity);
        }
        let spawning = Spawning {
            entity,
            class,
            args,
        };
        let mut light = None;
        match class {
            SpawnClass::Light | SpawnClass::Lamp | SpawnClass::Ambient => {
                light = self.place_light(spawning);
            }
            SpawnClass::Portal if args.flag("start_on") => {
                self.shut_portal(Aabb::around([args.origin()]).grown(PORTAL_REACH));
            }
            SpawnClass::PlayerStart => self.note_start(class_name, args),
            SpawnClass::PortalSky if self.is_dark_mod => {
                self.level.sky = Some(placed(args.axes(), args.origin()));
            }
            SpawnClass::PortalSky => self.level.sky = Some(Mat4::from_translation(args.origin())),
            _ => {}
        }
        self.place_model(spawning, light);
        if self.is_dark_mod {
            self.attach(spawning, depth + 1);
        }
    }

    fn note_start(&mut self, class: &str, args: SpawnArgs<'_>) {
        let is_own = class.eq_ignore_ascii_case("info_player_start");
        if self.level.start.is_none() || (is_own && !self.has_own_start) {
            self.has_own_start = is_own;
            self.level.start = Some(Start {
                eye: args.origin() + Vec3::Z * EYE_HEIGHT,
                yaw: args.axes().x_axis.truncate().to_angle().to_degrees(),
            });
        }
    }

    /// Shuts the first portal whose bounds touch these, as `idRenderWorld::FindPortal` finds it.
    fn shut_portal(&mut self, bounds: Aabb) {
        let mut all = self.portal_bounds.iter();
        if let Some(index) = all.position(|portal| portal.touches(bounds))
            && let Some(areas) = &mut self.areas
        {
            areas.portals[index].is_shut = true;
        }
    }

    fn place_model(&mut self, spawning: Spawning<'_>, light: Option<usize>) {
        let Spawning { class, args, .. } = spawning;
        let is_inline = args.flag("inline") || self.inlines_all_statics;
        if class == SpawnClass::Static && is_inline {
            self.place_inlined(spawning);
            return;
        }
        if args.flag("hide") || (class == SpawnClass::Emitter && args.flag("start_off")) {
            return;
        }
        let Some(Shown {
            look,
            offset,
            bounds,
        }) = self.look(spawning)
        else {
            return;
        };
        let mut transform = placed(args.axes(), args.origin());
        if class == SpawnClass::Door {
            transform = self.place_door(args, bounds);
        }
        let Some(look) = look else {
            return;
        };
        let casts_shadows = !args.flag("noshadows") && class != SpawnClass::Lamp;
        let mut parms = args.parms(DEFAULT_PARMS.len());
        if light.is_some() && args.flag("start_off") {
            parms[..3].fill(0.0);
        }
        self.level.models.push(PlacedModel {
            parms,
            casts_shadows,
            lights_back_faces: !casts_shadows || args.flag("noselfshadows"),
            colored_by_light: light,
            guis: ["gui", "gui2", "gui3"].map(|key| args.name(key).map(str::to_owned)),
            gui_state: gui_state(args),
            ..plain(
                spawning.entity,
                look,
                transform * Mat4::from_translation(offset),
            )
        });
    }

    /// Where a door with these bounds stands (`idDoor::Spawn`). One that is shut shuts its portal.
    fn place_door(&mut self, args: SpawnArgs<'_>, bounds: Aabb) -> Mat4 {
        const UP: f32 = -1.0;
        const DOWN: f32 = -2.0;

        let (heading, axes) = match args.number("movedir") {
            Some(heading) => (heading, args.axes()),
            None => (args.number("angle").unwrap_or(0.0), Mat3::IDENTITY),
        };
        let shut = placed(axes, args.origin());
        let bounds = bounds.transformed(&shut).grown(BOUNDS_MARGIN);
        if !args.flag("start_open") {
            self.shut_portal(bounds);
            return shut;
        }
        let direction = match heading {
            UP => Vec3::Z,
            DOWN => Vec3::NEG_Z,
            yaw => glam::Vec2::from_angle(yaw.to_radians()).extend(0.0),
        };
        let lip = args.number("lip").unwrap_or(DOOR_LIP);
        let distance = direction.abs().dot(bounds.max - bounds.min) - lip;
        placed(axes, args.origin() + direction * distance)
    }

    /// `dmap` copies the model file of an inline `func_static` into the world, without its skin and
    /// its parms.
    fn place_inlined(&mut self, spawning: Spawning<'_>) {
        let Spawning { entity, args, .. } = spawning;
        let is_copied = self.level.entities[entity]
            .class
            .eq_ignore_ascii_case("func_static");
        if is_copied
            && matches!(self.solids, Solids::Built(_))
            && let Some(path) = args.own.get("model")
            && crate::files::extension(path).is_some()
            && let Some(surfaces) = self.model_file(path, entity)
            && let Some(look) = self.dressed(&surfaces, &Dress::Own, entity)
        {
            let transform = placed(args.axes(), args.origin());
            self.level.models.push(plain(entity, look, transform));
        }
    }

    fn place_world(&mut self) {
        match self.solids {
            Solids::Compiled(proc) => {
                let count = self.areas.as_ref().map(|areas| areas.count);
                for area in 0..count.unwrap_or(1) {
                    if let Some(surfaces) = proc.models.get(&format!("_area{area}")) {
                        self.place_world_part(surfaces, count.map(|_| area));
                    }
                }
            }
            Solids::Built(built) => {
                for cell in &built.cells {
                    self.place_world_part(cell, None);
                }
                // This names those that were taken for an editor's, whose faces are gone.
                for name in built.materials() {
                    self.material(name, 0);
                }
            }
        }
    }

    fn place_world_part(&mut self, surfaces: &[ModelSurface], area: Option<usize>) {
        if let Some(look) = self.dressed(surfaces, &Dress::Own, 0) {
            let model = plain(0, look, Mat4::IDENTITY);
            self.level.models.push(PlacedModel { area, ..model });
        }
    }
}

/// A model of an entity that has no keys.
fn plain(entity: usize, look: Look, transform: Mat4) -> PlacedModel {
    PlacedModel {
        entity,
        look,
        transform,
        parms: DEFAULT_PARMS,
        area: None,
        casts_shadows: true,
        lights_back_faces: false,
        colored_by_light: None,
        guis: Default::default(),
        gui_state: GuiState::default(),
    }
}

/// The game's fonts show each byte of a value as a character of Latin-1.
fn gui_state(args: SpawnArgs<'_>) -> GuiState {
    let latin_1 = |value| String::from_iter(names::to_bytes(value).iter().map(|&b| char::from(b)));
    let parms = args.starting("gui_parm").into_iter();
    parms.map(|(key, value)| (key, latin_1(value))).collect()
}
