// The C interface of idmtr. Generated from src/capi; update it with `BLESS=1 cargo test docs`.
//
// A function that can fail returns an IdmtrStatus, and writes its outputs only on success;
// idmtr_last_error() then gives the reason. A handle is yours until you pass it to its _free
// function, and stays valid after its library is reloaded or freed. Text that a function lends
// lives as long as its handle. Text is UTF-8 and ends in a zero byte.
//
// A program built with this header runs with any later library. Later versions add functions,
// values to enums and flags, and fields to the end of each struct whose name ends in Desc. Pass the
// sizeof of such a struct along with it, and only the fields that you know are written.

#ifndef IDMTR_H
#define IDMTR_H

#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

// The first part of this header's version.
#define IDMTR_VERSION_MAJOR 0

// The second part.
#define IDMTR_VERSION_MINOR 1

// The third part.
#define IDMTR_VERSION_PATCH 0

// The version as one number, which is larger for every later one.
#define IDMTR_VERSION (((IDMTR_VERSION_MAJOR * 1000000) + (IDMTR_VERSION_MINOR * 1000)) + IDMTR_VERSION_PATCH)

// How a call went. After a failure, `idmtr_last_error` says why.
typedef enum IdmtrStatus {
  // It succeeded.
  IDMTR_STATUS_OK = 0,
  // A pointer was null, text was not UTF-8, or an index, a size or a name was out of range.
  IDMTR_STATUS_BAD_ARGUMENT = 1,
  // A file could not be opened, loaded or compiled.
  IDMTR_STATUS_FAILED = 2,
  // A fault in idmtr itself.
  IDMTR_STATUS_INTERNAL = 3,
} IdmtrStatus;

// How much of what lies behind a surface it hides.
typedef enum IdmtrCoverage {
  // All of it.
  IDMTR_COVERAGE_OPAQUE = 0,
  // All but what shows through the holes of an alpha test.
  IDMTR_COVERAGE_PERFORATED = 1,
  // None: it writes no depth.
  IDMTR_COVERAGE_TRANSLUCENT = 2,
} IdmtrCoverage;

// The sides of a surface that are drawn.
typedef enum IdmtrCull {
  // The front.
  IDMTR_CULL_FRONT_SIDED = 0,
  // The back.
  IDMTR_CULL_BACK_SIDED = 1,
  // Both.
  IDMTR_CULL_TWO_SIDED = 2,
} IdmtrCull;

// How a surface's vertices are moved for each view.
typedef enum IdmtrDeform {
  // They are not.
  IDMTR_DEFORM_NONE = 0,
  // `deform sprite`.
  IDMTR_DEFORM_SPRITE = 1,
  // `deform tube`.
  IDMTR_DEFORM_TUBE = 2,
  // `deform flare`, with its size.
  IDMTR_DEFORM_FLARE = 3,
  // `deform expand`, with its distance.
  IDMTR_DEFORM_EXPAND = 4,
  // `deform move`, with its distance.
  IDMTR_DEFORM_MOVE = 5,
  // `deform eyeBall`.
  IDMTR_DEFORM_EYE_BALL = 6,
  // `deform turbulent`, with its range, time and frequency.
  IDMTR_DEFORM_TURBULENT = 7,
  // `deform particle`.
  IDMTR_DEFORM_PARTICLE = 8,
  // `deform particle2`.
  IDMTR_DEFORM_PARTICLE2 = 9,
  // `deform rectsprite`.
  IDMTR_DEFORM_RECT_SPRITE = 10,
  // `deform beam`.
  IDMTR_DEFORM_BEAM = 11,
  // `deform corona`, with its size.
  IDMTR_DEFORM_CORONA = 12,
  // `deform jitter`, with its distance.
  IDMTR_DEFORM_JITTER = 13,
} IdmtrDeform;

// The part that a stage plays in lighting.
typedef enum IdmtrLighting {
  // None: it is drawn as it is, after all lights.
  IDMTR_LIGHTING_AMBIENT = 0,
  // The normal map.
  IDMTR_LIGHTING_BUMP = 1,
  // The colour under light.
  IDMTR_LIGHTING_DIFFUSE = 2,
  // The colour of highlights.
  IDMTR_LIGHTING_SPECULAR = 3,
  // A height map for parallax occlusion (The Dark Mod).
  IDMTR_LIGHTING_PARALLAX = 4,
} IdmtrLighting;

// A factor of the blend equation. Each has the number of OpenGL's constant.
typedef enum IdmtrBlendFactor {
  // `GL_ZERO`.
  IDMTR_BLEND_FACTOR_ZERO = 0,
  // `GL_ONE`.
  IDMTR_BLEND_FACTOR_ONE = 1,
  // `GL_SRC_COLOR`.
  IDMTR_BLEND_FACTOR_SRC_COLOR = 768,
  // `GL_ONE_MINUS_SRC_COLOR`.
  IDMTR_BLEND_FACTOR_ONE_MINUS_SRC_COLOR = 769,
  // `GL_SRC_ALPHA`.
  IDMTR_BLEND_FACTOR_SRC_ALPHA = 770,
  // `GL_ONE_MINUS_SRC_ALPHA`.
  IDMTR_BLEND_FACTOR_ONE_MINUS_SRC_ALPHA = 771,
  // `GL_DST_ALPHA`.
  IDMTR_BLEND_FACTOR_DST_ALPHA = 772,
  // `GL_ONE_MINUS_DST_ALPHA`.
  IDMTR_BLEND_FACTOR_ONE_MINUS_DST_ALPHA = 773,
  // `GL_DST_COLOR`.
  IDMTR_BLEND_FACTOR_DST_COLOR = 774,
  // `GL_ONE_MINUS_DST_COLOR`.
  IDMTR_BLEND_FACTOR_ONE_MINUS_DST_COLOR = 775,
  // `GL_SRC_ALPHA_SATURATE`.
  IDMTR_BLEND_FACTOR_SRC_ALPHA_SATURATE = 776,
} IdmtrBlendFactor;

// How a stage's depth is compared with the picture's.
typedef enum IdmtrDepthTest {
  // It is drawn where the depth pass drew its surface.
  IDMTR_DEPTH_TEST_EQUAL = 0,
  // It is drawn where nothing hides it.
  IDMTR_DEPTH_TEST_LESS_EQUAL = 1,
  // It is drawn over everything.
  IDMTR_DEPTH_TEST_ALWAYS = 2,
} IdmtrDepthTest;

// Which texels pass an alpha test.
typedef enum IdmtrAlphaTest {
  // All: the stage has no test.
  IDMTR_ALPHA_TEST_NONE = 0,
  // Those whose alpha is above the threshold.
  IDMTR_ALPHA_TEST_GREATER = 1,
  // Those whose alpha is below it.
  IDMTR_ALPHA_TEST_LESS = 2,
  // Those whose alpha equals it.
  IDMTR_ALPHA_TEST_EQUAL = 3,
} IdmtrAlphaTest;

// Where a stage's texture coordinates come from.
typedef enum IdmtrTexgen {
  // The mesh.
  IDMTR_TEXGEN_NONE = 0,
  // `texGen normal`.
  IDMTR_TEXGEN_NORMAL = 1,
  // `texGen reflect`.
  IDMTR_TEXGEN_REFLECT = 2,
  // `texGen skybox`.
  IDMTR_TEXGEN_SKYBOX = 3,
  // `texGen wobbleSky`.
  IDMTR_TEXGEN_WOBBLE_SKY = 4,
  // `screen`.
  IDMTR_TEXGEN_SCREEN = 5,
  // `screen2`.
  IDMTR_TEXGEN_SCREEN2 = 6,
  // `glassWarp`.
  IDMTR_TEXGEN_GLASS_WARP = 7,
} IdmtrTexgen;

// How a stage uses the mesh's vertex colours.
typedef enum IdmtrVertexColor {
  // It ignores them.
  IDMTR_VERTEX_COLOR_NONE = 0,
  // It is multiplied by them.
  IDMTR_VERTEX_COLOR_MODULATE = 1,
  // It is multiplied by one minus them.
  IDMTR_VERTEX_COLOR_INVERSE_MODULATE = 2,
} IdmtrVertexColor;

// How a texture's texels are stored. None is sRGB.
typedef enum IdmtrFormat {
  // Four bytes.
  IDMTR_FORMAT_RGBA8 = 0,
  // Four 16-bit floats.
  IDMTR_FORMAT_RGBA16_FLOAT = 1,
  // DXT1, with one bit of alpha.
  IDMTR_FORMAT_BC1 = 2,
  // DXT3.
  IDMTR_FORMAT_BC2 = 3,
  // DXT5.
  IDMTR_FORMAT_BC3 = 4,
  // ATI2, which holds red and green.
  IDMTR_FORMAT_BC5 = 5,
  // BC7.
  IDMTR_FORMAT_BC7 = 6,
} IdmtrFormat;

// What a texture shows outside 0..1. A border is already painted into its edge.
typedef enum IdmtrWrap {
  // Itself again.
  IDMTR_WRAP_REPEAT = 0,
  // Its edge.
  IDMTR_WRAP_CLAMP = 1,
  // Its edge, for a black border.
  IDMTR_WRAP_ZERO_CLAMP = 2,
  // Its edge, for a transparent border.
  IDMTR_WRAP_ALPHA_ZERO_CLAMP = 3,
  // Itself again, mirrored each time.
  IDMTR_WRAP_MIRRORED_REPEAT = 4,
} IdmtrWrap;

// How a texture is sampled.
typedef enum IdmtrFilter {
  // Linearly, within and between mip levels.
  IDMTR_FILTER_MIPMAPPED = 0,
  // Linearly, in the largest level.
  IDMTR_FILTER_LINEAR = 1,
  // At the nearest texel of the largest level.
  IDMTR_FILTER_NEAREST = 2,
} IdmtrFilter;

// The switches that change how a material is drawn.
typedef enum IdmtrFlag {
  // It is lit from both sides, so each triangle is drawn again, turned over.
  IDMTR_FLAG_DUPLICATE_BACK_SIDES = (1 << 0),
  // It casts shadows, whatever else it says.
  IDMTR_FLAG_FORCE_SHADOWS = (1 << 1),
  // Fog lights leave it out.
  IDMTR_FLAG_NO_FOG = (1 << 2),
  // It takes no decals.
  IDMTR_FLAG_NO_OVERLAYS = (1 << 3),
  // As a fog, it closes no portal.
  IDMTR_FLAG_NO_PORTAL_FOG = (1 << 4),
  // It casts no shadow on its own entity.
  IDMTR_FLAG_NO_SELF_SHADOW = (1 << 5),
  // It casts no shadows.
  IDMTR_FLAG_NO_SHADOWS = (1 << 6),
  // The sky of another area shows through it.
  IDMTR_FLAG_PORTAL_SKY = (1 << 7),
  // It shows the view of another camera.
  IDMTR_FLAG_SUBVIEW = (1 << 8),
  // It is left out of subviews.
  IDMTR_FLAG_SUPPRESS_IN_SUBVIEW = (1 << 9),
  // Each vertex takes the tangents of its largest triangle.
  IDMTR_FLAG_UNSMOOTHED_TANGENTS = (1 << 10),
  // Lights do not shine on it.
  IDMTR_FLAG_UNLIT = (1 << 11),
  // It reads the picture that has been drawn so far.
  IDMTR_FLAG_NEED_CURRENT_RENDER = (1 << 12),
  // It is kept in the view that measures how visible the player is (The Dark Mod).
  IDMTR_FLAG_LIGHTGEM_SURFACE = (1 << 13),
  // Its tangents are built the MikkTSpace way (RBDOOM).
  IDMTR_FLAG_MIKKTSPACE = (1 << 14),
} IdmtrFlag;

// What a brush of a material holds, for collision and the map compiler.
typedef enum IdmtrContents {
  // `aasObstacle`.
  IDMTR_CONTENTS_AAS_OBSTACLE = (1 << 0),
  // `aasSolid`.
  IDMTR_CONTENTS_AAS_SOLID = (1 << 1),
  // `areaPortal`.
  IDMTR_CONTENTS_AREA_PORTAL = (1 << 2),
  // `blood`.
  IDMTR_CONTENTS_BLOOD = (1 << 3),
  // `flashlight_trigger`.
  IDMTR_CONTENTS_FLASHLIGHT_TRIGGER = (1 << 4),
  // `ikClip`.
  IDMTR_CONTENTS_IK_CLIP = (1 << 5),
  // `monsterClip`.
  IDMTR_CONTENTS_MONSTER_CLIP = (1 << 6),
  // `moveableClip`.
  IDMTR_CONTENTS_MOVEABLE_CLIP = (1 << 7),
  // `noCarve`.
  IDMTR_CONTENTS_NO_CARVE = (1 << 8),
  // It blocks sight.
  IDMTR_CONTENTS_OPAQUE = (1 << 9),
  // `playerClip`.
  IDMTR_CONTENTS_PLAYER_CLIP = (1 << 10),
  // It blocks everything that moves.
  IDMTR_CONTENTS_SOLID = (1 << 11),
  // `trigger`.
  IDMTR_CONTENTS_TRIGGER = (1 << 12),
  // `water`.
  IDMTR_CONTENTS_WATER = (1 << 13),
} IdmtrContents;

// How a surface behaves in play.
typedef enum IdmtrSurfaceFlag {
  // `collision`.
  IDMTR_SURFACE_FLAG_COLLISION = (1 << 0),
  // `discrete`.
  IDMTR_SURFACE_FLAG_DISCRETE = (1 << 1),
  // `ladder`.
  IDMTR_SURFACE_FLAG_LADDER = (1 << 2),
  // `noDamage`.
  IDMTR_SURFACE_FLAG_NO_DAMAGE = (1 << 3),
  // `noFragment`.
  IDMTR_SURFACE_FLAG_NO_FRAGMENT = (1 << 4),
  // `noImpact`.
  IDMTR_SURFACE_FLAG_NO_IMPACT = (1 << 5),
  // `noSteps`.
  IDMTR_SURFACE_FLAG_NO_STEPS = (1 << 6),
  // `nullNormal`.
  IDMTR_SURFACE_FLAG_NULL_NORMAL = (1 << 7),
  // `slick`.
  IDMTR_SURFACE_FLAG_SLICK = (1 << 8),
} IdmtrSurfaceFlag;

// The special kinds of light. An ordinary light has none.
typedef enum IdmtrLightKind {
  // `ambientLight`.
  IDMTR_LIGHT_KIND_AMBIENT = (1 << 0),
  // `blendLight`.
  IDMTR_LIGHT_KIND_BLEND = (1 << 1),
  // `fogLight`.
  IDMTR_LIGHT_KIND_FOG = (1 << 2),
  // `cubicLight` (The Dark Mod).
  IDMTR_LIGHT_KIND_CUBIC = (1 << 3),
} IdmtrLightKind;

// The channels of a colour.
typedef enum IdmtrChannel {
  // Red.
  IDMTR_CHANNEL_RED = (1 << 0),
  // Green.
  IDMTR_CHANNEL_GREEN = (1 << 1),
  // Blue.
  IDMTR_CHANNEL_BLUE = (1 << 2),
  // Alpha.
  IDMTR_CHANNEL_ALPHA = (1 << 3),
} IdmtrChannel;

// One game. It can be used from several threads at once.
typedef struct IdmtrLibrary IdmtrLibrary;

// A compiled material. It never changes, and can be used from several threads at once.
typedef struct IdmtrMaterial IdmtrMaterial;

// A compiled particle. It never changes, and can be used from several threads at once.
typedef struct IdmtrParticle IdmtrParticle;

// A translated pair of programs.
typedef struct IdmtrShader IdmtrShader;

// Collects what a host's callback finds. It is valid only during that call.
typedef struct IdmtrSink IdmtrSink;

// A list of names or messages.
typedef struct IdmtrStrings IdmtrStrings;

// A texture, with each texel as a shader should read it.
typedef struct IdmtrTexture IdmtrTexture;

// A number in a material: a constant, or a variable that is computed for each entity and frame.
typedef struct IdmtrValue {
  // Its index among an entity's floats from `idmtr_material_evaluate_variables`, or -1.
  int32_t variable;
  // The number, if `variable` is -1.
  float constant;
} IdmtrValue;

// A material as a whole.
typedef struct IdmtrMaterialDesc {
  // How many stages it has.
  size_t stage_count;
  // How many floats `idmtr_material_evaluate_variables` writes for each entity.
  size_t variable_count;
  // How much it hides.
  enum IdmtrCoverage coverage;
  // The sides that are drawn.
  enum IdmtrCull cull;
  // Its place in the drawing order; lower is earlier.
  float sort;
  // Its depth offset, or 0.
  float polygon_offset;
  // A set of `IdmtrFlag`.
  uint32_t flags;
  // A set of `IdmtrContents`.
  uint32_t contents;
  // A set of `IdmtrSurfaceFlag`.
  uint32_t surface_flags;
  // A set of `IdmtrLightKind`.
  uint32_t light_kinds;
  // Lights and surfaces meet only if their spectra are equal.
  int32_t spectrum;
  // How its vertices move.
  enum IdmtrDeform deform;
  // The numbers of its deform, and 0 for those that it lacks.
  struct IdmtrValue deform_args[3];
  // The numbers of `texGen wobbleSky`, which all its stages share, or 0.
  struct IdmtrValue wobble[3];
  // How strongly fog covers it, if it is lit and translucent (The Dark Mod).
  float fog_alpha;
} IdmtrMaterialDesc;

// How a parallax stage's height map shifts the other images of its group (The Dark Mod).
typedef struct IdmtrParallax {
  // The height where the image's red is 0, in texture tiles.
  struct IdmtrValue min;
  // The height where it is 1.
  struct IdmtrValue max;
  // `shadowSoftness`, or 0.
  struct IdmtrValue shadow_softness;
  // `grazingAngle`.
  float grazing_angle;
  // `linearSteps`.
  int32_t linear_steps;
  // `refineSteps`.
  int32_t refine_steps;
  // `shadowSteps`.
  int32_t shadow_steps;
  // Whether it sets `shadow_softness`. If not, that is `3 * (max - min) / shadow_steps`.
  bool has_shadow_softness;
  // `offsetExternalShadows`.
  bool offset_external_shadows;
} IdmtrParallax;

// One stage of a material.
typedef struct IdmtrStageDesc {
  // Its part in lighting.
  enum IdmtrLighting lighting;
  // The factor of what is being drawn.
  enum IdmtrBlendFactor blend_source;
  // The factor of what is already there.
  enum IdmtrBlendFactor blend_destination;
  // The channels that it does not write: a set of `IdmtrChannel`.
  uint32_t masked;
  // Its depth test.
  enum IdmtrDepthTest depth_test;
  // Whether it writes depth.
  bool depth_write;
  // Whether it is drawn over holes too.
  bool ignore_alpha_test;
  // Its own depth offset, or 0 for the material's.
  float polygon_offset;
  // How it cuts holes.
  enum IdmtrAlphaTest alpha_test;
  // Where its coordinates come from.
  enum IdmtrTexgen texgen;
  // How it uses the mesh's vertex colours.
  enum IdmtrVertexColor vertex_color;
  // The stage is skipped while this is 0.
  struct IdmtrValue condition;
  // Multiplies its image; not yet clamped.
  struct IdmtrValue color[4];
  // The threshold of its alpha test, or 0.
  struct IdmtrValue alpha_threshold;
  // Rows s and t, which act on (s, t, 1).
  struct IdmtrValue matrix[2][3];
  // `program.local` of its vertex program, and 0 where it sets none.
  struct IdmtrValue vertex_parms[8][4];
  // The same for its fragment program (Quake 4 and Prey).
  struct IdmtrValue fragment_parms[8][4];
  // The group of lit stages that it is lit with, counted from 0 (The Dark Mod).
  uint32_t group;
  // Its settings as a parallax stage, and the defaults if it is none.
  struct IdmtrParallax parallax;
} IdmtrStageDesc;

// What a view supplies to expressions.
typedef struct IdmtrView {
  // Seconds on the game's clock.
  float time;
  // `global0` to `global7`.
  float globals[8];
  // The loudness of the sound.
  float sound;
} IdmtrView;

// A stage's numbers for one entity.
typedef struct IdmtrStageValues {
  // The stage is skipped if this is 0.
  float condition;
  // Not yet clamped.
  float color[4];
  // The threshold of its alpha test, or 0.
  float alpha_test;
  // Rows s and t, which act on (s, t, 1).
  float matrix[2][3];
  // `program.local` of its vertex program.
  float vertex_parms[8][4];
} IdmtrStageValues;

// A host's own file system. The callbacks are called from several threads at once, for as long as
// the library lives. Paths are relative, use `/`, and should match without regard to case.
typedef struct IdmtrFiles {
  // Passed to both callbacks.
  void *user;
  // Calls `idmtr_sink_file` if the file exists.
  void (*read)(void *user, const char *path, struct IdmtrSink *sink);
  // Calls `idmtr_sink_entry` for each name directly in the folder.
  void (*list)(void *user, const char *folder, struct IdmtrSink *sink);
} IdmtrFiles;

// What a reload changed. The caller frees each list.
typedef struct IdmtrChanges {
  // Materials to get again.
  struct IdmtrStrings *materials;
  // Images to get again, by their name in lower case.
  struct IdmtrStrings *images;
  // Programs to translate again, by their path in lower case.
  struct IdmtrStrings *programs;
} IdmtrChanges;

// What never changes about a stage. Text that does not apply is null. `idmtr_stage_describe` gives
// more, as enums.
typedef struct IdmtrStage {
  // "ambient", "bump", "diffuse", "specular" or "parallax".
  const char *lighting;
  // The source factor, as OpenGL's constant.
  uint32_t blend_source;
  // The destination factor, as OpenGL's constant.
  uint32_t blend_destination;
  // The channels that are not written: 1 red, 2 green, 4 blue, 8 alpha.
  uint32_t masked;
  // "equal", "less_equal" or "always".
  const char *depth_test;
  // Whether it writes depth.
  bool depth_write;
  // Whether it cuts holes.
  bool has_alpha_test;
  // Its image's name.
  const char *image;
  // Where its coordinates come from, such as "reflect".
  const char *texgen;
  // "modulate" or "inverse_modulate".
  const char *vertex_color;
  // Its vertex program's file in `glprogs/`.
  const char *vertex_program;
  // Its fragment program's file in `glprogs/`.
  const char *fragment_program;
  // How many texture units its programs are given.
  size_t fragment_map_count;
} IdmtrStage;

// A material as a whole. `idmtr_material_describe` gives more, as enums.
typedef struct IdmtrMaterialInfo {
  // The canonical name.
  const char *name;
  // Why the engine draws its default material instead, or null.
  const char *error;
  // "opaque", "perforated" or "translucent".
  const char *coverage;
  // "front_sided", "back_sided" or "two_sided".
  const char *cull;
  // Its place in the drawing order; lower is earlier.
  float sort;
  // Its depth offset, or 0.
  float polygon_offset;
  // Whether a surface of it casts shadows.
  bool casts_shadows;
  // Whether its numbers are the same in every frame.
  bool is_constant;
  // How many stages it has.
  size_t stage_count;
  // The stages in the engine's order, implicit ones included. Lit stages are drawn first.
  const struct IdmtrStage *stages;
} IdmtrMaterialInfo;

// A particle as a whole.
typedef struct IdmtrParticleDesc {
  // The first mistake in its text, or null.
  const char *error;
  // How many stages it has.
  size_t stage_count;
  // Its `depthHack`, or 0.
  float depth_hack;
  // 1 if this is the engine's stand-in for a broken or undeclared particle, else 0.
  uint32_t is_default;
} IdmtrParticleDesc;

// One stage of a particle.
typedef struct IdmtrParticleStageDesc {
  // The name of its material, for `idmtr_material_get`.
  const char *material;
  // The least and the greatest corner of a box that its quads never leave.
  float bounds[2][3];
  // The seconds from a particle's birth to its next.
  float cycle_seconds;
  // It never has more quads than this.
  uint32_t most_quads;
} IdmtrParticleStageDesc;

// What a particle's quads depend on.
typedef struct IdmtrEmission {
  // The game's clock.
  int32_t milliseconds;
  // The entity's `parm0` to `parm11`. Unless it sets them, four ones and then zeros.
  float parms[12];
  // The entity's forward, left and up, in the world.
  float object_axes[3][3];
  // The view's forward, left and up, in the world.
  float view_axes[3][3];
} IdmtrEmission;

// One quad in the entity's space. Its triangles are (0, 2, 3) and (0, 3, 1).
typedef struct IdmtrQuad {
  // The image's top left, top right, bottom left and bottom right.
  float corners[4][3];
  // The texture coordinates of corners 0 and 3.
  float st[2][2];
  // The vertex colour of all four.
  uint8_t color[4];
} IdmtrQuad;

// One mip level of one face, and what holds for the whole texture.
typedef struct IdmtrLevel {
  // Texels across.
  size_t width;
  // Texels down.
  size_t height;
  // Lends red, green, blue and alpha of every texel, the top row first.
  const uint8_t *rgba;
  // 1, or 6 for a cube in the order +X, -X, +Y, -Y, +Z, -Z.
  size_t face_count;
  // How many mip levels each face has.
  size_t level_count;
  // The wrap mode, as OpenGL's constant.
  uint32_t wrap;
  // The minifying filter, as OpenGL's constant.
  uint32_t filter;
  // Whether it holds normals with x moved to alpha.
  bool x_in_alpha;
} IdmtrLevel;

// A texture as a whole.
typedef struct IdmtrTextureDesc {
  // How its levels are stored.
  enum IdmtrFormat format;
  // What it shows outside 0..1.
  enum IdmtrWrap wrap;
  // How it is sampled.
  enum IdmtrFilter filter;
  // Whether it holds normals with x moved to alpha.
  bool x_in_alpha;
  // 1, or 6 for a cube in the order +X, -X, +Y, -Y, +Z, -Z.
  size_t face_count;
  // How many mip levels each face has.
  size_t level_count;
  // Whether it holds normals as (x, y, 0, 1), and leaves z to the shader (The Dark Mod).
  bool two_channel_normal;
  // Whether the texels outside it are `border` (The Dark Mod). If not, any border is painted.
  bool has_border;
  // Red, green, blue and alpha of those texels.
  uint8_t border[4];
} IdmtrTextureDesc;

// One mip level of one face, in the texture's format.
typedef struct IdmtrLevelDesc {
  // Texels across.
  size_t width;
  // Texels down.
  size_t height;
  // Lends its rows of texels or of whole blocks, with no padding, the top row first.
  const uint8_t *bytes;
  // How many bytes those are.
  size_t length;
} IdmtrLevelDesc;

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// The `IDMTR_VERSION` of the library, which has to be at least that of the header.
uint32_t idmtr_version(void);

// Why this thread's last failed call failed. The text lasts until its next failure.
const char *idmtr_last_error(void);

// How many strings a list has; 0 for null.
size_t idmtr_strings_count(const struct IdmtrStrings *strings);

// Lends one string of a list; null past its end.
const char *idmtr_strings_get(const struct IdmtrStrings *strings, size_t index);

// Frees a list. Null is allowed.
void idmtr_strings_free(struct IdmtrStrings *strings);

// Describes a material. `size` is `sizeof *out`.
enum IdmtrStatus idmtr_material_describe(const struct IdmtrMaterial *material,
                                         struct IdmtrMaterialDesc *out,
                                         size_t size);

// Describes one stage of a material, by its place in the engine's order. `size` is `sizeof *out`.
enum IdmtrStatus idmtr_stage_describe(const struct IdmtrMaterial *material,
                                      size_t stage,
                                      struct IdmtrStageDesc *out,
                                      size_t size);

// Evaluates a material for `entity_count` entities, each with twelve floats in `parms`. `values`
// gets the stages of the first entity, then those of the next; `capacity` is how many it has room
// for.
enum IdmtrStatus idmtr_material_evaluate(const struct IdmtrMaterial *material,
                                         const struct IdmtrView *view,
                                         const float *parms,
                                         size_t entity_count,
                                         struct IdmtrStageValues *values,
                                         size_t capacity);

// Like `idmtr_material_evaluate`, but writes only the numbers that vary, which `IdmtrValue` refers
// to. `values` gets the `variable_count` floats of the first entity, then those of the next;
// `capacity` is how many floats it has room for. It must not overlap `parms`.
enum IdmtrStatus idmtr_material_evaluate_variables(const struct IdmtrMaterial *material,
                                                   const struct IdmtrView *view,
                                                   const float *parms,
                                                   size_t entity_count,
                                                   float *values,
                                                   size_t capacity);

// Gives a file's bytes to idmtr, which copies them.
enum IdmtrStatus idmtr_sink_file(struct IdmtrSink *sink, const uint8_t *bytes, size_t length);

// Gives one name in a folder to idmtr, which copies it.
enum IdmtrStatus idmtr_sink_entry(struct IdmtrSink *sink, const char *name, bool is_folder);

// Opens `count` game folders or archives: a mod first, then its bases. With none it opens the
// built-in gallery. `dialect` is a name such as "doom3", or null to detect it.
enum IdmtrStatus idmtr_library_open(const char *const *paths,
                                    size_t count,
                                    const char *dialect,
                                    struct IdmtrLibrary **out);

// Opens a game through the host's own files.
enum IdmtrStatus idmtr_library_open_host(struct IdmtrFiles files,
                                         const char *dialect,
                                         struct IdmtrLibrary **out);

// Frees a library. Null is allowed.
void idmtr_library_free(struct IdmtrLibrary *library);

// Lists the names of all declared materials, sorted.
enum IdmtrStatus idmtr_library_materials(const struct IdmtrLibrary *library,
                                         struct IdmtrStrings **out);

// Takes in whatever has been saved on disk, without waiting. The first call starts watching.
enum IdmtrStatus idmtr_library_poll(const struct IdmtrLibrary *library, struct IdmtrChanges *out);

// Reads a game path again, for a host with its own files. A folder stands for all below it, and ""
// for everything.
enum IdmtrStatus idmtr_library_refresh(const struct IdmtrLibrary *library,
                                       const char *path,
                                       struct IdmtrChanges *out);

// Gets a material. As in the engine, a name that is not declared gives an implicit one.
enum IdmtrStatus idmtr_material_get(const struct IdmtrLibrary *library,
                                    const char *name,
                                    struct IdmtrMaterial **out);

// Frees a material. Null is allowed.
void idmtr_material_free(struct IdmtrMaterial *material);

// Lends a material's description; null for null.
const struct IdmtrMaterialInfo *idmtr_material_info(const struct IdmtrMaterial *material);

// Gives every setting of a material as one string: its line of `idmtr dump`, for the default
// inputs.
enum IdmtrStatus idmtr_material_json(const struct IdmtrMaterial *material,
                                     struct IdmtrStrings **out);

// Lists the names of the declared particles, sorted.
enum IdmtrStatus idmtr_library_particle_names(const struct IdmtrLibrary *library,
                                              struct IdmtrStrings **out);

// Gets a particle, by its name with or without `.prt`. As in the engine, a name that is not
// declared gives a stand-in. Get it again after a reload.
enum IdmtrStatus idmtr_particle_get(const struct IdmtrLibrary *library,
                                    const char *name,
                                    struct IdmtrParticle **out);

// Frees a particle. Null is allowed.
void idmtr_particle_free(struct IdmtrParticle *particle);

// Describes a particle. `size` is `sizeof *out`.
enum IdmtrStatus idmtr_particle_describe(const struct IdmtrParticle *particle,
                                         struct IdmtrParticleDesc *out,
                                         size_t size);

// Describes one stage of a particle. `size` is `sizeof *out`.
enum IdmtrStatus idmtr_particle_stage_describe(const struct IdmtrParticle *particle,
                                               size_t stage,
                                               struct IdmtrParticleStageDesc *out,
                                               size_t size);

// Writes a stage's quads in the order that they are drawn, and how many that is. Room for the
// stage's `most_quads` is always enough; with less, the last ones are left out.
enum IdmtrStatus idmtr_particle_emit(const struct IdmtrParticle *particle,
                                     size_t stage,
                                     const struct IdmtrEmission *emission,
                                     struct IdmtrQuad *quads,
                                     size_t capacity,
                                     size_t *count);

// Translates two programs of `glprogs/` to "wgsl", "glsl", "glsl-es", "hlsl", "msl" or "spirv".
enum IdmtrStatus idmtr_shader_translate(const struct IdmtrLibrary *library,
                                        const char *vertex_file,
                                        const char *fragment_file,
                                        const char *language,
                                        struct IdmtrShader **out);

// Lends the code of the vertex or the fragment stage, and writes its length unless `length` is
// null. A zero byte follows it. Null for a null shader.
const char *idmtr_shader_code(const struct IdmtrShader *shader, bool fragment, size_t *length);

// Lends the binding layout as JSON, as `idmtr shader --reflect` prints it. Null for a null shader.
const char *idmtr_shader_layout(const struct IdmtrShader *shader);

// Frees a shader. Null is allowed.
void idmtr_shader_free(struct IdmtrShader *shader);

// Loads the image of a material's stage: with `unit` -1 its own, else that of its programs'
// texture unit.
enum IdmtrStatus idmtr_texture_get(const struct IdmtrLibrary *library,
                                   const struct IdmtrMaterial *material,
                                   size_t stage,
                                   int32_t unit,
                                   struct IdmtrTexture **out);

// Describes one level of a texture as RGBA8, which a texture of another format is decoded to.
// Face 0 and level 0 always exist.
enum IdmtrStatus idmtr_texture_level(const struct IdmtrTexture *texture,
                                     size_t face,
                                     size_t level,
                                     struct IdmtrLevel *out);

// Describes a texture. `size` is `sizeof *out`.
enum IdmtrStatus idmtr_texture_describe(const struct IdmtrTexture *texture,
                                        struct IdmtrTextureDesc *out,
                                        size_t size);

// Describes one level of a texture as it is stored, without decoding it. `size` is `sizeof *out`.
enum IdmtrStatus idmtr_level_describe(const struct IdmtrTexture *texture,
                                      size_t face,
                                      size_t level,
                                      struct IdmtrLevelDesc *out,
                                      size_t size);

// Frees a texture. Null is allowed.
void idmtr_texture_free(struct IdmtrTexture *texture);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* IDMTR_H */
