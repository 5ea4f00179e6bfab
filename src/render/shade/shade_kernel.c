// Pixels are shaded cluster by cluster, not in the order of the picture. Then all lanes of a vector share one
// material, and their vertices come from one small table instead of from all over memory.
#include "render/shade/shade.h"

#include "render/shade/surfaces.h"

INLINE bool shows_only(const Tile *tile, size_t place, int32_t id) {
    return mask_bits(ints_equal(ints_load(tile->ids + place), ints_of(id))) == ALL_LANES;
}

INLINE void link_run(Shader *shader, size_t number, uint16_t *head, size_t place, uint32_t lanes,
                     size_t length) {
    shader->runs[number] = (PixelRun){(uint16_t)place, (uint16_t)lanes, (uint16_t)length, *head};
    *head = (uint16_t)number;
}

static void list_runs(Shader *shader, const Tile *tile, Pixel background) {
    memset(shader->run_lists, 0, (size_t)tile->slot_count * sizeof *shader->run_lists);
    size_t count = 0;
    for (size_t place = 0, end; place < TILE_PIXELS; place = end) {
        end = place + LANES;
        int32_t id = tile->ids[place];
        ints_store(shader->colours + place, ints_of((int32_t)background));
        if (shows_only(tile, place, id)) {
            for (; end < TILE_PIXELS && shows_only(tile, end, id); end += LANES)
                ints_store(shader->colours + end, ints_of((int32_t)background));
            link_run(shader, ++count, &shader->run_lists[id >> ID_SLOT_SHIFT].uniform, place, ALL_LANES,
                     (end - place) / LANES);
            shader->run_indices[count * LANES] = (uint8_t)id;
            continue;
        }
        Ints ids = ints_load(tile->ids + place);
        uint32_t rest = mask_bits(ints_less(ints_of(ID_NOTHING), ids));
        do {
            Ints first = ints_of(tile->ids[place + (size_t)lowest_bit(rest)]);
            Mask same_slot = ints_less(ids ^ first, ints_of(1 << ID_SLOT_SHIFT));
            link_run(shader, ++count, &shader->run_lists[ints_lane(&first, 0) >> ID_SLOT_SHIFT].mixed, place,
                     mask_bits(same_slot), 1);
            bytes_store(shader->run_indices + count * LANES, ints_select(same_slot, ids, first) & 255);
            rest &= ~mask_bits(same_slot);
        } while (rest);
    }
}

// Lines and points often need no more than this.
static void paint(Shader *shader, int next, Pixel colour) {
    for (; next; next = shader->runs[next].next) {
        PixelRun run = shader->runs[next];
        for (int i = 0; i < run.length; i++)
            ints_store_where(shader->colours + run.place + i * LANES, mask_from_bits(run.lanes),
                             ints_of((int32_t)colour));
    }
}

static int next_seen_slot(const Shader *shader, const Tile *tile, int slot) {
    do slot++;
    while (slot < tile->slot_count && !(shader->run_lists[slot].uniform | shader->run_lists[slot].mixed));
    return slot;
}

// A dense mesh shows a few pixels of each cluster, and fetching it takes longer than shading them.
INLINE void prefetch_slot(Tile *tile, const Slot *slot) {
    const Draw *draw = draw_list_at(tile->frame->draws, slot->rank);
    const Cluster *cluster = slot->cluster;
    // Points need only what follows their positions.
    lookahead_begin(&tile->lookahead,
                    draw->drawn_as == PRIMITIVE_POINTS ? cluster_column(cluster, COLUMN_Z + 1)
                                                       : cluster->words,
                    cluster_column(cluster, draw->mesh->layout.count));
}

static void begin_draw(Surfaces *surfaces, uint32_t rank) {
    const Tile *tile = surfaces->tile;
    const Draw *draw = surfaces->draw = draw_list_at(tile->frame->draws, rank);
    surfaces->rank = rank;
    bool has_marks = draw->drawn_as == PRIMITIVE_TRIANGLES &&
                     (tile->peel.at_section || tile->frame->def->look.style == STYLE_EDGES);
    surfaces->needs = (draw->shading != SHADING_UNLIT ? NEEDS_NORMALS : 0) |
                      (draw->vertex_colours ? NEEDS_COLOURS : 0) |
                      (draw->colouring ? NEEDS_COLOURS | NEEDS_RAMP : 0) |
                      (draw_uses_map(draw, MAP_NORMAL) ? NEEDS_TANGENTS : 0) | (has_marks ? NEEDS_MARKS : 0);
    for (MapKind kind = 0; kind < MAP_COUNT; kind++)
        if (draw_uses_map(draw, kind)) surfaces->needs |= needs_uv_set(draw->material->maps[kind].uv_set);
}

void KERNEL(shade_tile)(Shader *shader, Tile *tile, Pixel background) {
    list_runs(shader, tile, background);
    Surfaces surfaces; // large, and an initializer would clear it
    surfaces.shader = shader;
    surfaces.tile = tile;
    surfaces.count = 0;
    surfaces.draw = NULL;
    for (int slot = next_seen_slot(shader, tile, 0), next; slot < tile->slot_count; slot = next) {
        next = next_seen_slot(shader, tile, slot);
        if (next < tile->slot_count) prefetch_slot(tile, &tile->slots[next]);
        const Slot *seen = &tile->slots[slot];
        if (!surfaces.draw || seen->rank != surfaces.rank) {
            KERNEL(surfaces_flush)(&surfaces);
            begin_draw(&surfaces, seen->rank);
        }
        if (!surfaces.needs && !surfaces.draw->translucent) {
            paint(shader, shader->run_lists[slot].uniform, pixel_from_colour(surfaces.draw->base));
            paint(shader, shader->run_lists[slot].mixed, pixel_from_colour(surfaces.draw->base));
        } else if (surfaces.draw->drawn_as == PRIMITIVE_POINTS)
            KERNEL(surfaces_add_points)(&surfaces, seen->cluster, shader->run_lists[slot]);
        else if (surfaces.draw->mesh->kind == PRIMITIVE_LINES)
            KERNEL(surfaces_add_lines)(&surfaces, seen->cluster, shader->run_lists[slot]);
        else
            KERNEL(surfaces_add_triangles)(&surfaces, seen->cluster, shader->run_lists[slot]);
        lookahead_finish(&tile->lookahead);
    }
    KERNEL(surfaces_flush)(&surfaces);
}
