//! The words that stand as arguments: blend modes, sorts, deforms, texgens, terms and image
//! functions.

use super::Key::{self, Bundle, Constant, Factor, SortAs, Unshown};
use super::Shape::{Expr, Token};
use super::{ArgumentRole as R, Keyword, Sides, row, word};
use crate::dialect::bits::*;
use crate::syntax::vocabulary::{
    AlphaFunc, Blend, BlendFactor as B, Cull, DeformKind as D, Flags, ImageFunction as I, Input,
    Lighting, Operator, Sort, TexGen,
};

#[rustfmt::skip]
pub(super) static BLENDS: &[Keyword] = &[
    word(&["blend"], ALL, Key::Blend(Blend::ALPHA), "Mixes by the image's alpha: `gl_src_alpha, gl_one_minus_src_alpha`."),
    word(&["add"], ALL, Key::Blend(Blend::ADD), "Adds light: `gl_one, gl_one`."),
    word(&["filter", "modulate"], ALL, Key::Blend(Blend::FILTER), "Multiplies what is there: `gl_dst_color, gl_zero`."),
    word(&["none"], ALL, Key::Blend(Blend::NONE), "Draws nothing: `gl_zero, gl_one`."),
    word(&["bumpmap"], ALL, Key::Lighting(Lighting::Bump), "The stage gives the normals for lighting."),
    word(&["diffusemap"], ALL, Key::Lighting(Lighting::Diffuse), "The stage gives the colour under light."),
    word(&["specularmap"], ALL, Key::Lighting(Lighting::Specular), "The stage gives the colour of highlights."),
    word(&["normalmap"], RB, Key::Lighting(Lighting::Bump), "Another name for `bumpmap`."),
    word(&["basecolormap"], RB, Key::Lighting(Lighting::Diffuse), "Another name for `diffusemap`."),
    word(&["rmaomap"], RB, Key::Lighting(Lighting::Specular), "A specular stage that may hold roughness, metal and occlusion."),
    word(&["parallaxmap"], TDM, Key::Lighting(Lighting::Parallax), "The stage is a height map for parallax occlusion."),
    word(&["shader"], PREY, Bundle(&[Key::Blend(Blend::ADD), Unshown]), "The stage's program does the lighting. idmtr adds its result once, without a light."),
];

const EITHER: Sides = Sides::new(ALL, ALL);
const SOURCE: Sides = Sides::new(ALL, 0);
const SOURCE_BUT_IN_QUAKE_4: Sides = Sides::new(ALL, Q4);
const DESTINATION_BUT_IN_QUAKE_4: Sides = Sides::new(Q4, ALL);

#[rustfmt::skip]
pub(super) static FACTORS: &[Keyword] = &[
    word(&["gl_one"], ALL, Factor(B::One, EITHER), "All of it."),
    word(&["gl_zero"], ALL, Factor(B::Zero, EITHER), "None of it."),
    word(&["gl_src_alpha"], ALL, Factor(B::SrcAlpha, EITHER), "The stage's alpha."),
    word(&["gl_one_minus_src_alpha"], ALL, Factor(B::OneMinusSrcAlpha, EITHER), "One minus the stage's alpha."),
    word(&["gl_dst_alpha"], ALL, Factor(B::DstAlpha, EITHER), "The picture's alpha, as an earlier stage left it."),
    word(&["gl_one_minus_dst_alpha"], ALL, Factor(B::OneMinusDstAlpha, EITHER), "One minus the picture's alpha."),
    word(&["gl_dst_color"], ALL, Factor(B::DstColor, SOURCE_BUT_IN_QUAKE_4), "The picture's colour. First factor only, except in Quake 4."),
    word(&["gl_one_minus_dst_color"], ALL, Factor(B::OneMinusDstColor, SOURCE_BUT_IN_QUAKE_4), "One minus the picture's colour. First factor only, except in Quake 4."),
    word(&["gl_src_color"], ALL, Factor(B::SrcColor, DESTINATION_BUT_IN_QUAKE_4), "The stage's colour. Second factor only, except in Quake 4."),
    word(&["gl_one_minus_src_color"], ALL, Factor(B::OneMinusSrcColor, DESTINATION_BUT_IN_QUAKE_4), "One minus the stage's colour. Second factor only, except in Quake 4."),
    word(&["gl_src_alpha_saturate"], ALL & !BFG, Factor(B::SrcAlphaSaturate, SOURCE), "The lesser of the stage's alpha and one minus the picture's. First factor only."),
    word(&["gl_src_alpha_saturate"], BFG, Factor(B::SrcAlpha, SOURCE), "The same as `gl_src_alpha`. First factor only."),
];

#[rustfmt::skip]
pub(super) static SORTS: &[Keyword] = &[
    word(&["subview"], ALL, SortAs(Sort::SUBVIEW), "-3: the surface is a mirror."),
    word(&["gui"], Q4 | PREY, SortAs(Sort::GUI), "-2: a GUI."),
    word(&["opaque"], ALL, SortAs(Sort::OPAQUE), "0: solid surfaces."),
    word(&["portalSky"], ALL, SortAs(Sort::PORTAL_SKY), "1: the portal sky."),
    word(&["decal"], ALL, SortAs(Sort::DECAL), "2: marks on solid surfaces."),
    word(&["far"], ALL, SortAs(Sort::FAR), "3: behind other translucent surfaces."),
    word(&["medium"], ALL, SortAs(Sort::MEDIUM), "4: ordinary translucent surfaces."),
    word(&["close"], ALL, SortAs(Sort::CLOSE), "5: in front of them."),
    word(&["almostNearest"], ALL, SortAs(Sort::ALMOST_NEAREST), "6: such as gun smoke."),
    word(&["nearest"], ALL, SortAs(Sort::NEAREST), "7: such as blood on the screen."),
    word(&["afterFog"], TDM, SortAs(Sort::AFTER_FOG), "90: after other surfaces, but in spite of its name before fog lights."),
    word(&["postProcess"], ALL, SortAs(Sort::POST_PROCESS), "100: after the picture is copied to `_currentRender`."),
    word(&["last"], TDM, SortAs(Sort(200.0)), "200: after everything."),
];

/// What a deform that faces the eye implies.
const FACING: Key = Bundle(&[Key::Cull(Cull::TwoSided), Key::Flags(Flags::NO_SHADOWS)]);

#[rustfmt::skip]
pub(super) static DEFORMS: &[Keyword] = &[
    word(&["sprite"], ALL, Bundle(&[Key::Deform(D::Sprite), FACING]), "Each quad turns to face the eye."),
    word(&["tube"], ALL, Bundle(&[Key::Deform(D::Tube), FACING]), "A quad turns about its long axis to face the eye."),
    row(&["flare"], ALL, Bundle(&[Key::Deform(D::Flare), FACING]), &[Expr], "16", "A glow of this size spreads from the edges of a single quad."),
    row(&["expand"], ALL, Key::Deform(D::Expand), &[Expr], "2", "Moves each vertex this far along its normal."),
    row(&["move"], ALL, Key::Deform(D::Move), &[Expr], "time", "Moves each vertex this far along x."),
    row(&["turbulent"], ALL, Key::Deform(D::Turbulent), &[Token(R::Table), Expr, Expr, Expr], "sinTable 0.05 (time * 0.2) 10", "Ripples the texture coordinates: a table, a range, a time and a frequency, without commas."),
    word(&["eyeBall"], ALL, Key::Deform(D::EyeBall), "Turns a character's eyes towards target triangles in the same surface."),
    row(&["particle"], ALL, Key::Deform(D::Particle), &[Token(R::Particle)], "sparks", "Emits a particle system from the surface, by area."),
    row(&["particle2"], ALL, Key::Deform(D::Particle2), &[Token(R::Particle)], "sparks", "Emits a particle system from each triangle."),
    word(&["rectsprite"], Q4, Bundle(&[Key::Deform(D::RectSprite), FACING]), "Each rectangle turns to face the eye."),
    word(&["beam"], PREY, Bundle(&[Key::Deform(D::Beam), Unshown]), "A beam that faces the eye."),
    row(&["corona"], PREY, Bundle(&[Key::Deform(D::Corona), Unshown]), &[Expr], "8", "A glow sprite of this size."),
    row(&["jitter"], PREY, Bundle(&[Key::Deform(D::Jitter), Unshown]), &[Expr], "1", "Shakes the vertices by this much."),
];

#[rustfmt::skip]
pub(super) static TEXGENS: &[Keyword] = &[
    word(&["normal"], ALL & !TDM, Key::TexGen(TexGen::Normal), "Looks a cube map up by the surface's normal."),
    word(&["reflect"], ALL, Key::TexGen(TexGen::Reflect), "Looks a cube map up by the reflected view, with the material's bump map if it has one."),
    word(&["skybox"], ALL, Key::TexGen(TexGen::Skybox), "Looks a cube map up by the view direction."),
    row(&["wobbleSky"], ALL, Key::TexGen(TexGen::WobbleSky), &[Expr, Expr, Expr], "5 1 0.5", "A moving skybox: degrees of wobble, wobbles a minute and turns a minute, without commas."),
    word(&["reflect2"], RB, Bundle(&[Key::TexGen(TexGen::Reflect), Key::ReflectsProbes, Unshown]), "Reflects environment probes and the screen."),
    word(&["potCorrection"], Q4, Unshown, "Rescales coordinates for a copy of the screen that is padded to a power of two."),
    word(&["screen"], PREY, Key::TexGen(TexGen::Screen), "Coordinates are the position on screen."),
];

#[rustfmt::skip]
pub(super) static ALPHA_FUNCS: &[Keyword] = &[
    word(&["greater"], Q4, Key::AlphaFunc(AlphaFunc::Greater), "Keeps texels whose alpha is above the threshold."),
    word(&["less"], Q4, Key::AlphaFunc(AlphaFunc::Less), "Keeps texels whose alpha is below the threshold."),
    word(&["equal"], Q4, Key::AlphaFunc(AlphaFunc::Equal), "Keeps texels whose alpha is the threshold."),
];

#[rustfmt::skip]
pub(super) static TERMS: &[Keyword] = &[
    word(&["time"], ALL, Key::Input(Input::TIME), "Seconds on the game's clock."),
    word(&["parm0", "parm1", "parm2", "parm3", "parm4", "parm5", "parm6", "parm7", "parm8", "parm9", "parm10", "parm11"], ALL, Key::Input(Input::parm(0)), "A value of the entity or light. 0 to 3 are its colour, 4 is a time offset, 5 a random diversity and 7 a mode."),
    word(&["global0", "global1", "global2", "global3", "global4", "global5", "global6", "global7"], ALL, Key::Input(Input::global(0)), "A value of the view, shared by all entities."),
    word(&["sound"], ALL, Key::Input(Input::SOUND), "The loudness of the entity's sound, or 0 without one."),
    word(&["fragmentPrograms"], ALL & !BFG, Constant(1.0), "1 on any card that runs fragment programs."),
    word(&["fragmentPrograms"], BFG, Key::Input(Input::parm(0)), "Meant as 1, but the engine reads `parm0`."),
    row(&["min"], TDM, Key::Function(Operator::Min), &[], "(time, 1)", "The least of two or more values."),
    row(&["max"], TDM, Key::Function(Operator::Max), &[], "(time, 1)", "The greatest of two or more values."),
    word(&["DecalLife"], Q4, Key::Input(Input::parm(4)), "A decal's age; held in `parm4`."),
    word(&["DecalSpawn"], Q4, Key::Input(Input::parm(5)), "When a decal appeared; held in `parm5`."),
    word(&["VertexRandomizer"], Q4, Key::Input(Input::parm(5)), "A random offset; held in `parm5`."),
    word(&["glslPrograms"], Q4, Constant(1.0), "1 on any card that runs GLSL."),
    word(&["IsMultiplayer"], Q4, Constant(0.0), "1 in multiplayer. idmtr shows single player."),
    word(&["VideoWidth", "VideoHeight"], Q4, Key::Input(Input::SCREEN_WIDTH), "The size of the screen in pixels."),
    word(&["POTCorrectionX"], Q4, Key::PowerOfTwoShare(Input::SCREEN_WIDTH), "The screen's width over the next power of two."),
    word(&["POTCorrectionY"], Q4, Key::PowerOfTwoShare(Input::SCREEN_HEIGHT), "The screen's height over the next power of two."),
    word(&["distance"], PREY, Key::Input(Input::DISTANCE), "The distance from the viewer to the entity or light."),
];

const fn function(
    names: &'static [&'static str],
    dialects: u8,
    function: I,
    arguments: &'static str,
    doc: &'static str,
) -> Keyword {
    let key = Key::ImageFunction(function);
    row(names, dialects, key, &[], arguments, doc)
}

#[rustfmt::skip]
pub(super) static IMAGE_FUNCTIONS: &[Keyword] = &[
    function(&["heightmap"], ALL, I::HeightMap, "(textures/wall_h, 4)", "Turns a grey height image into normals; the number scales the slopes."),
    function(&["addnormals"], ALL, I::AddNormals, "(textures/wall_local, textures/dents_local)", "Adds the slopes of the second normal map to the first."),
    function(&["smoothnormals"], ALL, I::SmoothNormals, "(textures/wall_local)", "Averages each normal with its eight neighbours."),
    function(&["add"], ALL, I::Add, "(textures/a, textures/b)", "Adds two images, stopping at white."),
    function(&["scale"], ALL, I::Scale, "(textures/a, 1, 0.5, 0.5, 1)", "Multiplies red, green, blue and alpha. A result above 255 wraps around."),
    function(&["invertAlpha"], ALL, I::InvertAlpha, "(textures/a)", "Inverts alpha."),
    function(&["invertColor"], ALL, I::InvertColor, "(textures/a)", "Inverts red, green and blue."),
    function(&["makeIntensity"], ALL, I::MakeIntensity, "(textures/a)", "Copies red to all four channels."),
    function(&["makeAlpha"], ALL, I::MakeAlpha, "(textures/a)", "White, with the average of red, green and blue as its alpha."),
    function(&["invertGreen"], RB, I::InvertGreen, "(textures/a)", "Inverts green, for a normal map of the other convention."),
    function(&["combineRgba"], RB, I::CombineRgba, "(textures/a, textures/b, textures/c)", "The three red channels become red, green and blue."),
    function(&["downsize"], Q4, I::Downsize, "(textures/a, 2)", "A lower resolution in the game; idmtr keeps the full size."),
    function(&["nativeLayout"], TDM, I::NativeLayout, "(env/room)", "The cube's files end in `_px`, `_nx` and so on."),
    function(&["cameraLayout"], TDM, I::CameraLayout, "(env/room)", "The cube's files end in `_forward`, `_back` and so on."),
    function(&["bakeAmbientDiffuse"], TDM, I::BakeAmbientDiffuse, "(env/room, 2)", "Blurs a cube into diffuse lighting, times an optional number."),
    function(&["bakeAmbientSpecular"], TDM, I::BakeAmbientSpecular, "(env/room)", "Blurs a cube into specular lighting, times an optional number."),
];
