//! The set-ups in `editors/`, in the tools that load them.

use std::process::Command;

use crate::support::*;

#[test]
fn neovim_shows_diagnostics_completes_and_jumps() {
    let game = folder(&[
        (
            "materials/a.mtr",
            b"m\n{\n\ttranslucnt\n\t{\n\t\tmap _white\n\t\trgb wave[time]\n\t}\n}\n",
        ),
        ("materials/tables.mtr", b"table wave { { 0, 1 } }"),
    ]);
    let (binary, path) = (
        std::path::Path::new(env!("CARGO_BIN_EXE_idmtr")),
        std::env::var_os("PATH").unwrap(),
    );
    let path = std::env::join_paths(
        [binary.parent().unwrap().to_owned()]
            .into_iter()
            .chain(std::env::split_paths(&path)),
    )
    .unwrap();
    let mut nvim = Command::new("nvim");
    nvim.args(["--headless", "-n", "-i", "NONE", "-u"])
        .arg(repository("editors/neovim/idmtr.lua"));
    nvim.args(["materials/a.mtr", "-S"])
        .arg(repository("tests/tools/neovim.lua"));
    assert_eq!(
        run(nvim
            .env("PATH", path)
            .env("XDG_CACHE_HOME", game.path())
            .env("XDG_STATE_HOME", game.path())
            .current_dir(game.path())),
        "done"
    );
}

#[test]
fn the_vs_code_grammar_colours_the_gallery() {
    run(Command::new("node").arg(repository("tests/tools/check-grammar.js")));
}

#[test]
fn the_vs_code_extension_packs() {
    let out = folder(&[]);
    let listing = run(Command::new("npm")
        .args(["run", "package", "--", "-o"])
        .arg(out.path().join("a.vsix"))
        .current_dir(repository("editors/vscode")));
    assert!(
        out.path().join("a.vsix").is_file() && listing.contains("node_modules"),
        "{listing}"
    );
}
