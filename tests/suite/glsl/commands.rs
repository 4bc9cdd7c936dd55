//! `check`, `explain`, `shader` and the language server on GLSL files.

use std::process::Command;

use serde_json::{Value, json};
use tempfile::TempDir;

use super::{MATERIAL, VERTEX};
use crate::lsp_client::Client;
use crate::support::*;

const FRAGMENT: &str = "#version 330
uniform sampler2D u_texture0;
in vec2 uv;
#pragma tdm_include \"lib/tint.glsl\"
out vec4 color;
void main() { color = tint(); }
";
/// It needs what its includer declares.
const TINT: &str = "vec4 tint() { return texture(u_texture0, uv); }";
const BROKEN: &str = "vec4 tint() { return texture(u_texture0, st); }";
const FAULT: &str = "tint.glsl:1:42: error[bad-program]: cannot find variable `st`";

fn mission(tint: &str) -> TempDir {
    folder(&[
        ("darkmod.txt", b""),
        ("materials/m.mtr", MATERIAL.as_bytes()),
        ("glprogs/p.vs", VERTEX.as_bytes()),
        ("glprogs/p.fs", FRAGMENT.as_bytes()),
        ("glprogs/lib/tint.glsl", tint.as_bytes()),
    ])
}

#[test]
fn check_reports_a_fault_once_from_wherever_it_starts() {
    let good = mission(TINT);
    let bad = mission(BROKEN);
    for path in [".", "glprogs/p.fs", "glprogs/p.vs", "glprogs/lib/tint.glsl"] {
        let line = format!("check {path} --format short");
        run_in(&good, &line).is(0, &["No problems found."]);
        run_in(&bad, &line).is(1, &[FAULT, "1 error and 0 warnings"]);
    }
    run_in(&bad, "check").is(1, &["included here", "used here"]);

    write(bad.path(), "materials/m.mtr", "m { }");
    run_in(&bad, "check --format short").is(0, &["warning[bad-program]", "1 warning"]);
}

#[test]
fn a_shader_needs_no_game_and_no_partner() {
    let loose = folder(&[
        ("a.fs", FRAGMENT.as_bytes()),
        ("lib/tint.glsl", TINT.as_bytes()),
    ]);
    run_in(&loose, "check a.fs").is(0, &["No problems found."]);
    run_in(&loose, "shader a.fs --to wgsl").is(0, &["fn fragment_main", "@location(0)"]);
    run_in(&loose, "shader b.fs --to wgsl").is(1, &["cannot find b.fs"]);
    run_in(&loose, "shader a.fs --to glsl -o lib/tint.glsl --force").is(1, &[]);
    write(loose.path(), "lib/tint.glsl", BROKEN);
    run_in(&loose, "check a.fs --format short").is(1, &[FAULT]);
    run_in(&loose, "shader a.fs --to wgsl").is(1, &["cannot find variable `st`"]);
}

#[test]
fn explain_names_the_files() {
    let files = [
        "glprogs/p.vs",
        "glprogs/p.fs",
        "glprogs/lib/tint.glsl",
        "idmtr's own",
    ];
    run_in(mission(TINT), "explain m").is(0, &files);
    run_in(mission(BROKEN), "explain m").is(0, &["cannot find variable `st`"]);
}

#[test]
fn shader_writes_what_each_languages_tools_accept() {
    let game = mission(TINT);
    let stages = [("vs", "vert", "vertex"), ("fs", "frag", "fragment")];
    for (extension, short_name, stage) in stages {
        let glsl_file = format!("a.{short_name}");
        let hlsl_tool = format!("glslangValidator -D -V -S {short_name} -e {stage}_main");
        for program in ["p", "heatHaze_v2"] {
            let shader = format!("shader glprogs/{program}.{extension}");
            for (language, file, tool) in [
                ("glsl", glsl_file.as_str(), "glslangValidator"),
                ("glsl-es", &glsl_file, "glslangValidator"),
                ("hlsl", "a.hlsl", &hlsl_tool),
                ("spirv", "a.spv", "spirv-val"),
            ] {
                run_in(&game, &format!("{shader} --to {language} -o {file}")).is(0, &[]);
                let mut words = tool.split(' ');
                let mut validate = Command::new(words.next().unwrap());
                run(validate.args(words).arg(file).current_dir(&game));
            }
            for language in ["wgsl", "msl"] {
                run_in(&game, &format!("{shader} --to {language}"))
                    .is(0, &[&format!("{stage}_main")]);
            }
        }
    }

    let layout = run(idmtr(["shader", "glprogs/p.fs", "--reflect"]).current_dir(&game));
    let layout: Value = serde_json::from_str(&layout).unwrap();
    let model_view = json!({ "name": "u_modelViewMatrix", "offset": 32, "size": 64 });
    assert_eq!(layout["uniforms"][2], model_view);
    assert_eq!(layout["textures"][0]["name"], "u_texture0");
    assert_eq!(layout["attributes"], json!([0, 4]));
}

#[test]
fn shader_takes_an_arb_header_in_a_comment_for_a_comment() {
    let game = mission(TINT);
    for comment in ["// !!ARBfp1.0", "/*\r\n!!ARBfp1.0\r\n*/"] {
        let shader = format!("{FRAGMENT}{comment}\n");
        write(game.path(), "glprogs/p.fs", shader);
        run_in(&game, "shader glprogs/p.fs --to wgsl").is(0, &["u_texture0"]);
    }
    let program = "/* a */\n// b\n!!ARBfp1.0 MOV result.color, fragment.color; END";
    write(game.path(), "glprogs/p.fs", program);
    run_in(&game, "shader glprogs/p.fs --to wgsl").is(0, &["result_color"]);
}

#[test]
fn the_server_checks_as_one_types_and_finds_the_files() {
    let game = mission(TINT);
    let mut client = Client::of(game.path());
    let uri_ends = |location: &Value, end: &str| text(&location["uri"]).ends_with(end);

    client.edit("materials/m.mtr", MATERIAL);
    let shaders = client.ask("definition", "program p");
    assert!(
        uri_ends(&shaders[0], "p.fs") && uri_ends(&shaders[1], "p.vs"),
        "{shaders}"
    );

    client.edit("glprogs/p.fs", &FRAGMENT.replace("= tint", "= tnit"));
    let diagnostics = client.diagnostics();
    assert_eq!(
        diagnostics[0]["range"]["start"],
        json!({ "line": 5, "character": 22 })
    );
    assert!(text(&diagnostics[0]["message"]).contains("did you mean `tint`?"));
    client.edit("glprogs/p.fs", FRAGMENT);
    assert_eq!(client.diagnostics(), json!([]));
    assert!(uri_ends(
        &client.ask("definition", "lib/ti")[0],
        "lib/tint.glsl"
    ));
    assert!(uri_ends(&client.ask("references", "void")[0], "m.mtr"));

    client.edit("glprogs/lib/tint.glsl", BROKEN);
    assert_eq!(
        client.diagnostics()[0]["range"]["start"],
        json!({ "line": 0, "character": 41 })
    );
}
