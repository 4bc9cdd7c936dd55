//! The set-ups in `editors/`, in the tools that load them.

use std::ffi::OsString;
use std::path::Path;
use std::process::Command;

use crate::support::*;

/// The `PATH`, with the folder of the `idmtr` under test in front.
fn path_with_idmtr() -> OsString {
    let binary = Path::new(env!("CARGO_BIN_EXE_idmtr"));
    let mut folders = vec![binary.parent().unwrap().to_owned()];
    folders.extend(std::env::split_paths(&std::env::var_os("PATH").unwrap()));
    std::env::join_paths(folders).unwrap()
}

#[test]
fn neovim_shows_diagnostics_completes_and_jumps() {
    let material = b"m\n{\n\ttranslucnt\n\t{\n\t\tmap _white\n\t\trgb wave[time]\n\t}\n}\n";
    let game = folder(&[
        ("materials/a.mtr", material),
        ("materials/tables.mtr", b"table wave { { 0, 1 } }"),
    ]);
    let mut nvim = Command::new("nvim");
    nvim.args(["--headless", "-n", "-i", "NONE", "materials/a.mtr"]);
    nvim.arg("-u").arg(repository("editors/neovim/idmtr.lua"));
    nvim.arg("-S").arg(repository("tests/tools/neovim.lua"));
    nvim.env("PATH", path_with_idmtr());
    nvim.env("XDG_CACHE_HOME", game.path());
    nvim.env("XDG_STATE_HOME", game.path());
    assert_eq!(run(nvim.current_dir(game.path())), "done");
}

#[test]
fn the_vs_code_grammar_colours_the_gallery() {
    run(Command::new("node").arg(repository("tests/tools/check-grammar.js")));
}

#[test]
fn the_vs_code_extension_packs() {
    let out = folder(&[]);
    let package = out.path().join("a.vsix");
    let mut npm = Command::new("npm");
    npm.args(["run", "package", "--", "-o"]).arg(&package);
    let listing = run(npm.current_dir(repository("editors/vscode")));
    assert!(package.is_file(), "{listing}");
    assert!(listing.contains("node_modules"), "{listing}");
}
