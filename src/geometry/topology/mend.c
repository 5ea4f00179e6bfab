#include "geometry/topology/mend.h"

#include "base/memory.h"
#include "geometry/clusters/build.h"
#include "geometry/topology/patches.h"

#include <string.h>

// The finalizer of SplitMix64 (Steele, Lea and Flood, 2014).
static uint64_t scramble(uint64_t x) {
    x = (x ^ x >> 30) * 0xbf58476d1ce4e5b9;
    x = (x ^ x >> 27) * 0x94d049bb133111eb;
    return x ^ x >> 31;
}

// In a closed surface every edge comes an even number of times, whichever way it runs, so that the hashes of
// all cancel. This spares a large open scan the search for its neighbours.
static bool is_closed(const ClusterSet *set, const Progress *progress) {
    uint64_t balance = 0;
    for (const Cluster *cluster = set->clusters;
         cluster < set->clusters + set->cluster_count && !progress_cancelled(progress); cluster++) {
        uint64_t hashes[CLUSTER_MAX_VERTICES] = {0};
        for (int axis = 0; axis < 3; axis++)
            for (int i = 0; i < cluster->vertex_count; i++) {
                float coordinate = ((const float *)cluster_column(cluster, axis))[i] + 0.0F; // -0 is 0
                uint32_t bits;
                memcpy(&bits, &coordinate, sizeof bits);
                hashes[i] = scramble(hashes[i] + bits + 1);
            }
        for (int i = 0; i < cluster->primitive_count; i++)
            for (int k = 0; k < 3; k++) {
                uint64_t from = hashes[primitive_corner(cluster->words[i], k)],
                         to = hashes[primitive_corner(cluster->words[i], (k + 1) % 3)];
                balance ^= from == to ? 0 : scramble(from + to);
            }
    }
    return balance == 0;
}

// The triangles are numbered cluster by cluster. A solid that comes out inside out is turned as a whole.
static void mark_turned(const ClusterSet *set, const Patches *patches, uint32_t *turned) {
    double volume = 0;
    for (const PatchSide *sides = patches->sides; sides < patches->sides + 2 * patches->count; sides += 2)
        volume += (sides[0].volume - sides[1].volume) * (patch_side_to_turn(sides) ? 1 : -1);
    const uint32_t *side = patches->sides_of;
    for (size_t cluster = 0; cluster < set->cluster_count; cluster++)
        for (int i = 0; i < set->clusters[cluster].primitive_count; i++, side++) {
            bool is_lesser = patch_side_to_turn(&patches->sides[*side & ~1U]) == (int)(*side & 1);
            turned[cluster * CLUSTER_TURNED_WORDS + (size_t)i / 32] |= (uint32_t)(is_lesser != (volume < 0))
                                                                       << i % 32;
        }
}

bool cluster_mesh_mend_winding(ClusterMesh *clusters, Pool *pool, const Progress *progress, Error *error) {
    bool ok = true;
    if (is_closed(&clusters->full, progress)) {
        Mesh mesh;
        if (!cluster_mesh_extract(clusters, &mesh, error)) return false;
        Patches patches;
        uint32_t *turned =
            patches_find(&mesh, pool, progress, &patches)
                ? memory_zeroed(clusters->full.cluster_count, CLUSTER_TURNED_WORDS * sizeof *turned)
                : NULL;
        if (turned) mark_turned(&clusters->full, &patches, turned);
        clusters->turned = turned;
        ok = turned;
        patches_release(&patches);
        mesh_release(&mesh);
    }
    if (clusters->turned) return true;
    return progress_cancelled(progress) ? error_set(error, "cancelled") : ok || error_out_of_memory(error);
}
