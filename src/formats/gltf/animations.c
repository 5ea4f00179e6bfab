#include "formats/gltf/animations.h"

#include "base/memory.h"
#include "formats/common/number.h"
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

// Takes "/NUMBER" of a JSON pointer, if the number is below `count`.
static bool take_index(Text *pointer, size_t count, size_t *index) {
    if (text_peek(pointer) != '/') return false;
    uint64_t number = 0;
    const char *start = pointer->at + 1;
    pointer->at = number_digits(start, pointer->end, &number);
    *index = number;
    return pointer->at > start && pointer->at - start < 10 && number < count;
}

static bool take_name(Text *pointer, const char *name) {
    size_t length = strlen(name);
    if (text_length(*pointer) <= length || *pointer->at != '/' || memcmp(pointer->at + 1, name, length) != 0)
        return false;
    pointer->at += 1 + length;
    return true;
}

static const char *const paths[] = {[RIG_TRANSLATION] = "translation",
                                    [RIG_ROTATION] = "rotation",
                                    [RIG_SCALE] = "scale",
                                    [RIG_VISIBILITY] = "extensions/KHR_node_visibility/visible",
                                    [RIG_WEIGHTS] = "weights"};

static RigChannel channel_for(const Node *node, RigProperty property) {
    return property == RIG_WEIGHTS
               ? (RigChannel){property, node->first_weight, {.width = node->weight_count}}
               : (RigChannel){property, node->in_rig, {.width = rig_property_width(property)}};
}

// KHR_animation_pointer. Returns false for what is not a node's, such as a material's colour.
static bool follow_pointer(const Nodes *nodes, Text pointer, RigChannel *channel) {
    size_t index, path = 0;
    if (!take_name(&pointer, "nodes") || !take_index(&pointer, nodes->count, &index)) return false;
    while (path < COUNT_OF(paths) && !take_name(&pointer, paths[path])) path++;
    if (path == COUNT_OF(paths)) return false;
    *channel = channel_for(&nodes->items[index], (RigProperty)path);
    if (path == RIG_WEIGHTS && take_index(&pointer, channel->keys.width, &index)) {
        channel->target += index;
        channel->keys.width = 1;
    }
    return text_is_empty(pointer);
}

// Leaves the channel without width if there is nothing for it to move.
static bool find_target(const Gltf *gltf, const Nodes *nodes, const json_t *target, RigChannel *channel,
                        Scene *scene, Error *error) {
    Element node;
    if (!element_find(gltf->root, "nodes", json_object_get(target, "node"), &node, error)) return false;
    for (size_t path = 0; node.json && path < COUNT_OF(paths); path++)
        if (strcmp(paths[path], text_or_empty(target, "path")) == 0)
            *channel = channel_for(&nodes->items[node.index], (RigProperty)path);
    const char *pointer = text_or_empty(gltf_extension(target, "KHR_animation_pointer"), "pointer");
    if (!pointer[0] || follow_pointer(nodes, text_from_string(pointer), channel)) return true;
    *channel = (RigChannel){0};
    scene_warn(scene, "only nodes are animated; materials, cameras and lights stay as they are");
    return true;
}

static bool read_channel(Gltf *gltf, const Nodes *nodes, const json_t *animation, const json_t *json,
                         Rig *rig, Scene *scene, Error *error) {
    Element sampler;
    RigChannel channel = {0};
    if (!find_target(gltf, nodes, json_object_get(json, "target"), &channel, scene, error) ||
        !element_require(animation, "samplers", json_object_get(json, "sampler"), &sampler, error))
        return false;
    if (channel.keys.width == 0) return true;
    if (read_keys(gltf, sampler.json, channel.property, &channel.keys, error))
        return rig_add_channel(rig, &channel, error);
    keyframes_release(&channel.keys);
    return error_prefix(error, "samplers[%zu]", sampler.index);
}

bool animations_read(Gltf *gltf, const Nodes *nodes, Rig *rig, Scene *scene, Error *error) {
    const json_t *animations = gltf_list(gltf, "animations");
    for (size_t i = 0; i < json_array_size(animations); i++) {
        const json_t *animation = json_array_get(animations, i),
                     *channels = json_object_get(animation, "channels");
        if (!rig_add_clip(rig, text_or_empty(animation, "name"), error)) return false;
        for (size_t k = 0; k < json_array_size(channels); k++)
            if (!read_channel(gltf, nodes, animation, json_array_get(channels, k), rig, scene, error))
                return error_prefix(error, "animations[%zu].channels[%zu]", i, k);
    }
    return true;
}
