// The spacing is the distance from a typical point to its eighth nearest neighbour. On a square grid that is
// a cell's diagonal, and it still spans the gaps between scan lines that are four times as dense along as
// across. Medians keep stray points from mattering.
#include "geometry/clusters/spacing.h"

#include "geometry/common/float4.h"

#include <stdlib.h>

enum {
    NEIGHBOURS = 8,
    SAMPLES = 5, // in a cluster. Their median survives two that lie on its rim, where neighbours are missing
    SAMPLED_CLUSTERS = 255,

};

static int compare_floats(const void *a, const void *b) {
    float x = *(const float *)a, y = *(const float *)b;
    return (x > y) - (x < y);
}

static float median(float *values, int count) {
    qsort(values, (size_t)count, sizeof *values, compare_floats);
    return values[count / 2];
}

static float neighbour_distance(const Cluster *cluster, int point) {
    const float *x = cluster_column(cluster, COLUMN_X), *y = cluster_column(cluster, COLUMN_Y),
                *z = cluster_column(cluster, COLUMN_Z);
    float squares[CLUSTER_MAX_POINTS];
    int count = cluster->vertex_count;
    for (int i = 0; i < count; i++) {
        float dx = x[i] - x[point], dy = y[i] - y[point], dz = z[i] - z[point];
        squares[i] = dx * dx + dy * dy + dz * dz;
    }
    // Each of four lanes keeps its own few nearest in order, without a branch. Then those are merged. The
    // rare lane that holds more of the neighbours makes the distance a little too great.
    enum { KEPT = NEIGHBOURS / 2 };
    Float4 kept[KEPT + 1];
    for (int i = 0; i <= KEPT; i++) kept[i] = float4_all(INFINITY);
    for (int i = count; i % 4; i++) squares[i] = INFINITY;
    for (int first = 0; first < count; first += 4) {
        Float4 square = float4_load(squares + first);
        square = (Float4)((Int4)square | ((square == 0) & (Int4)float4_all(INFINITY)));
        for (int i = 0; i < KEPT; i++) {
            Float4 farther = float4_max(square, kept[i]);
            kept[i] = float4_min(square, kept[i]);
            square = farther;
        }
    }
    int taken[4] = {0};
    float square = 0;
    for (int i = 0; i < NEIGHBOURS; i++) {
        int lane = 0;
        for (int other = 1; other < 4; other++)
            lane = kept[taken[other]][other] < kept[taken[lane]][lane] ? other : lane;
        square = kept[taken[lane]][lane];
        taken[lane] += taken[lane] < KEPT;
    }
    return square < INFINITY ? sqrtf(square) : 0;
}

float spacing_estimate(const Cluster *cluster) {
    float samples[SAMPLES];
    for (int i = 0; i < SAMPLES; i++)
        samples[i] = neighbour_distance(cluster, (i + 1) * cluster->vertex_count / (SAMPLES + 1));
    return median(samples, SAMPLES);
}

void spacing_limit_strays(ClusterSet *set) {
    float samples[SAMPLED_CLUSTERS];
    int count = 0;
    for (size_t i = 0; i < set->cluster_count; i += set->cluster_count / SAMPLED_CLUSTERS + 1)
        if (set->clusters[i].spacing > 0) samples[count++] = set->clusters[i].spacing;
    float most = count ? SPACING_MOST_OVER_TYPICAL * median(samples, count) : 0;
    for (size_t i = 0; i < set->cluster_count; i++)
        set->clusters[i].spacing = float_min(set->clusters[i].spacing, most);
}
