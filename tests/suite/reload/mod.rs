//! Following saves, as editors and version control make them.

mod saves;
mod soak;
mod state;

use std::fs;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use idmtr::dialect::DeclarationKind;
use idmtr::files::Layers;
use idmtr::library::AssetKind;
use idmtr::material::ImageRef;
use idmtr::{Changes, Dialect, Library, Watcher};

use self::state::{first_difference, first_texel, state};
use crate::support::*;

fn fresh(root: &Path) -> Library {
    Library::open(root).unwrap()
}

/// A game on disk, and a library that follows it.
struct Watched<'a> {
    root: &'a Path,
    library: Library,
    watcher: Watcher,
}

impl<'a> Watched<'a> {
    fn new(root: &'a Path) -> Self {
        Self::with(root, fresh(root))
    }

    fn with(root: &'a Path, library: Library) -> Self {
        let watcher = Watcher::new(&library).unwrap();
        Self {
            root,
            library,
            watcher,
        }
    }

    /// Takes the first batch, in which a watcher reports the whole game.
    fn skip_first_batch(&mut self) {
        let look = || self.watcher.next_paths(Duration::ZERO);
        eventually(look, |first| !first.is_empty());
    }

    /// Waits until the library is like a fresh one, and returns what changed on the way.
    fn catch_up(&mut self) -> Changes {
        self.catch_up_with(&fresh(self.root), state)
    }

    /// The same, for what `describe` tells of a library.
    fn catch_up_with(&mut self, fresh: &Library, describe: fn(&Library) -> Vec<String>) -> Changes {
        let expected = describe(fresh);
        let mut changes = Changes::default();
        let look = || {
            changes.merge(self.watcher.wait(&self.library, Duration::from_millis(5)));
            first_difference(&describe(&self.library), &expected)
        };
        eventually(look, Option::is_none);
        changes
    }

    fn save(&mut self, path: &str, bytes: impl AsRef<[u8]>) -> Changes {
        write(self.root, path, bytes);
        self.catch_up()
    }
}

/// An archive that holds the image `v/layer`.
fn archive() -> Vec<u8> {
    fs::read(&files_below(&conformance("images/mod"), "pk4")[0]).unwrap()
}

#[test]
fn only_what_depends_on_a_file_is_reloaded() {
    let materials = b"uses { { map t/a\nrgb wave[time] } }\nother { { map _white } }";
    let folder = folder(&[
        ("materials/a.mtr", materials),
        ("materials/tables.mtr", b"table wave { { 0, 1 } }"),
    ]);
    let mut game = Watched::new(folder.path());
    let other = game.library.material("other");
    assert!(state(&game.library).concat().contains("missing-image"));

    let changes = game.save("materials/tables.mtr", "table wave { { 5, 7 } }");
    assert!(changes.edited(DeclarationKind::Table).eq(["wave"]));
    assert_eq!(changes.materials, ["uses"]);

    // A missing image appears in a new folder, first in part.
    let color = [1, 2, 3, 255];
    game.save("t/a.tga", &tga(color)[..9]);
    let changes = game.save("t/a.tga", tga(color));
    assert!(changes.assets_of(AssetKind::Image).eq(["t/a"]));
    let texture = game.library.texture(&ImageRef::named("t/a")).unwrap();
    assert_eq!(first_texel(&texture), color);
    assert!(Arc::ptr_eq(&other, &game.library.material("other")));
}

#[test]
fn an_archive_that_appears_or_goes_is_followed() {
    let folder = folder(&[("materials/a.mtr", b"m { { map v/layer } }")]);
    let mut game = Watched::new(folder.path());
    let without = state(&game.library);
    game.save("new.pk4", archive());
    assert_ne!(state(&game.library), without);
    fs::remove_file(folder.path().join("new.pk4")).unwrap();
    game.catch_up();
}

#[test]
fn a_host_that_watches_for_itself_sees_new_files_and_archives() {
    let text = b"m { { map v/layer } { map t/new } { map t//twice } }";
    let game = folder(&[("materials/a.mtr", text), ("t/old.tga", b"")]);
    let root = game.path();
    let library = fresh(root);
    for (path, bytes, named) in [
        ("materials/b.mtr", b"n { }".to_vec(), "materials"),
        ("t/NEW.tga", tga([9; 4]), "t/new.tga"),
        ("t/twice.tga", tga([8; 4]), "t/twice.tga"),
        ("New.pk4", archive(), "new.pk4"),
        ("New.pk4", Vec::new(), "new.pk4"),
    ] {
        let before = state(&library);
        write(root, path, bytes);
        library.refresh_paths([named]);
        assert_ne!(state(&library), before, "{path}");
        assert_eq!(state(&library), state(&fresh(root)), "{path}");
    }
}

#[test]
fn subfolders_of_materials_are_followed_where_the_engine_reads_them() {
    let game = folder(&[("materials/a.mtr", b"top { }")]);
    let root = game.path();
    let dialect = Dialect::ALL
        .iter()
        .find(|it| it.rules().reads_material_subfolders);
    let library = Library::new(Layers::open([root]).unwrap(), options(*dialect.unwrap()));
    let names_after = |path: &str| {
        library.refresh_paths([path]);
        library.names(DeclarationKind::Material)
    };
    write(root, "materials/one/two/b.mtr", "below { }");
    assert_eq!(names_after("materials/one"), ["below", "top"]);
    write(root, "materials/.history/c.mtr", "hidden { }");
    assert_eq!(names_after("materials/.history"), ["below", "top"]);
    assert_eq!(names_after("materials/.history/c.mtr"), ["below", "top"]);
    fs::remove_dir_all(root.join("materials/one/two")).unwrap();
    assert_eq!(names_after("materials/one/two"), ["top"]);
}

#[test]
fn a_game_folder_that_is_replaced_is_still_followed() {
    let parent = folder(&[
        ("mod/materials/a.mtr", b"first { }"),
        ("next/materials/a.mtr", b"second { }"),
    ]);
    let root = parent.path().join("mod");
    let mut game = Watched::new(&root);
    fs::rename(&root, parent.path().join("old")).unwrap();
    fs::rename(parent.path().join("next"), &root).unwrap();
    game.catch_up();
    game.save("materials/a.mtr", "third { }");
}

#[cfg(unix)]
#[test]
fn a_linked_folder_is_followed() {
    use std::os::unix::fs::symlink;
    let root = folder(&[]);
    let elsewhere = folder(&[("a.mtr", b"first { }")]);
    symlink(elsewhere.path(), root.path().join("materials")).unwrap();
    let mut game = Watched::new(root.path());
    game.skip_first_batch();
    write(elsewhere.path(), "a.mtr", "second { }");
    assert_eq!(game.catch_up().materials, ["first", "second"]);

    // So is a link that is made later, and one within it.
    let later = folder(&[]);
    let inner = folder(&[("a.tga", &tga([1; 4]))]);
    write(elsewhere.path(), "a.mtr", "second { diffusemap t/u/a }");
    symlink(inner.path(), later.path().join("u")).unwrap();
    symlink(later.path(), root.path().join("t")).unwrap();
    eventually(
        || game.watcher.next_paths(Duration::ZERO),
        |paths| paths.iter().any(|path| path.ends_with("t")),
    );
    game.library.refresh_paths([""]);
    game.catch_up();
    write(inner.path(), "a.tga", tga([2; 4]));
    game.catch_up();
}

#[cfg(windows)]
#[test]
fn a_save_is_read_once_its_lock_is_gone() {
    use std::os::windows::fs::OpenOptionsExt;
    let root = folder(&[("materials/a.mtr", b"first { }")]);
    let mut game = Watched::new(root.path());
    game.skip_first_batch();
    write(root.path(), "materials/a.mtr", "second { }");
    let lock = fs::File::options()
        .read(true)
        .share_mode(0)
        .open(root.path().join("materials/a.mtr"))
        .unwrap();
    let changes = game.watcher.wait(&game.library, Duration::from_millis(500));
    assert_eq!(changes, Changes::default());
    drop(lock);
    assert_eq!(game.catch_up().materials, ["first", "second"]);
}

#[test]
fn watching_goes_on_when_a_folder_above_the_game_is_replaced() {
    let top = folder(&[("up/far/g/materials/a.mtr", b"first { }")]);
    let up = top.path().join("up");
    let root = up.join("far/g");
    let mut game = Watched::new(&root);
    game.catch_up();

    fs::remove_dir_all(&up).unwrap();
    game.save("materials/a.mtr", "deleted { }");
    game.save("materials/a.mtr", "saved { }");

    fs::rename(&up, top.path().join("old")).unwrap();
    game.save("materials/a.mtr", "renamed { }");
    game.save("materials/a.mtr", "saved { }");
}

#[test]
fn a_log_does_not_concern_the_game() {
    let game = folder(&[
        ("materials/a.mtr", b""),
        ("qconsole.log", b""),
        (".git/a.tga", b""),
    ]);
    let library = fresh(game.path());
    let root = &library.files().roots()[0];
    let concerns = |path| library.is_concerned_by(&[root.join(path)]);
    assert!(!concerns("qconsole.log"));
    assert!(!concerns(".git/a.tga"));
    assert!(concerns("textures/new.tga"));
    assert!(concerns("materials/a.mtr.txt"));
    assert!(concerns("gone"));
}
