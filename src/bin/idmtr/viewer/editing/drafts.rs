//! The unsaved text of the files that have been edited in the window, with undo.
//!
//! Invariant: a file is written only over the text that its draft was made from. What another
//! program saves meanwhile is merged in; where the two clash, both are kept.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use anyhow::{Context, ensure};
use idmtr::diagnostic::{Origin, Source};
use idmtr::files;

use crate::viewer::save;

/// The oldest steps of undo are forgotten once their texts are this large together.
const MOST_UNDO_BYTES: usize = 64 << 20;

/// The changes of one gesture, such as a drag or the typing of a word, are one step of undo.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Gesture(u64);

impl Default for Gesture {
    /// One that is like no other.
    fn default() -> Self {
        static NEXT: AtomicU64 = AtomicU64::new(0);
        Self(NEXT.fetch_add(1, Ordering::Relaxed))
    }
}

/// One file's whole text, before and after.
#[derive(Clone)]
pub struct Change {
    pub from: Arc<Source>,
    pub to: Arc<Source>,
    pub gesture: Gesture,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Version {
    InWindow,
    OnDisk,
}

struct Draft {
    disk: PathBuf,
    /// The file's text that this was made from.
    saved: Vec<u8>,
    text: Arc<Source>,
    /// Whether the file has changed since, in the same lines or next to them.
    has_conflict: bool,
}

/// Only a loose file of the mod itself is ever written.
pub fn is_editable(origin: &Origin) -> bool {
    origin.layer == 0 && origin.loose().is_some()
}

fn key(source: &Source) -> String {
    source.origin().path.to_ascii_lowercase()
}

/// `None` if the file is gone.
fn read(path: &Path) -> anyhow::Result<Option<Vec<u8>>> {
    match files::read_file(path, idmtr::limits::TEXT_BYTES) {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        read => {
            Ok(Some(read.with_context(|| {
                format!("cannot read {}", path.display())
            })?))
        }
    }
}

fn write(path: &Path, text: &[u8]) -> anyhow::Result<()> {
    crate::output::create_folder_of(path)?;
    files::write_whole(path, text).with_context(|| format!("cannot save {}", path.display()))
}

#[derive(Default)]
pub struct Drafts {
    /// By game path in lower case. Each differs from its saved text.
    files: BTreeMap<String, Draft>,
    done: VecDeque<Change>,
    undone: Vec<Change>,
    /// The game paths whose text has changed since the loader was last told.
    outdated: BTreeSet<String>,
    has_been_used: bool,
}

impl Drafts {
    pub fn is_empty(&self) -> bool {
        self.files.is_empty()
    }

    /// Whether anything was ever edited.
    pub fn has_been_used(&self) -> bool {
        self.has_been_used
    }

    pub fn can_undo(&self) -> bool {
        !self.done.is_empty()
    }

    pub fn can_redo(&self) -> bool {
        !self.undone.is_empty()
    }

    pub fn paths(&self) -> impl Iterator<Item = &str> {
        self.files.keys().map(String::as_str)
    }

    pub fn conflicts(&self) -> impl Iterator<Item = &str> {
        let clashing = self.files.iter().filter(|(_, draft)| draft.has_conflict);
        clashing.map(|(path, _)| path.as_str())
    }

    /// The unsaved text of the file at a game path.
    pub fn text(&self, path: &str) -> Option<&Arc<Source>> {
        Some(&self.files.get(&path.to_ascii_lowercase())?.text)
    }

    pub fn take_outdated(&mut self) -> BTreeSet<String> {
        std::mem::take(&mut self.outdated)
    }

    fn keep(&mut self, draft: Draft) {
        let path = key(&draft.text);
        self.outdated.insert(path.clone());
        if draft.text.text() == draft.saved {
            self.files.remove(&path);
        } else {
            self.files.insert(path, draft);
        }
    }

    fn replace(&mut self, from: &Arc<Source>, to: &Arc<Source>) -> anyhow::Result<()> {
        let origin = from.origin();
        let path = &origin.path;
        if let Some(draft) = self.files.get(&key(from)) {
            ensure!(
                draft.text.text() == from.text(),
                "{path} has just changed; try again"
            );
        }
        let draft = match self.files.remove(&key(from)) {
            Some(draft) => draft,
            None => {
                let disk = origin.loose().filter(|_| is_editable(origin));
                let disk = disk.with_context(|| format!("{path} is no file of your mod"))?;
                let saved = read(disk)?.filter(|saved| saved == from.text());
                let saved = saved.with_context(|| {
                    format!("{path} is being changed in another program; save it there first")
                })?;
                Draft {
                    disk: disk.to_owned(),
                    saved,
                    text: Arc::clone(from),
                    has_conflict: false,
                }
            }
        };
        self.keep(Draft {
            text: Arc::clone(to),
            ..draft
        });
        self.has_been_used = true;
        Ok(())
    }

    pub fn change(&mut self, change: Change) -> anyhow::Result<()> {
        if change.from.text() == change.to.text() {
            return Ok(());
        }
        self.replace(&change.from, &change.to)?;
        self.undone.clear();
        match self.done.back_mut() {
            Some(last)
                if last.gesture == change.gesture
                    && key(&last.to) == key(&change.to)
                    && last.to.text() == change.from.text() =>
            {
                last.to = change.to;
            }
            _ => self.done.push_back(change),
        }
        let mut bytes = 0;
        let fitting = self.done.iter().rev().take_while(|step| {
            bytes += step.from.text().len();
            bytes <= MOST_UNDO_BYTES
        });
        let excess = self.done.len() - fitting.count().max(1);
        self.done.drain(..excess);
        Ok(())
    }

    /// A step that another program's save has overtaken is refused, and forgotten.
    pub fn undo(&mut self) -> anyhow::Result<()> {
        self.follow_disk()?;
        // Back at the text that a clashing draft was made from, nothing could be redone.
        ensure!(
            self.conflicts().next().is_none(),
            "first choose which version to keep"
        );
        if let Some(step) = self.done.pop_back() {
            self.replace(&step.to, &step.from).context("cannot undo")?;
            self.undone.push(step);
        }
        Ok(())
    }

    pub fn redo(&mut self) -> anyhow::Result<()> {
        if let Some(step) = self.undone.pop() {
            self.replace(&step.from, &step.to).context("cannot redo")?;
            self.done.push_back(step);
        }
        Ok(())
    }

    /// Goes back to the saved texts, in steps that can be undone. That cannot be done for a file
    /// with a conflict, so it stays.
    pub fn revert(&mut self) -> anyhow::Result<()> {
        self.follow_disk()?;
        let drafts = self.files.values().filter(|draft| !draft.has_conflict);
        let changes: Vec<_> = drafts.map(Draft::reverting).collect();
        changes
            .into_iter()
            .try_for_each(|change| self.change(change))
    }

    pub fn discard(&mut self) {
        let mut outdated = self.take_outdated();
        outdated.extend(self.paths().map(str::to_owned));
        *self = Self {
            outdated,
            ..Self::default()
        };
    }

    fn forget_steps(&mut self, path: &str) {
        self.done.retain(|step| key(&step.to) != path);
        self.undone.retain(|step| key(&step.to) != path);
    }

    /// Merges what other programs have saved into the drafts.
    pub fn follow_disk(&mut self) -> anyhow::Result<()> {
        let mut merged = Vec::new();
        for draft in self.files.values_mut() {
            let theirs = read(&draft.disk)?;
            draft.has_conflict = false;
            let Some(theirs) = theirs.filter(|theirs| *theirs != draft.saved) else {
                continue;
            };
            match diffy::merge_bytes(&draft.saved, draft.text.text(), &theirs) {
                Ok(text) => merged.push(Draft {
                    disk: draft.disk.clone(),
                    saved: theirs,
                    text: Source::new(draft.text.origin().clone(), text),
                    has_conflict: false,
                }),
                Err(_) => draft.has_conflict = true,
            }
        }
        for draft in merged {
            // The earlier steps lack the other program's text, and undoing one would drop it.
            self.forget_steps(&key(&draft.text));
            let Change { from, to, gesture } = draft.reverting();
            self.done.push_back(Change {
                from: to,
                to: from,
                gesture,
            });
            self.keep(draft);
        }
        Ok(())
    }

    /// Writes each draft that has no conflict. Returns their game paths.
    pub fn save(&mut self) -> anyhow::Result<Vec<String>> {
        self.follow_disk()?;
        let ready = self.files.iter().filter(|(_, draft)| !draft.has_conflict);
        let paths: Vec<_> = ready.map(|(path, _)| path.clone()).collect();
        for path in &paths {
            let draft = &self.files[path];
            write(&draft.disk, draft.text.text())?;
            self.files.remove(path);
            self.outdated.insert(path.clone());
        }
        Ok(paths)
    }

    /// Writes each draft beside its file, which stays as it is, and says where it went.
    pub fn back_up(&self) -> Vec<String> {
        let back_up = |(path, draft): (&String, &Draft)| match save::backup_of(
            &draft.disk,
            draft.text.text(),
        ) {
            Ok(backup) => format!("your changes to {path} are in {}", backup.display()),
            Err(error) => format!("your changes to {path} are lost: {error:#}"),
        };
        self.files.iter().map(back_up).collect()
    }

    /// Makes one version the file's text, once the other is safe in a file beside it. Returns that
    /// file.
    pub fn resolve(&mut self, path: &str, keep: Version) -> anyhow::Result<PathBuf> {
        let draft = self.files.get(path).context("it has no unsaved changes")?;
        let backup = match keep {
            Version::OnDisk => save::backup_of(&draft.disk, draft.text.text())?,
            Version::InWindow => {
                let theirs = read(&draft.disk)?.unwrap_or_default();
                let backup = save::backup_of(&draft.disk, &theirs)?;
                write(&draft.disk, draft.text.text())?;
                backup
            }
        };
        self.files.remove(path);
        self.forget_steps(path);
        self.outdated.insert(path.to_owned());
        Ok(backup)
    }
}

impl Draft {
    fn reverting(&self) -> Change {
        Change {
            from: Arc::clone(&self.text),
            to: Source::new(self.text.origin().clone(), self.saved.clone()),
            gesture: Gesture::default(),
        }
    }
}
