//! Loose files, found without regard to ASCII case on every platform. An exact match is preferred.

use std::collections::BTreeMap;
use std::io;
use std::path::{Component, Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex, RwLock};

use foldhash::HashMap;

use super::{Entry, File, Files, clean, links, read_limited, real_path};
use crate::diagnostic::{Code, Diagnostic, Origin, quote};
use crate::dialect::{ASSET_FOLDERS, DeclarationFolder, FileKind};
use crate::limits::FOLDER_LINKS;
use crate::{names, sync};

/// A folder's entries by lower-cased name.
type Listing = HashMap<String, Vec<Entry>>;

pub(super) struct Folder {
    root: PathBuf,
    /// The root as a watcher reports it.
    absolute: PathBuf,
    /// Listings make a miss cheap. They are keyed by the path below the root, as stored.
    listings: RwLock<HashMap<String, Arc<Listing>>>,
    /// The links to folders that the listings have met.
    links: AtomicUsize,
    /// What was there and could not be read, by its path below the root, with the reason.
    unreadable: Mutex<BTreeMap<String, String>>,
}

fn join(folder: &str, name: &str) -> String {
    if folder.is_empty() {
        name.to_owned()
    } else {
        format!("{folder}/{name}")
    }
}

#[cfg(unix)]
fn stored_name(name: &str) -> std::ffi::OsString {
    std::os::unix::ffi::OsStringExt::from_vec(names::to_bytes(name).into_owned())
}

#[cfg(not(unix))]
fn stored_name(name: &str) -> &str {
    name
}

/// Whether a game would open a file or folder of this name. Emacs marks an open file with a link named `.#NAME`.
fn concerns_game(name: &str) -> bool {
    let mut folders = DeclarationFolder::ALL
        .iter()
        .map(|folder| folder.name)
        .chain(ASSET_FOLDERS.iter().copied());
    !name.starts_with(".#")
        && (FileKind::of(name).is_some() || folders.any(|known| known.eq_ignore_ascii_case(name)))
}

/// Whether joining `part` to a path descends exactly one level on this platform.
fn is_plain(part: &str) -> bool {
    let mut components = Path::new(part).components();
    matches!(
        (components.next(), components.next()),
        (Some(Component::Normal(_)), None)
    )
}

impl Folder {
    pub fn open(root: &Path) -> io::Result<Self> {
        std::fs::read_dir(root)?;
        Ok(Self {
            root: root.to_owned(),
            absolute: real_path(root),
            listings: RwLock::default(),
            links: AtomicUsize::new(0),
            unreadable: Mutex::default(),
        })
    }

    /// Where a path is on disk, given its stored spelling.
    pub fn on_disk(&self, path: &str) -> PathBuf {
        let mut disk = self.root.clone();
        disk.extend(
            path.split('/')
                .filter(|part| !part.is_empty())
                .map(stored_name),
        );
        disk
    }

    fn note_unreadable(&self, path: &str, reason: impl ToString) {
        sync::lock(&self.unreadable).insert(path.to_owned(), reason.to_string());
    }

    /// Whether an entry is a folder, or `None` if it is left out of its listing.
    fn classify(
        &self,
        entry: &std::fs::DirEntry,
        path: impl Fn() -> String,
    ) -> io::Result<Option<bool>> {
        let own = entry.file_type()?;
        let kind = if own.is_symlink() {
            entry.path().metadata()?.file_type()
        } else {
            own
        };
        if kind.is_dir() {
            return Ok((!own.is_symlink() || self.follows(&entry.path())).then_some(true));
        }
        // Opening a pipe or a device could block for ever.
        if !kind.is_file() && FileKind::of(entry.path()).is_some() {
            self.note_unreadable(&path(), "it is not a plain file");
        }
        Ok(kind.is_file().then_some(false))
    }

    fn read_listing(&self, folder: &str) -> io::Result<Listing> {
        let mut listing = Listing::default();
        for entry in std::fs::read_dir(self.on_disk(folder))? {
            let entry = entry?;
            let name = names::from_bytes(entry.file_name().as_encoded_bytes()).into_owned();
            match self.classify(&entry, || join(folder, &name)) {
                Ok(Some(is_folder)) => {
                    listing
                        .entry(name.to_ascii_lowercase())
                        .or_default()
                        .push(Entry { name, is_folder });
                }
                Err(error) if concerns_game(&name) => {
                    self.note_unreadable(
                        &join(folder, &name),
                        format!("it is a link that cannot be followed: {error}"),
                    );
                }
                Ok(None) | Err(_) => {}
            }
        }
        for entries in listing.values_mut() {
            entries.sort();
        }
        Ok(listing)
    }

    /// Reads the plain file with exactly this spelling.
    fn read_stored(&self, path: String, length: u64) -> io::Result<Option<File>> {
        let disk = self.on_disk(&path);
        let own = match disk.symlink_metadata() {
            Ok(own) => own,
            Err(error) => {
                if error.kind() == io::ErrorKind::PermissionDenied {
                    self.note_closed_folder(&path, &error);
                }
                return Ok(None);
            }
        };
        let is_link = own.is_symlink();
        let metadata = if is_link {
            disk.metadata().ok()
        } else {
            Some(own)
        };
        let Some(size) = metadata
            .filter(|metadata| metadata.is_file())
            .map(|metadata| metadata.len())
        else {
            return Ok(None);
        };
        let bytes = match links::admit(&self.absolute, &disk, is_link)
            .and_then(|()| std::fs::File::open(&disk))
        {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(None),
            file => read_limited(file?, size, length)?,
        };
        Ok(Some(File {
            origin: Origin {
                path,
                disk: Some(disk),
                archived: false,
                layer: 0,
            },
            bytes,
            size,
        }))
    }

    /// Notes the folder that keeps a path from being reached: the deepest one on the way that can still be seen.
    fn note_closed_folder(&self, path: &str, error: &io::Error) {
        let mut folders = path.rmatch_indices('/').map(|(end, _)| &path[..end]);
        self.note_unreadable(
            folders
                .find(|folder| self.on_disk(folder).exists())
                .unwrap_or_default(),
            error,
        );
    }

    /// Whether a link to a folder is followed. Links among a few folders can make very many paths, so they are counted.
    fn follows(&self, link: &Path) -> bool {
        self.links.fetch_add(1, Relaxed) < FOLDER_LINKS && !links::leads_back(link)
    }

    fn listing(&self, folder: &str) -> Arc<Listing> {
        if let Some(listing) = sync::read(&self.listings).get(folder) {
            return Arc::clone(listing);
        }
        // Listing under the lock keeps a concurrent refresh from being overwritten by older news.
        let mut listings = sync::write(&self.listings);
        let listing = listings.entry(folder.to_owned()).or_insert_with(|| {
            Arc::new(self.read_listing(folder).unwrap_or_else(|error| {
                // A folder that is gone was deleted a moment ago, and a refresh will follow.
                if error.kind() != io::ErrorKind::NotFound {
                    self.note_unreadable(folder, error);
                }
                Listing::default()
            }))
        });
        Arc::clone(listing)
    }

    /// Every stored spelling of a path, the best first.
    fn spellings(&self, parts: &[&str], want_folder: bool) -> Vec<String> {
        let mut found = vec![String::new()];
        for (index, part) in parts.iter().enumerate() {
            let is_folder = want_folder || index + 1 < parts.len();
            let lower = part.to_ascii_lowercase();
            let mut next = Vec::new();
            for parent in &found {
                let listing = self.listing(parent);
                let mut entries: Vec<_> = listing.get(&lower).into_iter().flatten().collect();
                entries.sort_by_key(|entry| entry.name != *part);

                let fitting = entries.iter().filter(|entry| entry.is_folder == is_folder);
                next.extend(fitting.map(|entry| join(parent, &entry.name)));
            }
            found = next;
        }
        found
    }
}

/// The components of a path, or `None` if one of them could leave the root.
fn split(path: &str) -> Option<Vec<&str>> {
    path.split('/')
        .filter(|part| !matches!(*part, "" | "."))
        .map(|part| is_plain(part).then_some(part))
        .collect()
}

impl Files for Folder {
    fn read(&self, path: &str) -> io::Result<Option<File>> {
        self.read_start(path, u64::MAX)
    }

    fn read_start(&self, path: &str, length: u64) -> io::Result<Option<File>> {
        let Some(path) = clean(path) else {
            return Ok(None);
        };
        let Some(parts) = split(&path) else {
            return Ok(None);
        };

        // Where the system ignores case, only a listing tells how a name is stored. On Windows it also keeps a game from
        // naming a device such as `con`, a stream such as `a:b`, or a short name.
        if !cfg!(any(windows, target_os = "macos"))
            && let Some(file) = self.read_stored(parts.join("/"), length)?
        {
            return Ok(Some(file));
        }
        let mut spellings = self.spellings(&parts, false).into_iter();
        spellings
            .find_map(|path| self.read_stored(path, length).transpose())
            .transpose()
    }

    fn read_all(&self, path: &str, length: u64) -> Vec<File> {
        let Some(path) = clean(path) else {
            return Vec::new();
        };
        let spellings = split(&path)
            .map(|parts| self.spellings(&parts, false))
            .unwrap_or_default();
        spellings
            .into_iter()
            .filter_map(|path| self.read_stored(path, length).ok()?)
            .collect()
    }

    fn list(&self, folder: &str) -> Vec<Entry> {
        let Some(folder) = clean(folder) else {
            return Vec::new();
        };
        let spellings = split(&folder)
            .map(|parts| self.spellings(&parts, true))
            .unwrap_or_default();
        spellings
            .iter()
            .flat_map(|folder| {
                self.listing(folder)
                    .values()
                    .flatten()
                    .cloned()
                    .collect::<Vec<_>>()
            })
            .collect()
    }

    fn roots(&self) -> Vec<PathBuf> {
        vec![self.absolute.clone()]
    }

    fn refresh(&self, changed: &[PathBuf]) -> Vec<String> {
        sync::write(&self.listings).clear();
        self.links.store(0, Relaxed);
        sync::lock(&self.unreadable).clear();
        let relative = |path: &PathBuf| match path.strip_prefix(&self.absolute) {
            Ok(below) => clean(&names::from_bytes(below.as_os_str().as_encoded_bytes())),
            Err(_) => self.absolute.starts_with(path).then(String::new),
        };
        changed.iter().filter_map(relative).collect()
    }

    fn problems(&self) -> Vec<Diagnostic> {
        let unreadable = |(path, reason): (&String, &String)| {
            let origin = Origin {
                disk: Some(self.on_disk(path)),
                ..Origin::named(path)
            };
            Diagnostic::new(
                Code::UnreadableFile,
                format!("cannot read {}: {reason}", quote(path)),
            )
            .at(origin.place())
        };
        let mut problems: Vec<_> = sync::lock(&self.unreadable)
            .iter()
            .map(unreadable)
            .collect();
        if self.links.load(Relaxed) > FOLDER_LINKS {
            let message = format!(
                "more than the limit of {FOLDER_LINKS} links lead to folders; the rest are not followed"
            );
            problems.push(Diagnostic::new(Code::OverLimit, message));
        }
        problems
    }
}
