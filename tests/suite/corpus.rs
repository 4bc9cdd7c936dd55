//! Other people's real games, read in place below `IDMTR_REFERENCE`.

use std::io::Read;
use std::path::PathBuf;

use idmtr::mesh::Model;
use idmtr::{Dialect, Library};

use crate::language::{assert_dump, assert_verdicts, input_arguments};
use crate::support::*;

const SETS: [&str; 5] = [
    "d3-base-assets",
    "darkradiant-tests",
    "opentechbfg",
    "stormengine2-dhewm3",
    "tdm-lt4",
];

fn set(name: &str) -> PathBuf {
    outside("IDMTR_REFERENCE").join("corpus").join(name)
}

fn answer(name: &str, inputs: &str) -> String {
    let (path, mut text) = (
        outside("IDMTR_REFERENCE").join(format!("conformance/corpus/{name}.{inputs}.jsonl.gz")),
        String::new(),
    );
    flate2::read::GzDecoder::new(std::fs::File::open(path).unwrap())
        .read_to_string(&mut text)
        .unwrap();
    text
}

#[test]
#[ignore = "reads the corpus"]
fn dumps_and_verdicts_match_the_engine() {
    for name in SETS {
        for inputs in ["default", "early", "late"] {
            assert_dump(
                &set(name),
                &input_arguments(inputs)
                    .split_whitespace()
                    .collect::<Vec<_>>(),
                &answer(name, inputs),
            );
        }
        assert_verdicts(&set(name), &answer(name, "default"));
    }
}

#[test]
#[ignore = "reads the corpus"]
fn dialects_are_recognised() {
    let open = |name| Library::open(set(name)).unwrap();
    assert_eq!(
        ["tdm-lt4", "stormengine2-dhewm3", "d3-base-assets"].map(|name| open(name).dialect()),
        [Dialect::DarkMod, Dialect::Doom3, Dialect::Doom3]
    );
    assert_none(
        open("tdm-lt4")
            .materials()
            .iter()
            .flat_map(|material| material.errors.iter().map(ToString::to_string)),
    );
}

#[test]
#[ignore = "reads the corpus"]
fn every_material_renders() {
    let out = folder(&[]);
    for name in SETS {
        let mut sheet = idmtr([
            "render",
            "--sheet",
            "*",
            "--size",
            "48x48",
            "-o",
            "sheet.png",
            "--game",
        ]);
        run(sheet
            .arg(set(name))
            .args((name == "opentechbfg").then_some("--dialect=rbdoom"))
            .current_dir(out.path()));
        assert!(
            picture(&out.path().join("sheet.png"))
                .bytes()
                .chunks(4)
                .any(|pixel| pixel[0].abs_diff(pixel[2]) > 50)
        );
    }
}

#[test]
#[ignore = "reads the corpus"]
fn models_have_the_triangles_that_assimp_finds() {
    let paths = ["ase", "lwo", "md5mesh", "md3", "obj"]
        .into_iter()
        .flat_map(|extension| files_below(&set(""), extension));
    let mut compared = 0;
    assert_none(paths.filter_map(|path| {
        let ours = Model::read(path.to_str().unwrap(), &std::fs::read(&path).unwrap(), &[])
            .map(|model| model.triangle_count());
        let out = folder(&[]);
        let mut assimp = std::process::Command::new("assimp");
        let exported = assimp
            .arg("export")
            .arg(&path)
            .arg(out.path().join("m.stl"))
            .arg("-tri")
            .output()
            .unwrap()
            .status
            .success();
        let theirs = exported.then(|| {
            std::fs::read_to_string(out.path().join("m.stl"))
                .unwrap()
                .matches("endfacet")
                .count()
        });
        compared += usize::from(theirs.is_some());
        // Two of this model's vertices are 0.0015 apart. The engine welds them, which closes two triangles.
        let closed = if path.ends_with("gauge_needle.ase") {
            2
        } else {
            0
        };
        let theirs = theirs.map(|triangles| triangles - closed);
        (ours.is_err() || theirs.is_some_and(|theirs| ours.as_ref().ok() != Some(&theirs)))
            .then(|| format!("{}: {ours:?}, assimp {theirs:?}", path.display()))
    }));
    assert!(compared > 0);
}
