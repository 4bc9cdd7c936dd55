//! GUIs in a game: fonts, reloading, `check` and the language server.

use idmtr::check::Checker;
use idmtr::diagnostic::Code;
use idmtr::files::Memory;
use idmtr::gui::{GuiQuad, GuiState, keywords};
use idmtr::library::LoadedGui;
use idmtr::{Dialect, Library};

use crate::lsp_client::Client;
use crate::support::*;

fn open(dialect: Dialect, files: &[(&str, &str)]) -> Library {
    let files = Memory::from_iter(files.iter().map(|(path, text)| (*path, text.as_bytes())));
    Library::new(files, options(dialect).with_supply_missing(true))
}

fn load(library: &Library) -> LoadedGui {
    library.load_gui("GUIS\\A.gui", &GuiState::default())
}

fn quads(gui: &LoadedGui) -> Vec<GuiQuad> {
    let mut quads = Vec::new();
    gui.draw(0, &[], &mut quads);
    quads
}

/// Each finding as `PATH:LINE CODE`.
fn findings(dialect: Dialect, files: &[(&str, &str)]) -> Vec<String> {
    let all = Checker::default().check(&open(dialect, files), |_| true);
    let describe = |finding: &idmtr::Diagnostic| {
        let place = finding.place.as_ref().unwrap();
        format!(
            "{}:{} {}",
            place.source.origin().path,
            place.position().line,
            finding.code
        )
    };
    all.iter().map(describe).collect()
}

#[test]
fn every_keyword_has_an_example_that_is_clean() {
    let mut failures = Vec::new();
    for keyword in keywords::KEYWORDS {
        assert!(keyword.example.starts_with(keyword.spellings[0]));
        let text = if keyword.is_command() {
            format!("windowDef d {{ onTime 0 {{ {} }} }}", keyword.example)
        } else {
            format!("windowDef d {{ {} }}", keyword.example)
        };
        for dialect in keyword.dialects.iter() {
            let found = findings(dialect, &[("guis/a.gui", &text)]);
            failures.extend(found.iter().map(|it| format!("{text}: {it}")));
        }
    }
    assert_none(failures);
}

#[test]
fn a_preview_supplies_a_font_and_says_so() {
    let text = "windowDef d { rect 0, 0, 640, 480 backcolor 1, 1, 1, 1 text \"a b\" }";
    let gui = load(&open(Dialect::Doom3, &[("guis/a.gui", text)]));
    assert_eq!(quads(&gui).len(), 3);
    let codes: Vec<_> = gui.diagnostics.iter().map(|it| it.code).collect();
    assert_eq!(codes, [Code::BuiltIn; 2]);
}

#[test]
fn a_missing_background_is_left_out_only_without_a_base() {
    let gui = (
        "guis/a.gui",
        "windowDef d { rect 0, 0, 9, 9 background missing }",
    );
    assert_eq!(quads(&load(&open(Dialect::Doom3, &[gui]))).len(), 0);
    let base = ("materials/a.mtr", "guis/assets/white { { map _white } }");
    assert_eq!(quads(&load(&open(Dialect::Doom3, &[gui, base]))).len(), 1);
}

#[test]
fn saving_any_part_of_a_gui_expires_it() {
    let text =
        "#include \"b.inc\"\nwindowDef d { rect 0, 0, t[0], 9 text \"#str_1\" background m }";
    let library = open(Dialect::Doom3, &[("guis/a.gui", text)]);
    for (path, text) in [
        ("guis/b.inc", ""),
        ("materials/t.mtr", "table t { { 5, 6 } }"),
        ("materials/m.mtr", "m { { map _white } }"),
        ("strings/english.lang", "{ \"#str_1\" \"x\" }"),
        ("fonts/english/fontimage_24.dat", "x"),
        ("guis/a.gui", "windowDef d { }"),
    ] {
        let before = load(&library);
        assert_eq!(before, load(&library));
        let changes = library.set_unsaved(path, Some(text.into()));
        assert!(changes.affects(&before) && !changes.is_empty(), "{path}");
    }
}

#[test]
fn an_included_file_is_checked_within_its_includers() {
    let includer = "#define RED 1, 0, 0, 1\nwindowDef d {\n#include \"part.gui\"\n}";
    let files = [
        ("guis/a.gui", includer),
        ("guis/b.gui", includer),
        ("guis/part.gui", "backcolor RED\nrect 1, 2"),
        ("guis/macros.gui", "#define X 1"),
    ];
    assert_eq!(
        findings(Dialect::Doom3, &files),
        ["guis/part.gui:2 bad-argument"]
    );
    let circle = [("guis/a.gui", "#include \"a.gui\"")];
    assert_eq!(
        findings(Dialect::Doom3, &circle),
        ["guis/a.gui:1 over-limit"]
    );
}

#[test]
fn the_words_of_quake_4_are_errors_only_in_doom_3() {
    let files = [(
        "guis/a.gui",
        "windowDef d {\ntextspacing -2\nonTime +50 { }\nonInit { }\n}",
    )];
    assert_eq!(findings(Dialect::Quake4, &files), [""; 0]);
    assert_eq!(findings(Dialect::Doom3, &files).len(), 3);
}

#[test]
fn check_takes_one_file_and_suggests_what_is_missing() {
    let text = b"windowDef d {\nbackground \"guis/logoo\"\ntext a font \"fonts/bnak\"\n\
        textscal 1 // idmtr: allow(unknown-setting)\n}";
    let game = folder(&[
        ("materials/a.mtr", b"m { guiSurf guis/statuss.gui }"),
        ("guis/status.gui", text),
        ("guis/logo.tga", &tga([9; 4])),
        ("fonts/english/bank/fontImage_12.dat", b""),
    ]);
    run_in(&game, "check guis/status.gui")
        .is(1, &["status.gui:2", "`guis/logo`", "`fonts/bank`"])
        .lacks("unknown-setting")
        .lacks("statuss");
    run_in(&game, "check")
        .is(1, &["did you mean `guis/status.gui`"])
        .lacks("not-checked");
}

#[test]
fn the_language_server_knows_guis() {
    let game = folder(&[
        ("materials/a.mtr", b"\ntable wave { { 0.25, 0.75 } }"),
        ("guis/a.gui", b""),
    ]);
    let mut client = Client::of(game.path());
    let text = "windowDef Desktop {\nwindowDef lamp {\nfloat level 1\nrotate wave[time] }\n\
        textscal 1\nonTime 0 { set \"lamp::level\" \"1\"; }\n}";
    client.edit("guis/a.gui", text);
    let published = client.diagnostics().to_string();
    assert!(published.contains("unknown-setting"), "{published}");
    for (method, after, wanted) in [
        ("hover", "rota", "anticlockwise"),
        ("hover", "wav", "0.75"),
        ("definition", "wav", "a.mtr"),
        ("definition", "\"lamp::l", "\"line\":2"),
        ("documentSymbol", "window", "\"lamp\""),
        ("completion", "textsc", "\"textscale\""),
        ("completion", "{ se", "\"resetTime\""),
        ("completion", "\"lamp::", "\"lamp::level\""),
    ] {
        let answer = client.ask(method, after).to_string();
        assert!(answer.contains(wanted), "{method} after {after}: {answer}");
    }
}

#[test]
fn a_font_that_lacks_a_size_or_is_damaged_is_named_with_its_cause() {
    const FONT: &[u8] = include_bytes!("../../fonts/stand_in.dat");
    let message = |largest: Option<&[u8]>| {
        let files = Memory::default();
        files.insert(
            "guis/a.gui",
            &b"windowDef d { text \"a\" font \"fonts/f\" }"[..],
        );
        for (points, bytes) in [(12, Some(FONT)), (24, Some(FONT)), (48, largest)] {
            if let Some(bytes) = bytes {
                files.insert(
                    &format!("fonts/english/f/fontImage_{points}.dat"),
                    bytes.to_vec(),
                );
            }
        }
        let gui = load(&Library::new(files, options(Dialect::Doom3)));
        let found = gui
            .diagnostics
            .iter()
            .find(|it| it.code == Code::MissingFont);
        found.map(|it| it.message.clone())
    };
    let start = "cannot load the font `fonts/f`: `fonts/english/f/fontImage_48.dat`";
    assert_eq!(message(Some(FONT)), None);
    assert_eq!(message(None), Some(format!("{start} is missing")));
    assert_eq!(
        message(Some(&FONT[1..])),
        Some(format!("{start} is not 20548 bytes long"))
    );
}

#[test]
fn a_string_that_is_lost_by_how_its_file_is_saved_is_reported() {
    const STRINGS: &str = "// English\n{\n\"#str_1\" \"Dock\"\n}\n";
    let codes = |strings: Vec<u8>| {
        let files = Memory::default();
        files.insert("guis/a.gui", &b"windowDef d { text \"#str_1\" }"[..]);
        files.insert("strings/english.lang", strings);
        let gui = load(&Library::new(files, options(Dialect::Doom3)));
        let is_of_strings = |found: &&idmtr::Diagnostic| found.to_string().starts_with("strings/");
        Vec::from_iter(
            gui.diagnostics
                .iter()
                .filter(is_of_strings)
                .map(|found| found.code),
        )
    };
    let utf16 = format!("\u{feff}{STRINGS}");
    let utf16 = utf16.encode_utf16().flat_map(u16::to_le_bytes);
    assert_eq!(codes(STRINGS.replace('\n', "\r\n").into()), []);
    assert_eq!(codes(STRINGS.replace('\n', "\r").into()), [Code::BadToken]);
    assert_eq!(codes(utf16.collect()), [Code::Utf16File]);
}
