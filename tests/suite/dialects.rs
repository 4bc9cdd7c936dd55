//! How the other engines differ. `language` compiles every keyword in every dialect; these check
//! meanings.

use idmtr::Dialect::{self, *};
use idmtr::files::{Layers, Memory};
use idmtr::image::{Image, Texture};
use idmtr::material::{CubeLayout, Filter, ImageRef, Usage, Wrap};
use idmtr::{Inputs, Library};
use image::ImageFormat;
use serde_json::{Value, json};

use crate::language::difference;
use crate::support::*;

fn dump(library: &Library) -> Value {
    let mut inputs = Inputs::at(2.0);
    inputs.parms[0] = 0.25;
    inputs.parms[4] = 4.0;
    inputs.parms[5] = 5.0;
    inputs.parms[11] = 0.5;
    idmtr::export::dump(&library.material("m"), &inputs, library.dialect())
}

/// A game with the material `m`. In its body, `;` ends a line.
fn game_with_body(dialect: Dialect, body: &str) -> Library {
    game(dialect, &format!("m {{\n{}\n}}", body.replace(';', "\n")))
}

fn is_defaulted(dialect: Dialect, body: &str) -> bool {
    game_with_body(dialect, body).material("m").is_defaulted()
}

/// What is wrong, unless the dump of a body has `expected` at a JSON pointer.
fn failure(dialect: Dialect, body: &str, pointer: &str, expected: &Value) -> Option<String> {
    let record = dump(&game_with_body(dialect, body));
    let found = if record["defaulted"] == true && pointer != "/defaulted" {
        ": it is defaulted".to_owned()
    } else {
        let actual = record.pointer(pointer).unwrap_or(&Value::Null);
        difference(expected, actual, "")?
    };
    Some(format!("{dialect} `{body}` {pointer}{found} in {record}"))
}

/// Each row holds the arguments of [`failure`].
fn assert_rows(rows: &[(Dialect, &str, &str, Value)]) {
    let mut failures = Vec::new();
    for (dialect, body, pointer, expected) in rows {
        failures.extend(failure(*dialect, body, pointer, expected));
    }
    assert_none(failures);
}

#[test]
fn expressions() {
    let rows = [
        (Doom3, "1 - 1 - 1", 1.0),
        (DarkMod, "1 - 1 - 1", -1.0),
        (Doom3, "0 && 0 || 1", 0.0),
        (DarkMod, "0 && 0 || 1", 1.0),
        (DarkMod, "2 == 2 < 1", 0.0),
        (DarkMod, "min(3, time, 4) + max(1, 5)", 7.0),
        (DarkMod, "fragmentPrograms", 1.0),
        (Bfg, "fragmentPrograms", 0.25),
        (RbDoom, "fragmentPrograms", 0.25),
        (Prey, "fragmentPrograms", 1.0),
        (Quake4, "DecalLife + DecalSpawn * 10", 54.0),
        (Quake4, "glslPrograms + IsMultiplayer", 1.0),
        (Quake4, "VertexRandomizer", 5.0),
        (
            Quake4,
            "POTCorrectionX <= 1 && VideoWidth > VideoHeight",
            1.0,
        ),
        (Prey, "distance >= 0", 1.0),
    ];
    let mut failures = Vec::new();
    for (dialect, expression, value) in rows {
        let body = format!("{{ map _white; red {expression}; alpha 0 }}");
        failures.extend(failure(dialect, &body, "/stages/0/color/0", &json!(value)));
    }
    assert_none(failures);
}

#[test]
#[rustfmt::skip]
fn the_dark_mod() {
    assert_rows(&[
        (DarkMod, "frobstage_texture t 0.2 (0.4 0.6 0.8)", "/stages/0/color", json!([0.2, 0.3, 0.4, 1])),
        (DarkMod, "frobstage_texture t 0.2 0.4", "/stages/0/blend", json!(["dst_color", "one"])),
        (DarkMod, "diffusemap a; diffusemap b; frobstage_diffuse 0.2 0.4; bumpmap n", "/stages/4/image/source", json!("a")),
        (DarkMod, "bumpmap n; diffusemap a", "/stages/2/color/0", json!(0.2)),
        (DarkMod, "bumpmap n; diffusemap a", "/stages/3/color/0", json!(0.075)),
        (DarkMod, "bumpmap n; diffusemap a; frobstage_none", "/stages/3", json!(null)),
        (DarkMod, "bumpmap n; frobstage_none", "/stages/1/lighting", json!(null)),
        (Doom3, "bumpmap n", "/stages/1/lighting", json!("diffuse")),
        (DarkMod, "{ blend add; map g }; bumpmap n; diffusemap a", "/stages/2/image/source", json!("g")),
        (DarkMod, "diffusemap a; bumpmap n; diffusemap b; bumpmap o", "/stages/2/image/source", json!("o")),
        (DarkMod, "diffusemap a; interactionSeparator; bumpmap n; diffusemap b", "/stages/1/group", json!(1)),
        (DarkMod, "TWOSIDED_DECAL_MACRO", "/cull", json!("two_sided")),
        (DarkMod, "TWOSIDED_DECAL_MACRO", "/sort", json!("decal")),
        (DarkMod, "PARTICLE_MACRO; { map a }", "/coverage", json!("translucent")),
        (DarkMod, "GLASS_MACRO; { map a }", "/cull", json!("two_sided")),
        (DarkMod, "sort afterFog", "/sort", json!(90)),
        (DarkMod, "sort last", "/sort", json!(200)),
        (DarkMod, "qer_editorimage e twoSided", "/cull", json!("two_sided")),
        (Doom3, "qer_editorimage e twoSided", "/cull", json!(null)),
        (DarkMod, "{ videoMap loop withAudio v.roq }", "/stages/0/video", json!({ "file": "v.roq", "audio": true })),
        (DarkMod, "{ xrayRenderMap inclusive; }", "/stages/0/dynamic/kind", json!("xray")),
        (DarkMod, "{ mirrorRenderMap; }", "/stages/0/dynamic/kind", json!("mirror")),
        (DarkMod, "{ map a; screen2 }", "/stages/0/texgen/kind", json!("screen")),
        (DarkMod, "{ blend add; map a; ignoreDepth }", "/stages/0/depth_test", json!("always")),
        (DarkMod, "{ map a; privatePolygonOffset 1; }", "/defaulted", json!(true)),
        (DarkMod, "{ map a; glassWarp }", "/defaulted", json!(true)),
        (DarkMod, "ambientCubicLight", "/defaulted", json!(true)),
    ]);
}

#[test]
#[rustfmt::skip]
fn bfg_and_rbdoom() {
    assert_rows(&[
        (Bfg, "{ program p.vfp; vertexParm2 0 1, 2,; 3, 4; }", "/stages/0/vertex_parms", json!([[1, 2, 3, 4]])),
        (Bfg, "{ highQuality; map a }", "/stages/0/image/quality", json!(null)),
        (Bfg, "{ blend gl_src_alpha_saturate, gl_one; map a }", "/stages/0/blend/0", json!("src_alpha")),
        (Bfg, "{ blend diffusemap; map a; alphaTest 0.5 }", "/coverage", json!("perforated")),
        (Bfg, "{ megaTexture a }", "/defaulted", json!(true)),
        (RbDoom, "basecolormap a; normalmap n; rmaomap r", "/stages/0/image/source", json!("n")),
        (RbDoom, "basecolormap a; normalmap n; { blend rmaomap; map r }", "/stages/2/lighting", json!("specular")),
        (RbDoom, "twoSided; diffusemap a", "/flags", json!(["duplicate_back_sides"])),
        (Bfg, "twoSided; diffusemap a", "/flags", json!(["duplicate_back_sides", "no_shadows"])),
        (RbDoom, "directPortal; { blend add; map a }", "/coverage", json!(null)),
        (RbDoom, "{ quakeCubeMap e }", "/stages/0/image/cube", json!("quake")),
        (RbDoom, "{ cubeMapSingle e; cubeMapSize 64 }", "/stages/0/image/cube", json!("single")),
        (RbDoom, "{ hdriMap e }", "/stages/0/image/cube", json!("panorama")),
        (RbDoom, "{ uncompressed; map a }", "/defaulted", json!(true)),
        (RbDoom, "{ program p.vfp; fragmentMap 0 normalMap a }", "/stages/0/fragment_maps/0/source", json!("a")),
        (RbDoom, "{ stencil { Ref 1 Comp Equal Pass Keep }; map a }", "/stages/0/image/source", json!("a")),
    ]);
}

#[test]
fn rbdooms_recorded_language_cases() {
    let material = |body| game_with_body(RbDoom, body).material("m");
    let portal = dump(&game_with_body(RbDoom, "directPortal { map a }"));
    assert_eq!(portal["sort"], "subview");

    let stage_counts = [
        ("bumpmap a { blend add map a texGen reflect2 }", 3),
        ("bumpmap a { blend add map a texGen reflect }", 2),
        (
            "{ blend diffusemap uncompressedCubeMap map a alphaTest 0.5 }",
            2,
        ),
        ("{ blend diffusemap map a alphaTest 0.5 }", 3),
    ];
    for (body, count) in stage_counts {
        assert_eq!(material(body).stages.len(), count, "{body}");
    }
}

#[test]
fn a_wrong_stencil_setting_is_a_warning_that_keeps_the_material() {
    for settings in ["Ref 1 Comp Sometimes", "Ref 256", "Pass On", "Mask"] {
        let text = format!("m {{ {{ map _white stencil {{ {settings} }} }} }}");
        assert!(!game(RbDoom, &text).material("m").is_defaulted(), "{text}");
        let game = folder(&[("materials/a.mtr", text.as_bytes())]);
        let found = codes(&game, "--dialect rbdoom");
        assert_eq!(found, ["warning swallowed-word"], "{text}");
    }
}

#[test]
#[rustfmt::skip]
fn quake_4_and_prey() {
    assert_rows(&[
        (Quake4, "sort gui", "/sort", json!(-2)),
        (Quake4, "deform rectsprite", "/cull", json!("two_sided")),
        (Quake4, "decalInfo 10, 0.7; twoSided", "/cull", json!("two_sided")),
        (Quake4, "materialImage downsize(a, 2); twoSided", "/cull", json!("two_sided")),
        (Quake4, "{ glslProgram p.glsl; shaderParm a viewOrigin; shaderParm b 1, 2; shaderTexture T clamp a }", "/stages/0/glsl_program", json!("p.glsl")),
        (Quake4, "{ program p.vfp; fragmentParm 0 3; vertexParm 7 1; }", "/stages/0/fragment_parms", json!([[3, 3, 3, 3]])),
        (Quake4, "{ mirroredRepeat; map a }", "/stages/0/image/wrap", json!("mirrored_repeat")),
        (Quake4, "{ noMips; map a }", "/stages/0/image/filter", json!("linear")),
        (Quake4, "{ map a; alphaTest 0.5; alphaFunc less }", "/stages/0/alpha_func", json!("less")),
        (Quake4, "{ blend gl_src_color, gl_one; map a }", "/stages/0/blend/0", json!("src_color")),
        (Prey, "{ map a; shaderLevel2 }", "/stages/0/condition", json!(null)),
        (Prey, "{ map a; shaderFallback2 }", "/stages/0/condition", json!(0)),
        (Prey, "{ map a; spiritWalk }", "/stages/0/condition", json!(0)),
        (Prey, "{ map a; notScopeView; glowStage }", "/stages/0/condition", json!(null)),
        (Prey, "{ blend shader; program p.vfp }", "/stages/0/blend", json!(["one", "one"])),
        (Prey, "{ map a; texGen screen }", "/stages/0/texgen/kind", json!("screen")),
        (Prey, "deform corona 8", "/deform/args", json!([8])),
        (Prey, "directPortal 100; { map a }", "/surface_flags", json!(["discrete"])),
        (Prey, "scorch_macro; { map a }", "/sort", json!("decal")),
        (Prey, "sort gui", "/sort", json!(-2)),
        (Prey, "ricochet", "/defaulted", json!(true)),
        (Doom3, "{ map a; glow }", "/defaulted", json!(true)),
    ]);
}

fn library(dialect: Option<Dialect>, files: &[(&str, &[u8])]) -> Library {
    Library::new(
        Memory::from_iter(files.iter().copied()),
        idmtr::Options::default()
            .with_dialect(dialect)
            .with_supply_missing(true),
    )
}

#[test]
fn guides_paste_text_and_errors_point_at_both_places() {
    let guides = b"guide wall(Name, Extra) {\nExtra\ndiffusemap textures/Name_d }\n\
        guide wall(A, B) { }\n\
        guide bad(A) { nonsense }\n\
        inlineGuide glow(G) { { blend add\nmap G } }";
    let open = |text: &str| {
        let files = [
            ("guides/a.guide", &guides[..]),
            ("materials/deep/a.mtr", text.as_bytes()),
        ];
        library(Some(Quake4), &files)
    };
    let whole = dump(&open("guide m wall(\"brick\", translucent)\nnext { }"));
    assert_eq!(whole["stages"][1]["image"]["source"], "textures/brick_d");
    assert_eq!(whole["coverage"], "translucent");
    let inline = dump(&open("m { inlineGuide glow(lamp) }"));
    assert_eq!(inline["stages"][0]["image"]["source"], "lamp");
    assert_eq!(dump(&open("guide m wall(one)"))["defaulted"], true);
    let report = open("guide m bad(a)").material("m").errors[0].render(false);
    assert!(
        report.contains("a.guide") && report.contains("a.mtr"),
        "{report}"
    );
}

#[test]
fn a_mission_beats_the_core_whatever_the_file_names() {
    let winner = |dialect| {
        let mission = Memory::from_iter([("materials/z.mtr", "m { }")]);
        let core = Memory::from_iter([("materials/a.mtr", "m { }")]);
        let files = Layers::default().over(mission).over(core);
        dump(&Library::new(files, options(dialect)))["file"].clone()
    };
    assert_eq!(winner(DarkMod), "materials/z.mtr");
    assert_eq!(winner(Doom3), "materials/a.mtr");
}

#[test]
fn image_formats_and_functions() {
    let png = encoded([4, 4], [10, 20, 30, 40], ImageFormat::Png);
    let grey = tga([100; 4]);
    let dds = std::fs::read(conformance("images/game/dds/d/dxt1.dds")).unwrap();
    let files: [(&str, &[u8]); 3] = [("a.png", &png), ("b.tga", &grey), ("dds/c.dds", &dds)];
    let texel = |dialect, program: &str| {
        let image = library(Some(dialect), &files).image_loader().run(program);
        image.ok().map(|image| image.texel(0, 0))
    };
    assert_eq!(texel(Doom3, "a"), None);
    assert_eq!(texel(DarkMod, "a"), Some([10, 20, 30, 40]));
    assert_eq!(texel(RbDoom, "a"), Some([10, 20, 30, 40]));
    assert_eq!(texel(RbDoom, "invertGreen( a)"), Some([10, 235, 30, 40]));
    assert_eq!(
        texel(RbDoom, "combineRgba( b, b, b)"),
        Some([100, 100, 100, 255])
    );
    assert_eq!(texel(Quake4, "downsize( b, 2)"), Some([100; 4]));
    assert!(texel(Doom3, "invertColor( c)").is_none());
    assert!(texel(DarkMod, "invertColor( c)").is_some());
    assert!(texel(Doom3, "_ramp").is_some());
    assert!(texel(Bfg, "_ramp").is_none());
}

#[test]
fn the_dark_mods_cube_functions_set_the_layout_and_bake() {
    let grey = tga([100; 4]);
    let faces = ["px", "nx", "py", "ny", "pz", "nz"].map(|face| format!("e_{face}.tga"));
    let files: Vec<_> = faces.iter().map(|name| (&**name, &grey[..])).collect();
    let cube = ImageRef::named("bakeAmbientDiffuse( nativeLayout( e), 0.5)")
        .with_cube(Some(CubeLayout::Camera));
    let texture = library(Some(DarkMod), &files).texture(&cube).unwrap();
    let [red, ..] = texture.base().texel(0, 0);
    // Half of the factor, a little less for the engine's coarse sum, and rounded down.
    assert_eq!(red, 24);
}

#[test]
fn the_dark_mod_keeps_two_channels_of_a_bump_image_and_paints_no_border() {
    let text = b"m { bumpmap a { blend bumpmap highQuality map b } { blend bumpmap map _flat } \
        { zeroclamp map c } { alphazeroclamp map d } }";
    let clear = tga([10, 20, 30, 40]);
    let opaque = tga([10, 20, 30, 255]);
    let files: [(&str, &[u8]); 5] = [
        ("materials/a.mtr", text),
        ("a.tga", &clear),
        ("b.tga", &opaque),
        ("c.tga", &clear),
        ("d.tga", &opaque),
    ];
    let loaded = library(Some(DarkMod), &files).load("m");
    let facts = |stage: usize| {
        let texture = loaded.stages[stage].texture.as_ref().unwrap();
        assert!(!texture.has_bump_layout);
        let corner = texture.base().texel(0, 0);
        (corner, texture.is_two_channel_normal(), texture.border())
    };
    assert_eq!(facts(0), ([10, 20, 0, 255], true, None));
    assert_eq!(facts(1), ([10, 20, 30, 255], false, None));
    assert_eq!(facts(2), ([128, 128, 0, 255], true, None));
    assert_eq!(facts(3), ([10, 20, 30, 40], false, Some([0; 4])));
    assert_eq!(facts(4), ([10, 20, 30, 255], false, Some([0, 0, 0, 255])));
}

#[test]
fn the_dark_mod_rounds_its_mip_levels() {
    let mean = |dialect| {
        let image = Image::from_fn(2, 2, |x, _| [x as u8, 0, 0, 255]);
        let texture = Texture::flat_in(
            dialect,
            image,
            Usage::Default,
            Wrap::Repeat,
            Filter::Mipmapped,
        );
        texture.faces[0][1].texel(0, 0)[0]
    };
    assert_eq!(mean(Doom3), 0);
    assert_eq!(mean(DarkMod), 1);
}

#[test]
fn stock_heat_haze_shows_where_programs_are_not_arb() {
    let text = b"m { { program heatHaze.vfp\nfragmentMap 0 _currentRender\nfragmentMap 1 _flat } \
        { program own.vfp } }";
    for dialect in [DarkMod, Bfg, RbDoom] {
        let loaded = library(Some(dialect), &[("materials/a.mtr", text)]).load("m");
        assert!(matches!(
            loaded.stages[0].drawing,
            idmtr::library::StageDrawing::Programs(_)
                | idmtr::library::StageDrawing::Glsl(_)
                | idmtr::library::StageDrawing::Stock(_)
        ));
        let notes = &loaded.diagnostics;
        let names_own = notes.iter().any(|note| note.message.contains("own"));
        assert!(names_own, "{notes:?}");
    }
}

#[test]
fn signs() {
    let rows: [(&str, &[u8], Dialect); 11] = [
        ("darkmod.txt", b"", DarkMod),
        ("renderprogs/a.pixel", b"", Bfg),
        ("guides/a.guide", b"", Quake4),
        ("materials/types/a.mtt", b"materialType rock { }", Quake4),
        ("materials/a.mtr", b"m { frobstage_none }", DarkMod),
        ("materials/a.mtr", b"m { stereoEye left }", Bfg),
        ("materials/a.mtr", b"m { basecolormap a }", RbDoom),
        ("materials/a.mtr", b"m { materialType rock }", Quake4),
        ("materials/a.mtr", b"m { matter_wood }", Prey),
        ("materials/a.mtr", b"m { // matter_wood\n}", Doom3),
        (
            "materials/a.mtr",
            b"m { { fragmentMap 0 normalMap a } }",
            Doom3,
        ),
    ];
    for (path, text, dialect) in rows {
        let found = library(None, &[(path, text)]).dialect();
        assert_eq!(found, dialect, "{path}: {}", text.escape_ascii());
    }
    for game in ["language", "images/game", "scenes/game"] {
        assert_eq!(Library::open(conformance(game)).unwrap().dialect(), Doom3);
    }
}

/// The words that change no picture here, written out so that a row cannot vanish from the table
/// unnoticed. `|` stands between two bodies.
#[rustfmt::skip]
const OWN_WORDS: &[(Dialect, &str)] = &[
    (DarkMod, "fogAlpha|fogAlpha 0.5|cubicLight|lightAmbientDiffuse e|lightAmbientSpecular cameraLayout(e)|isLightgemSurf|materialImage a\
        |parallaxmap a|{ blend parallaxmap; map a; min -0.1; max time; grazingAngle 0.3; linearSteps 9; refineSteps 2; shadowSteps 9; shadowSoftness 1; offsetExternalShadows 1 }\
        |{ portalRenderMap; map a }"),
    (Bfg, "stereoEye left|stereoEye other"),
    (RbDoom, "reflectionmap a|pbrmap a|{ blend basecolormap; map a }|{ blend normalmap; map a }|mikktspace|unlit|lod1|lod2|lod3|lod4|persistentLOD\
        |origin|occlusion|{ panoramaMap a }|{ uncompressedCubeMap; cubeMap a }|{ texGen reflect2; map a }|{ guiRenderMap 64 64 }\
        |{ program p.vfp; fragmentMap 0 quakeCubeMap a; fragmentMap 1 cubeMapSingle a; fragmentMap 2 panoramaMap a; fragmentMap 3 hdriMap a }"),
    (Quake4, "materialType rock|needCurrentRender|sky|portalDistanceNear 1|portalDistanceFar 9|portalImage a|sightClip|shotClip|largeShotClip\
        |projectileClip|vehicleClip|flyClip|itemClip|noTacticalFeatures|bounce|noTFix|{ glslProgram p; customLighting; shaderTexture L lightImage }\
        |{ fp20Program p; dsdt; map a }|{ reflectionRenderMap 8 8 }|{ refractionRenderMap 8 8 }|{ cubeRenderMap 8 }|{ texGen potCorrection; map a }"),
    (Prey, "{ map a; shaderLevel1; shaderLevel3; shaderFallback1; shaderFallback3 }|{ map a; scopeView; notSpiritWalk; shuttleView }\
        |{ map a; specularExp 9, 1 }|{ highres; map a }|{ portalRenderMap 8 8 }|{ skyboxRenderMap 8 8 }|{ profileMap graph }|deform beam|deform jitter 2\
        |{ program p.vfp; fragmentParm 7 1; }|skyboxPortal|decal_alphatest_macro|skybox_macro|glass_macro|overlay_macro|matter_metal|matter_altmetal\
        |matter_flesh|matter_stone|matter_glass|matter_wood|matter_pipe|matter_cardboard|matter_tile|matter_liquid|wallwalk|forcefield\
        |forcefield_nobullets|spirit|pipe|vehicleClip|hunterClip|skipClip|lightWholeMesh|seeThru|noSeeThru"),
];

#[test]
fn each_dialects_own_words_are_accepted_there_and_refused_by_doom_3() {
    let mut failures = Vec::new();
    for &(dialect, bodies) in OWN_WORDS {
        for body in bodies.split('|') {
            if is_defaulted(dialect, body) || !is_defaulted(Doom3, body) {
                failures.push(format!("{dialect}: {body}"));
            }
        }
    }
    assert_none(failures);
}

#[test]
fn slips_and_the_words_of_forks_are_refused_everywhere() {
    let bodies = [
        "{ map a; vertexShader v }",
        "{ map a; noBlur }",
        "ledge",
        "deferredInteraction",
        "nodrop",
        "detail",
        "transluscent",
        "{ blendFunc add }",
    ];
    for body in bodies {
        for &dialect in Dialect::ALL {
            assert!(is_defaulted(dialect, body), "{dialect}: {body}");
        }
    }
}
