//! Brings a library up to date with its files: finds what differs, and expires what was made from
//! that. It knows no kind of declaration.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::Arc;

use rayon::prelude::*;

use super::cache::Expired;
use super::decl_file::Found;
use super::graph::{Name, Node};
use super::index::{self, Index, Update};
use super::{AssetKind, Cause, ChangedAsset, ChangedDeclaration, Changes, Library, watch};
use crate::dialect::DeclarationFolder;
use crate::files::{self, Files};
use crate::sync;

/// How the declarations differ after some files were replaced.
#[derive(Default)]
struct Difference {
    /// The declarations that were added, removed or edited.
    rewritten: Vec<ChangedDeclaration>,
    /// What bears only on places and hints.
    moved: Vec<Node>,
}

/// Puts new files into an index, and compares what each name in them stands for.
fn replace_files(index: &mut Index, updates: Vec<Update>) -> Difference {
    let mut touched = Vec::new();
    for update in &updates {
        touched.extend(index.file_by_key(&update.key).cloned());
        touched.extend(update.file.iter().flatten().cloned());
    }
    let names: BTreeSet<_> = touched
        .iter()
        .flat_map(|file| file.indexed())
        .map(|found| (found.kind(), found.name()))
        .collect();
    let old_contents: Vec<_> = names
        .iter()
        .map(|&(kind, name)| index.find_canonical(kind, name).map(Found::content))
        .collect();

    index.update(updates);

    let mut difference = Difference::default();
    for ((kind, name), old) in names.into_iter().zip(old_contents) {
        let new = index.find_canonical(kind, name).map(Found::content);
        if old.is_some() != new.is_some() {
            index.forget_names(kind);
            difference.moved.push(Node::Names(kind));
        }
        let cause = match (old, new) {
            (Some(old), Some(new)) if old.text() == new.text() => {
                if !Arc::ptr_eq(&old.source, &new.source) {
                    difference.moved.push(Node::Place(Name::new(kind, name)));
                }
                continue;
            }
            (_, Some(_)) => Cause::Edited,
            (_, None) => Cause::Removed,
        };
        let name = name.to_owned();
        let changed = ChangedDeclaration { kind, name, cause };
        difference.rewritten.push(changed);
    }
    difference
}

/// Empties the slots of the declarations among some nodes. One that has just won its name may have
/// been compiled long ago, when it last had it.
fn empty_slots<'a>(index: &Index, nodes: impl IntoIterator<Item = &'a Node>) {
    for node in nodes {
        if let Node::Declaration(name) | Node::Place(name) = node
            && let Some(found) = index.find_canonical(name.kind, &name.name)
        {
            found.forget();
        }
    }
}

/// The keys of the files of declarations that are, or were, at or below a changed path.
fn declaration_files(files: &dyn Files, index: &Index, path: &str) -> Vec<String> {
    let dialect = index.dialect;
    // Opening a game does not look into folders such as `.git`.
    let is_hidden = |folder: &str| folder.contains("/.");
    if DeclarationFolder::of(path, dialect).is_some() {
        let (folder, _) = path.rsplit_once('/').unwrap_or_default();
        if is_hidden(folder) {
            return Vec::new();
        }
        return vec![path.to_owned()];
    }
    let mut keys: Vec<_> = index.keys_within(path).cloned().collect();
    for folder in DeclarationFolder::read_by(dialect) {
        let depth = folder.depth(dialect);
        if files::is_within(folder.name, path) {
            keys.extend(index::list(files, folder.name, depth, dialect));
        } else if depth > 0 && files::is_within(path, folder.name) && !is_hidden(path) {
            keys.extend(index::list(files, path, depth, dialect));
        }
    }
    keys
}

impl Changes {
    fn add_expired(&mut self, expired: Expired) {
        self.expired.extend(expired.ids);
        for node in expired.nodes {
            let (kind, name) = match node {
                Node::Declaration(Name { kind, name }) => {
                    self.declarations.push(ChangedDeclaration {
                        kind,
                        name: name.to_string(),
                        cause: Cause::Dependency,
                    });
                    continue;
                }
                Node::Texture(image) => (AssetKind::Image, image.name.into()),
                Node::Program(path, _) | Node::GlslProgram(path) => (AssetKind::Program, path),
                Node::MegaTexture(path) => (AssetKind::Image, path),
                Node::Video(path) => (AssetKind::Video, path),
                Node::Model(path) | Node::HighModel(path) => (AssetKind::Model, path),
                Node::MapFile(path) => (AssetKind::Map, path),
                Node::Gui(path, _) => (AssetKind::Gui, path),
                _ => continue,
            };
            self.assets.push(ChangedAsset { kind, name });
        }
    }
}

impl Library {
    /// Takes note that these absolute paths changed on disk. A [`Watcher`](super::Watcher) does
    /// this for you.
    pub fn refresh(&self, changed: &[PathBuf]) -> Changes {
        self.reread(&self.files.refresh(changed))
    }

    /// Whether a change to one of these absolute paths can change what `check` finds. A log or a
    /// saved game cannot.
    pub fn is_concerned_by(&self, changed: &[PathBuf]) -> bool {
        let roots = self.files.roots();
        let concerns = |path: &PathBuf| watch::may_concern_game(&roots, path);
        changed.iter().any(concerns)
    }

    /// Shows `text` in place of the file at a game path, as an editor does before it saves. `None`
    /// goes back to the saved file.
    pub fn set_unsaved(&self, path: &str, text: Option<Vec<u8>>) -> Changes {
        match text {
            Some(text) => self.files.unsaved.insert(path, text),
            None => self.files.unsaved.remove(path),
        }
        self.reread(&[path.to_owned()])
    }

    /// Reads these game paths again. A folder stands for all below it, and `""` for the whole game.
    pub fn refresh_paths(&self, paths: impl IntoIterator<Item = impl AsRef<str>>) -> Changes {
        let mut paths: Vec<_> = paths
            .into_iter()
            .filter_map(|path| files::clean(path.as_ref()))
            .collect();
        // Folders and archives remember their listings, so they have to hear of it too.
        let roots = self.files.roots();
        let on_disk: Vec<_> = roots
            .iter()
            .flat_map(|root| paths.iter().map(|path| root.join(path)))
            .collect();
        paths.extend(self.files.refresh(&on_disk));
        self.reread(&paths)
    }

    fn reread(&self, paths: &[String]) -> Changes {
        let paths: BTreeSet<_> = paths.iter().filter_map(|path| files::key(path)).collect();
        let _refreshing = sync::lock(&self.refreshing);
        let outdated = self.cache.outdated_readers(&self.files, &paths);
        self.listings.clear();
        self.forget_wholeness(&paths);

        let updates = self.read_declarations(&paths);
        let old_falloffs = self.default_falloffs();
        let mut changes = self.apply(updates, outdated);
        let falloffs = self.changed_falloffs(&old_falloffs);
        changes.add_expired(self.cache.expire(falloffs));
        changes.put_in_order();
        changes
    }

    /// The files of declarations at or below `paths` that differ from those in the index.
    fn read_declarations(&self, paths: &BTreeSet<String>) -> Vec<Update> {
        let index = self.index();
        let keys: BTreeSet<_> = paths
            .iter()
            .flat_map(|path| declaration_files(&self.files, &index, path))
            .collect();
        keys.into_par_iter()
            .filter_map(|key| index.read_if_changed(&self.files, key))
            .collect()
    }

    /// Updates the index, the cache and the slots under one lock, so that nobody meets a new
    /// declaration together with something that was made from the old one.
    pub(super) fn apply(&self, updates: Vec<Update>, outdated: Vec<Node>) -> Changes {
        let files = updates.iter().map(|update| update.key.clone()).collect();
        let mut index = sync::write(&self.index);
        let mut difference = if updates.is_empty() {
            Difference::default()
        } else {
            replace_files(Arc::make_mut(&mut index), updates)
        };

        let mut changed = outdated;
        for rewritten in &difference.rewritten {
            let name = Name::new(rewritten.kind, &rewritten.name);
            changed.push(Node::Declaration(name));
        }
        let expired = self.cache.expire(changed);
        empty_slots(&index, &expired.nodes);

        difference.moved.push(Node::Listings);
        empty_slots(&index, &difference.moved);
        empty_slots(&index, &self.cache.displace(difference.moved));
        drop(index);

        let mut changes = Changes {
            declarations: difference.rewritten,
            files,
            ..Changes::default()
        };
        changes.add_expired(expired);
        changes
    }
}
