// The declarations of version 0.1, which every later header has to keep.
#ifndef IDMTR_H
#define IDMTR_H
#include <stdarg.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
typedef enum IdmtrStatus {
  IDMTR_STATUS_OK = 0,
  IDMTR_STATUS_BAD_ARGUMENT = 1,
  IDMTR_STATUS_FAILED = 2,
  IDMTR_STATUS_INTERNAL = 3,
} IdmtrStatus;
typedef struct IdmtrLibrary IdmtrLibrary;
typedef struct IdmtrMaterial IdmtrMaterial;
typedef struct IdmtrShader IdmtrShader;
typedef struct IdmtrSink IdmtrSink;
typedef struct IdmtrStrings IdmtrStrings;
typedef struct IdmtrTexture IdmtrTexture;
typedef struct IdmtrLevel {
  size_t width;
  size_t height;
  const uint8_t *rgba;
  size_t face_count;
  size_t level_count;
  uint32_t wrap;
  uint32_t filter;
  bool x_in_alpha;
} IdmtrLevel;
typedef struct IdmtrFiles {
  void *user;
  void (*read)(void *user, const char *path, struct IdmtrSink *sink);
  void (*list)(void *user, const char *folder, struct IdmtrSink *sink);
} IdmtrFiles;
typedef struct IdmtrChanges {
  struct IdmtrStrings *materials;
  struct IdmtrStrings *images;
  struct IdmtrStrings *programs;
} IdmtrChanges;
typedef struct IdmtrStage {
  const char *lighting;
  uint32_t blend_source;
  uint32_t blend_destination;
  uint32_t masked;
  const char *depth_test;
  bool depth_write;
  bool has_alpha_test;
  const char *image;
  const char *texgen;
  const char *vertex_color;
  const char *vertex_program;
  const char *fragment_program;
  size_t fragment_map_count;
} IdmtrStage;
typedef struct IdmtrMaterialInfo {
  const char *name;
  const char *error;
  const char *coverage;
  const char *cull;
  float sort;
  float polygon_offset;
  bool casts_shadows;
  bool is_constant;
  size_t stage_count;
  const struct IdmtrStage *stages;
} IdmtrMaterialInfo;
typedef struct IdmtrView {
  float time;
  float globals[8];
  float sound;
} IdmtrView;
typedef struct IdmtrStageValues {
  float condition;
  float color[4];
  float alpha_test;
  float matrix[2][3];
  float vertex_parms[8][4];
} IdmtrStageValues;
#ifdef __cplusplus
extern "C" {
#endif // __cplusplus
const char *idmtr_last_error(void);
size_t idmtr_strings_count(const struct IdmtrStrings *strings);
const char *idmtr_strings_get(const struct IdmtrStrings *strings, size_t index);
void idmtr_strings_free(struct IdmtrStrings *strings);
enum IdmtrStatus idmtr_texture_get(const struct IdmtrLibrary *library,
                                   const struct IdmtrMaterial *material,
                                   size_t stage,
                                   int32_t unit,
                                   struct IdmtrTexture **out);
enum IdmtrStatus idmtr_texture_level(const struct IdmtrTexture *texture,
                                     size_t face,
                                     size_t level,
                                     struct IdmtrLevel *out);
void idmtr_texture_free(struct IdmtrTexture *texture);
enum IdmtrStatus idmtr_shader_translate(const struct IdmtrLibrary *library,
                                        const char *vertex_file,
                                        const char *fragment_file,
                                        const char *language,
                                        struct IdmtrShader **out);
const char *idmtr_shader_code(const struct IdmtrShader *shader,
                              bool fragment,
                              size_t *length);
const char *idmtr_shader_layout(const struct IdmtrShader *shader);
void idmtr_shader_free(struct IdmtrShader *shader);
enum IdmtrStatus idmtr_sink_file(struct IdmtrSink *sink, const uint8_t *bytes, size_t length);
enum IdmtrStatus idmtr_sink_entry(struct IdmtrSink *sink, const char *name, bool is_folder);
enum IdmtrStatus idmtr_library_open(const char *const *paths,
                                    size_t count,
                                    const char *dialect,
                                    struct IdmtrLibrary **out);
enum IdmtrStatus idmtr_library_open_host(struct IdmtrFiles files,
                                         const char *dialect,
                                         struct IdmtrLibrary **out);
void idmtr_library_free(struct IdmtrLibrary *library);
enum IdmtrStatus idmtr_library_materials(const struct IdmtrLibrary *library,
                                         struct IdmtrStrings **out);
enum IdmtrStatus idmtr_library_poll(const struct IdmtrLibrary *library, struct IdmtrChanges *out);
enum IdmtrStatus idmtr_library_refresh(const struct IdmtrLibrary *library,
                                       const char *path,
                                       struct IdmtrChanges *out);
enum IdmtrStatus idmtr_material_get(const struct IdmtrLibrary *library,
                                    const char *name,
                                    struct IdmtrMaterial **out);
void idmtr_material_free(struct IdmtrMaterial *material);
const struct IdmtrMaterialInfo *idmtr_material_info(const struct IdmtrMaterial *material);
enum IdmtrStatus idmtr_material_json(const struct IdmtrMaterial *material,
                                     struct IdmtrStrings **out);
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
