// Pixels are shaded cluster by cluster, not in the order of the picture. Then all lanes of a vector share one
// material, and their vertices come from one small table instead of from all over memory.
#include "render/shade/shade.h"

#include "base/memory.h"
#include "render/shade/surfaces.h"

static void list_patches(Tile *tile, Pixel background) {
    memset(tile->patch_lists, 0, (size_t)tile->slot_count * sizeof *tile->patch_lists);
    uint16_t count = 0;
    // Backwards, so that each list comes out in the order of the tile.
    for (int place = TILE_PIXELS - LANES; place >= 0; place -= LANES) {
        Ints ids = ints_load(tile->ids + place), slots = ids >> ID_SLOT_SHIFT;
        int32_t first = tile->ids[place];
        ints_store(tile->colours + place, ints_of((int32_t)background));
        if (mask_bits(ints_equal(ids, ints_of(first))) == ALL_LANES) {
            if (first == ID_NOTHING) continue;
            uint16_t *head = &tile->patch_lists[first >> ID_SLOT_SHIFT].uniform;
            tile->patches[++count] = (Patch){(uint16_t)place, ALL_LANES, *head};
            *head = count;
            continue;
        }
        for (uint32_t rest = mask_bits(ints_less(ints_of(0), slots)); rest;) {
            int32_t slot = tile->ids[place + lowest_bit(rest)] >> ID_SLOT_SHIFT;
            uint32_t lanes = mask_bits(ints_equal(slots, ints_of(slot)));
            tile->patches[++count] = (Patch){(uint16_t)place, (uint16_t)lanes, tile->patch_lists[slot].mixed};
            tile->patch_lists[slot].mixed = count;
            rest &= ~lanes;
        }
    }
}

static int next_seen_slot(const Tile *tile, int slot) {
    do slot++;
    while (slot < tile->slot_count && !(tile->patch_lists[slot].uniform | tile->patch_lists[slot].mixed));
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

static void begin_draw(Surfaces *surfaces, uint32_t rank) {
    const Tile *tile = surfaces->tile;
    const Draw *draw = surfaces->draw = draw_list_at(tile->frame->draws, rank);
    surfaces->rank = rank;
    surfaces->needs = (Needs){.normals = draw->shading != SHADING_UNLIT,
                              .colours = draw->vertex_colours,
                              .tangents = draw_uses_map(draw, MAP_NORMAL),
                              .marks = draw->drawn_as == PRIMITIVE_TRIANGLES &&
                                       (tile->at_section || tile->frame->def->look.style == STYLE_EDGES)};
    for (MapKind kind = 0; kind < MAP_COUNT; kind++)
        if (draw_uses_map(draw, kind)) surfaces->needs.uv_sets[draw->material->maps[kind].uv_set != 0] = true;
}

void KERNEL(shade_tile)(Tile *tile, Pixel background) {
    list_patches(tile, background);
    Surfaces surfaces; // large, and an initializer would clear it
    surfaces.tile = tile;
    surfaces.count = 0;
    surfaces.draw = NULL;
    for (int slot = next_seen_slot(tile, 0), next; slot < tile->slot_count; slot = next) {
        next = next_seen_slot(tile, slot);
        if (next < tile->slot_count) prefetch_slot(tile, &tile->slots[next]);
        const Slot *seen = &tile->slots[slot];
        if (!surfaces.draw || seen->rank != surfaces.rank) {
            KERNEL(surfaces_flush)(&surfaces);
            begin_draw(&surfaces, seen->rank);
        }
        if (surfaces.draw->drawn_as == PRIMITIVE_POINTS)
            KERNEL(surfaces_add_points)(&surfaces, seen->cluster, tile->patch_lists[slot]);
        else if (surfaces.draw->mesh->kind == PRIMITIVE_LINES)
            KERNEL(surfaces_add_lines)(&surfaces, seen->cluster, tile->patch_lists[slot]);
        else
            KERNEL(surfaces_add_triangles)(&surfaces, seen->cluster, tile->patch_lists[slot]);
    }
    KERNEL(surfaces_flush)(&surfaces);
}
