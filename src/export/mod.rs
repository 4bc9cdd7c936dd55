//! Materials in forms that other programs read: the dump, the unevaluated IR as JSON, and glTF.
//!
//! Invariant: the paths of exported files are made of letters, digits, `_` and `-`, whatever a game calls
//! its materials, so they cannot lead outside the folder that they are written to.

mod describe;
mod gltf;
mod gltf_material;
mod json;

pub use describe::{dump, dump_skin};
pub use gltf::gltf;
pub use json::{SCHEMA_VERSION, json};

use crate::diagnostic::Diagnostic;

/// The files of an export, not yet written.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Export {
    /// Each file's relative path and bytes.
    pub files: Vec<(String, Vec<u8>)>,
    /// What is wrong with the materials, and what could not be carried over.
    pub diagnostics: Vec<Diagnostic>,
    /// How often each name has been asked for.
    uses: foldhash::HashMap<String, usize>,
}

impl Export {
    /// Adds a file under a safe name like `name` that no other has, and returns its path.
    fn add(&mut self, folder: &str, name: &str, extension: &str, bytes: Vec<u8>) -> String {
        let words: Vec<_> =
            name.split(|c: char| !c.is_ascii_alphanumeric() && c != '-').filter(|word| !word.is_empty()).collect();
        let mut stem = words.join("_").to_ascii_lowercase().replace("--", "__");
        stem.truncate(120);
        // Windows keeps some short names for devices.
        if stem.len() <= 4 {
            stem.push('_');
        }
        // No stem holds `--`, so a numbered name is no other file's.
        let uses = self.uses.entry(format!("{folder}{stem}.{extension}")).or_default();
        *uses += 1;
        let path = if *uses == 1 {
            format!("{folder}{stem}.{extension}")
        } else {
            format!("{folder}{stem}--{uses}.{extension}")
        };
        self.files.push((path.clone(), bytes));
        path
    }
}
