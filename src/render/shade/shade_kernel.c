// Pixels are shaded cluster by cluster, not in the order of the picture. Then all lanes of a vector share one
// material, and their vertices come from one small table instead of from all over memory.
#include "render/shade/shade.h"

#include "render/shade/surfaces.h"

static void list_patches(Tile *tile, Pixel background) {
    memset(tile->patch_lists, 0, (size_t)tile->slot_count * sizeof *tile->patch_lists);
    size_t count = 0;
    // Backwards, so that each list comes out in the order of the tile.
    for (int place = TILE_PIXELS - LANES; place >= 0; place -= LANES) {
        Ints ids = ints_load(tile->ids + place);
        uint32_t rest = mask_bits(ints_less(ints_of(ID_NOTHING), ids));
        ints_store(tile->colours + place, ints_of((int32_t)background));
        while (rest) {
            int32_t id = tile->ids[place + lowest_bit(rest)];
            Mask same_slot = ints_less(ids ^ id, ints_of(1 << ID_SLOT_SHIFT));
            bool uniform = mask_bits(ints_equal(ids, ints_of(id))) == ALL_LANES;
            PatchLists *lists = &tile->patch_lists[id >> ID_SLOT_SHIFT];
            uint16_t *head = uniform ? &lists->uniform : &lists->mixed;
            tile->patches[++count] = (Patch){(uint16_t)place, (uint16_t)mask_bits(same_slot), *head};
            *head = (uint16_t)count;
            bytes_store(tile->patch_indices + count * LANES, ints_select(same_slot, ids, ints_of(id)) & 255);
            rest &= ~mask_bits(same_slot);
        }
    }
}

// Lines and points often need no more than this.
static void paint(Tile *tile, int next, Pixel colour) {
    for (; next; next = tile->patches[next].next)
        ints_store_where(tile->colours + tile->patches[next].place, mask_from_bits(tile->patches[next].lanes),
                         ints_of((int32_t)colour));
}

static bool is_one_colour(const Surfaces *surfaces) {
    const Draw *draw = surfaces->draw;
    return draw->shading == SHADING_UNLIT && !draw->vertex_colours && !draw->maps && !surfaces->needs.marks &&
           !surfaces->tile->frame->layered;
}

static int next_seen_slot(const Tile *tile, int slot) {
    do slot++;
    while (slot < tile->slot_count && !(tile->patch_lists[slot].uniform | tile->patch_lists[slot].mixed));
    return slot;
}

// A dense mesh shows a few pixels of each cluster, and fetching it takes longer than shading them.
INLINE void prefetch_slot(const Tile *tile, const Slot *slot) {
    const Draw *draw = draw_list_at(tile->frame->draws, slot->rank);
    if (draw->drawn_as == PRIMITIVE_TRIANGLES)
        prefetch_range(slot->cluster->words, cluster_column(slot->cluster, draw->mesh->layout.count));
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
        if (is_one_colour(&surfaces)) {
            paint(tile, tile->patch_lists[slot].uniform, pixel_from_colour(surfaces.draw->base));
            paint(tile, tile->patch_lists[slot].mixed, pixel_from_colour(surfaces.draw->base));
        } else if (surfaces.draw->drawn_as == PRIMITIVE_POINTS)
            KERNEL(surfaces_add_points)(&surfaces, seen->cluster, tile->patch_lists[slot]);
        else if (surfaces.draw->mesh->kind == PRIMITIVE_LINES)
            KERNEL(surfaces_add_lines)(&surfaces, seen->cluster, tile->patch_lists[slot]);
        else
            KERNEL(surfaces_add_triangles)(&surfaces, seen->cluster, tile->patch_lists[slot]);
    }
    KERNEL(surfaces_flush)(&surfaces);
}
