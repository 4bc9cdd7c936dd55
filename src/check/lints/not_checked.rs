//! The lint `not-checked`.

use std::collections::BTreeMap;

use super::{GameSubject, Lint};
use crate::diagnostic::{Code, Diagnostic, count};
use crate::dialect::{FileKind, FileRole};

pub(super) static LINT: Lint = Lint::without_examples(
    Code::NotChecked,
    "Something was not read, so it may have faults that are not reported: an add-on archive, a \
     `.resources` file, a shader that is not ARB, or a map, model, skin, particle or GUI.",
)
.on_game(check);

/// Whether the files of a kind affect the picture, and no lint looks into them.
fn is_unchecked(kind: FileKind) -> bool {
    match kind.role {
        FileRole::Shader
        | FileRole::Model
        | FileRole::Map
        | FileRole::Gui
        | FileRole::ConvertedImage => true,
        FileRole::Video => kind.extension != "roq",
        FileRole::Declarations => matches!(kind.extension, "skin" | "prt" | "def"),
        _ => false,
    }
}

fn check(subject: &mut GameSubject<'_>) {
    let mut counts = BTreeMap::<&str, usize>::new();
    for kind in subject.paths.iter().filter_map(FileKind::of) {
        if is_unchecked(kind) {
            *counts.entry(kind.extension).or_default() += 1;
        }
    }
    if counts.is_empty() {
        return;
    }
    let kinds: Vec<_> = counts
        .iter()
        .map(|(extension, &files)| count(files, &format!(".{extension} file")))
        .collect();
    let kinds = kinds.join(", ");
    let message = format!("what these files hold or name was not checked: {kinds}");
    let note = Diagnostic::new(Code::NotChecked, message);
    subject.findings.push(note);
}
