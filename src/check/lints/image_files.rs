//! The lints about the files that images are made from: `bad-image`, `image-shrinks`,
//! `capital-folder` and `dds-only`.

use std::sync::{Arc, RwLock};

use super::{FileSubject, Lint, dds_format, hidden_file, other_images, stale_bimage};
use crate::diagnostic::{Code, Diagnostic, Origin, Span, SubjectKind, quote};
use crate::image::{ImageError, ImageFile};
use crate::library::Library;
use crate::material::{CubeLayout, ImageRef, Usage};
use crate::sync;

pub(super) static BAD_IMAGE: Lint = Lint::new(
    Code::BadImage,
    "The file is there, but the engine cannot load it: a PNG in Doom 3, a TGA with a palette, a \
     DDS of another format, a file that is cut short, or cube faces of different sizes. For a file \
     that no material names, it is a warning.",
    "demo/wall { diffusemap textures/photo.png }",
    "demo/wall { diffusemap textures/wall.tga }",
)
.on_game(other_images::check);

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
        "An image exists only in `dds/`, which Doom 3 does not read on its Ultra preset. For an \
         image in `lights/` it is a warning, since only the Low preset reads that.",
        "demo/wall { diffusemap textures/compressed }",
        "demo/wall { diffusemap textures/wall }",
    ),
];

/// The words of an image program, among which are the names of its files.
pub(super) fn words_of(program: &str) -> impl Iterator<Item = &str> {
    let words = program.split([' ', '(', ')', ',']);
    words.filter(|word| !word.is_empty())
}

/// The warning for a loose file below a folder with capitals.
fn capital_folder(origin: &Origin) -> Option<Diagnostic> {
    let (folder, _) = origin.path.rsplit_once('/')?;
    if origin.archived || !folder.contains(|c: char| c.is_ascii_uppercase()) {
        return None;
    }
    let message = format!("the folder {} has capitals", quote(folder));
    let warning = Diagnostic::new(Code::CapitalFolder, message)
        .note("on Linux the game does not find the files in it")
        .hint("rename it to lower case, or pack it into a .pk4");
    Some(warning)
}

fn check_folder(subject: &mut FileSubject<'_>) {
    if let Some(warning) = capital_folder(subject.file.source.origin()) {
        subject.report(Span::default(), warning);
    }
}

fn shrinks(file: &ImageFile) -> Option<Diagnostic> {
    if file.size == file.loaded_size {
        return None;
    }
    let message = format!(
        "{} is {}, and the game shrinks it to {}",
        quote(&file.origin.path),
        file.size,
        file.loaded_size
    );
    Some(Diagnostic::new(Code::ImageShrinks, message).hint("make each side a power of two"))
}

/// The findings about one use of a file of the game's own.
fn own_file(library: &Library, image: &ImageRef, file: &ImageFile) -> Vec<Diagnostic> {
    if let Err(error) = library.check_whole(file) {
        return vec![library.explain_image_error(&error)];
    }
    shrinks(file)
        .into_iter()
        .chain(capital_folder(&file.origin))
        .chain(library.dds_only(image, file))
        .chain(dds_format::check(library, image, file))
        .map(|finding| finding.about(SubjectKind::Image, &file.origin.path))
        .collect()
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
    texels: RwLock<foldhash::HashMap<ImageRef, u64>>,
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

    /// The texels of the files that an image is made from.
    pub fn texels(&self, library: &Library, image: &ImageRef) -> u64 {
        if let Some(&known) = sync::read(&self.texels).get(image) {
            return known;
        }
        let texels = library.image_texels(library.files(), image);
        sync::write(&self.texels).insert(image.clone(), texels);
        texels
    }

    /// Whether an image that has been probed leads to this file.
    pub fn has_seen(&self, path: &str) -> bool {
        sync::read(&self.seen).contains(&path.to_ascii_lowercase())
    }

    fn see(&self, path: &str) {
        sync::write(&self.seen).insert(path.to_ascii_lowercase());
    }

    fn see_result(&self, result: &Result<ImageFile, ImageError>) {
        match result {
            Ok(file) if file.origin.layer == 0 => self.see(&file.origin.path),
            Err(ImageError::Refused { path, .. }) => self.see(path),
            _ => {}
        }
    }

    fn probe(&self, library: &Library, image: &ImageRef) -> Vec<Diagnostic> {
        let results = library.image_loader().probe(image);
        let mut findings = Vec::new();
        for result in &results {
            self.see_result(result);
            match result {
                Err(error) => findings.push(library.explain_image_use(error, image)),
                Ok(file) if file.origin.layer == 0 => {
                    findings.extend(own_file(library, image, file));
                }
                // What a base game's own images do is not the mod's to fix.
                Ok(_) => {}
            }
        }
        let hidden = hidden_file::hidden_sources(library, image, &results);
        if let Some(warning) = hidden.or_else(|| stale_bimage::check(library, image)) {
            if let Some(hidden) = &warning.subject {
                self.see(&hidden.name);
            }
            findings.push(warning);
        }
        let is_source =
            |result: &Result<ImageFile, _>| matches!(result, Ok(it) if it.dds.is_none());
        if results.iter().all(is_source)
            && image.cube.is_none()
            && let Some(stand_in) = library.probe_stand_in(&image.name)
        {
            self.see_result(&stand_in);
            findings.extend(dds_format::beside_sources(library, image, &stand_in));
        }
        findings
    }
}
