#include "helpers/assimp/tree.h"

#include "base/memory.h"

#include <string.h>

Affine affine_from_assimp(const struct aiMatrix4x4 *m) {
    return (Affine){
        {{m->a1, m->a2, m->a3, m->a4}, {m->b1, m->b2, m->b3, m->b4}, {m->c1, m->c2, m->c3, m->c4}}};
}

double metadata_number(const struct aiMetadata *metadata, const char *key, double otherwise) {
    for (unsigned i = 0; metadata && i < metadata->mNumProperties; i++) {
        const struct aiMetadataEntry *entry = &metadata->mValues[i];
        if (strcmp(metadata->mKeys[i].data, key) != 0 || !entry->mData) continue;
        if (entry->mType == AI_BOOL) return *(const bool *)entry->mData;
        if (entry->mType == AI_INT32) return *(const int32_t *)entry->mData;
        if (entry->mType == AI_FLOAT) return *(const float *)entry->mData;
        if (entry->mType == AI_DOUBLE) return *(const double *)entry->mData;
    }
    return otherwise;
}

static bool add_node(const struct aiScene *imported, const struct aiNode *node, uint32_t parent,
                     const Affine *local, Rig *rig, Tree *tree, Error *error) {
    if (!ARRAY_RESERVE(tree->nodes, tree->capacity, tree->count + 1)) return error_out_of_memory(error);
    TreeNode *added = &tree->nodes[tree->count++];
    *added = (TreeNode){.node = node};
    for (unsigned i = 0; i < node->mNumMeshes; i++) {
        if (node->mMeshes[i] >= imported->mNumMeshes)
            return error_set(error, "node '%.100s' refers to mesh %u, which is missing", node->mName.data,
                             node->mMeshes[i]);
        size_t targets = imported->mMeshes[node->mMeshes[i]]->mNumAnimMeshes;
        if (targets > added->weight_count) added->weight_count = targets;
    }
    // The weights stay 0 at rest: Assimp gives every target of an FBX file a weight of 1.
    if (!rig_add_weights(rig, added->weight_count, &added->first_weight, error) ||
        !rig_add_node(rig, parent, local, NULL, error))
        return false;
    // Assimp passes on the properties of an FBX node that it does not understand.
    if (metadata_number(node->mMetaData, "Visibility", 1) == 0 ||
        metadata_number(node->mMetaData, "Show", 1) == 0)
        rig_hide_node(rig, (uint32_t)tree->count - 1);
    return true;
}

static int compare_names(const void *a, const void *b) {
    return strcmp(((const TreeName *)a)->name, ((const TreeName *)b)->name);
}

bool tree_read(const struct aiScene *imported, const Affine *root, Rig *rig, Tree *tree, Error *error) {
    if (!add_node(imported, imported->mRootNode, RIG_NONE, root, rig, tree, error)) return false;
    for (uint32_t parent = 0; parent < tree->count; parent++) {
        const struct aiNode *node = tree->nodes[parent].node;
        for (unsigned i = 0; i < node->mNumChildren; i++) {
            Affine local = affine_from_assimp(&node->mChildren[i]->mTransformation);
            if (!add_node(imported, node->mChildren[i], parent, &local, rig, tree, error)) return false;
        }
    }
    tree->names = memory_array(tree->count, sizeof *tree->names);
    if (!tree->names) return error_out_of_memory(error);
    for (uint32_t i = 0; i < tree->count; i++)
        tree->names[i] = (TreeName){tree->nodes[i].node->mName.data, i};
    qsort(tree->names, tree->count, sizeof *tree->names, compare_names);
    return true;
}

void tree_release(Tree *tree) {
    free(tree->nodes);
    free(tree->names);
}

uint32_t tree_find(const Tree *tree, const char *name) {
    const TreeName *found =
        bsearch(&(TreeName){.name = name}, tree->names, tree->count, sizeof *found, compare_names);
    return found ? found->node : RIG_NONE;
}

// A channel being filled, key by key.
typedef struct {
    RigChannel channel;
    double ticks_per_second;
} Track;

static bool track_begin(Track *track, RigProperty property, size_t target, size_t capacity, Error *error) {
    size_t width = property == RIG_WEIGHTS ? 1 : property == RIG_ROTATION ? 4 : 3;
    Keyframes keys = {INTERPOLATE_LINEAR, 0, width, memory_array(capacity, sizeof(float)),
                      memory_array(capacity, width * sizeof(float))};
    track->channel = (RigChannel){property, target, keys};
    if (keys.times && keys.values) return true;
    keyframes_release(&keys);
    error_out_of_memory(error);
    return false;
}

static void track_add(Track *track, double ticks, const double *value) {
    Keyframes *keys = &track->channel.keys;
    float seconds = (float)(ticks / track->ticks_per_second);
    if (!isfinite(seconds) || (keys->count > 0 && seconds < keys->times[keys->count - 1])) return;
    for (size_t i = 0; i < keys->width; i++) keys->values[keys->count * keys->width + i] = (float)value[i];
    keys->times[keys->count++] = seconds;
}

static bool track_end(Track *track, Rig *rig, Error *error) {
    if (track->channel.keys.count > 0) return rig_add_channel(rig, &track->channel, error);
    keyframes_release(&track->channel.keys);
    return true;
}

static bool add_vectors(Track *track, RigProperty property, uint32_t node, const struct aiVectorKey *keys,
                        size_t count, Rig *rig, Error *error) {
    if (!track_begin(track, property, node, count, error)) return false;
    for (const struct aiVectorKey *key = keys; count--; key++)
        track_add(track, key->mTime, (double[4]){key->mValue.x, key->mValue.y, key->mValue.z});
    return track_end(track, rig, error);
}

static bool add_motion(Track *track, const Tree *tree, const struct aiNodeAnim *motion, Rig *rig,
                       Error *error) {
    uint32_t node = tree_find(tree, motion->mNodeName.data);
    if (node == RIG_NONE) return true;
    if (!add_vectors(track, RIG_TRANSLATION, node, motion->mPositionKeys, motion->mNumPositionKeys, rig,
                     error) ||
        !add_vectors(track, RIG_SCALE, node, motion->mScalingKeys, motion->mNumScalingKeys, rig, error) ||
        !track_begin(track, RIG_ROTATION, node, motion->mNumRotationKeys, error))
        return false;
    for (unsigned i = 0; i < motion->mNumRotationKeys; i++) {
        const struct aiQuatKey *key = &motion->mRotationKeys[i];
        track_add(track, key->mTime, (double[4]){key->mValue.x, key->mValue.y, key->mValue.z, key->mValue.w});
    }
    return track_end(track, rig, error);
}

// A key lists only the targets that have a key at that time, so each target gets a channel of its own.
static bool add_morphing(Track *track, const Tree *tree, const struct aiMeshMorphAnim *morphing, Rig *rig,
                         Error *error) {
    struct aiString name = morphing->mName;
    char *mesh_number = strrchr(name.data, '*'); // as FBX files have after the node's name
    if (mesh_number && tree_find(tree, name.data) == RIG_NONE) *mesh_number = '\0';
    uint32_t node = tree_find(tree, name.data);
    for (size_t target = 0; node != RIG_NONE && target < tree->nodes[node].weight_count; target++) {
        if (!track_begin(track, RIG_WEIGHTS, tree->nodes[node].first_weight + target, morphing->mNumKeys,
                         error))
            return false;
        for (unsigned i = 0; i < morphing->mNumKeys; i++) {
            const struct aiMeshMorphKey *key = &morphing->mKeys[i];
            unsigned at = 0;
            while (at < key->mNumValuesAndWeights && key->mValues[at] != target) at++;
            if (at < key->mNumValuesAndWeights) track_add(track, key->mTime, &key->mWeights[at]);
        }
        if (!track_end(track, rig, error)) return false;
    }
    return true;
}

bool tree_animate(const Tree *tree, const struct aiScene *imported, Rig *rig, Error *error) {
    enum { USUAL_TICKS_PER_SECOND = 25 };
    for (unsigned i = 0; i < imported->mNumAnimations; i++) {
        const struct aiAnimation *animation = imported->mAnimations[i];
        Track track = {.ticks_per_second = animation->mTicksPerSecond > 0 ? animation->mTicksPerSecond
                                                                          : USUAL_TICKS_PER_SECOND};
        bool ok = rig_add_clip(rig, animation->mName.data, error);
        for (unsigned k = 0; ok && k < animation->mNumChannels; k++)
            ok = add_motion(&track, tree, animation->mChannels[k], rig, error);
        for (unsigned k = 0; ok && k < animation->mNumMorphMeshChannels; k++)
            ok = add_morphing(&track, tree, animation->mMorphMeshChannels[k], rig, error);
        if (!ok) return false;
    }
    return true;
}
