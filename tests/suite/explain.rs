//! The reasons that `explain` gives, and the scenes that previews choose.

use idmtr::Dialect::Doom3;
use idmtr::Library;
use idmtr::gpu::Fusion;
use idmtr::scene::Scene;

use crate::support::*;

fn explain(body: &str) -> Outcome {
    let game = folder(&[
        ("materials/a.mtr", format!("m {{ {body} }}").as_bytes()),
        ("black.tga", &tga([0, 0, 0, 255])),
    ]);
    run_in(&game, "explain m")
}

#[test]
fn the_reason_given_is_the_true_one() {
    explain("bumpmap textures/none")
        .is(0, &["cannot find the image"])
        .lacks("no normal map");
    explain("guiSurf entity")
        .is(0, &["the GUI that its entity is given"])
        .lacks("invisible:");
    explain("diffusemap _black").is(0, &["its image is black"]);
    explain("guiSurf entity\ndiffusemap _black")
        .is(0, &[])
        .lacks("is black");
    explain("mirror\n{ blend filter\nmap _white }")
        .is(0, &[])
        .lacks("multiplies the black");
    explain("{ map black }").is(0, &["its image is black"]);
    explain("{ map _currentRender\nscreen\nscale global4, global5 }").is(0, &["matrix is zero"]);
    explain("{ mirrorRenderMap 256 128 }").is(0, &["mirror view, at 256x128"]);
    explain("{ map _white\nscroll time 0 }")
        .is(0, &["`scroll`"])
        .lacks("`translate`");
}

#[test]
fn a_game_without_its_base_is_explained_as_it_is_previewed() {
    let haze = "sort decal
        {
            program heatHaze.vfp
            vertexParm 0 0
            vertexParm 1 1
            fragmentMap 0 _currentRender
            fragmentMap 1 _flat
        }";
    explain(haze)
        .is(0, &["post_process", "Supplied by idmtr"])
        .lacks("draws nothing")
        .lacks("error");
    let game = folder(&[("materials/a.mtr", b"m { { map _white\nrotate time } }")]);
    run_in(&game, "dump .")
        .is(0, &["--base"])
        .lacks("declare it");
}

#[test]
fn a_light_names_the_program_that_draws_it() {
    let program = include_bytes!("../../glprogs/interaction.vfp");
    let game = folder(&[
        ("materials/a.mtr", b"m { ambientLight { map _white } }"),
        ("glprogs/interaction.vfp", program),
    ]);
    run_in(&game, "explain m")
        .is(0, &["interaction.vfp"])
        .lacks("Coverage");
}

#[test]
fn stages_have_the_numbers_that_scene_files_hide_them_by() {
    explain("{ blend add\nmap _white }\ndiffusemap _white")
        .is(0, &["0. blend add", "1. bump", "2. diffuse"]);
}

fn previewed(materials: &str) -> Library {
    let own = idmtr::files::Memory::from_iter([("materials/a.mtr", materials)]);
    Library::new(own, options(Doom3).with_supply_missing(true))
}

#[test]
fn lit_water_shows_in_its_default_scene() {
    let library = previewed("water { translucent\ndiffusemap _white\nspecularmap _white }");
    let mut scene = Scene::for_material(&library.material("water")).with_size([64, 64]);
    let mut renderer = renderer(&GPU, Fusion::Off);
    let with = draw(&GPU, &mut renderer, &library, &scene, "".as_ref());
    scene.objects.remove(0);
    let without = draw(&GPU, &mut renderer, &library, &scene, "".as_ref());
    let [water, ..] = with.texel(32, 32);
    let [floor, ..] = without.texel(32, 32);
    assert!(water > floor.saturating_add(60), "{water} over {floor}");
}

#[test]
fn subviews_past_the_limit_are_named() {
    let objects: String = (0..20)
        .map(|x| format!("[[object]]\nshape = 'quad'\nmaterial = 'm'\nposition = [{x}, 0, 0]\n"))
        .collect();
    let camera = "position = [0, -200, 0]\ntarget = [0, 0, 0]\n";
    let scene = format!("size = [8, 8]\n[camera]\n{camera}[second_camera]\n{camera}{objects}");
    let game = folder(&[
        ("materials/a.mtr", b"m { { remoteRenderMap 64 64 } }"),
        ("a.toml", scene.as_bytes()),
    ]);
    run_in(&game, "render --scene a.toml -o a.png").is(0, &["limit of 16"]);
}

fn explain_in_the_dark_mod(body: &str) -> Outcome {
    let game = folder(&[
        ("darkmod.txt", b"Title: Test"),
        ("materials/a.mtr", format!("m {{ {body} }}").as_bytes()),
        ("flat.tga", &tga([128, 128, 255, 255])),
    ]);
    run_in(&game, "explain m")
}

#[test]
fn the_dark_mods_groups_and_lights_are_explained_by_its_own_rules() {
    let layers = "bumpmap flat diffusemap _white diffusemap flat \
        { blend parallaxmap map flat min parm4 linearSteps 8 }";
    explain_in_the_dark_mod(layers)
        .is(
            0,
            &[
                "bump, group 0",
                "parallax, group 1",
                "heights 0, 0 (varies)",
                "8 linear",
            ],
        )
        .lacks("no normal map");
    explain_in_the_dark_mod("diffusemap _white")
        .is(0, &["0. diffuse (line 1)"])
        .lacks("Lights skip it");
    explain_in_the_dark_mod("bumpmap flat").is(0, &["no diffuse or specular stage"]);
    let light = "ambientLight cubicLight lightAmbientDiffuse _whiteCubeMap { map _white }";
    explain_in_the_dark_mod(light).is(0, &["ambient, cubic", "ambient diffuse _whiteCubeMap"]);
}
