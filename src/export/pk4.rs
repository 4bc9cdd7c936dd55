//! Writes a `.pk4` archive, on all cores.
//!
//! Invariant: the bytes depend on the files' paths and contents alone, and not on their dates, the
//! system or the number of cores.

use std::io::{self, Write};
use std::path::Path;

use flate2::{Compress, Compression, FlushCompress};
use rawzip::path::EntryPath;
use rawzip::{CompressionMethod, DataDescriptorOutput, ZipArchive, ZipArchiveWriter};
use rayon::prelude::*;

use super::release::ReleaseFile;
use crate::diagnostic::quote;
use crate::files::Files;
use crate::names;

/// The comment by which an archive is known as ours.
const STAMP: &[u8] = b"Written by idmtr pack";
/// A large file is compressed in pieces of this size, each on its own core.
const PIECE_BYTES: usize = 1 << 20;
/// How far back deflate can refer.
const WINDOW_BYTES: usize = 32 << 10;
/// Files are read and compressed until they are this large together, and then written.
const BATCH_BYTES: u64 = 48 << 20;
/// The engines do not read ZIP64.
const MOST_ENTRIES: usize = u16::MAX as usize - 1;
const MOST_BYTES: u64 = i32::MAX as u64;

/// Why an archive cannot be written.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum PackError {
    /// The file at this game path cannot be read.
    #[error("cannot read {}: {}", quote(.0), .1)]
    Read(String, io::Error),
    /// Writing failed.
    #[error(transparent)]
    Write(#[from] io::Error),
    /// No engine could read it.
    #[error("the game reads archives of at most {MOST_ENTRIES} files and 2 GiB; split the mod")]
    TooLarge,
}

impl From<rawzip::Error> for PackError {
    fn from(error: rawzip::Error) -> Self {
        Self::Write(io::Error::other(error))
    }
}

/// Deflates the part of `bytes` from `start` on, so that it can follow the deflated bytes before
/// it.
fn deflate_piece(bytes: &[u8], start: usize) -> io::Result<Vec<u8>> {
    let end = bytes.len().min(start + PIECE_BYTES);
    let mut deflater = Compress::new(Compression::default(), false);
    if start > 0 {
        deflater.set_dictionary(&bytes[start - WINDOW_BYTES..start])?;
    }
    let flush = if end == bytes.len() {
        FlushCompress::Finish
    } else {
        FlushCompress::Sync
    };
    // No input grows by more than this.
    let length = end - start;
    let mut deflated = Vec::with_capacity(length + length / 4 + 64);
    deflater.compress_vec(&bytes[start..end], &mut deflated, flush)?;
    Ok(deflated)
}

/// A file as it goes into the archive.
struct Member {
    method: CompressionMethod,
    pieces: Vec<Vec<u8>>,
    descriptor: DataDescriptorOutput,
}

impl Member {
    fn of(files: &dyn Files, path: &str) -> Result<Self, PackError> {
        let unreadable = |error| PackError::Read(path.to_owned(), error);
        let file = files.read(path).map_err(unreadable)?;
        let bytes = file
            .ok_or_else(|| unreadable(io::ErrorKind::NotFound.into()))?
            .bytes;
        let starts = (0..bytes.len()).into_par_iter().step_by(PIECE_BYTES);
        let pieces = starts.map(|start| deflate_piece(&bytes, start));
        let pieces = pieces.collect::<io::Result<Vec<_>>>()?;
        let descriptor = DataDescriptorOutput::new(crc32fast::hash(&bytes), bytes.len() as u64);
        let (method, pieces) = if pieces.iter().map(Vec::len).sum::<usize>() < bytes.len() {
            (CompressionMethod::DEFLATE, pieces)
        } else {
            (CompressionMethod::STORE, vec![bytes])
        };
        Ok(Self {
            method,
            pieces,
            descriptor,
        })
    }

    fn write(
        self,
        archive: &mut ZipArchiveWriter<impl Write>,
        path: &str,
    ) -> Result<(), PackError> {
        // Only the first marks a name as UTF-8.
        let name = match names::to_bytes(path) {
            bytes if *bytes == *path.as_bytes() => EntryPath::conformant(path),
            bytes => EntryPath::verbatim(bytes),
        };
        let (mut entry, _) = archive
            .new_file(name)
            .compression_method(self.method)
            .start()?;
        for piece in &self.pieces {
            entry.write_all(piece)?;
        }
        entry.finish(self.descriptor)?;
        Ok(())
    }
}

/// Writes some of a game's files as an archive. `advance` is told the size of each file once it has
/// been compressed.
pub fn write_pk4(
    files: &dyn Files,
    wanted: &[ReleaseFile],
    out: impl Write,
    advance: impl Fn(u64) + Sync,
) -> Result<(), PackError> {
    if wanted.len() > MOST_ENTRIES {
        return Err(PackError::TooLarge);
    }
    let mut archive = ZipArchiveWriter::new(out);
    archive.set_comment(STAMP);
    let mut rest = wanted;
    while !rest.is_empty() {
        let mut bytes = 0;
        let overflow = rest.iter().position(|file| {
            bytes += file.size;
            bytes > BATCH_BYTES
        });
        let (batch, later) = rest.split_at(overflow.map_or(rest.len(), |at| at.max(1)));
        rest = later;

        let compress =
            |file: &ReleaseFile| Member::of(files, &file.path).inspect(|_| advance(file.size));
        let members: Vec<_> = batch.par_iter().with_max_len(1).map(compress).collect();
        for (file, member) in batch.iter().zip(members) {
            member?.write(&mut archive, &file.path)?;
        }
        if archive.stream_offset() > MOST_BYTES {
            return Err(PackError::TooLarge);
        }
    }
    archive.finish()?;
    Ok(())
}

/// Whether the file at a path on disk is an archive that [`write_pk4`] wrote.
pub fn is_own_pk4(path: &Path) -> bool {
    let comment = || -> Option<Vec<u8>> {
        let file = std::fs::File::open(path).ok()?;
        let mut buffer = vec![0; rawzip::RECOMMENDED_BUFFER_SIZE];
        let archive = ZipArchive::from_file(file, &mut buffer).ok()?;
        let mut comment = Vec::new();
        io::copy(&mut archive.comment(), &mut comment).ok()?;
        Some(comment)
    };
    path.is_file() && comment().is_some_and(|comment| comment == STAMP)
}
