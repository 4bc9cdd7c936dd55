//! Mesa's own ARB implementation, through EGL with no display.

use std::ffi::{CStr, c_char};

use idmtr::image::Size;
use idmtr::shader::PerStage;
use khronos_egl as egl;

use super::device::{POSITION, TEXCOORD, Vertex};

/// Calls an OpenGL function by name. Each argument is written with its type.
macro_rules! gl {
    ($mesa:expr, $name:ident($($value:expr => $kind:ty),* $(,)?) $(-> $result:ty)?) => {{
        type Function = unsafe extern "system" fn($($kind),*) $(-> $result)?;
        let address = $mesa.egl.get_proc_address(stringify!($name)).unwrap();
        // SAFETY: the types are those of OpenGL's headers, the context is current on this thread,
        // and each pointer is to as many values as the call reads or writes.
        unsafe { std::mem::transmute::<extern "system" fn(), Function>(address)($($value),*) }
    }};
}

pub(super) use gl;

// OpenGL's constants, without `GL_`.
pub const TRIANGLES: u32 = 4;
const TEXTURE_2D: u32 = 0x0de1;
const UNSIGNED_BYTE: u32 = 0x1401;
pub const FLOAT: u32 = 0x1406;
const RGBA: u32 = 0x1908;
const NEAREST: i32 = 0x2600;
const NEAREST_MIPMAP_NEAREST: i32 = 0x2700;
const TEXTURE_MAG_FILTER: u32 = 0x2800;
const TEXTURE_MIN_FILTER: u32 = 0x2801;
const TEXTURE_WRAP_S: u32 = 0x2802;
const TEXTURE_WRAP_T: u32 = 0x2803;
const COLOR_BUFFER_BIT: u32 = 0x4000;
const CLAMP_TO_EDGE: i32 = 0x812f;
const TEXTURE0: u32 = 0x84c0;
const VERTEX_PROGRAM: u32 = 0x8620;
const FRAGMENT_PROGRAM: u32 = 0x8804;
const RGBA32F: u32 = 0x8814;
const PROGRAM_ERROR_STRING: u32 = 0x8874;
const PROGRAM_FORMAT_ASCII: u32 = 0x8875;
const COLOR_ATTACHMENT0: u32 = 0x8ce0;
const FRAMEBUFFER: u32 = 0x8d40;
const RENDERBUFFER: u32 = 0x8d41;

type Egl = egl::DynamicInstance<egl::EGL1_5>;

#[derive(Clone, Copy)]
pub enum Api {
    OpenGl,
    OpenGlEs,
}

fn make_context_current(api: Api) -> Egl {
    const SURFACELESS: egl::Enum = 0x31dd;
    // SAFETY: the library that is found under this name is the system's EGL.
    let egl = unsafe { Egl::load_required() }.unwrap();
    // SAFETY: this platform takes no native display.
    let display =
        unsafe { egl.get_platform_display(SURFACELESS, egl::DEFAULT_DISPLAY, &[egl::ATTRIB_NONE]) };
    let display = display.unwrap();
    egl.initialize(display).unwrap();
    let (api, renderable, attributes): (_, _, &[_]) = match api {
        Api::OpenGl => (egl::OPENGL_API, egl::OPENGL_BIT, &[egl::NONE]),
        Api::OpenGlEs => (
            egl::OPENGL_ES_API,
            egl::OPENGL_ES2_BIT,
            &[egl::CONTEXT_CLIENT_VERSION, 2, egl::NONE],
        ),
    };
    egl.bind_api(api).unwrap();
    let wanted = [
        egl::SURFACE_TYPE,
        egl::PBUFFER_BIT,
        egl::RENDERABLE_TYPE,
        renderable,
        egl::NONE,
    ];
    let config = egl.choose_first_config(display, &wanted).unwrap().unwrap();
    let context = egl.create_context(display, config, None, attributes);
    egl.make_current(display, None, None, Some(context.unwrap()))
        .unwrap();
    egl
}

/// A context that is current on the thread that made it, until that makes another.
pub struct Mesa {
    pub egl: Egl,
    pub width: i32,
    pub height: i32,
}

impl Mesa {
    /// Opens a float target, with an 8x8 texture and its mip levels on each of the first units.
    pub fn new(api: Api, size: Size, textures: &[&[u8]]) -> Self {
        let mesa = Self {
            egl: make_context_current(api),
            width: size.width as i32,
            height: size.height as i32,
        };
        mesa.bind_target();
        for (unit, levels) in (0..).zip(textures) {
            gl!(mesa, glActiveTexture(TEXTURE0 + unit => u32));
            gl!(mesa, glBindTexture(TEXTURE_2D => u32, unit + 1 => u32));
            mesa.bind_texture(levels);
        }
        mesa
    }

    fn bind_target(&self) {
        let mut name = 0;
        gl!(self, glGenFramebuffers(1 => i32, &raw mut name => *mut u32));
        gl!(self, glBindFramebuffer(FRAMEBUFFER => u32, name => u32));
        gl!(self, glGenRenderbuffers(1 => i32, &raw mut name => *mut u32));
        gl!(self, glBindRenderbuffer(RENDERBUFFER => u32, name => u32));
        gl!(self, glRenderbufferStorage(
            RENDERBUFFER => u32, RGBA32F => u32, self.width => i32, self.height => i32,
        ));
        gl!(self, glFramebufferRenderbuffer(
            FRAMEBUFFER => u32, COLOR_ATTACHMENT0 => u32, RENDERBUFFER => u32, name => u32,
        ));
        gl!(self, glViewport(0 => i32, 0 => i32, self.width => i32, self.height => i32));
    }

    fn bind_texture(&self, mut levels: &[u8]) {
        for level in 0..4 {
            let side = 8 >> level;
            let texels = levels.split_off(..(4 * side * side) as usize).unwrap();
            gl!(self, glTexImage2D(
                TEXTURE_2D => u32, level => i32, RGBA => u32, side => i32, side => i32, 0 => i32,
                RGBA => u32, UNSIGNED_BYTE => u32, texels.as_ptr() => *const u8,
            ));
        }
        for (key, value) in [
            (TEXTURE_MAG_FILTER, NEAREST),
            (TEXTURE_MIN_FILTER, NEAREST_MIPMAP_NEAREST),
            (TEXTURE_WRAP_S, CLAMP_TO_EDGE),
            (TEXTURE_WRAP_T, CLAMP_TO_EDGE),
        ] {
            gl!(self, glTexParameteri(TEXTURE_2D => u32, key => u32, value => i32));
        }
    }

    fn bind_program(&self, target: u32, text: &str, env: &[[f32; 4]]) {
        // Mesa 22 keeps the samplers of a program that is given new text, so each one is made anew.
        let name = target;
        gl!(self, glDeleteProgramsARB(1 => i32, &raw const name => *const u32));
        gl!(self, glBindProgramARB(target => u32, name => u32));
        gl!(self, glProgramStringARB(
            target => u32, PROGRAM_FORMAT_ASCII => u32,
            text.len() as i32 => i32, text.as_ptr() => *const u8,
        ));
        if gl!(self, glGetError() -> u32) != 0 {
            let reason = gl!(self, glGetString(PROGRAM_ERROR_STRING => u32) -> *const c_char);
            // SAFETY: the error string is never null, and ends in a zero.
            let reason = unsafe { CStr::from_ptr(reason) };
            panic!("Mesa refuses it: {reason:?}\n{text}");
        }
        gl!(self, glEnable(target => u32));
        for (index, value) in (0..).zip(env) {
            gl!(self, glProgramEnvParameter4fvARB(
                target => u32, index => u32, value.as_ptr() => *const f32,
            ));
        }
        for (index, value) in (0..).zip(env.iter().rev()) {
            gl!(self, glProgramLocalParameter4fvARB(
                target => u32, index => u32, value.as_ptr() => *const f32,
            ));
        }
    }

    pub fn clear(&self, grey: f32) {
        gl!(self, glClearColor(grey => f32, grey => f32, grey => f32, grey => f32));
        gl!(self, glClear(COLOR_BUFFER_BIT => u32));
    }

    /// Draws over `grey`, and reads the picture back. `program.local` is `env` backwards.
    pub fn draw(
        &self,
        programs: &PerStage<String>,
        env: &[[f32; 4]],
        triangles: &[Vertex],
        grey: f32,
    ) -> Vec<f32> {
        self.bind_program(VERTEX_PROGRAM, &programs.vertex, env);
        self.bind_program(FRAGMENT_PROGRAM, &programs.fragment, env);
        self.clear(grey);
        gl!(self, glBegin(TRIANGLES => u32));
        for vertex in triangles {
            for (unit, coordinates) in (TEXTURE0..).zip(&vertex[TEXCOORD..][..2]) {
                gl!(self, glMultiTexCoord4fv(unit => u32, coordinates.as_ptr() => *const f32));
            }
            gl!(self, glVertex4fv(vertex[POSITION].as_ptr() => *const f32));
        }
        gl!(self, glEnd());
        self.read()
    }

    pub fn read(&self) -> Vec<f32> {
        let mut pixels = vec![0.0; 4 * (self.width * self.height) as usize];
        gl!(self, glReadPixels(
            0 => i32, 0 => i32, self.width => i32, self.height => i32,
            RGBA => u32, FLOAT => u32, pixels.as_mut_ptr() => *mut f32,
        ));
        pixels
    }
}
