//! Exports, read as another engine would: by `docs/export.md` alone.

use std::path::Path;
use std::process::Command;

use serde_json::{Value, json};

use crate::language::difference;
use crate::support::*;

fn number(value: &Value, registers: &[f32]) -> f32 {
    match value {
        Value::String(special) => special.parse().unwrap(),
        Value::Object(_) => registers[value["register"].as_u64().unwrap() as usize],
        plain => plain.as_f64().unwrap() as f32,
    }
}

fn lookup(table: &Value, index: f32) -> f32 {
    let values = items(&table["values"]);
    if values.len() < 2 {
        return 1.0;
    }
    let count = values.len() as f32;
    let mut position = index * count;
    if table["clamp"] == true {
        position = (index * (count - 1.0)).clamp(0.0, count - 1.0);
    } else if position < 0.0 {
        position += count * (-position / count).ceil();
    }
    let value = |index: usize| number(&values[index % values.len()], &[]);
    let here = value(position as usize);
    if table["snap"] == true {
        return here;
    }
    let next = value(position as usize + 1);
    here * (1.0 - position.fract()) + next * position.fract()
}

/// An input's value in one of the sets of `inputs.json`.
fn input(inputs: &Value, name: &str) -> f32 {
    let value = if let Some(index) = name.strip_prefix("parm") {
        &inputs["parms"][index.parse::<usize>().unwrap()]
    } else if let Some(index) = name.strip_prefix("global") {
        &inputs["globals"][index.parse::<usize>().unwrap()]
    } else {
        &inputs[name]
    };
    value.as_f64().unwrap_or(0.0) as f32
}

fn binary(op: &str, a: f32, b: f32) -> f32 {
    match op {
        "+" => a + b,
        "-" => a - b,
        "*" => a * b,
        "/" => a / b,
        "%" => (a as i32).checked_rem(b as i32).unwrap_or(0) as f32,
        "<" => f32::from(a < b),
        "<=" => f32::from(a <= b),
        ">" => f32::from(a > b),
        ">=" => f32::from(a >= b),
        "==" => f32::from(a == b),
        "!=" => f32::from(a != b),
        "&&" => f32::from(a != 0.0 && b != 0.0),
        "||" => f32::from(a != 0.0 || b != 0.0),
        "min" => a.min(b),
        "max" => a.max(b),
        other => panic!("unknown op {other}"),
    }
}

/// The registers of a material.
fn evaluate(export: &Value, material: &Value, inputs: &Value) -> Vec<f32> {
    let names = items(&export["inputs"]).iter();
    let mut registers: Vec<_> = names.map(|name| input(inputs, text(name))).collect();
    for op in items(&material["ops"]) {
        let a = number(&op["a"], &registers);
        let result = match text(&op["op"]) {
            "lookup" => lookup(&export["tables"][text(&op["table"])], a),
            "/" if op["by_zero"] == 0 && number(&op["b"], &registers) == 0.0 => 0.0,
            other => binary(other, a, number(&op["b"], &registers)),
        };
        registers.push(result);
    }
    registers
}

/// An exported value in the dump's form: registers filled in, and the keys that only exports have
/// left out.
fn resolve(value: &Value, registers: &[f32]) -> Value {
    let is_only_exported =
        |key: &str| key == "ops" || key.ends_with("shader") || key.ends_with("baked");
    match value {
        Value::Object(object) if object.contains_key("register") => {
            match number(value, registers) {
                finite if finite.is_finite() => json!(finite),
                special => json!(special.to_string().to_lowercase()),
            }
        }
        Value::Object(object) => object
            .iter()
            .filter(|(key, _)| !is_only_exported(key))
            .map(|(key, value)| (key.clone(), resolve(value, registers)))
            .collect(),
        Value::Array(list) => list.iter().map(|value| resolve(value, registers)).collect(),
        plain => plain.clone(),
    }
}

/// The dump has a subview's size only if it is written. The export always has one.
fn fill_in_subview_sizes(record: &mut Value) {
    let stages = record.get_mut("stages").and_then(Value::as_array_mut);
    for stage in stages.into_iter().flatten() {
        if let Some(Value::Object(view)) = stage.get_mut("dynamic") {
            view.entry("width").or_insert(json!(640));
            view.entry("height").or_insert(json!(480));
        }
    }
}

#[test]
fn json_evaluates_to_what_dump_gives() {
    assert_json_evaluates_to_dump(&conformance("language"), 1000);
    assert_json_evaluates_to_dump(&conformance("darkmod/language"), 150);
}

fn assert_json_evaluates_to_dump(game: &Path, least_materials: usize) {
    let out = folder(&[]);
    Outcome::of(
        idmtr(["export", "--game"])
            .arg(game)
            .arg("-o")
            .arg(out.path()),
    );
    let export = read_json(&out.path().join("materials.json"));
    let materials = items(&export["materials"]);
    assert_eq!(export["version"], 1);
    assert!(materials.len() > least_materials);

    let mut failures = Vec::new();
    for inputs in items(&read_json(&game.join("inputs.json"))["inputs"]) {
        let arguments = text(&inputs["args"]).split_whitespace();
        for mut record in json_lines(&run(idmtr(["dump"]).arg(game).args(arguments))) {
            fill_in_subview_sizes(&mut record);
            let name = &record["name"];
            // Nothing can ask for a material whose name is empty.
            if record["defaulted"] == true || name == "" {
                continue;
            }
            let material = materials.iter().find(|material| material["name"] == *name);
            let material = material.unwrap();
            let resolved = resolve(material, &evaluate(&export, material, inputs));
            if let Some(found) = difference(&record, &resolved, "") {
                failures.push(format!("{name}: {found}"));
            }
        }
    }
    assert_none(failures);
}

#[test]
fn json_comes_with_its_images_and_shaders() {
    let out = folder(&[]);
    run(idmtr(["export", "gallery/window_glass", "--shaders", "glsl", "-o"]).arg(out.path()));
    let stages = &read_json(&out.path().join("materials.json"))["materials"][0]["stages"];
    let path = |name: &Value| out.path().join(text(name));

    let shader = std::fs::read_to_string(path(&stages[0]["shader"]["files"]["fragment"]));
    assert!(shader.unwrap().starts_with("#version"));
    let last_face = picture(&path(&stages[2]["image"]["baked"]["files"][5]));
    assert_eq!(last_face.width(), 512);
}

#[test]
fn the_dark_mods_normal_maps_are_exported_with_their_z() {
    let game = folder(&[
        ("darkmod.txt", b"Title: Test"),
        ("materials/a.mtr", b"m { bumpmap n diffusemap _white }"),
        ("n.tga", &tga([204, 100, 9, 9])),
    ]);
    run_in(&game, "export m -o json").is(0, &[]);
    let export = read_json(&game.path().join("json/materials.json"));
    let baked = &export["materials"][0]["stages"][0]["image"]["baked"];
    assert_eq!(baked["two_channel"], true);
    assert_eq!(baked["x_in_alpha"], false);
    let file = game.path().join("json").join(text(&baked["files"][0]));
    assert_eq!(picture(&file).texel(0, 0), [204, 100, 225, 255]);

    run_in(&game, "export m --format gltf -o gltf").is(0, &[]);
    let file = game.path().join("gltf/images/n_normal.png");
    assert_eq!(picture(&file).texel(0, 0), [204, 155, 225, 255]);
}

/// Exports the material `m` with these stages, checks the document, and returns its material.
fn validated_gltf(stages: &str) -> Value {
    let game = folder(&[("materials/a.mtr", format!("m {{ {stages} }}").as_bytes())]);
    run_in(&game, "export m --format gltf -o out").is(0, &[]);
    let files = files_below(game.path(), "gltf");
    validate_gltf(&files);
    read_json(&files[0])["materials"][0].take()
}

fn validate_gltf(files: &[std::path::PathBuf]) {
    let validator = repository("tests/tools/validate-gltf.js");
    run(Command::new("node").arg(validator).args(files));
}

#[test]
fn gltf_has_a_cutoff_where_the_alpha_test_is_not_a_number() {
    let material = validated_gltf("{ blend diffusemap\nmap _white\nalphaTest time / time }");
    assert!(material["alphaCutoff"].is_number(), "{material}");
}

#[test]
fn gltf_transforms_a_normal_map_too() {
    let material = validated_gltf("{ blend bumpmap\nmap _flat\nscale 2, 3 }\ndiffusemap _white");
    let transform = &material["normalTexture"]["extensions"]["KHR_texture_transform"];
    assert_eq!(transform["scale"], json!([2.0, 3.0]));
}

/// The glTF export of an RBDOOM material, after the validator has passed it.
struct RbDoomGltf {
    game: tempfile::TempDir,
    document: Value,
}

impl RbDoomGltf {
    fn of(stages: &str) -> Self {
        let game = folder(&[
            ("materials/a.mtr", format!("m {{ {stages} }}").as_bytes()),
            ("d.tga", &tga([200, 150, 100, 255])),
            ("n.tga", &tga([204, 100, 9, 255])),
            ("plate_rmao.tga", &tga([10, 20, 30, 255])),
            ("dull.tga", &tga([20, 20, 20, 255])),
            ("shiny.tga", &tga([255, 200, 100, 255])),
        ]);
        run_in(&game, "export m --dialect rbdoom --format gltf -o out")
            .is(0, &[])
            .lacks("loses");
        let files = files_below(game.path(), "gltf");
        validate_gltf(&files);
        let document = read_json(&files[0]);
        Self { game, document }
    }

    fn material(&self) -> &Value {
        &self.document["materials"][0]
    }

    /// The element of a list of the document that an index names.
    fn item(&self, list: &str, index: &Value) -> &Value {
        &self.document[list][index.as_u64().unwrap() as usize]
    }

    fn file(&self, owner: &Value) -> std::path::PathBuf {
        self.game.path().join("out").join(text(&owner["uri"]))
    }

    fn texel(&self, texture: &Value) -> [u8; 4] {
        let image = self.item(
            "images",
            &self.item("textures", &texture["index"])["source"],
        );
        picture(&self.file(image)).texel(0, 0)
    }

    fn first_tangent(&self) -> [f32; 4] {
        let attributes = &self.document["meshes"][0]["primitives"][0]["attributes"];
        let accessor = self.item("accessors", &attributes["TANGENT"]);
        let offset = self.item("bufferViews", &accessor["bufferView"])["byteOffset"].as_u64();
        let bytes = std::fs::read(self.file(&self.document["buffers"][0])).unwrap();
        let (floats, _) = bytes[offset.unwrap() as usize..].as_chunks();
        std::array::from_fn(|index| f32::from_le_bytes(floats[index]))
    }
}

#[test]
fn gltf_carries_a_pbr_material_over() {
    let gltf = RbDoomGltf::of(
        "{ blend basecolormap map d rgb 0.5 clamp } { blend specularmap map plate_s rgb 0.5 scale 2, 3 }",
    );
    let pbr = &gltf.material()["pbrMetallicRoughness"];
    assert_eq!(gltf.texel(&pbr["baseColorTexture"]), [200, 150, 100, 255]);
    assert_eq!(pbr["baseColorFactor"], json!([0.5, 0.5, 0.5, 1.0]));
    assert_eq!(
        [&pbr["metallicFactor"], &pbr["roughnessFactor"]],
        [1.0, 1.0]
    );
    for texture in [
        &pbr["metallicRoughnessTexture"],
        &gltf.material()["occlusionTexture"],
    ] {
        assert_eq!(gltf.texel(texture), [30, 10, 20, 255]);
        assert_eq!(
            texture["extensions"]["KHR_texture_transform"]["scale"],
            json!([2.0, 3.0])
        );
    }
    const REPEAT: u32 = 10497;
    assert_eq!(gltf.document["samplers"][0]["wrapS"], REPEAT);
}

#[test]
fn gltf_has_rbdooms_estimate_of_a_plain_specular_image() {
    // Worked out from the engine's formulas in double precision.
    let cases = [
        ("dull", 170, [0.01662; 3]),
        ("shiny", 80, [1.0, 0.5776, 0.1274]),
    ];
    for (image, roughness, reflectance) in cases {
        let gltf = RbDoomGltf::of(&format!("diffusemap d specularmap {image}"));
        let pbr = &gltf.material()["pbrMetallicRoughness"];
        assert_eq!(
            gltf.texel(&pbr["metallicRoughnessTexture"])[1..3],
            [roughness, 0]
        );
        let specular = &gltf.material()["extensions"]["KHR_materials_specular"];
        let texel = gltf.texel(&specular["specularColorTexture"]);
        for channel in 0..3 {
            let light = ((f64::from(texel[channel]) / 255.0 + 0.055) / 1.055).powf(2.4);
            let found = 0.04 * specular["specularColorFactor"][channel].as_f64().unwrap() * light;
            assert!(
                (found / reflectance[channel] - 1.0).abs() < 0.01,
                "{image}: {found}"
            );
        }
    }
}

#[test]
fn gltf_keeps_the_green_of_a_mikktspace_normal_map() {
    let plain = RbDoomGltf::of("normalmap n");
    assert_eq!(
        plain.texel(&plain.material()["normalTexture"]),
        [204, 155, 225, 255]
    );
    let mikktspace = RbDoomGltf::of("mikktspace normalmap n");
    assert_eq!(
        mikktspace.texel(&mikktspace.material()["normalTexture"]),
        [204, 100, 225, 255]
    );
    assert_eq!(mikktspace.first_tangent(), plain.first_tangent());
}

#[test]
fn gltf_passes_the_khronos_validator() {
    let out = folder(&[]);
    let mut export = idmtr(["export", "--format", "gltf", "--time", "1.5", "-o"]);
    Outcome::of(export.arg(out.path())).is(0, &["gallery/window_glass"]);
    let files = files_below(out.path(), "gltf");
    validate_gltf(&files);

    let read = |path| std::fs::read_to_string(path).unwrap();
    let all: String = files.iter().map(read).collect();
    for feature in [
        "normalTexture",
        "emissiveTexture",
        "KHR_materials_specular",
        "KHR_texture_transform",
        "MASK",
        "BLEND",
    ] {
        assert!(all.contains(feature), "no material has {feature}");
    }
}
