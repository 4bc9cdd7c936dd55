//! Semantic tokens, decoded as an editor decodes them.

use serde_json::json;

use crate::lsp_client::{Client, bare_idmtr};
use crate::support::*;

/// Each coloured part of a document, after its type. Columns count UTF-16, as they do by default.
fn colored(path: &str, text: &str) -> Vec<String> {
    let game = folder(&[("materials/a.mtr", b"")]);
    let mut client = Client::spawn(&mut bare_idmtr(), game.path());
    let answer = client.request("initialize", json!({}));
    let types = &answer["result"]["capabilities"]["semanticTokensProvider"]["legend"]["tokenTypes"];
    client.edit(path, text);
    let data = client.ask("semanticTokens/full", "")["data"].take();
    let data: Vec<usize> = serde_json::from_value(data).unwrap();

    let mut parts = Vec::new();
    let (mut line, mut column) = (0, 0);
    for &[down, right, length, kind, _] in data.as_chunks().0 {
        line += down;
        column = if down == 0 { column + right } else { right };
        let units: Vec<_> = text.lines().nth(line).unwrap().encode_utf16().collect();
        let part = String::from_utf16(&units[column..column + length]).unwrap();
        parts.push(format!("{} {part}", types[kind].as_str().unwrap()));
    }
    parts
}

#[test]
fn tokens_keep_their_places_with_accents_crlf_and_long_comments() {
    let text = "m { /* é😀\r\n\r\nü */ {\r\n blend add\r\n rgb /* 😀 */ time * 2 } }";
    let expected = [
        "comment /* é😀",
        "comment ü */",
        "keyword blend",
        "enumMember add",
        "keyword rgb",
        "comment /* 😀 */",
        "macro time",
        "number 2",
    ];
    assert_eq!(colored("materials/a.mtr", text), expected);
}

#[test]
fn each_language_has_tokens() {
    assert_eq!(
        colored("glprogs/a.txt", "MOV a, 1; # b"),
        ["keyword MOV", "number 1", "comment # b"]
    );
    assert_eq!(
        colored("glprogs/a.fs", "uniform vec3 a;"),
        ["keyword uniform", "enumMember vec3"]
    );
    assert_eq!(
        colored("guis/a.gui", "windowDef a { text \"b\" }"),
        ["keyword windowDef", "keyword text", "string \"b\""]
    );
    assert_eq!(
        colored("particles/a.prt", "particle a { { count 3 } }"),
        ["keyword particle", "keyword count", "number 3"]
    );
}
