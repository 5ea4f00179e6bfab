#include "geometry/prepared/masks.h"

#include "base/memory.h"
#include "base/pool_try.h"

typedef struct {
    int32_t source; // among the scene's textures
    float cutoff;
    size_t earlier; // the mask before it of the same source, counted from 1, or 0
    Texture texture;
} Mask;

typedef struct {
    Scene *scene;
    Mask *masks;
    size_t count;
    size_t *latest; // for each of the scene's textures, as Mask.earlier
} MaskList;

// Of the texture's own alpha; 0 if the material cuts nothing out of it.
static float cutoff_of(const Scene *scene, const Material *material) {
    int32_t texture = material->maps[MAP_BASE].texture;
    if (material->alpha_mode != ALPHA_MASK || texture == NO_TEXTURE || !scene->textures[texture].has_alpha)
        return 0;
    return material->alpha_cutoff > 0 && material->base.a > 0 ? material->alpha_cutoff / material->base.a : 0;
}

static void point_to_mask(MaskList *list, Material *material) {
    float cutoff = cutoff_of(list->scene, material);
    if (cutoff == 0) return;
    int32_t *texture = &material->maps[MAP_BASE].texture;
    size_t number = list->latest[*texture];
    while (number && list->masks[number - 1].cutoff != cutoff) number = list->masks[number - 1].earlier;
    if (!number) {
        list->masks[list->count++] =
            (Mask){.source = *texture, .cutoff = cutoff, .earlier = list->latest[*texture]};
        number = list->latest[*texture] = list->count;
    }
    *texture = (int32_t)(list->scene->texture_count + number - 1);
}

static bool make_mask(void *context, size_t index, int worker, Error *error) {
    (void)worker;
    const MaskList *list = context;
    Mask *mask = &list->masks[index];
    return texture_make_mask(&mask->texture, &list->scene->textures[mask->source], mask->cutoff, error);
}

static void release_replaced(const MaskList *list, size_t source_count) {
    Scene *scene = list->scene;
    for (size_t i = 0; i < scene->material_count; i++)
        for (int map = 0; map < MAP_COUNT; map++) {
            int32_t texture = scene->materials[i].maps[map].texture;
            if (texture != NO_TEXTURE && (size_t)texture < source_count) list->latest[texture] = 0;
        }
    for (size_t i = 0; i < source_count; i++)
        if (list->latest[i]) texture_release(&scene->textures[i]);
}

bool masks_prepare(Scene *scene, Pool *pool, Error *error) {
    size_t most = 0, source_count = scene->texture_count;
    for (size_t i = 0; i < scene->material_count; i++) most += cutoff_of(scene, &scene->materials[i]) > 0;
    if (most == 0) return true;
    MaskList list = {scene, memory_array(most, sizeof *list.masks), 0,
                     memory_zeroed(source_count, sizeof *list.latest)};
    bool ok = list.masks && list.latest;
    if (!ok) error_out_of_memory(error);
    for (size_t i = 0; ok && i < scene->material_count; i++) point_to_mask(&list, &scene->materials[i]);
    ok = ok && pool_try(pool, list.count, make_mask, &list, NULL, error);
    for (size_t i = 0; i < list.count; i++) {
        if (ok)
            ok = scene_add_texture(scene, &list.masks[i].texture, error);
        else
            texture_release(&list.masks[i].texture);
    }
    if (ok) release_replaced(&list, source_count);
    free(list.masks);
    free(list.latest);
    return ok;
}
