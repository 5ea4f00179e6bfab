#include "formats/gltf/maps.h"

#include "base/memory.h"
#include "formats/common/uri.h"

#include <stdio.h>

enum { GL_NEAREST = 9728, GL_CLAMP_TO_EDGE = 33071, GL_MIRRORED_REPEAT = 33648 };

static Wrap read_wrap(const json_t *sampler, const char *key) {
    double mode = json_number_value(json_object_get(sampler, key));
    return mode == GL_CLAMP_TO_EDGE ? WRAP_CLAMP : mode == GL_MIRRORED_REPEAT ? WRAP_MIRROR : WRAP_REPEAT;
}

static bool read_placement(const json_t *info, MaterialMap *map, size_t *set, Error *error) {
    const json_t *transform = gltf_extension(info, "KHR_texture_transform");
    double offset[2] = {0, 0}, scale[2] = {1, 1}, angle = 0;
    if (!value_size(VALUE_AT(info, error), "texCoord", set) ||
        !value_size(VALUE_AT(transform, error), "texCoord", set) ||
        !value_reals(VALUE_AT(transform, error), "offset", offset, 2) ||
        !value_reals(VALUE_AT(transform, error), "scale", scale, 2) ||
        !value_real(VALUE_AT(transform, error), "rotation", &angle))
        return false;
    // The angle is anticlockwise as seen in the image, where v points down.
    const double rows[2][3] = {{cos(angle) * scale[0], sin(angle) * scale[1], offset[0]},
                               {-sin(angle) * scale[0], cos(angle) * scale[1], offset[1]}};
    for (int row = 0; row < 2; row++)
        for (int column = 0; column < 3; column++) map->transform[row][column] = (float)rows[row][column];
    return true;
}

static bool claim_uv_set(size_t uv_sets[MESH_UV_SETS], size_t set, MaterialMap *map) {
    for (map->uv_set = 0; map->uv_set < MESH_UV_SETS; map->uv_set++) {
        if (uv_sets[map->uv_set] == GLTF_NONE) uv_sets[map->uv_set] = set;
        if (uv_sets[map->uv_set] == set) return true;
    }
    map->uv_set = 0;
    return false;
}

// Leaves `map` without a texture, and warns, if the image is unusable.
static bool request_image(Gltf *gltf, MapImages *images, Element image, const json_t *sampler,
                          MaterialMap *map, Scene *scene, Error *error) {
    char name[REFERENCE_MAX_PATH];
    snprintf(name, sizeof name, "images[%zu]", image.index);
    ImageRequest request = {.name = name,
                            .wrap_u = read_wrap(sampler, "wrapS"),
                            .wrap_v = read_wrap(sampler, "wrapT"),
                            .nearest =
                                json_number_value(json_object_get(sampler, "magFilter")) == GL_NEAREST};
    const char *uri = text_or_empty(image.json, "uri");
    if (uri_is_data(uri)) {
        File *file = &images->embedded[image.index];
        Error complaint;
        if (!file->bytes && !uri_decode_data(uri, file, &complaint)) {
            scene_warn(scene, "texture %s: %s", name, complaint.message);
            return true;
        }
        request.bytes = file->bytes;
        request.size = file->size;
    } else if (uri[0]) {
        uri_file_name(gltf->input, uri, name);
    } else {
        Element view;
        if (!element_require(gltf->root, "bufferViews", json_object_get(image.json, "bufferView"), &view,
                             error))
            return error_prefix(error, "%s", name);
        request.bytes = gltf->views[view.index].bytes;
        request.size = gltf->views[view.index].size;
    }
    return image_list_add(&images->list, &request, map, error);
}

static bool request_texture(Gltf *gltf, MapImages *images, Element texture, MaterialMap *map, Scene *scene,
                            Error *error) {
    const json_t *source = json_object_get(gltf_extension(texture.json, "EXT_texture_webp"), "source");
    if (!source) source = json_object_get(texture.json, "source");
    Element image, sampler;
    if (!element_find(gltf->root, "images", source, &image, error) ||
        !element_find(gltf->root, "samplers", json_object_get(texture.json, "sampler"), &sampler, error))
        return false;
    if (image.json) return request_image(gltf, images, image, sampler.json, map, scene, error);
    if (gltf_extension(texture.json, "KHR_texture_basisu"))
        scene_warn(scene, "swoop does not decode KTX2 textures; their materials show plain colours");
    else
        scene_warn(scene, "textures[%zu] has no image that swoop decodes", texture.index);
    return true;
}

bool map_read(Gltf *gltf, MapImages *images, const json_t *info, MapKind kind, Material *material,
              size_t uv_sets[MESH_UV_SETS], Scene *scene, Error *error) {
    if (!info) return true;
    if (!images->embedded) {
        size_t count = json_array_size(gltf_list(gltf, "images"));
        images->embedded = memory_zeroed(count, sizeof(File));
        if (!images->embedded) return error_out_of_memory(error);
        images->embedded_count = count;
    }
    MaterialMap *map = &material->maps[kind];
    Element texture;
    size_t set = 0;
    if (!element_require(gltf->root, "textures", json_object_get(info, "index"), &texture, error) ||
        !read_placement(info, map, &set, error))
        return false;
    if (!claim_uv_set(uv_sets, set, map))
        scene_warn(scene, "a material uses more than %d UV sets; its maps on the others are left out",
                   MESH_UV_SETS);
    else if (!request_texture(gltf, images, texture, map, scene, error))
        return error_prefix(error, "textures[%zu]", texture.index);
    if (map->texture == NO_TEXTURE) material_lose_map(material, kind);
    return true;
}

void map_images_release(MapImages *images) {
    for (size_t i = 0; i < images->embedded_count; i++) file_close(&images->embedded[i]);
    free(images->embedded);
    image_list_release(&images->list);
}
