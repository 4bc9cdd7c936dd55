//! Other people's real games, read in place below `IDMTR_REFERENCE`.

use std::io::Read;
use std::path::{Path, PathBuf};

use idmtr::files::{Entry, File, Files, Layers};
use idmtr::gpu::Fusion;
use idmtr::material::{Blend, Lighting};
use idmtr::mesh::Model;
use idmtr::scene::Scene;
use idmtr::{Dialect, Library, Material, Options, Stage};

use crate::language::{Recorded, assert_dump, assert_verdicts};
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

fn answer(recorded: &Recorded, name: &str, inputs: &str) -> String {
    let folder = outside("IDMTR_REFERENCE")
        .join("conformance")
        .join(recorded.folder);
    let path = folder.join(format!("corpus/{name}.{inputs}.jsonl.gz"));
    let mut text = String::new();
    flate2::read::GzDecoder::new(std::fs::File::open(path).unwrap())
        .read_to_string(&mut text)
        .unwrap();
    text
}

fn assert_set(recorded: &Recorded, name: &str) {
    for inputs in ["default", "early", "late"] {
        let arguments = recorded.input_arguments(inputs);
        let arguments: Vec<_> = arguments.split_whitespace().collect();
        let expected = answer(recorded, name, inputs);
        assert_dump(recorded.dialect, &set(name), &arguments, &expected);
    }
    assert_verdicts(
        recorded.dialect,
        &set(name),
        &answer(recorded, name, "default"),
    );
}

#[test]
#[ignore = "reads the corpus"]
fn dumps_and_verdicts_match_the_engine() {
    for name in SETS {
        assert_set(&Recorded::DOOM_3, name);
    }
}

#[test]
#[ignore = "reads the corpus"]
fn dumps_and_verdicts_match_the_dark_mod() {
    assert_set(&Recorded::DARK_MOD, "tdm-lt4");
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

/// Supplies a coloured `.tga` under every name, since the corpus leaves most images out.
struct AnyImage;

impl Files for AnyImage {
    fn read(&self, path: &str) -> std::io::Result<Option<File>> {
        let is_image = path.ends_with(".tga");
        Ok(is_image.then(|| File::new(path, tga([60, 200, 230, 240]))))
    }

    fn list(&self, _: &str) -> Vec<Entry> {
        Vec::new()
    }
}

/// Whether the text alone says that a material shows in colour. It runs no program, and has a stage
/// at full strength with an image from a file, which lights shine on or which adds to or replaces
/// the picture.
fn must_show(material: &Material) -> bool {
    let shows = |stage: &Stage| {
        let has_image = stage.image.as_ref().is_some_and(|image| {
            image.cube.is_none() && !image.name.starts_with('_') && !image.name.contains('(')
        });
        let is_plain = stage.masked.is_empty() && stage.matrix.is_none();
        let is_full = stage.condition == idmtr::Value::ONE && stage.color == [idmtr::Value::ONE; 4];
        let colors = match stage.lighting {
            Lighting::Diffuse => true,
            Lighting::Ambient => [Blend::ADD, Blend::REPLACE].contains(&stage.blend),
            _ => false,
        };
        has_image && is_plain && is_full && colors && stage.vertex_color.is_none()
    };
    let is_undimmed = material.stages.iter().all(|stage| stage.program.is_none());
    !material.is_defaulted()
        && !material.is_light()
        && is_undimmed
        && material.stages.iter().any(shows)
}

#[test]
#[ignore = "reads the corpus"]
fn every_material_renders() {
    let mut renderer = renderer(&GPU, Fusion::Off);
    let mut failures = Vec::new();
    let mut judged = 0;
    for name in SETS {
        let layers = Layers::open([set(name)]).unwrap().over(AnyImage);
        let options = Options::default()
            .with_dialect((name == "opentechbfg").then_some(Dialect::RbDoom))
            .with_supply_missing(true);
        let library = Library::new(layers, options);
        for material in library.materials() {
            let mut scene = Scene::for_material(&material);
            scene.size = [48, 48].into();
            let picture = draw(&GPU, &mut renderer, &library, &scene, "".as_ref());
            if !must_show(&material) {
                continue;
            }
            judged += 1;
            scene.objects[0].material = Some("_default".into());
            if picture == draw(&GPU, &mut renderer, &library, &scene, "".as_ref()) {
                failures.push(format!(
                    "{name}: {} looks like the default material",
                    material.name
                ));
            }
        }
    }
    assert!(judged > 250, "only {judged} were judged");
    assert_none(failures);
}

/// `None` if assimp cannot read the model.
fn triangles_by_assimp(path: &Path) -> Option<usize> {
    let out = folder(&[]);
    let stl = out.path().join("m.stl");
    let mut assimp = std::process::Command::new("assimp");
    assimp.arg("export").arg(path).arg(&stl).arg("-tri");
    if !assimp.output().unwrap().status.success() {
        return None;
    }
    let count = std::fs::read_to_string(stl)
        .unwrap()
        .matches("endfacet")
        .count();
    // Two of this model's vertices are 0.0015 apart. The engine welds them, which closes two
    // triangles.
    let closed = if path.ends_with("gauge_needle.ase") {
        2
    } else {
        0
    };
    Some(count - closed)
}

#[test]
#[ignore = "reads the corpus"]
fn models_have_the_triangles_that_assimp_finds() {
    let mut compared = 0;
    for extension in Model::EXTENSIONS {
        // No game has an MS3D file, so those are the ones that Debian's assimp-testmodels has.
        let folder = match extension {
            "ms3d" => PathBuf::from("/usr/share/assimp/models/MS3D"),
            _ => set(""),
        };
        for path in files_below(&folder, extension) {
            let name = path.to_str().unwrap();
            let model = Model::read(name, &std::fs::read(&path).unwrap(), &[]).expect(name);
            if let Some(wanted) = triangles_by_assimp(&path) {
                assert_eq!(model.triangle_count(), wanted, "{name}");
                compared += 1;
            }
        }
    }
    assert!(compared > 0);
}
