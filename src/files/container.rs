//! The table of a BFG `.resources` container, whose files lie in it uncompressed.
//!
//! Invariant: opening one reads only its header and its table, and no number in them sizes an
//! allocation before it has been checked.

use std::fs::File;
use std::io::{self, BufReader, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use super::archive::{Directory, Member, Members, member_key, too_many_entries};
use super::read::read_limited;
use crate::diagnostic::{Code, Diagnostic, quote_some};
use crate::limits;

const MAGIC: [u8; 4] = [0xd0, 0x00, 0x00, 0x0d];

pub(super) struct Container {
    path: PathBuf,
    /// Its length when the table was read.
    length: u64,
    /// Each member's position is its offset.
    members: Members,
}

fn four_bytes(reader: &mut impl Read) -> io::Result<[u8; 4]> {
    let mut bytes = [0; 4];
    reader.read_exact(&mut bytes)?;
    Ok(bytes)
}

fn number(reader: &mut impl Read) -> io::Result<u64> {
    Ok(u32::from_be_bytes(four_bytes(reader)?).into())
}

/// Words the error for data that has ended too soon.
fn if_ended(message: &'static str) -> impl Fn(io::Error) -> io::Error {
    move |error| match error.kind() {
        io::ErrorKind::UnexpectedEof => io::Error::other(message),
        _ => error,
    }
}

/// Reads the header, and returns a reader of the table alone.
fn find_table(mut file: File, file_length: u64) -> io::Result<impl Read> {
    if four_bytes(&mut file)? != MAGIC {
        return Err(io::Error::other("it does not start like a container"));
    }
    let offset = number(&mut file)?;
    let length = number(&mut file)?;
    if offset + length > file_length {
        return Err(io::Error::other("it ends before the end of its table"));
    }
    if length > limits::FILE_BYTES {
        return Err(super::too_large(limits::FILE_BYTES));
    }
    file.seek(SeekFrom::Start(offset))?;
    Ok(BufReader::new(file.take(length)))
}

fn read_table(mut table: impl Read) -> io::Result<Members> {
    let count = number(&mut table)?;
    if count > limits::ARCHIVE_ENTRIES as u64 {
        return Err(too_many_entries());
    }
    let mut members = Members::new();
    let mut name = Vec::new();
    for _ in 0..count {
        // This is the one little-endian number.
        let name_length = u32::from_le_bytes(four_bytes(&mut table)?);
        let wanted = u64::from(name_length).min(limits::NAME_BYTES as u64 + 1);
        name.clear();
        if table.by_ref().take(wanted).read_to_end(&mut name)? > limits::NAME_BYTES {
            let message = format!(
                "a name is longer than the limit of {} bytes",
                limits::NAME_BYTES
            );
            return Err(io::Error::other(message));
        }
        let member = Member {
            position: number(&mut table)?,
            size: number(&mut table)?,
            checksum: None,
        };
        if let Some(key) = member_key(&name) {
            members.insert(key.into(), member);
        }
    }
    Ok(members)
}

impl Container {
    pub fn read(path: &Path) -> io::Result<Self> {
        let file = File::open(path)?;
        let length = file.metadata()?.len();
        let table = find_table(file, length).map_err(if_ended("it ends within its header"))?;
        let members = read_table(table).map_err(if_ended("its table ends within an entry"))?;
        let container = Self {
            path: path.to_owned(),
            length,
            members,
        };
        container.check_overlap()?;
        Ok(container)
    }

    /// Entries may name the same bytes, so a small container could hold files of any total length.
    fn check_overlap(&self) -> io::Result<()> {
        let whole = self
            .members
            .values()
            .filter(|&&member| self.holds_whole(member));
        if whole.map(|member| member.size).sum::<u64>() > self.length + limits::CONTAINER_OVERLAP {
            return Err(io::Error::other(format!(
                "its files overlap by more than the limit of {} MiB",
                limits::CONTAINER_OVERLAP >> 20
            )));
        }
        Ok(())
    }

    fn holds_whole(&self, member: Member) -> bool {
        member.position + member.size <= self.length
    }

    fn past_the_end(&self) -> io::Error {
        io::Error::other(format!(
            "it reaches past the end of {}",
            self.path.display()
        ))
    }
}

impl Directory for Container {
    fn members(&self) -> &Members {
        &self.members
    }

    fn unpack(&self, _: &str, member: Member, length: u64) -> io::Result<Vec<u8>> {
        if !self.holds_whole(member) {
            return Err(self.past_the_end());
        }
        let mut file = File::open(&self.path)?;
        file.seek(SeekFrom::Start(member.position))?;
        let bytes = read_limited(file, member.size, length)?;
        if (bytes.len() as u64) < member.size.min(length) {
            return Err(self.past_the_end());
        }
        Ok(bytes)
    }

    fn damage(&self) -> Vec<Diagnostic> {
        let members = self.members.iter();
        let cut = members.filter(|&(_, &member)| !self.holds_whole(member));
        let cut: Vec<_> = cut.map(|(key, _)| &**key).collect();
        if cut.is_empty() {
            return Vec::new();
        }
        let message = format!(
            "this container ends before the end of {}",
            quote_some(cut.iter())
        );
        vec![Diagnostic::new(Code::DamagedArchive, message).hint("pack or download it again")]
    }
}
