//! No command damages a user's files, or ends well after a failure.

use std::path::Path;
use std::time::Duration;

use image::AnimationDecoder;
use image::ImageFormat::Png;
use image::codecs::gif::GifDecoder;

use crate::support::*;

fn new_mod() -> tempfile::TempDir {
    let parent = folder(&[]);
    run_in(&parent, "new g").is(0, &[]);
    parent
}

fn read(folder: &Path, path: &str) -> Vec<u8> {
    std::fs::read(folder.join(path)).unwrap()
}

#[test]
fn a_shader_replaces_only_shaders() {
    let parent = new_mod();
    write(parent.path(), "p.pk4", pk4(&[]));
    write(parent.path(), "notes.txt", "mine");
    write(parent.path(), "g/glprogs/water.fs", "mine");
    let shader = |output: &str| {
        let line = format!("shader g/glprogs/gallery_haze.vfp --to wgsl -o {output}");
        run_in(&parent, &line)
    };
    for path in [
        "g/materials/gallery_effects.mtr",
        "g/glprogs/gallery_hologram.vfp",
        "p.pk4",
        "notes.txt",
        "g/glprogs/water.fs",
    ] {
        let before = read(parent.path(), path);
        shader(path).is(1, &[path]);
        assert_eq!(read(parent.path(), path), before);
    }
    shader("g/materials/new.mtr").is(1, &["named like a game's file"]);
    for path in ["a.wgsl", "a.wgsl", "fresh.txt", "notes.txt --force"] {
        shader(path).is(0, &[]);
    }
    run_in(&parent, "shader g/glprogs/heatHaze.vfp --to wgsl")
        .is(0, &["fragment_main", "idmtr's own"]);
}

#[test]
fn a_picture_replaces_a_games_file_only_by_force() {
    let art = encoded([4, 4], [1, 2, 3, 255], Png);
    let game = folder(&[
        ("idmtr.toml", b"dialect = 'darkmod'"),
        (
            "materials/a.mtr",
            b"one { { map _white } } two { { map textures/art } { map own/art } }",
        ),
        ("textures/art.png", &art),
        ("own/art.png", &art),
        ("README", b"mine"),
    ]);
    for command in ["render one --size 8", "image _white"] {
        for path in ["textures/art.png", "own/art.png", "README"] {
            run_in(&game, &format!("{command} -o {path}")).is(1, &["--force"]);
        }
        run_in(&game, &format!("{command} -o preview.png")).is(0, &[]);
    }
    assert_eq!(read(game.path(), "own/art.png"), art);
    assert_eq!(read(game.path(), "README"), b"mine");
    run_in(&game, "render two --size 8 -o textures/art.png --force").is(1, &["one of the inputs"]);
    run_in(&game, "render one --size 8 -o textures/art.png --force").is(0, &[]);
    assert_ne!(read(game.path(), "textures/art.png"), art);
}

#[test]
#[cfg(unix)]
fn an_output_keeps_its_link_and_its_permissions() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let out = folder(&[
        ("locked.png", b"old"),
        ("private.png", b"old"),
        ("real.png", b"old"),
        ("a.txt", b"old"),
    ]);
    let path = |name| out.path().join(name);
    std::fs::set_permissions(path("locked.png"), PermissionsExt::from_mode(0o444)).unwrap();
    std::fs::set_permissions(path("private.png"), PermissionsExt::from_mode(0o600)).unwrap();
    symlink("real.png", path("link.png")).unwrap();
    symlink("a.txt", path("disguised.png")).unwrap();
    run_in(&out, "image _white -o locked.png").is(1, &["read-only"]);
    run_in(&out, "image _white -o disguised.png").is(1, &["another kind"]);
    run_in(&out, "image _white -o private.png").is(0, &[]);
    run_in(&out, "image _white -o link.png").is(0, &[]);
    let mode = path("private.png").metadata().unwrap().permissions().mode();
    assert_eq!(mode & 0o777, 0o600);
    assert!(path("link.png").is_symlink());
    assert_eq!(picture(&path("real.png")).texel(0, 0), [255; 4]);
}

#[test]
fn a_new_mod_changes_nothing_in_its_base() {
    let base = b"table sinTable { { 0, 1 } } table flicker { { 1, 0 } } \
        lights/round { { map _quadratic } }";
    let parent = folder(&[
        ("base/materials/lights.mtr", base),
        ("base/materials/effects.mtr", b"fx { }"),
    ]);
    let base_alone = run_in(&parent, "dump base").text;
    for (line, name) in [("new full", "full"), ("new lights --empty", "lights")] {
        run_in(&parent, line).is(0, &[]);
        run_in(&parent, &format!("check {name} --deny warnings")).is(0, &["No problems found"]);
        run_in(&parent, &format!("check {name} --deny warnings --no-base"))
            .is(0, &["No problems found"]);
        let over_base = run_in(&parent, &format!("dump {name}")).text;
        for line in base_alone.lines() {
            assert!(over_base.contains(line), "{line} is not in:\n{over_base}");
        }
    }
    for program in files_below(&parent.path().join("full"), "vfp") {
        let name = program.file_name().unwrap().to_string_lossy();
        assert!(name.starts_with("gallery_"), "{name}");
    }
    let line = "render gallery/window_glass --game full --no-base --size 32 -o a.png";
    run_in(&parent, line).is(0, &[]).lacks("warning");
}

#[test]
fn a_new_mission_is_detected_checks_clean_and_hides_nothing() {
    // Stand-ins for the files of the core game that the mission uses.
    let vertex =
        b"#version 330\nin vec4 attr_Position;\nvoid main() { gl_Position = attr_Position; }";
    let fragment = b"#version 330\nout vec4 color;\nvoid main() { color = vec4(1); }";
    let parent = folder(&[
        ("darkmod/materials/core.mtr", b"core { }"),
        (
            "darkmod/glprogs/tdm_transform.glsl",
            b"vec4 tdm_transform(vec4 p) { return p; }",
        ),
        ("darkmod/glprogs/heatHazeWithAlphaDepth.vs", vertex),
        ("darkmod/glprogs/heatHazeWithAlphaDepth.fs", fragment),
    ]);
    for (name, options) in [
        ("alone/full", "--dialect darkmod"),
        ("alone/empty", "--dialect darkmod --empty"),
        ("darkmod/fms/mine", ""),
    ] {
        run_in(&parent, format!("new {name} {options}").trim_end()).is(0, &["mission"]);
        run_in(&parent, &format!("check {name} --deny warnings"))
            .is(0, &["The Dark Mod", "No problems found"]);
    }
    run_in(&parent, "dump darkmod/fms/mine").is(0, &["\"core\"", "\"parallax\""]);
    run_in(
        &parent,
        "render --sheet gallery/* --game alone/full --size 32 -o all.png",
    )
    .is(0, &[])
    .lacks("warning")
    .lacks("not drawn");
}

#[test]
fn a_new_mod_keeps_the_dialect_that_was_asked_for() {
    let parent = folder(&[]);
    run_in(&parent, "new g --dialect bfg").is(0, &[]);
    run_in(&parent, "check g --deny warnings").is(0, &[]);
    run_in(&parent, "explain gallery/bricks --game g").is(0, &["Doom 3 BFG"]);
}

#[test]
fn a_name_that_is_neither_a_material_nor_an_image_fails() {
    let out = folder(&[]);
    for line in [
        "render gallery/lavaa -o a.png",
        "export gallery/lavaa -o out",
    ] {
        run_in(&out, line).is(1, &["did you mean `gallery/lava`?"]);
    }
    assert_eq!(out.path().read_dir().unwrap().count(), 0);
    run_in(&out, "render textures/gallery/fan --size 8 -o a.png").is(0, &[]);
}

#[test]
fn a_gif_lasts_as_long_as_was_asked() {
    let out = folder(&[]);
    for fps in [30, 60] {
        let line = format!("render gallery/lava --size 8 --until 2 --fps {fps} -o g.gif");
        run_in(&out, &line).is(0, &[]);
        let decoder = GifDecoder::new(std::io::Cursor::new(read(out.path(), "g.gif"))).unwrap();
        let mut length = Duration::ZERO;
        for frame in decoder.into_frames() {
            let delay = Duration::from(frame.unwrap().delay());
            assert!(delay >= Duration::from_millis(20), "{delay:?}");
            length += delay;
        }
        assert_eq!(length, Duration::from_secs(2));
    }
}

#[test]
fn frames_of_an_earlier_run_are_named() {
    let out = folder(&[]);
    let render = |until| {
        let line = format!("render gallery/lava --size 8 --fps 10 --until {until} -o f/f_##.png");
        run_in(&out, &line)
    };
    render(1.0).is(0, &[]).lacks("old frame");
    render(0.5).is(0, &["5 old frames", "f_05.png"]);
}

#[test]
fn an_export_writes_each_image_once_and_keeps_a_glow_visible() {
    let materials = b"lit { diffusemap a } glow { { blend add\nmap a } }";
    let game = folder(&[
        ("darkmod.txt", b""),
        ("materials/a.mtr", materials),
        ("a.tga", &tga([200, 100, 0, 255])),
    ]);
    run_in(&game, "export -o json").is(0, &[]);
    let mut copies = files_below(&game.path().join("json"), "png");
    copies.retain(|path| picture(path).texel(0, 0) == [200, 100, 0, 255]);
    assert_eq!(copies.len(), 1, "{copies:?}");

    run_in(&game, "export glow --format gltf -o gltf").is(0, &[]);
    let document = read_json(&game.path().join("gltf/glow_.gltf"));
    let base = &document["materials"][0]["pbrMetallicRoughness"];
    assert_eq!(base["baseColorFactor"][3], 1.0);
    let index = base["baseColorTexture"]["index"].as_u64().unwrap() as usize;
    let file = text(&document["images"][index]["uri"]);
    let coverage = picture(&game.path().join("gltf").join(file));
    assert_eq!(coverage.texel(0, 0), [0, 0, 0, 200]);
}

#[test]
fn hlsl_names_the_version_that_dxc_must_be_given() {
    let program = b"!!ARBfp1.0 CMP result.color, fragment.color, 0, 1; END";
    let code = run_in(folder(&[("a.fp", program)]), "shader a.fp --to hlsl")
        .is(0, &[])
        .text;
    assert!(code.lines().next().unwrap().contains("-HV 2018"), "{code}");
}

#[test]
fn hlsl_passes_on_only_what_its_fragment_stage_reads() {
    let program =
        b"!!ARBvp1.0 OPTION ARB_position_invariant; MOV result.texcoord[0], vertex.texcoord[0];
        MOV result.texcoord[1], vertex.position; MOV result.color, vertex.color; END
        !!ARBfp1.0 MUL result.color, fragment.texcoord[1], fragment.color; END";
    let code = run_in(folder(&[("a.vfp", program)]), "shader a.vfp --to hlsl")
        .is(0, &[])
        .text;
    let locations = |structure: &str| -> Vec<_> {
        let (_, rest) = code.split_once(&format!("struct {structure}")).unwrap();
        let (body, _) = rest.split_once('}').unwrap();
        let words = body.split([' ', ';']);
        words.filter(|word| word.starts_with("LOC")).collect()
    };
    assert_eq!(locations("VertexOutput_vertex_main"), ["LOC1", "LOC8"]);
    assert_eq!(locations("FragmentInput_fragment_main"), ["LOC1", "LOC8"]);
}

#[test]
fn annotations_name_files_by_their_absolute_path() {
    let game = folder(&[("g/materials/a.mtr", b"m { nonsense }")]);
    let line = run_in(&game, "check g --format github").is(1, &[]).text;
    let (_, rest) = line.split_once("file=").unwrap();
    let (escaped, _) = rest.split_once(",line").unwrap();
    let file = escaped.replace("%3A", ":");
    assert!(Path::new(&file).is_absolute(), "{file}");
    assert!(Path::new(&file).is_file(), "{file}");
}
