//! What a row means to the parser (its shapes) and to lowering (its key).

use super::{ArgumentRole, Level};
use crate::dialect::Dialects;
use crate::syntax::vocabulary::*;

/// How one argument is read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Shape {
    /// An expression.
    Expr,
    /// A comma that must be there.
    Comma,
    /// Up to three more expressions, each after a comma on the same line. Another token there is
    /// dropped.
    MoreExprs,
    /// The name of an engine value, or up to four expressions.
    BindingOrExprs,
    /// An image program.
    Image,
    /// The image program of a cube map, for which The Dark Mod has functions of its own.
    Cube,
    /// An image that becomes a stage of its own, by being read a second time.
    Shortcut,
    /// Options on this line, then an image.
    OptionsAndImage,
    /// Any one token, on any line.
    Token(ArgumentRole),
    /// Any one token, if it is on this line.
    OnLine(ArgumentRole),
    /// The same, but it must be there.
    NeededOnLine(ArgumentRole),
    /// All tokens on this line, kept.
    Rest,
    /// All tokens on this line, ignored.
    SkipRest,
    /// A number, with or without a minus sign; any other token counts as 0.
    Loose,
    /// The same, if it starts on this line.
    LooseOnLine,
    /// A comma and a loose number, if a comma comes next.
    MoreLoose,
    /// A loose number, or three in parentheses.
    GreyOrColor,
    /// Four loose numbers in parentheses.
    Color,
    /// A slot number below this count, on this line.
    Index(u8),
    /// This word, once at most. In `videoMap loop loop`, the second is the file's name.
    Switch(&'static str),
    /// Any of these words, as often as they come.
    Switches(&'static [&'static str]),
    /// A word of another level, followed by that word's own arguments.
    Choice(Level),
    /// A blend mode, or two factors.
    Blend,
    /// `{ ... }` with stencil settings.
    Stencil,
}

/// A setting of the image that a stage or a `fragmentMap` names.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum ImageOption {
    Filter(Filter),
    Wrap(Wrap),
    Usage(Usage),
    Cube(CubeLayout),
    NoPicmip,
}

/// The dialects that allow a blend factor on each side.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Sides {
    pub source: Dialects,
    pub destination: Dialects,
}

impl Sides {
    pub(super) const fn new(source: u8, destination: u8) -> Self {
        Self {
            source: Dialects(source),
            destination: Dialects(destination),
        }
    }
}

/// A change of a stage's texture coordinates.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Transform {
    Translate,
    Scale,
    CenterScale,
    Shear,
    Rotate,
}

/// A number of a parallax stage.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ParallaxSetting {
    Min,
    Max,
    GrazingAngle,
    LinearSteps,
    RefineSteps,
    ShadowSteps,
    ShadowSoftness,
    OffsetExternalShadows,
}

/// What a keyword does.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Key {
    /// Nothing that a picture of one surface shows. Its expressions are only checked.
    Inert,
    /// Something that the game shows and idmtr does not; the user is told.
    Unshown,
    /// Several keys at once, each seeing the same arguments.
    Bundle(&'static [Key]),
    /// What the word in its first argument does.
    Chosen,

    // In a material's body.
    Flags(Flags),
    Contents(Contents),
    NonSolid,
    Surface(SurfaceFlags),
    SurfaceType,
    ForceOverlays,
    Coverage(Coverage),
    Cull(Cull),
    DefaultWrap(Wrap),
    Light(LightKinds),
    PolygonOffset,
    Sort,
    SortAs(Sort),
    Spectrum,
    Description,
    EditorImage,
    RenderBump,
    Gui,
    Falloff,
    AmbientDiffuse,
    AmbientSpecular,
    FogAlpha,
    MaterialImage,
    DecalInfo,
    Deform(DeformKind),
    FrobTexture,
    FrobDiffuse,
    FrobNone,
    InteractionSeparator,

    // In a stage.
    Lighting(Lighting),
    Blend(Blend),
    Factor(BlendFactor, Sides),
    Mask(Channels),
    MaskDepth,
    IgnoreDepth,
    Map,
    Option(ImageOption),
    Subview(Subview),
    Video,
    SoundMap,
    Channels(Channels),
    Color,
    Colored,
    VertexColor(VertexColor),
    Condition,
    /// The stage belongs to a view or a quality setting that is not the previewed one.
    Hidden,
    AlphaTest,
    AlphaFunc(AlphaFunc),
    IgnoreAlphaTest,
    PrivateOffset,
    TexGen(TexGen),
    /// The reflection that was just set is of the environment probes.
    ReflectsProbes,
    Transform(Transform),
    VertexProgram,
    FragmentProgram,
    GlslProgram,
    /// Valid only after `glslProgram`.
    ShaderParm,
    /// Likewise.
    ShaderTexture,
    /// Valid only in a parallax stage.
    Parallax(ParallaxSetting),
    MegaTexture,
    VertexParm,
    FragmentParm,
    FragmentMap,

    // In an expression or an image program.
    /// The input of the first spelling; later spellings are the inputs after it.
    Input(Input),
    Constant(f32),
    /// An input over the power of two at or above it.
    PowerOfTwoShare(Input),
    /// An operator written as a function of two or more values.
    Function(Operator),
    ImageFunction(ImageFunction),
}
