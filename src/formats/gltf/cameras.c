#include "formats/gltf/cameras.h"

#include "base/memory.h"

typedef struct {
    size_t camera;
    uint32_t node;
} Use;

static int compare_uses(const void *a, const void *b) {
    const Use *x = a, *y = b;
    return x->camera != y->camera ? (x->camera > y->camera) - (x->camera < y->camera)
                                  : (x->node > y->node) - (x->node < y->node);
}

bool cameras_read(const Gltf *gltf, const Nodes *nodes, Rig *rig, Scene *scene, Error *error) {
    const json_t *cameras = gltf_list(gltf, "cameras");
    if (json_array_size(cameras) == 0) return true;
    Use *uses = memory_array(nodes->count, sizeof *uses);
    if (!uses) return error_out_of_memory(error);
    size_t count = 0;
    for (const Node *node = nodes->items; node < nodes->items + nodes->count; node++) {
        const json_t *index = json_object_get(node->json, "camera");
        if (node->is_shown && is_whole_number(index, 0, json_array_size(cameras) - 1))
            uses[count++] = (Use){(size_t)json_number_value(index), node->in_rig};
    }
    qsort(uses, count, sizeof *uses, compare_uses);
    bool ok = true;
    for (const Use *use = uses; ok && use < uses + count; use++) {
        const json_t *json = json_array_get(cameras, use->camera);
        double angle = json_number_value(json_object_get(json_object_get(json, "perspective"), "yfov"));
        double half_height =
            fabs(json_number_value(json_object_get(json_object_get(json, "orthographic"), "ymag")));
        if ((angle > 0 && angle < PI) || half_height > 0)
            ok = rig_attach_camera(rig, scene, use->node,
                                   (SceneCamera){.view_angle = degrees(angle), .half_height = half_height},
                                   error);
    }
    free(uses);
    return ok;
}
