#include "formats/gltf/copies.h"

#include "base/memory.h"
#include "formats/gltf/accessor.h"
#include "scene/trs.h"

enum { TRANSLATION, ROTATION, SCALE, ATTRIBUTE_COUNT };
static const char *const names[ATTRIBUTE_COUNT] = {"TRANSLATION", "ROTATION", "SCALE"};

static const json_t *attribute(const json_t *node, int which) {
    return json_object_get(json_object_get(gltf_extension(node, "EXT_mesh_gpu_instancing"), "attributes"),
                           names[which]);
}

bool copies_count(const Gltf *gltf, const json_t *node, size_t *count, Error *error) {
    *count = 1;
    for (int which = 0; which < ATTRIBUTE_COUNT; which++) {
        Element accessor;
        if (!element_find(gltf->root, "accessors", attribute(node, which), &accessor, error) ||
            !value_size(VALUE_AT(accessor.json, error), "count", count))
            return error_prefix(error, "%s", names[which]);
    }
    return true;
}

Affine *copies_read(Gltf *gltf, const json_t *node, size_t count, Error *error) {
    float *values[ATTRIBUTE_COUNT] = {0};
    bool ok = true;
    for (int which = 0; ok && which < ATTRIBUTE_COUNT; which++) {
        if (!attribute(node, which)) continue;
        size_t found;
        values[which] = accessor_load(gltf, attribute(node, which), which == ROTATION ? 4 : 3, &found, error);
        ok = values[which] &&
             (found == count || error_set(error, "expected %zu elements, found %zu", count, found));
        if (!ok) error_prefix(error, "%s", names[which]);
    }
    Affine *transforms = ok ? memory_array(count, sizeof *transforms) : NULL;
    if (ok && !transforms) error_out_of_memory(error);
    for (size_t i = 0; transforms && i < count; i++) {
        Trs trs = trs_identity();
        if (values[TRANSLATION]) trs.translation = vec3_from_floats(values[TRANSLATION] + 3 * i);
        if (values[SCALE]) trs.scale = vec3_from_floats(values[SCALE] + 3 * i);
        const float *q = values[ROTATION] ? values[ROTATION] + 4 * i : NULL;
        if (q) trs.rotation = (Quaternion){q[0], q[1], q[2], q[3]};
        transforms[i] = trs_to_affine(&trs);
    }
    for (int which = 0; which < ATTRIBUTE_COUNT; which++) free(values[which]);
    return transforms;
}
