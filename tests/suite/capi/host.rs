//! A host of the C interface: handles that free themselves, and a game behind file callbacks.

use std::collections::BTreeMap;
use std::ffi::{CStr, CString, c_char, c_void};
use std::mem::MaybeUninit;
use std::ops::Deref;
use std::sync::Mutex;

use idmtr::capi::*;

use crate::support::tga;
use crate::texel_formats::{DdsFile, RED};

pub const MATERIALS: &str = "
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

pub const PROGRAM: &str = "!!ARBvp1.0 OPTION ARB_position_invariant; END
!!ARBfp1.0 TEX result.color, fragment.texcoord[0], texture[2], 2D; END";

#[track_caller]
pub fn ok(status: IdmtrStatus) {
    assert_eq!(status, IdmtrStatus::Ok, "{}", lent(idmtr_last_error()));
}

#[track_caller]
pub fn fails(status: IdmtrStatus, wanted: IdmtrStatus, reason: &str) {
    let message = lent(idmtr_last_error());
    assert_eq!(status, wanted, "{message}");
    assert!(message.contains(reason), "{message}");
}

pub fn lent(text: *const c_char) -> String {
    assert!(!text.is_null());
    unsafe { CStr::from_ptr(text) }.to_str().unwrap().to_owned()
}

/// What a call that has to succeed writes to its output.
#[track_caller]
pub fn output<T>(call: impl FnOnce(*mut T) -> IdmtrStatus) -> T {
    let mut out = MaybeUninit::uninit();
    ok(call(out.as_mut_ptr()));
    unsafe { out.assume_init() }
}

/// The same, for a struct that is passed with its size.
#[track_caller]
pub fn described<T>(call: impl FnOnce(*mut T, usize) -> IdmtrStatus) -> T {
    output(|out| call(out, size_of::<T>()))
}

/// A handle, with the function that frees it.
pub struct Handle<T> {
    pointer: *mut T,
    free: unsafe extern "C" fn(*mut T),
}

impl<T> Handle<T> {
    #[track_caller]
    pub fn new(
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
pub fn take_strings(pointer: *mut IdmtrStrings) -> Vec<String> {
    let list = unsafe { pointer.as_ref() };
    let count = idmtr_strings_count(list);
    assert!(idmtr_strings_get(list, count).is_null());
    let copy = |index| lent(idmtr_strings_get(list, index));
    let strings = (0..count).map(copy).collect();
    unsafe { idmtr_strings_free(pointer) };
    strings
}

/// The changed materials, images and programs, each as one line.
pub fn take_changes(changes: IdmtrChanges) -> [String; 3] {
    [changes.materials, changes.images, changes.programs].map(|list| take_strings(list).join(" "))
}

/// A host's file system.
#[derive(Default)]
pub struct Host {
    files: Mutex<BTreeMap<String, Vec<u8>>>,
    pub asked: Mutex<Vec<String>>,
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
pub struct Game {
    pub library: Handle<IdmtrLibrary>,
    pub host: Box<Host>,
}

impl Game {
    pub fn new() -> Self {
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

    pub fn material(&self, name: &CStr) -> Handle<IdmtrMaterial> {
        material(&self.library, name)
    }

    pub fn texture(&self, stage: usize, unit: i32) -> Handle<IdmtrTexture> {
        let pane = self.material(c"pane");
        Handle::new(idmtr_texture_free, |out| unsafe {
            idmtr_texture_get(Some(&self.library), Some(&pane), stage, unit, out)
        })
    }

    pub fn shader(&self, language: &CStr) -> Handle<IdmtrShader> {
        let file = c"plain.vfp".as_ptr();
        Handle::new(idmtr_shader_free, |out| unsafe {
            idmtr_shader_translate(Some(&self.library), file, file, language.as_ptr(), out)
        })
    }

    /// Changes a file, and tells the library.
    pub fn save(&self, path: &str, bytes: impl Into<Vec<u8>>) -> [String; 3] {
        let mut files = self.host.files.lock().unwrap();
        files.insert(path.to_owned(), bytes.into());
        drop(files);
        let path = CString::new(path).unwrap();
        take_changes(output(|out| unsafe {
            idmtr_library_refresh(Some(&self.library), path.as_ptr(), out)
        }))
    }
}

pub fn material(library: &IdmtrLibrary, name: &CStr) -> Handle<IdmtrMaterial> {
    Handle::new(idmtr_material_free, |out| unsafe {
        idmtr_material_get(Some(library), name.as_ptr(), out)
    })
}

pub fn material_names(library: &IdmtrLibrary) -> Vec<String> {
    take_strings(output(|out| unsafe {
        idmtr_library_materials(Some(library), out)
    }))
}

pub fn info(material: &IdmtrMaterial) -> &IdmtrMaterialInfo {
    unsafe { &*idmtr_material_info(Some(material)) }
}

pub fn material_desc(material: &IdmtrMaterial) -> IdmtrMaterialDesc {
    described(|out, size| unsafe { idmtr_material_describe(Some(material), out, size) })
}

pub fn stage_desc(material: &IdmtrMaterial, stage: usize) -> IdmtrStageDesc {
    described(|out, size| unsafe { idmtr_stage_describe(Some(material), stage, out, size) })
}

pub fn rgba_level(texture: &IdmtrTexture, level: usize) -> IdmtrLevel {
    output(|out| unsafe { idmtr_texture_level(Some(texture), 0, level, out) })
}

pub fn first_texel(texture: &IdmtrTexture) -> [u8; 4] {
    unsafe { *rgba_level(texture, 0).rgba.cast() }
}
