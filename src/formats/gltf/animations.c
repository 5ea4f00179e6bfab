#include "formats/gltf/animations.h"

#include "base/memory.h"
#include "formats/gltf/accessor.h"

#include <string.h>

static bool check_times(const Keyframes *keys, Error *error) {
    for (size_t i = 0; i < keys->count; i++)
        if (!isfinite(keys->times[i]) || (i > 0 && keys->times[i] < keys->times[i - 1]))
            return error_set(error, "the time of key %zu is out of order", i);
    return keys->count > 0 || error_set(error, "there are no keys");
}

// `keys` comes with its width. Weights are stored one to an element, and the rest one value to an element.
static bool read_keys(Gltf *gltf, const json_t *sampler, RigProperty property, Keyframes *keys,
                      Error *error) {
    const char *interpolation = text_or_empty(sampler, "interpolation");
    keys->interpolation = strcmp(interpolation, "STEP") == 0          ? INTERPOLATE_STEP
                          : strcmp(interpolation, "CUBICSPLINE") == 0 ? INTERPOLATE_CUBIC
                                                                      : INTERPOLATE_LINEAR;
    keys->times = accessor_load(gltf, json_object_get(sampler, "input"), 1, &keys->count, error);
    if (!keys->times || !check_times(keys, error)) return error_prefix(error, "input");
    size_t element_width = property == RIG_WEIGHTS ? 1 : keys->width, count;
    keys->values = accessor_load(gltf, json_object_get(sampler, "output"), (int)element_width, &count, error);
    if (!keys->values) return error_prefix(error, "output");
    size_t needed =
        keys->count * (keys->interpolation == INTERPOLATE_CUBIC ? 3 : 1) * keys->width / element_width;
    return count >= needed || error_set(error, "%zu keys need %zu elements of output, but there are %zu",
                                        keys->count, needed, count);
}

static bool read_channel(Gltf *gltf, const Nodes *nodes, const json_t *animation, const json_t *json,
                         Rig *rig, Error *error) {
    static const char *const paths[] = {[RIG_TRANSLATION] = "translation",
                                        [RIG_ROTATION] = "rotation",
                                        [RIG_SCALE] = "scale",
                                        [RIG_WEIGHTS] = "weights"};
    const json_t *target = json_object_get(json, "target");
    Element element, sampler;
    if (!element_find(gltf->root, "nodes", json_object_get(target, "node"), &element, error) ||
        !element_require(animation, "samplers", json_object_get(json, "sampler"), &sampler, error))
        return false;
    size_t path = 0;
    while (path < COUNT_OF(paths) && strcmp(paths[path], text_or_empty(target, "path")) != 0) path++;
    if (!element.json || path == COUNT_OF(paths)) return true; // it is for an extension

    const Node *node = &nodes->items[element.index];
    RigChannel channel = {(RigProperty)path, node->in_rig, {.width = path == RIG_ROTATION ? 4 : 3}};
    if (path == RIG_WEIGHTS) {
        if (node->weight_count == 0) return true;
        channel.target = node->first_weight;
        channel.keys.width = node->weight_count;
    }
    if (read_keys(gltf, sampler.json, channel.property, &channel.keys, error))
        return rig_add_channel(rig, &channel, error);
    keyframes_release(&channel.keys);
    return error_prefix(error, "samplers[%zu]", sampler.index);
}

bool animations_read(Gltf *gltf, const Nodes *nodes, Rig *rig, Error *error) {
    const json_t *animations = gltf_list(gltf, "animations");
    for (size_t i = 0; i < json_array_size(animations); i++) {
        const json_t *animation = json_array_get(animations, i),
                     *channels = json_object_get(animation, "channels");
        if (!rig_add_clip(rig, text_or_empty(animation, "name"), error)) return false;
        for (size_t k = 0; k < json_array_size(channels); k++)
            if (!read_channel(gltf, nodes, animation, json_array_get(channels, k), rig, error))
                return error_prefix(error, "animations[%zu].channels[%zu]", i, k);
    }
    return true;
}
