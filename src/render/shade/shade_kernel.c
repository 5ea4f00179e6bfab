// Pixels are shaded cluster by cluster, not in the order of the picture. Then all lanes of a vector share one
// material, and their vertices come from one small table instead of from all over memory.
#include "render/shade/shade.h"

#include "base/memory.h"
#include "render/tile/pixels.h"

static void list_patches(Tile *tile, Pixel background) {
    memset(tile->first_patch, 0, (size_t)tile->slot_count * sizeof *tile->first_patch);
    uint16_t count = 0;
    // Backwards, so that each list comes out in the order of the tile.
    for (int place = TILE_PIXELS - LANES; place >= 0; place -= LANES) {
        Ints slots = ints_load(tile->ids + place) >> ID_SLOT_SHIFT;
        ints_store(tile->colours + place, ints_of((int32_t)background));
        for (uint32_t rest = mask_bits(ints_less(ints_of(0), slots)); rest;) {
            int32_t slot = tile->ids[place + lowest_bit(rest)] >> ID_SLOT_SHIFT;
            uint32_t lanes = mask_bits(ints_equal(slots, ints_of(slot)));
            tile->patches[++count] = (Patch){(uint16_t)place, (uint16_t)lanes, tile->first_patch[slot]};
            tile->first_patch[slot] = count;
            rest &= ~lanes;
        }
    }
}

static int next_seen_slot(const Tile *tile, int slot) {
    do slot++;
    while (slot < tile->slot_count && !tile->first_patch[slot]);
    return slot;
}

// A dense mesh shows a few pixels of each cluster, and fetching it takes longer than shading them.
static void prefetch_slot(const Tile *tile, const Slot *slot) {
    const Draw *draw = draw_list_at(tile->frame->draws, slot->rank);
    if (draw->drawn_as != PRIMITIVE_TRIANGLES) return;
    const char *end = cluster_column(slot->cluster, draw->mesh->layout.count);
    for (const char *line = (const char *)slot->cluster->words; line < end; line += CACHE_LINE)
        __builtin_prefetch(line);
}

static void shade_batch(const Batch *batch) {
    if (batch->draw->drawn_as == PRIMITIVE_POINTS)
        KERNEL(shade_points)(batch);
    else if (batch->draw->mesh->kind == PRIMITIVE_LINES)
        KERNEL(shade_lines)(batch);
    else if (batch->draw->shading == SHADING_PBR)
        KERNEL(shade_physical_triangles)(batch);
    else
        KERNEL(shade_triangles)(batch);
}

void KERNEL(shade_tile)(Tile *tile, Pixel background) {
    list_patches(tile, background);
    for (int slot = next_seen_slot(tile, 0), next; slot < tile->slot_count; slot = next) {
        next = next_seen_slot(tile, slot);
        if (next < tile->slot_count) prefetch_slot(tile, &tile->slots[next]);
        const Slot *seen = &tile->slots[slot];
        shade_batch(&(Batch){tile, draw_list_at(tile->frame->draws, seen->rank), seen->cluster, seen->rank,
                             tile->first_patch[slot]});
    }
}
