//! Whole pictures against the engine's: on both back ends, pass by pass and fused, and in a host's
//! formats.

use std::path::Path;

use idmtr::files::Layers;
use idmtr::gpu::wgpu::{self, TextureFormat};
use idmtr::gpu::{Formats, Fusion, Gpu, Renderer};
use idmtr::scene::Scene;
use idmtr::{Dialect, Library, Options};

use crate::support::*;

/// One engine's recorded scenes.
struct Recorded {
    folder: &'static str,
    count: usize,
    dialect: Dialect,
}

const DOOM_3: Recorded = Recorded {
    folder: "scenes",
    count: 163,
    dialect: Dialect::Doom3,
};

const DARK_MOD: Recorded = Recorded {
    folder: "darkmod/scenes",
    count: 95,
    dialect: Dialect::DarkMod,
};

const RBDOOM: Recorded = Recorded {
    folder: "rbdoom/scenes",
    count: 45,
    dialect: Dialect::RbDoom,
};

const RBDOOM_PACKED: Recorded = Recorded {
    folder: "rbdoom/files",
    count: 1,
    dialect: Dialect::RbDoom,
};

const EFFECTS: Recorded = Recorded {
    folder: "effects/scenes",
    count: 96,
    dialect: Dialect::Doom3,
};

const MAPS: Recorded = Recorded {
    folder: "maps/scenes",
    count: 36,
    dialect: Dialect::Doom3,
};

/// The scenes that show dmap's own triangles or its portals.
const NEEDING_PROC: [&str; 6] = [
    "bench-map",
    "map-door-closed",
    "map-outside",
    "map-portal-cull",
    "map-portal-reach",
    "map-specular",
];

fn assert_scenes(recorded: &Recorded, gpu: &Gpu, renderers: &mut [Renderer]) {
    assert_scenes_in(&conformance(recorded.folder), recorded, gpu, renderers);
}

/// Draws every scene with each renderer. Each picture has to match the engine's, and those before
/// it.
fn assert_scenes_in(folder: &Path, recorded: &Recorded, gpu: &Gpu, renderers: &mut [Renderer]) {
    let mut scenes = files_below(folder, "toml");
    scenes.retain(|path| !path.ends_with("idmtr.toml"));
    assert_eq!(scenes.len(), recorded.count);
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
        assert_eq!(library.dialect(), recorded.dialect);
        let scene = Scene::parse(&std::fs::read_to_string(&path).unwrap()).unwrap();

        let mut known = vec![picture(&path.with_extension("png"))];
        for renderer in &mut *renderers {
            let drawn = draw(gpu, renderer, &library, &scene, folder);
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

fn assert_match_fused_or_not_and_in_any_format(recorded: &Recorded) {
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
    assert_scenes(recorded, &GPU, &mut renderers);
}

#[test]
fn all_match_doom_3() {
    assert_match_fused_or_not_and_in_any_format(&DOOM_3);
}

#[test]
fn all_effects_match_doom_3() {
    assert_match_fused_or_not_and_in_any_format(&EFFECTS);
}

#[test]
fn all_maps_match_doom_3() {
    assert_match_fused_or_not_and_in_any_format(&MAPS);
}

#[test]
fn maps_match_without_their_proc_files() {
    let source = conformance(MAPS.folder);
    let copy = tempfile::tempdir().unwrap();
    for entry in walkdir::WalkDir::new(&source) {
        let path = entry.unwrap().into_path();
        let target = copy.path().join(path.strip_prefix(&source).unwrap());
        let is_left_out = path.extension().is_some_and(|it| it == "proc")
            || NEEDING_PROC
                .iter()
                .any(|name| path.ends_with(format!("{name}.toml")));
        if path.is_dir() {
            std::fs::create_dir_all(target).unwrap();
        } else if !is_left_out {
            std::fs::copy(path, target).unwrap();
        }
    }
    let from_source = Recorded { count: 30, ..MAPS };
    assert_scenes_in(
        copy.path(),
        &from_source,
        &GPU,
        &mut [renderer(&GPU, Fusion::On)],
    );
}

#[test]
fn all_match_the_dark_mod() {
    assert_match_fused_or_not_and_in_any_format(&DARK_MOD);
}

#[test]
fn all_match_rbdoom() {
    assert_match_fused_or_not_and_in_any_format(&RBDOOM);
}

#[test]
fn compressed_images_in_containers_match_rbdoom() {
    assert_match_fused_or_not_and_in_any_format(&RBDOOM_PACKED);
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
    for recorded in [&DOOM_3, &DARK_MOD, &RBDOOM, &RBDOOM_PACKED, &EFFECTS, &MAPS] {
        let mut renderers = [renderer(&gpu, Fusion::Off), renderer(&gpu, Fusion::On)];
        assert_scenes(recorded, &gpu, &mut renderers);
    }
}
