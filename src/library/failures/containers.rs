//! What is said of a name that may be in a file which idmtr does not open.

use crate::diagnostic::{Code, Diagnostic, Severity, quote, quote_some};
use crate::dialect::{Dialect, FileRole};
use crate::files::{self, Files};
use crate::library::Library;

/// The length of a `.resources` file with nothing in it.
const EMPTY_CONTAINER: u64 = 16;

/// The `.resources` files that may hold something.
pub(in crate::library) fn find_containers(game: &dyn Files, dialect: Dialect) -> Vec<String> {
    if FileRole::Container.extensions(dialect).next().is_none() {
        return Vec::new();
    }
    let is_filled = |path: &str| {
        let copies = game.read_all(path, 0);
        copies.iter().any(|file| file.size > EMPTY_CONTAINER)
    };
    let mut paths = files::walk(game, "", 0);
    paths.extend(files::walk(game, "maps", 0));
    paths.retain(|path| FileRole::Container.fits(path) && is_filled(path));
    paths
}

/// Turns the error for something that is missing into a note that it may be in files of a kind that
/// is not read.
pub(super) fn not_known(mut missing: Diagnostic, kind_of_file: &str) -> Diagnostic {
    let Some(subject) = &missing.subject else {
        return missing;
    };
    missing.message = format!(
        "the {} {} may be in a {kind_of_file} file, which idmtr does not read",
        subject.kind,
        quote(&subject.name)
    );
    missing.code = Code::NotChecked;
    missing.severity = Severity::Note;
    missing.defaulted = false;
    missing.notes.clear();
    // Only a did-you-mean is still worth saying, and that comes first.
    let hints_kept = usize::from(missing.replacement.is_some());
    missing.hints.truncate(hints_kept);
    missing
}

impl Library {
    /// The note that the game has containers, which idmtr does not open.
    pub(in crate::library) fn unread_containers(&self) -> Option<Diagnostic> {
        if !self.has_containers() {
            return None;
        }
        let message = format!(
            "idmtr does not read {}, so what is in there is unknown",
            quote_some(self.containers.iter())
        );
        Some(Diagnostic::new(Code::NotChecked, message))
    }

    /// A finding that something is missing, or if a container may hold it, a note that this is not
    /// known.
    pub(crate) fn unless_contained(&self, missing: Diagnostic) -> Diagnostic {
        if self.has_containers() {
            not_known(missing, "`.resources`")
        } else {
            missing
        }
    }

    /// Whether the engine has converted an image to a `.bimage` file, whose name ends in codes for
    /// its usage.
    pub(super) fn has_converted(&self, name: &str) -> bool {
        let mut extensions = FileRole::ConvertedImage.extensions(self.dialect());
        if extensions.next().is_none() {
            return false;
        }
        let stem = files::stem(name).to_ascii_lowercase();
        let path = format!("generated/images/{stem}#__");
        let (folder, start) = path.rsplit_once('/').unwrap_or_default();
        self.has_file_starting(folder, start)
    }
}
