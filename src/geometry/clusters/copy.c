#include "geometry/clusters/copy.h"

#include "base/memory.h"
#include "geometry/clusters/pack.h"

#include <assert.h>
#include <string.h>

bool cluster_mesh_copy(ClusterMesh *copy, const ClusterMesh *mesh) {
    assert(!mesh->detail);
    const ClusterSet *from = &mesh->full;
    size_t total = 0;
    for (size_t i = 0; i < from->cluster_count; i++)
        total += cluster_word_count(&from->clusters[i], &mesh->layout);

    *copy = *mesh;
    ClusterSet *set = &copy->full;
    set->clusters = memory_copy(from->clusters, from->cluster_count, sizeof *set->clusters);
    set->nodes = memory_aligned(from->node_count, sizeof *set->nodes);
    set->blocks = memory_array(1, sizeof *set->blocks);
    uint32_t *words =
        set->clusters && set->nodes && set->blocks ? memory_aligned(total, sizeof *words) : NULL;
    set->block_count = words != NULL;
    if (!words) {
        cluster_set_release(set);
        return false;
    }
    set->blocks[0] = words;
    for (size_t i = 0; i < from->node_count; i++) set->nodes[i] = from->nodes[i];
    for (Cluster *cluster = set->clusters; cluster < set->clusters + set->cluster_count; cluster++) {
        size_t count = cluster_word_count(cluster, &mesh->layout);
        cluster->words = memcpy(words, cluster->words, count * sizeof *words);
        words += count;
    }
    return true;
}
