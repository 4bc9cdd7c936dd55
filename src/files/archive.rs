//! One `.pk4` archive. No handle stays open, so that other programs can replace the file.

use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::RwLock;

use rawzip::{CompressionMethod, ReaderAt, ZipArchive, ZipArchiveEntryWayfinder, ZipLocator};

use super::{Entry, File, Files, OpenError, entries_below, key, read_limited};
use crate::diagnostic::{Code, Diagnostic, Origin};
use crate::{limits, sync};

#[derive(Clone, Copy)]
struct Member {
    at: ZipArchiveEntryWayfinder,
    method: CompressionMethod,
    size: u64,
    checksum: u32,
}

/// Reads through a handle that is opened for each use.
struct Reopened(PathBuf);

impl ReaderAt for Reopened {
    fn read_at(&self, buffer: &mut [u8], offset: u64) -> io::Result<usize> {
        rawzip::FileReader::from(std::fs::File::open(&self.0)?).read_at(buffer, offset)
    }
}

struct Directory {
    zip: ZipArchive<Reopened>,
    members: BTreeMap<String, Member>,
}

impl Directory {
    fn read(path: &Path) -> io::Result<Self> {
        let mut buffer = vec![0; rawzip::RECOMMENDED_BUFFER_SIZE];
        let zip = ZipLocator::new()
            .locate_in_reader(Reopened(path.to_owned()), &mut buffer, path.metadata()?.len())
            .map_err(|(_, error)| io::Error::other(format!("it is not a ZIP archive ({error})")))?;
        let mut members = BTreeMap::new();
        let mut entries = zip.entries(&mut buffer);
        while let Some(entry) = entries.next_entry().map_err(io::Error::other)? {
            let name = key(&String::from_utf8_lossy(entry.file_path().as_ref()));
            if let Some(name) = name.filter(|name| !name.ends_with('/')) {
                let (method, size) = (entry.compression_method(), entry.uncompressed_size_hint());
                members.insert(name, Member { at: entry.wayfinder(), method, size, checksum: entry.crc32() });
            }
            if members.len() > limits::ARCHIVE_ENTRIES {
                return Err(io::Error::other(format!("it has more than {} entries", limits::ARCHIVE_ENTRIES)));
            }
        }
        Ok(Self { zip, members })
    }

    fn unpack(&self, member: Member, length: u64) -> io::Result<Vec<u8>> {
        let entry = self.zip.get_entry(member.at).map_err(io::Error::other)?;
        let packed = io::BufReader::with_capacity(length.clamp(1 << 12, 1 << 18) as usize, entry.reader());
        match member.method {
            CompressionMethod::STORE => read_limited(packed, member.size, length),
            CompressionMethod::DEFLATE => {
                read_limited(flate2::bufread::DeflateDecoder::new(packed), member.size, length)
            }
            other => {
                Err(io::Error::other(format!("it is packed with {other}; the engine reads stored and deflated files")))
            }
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
        let directory = Directory::read(path).map_err(|cause| OpenError { path: path.to_owned(), cause })?;
        Ok(Self::with(path, Ok(directory)))
    }

    /// Like [`open`](Self::open), but a damaged archive is empty and has a problem to report.
    pub(super) fn open_or_empty(path: &Path) -> Self {
        Self::with(path, Directory::read(path))
    }

    fn with(path: &Path, directory: io::Result<Directory>) -> Self {
        let absolute = dunce::canonicalize(path).unwrap_or_else(|_| path.to_owned());
        Self { path: path.to_owned(), absolute, directory: RwLock::new(directory) }
    }

    pub(super) fn path(&self) -> &Path {
        &self.path
    }

    /// Whether a marker file makes the engine leave the archive out of its search.
    pub(super) fn is_left_out(&self) -> bool {
        let marked = |directory: &Directory| {
            ["binary.conf", "addon.conf"].iter().any(|name| directory.members.contains_key(*name))
        };
        sync::read(&self.directory).as_ref().is_ok_and(marked)
    }

    /// The path of every file in the archive.
    pub(super) fn paths(&self) -> Vec<String> {
        sync::read(&self.directory).iter().flat_map(|directory| directory.members.keys().cloned()).collect()
    }

    /// Reads the directory again, and returns the paths that were added, removed or changed.
    pub(super) fn reopen(&self) -> Vec<String> {
        let mut directory = sync::write(&self.directory);
        let old = std::mem::replace(&mut *directory, Directory::read(&self.path));
        let none = BTreeMap::new();
        let [old, new] = [&old, &*directory].map(|directory| directory.as_ref().map_or(&none, |found| &found.members));
        let contents = |members: &BTreeMap<String, Member>, path: &str| members.get(path).map(|m| (m.size, m.checksum));
        old.keys().chain(new.keys()).filter(|path| contents(old, path) != contents(new, path)).cloned().collect()
    }
}

impl Files for Archive {
    fn read(&self, path: &str) -> io::Result<Option<File>> {
        self.read_start(path, u64::MAX)
    }

    fn read_start(&self, path: &str, length: u64) -> io::Result<Option<File>> {
        let directory = sync::read(&self.directory);
        let (Ok(directory), Some(path)) = (&*directory, key(path)) else { return Ok(None) };
        let Some(&member) = directory.members.get(&path) else { return Ok(None) };
        let bytes = directory.unpack(member, length)?;
        Ok(Some(File {
            origin: Origin { path, disk: Some(self.path.clone()), archived: true, layer: 0 },
            bytes,
            size: member.size,
        }))
    }

    fn list(&self, folder: &str) -> Vec<Entry> {
        let directory = sync::read(&self.directory);
        let (Ok(directory), Some(folder)) = (&*directory, key(folder)) else { return Vec::new() };
        entries_below(
            &folder,
            directory.members.range(folder.clone()..).map(|(path, _)| (path.as_str(), path.as_str())),
        )
    }

    fn roots(&self) -> Vec<PathBuf> {
        vec![self.absolute.clone()]
    }

    fn refresh(&self, changed: &[PathBuf]) -> Vec<String> {
        if changed.iter().any(|path| self.absolute.starts_with(path)) { self.reopen() } else { Vec::new() }
    }

    fn problems(&self) -> Vec<Diagnostic> {
        let Err(error) = &*sync::read(&self.directory) else { return Vec::new() };
        let name = self.path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let origin = Origin { path: name, disk: Some(self.path.clone()), ..Origin::default() };
        let problem = Diagnostic::new(Code::SkippedArchive, format!("cannot open this archive: {error}"))
            .at(crate::diagnostic::Source::new(origin, []).at(Default::default()))
            .note("the game skips it without a word");
        vec![problem]
    }
}
