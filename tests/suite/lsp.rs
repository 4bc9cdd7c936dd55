//! The language server, spoken to as an editor does.

use std::io::{BufReader, Write};
use std::process::{ChildStdout, Command, Stdio};

use lsp_server::Message;
use serde_json::{Value, json};

use crate::display::{Display, Process};
use crate::support::*;

pub struct Client {
    server: Process,
    output: BufReader<ChildStdout>,
    game: std::path::PathBuf,
    /// The open document.
    uri: String,
    text: String,
    diagnostics: Value,
}

impl Client {
    pub fn start(command: &mut Command, game: &std::path::Path, encoding: &str) -> Self {
        let mut server = Process(
            command
                .arg("lsp")
                .stdin(Stdio::piped())
                .stdout(Stdio::piped())
                .spawn()
                .unwrap(),
        );
        let output = BufReader::new(server.0.stdout.take().unwrap());
        let mut client = Self {
            server,
            output,
            game: game.into(),
            uri: String::new(),
            text: String::new(),
            diagnostics: Value::Null,
        };
        let answer = client.request(
            "initialize",
            json!({ "capabilities": { "general": { "positionEncodings": [encoding] } } }),
        );
        assert_eq!(
            answer["result"]["capabilities"]["positionEncoding"],
            encoding
        );
        client
    }

    fn send(&mut self, body: &str) {
        write!(
            self.server.0.stdin.as_mut().unwrap(),
            "Content-Length: {}\r\n\r\n{body}",
            body.len()
        )
        .unwrap();
    }

    pub fn notify(&mut self, method: &str, params: Value) {
        self.send(&json!({ "jsonrpc": "2.0", "method": method, "params": params }).to_string());
    }

    pub fn request(&mut self, method: &str, params: Value) -> Value {
        self.send(
            &json!({ "jsonrpc": "2.0", "id": 1, "method": method, "params": params }).to_string(),
        );
        loop {
            let message = json!(Message::read(&mut self.output).unwrap().unwrap());
            match message["params"].get("diagnostics") {
                Some(diagnostics) if message["params"]["uri"] == self.uri => {
                    self.diagnostics = diagnostics.clone()
                }
                _ if message["id"] == 1 => return message,
                _ => {}
            }
        }
    }

    /// Opens a file with this text, or replaces the text of the open one. Nothing is saved.
    pub fn edit(&mut self, path: &str, text: &str) {
        let uri = url::Url::from_file_path(self.game.join(path))
            .unwrap()
            .to_string();
        let method = if uri == self.uri {
            "textDocument/didChange"
        } else {
            "textDocument/didOpen"
        };
        self.notify(
            method,
            json!({ "textDocument": { "uri": uri, "text": text }, "contentChanges": [{ "text": text }] }),
        );
        (self.uri, self.text) = (uri, text.to_owned());
    }

    /// Asks about the place where `after` ends.
    fn ask(&mut self, method: &str, after: &str) -> Value {
        let before = &self.text[..self.text.find(after).unwrap() + after.len()];
        let at = json!({ "line": before.matches('\n').count(), "character": before.rsplit('\n').next().unwrap().len() });
        let params = json!({ "textDocument": { "uri": self.uri }, "position": at, "range": { "start": at, "end": at }, "context": { "includeDeclaration": true } });
        self.request(&format!("textDocument/{method}"), params)["result"].take()
    }

    pub fn diagnostics(&mut self) -> Value {
        self.request("$/nothing", json!({}));
        self.diagnostics.clone()
    }
}

const MATERIAL: &str = "wall\n{\n\t{\n\t\tblend add\n\t\tmap makeAlpha(t/brick)\n\t\trgb wave[time - 1 - 2]\n\t}\n\t{\n\t\tprogram p.vfp\n\t\tcolor 1, 0.5, 0, 1\n\t}\n}\n";

fn session(encoding: &str) -> (tempfile::TempDir, Client) {
    let game = folder(&[
        ("materials/a.mtr", b""),
        ("materials/tables.mtr", b"\ntable wave { { 0.25, 0.75 } }"),
        ("skins/a.skin", b"skin s { wall wall }"),
        ("t/brick.tga", &tga([9; 4])),
        (
            "glprogs/p.vfp",
            b"!!ARBvp1.0 OPTION ARB_position_invariant; END\n!!ARBfp1.0 MOV result.color, 1; END",
        ),
    ]);
    std::fs::copy(
        &files_below(&conformance("images/mod"), "pk4")[0],
        game.path().join("a.pk4"),
    )
    .unwrap();
    let mut client = Client::start(&mut idmtr([""; 0]), game.path(), encoding);
    client.edit("materials/a.mtr", MATERIAL);
    (game, client)
}

#[track_caller]
fn assert_holds(answer: &Value, parts: &[&str]) {
    assert!(
        parts.iter().all(|part| answer.to_string().contains(part)),
        "{parts:?} in {answer}"
    );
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
        let change = json!({ "textDocument": { "uri": client.uri }, "contentChanges": [{ "range": range, "text": "twoSided" }] });
        client.notify("textDocument/didChange", change);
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
        ("m { {\n rgb 2 * wa", "wave", "twoSided"),
        ("m {\n bumpmap hei", "heightmap", "wave"),
        ("m {\n bumpmap heightmap(t/", "t/brick", "wave"),
        ("m {\n diffusemap v/", "v/layer", "wave"),
        ("m { {\n program ", "p.vfp", "wave"),
    ];
    for (typed, wanted, unwanted) in cases {
        client.edit("materials/a.mtr", typed);
        let answer = client.ask("completion", typed).to_string();
        assert!(
            answer.contains(wanted) && !answer.contains(&format!("\"label\":\"{unwanted}\"")),
            "{typed}: {answer}"
        );
    }
}

#[test]
fn hover_explains() {
    let (_game, mut client) = session("utf-8");
    assert_holds(&client.ask("hover", "ble"), &["joins the picture"]);
    assert_holds(&client.ask("hover", "time -"), &["time - (1 - 2)"]);
    assert_holds(&client.ask("hover", "wav"), &["0.25", "0.75"]);
    assert_holds(&client.ask("hover", "t/bri"), &["8x8", "brick.tga"]);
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
    (swatch["color"]["blue"], swatch["textDocument"]) = (json!(0.25), json!({ "uri": client.uri }));
    assert_holds(
        &client.request("textDocument/colorPresentation", swatch),
        &["1, 0.5, 0.25, 1"],
    );
    client.edit("skins/a.skin", "skin s { wall wall }");
    assert_holds(&client.ask("definition", "wa"), &["a.mtr"]);
}

#[test]
fn a_guide_leads_to_its_template() {
    let game = folder(&[
        ("guides/a.guide", b"guide plain(P) { diffusemap P }"),
        ("materials/a.mtr", b"guide m plain(_white)"),
    ]);
    let mut client = Client::start(&mut idmtr([""; 0]), game.path(), "utf-8");
    client.edit("materials/a.mtr", "guide m plain(_white)");
    assert_holds(&client.ask("definition", "pla"), &["a.guide"]);
    client.edit("guides/a.guide", "guide plain(P) { diffusemap P }");
    assert_holds(&client.ask("references", "pla"), &["a.mtr"]);
}

#[test]
fn no_request_ends_it() {
    let (_game, mut client) = session("utf-8");
    client.send("{ not json");
    client.notify("textDocument/didChange", json!(7));
    assert_eq!(
        client.request("what/ever", json!({}))["error"]["code"],
        -32601
    );
    assert_eq!(
        client.request("textDocument/hover", json!([]))["error"]["code"],
        -32602
    );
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
    let (game, display) = (folder(&[("materials/a.mtr", b"")]), Display::start());
    let mut client = Client::start(display.host(&mut idmtr([""; 0])), game.path(), "utf-8");
    let text = |red| {
        format!(
            "first {{ {{ map _white\ncolor {red}, 1, 0, 1 }} }}\nsecond {{ {{ map _white\ncolor 0, 0, 1, 1 }} }}"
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
    let changes = json!([{ "text": format!("{MATERIAL}second {{ nonsolid }}") }]);
    client.notify(
        "textDocument/didChange",
        json!({ "textDocument": { "uri": first }, "contentChanges": changes }),
    );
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
    for (dialect, offered) in [
        ("bfg", [false, false, false]),
        ("rbdoom", [true, false, true]),
        ("darkmod", [true, true, false]),
    ] {
        let settings = format!("dialect = '{dialect}'");
        let files = ["materials/a.mtr", "t/one.png", "t/two.bmp", "t/three.exr"]
            .map(|path| (path, &b""[..]));
        let game = folder(&files);
        write(game.path(), "idmtr.toml", settings);
        let mut client = Client::start(&mut idmtr([""; 0]), game.path(), "utf-8");
        client.edit("materials/a.mtr", "m { diffusemap t/ }");
        let answer = client.ask("completion", "t/").to_string();
        assert_eq!(
            ["t/one", "t/two", "t/three"].map(|name| answer.contains(name)),
            offered,
            "{dialect}"
        );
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
    let mut client = Client::start(&mut idmtr([""; 0]), &parent.path().join("linked"), "utf-8");
    client.edit("materials/a.mtr", MATERIAL);
    assert_holds(
        &client.ask("definition", "rgb wa"),
        &["linked/materials/t.mtr"],
    );
}
