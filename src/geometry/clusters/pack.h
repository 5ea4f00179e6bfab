// Writing chunks out as clusters, from many threads at once, and gathering them into a ClusterSet.
#pragma once

#include "geometry/clusters/tree.h"
#include "geometry/welding/chunk.h"

// The clusters of one chunk.
typedef struct {
    Hull *hulls; // one allocation with `clusters`
    Cluster *clusters;
    int count;
    void *block; // the clusters' words, unless they lie in the packer's block
} Packed;

typedef struct {
    Packed *chunks;
    size_t chunk_count;
    // One large block gets huge pages, which are quicker both to fill and to draw from.
    uint32_t *block;
    size_t block_words;
    atomic_size_t used_words;
} Packer;

// `primitives` is an estimate for all the chunks together. These return false when out of memory, and the
// packer must be released either way.
bool packer_init(Packer *packer, size_t chunk_count, size_t primitives, PrimitiveKind kind,
                 const ClusterLayout *layout);
// Splits the chunk into clusters. They get cones if it has faces.
bool packer_add(Packer *packer, size_t index, const MeshChunk *chunk, Scratch scratch);
// Moves the clusters into `set`, which must be released either way. For `origins`, see tree_build(): the
// former order is chunk after chunk.
bool packer_finish(Packer *packer, ClusterSet *set, uint32_t *origins, Pool *pool);
void packer_release(Packer *packer);

size_t packer_cluster_count(const Packer *packer);
float cluster_set_max_spacing(const ClusterSet *set);
void cluster_set_release(ClusterSet *set);
