// Each function is given a copy that still points into Assimp's memory, and copies what it points to.
#include "formats/assimp/keep.h"

#include "base/memory.h"
#include "scene/mesh.h"

// An array that is missing, though it has a count, would crash the parent.
#define KEEP(array, count) ((array) = keep_array(sandbox, array, count, sizeof *(array)))
#define KEEP_OPTIONAL(array, count) ((array) = sandbox_keep(sandbox, array, count, sizeof *(array)))
#define KEEP_EACH(list, count, keep_contents)                                              \
    do {                                                                                   \
        (list) = keep_array(sandbox, list, count, sizeof(void *));                         \
        for (unsigned i = 0; i < (count); i++) keep_contents(sandbox, KEEP((list)[i], 1)); \
    } while (false)

static void *keep_array(Sandbox *sandbox, const void *array, size_t count, size_t size) {
    if (!array && count > 0) abort();
    return sandbox_keep(sandbox, array, count, size);
}

static void keep_bone(Sandbox *sandbox, struct aiBone *bone) {
    if (!bone->mWeights) bone->mNumWeights = 0;
    KEEP(bone->mWeights, bone->mNumWeights);
}

static void keep_target(Sandbox *sandbox, struct aiAnimMesh *target) {
    KEEP_OPTIONAL(target->mVertices, target->mNumVertices);
    KEEP_OPTIONAL(target->mNormals, target->mNumVertices);
}

static void keep_mesh(Sandbox *sandbox, struct aiMesh *mesh) {
    KEEP(mesh->mVertices, mesh->mNumVertices);
    KEEP_OPTIONAL(mesh->mNormals, mesh->mNumVertices);
    KEEP_OPTIONAL(mesh->mColors[0], mesh->mNumVertices);
    for (int set = 0; set < MESH_UV_SETS; set++) KEEP_OPTIONAL(mesh->mTextureCoords[set], mesh->mNumVertices);
    KEEP(mesh->mFaces, mesh->mNumFaces);
    for (unsigned face = 0; face < mesh->mNumFaces; face++)
        KEEP(mesh->mFaces[face].mIndices, mesh->mFaces[face].mNumIndices);
    KEEP_EACH(mesh->mBones, mesh->mNumBones, keep_bone);
    KEEP_EACH(mesh->mAnimMeshes, mesh->mNumAnimMeshes, keep_target);
}

static void keep_property(Sandbox *sandbox, struct aiMaterialProperty *property) {
    KEEP(property->mData, property->mDataLength);
}

static void keep_material(Sandbox *sandbox, struct aiMaterial *material) {
    KEEP_EACH(material->mProperties, material->mNumProperties, keep_property);
}

// Without a height it is an image file, and the width is its size.
static void keep_texture(Sandbox *sandbox, struct aiTexture *texture) {
    texture->pcData = keep_array(sandbox, texture->pcData, texture->mHeight ? 0 : texture->mWidth, 1);
}

static void keep_motion(Sandbox *sandbox, struct aiNodeAnim *motion) {
    KEEP(motion->mPositionKeys, motion->mNumPositionKeys);
    KEEP(motion->mRotationKeys, motion->mNumRotationKeys);
    KEEP(motion->mScalingKeys, motion->mNumScalingKeys);
}

static void keep_morphing(Sandbox *sandbox, struct aiMeshMorphAnim *morphing) {
    KEEP(morphing->mKeys, morphing->mNumKeys);
    for (unsigned i = 0; i < morphing->mNumKeys; i++) {
        struct aiMeshMorphKey *key = &morphing->mKeys[i];
        KEEP(key->mValues, key->mNumValuesAndWeights);
        KEEP(key->mWeights, key->mNumValuesAndWeights);
    }
}

static void keep_animation(Sandbox *sandbox, struct aiAnimation *animation) {
    KEEP_EACH(animation->mChannels, animation->mNumChannels, keep_motion);
    KEEP_EACH(animation->mMorphMeshChannels, animation->mNumMorphMeshChannels, keep_morphing);
}

static void keep_node(Sandbox *sandbox, struct aiNode *node) {
    KEEP(node->mMeshes, node->mNumMeshes);
    KEEP_EACH(node->mChildren, node->mNumChildren, keep_node);
}

// Only its numbers.
static void keep_metadata(Sandbox *sandbox, struct aiMetadata *metadata) {
    KEEP(metadata->mKeys, metadata->mNumProperties);
    KEEP(metadata->mValues, metadata->mNumProperties);
    for (unsigned i = 0; i < metadata->mNumProperties; i++) {
        struct aiMetadataEntry *entry = &metadata->mValues[i];
        size_t size = entry->mType == AI_DOUBLE                              ? 8
                      : entry->mType == AI_FLOAT || entry->mType == AI_INT32 ? 4
                                                                             : 0;
        entry->mData = keep_array(sandbox, entry->mData, size, 1);
    }
}

struct aiScene *keep_scene(Sandbox *sandbox, const struct aiScene *scene) {
    struct aiScene *copy = sandbox_keep(sandbox, scene, 1, sizeof *scene);
    KEEP_EACH(copy->mMeshes, copy->mNumMeshes, keep_mesh);
    KEEP_EACH(copy->mMaterials, copy->mNumMaterials, keep_material);
    KEEP_EACH(copy->mTextures, copy->mNumTextures, keep_texture);
    KEEP_EACH(copy->mAnimations, copy->mNumAnimations, keep_animation);
    if (copy->mRootNode) keep_node(sandbox, KEEP(copy->mRootNode, 1));
    if (copy->mMetaData) keep_metadata(sandbox, KEEP(copy->mMetaData, 1));
    return copy;
}
