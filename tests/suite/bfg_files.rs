//! BFG's `.resources` and `.bimage` files, against those that RBDOOM wrote.

use std::io::{Seek, SeekFrom, Write};
use std::path::PathBuf;
use std::time::{Duration, UNIX_EPOCH};

use idmtr::files::{Archive, Files, Layers, Memory};
use idmtr::image::{Image, TexelFormat, Texture};
use idmtr::material::{ImageRef, Usage};
use idmtr::{Dialect, Library};

use crate::support::*;

const RED: [u8; 4] = [255, 0, 0, 255];
const GREEN: [u8; 4] = [0, 255, 0, 255];
const PLAIN: &str = "generated/images/t/a#__0200.bimage";
const SHOWS_PLAIN: (&str, &[u8]) = ("materials/a.mtr", b"a { { map t/a } }");

fn recorded(path: &str) -> PathBuf {
    conformance("rbdoom/files").join(path)
}

fn open(folders: impl IntoIterator<Item = PathBuf>, dialect: Dialect) -> Library {
    Library::new(Layers::open(folders).unwrap(), options(dialect))
}

fn rows(table: &str) -> Vec<Vec<String>> {
    let text = std::fs::read_to_string(recorded(table)).unwrap();
    let cells = |line: &str| line.split('\t').map(str::to_owned).collect();
    text.lines().skip(1).map(cells).collect()
}

fn words(numbers: &[u32]) -> Vec<u8> {
    numbers.iter().flat_map(|it| it.to_be_bytes()).collect()
}

pub fn container(files: &[(&str, &[u8])]) -> Vec<u8> {
    let mut data = Vec::new();
    let mut table = words(&[files.len() as u32]);
    for (name, bytes) in files {
        table.extend((name.len() as u32).to_le_bytes());
        table.extend(name.bytes());
        table.extend(words(&[12 + data.len() as u32, bytes.len() as u32]));
        data.extend_from_slice(bytes);
    }
    let header = words(&[0xd000_000d, 12 + data.len() as u32, table.len() as u32]);
    [header, data, table].concat()
}

/// A flat file of one level and of 4 by 4 texels, whose source was saved at second 1000.
pub fn bimage(format: u32, data: &[u8]) -> Vec<u8> {
    let header = words(&[0, 1000, 0x0b4d_4942, 1, format, 0, 4, 4, 1]);
    [&header, &words(&[0, 0, 4, 4, data.len() as u32]), data].concat()
}

fn red_bimage() -> Vec<u8> {
    bimage(
        8,
        &[255, 255, 0, 0, 0, 0, 0, 0, 0, 0xf8, 0, 0xf8, 0, 0, 0, 0],
    )
}

fn small_tga(color: [u8; 4]) -> Vec<u8> {
    encoded([4, 4], color, image::ImageFormat::Tga)
}

fn color_of(library: &Library, name: &str) -> [u8; 4] {
    library
        .texture(&ImageRef::named(name))
        .unwrap()
        .base()
        .texel(0, 0)
}

#[test]
fn a_file_in_several_containers_is_listed_once_and_its_copies_come_in_search_order() {
    let game = folder(&[
        ("a.resources", &container(&[("t/x.txt", b"a")])),
        ("b.resources", &container(&[("t/x.txt2", b"b")])),
        ("c.resources", &container(&[("T\\X.txt", b"c")])),
    ]);
    let library = open([game.path().to_owned()], Dialect::Bfg);
    let files = library.files();
    let copies = files.read_all("t/X.txt", u64::MAX);
    let texts: Vec<_> = copies.iter().map(|copy| &copy.bytes[..]).collect();
    assert_eq!(texts, [b"c", b"a"]);
    assert_eq!(library.paths_in("t"), ["t/x.txt", "t/x.txt2"]);
    let own = files.own_paths();
    assert_eq!(own.iter().filter(|path| *path == "t/x.txt").count(), 1);
}

#[test]
fn holders_are_searched_in_the_engines_order() {
    let rows = rows("order.tsv");
    assert_eq!(rows.len(), 8);
    for dialect in [Dialect::Bfg, Dialect::RbDoom] {
        let game = open([recorded("game")], dialect);
        let with_mod = open([recorded("mod"), recorded("game")], dialect);
        for row in &rows {
            assert_eq!(
                game.material(&row[0]).details().description.as_ref(),
                Some(&row[1])
            );
            assert_eq!(
                with_mod.material(&row[0]).details().description.as_ref(),
                Some(&row[2])
            );
        }
    }
    let doom_3 = open([recorded("game")], Dialect::Doom3);
    assert!(doom_3.source("materials/order1.mtr").is_none());
}

/// A texel of the largest level, as the recorded pictures show it.
fn as_recorded(texture: &Texture, x: usize, y: usize) -> [u8; 4] {
    let width = texture.base().width();
    let level = &texture.faces[x / width][0];
    if texture.format == TexelFormat::Rgba16Float {
        let bytes = &level.stored_bytes()[8 * (y * width + x)..];
        let value = |at: usize| half::f16::from_le_bytes([bytes[at], bytes[at + 1]]).to_f32();
        let [red, green, blue] = [0, 2, 4].map(|at| (value(at) / 4.0 * 255.0).round() as u8);
        return [red, green, blue, 255];
    }
    level.texel(x % width, y)
}

fn difference(texture: &Texture, expected: &Image, channels: &[usize]) -> u8 {
    let mut most = 0;
    for y in 0..expected.height() {
        for x in 0..expected.width() {
            let mut texel = as_recorded(texture, x, y);
            if texture.has_bump_layout {
                texel = [texel[3], texel[1], texel[2], 255];
            }
            for &channel in channels {
                most = most.max(texel[channel].abs_diff(expected.texel(x, y)[channel]));
            }
        }
    }
    most
}

#[test]
fn images_match_the_engines() {
    let rows = rows("images.tsv");
    assert_eq!(rows.len(), 25);
    let library = open([recorded("game")], Dialect::RbDoom);
    let mut failures = Vec::new();
    for row in rows {
        let [material, name, cache, _, _, size, levels, expected] = &row[..] else {
            panic!("{row:?}");
        };
        let is_it = |image: &&ImageRef| match &**name {
            "guis/assets/white" => &*image.name == "_white",
            "textures/black" => &*image.name == "_black",
            _ => image.name.eq_ignore_ascii_case(name),
        };
        let image = match &**material {
            "-" => ImageRef::named(&**name),
            _ => library
                .material(material)
                .images()
                .find(is_it)
                .expect(name)
                .clone(),
        };
        let texture = library.texture(&image).expect(name);
        // For this one the engine took the source, and then wrote the file that is listed.
        let path = match &**name {
            "textures/files/stale_loose" => "textures/files/stale_loose.tga",
            _ => cache,
        };
        let mut paths = texture.files.iter().map(|file| &file.origin.path);
        assert!(paths.any(|it| it.eq_ignore_ascii_case(path)), "{path}");
        assert_eq!(texture.base().size().to_string(), *size);
        assert_eq!(texture.faces[0].len().to_string(), *levels, "{name}");
        assert_eq!(texture.is_rmao(), name.contains("_rmao"));
        assert_eq!(texture.is_two_channel_normal(), image.usage == Usage::Bump);

        // A diffuse texture has the alpha of its coverage image, and z is left to the shader.
        let channels: &[usize] = match image.usage {
            Usage::Diffuse if expected.contains("coverage") => &[3],
            Usage::Diffuse => &[0, 1, 2],
            Usage::Bump => &[0, 1],
            _ => &[0, 1, 2, 3],
        };
        let steps = difference(&texture, &picture(&recorded(expected)), channels);
        if steps > 2 {
            failures.push(format!("{expected}: {steps} steps"));
        }
    }
    assert_none(failures);
}

#[test]
fn bfg_gets_normals_in_doom_3s_layout() {
    let library = open([recorded("game")], Dialect::Bfg);
    let loaded = library.load("textures/files/wall");
    assert!(loaded.diagnostics.iter().all(|it| !it.is_error()));
    let texture = library
        .texture(loaded.material.images().next().unwrap())
        .unwrap();
    assert!(texture.has_bump_layout);
    assert!(
        difference(
            &texture,
            &picture(&recorded("decoded/wall-bump.png")),
            &[0, 1, 2]
        ) <= 2
    );
}

#[test]
fn packed_floats_keep_their_range() {
    let [two, one, half] = [16 << 6, 15 << 6, 14 << 5];
    let texel: u32 = two | one << 11 | half << 22;
    let file = bimage(19, &texel.to_le_bytes().repeat(16));
    let files = Memory::from_iter([("generated/images/p_amb#__2105.bimage", file)]);
    let library = Library::new(files, options(Dialect::RbDoom));
    let texture = library.texture(&ImageRef::named("p_amb")).unwrap();
    assert_eq!(as_recorded(&texture, 3, 3), [128, 64, 32, 255]);
}

#[test]
fn an_installation_of_containers_opens_and_serves_as_a_base() {
    let stock = container(&[
        (
            "Materials\\Stock.mtr",
            b"table ramp { { 0, 1 } } stock { { map t/a } }",
        ),
        (PLAIN, &red_bimage()),
    ]);
    let root = folder(&[
        ("base/_common.resources", &stock),
        ("mod/materials/a.mtr", b"a { { map t/a\nrgb ramp[time] } }"),
    ]);
    let library = Library::open(root.path()).unwrap();
    assert_eq!(library.dialect(), Dialect::Bfg);
    assert_eq!(color_of(&library, "t/a"), RED);
    run_in(&root, "check .").is(0, &["No problems found"]);
    run_in(&root, "check mod").is(0, &["No problems found"]);
    run_in(&root, "image t/a --game mod -o a.png").is(0, &[]);
    assert_eq!(picture(&root.path().join("a.png")).texel(0, 0), RED);

    write(root.path(), "mod/materials/a.mtr", "a { diffusemap t/a }");
    run_in(&root, "check mod").is(1, &["missing-image", "only in `.bimage` files, as a plain"]);

    // The mod's own picture for a material of the base.
    write(root.path(), "mod/materials/a.mtr", "a { { map _white } }");
    write(root.path(), "mod/t/a.tga", small_tga(GREEN));
    assert_eq!(codes(&root, "mod"), ["warning stale-bimage"]);
    assert_eq!(codes(&root, "mod --dialect rbdoom"), [""; 0]);
}

#[test]
fn a_stale_file_that_wins_is_reported() {
    let game = recorded("game");
    run_in(&game, "check . --format short")
        .is(0, &["stale-bimage", "stale_packed.tga"])
        .lacks("stale_loose.tga");
    run_in(&game, "explain textures/files/stale_packed").is(0, &["stale_packed.tga", "is stale"]);
    run_in(&game, "explain textures/files/stale_loose").lacks(".bimage");

    let current = pk4(&[("t/a.tga", &small_tga(RED)), (PLAIN, &red_bimage())]);
    let game = folder(&[SHOWS_PLAIN, ("a.pk4", &current)]);
    assert_eq!(codes(&game, ". --dialect rbdoom"), [""; 0]);
}

#[test]
fn a_loose_source_loses_only_to_a_file_with_its_date() {
    let game = folder(&[(PLAIN, &red_bimage()), ("t/a.tga", &small_tga(GREEN))]);
    for (second, color) in [(999, GREEN), (1000, RED), (1001, GREEN)] {
        let source = std::fs::File::options()
            .write(true)
            .open(game.path().join("t/a.tga"));
        source
            .unwrap()
            .set_modified(UNIX_EPOCH + Duration::from_secs(second))
            .unwrap();
        assert_eq!(
            color_of(&open([game.path().into()], Dialect::RbDoom), "t/a"),
            color
        );
    }
}

#[test]
fn a_source_that_is_saved_takes_the_place_of_its_bimage() {
    let game = folder(&[(PLAIN, &red_bimage()), ("t/a.tga", &small_tga(GREEN))]);
    let source = std::fs::File::options()
        .write(true)
        .open(game.path().join("t/a.tga"));
    let date = UNIX_EPOCH + Duration::from_secs(1000);
    source.unwrap().set_modified(date).unwrap();
    let library = open([game.path().into()], Dialect::RbDoom);
    assert_eq!(color_of(&library, "t/a"), RED);

    write(game.path(), "t/a.tga", small_tga(GREEN));
    library.refresh_paths(["t/a.tga"]);
    assert_eq!(color_of(&library, "t/a"), GREEN);
}

#[test]
fn rbdoom_ignores_a_written_extension_and_white_is_a_file() {
    let files = Memory::from_iter([
        ("x.tga", tga(RED)),
        ("x.png", encoded([8, 8], GREEN, image::ImageFormat::Png)),
        ("guis/assets/white.tga", tga(GREEN)),
    ]);
    let library = Library::new(files, options(Dialect::RbDoom));
    assert_eq!(color_of(&library, "x.png"), RED);
    assert_eq!(color_of(&library, "_white"), GREEN);
    assert_eq!(color_of(&library, "_black")[..3], [0; 3]);
    assert_eq!(color_of(&library, "add( _white, _black)")[..3], GREEN[..3]);
}

#[test]
fn a_damaged_bimage_is_named_with_its_cause() {
    let with = |at: usize, number: u32| {
        let mut file = red_bimage();
        file[at..at + 4].copy_from_slice(&number.to_be_bytes());
        file
    };
    let cases = [
        (red_bimage()[..20].to_vec(), "within its header"),
        (red_bimage()[..60].to_vec(), "before its last pixel"),
        (with(8, 0), "not a `.bimage` file"),
        (with(16, 99), "its format is 99"),
        (with(16, 7), "not stored as a plain image"),
        (with(24, u32::MAX), "past the limit"),
        (with(24, 8192), "before its last pixel"),
        (with(32, u32::MAX), "number of levels"),
        (with(52, u32::MAX), "before its last pixel"),
        (with(52, 1), "level 0 does not fit"),
    ];
    for (file, cause) in cases {
        let game = folder(&[SHOWS_PLAIN, (PLAIN, &file)]);
        run_in(&game, "check . --dialect rbdoom").is(1, &[PLAIN, cause]);
    }
    let game = folder(&[SHOWS_PLAIN, (PLAIN, b"junk"), ("t/a.tga", &tga(GREEN))]);
    assert_eq!(codes(&game, ". --dialect rbdoom"), ["warning bad-image"]);
}

#[test]
fn no_changed_byte_of_a_bimage_causes_a_panic() {
    let archive = Archive::open(recorded("game/_common.resources")).unwrap();
    let path = "generated/images/textures/files/odd#__0200.bimage";
    let whole = archive.read(path).unwrap().unwrap().bytes;
    let mut refused = 0;
    for at in 0..56 {
        for byte in [0, 1, 2, 7, 12, 19, 20, 255] {
            let mut file = whole.clone();
            file[at] = byte;
            let files = Memory::from_iter([(PLAIN, file)]);
            let loader = idmtr::image::Loader::new(&files, Dialect::Bfg);
            refused += usize::from(loader.texture(&ImageRef::named("t/a")).is_err());
        }
    }
    assert!(refused > 100, "{refused}");
}

#[test]
fn a_damaged_container_costs_only_itself() {
    let whole = container(&[("materials/b.mtr", b"b { { map _flat } }")]);
    let table = 12 + 19;
    let with = |at: usize| {
        let mut file = whole.clone();
        file[at..at + 4].fill(0xff);
        file
    };
    let cases = [
        (Vec::new(), "within its header"),
        (with(0), "does not start like a container"),
        (with(4), "before the end of its table"),
        (with(8), "before the end of its table"),
        (with(table), "entries"),
        (with(table + 4), "within an entry"),
        (with(whole.len() - 4), "before the end of `materials/b.mtr`"),
    ];
    let good = container(&[SHOWS_PLAIN, (PLAIN, &red_bimage())]);
    for (file, cause) in cases {
        let game = folder(&[("a.resources", &good), ("bad.resources", &file)]);
        let library = Library::open(game.path()).unwrap();
        assert_eq!(color_of(&library, "t/a"), RED);
        let problems: Vec<_> = library.problems().iter().map(ToString::to_string).collect();
        let names_it = |it: &String| it.contains("bad.resources") && it.contains(cause);
        assert!(problems.iter().any(names_it), "{cause}: {problems:?}");
    }
}

#[test]
fn a_container_past_the_limit_for_a_file_opens_by_its_table() {
    const TABLE: u32 = 1 << 30;
    let small = container(&[(PLAIN, &red_bimage())]);
    let (start, table) = small.split_at(12 + red_bimage().len());
    let game = folder(&[]);
    let mut file = std::fs::File::create(game.path().join("big.resources")).unwrap();
    file.write_all(&[&start[..4], &words(&[TABLE]), &start[8..]].concat())
        .unwrap();
    file.seek(SeekFrom::Start(TABLE.into())).unwrap();
    file.write_all(table).unwrap();
    assert_eq!(color_of(&Library::open(game.path()).unwrap(), "t/a"), RED);
}

#[test]
fn a_container_cannot_multiply_its_bytes() {
    const LENGTH: u32 = 1 << 20;
    let sharing = |count: u32| {
        let mut table = words(&[count]);
        for index in 0..count {
            table.extend(4_u32.to_le_bytes());
            table.extend(format!("{index:04}").bytes());
            table.extend(words(&[12, LENGTH]));
        }
        let header = words(&[0xd000_000d, 12 + LENGTH, table.len() as u32]);
        [header, vec![0; LENGTH as usize], table].concat()
    };
    let check = |bytes: Vec<u8>| {
        let game = folder(&[("materials/a.mtr", b""), ("a.resources", &bytes)]);
        run_in(&game, "check . --dialect rbdoom")
    };
    check(sharing(2)).lacks("skipped-archive");
    check(sharing(600)).is(0, &["its files overlap by more than the limit"]);
    check(container(&[(&"a".repeat(5000), b"")])).is(0, &["a name is longer than the limit"]);
}

#[test]
fn a_changed_container_is_read_again() {
    let holding = |color| container(&[("t/a.tga", &tga(color))]);
    let game = folder(&[("Maps/a.resources", &holding(RED))]);
    let library = open([game.path().into()], Dialect::RbDoom);
    assert_eq!(color_of(&library, "t/a"), RED);
    write(game.path(), "Maps/a.resources", holding(GREEN));
    library.refresh(&[idmtr::files::real_path(
        &game.path().join("Maps/a.resources"),
    )]);
    assert_eq!(color_of(&library, "t/a"), GREEN);
}
