//! The keywords of a stage.

use super::ImageOption as O;
use super::Key::{self, Bundle, Hidden, Inert, Map, Unshown};
use super::Shape::*;
use super::{ArgumentRole as R, Keyword, Level, ParallaxSetting as P, Transform as T, row, word};
use crate::dialect::bits::*;
use crate::syntax::vocabulary::{
    Channels as C, CubeLayout, Filter, Subview, TexGen, Usage, VertexColor, Wrap,
};

const PAIR: &[super::Shape] = &[Expr, Comma, Expr];
const SIZE: &[super::Shape] = &[Loose, Loose];
const SCREEN: Key = Key::TexGen(TexGen::Screen);
const MIRROR: Key = Bundle(&[Key::Subview(Subview::Mirror), SCREEN]);
const XRAY: Key = Bundle(&[Key::Subview(Subview::Xray), SCREEN]);
const OTHER_VIEW: Key = Bundle(&[Key::Subview(Subview::Other), Unshown]);
const HIGH: Key = Key::Option(O::Usage(Usage::High));
const NATIVE: Key = Key::Option(O::Cube(CubeLayout::Native));
const CAMERA: Key = Key::Option(O::Cube(CubeLayout::Camera));
const QUAKE: Key = Key::Option(O::Cube(CubeLayout::Quake));
const SINGLE: Key = Key::Option(O::Cube(CubeLayout::Single));
const PANORAMA: Key = Key::Option(O::Cube(CubeLayout::Panorama));

#[rustfmt::skip]
pub(super) static STAGE: &[Keyword] = &[
    row(&["blend"], ALL, Key::Chosen, &[Blend], "add", "How the stage joins the picture: a mode, a lighting role, or two factors. A mode or factors cancel the masks above."),
    row(&["map"], ALL, Map, &[Image], "textures/wall_d", "The stage's image: a file or an image program."),
    row(&["cubeMap"], ALL, Bundle(&[Map, NATIVE]), &[Cube], "env/room", "A cube map from six files ending in `_px`, `_nx`, `_py`, `_ny`, `_pz` and `_nz`."),
    row(&["cameraCubeMap"], ALL, Bundle(&[Map, CAMERA]), &[Cube], "env/room", "A cube map from six files ending in `_forward`, `_back`, `_left`, `_right`, `_up` and `_down`."),
    row(&["if"], ALL, Key::Condition, &[Expr], "parm7 > 0", "The stage is skipped while this is 0."),
    row(&["red"], ALL, Key::Channels(C::RED), &[Expr], "0.5", "Multiplies the red channel."),
    row(&["green"], ALL, Key::Channels(C::GREEN), &[Expr], "0.5", "Multiplies the green channel."),
    row(&["blue"], ALL, Key::Channels(C::BLUE), &[Expr], "0.5", "Multiplies the blue channel."),
    row(&["alpha"], ALL, Key::Channels(C::ALPHA), &[Expr], "0.5", "Multiplies the alpha channel."),
    row(&["rgb"], ALL, Key::Channels(C::rgb()), &[Expr], "0.5", "Multiplies red, green and blue by one value."),
    row(&["rgba"], ALL, Key::Channels(C::all()), &[Expr], "0.5", "Multiplies all four channels by one value."),
    row(&["color"], ALL, Key::Color, &[Expr, Comma, Expr, Comma, Expr, Comma, Expr], "1, 0.5, 0.25, 1", "Multiplies red, green, blue and alpha, each by its own value."),
    word(&["colored"], ALL, Key::Colored, "Takes the entity's or light's colour: `color parm0, parm1, parm2, parm3`."),
    word(&["vertexColor"], ALL, Key::VertexColor(VertexColor::Modulate), "Multiplies by the mesh's vertex colours."),
    word(&["inverseVertexColor"], ALL, Key::VertexColor(VertexColor::InverseModulate), "Multiplies by one minus the mesh's vertex colours."),
    row(&["alphaTest"], ALL, Key::AlphaTest, &[Expr], "0.5", "Cuts holes in the whole material where the image's alpha is not above this."),
    word(&["ignoreAlphaTest"], ALL, Key::IgnoreAlphaTest, "The stage is also drawn over the holes that `alphaTest` cuts."),
    row(&["translate", "scroll"], ALL, Key::Transform(T::Translate), PAIR, "time * 0.1, 0", "Slides the image along s and t; 1 is a whole tile."),
    row(&["scale"], ALL, Key::Transform(T::Scale), PAIR, "2, 2", "Repeats the image that many times, from its corner."),
    row(&["centerScale"], ALL, Key::Transform(T::CenterScale), PAIR, "2, 2", "Repeats the image that many times, about its centre."),
    row(&["shear"], ALL, Key::Transform(T::Shear), PAIR, "0.2, 0", "Slants the image about its centre."),
    row(&["rotate"], ALL, Key::Transform(T::Rotate), &[Expr], "time * 0.25", "Turns the image about its centre; 1 is a whole turn. Needs `sinTable` and `cosTable`."),
    word(&["maskRed"], ALL, Key::Mask(C::RED), "The stage leaves red as it is."),
    word(&["maskGreen"], ALL, Key::Mask(C::GREEN), "The stage leaves green as it is."),
    word(&["maskBlue"], ALL, Key::Mask(C::BLUE), "The stage leaves blue as it is."),
    word(&["maskAlpha"], ALL, Key::Mask(C::ALPHA), "The stage leaves the picture's alpha as it is."),
    word(&["maskColor"], ALL, Key::Mask(C::rgb()), "The stage writes alpha only, for a later `gl_dst_alpha` stage."),
    word(&["maskDepth"], ALL, Key::MaskDepth, "A post-process stage writes no depth."),
    word(&["ignoreDepth"], D3 | TDM, Key::IgnoreDepth, "A translucent stage shows through whatever is in front of it. An addition of dhewm3 and The Dark Mod."),
    row(&["privatePolygonOffset"], ALL & !TDM, Key::PrivateOffset, &[LooseOnLine], "1", "A depth offset for this stage alone; 1 if left out."),
    row(&["texGen"], ALL, Key::Chosen, &[Choice(Level::TexGen)], "reflect", "Computes texture coordinates in place of the mesh's."),
    word(&["screen"], ALL, SCREEN, "Coordinates are the position on screen, from -1 to 1."),
    word(&["screen2"], ALL & !TDM, Key::TexGen(TexGen::Screen2), "A texgen of its own, which draws as `screen` does."),
    word(&["screen2"], TDM, SCREEN, "Another spelling of `screen`."),
    word(&["glassWarp"], ALL & !TDM, Bundle(&[Key::TexGen(TexGen::GlassWarp), Unshown]), "Runs the engine's glass warp program."),
    row(&["remoteRenderMap"], ALL, Key::Subview(Subview::Remote), SIZE, "256 256", "The image is the view from the entity's camera, at this size on a 640 by 480 screen."),
    row(&["mirrorRenderMap"], ALL & !TDM, MIRROR, SIZE, "256 256", "The image is the view reflected in the surface. Sets the `screen` texgen."),
    row(&["xrayRenderMap"], ALL & !TDM, XRAY, SIZE, "256 256", "The image is the view of the entities marked for x-ray. Sets the `screen` texgen."),
    row(&["mirrorRenderMap"], TDM, MIRROR, &[SkipRest], "", "The image is the view reflected in the surface. The rest of the line is ignored."),
    row(&["xrayRenderMap"], TDM, XRAY, &[OnLine(R::Other), SkipRest], "inclusive", "The image is the x-ray view; `inclusive` also shows ordinary entities."),
    row(&["videoMap"], ALL & !TDM, Key::Video, &[Switch("loop"), Token(R::Video)], "loop video/intro.roq", "The image is a RoQ video, played once or in a loop."),
    row(&["videoMap"], TDM, Key::Video, &[Switches(&["loop", "withAudio"]), Token(R::Video)], "loop video/intro.roq", "The image is a video. With `withAudio` it does not loop."),
    row(&["soundMap"], ALL, Key::SoundMap, &[Token(R::Other)], "waveform", "The image shows the engine's mix of the sound, which in dhewm3 is silent: `waveform`, or meters for any other word."),
    row(&["program"], ALL, Bundle(&[Key::VertexProgram, Key::FragmentProgram]), &[OnLine(R::Program)], "heatHaze.vfp", "Draws the stage with the vertex and fragment programs of this file in `glprogs/`."),
    row(&["vertexProgram"], ALL, Key::VertexProgram, &[OnLine(R::Program)], "heatHaze.vfp", "The stage's vertex program, a file in `glprogs/`."),
    row(&["fragmentProgram"], ALL, Key::FragmentProgram, &[OnLine(R::Program)], "heatHaze.vfp", "The stage's fragment program, a file in `glprogs/`."),
    row(&["vertexParm"], ALL & !(Q4 | PREY), Key::VertexParm, &[Index(4), Expr, MoreExprs], "0 time, 0.5", "Sets `program.local[0]` to `[3]` of the vertex program. One value fills all four places."),
    row(&["vertexParm"], Q4 | PREY, Key::VertexParm, &[Index(8), Expr, MoreExprs], "0 time, 0.5", "Sets `program.local[0]` to `[7]` of the vertex program. One value fills all four places."),
    row(&["fragmentMap"], ALL, Key::FragmentMap, &[Index(8), OptionsAndImage], "0 clamp _currentRender", "Binds an image to texture unit 0 to 7. Its options come before it. Unit 1 is stored as a bump image."),
    row(&["megaTexture"], D3 | Q4 | PREY, Key::MegaTexture, &[NeededOnLine(R::Other)], "terrain", "Draws tiles of a huge `.mega` image."),
    row(&["name"], ALL, Inert, &[Rest], "glow", "A label for editors, to the end of the line."),

    word(&["portalRenderMap"], TDM, Key::Subview(Subview::Portal), "Accepted; nothing is rendered for it."),
    row(&["min"], TDM, Key::Parallax(P::Min), &[Expr], "-0.05", "A parallax stage's height where its image is black, in tile widths; -0.1 if not set."),
    row(&["max"], TDM, Key::Parallax(P::Max), &[Expr], "0.01", "A parallax stage's height where its image is white; 0 if not set."),
    row(&["grazingAngle"], TDM, Key::Parallax(P::GrazingAngle), &[Loose], "0.5", "A parallax stage flattens for a view lower than about this angle, in radians; 0.3 if not set."),
    row(&["linearSteps"], TDM, Key::Parallax(P::LinearSteps), &[Loose], "30", "How many samples find where the view meets a parallax stage's relief; 20 if not set."),
    row(&["refineSteps"], TDM, Key::Parallax(P::RefineSteps), &[Loose], "3", "How many more samples refine that point; 5 if not set."),
    row(&["shadowSteps"], TDM, Key::Parallax(P::ShadowSteps), &[Loose], "10", "How many samples find a parallax stage's own shadows; 20 if not set."),
    row(&["shadowSoftness"], TDM, Key::Parallax(P::ShadowSoftness), &[Expr], "0.01", "How deep under the relief a light's ray has to pass for full shadow; three shadow steps if not set."),
    row(&["offsetExternalShadows"], TDM, Key::Parallax(P::OffsetExternalShadows), &[Loose], "1", "If 1, shadow maps fall on a parallax stage's relief. Stencil shadows never do."),

    row(&["vertexParm2"], BFG, Key::VertexParm, &[Index(4), Expr, Comma, Expr, Comma, Expr, Comma, Expr], "0 1, 2, 3, 4", "`vertexParm` with exactly four values, which may span lines."),
    row(&["cubeMapSingle"], RB, Bundle(&[Map, SINGLE, HIGH]), &[Cube], "env/room", "A cube map with its six faces in one image."),
    row(&["cubeMapSize"], RB, Inert, &[Loose], "256", "The size of a face of `cubeMapSingle`."),
    row(&["quakeCubeMap"], RB, Bundle(&[Map, QUAKE]), &[Cube], "env/room", "A cube map from six files ending in `_ft`, `_bk`, `_lf`, `_rt`, `_up` and `_dn`."),
    row(&["panoramaMap", "hdriMap"], RB, Bundle(&[Map, PANORAMA, HIGH]), &[Cube], "env/sky", "A cube map from a latitude and longitude panorama."),
    word(&["uncompressedCubeMap"], RB, HIGH, "Keeps a cube map uncompressed."),
    row(&["guiRenderMap"], RB, OTHER_VIEW, SIZE, "256 256", "Renders a GUI into the stage's image."),
    row(&["stencil"], RB, Unshown, &[Stencil], "{ Ref 1 Comp Equal Pass Keep }", "The stage's stencil state."),

    row(&["glslProgram"], Q4, Key::GlslProgram, &[OnLine(R::Shader)], "glsl/blur.glsl", "Draws the stage with a GLSL program."),
    row(&["shaderParm"], Q4, Key::ShaderParm, &[NeededOnLine(R::Other), BindingOrExprs], "strength 0.5", "Sets a uniform of the `glslProgram` above, to values or to an engine value."),
    row(&["shaderTexture"], Q4, Key::ShaderTexture, &[NeededOnLine(R::Other), OptionsAndImage], "Image _currentRender", "Binds an image to a sampler of the `glslProgram` above."),
    word(&["customLighting"], Q4, Bundle(&[Hidden, Unshown]), "The stage's program stands in for the standard lit pass."),
    row(&["fragmentParm"], Q4 | PREY, Key::FragmentParm, &[Index(8), Expr, MoreExprs], "0 1, 0.5", "Sets `program.local[0]` to `[7]` of the fragment program."),
    row(&["fp20Program"], Q4, Inert, &[OnLine(R::Shader)], "haze.fp20", "A fallback program for old NVIDIA cards."),
    row(&["alphaFunc"], Q4, Key::Chosen, &[Choice(Level::AlphaFunc)], "less", "The comparison that `alphaTest` makes."),
    row(&["reflectionRenderMap", "refractionRenderMap"], Q4, OTHER_VIEW, SIZE, "256 256", "Renders a subview into the stage's image."),
    row(&["cubeRenderMap"], Q4, OTHER_VIEW, &[Loose], "128", "Renders six subviews into the stage's cube map."),

    word(&["shaderLevel1", "shaderLevel2", "shaderLevel3"], PREY, Inert, "The stage is used at that shader quality or above. idmtr shows the highest."),
    word(&["shaderFallback1", "shaderFallback2", "shaderFallback3"], PREY, Hidden, "The stage is used below that shader quality."),
    word(&["glowStage"], PREY, Unshown, "The stage is also drawn into the glow overlay."),
    word(&["scopeView", "spiritWalk", "shuttleView"], PREY, Hidden, "The stage is shown only in that view."),
    word(&["notScopeView", "notSpiritWalk"], PREY, Inert, "The stage is hidden in that view."),
    row(&["specularExp"], PREY, Unshown, &[Loose, MoreLoose], "16, 2", "The specular exponent and brightness."),
    row(&["portalRenderMap", "skyboxRenderMap"], PREY, OTHER_VIEW, SIZE, "256 256", "Renders a portal or the sky into the stage's image."),
    row(&["profileMap"], PREY, Bundle(&[Key::SoundMap, Unshown]), &[Token(R::Other)], "graph", "A generated image for debugging."),
];

#[rustfmt::skip]
pub(super) static IMAGE_OPTIONS: &[Keyword] = &[
    word(&["nearest"], ALL, Key::Option(O::Filter(Filter::Nearest)), "Shows texels as squares, with no mip levels."),
    word(&["linear"], ALL, Key::Option(O::Filter(Filter::Linear)), "Smooths between texels, with no mip levels."),
    word(&["clamp"], ALL, Key::Option(O::Wrap(Wrap::Clamp)), "The image's edge is stretched where it would repeat."),
    word(&["noclamp"], ALL, Key::Option(O::Wrap(Wrap::Repeat)), "The image repeats, even after a material-level `clamp`."),
    word(&["zeroclamp"], ALL, Key::Option(O::Wrap(Wrap::ZeroClamp)), "Clamps to a black border."),
    word(&["alphazeroclamp"], ALL, Key::Option(O::Wrap(Wrap::AlphaZeroClamp)), "Clamps to a transparent border."),
    word(&["highQuality", "uncompressed", "forceHighQuality"], ALL & !BFG, HIGH, "The image is never compressed. A bump image then keeps x in red, and lights wrongly."),
    word(&["highQuality", "forceHighQuality", "nopicmip"], BFG, Inert, "Accepted; has no effect."),
    word(&["uncompressed"], BFG & !RB, Inert, "Accepted; has no effect."),
    word(&["nopicmip"], ALL & !BFG, Key::Option(O::NoPicmip), "The image is not shrunk at low quality settings."),
    word(&["noMips"], Q4, Key::Option(O::Filter(Filter::Linear)), "The image has no mip levels."),
    word(&["mirroredRepeat"], Q4, Key::Option(O::Wrap(Wrap::MirroredRepeat)), "Every other tile is mirrored."),
    word(&["dsdt"], Q4, Inert, "The image holds signed offsets, for `fp20Program`."),
    word(&["highres"], PREY, Inert, "A hint to keep the image sharp."),
];

#[rustfmt::skip]
pub(super) static MAP_OPTIONS: &[Keyword] = &[
    word(&["cubeMap"], ALL, NATIVE, "The image is a cube map, named as for the stage keyword."),
    word(&["cameraCubeMap"], ALL, CAMERA, "The image is a camera cube map."),
    word(&["uncompressed"], RB, Inert, "Accepted; has no effect."),
    word(&["normalMap"], RB, Key::Option(O::Usage(Usage::Bump)), "The image is stored as a bump image."),
    word(&["quakeCubeMap"], RB, QUAKE, "The image is a cube map with Quake's file names."),
    word(&["cubeMapSingle"], RB, SINGLE, "The image holds six cube faces."),
    word(&["panoramaMap", "hdriMap"], RB, PANORAMA, "The image is a panorama."),
];
