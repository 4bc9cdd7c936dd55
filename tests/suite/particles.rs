//! Particles: the engine's recorded quads, findings, reload, `explain` and the language server.

use std::sync::Arc;

use idmtr::check::Checker;
use idmtr::decl::{Emission, EmittingSurface};
use idmtr::dialect::DeclarationKind;
use idmtr::mesh::Shape;
use idmtr::{Dialect, Library};
use serde_json::Value;

use crate::allocations;
use crate::lsp_client::Client;
use crate::support::*;

const GAME: &str = "effects/particles";

fn numbers(value: &Value) -> Vec<f64> {
    match value.as_f64() {
        Some(number) => vec![number],
        None => items(value).iter().flat_map(numbers).collect(),
    }
}

/// The tolerances leave room for another sine or square root, and for no wrong random number.
fn is_same_quad(expected: &Value, actual: &Value) -> bool {
    let largest = numbers(&expected["xyz"])
        .into_iter()
        .map(f64::abs)
        .fold(0.0, f64::max);
    let tolerances = [("xyz", 2e-3 + 2e-5 * largest), ("st", 1e-4), ("color", 1.0)];
    tolerances.into_iter().all(|(key, tolerance)| {
        let wanted = numbers(&expected[key]);
        let found = numbers(&actual[key]);
        let mut pairs = wanted.iter().zip(&found);
        wanted.len() == found.len() && pairs.all(|(a, b)| (a - b).abs() <= tolerance)
    })
}

fn all_pairs(expected: &Value, actual: &Value, is_same: fn(&Value, &Value) -> bool) -> bool {
    let mut pairs = items(expected).iter().zip(items(actual));
    items(expected).len() == items(actual).len() && pairs.all(|(a, b)| is_same(a, b))
}

fn is_same_stage(expected: &Value, actual: &Value) -> bool {
    expected["material"] == actual["material"]
        && all_pairs(&expected["quads"], &actual["quads"], is_same_quad)
}

fn is_same_particle(expected: &Value, actual: &Value) -> bool {
    ["name", "file", "defaulted"]
        .iter()
        .all(|key| expected[key] == actual[key])
        && expected["depth_hack"].as_f64() == actual["depth_hack"].as_f64()
        && all_pairs(&expected["stages"], &actual["stages"], is_same_stage)
}

#[test]
fn the_quads_are_the_engines_at_every_level_of_simd() {
    let game = conformance(GAME);
    let mut failures = Vec::new();
    let mut compared = 0;
    for inputs in items(&read_json(&game.join("inputs.json"))["inputs"]) {
        let mut dump = idmtr(["dump", "--particles", "--dialect", "doom3"]);
        dump.arg(&game).args(text(&inputs["args"]).split(' '));
        let printed = run(&mut dump);
        assert!(printed == run(dump.env("IDMTR_SIMD", "off")));
        let recorded = std::fs::read_to_string(game.join(text(&inputs["expected"]))).unwrap();
        for (expected, actual) in json_lines(&recorded).iter().zip(json_lines(&printed)) {
            compared += 1;
            if !is_same_particle(expected, &actual) {
                failures.push(format!("{} ({})", expected["name"], inputs["name"]));
            }
        }
    }
    assert_none(failures);
    assert_eq!(compared, 420);
}

#[test]
fn generation_allocates_nothing() {
    let library = Library::open(conformance(GAME)).unwrap();
    let mesh = Shape::Cube.mesh();
    let mut quads = Vec::with_capacity(1 << 16);
    let mut made = 0;
    for name in library.names(DeclarationKind::Particle) {
        let particle = library.particle(&name);
        let mut frame = |milliseconds| {
            let emission = Emission::at(milliseconds);
            quads.clear();
            particle.emit(0, &emission, &mut quads);
            for source in [
                EmittingSurface::whole(&mesh),
                EmittingSurface::triangle(&mesh, 1),
            ] {
                particle.emit_from(0, &emission, &source, &mut quads);
            }
            made += quads.len();
        };
        // The first frame measures the mesh.
        frame(0);
        assert_eq!(allocations::made_by(|| frame(1300)), 0, "{name}");
    }
    assert!(made > 1000);
    assert_eq!(allocations::made_by(|| quads.reserve(1 << 17)), 1);
}

#[test]
fn each_trap_is_named_with_its_repair() {
    let cases = [
        ("speed -10\nsize 1", "bad-argument", "-10", "\"-10\""),
        ("size 1 to -2", "bad-argument", "-2", "\"-2\""),
        ("gravity \"5\"", "bad-argument", "\"5\"", "5"),
        (
            "customPath orbit 10 2",
            "bad-argument",
            "orbit",
            "spherical",
        ),
        ("direction cone 20 }\n{", "bad-argument", "}", "\n}"),
        ("distribution rect 1 2 3 4 5", "bad-argument", "5", ""),
        ("softeningRadius 4", "bad-argument", "4", ""),
        ("worldAxis", "foreign-keyword", "worldAxis", ""),
        ("depthHack 5", "unknown-keyword", "depthHack", ""),
        ("bunchng 1", "unknown-keyword", "bunchng", "bunching"),
        ("distribution rect -5 20", "split-sign", "-5", "\"-5\""),
        ("direction cone 20 size 3", "swallowed-word", "size", ""),
        ("aspect\nfadeIn", "swallowed-word", "fadeIn", ""),
        ("count 010", "octal-number", "010", "10"),
        ("size 1e1", "broken-table", "1e1", "10"),
        ("size swel", "broken-table", "swel", "swell"),
        ("speed swell", "no-effect", "swell", ""),
        (
            "material fx/smok",
            "missing-reference",
            "fx/smok",
            "fx/smoke",
        ),
        ("material _white", "no-vertex-color", "_white", ""),
    ];
    for (stage, code, marked, replacement) in cases {
        let others = "table swell { { 1, 2 } } fx/smoke { { map _white\nvertexColor } }";
        let library = game(
            Dialect::Doom3,
            &format!("{others} particle p {{ {{\n{stage}\n}} }}"),
        );
        let findings = Checker::default().check_particle(&library, "p");
        let [finding] = &findings[..] else {
            panic!("{stage}: {findings:?}");
        };
        assert_eq!(finding.code.name(), code, "{stage}");
        assert_eq!(
            finding.place.as_ref().unwrap().text(),
            marked.as_bytes(),
            "{stage}"
        );
        assert_eq!(
            finding.replacement.as_deref().unwrap_or(""),
            replacement,
            "{stage}"
        );
    }
}

#[test]
fn a_particle_follows_the_table_that_it_reads() {
    let game = folder(&[("particles/a.prt", b"p { { size swell } } q { { } }")]);
    let library = Library::open(game.path()).unwrap();
    let other = library.particle("q");
    assert!(library.particle("p").stages[0].size.table.is_none());
    write(game.path(), "materials/a.mtr", "table swell { { 1, 2 } }");
    let changes = library.refresh_paths(["materials/a.mtr"]);
    let changed = changes.declarations_of(DeclarationKind::Particle);
    assert!(changed.map(|it| &it.name).eq(["p"]));
    assert!(library.particle("P.prt").stages[0].size.table.is_some());
    assert!(Arc::ptr_eq(&other, &library.particle("q")));
}

#[test]
fn explain_takes_a_particles_name() {
    let mut explain = idmtr(["explain", "syntax_unknown_last", "--time", "1.3", "--game"]);
    let page = run(explain.arg(conformance(GAME)));
    for part in [
        "particles/syntax.prt:",
        "3 particles of 2 s",
        "2 quads at 1.3 s",
        "loses the later",
    ] {
        assert!(page.contains(part), "{part:?} is not in {page}");
    }
}

#[test]
fn the_language_server_reads_particles() {
    let materials = b"table swell { { 1, 2 } }\nfx/smoke { { map _white\nvertexColor } }";
    let game = folder(&[("materials/a.mtr", materials), ("particles/a.prt", b"")]);
    let mut client = Client::of(game.path());
    let text = "puff {\n{\nmaterial fx/smoke\nsize swell\ndirection cone 9\nbunchng 1\n}\n}";
    client.edit("particles/a.prt", text);
    assert_eq!(client.diagnostics()[0]["code"], "unknown-keyword");
    let cases = [
        ("hover", "siz", "Half the width"),
        ("hover", "con", "degrees away"),
        ("hover", "puf", "default particle"),
        ("definition", "fx/smo", "a.mtr"),
        ("definition", "swe", "a.mtr"),
        ("documentSymbol", "puff", "stage 0"),
        ("completion", "bunch", "\"bunching\""),
        ("completion", "direction ", "\"outward\""),
        ("completion", "material ", "\"fx/smoke\""),
        ("completion", "size ", "\"swell\""),
    ];
    for (method, after, wanted) in cases {
        let answer = client.ask(method, after).to_string();
        assert!(answer.contains(wanted), "{method} after {after}: {answer}");
    }
    client.edit("materials/a.mtr", "m { deform particle puff }");
    let answer = client.ask("definition", "particle pu").to_string();
    assert!(answer.contains("a.prt"), "{answer}");
}
