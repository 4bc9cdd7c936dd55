//! The part of the lint `bad-image` that checks the game's own pictures which no checked material
//! leads to. The base's materials may, and so may a GUI, a model or a map.

use foldhash::{HashMap, HashSet};
use rayon::prelude::*;

use super::image_files::words_of;
use super::{GameSubject, hidden_file};
use crate::diagnostic::{Code, Diagnostic, Severity, quote};
use crate::dialect::{Dialect, FileRole};
use crate::files::stem;
use crate::image::{ImageError, stand_in_path};
use crate::library::{Library, MATERIALS_PER_TASK};
use crate::material::{CubeLayout, ImageRef, Material};

/// A finding about a whole file.
struct Fault<'a> {
    path: &'a str,
    finding: Diagnostic,
}

/// The name that an image has in a material: its path in lower case, without the extension.
fn image_name(path: &str) -> String {
    stem(path).to_ascii_lowercase()
}

/// Paths by the name of an image.
#[derive(Default)]
struct Pictures<'a> {
    /// Those that the engine reads.
    readable: HashMap<String, &'a str>,
    /// Those that it would read under that name, but for their format or a folder too many.
    misplaced: HashMap<String, &'a str>,
}

impl<'a> Pictures<'a> {
    fn new(paths: &[&'a str], dialect: Dialect) -> Self {
        let stand_ins = stand_in_path("", dialect);
        let mut pictures = Self::default();
        for &path in paths {
            let name = image_name(path);
            let is_stand_in = FileRole::CompressedImage.fits(path)
                && stand_ins
                    .as_ref()
                    .is_some_and(|it| name.starts_with(stem(it)));
            if !is_stand_in && !dialect.reads(FileRole::Image, path) {
                pictures.misplaced.insert(name, path);
                continue;
            }
            if FileRole::Image.fits(path)
                && let Some((_, rest)) = name.split_once('/')
            {
                pictures.misplaced.insert(rest.to_owned(), path);
            }
            pictures.readable.insert(name, path);
        }
        pictures
    }

    /// The first of these pictures that an image is made from. `names` are the words of its
    /// program.
    fn source_of(&self, image: &ImageRef, names: &[String], dialect: Dialect) -> Option<&'a str> {
        let find = |name: &str| self.readable.get(name).copied();
        let source = match image.cube {
            // A function of the program can choose another layout than the keyword's.
            Some(layout) if !layout.face_suffixes().is_empty() => names.iter().find_map(|name| {
                CubeLayout::all_face_suffixes().find_map(|suffix| find(&format!("{name}{suffix}")))
            }),
            _ => names.iter().find_map(|name| find(name)),
        };
        source.or_else(|| find(&image_name(&stand_in_path(&image.name, dialect)?)))
    }

    /// The warning for a picture that was meant to replace one of these names, and does not.
    fn misplaced_for(&self, library: &Library, names: &[String]) -> Option<Fault<'a>> {
        let mut entries = names.iter().map(|name| self.misplaced.get_key_value(name));
        let (name, &path) = entries.find_map(|entry| entry)?;
        if library.image_loader().probe_own(name).is_some() {
            return None;
        }
        let message = format!(
            "the game never reads {}, so it does not replace the image {}",
            quote(path),
            quote(name)
        );
        let hint = format!("save it as {}", quote(format!("{name}.tga")));
        let finding = Diagnostic::new(Code::UnreadFile, message).hint(hint);
        Some(Fault { path, finding })
    }

    /// What is found about those that a material's images are, or were meant to be, made from.
    fn faults_for(&self, subject: &GameSubject<'_>, material: &Material) -> Vec<Fault<'a>> {
        let library = subject.library;
        let mut faults = Vec::new();
        for image in material.images() {
            let names: Vec<_> = words_of(&image.name).map(image_name).collect();
            let Some(path) = self.source_of(image, &names, library.dialect()) else {
                faults.extend(self.misplaced_for(library, &names));
                continue;
            };
            for finding in subject.checker.probes.findings(library, image).iter() {
                // What the material lacks apart from this file is not this file's fault.
                if finding.code != Code::MissingImage {
                    let finding = finding.clone();
                    faults.push(Fault { path, finding });
                }
            }
        }
        for fault in &mut faults {
            fault.finding.material = Some(material.name.clone());
        }
        faults
    }
}

/// The finding about a file that no material names.
fn unnamed_file<'a>(library: &Library, path: &'a str) -> Option<Fault<'a>> {
    let error = match library.image_loader().probe_path(path) {
        Ok(file) => match library.check_whole(&file) {
            Ok(()) => {
                let finding = hidden_file::hidden_by_other_format(library, &file)?;
                return Some(Fault { path, finding });
            }
            Err(error) => error,
        },
        Err(ImageError::Missing { .. }) => return None,
        Err(error) => error,
    };
    let note = if FileRole::ConvertedImage.fits(path) {
        "the game makes it again if it has the source"
    } else {
        "no material names it"
    };
    let finding = Diagnostic::new(Code::BadImage, error.to_string())
        .with_severity(Severity::Warning)
        .note(note);
    Some(Fault { path, finding })
}

pub(super) fn check(subject: &mut GameSubject<'_>) {
    let library = subject.library;
    let probes = &subject.checker.probes;
    let is_converted = |path: &str| library.dialect().reads(FileRole::ConvertedImage, path);
    let is_picture = |path| {
        FileRole::Image.fits(path) || FileRole::CompressedImage.fits(path) || is_converted(path)
    };
    let paths = subject.paths.iter().map(String::as_str);
    let paths: Vec<_> = paths
        .filter(|&path| is_picture(path) && !probes.has_seen(path))
        .collect();
    if paths.is_empty() {
        return;
    }
    let pictures = Pictures::new(&paths, library.dialect());
    let mut faults: Vec<_> = subject
        .unchecked_materials()
        .par_iter()
        .with_min_len(MATERIALS_PER_TASK)
        .flat_map_iter(|material| pictures.faults_for(subject, material))
        .collect();

    let is_read = |path: &str| {
        library.dialect().reads(FileRole::Image, path)
            || is_converted(path)
            || pictures.readable.get(&image_name(path)) == Some(&path)
    };
    let unnamed = paths
        .into_par_iter()
        .filter(|path| is_read(path) && !probes.has_seen(path));
    faults.par_extend(unnamed.filter_map(|path| unnamed_file(library, path)));

    let mut reported = HashSet::default();
    for Fault { path, finding } in faults {
        if reported.insert(finding.identity().anywhere()) {
            subject.report(path, finding);
        }
    }
}
