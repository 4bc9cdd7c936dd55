//! One `.pk4` archive. No handle stays open, so that other programs can replace the file.

use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::ops::Bound;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, RwLock, Weak};

use flate2::bufread::DeflateDecoder;
use rawzip::{CompressionMethod, ReaderAt, ZipArchive, ZipArchiveEntryWayfinder, ZipLocator};

use super::listing::{Listed, entries_below};
use super::read::read_limited;
use super::{Entry, File, Files, OpenError, key, real_path};
use crate::diagnostic::{Code, Diagnostic, Origin, quote};
use crate::{limits, names, sync};

/// A header takes one small read, and a whole file a few large ones.
const SMALLEST_BUFFER: u64 = 4 << 10;
const LARGEST_BUFFER: u64 = 256 << 10;

#[derive(Clone, Copy)]
struct Member {
    at: ZipArchiveEntryWayfinder,
    method: CompressionMethod,
    size: u64,
    checksum: u32,
}

impl Member {
    fn has_contents_of(&self, other: &Self) -> bool {
        self.size == other.size && self.checksum == other.checksum
    }
}

/// By key.
type Members = BTreeMap<Arc<str>, Member>;

/// Reads through a handle that is open only while someone holds it.
struct Reopened {
    path: PathBuf,
    handle: Mutex<Weak<rawzip::FileReader>>,
}

impl Reopened {
    fn hold(&self) -> io::Result<Arc<rawzip::FileReader>> {
        let mut handle = sync::lock(&self.handle);
        if let Some(open) = handle.upgrade() {
            return Ok(open);
        }
        let open = Arc::new(rawzip::FileReader::from(std::fs::File::open(&self.path)?));
        *handle = Arc::downgrade(&open);
        Ok(open)
    }
}

impl ReaderAt for Reopened {
    fn read_at(&self, buffer: &mut [u8], offset: u64) -> io::Result<usize> {
        self.hold()?.read_at(buffer, offset)
    }
}

struct Directory {
    zip: ZipArchive<Reopened>,
    members: Members,
    /// The members that were read whole and did not match their checksum. The engine uses them all
    /// the same.
    damaged: Mutex<BTreeSet<String>>,
}

impl Directory {
    fn read(path: &Path) -> io::Result<Self> {
        let reader = Reopened {
            path: path.to_owned(),
            handle: Mutex::default(),
        };
        let _held = reader.hold()?;
        let mut buffer = vec![0; rawzip::RECOMMENDED_BUFFER_SIZE];
        let zip = ZipLocator::new()
            .locate_in_reader(reader, &mut buffer, path.metadata()?.len())
            .map_err(|(_, error)| io::Error::other(format!("it is not a ZIP archive ({error})")))?;
        let mut members = Members::new();
        let mut entries = zip.entries(&mut buffer);
        while let Some(entry) = entries.next_entry().map_err(io::Error::other)? {
            if let Some(key) = key(&names::from_bytes(entry.file_path().as_ref()))
                && !key.ends_with('/')
            {
                let member = Member {
                    at: entry.wayfinder(),
                    method: entry.compression_method(),
                    size: entry.uncompressed_size_hint(),
                    checksum: entry.crc32(),
                };
                members.insert(key.into(), member);
            }
            if members.len() > limits::ARCHIVE_ENTRIES {
                let message = format!("it has more than {} entries", limits::ARCHIVE_ENTRIES);
                return Err(io::Error::other(message));
            }
        }
        Ok(Self {
            zip,
            members,
            damaged: Mutex::default(),
        })
    }

    fn unpack(&self, member: Member, length: u64) -> io::Result<Vec<u8>> {
        let _held = self.zip.get_ref().hold()?;
        let entry = self.zip.get_entry(member.at).map_err(io::Error::other)?;
        let capacity = length.clamp(SMALLEST_BUFFER, LARGEST_BUFFER) as usize;
        let packed = io::BufReader::with_capacity(capacity, entry.reader());
        match member.method {
            CompressionMethod::STORE => read_limited(packed, member.size, length),
            CompressionMethod::DEFLATE => {
                read_limited(DeflateDecoder::new(packed), member.size, length)
            }
            other => Err(io::Error::other(format!(
                "it is packed with {other}; the engine reads stored and deflated files"
            ))),
        }
    }
}

/// An archive that cannot be read has no members.
fn members(directory: &io::Result<Directory>) -> &Members {
    static NONE: Members = Members::new();
    directory.as_ref().map_or(&NONE, |read| &read.members)
}

fn damaged_member(key: &str) -> Diagnostic {
    let message = format!("{} does not match its checksum", quote(key));
    Diagnostic::new(Code::DamagedArchive, message)
        .note("the game does not test that, and uses the damaged file")
        .hint("pack or download the archive again")
}

fn unopened(error: &io::Error) -> Diagnostic {
    // The game may be allowed to read what this user is not.
    if error.raw_os_error().is_some() {
        let message = format!("cannot read this archive: {error}");
        return Diagnostic::new(Code::UnreadableFile, message);
    }
    let message = format!("cannot open this archive: {error}");
    Diagnostic::new(Code::SkippedArchive, message).note("the game skips it without a message")
}

/// A `.pk4` archive.
pub struct Archive {
    path: PathBuf,
    /// The path as a watcher reports it.
    absolute: PathBuf,
    directory: RwLock<io::Result<Directory>>,
}

impl Archive {
    /// Reads an archive's directory.
    pub fn open(path: impl AsRef<Path>) -> Result<Self, OpenError> {
        let path = path.as_ref();
        let directory = Directory::read(path).map_err(|cause| OpenError {
            path: path.to_owned(),
            cause,
        })?;
        Ok(Self::new(path, Ok(directory)))
    }

    /// Like [`open`](Self::open), but a damaged archive is empty and has a problem to report.
    pub(super) fn open_or_empty(path: &Path) -> Self {
        Self::new(path, Directory::read(path))
    }

    fn new(path: &Path, directory: io::Result<Directory>) -> Self {
        Self {
            path: path.to_owned(),
            absolute: real_path(path),
            directory: RwLock::new(directory),
        }
    }

    pub(super) fn path(&self) -> &Path {
        &self.path
    }

    /// The archive itself, as the origin of a finding.
    pub(super) fn origin(&self) -> Origin {
        let name = self.path.file_name().unwrap_or_default();
        Origin::on_disk(name.to_string_lossy(), &self.path)
    }

    pub(super) fn holds(&self, key: &str) -> bool {
        members(&sync::read(&self.directory)).contains_key(key)
    }

    /// The key of every file in the archive, sorted.
    pub(super) fn keys(&self) -> Vec<Arc<str>> {
        let directory = sync::read(&self.directory);
        members(&directory).keys().cloned().collect()
    }

    /// Reads the directory again, and returns the paths that were added, removed or changed.
    pub(super) fn reopen(&self) -> Vec<String> {
        let mut directory = sync::write(&self.directory);
        let old_directory = std::mem::replace(&mut *directory, Directory::read(&self.path));
        let old = members(&old_directory);
        let new = members(&directory);
        let has_changed = |key: &&Arc<str>| match (old.get(*key), new.get(*key)) {
            (Some(old), Some(new)) => !old.has_contents_of(new),
            _ => true,
        };
        let changed = old.keys().chain(new.keys()).filter(has_changed);
        changed.map(|key| key.to_string()).collect()
    }
}

impl Files for Archive {
    fn read(&self, path: &str) -> io::Result<Option<File>> {
        self.read_start(path, u64::MAX)
    }

    fn read_start(&self, path: &str, length: u64) -> io::Result<Option<File>> {
        let directory = sync::read(&self.directory);
        let (Ok(directory), Some(key)) = (&*directory, key(path)) else {
            return Ok(None);
        };
        let Some(&member) = directory.members.get(key.as_str()) else {
            return Ok(None);
        };
        let bytes = directory.unpack(member, length)?;
        if length >= member.size && crc32fast::hash(&bytes) != member.checksum {
            sync::lock(&directory.damaged).insert(key.clone());
        }
        let origin = Origin {
            archived: true,
            ..Origin::on_disk(key, &self.path)
        };
        Ok(Some(File {
            origin,
            bytes,
            size: member.size,
        }))
    }

    fn list(&self, folder: &str) -> Vec<Entry> {
        let Some(folder) = key(folder) else {
            return Vec::new();
        };
        let directory = sync::read(&self.directory);
        let from_folder = (Bound::Included(folder.as_str()), Bound::Unbounded);
        let members = members(&directory).range::<str, _>(from_folder);
        entries_below(&folder, members.map(|(key, _)| Listed::key(key)))
    }

    fn own_paths(&self) -> Vec<String> {
        self.keys().iter().map(|key| key.to_string()).collect()
    }

    fn roots(&self) -> Vec<PathBuf> {
        vec![self.absolute.clone()]
    }

    fn refresh(&self, changed: &[PathBuf]) -> Vec<String> {
        if changed.iter().any(|path| self.absolute.starts_with(path)) {
            self.reopen()
        } else {
            Vec::new()
        }
    }

    fn problems(&self) -> Vec<Diagnostic> {
        let place = |problem: Diagnostic| problem.at(self.origin().place());
        match &*sync::read(&self.directory) {
            Ok(directory) => {
                let damaged = sync::lock(&directory.damaged);
                let problems = damaged.iter().map(|key| damaged_member(key));
                problems.map(place).collect()
            }
            Err(error) => vec![place(unopened(error))],
        }
    }
}
