//! References and renaming in the language server.

use serde_json::json;

use super::*;
use crate::lsp_client::Client;

const MATERIALS: &str = "textures/r/wall { diffusemap textures/r/wall_d }\ntextures/r/wall_red { }";

fn rename(game: &Installation, new_name: &str) -> Value {
    let mut client = Client::of(&game.mod_folder());
    client.edit("materials/r.mtr", MATERIALS);
    let position = json!({ "line": 0, "character": 3 });
    let params =
        json!({ "textDocument": { "uri": client.uri }, "position": position, "newName": new_name });
    client.request("textDocument/rename", params)
}

/// Makes the edits of an answer in the files on disk, which are ASCII.
fn apply(answer: &Value) {
    for (uri, edits) in answer["result"]["changes"].as_object().unwrap() {
        let path = url::Url::parse(uri).unwrap().to_file_path().unwrap();
        let old = std::fs::read_to_string(&path).unwrap();
        let mut lines: Vec<_> = old.split('\n').map(str::to_owned).collect();
        for edit in items(edits).iter().rev() {
            let number = |end: &str, key: &str| edit["range"][end][key].as_u64().unwrap() as usize;
            let columns = number("start", "character")..number("end", "character");
            lines[number("start", "line")].replace_range(columns, text(&edit["newText"]));
        }
        std::fs::write(path, lines.join("\n")).unwrap();
    }
}

fn game_with_users() -> Installation {
    Installation::new()
        .with(
            "skins/r.skin",
            "skin red {\r\n\"textures/r/wall.tga\" textures/r/wall_red }",
        )
        .with("models/a.ase", ase("textures/r/wall"))
        .with(
            "maps/a.map",
            map(
                "textures/r/wall",
                &["'classname' 'lamp' 'texture' 'Textures/R/Wall'"],
            ),
        )
        .with("maps/a.proc", proc("textures/r/wall"))
        .with(
            "particles/a.prt",
            "particle p { { material textures/r/wall } }",
        )
        .with(
            "guis/a.gui",
            "windowDef d { background \"textures/r/wall\" }",
        )
        .with("script/a.script", "setShader(\"textures/r/wall\");")
}

#[test]
fn a_rename_reaches_every_text_file() {
    let game = game_with_users();
    let mut client = Client::of(&game.mod_folder());
    client.edit("materials/r.mtr", MATERIALS);
    assert_eq!(items(&client.ask("references", "textures/r/w")).len(), 14);

    let findings_before = game.findings();
    apply(&rename(&game, "textures/r/bricks"));
    assert_eq!(game.findings(), findings_before);
    assert_eq!(game.json("uses textures/r/bricks --game mod").len(), 13);
    assert_eq!(game.json("uses textures/r/wall --game mod").len(), 0);
    let skin = std::fs::read_to_string(game.mod_folder().join("skins/r.skin")).unwrap();
    assert_eq!(
        skin,
        "skin red {\r\n\"textures/r/bricks.tga\" textures/r/wall_red }"
    );
}

#[test]
fn a_rename_that_would_be_undone_is_refused_with_the_reason() {
    let reason =
        |game: Installation, name| text(&rename(&game, name)["error"]["message"]).to_owned();
    let binary = game_with_users().with("models/b.lwo", lwo("textures/r/wall"));
    assert!(reason(binary, "new").contains("b.lwo` names it, and is not text"));
    let archive = pk4(&[("skins/old.skin", b"skin s { * textures/r/wall }")]);
    assert!(reason(game_with_users().with("a.pk4", archive), "new").contains("in an archive"));
    assert!(reason(game_with_users(), "textures/stock").contains("declared already"));
    assert!(reason(game_with_users(), "a\" b").contains("only letters"));
}
