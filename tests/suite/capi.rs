//! Every function of the C interface, called as a C program would.
#![allow(
    clippy::undocumented_unsafe_blocks,
    reason = "every pointer here is null or to a live value, and each handle is freed once"
)]

mod header;
mod host;
mod particles;

use std::ffi::CString;
use std::mem::offset_of;
use std::ptr::{null, null_mut};

use host::*;
use idmtr::capi::IdmtrStatus::{BadArgument, Failed};
use idmtr::capi::*;
use serde_json::Value;

use crate::support::*;
use crate::texel_formats::RED;

#[test]
fn a_material_gives_its_names_and_words() {
    let game = Game::new();
    assert_eq!(
        material_names(&game.library),
        ["broken", "lost", "mist", "pane"]
    );
    assert!(lent(info(&game.material(c"broken")).error).contains("nonsense"));

    // A handle outlives its library.
    let pane = game.material(c"PANE");
    drop(game);
    let info = info(&pane);
    assert_eq!(lent(info.name), "pane");
    assert_eq!(lent(info.coverage), "perforated");
    assert_eq!(lent(info.cull), "two_sided");
    assert_eq!((info.sort, info.polygon_offset), (2.0, 2.0));
    assert!(info.error.is_null() && !info.is_constant && !info.casts_shadows);

    let [plain, program] = (unsafe { std::slice::from_raw_parts(info.stages, info.stage_count) })
    else {
        panic!("it has {} stages", info.stage_count);
    };
    assert_eq!(lent(plain.lighting), "ambient");
    assert_eq!(lent(plain.image), "textures/glass");
    assert_eq!(lent(plain.vertex_color), "inverse_modulate");
    assert_eq!(
        (plain.blend_source, plain.blend_destination),
        (0x302, 0x303)
    );
    assert!(plain.has_alpha_test && plain.masked == 8 && plain.vertex_program.is_null());
    assert_eq!(lent(program.vertex_program), "plain.vfp");
    assert_eq!(lent(program.fragment_program), "plain.vfp");
    assert_eq!(program.fragment_map_count, 3);

    let lines = take_strings(output(|out| unsafe {
        idmtr_material_json(Some(&pane), out)
    }));
    let dump: Value = serde_json::from_str(&lines[0]).unwrap();
    assert_eq!(dump["deform"]["kind"], "expand");
}

#[test]
fn a_material_gives_its_enums_and_flags() {
    let game = Game::new();
    let pane = game.material(c"pane");
    let desc = material_desc(&pane);
    assert_eq!(desc.coverage, IdmtrCoverage::Perforated);
    assert_eq!(desc.cull, IdmtrCull::TwoSided);
    assert_eq!(desc.deform, IdmtrDeform::Expand);
    let implied = IdmtrFlag::NoShadows as u32 | IdmtrFlag::NoOverlays as u32;
    assert_eq!(desc.flags, IdmtrFlag::NoFog as u32 | implied);
    assert_eq!(desc.surface_flags, IdmtrSurfaceFlag::Ladder as u32);
    assert_ne!(desc.contents & IdmtrContents::Solid as u32, 0);
    assert_eq!(
        (desc.stage_count, desc.spectrum, desc.light_kinds),
        (2, 3, 0)
    );

    let stage = stage_desc(&pane, 0);
    assert_eq!(stage.lighting, IdmtrLighting::Ambient);
    assert_eq!(stage.blend_source, IdmtrBlendFactor::SrcAlpha);
    assert_eq!(stage.blend_destination, IdmtrBlendFactor::OneMinusSrcAlpha);
    assert_eq!(stage.masked, IdmtrChannel::Alpha as u32);
    assert_eq!(stage.depth_test, IdmtrDepthTest::Equal);
    assert_eq!(stage.alpha_test, IdmtrAlphaTest::Greater);
    assert_eq!(stage.texgen, IdmtrTexgen::None);
    assert_eq!(stage.vertex_color, IdmtrVertexColor::InverseModulate);

    let mist = game.material(c"mist");
    assert_eq!(material_desc(&mist).light_kinds, IdmtrLightKind::Fog as u32);
    assert_eq!(stage_desc(&mist, 0).texgen, IdmtrTexgen::Reflect);
    let lost = game.material(c"lost");
    assert_eq!(stage_desc(&lost, 1).lighting, IdmtrLighting::Diffuse);
}

#[test]
fn a_dark_mod_stage_gives_its_group_and_its_parallax() {
    let text = b"m { fogAlpha 0.5 diffusemap a diffusemap b \
        { blend parallaxmap map h max parm4 linearSteps 8 } }";
    let game = folder(&[("materials/a.mtr", text)]);
    let path = CString::new(game.path().to_str().unwrap()).unwrap();
    let open = |out| unsafe { idmtr_library_open(&path.as_ptr(), 1, c"darkmod".as_ptr(), out) };
    let library = Handle::new(idmtr_library_free, open);
    let get = |out| unsafe { idmtr_material_get(Some(&library), c"m".as_ptr(), out) };
    let material = Handle::new(idmtr_material_free, get);

    assert_eq!(material_desc(&material).fog_alpha, 0.5);
    assert_eq!(stage_desc(&material, 0).group, 0);
    let stage = stage_desc(&material, 2);
    assert_eq!((stage.lighting, stage.group), (IdmtrLighting::Parallax, 1));
    assert_eq!(stage.parallax.min.constant, -0.1);
    assert_eq!(stage.parallax.max.variable, 0);
    assert_eq!(stage.parallax.linear_steps, 8);
}

#[test]
fn a_struct_is_written_only_as_far_as_the_caller_knows_it() {
    const UNTOUCHED: u64 = u64::MAX;
    let pane = Game::new().material(c"pane");
    let mut words = [UNTOUCHED; 32];
    let out = words.as_mut_ptr().cast();
    let describe = |size| unsafe { idmtr_material_describe(Some(&pane), out, size) };
    fails(describe(0), BadArgument, "size");
    fails(
        describe(size_of::<IdmtrMaterialDesc>() + 8),
        BadArgument,
        "size",
    );
    ok(describe(offset_of!(IdmtrMaterialDesc, variable_count)));
    assert_eq!(words[0] as u32, 2);
    assert_eq!(words[1..], [UNTOUCHED; 31]);
}

const VIEW: IdmtrView = IdmtrView {
    time: 1.5,
    globals: [0.0, 0.75, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0],
    sound: 0.125,
};

/// Three entities, each of whose parms are all its index.
const PARMS: [[f32; 12]; 3] = [[0.0; 12], [1.0; 12], [2.0; 12]];

#[test]
fn stages_are_evaluated_for_each_entity() {
    let pane = Game::new().material(c"pane");
    let parms = PARMS.as_ptr().cast();
    let evaluate = |out: *mut [IdmtrStageValues; 6], capacity| unsafe {
        idmtr_material_evaluate(Some(&pane), Some(&VIEW), parms, 3, out.cast(), capacity)
    };
    let values = output(|out| evaluate(out, 6));
    for (index, [plain, program]) in values.as_chunks().0.iter().enumerate() {
        let parm = index as f32;
        assert_eq!(plain.condition, f32::from(index > 0));
        assert_eq!(plain.color, [parm, 0.5, parm, 0.75]);
        assert_eq!(plain.alpha_test, 0.25);
        assert_eq!(plain.matrix, [[1.0, 0.0, 1.5], [0.0, 1.0, 0.125]]);
        assert_eq!(program.matrix, [[1.0, 0.0, 0.0], [0.0, 1.0, 0.0]]);
        assert_eq!(
            program.vertex_parms[1..3],
            [[parm, 7.0, 0.0, 1.0], [0.0; 4]]
        );
    }
    fails(evaluate(null_mut(), 5), BadArgument, "too small");
    fails(evaluate(null_mut(), 6), BadArgument, "null");
}

#[test]
fn variables_are_only_the_numbers_that_vary() {
    let game = Game::new();
    let pane = game.material(c"pane");
    let evaluate = |material: &IdmtrMaterial, out: *mut f32, capacity| unsafe {
        let parms = PARMS.as_ptr().cast();
        idmtr_material_evaluate_variables(Some(material), Some(&VIEW), parms, 3, out, capacity)
    };
    let desc = material_desc(&pane);
    let plain = stage_desc(&pane, 0);
    let program = stage_desc(&pane, 1);
    // The deform, the condition, parm0, global1, time, sound and parm1.
    assert_eq!(desc.variable_count, 7);

    let rows = output(|out: *mut [[f32; 7]; 3]| evaluate(&pane, out.cast(), 21));
    for (index, row) in rows.iter().enumerate() {
        let number = |value: IdmtrValue| match value.variable {
            -1 => value.constant,
            variable => row[variable as usize],
        };
        let parm = index as f32;
        assert_eq!(desc.deform_args.map(number), [2.0 * parm, 0.0, 0.0]);
        assert_eq!(number(plain.condition), f32::from(index > 0));
        assert_eq!(plain.color.map(number), [parm, 0.5, parm, 0.75]);
        assert_eq!(number(plain.alpha_threshold), 0.25);
        assert_eq!(plain.matrix[0].map(number), [1.0, 0.0, 1.5]);
        assert_eq!(plain.matrix[1].map(number), [0.0, 1.0, 0.125]);
        assert_eq!(program.vertex_parms[1].map(number), [parm, 7.0, 0.0, 1.0]);
    }
    fails(evaluate(&pane, null_mut(), 20), BadArgument, "too small");

    let constant = game.material(c"mist");
    assert_eq!(material_desc(&constant).variable_count, 0);
    ok(evaluate(&constant, null_mut(), 0));
}

#[test]
fn a_texture_comes_as_rgba8_or_as_it_is_stored() {
    let game = Game::new();
    let describe = |texture: &IdmtrTexture| -> IdmtrTextureDesc {
        described(|out, size| unsafe { idmtr_texture_describe(Some(texture), out, size) })
    };

    let glass = game.texture(0, -1);
    let level = rgba_level(&glass, 1);
    assert_eq!((level.width, level.height), (4, 4));
    assert_eq!((level.face_count, level.level_count), (1, 4));
    assert_eq!((level.wrap, level.filter), (0x812f, 0x2600));
    assert_eq!(first_texel(&glass), [1, 2, 3, 4]);
    let desc = describe(&glass);
    assert_eq!(desc.format, IdmtrFormat::Rgba8);
    assert_eq!(desc.wrap, IdmtrWrap::Clamp);
    assert_eq!(desc.filter, IdmtrFilter::Nearest);

    let blocks = game.texture(1, 2);
    assert_eq!(describe(&blocks).format, IdmtrFormat::Bc1);
    assert_eq!(first_texel(&blocks), [255, 0, 0, 255]);
    let stored =
        |face, out, size| unsafe { idmtr_level_describe(Some(&blocks), face, 0, out, size) };
    let level = described(|out, size| stored(0, out, size));
    assert_eq!((level.width, level.height), (8, 4));
    let bytes = unsafe { std::slice::from_raw_parts(level.bytes, level.length) };
    assert_eq!(bytes, RED.repeat(2));
    fails(stored(1, null_mut(), 0), BadArgument, "no such face");
}

#[test]
fn a_shader_comes_with_its_layout() {
    let game = Game::new();
    let shader = game.shader(c"glsl");
    let vertex = lent(unsafe { idmtr_shader_code(Some(&shader), false, null_mut()) });
    assert!(vertex.contains("gl_Position") && !vertex.contains("sampler2D"));
    let mut length = 0;
    let fragment = lent(unsafe { idmtr_shader_code(Some(&shader), true, &mut length) });
    assert!(fragment.contains("sampler2D") && fragment.len() == length);
    let layout: Value = serde_json::from_str(&lent(idmtr_shader_layout(Some(&shader)))).unwrap();
    assert_eq!(layout["stages"][1]["textures"][0]["unit"], 2);
}

#[test]
fn a_host_reports_its_own_changes() {
    let game = Game::new();
    let before = game.material(c"pane");
    let old_texture = game.texture(0, -1);
    game.shader(c"glsl");

    assert_eq!(
        game.save("textures/glass.tga", tga([9; 4])),
        ["", "textures/glass", ""]
    );
    assert_eq!(first_texel(&game.texture(0, -1)), [9; 4]);
    assert_eq!(first_texel(&old_texture), [1, 2, 3, 4]);

    let program = PROGRAM.replace("2D", "CUBE");
    assert_eq!(
        game.save("glprogs/plain.vfp", program),
        ["", "", "glprogs/plain.vfp"]
    );

    let materials = MATERIALS.replace("spectrum 3", "spectrum 4");
    assert_eq!(game.save("materials/a.mtr", materials), ["pane", "", ""]);
    assert_eq!(material_desc(&game.material(c"pane")).spectrum, 4);
    assert_eq!(material_desc(&before).spectrum, 3);
}

#[test]
fn no_path_outside_the_game_reaches_the_host() {
    let game = Game::new();
    game.save(
        "materials/b.mtr",
        "up { { map ../up } } drive { { map c:/drive } }",
    );
    for name in [c"up", c"drive"] {
        let material = game.material(name);
        let library = Some(&*game.library);
        let status = unsafe { idmtr_texture_get(library, Some(&material), 0, -1, &mut null_mut()) };
        assert_eq!(status, Failed);
    }
    let asked = game.host.asked.lock().unwrap();
    assert!(asked.contains(&"materials/b.mtr".to_owned()));
    assert!(
        !asked
            .iter()
            .any(|path| path.contains("..") || path.contains(':')),
        "{asked:?}"
    );
}

#[test]
fn a_game_on_disk_is_opened_over_its_base_and_watched() {
    let own = folder(&[("materials/a.mtr", b"wall { }")]);
    let base = folder(&[("materials/b.mtr", b"floor { }")]);
    let paths = [&own, &base].map(|game| CString::new(game.path().to_str().unwrap()).unwrap());
    let paths = paths.each_ref().map(|path| path.as_ptr());
    let open = |count| {
        Handle::new(idmtr_library_free, |out| unsafe {
            idmtr_library_open(paths.as_ptr(), count, null(), out)
        })
    };
    assert!(material_names(&open(0)).contains(&"gallery/lava".to_owned()));

    let library = open(2);
    assert_eq!(material_names(&library), ["floor", "wall"]);
    let poll = || {
        take_changes(output(|out| unsafe {
            idmtr_library_poll(Some(&library), out)
        }))
    };
    assert_eq!(poll(), ["", "", ""]);
    write(own.path(), "materials/a.mtr", "wall { twoSided }");
    let look = || (poll(), material_desc(&material(&library, c"wall")).cull);
    eventually(look, |([materials, ..], cull)| {
        materials == "wall" && *cull == IdmtrCull::TwoSided
    });
}

#[test]
fn a_failure_is_a_status_with_a_reason() {
    let game = Game::new();
    let library = Some(&*game.library);
    let pane = game.material(c"pane");
    let lost = game.material(c"lost");
    let nowhere = [c"/no/such/game".as_ptr()];
    let file = c"plain.vfp".as_ptr();
    let mut untouched = null_mut();
    unsafe {
        let status = idmtr_library_open(nowhere.as_ptr(), 1, null(), &mut untouched);
        fails(status, Failed, "/no/such/game");
        let status = idmtr_library_open(null(), 0, c"quake3".as_ptr(), &mut untouched);
        fails(status, BadArgument, "dialects");
        let status = idmtr_material_get(library, c"\xff".as_ptr(), &mut null_mut());
        fails(status, BadArgument, "UTF-8");
        let status = idmtr_material_get(library, c"pane".as_ptr(), null_mut());
        fails(status, BadArgument, "null");
        let status = idmtr_stage_describe(Some(&pane), 2, null_mut(), 0);
        fails(status, BadArgument, "no such stage");
        let status = idmtr_texture_get(library, Some(&pane), 1, 0, &mut null_mut());
        fails(status, BadArgument, "no such image");
        let status = idmtr_texture_get(library, Some(&lost), 1, -1, &mut null_mut());
        fails(status, Failed, "textures/lost");
        let status = idmtr_shader_translate(library, file, file, c"cg".as_ptr(), &mut null_mut());
        fails(status, BadArgument, "language");
    }
    assert!(untouched.is_null());
}

#[test]
fn null_handles_are_harmless() {
    assert_eq!(idmtr_strings_count(None), 0);
    assert!(idmtr_strings_get(None, 0).is_null());
    assert!(idmtr_material_info(None).is_null());
    assert!(idmtr_shader_layout(None).is_null());
    unsafe {
        assert!(idmtr_shader_code(None, true, null_mut()).is_null());
        fails(idmtr_library_poll(None, null_mut()), BadArgument, "null");
        fails(idmtr_sink_file(None, null(), 0), BadArgument, "null");
        idmtr_strings_free(null_mut());
        idmtr_library_free(null_mut());
        idmtr_material_free(null_mut());
        idmtr_texture_free(null_mut());
        idmtr_shader_free(null_mut());
    }
}
