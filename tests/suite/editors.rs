//! The set-ups in `editors/`, in the tools that load them.

use std::ffi::OsString;
use std::path::Path;
use std::process::Command;

use idmtr::Dialect;
use idmtr::dialect::FileRole;

use crate::support::*;

/// The `PATH`, with the folder of the `idmtr` under test in front.
fn path_with_idmtr() -> OsString {
    let binary = Path::new(env!("CARGO_BIN_EXE_idmtr"));
    let mut folders = vec![binary.parent().unwrap().to_owned()];
    folders.extend(std::env::split_paths(&std::env::var_os("PATH").unwrap()));
    std::env::join_paths(folders).unwrap()
}

/// Neovim with the plug-in, on a game's `materials/a.mtr`.
fn neovim(game: &Path) -> Command {
    let mut nvim = Command::new("nvim");
    nvim.args(["--headless", "-n", "-i", "NONE", "materials/a.mtr"]);
    nvim.arg("-u").arg(repository("editors/neovim/idmtr.lua"));
    nvim.env("XDG_CACHE_HOME", game);
    nvim.env("XDG_STATE_HOME", game);
    nvim.current_dir(game);
    nvim
}

#[test]
fn neovim_shows_diagnostics_completes_and_jumps() {
    let material = b"m\n{\n\ttranslucnt\n\t{\n\t\tmap _white\n\t\trgb wave[time]\n\t}\n}\n";
    let game = folder(&[
        ("materials/a.mtr", material),
        ("materials/tables.MTR", b"table wave { { 0, 1 } }"),
    ]);
    let mut nvim = neovim(game.path());
    nvim.arg("-S").arg(repository("tests/tools/neovim.lua"));
    assert_eq!(run(nvim.env("PATH", path_with_idmtr())), "done");
}

#[test]
fn neovim_says_that_the_program_is_missing() {
    let game = folder(&[("materials/a.mtr", b"")]);
    let mut nvim = neovim(game.path());
    nvim.args(["--cmd", "let $PATH = ''"]);
    nvim.args([
        "--cmd",
        "lua vim.notify = function(text) io.stdout:write(text) end",
    ]);
    assert_eq!(
        run(nvim.args(["-c", "quitall!"])),
        "idmtr is not on the PATH"
    );
}

#[test]
fn every_set_up_names_every_extension_of_glsl() {
    let of_dialect = |dialect| FileRole::Shader.extensions(dialect);
    for file in [
        "helix/languages.toml",
        "neovim/idmtr.lua",
        "vscode/extension.js",
        "vscode/package.json",
    ] {
        let text = std::fs::read_to_string(repository("editors").join(file)).unwrap();
        let words: Vec<_> = text.split(|it: char| !it.is_alphanumeric()).collect();
        for extension in of_dialect(Dialect::DarkMod).chain(of_dialect(Dialect::Quake4)) {
            assert!(words.contains(&extension), "{file} lacks {extension}");
        }
    }
}

#[test]
fn the_vs_code_grammar_colours_the_gallery() {
    run(Command::new("node").arg(repository("tests/tools/check-grammar.js")));
}

#[test]
fn the_vs_code_extension_reports_a_missing_program_and_follows_its_setting() {
    let script = repository("tests/tools/check-extension.js");
    let program = env!("CARGO_BIN_EXE_idmtr");
    run(Command::new("node").arg(script).arg(program));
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
