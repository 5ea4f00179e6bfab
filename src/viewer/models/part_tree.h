// A scene's parts under their assemblies, and which of them a list shows.
#pragma once

#include "scene/scene.h"

// A part, or an assembly. Those within it follow it.
typedef struct {
    const char *name; // not terminated
    uint32_t length, depth;
    uint32_t part; // NO_PART_INDEX for an assembly
    uint32_t end;  // the first node that is not within it
    bool is_open;
} PartNode;

#define NO_PART_INDEX UINT32_MAX

// Start from {0}. It points into the scene's names.
typedef struct {
    PartNode *nodes;
    uint32_t *rows; // the nodes that are listed
    size_t node_count, node_capacity, row_count;
} PartTree;

// Does nothing if it has been built. Fails when out of memory.
bool part_tree_build(PartTree *tree, const Scene *scene);
void part_tree_release(PartTree *tree);
// Lists what the open assemblies hold or, if there is a text to search for, all whose name has it.
void part_tree_list(PartTree *tree, const char *search);
// Opens the assemblies around a part, and returns its node.
size_t part_tree_reveal(PartTree *tree, size_t part);
