//! Every lint's documented examples, and the shape of reports.

use std::path::Path;

use idmtr::check::{Checker, Lint, check_programs, lints};
use idmtr::diagnostic::{Code, Origin, Source};
use idmtr::dialect::DeclarationKind;
use idmtr::files::Layers;
use idmtr::material::CubeLayout;
use idmtr::{Diagnostic, Dialect, Library};
use image::ImageFormat::{Png, Tga};

use crate::support::*;

const TINT: &str = "!!ARBvp1.0 OPTION ARB_position_invariant;
MOV result.texcoord[0], vertex.texcoord[0]; MOV result.color, program.local[0]; END
!!ARBfp1.0 TEMP t; TEX t, fragment.texcoord[0], texture[0], 2D;
MUL result.color, t, fragment.color; END";

const STANDARD: &str = "materials/standard.mtr";

/// It takes a while to encode, so only an example that names it gets it.
const VIDEO: &str = "video/speech.roq";

/// Writes the files that examples name.
pub fn furnish(game: &Path) {
    let plain = tga([200, 150, 100, 255]);
    for name in ["wall", "wall_rmao", "floor"] {
        write(game, &format!("textures/{name}.tga"), &plain);
    }
    for suffix in CubeLayout::Native.face_suffixes() {
        write(game, &format!("env/room{suffix}.tga"), &plain);
    }
    write(game, "Props/crate.tga", &plain);
    write(game, "textures/photo.png", encoded([8, 8], [9; 4], Png));
    let uneven = encoded([24, 16], [9; 4], Tga);
    write(game, "textures/size_24x16.tga", uneven);
    let dds = std::fs::read(conformance("images/game/dds/d/dxt1.dds")).unwrap();
    write(game, "dds/textures/compressed.dds", dds);
    write(game, "glprogs/tint.vfp", TINT);
    write(game, "guides/a.guide", "guide plain(P) { diffusemap P }");
    write(game, STANDARD, include_str!("../../materials/standard.mtr"));
}

/// The bytes of an example's file, in the encoding that its comment names.
fn saved(example: &str) -> Vec<u8> {
    if example.contains("Saved as UTF-16") {
        let text = format!("\u{feff}{example}");
        text.encode_utf16().flat_map(u16::to_le_bytes).collect()
    } else {
        example.into()
    }
}

/// The findings for an example, in an empty folder that is given the files that examples name.
pub fn check(lint: &Lint, example: &str, game: &Path) -> Vec<Diagnostic> {
    if example.starts_with("!!ARB") {
        let source = Source::new(Origin::named("glprogs/a.vfp"), example);
        let (_, findings) = check_programs(&source, &[]);
        return findings;
    }
    furnish(game);
    if example.contains(VIDEO) {
        write(game, VIDEO, crate::media::clip("testsrc").roq);
    }
    let is_gui = example.starts_with("windowDef");
    let path = if is_gui {
        "guis/a.gui"
    } else {
        "materials/a.mtr"
    };
    write(game, path, saved(example));
    let library = Library::new(Layers::open([game]).unwrap(), options(lint.dialect));
    Checker::default().check(&library, |origin| origin.path != STANDARD)
}

#[test]
fn bad_examples_are_reported_and_good_ones_are_clean() {
    let mut failures = Vec::new();
    for lint in lints() {
        let Some(examples) = lint.examples else {
            continue;
        };
        let code = lint.code;
        let bad = check(lint, examples.bad, folder(&[]).path());
        if bad.iter().all(|finding| finding.code != code) {
            failures.push(format!("{code}: the bad example gives {bad:?}"));
        }
        for finding in check(lint, examples.good, folder(&[]).path()) {
            failures.push(format!("{code}: the good example gives {finding}"));
        }
    }
    assert_none(failures);
}

#[test]
fn every_code_is_documented_once() {
    let documented: Vec<_> = lints().iter().map(|lint| lint.code).collect();
    assert_eq!(documented, Code::ALL);
}

fn findings(source: &str) -> Vec<Diagnostic> {
    Checker::default().check_file(&game(Dialect::Doom3, source), "materials/a.mtr")
}

#[test]
fn every_error_of_a_material_is_reported() {
    let text = "m {\n translucnt\n {\n map _white\n rgb sinTabel[time]\n scrol 1, 0\n }\n}";
    let mut repairs = Vec::new();
    for finding in findings(text) {
        let line = finding.place.unwrap().position().line;
        let word = finding.replacement.unwrap().to_lowercase();
        repairs.push(format!("{line}: {word}"));
    }
    assert_eq!(repairs, ["2: translucent", "5: sintable", "6: scroll"]);
}

#[test]
fn a_missing_brace_is_one_message_that_names_what_it_swallows() {
    let found = findings("first\n{\n\t{\n\t\tmap _white\n}\n\nsecond\n{\n\t{ map _white }\n}\n");
    let [only] = &found[..] else {
        panic!("{found:#?}")
    };
    let report = only.render(false);
    assert_eq!(only.code, Code::MissingBrace, "{report}");
    assert!(report.contains("second"), "{report}");
}

#[test]
fn grouping_is_reported_only_where_it_changes_the_value() {
    let count = |value: &str| findings(&format!("m {{ {{ map _white\nrgb {value}\n}} }}")).len();
    assert_eq!(count("time - 1 - 2"), 1);
    assert_eq!(count("time + 1 + 2"), 0);
    assert_eq!(count("(time - 1) - 2"), 0);
}

#[test]
fn a_comment_that_runs_over_old_mac_line_ends_is_explained() {
    let found = findings("// walls\rm { }\r");
    assert!(found[0].message.contains("carriage return"));
    assert!(findings("m {\r}\r").is_empty());
    assert!(findings("// walls\r\r\nm { }").is_empty());
}

#[test]
fn an_error_far_along_a_line_keeps_its_column_and_a_short_excerpt() {
    let found = findings(&format!("m {{ {}nonsense }}", "solid ".repeat(1000)));
    let report = found[0].render(false);
    assert!(report.contains("a.mtr:1:6005"), "{report}");
    assert!(report.len() < 2000, "{report}");
}

#[test]
fn a_path_is_suggested_from_the_files_as_they_are_now() {
    let library = game(Dialect::Doom3, "");
    let likely = library.suggest_path("textures/galery/panell_d.tga");
    assert_eq!(likely.unwrap(), "textures/gallery/panel_d.jpg");
    library.set_unsaved("textures/gallery/brand_new.tga", Some(Vec::new()));
    let likely = library.suggest_path("textures/gallery/brand_now");
    assert_eq!(likely.unwrap(), "textures/gallery/brand_new.tga");
}

#[test]
fn the_right_name_is_suggested_among_thousands_like_it() {
    let names: String = (0..5000)
        .map(|number| format!("textures/wall_{number:04}_{} {{ }}\n", 9999 - number))
        .collect();
    let library = game(Dialect::Doom3, &names);
    let likely = library.suggest(DeclarationKind::Material, "textures/wall_4321_56778");
    assert_eq!(likely.unwrap(), "textures/wall_4321_5678");
}

#[test]
fn a_comment_allows_a_code() {
    let on_its_line = "m { { map _white\nrgb time - 1 - 2 // idmtr: allow(grouping)\n} }";
    assert!(findings(on_its_line).is_empty());

    let body = "{ { map _white\nalpha 0 // idmtr: allow(grouping)\nrgb time - 1 - 2\n} }";
    let found = findings(&format!(
        "// idmtr: allow(grouping, duplicate)\nm {body}\nn {body}\n"
    ));
    let materials: Vec<_> = found.iter().map(|it| it.material.as_deref()).collect();
    assert_eq!(materials, [Some("n")]);
}

#[test]
fn the_gallery_is_clean() {
    let found = Checker::default().check(&game(Dialect::Doom3, ""), |_| true);
    assert_none(found.iter().map(ToString::to_string));
}

#[test]
fn the_dark_mods_traps_are_reported_only_where_they_bite() {
    use Code::{FlickeringGroup, FrobParm, LostBump, SkippedLightStage, StrayFrobParm};
    let diffuse = |keywords: &str| format!("{{ blend diffusemap map _white {keywords} }}");
    let by_hand = |one, other| format!("interactionSeparator {} {}", diffuse(one), diffuse(other));
    let after_bump = |rest: &str| format!("bumpmap _white diffusemap _white {rest}");
    let cases: [(String, &[Code]); 13] = [
        (by_hand("", ""), &[FlickeringGroup]),
        (by_hand("", "if parm4"), &[FlickeringGroup]),
        (by_hand("if parm4 > 0", "if parm4 <= 0"), &[]),
        (by_hand("", "if 0"), &[]),
        (after_bump("diffusemap _white"), &[LostBump]),
        (after_bump("bumpmap _flat diffusemap _white"), &[]),
        (after_bump("interactionSeparator diffusemap _white"), &[]),
        (diffuse("if parm11 == 1"), &[]),
        (diffuse("rgb parm11"), &[StrayFrobParm]),
        (
            after_bump("{ if parm11 blend add map _white }"),
            &[FrobParm],
        ),
        ("sort 90 { blend add map _white }".into(), &[]),
        ("mirror { mirrorRenderMap\n}".into(), &[]),
        ("blendLight { map _white }".into(), &[SkippedLightStage]),
    ];
    let codes_in = |dialect, body: &str| -> Vec<_> {
        let library = game(dialect, &format!("m {{ {body} }}"));
        let found = Checker::default().check_file(&library, "materials/a.mtr");
        found.iter().map(|finding| finding.code).collect()
    };
    for (body, expected) in cases {
        assert_eq!(codes_in(Dialect::DarkMod, &body), expected, "{body}");
    }
    let fine_in_doom_3 = [
        after_bump("diffusemap _white"),
        diffuse("rgb parm11"),
        "mirror { blend filter map _white }".into(),
        "blendLight { blend filter map _white }".into(),
        "{ cubeMap _normalCubeMap texGen wobbleSky 1 1 1 }".into(),
    ];
    for body in fine_in_doom_3 {
        assert_eq!(codes_in(Dialect::Doom3, &body), [], "{body}");
    }
}
