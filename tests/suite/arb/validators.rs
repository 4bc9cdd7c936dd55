//! What `idmtr shader` writes is accepted by the tools of each language.

use std::path::Path;
use std::process::Command;

use idmtr::arb::{Program, ShaderStage};

use crate::support::*;

/// Returns the number of files.
fn assert_valid(programs: &Path) -> usize {
    let (out, paths) = (
        folder(&[]),
        [files_below(programs, "vfp"), files_below(programs, "vp")].concat(),
    );
    for path in &paths {
        let text = std::fs::read(path).unwrap();
        for &stage in ShaderStage::ALL
            .iter()
            .filter(|&&stage| Program::is_in(&text, stage))
        {
            let glsl = if stage == ShaderStage::Vertex {
                "a.vert"
            } else {
                "a.frag"
            };
            let hlsl = format!("glslangValidator -D -V -S {} -e {stage}_main", &glsl[2..]);
            for (language, file, tool) in [
                ("glsl", glsl, "glslangValidator"),
                ("glsl-es", glsl, "glslangValidator"),
                ("hlsl", "a.hlsl", &hlsl),
                ("spirv", "a.spv", "spirv-val"),
            ] {
                run(idmtr([
                    "shader",
                    "--to",
                    language,
                    "--stage",
                    stage.name(),
                    "-o",
                    file,
                ])
                .arg(path)
                .current_dir(out.path()));
                let mut words = tool.split(' ');
                run(Command::new(words.next().unwrap())
                    .args(words)
                    .arg(file)
                    .current_dir(out.path()));
            }
        }
        for language in ["wgsl", "hlsl", "msl"] {
            assert!(run(idmtr(["shader", "--to", language]).arg(path)).contains("vertex_main"));
        }
    }
    paths.len()
}

#[test]
fn our_programs() {
    assert!(assert_valid(&repository("glprogs")) > 0);
}

#[test]
#[ignore = "reads other people's programs"]
fn real_programs() {
    assert!(assert_valid(&outside("IDMTR_GLPROGS")) > 0);
}

#[test]
fn names_are_kept_and_only_used_bindings_are_listed() {
    let text =
        b"!!ARBfp1.0 PARAM tint = program.local[2]; PARAM unused = program.env[1]; TEMP albedo;
        TEX albedo, fragment.texcoord[1], texture[3], CUBE; MUL result.color, albedo, tint; END";
    let game = folder(&[("a.fp", text)]);
    let shader = |option: &str| run(idmtr(["shader", "a.fp", option]).current_dir(game.path()));
    let (code, layout) = (
        shader("--to=wgsl"),
        serde_json::from_str::<serde_json::Value>(&shader("--reflect")).unwrap(),
    );
    assert!(
        code.contains("albedo") && code.contains("tint") && !code.contains("unused"),
        "{code}"
    );
    let stage = &layout["stages"][0];
    assert_eq!(
        stage["uniforms"],
        serde_json::json!([{ "name": "tint", "offset": 0, "parameters": ["program.local[2]"] }])
    );
    assert_eq!(
        [
            &stage["textures"][0]["binding"],
            &stage["inputs"][0]["location"]
        ],
        [6, 1]
    );
}
