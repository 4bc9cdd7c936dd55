//! What `idmtr shader` writes is accepted by the tools of each language.

use std::path::Path;
use std::process::Command;

use idmtr::arb::{Program, ShaderStage};
use serde_json::{Value, json};

use crate::support::*;

fn assert_stage_valid(program: &Path, stage: ShaderStage) {
    let out = folder(&[]);
    let short_name = match stage {
        ShaderStage::Vertex => "vert",
        ShaderStage::Fragment => "frag",
    };
    let glsl_file = format!("a.{short_name}");
    let hlsl_tool = format!("glslangValidator -D -V -S {short_name} -e {stage}_main");
    for (language, file, tool) in [
        ("glsl", glsl_file.as_str(), "glslangValidator"),
        ("glsl-es", &glsl_file, "glslangValidator"),
        ("hlsl", "a.hlsl", &hlsl_tool),
        ("spirv", "a.spv", "spirv-val"),
    ] {
        let mut translate = idmtr(["shader", "--to", language, "--stage", stage.name()]);
        run(translate.args(["-o", file]).arg(program).current_dir(&out));

        let mut words = tool.split(' ');
        let mut validate = Command::new(words.next().unwrap());
        run(validate.args(words).arg(file).current_dir(&out));
    }
}

/// Returns the number of files.
fn assert_valid(programs: &Path) -> usize {
    let mut paths = files_below(programs, "vfp");
    paths.extend(files_below(programs, "vp"));
    for path in &paths {
        let text = std::fs::read(path).unwrap();
        for &stage in ShaderStage::ALL {
            if Program::is_in(&text, stage) {
                assert_stage_valid(path, stage);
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
    run_in(&game, "shader a.fp --to wgsl")
        .is(0, &["albedo", "tint"])
        .lacks("unused");

    let layout = run(idmtr(["shader", "a.fp", "--reflect"]).current_dir(&game));
    let layout: Value = serde_json::from_str(&layout).unwrap();
    let stage = &layout["stages"][0];
    let tint = json!({ "name": "tint", "offset": 0, "parameters": ["program.local[2]"] });
    assert_eq!(stage["uniforms"], json!([tint]));
    assert_eq!(stage["textures"][0]["binding"], 6);
    assert_eq!(stage["inputs"][0]["location"], 1);
}
