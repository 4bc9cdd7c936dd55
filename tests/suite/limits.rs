//! Input past a limit is refused, and input below it costs in proportion. Both run under a cap on memory and time.

use std::process::Command;

use idmtr::limits;

use crate::cli::outcome;
use crate::support::*;

const MTR: &str = "materials/a.mtr";

fn capped(game: &tempfile::TempDir, line: &str) -> (bool, String) {
    let script = format!("ulimit -d 1500000 && ulimit -t 30 && exec \"$0\" {line}");
    let mut shell = Command::new("sh");
    shell
        .args(["-c", &script, env!("CARGO_BIN_EXE_idmtr")])
        .env("RAYON_NUM_THREADS", "2");
    outcome(shell.current_dir(game.path()))
}

fn numbered(count: usize, text: impl Fn(usize) -> String) -> String {
    (0..count).map(text).collect()
}

/// A grey TGA of 8192 by 8192, in runs of 128 texels.
fn largest_tga() -> Vec<u8> {
    [
        b"\0\0\x0a\0\0\0\0\0\0\0\0\0\0\x20\0\x20\x18\0".to_vec(),
        [0xff, 99, 99, 99].repeat(8192 * 8192 / 128),
    ]
    .concat()
}

#[test]
fn input_past_a_limit_is_refused() {
    let nested = |open: &str, close: &str| {
        format!("{}_white{}", open.repeat(100_000), close.repeat(100_000))
    };
    let mut huge_tga = tga([0; 4]);
    huge_tga[12..16].fill(0xff);
    let doubling = numbered(40, |level| {
        format!(
            "inlineGuide g{level}(P) {{ inlineGuide g{0}(P P) inlineGuide g{0}(P P) }}\n",
            level + 1
        )
    });
    let scene = |rest: &str| format!("{rest}\n[camera]\nposition = [1, 1, 1]").into_bytes();
    let object = |scale| {
        format!(
            "[[object]]\nshape = \"sphere\"\nmaterial = \"_white\"\nscale = {}\n",
            scale + 1
        )
    };
    let (check, render) = ("check --dialect doom3", "render --scene s.toml -o out.png");
    let sum = format!(
        "image '{}a{}' -o out.png",
        "add(a, ".repeat(20),
        ")".repeat(20)
    );
    let cases: [(&str, Vec<u8>, &str, &str); 13] = [
        (
            MTR,
            format!("m {{ {{ rgb {} }} }}", nested("(", ")")).into(),
            check,
            "limit",
        ),
        (
            MTR,
            format!("m {{ diffusemap {} }}", nested("makeAlpha(", ")")).into(),
            check,
            "limit",
        ),
        (
            MTR,
            format!("m {{ {} }}", "{ map _white } ".repeat(100_000)).into(),
            check,
            "256",
        ),
        (
            MTR,
            format!("m {{ {{ rgb {} 1 }} }}", "time + ".repeat(100_000)).into(),
            check,
            "limit",
        ),
        ("t/a.tga", huge_tga, "image t/a -o out.png", "t/a.tga"),
        ("a.tga", largest_tga(), &sum, "million texels in all"),
        (
            "guides/a.guide",
            format!("guide big(P) {{ {} }}", "P ".repeat(100)).into(),
            "check",
            "32 KiB",
        ),
        ("guides/a.guide", doubling.into(), "check", "error"),
        (
            "a.fp",
            format!("!!ARBfp1.0 TEMP t; {} END", "MOV t, 1;".repeat(100_000)).into(),
            "shader a.fp --to wgsl",
            "16384",
        ),
        (
            "a.md5mesh",
            b"MD5Version 10 commandline \"\" numJoints 4000000000 numMeshes 4000000000".into(),
            "render --model a.md5mesh -o out.png",
            "a.md5mesh",
        ),
        ("s.toml", scene("size = [100000, 100000]"), render, "100000"),
        (
            "s.toml",
            scene(&"[[light]]\n".repeat(limits::SCENE_LIGHTS + 1)),
            render,
            "1024 lights",
        ),
        (
            "s.toml",
            scene(&numbered(20_000, object)),
            render,
            "vertices",
        ),
    ];
    let refusal = |game: &tempfile::TempDir, line: &str, words: &str| {
        let (passes, report) = capped(game, line);
        (passes || !report.contains(words) || report.len() > 100_000)
            .then(|| format!("{line}: {}", &report[..report.floor_char_boundary(600)]))
    };
    let user = format!(
        "guide m big({})\nn {{ inlineGuide g0(x) }}",
        "x".repeat(1000)
    );
    assert_none(cases.iter().filter_map(|(path, bytes, line, words)| {
        refusal(
            &folder(&[(MTR, user.as_bytes()), (path, bytes)]),
            line,
            words,
        )
    }));

    let game = folder(&[(MTR, b"")]);
    std::fs::File::create(game.path().join(MTR))
        .unwrap()
        .set_len(limits::FILE_BYTES + 1)
        .unwrap();
    assert_none(refusal(&game, "check", "MiB"));
}

#[test]
fn one_image_cannot_be_multiplied_past_the_memory() {
    let stages = numbered(200, |number| {
        format!("{{ map scale(a, 0.{number}, 1, 1, 1) }}\n")
    });
    let game = folder(&[
        (MTR, format!("m {{ {stages} }}").as_bytes()),
        ("a.tga", &largest_tga()),
    ]);
    for line in [
        "render m --size 16 -o out.png",
        "export -o out",
        "explain m",
    ] {
        let (passes, report) = capped(&game, line);
        assert!(
            passes && report.contains("million texels in all"),
            "{line}: {report}"
        );
    }
}

/// Each text is long enough that work for every pair of its parts would run far past the cap.
#[test]
fn long_input_costs_in_proportion() {
    const COUNT: usize = 40_000;
    let stage = |lines: String| format!("m {{ {{ map _white\n{lines} }} }}");
    let users = numbered(COUNT / 2, |number| {
        format!("m{number} {{ {{ map _white\nrgb t[t[time]] }} }}\n")
    });
    let cases = [
        ("/* */x \n".repeat(3 * COUNT), "comment-eats-byte"),
        (
            numbered(2 * COUNT, |number| {
                format!("// idmtr: allow(grouping)\nm{number} {{ bad }}\n")
            }),
            "unknown-keyword",
        ),
        (
            stage("maskRed\n".repeat(COUNT) + "blend add\n" + &"maskBlue\n".repeat(COUNT)),
            "lost-mask",
        ),
        (
            stage("map makeAlpha(_white x\n".repeat(2 * COUNT)),
            "bad-argument",
        ),
        (
            format!(
                "m {{ {} }}\n{}",
                "solid ".repeat(COUNT),
                "m { }\n".repeat(COUNT)
            ),
            "duplicate",
        ),
        (
            numbered(COUNT, |number| {
                format!("m{number} {{ bad {} }} ", "é".repeat(10))
            }),
            "unknown-keyword",
        ),
        (
            format!("m {{ {} {}", "solid ".repeat(COUNT), "{ } ".repeat(COUNT)),
            "missing-brace",
        ),
        (
            format!(
                "table t {{ snap clamp {{ {} 1 }} }}\n{users}",
                "1, ".repeat(3 * COUNT)
            ),
            "No problems",
        ),
    ];
    assert_none(cases.iter().filter_map(|(text, words)| {
        let report = capped(
            &folder(&[(MTR, text.as_bytes())]),
            "check --dialect doom3 --format short",
        )
        .1;
        (!report.contains(words))
            .then(|| format!("{words}: {}", &report[..report.floor_char_boundary(300)]))
    }));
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
        let game = folder(&[
            (MTR, b"m { { program p.vfp } }"),
            ("glprogs/p.vfp", program.as_bytes()),
        ]);
        let mut render = idmtr("render m --size 16 -o a.png".split(' '));
        let (passes, report) = outcome(render.env("WGPU_BACKEND", "gl").current_dir(game.path()));
        assert!(
            passes && report.contains("dependent instructions") == (grey == 0),
            "{report}"
        );
        assert_eq!(
            picture(&game.path().join("a.png")).texel(8, 8),
            [grey, grey, grey, 255]
        );
        assert!(capped(&game, "shader glprogs/p.vfp --to hlsl").0);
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
    assert!(capped(&game, "check --dialect quake4").0);
}

#[cfg(unix)]
#[test]
fn links_that_multiply_the_paths_are_refused() {
    let game = folder(&[(MTR, b"m { }")]);
    for level in 0..30 {
        let here = game.path().join(format!("materials/{level}"));
        std::fs::create_dir(&here).unwrap();
        for name in ["x", "y"] {
            std::os::unix::fs::symlink(format!("../{}", level + 1), here.join(name)).unwrap();
        }
    }
    let (passes, report) = capped(&game, "check --dialect quake4");
    assert!(
        !passes && report.contains("links lead to folders"),
        "{report}"
    );
    idmtr::Watcher::new(&idmtr::Library::open(game.path()).unwrap()).unwrap();
}

#[test]
#[cfg(unix)]
fn an_export_holds_one_material_at_a_time() {
    const IMAGES: usize = 160;
    let mut random = fastrand::Rng::with_seed(1);
    let header = b"\0\0\x02\0\0\0\0\0\0\0\0\0\0\x02\0\x02\x18\0"
        .iter()
        .copied();
    let noise: Vec<_> = header
        .chain(std::iter::repeat_with(|| random.u8(..)).take(512 * 512 * 3))
        .collect();
    let game = folder(&[
        (
            MTR,
            numbered(IMAGES, |n| format!("m{n} {{ {{ map t{n} }} }}\n")).as_bytes(),
        ),
        ("t.tga", &noise),
    ]);
    for number in 0..IMAGES {
        std::fs::hard_link(
            game.path().join("t.tga"),
            game.path().join(format!("t{number}.tga")),
        )
        .unwrap();
    }
    // The output is about 160 MB.
    let mut shell = Command::new("sh");
    shell.args([
        "-c",
        "ulimit -d 100000 && exec \"$0\" export -o out",
        env!("CARGO_BIN_EXE_idmtr"),
    ]);
    run(shell.env("RAYON_NUM_THREADS", "2").current_dir(game.path()));
    assert_eq!(files_below(&game.path().join("out"), "png").len(), IMAGES);
}
