//! One `.pk4` archive. No handle stays open, so that other programs can replace the file.

use std::collections::{BTreeMap, BTreeSet};
use std::io;
use std::ops::Bound;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, RwLock, Weak};

use rawzip::{CompressionMethod, ReaderAt, ZipArchive, ZipArchiveEntryWayfinder, ZipLocator};

use super::{Entry, File, Files, OpenError, entries_below, key, read_limited, real_path};
use crate::diagnostic::{Code, Diagnostic, Origin, quote};
use crate::{limits, names, sync};

#[derive(Clone, Copy)]
struct Member {
    at: ZipArchiveEntryWayfinder,
    method: CompressionMethod,
    size: u64,
    checksum: u32,
}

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
    members: BTreeMap<Arc<str>, Member>,
    /// The members that were read whole and did not match their checksum. The engine uses them all the same.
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
        let mut members = BTreeMap::new();
        let mut entries = zip.entries(&mut buffer);
        while let Some(entry) = entries.next_entry().map_err(io::Error::other)? {
            let name = key(&names::from_bytes(entry.file_path().as_ref()));
            if let Some(name) = name.filter(|name| !name.ends_with('/')) {
                let (method, size) = (entry.compression_method(), entry.uncompressed_size_hint());
                members.insert(
                    name.into(),
                    Member {
                        at: entry.wayfinder(),
                        method,
                        size,
                        checksum: entry.crc32(),
                    },
                );
            }
            if members.len() > limits::ARCHIVE_ENTRIES {
                return Err(io::Error::other(format!(
                    "it has more than {} entries",
                    limits::ARCHIVE_ENTRIES
                )));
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
        let packed =
            io::BufReader::with_capacity(length.clamp(1 << 12, 1 << 18) as usize, entry.reader());
        match member.method {
            CompressionMethod::STORE => read_limited(packed, member.size, length),
            CompressionMethod::DEFLATE => read_limited(
                flate2::bufread::DeflateDecoder::new(packed),
                member.size,
                length,
            ),
            other => Err(io::Error::other(format!(
                "it is packed with {other}; the engine reads stored and deflated files"
            ))),
        }
    }
}

/// A `.pk4` archive.
pub struct Archive {
    path: PathBuf,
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
        Ok(Self::with(path, Ok(directory)))
    }

    /// Like [`open`](Self::open), but a damaged archive is empty and has a problem to report.
    pub(super) fn open_or_empty(path: &Path) -> Self {
        Self::with(path, Directory::read(path))
    }

    fn with(path: &Path, directory: io::Result<Directory>) -> Self {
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
        let name = self.path.file_name().unwrap_or_default().to_string_lossy();
        Origin {
            disk: Some(self.path.clone()),
            ..Origin::named(name)
        }
    }

    pub(super) fn holds(&self, key: &str) -> bool {
        sync::read(&self.directory)
            .as_ref()
            .is_ok_and(|directory| directory.members.contains_key(key))
    }

    /// The path of every file in the archive, sorted.
    pub(super) fn paths(&self) -> Vec<Arc<str>> {
        sync::read(&self.directory)
            .iter()
            .flat_map(|directory| directory.members.keys().cloned())
            .collect()
    }

    /// Reads the directory again, and returns the paths that were added, removed or changed.
    pub(super) fn reopen(&self) -> Vec<String> {
        let mut directory = sync::write(&self.directory);
        let old = std::mem::replace(&mut *directory, Directory::read(&self.path));
        let none = BTreeMap::new();
        let [old, new] = [&old, &*directory]
            .map(|directory| directory.as_ref().map_or(&none, |found| &found.members));
        let contents = |members: &BTreeMap<Arc<str>, Member>, path: &str| {
            members.get(path).map(|m| (m.size, m.checksum))
        };
        let changed = old
            .keys()
            .chain(new.keys())
            .filter(|path| contents(old, path) != contents(new, path));
        changed.map(|path| path.to_string()).collect()
    }
}

impl Files for Archive {
    fn read(&self, path: &str) -> io::Result<Option<File>> {
        self.read_start(path, u64::MAX)
    }

    fn read_start(&self, path: &str, length: u64) -> io::Result<Option<File>> {
        let directory = sync::read(&self.directory);
        let (Ok(directory), Some(path)) = (&*directory, key(path)) else {
            return Ok(None);
        };
        let Some(&member) = directory.members.get(&*path) else {
            return Ok(None);
        };
        let bytes = directory.unpack(member, length)?;
        if length >= member.size && crc32fast::hash(&bytes) != member.checksum {
            sync::lock(&directory.damaged).insert(path.clone());
        }
        Ok(Some(File {
            origin: Origin {
                path,
                disk: Some(self.path.clone()),
                archived: true,
                layer: 0,
            },
            bytes,
            size: member.size,
        }))
    }

    fn list(&self, folder: &str) -> Vec<Entry> {
        let directory = sync::read(&self.directory);
        let (Ok(directory), Some(folder)) = (&*directory, key(folder)) else {
            return Vec::new();
        };
        let from_folder = directory
            .members
            .range::<str, _>((Bound::Included(&*folder), Bound::Unbounded));
        entries_below(&folder, from_folder.map(|(path, _)| (&**path, &**path)))
    }

    fn own_paths(&self) -> Vec<String> {
        self.paths().iter().map(|path| path.to_string()).collect()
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
        let damage = |path: &String| {
            Diagnostic::new(
                Code::DamagedArchive,
                format!("{} does not match its checksum", quote(path)),
            )
            .note("the game does not test that, and uses the damaged file")
            .hint("pack or download the archive again")
        };
        let problems = match &*sync::read(&self.directory) {
            Ok(directory) => sync::lock(&directory.damaged).iter().map(damage).collect(),
            // The game may be allowed to read what this user is not.
            Err(error) if error.raw_os_error().is_some() => {
                vec![Diagnostic::new(
                    Code::UnreadableFile,
                    format!("cannot read this archive: {error}"),
                )]
            }
            Err(error) => vec![
                Diagnostic::new(
                    Code::SkippedArchive,
                    format!("cannot open this archive: {error}"),
                )
                .note("the game skips it without a message"),
            ],
        };
        problems
            .into_iter()
            .map(|problem| problem.at(self.origin().place()))
            .collect()
    }
}
