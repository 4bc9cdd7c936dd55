//! What a library keeps, and exactly what each change puts out of date.

use std::sync::Arc;

use idmtr::dialect::DeclarationKind;
use idmtr::files::{Files, Memory};
use idmtr::library::{AssetKind, Cause, LoadId};
use idmtr::{Changes, Dialect, Library};

use crate::support::*;

const FRAGMENT: &str = "!!ARBfp1.0\nMOV result.color, fragment.color;\nEND\n";
const VERTEX: &str = "!!ARBvp1.0\nOPTION ARB_position_invariant;\nEND\n";

/// A game in memory, as a preview opens it. Materials whose names start with `lights/` are loaded
/// as lights.
struct Game {
    files: Arc<Memory>,
    library: Library,
}

impl Game {
    fn new(dialect: Dialect, texts: &[(&str, &str)]) -> Self {
        let files = Arc::new(Memory::from_iter(texts.iter().copied()));
        let options = options(dialect).with_supply_missing(true);
        let library = Library::new(Arc::clone(&files), options);
        Self { files, library }
    }

    fn save(&self, path: &str, bytes: impl Into<Vec<u8>>) -> Changes {
        self.files.insert(path, bytes.into());
        self.library.refresh_paths([path])
    }

    fn edit(&self, path: &str, old: &str, new: &str) -> Changes {
        let text = String::from_utf8(self.files.read(path).unwrap().unwrap().bytes).unwrap();
        assert!(text.contains(old), "{old} is not in {text}");
        self.save(path, text.replace(old, new))
    }

    fn delete(&self, path: &str) -> Changes {
        self.files.remove(path);
        self.library.refresh_paths([path])
    }

    fn id(&self, name: &str) -> LoadId {
        if name.starts_with("lights/") {
            self.library.load_light(name).id()
        } else {
            self.library.load(name).id()
        }
    }

    /// Which of `names` a change affects. Exactly those must load as new handles.
    #[track_caller]
    fn affected<'a>(&self, names: &[&'a str], change: impl FnOnce() -> Changes) -> Vec<&'a str> {
        let ids: Vec<_> = names.iter().map(|name| self.id(name)).collect();
        let changes = change();
        let mut affected = Vec::new();
        for (&name, old) in names.iter().zip(ids) {
            let new = self.id(name);
            assert_eq!(changes.affects(&old), new != old, "{name}");
            assert!(!changes.affects(&new), "{name}");
            if changes.affects(&old) {
                assert!(!changes.is_empty());
                affected.push(name);
            }
        }
        affected
    }
}

const NOTHING: [&str; 0] = [];

#[test]
fn asking_again_gives_the_same_handle() {
    let game = Game::new(Dialect::Doom3, &[("materials/a.mtr", "a/m { }")]);
    let library = &game.library;
    let first = library.load("a/m");
    assert!(std::ptr::eq(&*first, &*library.load("A\\M.tga")));
    assert_eq!(library.load_light("a/m"), library.load_light("a/m"));
    assert_eq!(library.load("undeclared"), library.load("undeclared"));
    assert_ne!(first, library.load("undeclared"));

    let other = Game::new(Dialect::Doom3, &[("materials/a.mtr", "a/m { }")]);
    assert_ne!(first, other.library.load("a/m"));
    assert!(!other.delete("materials/a.mtr").affects(&first));
}

#[test]
fn an_edit_affects_its_own_declaration_and_those_that_read_it() {
    let path = "materials/a.mtr";
    let text = "table one { { 0, 1 } }
        table two { { 0, 2 } }
        plain { { map _white } }
        first { { map _white\nrgb one[time] } }
        folded { { map _white\nrgb two[0.5] } }
        broken { { map _white\nrgb three[time] } }
        sine { { map _white\nrgb sinTable[time] } }";
    let game = Game::new(Dialect::Doom3, &[(path, text)]);
    let names = ["plain", "first", "folded", "broken", "sine", "implicit"];
    let edit = |old, new| game.affected(&names, || game.edit(path, old, new));
    let save = |path, text| game.affected(&names, || game.save(path, text));

    assert_eq!(save(path, text), NOTHING);
    assert_eq!(edit("plain { {", "plain { twoSided {"), ["plain"]);
    assert_eq!(edit("0, 1", "0, 5"), ["first"]);
    assert_eq!(edit("0, 2", "0, 6"), ["folded"]);
    assert_eq!(save("def/b.def", "table three { { 1, 2 } }"), ["broken"]);
    assert_eq!(save("def/c.def", "table sinTable { { 1, 2 } }"), ["sine"]);
    assert_eq!(save("materials/b.mtr", "implicit { }"), ["implicit"]);
    assert_eq!(save("materials/z.mtr", "plain { shadowed }"), NOTHING);
    assert_eq!(save("materials/0.mtr", "plain { }"), ["plain"]);
    assert_eq!(save("def/b.def", ""), ["broken"]);
}

#[test]
fn editing_a_table_compiles_only_its_readers_again() {
    let tables = "table one { { 0, 1 } }\ntable two { { 0, 2 } }";
    let materials = "first { { rgb one[time] } }\nsecond { { rgb two[time] } }\nthird { }";
    let game = Game::new(
        Dialect::Doom3,
        &[("materials/t.mtr", tables), ("materials/m.mtr", materials)],
    );
    let before = game.library.materials();
    let changes = game.edit("materials/t.mtr", "0, 1", "0, 5");
    let after = game.library.materials();
    let pairs = before.iter().zip(&after);
    let is_kept: Vec<_> = pairs.map(|(old, new)| Arc::ptr_eq(old, new)).collect();
    assert_eq!(is_kept, [false, true, true]);

    let changed = changes.declarations.iter();
    let changed: Vec<_> = changed.map(|it| (it.kind, &*it.name, it.cause)).collect();
    let expected = [
        (DeclarationKind::Material, "first", Cause::Dependency),
        (DeclarationKind::Table, "one", Cause::Edited),
    ];
    assert_eq!(changed, expected);
    assert_eq!(changes.materials, ["first"]);

    // A reader is still known as one after its own file was cut again.
    game.edit("materials/m.mtr", "third", "fourth");
    let changes = game.edit("materials/t.mtr", "0, 2", "0, 6");
    assert_eq!(changes.materials, ["second"]);
}

#[test]
fn a_declaration_that_wins_its_name_back_is_compiled_anew() {
    let path = "materials/b.mtr";
    let game = Game::new(
        Dialect::Doom3,
        &[
            (path, "m { { rgb wave[time] } }"),
            ("materials/t.mtr", "table wave { { 0, 1 } }"),
        ],
    );
    game.library.material("m");
    game.save("materials/a.mtr", "m { }");
    game.edit("materials/t.mtr", "0, 1", "0, 5");
    game.delete("materials/a.mtr");
    let material = game.library.material("m");
    assert_eq!(material.program.tables()[0].values, [0.0, 5.0]);
}

#[test]
fn text_that_only_moves_keeps_its_handle_and_gets_its_new_place() {
    let guides = "guide flat(NAME) { { map NAME } }\nguide other() { }";
    let materials = "own { { map t/own } }\nguide guided flat(\"t/guided\")";
    let game = Game::new(
        Dialect::Quake4,
        &[("guides/g.guide", guides), ("materials/a.mtr", materials)],
    );
    let names = ["own", "guided"];
    let edit = |path, old, new| game.affected(&names, || game.edit(path, old, new));
    let line_of_stage = |name| {
        let material = Arc::clone(&game.library.load(name).material);
        let place = material.at(material.stages[0].span).unwrap().written();
        place.position().line
    };

    assert_eq!(edit("materials/a.mtr", "own { {", "\n\nown { {"), NOTHING);
    assert_eq!(line_of_stage("own"), 3);
    assert_eq!(
        edit("guides/g.guide", "guide flat", "\nguide flat"),
        NOTHING
    );
    assert_eq!(line_of_stage("guided"), 2);
    assert_eq!(edit("guides/g.guide", "other() {", "other() { a"), NOTHING);
    assert_eq!(edit("guides/g.guide", "{ { map", "{ sky { map"), ["guided"]);
}

#[test]
fn hints_follow_the_game() {
    let text = "a { { map t/wall_x } }\nb { { rgb waves[time] } }";
    let game = Game::new(Dialect::Doom3, &[("materials/a.mtr", text)]);
    let suggestion = |name| game.library.load(name).diagnostics[0].replacement.clone();
    let save = |path, bytes: Vec<u8>| game.affected(&["a", "b"], || game.save(path, bytes));

    assert_eq!(suggestion("a"), None);
    assert_eq!(save("t/wall_y.tga", tga([1; 4])), NOTHING);
    assert_eq!(suggestion("a").unwrap(), "t/wall_y");
    assert_eq!(suggestion("b"), None);
    assert_eq!(save("def/t.def", "table wave { { 1 } }".into()), NOTHING);
    assert_eq!(suggestion("b").unwrap(), "wave");
}

#[test]
fn a_file_affects_those_that_read_or_missed_it() {
    let text = "flat { { map t/a } }
        mixed { { map add(t/a, t/b) } }
        cube { { cubeMap t/a } }
        shaded { { program p.vfp\nfragmentMap 0 t/c } }
        haze { { program heatHaze.vfp } }
        mirror { { map _white\ntexGen reflect } }
        film { { videoMap v.roq } }";
    let game = Game::new(Dialect::Doom3, &[("materials/a.mtr", text)]);
    let names = ["flat", "mixed", "cube", "shaded", "haze", "mirror", "film"];
    let save = |path, bytes: &[u8]| game.affected(&names, || game.save(path, bytes));
    let program = format!("{VERTEX}{FRAGMENT}").into_bytes();

    assert_eq!(save("t/a.tga", &tga([1; 4])), ["flat", "mixed"]);
    assert_eq!(save("t/a.tga", &tga([1; 4])), NOTHING);
    assert_eq!(save("t/a.jpg", b"hidden by the TGA"), NOTHING);
    assert_eq!(save("t/b.tga", &tga([2; 4])), ["mixed"]);
    assert_eq!(save("t/a_px.tga", &tga([3; 4])), ["cube"]);
    assert_eq!(save("glprogs/p.vfp", &program), ["shaded"]);
    assert_eq!(save("t/c.tga", &tga([4; 4])), ["shaded"]);
    assert_eq!(save("glprogs/p.vfp", b"broken"), ["shaded"]);
    assert_eq!(save("glprogs/heatHaze.vfp", &program), ["haze"]);
    assert_eq!(save("glprogs/environment.vfp", &program), ["mirror"]);
    assert_eq!(save("glprogs/interaction.vfp", &program), NOTHING);
    assert_eq!(save("video/v.roq", b"damaged"), ["film"]);

    let changes = game.delete("t/b.tga");
    assert!(changes.assets_of(AssetKind::Image).eq(["add( t/a, t/b)"]));
}

#[test]
fn shaders_that_are_only_looked_for_count_too() {
    let cases = [
        (Dialect::Quake4, "glslProgram s.glsl", "glprogs/s.vs"),
        (Dialect::DarkMod, "program s", "glprogs/s.vs"),
        (Dialect::Bfg, "program s", "renderprogs/more/s.vertex"),
    ];
    for (dialect, statement, path) in cases {
        let text = format!("m {{ {{ {statement}\n}} }}\nother {{ }}");
        let game = Game::new(dialect, &[("materials/a.mtr", &text)]);
        let affected = game.affected(&["m", "other"], || game.save(path, ""));
        assert_eq!(affected, ["m"], "{dialect}");
    }
}

#[test]
fn a_light_follows_its_falloff_and_the_interaction_program() {
    let text = "lights/own { lightFalloffImage t/own\n{ map _white } }
        lights/heir { { map _white } }
        surface { { map _white } }";
    let game = Game::new(Dialect::Doom3, &[("materials/a.mtr", text)]);
    let default = "lights/defaultPointLight";
    let names = ["lights/own", "lights/heir", default, "surface"];
    let save = |path, bytes: &[u8]| game.affected(&names, || game.save(path, bytes));
    let edit = |old, new| game.affected(&names, || game.edit("materials/b.mtr", old, new));

    assert_eq!(save("t/own.tga", &tga([1; 4])), ["lights/own"]);
    let declared = format!("{default} {{ lightFalloffImage t/first\n{{ map _white }} }}");
    let heirs = ["lights/heir", default];
    assert_eq!(save("materials/b.mtr", declared.as_bytes()), heirs);
    assert_eq!(save("t/first.tga", &tga([2; 4])), heirs);
    assert_eq!(edit("_white", "_black"), [default]);
    assert_eq!(edit("t/first", "t/second"), heirs);
    assert_eq!(save("t/first.tga", &tga([3; 4])), NOTHING);
    let program = format!("{VERTEX}{FRAGMENT}").into_bytes();
    assert_eq!(save("glprogs/interaction.vfp", &program), names[..3]);

    let light = game.library.load_light("lights/own");
    let changes = game.delete("t/own.tga");
    assert!(changes.affects(&light) && changes.affects(&light.material));
}

#[test]
fn trimming_frees_what_nobody_holds_and_changes_are_still_reported() {
    let text = "held { { map t/a } }\ndropped { { map t/b } }";
    let game = Game::new(Dialect::Doom3, &[("materials/a.mtr", text)]);
    game.save("t/a.tga", tga([1; 4]));
    game.save("t/b.tga", tga([2; 4]));
    let library = &game.library;
    let texture = |name| Arc::downgrade(library.load(name).stages[0].texture.as_ref().unwrap());

    let held = library.load("held");
    let dropped = library.load_light("dropped").id();
    let freed = texture("dropped");
    assert_ne!(freed.strong_count(), 0);
    library.trim();
    assert_eq!(freed.strong_count(), 0);
    assert!(std::ptr::eq(&*held, &*library.load("held")));

    // Loading it again before the refresh must not hide the change from those who saw it earlier.
    game.files.insert("t/b.tga", tga([3; 4]));
    library.load("dropped");
    let changes = library.refresh_paths(["t"]);
    assert!(changes.affects(&dropped) && !changes.affects(&held));
}

#[test]
fn skins_are_kept_until_they_are_edited() {
    let game = Game::new(Dialect::Doom3, &[("skins/a.skin", "s { a b }")]);
    let skin = game.library.skin("s");
    assert!(Arc::ptr_eq(&skin, &game.library.skin("S")));
    let changes = game.edit("skins/a.skin", "a b", "a c");
    assert!(changes.edited(DeclarationKind::Skin).eq(["s"]));
    assert_eq!(game.library.skin("s").remaps[0].to, "c");
}

#[test]
fn merged_changes_say_what_became_of_each_declaration() {
    let path = "materials/a.mtr";
    let text = "table t { { 0, 1 } }\nkept { { rgb t[time] } }\ngone { }";
    let game = Game::new(Dialect::Doom3, &[(path, text)]);
    let gone = game.library.load("gone");
    let mut changes = game.edit(path, "kept {", "kept { noShadows");
    let kept = game.library.load("kept");
    changes.merge(game.edit(path, "0, 1", "0, 2"));
    changes.merge(game.edit(path, "gone { }", ""));

    let materials = changes.declarations_of(DeclarationKind::Material);
    let causes: Vec<_> = materials.map(|it| (&*it.name, it.cause)).collect();
    assert_eq!(causes, [("gone", Cause::Removed), ("kept", Cause::Edited)]);
    assert_eq!(changes.materials, ["gone", "kept"]);
    assert_eq!(changes.files, [path]);
    assert!(changes.affects(&gone) && changes.affects(&kept));
}

#[test]
fn a_handle_from_another_thread_is_current_or_reported() {
    let path = "materials/t.mtr";
    let table = |value: u8| format!("table t {{ {{ 0, {value} }} }}");
    let text = "m { { map _white\nrgb t[time] } }";
    let game = Game::new(
        Dialect::Doom3,
        &[("materials/a.mtr", text), (path, &table(0))],
    );
    let mut changes = Changes::default();
    let mut handles = Vec::new();
    for value in 1..=200 {
        std::thread::scope(|scope| {
            let loading = scope.spawn(|| game.library.load("m"));
            changes.merge(game.save(path, table(value)));
            handles.push(loading.join().unwrap());
        });
        for handle in handles.iter().filter(|handle| !changes.affects(handle)) {
            let values = &handle.material.program.tables()[0].values;
            assert_eq!(values[1], f32::from(value));
        }
    }
}
