// The spacing is the distance from a typical point to its eighth nearest neighbour. On a square grid that is
// a cell's diagonal, and it still spans the gaps between scan lines that are four times as dense along as
// across. Medians keep stray points from mattering.
#include "geometry/clusters/spacing.h"

#include "base/float4.h"

enum {
    NEIGHBOURS = 8,
    SAMPLES = 5, // in a cluster. Their median survives two that lie on its rim, where neighbours are missing
    SAMPLED_CLUSTERS = 255,

};

// By insertion without branches, since there are few, and a cloud asks once for every cluster.
static float median(float *values, int count) {
    for (int i = 1; i < count; i++)
        for (int k = 0; k < i; k++) {
            float greater = float_max(values[i], values[k]);
            values[k] = float_min(values[i], values[k]);
            values[i] = greater;
        }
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
    Float4 kept[KEPT];
    for (int i = 0; i < KEPT; i++) kept[i] = float4_all(INFINITY);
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
    // The one that is sought is the greatest that has fewer than NEIGHBOURS below it.
    Float4 greatest = float4_all(0);
    for (int i = 0; i < KEPT; i++) {
        Int4 below = {0};
        for (int other = 0; other < KEPT; other++)
            for (int lane = 0; lane < 4; lane++) below -= float4_all(kept[other][lane]) < kept[i];
        greatest = float4_max(greatest, (Float4)((Int4)kept[i] & (below < NEIGHBOURS)));
    }
    float square = float_max(float4_largest(greatest), greatest[3]);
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
