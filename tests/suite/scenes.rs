//! Whole pictures against the engine's: on both back ends, pass by pass and fused, and in a host's
//! formats.

use idmtr::files::Layers;
use idmtr::gpu::wgpu::{self, TextureFormat};
use idmtr::gpu::{Formats, Fusion, Gpu, Renderer};
use idmtr::scene::Scene;
use idmtr::{Dialect, Library, Options};

use crate::support::*;

/// Draws every scene with each renderer. Each picture has to match the engine's, and those before
/// it.
fn assert_scenes(gpu: &Gpu, renderers: &mut [Renderer]) {
    let folder = conformance("scenes");
    let scenes = files_below(&folder, "toml");
    assert_eq!(scenes.len(), 163);
    let mut failures = Vec::new();
    for path in scenes {
        let own_game = path.with_extension("game");
        let game = if own_game.is_dir() {
            own_game
        } else {
            folder.join("game")
        };
        let options = Options::default().with_supply_missing(true);
        let library = Library::new(Layers::open([game]).unwrap(), options);
        assert_eq!(library.dialect(), Dialect::Doom3);
        let scene = Scene::parse(&std::fs::read_to_string(&path).unwrap()).unwrap();

        let mut known = vec![picture(&path.with_extension("png"))];
        for renderer in &mut *renderers {
            let drawn = draw(gpu, renderer, &library, &scene, &folder);
            if let Some(found) = known.iter().find_map(|known| mismatch(known, &drawn)) {
                let fusion = renderer.fusion;
                let format = renderer.formats().color;
                failures.push(format!(
                    "{}, {fusion:?}, {format:?}: {found}",
                    path.display()
                ));
            }
            known.push(drawn);
        }
    }
    assert_none(failures);
}

#[test]
fn all_match_the_engine_fused_or_not_and_in_any_format() {
    let in_format = |color| {
        let formats = Formats {
            color,
            ..Formats::default()
        };
        Renderer::new(&GPU.device, &GPU.queue, formats)
    };
    let mut renderers = [
        renderer(&GPU, Fusion::Off),
        renderer(&GPU, Fusion::On),
        in_format(TextureFormat::Rgba8UnormSrgb),
        in_format(TextureFormat::Rgba16Float),
    ];
    assert_scenes(&GPU, &mut renderers);
}

#[test]
fn all_match_the_engine_on_opengl() {
    let only_gl = || wgpu::InstanceDescriptor {
        backends: wgpu::Backends::GL,
        ..wgpu::InstanceDescriptor::new_without_display_handle()
    };
    let (gpu, _) = Gpu::find(only_gl, |_| None).unwrap();
    // Dropping it would end the EGL display that the tests against Mesa share.
    let gpu = std::mem::ManuallyDrop::new(gpu);
    assert_scenes(
        &gpu,
        &mut [renderer(&gpu, Fusion::Off), renderer(&gpu, Fusion::On)],
    );
}
