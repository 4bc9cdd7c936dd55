//! Files in the first version of each format, which every later release has to open whole.

use crate::support::*;

/// Every key of format 1, and every material of its studio.
const SCENE: &str = r#"
size = [64, 48]
time = 1.5
globals = [1.0, 2.0]
sound = 0.5
clear = [0.1, 0.2, 0.3]
show = "final"
gamma = 1.25
brightness = 1.5
anisotropy = 8
msaa = 4
camera = { position = [40.0, -200.0, 60.0], target = [0.0, 0.0, 5.0], up = [0.0, 0.0, 1.0], fov = 45.0 }
second_camera = { position = [0.0, 90.0, 0.0] }

[[object]]
shape = "cube"
material = "_studio/clay"
position = [1.0, 2.0, 3.0]
rotation = [10.0, 20.0, 30.0]
scale = 0.5
tiling = 2.0
parms = [1.0, 0.5, 0.25]
vertex_color = [1.0, 0.0, 0.0]
hidden_stages = [0]

[[object]]
model = "models/a.obj"
skin = "paint"

[[object]]
mesh = "models/a.obj"
material = "_studio/panel"

[[object]]
shape = "room"
material = "_studio/floor"
scale = 8.0

[[object]]
shape = "quad"
material = "_studio/backdrop"

[[light]]
material = "_studio/lamp"
position = [40.0, -80.0, 90.0]
rotation = [0.0, 5.0, 0.0]
color = [1.0, 0.75, 0.5]
shadows = false
radius = [300.0, 200.0, 400.0]
center = [0.0, 0.0, 10.0]
parallel = true

[[light]]
parms = [0.5, 0.5, 0.5]
target = [0.0, 0.0, -100.0]
right = [50.0, 0.0, 0.0]
up = [0.0, 50.0, 0.0]
start = [0.0, 0.0, -8.0]
end = [0.0, 0.0, -200.0]
"#;

/// Whether every value of `stored` is in `kept` too.
fn holds(kept: &toml::Value, stored: &toml::Value) -> bool {
    use toml::Value::{Array, Float, Table};
    match (kept, stored) {
        (Table(kept), Table(stored)) => stored
            .iter()
            .all(|(key, value)| kept.get(key).is_some_and(|it| holds(it, value))),
        (Array(kept), Array(stored)) => {
            kept.len() == stored.len() && kept.iter().zip(stored).all(|(a, b)| holds(a, b))
        }
        (Float(kept), Float(stored)) => *kept as f32 == *stored as f32,
        _ => kept == stored,
    }
}

#[test]
fn a_scene_file_keeps_every_key_and_finds_its_studio() {
    let written = idmtr::scene::Scene::parse(SCENE)
        .unwrap()
        .to_toml()
        .unwrap();
    let [kept, stored] = [&written, SCENE].map(|text| toml::from_str(text).unwrap());
    assert!(holds(&kept, &stored), "{written}");

    let game = folder(&[
        ("scene.toml", SCENE.as_bytes()),
        ("materials/a.mtr", b"skin paint { * _studio/paint }"),
        ("models/a.obj", b"v 0 0 0\nv 9 0 0\nv 0 9 0\nf 1 2 3"),
    ]);
    run_in(&game, "render --scene scene.toml -o a.png")
        .is(0, &[])
        .lacks("error");
    let drawn = picture(&game.path().join("a.png"));
    assert_eq!((drawn.width(), drawn.height()), (64, 48));
}

#[test]
fn a_configuration_gives_its_bases_dialect_and_levels() {
    for base in ["\"../core\"", "[\"../core\"]"] {
        let config =
            format!("base = {base}\ndialect = \"doom3\"\n\n[lints]\ngrouping = \"deny\"\n");
        let parent = folder(&[
            ("core/materials/core.mtr", b"table t { { 0, 1 } }"),
            ("m/idmtr.toml", config.as_bytes()),
            ("m/darkmod.txt", b""),
            (
                "m/materials/a.mtr",
                b"a { { map _white\nrgb 1 - t[time] - 0.5 } }",
            ),
        ]);
        run_in(&parent, "check m").is(1, &["error[grouping]", "1 error"]);
    }
}
