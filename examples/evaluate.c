// Evaluates a material, reads a texture and translates a program, through include/idmtr.h.
//
//   cargo rustc --lib --no-default-features --features capi --crate-type cdylib
//   cc examples/evaluate.c -Iinclude -Ltarget/debug -lidmtr -o target/evaluate
//   LD_LIBRARY_PATH=target/debug target/evaluate
#include <stdio.h>
#include <stdlib.h>

#include "idmtr.h"

static void check(IdmtrStatus status) {
    if (status != IDMTR_STATUS_OK) {
        fprintf(stderr, "idmtr: %s\n", idmtr_last_error());
        exit(1);
    }
}

int main(void) {
    // With no paths it opens the gallery. For a game: { "mymod", "base" }.
    IdmtrLibrary *library;
    check(idmtr_library_open(NULL, 0, NULL, &library));

    IdmtrMaterial *lava;
    check(idmtr_material_get(library, "gallery/lava", &lava));
    const IdmtrMaterialInfo *info = idmtr_material_info(lava);

    const IdmtrView view = {.time = 1.5f};
    const float parms[12] = {1, 1, 1, 1};
    IdmtrStageValues *values = calloc(info->stage_count, sizeof *values);
    check(idmtr_material_evaluate(lava, &view, parms, 1, values, info->stage_count));
    for (size_t stage = 0; stage < info->stage_count; stage++) {
        printf("%s: red %g, shift %g\n", info->stages[stage].image, values[stage].color[0], values[stage].matrix[0][2]);
    }
    free(values);

    IdmtrTexture *texture;
    IdmtrLevel level;
    check(idmtr_texture_get(library, lava, 0, -1, &texture));
    check(idmtr_texture_level(texture, 0, 0, &level));
    printf("%zux%zu, %zu levels\n", level.width, level.height, level.level_count);

    IdmtrShader *shader;
    check(idmtr_shader_translate(library, "heatHaze.vfp", "heatHaze.vfp", "glsl", &shader));
    printf("%.12s\n", idmtr_shader_code(shader, true, NULL));

    // An error is a return value.
    const bool is_refused = idmtr_texture_level(texture, 9, 0, &level) == IDMTR_STATUS_BAD_ARGUMENT;

    idmtr_shader_free(shader);
    idmtr_texture_free(texture);
    idmtr_material_free(lava);
    idmtr_library_free(library);
    return is_refused ? 0 : 1;
}
