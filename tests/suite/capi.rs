//! Every function of the C interface, called as a C program would.
#![allow(
    clippy::undocumented_unsafe_blocks,
    reason = "every pointer here is null or to a live value, and each handle is freed once"
)]

use std::collections::BTreeMap;
use std::ffi::{CStr, CString, c_char, c_void};
use std::mem::{MaybeUninit, offset_of};
use std::ops::Deref;
use std::ptr::{null, null_mut};
use std::sync::Mutex;

use idmtr::capi::IdmtrStatus::{BadArgument, Failed};
use idmtr::capi::*;
use idmtr::material::{Channels, Contents, Flags, LightKinds, SurfaceFlags};
use serde_json::Value;

use crate::support::*;
use crate::texel_formats::{DdsFile, RED};

const HEADER: &str = include_str!("../../include/idmtr.h");

const MATERIALS: &str = "
pane {
    twoSided noFog ladder spectrum 3 sort decal polygonOffset 2
    deform expand parm3 * 2
    {
        if parm4 > 0
        blend blend
        maskAlpha inverseVertexColor
        nearest clamp map textures/glass
        color parm0, 0.5, parm0, global1
        translate time, sound
        alphaTest 0.25
    }
    {
        program plain.vfp
        vertexParm 1 parm1, 7
        fragmentMap 2 textures/blocks
    }
}
mist { fogLight { map _white\ntexGen reflect } }
broken { nonsense }
lost { diffusemap textures/lost }
";

const PROGRAM: &str = "!!ARBvp1.0 OPTION ARB_position_invariant; END
!!ARBfp1.0 TEX result.color, fragment.texcoord[0], texture[2], 2D; END";

#[track_caller]
fn ok(status: IdmtrStatus) {
    assert_eq!(status, IdmtrStatus::Ok, "{}", lent(idmtr_last_error()));
}

#[track_caller]
fn fails(status: IdmtrStatus, wanted: IdmtrStatus, reason: &str) {
    let message = lent(idmtr_last_error());
    assert_eq!(status, wanted, "{message}");
    assert!(message.contains(reason), "{message}");
}

fn lent(text: *const c_char) -> String {
    assert!(!text.is_null());
    unsafe { CStr::from_ptr(text) }.to_str().unwrap().to_owned()
}

/// What a call that has to succeed writes to its output.
#[track_caller]
fn output<T>(call: impl FnOnce(*mut T) -> IdmtrStatus) -> T {
    let mut out = MaybeUninit::uninit();
    ok(call(out.as_mut_ptr()));
    unsafe { out.assume_init() }
}

/// The same, for a struct that is passed with its size.
#[track_caller]
fn described<T>(call: impl FnOnce(*mut T, usize) -> IdmtrStatus) -> T {
    output(|out| call(out, size_of::<T>()))
}

/// A handle, with the function that frees it.
struct Handle<T> {
    pointer: *mut T,
    free: unsafe extern "C" fn(*mut T),
}

impl<T> Handle<T> {
    #[track_caller]
    fn new(
        free: unsafe extern "C" fn(*mut T),
        call: impl FnOnce(*mut *mut T) -> IdmtrStatus,
    ) -> Self {
        let pointer = output(call);
        Self { pointer, free }
    }
}

impl<T> Deref for Handle<T> {
    type Target = T;

    fn deref(&self) -> &T {
        unsafe { &*self.pointer }
    }
}

impl<T> Drop for Handle<T> {
    fn drop(&mut self) {
        unsafe { (self.free)(self.pointer) }
    }
}

/// Copies a list, and frees it.
fn take_strings(pointer: *mut IdmtrStrings) -> Vec<String> {
    let list = unsafe { pointer.as_ref() };
    let count = idmtr_strings_count(list);
    assert!(idmtr_strings_get(list, count).is_null());
    let copy = |index| lent(idmtr_strings_get(list, index));
    let strings = (0..count).map(copy).collect();
    unsafe { idmtr_strings_free(pointer) };
    strings
}

/// The changed materials, images and programs, each as one line.
fn take_changes(changes: IdmtrChanges) -> [String; 3] {
    [changes.materials, changes.images, changes.programs].map(|list| take_strings(list).join(" "))
}

/// A host's file system.
#[derive(Default)]
struct Host {
    files: Mutex<BTreeMap<String, Vec<u8>>>,
    asked: Mutex<Vec<String>>,
}

unsafe extern "C" fn read_file(user: *mut c_void, path: *const c_char, sink: *mut IdmtrSink) {
    let host = unsafe { &*user.cast::<Host>() };
    host.asked.lock().unwrap().push(lent(path));
    if let Some(bytes) = host.files.lock().unwrap().get(&lent(path)) {
        ok(unsafe { idmtr_sink_file(sink.as_mut(), bytes.as_ptr(), bytes.len()) });
    }
}

unsafe extern "C" fn list_folder(user: *mut c_void, folder: *const c_char, sink: *mut IdmtrSink) {
    let host = unsafe { &*user.cast::<Host>() };
    let folder = lent(folder);
    let mut entries = BTreeMap::new();
    for path in host.files.lock().unwrap().keys() {
        if let Ok(below) = std::path::Path::new(path).strip_prefix(&folder)
            && let Some(name) = below.iter().next()
        {
            let name = CString::new(name.as_encoded_bytes()).unwrap();
            entries.insert(name, below.iter().count() > 1);
        }
    }
    for (name, is_folder) in entries {
        ok(unsafe { idmtr_sink_entry(sink.as_mut(), name.as_ptr(), is_folder) });
    }
}

/// A game that is read through the callbacks. The library is dropped before its host.
struct Game {
    library: Handle<IdmtrLibrary>,
    host: Box<Host>,
}

impl Game {
    fn new() -> Self {
        let host = Box::<Host>::default();
        host.files.lock().unwrap().extend([
            ("materials/a.mtr".to_owned(), MATERIALS.into()),
            ("glprogs/plain.vfp".to_owned(), PROGRAM.into()),
            ("textures/glass.tga".to_owned(), tga([1, 2, 3, 4])),
            (
                "dds/textures/blocks.dds".to_owned(),
                DdsFile::new(b"DXT1", &RED).bytes(),
            ),
        ]);
        let files = IdmtrFiles {
            user: (&raw const *host).cast_mut().cast(),
            read: Some(read_file),
            list: Some(list_folder),
        };
        let open = |out| unsafe { idmtr_library_open_host(files, c"doom3".as_ptr(), out) };
        let library = Handle::new(idmtr_library_free, open);
        Self { library, host }
    }

    fn material(&self, name: &CStr) -> Handle<IdmtrMaterial> {
        material(&self.library, name)
    }

    fn texture(&self, stage: usize, unit: i32) -> Handle<IdmtrTexture> {
        let pane = self.material(c"pane");
        Handle::new(idmtr_texture_free, |out| unsafe {
            idmtr_texture_get(Some(&self.library), Some(&pane), stage, unit, out)
        })
    }

    fn shader(&self, language: &CStr) -> Handle<IdmtrShader> {
        let file = c"plain.vfp".as_ptr();
        Handle::new(idmtr_shader_free, |out| unsafe {
            idmtr_shader_translate(Some(&self.library), file, file, language.as_ptr(), out)
        })
    }

    /// Changes a file, and tells the library.
    fn save(&self, path: &str, bytes: impl Into<Vec<u8>>) -> [String; 3] {
        let mut files = self.host.files.lock().unwrap();
        files.insert(path.to_owned(), bytes.into());
        drop(files);
        let path = CString::new(path).unwrap();
        take_changes(output(|out| unsafe {
            idmtr_library_refresh(Some(&self.library), path.as_ptr(), out)
        }))
    }
}

fn material(library: &IdmtrLibrary, name: &CStr) -> Handle<IdmtrMaterial> {
    Handle::new(idmtr_material_free, |out| unsafe {
        idmtr_material_get(Some(library), name.as_ptr(), out)
    })
}

fn material_names(library: &IdmtrLibrary) -> Vec<String> {
    take_strings(output(|out| unsafe {
        idmtr_library_materials(Some(library), out)
    }))
}

fn info(material: &IdmtrMaterial) -> &IdmtrMaterialInfo {
    unsafe { &*idmtr_material_info(Some(material)) }
}

fn material_desc(material: &IdmtrMaterial) -> IdmtrMaterialDesc {
    described(|out, size| unsafe { idmtr_material_describe(Some(material), out, size) })
}

fn stage_desc(material: &IdmtrMaterial, stage: usize) -> IdmtrStageDesc {
    described(|out, size| unsafe { idmtr_stage_describe(Some(material), stage, out, size) })
}

fn rgba_level(texture: &IdmtrTexture, level: usize) -> IdmtrLevel {
    output(|out| unsafe { idmtr_texture_level(Some(texture), 0, level, out) })
}

fn first_texel(texture: &IdmtrTexture) -> [u8; 4] {
    unsafe { *rgba_level(texture, 0).rgba.cast() }
}

/// The statements of a header, without its comments and its layout.
fn declarations(header: &str) -> Vec<String> {
    let mut declarations = Vec::new();
    let mut words = Vec::new();
    for line in header.lines() {
        let code = line.split("//").next().unwrap();
        if code.starts_with('#') || code.starts_with("extern") {
            continue;
        }
        words.extend(code.split_whitespace());
        let is_in_braces = words.contains(&"{") && !code.starts_with('}');
        if code.ends_with(';') && !is_in_braces {
            declarations.push(words.join(" "));
            words.clear();
        }
    }
    declarations
}

#[test]
fn this_file_calls_every_function_of_the_header() {
    let source = include_str!("capi.rs");
    let mut count = 0;
    for declaration in declarations(HEADER) {
        if !declaration.starts_with("typedef") {
            let (start, _) = declaration.split_once('(').unwrap();
            let name = start.rsplit([' ', '*']).next().unwrap();
            assert!(source.contains(&format!("{name}(")), "nothing calls {name}");
            count += 1;
        }
    }
    assert_eq!(count, 30);
}

#[test]
fn the_header_keeps_every_released_declaration() {
    let current = declarations(HEADER);
    let released = declarations(include_str!("idmtr-0.1.h"));
    assert_eq!(released.len(), 38);
    assert_none(released.into_iter().filter(|old| !current.contains(old)));
}

#[test]
fn the_version_is_that_of_the_package() {
    let parts = format!("{IDMTR_VERSION_MAJOR}.{IDMTR_VERSION_MINOR}.{IDMTR_VERSION_PATCH}");
    assert_eq!(parts, env!("CARGO_PKG_VERSION"), "update src/capi/mod.rs");
    assert_eq!(idmtr_version(), IDMTR_VERSION);
}

#[test]
fn the_header_has_every_flag_at_its_bit() {
    fn check<F: bitflags::Flags<Bits = u16>>(prefix: &str) {
        for flag in F::FLAGS {
            let bit = flag.value().bits().trailing_zeros();
            let line = format!("IDMTR_{prefix}_{} = (1 << {bit}),", flag.name());
            assert!(HEADER.contains(&line), "{line}");
        }
    }
    check::<Flags>("FLAG");
    check::<Contents>("CONTENTS");
    check::<SurfaceFlags>("SURFACE_FLAG");
    check::<LightKinds>("LIGHT_KIND");
    check::<Channels>("CHANNEL");
}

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
