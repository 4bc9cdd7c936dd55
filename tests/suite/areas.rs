//! A map as a world: what its portals cull, its sky, and loading only what is seen.

use idmtr::files::Memory;
use idmtr::frame::{Output, Plan};
use idmtr::glam::Vec3;
use idmtr::gpu::Fusion;
use idmtr::scene::{Scene, SceneAssets, SceneCamera};
use idmtr::{Dialect, Library};

use crate::support::*;

const MATERIALS: &str = "
    wall { diffusemap _white }
    far_wall { diffusemap _white }
    red { { map _white\n color 1, 0, 0, 1 } }
    textures/smf/portal_sky { sort portalSky\n forceOpaque\n { map _currentRender\n screen } }
    lamp { lightFalloffImage _white\n { map _white } }";

const CLASSES: &str = r#"
    entityDef worldspawn { "spawnclass" "idWorldspawn" }
    entityDef light { "spawnclass" "idLight" }
    entityDef info_portalsky { "spawnclass" "idPortalSky" }"#;

/// Room `n` runs from `100 n` to `100 n + 100` along X.
struct Row {
    /// For each room, the material of a wall that stands across its middle.
    walls: Vec<&'static str>,
    /// The portals between each room and the next, by the least Y of each. They are 10 wide.
    doorways: Vec<Vec<f32>>,
    more_entities: &'static str,
}

impl Row {
    /// Its doorways lie left and right in turn, so that one sees no further than the third room.
    fn winding(rooms: usize) -> Self {
        let doorway = |room: usize| vec![if room.is_multiple_of(2) { 20.0 } else { -30.0 }];
        let mut walls = vec!["wall"; 3];
        walls.resize(rooms, "far_wall");
        Self {
            walls,
            doorways: (0..rooms - 1).map(doorway).collect(),
            more_entities: "",
        }
    }

    fn proc(&self) -> String {
        let mut text = "mapProcFile003\n".to_owned();
        for (room, material) in self.walls.iter().enumerate() {
            let x = 100 * room + 50;
            let corners = [(40, 40), (-40, 40), (-40, -40), (40, -40)];
            let vertices = corners.map(|(y, z)| format!("( {x} {y} {z} {y} {z} -1 0 0 )"));
            let surface = format!(
                "{{ \"{material}\" 4 6 {} 0 1 2 0 2 3 }}",
                vertices.join(" ")
            );
            text += &format!("model {{ \"_area{room}\" 1 {surface} }}\n");
        }

        let portal_count: usize = self.doorways.iter().map(Vec::len).sum();
        text += &format!("interAreaPortals {{ {} {portal_count}\n", self.walls.len());
        for (room, doorways) in self.doorways.iter().enumerate() {
            let x = 100 * room + 100;
            for &y in doorways {
                let corners = [(y + 10.0, 20), (y, 20), (y, -20), (y + 10.0, -20)];
                let points = corners.map(|(y, z)| format!("( {x} {y} {z} )"));
                text += &format!("4 {room} {} {}\n", room + 1, points.join(" "));
            }
        }

        let last = self.walls.len() as i32 - 1;
        text += &format!("}}\nnodes {{ {last}\n");
        for room in 0..last {
            let beyond = if room + 1 == last {
                -1 - last
            } else {
                room + 1
            };
            text += &format!("( 1 0 0 {} ) {beyond} {}\n", -100 * (room + 1), -1 - room);
        }
        text + "}\n"
    }

    fn map(&self) -> String {
        let mut text = "Version 2\n{\n\"classname\" \"worldspawn\"\n}\n".to_owned();
        for room in 0..self.walls.len() {
            let x = 100 * room + 20;
            text += "{\n\"classname\" \"light\"\n\"texture\" \"lamp\"\n\"light\" \"60\"\n";
            text += &format!("\"origin\" \"{x} 0 0\"\n}}\n");
        }
        text + self.more_entities
    }

    fn game(&self, dialect: Dialect) -> Library {
        let files = Memory::from_iter([
            ("materials/a.mtr", MATERIALS.to_owned()),
            ("def/a.def", CLASSES.to_owned()),
            ("maps/row.map", self.map()),
            ("maps/row.proc", self.proc()),
        ]);
        Library::new(files, options(dialect).with_supply_missing(true))
    }
}

fn scene_from(x: f32) -> Scene {
    let mut scene = Scene::default().with_size([64, 64]);
    scene.map = Some("maps/row".into());
    scene.camera = Some(SceneCamera::new(Vec3::X * x, Vec3::X * 1000.0));
    scene
}

fn plan_of(assets: &SceneAssets, scene: &Scene) -> Plan {
    let frame = assets.frame(scene);
    Plan::new(&frame.to_world(), &frame.view, Output::new(scene.size))
}

fn names_seen(plan: &Plan) -> Vec<&str> {
    let seen = plan.materials_seen().iter();
    let mut names: Vec<_> = seen.map(|loaded| &*loaded.material.name).collect();
    names.sort_unstable();
    names
}

#[test]
fn rooms_out_of_sight_cost_no_draws_and_no_work() {
    let cost = |rooms| {
        let scene = scene_from(10.0);
        let library = Row::winding(rooms).game(Dialect::Doom3);
        let frame = SceneAssets::load(&scene, &library, "".as_ref())
            .unwrap()
            .frame(&scene);
        let world = frame.to_world();
        let plan = Plan::new(&world, &frame.view, Output::new(scene.size));
        assert_eq!(names_seen(&plan), ["wall"]);
        (plan.draw_count(), world.interactions_computed())
    };
    assert_eq!(cost(5), cost(500));
}

#[test]
fn a_web_of_portals_ends_with_every_area_seen() {
    // An eye in the doorways' plane passes each both ways, in every order.
    let mut row = Row::winding(4);
    row.doorways[0] = vec![0.0; 300];
    row.doorways[2].clear();
    let scene = scene_from(100.0);
    let assets = SceneAssets::load(&scene, &row.game(Dialect::Doom3), "".as_ref()).unwrap();
    assert_eq!(names_seen(&plan_of(&assets, &scene)), ["far_wall", "wall"]);
}

#[test]
fn outlines_stand_in_for_what_is_not_wanted() {
    let scene = scene_from(10.0);
    let library = Row::winding(5).game(Dialect::Doom3);
    let load = |is_wanted: &dyn Fn(&str) -> bool| {
        SceneAssets::load_some(&scene, &library, "".as_ref(), is_wanted).unwrap()
    };
    let outlined = plan_of(&load(&|_| false), &scene);
    assert_eq!(names_seen(&outlined), ["wall"]);
    assert!(outlined.materials_seen()[0].is_outline());

    let assets = load(&|name| name == "wall");
    let whole = plan_of(&assets, &scene);
    assert!(!whole.materials_seen()[0].is_outline());
    assert_eq!(whole.draw_count(), outlined.draw_count());
    let outlines = assets.materials().filter(|it| it.is_outline());
    assert_eq!(
        Vec::from_iter(outlines.map(|it| &*it.material.name)),
        ["far_wall"]
    );
}

#[test]
fn a_portal_sky_shows_the_view_from_its_entity() {
    let row = Row {
        walls: vec!["textures/smf/portal_sky", "red"],
        doorways: vec![Vec::new()],
        more_entities: "{\n\"classname\" \"info_portalsky\"\n\"origin\" \"140 0 0\"\n}\n",
    };
    for dialect in [Dialect::Doom3, Dialect::DarkMod] {
        let mut renderer = renderer(&GPU, Fusion::On);
        let scene = scene_from(10.0);
        let picture = draw(&GPU, &mut renderer, &row.game(dialect), &scene, "".as_ref());
        assert_eq!(picture.texel(32, 32)[..3], [255, 0, 0], "{dialect:?}");
    }
}
