//! What each stage of the compiler makes of the gallery and of the lints' examples, as stored text.
//!
//! After a change that is meant, `INSTA_UPDATE=always scripts/test snapshots` stores the new text.

use std::fmt::Write;

use idmtr::arb::{Language, ShaderStage, translate};
use idmtr::check::lints;
use idmtr::syntax::DeclarationKind;
use idmtr::{Library, Options};

use crate::support::*;

fn gallery() -> Library {
    Library::new(idmtr::files::builtin(), Options::default())
}

#[test]
fn ir() {
    let library = gallery();
    let mut names = library.names(DeclarationKind::Material);
    names.retain(|name| name.starts_with("gallery/"));
    let export = idmtr::export::json(&library, &names, Language::Wgsl);
    let (_, document) = export
        .files
        .iter()
        .find(|(path, _)| path.ends_with(".json"))
        .unwrap();
    let document: serde_json::Value = serde_json::from_slice(document).unwrap();
    let materials = items(&document["materials"]);
    assert_eq!(materials.len(), names.len());

    // One line for each key and each stage, so that a change shows as a small difference.
    let mut listing = String::new();
    for material in materials {
        for (key, value) in material.as_object().unwrap() {
            if key == "stages" {
                for stage in items(value) {
                    writeln!(listing, "stage: {stage}").unwrap();
                }
            } else {
                writeln!(listing, "{key}: {value}").unwrap();
            }
        }
        listing.push('\n');
    }
    insta::assert_snapshot!(listing);
}

#[test]
fn diagnostics() {
    let mut listing = String::new();
    for lint in lints() {
        let Some(idmtr::check::Examples { bad, .. }) = lint.examples else {
            continue;
        };
        let game = folder(&[]);
        let root = game.path().to_str().unwrap();
        for finding in crate::lints::check(lint, bad, game.path()) {
            writeln!(listing, "{}\n", finding.render(false).replace(root, "game")).unwrap();
        }
    }
    insta::assert_snapshot!(listing);
}

#[test]
fn wgsl() {
    let library = gallery();
    let files = files_below(&repository("glprogs"), "vfp");
    assert!(!files.is_empty());
    for path in files {
        let file = path.file_name().unwrap().to_str().unwrap();
        let vertex = library.program(file, ShaderStage::Vertex).unwrap();
        let fragment = library.program(file, ShaderStage::Fragment).unwrap();
        let shader = translate(&[&vertex, &fragment], Language::Wgsl).unwrap();
        let code = String::from_utf8(shader.code().unwrap()).unwrap();
        insta::assert_snapshot!(file, code);
    }
}
