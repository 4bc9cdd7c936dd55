//! Includes, stand-ins, encodings and reloading.

use idmtr::diagnostic::Code;
use idmtr::library::StageDrawing;
use idmtr::{Dialect, Library};

use super::{HEAD, MATERIAL, VERTEX, findings, library};
use crate::support::{folder, options, write};

const INCLUDING: &str = "#version 330
#pragma tdm_include \"Lib/Tint.glsl\"
#pragma tdm_include \"lib/tint.glsl\"
out vec4 color;
void main() { color = tint(); }
";
const TINT: &str = "vec4 tint() { return vec4(1); }";

fn with_include(include: &[u8]) -> Vec<String> {
    let files = [
        ("glprogs/P.VS", VERTEX.as_bytes()),
        ("glprogs/p.fs", INCLUDING.as_bytes()),
        ("glprogs/lib/tint.glsl", include),
    ];
    findings(&library(&files).glsl_program("P.vfp"))
}

#[test]
fn an_error_in_an_include_points_into_it() {
    let found = with_include(b"// one\r\n\r\nvec4 tint() {\r\n  return gone;\r\n}");
    let expected = "glprogs/lib/tint.glsl:4:10: error[bad-program]: cannot find variable `gone`";
    assert_eq!(found, [expected]);
}

#[test]
fn comments_hold_any_bytes_but_a_byte_order_mark_is_named() {
    let accents = [b"// caf\xe9 \xc3\xa9\r\n/* \xff */", TINT.as_bytes()].concat();
    assert_eq!(with_include(&accents), [""; 0]);
    let found = with_include(format!("\u{feff}{TINT}").as_bytes());
    assert!(
        found[0].starts_with("glprogs/lib/tint.glsl:1:1: error"),
        "{found:?}"
    );
    assert!(found[0].contains("byte order mark"), "{found:?}");
}

#[test]
fn includes_have_a_greatest_depth() {
    let mut files = vec![(
        "glprogs/p.fs".to_owned(),
        "#pragma tdm_include \"0\"".to_owned(),
    )];
    for index in 0..40 {
        files.push((
            format!("glprogs/{index}"),
            format!("#pragma tdm_include \"{}\"", index + 1),
        ));
    }
    let files: Vec<_> = files
        .iter()
        .map(|(path, text)| (&**path, text.as_bytes()))
        .collect();
    let found = findings(&library(&files).glsl_program("p"));
    assert!(found[0].contains("includes within includes"), "{found:?}");
}

#[test]
fn stock_programs_stand_in_unless_the_game_has_them() {
    let hazes = [
        "",
        "_v2",
        "WithDepth",
        "WithAlphaDepth",
        "WithMask",
        "WithMaskAndBlur",
        "WithMaskAndDepth",
    ];
    let names = hazes.iter().map(|haze| format!("heathaze{haze}.vfp"));
    for name in names.chain(["Fresnel".to_owned()]) {
        let loaded = library(&[]).glsl_program(&name);
        assert!(loaded.program.is_some(), "{:?}", loaded.diagnostics);
        let codes: Vec<_> = loaded.diagnostics.iter().map(|it| it.code).collect();
        assert_eq!(codes, [Code::BuiltIn]);
    }

    let own = b"#version 330\nvoid main() { }";
    let game = library(&[("glprogs/fresnel.vs", own), ("glprogs/fresnel.fs", own)]);
    let loaded = game.glsl_program("fresnel");
    assert!(loaded.program.is_some() && loaded.diagnostics.is_empty());
}

#[test]
fn a_geometry_shader_is_named_as_not_drawn() {
    let fragment = format!("{HEAD}void main() {{ }}");
    let files = [
        ("glprogs/p.vs", VERTEX.as_bytes()),
        ("glprogs/p.fs", fragment.as_bytes()),
        ("glprogs/p.gs", b""),
    ];
    let loaded = library(&files).load("m");
    assert!(matches!(loaded.stages[0].drawing, StageDrawing::Nothing));
    let last = loaded.diagnostics.last().unwrap();
    assert!(last.code == Code::NotDrawn && last.message.contains("geometry shader"));
}

#[test]
fn saving_any_file_that_was_read_or_missed_reloads() {
    let game = folder(&[("materials/m.mtr", MATERIAL.as_bytes())]);
    let root = game.path().canonicalize().unwrap();
    let library = Library::new(
        idmtr::files::GameFolder::open(&root).unwrap(),
        options(Dialect::DarkMod),
    );
    let saves = [
        ("glprogs/p.vs", VERTEX, false),
        ("glprogs/p.fs", INCLUDING, false),
        ("glprogs/lib/tint.glsl", TINT, true),
        ("glprogs/lib/tint.glsl", "oops", false),
        ("glprogs/lib/tint.glsl", TINT, true),
        (
            "glprogs/tdm_utils.glsl",
            "// The game's own hides ours.",
            false,
        ),
    ];
    for (path, text, is_drawn) in saves {
        let before = library.load("m");
        write(&root, path, text);
        assert!(
            library.refresh(&[root.join(path)]).affects(&before),
            "{path}"
        );
        let after = library.load("m");
        assert_eq!(
            matches!(after.stages[0].drawing, StageDrawing::Glsl(_)),
            is_drawn,
            "{path}"
        );
        assert_eq!(
            after.diagnostics.iter().any(|it| it.is_error()),
            !is_drawn,
            "{path}"
        );
    }
}

#[test]
fn a_carriage_return_ends_a_line_for_the_driver_but_not_for_an_include() {
    let tint = "// White.\n#define ONE \\\n1\n// \\\nno code\nvec4 tint() { return vec4(ONE); }";
    for line_end in ["\r", "\r\n", "\n"] {
        assert_eq!(
            with_include(tint.replace('\n', line_end).as_bytes()),
            [""; 0]
        );
    }
    let found = with_include(format!("#pragma tdm_include \"tdm_utils.glsl\"\r{TINT}").as_bytes());
    assert!(found[0].contains("carriage return alone"), "{found:?}");
}
