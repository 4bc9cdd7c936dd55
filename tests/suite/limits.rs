//! Input past a limit is refused, and input below it costs in proportion. Both run under a cap on
//! memory and time.

use std::process::Command;

use idmtr::limits;
use tempfile::TempDir;

use crate::support::*;

const MTR: &str = "materials/a.mtr";
/// How often something is repeated to be far past any limit on it.
const VERY_MANY: usize = 100_000;

/// Runs `idmtr` with the words of `line`, after a shell command that sets its limits.
fn run_after(ulimit: &str, game: &TempDir, line: &str) -> Outcome {
    let script = format!("{ulimit} && exec \"$0\" {line}");
    let mut shell = Command::new("sh");
    shell
        .args(["-c", &script, env!("CARGO_BIN_EXE_idmtr")])
        .env("RAYON_NUM_THREADS", "2")
        .current_dir(game.path());
    Outcome::of(&mut shell)
}

fn capped(game: &TempDir, line: &str) -> Outcome {
    run_after("ulimit -d 1500000 && ulimit -t 30", game, line)
}

/// The start of a report that may be far too long to print.
fn excerpt(report: &str) -> &str {
    &report[..report.floor_char_boundary(600)]
}

/// Asserts that a command fails, with a report of modest length that holds some words.
#[track_caller]
fn assert_refused(game: &TempDir, line: &str, words: &str) {
    let Outcome { status, text } = capped(game, line);
    let is_refusal = status != 0 && text.contains(words) && text.len() <= 100_000;
    assert!(is_refusal, "{line}: {}", excerpt(&text));
}

fn game_with(path: &str, bytes: impl AsRef<[u8]>) -> TempDir {
    folder(&[(MTR, b""), (path, bytes.as_ref())])
}

fn numbered(count: usize, text: impl Fn(usize) -> String) -> String {
    (0..count).map(text).collect()
}

/// `_white` within `depth` pairs of brackets that start with `open`.
fn nested(open: &str, depth: usize) -> String {
    format!("{}_white{}", open.repeat(depth), ")".repeat(depth))
}

/// The header of a square TGA of 24 bits, of the image type 2 (plain) or 10 (in runs).
fn tga_header(image_type: u8, side: u16) -> Vec<u8> {
    let mut header = vec![0; 12];
    header[2] = image_type;
    header.extend(side.to_le_bytes().repeat(2));
    header.extend([24, 0]);
    header
}

/// A grey TGA of 8192 by 8192, in runs of 128 texels.
fn largest_tga() -> Vec<u8> {
    let mut bytes = tga_header(10, 8192);
    bytes.extend([0xff, 99, 99, 99].repeat(8192 * 8192 / 128));
    bytes
}

#[test]
fn a_material_past_a_limit_is_refused() {
    let refused = |body: String, words| {
        let game = game_with(MTR, format!("m {{ {body} }}"));
        assert_refused(&game, "check --dialect doom3", words);
    };
    refused(format!("{{ rgb {} }}", nested("(", VERY_MANY)), "limit");
    let image = nested("makeAlpha(", VERY_MANY);
    refused(format!("diffusemap {image}"), "limit");
    refused("{ map _white } ".repeat(VERY_MANY), "256");
    let sum = "time + ".repeat(VERY_MANY);
    refused(format!("{{ rgb {sum} 1 }}"), "limit");
}

#[test]
fn a_guide_that_expands_past_the_limit_is_refused() {
    let guide = format!("guide big(P) {{ {} }}", "P ".repeat(100));
    let game = game_with("guides/a.guide", guide);
    write(
        game.path(),
        MTR,
        format!("guide m big({})", "x".repeat(1000)),
    );
    assert_refused(&game, "check", "32 KiB");

    let others = ", z".repeat(limits::GUIDE_PARAMETERS);
    let game = game_with("guides/a.guide", format!("guide wide(P{others}) {{ }}"));
    write(game.path(), MTR, format!("guide m wide(x{others})"));
    assert_refused(&game, "check", "at most 64 parameters");

    let doubling = numbered(40, |level| {
        let inner = format!("inlineGuide g{}(P P)", level + 1);
        format!("inlineGuide g{level}(P) {{ {inner} {inner} }}\n")
    });
    let game = game_with("guides/a.guide", doubling);
    write(game.path(), MTR, "n { inlineGuide g0(x) }");
    assert_refused(&game, "check", "error");
}

#[test]
fn an_image_past_a_limit_is_refused() {
    let mut huge = tga([0; 4]);
    // The width and the height.
    huge[12..16].fill(0xff);
    let game = game_with("t/a.tga", huge);
    assert_refused(&game, "image t/a -o out.png", "t/a.tga");

    let sum = format!("{}a{}", "add(a, ".repeat(20), ")".repeat(20));
    let game = game_with("a.tga", largest_tga());
    let line = format!("image '{sum}' -o out.png");
    assert_refused(&game, &line, "million texels in all");
}

#[test]
fn a_program_model_or_file_past_a_limit_is_refused() {
    let instructions = "MOV t, 1;".repeat(VERY_MANY);
    let game = game_with("a.fp", format!("!!ARBfp1.0 TEMP t; {instructions} END"));
    assert_refused(&game, "shader a.fp --to wgsl", "16384");

    let model = "MD5Version 10 commandline \"\" numJoints 4000000000 numMeshes 4000000000";
    let game = game_with("a.md5mesh", model);
    assert_refused(&game, "render --model a.md5mesh -o out.png", "a.md5mesh");

    let file = std::fs::File::create(game.path().join(MTR)).unwrap();
    file.set_len(limits::FILE_BYTES + 1).unwrap();
    assert_refused(&game, "check", "MiB");
}

#[test]
fn a_maya_model_past_a_limit_is_refused() {
    // These faces name no edge that is there, so only a count made while reading can refuse them.
    let faces = format!("setAttr \".fc[0]\" f 1026 {};", "9 ".repeat(1026));
    let cases = [
        (
            "createNode a;".repeat(limits::MAYA_NODES + 1),
            "1048576 nodes",
        ),
        ("0 ".repeat(limits::MAYA_WORDS + 1), "words in one command"),
        (
            format!("createNode mesh;{}", faces.repeat(4097)),
            "4194304 triangles",
        ),
    ];
    for (text, words) in cases {
        let game = game_with("models/a.ma", text);
        assert_refused(&game, "check .", words);
    }
}

#[test]
fn a_map_past_a_limit_is_refused() {
    let keys = "a b\n".repeat(limits::MAP_KEYS + 1);
    let brushes = "{}".repeat(limits::MAP_PRIMITIVES + 1);
    let models = format!("model {{ a 600000 {} }}", "{a 0 0}".repeat(600_000)).repeat(2);
    let cases = [
        ("map", format!("{{\n{keys}}}"), "at most 4194304 keys"),
        (
            "map",
            format!("{{ {brushes} }}"),
            "at most 1048576 brushes and patches",
        ),
        (
            "proc",
            format!("mapProcFile003 {models}"),
            "at most 1048576 surfaces",
        ),
    ];
    for (extension, text, words) in cases {
        let game = game_with(&format!("maps/a.{extension}"), text);
        assert_refused(&game, "check .", words);
    }
}

#[test]
fn a_scene_past_a_limit_is_refused() {
    let refused = |text: &str, words| {
        let game = game_with("s.toml", format!("{text}\n[camera]\nposition = [1, 1, 1]"));
        assert_refused(&game, "render --scene s.toml -o out.png", words);
    };
    refused("size = [100000, 100000]", "100000");
    let lights = "[[light]]\n".repeat(limits::SCENE_LIGHTS + 1);
    refused(&lights, "1024 lights");
    let objects = numbered(20_000, |number| {
        let scale = number + 1;
        format!("[[object]]\nshape = 'sphere'\nmaterial = '_white'\nscale = {scale}\n")
    });
    refused(&objects, "vertices");
}

#[test]
fn one_image_cannot_be_multiplied_past_the_memory() {
    let stages = numbered(200, |number| {
        format!("{{ map scale(a, 0.{number}, 1, 1, 1) }}\n")
    });
    let game = game_with("a.tga", largest_tga());
    write(game.path(), MTR, format!("m {{ {stages} }}"));
    for line in [
        "render m --size 16 -o out.png",
        "export -o out",
        "explain m",
    ] {
        capped(&game, line).is(0, &["million texels in all"]);
    }
}

/// Each text is long enough that work for every pair of its parts would run far past the cap.
#[test]
fn long_input_costs_in_proportion() {
    const COUNT: usize = 40_000;
    let reports = |text: String, words: &str| {
        let game = game_with(MTR, text);
        let report = capped(&game, "check --dialect doom3 --format short").text;
        assert!(report.contains(words), "{words}: {}", excerpt(&report));
    };
    let stage = |lines: String| format!("m {{ {{ map _white\n{lines} }} }}");

    reports("/* */x \n".repeat(3 * COUNT), "comment-eats-byte");
    let allowed = |number| format!("// idmtr: allow(grouping)\nm{number} {{ bad }}\n");
    reports(numbered(2 * COUNT, allowed), "unknown-keyword");
    let masks = "maskRed\n".repeat(COUNT) + "blend add\n" + &"maskBlue\n".repeat(COUNT);
    reports(stage(masks), "lost-mask");
    let maps = "map makeAlpha(_white x\n".repeat(2 * COUNT);
    reports(stage(maps), "bad-argument");

    let keywords = "solid ".repeat(COUNT);
    let copies = "m { }\n".repeat(COUNT);
    reports(format!("m {{ {keywords} }}\n{copies}"), "duplicate");
    let on_one_line = |number| format!("m{number} {{ bad {} }} ", "é".repeat(10));
    reports(numbered(COUNT, on_one_line), "unknown-keyword");
    let stages = "{ } ".repeat(COUNT);
    reports(format!("m {{ {keywords} {stages}"), "missing-brace");

    let table = format!(
        "table t {{ snap clamp {{ {} 1 }} }}\n",
        "1, ".repeat(3 * COUNT)
    );
    let user = |number| format!("m{number} {{ {{ map _white\nrgb t[t[time]] }} }}\n");
    reports(table + &numbered(COUNT / 2, user), "No problems");
}

/// The parsers look ahead at each image and at each keyword of a particle.
#[test]
fn many_comments_do_not_slow_what_follows_them() {
    let comments = "/**/ ".repeat(5 * VERY_MANY);
    let maps = "map _white\n".repeat(2 * VERY_MANY);
    let game = game_with(MTR, format!("m {{ {comments} {{ {maps} bad }} }}"));
    assert_refused(&game, "check --dialect doom3 --format short", "`bad`");

    let counts = "count 1\n".repeat(2 * VERY_MANY);
    let particle = format!("particle p {{ {comments} {{ {counts} bad }} }}");
    let game = game_with("particles/a.prt", particle);
    assert_refused(&game, "check --dialect doom3 --format short", "`bad`");
}

#[test]
fn many_names_are_not_compared_with_each_other() {
    let deforms = numbered(VERY_MANY, |n| format!("deform turbulent t{n:06} 0 0 0\n"));
    let lookups = "missing[0] + ".repeat(VERY_MANY);
    let game = game_with(MTR, format!("m {{ {deforms} {{ rgb {lookups} 0 }} }}"));
    assert_refused(&game, "check --format short", "unknown-table");

    let aliases = numbered(VERY_MANY / 2, |n| format!("ALIAS a{n:05} = t;\n"));
    let uses = "MOV t, broken;\n".repeat(VERY_MANY);
    let program = format!("!!ARBfp1.0 TEMP t; PARAM broken = t; {aliases} {uses} END");
    let game = game_with("a.vfp", program);
    assert_refused(&game, "shader a.vfp --to wgsl", "cannot be bound");

    // In GLSL, all these names would be `a`.
    let name = |n: usize| format!("a{n:016b}").replace('0', "_").replace('1', "$");
    let sum = |n: usize| {
        let [a, b, c] = [0, 1, 2].map(|offset| name(3 * n + offset));
        format!("PARAM {a} = 1; PARAM {b} = 2; PARAM {c} = 3; MAD result.color, {a}, {b}, {c};\n")
    };
    let program = format!("!!ARBfp1.0 {} END", numbered(limits::ARB_INSTRUCTIONS, sum));
    let Outcome { status, text } =
        capped(&game_with("a.vfp", program), "shader a.vfp --to glsl-es");
    assert!(
        status == 0 && text.contains("a_49152 = "),
        "{}",
        excerpt(&text)
    );
}

/// OpenGL is the back end here on which both naga and the driver follow such a chain by recursion.
#[test]
fn a_long_chain_of_instructions_is_drawn_and_a_far_longer_one_is_reported() {
    for (pairs, grey) in [(250, 51), (limits::ARB_INSTRUCTIONS / 2 - 1, 0)] {
        let chain = "MAD t.x, t.y, 0.5, 0.25; MAD t.y, t.x, 0.5, 0.25;\n".repeat(pairs);
        let program = format!(
            "!!ARBvp1.0 OPTION ARB_position_invariant; END
            !!ARBfp1.0 TEMP t; MOV t, fragment.position; {chain} MUL result.color, t.y, 0.4; END"
        );
        let game = game_with("glprogs/p.vfp", program);
        write(game.path(), MTR, "m { { program p.vfp } }");
        let mut render = idmtr("render m --size 16 -o a.png".split(' '));
        render.env("WGPU_BACKEND", "gl").current_dir(game.path());
        let report = Outcome::of(&mut render).is(0, &[]).text;
        let is_reported = report.contains("dependent instructions");
        assert_eq!(is_reported, grey == 0, "{report}");
        let drawn = picture(&game.path().join("a.png"));
        assert_eq!(drawn.texel(8, 8), [grey, grey, grey, 255]);
        capped(&game, "shader glprogs/p.vfp --to hlsl").is(0, &[]);
    }
}

#[cfg(unix)]
#[test]
fn links_that_lead_round_in_circles_are_walked_once() {
    let game = folder(&[
        ("materials/a/m.mtr", b"m { }"),
        ("materials/b/n.mtr", b"n { }"),
    ]);
    for (link, target) in [
        ("a/x", "../b"),
        ("a/y", "../b"),
        ("b/x", "../a"),
        ("b/y", "../a"),
        ("top", "."),
    ] {
        std::os::unix::fs::symlink(target, game.path().join("materials").join(link)).unwrap();
    }
    capped(&game, "check --dialect quake4").is(0, &[]);
}

#[cfg(unix)]
#[test]
fn links_that_multiply_the_paths_are_refused() {
    let game = game_with(MTR, "m { }");
    for level in 0..30 {
        let here = game.path().join(format!("materials/{level}"));
        std::fs::create_dir(&here).unwrap();
        for name in ["x", "y"] {
            std::os::unix::fs::symlink(format!("../{}", level + 1), here.join(name)).unwrap();
        }
    }
    capped(&game, "check --dialect quake4").is(1, &["links lead to folders"]);
    idmtr::Watcher::new(&idmtr::Library::open(game.path()).unwrap()).unwrap();
}

#[test]
#[cfg(unix)]
fn an_export_holds_one_material_at_a_time() {
    const IMAGES: usize = 160;
    let mut random = fastrand::Rng::with_seed(1);
    let mut noise = tga_header(2, 512);
    noise.extend(std::iter::repeat_with(|| random.u8(..)).take(512 * 512 * 3));
    let game = game_with("t.tga", noise);
    let materials = numbered(IMAGES, |n| format!("m{n} {{ {{ map t{n} }} }}\n"));
    write(game.path(), MTR, materials);
    for number in 0..IMAGES {
        let copy = game.path().join(format!("t{number}.tga"));
        std::fs::hard_link(game.path().join("t.tga"), copy).unwrap();
    }
    // The output is about 160 MB.
    run_after("ulimit -d 100000", &game, "export -o out").is(0, &[]);
    assert_eq!(files_below(&game.path().join("out"), "png").len(), IMAGES);
}
