//! Image programs and textures against the engine's recorded pixels.

use idmtr::files::Layers;
use idmtr::image::{Image, Texture, dds_path, developer_default};
use idmtr::material::{CubeLayout, ImageRef, Usage, Wrap};
use idmtr::syntax::{ImageProgram, image_name};
use idmtr::{Dialect, Library};
use serde_json::Value;

use crate::support::*;

fn open(folders: &[&str]) -> Library {
    let layers = Layers::open(
        folders
            .iter()
            .map(|folder| conformance("images").join(folder)),
    )
    .unwrap();
    Library::new(layers, options(Dialect::Doom3))
}

fn name_of(case: &Value) -> String {
    image_name(&ImageProgram::parse(text(&case["program"]).as_bytes(), Dialect::Doom3, false).text)
}

fn difference(actual: &Image, expected: &Value, case: &Value) -> Option<String> {
    let expected = picture(&conformance("images").join(text(expected)));
    let worst = actual
        .bytes()
        .iter()
        .zip(expected.bytes())
        .map(|(a, b)| u64::from(a.abs_diff(*b)))
        .max();
    let is_same_size = [actual.width(), actual.height()] == [expected.width(), expected.height()];
    (!is_same_size || worst > case["tolerance"].as_u64())
        .then(|| format!("{}: {actual:?} is off by {worst:?}", case["name"]))
}

#[test]
fn programs_match_the_engine() {
    let (library, cases) = (
        open(&["game"]),
        read_json(&conformance("images/cases.json")),
    );
    assert_eq!(items(&cases["cases"]).len(), 240);
    assert_none(items(&cases["cases"]).iter().filter_map(|case| {
        let is = |key: &str| case.get(key).is_some();
        match library.image_loader().run(&name_of(case)) {
            _ if is("undefined") => None,
            Err(_) if is("failure") || is("may_refuse") => None,
            Err(error) => Some(format!("{}: {error}", case["name"])),
            Ok(_) if is("failure") => Some(format!("{}: it should fail", case["name"])),
            Ok(image) => difference(&image, &case["expected"], case),
        }
    }));
}

#[test]
fn programs_match_the_engine_without_simd() {
    let mut again = std::process::Command::new(std::env::current_exe().unwrap());
    again.env("IDMTR_SIMD", "off").args([
        "--exact",
        "images::programs_match_the_engine",
        "language::dumps_match_the_engine",
    ]);
    assert!(
        run(again.arg("language::a_batch_equals_single_evaluations_bit_for_bit"))
            .contains("3 passed")
    );
}

fn load(case: &Value) -> Option<Texture> {
    if case["developer"] == 1 {
        return Some(developer_default());
    }
    let mut image = ImageRef::named(name_of(case));
    image.usage = Usage::from_name(text(&case["usage"])).unwrap_or_default();
    image.wrap = [
        ("zeroclamp", Wrap::ZeroClamp),
        ("alphazeroclamp", Wrap::AlphaZeroClamp),
    ]
    .into_iter()
    .find(|(name, _)| case["wrap"] == *name)
    .map_or(Wrap::Repeat, |(_, wrap)| wrap);
    image.cube = case.get("cube").map(|keyword| {
        if keyword == "cubeMap" {
            CubeLayout::Native
        } else {
            CubeLayout::Camera
        }
    });
    open(if case.get("mod").is_some() {
        &["mod", "game"]
    } else {
        &["game"]
    })
    .image_loader()
    .texture(&image)
    .ok()
}

#[test]
fn textures_match_the_engine() {
    let cases = read_json(&conformance("images/textures.json"));
    assert_none(items(&cases["textures"]).iter().filter_map(|case| {
        let (name, texture) = (text(&case["name"]), load(case));
        let is_from_dds = texture.as_ref().map(|texture| {
            texture
                .files
                .iter()
                .any(|file| file.origin.path.ends_with(".dds"))
        });
        // The engine chooses between `dds/` and sources by its preset. We take sources where they exist.
        let is_right = match name {
            "dds_ignored_on_ultra" | "dds_bump_ignored_on_high" | "dds_lights_ignored" => {
                is_from_dds == Some(true)
            }
            "dds_beats_source_on_high" => is_from_dds == Some(false),
            // A cube of one texel stops the engine. We accept it.
            "cubemap_dot" => texture.is_some(),
            _ if case["failure"] == true => texture.is_none(),
            _ => {
                let Some(texture) = texture else {
                    return Some(format!("{name} does not load"));
                };
                let levels = items(&case["levels"])
                    .iter()
                    .enumerate()
                    .map(|(level, path)| (&texture.faces[0][level], path));
                let faces = ["px", "nx", "py", "ny", "pz", "nz"]
                    .iter()
                    .zip(&texture.faces);
                let faces =
                    faces.filter_map(|(face, levels)| Some((&levels[0], case["faces"].get(face)?)));
                return levels
                    .chain(faces)
                    .find_map(|(image, path)| difference(image, path, case));
            }
        };
        (!is_right).then(|| name.to_owned())
    }));
    for case in items(&cases["names"]) {
        let name = name_of(case);
        assert_eq!(
            [&name, &dds_path(&name)],
            [text(&case["image_name"]), text(&case["dds"])]
        );
    }
}
