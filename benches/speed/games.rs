//! The inputs: games of several sizes and shapes.

use std::io::Write;
use std::path::{Path, PathBuf};

use idmtr::files::builtin;
use idmtr::{Files, image::Image};

use crate::repeated;

/// The one material file of [`fresh_mod`].
pub const PROBE_FILE: &str = "materials/probe.mtr";

pub fn scratch(name: &str) -> PathBuf {
    Path::new(env!("CARGO_TARGET_TMPDIR")).join(name)
}

fn emptied(name: &str) -> PathBuf {
    let root = scratch(name);
    if root.exists() {
        std::fs::remove_dir_all(&root).unwrap();
    }
    root
}

pub fn write(root: &Path, path: &str, bytes: impl AsRef<[u8]>) {
    std::fs::create_dir_all(root.join(path).parent().unwrap()).unwrap();
    std::fs::write(root.join(path), bytes).unwrap();
}

/// The gallery's materials without their comments, named for the copy of this number.
pub fn materials(copy: usize) -> String {
    const FILES: [&str; 2] = [
        include_str!("../../materials/gallery_surfaces.mtr"),
        include_str!("../../materials/gallery_effects.mtr"),
    ];
    let mut text = String::new();
    for line in FILES.iter().flat_map(|file| file.lines()) {
        if let Some(name) = line.strip_prefix("gallery/") {
            text += &format!("set{copy}/{name}\n");
        } else if !line.trim_start().starts_with("//") && !line.starts_with("table") {
            text += &format!("{line}\n");
        }
    }
    text
}

/// A material with one long expression.
fn heavy_material(copy: usize) -> String {
    let product: String = (0..40)
        .map(|term| format!("sinTable[time * 0.{term} + parm4] * "))
        .collect();
    format!("heavy{copy} {{ {{ map _white\nrgb {product} 1\n}} }}\n")
}

pub struct GameFile {
    pub path: String,
    pub bytes: Vec<u8>,
}

fn archive_of(files: &[GameFile]) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut archive = rawzip::ZipArchiveWriter::new(&mut bytes);
    for file in files {
        let (mut entry, config) = archive
            .new_file(&file.path)
            .compression_method(rawzip::CompressionMethod::DEFLATE)
            .start()
            .unwrap();
        let encoder = flate2::write::DeflateEncoder::new(&mut entry, Default::default());
        let mut writer = config.wrap(encoder);
        writer.write_all(&file.bytes).unwrap();
        let (encoder, descriptor) = writer.finish().unwrap();
        encoder.finish().unwrap();
        entry.finish(descriptor).unwrap();
    }
    archive.finish().unwrap();
    bytes
}

#[derive(PartialEq)]
enum Kind {
    Plain,
    /// All files are in one `.pk4`.
    Archived,
    /// Each copy of the gallery comes with a heavy expression.
    Heavy,
    /// Every image is missing.
    NoImages,
}

/// How a game is made of the gallery and of copies of its materials.
struct Recipe {
    name: &'static str,
    files: usize,
    copies_per_file: usize,
    kind: Kind,
    /// With real mods at hand, so many copies of those take the gallery's place.
    real_copies: Option<usize>,
}

#[rustfmt::skip]
const RECIPES: &[Recipe] = &[
    Recipe { name: "small",       files: 1,    copies_per_file: 1,   kind: Kind::Plain,    real_copies: Some(1) },
    Recipe { name: "game",        files: 60,   copies_per_file: 8,   kind: Kind::Plain,    real_copies: Some(16) },
    Recipe { name: "ten times",   files: 600,  copies_per_file: 8,   kind: Kind::Plain,    real_copies: Some(160) },
    Recipe { name: "archive",     files: 60,   copies_per_file: 8,   kind: Kind::Archived, real_copies: Some(16) },
    Recipe { name: "no images",   files: 60,   copies_per_file: 8,   kind: Kind::NoImages, real_copies: Some(16) },
    Recipe { name: "one file",    files: 1,    copies_per_file: 480, kind: Kind::Plain,    real_copies: None },
    Recipe { name: "many files",  files: 3000, copies_per_file: 1,   kind: Kind::Plain,    real_copies: None },
    Recipe { name: "expressions", files: 60,   copies_per_file: 8,   kind: Kind::Heavy,    real_copies: None },
];

impl Recipe {
    fn material_file(&self, number: usize) -> GameFile {
        let first_copy = number * self.copies_per_file;
        let mut text = String::new();
        for copy in first_copy..first_copy + self.copies_per_file {
            text += &materials(copy);
            if self.kind == Kind::Heavy {
                text += &heavy_material(copy);
            }
        }
        GameFile {
            path: format!("materials/set{number}.mtr"),
            bytes: text.into_bytes(),
        }
    }

    fn files_from_gallery(&self) -> Vec<GameFile> {
        let gallery = builtin();
        let mut files = Vec::new();
        for path in gallery.paths() {
            let bytes = gallery.read(&path).unwrap().unwrap().bytes.to_vec();
            files.push(GameFile { path, bytes });
        }
        files.extend((0..self.files).map(|number| self.material_file(number)));

        files
    }

    /// Writes the game, and returns its folder.
    fn generate(&self) -> PathBuf {
        let mut files = match repeated::corpus().zip(self.real_copies) {
            Some((corpus, copies)) => repeated::files(&corpus, copies),
            None => self.files_from_gallery(),
        };
        if self.kind == Kind::NoImages {
            files.retain(|file| !file.path.ends_with(".tga"));
        }

        let root = emptied(self.name);
        if self.kind == Kind::Archived {
            write(&root, "pak000.pk4", archive_of(&files));
        } else {
            for file in &files {
                write(&root, &file.path, &file.bytes);
            }
        }
        root
    }
}

/// Each game with its name: the one of `IDMTR_GAME`, or else the generated ones.
pub fn all() -> Box<dyn Iterator<Item = (&'static str, PathBuf)>> {
    match std::env::var_os("IDMTR_GAME") {
        Some(path) => Box::new(std::iter::once(("named", path.into()))),
        None => Box::new(
            RECIPES
                .iter()
                .map(|recipe| (recipe.name, recipe.generate())),
        ),
    }
}

/// The games that differ only in size: small, game-sized, and ten times that.
pub fn by_size() -> impl Iterator<Item = (&'static str, PathBuf)> {
    all().take(3)
}

/// An empty mod for the benchmarks to edit, so that the game under it is only read.
pub fn fresh_mod() -> PathBuf {
    let root = emptied("mod");
    write(&root, PROBE_FILE, "");
    root
}

/// Rolling hills with grain, as a normal or a height map is.
pub fn image(side: usize, seed: u64) -> Image {
    let mut random = fastrand::Rng::with_seed(seed);
    let hill = |at: usize| (128.0 + 60.0 * (at as f32 * 0.05 + seed as f32).sin()) as u8;
    Image::from_fn(side, side, |x, y| {
        let red = hill(x) + random.u8(..9);
        let green = hill(y) + random.u8(..9);
        let blue = 220 + random.u8(..30);
        [red, green, blue, 255]
    })
}
