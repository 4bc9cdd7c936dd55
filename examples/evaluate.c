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

// The number that a value stands for, given one entity's variables.
static float number(IdmtrValue value, const float *variables) {
    return value.variable < 0 ? value.constant : variables[value.variable];
}

static const char *role(const IdmtrStageDesc *stage) {
    switch (stage->lighting) {
    case IDMTR_LIGHTING_BUMP:
        return "normals";
    case IDMTR_LIGHTING_DIFFUSE:
        return "colour";
    case IDMTR_LIGHTING_SPECULAR:
        return "highlights";
    case IDMTR_LIGHTING_AMBIENT:
        return stage->blend_destination == IDMTR_BLEND_FACTOR_ONE ? "glow" : "unlit";
    default:
        // A later library may know more.
        return "other";
    }
}

static void print_stages(const IdmtrMaterial *material) {
    IdmtrMaterialDesc desc;
    check(idmtr_material_describe(material, &desc, sizeof desc));
    printf("%s, %s\n", desc.coverage == IDMTR_COVERAGE_OPAQUE ? "opaque" : "not opaque",
           desc.flags & IDMTR_FLAG_NO_SHADOWS ? "no shadows" : "shadows");

    // Only this part is done each frame. For more entities, pass twelve parms for each.
    const IdmtrView view = {.time = 1.5f};
    const float parms[12] = {1, 1, 1, 1};
    float *variables = calloc(desc.variable_count, sizeof *variables);
    check(idmtr_material_evaluate_variables(material, &view, parms, 1, variables,
                                            desc.variable_count));

    for (size_t index = 0; index < desc.stage_count; index++) {
        IdmtrStageDesc stage;
        check(idmtr_stage_describe(material, index, &stage, sizeof stage));
        const char *image = idmtr_material_info(material)->stages[index].image;
        printf("%s from %s: red %g, shift %g\n", role(&stage), image ? image : "no image",
               number(stage.color[0], variables), number(stage.matrix[0][2], variables));
    }
    free(variables);
}

int main(void) {
    if (idmtr_version() < IDMTR_VERSION) {
        fprintf(stderr, "the library is older than the header\n");
        return 1;
    }

    // With no paths it opens the gallery. For a game: { "mymod", "base" }.
    IdmtrLibrary *library;
    check(idmtr_library_open(NULL, 0, NULL, &library));

    IdmtrMaterial *lava;
    check(idmtr_material_get(library, "gallery/lava", &lava));
    print_stages(lava);

    // A host without compressed or float formats takes RGBA8 from idmtr_texture_level.
    IdmtrTexture *texture;
    IdmtrTextureDesc desc;
    IdmtrLevelDesc level;
    check(idmtr_texture_get(library, lava, 0, -1, &texture));
    check(idmtr_texture_describe(texture, &desc, sizeof desc));
    check(idmtr_level_describe(texture, 0, 0, &level, sizeof level));
    printf("%zux%zu, %zu levels, %s, %s\n", level.width, level.height, desc.level_count,
           desc.format == IDMTR_FORMAT_RGBA8 ? "bytes" : "blocks or floats",
           desc.wrap == IDMTR_WRAP_REPEAT ? "tiled" : "not tiled");

    IdmtrShader *shader;
    check(idmtr_shader_translate(library, "heatHaze.vfp", "heatHaze.vfp", "glsl", &shader));
    printf("%.12s\n", idmtr_shader_code(shader, true, NULL));

    // An error is a return value.
    const IdmtrStatus no_such_face = idmtr_level_describe(texture, 9, 0, &level, sizeof level);

    idmtr_shader_free(shader);
    idmtr_texture_free(texture);
    idmtr_material_free(lava);
    idmtr_library_free(library);
    return no_such_face == IDMTR_STATUS_BAD_ARGUMENT ? 0 : 1;
}
