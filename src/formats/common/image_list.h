// The images that a file's materials ask for, gathered so that each is decoded once and all in parallel.
#pragma once

#include "formats/common/image.h"

enum { IMAGE_LIST_MAX = 1 << 14 };

// Starts zeroed.
typedef struct {
    ImageRequest *requests; // their names are the list's own
    size_t count, capacity;
} ImageList;

// Until image_list_load(), `map->texture` is a place in the list. Embedded bytes must last until then.
bool image_list_add(ImageList *list, const ImageRequest *request, MaterialMap *map, Error *error);

// Decodes the images, and points the maps of all the scene's materials at the textures.
bool image_list_load(ImageList *list, const InputFile *input, Scene *scene, Error *error);

void image_list_release(ImageList *list);

// Takes away a map whose image cannot be had, and with it any factor that is misleading by itself.
void material_lose_map(Material *material, MapKind kind);
