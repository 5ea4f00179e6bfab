// Two faces are in one group if a chain of smooth edges joins them, so the groups are found by union-find.
//
// Files often wind some faces the wrong way, and those must not show. So what is joined is not faces but
// their sides: a smooth edge joins front to front and back to back, or crosswise where the winding changes. A
// group's normal sums its fronts' normals less its backs'.
//
// Each corner has two edges and two sides, and both are numbered 2 * corner + (0 or 1). An even edge leaves
// the position and an odd one arrives, so faces that are wound alike share an even edge and an odd one.
#include "geometry/normals/creases.h"

#include "geometry/common/union_find.h"
#include "geometry/topology/shells.h"
#include "geometry/welding/chunk.h"

#define NONE UINT32_MAX

// Faces that meet at more than 38 degrees form a crease: a prism of ten sides looks round, one of nine not.
#define CREASE_COSINE 0.788F
// The noise of a scan often bends it by more than that, but seldom past a right angle: 100 degrees.
#define FOLD_COSINE (-0.17F)
// Within 1.4 degrees, an edge is taken for the diagonal of a flat or ruled face.
#define LEVEL_COSINE 0.9997F
// Flat to within rounding, as only a made surface is, such as the cut base of a scan.
#define PLANAR_COSINE 0.999999F

// Of the faces that share an edge, each is compared with this many before it.
enum { MAX_EDGE_SEARCH = 4 };

// Links each edge to the latest earlier one that leads to the same neighbour.
static void match_edges(const RingCorner *corners, uint32_t count, uint32_t *earlier, Scratch scratch) {
    size_t size = 32;
    while (size < 4 * (size_t)count) size *= 2;
    uint32_t *table = scratch_filled(&scratch, size, sizeof *table, 0xFF);
    for (uint32_t edge = 0; edge < 2 * count; edge++) {
        uint32_t neighbour = corners[edge / 2].neighbours[edge % 2];
        size_t slot = neighbour & (size - 1);
        while (table[slot] != NONE && corners[table[slot] / 2].neighbours[table[slot] % 2] != neighbour)
            slot = (slot + 1) & (size - 1);
        earlier[edge] = table[slot];
        table[slot] = edge;
    }
}

// Whether the surface is an oriented manifold here: each edge has one twin, which runs the other way, and
// crossing them leads once round all the corners.
static bool is_one_ring(const uint32_t *earlier, uint32_t count, Scratch scratch) {
    uint32_t *following = scratch_take(&scratch, count, sizeof *following), pairs = 0;
    for (uint32_t edge = 0; edge < 2 * count; edge++) {
        uint32_t twin = earlier[edge];
        if (twin == NONE) continue;
        if (twin % 2 == edge % 2 || earlier[twin] != NONE) return false;
        following[(edge % 2 ? edge : twin) / 2] = (edge % 2 ? twin : edge) / 2;
        pairs++;
    }
    if (pairs != count) return false;
    uint32_t length = 1;
    for (uint32_t at = following[0]; at != 0; at = following[at]) length++;
    return length == count;
}

// Of the angle by which the surface bends at an edge, whichever way its faces are wound.
static float bend_cosine(const RingCorner *corners, uint32_t edge, uint32_t twin) {
    float cosine = float4_dot(corners[edge / 2].face, corners[twin / 2].face);
    return twin % 2 == edge % 2 ? -cosine : cosine;
}

void creases_count_bends(const RingCorner *corners, uint32_t count, EdgeBends *bends, Scratch scratch) {
    uint32_t *earlier = scratch_take(&scratch, 2 * (size_t)count, sizeof *earlier);
    match_edges(corners, count, earlier, scratch);
    for (uint32_t edge = 0; edge < 2 * count; edge++) {
        if (earlier[edge] == NONE) continue;
        float cosine = bend_cosine(corners, edge, earlier[edge]);
        ++*(cosine > LEVEL_COSINE ? &bends->level : cosine > CREASE_COSINE ? &bends->bent : &bends->creased);
    }
}

static void join_smooth_edges(const RingCorner *corners, uint32_t count, const uint32_t *earlier,
                              bool organic, uint32_t *sides) {
    for (uint32_t edge = 0; organic && edge < 2 * count; edge++)
        organic = earlier[edge] == NONE || bend_cosine(corners, edge, earlier[edge]) < PLANAR_COSINE;
    union_find_init(sides, 2 * (size_t)count);
    for (uint32_t edge = 0; edge < 2 * count; edge++) {
        uint32_t twin = earlier[edge];
        for (int tries = 0; twin != NONE && tries < MAX_EDGE_SEARCH; tries++, twin = earlier[twin]) {
            if (bend_cosine(corners, edge, twin) < (organic ? FOLD_COSINE : CREASE_COSINE)) continue;
            uint32_t flipped = twin % 2 == edge % 2;
            union_find_join(sides, edge & ~1U, (twin & ~1U) + flipped);
            union_find_join(sides, edge | 1, (twin | 1) - flipped);
        }
    }
}

// Makes one group of faces that nearly agree, if they do.
static bool solve_gentle(RingCorner *corners, uint32_t count, bool *is_closed) {
    Float4 sum = {0};
    uint32_t balance = 0;
    for (uint32_t i = 0; i < count; i++) {
        sum += corners[i].face * corners[i].face[3];
        balance += edge_balance(corners[i].neighbours[0], corners[i].neighbours[1]);
    }
    Float4 mean = float4_normalize(sum);
    uint32_t normal = cluster_pack_normal(mean[0], mean[1], mean[2]);
    bool gentle = true;
    for (uint32_t i = 0; i < count; i++) {
        gentle &= float4_dot(corners[i].face, mean) >= GENTLE_COSINE;
        corners[i].group = 0;
        corners[i].normal = normal;
    }
    *is_closed = balance == 0;
    return gentle;
}

bool creases_smooth_ring(RingCorner *corners, uint32_t count, bool organic, Scratch scratch) {
    bool is_closed;
    if (solve_gentle(corners, count, &is_closed)) return is_closed;
    uint32_t *earlier = scratch_take(&scratch, 2 * (size_t)count, sizeof *earlier);
    uint32_t *sides = scratch_take(&scratch, 2 * (size_t)count, sizeof *sides);
    match_edges(corners, count, earlier, scratch);
    join_smooth_edges(corners, count, earlier, organic, sides);

    Float4 *sums = scratch_filled(&scratch, 2 * (size_t)count, sizeof *sums, 0);
    uint32_t *first_corner = scratch_filled(&scratch, 2 * (size_t)count, sizeof *first_corner, 0xFF);
    for (uint32_t i = 0; i < count; i++) {
        Float4 weighted = corners[i].face * corners[i].face[3];
        sums[union_find_root(sides, 2 * i)] += weighted;
        sums[union_find_root(sides, 2 * i + 1)] -= weighted;
    }
    RingCorner any = {.normal = NORMAL_FALLBACK};
    for (uint32_t i = 0; i < count; i++) {
        uint32_t *first = &first_corner[sides[2 * i]];
        if (*first == NONE) {
            *first = i;
            corners[i].normal = normal_pack(sums[sides[2 * i]]);
            if (!corners[i].normal) corners[i].normal = normal_pack(corners[i].face);
        }
        corners[i].group = *first;
        corners[i].normal = corners[*first].normal;
        if (corners[i].normal) any = corners[i];
    }
    // Faces without area show nothing, and need no vertex of their own.
    for (uint32_t i = 0; i < count; i++) {
        if (corners[i].normal) continue;
        corners[i].group = any.group;
        corners[i].normal = any.normal;
    }
    return is_one_ring(earlier, count, scratch);
}
