//! One stage of a material.

use super::{
    AlphaFunc, Blend, Channels, CubeLayout, Filter, Lighting, ShaderParm, ShaderTexture, Subview,
    TexGen, Usage, VertexColor, Wrap,
};
use crate::diagnostic::Span;
use crate::expr::{Input, Value};
use crate::syntax::ImageKind;

words! {
    /// How a stage's depth is compared with the picture's.
    #[derive(Default)]
    pub enum DepthTest {
        #[default]
        Equal = "equal",
        LessEqual = "less_equal",
        Always = "always",
    }
}

/// One use of an image: its name, and the options that this use asks for.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct ImageRef {
    /// The cleaned text of its image program, which identifies it without regard to case.
    pub name: Box<str>,
    /// How its six faces are stored, if it is a cube map.
    pub cube: Option<CubeLayout>,
    /// How it is sampled.
    pub filter: Filter,
    /// What it shows outside 0..1.
    pub wrap: Wrap,
    /// What it is for.
    pub usage: Usage,
    /// Whether it keeps its size at low quality settings.
    pub no_picmip: bool,
    /// Where it is named.
    pub span: Span,
}

impl ImageRef {
    /// The image with this cleaned name and default options.
    pub fn named(name: impl Into<Box<str>>) -> Self {
        Self {
            name: name.into(),
            ..Self::default()
        }
    }

    /// The same name as a cube map with this layout, or as a flat image.
    pub fn with_cube(self, cube: Option<CubeLayout>) -> Self {
        Self { cube, ..self }
    }

    /// Whether it is flat or a cube map.
    pub fn kind(&self) -> ImageKind {
        match self.cube {
            Some(_) => ImageKind::Cube,
            None => ImageKind::Flat,
        }
    }

    /// Whether it is the copy of the picture drawn so far.
    pub fn is_current_render(&self) -> bool {
        self.name.eq_ignore_ascii_case("_currentRender")
    }

    /// Whether it is the copy of the depth pass's result.
    pub fn is_current_depth(&self) -> bool {
        self.name.eq_ignore_ascii_case("_currentDepth")
    }
}

/// A moving picture that takes the place of a stage's image.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum StageSource {
    /// A RoQ video.
    #[non_exhaustive]
    Video {
        /// The file, as written.
        file: String,
        /// Whether it starts over at its end.
        looping: bool,
        /// Whether its sound is played (The Dark Mod).
        audio: bool,
    },
    /// A display of the sound being played.
    Sound {
        /// A waveform, as opposed to level meters.
        waveform: bool,
    },
}

/// Cuts holes in the depth pass.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct AlphaTest {
    /// What alpha is compared with.
    pub threshold: Value,
    /// How it is compared.
    pub function: AlphaFunc,
}

/// A file in `glprogs/` that a stage names.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ProgramFile {
    /// Its name, as written.
    pub name: String,
    /// Where it is named.
    pub span: Span,
}

/// A view of the world that takes the place of a stage's image.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct StageSubview {
    /// What it looks at.
    pub kind: Subview,
    /// Its width on a screen of 640 by 480.
    pub width: i32,
    /// Its height on that screen.
    pub height: i32,
    /// Whether its keyword takes a size. If not, it is as large as the screen.
    pub has_size: bool,
    /// Whether an x-ray view also shows ordinary entities (The Dark Mod).
    pub inclusive: bool,
}

/// How a parallax stage's height map shifts the other images of its group (The Dark Mod). Heights
/// are in texture tiles, and count along the normal.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Parallax {
    /// The height where the image's red is 0.
    pub min: Value,
    /// The height where it is 1.
    pub max: Value,
    /// The relief flattens for a view that is lower over the surface than about this, in radians.
    pub grazing_angle: f32,
    /// The samples that find where the view ray meets the relief.
    pub linear_steps: i32,
    /// The halvings that refine that point.
    pub refine_steps: i32,
    /// The samples that find the relief's own shadow.
    pub shadow_steps: i32,
    /// How deep below the relief a light's ray has to pass for full shadow. Without it, that is
    /// `3 * (max - min) / shadow_steps`.
    pub shadow_softness: Option<Value>,
    /// Whether shadow maps fall on the relief, and not on the flat surface.
    pub offset_external_shadows: bool,
}

impl Default for Parallax {
    /// What the engine gives a stage that sets nothing.
    fn default() -> Self {
        Self {
            min: Value::Constant(-0.1),
            max: Value::ZERO,
            grazing_angle: 0.3,
            linear_steps: 20,
            refine_steps: 5,
            shadow_steps: 20,
            shadow_softness: None,
            offset_external_shadows: false,
        }
    }
}

impl Parallax {
    fn values(&self) -> impl Iterator<Item = Value> {
        [self.min, self.max].into_iter().chain(self.shadow_softness)
    }
}

/// The programs that draw a stage, and what they are given.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct StageProgram {
    /// The vertex program's file.
    pub vertex: Option<ProgramFile>,
    /// The fragment program's file.
    pub fragment: Option<ProgramFile>,
    /// Quake 4's GLSL program.
    pub glsl: Option<String>,
    /// Where that is named.
    pub glsl_span: Span,
    /// The uniforms that it is given, in written order.
    pub shader_parms: Vec<ShaderParm>,
    /// The images that it is given, in written order.
    pub shader_textures: Vec<ShaderTexture>,
    /// The mega texture's name.
    pub mega_texture: Option<String>,
    /// `program.local` of the vertex program, up to the highest slot that is set.
    pub vertex_parms: Vec<[Value; 4]>,
    /// `program.local` of the fragment program (Quake 4 and Prey).
    pub fragment_parms: Vec<[Value; 4]>,
    /// The images by texture unit, up to the highest that is set.
    pub fragment_maps: Vec<Option<ImageRef>>,
}

impl StageProgram {
    fn parms(&self) -> impl Iterator<Item = &Value> {
        let vectors = self.vertex_parms.iter().chain(&self.fragment_parms);
        let named = self.shader_parms.iter().flat_map(ShaderParm::numbers);
        vectors.flatten().chain(named)
    }

    fn images(&self) -> impl Iterator<Item = &ImageRef> {
        let named = self.shader_textures.iter().map(|texture| &texture.image);
        self.fragment_maps.iter().flatten().chain(named)
    }
}

/// One layer of a material.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Stage {
    /// Its part in lighting.
    pub lighting: Lighting,
    /// The group of lit stages that it is lit with, counted from 0 (The Dark Mod). The stages of a
    /// group are adjacent. It is 0 for an unlit stage, and in other dialects.
    pub group: u16,
    /// Its settings, if it is a parallax stage.
    pub parallax: Option<Box<Parallax>>,
    /// The stage is skipped while this is 0.
    pub condition: Value,
    /// How it joins the picture.
    pub blend: Blend,
    /// The channels that it does not write.
    pub masked: Channels,
    /// Its depth test.
    pub depth_test: DepthTest,
    /// Whether it writes depth.
    pub depth_write: bool,
    /// Its image.
    pub image: Option<ImageRef>,
    /// The view that replaces its image.
    pub subview: Option<StageSubview>,
    /// The video or sound display that replaces its image.
    pub source: Option<Box<StageSource>>,
    /// Multiplies the image; not yet clamped.
    pub color: [Value; 4],
    /// How it uses the mesh's vertex colours.
    pub vertex_color: Option<VertexColor>,
    /// The holes that it cuts.
    pub alpha_test: Option<AlphaTest>,
    /// Whether it is drawn over holes too.
    pub ignore_alpha_test: bool,
    /// Its own depth offset, or 0 for the material's.
    pub polygon_offset: f32,
    /// Rows s and t of the transform that acts on (s, t, 1).
    pub matrix: Option<Box<[[Value; 3]; 2]>>,
    /// Where its coordinates come from, if not from the mesh.
    pub texgen: Option<TexGen>,
    /// Whether its reflection is RBDOOM's `reflect2`, which stands in for no diffuse stage.
    pub(crate) reflects_probes: bool,
    /// The programs that draw it.
    pub program: Option<Box<StageProgram>>,
    /// Whether the engine added it.
    pub implicit: bool,
    /// Its text; for an implicit stage, the text that caused it.
    pub span: Span,
}

impl Stage {
    pub(super) fn new(span: Span) -> Self {
        Self {
            lighting: Lighting::Ambient,
            group: 0,
            parallax: None,
            condition: Value::ONE,
            blend: Blend::REPLACE,
            masked: Channels::empty(),
            depth_test: DepthTest::Equal,
            depth_write: false,
            image: None,
            subview: None,
            source: None,
            color: [Value::ONE; 4],
            vertex_color: None,
            alpha_test: None,
            ignore_alpha_test: false,
            polygon_offset: 0.0,
            matrix: None,
            texgen: None,
            reflects_probes: false,
            program: None,
            implicit: false,
            span,
        }
    }

    /// Whether it is drawn by lights and not by itself.
    pub fn is_lit(&self) -> bool {
        self.lighting != Lighting::Ambient
    }

    /// Its own image and its programs' images.
    pub fn images(&self) -> impl Iterator<Item = &ImageRef> {
        let maps = self.program.iter().flat_map(|program| program.images());
        self.image.iter().chain(maps)
    }

    /// Every number in it.
    pub fn values(&self) -> impl Iterator<Item = Value> {
        let matrix = self.matrix.iter().flat_map(|matrix| matrix.as_flattened());
        let parms = self.program.iter().flat_map(|program| program.parms());
        std::iter::once(self.condition)
            .chain(self.color)
            .chain(self.alpha_test.map(|test| test.threshold))
            .chain(matrix.chain(parms).copied())
            .chain(self.parallax.iter().flat_map(|parallax| parallax.values()))
    }

    /// The inputs that it follows without any expression naming them.
    pub(super) fn implied_inputs(&self) -> impl Iterator<Item = Input> {
        let is_video = matches!(self.source.as_deref(), Some(StageSource::Video { .. }));
        let follows_time = is_video || self.texgen == Some(TexGen::WobbleSky);
        follows_time.then_some(Input::TIME).into_iter()
    }

    /// What it is, in a few words: `diffuse`, `blend add`, `program`.
    pub fn role(&self) -> String {
        if self.is_lit() {
            self.lighting.to_string()
        } else if self.blend != Blend::REPLACE {
            format!("blend {}", self.blend)
        } else if self.program.is_some() {
            "program".to_owned()
        } else if self.masked == Channels::rgb() {
            "alpha mask".to_owned()
        } else {
            "replace".to_owned()
        }
    }
}
