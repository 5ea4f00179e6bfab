#include "formats/common/image_list.h"

#include "base/memory.h"

#include <string.h>

static bool same_text(const char *a, const char *b) { return a && b ? strcmp(a, b) == 0 : a == b; }

static bool same_request(const ImageRequest *a, const ImageRequest *b) {
    return a->bytes == b->bytes && a->wrap_u == b->wrap_u && a->wrap_v == b->wrap_v &&
           a->nearest == b->nearest && (a->bytes ? a->size == b->size : same_text(a->name, b->name)) &&
           same_text(a->mask_name, b->mask_name);
}

bool image_list_add(ImageList *list, const ImageRequest *request, MaterialMap *map, Error *error) {
    size_t at = 0;
    while (at < list->count && !same_request(&list->requests[at], request)) at++;
    if (at == list->count) {
        if (at == IMAGE_LIST_MAX) return error_set(error, "more than %d images", IMAGE_LIST_MAX);
        if (!ARRAY_RESERVE(list->requests, list->capacity, at + 1)) return error_out_of_memory(error);
        ImageRequest *copy = &list->requests[list->count++];
        *copy = *request;
        copy->name = strdup(request->name);
        if (request->mask_name) copy->mask_name = strdup(request->mask_name);
        if (!copy->name || (request->mask_name && !copy->mask_name)) return error_out_of_memory(error);
    }
    map->texture = (int32_t)at;
    return true;
}

bool image_list_load(ImageList *list, const InputFile *input, Scene *scene, Error *error) {
    if (!image_load_all(input, list->requests, list->count, scene, error)) return false;
    for (size_t i = 0; i < scene->material_count; i++)
        for (MapKind kind = 0; kind < MAP_COUNT; kind++) {
            MaterialMap *map = &scene->materials[i].maps[kind];
            if (map->texture == NO_TEXTURE) continue;
            map->texture = list->requests[map->texture].texture;
            if (map->texture == NO_TEXTURE) material_lose_map(&scene->materials[i], kind);
        }
    return true;
}

void image_list_release(ImageList *list) {
    for (size_t i = 0; i < list->count; i++) {
        free((char *)list->requests[i].name);
        free((char *)list->requests[i].mask_name);
    }
    free(list->requests);
    *list = (ImageList){0};
}

// Factors are usually 1 where a map has the say: the whole model would glow, or turn to dull metal.
void material_lose_map(Material *material, MapKind kind) {
    material->maps[kind].texture = NO_TEXTURE;
    if (kind == MAP_EMISSIVE) memset(material->emissive, 0, sizeof material->emissive);
    if (kind == MAP_METAL_ROUGHNESS) material->metallic = 0;
}
