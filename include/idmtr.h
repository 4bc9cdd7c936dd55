// The C interface of idmtr. Generated from src/capi; update it with `BLESS=1 cargo test docs`.
//
// A function that can fail returns an IdmtrStatus, and writes its outputs only on success;
// idmtr_last_error() then gives the reason. A handle is yours until you pass it to its _free
// function, and stays valid after its library is reloaded or freed. Text that a function lends
// lives as long as its handle. Text is UTF-8 and ends in a zero byte.

#ifndef IDMTR_H
#define IDMTR_H

#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

// How a call went. After a failure, `idmtr_last_error` says why.
typedef enum IdmtrStatus {
  // It succeeded.
  IDMTR_STATUS_OK = 0,
  // A pointer was null, text was not UTF-8, or an index or a name was out of range.
  IDMTR_STATUS_BAD_ARGUMENT = 1,
  // A file could not be opened, loaded or compiled.
  IDMTR_STATUS_FAILED = 2,
  // A fault in idmtr itself.
  IDMTR_STATUS_INTERNAL = 3,
} IdmtrStatus;

// One game. It can be used from several threads at once.
typedef struct IdmtrLibrary IdmtrLibrary;

// A compiled material. It never changes, and can be used from several threads at once.
typedef struct IdmtrMaterial IdmtrMaterial;

// A translated pair of programs.
typedef struct IdmtrShader IdmtrShader;

// Collects what a host's callback finds. It is valid only during that call.
typedef struct IdmtrSink IdmtrSink;

// A list of names or messages.
typedef struct IdmtrStrings IdmtrStrings;

// A texture, with each texel as a shader should read it.
typedef struct IdmtrTexture IdmtrTexture;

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

// A host's own file system. The callbacks are called from several threads at once, for as long as the
// library lives. Paths are relative, use `/`, and should match without regard to case.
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

// What never changes about a stage. Text that does not apply is null.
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

// A material as a whole.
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

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// Why this thread's last failed call failed. The text lasts until its next failure.
const char *idmtr_last_error(void);

// How many strings a list has; 0 for null.
size_t idmtr_strings_count(const struct IdmtrStrings *strings);

// Lends one string of a list; null past its end.
const char *idmtr_strings_get(const struct IdmtrStrings *strings, size_t index);

// Frees a list. Null is allowed.
void idmtr_strings_free(struct IdmtrStrings *strings);

// Loads the image of a material's stage: with `unit` -1 its own, else that of its programs' texture unit.
enum IdmtrStatus idmtr_texture_get(const struct IdmtrLibrary *library,
                                   const struct IdmtrMaterial *material,
                                   size_t stage,
                                   int32_t unit,
                                   struct IdmtrTexture **out);

// Describes one level of a texture. Face 0 and level 0 always exist.
enum IdmtrStatus idmtr_texture_level(const struct IdmtrTexture *texture,
                                     size_t face,
                                     size_t level,
                                     struct IdmtrLevel *out);

// Frees a texture. Null is allowed.
void idmtr_texture_free(struct IdmtrTexture *texture);

// Translates two programs of `glprogs/` to "wgsl", "glsl", "glsl-es", "hlsl", "msl" or "spirv".
enum IdmtrStatus idmtr_shader_translate(const struct IdmtrLibrary *library,
                                        const char *vertex_file,
                                        const char *fragment_file,
                                        const char *language,
                                        struct IdmtrShader **out);

// Lends the code of the vertex or the fragment stage, and writes its length unless `length` is null. A zero
// byte follows it. Null for a null shader.
const char *idmtr_shader_code(const struct IdmtrShader *shader,
                              bool fragment,
                              size_t *length);

// Lends the binding layout as JSON, as `idmtr shader --reflect` prints it. Null for a null shader.
const char *idmtr_shader_layout(const struct IdmtrShader *shader);

// Frees a shader. Null is allowed.
void idmtr_shader_free(struct IdmtrShader *shader);

// Gives a file's bytes to idmtr, which copies them.
enum IdmtrStatus idmtr_sink_file(struct IdmtrSink *sink, const uint8_t *bytes, size_t length);

// Gives one name in a folder to idmtr, which copies it.
enum IdmtrStatus idmtr_sink_entry(struct IdmtrSink *sink, const char *name, bool is_folder);

// Opens `count` game folders or archives: a mod first, then its bases. With none it opens the built-in
// gallery. `dialect` is a name such as "doom3", or null to detect it.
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

// Reads a game path again, for a host with its own files. A folder stands for all below it, and "" for everything.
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

// Gives every setting of a material as one string: its line of `idmtr dump`, for the default inputs.
enum IdmtrStatus idmtr_material_json(const struct IdmtrMaterial *material,
                                     struct IdmtrStrings **out);

// Evaluates a material for `entity_count` entities, each with twelve floats in `parms`. `values` gets the
// stages of the first entity, then those of the next; `capacity` is how many it has room for.
enum IdmtrStatus idmtr_material_evaluate(const struct IdmtrMaterial *material,
                                         const struct IdmtrView *view,
                                         const float *parms,
                                         size_t entity_count,
                                         struct IdmtrStageValues *values,
                                         size_t capacity);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* IDMTR_H */
