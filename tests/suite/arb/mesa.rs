//! Mesa's own ARB implementation, through EGL with no display.

use std::ffi::{CStr, c_char};

use khronos_egl as egl;

use super::device::Vertex;

/// Calls an OpenGL function by name. Each argument is written with its type.
macro_rules! gl {
    ($mesa:expr, $name:ident($($value:expr => $kind:ty),*) $(-> $result:ty)?) => {{
        let address = $mesa.egl.get_proc_address(stringify!($name)).unwrap();
        // SAFETY: the types are those of OpenGL's headers, the context is current on this thread, and each
        // pointer is to as many values as the call reads or writes.
        unsafe { std::mem::transmute::<extern "system" fn(), unsafe extern "system" fn($($kind),*) $(-> $result)?>(address)($($value),*) }
    }};
}

const PROGRAM_TARGETS: [u32; 2] = [0x8620, 0x8804];
const TEXTURE_2D: u32 = 0x0de1;
const RGBA: u32 = 0x1908;

/// A context that is current on the thread that made it.
pub struct Mesa {
    egl: egl::DynamicInstance<egl::EGL1_5>,
    width: usize,
}

impl Mesa {
    /// Opens a float target of one row, with an 8x8 texture and its mip levels on unit 0.
    pub fn new(width: usize, levels: &[u8]) -> Self {
        const SURFACELESS: egl::Enum = 0x31dd;
        // SAFETY: the library that is found under this name is the system's EGL.
        let egl = unsafe { egl::DynamicInstance::<egl::EGL1_5>::load_required() }.unwrap();
        // SAFETY: this platform takes no native display.
        let display = unsafe {
            egl.get_platform_display(SURFACELESS, egl::DEFAULT_DISPLAY, &[egl::ATTRIB_NONE])
        }
        .unwrap();
        egl.initialize(display).unwrap();
        egl.bind_api(egl::OPENGL_API).unwrap();
        let wanted = [
            egl::SURFACE_TYPE,
            egl::PBUFFER_BIT,
            egl::RENDERABLE_TYPE,
            egl::OPENGL_BIT,
            egl::NONE,
        ];
        let config = egl.choose_first_config(display, &wanted).unwrap().unwrap();
        let context = egl
            .create_context(display, config, None, &[egl::NONE])
            .unwrap();
        egl.make_current(display, None, None, Some(context))
            .unwrap();

        let (mesa, mut name) = (Self { egl, width }, 0);
        let (framebuffer, renderbuffer, rgba32f, attachment) = (0x8d40, 0x8d41, 0x8814, 0x8ce0);
        gl!(mesa, glGenFramebuffers(1 => i32, &raw mut name => *mut u32));
        gl!(mesa, glBindFramebuffer(framebuffer => u32, name => u32));
        gl!(mesa, glGenRenderbuffers(1 => i32, &raw mut name => *mut u32));
        gl!(mesa, glBindRenderbuffer(renderbuffer => u32, name => u32));
        gl!(mesa, glRenderbufferStorage(renderbuffer => u32, rgba32f => u32, width as i32 => i32, 1 => i32));
        gl!(mesa, glFramebufferRenderbuffer(framebuffer => u32, attachment => u32, renderbuffer => u32, name => u32));
        gl!(mesa, glViewport(0 => i32, 0 => i32, width as i32 => i32, 1 => i32));
        for (level, start) in (0..).zip([0, 256, 320, 336]) {
            let (side, texels) = (8 >> level, levels[start..].as_ptr());
            gl!(mesa, glTexImage2D(TEXTURE_2D => u32, level => i32, RGBA => u32, side => i32, side => i32, 0 => i32, RGBA => u32, 0x1401 => u32, texels => *const u8));
        }
        // The nearest texel of the nearest level, clamped to the edge.
        for (key, value) in [
            (0x2800, 0x2600),
            (0x2801, 0x2700),
            (0x2802, 0x812f),
            (0x2803, 0x812f),
        ] {
            gl!(mesa, glTexParameteri(TEXTURE_2D => u32, key => u32, value => i32));
        }
        mesa
    }

    /// Draws over `background` with a vertex and a fragment program, and reads the row back.
    pub fn draw(
        &self,
        programs: [&str; 2],
        env: &[[f32; 4]],
        triangles: &[Vertex],
        background: f32,
    ) -> Vec<f32> {
        for (target, text) in PROGRAM_TARGETS.into_iter().zip(programs) {
            // Mesa 22 keeps the samplers of a program that is given new text, so each one is made anew.
            gl!(self, glDeleteProgramsARB(1 => i32, &raw const target => *const u32));
            gl!(self, glBindProgramARB(target => u32, target => u32));
            gl!(self, glProgramStringARB(target => u32, 0x8875 => u32, text.len() as i32 => i32, text.as_ptr() => *const u8));
            if gl!(self, glGetError() -> u32) != 0 {
                let reason = gl!(self, glGetString(0x8874 => u32) -> *const c_char);
                // SAFETY: the error string is never null, and ends in a zero.
                panic!("Mesa refuses it: {:?}\n{text}", unsafe {
                    CStr::from_ptr(reason)
                });
            }
            gl!(self, glEnable(target => u32));
            for (index, value) in (0..).zip(env) {
                gl!(self, glProgramEnvParameter4fvARB(target => u32, index => u32, value.as_ptr() => *const f32));
            }
        }
        gl!(self, glClearColor(background => f32, background => f32, background => f32, background => f32));
        gl!(self, glClear(0x4000 => u32));
        gl!(self, glBegin(4 => u32));
        for vertex in triangles {
            for unit in 0..2 {
                gl!(self, glMultiTexCoord4fv(0x84c0 + unit as u32 => u32, vertex[8 + unit].as_ptr() => *const f32));
            }
            gl!(self, glVertex4fv(vertex[0].as_ptr() => *const f32));
        }
        gl!(self, glEnd());
        let mut row = vec![0.0; 4 * self.width];
        gl!(self, glReadPixels(0 => i32, 0 => i32, self.width as i32 => i32, 1 => i32, RGBA => u32, 0x1406 => u32, row.as_mut_ptr() => *mut f32));
        row
    }
}
