//! Where each engine looks for the `.dds` file that stands in for an image.

use crate::dialect::{DdsLayout, Dialect};
use crate::files::stem;

/// The path of the `.dds` file that stands in for the image with this name, if the engine reads
/// such files.
pub fn stand_in_path(name: &str, dialect: Dialect) -> Option<String> {
    let stem = match dialect.rules().images.dds?.layout {
        DdsLayout::Folder(most_folders) => below_dds(name, most_folders),
        DdsLayout::BesideSource if name.contains('(') => below_progimg(name),
        DdsLayout::BesideSource => stem(name).to_owned(),
    };
    Some(stem + ".dds")
}

/// Matches `ImageProgramStringToCompressedFileName`.
fn below_dds(name: &str, most_folders: usize) -> String {
    let mut path = String::from("dds/");
    let mut folders = 0;
    for character in name.chars() {
        match character {
            '/' | '\\' | '(' => {
                path.push(if folders < most_folders { '/' } else { ' ' });
                folders += 1;
            }
            '.' | ':' | '<' | '>' | '"' | '|' => path.push('_'),
            ')' | ',' => {}
            ' ' if path.ends_with('/') => {}
            other => path.push(other),
        }
    }
    path
}

/// The leading functions and the first image's path are folders, and the rest is part of the file's
/// name.
fn below_progimg(program: &str) -> String {
    let (folders, rest) = program.split_at(program.find([',', ')']).unwrap_or(program.len()));
    let rest = rest.replace([',', ')'], "").replace(['/', '(', ' '], "_");
    format!("progimg/{}{rest}", folders.replace("( ", "/"))
}
