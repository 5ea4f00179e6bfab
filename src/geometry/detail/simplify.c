// Greedy half-edge collapse (Kobbelt, Campagna and Seidel, "A General Framework for Mesh Decimation", 1998):
// a vertex slides into a neighbour, so no new position or attribute is ever made. collapse.c gives the costs.
//
// Sites wait in a heap by the cost of removing them. A cost is not updated when the neighbourhood changes,
// but worked out again when the site's turn comes, and the site goes back if it has become dearer.
//
// In haste there is no order by cost: sweeps remove every site that is cheap enough.
//
// A removed vertex stays on as a *witness* with the triangle that now lies under it, and later collapses are
// measured against it too, as in Klein, Liebich and Strasser (1996).
#include "geometry/detail/simplify.h"

#include "geometry/detail/collapse.h"

#include <float.h>

enum {
    MAX_VALENCE = 12,  // twice a regular mesh's; more makes fans of slivers
    TARGETS_TRIED = 2, // of a site's neighbours, the most promising are measured in full
};

// The share of an edge's length that counts against collapsing it, so that flat parts coarsen evenly.
#define LENGTH_COST 0.015F
// A site is removed if its cost is within this factor of the cheapest in the heap.
#define NEAR_ENOUGH 1.08F
// The last collapses set the whole chunk's error, so none may cost more than this times the middle one.
#define MOST_OVER_TYPICAL 1.8F
// The same for sweeps, which know only the middle cost of the first collapses.
#define SWEEP_OVER_TYPICAL 1.8F

typedef struct {
    uint16_t first_corner; // of its list; a corner is 4 * triangle + 0, 1 or 2
    uint16_t valence;      // how many of the list's triangles are left
    uint16_t mark;         // spare
    bool pinned;           // on an open edge, or where the surface is no simple sheet
    bool queued;
} Site;

typedef struct {
    MeshChunk *chunk;
    float *errors;  // for each triangle
    float *carried; // for each triangle, the part of its error that no witness stands for
    uint16_t *first_witness, *next_witness; // for each triangle, a list of vertices
    Site *sites;
    uint16_t (*triples)[4]; // for each triangle its sites, then whether it is left
    uint16_t *next_corner;
    uint64_t *heap; // the cost's bits above the site
    int heap_count, triangle_count;
} Simplifier;

typedef struct {
    int target;
    float carried, error, cost;
    uint8_t homes[RING_MAX_WITNESSES + 1];
} Collapse;

static void heap_push(Simplifier *s, int site, float cost) {
    uint64_t item = (uint64_t)(Word){.real = cost}.bits << 32 | (uint64_t)site;
    int at = s->heap_count++;
    for (; at > 0 && s->heap[(at - 1) / 2] > item; at = (at - 1) / 2) s->heap[at] = s->heap[(at - 1) / 2];
    s->heap[at] = item;
    s->sites[site].queued = true;
}

static float heap_least_cost(const Simplifier *s) {
    return s->heap_count ? (Word){.bits = (uint32_t)(s->heap[0] >> 32)}.real : INFINITY;
}

static int heap_pop(Simplifier *s) {
    uint64_t *heap = s->heap, item = heap[--s->heap_count];
    int site = (int)(heap[0] & UINT16_MAX), at = 0;
    for (int child = 1; child < s->heap_count; child = 2 * at + 1) {
        child += heap[child + 1] < heap[child];
        if (heap[child] >= item) break;
        heap[at] = heap[child];
        at = child;
    }
    heap[at] = item;
    s->sites[site].queued = false;
    return site;
}

// `step` is 1 for the corner after, and 2 for the one before. The constant's digits are a table of n % 3.
static inline int corner_after(int corner, int step) { return 0x210210 >> 4 * (corner % 4 + step) & 3; }
static inline int site_after(const Simplifier *s, int corner, int step) {
    return s->triples[corner / 4][corner_after(corner, step)];
}

static void link_corner(Simplifier *s, int site, int corner) {
    s->next_corner[corner] = s->sites[site].first_corner;
    s->sites[site].first_corner = (uint16_t)corner;
    s->sites[site].valence++;
}

static void unlink_corner(Simplifier *s, int site, int corner) {
    uint16_t *link = &s->sites[site].first_corner;
    while (*link != corner) link = &s->next_corner[*link];
    *link = s->next_corner[corner];
    s->sites[site].valence--;
}

// False unless the site's triangles form one ring.
static bool find_ring(Simplifier *s, int site, Ring *ring) {
    int count = ring->count = s->sites[site].valence, corners[RING_MAX], found = 0;
    if (count < 3 || count > RING_MAX) return false;
    uint16_t nexts[RING_MAX], previous[RING_MAX];
    for (int at = s->sites[site].first_corner; found < count; at = s->next_corner[at], found++) {
        corners[found] = at;
        nexts[found] = (uint16_t)site_after(s, at, 1);
        previous[found] = (uint16_t)site_after(s, at, 2);
    }
    for (int i = 0; i < count; i++) s->sites[nexts[i]].mark = (uint16_t)i;
    int following[RING_MAX], order[RING_MAX];
    for (int i = 0; i < count; i++) {
        following[i] = s->sites[previous[i]].mark;
        if (following[i] >= count || nexts[following[i]] != previous[i]) return false;
    }
    for (int i = 0, at = 0; i < count; i++) {
        order[i] = at;
        at = following[at];
        if ((at == 0) != (i == count - 1)) return false;
    }
    for (int i = 0; i < count; i++) {
        int corner = corners[order[i]];
        const uint16_t *vertices = s->chunk->primitives[corner / 4].corners;
        ring->sites[i] = ring->sites[i + count] = nexts[order[i]];
        ring->triangles[i] = ring->triangles[i + count] = (uint16_t)(corner / 4);
        for (int step = 0; step < 3; step++)
            ring->vertices[i][step] = ring->vertices[i + count][step] = vertices[corner_after(corner, step)];
    }
    return true;
}

// The link condition (Dey and others, 1999): no new edge may exist already. One between two pinned sites
// might, in another chunk.
static bool keeps_topology(const Simplifier *s, const Ring *ring, int target) {
    const uint16_t *around = ring->sites + target;
    const Site *site = &s->sites[around[0]];
    if (ring->count == 3) return site->pinned || site->valence > 3;
    if (site->valence + ring->count - 4 > int_max(MAX_VALENCE, site->valence)) return false;
    bool clash = false;
    for (int i = 2; site->pinned && i < ring->count - 1; i++) clash |= s->sites[around[i]].pinned;
    for (int at = site->first_corner; at != CHUNK_NONE; at = s->next_corner[at]) {
        int neighbour = site_after(s, at, 1);
        for (int i = 2; i < ring->count - 1; i++) clash |= around[i] == neighbour;
    }
    return !clash;
}

static bool call_witnesses(const Simplifier *s, Ring *ring) {
    int count = 0;
    for (int i = 0; i < ring->count; i++) {
        for (uint16_t at = s->first_witness[ring->triangles[i]]; at != CHUNK_NONE; at = s->next_witness[at]) {
            if (count == RING_MAX_WITNESSES) return false;
            ring->witnesses[count++] = at;
        }
    }
    ring->witness_count = count;
    return true;
}

// The best of so many targets. The cost is infinite if there is none. The topology is checked only
// `in_earnest`.
static Collapse choose_collapse(Simplifier *s, int site, Ring *ring, int targets, bool in_earnest) {
    Collapse best = {.cost = INFINITY}, trial = {0};
    if (!call_witnesses(s, ring) || !ring_measure(ring, s->chunk)) return best;
    for (int i = 0; i < ring->count; i++)
        trial.carried =
            float_max(trial.carried, (ring->is_plain ? s->carried : s->errors)[ring->triangles[i]]);
    Float4 position = chunk_position(s->chunk, site);
    for (int tried = 0; tried < targets;) {
        int target = 0;
        for (int i = 1; i < ring->count; i++) target = ring->promise[i] < ring->promise[target] ? i : target;
        if (!(ring->promise[target] < INFINITY)) break;
        ring->promise[target] = INFINITY;
        trial.target = target;
        trial.error = trial.carried + ring_collapse_error(ring, s->chunk, target, trial.homes);
        trial.cost = trial.error +
                     LENGTH_COST * float4_length(chunk_position(s->chunk, ring->sites[target]) - position);
        if (!(trial.cost < INFINITY) ||
            (trial.cost < best.cost && in_earnest && !keeps_topology(s, ring, target)))
            continue;
        if (trial.cost < best.cost) best = trial;
        tried++;
    }
    return best;
}

static void rehouse_witnesses(Simplifier *s, const Ring *ring, const Collapse *collapse) {
    for (int i = 0; i < ring->count; i++) {
        s->first_witness[ring->triangles[i]] = CHUNK_NONE;
        s->errors[ring->triangles[i]] = collapse->error;
        s->carried[ring->triangles[i]] = ring->is_plain ? collapse->carried : collapse->error;
    }
    for (int i = 0; ring->is_plain && i <= ring->witness_count; i++) {
        uint16_t vertex = i < ring->witness_count ? ring->witnesses[i] : ring->vertices[0][0];
        uint16_t *first = &s->first_witness[ring->triangles[collapse->target + collapse->homes[i]]];
        s->next_witness[vertex] = *first;
        *first = vertex;
    }
}

static void apply_collapse(Simplifier *s, int site, const Ring *ring, Collapse collapse) {
    uint16_t target = ring->sites[collapse.target];
    for (int turn = 0; turn < ring->count; turn++) {
        int triangle = ring->triangles[collapse.target + turn];
        uint16_t *triple = s->triples[triangle];
        int corner = (triple[1] == site) + 2 * (triple[2] == site);
        if (turn == 0 || turn == ring->count - 1) {
            for (int step = 1; step < 3; step++)
                unlink_corner(s, triple[corner_after(corner, step)],
                              4 * triangle + corner_after(corner, step));
            triple[3] = false;
            continue;
        }
        triple[corner] = target;
        s->chunk->primitives[triangle].corners[corner] = ring_replacement(ring, collapse.target, turn);

        link_corner(s, target, 4 * triangle + corner);
    }
    rehouse_witnesses(s, ring, &collapse);
    s->sites[site].valence = 0;
    assert(!s->sites[site].pinned);
    s->triangle_count -= 2;
}

static void list_triangles(Simplifier *s) {
    const MeshChunk *chunk = s->chunk;
    for (int i = 0; i < chunk->vertex_count; i++) s->sites[i] = (Site){.first_corner = CHUNK_NONE};
    for (int i = 0; i < chunk->primitive_count; i++) {
        uint16_t *triple = s->triples[i];
        for (int corner = 0; corner < 3; corner++)
            triple[corner] = chunk->sites[chunk->primitives[i].corners[corner]];
        triple[3] = triple[0] != triple[1] && triple[1] != triple[2] && triple[2] != triple[0];
        for (int corner = 0; triple[3] && corner < 3; corner++)
            link_corner(s, triple[corner], 4 * i + corner);
        s->triangle_count += triple[3];
    }
}

static void remove_cheapest_first(Simplifier *s, int target) {
    Ring ring;
    for (int site = 0; site < s->chunk->vertex_count; site++) {
        s->sites[site].pinned = !find_ring(s, site, &ring);
        float cost = s->sites[site].pinned ? INFINITY : choose_collapse(s, site, &ring, 1, false).cost;
        if (cost < INFINITY) heap_push(s, site, cost);
    }
    float limit = INFINITY, dearest = 0;
    for (int halfway = (s->triangle_count + target) / 2;
         s->triangle_count > target && s->heap_count > 0 && heap_least_cost(s) <= limit;) {
        int site = heap_pop(s);
        if (!find_ring(s, site, &ring)) continue;
        Collapse collapse = choose_collapse(s, site, &ring, TARGETS_TRIED, true);
        if (collapse.cost == INFINITY) continue;
        if (collapse.cost > float_min(limit, NEAR_ENOUGH * float_max(dearest, heap_least_cost(s)))) {
            heap_push(s, site, collapse.cost);
            continue;
        }
        dearest = float_max(dearest, collapse.cost / NEAR_ENOUGH);
        apply_collapse(s, site, &ring, collapse);
        // Those that could not be removed before get another chance.
        for (int i = 0; i < ring.count; i++)
            if (!s->sites[ring.sites[i]].queued && !s->sites[ring.sites[i]].pinned)
                heap_push(s, ring.sites[i], collapse.cost);
        if (s->triangle_count > halfway) continue;
        if (limit == INFINITY) limit = MOST_OVER_TYPICAL * dearest;
    }
}

// Finds the pinned sites, and returns the median cost of a sample of the others.
static float survey_sites(Simplifier *s) {
    enum { SAMPLES = 32 };
    Ring ring;
    for (int site = 0; site < s->chunk->vertex_count; site++) {
        s->sites[site].pinned = !find_ring(s, site, &ring);
        if (!s->sites[site].pinned && site % (s->chunk->vertex_count / SAMPLES + 1) == 0)
            heap_push(s, site, choose_collapse(s, site, &ring, 1, false).cost);
    }
    for (int half = s->heap_count / 2; half > 0; half--) heap_pop(s);
    return heap_least_cost(s);
}

// In a sweep a site is removed unless it is dear, or a neighbour has just gone. So each is measured about
// once.
static void remove_in_sweeps(Simplifier *s, int target) {
    enum { SWEEPS = 5 };
    float limit = float_min(SWEEP_OVER_TYPICAL * survey_sites(s), FLT_MAX);
    Ring ring;
    for (int sweep = 0; sweep < SWEEPS; sweep++) {
        for (int site = 0; site < s->chunk->vertex_count; site++) s->sites[site].queued = true;
        for (int site = 0; site < s->chunk->vertex_count && s->triangle_count > target; site++) {
            if (!s->sites[site].queued || s->sites[site].pinned || !find_ring(s, site, &ring)) continue;
            Collapse collapse = choose_collapse(s, site, &ring, 1, true);
            if (!(collapse.cost <= limit)) continue;
            apply_collapse(s, site, &ring, collapse);
            for (int i = 0; i < ring.count; i++) s->sites[ring.sites[i]].queued = false;
        }
    }
}

float simplify_chunk(MeshChunk *chunk, float *errors, int target, bool in_haste, Scratch scratch) {
    size_t vertices = (size_t)chunk->vertex_count, triangles = (size_t)chunk->primitive_count;
    Simplifier s = {.chunk = chunk, .errors = errors};
    s.sites = scratch_take(&scratch, vertices, sizeof *s.sites);
    s.triples = scratch_take(&scratch, triangles, sizeof *s.triples);
    s.next_corner = scratch_take(&scratch, 4 * triangles, sizeof *s.next_corner);
    s.heap = scratch_take(&scratch, vertices, sizeof *s.heap);
    s.carried = memcpy(scratch_take(&scratch, triangles, sizeof *errors), errors, triangles * sizeof *errors);
    s.first_witness = scratch_filled(&scratch, triangles, sizeof *s.first_witness, 0xFF);
    s.next_witness = scratch_take(&scratch, vertices, sizeof *s.next_witness);
    list_triangles(&s);
    (in_haste ? remove_in_sweeps : remove_cheapest_first)(&s, target);
    float error = 0;
    chunk->primitive_count = 0;
    for (size_t i = 0; i < triangles; i++) {
        error = float_max(error, errors[i]);
        if (!s.triples[i][3]) continue;
        if (chunk->cell_indices) chunk->cell_indices[chunk->primitive_count] = chunk->cell_indices[i];
        chunk->primitives[chunk->primitive_count++] = chunk->primitives[i];
    }
    return error;
}
