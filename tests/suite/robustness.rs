//! Files as people save them, and damaged files.

use crate::cli::within;
use crate::support::*;

#[path = "../../fuzz/properties.rs"]
mod properties;

/// Damages each seed in many ways, and holds a parser to the properties that the fuzzer asserts.
fn shake(seeds: &[Vec<u8>], rounds: usize, check: impl Fn(&[u8])) {
    let mut random = fastrand::Rng::with_seed(3);
    for seed in seeds.iter().cycle().take(rounds) {
        let mut bytes = seed.clone();
        for _ in 0..random.usize(..4) {
            let [at, from] = [(); 2].map(|()| random.usize(..=bytes.len()));
            match random.u8(..8) {
                0 => bytes.truncate(at),
                1 | 2 => drop(bytes.drain(at..bytes.len().min(at + random.usize(..9)))),
                3 | 4 => drop(bytes.splice(
                    at..at,
                    seed.iter().skip(from).take(random.usize(..24)).copied(),
                )),
                _ => bytes
                    .iter_mut()
                    .skip(at)
                    .take(1)
                    .for_each(|byte| *byte = random.u8(..)),
            }
        }
        check(&bytes);
    }
}

#[test]
fn damaged_files_break_no_property() {
    let read = |folder: &str, extension| {
        files_below(&repository(folder), extension)
            .iter()
            .map(|path| std::fs::read(path).unwrap())
            .collect::<Vec<_>>()
    };
    shake(&read("materials", "mtr"), 40, properties::declarations);
    shake(&read("glprogs", "vfp"), 150, properties::arb);
    shake(
        &read("tests/conformance/scenes", "toml"),
        162,
        properties::scene,
    );
    shake(
        &read("tests/conformance/scenes", "obj"),
        100,
        properties::model,
    );
    shake(
        &["ase", "lwo", "md3", "md5mesh"]
            .map(|extension| read("fuzz/seeds", extension))
            .concat(),
        2000,
        properties::model,
    );
    shake(
        &read("tests/conformance/images", "pk4"),
        200,
        properties::archive,
    );
    shake(
        &["tga", "dds", "pcx", "bmp"]
            .map(|extension| read("tests/conformance/images", extension))
            .concat(),
        400,
        properties::image_file,
    );
    shake(
        &[b"addnormals(a, heightmap(scale(a, 1, .5, 2, 1), 4))".to_vec()],
        300,
        properties::image_program,
    );
    shake(&[crate::media::clip("testsrc2").0], 60, properties::video);
}

#[test]
fn every_parser_survives_every_kept_input() {
    let kept: Vec<_> = std::fs::read_dir(repository("fuzz/seeds"))
        .unwrap()
        .map(|entry| std::fs::read(entry.unwrap().path()).unwrap())
        .collect();
    assert!(!kept.is_empty());
    properties::ALL
        .iter()
        .for_each(|(_, property)| kept.iter().for_each(|bytes| property(bytes)));
}

#[test]
fn files_as_people_save_them_give_the_same_picture() {
    let files = [
        (
            "materials/a.mtr",
            "// café\nred\n{\n\tdiffusemap _white\n}\nblue\n{\n\ttwoSided\n\t{\n\t\tprogram p.vfp\n\t\tfragmentMap 0 t/a\n\t}\n}\n",
        ),
        (
            "glprogs/p.vfp",
            "# café\n!!ARBvp1.0\nOPTION ARB_position_invariant;\nEND\n!!ARBfp1.0\n# café\nTEX result.color, 0.5, texture[0], 2D;\nEND\n",
        ),
        ("skins/a.skin", "// café\nskin cold\n{\n\tred blue\n}\n"),
        ("models/a.obj", crate::media::OBJ),
        ("idmtr.toml", "# café\ndialect = \"doom3\"\n"),
        (
            "s.toml",
            "# café\nsize = [16, 16]\n[camera]\nposition = [0, -30, 0]\n[[object]]\nmodel = \"models/a.obj\"\nskin = \"cold\"\n",
        ),
    ];
    type Save = fn(&str, &str) -> Vec<u8>;
    let ways: [Save; 5] = [
        |_, text| text.replace('\n', "\r\n").into(),
        |_, text| format!("\u{feff}{text}").into(),
        |_, text| text.trim_end().into(),
        |path, text| {
            if path.ends_with("toml") {
                text.into()
            } else {
                text.chars().map(|letter| letter as u8).collect()
            }
        },
        |path, text| {
            if path.ends_with("mtr") || path.ends_with("skin") {
                text.to_uppercase().replace("T/A", "\"T\\A\"").into()
            } else {
                text.into()
            }
        },
    ];
    for (index, save) in ways.iter().enumerate() {
        let game = folder(&[("t/a.tga", &tga([0, 0, 200, 255]))]);
        files
            .iter()
            .for_each(|(path, text)| write(game.path(), path, save(path, text)));
        let (passes, report) = within(&game, "render --scene s.toml -o out.png");
        assert!(
            passes && picture(&game.path().join("out.png")).texel(8, 8) == [0, 0, 200, 255],
            "way {index}: {report}"
        );
    }
}

#[test]
fn every_command_names_a_file_that_the_engine_misreads() {
    let wide: Vec<_> = "\u{feff}m { }"
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    let game = folder(&[
        ("materials/wide.mtr", &wide),
        ("skins/mac.skin", b"// old\rskin s { a b }\r"),
    ]);
    for line in [
        "check",
        "dump",
        "explain m",
        "render m --size 16 -o a.png",
        "export m -o out",
    ] {
        let report = within(&game, line).1;
        assert!(
            report.contains("UTF-16") && report.contains("carriage return"),
            "{line}: {report}"
        );
    }
}
