// Three passes: list the primitives that are needed, read them in parallel, and place them. Nodes share a
// rigid mesh, but each has its own copy of one that deforms.
#include "formats/gltf/geometry.h"

#include "base/memory.h"
#include "formats/common/tasks.h"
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
} Piece;

// What one node shows.
typedef struct {
    size_t first_piece, piece_count, copy_count;
} Showing;

typedef struct {
    Gltf *gltf;
    Materials *materials;
    Scene *scene;
    Piece *pieces;
    size_t piece_count, piece_capacity;
    Showing *showings;    // for each node
    size_t *rigid_pieces; // for each mesh, the first plus one; 0 until it is listed
} Geometry;

static bool deforms(const Node *node) { return node->skin.json || node->weight_count > 0; }

static bool list_piece(Geometry *geometry, const Node *node, const json_t *json, size_t index, Error *error) {
    size_t target_count = json_array_size(json_object_get(json, "targets"));
    if (target_count > node->weight_count)
        return error_set(error, "has %zu morph targets, but the first has %zu", target_count,
                         node->weight_count);
    const MaterialUse *material = materials_use(geometry->gltf, geometry->materials,
                                                json_object_get(json, "material"), geometry->scene, error);
    if (!material || !gltf_spend(geometry->gltf, 1, sizeof(Piece) + sizeof(Mesh), error)) return false;
    if (!ARRAY_RESERVE(geometry->pieces, geometry->piece_capacity, geometry->piece_count + 1))
        return error_out_of_memory(error);
    Piece *piece = &geometry->pieces[geometry->piece_count++];
    *piece = (Piece){
        .def = {.json = json, .joint_count = json_array_size(json_object_get(node->skin.json, "joints"))},
        .mesh_index = node->mesh.index,
        .primitive_index = index,
        .mesh.material = material->index};
    memcpy(piece->def.uv_sets, material->uv_sets, sizeof piece->def.uv_sets);
    return true;
}

static bool list_pieces(Geometry *geometry, const Node *node, Showing *showing, Error *error) {
    size_t *rigid = deforms(node) ? NULL : &geometry->rigid_pieces[node->mesh.index];
    showing->first_piece = rigid && *rigid ? *rigid - 1 : geometry->piece_count;
    if (rigid && *rigid) return true;
    if (rigid) *rigid = showing->first_piece + 1;
    const json_t *primitives = json_object_get(node->mesh.json, "primitives");
    if (!json_is_array(primitives))
        return error_set(error, "meshes[%zu]: has no primitives", node->mesh.index);
    for (size_t i = 0; i < showing->piece_count; i++)
        if (!list_piece(geometry, node, json_array_get(primitives, i), i, error))
            return error_prefix(error, "meshes[%zu].primitives[%zu]", node->mesh.index, i);
    return true;
}

static bool list_all(Geometry *geometry, const Nodes *nodes, Error *error) {
    double instance_count = 0;
    for (size_t i = 0; i < nodes->count; i++) {
        const Node *node = &nodes->items[i];
        Showing *showing = &geometry->showings[i];
        if (!node->is_shown || !node->mesh.json) continue;
        showing->piece_count = json_array_size(json_object_get(node->mesh.json, "primitives"));
        if (!copies_count(geometry->gltf, node->json, &showing->copy_count, error))
            return error_prefix(error, "nodes[%zu]", i);
        instance_count += (double)showing->piece_count * (double)showing->copy_count;
        if (instance_count > SCENE_MAX_INSTANCES)
            return error_set(error, "nodes[%zu]: more than %d placed meshes", i, SCENE_MAX_INSTANCES);
        if (!list_pieces(geometry, node, showing, error)) return false;
    }
    return true;
}

static bool read_piece(void *context, size_t index, Error *error) {
    Geometry *geometry = context;
    Piece *piece = &geometry->pieces[index];
    if (!primitive_read(geometry->gltf, &piece->def, &piece->mesh, &piece->deformation, error))
        return error_prefix(error, "meshes[%zu].primitives[%zu]", piece->mesh_index, piece->primitive_index);
    piece->mesh.bounds = mesh_measure_bounds(&piece->mesh, NULL, NULL);
    progress_advance(geometry->gltf->source->def->progress, 1);
    return true;
}

static bool read_all(Geometry *geometry, Error *error) {
    const Source *source = geometry->gltf->source;
    progress_begin(source->def->progress, "reading", geometry->piece_count);
    if (!tasks_run(source, geometry->piece_count, read_piece, geometry, error)) return false;
    for (size_t i = 0; i < geometry->piece_count; i++) {
        Piece *piece = &geometry->pieces[i];
        piece->in_scene = piece->mesh.primitive_count ? (uint32_t)geometry->scene->mesh_count : RIG_NONE;
        if (piece->in_scene != RIG_NONE && !scene_add_mesh(geometry->scene, &piece->mesh, NULL, error))
            return false;
    }
    return true;
}

static bool place_piece(Scene *scene, Rig *rig, const Node *node, Piece *piece, const Affine *copy,
                        Error *error) {
    if (piece->in_scene == RIG_NONE) return true;
    uint32_t part = (uint32_t)scene->part_count - 1;
    if (!piece->deformation.influences && !piece->deformation.targets)
        return rig_attach(rig, scene, node->in_rig, &(Instance){*copy, piece->in_scene, part, false}, error);
    RigDeformer deformer = {.mesh = piece->in_scene,
                            .skin = piece->deformation.influences ? (uint32_t)node->skin.index : RIG_NONE,
                            .first_weight = node->first_weight,
                            .deformation = piece->deformation};
    piece->deformation = (Deformation){0};
    return rig_attach_deformed(rig, scene, node->in_rig, part, &deformer, error);
}

static bool place_node(Geometry *geometry, Rig *rig, const Node *node, Showing showing, Error *error) {
    Affine *copies = copies_read(geometry->gltf, node->json, showing.copy_count, error);
    if (!copies) return false;
    // Copies share one mesh, which therefore stays at rest.
    if (property_extension(node->json, "EXT_mesh_gpu_instancing") && deforms(node)) {
        scene_warn(geometry->scene, "instanced meshes are drawn without their skins and morph targets");
        for (size_t i = 0; i < showing.piece_count; i++)
            deformation_release(&geometry->pieces[showing.first_piece + i].deformation);
    }
    const char *name = property_text(node->json, "name");
    bool ok = scene_add_part(geometry->scene, name[0] ? name : property_text(node->mesh.json, "name"), error);
    for (size_t copy = 0; ok && copy < showing.copy_count; copy++)
        for (size_t i = 0; ok && i < showing.piece_count; i++)
            ok = place_piece(geometry->scene, rig, node, &geometry->pieces[showing.first_piece + i],
                             &copies[copy], error);
    free(copies);
    return ok;
}

bool geometry_read(Gltf *gltf, const Nodes *nodes, Materials *materials, Rig *rig, Scene *scene,
                   Error *error) {
    Geometry geometry = {.gltf = gltf,
                         .materials = materials,
                         .scene = scene,
                         .showings = memory_zeroed(nodes->count, sizeof(Showing)),
                         .rigid_pieces =
                             memory_zeroed(json_array_size(gltf_list(gltf, "meshes")), sizeof(size_t))};
    bool ok = geometry.showings && geometry.rigid_pieces;
    if (!ok) error_out_of_memory(error);
    ok = ok && list_all(&geometry, nodes, error) && read_all(&geometry, error);
    for (size_t i = 0; ok && i < nodes->count; i++)
        if (geometry.showings[i].piece_count > 0)
            ok = place_node(&geometry, rig, &nodes->items[i], geometry.showings[i], error) ||
                 error_prefix(error, "nodes[%zu]", i);
    for (size_t i = 0; i < geometry.piece_count; i++) {
        mesh_release(&geometry.pieces[i].mesh);
        deformation_release(&geometry.pieces[i].deformation);
    }
    free(geometry.pieces);
    free(geometry.showings);
    free(geometry.rigid_pieces);
    return ok;
}
