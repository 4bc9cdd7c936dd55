//! What has to hold for any bytes, one function for each parser. The fuzzer and the tests both call these.

use idmtr::arb::{Language, translate};
use idmtr::check::{Checker, check_programs, explain};
use idmtr::diagnostic::{Origin, Source};
use idmtr::files::{Archive, Memory};
use idmtr::material::ImageRef;
use idmtr::syntax::DeclarationKind;
use idmtr::{Diagnostic, Dialect, Files, Inputs, Library, Options};

pub type Property = fn(&[u8]);

pub const ALL: [(&str, Property); 9] = [
    ("declarations", declarations),
    ("guides", guides),
    ("image_program", image_program),
    ("image_file", image_file),
    ("arb", arb),
    ("model", model),
    ("video", video),
    ("scene", scene),
    ("archive", archive),
];

fn open(dialect: Dialect, files: &[(&str, &[u8])]) -> Library {
    Library::new(
        Memory::from_iter(files.iter().copied()),
        Options::default().with_dialect(dialect),
    )
}

fn assert_in_bounds(findings: &[Diagnostic]) {
    for finding in findings {
        for place in finding
            .place
            .iter()
            .chain(finding.related.iter().map(|(place, _)| place))
        {
            assert!(
                place.span.start <= place.span.end
                    && place.span.end as usize <= place.source.text().len(),
                "{finding:?}"
            );
        }
    }
    findings
        .iter()
        .take(4)
        .for_each(|finding| assert!(!finding.render(false).contains('\x1b')));
}

fn exercise(library: &Library) {
    assert_in_bounds(&Checker::default().check(library, |_| true));
    for material in library.materials() {
        idmtr::export::dump(&material, &Inputs::at(1.5), library.dialect());
        material.evaluate_many(
            &Inputs::at(-3e9),
            &[[f32::NAN; 12], [-1.0; 12]],
            &mut Default::default(),
        );
    }
    library
        .names(DeclarationKind::Material)
        .iter()
        .take(1)
        .for_each(|name| drop(explain(library, name, &Inputs::at(0.0))));
    library
        .names(DeclarationKind::Skin)
        .iter()
        .for_each(|name| drop(library.skin(name)));
}

pub fn declarations(bytes: &[u8]) {
    Dialect::ALL.iter().for_each(|&dialect| {
        exercise(&open(
            dialect,
            &[("materials/a.mtr", bytes), ("skins/a.skin", bytes)],
        ))
    });
}

/// The text before the first `@` is the guide file, and the rest uses it.
pub fn guides(bytes: &[u8]) {
    let mut parts = bytes.splitn(2, |&byte| byte == b'@');
    exercise(&open(
        Dialect::Quake4,
        &["guides/a.guide", "materials/a.mtr"].map(|path| (path, parts.next().unwrap_or_default())),
    ));
}

pub fn image_program(bytes: &[u8]) {
    const TGA: &[u8] = b"\0\0\x02\0\0\0\0\0\0\0\0\0\x02\0\x01\0\x18\0abcdef";
    for dialect in [Dialect::Doom3, Dialect::RbDoom, Dialect::Quake4] {
        _ = open(dialect, &[("a.tga", TGA)])
            .texture(&ImageRef::named(idmtr::syntax::image_name(bytes)));
    }
}

pub fn image_file(bytes: &[u8]) {
    for (path, name) in [
        ("a.tga", "a"),
        ("a.pcx", "a.pcx"),
        ("a.bmp", "a.bmp"),
        ("a.jpg", "a"),
        ("dds/a.dds", "a"),
    ] {
        let (library, image) = (
            open(Dialect::Doom3, &[(path, bytes)]),
            ImageRef::named(name),
        );
        // A large image is within the limits, but too slow to fuzz.
        if library
            .image_loader()
            .probe(&image)
            .iter()
            .flatten()
            .all(|file| file.size.width.max(file.size.height) <= 512)
        {
            library
                .texture(&image)
                .iter()
                .for_each(|texture| assert!(!texture.base().bytes().is_empty()));
        }
    }
}

pub fn arb(bytes: &[u8]) {
    let (programs, findings) = check_programs(&Source::new(Origin::named("a.vfp"), bytes), &[]);
    assert_in_bounds(&findings);
    if !programs.is_empty() {
        translate(&programs.iter().collect::<Vec<_>>(), Language::Wgsl)
            .unwrap()
            .code()
            .unwrap();
    }
}

pub fn model(bytes: &[u8]) {
    for path in ["a.ase", "a.lwo", "a.md5mesh", "a.md3", "a.obj"] {
        idmtr::mesh::Model::read(path, bytes, &[])
            .iter()
            .for_each(|model| _ = model.bounds());
    }
}

pub fn video(bytes: &[u8]) {
    if let Ok(video) = idmtr::video::Video::open(bytes.to_vec()) {
        [0.0, 0.2, 1e30, -1.0]
            .into_iter()
            .for_each(|seconds| drop(video.at(seconds, seconds < 1.0 && video.frame_count() < 20)));
    }
}

pub fn scene(bytes: &[u8]) {
    use idmtr::frame::Plan;
    use idmtr::scene::{Scene, SceneAssets};
    static GALLERY: std::sync::LazyLock<Library> =
        std::sync::LazyLock::new(|| Library::new(idmtr::files::builtin(), Options::default()));
    let Ok(mut scene) = Scene::parse(&String::from_utf8_lossy(bytes)) else {
        return;
    };
    assert_eq!(Scene::parse(&scene.to_toml().unwrap()).unwrap(), scene);
    // No file is read from disk.
    for object in scene
        .objects
        .iter_mut()
        .filter(|object| object.mesh.is_some())
    {
        (object.mesh, object.shape) = (None, Some(idmtr::mesh::Shape::Quad));
    }
    if let Ok(assets) = SceneAssets::load(&scene, &GALLERY, "".as_ref()) {
        Plan::new(&assets.frame(&scene), scene.size, true).fused();
    }
}

pub fn archive(bytes: &[u8]) {
    fn walk(archive: &Archive, folder: &str, depth: usize) {
        for entry in archive.list(folder) {
            let path = if folder.is_empty() {
                entry.name
            } else {
                format!("{folder}/{}", entry.name)
            };
            if entry.is_folder && depth < 4 {
                walk(archive, &path, depth + 1)
            } else {
                drop(archive.read(&path))
            }
        }
    }
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(file.path(), bytes).unwrap();
    Archive::open(file.path())
        .iter()
        .for_each(|archive| walk(archive, "", 0));
}
