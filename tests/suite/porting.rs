//! `export --format mtr`: the text that it writes, and that this dumps as its source does.

use std::path::Path;

use idmtr::Dialect::{self, *};
use idmtr::export::{self, Export};
use idmtr::files::Memory;
use idmtr::syntax::DeclarationKind;
use idmtr::syntax::keywords::Level;
use idmtr::{Inputs, Library, Material};
use serde_json::{Value, json};

use crate::language::{body_with, difference};
use crate::support::*;

fn export_all(library: &Library) -> Export {
    export::mtr(library, &library.names(DeclarationKind::Material))
}

/// What an export says of one material, apart from its own errors.
fn said_of<'a>(export: &'a Export, name: &str) -> &'a str {
    let mut notes = export.diagnostics.iter().filter(|note| !note.defaulted);
    let note = notes.find(|note| note.material.as_deref() == Some(name));
    note.map_or("", |note| &note.message)
}

/// A dump, less what the export says once of all materials of `source`'s engine.
fn dump(material: &Material, inputs: &Inputs, dialect: Dialect, source: Dialect) -> Value {
    let mut record = export::dump(material, inputs, dialect);
    record["file"].take();
    record["line"].take();
    let rules = source.rules();
    if material.is_defaulted() || !(rules.has_frob_highlight || rules.splits_alpha_test) {
        return record;
    }
    let mut lit = Vec::new();
    let mut unlit = Vec::new();
    let mut tests = Vec::new();
    let dumped_stages = record["stages"].as_array().cloned().unwrap_or_default();
    for (stage, mut dumped) in material.stages.iter().zip(dumped_stages) {
        dumped["group"].take();
        tests.extend(dumped["alpha_test"].take().as_f64());
        match (stage.is_lit(), stage.implicit) {
            (true, _) if dumped["image"]["source"] == "_flat" && dumped["lighting"] == "bump" => {}
            (true, _) => lit.push(dumped),
            (false, false) => unlit.push(dumped),
            (false, true) => {}
        }
    }
    tests.sort_by(f64::total_cmp);
    record["stages"] = json!([lit, unlit, tests]);
    record
}

/// Clears a key such as `flags` or `stages.image`, in every record of any lists on the way.
fn leave_out(value: &mut Value, key: &str) {
    match (value, key.split_once('.')) {
        (Value::Array(list), _) => list.iter_mut().for_each(|item| leave_out(item, key)),
        (Value::Object(record), None) => drop(record.insert(key.to_owned(), Value::Null)),
        (Value::Object(record), Some((outer, inner))) => {
            record
                .get_mut(outer)
                .into_iter()
                .for_each(|value| leave_out(value, inner));
        }
        _ => {}
    }
}

/// How a game's export, opened alone as Doom 3, differs from the game in ways that it does not say.
fn unlisted_differences(library: &Library) -> Vec<String> {
    let source = library.dialect();
    let export = export_all(library);
    let files = export
        .files
        .iter()
        .map(|(path, bytes)| (path.as_str(), bytes.clone()));
    let ported = Library::new(Memory::from_iter(files), options(Doom3));
    let mut moving = Inputs::at(3.7);
    moving.parms = [
        0.9, 0.6, 0.3, 0.8, -1.25, 0.45, 2.5, 4.0, 0.15, 7.5, 1.0, -3.0,
    ];
    moving.globals = [0.5, 1.5, -2.0, 3.25, 0.1, 6.0, 0.75, 9.0];

    let ports = ported.materials();
    let materials = library.materials();
    assert!(!materials.is_empty());
    let mut failures = Vec::new();
    for material in materials {
        let name = &material.name;
        let said = said_of(&export, name);
        let port = ports.iter().find(|port| port.name == *name);
        if material.is_defaulted() && (said.contains("commented out") || said.contains("no longer"))
        {
            continue;
        }
        let Some(port) = port else {
            failures.push(format!("{source} {name}: it is missing ({said})"));
            continue;
        };
        if source == Doom3 && !said.is_empty() {
            failures.push(format!("{source}: {said}"));
        }
        let listed = said
            .split_once("dumps differently in: ")
            .map_or("", |(_, keys)| keys);
        for inputs in [Inputs::default(), moving] {
            let mut expected = dump(&material, &inputs, source, source);
            let mut actual = dump(port, &inputs, Doom3, source);
            for key in listed.split(", ") {
                leave_out(&mut expected, key);
                leave_out(&mut actual, key);
            }
            let found = difference(&expected, &actual, "");
            failures.extend(found.map(|found| format!("{source} {name}: {found} ({said})")));
        }
    }
    failures
}

fn open(game: &Path, dialect: Dialect) -> Library {
    let files = idmtr::files::GameFolder::open(game).unwrap();
    Library::new(files, options(dialect))
}

#[test]
fn the_gallery_and_the_recorded_cases_dump_the_same_in_every_dialect() {
    let mut failures = Vec::new();
    for &dialect in Dialect::ALL {
        let gallery = Library::new(idmtr::files::builtin(), options(dialect));
        failures.extend(unlisted_differences(&gallery));
        for game in [
            "language",
            "darkmod/language",
            "scenes/game",
            "darkmod/scenes/game",
            "rbdoom/scenes/game",
        ] {
            failures.extend(unlisted_differences(&open(&conformance(game), dialect)));
        }
    }
    assert_none(failures);
}

#[test]
fn every_keyword_is_ported_or_listed() {
    use Level::*;
    let mut failures = Vec::new();
    for &dialect in Dialect::ALL {
        let mut text = String::new();
        for level in [
            Material,
            Stage,
            ImageOption,
            Blend,
            Sort,
            Deform,
            TexGen,
            Term,
        ] {
            for row in level.keywords(dialect) {
                let body = body_with(&row.example(), level, dialect);
                let body = body
                    .replace("blend parallaxmap\nmap", "map")
                    .replace("glslProgram a\n", "");
                text += &format!("m{}_{} {{\n{body}\n}}\n", level as u8, row.name());
            }
        }
        failures.extend(unlisted_differences(&game(dialect, &text)));
    }
    assert_none(failures);
}

/// The text that a file's only material is ported to, and what is said of it.
fn port(dialect: Dialect, files: &[(&str, &str)]) -> (String, String) {
    let library = Library::new(Memory::from_iter(files.iter().copied()), options(dialect));
    assert_none(unlisted_differences(&library));
    let export = export_all(&library);
    let texts = export
        .files
        .iter()
        .map(|(_, bytes)| String::from_utf8_lossy(bytes));
    (texts.collect(), said_of(&export, "m").to_owned())
}

#[test]
#[rustfmt::skip]
fn only_what_doom_3_reads_otherwise_is_rewritten() {
    let rows = [
        (DarkMod, "{ red 1 - time - 2  green 1-time*2 }", "{ red (1 - time) - 2  green 1-time*2 }", ""),
        (DarkMod, "{ if parm0 && parm4 || parm1 }", "{ if (parm0 && parm4) || parm1 }", ""),
        (DarkMod, "{ red min(time, 1) }", "{ red ((time < 1) * time + (time >= 1) * 1) }", ""),
        (DarkMod, "{ red 1 / time green time / 2 }", "{ red ((time != 0) * 1 / (time + (time == 0))) green time / 2 }", ""),
        (DarkMod, "/* a */noFog", "/* a */ noFog", ""),
        (DarkMod, "qer_editorimage a noFog", "qer_editorimage a\n noFog", ""),
        (DarkMod, "sort afterFog", "sort 90", ""),
        (DarkMod, "GLASS_MACRO", "twoSided translucent noSelfShadow", ""),
        (DarkMod, "diffusemap a\nbumpmap n\ndiffusemap b", "bumpmap n\ndiffusemap a\nbumpmap _flat\n\tdiffusemap b", ""),
        (DarkMod, "{ cubeMap cameraLayout(e) }", "{ cameraCubeMap e }", "dumps differently in: stages.image"),
        (DarkMod, "bumpmap n diffusemap d\nparallaxmap h", "bumpmap n diffusemap d\n// dropped: parallaxmap h",
            "loses in Doom 3: a stage with `parallaxmap h`. It dumps differently in: stages"),
        (Bfg, "{ map a highQuality }", "{ map a // dropped: highQuality\n }", "loses in Doom 3: `highQuality`"),
        (Bfg, "{ red fragmentPrograms }", "{ red parm0 }", ""),
        (RbDoom, "basecolormap a { blend normalmap map n }", "diffusemap a { blend bumpmap map n }", ""),
        (RbDoom, "twoSided diffusemap a", "twoSided diffusemap a\n\tforceShadows", "dumps differently in: flags"),
        (RbDoom, "diffusemap a\nrmaomap a_rmao", "diffusemap a\n// dropped: rmaomap a_rmao",
            "loses in Doom 3: a stage with the roughness and metalness of `a_rmao`. It dumps differently in: stages"),
        (Quake4, "bumpmap addnormals(downsize(a, 2), b)", "bumpmap addnormals(a, b)",
            "loses in Doom 3: the image function `downsize`. It dumps differently in: stages.image"),
        (Quake4, "sort gui\n{ map a noMips red DecalLife }", "sort \"-2\"\n{ map a linear red parm4 }", ""),
        (Quake4, "materialType rock // hard", "// dropped: materialType rock // hard", "loses in Doom 3: `materialType rock`"),
        (Prey, "DECAL_MACRO", "DECAL_MACRO translucent", ""),
        (Prey, "{ map a texGen screen }", "{ map a screen }", ""),
    ];
    let mut failures = Vec::new();
    for (dialect, body, ported, said) in rows {
        let whole = |body| format!("// Mine.\nM\n{{\n{body}\n}}\n");
        let found = port(dialect, &[("materials/a.mtr", &whole(body))]);
        let said = if said.is_empty() { String::new() } else { format!("`m` {said}") };
        if found != (whole(ported), said) {
            failures.push(format!("{dialect} `{body}`: {found:?}"));
        }
    }
    assert_none(failures);
}

#[test]
fn guides_are_expanded_and_tables_come_along() {
    let guides = "guide lit(T) {\n\tdiffusemap T_d // colour\n\tinlineGuide glow(T)\n}\n\
                  inlineGuide glow(G) {{ blend add map G_add rgb pulse[time] }}";
    let tables = "table unused { { 1 } }\r\n// Slow.\r\ntable pulse { { 0, 1 } }\r\n";
    let files = [
        ("guides/a.guide", guides),
        ("materials/a.mtr", "// A wall.\nguide m lit(\"wall\")\n"),
        ("materials/tables.mtr", tables),
    ];
    let expected = "// A wall.\nm\n{\n\tdiffusemap wall_d // colour\n\
                    \t{ blend add map wall_add rgb pulse[time] }\n}\n\
                    \r\n// Slow.\r\ntable pulse { { 0, 1 } }\r\n";
    assert_eq!(port(Quake4, &files), (expected.to_owned(), String::new()));
}

#[test]
fn the_command_names_its_files_apart_from_doom_3s_and_says_what_it_dropped() {
    let game = folder(&[("mod/materials/decals.mtr", b"m {\n\tsightClip\n}\n")]);
    run_in(
        &game,
        "export --game mod --dialect quake4 --format mtr -o out",
    )
    .is(0, &["`m` loses in Doom 3: `sightClip`", "Wrote 1 file"]);
    let written = std::fs::read_to_string(game.path().join("out/materials/quake4_decals.mtr"));
    assert_eq!(written.unwrap(), "m {\n\t// dropped: sightClip\n}\n");
}
