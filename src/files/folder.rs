//! Loose files, found without regard to ASCII case on every platform. An exact match is preferred.

use std::collections::BTreeMap;
use std::path::{Component, Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex, RwLock};
use std::{fs, io};

use foldhash::HashMap;

use super::read::read_limited;
use super::{Entry, File, Files, clean, components, join, links, real_path};
use crate::diagnostic::{Code, Diagnostic, Origin, quote};
use crate::dialect::{ASSET_FOLDERS, DeclarationFolder, FileKind};
use crate::limits::FOLDER_LINKS;
use crate::{names, sync};

/// Where the system ignores case, only a listing tells how a name is stored. On Windows a listing
/// also keeps a game from naming a device such as `con`, a stream such as `a:b`, or a short name.
const NEEDS_LISTING: bool = cfg!(any(windows, target_os = "macos"));

#[derive(Default)]
struct Listing {
    /// A folder's entries by lower-cased name.
    entries: HashMap<String, Vec<Entry>>,
    /// Whether it has all that the folder holds.
    is_complete: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum EntryKind {
    File,
    Folder,
}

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

#[cfg(unix)]
fn stored_name(name: &str) -> std::ffi::OsString {
    std::os::unix::ffi::OsStringExt::from_vec(names::to_bytes(name).into_owned())
}

#[cfg(not(unix))]
fn stored_name(name: &str) -> &str {
    name
}

/// Whether a game would open a file or folder of this name.
fn concerns_game(name: &str) -> bool {
    // Emacs marks an open file with a link that leads nowhere.
    if name.starts_with(".#") {
        return false;
    }
    let of_declarations = DeclarationFolder::ALL.iter().map(|folder| folder.name);
    let mut folders = of_declarations.chain(ASSET_FOLDERS.iter().copied());
    FileKind::of(name).is_some() || folders.any(|known| known.eq_ignore_ascii_case(name))
}

/// Whether joining `part` to a path descends exactly one level on this platform.
fn is_plain(part: &str) -> bool {
    let mut components = Path::new(part).components();
    matches!(components.next(), Some(Component::Normal(_))) && components.next().is_none()
}

/// The components of a clean path, or `None` if one of them could leave the root.
fn split(path: &str) -> Option<Vec<&str>> {
    components(path)
        .map(|part| is_plain(part).then_some(part))
        .collect()
}

impl Folder {
    pub fn open(root: &Path) -> io::Result<Self> {
        fs::read_dir(root)?;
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
        disk.extend(components(path).map(stored_name));
        disk
    }

    /// Where a file is on disk, given its path in any case.
    pub fn find_on_disk(&self, path: &str) -> Option<PathBuf> {
        let spellings = self.spellings(&split(path)?, EntryKind::File);
        Some(self.on_disk(spellings.first()?))
    }

    fn note_unreadable(&self, path: &str, reason: impl ToString) {
        sync::lock(&self.unreadable).insert(path.to_owned(), reason.to_string());
    }

    /// Notes the folder that keeps a path from being reached: the deepest one on the way that can
    /// still be seen.
    fn note_closed_folder(&self, path: &str, error: &io::Error) {
        let mut folders = path.rmatch_indices('/').map(|(end, _)| &path[..end]);
        let closed = folders.find(|folder| self.on_disk(folder).exists());
        self.note_unreadable(closed.unwrap_or_default(), error);
    }

    /// Whether a link to a folder is followed. Links among a few folders can make very many paths,
    /// so they are counted.
    fn follows(&self, link: &Path) -> bool {
        self.links.fetch_add(1, Relaxed) < FOLDER_LINKS && !links::leads_back(link)
    }

    /// What an entry is, or `None` if it is left out of its listing.
    fn classify(
        &self,
        entry: &fs::DirEntry,
        folder: &str,
        name: &str,
    ) -> io::Result<Option<EntryKind>> {
        let own = entry.file_type()?;
        let target = if own.is_symlink() {
            entry.path().metadata()?.file_type()
        } else {
            own
        };
        if target.is_file() {
            return Ok(Some(EntryKind::File));
        }
        if target.is_dir() {
            let is_entered = !own.is_symlink() || self.follows(&entry.path());
            return Ok(is_entered.then_some(EntryKind::Folder));
        }
        // Opening a pipe or a device could block for ever.
        if FileKind::of(name).is_some() {
            self.note_unreadable(&join(folder, name), "it is not a plain file");
        }
        Ok(None)
    }

    fn read_listing(&self, folder: &str) -> io::Result<Listing> {
        let mut entries = HashMap::<_, Vec<_>>::default();
        let mut is_complete = true;
        for entry in fs::read_dir(self.on_disk(folder))? {
            let entry = entry?;
            let name = names::from_bytes(entry.file_name().as_encoded_bytes()).into_owned();
            match self.classify(&entry, folder, &name) {
                Ok(Some(kind)) => {
                    let spellings = entries.entry(name.to_ascii_lowercase()).or_default();
                    let is_folder = kind == EntryKind::Folder;
                    spellings.push(Entry { name, is_folder });
                }
                Err(error) if concerns_game(&name) => {
                    let reason = format!("it is a link that cannot be followed: {error}");
                    self.note_unreadable(&join(folder, &name), reason);
                }
                Ok(None) | Err(_) => is_complete = false,
            }
        }
        for spellings in entries.values_mut() {
            spellings.sort();
        }
        Ok(Listing {
            entries,
            is_complete,
        })
    }

    fn read_listing_or_note(&self, folder: &str) -> Listing {
        match self.read_listing(folder) {
            Ok(listing) => return listing,
            // A folder that is gone was deleted a moment ago, and a refresh will follow.
            Err(error) if error.kind() == io::ErrorKind::NotFound => {}
            Err(error) => self.note_unreadable(folder, error),
        }
        Listing::default()
    }

    fn listing(&self, folder: &str) -> Arc<Listing> {
        if let Some(listing) = sync::read(&self.listings).get(folder) {
            return Arc::clone(listing);
        }
        // Listing under the lock keeps a concurrent refresh from being overwritten by older news.
        let mut listings = sync::write(&self.listings);
        let listing = listings
            .entry(folder.to_owned())
            .or_insert_with(|| Arc::new(self.read_listing_or_note(folder)));
        Arc::clone(listing)
    }

    /// Whether the listings so far show that one of a file's folders does not exist. That is how
    /// most misses end, and it costs no call to the system.
    fn lacks_folder_of(&self, parts: &[&str]) -> bool {
        let Some((_, folders)) = parts.split_last() else {
            return false;
        };
        let listings = sync::read(&self.listings);
        let mut parent = String::new();
        for folder in folders {
            let Some(listing) = listings.get(&parent) else {
                return false;
            };
            let spellings = listing.entries.get(&folder.to_ascii_lowercase());
            match spellings.map(Vec::as_slice) {
                // A system that ignores case may fold more letters than those of ASCII.
                None => return listing.is_complete && folder.is_ascii(),
                Some([only]) => parent = join(&parent, &only.name),
                Some(_) => return false,
            }
        }
        false
    }

    /// Every stored spelling of a path, the best first.
    fn spellings(&self, parts: &[&str], wanted: EntryKind) -> Vec<String> {
        let mut found = vec![String::new()];
        for (position, part) in parts.iter().enumerate() {
            let is_folder = wanted == EntryKind::Folder || position + 1 < parts.len();
            let lower = part.to_ascii_lowercase();
            let mut next = Vec::new();
            for parent in &found {
                let listing = self.listing(parent);
                let Some(entries) = listing.entries.get(&lower) else {
                    continue;
                };
                let fitting = entries.iter().filter(|entry| entry.is_folder == is_folder);
                let exact = fitting.clone().filter(|entry| entry.name == *part);
                let others = fitting.filter(|entry| entry.name != *part);
                next.extend(exact.chain(others).map(|entry| join(parent, &entry.name)));
            }
            found = next;
        }
        found
    }

    /// The same for a path as a caller gives it.
    fn spellings_of(&self, path: &str, wanted: EntryKind) -> Vec<String> {
        match clean(path).as_deref().and_then(split) {
            Some(parts) => self.spellings(&parts, wanted),
            None => Vec::new(),
        }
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
        let own_type = own.file_type();
        let target = if own_type.is_symlink() {
            disk.metadata()
        } else {
            Ok(own)
        };
        let size = match target {
            Ok(target) if target.is_file() => target.len(),
            _ => return Ok(None),
        };
        let admitted = links::admit(&self.absolute, &disk, own_type);
        let bytes = match admitted.and_then(|()| fs::File::open(&disk)) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(None),
            opened => read_limited(opened?, size, length)?,
        };
        Ok(Some(File {
            origin: Origin::on_disk(path, disk),
            bytes,
            size,
        }))
    }

    /// The game path that stands for an absolute one: `""` for a folder above the root.
    fn game_path(&self, absolute: &Path) -> Option<String> {
        match absolute.strip_prefix(&self.absolute) {
            Ok(below) => clean(&names::from_bytes(below.as_os_str().as_encoded_bytes())),
            Err(_) => self.absolute.starts_with(absolute).then(String::new),
        }
    }
}

impl Files for Folder {
    fn read(&self, path: &str) -> io::Result<Option<File>> {
        self.read_start(path, u64::MAX)
    }

    fn read_start(&self, path: &str, length: u64) -> io::Result<Option<File>> {
        let path = clean(path);
        let Some(parts) = path.as_deref().and_then(split) else {
            return Ok(None);
        };
        if self.lacks_folder_of(&parts) {
            return Ok(None);
        }
        if !NEEDS_LISTING && let Some(file) = self.read_stored(parts.join("/"), length)? {
            return Ok(Some(file));
        }
        for spelling in self.spellings(&parts, EntryKind::File) {
            if let Some(file) = self.read_stored(spelling, length)? {
                return Ok(Some(file));
            }
        }
        Ok(None)
    }

    fn read_all(&self, path: &str, length: u64) -> Vec<File> {
        self.spellings_of(path, EntryKind::File)
            .into_iter()
            .filter_map(|spelling| self.read_stored(spelling, length).ok().flatten())
            .collect()
    }

    fn list(&self, folder: &str) -> Vec<Entry> {
        let mut entries = Vec::new();
        for spelling in self.spellings_of(folder, EntryKind::Folder) {
            entries.extend(self.listing(&spelling).entries.values().flatten().cloned());
        }
        entries
    }

    fn roots(&self) -> Vec<PathBuf> {
        vec![self.absolute.clone()]
    }

    fn refresh(&self, changed: &[PathBuf]) -> Vec<String> {
        sync::write(&self.listings).clear();
        self.links.store(0, Relaxed);
        sync::lock(&self.unreadable).clear();
        let paths = changed.iter().filter_map(|path| self.game_path(path));
        paths.collect()
    }

    fn problems(&self) -> Vec<Diagnostic> {
        let mut problems = Vec::new();
        for (path, reason) in &*sync::lock(&self.unreadable) {
            let message = format!("cannot read {}: {reason}", quote(path));
            let place = Origin::on_disk(path, self.on_disk(path)).place();
            problems.push(Diagnostic::new(Code::UnreadableFile, message).at(place));
        }
        if self.links.load(Relaxed) > FOLDER_LINKS {
            let message = format!(
                "more than the limit of {FOLDER_LINKS} links lead to folders; the rest are not \
                 followed"
            );
            problems.push(Diagnostic::new(Code::OverLimit, message));
        }
        problems
    }
}
