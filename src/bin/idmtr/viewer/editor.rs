//! Opens a file at a line in the user's editor.

use std::ffi::OsString;
use std::path::Path;
use std::process::{Command, Stdio};

/// The commands to try in turn, each with `{file}` and `{line}` among its words.
fn candidates(configured: &[String]) -> Vec<Vec<String>> {
    let with_position = |command: &str| {
        let mut words: Vec<_> = if Path::new(command).is_file() {
            vec![command.to_owned()]
        } else {
            command.split_whitespace().map(str::to_owned).collect()
        };
        let position: &[&str] = match Path::new(words.first()?)
            .file_stem()?
            .to_str()?
            .to_ascii_lowercase()
            .as_str()
        {
            "code" | "codium" | "cursor" => &["--goto", "{file}:{line}"],
            "subl" | "zed" | "hx" | "helix" => &["{file}:{line}"],
            "notepad++" => &["-n{line}", "{file}"],
            "kate" => &["--line", "{line}", "{file}"],
            "notepad" | "xdg-open" | "open" => &["{file}"],
            _ => &["+{line}", "{file}"],
        };
        words.extend(position.iter().map(|&word| word.to_owned()));
        Some(words)
    };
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

/// No shell is involved, and the path is absolute, so a file's name cannot become a command or an option.
pub fn open(configured: &[String], file: &Path, line: usize) -> anyhow::Result<()> {
    let file = std::path::absolute(file)?;
    let fill = |word: &String| {
        let word = word.replace("{line}", &line.to_string());
        word.split_once("{file}").map_or_else(
            || OsString::from(&word),
            |(before, after)| [before.as_ref(), file.as_os_str(), after.as_ref()].join("".as_ref()),
        )
    };
    let start = |words: &Vec<String>| {
        Command::new(words.first()?)
            .args(words[1..].iter().map(fill))
            .stderr(Stdio::null())
            .spawn()
            .ok()
    };
    let mut child = candidates(configured)
        .iter()
        .find_map(start)
        .ok_or_else(|| {
            anyhow::anyhow!("no editor could be started; set VISUAL, or `editor` in settings.toml")
        })?;
    std::thread::spawn(move || child.wait());
    Ok(())
}
