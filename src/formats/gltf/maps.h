// How a material refers to an image: through a texture, with its sampler, UV set and transform.
#pragma once

#include "formats/common/image_list.h"
#include "formats/gltf/document.h"

// Starts zeroed.
typedef struct {
    ImageList list;
    File *embedded; // for each of the file's images, once its data URI has been decoded
    size_t embedded_count;
} MapImages;

// Reads `info`, which may be NULL, into one of the material's maps. A mesh has room for few UV sets, so
// `uv_sets` notes the n of each TEXCOORD_n that the material uses, and starts as GLTF_NONE.
bool map_read(Gltf *gltf, MapImages *images, const json_t *info, MapKind kind, Material *material,
              size_t uv_sets[MESH_UV_SETS], Scene *scene, Error *error);

void map_images_release(MapImages *images);
