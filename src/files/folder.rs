//! Loose files, found without regard to ASCII case on every platform. An exact match is preferred.

use std::io;
use std::path::{Component, Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, RwLock};

use foldhash::HashMap;

use super::{Entry, File, Files, clean, links, read_limited};
use crate::diagnostic::{Code, Diagnostic, Origin};
use crate::limits::FOLDER_LINKS;
use crate::sync;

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
}

/// Whether joining `part` to a path descends exactly one level on this platform.
fn is_plain(part: &str) -> bool {
    let mut components = Path::new(part).components();
    matches!((components.next(), components.next()), (Some(Component::Normal(_)), None))
}

impl Folder {
    pub fn open(root: &Path) -> io::Result<Self> {
        std::fs::read_dir(root)?;
        let (listings, links) = Default::default();
        Ok(Self { root: root.to_owned(), absolute: dunce::canonicalize(root)?, listings, links })
    }

    pub fn root(&self) -> &Path {
        &self.root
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
            let mut listing = Listing::default();
            for entry in std::fs::read_dir(self.absolute.join(folder)).into_iter().flatten().flatten() {
                let (Ok(name), Ok(kind)) = (entry.file_name().into_string(), entry.file_type()) else { continue };
                let is_folder = kind.is_dir() || (kind.is_symlink() && entry.path().is_dir());
                if is_folder && kind.is_symlink() && !self.follows(&entry.path()) {
                    continue;
                }
                listing.entry(name.to_ascii_lowercase()).or_default().push(Entry { name, is_folder });
            }
            listing.values_mut().for_each(|entries| entries.sort());
            Arc::new(listing)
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
                let separator = if parent.is_empty() { "" } else { "/" };
                let fitting = entries.iter().filter(|entry| entry.is_folder == is_folder);
                next.extend(fitting.map(|entry| format!("{parent}{separator}{}", entry.name)));
            }
            found = next;
        }
        found
    }
}

/// The components of a path, or `None` if one of them could leave the root.
fn split(path: &str) -> Option<Vec<&str>> {
    path.split('/').filter(|part| !matches!(*part, "" | ".")).map(|part| is_plain(part).then_some(part)).collect()
}

impl Files for Folder {
    fn read(&self, path: &str) -> io::Result<Option<File>> {
        self.read_start(path, u64::MAX)
    }

    fn read_start(&self, path: &str, length: u64) -> io::Result<Option<File>> {
        let Some(path) = clean(path) else { return Ok(None) };
        let Some(parts) = split(&path) else { return Ok(None) };
        // Opening a pipe or a device could block for ever, so only plain files count.
        let plain = |path: String| {
            let disk = path.split('/').fold(self.root.clone(), |disk, part| disk.join(part));
            let own = disk.symlink_metadata().ok()?;
            let is_link = own.is_symlink();
            let metadata = if is_link { disk.metadata().ok()? } else { own };
            metadata.is_file().then_some((path, disk, metadata.len(), is_link))
        };
        // Where the system ignores case, only a listing tells how a name is stored. On Windows it also keeps a game from
        // naming a device such as `con`, a stream such as `a:b`, or a short name.
        let exact = if cfg!(any(windows, target_os = "macos")) { None } else { plain(parts.join("/")) };
        let found = exact.or_else(|| self.spellings(&parts, false).into_iter().find_map(plain));
        let Some((path, disk, size, is_link)) = found else { return Ok(None) };
        let bytes = match links::admit(&self.absolute, &disk, is_link).and_then(|()| std::fs::File::open(&disk)) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(None),
            file => read_limited(file?, size, length)?,
        };
        Ok(Some(File { origin: Origin { path, disk: Some(disk), archived: false, layer: 0 }, bytes, size }))
    }

    fn list(&self, folder: &str) -> Vec<Entry> {
        let Some(folder) = clean(folder) else { return Vec::new() };
        let spellings = split(&folder).map(|parts| self.spellings(&parts, true)).unwrap_or_default();
        spellings
            .iter()
            .flat_map(|folder| self.listing(folder).values().flatten().cloned().collect::<Vec<_>>())
            .collect()
    }

    fn roots(&self) -> Vec<PathBuf> {
        vec![self.absolute.clone()]
    }

    fn refresh(&self, changed: &[PathBuf]) -> Vec<String> {
        sync::write(&self.listings).clear();
        self.links.store(0, Relaxed);
        let relative = |path: &PathBuf| match path.strip_prefix(&self.absolute) {
            Ok(below) => clean(below.to_str()?),
            Err(_) => self.absolute.starts_with(path).then(String::new),
        };
        changed.iter().filter_map(relative).collect()
    }

    fn problems(&self) -> Vec<Diagnostic> {
        let message =
            || format!("more than the limit of {FOLDER_LINKS} links lead to folders; the rest are not followed");
        Vec::from_iter((self.links.load(Relaxed) > FOLDER_LINKS).then(|| Diagnostic::new(Code::OverLimit, message())))
    }
}
