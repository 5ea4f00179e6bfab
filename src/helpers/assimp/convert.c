#include "helpers/assimp/convert.h"

#include "base/memory.h"
#include "helpers/assimp/materials.h"
#include "helpers/assimp/shape.h"
#include "helpers/assimp/tree.h"

// The scene's meshes that came of one of Assimp's.
typedef struct {
    uint32_t first, count;
} MeshRun;

typedef struct {
    const struct aiScene *imported;
    Scene *scene;
    Rig *rig;
    Tree tree;
    MeshRun *rigid; // for each of Assimp's meshes, once a node has shown it; those that deform are not shared
    uint32_t skin_count;
    Error *error;
} Conversion;

// A bone that names no node leaves its vertices with the mesh's own.
static bool add_skin(Conversion *conversion, const struct aiMesh *from, uint32_t node, uint32_t *skin) {
    RigJoint *joints = memory_array(from->mNumBones, sizeof *joints);
    if (!joints) return error_out_of_memory(conversion->error);
    for (unsigned i = 0; i < from->mNumBones; i++) {
        uint32_t bone = tree_find(&conversion->tree, from->mBones[i]->mName.data);
        joints[i] = bone == RIG_NONE ? (RigJoint){node, affine_identity()}
                                     : (RigJoint){bone, affine_from_assimp(&from->mBones[i]->mOffsetMatrix)};
    }
    *skin = conversion->skin_count++;
    bool ok = rig_add_skin(conversion->rig, joints, from->mNumBones, conversion->error);
    free(joints);
    return ok;
}

static bool attach_rigid(const Conversion *conversion, uint32_t node, uint32_t mesh) {
    Instance instance = {
        .transform = affine_identity(), .mesh = mesh, .part = (uint32_t)conversion->scene->part_count - 1};
    return rig_attach(conversion->rig, conversion->scene, node, &instance, conversion->error);
}

static bool add_shape(Conversion *conversion, const struct aiMesh *from, PrimitiveKind kind, uint32_t node) {
    Scene *scene = conversion->scene;
    Error *error = conversion->error;
    unsigned material_count = conversion->imported->mNumMaterials;
    Mesh mesh = {.material = from->mMaterialIndex < material_count ? from->mMaterialIndex : material_count};
    RigDeformer deformer = {.mesh = (uint32_t)scene->mesh_count,
                            .skin = RIG_NONE,
                            .first_weight = conversion->tree.nodes[node].first_weight};
    Deformation *deformation = &deformer.deformation;
    bool ok = shape_read(from, kind, &scene->materials[mesh.material], &mesh, deformation, error);
    if (ok && mesh.primitive_count > 0) {
        ok = scene_add_mesh(scene, &mesh, NULL, error) &&
             (!deformation->influences || add_skin(conversion, from, node, &deformer.skin));
        if (ok && (deformation->influences || deformation->targets))
            ok = rig_attach_deformed(conversion->rig, scene, node, (uint32_t)scene->part_count - 1, &deformer,
                                     error);
        else if (ok)
            ok = attach_rigid(conversion, node, deformer.mesh);
    }
    mesh_release(&mesh);
    deformation_release(deformation);
    return ok || error_prefix(error, "mesh '%.100s'", from->mName.data);
}

static bool show_mesh(Conversion *conversion, uint32_t node, unsigned index) {
    MeshRun *run = &conversion->rigid[index];
    for (uint32_t i = 0; i < run->count; i++)
        if (!attach_rigid(conversion, node, run->first + i)) return false;
    if (run->count > 0) return true;
    const struct aiMesh *from = conversion->imported->mMeshes[index];
    uint32_t first = (uint32_t)conversion->scene->mesh_count;
    for (PrimitiveKind kind = PRIMITIVE_POINTS; kind <= PRIMITIVE_TRIANGLES; kind++)
        if (!add_shape(conversion, from, kind, node)) return false;
    if (from->mNumBones == 0 && from->mNumAnimMeshes == 0)
        *run = (MeshRun){first, (uint32_t)conversion->scene->mesh_count - first};
    return true;
}

static bool show_meshes(Conversion *conversion) {
    conversion->rigid = memory_zeroed(conversion->imported->mNumMeshes, sizeof(MeshRun));
    if (!conversion->rigid) return error_out_of_memory(conversion->error);
    for (uint32_t i = 0; i < conversion->tree.count; i++) {
        const struct aiNode *node = conversion->tree.nodes[i].node;
        if (node->mNumMeshes == 0) continue;
        if (!scene_add_part(conversion->scene, node->mName.data, conversion->error)) return false;
        // The root, and the nodes that hold an FBX file's pivots, are Assimp's own.
        Part *part = &conversion->scene->parts[conversion->scene->part_count - 1];
        const struct aiNode *outer = node->mParent;
        for (int depth = 0; outer && outer->mParent && depth < PART_MAX_DEPTH;
             outer = outer->mParent, depth++)
            if (!strstr(outer->mName.data, "$AssimpFbx$") &&
                !part_enclose(part, outer->mName.data, conversion->error))
                return false;
        for (unsigned k = 0; k < node->mNumMeshes; k++)
            if (!show_mesh(conversion, i, node->mMeshes[k])) return false;
    }
    return true;
}

bool convert_scene(const struct aiScene *imported, const Affine *root, SceneReply *reply, Error *error) {
    Conversion conversion = {.imported = imported, .scene = reply->scene, .rig = reply->rig, .error = error};
    bool ok = tree_read(imported, root, reply->rig, &conversion.tree, error) &&
              tree_animate(&conversion.tree, imported, reply->rig, error) &&
              materials_read(imported, &reply->images, reply->scene, error) && show_meshes(&conversion);
    free(conversion.rigid);
    tree_release(&conversion.tree);
    return ok;
}
