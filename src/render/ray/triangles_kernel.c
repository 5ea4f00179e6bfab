// Each block of pixels is traced as one packet. Most take Embree's nearest hit as it is. Once a tile meets a
// face that must not be seen, and wherever layers are peeled, a filter judges every hit instead.
#include "render/ray/ray.h"
#include "render/ray/ray_world.h"
#include "render/tile/pixels.h"

// Hits this close, as a share of their distance, may differ by rounding alone.
#define SAME_DISTANCE 1e-5F

enum { SLOT_CACHE_SIZE = 256 };

// The best hit so far of a ray that is filtered.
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
    int place;         // of the block
    Hit hits[BLOCK_PIXELS];
    KnownSlot last, known[SLOT_CACHE_SIZE];
} Tracer;

// The rays of one block.
typedef struct {
    struct RTCRayHit16 packet;
    _Alignas(64) int32_t valid[BLOCK_PIXELS];
    float sight[3][BLOCK_PIXELS]; // the direction in view space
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
        Floats from = floats_of((tile->lens.near - tracer->start) / tracer->unit);
        if (tile->peel.active)
            from = floats_max(
                distances_at(tracer, floats_load(tile->peel.nearness + place)) * (1 - SAME_DISTANCE), from);
        Floats to = distances_at(tracer, floats_load(tile->nearness + place)) * (1 + SAME_DISTANCE);
        Mask valid = floats_less(from, to) &
                     floats_less(vectors_dot(origin, origin), floats_of(RAY_WORLD_REACH * RAY_WORLD_REACH)) &
                     ints_less(pixels_x(place), ints_of(tile->width)) &
                     ints_less(pixels_y(place), ints_of(tile->height));
        store_vectors(block->sight[0], block->sight[1], block->sight[2], part, sight);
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

static void filter_hits(const Offer *offer) {
    Tracer *tracer = (Tracer *)offer->context;
    for (unsigned i = 0; i < offer->N; i++) {
        if (!offer->valid[i]) continue;
        offer->valid[i] = 0;
        uint32_t placement = OFFERED_HITS(offer, unsigned, instID)[i], rank = rank_of(tracer, placement);
        if (rank == NOT_DRAWN ||
            offer_facing(offer, i) * (float)draw_list_at(tracer->tile->frame->draws, rank)->hidden_side > 0)
            continue;
        unsigned ray = OFFERED_RAYS(offer, unsigned, id)[i];
        float *t = &OFFERED_RAYS(offer, float, tfar)[i], nearness = nearness_at(tracer, *t);
        Hit *best = &tracer->hits[ray];
        bool better = nearness > best->nearness || (nearness == best->nearness && rank < best->rank);
        if (!better || !is_next_layer(tracer->tile, tracer->place + (int)ray, nearness, rank)) continue;
        *best = (Hit){nearness, rank, placement, OFFERED_HITS(offer, unsigned, primID)[i]};
        // An earlier draw may coincide with this one, so the search goes on a little beyond.
        *t *= 1 + SAME_DISTANCE;
        offer->valid[i] = -1;
    }
}

static void trace_filtered(Tracer *tracer, Block *block) {
    const float *ceiling = tracer->tile->nearness + tracer->place;
    for (int i = 0; i < BLOCK_PIXELS; i++) tracer->hits[i] = (Hit){.nearness = ceiling[i]};
    trace(tracer, block);
    for (int i = 0; i < BLOCK_PIXELS; i++) {
        const Hit *hit = &tracer->hits[i];
        if (hit->nearness > ceiling[i])
            show(tracer, tracer->place + i, hit->nearness, hit->placement, hit->triangle);
    }
}

// Embree gives the face's normal in the mesh's coordinates.
static bool may_be_seen(const Tracer *tracer, const Block *block, int i) {
    const struct RTCHit16 *hit = &block->packet.hit;
    uint32_t rank = rank_of(tracer, hit->instID[0][i]);
    if (rank == NOT_DRAWN) return false;
    const Draw *draw = draw_list_at(tracer->tile->frame->draws, rank);
    if (!draw->hidden_side) return true;
    float facing = 0;
    for (int row = 0; row < 3; row++) {
        const float *m = draw->normal_to_view[row];
        facing += block->sight[row][i] * (m[0] * hit->Ng_x[i] + m[1] * hit->Ng_y[i] + m[2] * hit->Ng_z[i]);
    }
    return facing * (float)draw->hidden_side <= 0;
}

// Returns false, having changed nothing in the tile, if the block needs the filter.
static bool trace_plainly(Tracer *tracer, Block *block) {
    trace(tracer, block);
    const struct RTCRayHit16 *packet = &block->packet;
    uint32_t found = 0;
    for (int i = 0; i < BLOCK_PIXELS; i++)
        found |= (uint32_t)(packet->hit.geomID[i] != RTC_INVALID_GEOMETRY_ID) << i;
    for (uint32_t rest = found; rest; rest &= rest - 1)
        if (!may_be_seen(tracer, block, lowest_bit(rest))) return false;
    for (; found; found &= found - 1) {
        int i = lowest_bit(found);
        show(tracer, tracer->place + i, nearness_at(tracer, packet->ray.tfar[i]), packet->hit.instID[0][i],
             packet->hit.primID[i]);
    }
    return true;
}

void KERNEL(ray_triangles)(Tile *tile) {
    const Frame *frame = tile->frame;
    bool filters = tile->peel.active || frame->peels;
    Tracer tracer = {.query = {.embree = frame->rays->embree,
                               .scene = frame->rays->scene,
                               .filter = filters ? filter_hits : NULL,
                               .coherent = true},
                     .tile = tile,
                     .rays = frame->rays,
                     .unit = (float)frame->rays->unit,
                     .start = tile->lens.orthographic ? tile->lens.near : 0};
    Block block = {0};
    for (unsigned i = 0; i < BLOCK_PIXELS; i++) {
        block.packet.ray.mask[i] = UINT32_MAX;
        block.packet.ray.id[i] = i;
    }
    for (; tracer.place < TILE_PIXELS && !progress_cancelled(frame->def->progress);
         tracer.place += BLOCK_PIXELS) {
        if (!aim_block(&tracer, &block)) continue;
        if (!tracer.query.filter) {
            if (trace_plainly(&tracer, &block)) continue;
            tracer.query.filter = filter_hits;
            aim_block(&tracer, &block); // the hits have shortened the rays
        }
        trace_filtered(&tracer, &block);
    }
}
