//! Following saves, as editors and version control make them.

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use idmtr::material::ImageRef;
use idmtr::{Changes, Inputs, Library, Watcher};

use crate::support::*;

/// All that a library makes of its game.
fn state(library: &Library) -> Vec<String> {
    let describe = |material: &Arc<idmtr::Material>| {
        let texels: Vec<_> = material
            .images()
            .map(|image| {
                library
                    .texture(image)
                    .ok()
                    .map(|texture| texture.base().texel(0, 0))
            })
            .collect();
        format!(
            "{} {texels:?}",
            idmtr::export::dump(material, &Inputs::at(0.3), library.dialect())
        )
    };
    library.materials().iter().map(describe).collect()
}

fn assert_catches_up(library: &Library, watcher: &mut Watcher, root: &Path) -> Changes {
    let (fresh, mut changes) = (state(&Library::open(root).unwrap()), Changes::default());
    let look = || {
        changes.merge(watcher.wait(library, Duration::from_millis(5)));
        state(library)
    };
    eventually(look, |seen| *seen == fresh);
    changes
}

#[test]
fn only_what_depends_on_a_file_is_reloaded() {
    let game = folder(&[
        (
            "materials/a.mtr",
            b"uses { { map t/a\nrgb wave[time] } }\nother { { map _white } }",
        ),
        ("materials/tables.mtr", b"table wave { { 0, 1 } }"),
    ]);
    let (root, library) = (game.path(), Library::open(game.path()).unwrap());
    let (mut watcher, other) = (Watcher::new(&library).unwrap(), library.material("other"));
    assert!(state(&library).concat().contains("None"));

    write(root, "materials/tables.mtr", "table wave { { 5, 7 } }");
    let changes = assert_catches_up(&library, &mut watcher, root);
    assert_eq!(
        (changes.tables, changes.materials),
        (vec!["wave".to_owned()], vec!["uses".to_owned()])
    );

    // A missing image appears in a new folder, first in part.
    write(root, "t/a.tga", &tga([1, 2, 3, 255])[..9]);
    assert_catches_up(&library, &mut watcher, root);
    write(root, "t/a.tga", tga([1, 2, 3, 255]));
    assert_eq!(
        assert_catches_up(&library, &mut watcher, root).images,
        ["t/a"]
    );
    assert_eq!(
        library
            .texture(&ImageRef::named("t/a"))
            .unwrap()
            .base()
            .texel(0, 0),
        [1, 2, 3, 255]
    );
    assert!(Arc::ptr_eq(&other, &library.material("other")));
}

#[test]
fn an_archive_that_appears_or_goes_is_followed() {
    let game = folder(&[("materials/a.mtr", b"m { { map v/layer } }")]);
    let library = Library::open(game.path()).unwrap();
    let (mut watcher, without) = (Watcher::new(&library).unwrap(), state(&library));
    std::fs::copy(
        &files_below(&conformance("images/mod"), "pk4")[0],
        game.path().join("new.pk4"),
    )
    .unwrap();
    assert_catches_up(&library, &mut watcher, game.path());
    assert_ne!(state(&library), without);
    std::fs::remove_file(game.path().join("new.pk4")).unwrap();
    assert_catches_up(&library, &mut watcher, game.path());
}

#[test]
fn a_host_that_watches_for_itself_sees_new_files_and_archives() {
    let game = folder(&[
        ("materials/a.mtr", b"m { { map v/layer } { map t/new } }"),
        ("t/old.tga", b""),
    ]);
    let (root, library) = (game.path(), Library::open(game.path()).unwrap());
    let archive = std::fs::read(&files_below(&conformance("images/mod"), "pk4")[0]).unwrap();
    for (path, bytes, named) in [
        ("materials/b.mtr", b"n { }".to_vec(), "materials"),
        ("t/NEW.tga", tga([9; 4]), "t/new.tga"),
        ("New.pk4", archive, "new.pk4"),
        ("New.pk4", Vec::new(), "new.pk4"),
    ] {
        let before = state(&library);
        write(root, path, bytes);
        library.refresh_paths([named]);
        assert!(
            state(&library) != before && state(&library) == state(&Library::open(root).unwrap()),
            "{path}"
        );
    }
}

#[test]
fn a_game_folder_that_is_replaced_is_still_followed() {
    let parent = folder(&[
        ("mod/materials/a.mtr", b"first { }"),
        ("next/materials/a.mtr", b"second { }"),
    ]);
    let (root, library) = (
        parent.path().join("mod"),
        Library::open(parent.path().join("mod")).unwrap(),
    );
    let mut watcher = Watcher::new(&library).unwrap();
    std::fs::rename(&root, parent.path().join("old")).unwrap();
    std::fs::rename(parent.path().join("next"), &root).unwrap();
    assert_catches_up(&library, &mut watcher, &root);
    write(&root, "materials/a.mtr", "third { }");
    assert_catches_up(&library, &mut watcher, &root);
}

#[cfg(unix)]
#[test]
fn a_linked_folder_is_followed() {
    let (game, elsewhere) = (folder(&[]), folder(&[("a.mtr", b"first { }")]));
    std::os::unix::fs::symlink(elsewhere.path(), game.path().join("materials")).unwrap();
    let library = Library::open(game.path()).unwrap();
    let mut watcher = Watcher::new(&library).unwrap();
    eventually(
        || watcher.next_paths(Duration::ZERO),
        |first| !first.is_empty(),
    );
    write(elsewhere.path(), "a.mtr", "second { }");
    assert_eq!(
        assert_catches_up(&library, &mut watcher, game.path()).materials,
        ["first", "second"]
    );

    // So is a link that is made later, and one within it.
    let (later, inner) = (folder(&[]), folder(&[("a.tga", &tga([1; 4]))]));
    write(elsewhere.path(), "a.mtr", "second { diffusemap t/u/a }");
    std::os::unix::fs::symlink(inner.path(), later.path().join("u")).unwrap();
    std::os::unix::fs::symlink(later.path(), game.path().join("t")).unwrap();
    eventually(
        || watcher.next_paths(Duration::ZERO),
        |paths| paths.iter().any(|path| path.ends_with("t")),
    );
    library.refresh_paths([""]);
    assert_catches_up(&library, &mut watcher, game.path());
    write(inner.path(), "a.tga", tga([2; 4]));
    assert_catches_up(&library, &mut watcher, game.path());
}

#[cfg(windows)]
#[test]
fn a_save_is_read_once_its_lock_is_gone() {
    use std::os::windows::fs::OpenOptionsExt;
    let game = folder(&[("materials/a.mtr", b"first { }")]);
    let library = Library::open(game.path()).unwrap();
    let mut watcher = Watcher::new(&library).unwrap();
    eventually(
        || watcher.next_paths(Duration::ZERO),
        |first| !first.is_empty(),
    );
    write(game.path(), "materials/a.mtr", "second { }");
    let lock = std::fs::File::options()
        .read(true)
        .share_mode(0)
        .open(game.path().join("materials/a.mtr"))
        .unwrap();
    assert_eq!(
        watcher.wait(&library, Duration::from_millis(500)),
        Changes::default()
    );
    drop(lock);
    assert_eq!(
        assert_catches_up(&library, &mut watcher, game.path()).materials,
        ["first", "second"]
    );
}

fn save(random: &mut fastrand::Rng, root: &Path) {
    let [file, name, number] = [6, 12, 250].map(|most| random.u8(..most));
    let (path, image) = (
        format!("materials/f{file}.mtr"),
        format!("t{}/i{}.tga", name % 2, name % 3),
    );
    let good = format!(
        "m{name} {{ {{ map {image}\nrgb t{}[{number}.3] }} }}\nown{file} {{ {{ map {image} }} }}\ntable t{} {{ {{ {number}, 1 }} }}",
        name % 3,
        file % 3
    );
    match random.u8(..10) {
        0..=2 => write(root, &path, good),
        3 => write(root, &path, &good[..random.usize(..good.len())]),
        4 => {
            write(root, "materials/.swap", good);
            std::fs::rename(root.join("materials/.swap"), root.join(path)).unwrap();
        }
        5 => {
            _ = std::fs::rename(
                root.join(path),
                root.join(format!("materials/f{}.mtr", number % 6)),
            )
        }
        6 => _ = std::fs::remove_file(root.join(path)),
        7 if number < 50 => _ = std::fs::remove_dir_all(root.join(format!("t{}", name % 2))),
        8 if number < 80 => write(root, &image, &tga([0; 4])[..12]),
        _ => write(root, &image, tga([number, 0, 0, 255])),
    }
}

/// `IDMTR_SAVES=10000` makes it a soak, and `--nocapture` shows the memory.
#[test]
fn any_saves_end_in_the_state_of_a_fresh_load() {
    let (game, mut random) = (
        folder(&[("materials/f0.mtr", b"")]),
        fastrand::Rng::with_seed(7),
    );
    let library = Library::open(game.path()).unwrap();
    let mut watcher = Watcher::new(&library).unwrap();
    for count in 1..=std::env::var("IDMTR_SAVES").map_or(400, |count| count.parse().unwrap()) {
        save(&mut random, game.path());
        // Mostly single saves, and now and then a hundred at once.
        if count % 400 < 300 && (random.u8(..4) == 0 || count % 400 == 0) {
            assert_catches_up(&library, &mut watcher, game.path());
        }
        if count % 1000 == 0 {
            let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
            println!(
                "{count} saves: {}",
                status
                    .lines()
                    .find(|line| line.starts_with("VmRSS"))
                    .unwrap_or_default()
            );
        }
    }
    assert_catches_up(&library, &mut watcher, game.path());
}

#[test]
fn watching_goes_on_when_a_folder_above_the_game_is_replaced() {
    let top = folder(&[("up/far/g/materials/a.mtr", b"first { }")]);
    let library = Library::open(top.path().join("up/far/g")).unwrap();
    let mut watcher = Watcher::new(&library).unwrap();
    let mut wait_for = |name: &str| {
        let names = || {
            watcher.poll(&library);
            library.names(idmtr::syntax::DeclarationKind::Material)
        };
        eventually(names, |names| *names == [name]);
    };
    wait_for("first");
    for (round, name) in ["deleted", "renamed"].into_iter().enumerate() {
        let up = top.path().join("up");
        if round == 0 {
            std::fs::remove_dir_all(&up)
        } else {
            std::fs::rename(&up, top.path().join("old"))
        }
        .unwrap();
        write(&up, "far/g/materials/a.mtr", format!("{name} {{ }}"));
        wait_for(name);
        write(&up, "far/g/materials/a.mtr", "saved { }");
        wait_for("saved");
    }
}

#[test]
fn a_log_does_not_concern_the_game() {
    let game = folder(&[
        ("materials/a.mtr", b""),
        ("qconsole.log", b""),
        (".git/a.tga", b""),
    ]);
    let library = Library::open(&game).unwrap();
    let root = &library.files().roots()[0];
    let paths = [
        "qconsole.log",
        ".git/a.tga",
        "textures/new.tga",
        "materials/a.mtr.txt",
        "gone",
    ];
    assert_eq!(
        paths.map(|path| library.is_concerned_by(&[root.join(path)])),
        [false, false, true, true, true]
    );
}
