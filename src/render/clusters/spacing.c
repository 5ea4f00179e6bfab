// The spacing is the distance from a typical point to its eighth nearest neighbour. On a square grid that is
// a cell's diagonal, and it still spans the gaps between scan lines that are four times as dense along as
// across. Medians keep stray points from mattering.
#include "render/clusters/spacing.h"

#include "render/clusters/float4.h"

enum { NEIGHBOURS = 8, SAMPLES = 5 };

// Clusters of stray points would be drawn as huge blots, so none may exceed its neighbours by more than this.
#define MOST_OVER_TYPICAL 4.0F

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
    float squares[CLUSTER_MAX_POINTS], nearest[NEIGHBOURS];
    int count = cluster->vertex_count;
    for (int i = 0; i < count; i++) {
        float dx = x[i] - x[point], dy = y[i] - y[point], dz = z[i] - z[point];
        squares[i] = dx * dx + dy * dy + dz * dz;
    }
    for (int i = 0; i < NEIGHBOURS; i++) nearest[i] = INFINITY;
    // Points are sorted along an axis, so working outwards meets the nearest first.
    for (int step = 1; step < count; step++) {
        int other = point + (step % 2 ? (step + 1) / 2 : -step / 2);
        float square = squares[other < 0 ? other + count : other >= count ? other - count : other];
        if (square >= nearest[NEIGHBOURS - 1] || square == 0) continue;
        for (int i = 0; i < NEIGHBOURS; i++) {
            float farther = float_max(square, nearest[i]);
            nearest[i] = float_min(square, nearest[i]);
            square = farther;
        }
    }
    return nearest[NEIGHBOURS - 1] < INFINITY ? sqrtf(nearest[NEIGHBOURS - 1]) : 0;
}

void spacing_estimate(Cluster *clusters, int count, Scratch scratch) {
    if (count == 0) return;
    float *spacings = scratch_take(&scratch, (size_t)count, sizeof *spacings);
    for (int i = 0; i < count; i++) {
        float samples[SAMPLES];
        for (int j = 0; j < SAMPLES; j++)
            samples[j] = neighbour_distance(&clusters[i], (j + 1) * clusters[i].vertex_count / (SAMPLES + 1));
        spacings[i] = clusters[i].spacing = median(samples, SAMPLES);
    }
    float most = MOST_OVER_TYPICAL * median(spacings, count);
    for (int i = 0; i < count; i++) clusters[i].spacing = float_min(clusters[i].spacing, most);
}
