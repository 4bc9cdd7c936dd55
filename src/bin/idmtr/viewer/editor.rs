//! Opens a file at a line in the user's editor.
//!
//! Invariants: no command line is built as text and the path is absolute, so a file's name cannot
//! become a command or an option. The editor gets our standard input only if that is a terminal,
//! since it may be the language server's pipe.

use std::ffi::OsString;
use std::io::IsTerminal;
use std::path::Path;
use std::process::{Command, Stdio};

use anyhow::{Context, bail};
use idmtr::diagnostic::Place;

use super::workers::{Event, EventSender};

const ADVICE: &str = "set VISUAL, or `editor` in settings.toml";

/// Editors that have no window of their own.
const TERMINAL_EDITORS: &[&str] = &[
    "ed", "edit", "editor", "helix", "hx", "joe", "kak", "mcedit", "mg", "micro", "nano", "ne",
    "nvim", "pico", "vi", "vim",
];

/// The words of a command. Quotes hold one together, and a backslash is part of a path.
fn split(command: &str) -> Vec<String> {
    let mut words = vec![String::new()];
    let mut open_quote = None;
    for character in command.chars() {
        match open_quote {
            Some(quote) if character == quote => open_quote = None,
            None if matches!(character, '"' | '\'') => open_quote = Some(character),
            None if character.is_whitespace() => words.push(String::new()),
            _ => {
                if let Some(word) = words.last_mut() {
                    word.push(character);
                }
            }
        }
    }
    words.retain(|word| !word.is_empty());
    words
}

/// A program's name, without its folder and extension, in lower case.
fn program_name(words: &[String]) -> Option<String> {
    let file = words.first()?.rsplit(['/', '\\']).next()?;
    Some(Path::new(file).file_stem()?.to_str()?.to_ascii_lowercase())
}

fn needs_terminal(words: &[String]) -> bool {
    let has = |options: &[&str]| words.iter().any(|word| options.contains(&word.as_str()));
    let is_known = program_name(words).is_some_and(|name| TERMINAL_EDITORS.contains(&&*name));
    // These have Vim open a window or use another's, and Emacs do without one.
    (is_known && !has(&["-g", "--server", "--servername"])) || has(&["-nw", "--tty"])
}

/// An editor's command, followed by the arguments with which that editor opens a file at a line.
fn with_position(command: &str) -> Option<Vec<String>> {
    let mut words = if Path::new(command).is_file() {
        vec![command.to_owned()]
    } else {
        split(command)
    };
    let position: &[&str] = match program_name(&words)?.as_str() {
        "code" | "codium" | "cursor" => &["--goto", "{file}:{line}"],
        "subl" | "zed" | "hx" | "helix" => &["{file}:{line}"],
        "notepad++" => &["-n{line}", "{file}"],
        "kate" => &["--line", "{line}", "{file}"],
        "notepad" | "xdg-open" | "open" => &["{file}"],
        _ => &["+{line}", "{file}"],
    };
    words.extend(position.iter().map(|&word| word.to_owned()));
    Some(words)
}

/// The commands to try in turn, each with `{file}` and `{line}` among its words.
fn candidates(configured: &[String], has_terminal: bool) -> Vec<Vec<String>> {
    if !configured.is_empty() {
        return vec![configured.to_vec()];
    }
    let chosen = ["VISUAL", "EDITOR"]
        .into_iter()
        .filter_map(|name| std::env::var(name).ok());
    let usual: &[&str] = match std::env::consts::OS {
        "windows" => &["code", "notepad++", "notepad"],
        "macos" => &["code", "open -t"],
        _ => &["code", "xdg-open"],
    };
    chosen
        .chain(usual.iter().map(|&name| name.to_owned()))
        .filter_map(|command| with_position(&command))
        .filter(|words| has_terminal || !needs_terminal(words))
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
/// If that ends in failure, the window is told.
pub fn open(
    configured: &[String],
    place: Option<&Place>,
    window: EventSender,
) -> anyhow::Result<()> {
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

    let has_terminal = std::io::stdin().is_terminal();
    for words in candidates(configured, has_terminal) {
        let Some((program, arguments)) = words.split_first() else {
            continue;
        };
        let arguments = arguments.iter().map(|word| fill_in(word, &file, line));
        // On Windows this finds `code.cmd` for `code`, which `Command` does not.
        let Ok(path) = which::which(program) else {
            continue;
        };
        let mut command = Command::new(path);
        command.args(arguments).stderr(Stdio::null());
        if !has_terminal {
            command.stdin(Stdio::null()).stdout(Stdio::null());
        }
        if let Ok(mut child) = command.spawn() {
            let warning = format!("`{program}` could not open the file; {ADVICE}");
            std::thread::spawn(move || {
                if child.wait().is_ok_and(|status| !status.success()) {
                    window.send(Event::Warning(warning));
                }
            });
            return Ok(());
        }
    }
    bail!("no editor could be started; {ADVICE}")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_quoted_path_is_one_word_and_names_its_editor() {
        let words = with_position(r#""C:\Program Files\Notepad++\Notepad++.exe"  -multiInst"#);
        let program = r"C:\Program Files\Notepad++\Notepad++.exe";
        assert_eq!(
            words.unwrap(),
            [program, "-multiInst", "-n{line}", "{file}"]
        );
    }

    #[test]
    fn editors_without_a_window_need_a_terminal() {
        for command in ["vim", "/usr/bin/nano -w", "emacs -nw"] {
            assert!(needs_terminal(&split(command)), "{command}");
        }
        for command in ["gvim", "vim -g", "emacs", "code --wait"] {
            assert!(!needs_terminal(&split(command)), "{command}");
        }
    }
}
