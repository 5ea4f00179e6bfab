// Three passes: list the primitives that are needed, read them in parallel, and place them. Nodes share a
// rigid mesh, but each has its own copy of one that deforms.
#include "formats/gltf/geometry.h"

#include "base/memory.h"
#include "formats/gltf/copies.h"
#include "formats/gltf/primitive.h"
#include "scene/mesh_bounds.h"

#include <string.h>

typedef struct {
    PrimitiveDef def;
    size_t mesh_index, primitive_index; // in the file
    Mesh mesh;
    Deformation deformation;
    uint32_t in_scene; // RIG_NONE if it is empty
} Primitive;

// What one node shows.
typedef struct {
    size_t first_primitive, primitive_count, copy_count;
} Showing;

typedef struct {
    Gltf *gltf;
    Materials *materials;
    Scene *scene;
    Primitive *primitives;
    size_t primitive_count, primitive_capacity;
    Showing *showings;        // for each node
    size_t *rigid_primitives; // for each mesh, the first plus one; 0 until it is listed
} Geometry;

static bool deforms(const Node *node) { return node->skin.json || node->weight_count > 0; }

static bool list_primitive(Geometry *geometry, const Node *node, const json_t *json, size_t index,
                           Error *error) {
    size_t target_count = json_array_size(json_object_get(json, "targets"));
    if (target_count > node->weight_count)
        return error_set(error, "has %zu morph targets, but the first has %zu", target_count,
                         node->weight_count);
    const MaterialUse *material = materials_use(geometry->gltf, geometry->materials,
                                                json_object_get(json, "material"), geometry->scene, error);
    if (!material || !gltf_spend(geometry->gltf, 1, sizeof(Primitive) + sizeof(Mesh), error)) return false;
    if (!ARRAY_RESERVE(geometry->primitives, geometry->primitive_capacity, geometry->primitive_count + 1))
        return error_out_of_memory(error);
    Primitive *primitive = &geometry->primitives[geometry->primitive_count++];
    *primitive = (Primitive){
        .def = {.json = json, .joint_count = json_array_size(json_object_get(node->skin.json, "joints"))},
        .mesh_index = node->mesh.index,
        .primitive_index = index,
        .mesh.material = material->index};
    memcpy(primitive->def.uv_sets, material->uv_sets, sizeof primitive->def.uv_sets);
    return true;
}

static bool list_primitives(Geometry *geometry, const Node *node, Showing *showing, Error *error) {
    size_t *rigid = deforms(node) ? NULL : &geometry->rigid_primitives[node->mesh.index];
    showing->first_primitive = rigid && *rigid ? *rigid - 1 : geometry->primitive_count;
    if (rigid && *rigid) return true;
    if (rigid) *rigid = showing->first_primitive + 1;
    const json_t *primitives = json_object_get(node->mesh.json, "primitives");
    if (!json_is_array(primitives))
        return error_set(error, "meshes[%zu]: has no primitives", node->mesh.index);
    for (size_t i = 0; i < showing->primitive_count; i++)
        if (!list_primitive(geometry, node, json_array_get(primitives, i), i, error))
            return error_prefix(error, "meshes[%zu].primitives[%zu]", node->mesh.index, i);
    return true;
}

static bool list_all(Geometry *geometry, const Nodes *nodes, Error *error) {
    double instance_count = 0;
    for (size_t i = 0; i < nodes->count; i++) {
        const Node *node = &nodes->items[i];
        Showing *showing = &geometry->showings[i];
        if (!node->is_shown || !node->mesh.json) continue;
        showing->primitive_count = json_array_size(json_object_get(node->mesh.json, "primitives"));
        if (!copies_count(geometry->gltf, node->json, &showing->copy_count, error))
            return error_prefix(error, "nodes[%zu]", i);
        instance_count += (double)showing->primitive_count * (double)showing->copy_count;
        if (instance_count > SCENE_MAX_INSTANCES)
            return error_set(error, "nodes[%zu]: more than %d placed meshes", i, SCENE_MAX_INSTANCES);
        if (!list_primitives(geometry, node, showing, error)) return false;
    }
    return true;
}

static bool read_primitive(void *context, size_t index, int worker, Error *error) {
    (void)worker;
    Geometry *geometry = context;
    Primitive *primitive = &geometry->primitives[index];
    if (!primitive_read(geometry->gltf, &primitive->def, &primitive->mesh, &primitive->deformation, error))
        return error_prefix(error, "meshes[%zu].primitives[%zu]", primitive->mesh_index,
                            primitive->primitive_index);
    primitive->mesh.bounds = mesh_measure_bounds(&primitive->mesh, NULL, NULL);
    progress_advance(geometry->gltf->input->def->progress, 1);
    return true;
}

static bool read_all(Geometry *geometry, Error *error) {
    const InputFile *input = geometry->gltf->input;
    progress_begin(input->def->progress, "reading", geometry->primitive_count);
    if (!input_run_tasks(input, geometry->primitive_count, read_primitive, geometry, error)) return false;
    for (size_t i = 0; i < geometry->primitive_count; i++) {
        Primitive *primitive = &geometry->primitives[i];
        primitive->in_scene =
            primitive->mesh.primitive_count ? (uint32_t)geometry->scene->mesh_count : RIG_NONE;
        if (primitive->in_scene != RIG_NONE &&
            !scene_add_mesh(geometry->scene, &primitive->mesh, NULL, error))
            return false;
    }
    return true;
}

static bool place_primitive(Scene *scene, Rig *rig, const Node *node, Primitive *primitive,
                            const Affine *copy, Error *error) {
    if (primitive->in_scene == RIG_NONE) return true;
    uint32_t part = (uint32_t)scene->part_count - 1;
    if (!primitive->deformation.influences && !primitive->deformation.targets)
        return rig_attach(rig, scene, node->in_rig,
                          &(Instance){.transform = *copy, .mesh = primitive->in_scene, .part = part}, error);
    RigDeformer deformer = {.mesh = primitive->in_scene,
                            .skin = primitive->deformation.influences ? (uint32_t)node->skin.index : RIG_NONE,
                            .first_weight = node->first_weight,
                            .deformation = primitive->deformation};
    primitive->deformation = (Deformation){0};
    return rig_attach_deformed(rig, scene, node->in_rig, part, &deformer, error);
}

static bool place_node(Geometry *geometry, Rig *rig, const Nodes *nodes, const Node *node, Showing showing,
                       Error *error) {
    Affine *copies = copies_read(geometry->gltf, node->json, showing.copy_count, error);
    if (!copies) return false;
    // Copies share one mesh, which therefore stays at rest.
    if (gltf_extension(node->json, "EXT_mesh_gpu_instancing") && deforms(node)) {
        scene_warn(geometry->scene, "instanced meshes are drawn without their skins and morph targets");
        for (size_t i = 0; i < showing.primitive_count; i++)
            deformation_release(&geometry->primitives[showing.first_primitive + i].deformation);
    }
    const char *name = text_or_empty(node->json, "name");
    bool ok = scene_add_part(geometry->scene, name[0] ? name : text_or_empty(node->mesh.json, "name"), error);
    Scene *scene = geometry->scene;
    for (size_t at = node->parent, depth = 0; ok && at != GLTF_NONE && depth < PART_MAX_DEPTH;
         at = nodes->items[at].parent, depth++)
        ok = part_enclose(&scene->parts[scene->part_count - 1], text_or_empty(nodes->items[at].json, "name"),
                          error);
    for (size_t copy = 0; ok && copy < showing.copy_count; copy++)
        for (size_t i = 0; ok && i < showing.primitive_count; i++)
            ok = place_primitive(geometry->scene, rig, node,
                                 &geometry->primitives[showing.first_primitive + i], &copies[copy], error);
    free(copies);
    return ok;
}

bool geometry_read(Gltf *gltf, const Nodes *nodes, Materials *materials, Rig *rig, Scene *scene,
                   Error *error) {
    Geometry geometry = {.gltf = gltf,
                         .materials = materials,
                         .scene = scene,
                         .showings = memory_zeroed(nodes->count, sizeof(Showing)),
                         .rigid_primitives =
                             memory_zeroed(json_array_size(gltf_list(gltf, "meshes")), sizeof(size_t))};
    bool ok = geometry.showings && geometry.rigid_primitives;
    if (!ok) error_out_of_memory(error);
    ok = ok && list_all(&geometry, nodes, error) && read_all(&geometry, error);
    for (size_t i = 0; ok && i < nodes->count; i++)
        if (geometry.showings[i].primitive_count > 0)
            ok = place_node(&geometry, rig, nodes, &nodes->items[i], geometry.showings[i], error) ||
                 error_prefix(error, "nodes[%zu]", i);
    for (size_t i = 0; i < geometry.primitive_count; i++) {
        mesh_release(&geometry.primitives[i].mesh);
        deformation_release(&geometry.primitives[i].deformation);
    }
    free(geometry.primitives);
    free(geometry.showings);
    free(geometry.rigid_primitives);
    return ok;
}
