//! Whole pictures against the engine's, on both back ends, pass by pass and fused.

use idmtr::files::Layers;
use idmtr::gpu::{Fusion, Gpu, wgpu};
use idmtr::scene::Scene;
use idmtr::{Dialect, Library, Options};

use crate::support::*;

/// Draws every scene in each way. Each picture has to match the engine's, and the first way's.
fn assert_scenes(gpu: &Gpu, ways: &[Fusion]) {
    let (folder, mut failures) = (conformance("scenes"), Vec::new());
    let mut renderers: Vec<_> = ways.iter().map(|&fusion| renderer(gpu, fusion)).collect();
    let scenes = files_below(&folder, "toml");
    assert_eq!(scenes.len(), 163);
    for path in scenes {
        let game = Some(path.with_extension("game"))
            .filter(|own| own.is_dir())
            .unwrap_or(folder.join("game"));
        let library = Library::new(
            Layers::open([game]).unwrap(),
            Options::default().with_supply_missing(true),
        );
        assert_eq!(library.dialect(), Dialect::Doom3);
        let scene = Scene::parse(&std::fs::read_to_string(&path).unwrap()).unwrap();
        let mut known = vec![picture(&path.with_extension("png"))];
        for renderer in &mut renderers {
            let drawn = draw(gpu, renderer, &library, &scene, &folder);
            let found = known.iter().find_map(|known| mismatch(known, &drawn));
            failures.extend(
                found.map(|found| {
                    format!("{}, fusion {:?}: {found}", path.display(), renderer.fusion)
                }),
            );
            known.push(drawn);
        }
    }
    assert_none(failures);
}

#[test]
fn all_match_the_engine_fused_or_not() {
    assert_scenes(&GPU, &[Fusion::Off, Fusion::On]);
}

#[test]
fn all_match_the_engine_on_opengl() {
    let only_gl = || wgpu::InstanceDescriptor {
        backends: wgpu::Backends::GL,
        ..wgpu::InstanceDescriptor::new_without_display_handle()
    };
    // Dropping it would end the EGL display that the tests against Mesa share.
    let gpu = std::mem::ManuallyDrop::new(Gpu::find(only_gl, |_| None).unwrap().0);
    assert_scenes(&gpu, &[Fusion::Off]);
}
