//! `idmtr dump` and `idmtr check` against the engine's recorded answers.

use std::collections::BTreeSet;
use std::path::Path;

use idmtr::syntax::keywords::Level;
use idmtr::{Batch, Dialect, Inputs, Registers};
use serde_json::{Value, json};

use crate::support::*;

/// The first place where two records differ.
pub fn difference(expected: &Value, actual: &Value, key: &str) -> Option<String> {
    // These are left out at their default, and rounding can put one side exactly on it.
    let or_default = |value: &Value| match key {
        "condition" if value.is_null() => json!(1),
        "color" if value.is_null() => json!([1, 1, 1, 1]),
        _ => value.clone(),
    };
    match (or_default(expected), or_default(actual)) {
        _ if key == "extra" => None,
        (Value::Object(a), Value::Object(b)) => a
            .keys()
            .chain(b.keys())
            .find_map(|key| difference(&expected[key], &actual[key], key)),
        (Value::Array(a), Value::Array(b)) if a.len() == b.len() => {
            a.iter().zip(&b).find_map(|(a, b)| difference(a, b, ""))
        }
        (a, b) => {
            let is_whole = [
                "line",
                "spectrum",
                "entity_gui",
                "width",
                "height",
                "stay_ms",
                "fade_ms",
            ]
            .contains(&key);
            let is_close =
                |(a, b): (f64, f64)| !is_whole && (a - b).abs() <= (1e-5 * a.abs()).max(1e-6);
            (a != b && !a.as_f64().zip(b.as_f64()).is_some_and(is_close))
                .then(|| format!("{key}: expected {a}, found {b}"))
        }
    }
}

pub fn assert_dump(game: &Path, arguments: &[&str], expected: &str) {
    let mut records = [
        expected,
        &run(idmtr(["dump", "--dialect", "doom3"])
            .arg(game)
            .args(arguments)),
    ]
    .map(json_lines);
    records
        .iter_mut()
        .for_each(|records| records.sort_by_key(|record| text(&record["name"]).to_owned()));
    let [expected, actual] = records;
    assert!(!expected.is_empty() && expected.len() == actual.len());
    assert_none(
        expected
            .iter()
            .zip(&actual)
            .filter_map(|(expected, actual)| {
                let found = match expected.get("undefined") {
                    Some(_) => ["name", "file", "line"]
                        .iter()
                        .find_map(|key| difference(&expected[key], &actual[key], key)),
                    None => difference(expected, actual, ""),
                };
                found.map(|found| format!("{}: {found}", expected["name"]))
            }),
    );
}

pub fn assert_verdicts(game: &Path, expected: &str) {
    let output = idmtr(["check", "--dialect", "doom3", "--format", "json"])
        .arg(game)
        .output()
        .unwrap();
    let findings = json_lines(&String::from_utf8(output.stdout).unwrap());
    let fatal = findings
        .iter()
        .filter(|finding| finding["defaulted"] == true && finding["severity"] == "error");
    let reported: BTreeSet<_> = fatal.map(|finding| text(&finding["material"])).collect();
    let defined = json_lines(expected)
        .into_iter()
        .filter(|record| record.get("undefined").is_none());
    let wrong = defined
        .filter(|record| (record["defaulted"] == true) != reported.contains(text(&record["name"])));
    assert_none(
        wrong.map(|record| format!("{}: defaulted is {}", record["name"], record["defaulted"])),
    );
}

/// The command-line arguments of a recorded set of inputs.
pub fn input_arguments(name: &str) -> String {
    let index = read_json(&conformance("language/inputs.json"));
    text(
        &items(&index["inputs"])
            .iter()
            .find(|input| input["name"] == name)
            .unwrap()["args"],
    )
    .to_owned()
}

fn answer(path: &str) -> String {
    std::fs::read_to_string(conformance("language").join(path)).unwrap()
}

#[test]
fn dumps_match_the_engine() {
    let (game, index) = (
        conformance("language"),
        read_json(&conformance("language/inputs.json")),
    );
    for case in items(&index["inputs"])
        .iter()
        .chain(items(&index["variants"]))
        .chain([&index["implicit"]])
    {
        let inputs = input_arguments(text(case.get("input").unwrap_or(&case["name"])));
        let names = case
            .get("names")
            .map_or(&[][..], items)
            .iter()
            .flat_map(|name| ["--material", text(name)]);
        let arguments: Vec<_> = inputs.split_whitespace().chain(names).collect();
        assert_dump(
            &game.join(case.get("game").map_or("", text)),
            &arguments,
            &answer(text(&case["expected"])),
        );
    }
    assert_dump(&game, &["--skins"], &answer("expected/skins.jsonl"));
}

#[test]
fn check_says_defaulted_exactly_when_the_engine_defaults() {
    assert_verdicts(&conformance("language"), &answer("expected/default.jsonl"));
}

#[test]
fn a_batch_equals_single_evaluations_bit_for_bit() {
    let mut random = fastrand::Rng::with_seed(1);
    let entities: Vec<idmtr::Parms> = (0..37)
        .map(|_| std::array::from_fn(|_| random.f32() * 8.0 - 2.0))
        .collect();
    let (shared, mut batch, mut registers) =
        (Inputs::at(3.7), Batch::default(), Registers::default());
    for material in idmtr::Library::open(conformance("language"))
        .unwrap()
        .materials()
    {
        material.evaluate_many(&shared, &entities, &mut batch);
        for (entity, &parms) in entities.iter().enumerate() {
            material.evaluate(&shared.with_parms(parms), &mut registers);
            for value in material.values() {
                let (one, many) = (registers.get(value), batch.get(value, entity));
                assert!(
                    one.to_bits() == many.to_bits() || (one.is_nan() && many.is_nan()),
                    "{}: {one} {many}",
                    material.name
                );
            }
        }
    }
}

#[test]
fn every_keyword_compiles_in_its_dialects_and_is_named_in_the_others() {
    let mut failures = Vec::new();
    let frames = [
        (Level::Material, "m {\ndiffusemap _white\n@\n}"),
        (
            Level::Stage,
            "m { {\nblend parallaxmap?\nmap _white\nglslProgram a?\n@\n} }",
        ),
        (Level::ImageOption, "m { {\n@\nmap _white\n} }"),
        (Level::Blend, "m { {\nblend @\nmap _white\n} }"),
        (Level::Sort, "m {\nsort @\n}"),
        (Level::Deform, "m {\ndeform @\n}"),
        (Level::TexGen, "m { {\ntexGen @\nmap _white\n} }"),
        (Level::Term, "m { {\nred @\nmap _white\n} }"),
    ];
    for ((level, frame), &dialect) in frames
        .iter()
        .flat_map(|frame| Dialect::ALL.iter().map(move |dialect| (frame, dialect)))
    {
        // A line with `?` is one that only some dialects need first.
        let is_needed = |line: &&str| match *line {
            "blend parallaxmap?" => dialect == Dialect::DarkMod,
            "glslProgram a?" => dialect == Dialect::Quake4,
            _ => true,
        };
        let frame = frame
            .lines()
            .filter(is_needed)
            .collect::<Vec<_>>()
            .join("\n")
            .replace('?', "");
        for row in level.rows() {
            let material = game(dialect, &frame.replace('@', &row.example())).material("m");
            let is_foreign = matches!(level, Level::Material | Level::Stage)
                && level.find(row.name().as_bytes(), dialect).is_none();
            let code = material
                .errors
                .iter()
                .map(|error| error.code.name())
                .min_by_key(|&code| code != "foreign-keyword");
            if (row.dialects.contains(dialect) && code.is_some())
                || (is_foreign && code != Some("foreign-keyword"))
            {
                failures.push(format!("{dialect} `{}`: {code:?}", row.example()));
            }
        }
    }
    assert_none(failures);
}
