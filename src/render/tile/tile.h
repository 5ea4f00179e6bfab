// One rectangle of the picture and its visibility buffer, which is all that visibility and shading share: an
// engine fills `nearness` and `ids`, and the shader turns those into colours.
#pragma once

#include "render/frame/frame.h"
#include "render/tile/lens.h"
#include "render/tile/lookahead.h"
#include "render/tile/samples.h"
#include "render/tile/stamps.h"

#include <assert.h>
#include <string.h>

// Buffers hold blocks of 4 x 4 pixels, row by row, so that a vector covers a compact patch.
enum {
    BLOCK_SIDE = 4,
    BLOCK_PIXELS = BLOCK_SIDE * BLOCK_SIDE,
    TILE_PIXELS = TILE_WIDTH * TILE_HEIGHT,
    // With several samples each has a plane of its own. The gap keeps the planes in different sets of the
    // cache.
    PLANE_STRIDE = TILE_PIXELS + 7 * BLOCK_PIXELS,
    TILE_SLOTS = (SAMPLE_COUNT + 1) * TILE_PIXELS, // more than can be seen at once
};

// Where the tile's pixel (x, y) lies in its buffers. These serve vectors too.
#define TILE_COLUMN_PLACE(x) (((x) & ~3) * BLOCK_SIDE + ((x)&3))
#define TILE_ROW_PLACE(y) (((y) & ~3) * TILE_WIDTH + ((y)&3) * BLOCK_SIDE)
#define TILE_PLACE(x, y) (TILE_ROW_PLACE(y) + TILE_COLUMN_PLACE(x))
#define TILE_PLACE_X(place) (((place) >> 2 & (TILE_WIDTH - BLOCK_SIDE)) | ((place)&3))
#define TILE_PLACE_Y(place) (((place) / TILE_WIDTH & ~3) | ((place) >> 2 & 3))

// A pixel's id is slot << ID_SLOT_SHIFT | index. The index is that of a primitive in the slot's cluster, or
// of a vertex when the draw is drawn as points.
enum { ID_NOTHING = 0, ID_SLOT_SHIFT = 8 };

typedef struct {
    const Cluster *cluster; // NULL if no pixel shows it, and its page has been given back
    uint32_t rank;          // of the draw
    uint32_t renumbered;    // scratch, for tile_compact_slots()
} Slot;

// What an id stands for. Unlike an id, it stays valid for the whole frame.
typedef struct {
    const Cluster *cluster;
    uint32_t rank, index;
} Primitive;

// Which of two primitives is seen: the first, where lead . ray is positive. See ties.h.
typedef struct {
    Primitive first, second;
    double lead[3];
} Verdict;

enum { VERDICT_CACHE_SIZE = 32 };

// Depth peeling: while it is active, a surface is seen only beyond this; see tile_is_beyond_peel().
typedef struct {
    _Alignas(64) float nearness[TILE_PIXELS];
    int32_t ranks[TILE_PIXELS]; // of the draw that was peeled off there, or -1
    bool active;
    bool at_section; // it is the section plane, so a back face here means the inside of a solid
} PeelDepth;

// In view space. In the angular projection each pixel has a unit ray of its own. In the others a ray's x
// depends only on the column and its y on the row, so one row of blocks and one column of blocks hold them
// all.
typedef struct {
    _Alignas(64) float columns[TILE_WIDTH * BLOCK_SIDE], rows[TILE_HEIGHT * BLOCK_SIDE];
    float angular[3][TILE_PIXELS];
} TileRays;

// See loans.h.
typedef struct {
    struct Loan *list;
    size_t count, capacity, point_bytes;
    void *copies;
    bool has_failed; // in this frame
    Error error;
} Loans;

// NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): a few bytes among megabytes
typedef struct {
    // Before an engine runs, `ids` is ID_NOTHING, and `nearness` is what a surface must exceed to be seen:
    // NEARNESS_NONE, or a section plane's, or infinity where the pixel needs nothing more.
    _Alignas(64) float nearness[SAMPLE_COUNT * PLANE_STRIDE];
    int32_t ids[SAMPLE_COUNT * PLANE_STRIDE];
    int plane_count; // 1, or SAMPLE_COUNT with SAMPLING_MULTI
    // With several planes, no sample of a pixel is further than this. It may lag behind them.
    _Alignas(64) float furthest[TILE_PIXELS];
    // Until a pixel is split, only its first plane is set; see planes.h.
    bool is_split[TILE_PIXELS];
    float whole_slopes[2 * TILE_PIXELS]; // a pair for each vector
    Slot slots[TILE_SLOTS];              // in the order of drawing, from 1
    int slot_count;                      // with the unused slot 0
    bool has_discs;                      // round points have been drawn since it was placed
    bool is_clear;                       // the first plane holds only NEARNESS_NONE and ID_NOTHING
    PeelDepth peel;
    Verdict verdicts[VERDICT_CACHE_SIZE];

    const Cluster *stand_in, *stood_for; // while a sieve's copy is being drawn; slots name the original
    const Frame *frame;
    int column, row;   // among the tiles
    int left, top;     // in the picture
    int width, height; // less than the full size at the picture's edges
    int sample;
    float sample_x, sample_y; // from each pixel's centre to where it is sampled now
    Lens lens;
    TileRays rays;
    Stamps stamps;

    Lookahead lookahead;
    Loans loans;
    FrameStats stats; // of all that was drawn here in this frame
} Tile;

void tile_init(Tile *tile);
void tile_place(Tile *tile, const Frame *frame, int column, int row);
// Puts the first plane at one of the sample_offsets. Any further planes are at the others, and it must be 0.
void tile_aim(Tile *tile, int sample, int plane_count);

static inline int tile_planes_in_use(const Tile *tile, int place) {
    return tile->plane_count > 1 && tile->is_split[place] ? SAMPLE_COUNT : 1;
}

// Drops the slots that no pixel shows any more, and renumbers the rest in the same order.
void tile_compact_slots(Tile *tile);

// Returns the id of the cluster's first primitive. Ids handed out before stay valid only in tile->ids.
static inline int32_t tile_add_slot(Tile *tile, uint32_t rank, const Cluster *cluster) {
    if (tile->slot_count == TILE_SLOTS) tile_compact_slots(tile);
    assert(tile->slot_count < TILE_SLOTS && rank < tile->frame->draws->count);
    tile->slots[tile->slot_count] =
        (Slot){.cluster = cluster == tile->stand_in ? tile->stood_for : cluster, .rank = rank};
    tile->is_clear = false;
    return tile->slot_count++ << ID_SLOT_SHIFT;
}

// Of surfaces that coincide, the first drawn is seen. Later draws follow in later layers.
static inline bool tile_is_beyond_peel(const Tile *tile, int place, float nearness, uint32_t rank) {
    return nearness < tile->peel.nearness[place] ||
           (nearness == tile->peel.nearness[place] && (int32_t)rank > tile->peel.ranks[place]);
}

static inline Primitive tile_primitive(const Tile *tile, int32_t id) {
    const Slot *slot = &tile->slots[id >> ID_SLOT_SHIFT];
    return (Primitive){slot->cluster, slot->rank, (uint32_t)id & 255};
}
