//! The first screen, on a machine with made-up installations.

use super::*;
use crate::viewer::action::Action;
use crate::viewer::installations::Places;
use crate::viewer::panels::Welcome;

const STEAM: &str = ".local/share/Steam/steamapps";
const TITLE: &str = "Welcome to idmtr";

fn home_with_games() -> TempDir {
    let home = TempDir::new().unwrap();
    for game in [
        &format!("{STEAM}/common/Doom 3/base"),
        &format!("{STEAM}/common/Another Engine/base"),
        "Disque é/steamapps/common/Quake 4/q4base",
        "GOG Games/DOOM 3 BFG/base",
        ".local/share/dhewm3/base",
        "Games/TheDarkMod",
    ] {
        write(&home, &format!("{game}/materials/a.mtr"), "installed { }");
    }
    write(&home, &format!("{STEAM}/common/Prey/Engine/a.pak"), "");
    let library = |path| {
        format!(
            "{{\r\n\"path\" \"{}\"\r\n}}",
            home.path().join(path).display()
        )
    };
    let list = format!(
        "\"libraryfolders\"\r\n{{\r\n\"0\" {} \"1\" {} \"2\" {}\r\n}}\r\n",
        library(".local/share/Steam"),
        library("Disque é"),
        library("unplugged"),
    );
    let list = list.replace('\\', r"\\");
    write(&home, &format!("{STEAM}/libraryfolders.vdf"), &list);
    home
}

fn found_in(home: &TempDir) -> Vec<String> {
    let games = Places::in_home(home.path()).search().into_iter();
    let lines = games.map(|game| {
        let name = game.folder.file_name().unwrap().display();
        format!("{name}: {}", game.shop.unwrap_or("-"))
    });
    lines.collect()
}

#[test]
fn each_installation_is_found_once_and_no_other_game() {
    let home = home_with_games();
    let mut expected = vec![
        "dhewm3: -",
        "Doom 3: Steam",
        "DOOM 3 BFG: GOG",
        "Quake 4: Steam",
        "TheDarkMod: -",
    ];
    assert_eq!(found_in(&home), expected);

    write(&home, &format!("{STEAM}/libraryfolders.vdf"), "\"cut\" {");
    expected.retain(|game| *game != "Quake 4: Steam");
    assert_eq!(found_in(&home), expected);
}

#[test]
fn an_installation_opens_by_a_click_and_the_gallery_comes_back() {
    let home = home_with_games();
    let places = Places::in_home(home.path());
    let mut window = Window::gallery("gallery/lava");
    assert!(!window.shows(TITLE));
    window.bench_mut().ui.welcome = Some(Welcome::new(|| places));
    window.see("Quake 4");
    window.harness.run_steps(3);
    window.click("Quake 4");
    assert_eq!(window.selected(), "installed");
    assert!(!window.shows(TITLE));

    window.click("File");
    window.click("Welcome");
    window.see("q4base in Quake 4");
    window.until(|window| !window.shows("Looking for games"));
    window.harness.run_steps(3);
    window.click("Browse the gallery");
    assert_eq!(window.bench().session.game.root, None);
    assert!(!window.shows(TITLE));
}

#[test]
fn escape_or_a_click_elsewhere_closes_it() {
    let mut window = Window::gallery("gallery/lava");
    window.bench_mut().ui.welcome = Some(Welcome::new(Places::default));
    window.see("No game was found");
    window.press(Modifiers::NONE, Key::Escape);
    assert!(!window.shows(TITLE));

    window.bench_mut().ui.welcome = Some(Welcome::new(Places::default));
    window.see(TITLE);
    window.click("Source");
    assert!(!window.shows(TITLE));
}

#[test]
fn a_new_mod_is_opened_and_never_written_over_files() {
    let home = home_with_games();
    let mut window = Window::gallery("gallery/lava");
    let context = window.harness.ctx.clone();
    let new_mod = |path| Action::NewMod(home.path().join(path));
    window.bench_mut().apply(&context, new_mod("Games"));
    window.see("is not an empty folder");

    window
        .bench_mut()
        .apply(&context, new_mod("GOG Games/DOOM 3 BFG/mymod"));
    let game = &window.bench().session.game;
    assert_eq!(game.title, "mymod");
    assert_eq!(game.bases.len(), 1);
}
