//! What the language server answers and publishes.

use lsp_server::ErrorCode;
use serde_json::{Value, json};

use crate::display::Display;
use crate::lsp_client::{Client, bare_idmtr};
use crate::support::*;

const MATERIAL: &str = "\
wall
{
    {
        blend add
        map makeAlpha(t/brick)
        rgb wave[time - 1 - 2]
    }
    {
        program p.vfp
        color 1, 0.5, 0, 1
    }
}
";

/// A game with all that [`MATERIAL`] names, and a client that has that text open.
fn session(encoding: &str) -> (tempfile::TempDir, Client) {
    let program = b"!!ARBvp1.0 OPTION ARB_position_invariant; END\n\
        !!ARBfp1.0 MOV result.color, 1; END";
    let game = folder(&[
        ("materials/a.mtr", b""),
        ("materials/tables.mtr", b"\ntable wave { { 0.25, 0.75 } }"),
        ("skins/a.skin", b"skin s { wall wall }"),
        ("t/brick.tga", &tga([9; 4])),
        ("t/sky_px.tga", b""),
        ("t/dusk_forward.tga", b""),
        ("t/panel.gui", b""),
        ("glprogs/p.vfp", program),
    ]);
    let archive = &files_below(&conformance("images/mod"), "pk4")[0];
    std::fs::copy(archive, game.path().join("a.pk4")).unwrap();
    let mut client = Client::start(&mut bare_idmtr(), game.path(), encoding);
    client.edit("materials/a.mtr", MATERIAL);
    (game, client)
}

#[track_caller]
fn assert_holds(answer: &Value, parts: &[&str]) {
    let text = answer.to_string();
    for part in parts {
        assert!(text.contains(part), "{part:?} is not in {text}");
    }
}

#[track_caller]
fn assert_fails(answer: &Value, code: ErrorCode) {
    assert_eq!(answer["error"]["code"], code as i32, "{answer}");
}

#[test]
fn diagnostics_come_with_a_fix_and_follow_the_disk() {
    let (game, mut client) = session("utf-8");
    client.edit("materials/a.mtr", "m { translucnt { map t/new } }");
    assert_holds(&client.diagnostics(), &["unknown-keyword"]);
    assert_holds(
        &client.ask("codeAction", "transl"),
        &["\"newText\":\"translucent\""],
    );
    client.edit("materials/a.mtr", "m { translucent { map t/new } }");
    assert_holds(&client.diagnostics(), &["missing-image"]);
    write(game.path(), "t/new.tga", tga([9; 4]));
    eventually(|| client.diagnostics(), |found| *found == json!([]));
    client.edit("glprogs/p.vfp", "!!ARBfp1.0\nMOV result.colour, 1; END");
    assert_eq!(client.diagnostics()[0]["range"]["start"]["line"], 1);
}

#[test]
fn positions_follow_the_encoding_with_accents_and_crlf() {
    for (encoding, column) in [("utf-8", 13), ("utf-16", 10), ("utf-32", 9)] {
        let (_game, mut client) = session(encoding);
        client.edit("materials/a.mtr", "m {\r\n/* é😀 */ nonsense\r\n}");
        let range = client.diagnostics()[0]["range"].clone();
        assert_eq!(range["start"], json!({ "line": 1, "character": column }));
        let uri = client.uri.clone();
        client.change(&uri, json!({ "range": range, "text": "twoSided" }));
        assert_eq!(client.diagnostics(), json!([]));
    }
}

#[test]
fn completion_knows_its_place_in_half_typed_text() {
    let (_game, mut client) = session("utf-8");
    let cases = [
        ("m {\n tw", "twoSided", "alphaTest"),
        ("m { {\n al", "alphaTest", "twoSided"),
        ("m { {\n blend gl_one, gl_", "gl_src_alpha", "wave"),
        ("m { {\n blend gl_one, ", "gl_src_color", "gl_dst_color"),
        ("m { {\n blend ", "gl_dst_color", "gl_src_color"),
        ("m {\n qer_editorimage t/", "t/brick", "t/panel.gui"),
        ("m {\n guiSurf t/", "t/panel.gui", "t/brick"),
        ("m {\n guiSurf ", "entity2", "twoSided"),
        ("m { {\n cubeMap t/", "\"t/sky\"", "t/brick"),
        ("m { {\n cameraCubeMap t/", "\"t/dusk\"", "t/sky"),
        (
            "m { {\n fragmentMap 0 cubeMap clamp t/",
            "\"t/sky\"",
            "t/brick",
        ),
        ("m { {\n rgb 2 * wa", "wave", "twoSided"),
        ("m {\n bumpmap hei", "heightmap", "wave"),
        ("m {\n bumpmap heightmap(t/", "t/brick", "wave"),
        ("m {\n diffusemap v/", "v/layer", "wave"),
        ("m { {\n program ", "p.vfp", "wave"),
    ];
    for (typed, wanted, unwanted) in cases {
        client.edit("materials/a.mtr", typed);
        let answer = client.ask("completion", typed).to_string();
        assert!(answer.contains(wanted), "{typed}: {answer}");
        let unwanted = format!("\"label\":\"{unwanted}\"");
        assert!(!answer.contains(&unwanted), "{typed}: {answer}");
    }
}

#[test]
fn hover_explains() {
    let (_game, mut client) = session("utf-8");
    assert_holds(&client.ask("hover", "ble"), &["joins the picture"]);
    assert_holds(&client.ask("hover", "time -"), &["time - (1 - 2)"]);
    assert_holds(&client.ask("hover", "wav"), &["0.25", "0.75"]);
    assert_holds(&client.ask("hover", "t/bri"), &["8x8", "brick.tga"]);
    client.edit("materials/a.mtr", "m { { map _white\nrgb PARM4 } }");
    assert_holds(&client.ask("hover", "PAR"), &["`parm4`"]);
}

#[test]
fn a_program_explains_its_bindings_and_leads_to_its_declarations() {
    let text = "!!ARBvp1.0\nTEMP a, r;\nPARAM rows[] = { program.env[6..8] };\n\
        DP3 r, rows[0], vertex.attrib[9]; ADD r.x, program.env[1], program.local[2];\nEND\n\
        !!ARBfp1.0\nTEMP r;\nTEX r, fragment.texcoord[0], texture[1], 2D;\n\
        MAD r.xy, program.env[1].x, program.env[5], not yet typed";
    let (_game, mut client) = session("utf-8");
    client.edit("glprogs/p.vfp", text);
    for (after, meaning) in [
        ("r.x, program.en", "the eye, in world space"),
        ("r.xy, program.env[1", "1 / width"),
        ("program.env[5", "not set"),
        ("program.loc", "vertexParm 2"),
        ("vertex.att", "first tangent"),
        ("texture[", "fragmentMap 1"),
        ("DP3 r, ro", "`program.env[8]`: row Z"),
        ("DP3 r", "TEMP a, r;"),
    ] {
        assert_holds(&client.ask("hover", after), &[meaning]);
    }
    for (after, line, character) in [("DP3 r", 1, 8), ("DP3 r, ro", 2, 6), ("TEX r", 6, 5)] {
        let start = &client.ask("definition", after)[0]["range"]["start"];
        assert_eq!(*start, json!({ "line": line, "character": character }));
    }
    assert_eq!(client.ask("definition", "vertex.att"), Value::Null);
    client.edit("glprogs/interaction.vfp", text);
    assert_holds(
        &client.ask("hover", "r.xy, program.env[1"),
        &["specular colour"],
    );
    assert_holds(&client.ask("hover", "texture["), &["bump map"]);
    for end in 0..text.len() {
        client.edit("glprogs/interaction.vfp", &text[..end]);
        client.ask("hover", &text[..end]);
    }
}

#[test]
fn requests_are_served_only_between_initialize_and_shutdown() {
    let game = folder(&[]);
    let search = |client: &mut Client| client.request("workspace/symbol", json!({ "query": "" }));
    let mut early = Client::spawn(&mut bare_idmtr(), game.path());
    assert_fails(&search(&mut early), ErrorCode::ServerNotInitialized);
    early.notify("exit", Value::Null);
    assert_eq!(early.server.0.wait().unwrap().code(), Some(1));

    let mut client = Client::of(game.path());
    assert_fails(
        &client.request("initialize", json!({})),
        ErrorCode::InvalidRequest,
    );
    assert_eq!(search(&mut client).get("error"), None);
    client.request("shutdown", Value::Null);
    assert_fails(&search(&mut client), ErrorCode::InvalidRequest);
}

#[test]
fn definitions_references_and_outlines() {
    let (_game, mut client) = session("utf-8");
    assert_holds(
        &client.ask("definition", "wav"),
        &["tables.mtr", "\"line\":1"],
    );
    assert_holds(&client.ask("definition", "t/bri"), &["brick.tga"]);
    assert_holds(&client.ask("definition", "p.v"), &["glprogs/p.vfp"]);
    assert_holds(&client.ask("references", "wav"), &["tables.mtr", "a.mtr"]);
    assert_holds(&client.ask("references", "wa"), &["a.skin"]);
    assert_holds(&client.ask("references", "t/bri"), &["a.mtr"]);
    assert_holds(&client.ask("documentSymbol", ""), &["\"wall\""]);
    assert_holds(
        &client.request("workspace/symbol", json!({ "query": "wav" })),
        &["\"wave\""],
    );
    assert_eq!(items(&client.ask("foldingRange", "")).len(), 3);
    assert_holds(&client.ask("codeLens", ""), &["idmtr.preview", "\"wall\""]);
    let mut swatch = client.ask("documentColor", "")[0].take();
    assert_eq!(swatch["color"]["green"], 0.5);
    swatch["color"]["blue"] = json!(0.25);
    swatch["textDocument"] = json!({ "uri": client.uri });
    assert_holds(
        &client.request("textDocument/colorPresentation", swatch),
        &["1, 0.5, 0.25, 1"],
    );
    client.edit("skins/a.skin", "skin s { wall wall }");
    assert_holds(&client.ask("definition", "wa"), &["a.mtr"]);
}

#[test]
fn the_outline_numbers_stages_as_explain_does() {
    let text = "m {\ndiffusemap _white\n{ blend add\nmap _black }\n}\nm { { map _white } }";
    let game = folder(&[("materials/a.mtr", text.as_bytes())]);
    run_in(&game, "explain m").is(0, &["2. diffuse", "0. blend add"]);
    let mut client = Client::of(game.path());
    client.edit("materials/a.mtr", text);
    let outline = client.ask("documentSymbol", "");
    let names_in = |material: &Value| -> Vec<Value> {
        let stages = items(&material["children"]).iter();
        stages.map(|stage| stage["name"].clone()).collect()
    };
    assert_eq!(names_in(&outline[0]), ["stage 2", "stage 0"]);
    assert_eq!(names_in(&outline[1]), ["stage"]);
}

#[test]
fn a_colour_swatch_never_covers_a_comment_or_a_brace() {
    let (_game, mut client) = session("utf-8");
    for (between, swatches) in [("\n", 1), (" // warm\n", 0), (" } { ", 0)] {
        let text = format!("m {{ {{ red 1{between}green 0.5\nblue 0 }} }}");
        client.edit("materials/a.mtr", &text);
        assert_eq!(
            items(&client.ask("documentColor", "")).len(),
            swatches,
            "{text}"
        );
    }
}

#[test]
fn a_guide_leads_to_its_template() {
    let game = folder(&[
        ("guides/a.guide", b"guide plain(P) { diffusemap P }"),
        ("materials/a.mtr", b"guide m plain(_white)"),
    ]);
    let mut client = Client::of(game.path());
    client.edit("materials/a.mtr", "guide m plain(_white)");
    assert_holds(&client.ask("definition", "pla"), &["a.guide"]);
    client.edit("guides/a.guide", "guide plain(P) { diffusemap P }");
    assert_holds(&client.ask("references", "pla"), &["a.mtr"]);
}

#[test]
fn malformed_parameters_are_refused() {
    let (_game, mut client) = session("utf-8");
    let uri = client.uri.clone();
    let document = json!({ "uri": uri });
    let command = |target| json!({ "command": "idmtr.preview", "arguments": [uri, target] });
    for (method, params) in [
        ("textDocument/hover", json!([])),
        ("textDocument/hover", json!({ "textDocument": document })),
        (
            "textDocument/hover",
            json!({ "textDocument": document, "position": "nonsense" }),
        ),
        (
            "textDocument/codeAction",
            json!({ "textDocument": document, "range": 7 }),
        ),
        ("workspace/symbol", json!({ "query": 7 })),
        (
            "workspace/executeCommand",
            command(json!({ "line": -1, "character": 0 })),
        ),
    ] {
        assert_fails(&client.request(method, params), ErrorCode::InvalidParams);
    }
    assert_fails(
        &client.request("what/ever", json!({})),
        ErrorCode::MethodNotFound,
    );

    let before = client.diagnostics();
    client.change(&uri, json!({ "range": "nonsense", "text": "x" }));
    assert_eq!(client.diagnostics(), before);
    assert_holds(&json!(client.messages), &["malformed"]);
}

#[test]
fn the_next_message_is_found_after_a_garbled_one() {
    let (_game, mut client) = session("utf-8");
    for (garbled, reason) in [
        (
            "Content-Length: 10\r\n\r\n{ not json",
            "malformed LSP payload",
        ),
        (
            "Content-Length: 3\r\n\r\n{ \"is\": \"longer\" }",
            "malformed LSP payload",
        ),
        ("Content-Length: many\r\n\r\n{}", "invalid digit"),
        (
            "Content-Length: 18446744073709551615\r\n\r\n{}",
            "is longer than",
        ),
        ("no header\n", "malformed header"),
    ] {
        client.messages.clear();
        client.write(garbled);
        assert_holds(&client.ask("hover", "wav"), &["0.25"]);
        assert_holds(&json!(client.messages), &[reason]);
    }
}

#[test]
fn no_request_ends_it() {
    let (_game, mut client) = session("utf-8");
    client.notify("textDocument/didChange", json!(7));
    for end in 0..MATERIAL.len() {
        client.edit("materials/a.mtr", &MATERIAL[..end]);
        for method in [
            "completion",
            "hover",
            "definition",
            "references",
            "documentSymbol",
            "foldingRange",
            "documentColor",
            "codeAction",
            "semanticTokens/full",
        ] {
            client.ask(method, &MATERIAL[..end]);
        }
    }
    client.request("shutdown", Value::Null);
    client.notify("exit", Value::Null);
    assert!(client.server.0.wait().unwrap().success());
}

#[test]
fn the_preview_shows_unsaved_text_and_follows_the_cursor() {
    let game = folder(&[("materials/a.mtr", b"")]);
    let display = Display::start();
    let mut client = Client::start(display.host(&mut bare_idmtr()), game.path(), "utf-8");
    let text = |red| {
        format!(
            "first {{ {{ map _white\ncolor {red}, 1, 0, 1 }} }}\n\
             second {{ {{ map _white\ncolor 0, 0, 1, 1 }} }}"
        )
    };
    client.edit("materials/a.mtr", &text(0));
    let command = client.ask("codeLens", "")[0]["command"].take();
    client.request("workspace/executeCommand", command);
    display.expect([0, 255, 0]);
    client.edit("materials/a.mtr", &text(1));
    display.expect([255, 255, 0]);
    client.ask("codeAction", "second {");
    display.expect([0, 0, 255]);
}

#[test]
fn a_duplicate_shows_in_the_other_open_document() {
    let (_game, mut client) = session("utf-8");
    client.edit("materials/b.mtr", "second { noShadows }");
    assert_eq!(client.diagnostics(), json!([]));
    let first = client.uri.replace("b.mtr", "a.mtr");
    let text = format!("{MATERIAL}second {{ nonsolid }}");
    client.change(&first, json!({ "text": text }));
    assert_holds(&client.diagnostics(), &["duplicate"]);
}

#[test]
fn a_saved_idmtr_toml_takes_effect() {
    let (game, mut client) = session("utf-8");
    assert_holds(&client.diagnostics(), &["grouping"]);
    write(game.path(), "idmtr.toml", "[lints]\ngrouping = 'allow'");
    eventually(
        || client.diagnostics().to_string(),
        |found| !found.contains("grouping"),
    );
}

#[test]
fn completion_offers_the_images_that_the_dialect_loads() {
    for (dialect, expected) in [
        ("bfg", &[][..]),
        ("rbdoom", &["t/one", "t/three"]),
        ("darkmod", &["t/one", "t/two"]),
    ] {
        let settings = format!("dialect = '{dialect}'");
        let game = folder(&[
            ("idmtr.toml", settings.as_bytes()),
            ("materials/a.mtr", b""),
            ("t/one.png", b""),
            ("t/two.bmp", b""),
            ("t/three.exr", b""),
        ]);
        let mut client = Client::of(game.path());
        client.edit("materials/a.mtr", "m { diffusemap t/ }");
        let answer = client.ask("completion", "t/").to_string();
        let mut offered = vec!["t/one", "t/two", "t/three"];
        offered.retain(|name| answer.contains(name));
        assert_eq!(offered, expected, "{dialect}");
    }
}

#[test]
#[cfg(unix)]
fn a_definition_in_a_linked_game_stays_in_the_workspace() {
    let parent = folder(&[
        ("real/materials/a.mtr", b""),
        ("real/materials/t.mtr", b"table wave { { 0, 1 } }"),
    ]);
    std::os::unix::fs::symlink("real", parent.path().join("linked")).unwrap();
    let mut client = Client::of(&parent.path().join("linked"));
    client.edit("materials/a.mtr", MATERIAL);
    assert_holds(
        &client.ask("definition", "rgb wa"),
        &["linked/materials/t.mtr"],
    );
}
