//! The keywords of a material's body.

use super::Key::{self, Bundle, Inert, NonSolid, SortAs, Unshown};
use super::Shape::*;
use super::{ArgumentRole as R, Keyword, Level, row, word};
use crate::dialect::bits::*;
use crate::syntax::vocabulary::{
    Contents as C, Coverage, Cull, Flags as F, LightKinds, Lighting, Sort, SurfaceFlags as S, Wrap,
};

const NO_SHADOWS: Key = Key::Flags(F::NO_SHADOWS);
const NO_SELF_SHADOW: Key = Key::Flags(F::NO_SELF_SHADOW);
const DISCRETE: Key = Bundle(&[Key::Surface(S::DISCRETE), NonSolid]);
const NO_IMPACT: Key = Key::Surface(S::NO_IMPACT);
const TRANSLUCENT: Key = Key::Coverage(Coverage::Translucent);
const OPAQUE: Key = Key::Coverage(Coverage::Opaque);
const TWO_SIDED: Key = Key::Cull(Cull::TwoSided);
const DECAL: Key = Bundle(&[
    Key::PolygonOffset,
    DISCRETE,
    SortAs(Sort::DECAL),
    NO_SHADOWS,
]);

#[rustfmt::skip]
pub(super) static MATERIAL: &[Keyword] = &[
    row(&["diffusemap"], ALL, Key::Lighting(Lighting::Diffuse), &[Shortcut], "textures/wall_d", "Adds a stage that gives the surface's colour under light."),
    row(&["bumpmap"], ALL, Key::Lighting(Lighting::Bump), &[Shortcut], "textures/wall_local", "Adds a stage that gives the surface's normals, in tangent space."),
    row(&["specularmap"], ALL, Key::Lighting(Lighting::Specular), &[Shortcut], "textures/wall_s", "Adds a stage that gives the colour of highlights."),
    row(&["basecolormap"], RB, Key::Lighting(Lighting::Diffuse), &[Shortcut], "textures/wall_d", "Another name for `diffusemap`."),
    row(&["normalmap"], RB, Key::Lighting(Lighting::Bump), &[Shortcut], "textures/wall_local", "Another name for `bumpmap`."),
    row(&["rmaomap", "reflectionmap", "pbrmap"], RB, Key::Lighting(Lighting::Specular), &[Shortcut], "textures/wall_rmao", "Adds a specular stage. It holds roughness, metal and occlusion if the image's name contains `_rmao`."),
    row(&["parallaxmap"], TDM, Key::Lighting(Lighting::Parallax), &[Shortcut], "textures/wall_h", "Adds a height map for parallax occlusion."),

    word(&["noShadows"], ALL, NO_SHADOWS, "The surface or light casts no shadows."),
    word(&["forceShadows"], ALL, Key::Flags(F::FORCE_SHADOWS), "Casts shadows even where another keyword implies `noShadows`."),
    word(&["noSelfShadow"], ALL, NO_SELF_SHADOW, "The surface is not shadowed by any `noSelfShadow` surface, itself included."),
    word(&["noPortalFog"], ALL, Key::Flags(F::NO_PORTAL_FOG), "A fog light that never closes portals, however thick it is."),
    word(&["noFog"], ALL, Key::Flags(F::NO_FOG), "Tells the map compiler that fog does not reach this surface."),
    word(&["unsmoothedTangents"], ALL, Key::Flags(F::UNSMOOTHED_TANGENTS), "Each vertex takes the normal and tangents of its largest triangle."),
    word(&["suppressInSubview"], ALL, Key::Flags(F::SUPPRESS_IN_SUBVIEW), "Meant to hide the surface from mirrors; in fact its stages are never drawn."),
    word(&["portalSky"], ALL, Key::Flags(F::PORTAL_SKY), "The portal sky shows through the surface; its own stages are not drawn."),
    word(&["noOverlays"], ALL, Key::Flags(F::NO_OVERLAYS), "Blood and bullet marks do not stick to the surface."),
    word(&["forceOverlays"], ALL, Key::ForceOverlays, "Marks stick to the surface even if it is not opaque."),
    word(&["translucent"], ALL, TRANSLUCENT, "The surface writes no depth and casts no shadows, so what is behind it shows."),
    word(&["forceOpaque"], ALL, OPAQUE, "The surface hides what is behind it, whatever its stages blend."),
    word(&["mirror"], ALL, Bundle(&[OPAQUE, SortAs(Sort::SUBVIEW)]), "The scene is drawn reflected in the surface, under its stages."),
    word(&["twoSided"], ALL & !RB, Bundle(&[TWO_SIDED, NO_SHADOWS]), "Draws both sides. Implies `noShadows`."),
    word(&["twoSided"], RB, TWO_SIDED, "Draws both sides."),
    word(&["backSided"], ALL, Bundle(&[Key::Cull(Cull::BackSided), NO_SHADOWS]), "Draws only the back. Implies `noShadows`."),
    word(&["clamp"], ALL, Key::DefaultWrap(Wrap::Clamp), "Later stages clamp their images."),
    word(&["zeroclamp"], ALL, Key::DefaultWrap(Wrap::ZeroClamp), "Later stages clamp their images to a black border."),
    word(&["alphazeroclamp"], ALL, Key::DefaultWrap(Wrap::ZeroClamp), "At this level, the same as `zeroclamp`."),
    word(&["mirroredRepeat"], Q4, Key::DefaultWrap(Wrap::MirroredRepeat), "Later stages mirror every other tile."),
    word(&["fogLight"], ALL, Key::Light(LightKinds::FOG), "The light fills its volume with fog. The first stage's rgb is the colour and its alpha the distance."),
    word(&["blendLight"], ALL, Key::Light(LightKinds::BLEND), "The light's stages are blended over the surfaces in its volume."),
    word(&["ambientLight"], ALL, Key::Light(LightKinds::AMBIENT), "The light has no direction, highlights or shadows."),
    row(&["polygonOffset"], ALL, Key::PolygonOffset, &[OnLine(R::Number)], "1", "Pulls the surface towards the eye in depth, for decals. The amount is 1 if left out, and has no sign."),
    row(&["sort"], ALL, Key::Sort, &[NeededOnLine(R::Word(Level::Sort))], "decal", "Sets the drawing order, by name or number; lower is earlier."),
    row(&["spectrum"], ALL, Key::Spectrum, &[OnLine(R::Number)], "1", "The surface is lit only by lights of the same spectrum."),
    row(&["description"], ALL, Key::Description, &[OnLine(R::Other)], "\"wet stone\"", "Text for the editor."),
    row(&["qer_editorimage"], ALL & !TDM, Key::EditorImage, &[OnLine(R::ImageName), SkipRest], "textures/wall_ed", "The image that the map editor shows. The rest of the line is ignored."),
    row(&["qer_editorimage"], TDM, Key::EditorImage, &[OnLine(R::ImageName)], "textures/wall_ed", "The image that the map editor shows."),
    row(&["renderbump"], ALL, Key::RenderBump, &[Rest], "-size 512 512 models/a_local.tga models/a_hi.lwo", "Options for the `renderbump` command, to the end of the line."),
    row(&["guiSurf"], ALL, Key::Gui, &[OnLine(R::Gui)], "entity", "Draws a GUI on the surface: a file, or the entity's own (`entity`, `entity2`, `entity3`)."),
    row(&["lightFalloffImage"], ALL, Key::Falloff, &[Image], "makeIntensity(lights/falloff)", "The light's strength along its third axis."),
    row(&["decalInfo"], ALL & !Q4, Key::DecalInfo, &[Loose, Loose, Color, Color], "10 5 ( 1 1 1 1 ) ( 0 0 0 0 )", "Seconds that a decal stays, seconds that it fades, and its colours at the start and end."),
    row(&["decalInfo"], Q4, Key::DecalInfo, &[Loose, MoreLoose], "10, 0.5", "A decal's lifetime, and the greatest angle it is projected at."),
    word(&["DECAL_MACRO"], ALL & !PREY, DECAL, "Short for `polygonOffset 1`, `discrete`, `sort decal` and `noShadows`."),
    word(&["DECAL_MACRO", "decal_alphatest_macro", "scorch_macro"], PREY, Bundle(&[DECAL, TRANSLUCENT]), "A translucent decal with `polygonOffset 1`, `discrete`, `sort decal` and `noShadows`."),
    row(&["deform"], ALL, Key::Chosen, &[Choice(Level::Deform)], "sprite", "Moves the surface's vertices for each view."),

    word(&["solid"], ALL, Key::Contents(C::SOLID), "Blocks everything. This is the default."),
    word(&["nonsolid"], ALL, NonSolid, "Blocks nothing."),
    word(&["playerclip"], ALL, Key::Contents(C::PLAYER_CLIP), "Blocks players."),
    word(&["monsterclip"], ALL, Key::Contents(C::MONSTER_CLIP), "Blocks monsters."),
    word(&["moveableclip"], ALL, Key::Contents(C::MOVEABLE_CLIP), "Blocks moveable objects."),
    word(&["ikclip"], ALL, Key::Contents(C::IK_CLIP), "Blocks inverse kinematics, such as feet on stairs."),
    word(&["blood"], ALL, Key::Contents(C::BLOOD), "Takes blood decals."),
    word(&["trigger"], ALL, Key::Contents(C::TRIGGER), "A trigger volume."),
    word(&["aassolid"], ALL, Key::Contents(C::AAS_SOLID), "Solid to the navigation compiler."),
    word(&["aasobstacle"], ALL, Key::Contents(C::AAS_OBSTACLE), "An obstacle to navigation that can be switched."),
    word(&["flashlight_trigger"], ALL, Key::Contents(C::FLASHLIGHT_TRIGGER), "A trigger that the flashlight sets off."),
    word(&["water"], ALL, Bundle(&[Key::Contents(C::WATER), NonSolid]), "A volume of water; not solid."),
    word(&["areaportal"], ALL, Bundle(&[Key::Contents(C::AREA_PORTAL), NonSolid]), "Divides the map into areas; not solid."),
    word(&["qer_nocarve"], ALL, Bundle(&[Key::Contents(C::NO_CARVE), NonSolid]), "The editor does not cut these brushes; not solid."),
    word(&["discrete"], ALL, DISCRETE, "The map compiler neither clips nor merges the surface; not solid."),
    word(&["nullNormal"], ALL, Key::Surface(S::NULL_NORMAL), "`renderbump` gives the surface no normal."),
    word(&["noFragment"], ALL, Key::Surface(S::NO_FRAGMENT), "The map compiler does not cut the surface at area borders."),
    word(&["slick"], ALL, Key::Surface(S::SLICK), "Has no friction."),
    word(&["collision"], ALL, Key::Surface(S::COLLISION), "The model collides with this surface alone."),
    word(&["noimpact"], ALL, NO_IMPACT, "Projectiles leave no marks and do not explode."),
    word(&["nodamage"], ALL, Key::Surface(S::NO_DAMAGE), "Falling onto it does no damage."),
    word(&["ladder"], ALL, Key::Surface(S::LADDER), "Can be climbed."),
    word(&["nosteps"], ALL, Key::Surface(S::NO_STEPS), "Makes no footsteps."),
    word(&["metal", "stone", "flesh", "wood", "cardboard", "liquid", "glass", "plastic"], ALL, Key::SurfaceType, "The surface type, which picks impact sounds and marks."),
    word(&["ricochet", "surftype10", "surftype11", "surftype12", "surftype13", "surftype14", "surftype15"], ALL & !PREY, Key::SurfaceType, "Further surface types."),

    row(&["frobstage_texture"], TDM, Key::FrobTexture, &[Image, GreyOrColor, GreyOrColor], "textures/wall_d 0.15 0.4", "Adds the two highlight stages shown when `parm11 > 0`: the image times the first factor, and the lit colour times the second."),
    row(&["frobstage_diffuse"], TDM, Key::FrobDiffuse, &[GreyOrColor, GreyOrColor], "0.15 ( 0.4 0.4 0.4 )", "As `frobstage_texture`, with the first diffuse image above it."),
    word(&["frobstage_none"], TDM, Key::FrobNone, "The surface gets no highlight."),
    word(&["interactionSeparator"], TDM, Key::InteractionSeparator, "Starts a group of lit stages, and turns automatic grouping off."),
    word(&["TWOSIDED_DECAL_MACRO"], TDM, Bundle(&[DECAL, NO_IMPACT, TWO_SIDED, TRANSLUCENT, NO_SELF_SHADOW]), "A two-sided, translucent decal that takes no impacts and has no shadows."),
    word(&["PARTICLE_MACRO"], TDM, Bundle(&[DISCRETE, NO_IMPACT, TRANSLUCENT, NO_SHADOWS, NO_SELF_SHADOW]), "Translucent and `discrete`, with no impacts and no shadows."),
    word(&["GLASS_MACRO"], TDM, Bundle(&[TWO_SIDED, TRANSLUCENT, NO_SHADOWS, NO_SELF_SHADOW]), "Two-sided and translucent, with no shadows."),
    row(&["fogAlpha"], TDM, Key::FogAlpha, &[OnLine(R::Number)], "0.5", "How strongly fog covers a lit translucent surface; 1 if the number is left out."),
    word(&["cubicLight"], TDM, Key::Light(LightKinds::CUBIC), "The light projects a cube map."),
    row(&["lightAmbientDiffuse"], TDM, Key::AmbientDiffuse, &[Cube], "bakeAmbientDiffuse(env/room)", "A cube map that an ambient light reads by the surface's normal. Without one, bump maps do not show."),
    row(&["lightAmbientSpecular"], TDM, Key::AmbientSpecular, &[Cube], "bakeAmbientSpecular(env/room)", "A cube map that an ambient light reads by the reflected view. Without one, specular maps do not show."),
    word(&["isLightgemSurf"], TDM, Key::Flags(F::LIGHTGEM_SURFACE), "The surface is kept in the view that measures the player's visibility."),
    row(&["materialImage"], TDM, Key::MaterialImage, &[OnLine(R::ImageName)], "textures/wall_hit", "An image that chooses the surface type at each point."),

    row(&["stereoEye"], BFG, Inert, &[NeededOnLine(R::Other)], "left", "Draws the surface for one eye only."),
    word(&["mikktspace"], RB, Key::Flags(F::MIKKTSPACE), "Tangents are built the MikkTSpace way, so a normal map's green points up."),
    word(&["unlit"], RB, Key::Flags(F::UNLIT), "The surface receives no light."),
    word(&["directPortal"], RB, Bundle(&[OPAQUE, SortAs(Sort::SUBVIEW), Unshown]), "An opaque portal subview."),
    word(&["lod1", "lod2", "lod3", "lod4"], RB, Inert, "The distance band in which the surface is drawn."),
    word(&["persistentLOD"], RB, Inert, "The surface is kept beyond its distance band."),
    word(&["origin"], RB, Inert, "An origin brush."),
    word(&["occlusion"], RB, Inert, "Blocks visibility."),

    row(&["materialType"], Q4, Inert, &[Token(R::Other)], "metal", "The impact type of the whole surface."),
    row(&["materialImage"], Q4, Inert, &[Image], "textures/wall_hit", "An image that chooses the impact type at each point."),
    word(&["needCurrentRender"], Q4, Key::Flags(F::NEED_CURRENT_RENDER), "Copies the screen just before this material is drawn, and keeps its sort."),
    word(&["sky"], Q4, Inert, "Marks a sky surface."),
    row(&["portalDistanceNear", "portalDistanceFar"], Q4, Inert, &[Loose], "512", "The distances between which a portal fades to its `portalImage`."),
    row(&["portalImage"], Q4, Inert, &[Token(R::ImageName)], "textures/portal", "The image that a distant portal fades to."),
    word(&["sightClip", "shotClip", "largeShotClip", "projectileClip", "flyClip", "itemClip", "noTacticalFeatures", "bounce"], Q4, Inert, "A collision or AI flag."),
    word(&["vehicleClip"], Q4 | PREY, Inert, "Blocks vehicles."),
    word(&["noTFix"], Q4, Inert, "The map compiler repairs no T-junctions here."),

    row(&["directPortal"], PREY, Bundle(&[OPAQUE, DISCRETE, NO_SHADOWS, Inert, Unshown]), &[Expr], "parm5", "A portal subview, drawn within that distance."),
    word(&["skyboxPortal"], PREY, Unshown, "A sky subview."),
    word(&["skybox_macro"], PREY, Bundle(&[OPAQUE, Key::Surface(S::NO_FRAGMENT), Key::Flags(F::NO_OVERLAYS), NO_SHADOWS]), "Opaque and `noFragment`, with no overlays and no shadows."),
    word(&["glass_macro", "overlay_macro"], PREY, Unshown, "A bundle of flags whose content is not known."),
    word(&["matter_metal", "matter_altmetal", "matter_flesh", "matter_stone", "matter_glass", "matter_wood", "matter_pipe", "matter_cardboard", "matter_tile", "matter_liquid"], PREY, Key::SurfaceType, "The surface type."),
    word(&["wallwalk", "forcefield", "forcefield_nobullets", "spirit", "pipe", "hunterClip", "skipClip"], PREY, Inert, "A surface or collision flag."),
    word(&["lightWholeMesh"], PREY, Inert, "Triangles are not culled against a light's bounds."),
    word(&["seeThru", "noSeeThru"], PREY, Inert, "Whether sight passes through the surface."),
];
