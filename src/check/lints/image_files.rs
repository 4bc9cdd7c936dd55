//! The lints about the files that images are made from: `bad-image`, `image-shrinks`, `capital-folder` and `dds-only`.

use std::sync::{Arc, RwLock};

use rayon::prelude::*;

use super::{FileSubject, GameSubject, Lint, dds_format, hidden_file};
use crate::diagnostic::{Code, Diagnostic, Origin, Severity, Span, SubjectKind, quote};
use crate::dialect::{Dialect, FileRole};
use crate::files::stem;
use crate::image::{ImageError, ImageFile, stand_in_path};
use crate::library::Library;
use crate::material::{CubeLayout, ImageRef, Usage};
use crate::sync;

pub(super) static BAD_IMAGE: Lint = Lint::new(
    Code::BadImage,
    "The file is there, but the engine cannot load it: a PNG in Doom 3, a TGA with a palette, a DDS of another format, a file that is cut short, or cube faces of different sizes. For a file that no material names, it is a warning.",
    "demo/wall { diffusemap textures/photo.png }",
    "demo/wall { diffusemap textures/wall.tga }",
)
.on_game(check_other_files);

pub(super) static CAPITAL_FOLDER: Lint = Lint::new(
    Code::CapitalFolder,
    "On Linux the engine looks for loose files only in folders whose names are lower case.",
    "// The folder on disk is named Props.\ndemo/wall { diffusemap Props/crate }",
    "demo/wall { diffusemap textures/wall }",
)
.on_files(check_folder);

pub(super) static RELATED: [Lint; 2] = [
    Lint::new(
        Code::ImageShrinks,
        "A side that is not a power of two is rounded down as the image loads, which blurs it.",
        "demo/wall { diffusemap textures/size_24x16 }",
        "demo/wall { diffusemap textures/wall }",
    ),
    Lint::new(
        Code::DdsOnly,
        "An image exists only in `dds/`, which Doom 3 does not read on its Ultra preset. For an image in `lights/` it is a warning, since only the Low preset reads that.",
        "demo/wall { diffusemap textures/compressed }",
        "demo/wall { diffusemap textures/wall }",
    ),
];

/// The warning for a loose file below a folder with capitals.
fn capital_folder(origin: &Origin) -> Option<Diagnostic> {
    let (folder, _) = origin.path.rsplit_once('/')?;
    (!origin.archived && folder.contains(|c: char| c.is_ascii_uppercase())).then(|| {
        Diagnostic::new(
            Code::CapitalFolder,
            format!("the folder {} has capitals", quote(folder)),
        )
        .note("on Linux the game does not find the files in it")
        .hint("rename it to lower case, or pack it into a .pk4")
    })
}

fn check_folder(subject: &mut FileSubject<'_>) {
    if let Some(warning) = capital_folder(subject.file.source.origin()) {
        subject.report(Span::default(), warning);
    }
}

fn shrinks(file: &ImageFile) -> Option<Diagnostic> {
    (file.size != file.loaded_size).then(|| {
        let ImageFile {
            size, loaded_size, ..
        } = file;
        let path = quote(&file.origin.path);
        let message = format!("{path} is {size}, and the game shrinks it to {loaded_size}");
        Diagnostic::new(Code::ImageShrinks, message).hint("make each side a power of two")
    })
}

/// All that decides what is found about an image.
#[derive(PartialEq, Eq, Hash)]
struct ImageUse {
    name: Box<str>,
    cube: Option<CubeLayout>,
    usage: Usage,
}

/// What has been found out about each image, without a place.
#[derive(Default)]
pub(in crate::check) struct Probes {
    findings: RwLock<foldhash::HashMap<ImageUse, Arc<[Diagnostic]>>>,
    /// The game's own files that those images lead to, in lower case.
    seen: RwLock<foldhash::HashSet<String>>,
}

impl Probes {
    pub fn findings(&self, library: &Library, image: &ImageRef) -> Arc<[Diagnostic]> {
        let key = ImageUse {
            name: image.name.clone(),
            cube: image.cube,
            usage: image.usage,
        };
        if let Some(known) = sync::read(&self.findings).get(&key) {
            return Arc::clone(known);
        }
        let findings: Arc<[_]> = self.probe(library, image).into();
        sync::write(&self.findings).insert(key, Arc::clone(&findings));
        findings
    }

    fn see(&self, result: &Result<ImageFile, ImageError>) {
        let path = match result {
            Ok(file) if file.origin.layer == 0 => &file.origin.path,
            Err(ImageError::Refused { path, .. }) => path,
            _ => return,
        };
        sync::write(&self.seen).insert(path.to_ascii_lowercase());
    }

    fn probe(&self, library: &Library, image: &ImageRef) -> Vec<Diagnostic> {
        let loader = library.image_loader();
        let results = loader.probe(image);
        let mut findings = Vec::new();
        for result in &results {
            self.see(result);
            match result {
                Err(error) => findings.push(library.explain_image_use(error, image)),
                Ok(file) if file.origin.layer == 0 => {
                    findings.extend(own_file(library, image, file))
                }
                // What a base game's own images do is not the mod's to fix.
                Ok(_) => {}
            }
        }
        if let Some(warning) = hidden_file::hidden_sources(library, image, &results) {
            sync::write(&self.seen).extend(
                warning
                    .subject
                    .iter()
                    .map(|own| own.name.to_ascii_lowercase()),
            );
            findings.push(warning);
        }
        let has_sources = results
            .iter()
            .all(|result| result.as_ref().is_ok_and(|file| file.dds.is_none()));
        if has_sources
            && image.cube.is_none()
            && let Some(stand_in) = library.probe_stand_in(&image.name)
        {
            self.see(&stand_in);
            findings.extend(dds_format::beside_sources(library, image, &stand_in));
        }
        findings
    }
}

fn own_file(library: &Library, image: &ImageRef, file: &ImageFile) -> Vec<Diagnostic> {
    if let Err(error) = library.check_whole(file) {
        return vec![library.explain_image_error(&error)];
    }
    let warnings = [
        shrinks(file),
        capital_folder(&file.origin),
        library.dds_only(image, file),
    ];
    let warnings = warnings
        .into_iter()
        .flatten()
        .chain(dds_format::check(library, image, file));
    warnings
        .map(|finding| finding.about(SubjectKind::Image, &file.origin.path))
        .collect()
}

/// The findings about a file that no material names. A GUI, a model or a map still may.
fn unnamed_file(library: &Library, path: &str) -> Option<Diagnostic> {
    let loader = library.image_loader();
    let error = match loader.probe_path(path) {
        Ok(file) => match library.check_whole(&file) {
            Ok(()) => return hidden_file::hidden_by_other_format(library, &file),
            Err(error) => error,
        },
        Err(ImageError::Missing { .. }) => return None,
        Err(error) => error,
    };
    Some(
        Diagnostic::new(Code::BadImage, error.to_string())
            .with_severity(Severity::Warning)
            .note("no material names it"),
    )
}

/// The game's own pictures that no checked material leads to.
struct OtherFiles<'a> {
    /// Those that the engine reads, by their path in lower case without its extension.
    readable: foldhash::HashMap<String, &'a String>,
    /// Those that it would read under that name, but for their format or a folder too many.
    misplaced: foldhash::HashMap<String, &'a String>,
}

impl<'a> OtherFiles<'a> {
    fn of(paths: impl Iterator<Item = &'a String>, dialect: Dialect) -> Self {
        let mut others = Self {
            readable: Default::default(),
            misplaced: Default::default(),
        };
        for path in paths {
            let name = stem(path).to_ascii_lowercase();
            let is_stand_in =
                stand_in_path("", dialect).is_some_and(|empty| name.starts_with(stem(&empty)));
            if dialect.reads(FileRole::Image, path)
                || (FileRole::CompressedImage.fits(path) && is_stand_in)
            {
                if let Some((_, rest)) = name.split_once('/').filter(|_| FileRole::Image.fits(path))
                {
                    others.misplaced.insert(rest.to_owned(), path);
                }
                others.readable.insert(name, path);
            } else if FileRole::Image.fits(path) || FileRole::CompressedImage.fits(path) {
                others.misplaced.insert(name, path);
            }
        }
        others
    }

    /// What is found about those of the files that an image of a material is, or was meant to be, made from.
    fn findings(
        &self,
        subject: &GameSubject<'_>,
        image: &ImageRef,
    ) -> Vec<(&'a String, Diagnostic)> {
        let library = subject.library;
        let mut names: Vec<_> = image
            .name
            .split([' ', '(', ')', ','])
            .map(|name| stem(name).to_ascii_lowercase())
            .collect();
        let misplaced = names
            .iter()
            .find_map(|name| Some((name.clone(), *self.misplaced.get(name)?)));
        if image.cube.is_some() {
            let faces = [
                "px", "nx", "py", "ny", "pz", "nz", "forward", "back", "left", "right", "up",
                "down",
            ];
            names = names
                .iter()
                .flat_map(|name| faces.map(|face| format!("{name}_{face}")))
                .collect();
        }
        names.extend(
            stand_in_path(&image.name, library.dialect())
                .map(|path| stem(&path).to_ascii_lowercase()),
        );
        if let Some(&path) = names.iter().find_map(|name| self.readable.get(name)) {
            // What the material lacks apart from this file is not this file's fault.
            let findings = subject.checker.probes.findings(library, image);
            let findings = findings
                .iter()
                .filter(|finding| finding.code != Code::MissingImage);
            return findings.map(|finding| (path, finding.clone())).collect();
        }
        let Some((name, path)) =
            misplaced.filter(|(name, _)| library.image_loader().probe_own(name).is_none())
        else {
            return Vec::new();
        };
        let message = format!(
            "the game never reads {}, so it does not replace the image {}",
            quote(path),
            quote(&name)
        );
        vec![(
            path,
            Diagnostic::new(Code::UnreadFile, message)
                .hint(format!("save it as {}", quote(name + ".tga"))),
        )]
    }
}

/// Checks the game's own image files that the checked materials do not lead to. The base's materials may.
fn check_other_files(subject: &mut GameSubject<'_>) {
    let library = subject.library;
    let is_new = |path: &&String| {
        !sync::read(&subject.checker.probes.seen).contains(&path.to_ascii_lowercase())
    };
    let is_picture =
        |path: &&String| FileRole::Image.fits(path) || FileRole::CompressedImage.fits(path);
    let pictures: Vec<_> = subject
        .paths
        .iter()
        .filter(is_picture)
        .filter(is_new)
        .collect();
    if pictures.is_empty() {
        return;
    }
    let others = OtherFiles::of(pictures.iter().copied(), library.dialect());
    let materials = subject.unchecked_materials();
    let in_materials = materials
        .par_iter()
        .with_min_len(64)
        .flat_map_iter(|material| {
            let findings = material
                .images()
                .flat_map(|image| others.findings(subject, image));
            findings.map(|(path, finding)| (path, finding.of(&material.name)))
        });
    let mut findings: Vec<_> = in_materials.collect();
    let is_read = |path: &&String| {
        library.dialect().reads(FileRole::Image, path)
            || others.readable.get(&stem(path).to_ascii_lowercase()) == Some(path)
    };
    let unnamed = pictures.into_par_iter().filter(is_read).filter(is_new);
    findings.par_extend(unnamed.filter_map(|path| Some((path, unnamed_file(library, path)?))));
    let mut seen = foldhash::HashSet::default();
    for (path, finding) in findings {
        if seen.insert(finding.identity().anywhere()) {
            subject.report(path, finding);
        }
    }
}
