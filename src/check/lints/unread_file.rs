//! The lint `unread-file`.

use super::{GameSubject, Lint};
use crate::diagnostic::{Code, Diagnostic, Severity, quote};
use crate::dialect::{DeclarationFolder, DeclarationKind, Dialect, FileKind, FileRole};
use crate::files::{WorkingFile, clean, exists, extension, has_extension, stem};

pub(super) static LINT: Lint = Lint::without_examples(
    Code::UnreadFile,
    "A file lies where the game never reads it, or has the wrong extension, as in `walls.mtr.txt`, \
     `walls.shader` or `mod.pk3`; or a model is in a format that the engine cannot load. For a \
     `.zip`, and for an archive in a subfolder, this is a note.",
)
.on_game(check);

fn never_read(path: &str, reason: &str) -> Diagnostic {
    let message = format!("the game never reads {}: {reason}", quote(path));
    Diagnostic::new(Code::UnreadFile, message)
}

fn wrong_extension(path: &str, folder: &DeclarationFolder, right_name: &str) -> Diagnostic {
    let reason = format!("its name does not end in `.{}`", folder.extension);
    never_read(path, &reason).hint(format!("rename it to {}", quote(right_name)))
}

/// The folders whose declarations idmtr checks.
fn known_folders(dialect: Dialect) -> impl Iterator<Item = &'static DeclarationFolder> {
    use DeclarationKind::{EntityDef, Other};
    DeclarationFolder::read_by(dialect).filter(|folder| !matches!(folder.kind, EntityDef | Other))
}

/// The warning for a file that looks like one of declarations, if the engine does not read it.
pub(in crate::check) fn why_unread(path: &str, dialect: Dialect) -> Option<Diagnostic> {
    let name = path.rsplit('/').next()?;
    let folder = known_folders(dialect).find(|folder| {
        has_extension(name, folder.extension) || has_extension(stem(name), folder.extension)
    })?;
    if WorkingFile::of(name).is_some() {
        return None;
    }
    if !has_extension(name, folder.extension) {
        return Some(wrong_extension(path, folder, stem(name)));
    }
    if clean(path).is_none() {
        return Some(never_read(path, "its path holds `..` or `::`").hint("rename it"));
    }
    if DeclarationFolder::of(path, dialect).is_some() {
        return None;
    }
    let reason = format!("it is not directly in `{}/`", folder.name);
    let right_path = quote(format!("{}/{name}", folder.name));
    Some(never_read(path, &reason).hint(format!("move it to {right_path}")))
}

/// The warning for text with braces under another extension, in a folder of declarations or as
/// Quake 3's.
fn misnamed(subject: &GameSubject<'_>, path: &str) -> Option<Diagnostic> {
    /// Enough to get past a licence at the top.
    const START: u64 = 16 << 10;
    let (top, name) = path.split_once('/')?;
    if name.contains('/') {
        return None;
    }
    let folder = known_folders(subject.index.dialect).find(|folder| {
        let is_quake3 = folder.kind == DeclarationKind::Material && has_extension(name, "shader");
        folder.name.eq_ignore_ascii_case(top) || is_quake3
    })?;
    if FileKind::of(name).is_some() || WorkingFile::of(name).is_some() || has_extension(name, "md")
    {
        return None;
    }
    let start = subject.library.files().read_start(path, START).ok()??.bytes;
    if !start.contains(&b'{') || start.contains(&0) {
        return None;
    }
    let right_path = format!("{}/{}.{}", folder.name, stem(name), folder.extension);
    Some(wrong_extension(path, folder, &right_path))
}

fn unread_archive(path: &str) -> Option<Diagnostic> {
    if path.contains('/') {
        if !has_extension(path, "pk4") {
            return None;
        }
        let finding = never_read(path, "it is not directly in the game folder");
        return Some(finding.with_severity(Severity::Note));
    }
    let severity = match extension(path)?.to_ascii_lowercase().as_str() {
        "pk3" => Severity::Warning,
        "zip" if has_extension(stem(path), "pk4") => Severity::Warning,
        // It may just be the download that the mod came in.
        "zip" => Severity::Note,
        _ => return None,
    };
    let finding = never_read(path, "an archive's name has to end in `.pk4`");
    Some(finding.with_severity(severity))
}

/// A model that has a loadable one of its name beside it is taken for that one's source.
fn unloadable_model(subject: &GameSubject<'_>, path: &str) -> Option<Diagnostic> {
    let dialect = subject.index.dialect;
    let (top, _) = path.split_once('/')?;
    if !top.eq_ignore_ascii_case("models")
        || !FileRole::Model.fits(path)
        || dialect.reads(FileRole::Model, path)
    {
        return None;
    }
    let formats: Vec<_> = FileRole::Model.extensions(dialect).collect();
    let (name, _) = path.rsplit_once('.')?;
    let is_exported = |format| exists(subject.library.files(), &format!("{name}.{format}"));
    if formats.iter().any(is_exported) {
        return None;
    }
    let reason = format!("{} cannot load this format", dialect.title());
    let hint = format!("export it as one of .{}", formats.join(", ."));
    Some(never_read(path, &reason).hint(hint))
}

fn check(subject: &mut GameSubject<'_>) {
    for path in subject.paths {
        let finding = why_unread(path, subject.index.dialect)
            .or_else(|| misnamed(subject, path))
            .or_else(|| unloadable_model(subject, path))
            .or_else(|| unread_archive(path));
        if let Some(finding) = finding {
            subject.report(path, finding);
        }
    }
}
