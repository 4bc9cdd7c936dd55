//! RBDOOM's picture, where no recorded scene says what it has to be.

use std::path::PathBuf;

use idmtr::Library;
use idmtr::frame::{Output, Plan, Show};
use idmtr::gpu::{Formats, Fusion, Renderer};
use idmtr::image::Image;
use idmtr::scene::{Scene, SceneAssets};

use crate::support::*;

fn scenes_folder() -> PathBuf {
    conformance("rbdoom/scenes")
}

fn recorded(name: &str) -> (Library, Scene) {
    let text = std::fs::read_to_string(scenes_folder().join(name).with_extension("toml")).unwrap();
    (
        Library::open(scenes_folder().join("game")).unwrap(),
        Scene::parse(&text).unwrap(),
    )
}

fn drawn(renderer: &mut Renderer, library: &Library, scene: &Scene) -> Image {
    draw(&GPU, renderer, library, scene, &scenes_folder())
}

#[test]
fn shadow_maps_match_with_reversed_depth() {
    let formats = Formats {
        reversed_depth: true,
        ..Formats::default()
    };
    let mut renderer = Renderer::new(&GPU.device, &GPU.queue, formats);
    for name in ["shadow-point", "shadow-parallel", "shadow-projected"] {
        let (library, scene) = recorded(name);
        let expected = picture(&scenes_folder().join(name).with_extension("png"));
        assert_eq!(
            mismatch(&expected, &drawn(&mut renderer, &library, &scene)),
            None,
            "{name}"
        );
    }
}

#[test]
fn a_light_split_into_eight_gives_the_same_picture_in_fewer_draws() {
    const COUNT: usize = 8;

    let (library, mut scene) = recorded("shadow-point");
    let whole = drawn(&mut renderer(&GPU, Fusion::Off), &library, &scene);
    let mut part = scene.lights[0].clone();
    part.color = part
        .color
        .map(|color| color.map(|level| level / COUNT as f32));
    scene.lights = vec![part; COUNT];
    assert_eq!(
        mismatch(
            &whole,
            &drawn(&mut renderer(&GPU, Fusion::On), &library, &scene)
        ),
        None
    );

    let frame = SceneAssets::load(&scene, &library, &scenes_folder())
        .unwrap()
        .frame(&scene);
    let plan = Plan::new(&frame.to_world(), &frame, Output::new(scene.size));
    assert!(plan.clone().fused().draw_count() < plan.draw_count());
}

#[test]
fn debug_views_show_the_bytes_of_an_rmao_image() {
    let (library, mut scene) = recorded("pbr-no-half-lambert");
    scene.objects[0].material = Some("textures/pbr/occluded11".to_owned());
    let stored = picture(&scenes_folder().join("game/textures/occluded11_rmao.png")).texel(0, 0);
    let mut renderer = renderer(&GPU, Fusion::Off);
    for (show, expected) in [Show::Roughness, Show::Metalness, Show::Occlusion]
        .into_iter()
        .zip(stored)
    {
        scene.show = show;
        let shown = drawn(&mut renderer, &library, &scene).texel(128, 128);
        assert_eq!(shown[..3], [expected; 3], "{show}");
    }
}
