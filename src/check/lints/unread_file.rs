//! The lint `unread-file`.

use super::{GameSubject, Lint};
use crate::diagnostic::{Code, Diagnostic, Severity, quote};
use crate::dialect::{DeclarationFolder, DeclarationKind, Dialect, FileKind};
use crate::files::{clean, extension, has_extension, stem};

pub(super) static LINT: Lint = Lint::without_examples(
    Code::UnreadFile,
    "A file lies where the game never reads it, or has the wrong extension, as in `walls.mtr.txt`, `walls.shader` or `mod.pk3`. For a `.zip`, and for an archive in a subfolder, this is a note.",
)
.on_game(check);

/// What editors and merge tools append to a copy that is not meant to be read.
const BACKUPS: [&str; 8] = ["bak", "orig", "old", "rej", "swp", "swo", "tmp", "disabled"];

fn is_backup(name: &str) -> bool {
    name.starts_with(['.', '#'])
        || name.ends_with('~')
        || extension(name).is_some_and(|last| {
            BACKUPS
                .iter()
                .any(|backup| backup.eq_ignore_ascii_case(last))
        })
}

fn never_read(path: &str, reason: &str) -> Diagnostic {
    Diagnostic::new(
        Code::UnreadFile,
        format!("the game never reads {}: {reason}", quote(path)),
    )
}

/// The warning for a file that looks like one of declarations, if the engine does not read it.
pub(in crate::check) fn why_unread(path: &str, dialect: Dialect) -> Option<Diagnostic> {
    let name = path.rsplit('/').next()?;

    let folder = DeclarationFolder::read_by(dialect).find(|folder| {
        folder.kind != DeclarationKind::Other
            && [name, stem(name)]
                .iter()
                .any(|it| has_extension(it, folder.extension))
    })?;
    let DeclarationFolder {
        name: home,
        extension,
        ..
    } = folder;
    let (reason, hint) = if is_backup(name) {
        return None;
    } else if !has_extension(name, extension) {
        (
            format!("its name does not end in `.{extension}`"),
            format!("rename it to {}", quote(stem(name))),
        )
    } else if clean(path).is_none() {
        (
            "its path holds `..` or `::`".to_owned(),
            "rename it".to_owned(),
        )
    } else if DeclarationFolder::of(path, dialect).is_none() {
        (
            format!("it is not directly in `{home}/`"),
            format!("move it to {}", quote(format!("{home}/{name}"))),
        )
    } else {
        return None;
    };
    Some(never_read(path, &reason).hint(hint))
}

/// The warning for text with braces under another extension, in a folder of declarations or as Quake 3's.
fn misnamed(subject: &GameSubject<'_>, path: &str) -> Option<Diagnostic> {
    /// Enough to get past a licence at the top.
    const START: u64 = 16 << 10;
    let (top, name) = path
        .split_once('/')
        .filter(|(_, name)| !name.contains('/'))?;
    let folder = DeclarationFolder::read_by(subject.index.dialect).find(|folder| {
        let is_quake3 = folder.kind == DeclarationKind::Material && has_extension(name, "shader");
        folder.kind != DeclarationKind::Other
            && (folder.name.eq_ignore_ascii_case(top) || is_quake3)
    })?;
    if FileKind::of(name).is_some() || is_backup(name) || has_extension(name, "md") {
        return None;
    }
    let start = subject.library.files().read_start(path, START).ok()??.bytes;
    (start.contains(&b'{') && !start.contains(&0)).then(|| {
        let right = format!("{}/{}.{}", folder.name, stem(name), folder.extension);
        never_read(
            path,
            &format!("its name does not end in `.{}`", folder.extension),
        )
        .hint(format!("rename it to {}", quote(right)))
    })
}

fn unread_archive(path: &str) -> Option<Diagnostic> {
    let rename = || never_read(path, "an archive's name has to end in `.pk4`");
    match extension(path)?.to_ascii_lowercase().as_str() {
        "pk4" if path.contains('/') => Some(
            never_read(path, "it is not directly in the game folder").with_severity(Severity::Note),
        ),
        _ if path.contains('/') => None,
        "zip" if !has_extension(stem(path), "pk4") => Some(rename().with_severity(Severity::Note)),
        "zip" | "pk3" => Some(rename()),
        _ => None,
    }
}

fn check(subject: &mut GameSubject<'_>) {
    for path in subject.paths {
        let finding = why_unread(path, subject.index.dialect).or_else(|| misnamed(subject, path));
        if let Some(finding) = finding.or_else(|| unread_archive(path)) {
            subject.report(path, finding);
        }
    }
}
