//! Finds the game's own images, models and declarations that nothing names.
//!
//! Invariant: whatever is in doubt is used. A file is used if its name stands anywhere at all, be
//! it in a comment or in a declaration that is itself unused.

use foldhash::HashSet;
use rayon::prelude::*;

use super::aliases::image_names;
use super::mentions::Searcher;
use super::{UseGraph, path_key};
use crate::check::stock::{is_in_stock_folder, is_loaded_by_convention};
use crate::diagnostic::{Code, Diagnostic, Place, Subject, SubjectKind, byte_size, quote};
use crate::dialect::{DeclarationKind, FileKind, FileRole};
use crate::files;
use crate::image::stand_in_path;

/// A file or a declaration that nothing names.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Unused {
    /// What it is. A file goes by its game path, as it is stored.
    pub subject: Subject,
    /// Whether it is a whole file.
    pub is_file: bool,
    /// The file, or the name of the declaration.
    pub place: Place,
    /// Its size.
    pub bytes: u64,
}

impl Unused {
    /// The warning for it.
    pub fn finding(&self) -> Diagnostic {
        let Subject { kind, name } = &self.subject;
        let code = if self.is_file {
            Code::UnusedFile
        } else {
            Code::UnusedDeclaration
        };
        let size = byte_size(self.bytes);
        let message = format!("nothing uses the {kind} {} ({size})", quote(name));
        Diagnostic::new(code, message)
            .about(*kind, name)
            .at(self.place.clone())
    }
}

/// Something that no parsed reference leads to, and the names that a mention of it could have.
struct Candidate {
    unused: Unused,
    names: Vec<String>,
}

/// A name with accents as editors on Windows write it, where the engine finds the file by that.
fn in_latin_1(name: &str) -> Option<String> {
    if name.is_ascii() {
        return None;
    }
    let bytes: Option<Vec<_>> = name.chars().map(|it| u8::try_from(it).ok()).collect();
    Some(crate::names::from_bytes(&bytes?).into_owned())
}

impl UseGraph<'_> {
    /// The unused files, sorted by path, and then the unused declarations. Where the game
    /// `lacks_base`, what lies in the base's folders may replace a part of it, and counts as used.
    ///
    /// The answer is safe only for a graph that [reaches](super::Reach) everything. Fails if a file
    /// cannot be read, since that may name anything.
    pub fn unused(&self, lacks_base: bool) -> Result<Vec<Unused>, Box<Diagnostic>> {
        let problems = self.library.problems();
        let faults = self.digests.iter().filter(|it| it.unparsed.is_none());
        let mut faults = faults.flat_map(|digest| &digest.faults).chain(&problems);
        let is_unread = |it: &&Diagnostic| {
            it.is_error()
                && matches!(
                    it.code,
                    Code::UnreadableFile | Code::OverLimit | Code::BadMap
                )
        };
        if let Some(unread) = faults.find(is_unread) {
            return Err(Box::new(unread.clone()));
        }

        let named: HashSet<_> = self.references().map(|it| &it.target).collect();
        let mut candidates = self.unnamed_files(&named);
        candidates.extend(self.unnamed_declarations(&named));
        let dialect = self.library.dialect();
        candidates.retain(|candidate| {
            !candidate.names.iter().any(|name| {
                is_loaded_by_convention(name) || (lacks_base && is_in_stock_folder(name, dialect))
            })
        });

        let owners = candidates.iter().enumerate();
        let owners: Vec<_> = owners
            .flat_map(|(index, it)| vec![index; it.names.len()])
            .collect();
        let names = candidates.iter().flat_map(|candidate| &candidate.names);
        let mut is_mentioned = vec![false; candidates.len()];
        for found in self.search(&Searcher::new(names.map(String::as_str))) {
            let mut found = found?;
            for hit in &found.hits {
                let owner = owners[hit.name];
                is_mentioned[owner] |= candidates[owner].unused.is_file;
            }
            self.keep_unparsed(&mut found);
            for hit in &found.hits {
                is_mentioned[owners[hit.name]] = true;
            }
        }
        let left = candidates
            .into_iter()
            .zip(is_mentioned)
            .filter(|(_, it)| !it);
        Ok(left.map(|(candidate, _)| candidate.unused).collect())
    }

    /// Whether a base has a file that the engine would take for one of these images.
    fn base_has_image(&self, names: &[String]) -> bool {
        let dialect = self.library.dialect();
        names.iter().any(|name| {
            let sources = FileRole::Image.extensions(dialect);
            let sources = sources.map(|extension| format!("{name}.{extension}"));
            let mut paths = sources.chain(stand_in_path(name, dialect));
            paths.any(|path| self.base_has(&path))
        })
    }

    fn base_has(&self, path: &str) -> bool {
        let copies = self.library.files().read_all(path, 0);
        copies.iter().any(|file| file.origin.layer > 0)
    }

    fn unnamed_files(&self, named: &HashSet<&Subject>) -> Vec<Candidate> {
        let stems: HashSet<_> = named.iter().map(|it| files::stem(&it.name)).collect();
        let is_named =
            |name: &String| stems.contains(name.as_str()) || stems.contains(files::stem(name));
        let candidate = |path: &String| {
            let (kind, mut names) = match FileKind::of(path)?.role {
                FileRole::Image | FileRole::CompressedImage => {
                    (SubjectKind::Image, image_names(path))
                }
                FileRole::Model => {
                    let name = files::stem(&path_key(path)).to_owned();
                    (SubjectKind::Model, vec![name])
                }
                _ => return None,
            };
            let respelled: Vec<_> = names.iter().filter_map(|name| in_latin_1(name)).collect();
            names.extend(respelled);
            // Launchers show the pictures that lie directly in a mod's folder.
            if !path.contains('/') || names.iter().any(is_named) {
                return None;
            }
            let file = self.library.files().read_start(path, 0).ok()??;
            let is_override = file.origin.layer > 0
                || self.base_has(path)
                || (kind == SubjectKind::Image && self.base_has_image(&names));
            let unused = Unused {
                subject: Subject::new(kind, &file.origin.path),
                is_file: true,
                place: file.origin.place(),
                bytes: file.size,
            };
            (!is_override).then_some(Candidate { unused, names })
        };
        self.paths.par_iter().filter_map(candidate).collect()
    }

    fn unnamed_declarations(&self, named: &HashSet<&Subject>) -> Vec<Candidate> {
        let index = self.library.index();
        let mut candidates = Vec::new();
        for file in index.files() {
            let origin = file.source.origin();
            // A file that hides one of the base's holds what the game's own code asks for.
            if origin.layer > 0 || self.base_has(&origin.path) {
                continue;
            }
            for found in file.indexed().filter(|&found| index.is_winner(found)) {
                // The game's code and its console make entities by name.
                let kind = SubjectKind::of_declaration(found.kind());
                let Some(kind) = kind.filter(|&kind| kind != SubjectKind::Class) else {
                    continue;
                };
                let subject = Subject::new(kind, found.name());
                let is_skin = found.kind() == DeclarationKind::Material
                    && named.contains(&Subject::new(SubjectKind::Skin, found.name()));
                if named.contains(&subject) || is_skin {
                    continue;
                }
                let others = self.library.definitions(found.kind(), found.name());
                if others.iter().all(|other| other.source.origin().layer == 0) {
                    let declaration = found.declaration();
                    let unused = Unused {
                        subject,
                        is_file: false,
                        place: file.source.at(declaration.name.span),
                        bytes: declaration.span().range().len() as u64,
                    };
                    let names = vec![found.name().to_owned()];
                    candidates.push(Candidate { unused, names });
                }
            }
        }
        candidates
    }
}
