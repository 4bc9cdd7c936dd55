//! Image programs and textures against the engine's recorded pixels.

use idmtr::files::Layers;
use idmtr::image::{Image, Texture, developer_default, stand_in_path};
use idmtr::material::{CubeLayout, ImageRef, Usage, Wrap};
use idmtr::syntax::{ImageKind, ImageProgram, image_name};
use idmtr::{Dialect, Library};
use serde_json::Value;

use crate::support::*;

fn open(folders: &[&str]) -> Library {
    let path = |folder| conformance("images").join(folder);
    let layers = Layers::open(folders.iter().map(path)).unwrap();
    Library::new(layers, options(Dialect::Doom3))
}

fn name_of(case: &Value) -> String {
    let written = text(&case["program"]).as_bytes();
    image_name(&ImageProgram::parse(written, Dialect::Doom3, ImageKind::Flat).text)
}

/// How an image differs from the one in the file `expected`, if by more than its case allows.
fn difference(actual: &Image, expected: &Value, case: &Value) -> Option<String> {
    let expected = picture(&conformance("images").join(text(expected)));
    let channels = actual.bytes().iter().zip(expected.bytes());
    let worst = channels.map(|(a, b)| u64::from(a.abs_diff(*b))).max();
    let differs = actual.size() != expected.size() || worst > case["tolerance"].as_u64();
    differs.then(|| format!("{}: {actual:?} is off by {worst:?}", case["name"]))
}

fn program_difference(library: &Library, case: &Value) -> Option<String> {
    let is = |key: &str| case.get(key).is_some();
    match library.image_loader().run(&name_of(case)) {
        _ if is("undefined") => None,
        Err(_) if is("failure") || is("may_refuse") => None,
        Err(error) => Some(format!("{}: {error}", case["name"])),
        Ok(_) if is("failure") => Some(format!("{}: it should fail", case["name"])),
        Ok(image) => difference(&image, &case["expected"], case),
    }
}

#[test]
fn programs_match_the_engine() {
    let library = open(&["game"]);
    let recorded = read_json(&conformance("images/cases.json"));
    let cases = items(&recorded["cases"]);
    assert_eq!(cases.len(), 240);
    assert_none(
        cases
            .iter()
            .filter_map(|case| program_difference(&library, case)),
    );
}

#[test]
fn programs_match_the_engine_without_simd() {
    let mut again = std::process::Command::new(std::env::current_exe().unwrap());
    again.env("IDMTR_SIMD", "off").args([
        "--exact",
        "images::programs_match_the_engine",
        "language::dumps_match_the_engine",
        "language::a_batch_equals_single_evaluations_bit_for_bit",
    ]);
    assert!(run(&mut again).contains("3 passed"));
}

fn load(case: &Value) -> Option<Texture> {
    if case["developer"] == 1 {
        return Some(developer_default());
    }
    let mut image = ImageRef::named(name_of(case));
    if let Some(usage) = case.get("usage") {
        image.usage = Usage::from_name(text(usage)).unwrap();
    }
    image.wrap = match case["wrap"].as_str() {
        Some("zeroclamp") => Wrap::ZeroClamp,
        Some("alphazeroclamp") => Wrap::AlphaZeroClamp,
        _ => Wrap::Repeat,
    };
    image.cube = match case["cube"].as_str() {
        Some("cubeMap") => Some(CubeLayout::Native),
        Some(_) => Some(CubeLayout::Camera),
        None => None,
    };
    let library = match case.get("mod") {
        Some(_) => open(&["mod", "game"]),
        None => open(&["game"]),
    };
    library.image_loader().texture(&image).ok()
}

/// Where a texture comes from.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Loaded {
    FromDds,
    FromSource,
}

/// The cases where idmtr departs from the engine on purpose. `tests/conformance/README.md` gives
/// the reasons.
const KNOWN_DIFFERENCES: [(&str, Loaded); 5] = [
    ("dds_ignored_on_ultra", Loaded::FromDds),
    ("dds_bump_ignored_on_high", Loaded::FromDds),
    ("dds_lights_ignored", Loaded::FromDds),
    ("dds_beats_source_on_high", Loaded::FromSource),
    ("cubemap_dot", Loaded::FromSource),
];

fn how_loaded(texture: &Texture) -> Loaded {
    let mut paths = texture.files.iter().map(|file| &file.origin.path);
    if paths.any(|path| path.ends_with(".dds")) {
        Loaded::FromDds
    } else {
        Loaded::FromSource
    }
}

/// Each image of a texture, with the file that holds the engine's.
fn recorded_images<'a>(texture: &'a Texture, case: &'a Value) -> Vec<(&'a Image, &'a Value)> {
    let mut pairs = Vec::new();
    if let Some(faces) = case.get("faces") {
        for (index, face) in ["px", "nx", "py", "ny", "pz", "nz"].iter().enumerate() {
            pairs.push((&*texture.faces[index][0], &faces[face]));
        }
    } else {
        for (level, path) in items(&case["levels"]).iter().enumerate() {
            pairs.push((&*texture.faces[0][level], path));
        }
    }
    assert!(!pairs.is_empty());
    pairs
}

fn texture_difference(case: &Value) -> Option<String> {
    let name = text(&case["name"]);
    let texture = load(case);
    if let Some((_, wanted)) = KNOWN_DIFFERENCES.iter().find(|(known, _)| *known == name) {
        let found = texture.as_ref().map(how_loaded);
        return (found != Some(*wanted)).then(|| format!("{name} is {found:?}"));
    }
    match texture {
        None if case["failure"] == true => None,
        None => Some(format!("{name} does not load")),
        Some(_) if case["failure"] == true => Some(format!("{name} should fail")),
        Some(texture) => recorded_images(&texture, case)
            .into_iter()
            .find_map(|(image, path)| difference(image, path, case)),
    }
}

#[test]
fn textures_match_the_engine() {
    let cases = read_json(&conformance("images/textures.json"));
    assert_eq!(items(&cases["textures"]).len(), 58);
    assert_none(
        items(&cases["textures"])
            .iter()
            .filter_map(texture_difference),
    );
    assert_eq!(items(&cases["names"]).len(), 11);
    for case in items(&cases["names"]) {
        let name = name_of(case);
        assert_eq!(name, case["image_name"]);
        assert_eq!(stand_in_path(&name, Dialect::Doom3).unwrap(), case["dds"]);
    }
}
