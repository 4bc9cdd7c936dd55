//! Files as people save them, and damaged files.

use crate::support::*;

#[path = "../../fuzz/properties.rs"]
mod properties;

/// Makes one random change to a copy of `seed`.
fn damage(bytes: &mut Vec<u8>, seed: &[u8], random: &mut fastrand::Rng) {
    let at = random.usize(..=bytes.len());
    let from = random.usize(..=bytes.len());
    match random.u8(..8) {
        0 => bytes.truncate(at),
        1 | 2 => {
            let end = bytes.len().min(at + random.usize(..9));
            bytes.drain(at..end);
        }
        3 | 4 => {
            let piece = seed.iter().skip(from).take(random.usize(..24));
            bytes.splice(at..at, piece.copied());
        }
        _ => {
            if let Some(byte) = bytes.get_mut(at) {
                *byte = random.u8(..);
            }
        }
    }
}

/// Damages each seed in many ways, and holds a parser to the properties that the fuzzer asserts.
/// `IDMTR_DAMAGE` multiplies the rounds.
fn shake(seeds: &[Vec<u8>], rounds: usize, property: properties::Property) {
    let rounds = rounds * std::env::var("IDMTR_DAMAGE").map_or(1, |it| it.parse().unwrap());
    assert!(!seeds.is_empty());
    let mut random = fastrand::Rng::with_seed(3);
    for seed in seeds.iter().cycle().take(rounds) {
        let mut bytes = seed.clone();
        for _ in 0..random.usize(..4) {
            damage(&mut bytes, seed, &mut random);
        }
        property(&bytes);
    }
}

/// The files of these kinds below a folder of the repository.
fn seeds(folder: &str, extensions: &[&str]) -> Vec<Vec<u8>> {
    let paths = extensions
        .iter()
        .flat_map(|extension| files_below(&repository(folder), extension));
    paths.map(|path| std::fs::read(path).unwrap()).collect()
}

#[test]
fn damaged_files_break_no_property() {
    const SCENES: &str = "tests/conformance/scenes";
    const IMAGES: &str = "tests/conformance/images";
    shake(&seeds("materials", &["mtr"]), 40, properties::declarations);
    let particles = seeds("tests/conformance/effects/particles", &["prt"]);
    shake(&particles, 120, properties::particles);
    shake(&seeds("glprogs", &["vfp"]), 150, properties::arb);
    shake(&seeds("fuzz/seeds", &["glsl"]), 200, properties::glsl);
    shake(
        &seeds("fuzz/seeds", &["glsl"]),
        100,
        properties::quake4_glsl,
    );
    shake(&seeds("fuzz/seeds", &["gui"]), 300, properties::gui);
    shake(&seeds("fuzz/seeds", &["ms3d"]), 50, properties::font);
    shake(&seeds("fuzz/seeds", &["map"]), 1000, properties::map);
    shake(&seeds("fuzz/seeds", &["proc"]), 500, properties::proc);
    shake(&seeds("fuzz/seeds", &["def"]), 300, properties::def);
    shake(&seeds(SCENES, &["toml"]), 162, properties::scene);
    shake(&seeds(SCENES, &["obj"]), 100, properties::model);
    let models = seeds(
        "fuzz/seeds",
        &["ase", "lwo", "ma", "md3", "md5mesh", "ms3d"],
    );
    shake(&models, 2000, properties::model);
    shake(&seeds(IMAGES, &["pk4"]), 200, properties::archive);
    let images = seeds(IMAGES, &["tga", "dds", "pcx", "bmp"]);
    shake(&images, 400, properties::image_file);
    let program = b"addnormals(a, heightmap(scale(a, 1, .5, 2, 1), 4))".to_vec();
    shake(&[program], 300, properties::image_program);
    shake(&[crate::media::clip("testsrc2").roq], 60, properties::video);
}

#[test]
fn damaged_bfg_files_break_no_property() {
    const FILES: &str = "tests/conformance/rbdoom/files";

    shake(&seeds(FILES, &["resources"]), 100, properties::container);
    let library = idmtr::Library::open(repository(FILES).join("game")).unwrap();
    let paths = library.paths_in("generated");
    let read = |path: &String| library.files().read(path).unwrap().unwrap().bytes;
    let images: Vec<_> = paths.iter().map(read).collect();
    assert!(images.len() > 20);
    shake(&images, 400, properties::bimage);

    // Damage that keeps the length leaves the rest of a header where it is read.
    let mut random = fastrand::Rng::with_seed(4);
    for image in &images {
        for at in (12..56).step_by(4) {
            let number = [0, 1, 3, 20, u32::MAX, 1 << random.u32(..32)][random.usize(..6)];
            let mut bytes = image.clone();
            bytes[at..at + 4].copy_from_slice(&number.to_be_bytes());
            properties::bimage(&bytes);
        }
    }
}

#[test]
fn every_parser_survives_every_kept_input() {
    let kept: Vec<_> = std::fs::read_dir(repository("fuzz/seeds"))
        .unwrap()
        .map(|entry| std::fs::read(entry.unwrap().path()).unwrap())
        .collect();
    assert!(!kept.is_empty());
    for (_, property) in properties::ALL {
        for bytes in &kept {
            property(bytes);
        }
    }
}

/// A way in which an editor or an author changes a text file without meaning anything by it.
#[derive(Clone, Copy, Debug)]
enum Habit {
    WindowsLineEnds,
    ByteOrderMark,
    NoLastLineEnd,
    Latin1,
    CapitalsAndBackslashes,
}

impl Habit {
    const ALL: [Self; 5] = [
        Self::WindowsLineEnds,
        Self::ByteOrderMark,
        Self::NoLastLineEnd,
        Self::Latin1,
        Self::CapitalsAndBackslashes,
    ];

    fn save(self, path: &str, text: &str) -> Vec<u8> {
        let has_declarations = path.ends_with("mtr") || path.ends_with("skin");
        match self {
            Self::WindowsLineEnds => text.replace('\n', "\r\n").into(),
            Self::ByteOrderMark => format!("\u{feff}{text}").into(),
            Self::NoLastLineEnd => text.trim_end().into(),
            // TOML has to be UTF-8.
            Self::Latin1 if !path.ends_with("toml") => {
                text.chars().map(|letter| letter as u8).collect()
            }
            Self::CapitalsAndBackslashes if has_declarations => {
                text.to_uppercase().replace("T/A", "\"T\\A\"").into()
            }
            _ => text.into(),
        }
    }
}

#[test]
fn files_as_people_save_them_give_the_same_picture() {
    let files = [
        (
            "materials/a.mtr",
            "// café\nred\n{\n\tdiffusemap _white\n}\n\
             blue\n{\n\ttwoSided\n\t{\n\t\tprogram p.vfp\n\t\tfragmentMap 0 t/a\n\t}\n}\n",
        ),
        (
            "glprogs/p.vfp",
            "# café\n!!ARBvp1.0\nOPTION ARB_position_invariant;\nEND\n\
             !!ARBfp1.0\n# café\nTEX result.color, 0.5, texture[0], 2D;\nEND\n",
        ),
        ("skins/a.skin", "// café\nskin cold\n{\n\tred blue\n}\n"),
        ("models/a.obj", crate::media::OBJ),
        ("idmtr.toml", "# café\ndialect = \"doom3\"\n"),
        (
            "s.toml",
            "# café\nsize = [16, 16]\n[camera]\nposition = [0, -30, 0]\n\
             [[object]]\nmodel = \"models/a.obj\"\nskin = \"cold\"\n",
        ),
    ];
    let blue = [0, 0, 200, 255];
    for habit in Habit::ALL {
        let game = folder(&[("t/a.tga", &tga(blue))]);
        for (path, text) in files {
            write(game.path(), path, habit.save(path, text));
        }
        let outcome = run_in(&game, "render --scene s.toml -o out.png");
        assert_eq!(outcome.status, 0, "{habit:?}: {}", outcome.text);
        let middle = picture(&game.path().join("out.png")).texel(8, 8);
        assert_eq!(middle, blue, "{habit:?}: {}", outcome.text);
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
        let report = run_in(&game, line).text;
        assert!(
            report.contains("UTF-16") && report.contains("carriage return"),
            "{line}: {report}"
        );
    }
}
