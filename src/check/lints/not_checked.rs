//! The lint `not-checked`.

use std::collections::BTreeMap;

use super::{GameSubject, Lint};
use crate::diagnostic::{Code, Diagnostic, count};
use crate::dialect::{FileKind, FileRole};
use crate::files;

pub(super) static LINT: Lint = Lint::without_examples(
    Code::NotChecked,
    "Something was not read, so it may have faults that are not reported: an add-on archive, a \
     shader of no program that idmtr runs, or a video that is not RoQ.",
)
.on_game(check);

/// Whether the files of a kind affect the picture, and no lint looks into them.
fn is_unchecked(kind: FileKind) -> bool {
    match kind.role {
        FileRole::Shader => true,
        FileRole::Video => kind.extension != "roq",

        _ => false,
    }
}

/// The keys of the files that the game's own GLSL programs are made of.
fn compiled_files(subject: &GameSubject<'_>) -> foldhash::HashSet<String> {
    let library = subject.library;
    let mut keys = foldhash::HashSet::default();
    for path in subject.paths {
        if library.dialect().has_glsl() && library.has_glsl_partner(path) {
            let sources = &library.glsl_shader(path).sources;
            keys.extend(
                sources
                    .iter()
                    .filter_map(|source| files::key(&source.origin().path)),
            );
        }
    }
    keys
}

fn check(subject: &mut GameSubject<'_>) {
    let compiled = compiled_files(subject);
    let is_compiled = |path: &str| {
        !compiled.is_empty() && files::key(path).is_some_and(|key| compiled.contains(&key))
    };
    let others = subject.paths.iter().filter(|path| !is_compiled(path));
    let mut counts = BTreeMap::<&str, usize>::new();
    for kind in others.filter_map(FileKind::of) {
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
