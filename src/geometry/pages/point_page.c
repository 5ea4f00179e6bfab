// A packed page is a count of clusters, a ClusterHead for each, and then each cluster's lanes. A lane is one
// number of every point, such as its x, its red or its class, packed by itself.
#include "geometry/pages/point_page.h"

#include "geometry/clusters/spacing.h"
#include "geometry/clusters/tree.h"
#include "geometry/pages/bit_packing.h"
#include "geometry/pages/morton.h"
#include "geometry/welding/chunk.h"

#include <stdlib.h>
#include <string.h>

// A run of fewer points joins its neighbour if there is room, since it tells little about the spacing.
enum { SMALL_CLUSTER = 64 };

typedef struct {
    float spacing;
    uint16_t count;
    uint16_t whole_axes; // bit i: that coordinate is packed as the file's integers
} ClusterHead;

ClusterLayout point_layout(bool has_normals, bool has_colours) {
    ClusterLayout layout = cluster_layout(
        (bool[COLUMN_COUNT]){true, true, true, [COLUMN_NORMAL] = has_normals, [COLUMN_COLOUR] = has_colours});
    layout.holds_fields = true;
    return layout;
}

size_t point_bytes(const PointFormat *format) {
    const Field *last = format->field_count ? &format->fields[format->field_count - 1] : NULL;
    return (size_t)format->layout.count * sizeof(uint32_t) +
           (last ? last->page_offset + field_stride(last) : 0);
}

size_t point_cluster_words(const PointFormat *format, int count) {
    return (size_t)cluster_padded(
        (int)((size_t)cluster_padded(count) * point_bytes(format) / sizeof(uint32_t)));
}

// Integers of `size` bytes that lie `stride` apart.
typedef struct {
    size_t size, stride;
} Lane;

#define FOR_LANE_TYPE(size, LOOP) \
    if ((size) == 1)              \
        LOOP(uint8_t);            \
    else if ((size) == 2)         \
        LOOP(uint16_t);           \
    else                          \
        LOOP(int32_t)

// A value of eight bytes is packed as two halves.
static Lane lane_of(const Field *field) {
    return (Lane){(size_t)int_min((int)scalar_size(field->type), sizeof(int32_t)), field_stride(field)};
}

#define GATHER(type)                \
    for (int i = 0; i < count; i++) \
    values[i] = SCALAR_AT(type, (const uint8_t *)from + points[i] * lane.stride)

static uint8_t *pack_lane(uint8_t *to, const void *from, Lane lane, const uint32_t *points, int count) {
    int32_t values[CLUSTER_MAX_POINTS];
    FOR_LANE_TYPE(lane.size, GATHER);
    return bits_pack(to, values, (size_t)count);
}

#define SCATTER(type)                               \
    for (int i = 0; i < cluster_padded(count); i++) \
    memcpy((uint8_t *)to + i * lane.stride, &(type){(type)values[i]}, sizeof(type))

// The values are padded as a cluster's are.
static const uint8_t *unpack_values(const uint8_t *from, const uint8_t *end, int32_t *values, int count) {
    from = bits_unpack(from, end, values, (size_t)count);
    for (int i = count; from && i < cluster_padded(count); i++) values[i] = values[count - 1];
    return from;
}

static const uint8_t *unpack_lane(const uint8_t *from, const uint8_t *end, void *to, Lane lane, int count) {
    int32_t values[CLUSTER_MAX_POINTS];
    from = unpack_values(from, end, values, count);
    if (!from) return NULL;
    FOR_LANE_TYPE(lane.size, SCATTER);
    return from;
}

// As the readers work it out.
static float coordinate_of(const PointFormat *format, int axis, int32_t whole) {
    return (float)(whole * format->scales[axis] + format->shifts[axis] - format->origin[axis]);
}

// Returns whether they give those very coordinates back. Each loop is simple enough to be vectorized.
static bool find_wholes(const PointFormat *format, int axis, const float *column, int count,
                        int32_t *restrict wholes) {
    // Doubles of this size lie 1 apart, so adding it rounds, and leaves the integer in the lower half.
    const double rounder = 0x1.8p52, per_step = 1 / format->scales[axis],
                 shift = format->origin[axis] - format->shifts[axis];
    double rounded[CLUSTER_MAX_POINTS];
    uint64_t bits[CLUSTER_MAX_POINTS];
    for (int i = 0; i < count; i++) rounded[i] = (column[i] + shift) * per_step + rounder;
    memcpy(bits, rounded, (size_t)count * sizeof *bits);
    for (int i = 0; i < count; i++) wholes[i] = (int32_t)(uint32_t)bits[i];
    int misses = 0;
    for (int i = 0; i < count; i++) misses |= coordinate_of(format, axis, wholes[i]) != column[i];
    return !misses;
}

static uint8_t *pack_coordinates(uint8_t *to, const PointFormat *format, const Cluster *cluster,
                                 ClusterHead *head) {
    for (int axis = 0, count = cluster->vertex_count; axis < 3; axis++) {
        const float *column = cluster_column(cluster, axis);
        int32_t values[CLUSTER_MAX_POINTS];
        bool misses = format->scales[axis] == 0 || !find_wholes(format, axis, column, count, values);
        for (int i = 0; misses && i < count; i++) values[i] = SCALAR_AT(int32_t, column + i);
        head->whole_axes |= (uint16_t)(!misses << axis);
        to = bits_pack(to, values, (size_t)count);
    }
    return to;
}

static uint8_t *pack_attributes(uint8_t *to, const PointFormat *format, const Mesh *cloud,
                                const uint32_t *points, int count) {
    if (cloud->normals) {
        int32_t normals[CLUSTER_MAX_POINTS];
        for (int i = 0; i < count; i++) {
            uint32_t packed = normal_pack(float4_from_xyz(cloud->normals + 3 * (size_t)points[i]));
            normals[i] = (int32_t)(packed ? packed : NORMAL_FALLBACK);
        }
        to = bits_pack(to, normals, (size_t)count);
    }
    if (cloud->colours) {
        Pixel colours[CLUSTER_MAX_POINTS];
        int32_t values[CLUSTER_MAX_POINTS];
        for (int i = 0; i < count; i++) colours[i] = cloud->colours[points[i]];
        for (int channel = 0; channel < 3; channel++) {
            for (int i = 0; i < count; i++) values[i] = (int32_t)(colours[i] >> 8 * channel & 255);
            to = bits_pack(to, values, (size_t)count);
        }
    }
    for (const Field *field = cloud->fields; field < cloud->fields + format->field_count; field++) {
        Lane lane = lane_of(field);
        for (size_t at = 0; at < lane.stride; at += lane.size)
            to = pack_lane(to, (const uint8_t *)field->values + at, lane, points, count);
    }
    return to;
}

static const uint8_t *unpack_cluster(const uint8_t *from, const uint8_t *end, const PointFormat *format,
                                     ClusterHead head, const Cluster *cluster) {
    const ClusterLayout *layout = &format->layout;
    const Lane words = {sizeof(uint32_t), sizeof(uint32_t)};
    int count = head.count, padded = cluster_padded(count);
    int32_t values[CLUSTER_MAX_POINTS];
    for (int axis = 0; axis < 3; axis++) {
        float *column = cluster_column(cluster, axis);
        bool is_whole = head.whole_axes >> axis & 1;
        from =
            is_whole ? unpack_values(from, end, values, count) : unpack_lane(from, end, column, words, count);
        for (int i = 0; from && is_whole && i < padded; i++)
            column[i] = coordinate_of(format, axis, values[i]);
    }
    if (layout->place[COLUMN_NORMAL] != COLUMN_ABSENT)
        from = unpack_lane(from, end, cluster_column(cluster, layout->place[COLUMN_NORMAL]), words, count);
    for (int channel = 0; layout->place[COLUMN_COLOUR] != COLUMN_ABSENT && channel < 3; channel++) {
        Pixel *colours = cluster_column(cluster, layout->place[COLUMN_COLOUR]);
        from = unpack_values(from, end, values, count);
        for (int i = 0; from && i < padded; i++)
            colours[i] = (channel ? colours[i] : 0xFF000000) | (Pixel)values[i] << 8 * channel;
    }
    for (const Field *field = format->fields; field < format->fields + format->field_count; field++) {
        Lane lane = lane_of(field);
        for (size_t at = 0; at < lane.stride; at += lane.size)
            from = unpack_lane(from, end, (uint8_t *)cluster_field_values(cluster, layout, field) + at, lane,
                               count);
    }
    return from;
}

// Appends the clusters of [begin, end), which are cells of the octree or halves of such, and so compact.
static size_t plan_clusters(const uint8_t *shared, size_t begin, size_t end, ClusterHead *heads,
                            size_t count) {
    size_t size = end - begin;
    if (size == 0) return count;
    if (size > CLUSTER_MAX_POINTS) {
        size_t cut = morton_cut(shared, begin, end);
        return plan_clusters(shared, cut, end, heads, plan_clusters(shared, begin, cut, heads, count));
    }
    size_t last = count ? heads[count - 1].count : CLUSTER_MAX_POINTS;
    if (last + size > CLUSTER_MAX_POINTS || (last >= SMALL_CLUSTER && size >= SMALL_CLUSTER))
        heads[count++] = (ClusterHead){0};
    heads[count - 1].count += (uint16_t)size;
    return count;
}

// Only the coordinates, in `words`.
static Cluster gather_cluster(const Mesh *cloud, const uint32_t *points, int count, uint32_t *words) {
    Cluster cluster = {.vertex_count = (uint16_t)count};
    cluster.words = words;
    float *x = cluster_column(&cluster, COLUMN_X), *y = cluster_column(&cluster, COLUMN_Y),
          *z = cluster_column(&cluster, COLUMN_Z);
    for (int i = 0; i < cluster_padded(count); i++) {
        const float *position = cloud->positions + 3 * (size_t)points[int_min(i, count - 1)];
        x[i] = position[0], y[i] = position[1], z[i] = position[2];
    }
    return cluster;
}

// The points lie all over the cloud, so those of the next cluster are fetched while one is packed.
static void prefetch_points(const Mesh *cloud, const uint32_t *points, int count) {
    for (int i = 0; i < count; i++) {
        __builtin_prefetch(cloud->positions + 3 * (size_t)points[i], 0, 2);
        if (cloud->colours) __builtin_prefetch(cloud->colours + points[i], 0, 2);
    }
}

static size_t count_lanes(const PointFormat *format) {
    size_t count = (size_t)format->layout.count + 2; // a colour has three
    for (size_t i = 0; i < format->field_count; i++)
        count += field_stride(&format->fields[i]) / lane_of(&format->fields[i]).size;
    return count;
}

uint8_t *point_page_pack(const PointFormat *format, const PointRun *run, PageNode *node, size_t *size) {
    // Any two clusters in a row have at least twice SMALL_CLUSTER points.
    ClusterHead *heads = memory_array(run->count / SMALL_CLUSTER + 2, sizeof *heads);
    uint32_t count = heads ? (uint32_t)plan_clusters(run->shared, 0, run->count, heads, 0) : 0;
    size_t head_bytes = sizeof count + count * sizeof *heads;
    uint8_t *bytes = heads ? malloc(head_bytes + run->count * point_bytes(format) +
                                    count * count_lanes(format) * bits_most_bytes(0) + PACKING_SLACK)
                           : NULL;
    if (bytes) {
        uint8_t *to = bytes + head_bytes;
        Box box = box_empty();
        node->spacing = 0;
        const uint32_t *points = run->points;
        for (ClusterHead *head = heads; head < heads + count; points += head++->count) {
            _Alignas(CACHE_LINE) uint32_t words[3 * CLUSTER_MAX_POINTS];
            Cluster cluster = gather_cluster(run->cloud, points, head->count, words);
            if (head + 1 < heads + count) prefetch_points(run->cloud, points + head->count, head[1].count);
            box = box_union(box, cluster_box(&cluster));
            head->spacing =
                float_max(float_min(spacing_estimate(&cluster) * run->spacing_scale, run->most_spacing),
                          run->least_spacing);
            node->spacing = float_max(node->spacing, head->spacing);
            to = pack_attributes(pack_coordinates(to, format, &cluster, head), format, run->cloud, points,
                                 head->count);
        }
        memcpy(bytes, &count, sizeof count);
        memcpy(bytes + sizeof count, heads, count * sizeof *heads);
        *size = (size_t)(to - bytes);
        memcpy(node->min, &box.min, sizeof node->min);
        memcpy(node->max, &box.max, sizeof node->max);
        node->primitive_count = (uint32_t)run->count;
    }
    free(heads);
    return bytes;
}

static ClusterHead head_at(const uint8_t *bytes, size_t index) {
    return SCALAR_AT(ClusterHead, bytes + sizeof(uint32_t) + index * sizeof(ClusterHead));
}

Page *point_page_unpack(const PointFormat *format, const uint8_t *bytes, size_t size, Error *error) {
    size_t count = SCALAR_AT(uint32_t, bytes), head_bytes = sizeof(uint32_t) + count * sizeof(ClusterHead),
           word_count = 0;
    const uint8_t *from = head_bytes <= size ? bytes + head_bytes : NULL;
    for (size_t i = 0; from && i < count; i++) {
        int points = head_at(bytes, i).count;
        word_count += point_cluster_words(format, points);
        if (points == 0 || points > CLUSTER_MAX_POINTS) from = NULL;
    }
    Page *page = from ? page_create(word_count) : NULL;
    Cluster *clusters = page ? memory_array(count, sizeof *clusters) : NULL;
    for (size_t i = 0, used = 0; clusters && i < count; i++) {
        ClusterHead head = head_at(bytes, i);
        clusters[i] = (Cluster){page->words + used, head.count, 0, head.spacing};
        from = unpack_cluster(from, bytes + size, format, head, &clusters[i]);
        used += point_cluster_words(format, head.count);
    }
    bool ok =
        from && clusters &&
        page_set_form(page, PAGE_BARE, &(ClusterMesh){.kind = PRIMITIVE_POINTS, .layout = format->layout},
                      clusters, count);
    free(clusters);
    if (ok) return page;
    page_destroy(page);
    from ? error_out_of_memory(error) : error_set(error, "a page of points makes no sense");
    return NULL;
}

float point_run_typical_spacing(const PointRun *run) {
    enum { SAMPLES = 63 };
    int count = run->count < CLUSTER_MAX_POINTS ? (int)run->count : CLUSTER_MAX_POINTS;
    double spacings[SAMPLES];
    size_t taken = 0;
    for (size_t i = 0; i < SAMPLES; i++) {
        _Alignas(CACHE_LINE) uint32_t words[3 * CLUSTER_MAX_POINTS];
        Cluster cluster = gather_cluster(run->cloud, run->points + (run->count - (size_t)count) * i / SAMPLES,
                                         count, words);
        spacings[taken] = spacing_estimate(&cluster);
        taken += spacings[taken] > 0;
    }
    qsort(spacings, taken, sizeof *spacings, compare_doubles);
    return taken ? (float)spacings[taken / 2] : 0;
}
