// Each block of pixels is traced as one packet. A filter judges every hit, since the nearest may be a face
// that must not be seen, or one that loses a tie.
#include "render/ray/ray.h"
#include "render/ray/ray_world.h"
#include "render/tile/pixels.h"
#include "render/tile/ties.h"

// Hits this close, as a share of their distance, may differ by rounding alone.
#define SAME_DISTANCE 1e-5F

// Parallel rays start at most this many focal distances behind the eye, or their origins would round
// coarsely.
#define LONGEST_RUN_UP 16.0F

enum { SLOT_CACHE_SIZE = 256 };

// The best hit so far of a ray.
typedef struct {
    float nearness;
    uint32_t rank, placement, triangle;
} Hit;

// The triangles of one cluster of one placement, and the id of the first.
typedef struct {
    uint32_t placement, first_triangle, count;
    int32_t first_id;
} KnownSlot;

typedef struct {
    EmbreeQuery query;
    Tile *tile;
    const RayWorld *rays;
    float unit, start; // a ray's point t lies at the depth start + t * unit
    float end;         // the depth at which rays stop
    int place;         // of the block
    Hit hits[BLOCK_PIXELS];
    KnownSlot last, known[SLOT_CACHE_SIZE];
} Tracer;

// The rays of one block.
typedef struct {
    struct RTCRayHit16 packet;
    _Alignas(64) int32_t valid[BLOCK_PIXELS];

} Block;
_Static_assert((int)BLOCK_PIXELS == (int)WIDE_PACKET_RAYS, "a block is one packet");

INLINE float nearness_at(const Tracer *tracer, float t) {
    const Lens *lens = &tracer->tile->lens;
    return lens->orthographic ? -(tracer->start + t * tracer->unit) : 1 / (t * tracer->unit);
}

INLINE Floats distances_at(const Tracer *tracer, Floats nearness) {
    Floats depth = floats_select(shows_something(nearness), lens_depth(&tracer->tile->lens, nearness),
                                 floats_of(INFINITY));
    return (depth - tracer->start) * (1 / tracer->unit);
}

// NOT_DRAWN too for what is left to the rasterizer.
INLINE uint32_t rank_of(const Tracer *tracer, uint32_t placement) {
    const Frame *frame = tracer->tile->frame;
    uint32_t rank = frame->draws->ranks[tracer->rays->placements[placement].instance];
    return rank != NOT_DRAWN && draw_list_at(frame->draws, rank)->pass & frame->engine_passes ? rank
                                                                                              : NOT_DRAWN;
}

INLINE void store_vectors(float *x, float *y, float *z, int first, Vectors v) {
    floats_store(x + first, v.x);
    floats_store(y + first, v.y);
    floats_store(z + first, v.z);
}

// Returns whether any ray is worth tracing.
static bool aim_block(const Tracer *tracer, Block *block) {
    const Tile *tile = tracer->tile;
    const RayWorld *rays = tracer->rays;
    struct RTCRay16 *ray = &block->packet.ray;
    bool any = false;
    for (int part = 0; part < BLOCK_PIXELS; part += LANES) {
        int place = tracer->place + part;
        Vectors sight = pixels_rays(tile, place), origin = vectors_of(rays->eye);
        if (tile->lens.orthographic) {
            sight.z = floats_of(tracer->start);
            origin =
                vectors_add_scaled(origin, vectors_transform(rays->turn, sight), floats_of(1 / tracer->unit));
            sight = vectors_of((const float[3]){0, 0, 1});
        }
        Floats from = floats_of(tile->lens.orthographic ? 0 : tile->lens.near / tracer->unit);
        if (tile->peel.active)
            from = floats_max(
                distances_at(tracer, floats_load(tile->peel.nearness + place)) * (1 - SAME_DISTANCE), from);
        Floats to = distances_at(tracer, floats_load(tile->nearness + place)) * (1 + SAME_DISTANCE);
        to = floats_min(to, floats_of((tracer->end - tracer->start) / tracer->unit));
        Mask valid = floats_less(from, to) &
                     floats_less(vectors_dot(origin, origin), floats_of(RAY_WORLD_REACH * RAY_WORLD_REACH)) &
                     ints_less(pixels_x(place), ints_of(tile->width)) &
                     ints_less(pixels_y(place), ints_of(tile->height));

        store_vectors(ray->org_x, ray->org_y, ray->org_z, part, origin);
        store_vectors(ray->dir_x, ray->dir_y, ray->dir_z, part, vectors_transform(rays->turn, sight));
        floats_store(ray->tnear + part, floats_select(valid, from, floats_of(0)));
        floats_store(ray->tfar + part, floats_select(valid, to, floats_of(0)));
        ints_store(block->valid + part, ints_select(valid, ints_of(-1), ints_of(0)));
        any |= mask_any(valid);
    }
    return any;
}

static void trace(Tracer *tracer, Block *block) {
    for (int i = 0; i < BLOCK_PIXELS; i++) block->packet.hit.geomID[i] = RTC_INVALID_GEOMETRY_ID;
    embree_intersect_wide(&tracer->query, block->valid, &block->packet);
}

// The shader works cluster by cluster, so pixels of one cluster should share a slot, though they need not.
static void find_slot(Tracer *tracer, uint32_t placement, uint32_t triangle) {
    const RayChunk *chunk = tracer->rays->placements[placement].chunk;
    const ChunkMember *member = ray_chunk_member(chunk, triangle);
    KnownSlot *known = &tracer->known[(member->cluster + placement * 37) % SLOT_CACHE_SIZE];
    if (known->placement != placement || known->first_triangle != member->first_triangle || !known->count)
        *known = (KnownSlot){
            placement, member->first_triangle, member[1].first_triangle - member->first_triangle,
            tile_add_slot(tracer->tile, rank_of(tracer, placement), ray_chunk_cluster(chunk, member))};
    tracer->last = *known;
}

INLINE void show(Tracer *tracer, int place, float nearness, uint32_t placement, uint32_t triangle) {
    const KnownSlot *slot = &tracer->last;
    if (slot->placement != placement || triangle - slot->first_triangle >= slot->count)
        find_slot(tracer, placement, triangle);
    tracer->tile->nearness[place] = nearness;
    tracer->tile->ids[place] = slot->first_id + (int32_t)(triangle - slot->first_triangle);
}

// A ray along an edge hits the triangles on both sides, and only one of them may be blended.
static bool is_next_layer(const Tile *tile, int place, float nearness, uint32_t rank) {
    if (!tile->peel.active) return true;
    if (tile->peel.ranks[place] == (int32_t)rank)
        return nearness <
               tile->peel.nearness[place] -
                   SAME_DISTANCE * fabsf(tile->lens.orthographic ? nearness + tile->lens.near : nearness);
    return tile_is_beyond_peel(tile, place, nearness, rank);
}

static Primitive primitive_of(const Tracer *tracer, const Hit *hit) {
    const RayChunk *chunk = tracer->rays->placements[hit->placement].chunk;
    const ChunkMember *member = ray_chunk_member(chunk, hit->triangle);
    return (Primitive){.cluster = ray_chunk_cluster(chunk, member),
                       .rank = hit->rank,
                       .index = hit->triangle - member->first_triangle};
}

static bool is_better(const Tracer *tracer, int place, const Hit *hit, const Hit *best, float t) {
    Tile *tile = tracer->tile;
    float margin = SAME_DISTANCE * (tile->lens.orthographic ? t * tracer->unit : hit->nearness);
    if (best->rank == NOT_DRAWN || fabsf(hit->nearness - best->nearness) > margin)
        return hit->nearness > best->nearness;
    // Layers are peeled in the order of tile_is_beyond_peel().
    if (tile->frame->peels)
        return hit->nearness > best->nearness || (hit->nearness == best->nearness && hit->rank < best->rank);
    return tie_is_won(tile, place, primitive_of(tracer, hit), primitive_of(tracer, best), hit->nearness,
                      best->nearness);
}

static void filter_hits(const Offer *offer) {
    Tracer *tracer = (Tracer *)offer->context;
    for (unsigned i = 0; i < offer->N; i++) {
        if (!offer->valid[i]) continue;
        offer->valid[i] = 0;
        uint32_t placement = OFFERED_HITS(offer, unsigned, instID)[i], rank = rank_of(tracer, placement);
        if (rank == NOT_DRAWN) continue;
        int hidden_side = draw_list_at(tracer->tile->frame->draws, rank)->hidden_side;
        if (hidden_side && offer_facing(offer, i) * (float)hidden_side > 0) continue;
        unsigned ray = OFFERED_RAYS(offer, unsigned, id)[i];
        int place = tracer->place + (int)ray;
        float *t = &OFFERED_RAYS(offer, float, tfar)[i];
        Hit hit = {nearness_at(tracer, *t), rank, placement, OFFERED_HITS(offer, unsigned, primID)[i]};
        if (!is_better(tracer, place, &hit, &tracer->hits[ray], *t) ||
            !is_next_layer(tracer->tile, place, hit.nearness, rank))
            continue;
        tracer->hits[ray] = hit;
        // Another face may coincide with this one, so the search goes on a little beyond.
        *t *= 1 + SAME_DISTANCE;
        offer->valid[i] = -1;
    }
}

static void trace_filtered(Tracer *tracer, Block *block) {
    const float *ceiling = tracer->tile->nearness + tracer->place;
    for (int i = 0; i < BLOCK_PIXELS; i++) tracer->hits[i] = (Hit){.nearness = ceiling[i], .rank = NOT_DRAWN};
    trace(tracer, block);
    for (int i = 0; i < BLOCK_PIXELS; i++) {
        const Hit *hit = &tracer->hits[i];
        if (hit->rank != NOT_DRAWN)
            show(tracer, tracer->place + i, hit->nearness, hit->placement, hit->triangle);
    }
}

static void trace_tile(Tracer *tracer, Block *block, float start, float end) {
    tracer->start = start;
    tracer->end = end;
    for (tracer->place = 0;
         tracer->place < TILE_PIXELS && !progress_cancelled(tracer->tile->frame->def->progress);
         tracer->place += BLOCK_PIXELS)
        if (aim_block(tracer, block)) trace_filtered(tracer, block);
}

void KERNEL(ray_triangles)(Tile *tile) {
    const Frame *frame = tile->frame;
    Tracer tracer = {.query = {.embree = frame->rays->embree,
                               .scene = frame->rays->scene,
                               .filter = filter_hits,
                               .coherent = true},
                     .tile = tile,
                     .rays = frame->rays,
                     .unit = (float)frame->rays->unit};
    Block block = {0};
    for (unsigned i = 0; i < BLOCK_PIXELS; i++) {
        block.packet.ray.mask[i] = UINT32_MAX;
        block.packet.ray.id[i] = i;
    }
    float start =
        tile->lens.orthographic ? fmaxf(tile->lens.near, -LONGEST_RUN_UP / frame->per_focal_distance) : 0;
    trace_tile(&tracer, &block, start, INFINITY);
    if (tile->lens.orthographic && tile->lens.near < start)
        trace_tile(&tracer, &block, tile->lens.near, start);
}
