//! `idmtr shader --to glsl-es`, in each version.

use std::collections::HashSet;
use std::path::Path;
use std::process::Command;

use idmtr::arb::{EsVersion, Fog};
use idmtr::glam::Vec4;
use idmtr::image::Size;
use idmtr::shader::PerStage;
use serde_json::Value;

use super::device::{POSITION, TEXCOORD, Vertex};
use super::mesa::{Api, Mesa};
use super::random::{TEXTURE_BYTES, is_close};
use crate::support::*;

/// The identifiers of a shader, outside its comments.
fn identifiers(code: &str) -> HashSet<&str> {
    let lines = code.lines().filter_map(|line| line.split("//").next());
    let is_between = |letter: char| !letter.is_alphanumeric() && letter != '_';
    lines.flat_map(|line| line.split(is_between)).collect()
}

/// The shaders of a file compile and link, and hold every name that `--reflect` gives.
fn assert_valid(program: &Path, version: EsVersion) {
    let out = folder(&[]);
    let shader = || {
        let mut command = idmtr(["shader", "--to", "glsl-es", "--version", version.name()]);
        command.arg(program).current_dir(&out);
        command
    };
    let layout: Value =
        serde_json::from_str(&run(shader().args(["--reflect", "-o", "a"]))).unwrap();
    let stages = items(&layout["stages"]);
    let mut validate = Command::new("glslangValidator");
    for stage in stages {
        let file = format!("a.{}", &text(&stage["stage"])[..4]);
        if stages.len() == 1 {
            std::fs::rename(out.path().join("a"), out.path().join(&file)).unwrap();
        }
        let code = std::fs::read_to_string(out.path().join(&file)).unwrap();
        assert!(code.starts_with(&format!("#version {version}")));
        let lists = ["uniforms", "textures", "inputs", "outputs"];
        let entries = lists.iter().flat_map(|list| items(&stage[list]));
        let names = entries.map(|entry| &entry["name"]);
        let present = identifiers(&code);
        for name in names
            .chain([&stage["entry_point"]])
            .chain(stage.get("uniform_block"))
        {
            assert!(present.contains(text(name)), "{name} is not in:\n{code}");
        }
        let has_blocks = version == EsVersion::V310;
        assert_eq!(stage.get("uniform_binding").is_some(), has_blocks);
        for (list, key) in [("uniforms", "offset"), ("textures", "binding")] {
            for entry in items(&stage[list]) {
                assert_eq!(entry.get(key).is_some(), has_blocks, "{entry}");
            }
        }
        for port in items(&stage["inputs"])
            .iter()
            .chain(items(&stage["outputs"]))
        {
            let declared = format!(" vec4 {};", text(&port["name"]));
            let is_numbered = |line: &str| line.contains(&declared) && line.contains("location");
            assert_eq!(
                port.get("location").is_some(),
                code.lines().any(is_numbered),
                "{port} in:\n{code}"
            );
        }
        validate.arg(file);
    }
    Outcome::of(validate.arg("-l").current_dir(&out)).is(0, &[]);
}

fn assert_all_valid(programs: &Path) {
    let paths = [files_below(programs, "vfp"), files_below(programs, "vp")].concat();
    assert!(!paths.is_empty());
    for path in &paths {
        for &version in EsVersion::ALL {
            assert_valid(path, version);
        }
    }
}

#[test]
fn our_programs() {
    assert_all_valid(&repository("glprogs"));
}

#[test]
#[ignore = "reads other people's programs"]
fn real_programs() {
    assert_all_valid(&outside("IDMTR_GLPROGS"));
}

#[test]
fn awkward_names_and_rare_bindings_are_valid() {
    let program = b"# caf\xe9 \\\r\n!!ARBvp1.0 OPTION ARB_position_invariant;
        PARAM same = program.env[0]; PARAM _rows[] = { program.local[0..3] }; PARAM half = -1e-9;
        PARAM mixed[] = { 1e99, program.env[1] }; ATTRIB $ = vertex.normal; ADDRESS a, unloaded;
        TEMP dot, float, gl_Position, GL_ES, a__b, a_b, a$b, _, vec4, sampler2D, vp_same, main, A0;
        ARL a.x, same.x; # a path\\
        DP3 dot, _rows[a.x - 1], mixed[unloaded.x]; SUB result.color, -half, -$;
        MOV result.color.back.secondary.x, _rows[2]; MOV result.pointsize, dot;
        MOV result.fogcoord, vertex.fogcoord; END
        !!ARBfp1.0 OPTION ARB_fog_exp2; OPTION ARB_fragment_coord_origin_upper_left;
        OPTION ARB_fragment_coord_pixel_center_integer;
        PARAM same = program.env[0]; ATTRIB in = fragment.texcoord[5]; TEMP texture2D, killed;
        KIL in; TXP killed, fragment.position, texture[0], 1D; TXB killed.yw, same, texture[1], CUBE;
        MUL result.color.xyz, killed, fragment.color.secondary; END";
    assert_all_valid(folder(&[("a.vfp", program)]).path());
}

#[test]
fn version_100_refuses_what_later_versions_write() {
    for (instruction, reason) in [
        ("TXP result.color, 1, texture[2], 3D", "`texture[2]` as 3D"),
        ("TXP result.color, 1, texture, RECT", "as RECT"),
        ("TEX result.color, 1, texture, SHADOW1D", "as SHADOW1D"),
        ("TXB result.color, 1, texture, SHADOW2D", "as SHADOW2D"),
        (
            "TXP result.color.x, 1, texture, SHADOWRECT",
            "as SHADOWRECT",
        ),
        ("MOV result.depth.z, 1", "write `result.depth`"),
        ("MOV result.color[1], 1", "write `result.color[1]`"),
    ] {
        let options = "OPTION ARB_fragment_program_shadow; OPTION ARB_draw_buffers;";
        let program = format!("!!ARBfp1.0 {options} {instruction}; END");
        let game = folder(&[("a.fp", program.as_bytes())]);
        run_in(&game, "shader a.fp --to glsl-es --version 100 -o a.frag")
            .is(1, &[reason, "version 300 can"]);
        assert!(!game.path().join("a.frag").exists());
        assert_valid(&game.path().join("a.fp"), EsVersion::V300);
        assert_valid(&game.path().join("a.fp"), EsVersion::V310);
    }
}

#[test]
fn a_version_is_for_arb_programs_in_glsl_es() {
    let programs = repository("glprogs");
    run_in(&programs, "shader heatHaze.vfp --to glsl-es").is(0, &["#version 310 es"]);
    run_in(&programs, "shader heatHaze.vfp --to wgsl --version 100").is(2, &["--to glsl-es"]);
    run_in(
        &programs,
        "shader darkmod/fresnel.fs --to glsl-es --version 300",
    )
    .is(1, &["310 only"]);
}

#[test]
fn the_authors_names_and_comments_are_kept() {
    let program = b"\xef\xbb\xbf# Tints an image.\r\n!!ARBfp1.0\r
        PARAM tint = program.local[2]; # from the material\r
        PARAM lift = { 0.5, 0.25, 0, 1 };\r
        TEMP albedo;\r
        # The image.\r
        TEX albedo, fragment.texcoord[1], texture[3], 2D;\r
        MAD_SAT result.color, albedo, -tint.x, lift; # \xe9clair\r\nEND";
    let game = folder(&[("a.fp", program)]);
    let lines = [
        "#version 100\n// Tints an image.\n",
        "uniform vec4 fp_tint; // program.local[2] // from the material\n",
        "const vec4 lift = vec4(0.5, 0.25, 0.0, 1.0);",
        "// The image.\n    albedo = texture2D(fp_texture3, v_texcoord1.xy);\n",
        "gl_FragColor = clamp(albedo * -fp_tint.xxxx + lift, 0.0, 1.0); // éclair\n",
    ];
    run_in(&game, "shader a.fp --to glsl-es --version 100").is(0, &lines);
}

const SIZE: Size = Size::new(32, 32);

/// Each version draws what Mesa draws from the ARB programs. Returns that picture.
fn assert_draws_alike(file: &str, env: &[[f32; 4]]) -> Vec<f32> {
    let texts = PerStage::from_fn(|stage| {
        let from_header = &file[file.find(stage.marker()).unwrap()..];
        from_header
            .split_inclusive("END")
            .next()
            .unwrap()
            .to_owned()
    });
    let corner = |[s, t]: [f32; 2]| {
        let mut vertex = Vertex::default();
        vertex[POSITION] = [2.0 * s - 1.0, 2.0 * t - 1.0, 0.0, 1.0];
        vertex[TEXCOORD] = [s, t, 0.0, 1.0];
        vertex
    };
    let triangle = [[0.0, 0.0], [2.0, 0.0], [0.0, 2.0]].map(corner);
    let mut random = fastrand::Rng::with_seed(1);
    let [first, second] = [(); 2].map(|()| [(); TEXTURE_BYTES].map(|()| random.u8(..)));

    let mesa = Mesa::new(Api::OpenGl, SIZE, &[&first, &second]);
    let expected = mesa.draw(&texts, env, &triangle, 0.0);
    let es = Mesa::new(Api::OpenGlEs, SIZE, &[&first, &second]);
    for &version in EsVersion::ALL {
        let actual = es.draw_es(version, &texts, env, &triangle, 0.0);
        let channels = expected.iter().zip(actual);
        let wrong = channels.filter(|&(&mesa, ours)| !is_close(mesa, ours));
        assert_eq!(wrong.count(), 0, "version {version} of\n{file}");
    }
    expected
}

#[test]
fn heat_haze_draws_the_right_picture() {
    let file = std::fs::read_to_string(repository("glprogs/heatHaze.vfp")).unwrap();
    let screen_to_copy = [0.9, 0.8, 0.0, 1.0];
    let pixel_to_screen = Vec4::new(SIZE.width as f32, SIZE.height as f32, 1.0, 1.0)
        .recip()
        .into();
    let scroll = [0.13, -0.07, 0.0, 0.0];
    let env = |strength| [screen_to_copy, pixel_to_screen, [strength; 4], scroll];
    assert!(assert_draws_alike(&file, &env(5.0)) != assert_draws_alike(&file, &env(0.0)));
}

#[test]
fn options_and_indexed_uniforms_draw_the_right_picture() {
    for fog in Fog::ALL {
        let file = format!(
            "!!ARBvp1.0 OPTION ARB_position_invariant; PARAM bank[] = {{ program.env[0..2] }};
            ADDRESS at; ARL at.x, vertex.texcoord.x; MOV result.color, bank[at.x];
            MUL result.fogcoord, vertex.texcoord.y, 0.7; END
            !!ARBfp1.0 OPTION {fog}; OPTION ARB_fragment_coord_origin_upper_left;
            OPTION ARB_fragment_coord_pixel_center_integer;
            MAD result.color, fragment.position.xyyx, 0.02, fragment.color; END"
        );
        let env = [[0.1, 0.2, -1.0, 0.0], [0.5; 4], [3.0, 0.0, 0.4, 0.9]];
        assert!(assert_draws_alike(&file, &env).iter().any(|&it| it > 0.5));
    }
}
