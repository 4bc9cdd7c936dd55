//! Materials in forms that other programs read: the dump, the unevaluated IR as JSON, glTF, plain
//! Doom 3 text, and a mod's release as a `.pk4`.
//!
//! Invariant: the paths of exported files are made of letters, digits, `_` and `-`, whatever a game
//! calls its materials, so they cannot lead outside the folder that they are written to.

mod describe;
mod gltf;
mod gltf_geometry;
mod gltf_material;
mod gltf_pbr;
mod gltf_stages;
mod gltf_texels;
mod json;
mod mtr;
mod object;
mod particles;
mod pk4;
mod release;

use std::io;

pub use describe::{dump, dump_skin};
pub use gltf::{gltf, write_gltf};
pub use json::{SCHEMA_VERSION, json, write_json};
pub use mtr::{mtr, write_mtr};
pub use particles::dump_particle;
pub use pk4::{PackError, is_own_pk4, write_pk4};
pub use release::{Checked, LeftOut, Release, ReleaseFile};

use crate::diagnostic::Diagnostic;

/// Where an export's files go as they are made, so that it holds no more than one material's in
/// memory.
pub trait Destination {
    /// Starts a file at a relative path that has not been used yet.
    fn create(&mut self, path: &str, bytes: &[u8]) -> io::Result<()>;

    /// Adds to the end of a file that has been started.
    fn append(&mut self, path: &str, bytes: &[u8]) -> io::Result<()>;
}

/// A whole export in memory, which suits a few materials.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Export {
    /// Each file's relative path and bytes.
    pub files: Vec<(String, Vec<u8>)>,
    /// What is wrong with the materials, and what could not be carried over.
    pub diagnostics: Vec<Diagnostic>,
}

impl Export {
    fn gather(write: impl FnOnce(&mut Self) -> io::Result<Vec<Diagnostic>>) -> Self {
        let mut export = Self::default();
        // Writing to memory does not fail.
        export.diagnostics = write(&mut export).unwrap_or_default();
        export
    }
}

impl Destination for Export {
    fn create(&mut self, path: &str, bytes: &[u8]) -> io::Result<()> {
        self.files.push((path.to_owned(), bytes.to_vec()));
        Ok(())
    }

    fn append(&mut self, path: &str, bytes: &[u8]) -> io::Result<()> {
        let found = self.files.iter_mut().find(|(known, _)| known == path);
        let (_, file) = found.ok_or(io::ErrorKind::NotFound)?;
        file.extend_from_slice(bytes);
        Ok(())
    }
}

/// A file's name without its extension, which is like `name`, safe on every system, and has no
/// `--`.
fn safe_stem(name: &str) -> String {
    const LONGEST_STEM: usize = 120;
    /// Windows keeps some names up to this length for devices.
    const LONGEST_DEVICE: usize = 4;
    let words: Vec<_> = name
        .split(|c: char| !c.is_ascii_alphanumeric() && c != '-')
        .filter(|word| !word.is_empty())
        .collect();
    let mut stem = words.join("_").to_ascii_lowercase().replace("--", "__");
    stem.truncate(LONGEST_STEM);
    if stem.len() <= LONGEST_DEVICE {
        stem.push('_');
    }
    stem
}

/// Names an export's files and passes them on. After a failure it passes on no more, and
/// [`check`](Self::check) tells.
struct Output<'a> {
    destination: &'a mut dyn Destination,
    diagnostics: Vec<Diagnostic>,
    /// How often each name has been asked for.
    uses: foldhash::HashMap<String, usize>,
    failure: Option<io::Error>,
}

impl<'a> Output<'a> {
    fn new(destination: &'a mut dyn Destination) -> Self {
        Self {
            destination,
            diagnostics: Vec::new(),
            uses: foldhash::HashMap::default(),
            failure: None,
        }
    }

    /// Adds a file under a safe name like `name` that no other has, and returns its path.
    fn add(&mut self, folder: &str, name: &str, extension: &str, bytes: &[u8]) -> String {
        let stem = safe_stem(name);
        let mut path = format!("{folder}{stem}.{extension}");
        let uses = self.uses.entry(path.clone()).or_default();
        *uses += 1;
        if *uses > 1 {
            path = format!("{folder}{stem}--{uses}.{extension}");
        }
        if self.failure.is_none() {
            self.failure = self.destination.create(&path, bytes).err();
        }
        path
    }

    fn append(&mut self, path: &str, text: &str) -> io::Result<()> {
        self.check()?;
        self.destination.append(path, text.as_bytes())
    }

    fn check(&mut self) -> io::Result<()> {
        match self.failure.take() {
            Some(failure) => Err(failure),
            None => Ok(()),
        }
    }
}
