//! Opens a file at a line in the user's editor.
//!
//! Invariant: no shell is involved and the path is absolute, so a file's name cannot become a
//! command or an option.

use std::ffi::OsString;
use std::path::Path;
use std::process::{Command, Stdio};

use anyhow::{Context, bail};
use idmtr::diagnostic::Place;

/// An editor's command, followed by the arguments with which that editor opens a file at a line.
fn with_position(command: &str) -> Option<Vec<String>> {
    let mut words = if Path::new(command).is_file() {
        vec![command]
    } else {
        command.split_whitespace().collect()
    };
    let program = Path::new(words.first()?).file_stem()?.to_str()?;
    let position: &[&str] = match program.to_ascii_lowercase().as_str() {
        "code" | "codium" | "cursor" => &["--goto", "{file}:{line}"],
        "subl" | "zed" | "hx" | "helix" => &["{file}:{line}"],
        "notepad++" => &["-n{line}", "{file}"],
        "kate" => &["--line", "{line}", "{file}"],
        "notepad" | "xdg-open" | "open" => &["{file}"],
        _ => &["+{line}", "{file}"],
    };
    words.extend(position);
    Some(words.into_iter().map(str::to_owned).collect())
}

/// The commands to try in turn, each with `{file}` and `{line}` among its words.
fn candidates(configured: &[String]) -> Vec<Vec<String>> {
    if !configured.is_empty() {
        return vec![configured.to_vec()];
    }
    let chosen = ["VISUAL", "EDITOR"]
        .into_iter()
        .filter_map(|name| std::env::var(name).ok());
    let usual: &[&str] = match std::env::consts::OS {
        "windows" => &["code.cmd", "notepad++", "notepad"],
        "macos" => &["code", "open -t"],
        _ => &["code", "xdg-open"],
    };
    chosen
        .chain(usual.iter().map(|&name| name.to_owned()))
        .filter_map(|command| with_position(&command))
        .collect()
}

/// An argument with `{file}` and `{line}` filled in.
fn fill_in(argument: &str, file: &Path, line: usize) -> OsString {
    let argument = argument.replace("{line}", &line.to_string());
    let Some((before, after)) = argument.split_once("{file}") else {
        return argument.into();
    };
    let mut filled = OsString::from(before);
    filled.push(file);
    filled.push(after);
    filled
}

/// Opens a place with the `configured` command, or without one with the first editor that starts.
pub fn open(configured: &[String], place: Option<&Place>) -> anyhow::Result<()> {
    let place = place.context("this material is not declared in any file")?;
    let place = place.clone().written();
    let origin = place.source.origin();
    let file = match origin.loose() {
        Some(file) => std::path::absolute(file)?,
        None if origin.archived => {
            bail!("{origin} is in an archive; unpack it into the game folder to edit it")
        }
        None => bail!("the gallery is built in; run `idmtr new DIR` for a copy to edit"),
    };
    let line = place.position().line;

    for words in candidates(configured) {
        let Some((program, arguments)) = words.split_first() else {
            continue;
        };
        let arguments = arguments.iter().map(|word| fill_in(word, &file, line));
        let mut command = Command::new(program);
        if let Ok(mut child) = command.args(arguments).stderr(Stdio::null()).spawn() {
            std::thread::spawn(move || child.wait());
            return Ok(());
        }
    }
    bail!("no editor could be started; set VISUAL, or `editor` in settings.toml")
}
