// One worker's view of one rectangle of the picture, and the narrow interface between visibility and
// shading: an engine fills `nearness` and `ids`, and the shader turns those into `colours`.
#pragma once

#include "render/frame.h"
#include "render/span/scanline.h"
#include "render/tile/lens.h"
#include "render/tile/lookahead.h"

#include <string.h>

// Buffers hold blocks of 4 x 4 pixels, row by row, so that a vector covers a compact patch.
enum {
    BLOCK_SIDE = 4,
    BLOCK_PIXELS = BLOCK_SIDE * BLOCK_SIDE,
    TILE_PIXELS = TILE_WIDTH * TILE_HEIGHT,
    TILE_SLOTS = 2 * TILE_PIXELS,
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
    const Cluster *cluster;
    uint32_t rank; // of the draw
} Slot;

// The pixels of one vector that show one slot. Or several whole vectors in a row that show one primitive.
typedef struct {
    uint16_t place, lanes;
    uint16_t length; // in vectors
    uint16_t next;   // the slot's next patch; 0 ends the list
} Patch;

// The first of a slot's patches that show one primitive in every lane, and the first of the others.
typedef struct {
    uint16_t uniform, mixed;
} PatchLists;

typedef struct {
    // Before an engine runs, `ids` is ID_NOTHING, and `nearness` is what a surface must exceed to be seen:
    // zero, or a section plane's, or infinity where the pixel needs nothing more.
    _Alignas(64) float nearness[TILE_PIXELS];
    int32_t ids[TILE_PIXELS];
    Pixel colours[TILE_PIXELS];

    // With has_floor, surfaces are seen only beyond it; see tile_is_beyond_floor().
    float floor[TILE_PIXELS];
    int32_t floor_ranks[TILE_PIXELS];

    // In a layered frame the shader also notes each pixel's draw, and the layers and samples add up here.
    int32_t ranks[TILE_PIXELS];
    float sums[4][TILE_PIXELS];       // premultiplied red, green, blue and alpha
    float transmittance[TILE_PIXELS]; // of the layers so far
    float seen_nearness[TILE_PIXELS]; // of the first thing that the centre sample shows; 0 for nothing
    int32_t seen_ranks[TILE_PIXELS];

    // With a light map, the shares of the surroundings' light and of the key light that arrive.
    float ambient_share[TILE_PIXELS], key_share[TILE_PIXELS];
    // In the angular projection, the unit ray of each pixel. In the others a ray's x depends only on the
    // column and its y on the row, so one row of blocks and one column of blocks hold them all.
    float rays[3][TILE_PIXELS];
    float column_rays[TILE_WIDTH * BLOCK_SIDE], row_rays[TILE_HEIGHT * BLOCK_SIDE];

    Scanline scanlines[TILE_HEIGHT]; // the span engine's

    Slot slots[TILE_SLOTS]; // in the order of drawing, from 1
    PatchLists patch_lists[TILE_SLOTS];
    Patch patches[TILE_PIXELS + 1];
    // The index in each lane of each patch; a uniform one has only the first. Lanes outside a patch repeat
    // one inside, so all are safe to look up.
    uint8_t patch_indices[(TILE_PIXELS + 1) * BLOCK_PIXELS];

    const Frame *frame;
    int column, row;          // among the tiles
    int left, top;            // in the picture
    int width, height;        // less than the full size at the picture's edges
    float sample_x, sample_y; // from each pixel's centre to where it is sampled now
    Lens lens;
    Lookahead lookahead;
    int slot_count; // with the unused slot 0
    bool has_floor;
    bool at_section;     // the floor is the section plane, so a back face here means the inside of a solid
    bool is_clear;       // `nearness` and `ids` are all zero
    bool shows_anything; // once drawn. If not, the buffers say nothing

    // This worker's, over the frame.
    FrameStats stats;
    double busy_seconds;
} Tile;

// NULL when out of memory; free() releases it.
Tile *tile_create(void);
void tile_place(Tile *tile, const Frame *frame, int column, int row);
// Moves the samples away from the pixels' centres.
void tile_aim(Tile *tile, float sample_x, float sample_y);

// Drops the slots that no pixel shows any more, and renumbers the rest in the same order.
void tile_compact_slots(Tile *tile);

// Returns the id of the cluster's first primitive. Ids handed out before stay valid only in tile->ids.
static inline int32_t tile_add_slot(Tile *tile, uint32_t rank, const Cluster *cluster) {
    if (tile->slot_count == TILE_SLOTS) tile_compact_slots(tile);
    tile->slots[tile->slot_count] = (Slot){cluster, rank};
    tile->is_clear = false;
    return tile->slot_count++ << ID_SLOT_SHIFT;
}

// Of surfaces that coincide, the first drawn is seen. Later draws follow in later layers.
static inline bool tile_is_beyond_floor(const Tile *tile, int place, float nearness, uint32_t rank) {
    return nearness < tile->floor[place] ||
           (nearness == tile->floor[place] && (int32_t)rank > tile->floor_ranks[place]);
}

// The depth test for one pixel, where the lower id wins a tie. Positive floats order as their bits do, which
// makes it one comparison and no branch to mispredict.
static inline void tile_plot(Tile *tile, int place, uint32_t nearness_bits, int32_t id) {
    uint32_t old_bits;
    memcpy(&old_bits, &tile->nearness[place], sizeof old_bits);
    uint64_t old = (uint64_t)old_bits << 32 | ~(uint32_t)tile->ids[place];
    uint64_t offered = (uint64_t)nearness_bits << 32 | ~(uint32_t)id;
    uint64_t best = offered > old ? offered : old;
    uint32_t best_bits = (uint32_t)(best >> 32);
    memcpy(&tile->nearness[place], &best_bits, sizeof best_bits);
    tile->ids[place] = (int32_t) ~(uint32_t)best;
}
