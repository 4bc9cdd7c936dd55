//! Exports, read as another engine would: by `docs/export.md` alone.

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
    let values: Vec<_> = items(&table["values"])
        .iter()
        .map(|value| number(value, &[]))
        .collect();
    let count = values.len() as f32;
    if values.len() < 2 {
        return 1.0;
    }
    let at = match index * count {
        _ if table["clamp"] == true => (index * (count - 1.0)).clamp(0.0, count - 1.0),
        at if at < 0.0 => at + count * (-at / count).ceil(),
        at => at,
    };
    let [first, second] = [0, 1].map(|step| values[(at as usize + step) % values.len()]);
    if table["snap"] == true {
        first
    } else {
        first * (1.0 - at.fract()) + second * at.fract()
    }
}

fn evaluate(export: &Value, material: &Value, inputs: &Value) -> Vec<f32> {
    let input = |name: &Value| match text(name)
        .split_at(text(name).trim_end_matches(char::is_numeric).len())
    {
        (list @ ("parm" | "global"), index) => {
            &inputs[format!("{list}s")][index.parse::<usize>().unwrap()]
        }
        (name, _) => &inputs[name],
    };
    let mut registers: Vec<_> = items(&export["inputs"])
        .iter()
        .map(|name| input(name).as_f64().unwrap_or(0.0) as f32)
        .collect();
    for op in items(&material["ops"]) {
        let [a, b] = ["a", "b"].map(|operand| {
            op.get(operand)
                .map_or(0.0, |value| number(value, &registers))
        });
        let truth = |holds: bool| f32::from(holds);
        registers.push(match text(&op["op"]) {
            "+" => a + b,
            "-" => a - b,
            "*" => a * b,
            "/" => a / b,
            "%" => (a as i32).checked_rem(b as i32).unwrap_or(0) as f32,
            "<" => truth(a < b),
            "<=" => truth(a <= b),
            ">" => truth(a > b),
            ">=" => truth(a >= b),
            "==" => truth(a == b),
            "!=" => truth(a != b),
            "&&" => truth(a != 0.0 && b != 0.0),
            "||" => truth(a != 0.0 || b != 0.0),
            "lookup" => lookup(&export["tables"][text(&op["table"])], a),
            other => panic!("{other}"),
        });
    }
    registers
}

/// An exported value in the dump's form: registers filled in, and the keys that only exports have left out.
fn resolve(value: &Value, registers: &[f32]) -> Value {
    match value {
        Value::Object(object) if object.contains_key("register") => {
            match number(value, registers) {
                finite if finite.is_finite() => json!(finite),
                special => json!(special.to_string().to_lowercase()),
            }
        }
        Value::Object(object) => {
            let shared = object.iter().filter(|(key, _)| {
                !["ops", "baked", "falloff_baked", "shader"].contains(&key.as_str())
            });
            shared
                .map(|(key, value)| (key.clone(), resolve(value, registers)))
                .collect()
        }
        Value::Array(list) => list.iter().map(|value| resolve(value, registers)).collect(),
        plain => plain.clone(),
    }
}

#[test]
fn json_evaluates_to_what_dump_gives() {
    let (out, game) = (folder(&[]), conformance("language"));
    idmtr(["export", "--game"])
        .arg(&game)
        .arg("-o")
        .arg(out.path())
        .output()
        .unwrap();
    let export = read_json(&out.path().join("materials.json"));
    assert!(export["version"] == 1 && items(&export["materials"]).len() > 1000);
    for inputs in items(&read_json(&game.join("inputs.json"))["inputs"]) {
        let dumped = json_lines(&run(idmtr(["dump"])
            .arg(&game)
            .args(text(&inputs["args"]).split_whitespace())));
        // Nothing can ask for a material whose name is empty.
        assert_none(
            dumped
                .iter()
                .filter(|record| record["defaulted"] != true && record["name"] != "")
                .filter_map(|record| {
                    let material = items(&export["materials"])
                        .iter()
                        .find(|material| material["name"] == record["name"])
                        .unwrap();
                    let found = difference(
                        record,
                        &resolve(material, &evaluate(&export, material, inputs)),
                        "",
                    )?;
                    Some(format!("{}: {found}", record["name"]))
                }),
        );
    }
}

#[test]
fn json_comes_with_its_images_and_shaders() {
    let out = folder(&[]);
    run(idmtr(["export", "gallery/window_glass", "--shaders", "glsl", "-o"]).arg(out.path()));
    let stages = &read_json(&out.path().join("materials.json"))["materials"][0]["stages"];
    let file = |name: &Value| out.path().join(text(name));
    assert!(
        std::fs::read_to_string(file(&stages[0]["shader"]["files"]["fragment"]))
            .unwrap()
            .starts_with("#version")
    );
    assert_eq!(
        picture(&file(&stages[2]["image"]["baked"]["files"][5])).width(),
        512
    );
}

#[test]
fn gltf_has_a_cutoff_where_the_alpha_test_is_not_a_number() {
    let game = folder(&[(
        "materials/a.mtr",
        b"m { { blend diffusemap\nmap _white\nalphaTest time / time } }",
    )]);
    run(idmtr(["export", "m", "--format", "gltf", "-o", "out"]).current_dir(game.path()));
    let document = read_json(&files_below(game.path(), "gltf")[0]);
    assert!(
        document["materials"][0]["alphaCutoff"].is_number(),
        "{document}"
    );
}

#[test]
fn gltf_passes_the_khronos_validator() {
    let out = folder(&[]);
    let output = idmtr(["export", "--format", "gltf", "--time", "1.5", "-o"])
        .arg(out.path())
        .output()
        .unwrap();
    assert!(
        output.status.success()
            && String::from_utf8_lossy(&output.stderr).contains("gallery/window_glass")
    );
    let files = files_below(out.path(), "gltf");
    let all: String = files
        .iter()
        .map(|path| std::fs::read_to_string(path).unwrap())
        .collect();
    let features = [
        "normalTexture",
        "emissiveTexture",
        "KHR_materials_specular",
        "KHR_texture_transform",
        "MASK",
        "BLEND",
    ];
    assert_none(
        features
            .into_iter()
            .filter(|feature| !all.contains(feature))
            .map(str::to_owned),
    );
    run(Command::new("node")
        .arg(repository("tests/tools/validate-gltf.js"))
        .args(files));
}
