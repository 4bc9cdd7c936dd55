//! Brings a library up to date with its files, and works out exactly what that changed.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::Arc;

use rayon::prelude::*;

use super::index::{self, DeclFile, Index, Update};
use super::{Library, declaration_kind_of};
use crate::dialect::DeclarationFolder;
use crate::files::{self, Files};
use crate::material::{self, Material};
use crate::sync;
use crate::syntax::DeclarationKind;

/// What a refresh changed. Names are canonical and sorted; saving a file unchanged changes nothing.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Changes {
    /// Materials that were added, removed or edited, and compiled ones whose tables or guides changed.
    pub materials: Vec<String>,
    /// Of those, the ones whose own text is new or different.
    pub edited: Vec<String>,
    /// Tables that were added, removed or edited.
    pub tables: Vec<String>,
    /// Skins that were added, removed or edited.
    pub skins: Vec<String>,
    /// Images that had been asked for, by their name in lower case.
    pub images: Vec<String>,
    /// Programs that had been asked for, by their path in lower case.
    pub programs: Vec<String>,
    /// Models and videos that had been asked for, by their path in lower case.
    pub media: Vec<String>,
    /// Files of declarations whose text differs, by their path in lower case.
    pub files: Vec<String>,
}

impl Changes {
    /// Whether nothing changed.
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    /// Adds the changes of a later refresh.
    pub fn merge(&mut self, later: Self) {
        let merge =
            |list: &mut Vec<String>, more| *list = sorted(list.drain(..).chain::<Vec<_>>(more));
        let Self {
            materials,
            edited,
            tables,
            skins,
            images,
            programs,
            media,
            files,
        } = later;
        merge(&mut self.materials, materials);
        merge(&mut self.edited, edited);
        merge(&mut self.tables, tables);
        merge(&mut self.skins, skins);
        merge(&mut self.images, images);
        merge(&mut self.programs, programs);
        merge(&mut self.media, media);
        merge(&mut self.files, files);
    }
}

fn sorted(names: impl IntoIterator<Item = String>) -> Vec<String> {
    names
        .into_iter()
        .collect::<BTreeSet<_>>()
        .into_iter()
        .collect()
}

/// Whether two compilations of one declaration give the same material.
fn is_same(old: &Material, new: &Material) -> bool {
    let text = |material: &Material| material.place.as_ref().map(|place| place.text().to_vec());
    old.is_defaulted() == new.is_defaulted()
        && old.program.tables() == new.program.tables()
        && text(old) == text(new)
}

impl Library {
    /// Takes note that these absolute paths changed on disk. A [`Watcher`](super::Watcher) does this for you.
    pub fn refresh(&self, changed: &[PathBuf]) -> Changes {
        self.reread(self.files.refresh(changed))
    }

    /// Whether a change to one of these absolute paths can change what `check` finds. A log or a saved game cannot.
    pub fn is_concerned_by(&self, changed: &[PathBuf]) -> bool {
        let roots = self.files.roots();
        changed.iter().any(|path| {
            roots
                .iter()
                .any(|root| super::watch::may_concern_game(root, path))
        })
    }

    /// Shows `text` in place of the file at a game path, as an editor does before it saves. `None` goes back
    /// to the saved file.
    pub fn set_unsaved(&self, path: &str, text: Option<Vec<u8>>) -> Changes {
        match text {
            Some(text) => self.files.unsaved.insert(path, text),
            None => self.files.unsaved.remove(path),
        }
        self.reread([path])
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
        paths.append(&mut self.files.refresh(&on_disk));
        self.reread(paths)
    }

    fn reread(&self, paths: impl IntoIterator<Item = impl AsRef<str>>) -> Changes {
        let paths: BTreeSet<_> = paths
            .into_iter()
            .filter_map(|path| files::key(path.as_ref()))
            .collect();
        let _refreshing = sync::lock(&self.refreshing);
        let is_suspect = |path: &str| {
            paths.contains("")
                || paths.contains(path)
                || path
                    .match_indices('/')
                    .any(|(end, _)| paths.contains(&path[..end]))
        };
        self.refreshes
            .fetch_add(1, std::sync::atomic::Ordering::SeqCst);
        self.caches.listings.clear();
        sync::lock(&self.caches.wholeness).retain(|path, _| !is_suspect(path));
        let media = [
            self.caches.models.refresh(&self.files, &is_suspect),
            self.caches.videos.refresh(&self.files, &is_suspect),
        ]
        .concat();
        Changes {
            images: sorted(
                self.caches
                    .textures
                    .refresh(&self.files, &is_suspect)
                    .into_iter()
                    .map(|image| image.name.into()),
            ),
            programs: sorted(
                self.caches
                    .programs
                    .refresh(&self.files, &is_suspect)
                    .into_iter()
                    .map(|(path, _)| path),
            ),
            media: sorted(media),
            ..self.refresh_declarations(&paths)
        }
    }

    /// The files of declarations at or below `paths` that differ from those in the index.
    fn updates(&self, index: &Index, paths: &BTreeSet<String>) -> Vec<Update> {
        let dialect = index.dialect;
        let (mut keys, others): (BTreeSet<_>, BTreeSet<_>) = paths
            .iter()
            .cloned()
            .partition(|path| declaration_kind_of(path, dialect).is_some());
        for folder in DeclarationFolder::read_by(dialect) {
            // A path below the folder matters only if it can be a subfolder that holds such files.
            let holds_files = |path: &String| {
                declaration_kind_of(&format!("{path}/_.mtr"), dialect).is_some()
                    && files::is_within(path, folder.name)
            };
            if others
                .iter()
                .any(|path| files::is_within(folder.name, path) || holds_files(path))
            {
                keys.extend(index::list(&self.files, folder, dialect));
                keys.extend(
                    index
                        .keys()
                        .filter(|key| files::is_within(key, folder.name))
                        .cloned(),
                );
            }
        }
        let read = |key: String| {
            let (old, new) = (
                index.file(&key).map(|file| &file.source),
                files::read_source(&self.files, &key),
            );
            let is_unchanged = match (old, &new) {
                (Some(old), Ok(Some(new))) => {
                    old.text() == new.text() && old.origin() == new.origin()
                }
                (None, Ok(None)) => !index.unreadable.contains_key(&key),
                _ => false,
            };
            (!is_unchanged).then(|| {
                (
                    key.clone(),
                    new.map(|source| source.map(|source| DeclFile::new(&key, source, dialect))),
                )
            })
        };
        keys.into_par_iter().filter_map(read).collect()
    }

    fn refresh_declarations(&self, paths: &BTreeSet<String>) -> Changes {
        let old = self.index();
        let updates = self.updates(&old, paths);
        if updates.is_empty() {
            return Changes::default();
        }
        let files: Vec<_> = updates.iter().map(|(key, _)| key.clone()).collect();
        let mut new = Index::clone(&old);
        new.update(updates);
        let touched = [&*old, &new]
            .into_iter()
            .flat_map(|index| files.iter().filter_map(|key| index.file(key)))
            .flat_map(|file| file.entries());
        let text =
            |index, kind, name| Index::find_canonical(index, kind, name).map(|found| found.text());
        let changed: BTreeSet<_> = touched
            .map(|found| (found.kind(), found.name()))
            .filter(|&(kind, name)| text(&old, kind, name) != text(&new, kind, name))
            .collect();
        let of_kind = |wanted| {
            changed
                .iter()
                .filter(|(kind, _)| *kind == wanted)
                .map(|(_, name)| (*name).to_owned())
                .collect::<Vec<_>>()
        };
        let mut changes = Changes {
            materials: of_kind(DeclarationKind::Material),
            tables: of_kind(DeclarationKind::Table),
            skins: of_kind(DeclarationKind::Skin),
            ..Changes::default()
        };
        let is_declared = |name: &&String| {
            new.find_canonical(DeclarationKind::Material, name)
                .is_some()
        };
        changes.edited = changes
            .materials
            .iter()
            .filter(is_declared)
            .cloned()
            .collect();
        // Guides also matter when they only move, since materials point into their text.
        if !changes.tables.is_empty() || files.iter().any(|key| files::has_extension(key, "guide"))
        {
            new.next_epoch();
            let scope = self.context(&new);
            let differs = |found: index::Found<'_>| {
                let may_differ = |material: &Arc<Material>| {
                    let uses_table = material
                        .program
                        .tables()
                        .iter()
                        .any(|table| changes.tables.binary_search(&table.name).is_ok());
                    material.has_dependencies
                        && (uses_table || material.is_defaulted() || old.dialect.rules().has_guides)
                };
                let before = found.compiled().filter(may_differ)?;
                let now = new.find_canonical(DeclarationKind::Material, found.name())?;
                (!is_same(
                    &before,
                    &material::compile(&scope, now.name(), now.source(), now.declaration()),
                ))
                .then(|| before.name.clone())
            };
            let dependents: Vec<_> = old
                .winners(DeclarationKind::Material)
                .filter_map(differs)
                .collect();
            changes.materials = sorted(changes.materials.into_iter().chain(dependents));
        }
        *sync::write(&self.index) = Arc::new(new);
        Changes { files, ..changes }
    }
}
