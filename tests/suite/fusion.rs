//! Fused and pass-by-pass pictures agree on materials that nobody chose.

use fastrand::Rng;
use idmtr::Dialect;
use idmtr::frame::Plan;
use idmtr::gpu::Fusion;
use idmtr::scene::{Scene, SceneAssets};

use crate::support::*;

fn stage(random: &mut Rng) -> String {
    let mut pick = |words: &[&'static str]| random.choice(words).copied().unwrap();
    let blend = pick(&[
        "add",
        "add",
        "blend",
        "filter",
        "gl_one, gl_zero",
        "gl_dst_alpha, gl_one",
        "gl_zero, gl_one_minus_src_color",
        "gl_dst_color, gl_src_color",
        "diffusemap",
        "specularmap",
    ]);
    let image = pick(&[
        "textures/gallery/panel_d",
        "makeAlpha(textures/gallery/glass_mask)",
        "textures/gallery/waves_h",
        "_white",
    ]);
    let extras = [
        "",
        "",
        "rotate time * 0.1",
        "rgb 0.6",
        "alpha 0.5",
        "color 0.9, 0.4, 0.2, 0.7",
        "maskRed",
        "maskAlpha",
        "alphaTest 0.4",
        "scale 2, 3",
        "if parm5 > 0",
        "vertexColor",
        "clamp",
    ];
    format!(
        "{{\nblend {blend}\nmap {image}\n{}\n{}\n}}\n",
        pick(&extras),
        pick(&extras)
    )
}

#[test]
fn lights_and_stages_share_a_draw_and_equal_objects_are_instanced() {
    let library = game(Dialect::Doom3, "");
    let object = |x: u8| {
        format!(
            "[[object]]\nshape = \"quad\"\nmaterial = \"gallery/console\"\nscale = 0.1\nposition = [{x}, 0, 0]\n"
        )
    };
    let light = "[[light]]\nposition = [0, -50, 0]\nshadows = false\n";
    let scene = Scene::parse(&format!(
        "[camera]\nposition = [0, -200, 0]\n{}{light}{light}",
        [0, 20, 40, 60].map(object).concat()
    ))
    .unwrap();
    let plan = Plan::new(
        &SceneAssets::load(&scene, &library, "".as_ref())
            .unwrap()
            .frame(&scene),
        scene.size,
        true,
    );
    assert!(plan.draw_count() >= 12);
    assert_eq!(plan.fused().draw_count(), 1);
}

#[test]
fn random_materials_look_the_same() {
    let mut renderers = [Fusion::Off, Fusion::On].map(|fusion| renderer(&GPU, fusion));
    assert_none((0..40).filter_map(|seed| {
        let mut random = Rng::with_seed(seed);
        let head = random
            .choice([
                "",
                "",
                "translucent",
                "twoSided",
                "bumpmap textures/gallery/panel_local",
            ])
            .unwrap();
        let source = format!(
            "m {{\n{head}\n{}}}",
            (0..random.usize(2..6))
                .map(|_| stage(&mut random))
                .collect::<String>()
        );
        let library = game(Dialect::Doom3, &source);
        let mut scene = Scene {
            size: [128, 128].into(),
            time: 1.3,
            ..Scene::for_material(&library.material("m"))
        };
        scene
            .lights
            .iter_mut()
            .for_each(|light| light.shadows = Some(seed % 4 == 0));
        let [plain, fused] = renderers
            .each_mut()
            .map(|renderer| draw(&GPU, renderer, &library, &scene, "".as_ref()));
        mismatch(&plain, &fused).map(|found| format!("seed {seed}: {found}\n{source}"))
    }));
}
