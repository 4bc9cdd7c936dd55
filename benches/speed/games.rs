//! The inputs: games of several sizes and shapes, made from the gallery.

use std::io::Write;
use std::path::{Path, PathBuf};

use idmtr::files::builtin;
use idmtr::{Files, image::Image};

pub fn scratch(name: &str) -> PathBuf {
    Path::new(env!("CARGO_TARGET_TMPDIR")).join(name)
}

pub fn write(root: &Path, path: &str, bytes: impl AsRef<[u8]>) {
    std::fs::create_dir_all(root.join(path).parent().unwrap()).unwrap();
    std::fs::write(root.join(path), bytes).unwrap();
}

/// The gallery's materials under other names, without the comments, and with a heavy expression if asked.
pub fn materials(copy: usize, is_heavy: bool) -> String {
    let files = [
        include_str!("../../materials/gallery_surfaces.mtr"),
        include_str!("../../materials/gallery_effects.mtr"),
    ]
    .concat();
    let lines = files
        .lines()
        .filter(|line| !line.trim_start().starts_with("//") && !line.starts_with("table"));
    let text = lines.map(|line| {
        line.replacen(
            "gallery/",
            &format!("set{copy}/"),
            usize::from(line.starts_with("gallery/")),
        ) + "\n"
    });
    let heavy = (0..40)
        .map(|term| format!("sinTable[time * 0.{term} + parm4] * "))
        .collect::<String>();
    text.chain(is_heavy.then(|| format!("heavy{copy} {{ {{ map _white\nrgb {heavy} 1\n}} }}\n")))
        .collect()
}

fn generate(name: &str, files: usize, copies_in_each: usize) -> PathBuf {
    let (root, gallery) = (scratch(name), builtin());
    let mut all: Vec<_> = gallery
        .paths()
        .into_iter()
        .map(|path| (gallery.read(&path).unwrap().unwrap().bytes.to_vec(), path))
        .collect();
    for file in 0..files {
        let text: String = (0..copies_in_each)
            .map(|copy| materials(file * copies_in_each + copy, name == "expressions"))
            .collect();
        all.push((text.into_bytes(), format!("materials/set{file}.mtr")));
    }
    if name == "archive" {
        let mut bytes = Vec::new();
        let mut archive = rawzip::ZipArchiveWriter::new(&mut bytes);
        for (text, path) in &all {
            let (mut entry, config) = archive
                .new_file(path)
                .compression_method(rawzip::CompressionMethod::DEFLATE)
                .start()
                .unwrap();
            let mut writer = config.wrap(flate2::write::DeflateEncoder::new(
                &mut entry,
                Default::default(),
            ));
            writer.write_all(text).unwrap();
            let (encoder, descriptor) = writer.finish().unwrap();
            encoder.finish().unwrap();
            entry.finish(descriptor).unwrap();
        }
        archive.finish().unwrap();
        all = vec![(bytes, "pak000.pk4".to_owned())];
    }
    all.iter()
        .for_each(|(bytes, path)| write(&root, path, bytes));
    root
}

/// Each game with its name. The first three are small, game-sized, and ten times that.
pub fn all() -> impl Iterator<Item = (&'static str, PathBuf)> {
    let named = std::env::var_os("IDMTR_GAME").map(|path| ("named", PathBuf::from(path)));
    let shapes = [
        ("small", 1, 1),
        ("game", 60, 8),
        ("ten times", 600, 8),
        ("one file", 1, 480),
        ("many files", 3000, 1),
        ("archive", 60, 8),
        ("expressions", 60, 8),
    ];
    let count = if named.is_some() { 0 } else { shapes.len() };
    named.into_iter().chain(
        shapes
            .into_iter()
            .take(count)
            .map(|(name, files, copies)| (name, generate(name, files, copies))),
    )
}

/// Rolling hills with grain, as a normal or a height map is.
pub fn image(side: usize, seed: u64) -> Image {
    let mut random = fastrand::Rng::with_seed(seed);
    Image::from_fn(side, side, |x, y| {
        let [red, green] = [x, y].map(|at| {
            (128.0 + 60.0 * (at as f32 * 0.05 + seed as f32).sin()) as u8 + random.u8(..9)
        });
        [red, green, 220 + random.u8(..30), 255]
    })
}
