//! The directory of a `.pk4` archive, which is a ZIP file.

use std::collections::BTreeSet;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, Weak};

use flate2::bufread::DeflateDecoder;
use rawzip::{CompressionMethod, ReaderAt, ZipArchive, ZipArchiveEntryWayfinder, ZipLocator};

use super::archive::{Directory, Member, Members, member_key, too_many_entries};
use super::read::read_limited;
use crate::diagnostic::{Code, Diagnostic, quote};
use crate::{limits, sync};

/// A header takes one small read, and a whole file a few large ones.
const SMALLEST_BUFFER: u64 = 4 << 10;
const LARGEST_BUFFER: u64 = 256 << 10;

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

/// Where a member is, and how it is packed.
struct Packing {
    at: ZipArchiveEntryWayfinder,
    method: CompressionMethod,
}

pub(super) struct Zip {
    zip: ZipArchive<Reopened>,
    members: Members,
    /// By each member's position.
    packings: Vec<Packing>,
    /// The members that were read whole and did not match their checksum. The engine uses them all
    /// the same.
    damaged: Mutex<BTreeSet<String>>,
}

impl Zip {
    pub fn read(path: &Path) -> io::Result<Self> {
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
        let mut packings = Vec::new();
        let mut entries = zip.entries(&mut buffer);
        while let Some(entry) = entries.next_entry().map_err(io::Error::other)? {
            if let Some(key) = member_key(entry.file_path().as_ref()) {
                let member = Member {
                    position: packings.len() as u64,
                    size: entry.uncompressed_size_hint(),
                    checksum: Some(entry.crc32()),
                };
                members.insert(key.into(), member);
                packings.push(Packing {
                    at: entry.wayfinder(),
                    method: entry.compression_method(),
                });
            }
            if packings.len() > limits::ARCHIVE_ENTRIES {
                return Err(too_many_entries());
            }
        }
        Ok(Self {
            zip,
            members,
            packings,
            damaged: Mutex::default(),
        })
    }
}

impl Directory for Zip {
    fn members(&self) -> &Members {
        &self.members
    }

    fn unpack(&self, key: &str, member: Member, length: u64) -> io::Result<Vec<u8>> {
        let _held = self.zip.get_ref().hold()?;
        let packing = &self.packings[member.position as usize];
        let entry = self.zip.get_entry(packing.at).map_err(io::Error::other)?;
        let capacity = length.clamp(SMALLEST_BUFFER, LARGEST_BUFFER) as usize;
        let packed = io::BufReader::with_capacity(capacity, entry.reader());
        let bytes = match packing.method {
            CompressionMethod::STORE => read_limited(packed, member.size, length),
            CompressionMethod::DEFLATE => {
                read_limited(DeflateDecoder::new(packed), member.size, length)
            }
            other => Err(io::Error::other(format!(
                "it is packed with {other}; the engine reads stored and deflated files"
            ))),
        }?;
        if length >= member.size && Some(crc32fast::hash(&bytes)) != member.checksum {
            sync::lock(&self.damaged).insert(key.to_owned());
        }
        Ok(bytes)
    }

    fn damage(&self) -> Vec<Diagnostic> {
        let damaged = sync::lock(&self.damaged);
        damaged.iter().map(|key| damaged_member(key)).collect()
    }
}

fn damaged_member(key: &str) -> Diagnostic {
    let message = format!("{} does not match its checksum", quote(key));
    Diagnostic::new(Code::DamagedArchive, message)
        .note("the game does not test that, and uses the damaged file")
        .hint("pack or download the archive again")
}
