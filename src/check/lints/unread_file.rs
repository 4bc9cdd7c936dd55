//! The lint `unread-file`.

use super::{GameSubject, Lint};
use crate::diagnostic::{Code, Diagnostic, Severity, quote};
use crate::dialect::{DeclarationFolder, DeclarationKind, Dialect, FileRole};
use crate::files::{clean, extension, has_extension, stem};

pub(super) static LINT: Lint = Lint::without_examples(
    Code::UnreadFile,
    "A file of materials or skins lies where the game never reads it, or has a second extension, as in `walls.mtr.txt`. For an archive in a subfolder this is a note.",
)
.on_game(check);

/// What editors and merge tools append to a copy that is not meant to be read.
const BACKUPS: [&str; 8] = ["bak", "orig", "old", "rej", "swp", "swo", "tmp", "disabled"];

/// The warning for a file that looks like one of declarations, if the engine does not read it.
pub(in crate::check) fn why_unread(path: &str, dialect: Dialect) -> Option<Diagnostic> {
    let name = path.rsplit('/').next()?;
    let is_backup = extension(name).is_some_and(|last| BACKUPS.iter().any(|backup| backup.eq_ignore_ascii_case(last)));
    let folder = DeclarationFolder::read_by(dialect).find(|folder| {
        folder.kind != DeclarationKind::Other && [name, stem(name)].iter().any(|it| has_extension(it, folder.extension))
    })?;
    let DeclarationFolder { name: home, extension, .. } = folder;
    let (reason, hint) = if is_backup || name.starts_with('.') {
        return None;
    } else if !has_extension(name, extension) {
        (format!("its name does not end in `.{extension}`"), format!("rename it to {}", quote(stem(name))))
    } else if clean(path).is_none() {
        ("its path holds `..` or `::`".to_owned(), "rename it".to_owned())
    } else if DeclarationFolder::of(path, dialect).is_none() {
        (format!("it is not directly in `{home}/`"), format!("move it to {}", quote(format!("{home}/{name}"))))
    } else {
        return None;
    };
    Some(Diagnostic::new(Code::UnreadFile, format!("the game never reads {}: {reason}", quote(path))).hint(hint))
}

fn check(subject: &mut GameSubject<'_>) {
    for path in subject.paths {
        if let Some(warning) = why_unread(path, subject.index.dialect) {
            subject.report(path, warning);
        } else if path.contains('/') && FileRole::Archive.fits(path) {
            let message = format!("the game never reads {}: it is not directly in the game folder", quote(path));
            subject.report(path, Diagnostic::new(Code::UnreadFile, message).with_severity(Severity::Note));
        }
    }
}
