//! What has to hold for any bytes, one function for each parser. The fuzzer and the tests both call
//! these.

use idmtr::arb::{EsVersion, Language, translate, translate_to_es};
use idmtr::check::{Checker, check_programs, explain};
use idmtr::decl::{Emission, EmittingSurface};
use idmtr::diagnostic::{Origin, Source};
use idmtr::dialect::DeclarationKind;
use idmtr::files::{Archive, Memory};
use idmtr::gui::GuiState;
use idmtr::map::{Geometry, Level, Look};
use idmtr::material::ImageRef;
use idmtr::{Batch, Diagnostic, Dialect, Files, Inputs, Library, Options};

pub type Property = fn(&[u8]);

pub const ALL: [(&str, Property); 21] = [
    ("declarations", declarations),
    ("guides", guides),
    ("particles", particles),
    ("image_program", image_program),
    ("image_file", image_file),
    ("arb", arb),
    ("glsl", glsl),
    ("gui", gui),
    ("font", font),
    ("model", model),
    ("ma", ma),
    ("ms3d", ms3d),
    ("map", map),
    ("proc", proc),
    ("def", def),
    ("video", video),
    ("scene", scene),
    ("archive", archive),
    ("container", container),
    ("bimage", bimage),
    ("quake4_glsl", quake4_glsl),
];

/// Findings of one input that are rendered. All of them would take longer than the rest.
const RENDERED_FINDINGS: usize = 4;
/// A larger image is within the limits, but too slow to fuzz.
const LARGEST_IMAGE_SIDE: u32 = 512;
/// A longer video is not looped, which would decode all of it.
const LONGEST_LOOPED_VIDEO: usize = 20;
/// Folders within folders of an archive that are listed.
const DEEPEST_FOLDER: usize = 4;

fn open(dialect: Dialect, files: &[(&str, &[u8])]) -> Library {
    Library::new(
        Memory::from_iter(files.iter().copied()),
        Options::default().with_dialect(dialect),
    )
}

fn assert_in_bounds(findings: &[Diagnostic]) {
    for finding in findings {
        let related = finding.related.iter().map(|related| &related.place);
        for place in finding.place.iter().chain(related) {
            let bytes = place.source.text().get(place.span.range());
            assert!(bytes.is_some(), "{finding:?}");
        }
    }
    for finding in findings.iter().take(RENDERED_FINDINGS) {
        assert!(!finding.render(false).contains('\x1b'));
    }
}

fn exercise(library: &Library) {
    assert_in_bounds(&Checker::default().check(library, |_| true));
    let odd_entities = [[f32::NAN; 12], [-1.0; 12]];
    for material in library.materials() {
        idmtr::export::dump(&material, &Inputs::at(1.5), library.dialect());
        material.evaluate_many(&Inputs::at(-3e9), &odd_entities, &mut Batch::default());
    }
    if let Some(name) = library.names(DeclarationKind::Material).first() {
        explain(library, name, &Inputs::at(0.0));
    }
    for name in library.names(DeclarationKind::Skin) {
        library.skin(&name);
    }
}

pub fn declarations(bytes: &[u8]) {
    let files = [("materials/a.mtr", bytes), ("skins/a.skin", bytes)];
    for &dialect in Dialect::ALL {
        let library = open(dialect, &files);
        exercise(&library);
        idmtr::export::mtr(&library, &library.names(DeclarationKind::Material));
    }
}

/// The text before the first `@` is the guide file, and the rest uses it.
pub fn guides(bytes: &[u8]) {
    let mut parts = bytes.splitn(2, |&byte| byte == b'@');
    let guides = parts.next().unwrap_or_default();
    let materials = parts.next().unwrap_or_default();
    let files = [("guides/a.guide", guides), ("materials/a.mtr", materials)];
    exercise(&open(Dialect::Quake4, &files));
}

/// The bytes are a GUI, which can include itself, and also its strings.
pub fn gui(bytes: &[u8]) {
    gui_of(&[("guis/a.gui", bytes), ("strings/english.lang", bytes)]);
}

/// The bytes, repeated to the one length that a font file has, are each size of a GUI's font.
pub fn font(bytes: &[u8]) {
    const FILE_BYTES: usize = 20_548;
    const GUI: &[u8] = b"windowDef Desktop { rect 0, 0, 640, 480 text \"a b\" textscale 0.2
        windowDef a { rect 9, 9, 40, 90 text \"one two\\nthree\" textalign 1 textscale 0.5 }
        windowDef b { rect 9, 9, 40, 90 text \"^1xyz \xff\" textalign 2 textscale 1 nowrap 1 } }";
    let font: Vec<_> = bytes.iter().copied().cycle().take(FILE_BYTES).collect();
    gui_of(&[
        ("guis/a.gui", GUI),
        ("fonts/english/fontimage_12.dat", &font),
        ("fonts/english/fontimage_24.dat", &font),
        ("fonts/english/fontimage_48.dat", &font),
    ]);
}

fn gui_of(files: &[(&str, &[u8])]) {
    for dialect in [Dialect::Doom3, Dialect::Quake4, Dialect::DarkMod] {
        let options = Options::default()
            .with_dialect(dialect)
            .with_supply_missing(true);
        let library = Library::new(Memory::from_iter(files.iter().copied()), options);
        assert_in_bounds(&Checker::default().check(&library, |_| true));
        let loaded = library.load_gui("guis/a.gui", &GuiState::from_iter([("gui_parm1", "1")]));
        assert_in_bounds(&loaded.diagnostics);
        let quads_at = |milliseconds| {
            let mut quads = Vec::new();
            loaded.draw(milliseconds, &[], &mut quads);
            assert!(quads.iter().all(|it| it.material < loaded.materials.len()));
            quads.iter().map(|quad| quad.corners).collect::<Vec<_>>()
        };
        let first = quads_at(1100);
        quads_at(1500);
        assert_eq!(first, quads_at(1100));
    }
}

pub fn particles(bytes: &[u8]) {
    /// More particles are within the limits, but too slow to fuzz.
    const MOST_QUADS: usize = 1000;
    let mesh = idmtr::mesh::Shape::Quad.mesh();
    let mut odd = Emission::at(i32::MIN);
    odd.parms = [f32::NAN; 12];
    for dialect in [Dialect::Doom3, Dialect::DarkMod] {
        let library = open(dialect, &[("particles/a.prt", bytes)]);
        assert_in_bounds(&Checker::default().check(&library, |_| true));
        for name in library.names(DeclarationKind::Particle) {
            // A name that is all extension is listed as empty. Asked for so, it is `_emptyname`.
            let particle = library.particle(if name.is_empty() { "." } else { &name });
            assert!(!particle.defaulted || !particle.errors.is_empty());
            for (index, stage) in particle.stages.iter().enumerate() {
                assert!(stage.bounds().half_size().is_finite());
                if stage.most_quads() > MOST_QUADS {
                    continue;
                }
                for emission in [Emission::at(1300), Emission::at(i32::MAX), odd] {
                    let mut quads = Vec::new();
                    particle.emit(index, &emission, &mut quads);
                    assert!(quads.len() <= stage.most_quads());
                    let source = EmittingSurface::triangle(&mesh, 1);
                    particle.emit_from(index, &emission, &source, &mut quads);
                }
            }
        }
    }
}

pub fn image_program(bytes: &[u8]) {
    const TGA: &[u8] = b"\0\0\x02\0\0\0\0\0\0\0\0\0\x02\0\x01\0\x18\0abcdef";
    let image = ImageRef::named(idmtr::syntax::image_name(bytes));
    for dialect in [Dialect::Doom3, Dialect::RbDoom, Dialect::Quake4] {
        _ = open(dialect, &[("a.tga", TGA)]).texture(&image);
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
        let library = open(Dialect::Doom3, &[(path, bytes)]);
        let image = ImageRef::named(name);
        let files = library.image_loader().probe(&image);
        let mut sizes = files.iter().flatten().map(|file| file.size);
        if sizes.all(|size| size.width.max(size.height) <= LARGEST_IMAGE_SIDE)
            && let Ok(texture) = library.texture(&image)
        {
            assert!(!texture.base().bytes().is_empty());
        }
    }
}

pub fn arb(bytes: &[u8]) {
    let (programs, findings) = check_programs(&Source::new(Origin::named("a.vfp"), bytes), &[]);
    assert_in_bounds(&findings);
    if !programs.is_empty() {
        let programs: Vec<_> = programs.iter().collect();
        let shader = translate(&programs, Language::Wgsl).unwrap();
        shader.code().unwrap();
        // The oldest version refuses what it cannot say.
        _ = translate_to_es(&programs, EsVersion::V100).map(|shader| shader.code());
    }
}

/// The bytes are both shaders of a program, and a file that those can include.
pub fn glsl(bytes: &[u8]) {
    let paths = ["glprogs/a.vs", "glprogs/a.fs", "glprogs/a.glsl"];
    let library = open(Dialect::DarkMod, &paths.map(|path| (path, bytes)));
    for path in paths {
        let findings = library.check_glsl(path);
        assert_in_bounds(&findings);
        // This is all that shows of a panic on the translator's own thread.
        let has_crashed = |finding: &Diagnostic| finding.message.contains("cannot run this shader");
        assert!(!findings.iter().any(has_crashed), "{findings:?}");
    }
    let loaded = library.glsl_program("a");
    match &loaded.program {
        Some(program) => {
            for &stage in idmtr::shader::ShaderStage::ALL {
                idmtr::glsl::write(program, stage, Language::SpirV).unwrap();
            }
        }
        None => assert!(!loaded.diagnostics.is_empty()),
    }
}

/// The bytes are both shaders of a stage's `glslProgram`.
pub fn quake4_glsl(bytes: &[u8]) {
    let files = [
        (
            "materials/a.mtr",
            &b"a { { glslProgram a.glsl\nshaderParm tint 1, 0\nshaderTexture image _white } }"[..],
        ),
        ("glprogs/a.vs", bytes),
        ("glprogs/a.fs", bytes),
    ];
    assert_in_bounds(&open(Dialect::Quake4, &files).load("a").diagnostics);
}

/// The bytes are the compiled image of each use.
pub fn bimage(bytes: &[u8]) {
    const MATERIAL: &[u8] =
        b"a { bumpmap a\nspecularmap a\n{ blend diffusemap\nmap a\nalphaTest 0.5 }
        { map a } { cubeMap a } }";
    let paths = ["0000", "0100", "0200", "0201", "0300", "1000"]
        .map(|it| format!("generated/images/a#__{it}.bimage"));
    let mut files = vec![("materials/a.mtr", MATERIAL)];
    files.extend(paths.iter().map(|path| (path.as_str(), bytes)));
    for dialect in [Dialect::Bfg, Dialect::RbDoom] {
        let library = open(dialect, &files);
        assert_in_bounds(&Checker::default().check(&library, |_| true));
        for stage in &library.load("a").stages {
            assert!(
                stage
                    .texture
                    .as_ref()
                    .is_some_and(|it| !it.base().bytes().is_empty())
            );
        }
    }
}

/// The bytes are a game's only file.
pub fn container(bytes: &[u8]) {
    let game = tempfile::tempdir().unwrap();
    std::fs::write(game.path().join("a.resources"), bytes).unwrap();
    let files = idmtr::files::Layers::open([game.path()]).unwrap();
    let library = Library::new(files, Options::default().with_dialect(Dialect::RbDoom));
    assert_in_bounds(&Checker::default().check(&library, |_| true));
    for name in library.names(DeclarationKind::Material) {
        library.load(&name);
    }
}

fn model_as(extension: &str, bytes: &[u8]) {
    if let Ok(model) = idmtr::mesh::Model::read(&format!("a.{extension}"), bytes, &[]) {
        _ = model.bounds();
    }
}

pub fn model(bytes: &[u8]) {
    for extension in idmtr::mesh::Model::EXTENSIONS {
        model_as(extension, bytes);
    }
}

pub fn ma(bytes: &[u8]) {
    model_as("ma", bytes);
}

pub fn ms3d(bytes: &[u8]) {
    model_as("ms3d", bytes);
}

/// Whatever a level names by an index is there.
fn assert_sound(level: &Level) {
    assert_in_bounds(&level.diagnostics);
    assert!(level.is_whole || level.diagnostics.iter().any(Diagnostic::is_error));
    let area_count = level.areas.as_ref().map_or(0, |areas| areas.count);
    for model in &level.models {
        assert!(model.entity < level.entities.len());
        assert!(model.area.is_none_or(|area| area < area_count));
        let light = model.colored_by_light;
        assert!(light.is_none_or(|light| light < level.lights.len()));
        if let Look::Surfaces(surfaces) = &model.look {
            assert!(!surfaces.is_empty());
            assert!(surfaces.iter().all(|it| it.mesh.bounds().max.is_finite()));
        }
    }
    for light in &level.lights {
        assert!(light.entity < level.entities.len());
    }
    if let Some(areas) = &level.areas {
        let mut portals = areas.portals.iter();
        assert!(portals.all(|portal| portal.front.max(portal.back) < area_count));
        let bounds = idmtr::mesh::Aabb::default().grown(100.0);
        let touched = areas.areas_touching(&bounds.corners());
        assert!(touched.is_sorted_by(|a, b| a < b));
        assert!(touched.iter().all(|&area| area < area_count));
        let middle = areas.area_of(bounds.center());
        assert!(middle.is_none_or(|area| area < area_count));
    }
}

/// The bytes take the place of one file of a small map.
fn level_with(path: &str, bytes: &[u8]) {
    let files: [(&str, &[u8]); 6] = [
        ("maps/a.map", include_bytes!("seeds/room.map")),
        ("maps/a.proc", include_bytes!("seeds/room.proc")),
        ("def/a.def", include_bytes!("seeds/room.def")),
        ("models/a.md5mesh", include_bytes!("seeds/triangle.md5mesh")),
        ("materials/a.mtr", b"caulk { noShadows }"),
        (path, bytes),
    ];
    for dialect in [Dialect::Doom3, Dialect::DarkMod] {
        let library = open(dialect, &files);
        for geometry in [Geometry::Compiled, Geometry::Source] {
            let level = library.level("maps/a", geometry);
            assert_sound(&level);
            assert!(std::ptr::eq(&*level, &*library.level("maps/a", geometry)));
        }
    }
}

pub fn map(bytes: &[u8]) {
    level_with("maps/a.map", bytes);
}

pub fn proc(bytes: &[u8]) {
    level_with("maps/a.proc", bytes);
}

pub fn def(bytes: &[u8]) {
    level_with("def/a.def", bytes);
}

pub fn video(bytes: &[u8]) {
    let Ok(video) = idmtr::video::Video::open(bytes.to_vec()) else {
        return;
    };
    for seconds in [0.0, 0.2, 1e30, -1.0] {
        let looping = seconds < 1.0 && video.frame_count() < LONGEST_LOOPED_VIDEO;
        _ = video.at(seconds, looping);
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
    for object in &mut scene.objects {
        if object.mesh.is_some() {
            object.mesh = None;
            object.shape = Some(idmtr::mesh::Shape::Quad);
        }
    }
    if let Ok(assets) = SceneAssets::load(&scene, &GALLERY, "".as_ref()) {
        let frame = assets.frame(&scene);
        let output = idmtr::frame::Output::new(scene.size);
        Plan::new(&frame.to_world(), &frame.view, output).fused();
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
            if entry.is_folder && depth < DEEPEST_FOLDER {
                walk(archive, &path, depth + 1);
            } else {
                _ = archive.read(&path);
            }
        }
    }
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(file.path(), bytes).unwrap();
    if let Ok(archive) = Archive::open(file.path()) {
        walk(&archive, "", 0);
    }
}
