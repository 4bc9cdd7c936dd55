//! Quick fixes, applied as an editor applies them.

use std::collections::BTreeSet;

use idmtr::Dialect;
use idmtr::check::lints;
use serde_json::{Value, json};

use crate::lsp_client::Client;
use crate::support::*;

/// A server on a game with the files that the lints' examples name.
struct Editor {
    client: Client,
    _game: tempfile::TempDir,
}

fn path_for(text: &str) -> &'static str {
    if text.starts_with("!!ARB") {
        "glprogs/a.vfp"
    } else if text.starts_with("windowDef") {
        "guis/a.gui"
    } else {
        "materials/a.mtr"
    }
}

fn offset(text: &str, position: &Value) -> usize {
    let number = |key| position[key].as_u64().unwrap() as usize;
    let lines = text.split_inclusive('\n').take(number("line"));
    lines.map(str::len).sum::<usize>() + number("character")
}

fn applied(text: &str, edits: &Value) -> String {
    let range =
        |edit: &Value| offset(text, &edit["range"]["start"])..offset(text, &edit["range"]["end"]);
    let mut edits = items(edits).to_vec();
    edits.sort_by_key(|edit| range(edit).start);
    let mut result = String::new();
    let mut done = 0;
    for edit in &edits {
        result += &text[done..range(edit).start];
        result += edit["newText"].as_str().unwrap();
        done = range(edit).end;
    }
    result + &text[done..]
}

impl Editor {
    fn of(dialect: Dialect) -> Self {
        let settings = format!("dialect = '{dialect}'");
        let game = folder(&[
            ("idmtr.toml", settings.as_bytes()),
            (
                "particles/a.prt",
                b"particle sparks { { count 1\nmaterial _white\ntime 1 } }",
            ),
        ]);
        crate::lints::furnish(game.path());
        Self {
            client: Client::of(game.path()),
            _game: game,
        }
    }

    /// The codes of a text's findings.
    fn codes(&mut self, text: &str) -> Vec<String> {
        self.client.edit(path_for(text), text);
        let code = |finding: &Value| finding["code"].as_str().unwrap().to_owned();
        items(&self.client.diagnostics()).iter().map(code).collect()
    }

    /// The code of each finding that has a fix, with the text after that fix.
    fn fixes(&mut self, text: &str) -> Vec<(String, String)> {
        self.client.edit(path_for(text), text);
        let uri = self.client.uri.clone();
        let line = |line| json!({ "line": line, "character": 0 });
        let params = json!({
            "textDocument": { "uri": uri },
            "range": { "start": line(0), "end": line(text.len()) },
            "context": { "diagnostics": [], "only": ["quickfix"] },
        });
        let answer = self.client.request("textDocument/codeAction", params);
        let apply = |action: &Value| {
            let code = action["diagnostics"][0]["code"].as_str().unwrap();
            (
                code.to_owned(),
                applied(text, &action["edit"]["changes"][&uri]),
            )
        };
        items(&answer["result"]).iter().map(apply).collect()
    }
}

/// The codes whose documented example has one right edit.
const FIXED: &[&str] = &[
    "after-fog",
    "bad-expression",
    "bad-program",
    "broken-table",
    "comment-eats-byte",
    "constant-table",
    "early-end",
    "grouping",
    "lost-declaration",
    "lost-mask",
    "material-clamp",
    "misplaced-map-option",
    "missing-brace",
    "missing-image",
    "missing-program",
    "nested-comment",
    "octal-number",
    "quoted-number",
    "split-sign",
    "still-sky",
    "still-time",
    "swallowed-word",
    "unknown-keyword",
    "unknown-name",
    "unknown-setting",
    "unknown-sort",
    "unset-vertex-parm",
];

#[test]
fn the_fix_of_each_example_removes_its_finding_and_adds_none() {
    let mut failures = Vec::new();
    let mut fixed = BTreeSet::new();
    for &dialect in Dialect::ALL {
        let mut editor = Editor::of(dialect);
        for lint in lints().into_iter().filter(|lint| lint.dialect == dialect) {
            let Some(examples) = lint.examples else {
                continue;
            };
            for text in [examples.bad.to_owned(), examples.bad.replace('\n', "\r\n")] {
                let before = editor.codes(&text);
                for (code, repaired) in editor.fixes(&text) {
                    let mut left = before.clone();
                    left.remove(left.iter().position(|other| *other == code).unwrap());
                    let after = editor.codes(&repaired);
                    let mixes_ends =
                        text.contains('\r') && repaired.replace("\r\n", "").contains('\n');
                    if mixes_ends
                        || after.len() > left.len()
                        || after.iter().any(|it| !left.contains(it))
                    {
                        failures.push(format!("{code}: {repaired:?} gives {after:?}"));
                    }
                    fixed.insert(code);
                }
            }
        }
    }
    assert_none(failures);
    assert_eq!(Vec::from_iter(fixed), FIXED);
}

/// Each case is a text with a `@`, what is wrong there, and what its only fix makes of that.
fn assert_repairs(cases: &[(&str, &str, &str)]) {
    let mut editor = Editor::of(Dialect::Doom3);
    let mut failures = Vec::new();
    for (frame, wrong, right) in cases {
        let right = frame.replace('@', right);
        let fixes = editor.fixes(&frame.replace('@', wrong));
        let left = editor.codes(&right);
        if !matches!(&fixes[..], [(_, repaired)] if *repaired == right) || !left.is_empty() {
            failures.push(format!("{wrong:?}: {fixes:?}, and {left:?} is left"));
        }
    }
    assert_none(failures);
}

#[test]
fn materials_are_repaired_in_their_own_layout() {
    const BODY: &str = "m\n{\n\t@\n}";
    const STAGE: &str = "m\n{\n\t{\n\t\tmap _white\n\t\t@\n\t}\n}";
    assert_repairs(&[
        (STAGE, "rgb time - 1 - 2 - 3", "rgb ((time - 1) - 2) - 3"),
        (
            STAGE,
            "rgb (time + 1) / sinTable[time] / -2",
            "rgb ((time + 1) / sinTable[time]) / -2",
        ),
        (
            STAGE,
            "if parm4 && parm5 || parm6 && parm7",
            "if (parm4 && parm5) || (parm6 && parm7)",
        ),
        (STAGE, "rgb time/2", "rgb time / 2"),
        (STAGE, "scroll time 0", "scroll time, 0"),
        (STAGE, "blendFunc gl_one gl_one", "blend gl_one, gl_one"),
        (STAGE, "tcMod scale 2 3", "scale 2, 3"),
        (
            STAGE,
            "maskRed\n\t\tblend add // glow",
            "blend add // glow\n\t\tmaskRed",
        ),
        (BODY, "twoSided `", "twoSided "),
        (BODY, "cull none", "twoSided"),
        (BODY, "surfaceparm nonsolid", "nonsolid"),
        (
            BODY,
            "polygonOffset noShadows",
            "polygonOffset\n\tnoShadows",
        ),
        (
            BODY,
            "{ map textures/wall }\n\tclamp",
            "clamp\n\t{ map textures/wall }",
        ),
        (BODY, "deform particle sparsk", "deform particle sparks"),
        (
            BODY,
            "deform turbulent sinTabel 1 1 1",
            "deform turbulent sintable 1 1 1",
        ),
        (BODY, "/* a /*/ ", "/* a */ "),
        ("table t { { @ } }", "0 1", "0, 1"),
        ("table t { { @ } }", "0, 1,", "0, 1"),
        ("table t { snap { @ } }", "-0.5", "-0.5, -0.5"),
    ]);
}

#[test]
fn programs_and_guis_are_repaired() {
    const PROGRAM: &str = "!!ARBfp1.0\nTEMP tint;\n@\nMOV result.color, tint;\nEND";
    const WINDOW: &str = "windowDef Desktop\n{\n\trect 0, 0, 640, 480\n\t@\n}";
    assert_repairs(&[
        (PROGRAM, "mov tint, 1;", "MOV tint, 1;"),
        (PROGRAM, "MOVE tint, 1;", "MOV tint, 1;"),
        (PROGRAM, "MOV tnit, 1;", "MOV tint, 1;"),
        (
            PROGRAM,
            "MOV tint, fragment.colour;",
            "MOV tint, fragment.color;",
        ),
        (PROGRAM, "MOV tint, 1", "MOV tint, 1;"),
        (PROGRAM, "MOV tint, 1; // white", "MOV tint, 1; # white"),
        (
            PROGRAM,
            "PARAM BLEND = 1; MOV tint, BLEND;",
            "PARAM BLend = 1; MOV tint, BLend;",
        ),
        ("!!ARBfp1.0\nMOV result.color, 1;@", "", "\nEND"),
        (
            "!!ARBfp1.0 OPTION @; MOV result.color, 1; END",
            "ARB_fog_exp3",
            "ARB_fog_exp",
        ),
        (WINDOW, "text #str_1", "text \"#str_1\""),
        (
            WINDOW,
            "onTime 0 { set \"Desktp::visible\" \"0\"; }",
            "onTime 0 { set \"Desktop::visible\" \"0\"; }",
        ),
    ]);
}

#[test]
fn text_that_a_guide_made_is_left_alone() {
    let game = folder(&[(
        "guides/a.guide",
        b"guide g(P) { { map _white\nrgb P - 1 - 2 } }",
    )]);
    write(game.path(), "materials/a.mtr", "");
    write(game.path(), "idmtr.toml", "dialect = 'quake4'");
    let mut editor = Editor {
        client: Client::of(game.path()),
        _game: game,
    };
    assert_eq!(editor.codes("guide m g(time)"), ["grouping"]);
    assert_eq!(editor.fixes("guide m g(time)"), []);
}
