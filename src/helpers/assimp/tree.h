// Assimp's nodes and animations, described to a rig.
#pragma once

#include "scene/rig.h"

#include <assimp/scene.h>

typedef struct {
    const struct aiNode *node;
    size_t first_weight, weight_count; // its meshes share their morph weights
} TreeNode;

typedef struct {
    const char *name;
    uint32_t node;
} TreeName;

typedef struct {
    TreeNode *nodes; // numbered as in the rig
    size_t count, capacity;
    TreeName *names; // sorted
} Tree;

Affine affine_from_assimp(const struct aiMatrix4x4 *m);

// Fills a zeroed tree, which the caller releases even on failure. `root` stands in for the root's transform.
bool tree_read(const struct aiScene *imported, const Affine *root, Rig *rig, Tree *tree, Error *error);
void tree_release(Tree *tree);

// The node with this name, or RIG_NONE.
uint32_t tree_find(const Tree *tree, const char *name);

// Adds a clip for each animation.
bool tree_animate(const Tree *tree, const struct aiScene *imported, Rig *rig, Error *error);

// The value of a numeric or boolean entry. `metadata` may be NULL.
double metadata_number(const struct aiMetadata *metadata, const char *key, double otherwise);
