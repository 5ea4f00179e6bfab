#include "render/clusters/detail.h"

#include "render/clusters/pack.h"

bool cluster_detail_build(ClusterMesh *mesh, Pool *pool, Progress *progress, Error *error) {
    (void)pool;
    return progress_advance(progress, mesh->full.cluster_count) || error_set(error, "cancelled");
}

void cluster_detail_destroy(ClusterDetail *detail) {
    if (!detail) return;
    for (int i = 0; i < detail->level_count; i++) {
        if (i > 0) cluster_set_release(&detail->levels[i].set);
        free(detail->levels[i].ranges);
    }
    free(detail);
}
