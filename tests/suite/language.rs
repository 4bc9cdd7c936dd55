//! `idmtr dump` and `idmtr check` against the engine's recorded answers.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use idmtr::diagnostic::Code;
use idmtr::syntax::keywords::{Keyword, Level};
use idmtr::{Batch, Dialect, Inputs, Library, Registers};
use serde_json::{Value, json};

use crate::support::*;

/// The keys whose numbers are whole, and so have to be equal.
const WHOLE_NUMBERS: &[&str] = &[
    "line",
    "spectrum",
    "entity_gui",
    "width",
    "height",
    "stay_ms",
    "fade_ms",
];
const RELATIVE_TOLERANCE: f64 = 1e-5;
const ABSOLUTE_TOLERANCE: f64 = 1e-6;

/// Some keys are left out at their default, and rounding can put one side exactly on it.
fn or_default(value: &Value, key: &str) -> Value {
    match key {
        "condition" if value.is_null() => json!(1),
        "color" if value.is_null() => json!([1, 1, 1, 1]),
        _ => value.clone(),
    }
}

fn is_close(expected: &Value, actual: &Value) -> bool {
    let (Some(expected), Some(actual)) = (expected.as_f64(), actual.as_f64()) else {
        return false;
    };
    let tolerance = (RELATIVE_TOLERANCE * expected.abs()).max(ABSOLUTE_TOLERANCE);
    (expected - actual).abs() <= tolerance
}

/// The first place where two records differ.
pub fn difference(expected: &Value, actual: &Value, key: &str) -> Option<String> {
    if key == "extra" {
        return None;
    }
    match (or_default(expected, key), or_default(actual, key)) {
        (Value::Object(a), Value::Object(b)) => {
            let mut keys = a.keys().chain(b.keys());
            keys.find_map(|key| difference(&expected[key], &actual[key], key))
        }
        (Value::Array(a), Value::Array(b)) if a.len() == b.len() => {
            a.iter().zip(&b).find_map(|(a, b)| difference(a, b, ""))
        }
        (a, b) if a == b => None,
        (a, b) if !WHOLE_NUMBERS.contains(&key) && is_close(&a, &b) => None,
        (a, b) => Some(format!("{key}: expected {a}, found {b}")),
    }
}

/// Whether the engine's behaviour for a record is undefined, so that only its place is known.
fn is_undefined(record: &Value) -> bool {
    record.get("undefined").is_some()
}

fn records_by_name(lines: &str) -> Vec<Value> {
    let mut records = json_lines(lines);
    records.sort_by_key(|record| text(&record["name"]).to_owned());
    records
}

pub fn assert_dump(dialect: Dialect, game: &Path, arguments: &[&str], expected: &str) {
    let mut command = idmtr(["dump", "--dialect", dialect.name()]);
    let actual = records_by_name(&run(command.arg(game).args(arguments)));
    let expected = records_by_name(expected);
    assert!(!expected.is_empty());
    assert_eq!(expected.len(), actual.len());
    let mut failures = Vec::new();
    for (expected, actual) in expected.iter().zip(&actual) {
        let found = if is_undefined(expected) {
            let mut keys = ["name", "file", "line"].into_iter();
            keys.find_map(|key| difference(&expected[key], &actual[key], key))
        } else {
            difference(expected, actual, "")
        };
        if let Some(found) = found {
            failures.push(format!("{}: {found}", expected["name"]));
        }
    }
    assert_none(failures);
}

pub fn assert_verdicts(dialect: Dialect, game: &Path, expected: &str) {
    let mut command = idmtr(["check", "--dialect", dialect.name(), "--format", "json"]);
    let output = command.arg(game).output().unwrap();
    let findings = json_lines(&String::from_utf8(output.stdout).unwrap());
    let reported: BTreeSet<_> = findings
        .iter()
        .filter(|finding| finding["defaulted"] == true && finding["severity"] == "error")
        .map(|finding| text(&finding["material"]))
        .collect();
    let mut failures = Vec::new();
    for record in json_lines(expected) {
        let name = text(&record["name"]);
        let is_defaulted = record["defaulted"] == true;
        if !is_undefined(&record) && is_defaulted != reported.contains(name) {
            failures.push(format!("{name}: defaulted is {is_defaulted}"));
        }
    }
    assert_none(failures);
}

/// One engine's recorded cases.
pub struct Recorded {
    pub dialect: Dialect,
    /// The folder below `conformance` that has its `language` and its `corpus`.
    pub folder: &'static str,
}

impl Recorded {
    pub const DOOM_3: Self = Self {
        dialect: Dialect::Doom3,
        folder: "",
    };
    pub const DARK_MOD: Self = Self {
        dialect: Dialect::DarkMod,
        folder: "darkmod",
    };

    fn game(&self) -> PathBuf {
        conformance(self.folder).join("language")
    }

    fn index(&self) -> Value {
        read_json(&self.game().join("inputs.json"))
    }

    /// The command-line arguments of a recorded set of inputs.
    pub fn input_arguments(&self, name: &str) -> String {
        let index = self.index();
        let mut inputs = items(&index["inputs"]).iter();
        let input = inputs.find(|input| input["name"] == name).unwrap();
        text(&input["args"]).to_owned()
    }

    fn answer(&self, path: &str) -> String {
        std::fs::read_to_string(self.game().join(path)).unwrap()
    }

    /// Runs one case of `inputs.json`.
    fn assert_case(&self, case: &Value) {
        let inputs = self.input_arguments(text(case.get("input").unwrap_or(&case["name"])));
        let mut arguments: Vec<_> = inputs.split_whitespace().collect();
        if let Some(names) = case.get("names") {
            for name in items(names) {
                arguments.extend(["--material", text(name)]);
            }
        }
        let base = case.get("base").map(|base| self.game().join(text(base)));
        if let Some(base) = &base {
            arguments.extend(["--base", base.to_str().unwrap()]);
        }
        let game = self.game().join(case.get("game").map_or("", text));
        let expected = self.answer(text(&case["expected"]));
        assert_dump(self.dialect, &game, &arguments, &expected);
    }

    fn assert_inputs_and_variants(&self) {
        let index = self.index();
        for case in items(&index["inputs"])
            .iter()
            .chain(items(&index["variants"]))
        {
            self.assert_case(case);
        }
    }
}

#[test]
fn dumps_match_the_engine() {
    let recorded = Recorded::DOOM_3;
    recorded.assert_inputs_and_variants();
    recorded.assert_case(&recorded.index()["implicit"]);
    let skins = recorded.answer("expected/skins.jsonl");
    assert_dump(recorded.dialect, &recorded.game(), &["--skins"], &skins);
}

#[test]
fn dumps_match_the_dark_mod() {
    Recorded::DARK_MOD.assert_inputs_and_variants();
}

#[test]
fn check_says_defaulted_exactly_when_the_engine_defaults() {
    for recorded in [Recorded::DOOM_3, Recorded::DARK_MOD] {
        let expected = recorded.answer("expected/default.jsonl");
        assert_verdicts(recorded.dialect, &recorded.game(), &expected);
    }
}

#[test]
fn a_batch_equals_single_evaluations_bit_for_bit() {
    let mut random = fastrand::Rng::with_seed(1);
    let mut entities = [idmtr::Parms::default(); 37];
    for parm in entities.as_flattened_mut() {
        *parm = random.f32() * 8.0 - 2.0;
    }
    let shared = Inputs::at(3.7);
    let mut batch = Batch::default();
    let mut registers = Registers::default();
    let library = Library::open(conformance("language")).unwrap();
    for material in library.materials() {
        material.evaluate_many(&shared, &entities, &mut batch);
        for (entity, &parms) in entities.iter().enumerate() {
            material.evaluate(&shared.with_parms(parms), &mut registers);
            for value in material.values() {
                let one = registers.get(value);
                let many = batch.get(value, entity);
                let is_same = one.to_bits() == many.to_bits() || (one.is_nan() && many.is_nan());
                assert!(is_same, "{}: {one} {many}", material.name);
            }
        }
    }
}

/// The body of a material in which a row's example stands at its level.
pub fn body_with(example: &str, level: Level, dialect: Dialect) -> String {
    match (level, dialect) {
        (Level::Material, _) => format!("diffusemap _white\n{example}"),
        // Some stage keywords of these two are valid only after another one.
        (Level::Stage, Dialect::DarkMod) => {
            format!("{{\nblend parallaxmap\nmap _white\n{example}\n}}")
        }
        (Level::Stage, Dialect::Quake4) => format!("{{\nmap _white\nglslProgram a\n{example}\n}}"),
        (Level::Stage, _) => format!("{{\nmap _white\n{example}\n}}"),
        (Level::ImageOption, _) => format!("{{\n{example}\nmap _white\n}}"),
        (Level::Blend, _) => format!("{{\nblend {example}\nmap _white\n}}"),
        (Level::Sort, _) => format!("sort {example}"),
        (Level::Deform, _) => format!("deform {example}"),
        (Level::TexGen, _) => format!("{{\ntexGen {example}\nmap _white\n}}"),
        (Level::Term, _) => format!("{{\nred {example}\nmap _white\n}}"),
        _ => panic!("no body is known for the level {level}"),
    }
}

/// What is wrong with how a row's example compiles, if anything.
fn example_failure(row: &Keyword, level: Level, dialect: Dialect) -> Option<String> {
    let example = row.example();
    let text = format!("m {{\n{}\n}}", body_with(&example, level, dialect));
    let material = game(dialect, &text).material("m");
    let codes: Vec<_> = material.errors.iter().map(|error| error.code).collect();
    let is_foreign = matches!(level, Level::Material | Level::Stage)
        && level.find(row.name().as_bytes(), dialect).is_none();
    let fails_at_home = row.dialects.contains(dialect) && !codes.is_empty();
    let is_not_named = is_foreign && !codes.contains(&Code::ForeignKeyword);
    (fails_at_home || is_not_named).then(|| format!("{dialect} `{example}`: {codes:?}"))
}

#[test]
fn every_keyword_compiles_in_its_dialects_and_is_named_in_the_others() {
    let levels = [
        Level::Material,
        Level::Stage,
        Level::ImageOption,
        Level::Blend,
        Level::Sort,
        Level::Deform,
        Level::TexGen,
        Level::Term,
    ];
    let mut failures = Vec::new();
    for level in levels {
        for &dialect in Dialect::ALL {
            let rows = level.rows().iter();
            failures.extend(rows.filter_map(|row| example_failure(row, level, dialect)));
        }
    }
    assert_none(failures);
}
