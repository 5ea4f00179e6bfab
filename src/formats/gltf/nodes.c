#include "formats/gltf/nodes.h"

#include "base/memory.h"
#include "formats/gltf/accessor.h"

// glTF lists a 4 by 4 matrix column by column.
static Affine affine_from_list(const double m[16]) {
    return (Affine){{{m[0], m[4], m[8], m[12]}, {m[1], m[5], m[9], m[13]}, {m[2], m[6], m[10], m[14]}}};
}

static bool add_transform(Rig *rig, const json_t *json, uint32_t parent, Error *error) {
    double m[16] = {0}, t[3] = {0, 0, 0}, r[4] = {0, 0, 0, 1}, s[3] = {1, 1, 1};
    if (!value_reals(VALUE_AT(json, error), "matrix", m, 16) ||
        !value_reals(VALUE_AT(json, error), "translation", t, 3) ||
        !value_reals(VALUE_AT(json, error), "rotation", r, 4) ||
        !value_reals(VALUE_AT(json, error), "scale", s, 3))
        return false;
    bool has_matrix = json_object_get(json, "matrix");
    Trs parts = {{t[0], t[1], t[2]}, {r[0], r[1], r[2], r[3]}, {s[0], s[1], s[2]}};
    Affine local = has_matrix ? affine_from_list(m) : trs_to_affine(&parts);
    return rig_add_node(rig, parent, &local, has_matrix ? NULL : &parts, error);
}

static bool add_weights(Gltf *gltf, Rig *rig, Node *node, Error *error) {
    const json_t *primitives = json_object_get(node->mesh.json, "primitives");
    node->weight_count = json_array_size(json_object_get(json_array_get(primitives, 0), "targets"));
    if (node->weight_count == 0) return true;
    if (!gltf_spend(gltf, node->weight_count, sizeof(double), error)) return false;
    double *weights = rig_add_weights(rig, node->weight_count, &node->first_weight, error);
    return weights && value_reals(VALUE_AT(node->mesh.json, error), "weights", weights, node->weight_count) &&
           value_reals(VALUE_AT(node->json, error), "weights", weights, node->weight_count);
}

static bool add_node(Gltf *gltf, Rig *rig, const Nodes *nodes, Node *node, Error *error) {
    const Node *parent = node->parent == GLTF_NONE ? NULL : &nodes->items[node->parent];
    node->is_shown |= parent && parent->is_shown;
    if (!add_transform(rig, node->json, parent ? parent->in_rig : RIG_NONE, error)) return false;
    if (json_is_false(json_object_get(gltf_extension(node->json, "KHR_node_visibility"), "visible")))
        rig_hide_node(rig, node->in_rig);
    return element_find(gltf->root, "meshes", json_object_get(node->json, "mesh"), &node->mesh, error) &&
           element_find(gltf->root, "skins", json_object_get(node->json, "skin"), &node->skin, error) &&
           (!node->is_shown || add_weights(gltf, rig, node, error));
}

static bool adopt_children(const Gltf *gltf, Nodes *nodes, size_t parent, Error *error) {
    const json_t *children = json_object_get(nodes->items[parent].json, "children");
    if (children && !json_is_array(children)) return error_set(error, "children: expected a list");
    for (size_t i = 0; i < json_array_size(children); i++) {
        Element child;
        if (!element_require(gltf->root, "nodes", json_array_get(children, i), &child, error))
            return error_prefix(error, "children");
        if (nodes->items[child.index].parent != GLTF_NONE)
            return error_set(error, "its child nodes[%zu] already has a parent", child.index);
        nodes->items[child.index].parent = parent;
    }
    return true;
}

// A file without scenes shows all its nodes.
static bool choose_scene(const Gltf *gltf, Nodes *nodes, Error *error) {
    Element scene;
    if (json_array_size(gltf_list(gltf, "scenes")) == 0) {
        for (size_t i = 0; i < nodes->count; i++) nodes->items[i].is_shown = true;
        return true;
    }
    if (!element_find(gltf->root, "scenes", json_object_get(gltf->root, "scene"), &scene, error))
        return error_prefix(error, "scene");
    if (!scene.json) scene = (Element){0, json_array_get(gltf_list(gltf, "scenes"), 0)};
    const json_t *roots = json_object_get(scene.json, "nodes");
    for (size_t i = 0; i < json_array_size(roots); i++) {
        Element root;
        if (!element_require(gltf->root, "nodes", json_array_get(roots, i), &root, error))
            return error_prefix(error, "scenes[%zu]", scene.index);
        nodes->items[root.index].is_shown = true;
    }
    return true;
}

// The rig wants parents first. From each node, this climbs to one that the rig has and adds those on the way
// back, without recursion, so a tree may be of any depth.
static bool add_tree(Gltf *gltf, Rig *rig, Nodes *nodes, Error *error) {
    size_t *path = memory_array(nodes->count, sizeof *path);
    if (!path) return error_out_of_memory(error);
    bool ok = true;
    uint32_t added = 0;
    for (size_t first = 0; ok && first < nodes->count; first++) {
        size_t length = 0, at = first;
        for (; at != GLTF_NONE && nodes->items[at].in_rig == RIG_NONE && length < nodes->count;
             at = nodes->items[at].parent)
            path[length++] = at;
        if (at != GLTF_NONE && nodes->items[at].in_rig == RIG_NONE)
            ok = error_set(error, "nodes[%zu] is its own ancestor", at);
        while (ok && length > 0) {
            at = path[--length];
            nodes->items[at].in_rig = added++;
            ok =
                add_node(gltf, rig, nodes, &nodes->items[at], error) || error_prefix(error, "nodes[%zu]", at);
        }
    }
    free(path);
    return ok;
}

static bool read_joints(Gltf *gltf, const Nodes *nodes, const json_t *skin, RigJoint *joints, size_t count,
                        Error *error) {
    const json_t *index = json_object_get(skin, "inverseBindMatrices");
    size_t matrix_count = count;
    float *matrices = index ? accessor_load(gltf, index, 16, &matrix_count, error) : NULL;
    if (index && !matrices) return error_prefix(error, "inverseBindMatrices");
    bool ok = matrix_count >= count ||
              error_set(error, "has %zu joints but %zu inverseBindMatrices", count, matrix_count);
    for (size_t i = 0; ok && i < count; i++) {
        Element node;
        ok = element_require(gltf->root, "nodes", json_array_get(json_object_get(skin, "joints"), i), &node,
                             error);
        double m[16] = {[0] = 1, [5] = 1, [10] = 1};
        for (int k = 0; matrices && k < 16; k++) m[k] = matrices[16 * i + k];
        if (ok) joints[i] = (RigJoint){nodes->items[node.index].in_rig, affine_from_list(m)};
    }
    free(matrices);
    return ok;
}

static bool add_skin(Gltf *gltf, Rig *rig, const Nodes *nodes, const json_t *skin, Error *error) {
    size_t count = json_array_size(json_object_get(skin, "joints"));
    if (count == 0) return error_set(error, "has no joints");
    RigJoint *joints = gltf_allocate(gltf, count, sizeof *joints, error);
    bool ok = joints && read_joints(gltf, nodes, skin, joints, count, error) &&
              rig_add_skin(rig, joints, count, error);
    free(joints);
    return ok;
}

bool nodes_read(Gltf *gltf, Rig *rig, Nodes *nodes, Error *error) {
    const json_t *list = gltf_list(gltf, "nodes"), *skins = gltf_list(gltf, "skins");
    nodes->items = gltf_allocate(gltf, json_array_size(list), sizeof(Node), error);
    if (!nodes->items) return false;
    nodes->count = json_array_size(list);
    for (size_t i = 0; i < nodes->count; i++)
        nodes->items[i] = (Node){.json = json_array_get(list, i), .parent = GLTF_NONE, .in_rig = RIG_NONE};
    for (size_t i = 0; i < nodes->count; i++)
        if (!adopt_children(gltf, nodes, i, error)) return error_prefix(error, "nodes[%zu]", i);
    if (!choose_scene(gltf, nodes, error) || !add_tree(gltf, rig, nodes, error)) return false;
    for (size_t i = 0; i < json_array_size(skins); i++)
        if (!add_skin(gltf, rig, nodes, json_array_get(skins, i), error))
            return error_prefix(error, "skins[%zu]", i);
    return true;
}
