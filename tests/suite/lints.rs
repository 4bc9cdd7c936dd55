//! Every lint's documented examples, and the shape of reports.

use std::path::Path;

use idmtr::check::{Checker, Lint, check_programs, lints};
use idmtr::diagnostic::{Code, Origin, Source};
use idmtr::{Diagnostic, Dialect, Library};
use image::ImageFormat::{Png, Tga};

use crate::support::*;

const TINT: &str = "!!ARBvp1.0 OPTION ARB_position_invariant;
MOV result.texcoord[0], vertex.texcoord[0]; MOV result.color, program.local[0]; END
!!ARBfp1.0 TEMP t; TEX t, fragment.texcoord[0], texture[0], 2D; MUL result.color, t, fragment.color; END";

/// The findings for an example, in an empty folder that is given the files that examples name.
pub fn check(lint: &Lint, example: &str, game: &Path) -> Vec<Diagnostic> {
    if example.starts_with("!!ARB") {
        return check_programs(&Source::new(Origin::named("glprogs/a.vfp"), example), &[]).1;
    }
    let (plain, dds) = (
        tga([200, 150, 100, 255]),
        std::fs::read(conformance("images/game/dds/d/dxt1.dds")).unwrap(),
    );
    let wide = example
        .contains("Saved as UTF-16")
        .then(|| "\u{feff}".encode_utf16().chain(example.encode_utf16()));
    let source = wide.map_or(example.into(), |units| {
        units.flat_map(u16::to_le_bytes).collect::<Vec<u8>>()
    });
    let files: [(&str, &[u8]); 7] = [
        ("materials/a.mtr", &source),
        (
            "materials/standard.mtr",
            include_bytes!("../../materials/standard.mtr"),
        ),
        ("textures/photo.png", &encoded([8, 8], [9; 4], Png)),
        ("textures/size_24x16.tga", &encoded([24, 16], [9; 4], Tga)),
        ("dds/textures/compressed.dds", &dds),
        ("glprogs/tint.vfp", TINT.as_bytes()),
        ("guides/a.guide", b"guide plain(P) { diffusemap P }"),
    ];
    for (path, bytes) in files {
        write(game, path, bytes);
    }
    let faces = ["px", "nx", "py", "ny", "pz", "nz"].map(|face| format!("env/room_{face}"));
    for name in faces.iter().map(String::as_str).chain([
        "textures/wall",
        "textures/wall_rmao",
        "textures/floor",
        "Props/crate",
    ]) {
        write(game, &format!("{name}.tga"), &plain);
    }
    let library = Library::new(
        idmtr::files::Layers::open([game]).unwrap(),
        options(lint.dialect),
    );
    Checker::default().check(&library, |origin| origin.path != "materials/standard.mtr")
}

#[test]
fn bad_examples_are_reported_and_good_ones_are_clean() {
    assert_none(lints().into_iter().filter_map(|lint| {
        let [bad, good] = lint
            .examples?
            .map(|example| check(lint, example, folder(&[]).path()));
        let show =
            |findings: &[Diagnostic]| findings.iter().map(ToString::to_string).collect::<Vec<_>>();
        let is_right = bad.iter().any(|finding| finding.code == lint.code) && good.is_empty();
        (!is_right).then(|| {
            format!(
                "{}: bad gives {:?}, good gives {:?}",
                lint.code,
                show(&bad),
                show(&good)
            )
        })
    }));
}

#[test]
fn every_code_is_documented_once() {
    assert_eq!(
        lints().iter().map(|lint| lint.code).collect::<Vec<_>>(),
        Code::ALL
    );
}

fn findings(source: &str) -> Vec<Diagnostic> {
    Checker::default().check_file(&game(Dialect::Doom3, source), "materials/a.mtr")
}

#[test]
fn every_error_of_a_material_is_reported() {
    let found =
        findings("m {\n translucnt\n {\n map _white\n rgb sinTabel[time]\n scrol 1, 0\n }\n}");
    let lines: Vec<_> = found
        .iter()
        .map(|found| {
            (
                found.place.as_ref().unwrap().position().line,
                found.replacement.as_deref().map(str::to_lowercase),
            )
        })
        .collect();
    assert_eq!(
        lines,
        [(2, "translucent"), (5, "sintable"), (6, "scroll")]
            .map(|(line, word)| (line, Some(word.to_owned())))
    );
}

#[test]
fn a_missing_brace_is_one_message_that_names_what_it_swallows() {
    let found = findings("first\n{\n\t{\n\t\tmap _white\n}\n\nsecond\n{\n\t{ map _white }\n}\n");
    let [only] = &found[..] else {
        panic!("{found:#?}")
    };
    assert!(
        only.code == Code::MissingBrace && only.render(false).contains("second"),
        "{}",
        only.render(false)
    );
}

#[test]
fn grouping_is_reported_only_where_it_changes_the_value() {
    let count =
        |expression: &str| findings(&format!("m {{ {{ map _white\nrgb {expression}\n}} }}")).len();
    assert_eq!(
        [
            count("time - 1 - 2"),
            count("time + 1 + 2"),
            count("(time - 1) - 2")
        ],
        [1, 0, 0]
    );
}

#[test]
fn a_comment_that_runs_over_old_mac_line_ends_is_explained() {
    assert!(
        findings("// walls\rm { }\r")[0]
            .message
            .contains("carriage return")
    );
    assert_eq!(
        [
            findings("m {\r}\r").len(),
            findings("// walls\r\r\nm { }").len()
        ],
        [0, 0]
    );
}

#[test]
fn an_error_far_along_a_line_keeps_its_column_and_a_short_excerpt() {
    let report = findings(&format!("m {{ {}nonsense }}", "solid ".repeat(1000)))[0].render(false);
    assert!(
        report.contains("a.mtr:1:6005") && report.len() < 2000,
        "{report}"
    );
}

#[test]
fn a_path_is_suggested_from_the_files_as_they_are_now() {
    let library = game(Dialect::Doom3, "");
    assert_eq!(
        library
            .suggest_path("textures/galery/panell_d.tga")
            .as_deref(),
        Some("textures/gallery/panel_d.jpg")
    );
    library.set_unsaved("textures/gallery/brand_new.tga", Some(Vec::new()));
    assert_eq!(
        library
            .suggest_path("textures/gallery/brand_now")
            .as_deref(),
        Some("textures/gallery/brand_new.tga")
    );
}

#[test]
fn the_right_name_is_suggested_among_thousands_like_it() {
    let names: String = (0..5000)
        .map(|number| format!("textures/wall_{number:04}_{} {{ }}\n", 9999 - number))
        .collect();
    let likely = game(Dialect::Doom3, &names).suggest(
        idmtr::syntax::DeclarationKind::Material,
        "textures/wall_4321_56778",
    );
    assert_eq!(likely.as_deref(), Some("textures/wall_4321_5678"));
}

#[test]
fn a_comment_allows_a_code() {
    assert_eq!(
        findings("m { { map _white\nrgb time - 1 - 2 // idmtr: allow(grouping)\n} }").len(),
        0
    );
    let material = |name| {
        format!(
            "{name} {{ {{ map _white\nalpha 0 // idmtr: allow(grouping)\nrgb time - 1 - 2\n}} }}\n"
        )
    };
    let found = findings(&format!(
        "// idmtr: allow(grouping, duplicate)\n{}{}",
        material("m"),
        material("n")
    ));
    assert_eq!(
        found
            .iter()
            .map(|finding| finding.material.as_deref())
            .collect::<Vec<_>>(),
        [Some("n")]
    );
}

#[test]
fn the_gallery_is_clean() {
    assert_none(
        Checker::default()
            .check(&game(Dialect::Doom3, ""), |_| true)
            .iter()
            .map(ToString::to_string),
    );
}
