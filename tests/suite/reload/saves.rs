//! A small game with a file of every kind, and random saves of it.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, UNIX_EPOCH};

use fastrand::Rng;

use crate::bfg_files::{bimage, container};
use crate::image_files::{dds, roq};
use crate::support::*;

pub const MAP: &str = "maps/a";

const ROOM_MAP: &str = include_str!("../../../fuzz/seeds/room.map");
const ROOM_PROC: &str = include_str!("../../../fuzz/seeds/room.proc");
const ROOM_DEF: &str = include_str!("../../../fuzz/seeds/room.def");
const MD5_MESH: &str = include_str!("../../../fuzz/seeds/triangle.md5mesh");
const MAYA: &str = include_str!("../../../fuzz/seeds/triangle.ma");
const FONT: &[u8] = include_bytes!("../../../fonts/stand_in.dat");

/// The dates that files get, in Unix seconds. A `.bimage` was made at the first.
const DATES: [u64; 2] = [1000, 2000];

/// Gives a file's contents, which differ by a number.
type Contents = fn(u8) -> Vec<u8>;

/// Gives an archive of some files.
type Packer = fn(&[(&str, &[u8])]) -> Vec<u8>;

fn materials(number: u8) -> Vec<u8> {
    let image = format!("t/i{}", number % 2);
    let flag = ["noShadows", "discrete", "twoSided"][usize::from(number % 3)];
    let blank_lines = "\n".repeat(usize::from(number % 4));
    let own = number % 5;
    format!(
        "{blank_lines}wall {{ {flag} {{ map {image}\nrgb wave[{number}.3] }} }}
        own{own} {{ {{ map {image} }} {{ program p.vfp }} }}
        lights/defaultPointLight {{ lightFalloffImage {image} }}
        table wave {{ {{ {number}, 1 }} }}"
    )
    .into()
}

fn effects(number: u8) -> Vec<u8> {
    format!(
        "blue {{ {{ map add(t/i0, t/i1)\nalpha {} }} }}
        caulk {{ noShadows }}
        screen {{ guiSurf guis/a.gui }}
        smoking {{ deform particle smoke }}
        film {{ {{ videoMap video/a.roq }} }}
        shaded {{ {{ program g }} }}
        quake {{ {{ glslProgram q.glsl\n}} }}",
        number % 2
    )
    .into()
}

fn skin(number: u8) -> Vec<u8> {
    let material = ["blue", "screen", "t/i1", "own1"][usize::from(number % 4)];
    format!("skin skins/blue {{ * {material} }}").into()
}

fn particle(number: u8) -> Vec<u8> {
    let material = ["wall", "t/i0", "own2"][usize::from(number % 3)];
    format!("particle smoke {{ {{ material {material}\ncount 1\ntime 1\nspeed {number}\nsize wave\n}} }}").into()
}

fn gui(number: u8) -> Vec<u8> {
    let material = ["blue", "t/i0", "film"][usize::from(number % 3)];
    format!(
        "#include \"guis/part.guih\"
        windowDef Desktop {{ rect 0, wave[time], WIDTH, 99 background \"{material}\"
        font \"fonts/f\" text \"#str_1\" }}"
    )
    .into()
}

fn font(number: u8) -> Vec<u8> {
    const ADVANCE_OF_A: usize = b'a' as usize * 80 + 16;
    let mut font = FONT.to_vec();
    font[ADVANCE_OF_A] = number;
    font
}

fn strings(number: u8) -> Vec<u8> {
    format!("{{ \"#str_1\" \"a{number}\" }}").into()
}

fn classes(number: u8) -> Vec<u8> {
    let world = ["worldspawn", "worldspawn", "other"][usize::from(number % 3)];
    format!(
        r#"entityDef {world} {{ "spawnclass" "idWorldspawn" }}
        entityDef light {{ "spawnclass" "idLight" "light" "{number}" }}
        entityDef func_static {{ "spawnclass" "idStaticEntity" }}
        entityDef func_animate {{ "spawnclass" "idAnimated" }}
        entityDef func_door {{ "spawnclass" "idDoor" }}"#
    )
    .into()
}

fn map(number: u8) -> Vec<u8> {
    let room = ROOM_MAP.replace("1 0 0 -64", &format!("1 0 0 -1{}", number % 2));
    format!(
        r#"{room}
        {{ "classname" "func_static" "model" "models/a.ma" "origin" "{number} 0 0"
           "gui" "guis/a.gui" "gui_parm1" "{}" }}
        {{ "classname" "func_static" "model" "models/a.ma" "skin" "skins/blue" }}
        {{ "classname" "func_static" "model" "smoke.prt" }}"#,
        number % 2
    )
    .into()
}

fn arb(number: u8) -> Vec<u8> {
    format!(
        "!!ARBvp1.0\nOPTION ARB_position_invariant;\nEND\n\
         !!ARBfp1.0\nMOV result.color, {number};\nEND"
    )
    .into()
}

fn vertex_shader(number: u8) -> Vec<u8> {
    format!("#version 330\nvoid main() {{ gl_Position = vec4({number}); }}").into()
}

fn fragment_shader(number: u8) -> Vec<u8> {
    format!(
        "#version 330\n#pragma tdm_include \"tint.glsl\"\nout vec4 color;
        void main() {{ color = TINT * {number}.0; }}"
    )
    .into()
}

/// All have the same length, and differ only at their end.
fn image(number: u8) -> Vec<u8> {
    const SIDE: u8 = 64;
    let header = [0, 0, 2, 0, 0, 0, 0, 0, 0, 0, 0, 0, SIDE, 0, SIDE, 0, 32, 8];
    let row = |texel: [u8; 4]| texel.repeat(SIDE.into());
    let below = row([255; 4]).repeat(usize::from(SIDE) - 1);
    [&header[..], &below, &row([number, 0, 0, 255])].concat()
}

fn color_block(number: u8) -> [u8; 8] {
    [0, number, 0, number, 0, 0, 0, 0]
}

fn converted_image(number: u8) -> Vec<u8> {
    bimage(
        8,
        &[[255, 255, 0, 0, 0, 0, 0, 0], color_block(number)].concat(),
    )
}

/// Writes an archive with a few of the game's other files.
fn packed(pack: Packer, number: u8) -> Vec<u8> {
    let chosen = LOOSE.iter().skip(usize::from(number % 3)).step_by(3);
    let files: Vec<_> = chosen
        .map(|(path, contents)| (*path, contents(number)))
        .collect();
    pack(&Vec::from_iter(
        files.iter().map(|(path, bytes)| (*path, &bytes[..])),
    ))
}

#[rustfmt::skip]
const LOOSE: &[(&str, Contents)] = &[
    ("materials/a.mtr", materials),
    ("materials/b.mtr", materials),
    ("materials/effects.mtr", effects),
    ("skins/a.skin", skin),
    ("particles/a.prt", particle),
    ("def/a.def", |number| ROOM_DEF.replace("-8", &number.to_string()).into()),
    ("def/base.def", classes),
    ("maps/a.map", map),
    ("maps/a.proc", |number| ROOM_PROC.replace("64", &format!("1{number}")).into()),
    ("models/a.md5mesh", |number| MD5_MESH.replace("red", &format!("own{}", number % 5)).into()),
    ("models/a.ma", |number| MAYA.replace("8 0 0", &format!("1{number} 0 0")).replace("red", "t/i1").into()),
    ("t/i0.tga", image),
    ("t/i1.tga", image),
    ("dds/t/i0.dds", |number| dds(b"DXT1", &color_block(number))),
    ("generated/images/t/i0#__0200.bimage", converted_image),
    ("generated/images/t/i1#__0200.bimage", converted_image),
    ("video/a.roq", |number| roq(16 << (number % 3), &[])),
    ("glprogs/p.vfp", arb),
    ("glprogs/interaction.vfp", arb),
    ("glprogs/g.vs", vertex_shader),
    ("glprogs/g.fs", fragment_shader),
    ("glprogs/tint.glsl", |number| format!("#define TINT vec4({number})").into()),
    ("glprogs/q.glslvp", |number| format!("void main() {{ gl_Position = vec4({number}); }}").into()),
    ("glprogs/q.glslfp", |number| format!("void main() {{ gl_FragColor = vec4({number}); }}").into()),
    ("guis/a.gui", gui),
    ("guis/part.guih", |number| format!("#define WIDTH 2{number}\n").into()),
    ("fonts/english/f/fontImage_12.dat", font),
    ("fonts/english/f/fontImage_24.dat", font),
    ("fonts/english/f/fontImage_48.dat", font),
    ("strings/english.lang", strings),
    ("strings/english_2.lang", strings),
];

const ARCHIVES: &[(&str, Contents)] = &[
    ("a.pk4", |number| packed(pk4, number)),
    ("b.pk4", |number| packed(pk4, number)),
    ("a.resources", |number| packed(container, number)),
    ("maps/a.resources", |number| packed(container, number)),
];

fn write_dated(path: &Path, bytes: &[u8], date: u64) {
    fs::create_dir_all(path.parent().unwrap()).unwrap();
    let mut file = fs::File::create(path).unwrap();
    std::io::Write::write_all(&mut file, bytes).unwrap();
    file.set_modified(UNIX_EPOCH + Duration::from_secs(date))
        .unwrap();
}

/// Puts the game into its first state, in which every loose file is there and sound.
pub fn restore(root: &Path) {
    for (path, contents) in LOOSE {
        write_dated(&root.join(path), &contents(0), DATES[0]);
    }
    for (path, _) in ARCHIVES {
        _ = fs::remove_file(root.join(path));
    }
}

/// Does one of the things that editors and version control do, and returns the path that changed.
pub fn random_save(random: &mut Rng, root: &Path) -> PathBuf {
    let &(name, contents) = random
        .choice(Vec::from_iter(LOOSE.iter().chain(ARCHIVES)))
        .unwrap();
    let path = root.join(name);
    let bytes = contents(random.u8(..60));
    let date = random.choice(DATES).unwrap();
    let is_archive = ARCHIVES.iter().any(|(archive, _)| *archive == name);
    // What is to be removed may not be there.
    match random.u8(..40) {
        0 if name.contains('/') => {
            let folder = path.parent().unwrap();
            _ = fs::remove_dir_all(folder);
            return folder.to_owned();
        }
        1..=5 => _ = fs::remove_file(&path),
        6..=18 if is_archive => _ = fs::remove_file(&path),
        19..=21 => write_dated(&path, &bytes[..random.usize(..bytes.len())], date),
        22..=27 => {
            let swap = path.with_file_name(".swap");
            write_dated(&swap, &bytes, date);
            fs::rename(swap, &path).unwrap();
        }
        _ => write_dated(&path, &bytes, date),
    }
    path
}
