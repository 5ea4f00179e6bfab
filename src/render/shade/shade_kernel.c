// Pixels are shaded cluster by cluster, not in the order of the picture. Then all lanes of a vector share one
// material, and their vertices come from one small table instead of from all over memory.
#include "render/shade/shade.h"

#include "render/shade/dots.h"

#include "render/shade/surfaces.h"
#include "render/tile/sites.h"

INLINE bool shows_only(const Canvas *canvas, size_t place, int32_t id) {
    return mask_bits(ints_equal(ints_load(canvas->ids + place), ints_of(id))) == ALL_LANES;
}

INLINE void link_run(Shader *shader, size_t number, uint32_t *head, size_t place, uint32_t lanes,
                     size_t length) {
    shader->runs[number] = (PixelRun){(uint16_t)place, (uint16_t)lanes, (uint16_t)length, *head};
    *head = (uint32_t)number;
}

static void list_runs(Shader *shader, const Tile *tile, const Canvas *canvas, size_t length,
                      Pixel background) {
    memset(shader->run_lists, 0, (size_t)tile->slot_count * sizeof *shader->run_lists);
    size_t count = 0;
    for (size_t place = 0, end; place < length; place = end) {
        end = place + LANES;
        int32_t id = canvas->ids[place];
        ints_store(canvas->colours + place, ints_of((int32_t)background));
        if (shows_only(canvas, place, id)) {
            size_t stop =
                length < place + TILE_PIXELS ? length : place + TILE_PIXELS; // for a run's length to fit
            for (; end < stop && shows_only(canvas, end, id); end += LANES)
                ints_store(canvas->colours + end, ints_of((int32_t)background));
            link_run(shader, ++count, &shader->run_lists[id >> ID_SLOT_SHIFT].uniform, place, ALL_LANES,
                     (end - place) / LANES);
            shader->run_indices[count * LANES] = (uint8_t)id;
            continue;
        }
        Ints ids = ints_load(canvas->ids + place);
        uint32_t rest = mask_bits(ints_less(ints_of(ID_NOTHING), ids));
        do {
            Ints first = ints_of(canvas->ids[place + (size_t)lowest_bit(rest)]);
            Mask same_slot = ints_less(ids ^ first, ints_of(1 << ID_SLOT_SHIFT));
            link_run(shader, ++count, &shader->run_lists[ints_lane(&first, 0) >> ID_SLOT_SHIFT].mixed, place,
                     mask_bits(same_slot), 1);
            bytes_store(shader->run_indices + count * LANES, ints_select(same_slot, ids, first) & 255);
            rest &= ~mask_bits(same_slot);
        } while (rest);
    }
}

// Lines and points often need no more than this.
static void paint(const Shader *shader, const Canvas *canvas, uint32_t next, Pixel colour) {
    for (; next; next = shader->runs[next].next) {
        PixelRun run = shader->runs[next];
        for (int i = 0; i < run.length; i++)
            ints_store_where(canvas->colours + run.place + i * LANES, mask_from_bits(run.lanes),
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
    bool has_marks =
        draw->drawn_as == PRIMITIVE_TRIANGLES &&
        ((tile->peel.at_section && !surfaces->canvas.sites) || tile->frame->def->look.style == STYLE_EDGES);
    surfaces->needs = (draw->shading != SHADING_UNLIT ? NEEDS_NORMALS : 0) |
                      (draw->vertex_colours ? NEEDS_COLOURS : 0) |
                      (draw->colouring ? NEEDS_COLOURS | NEEDS_RAMP : 0) |
                      (draw_uses_map(draw, MAP_NORMAL) ? NEEDS_TANGENTS : 0) | (has_marks ? NEEDS_MARKS : 0);
    for (MapKind kind = 0; kind < MAP_COUNT; kind++)
        if (draw_uses_map(draw, kind)) surfaces->needs |= needs_uv_set(draw->material->maps[kind].uv_set);
}

// The queue is large, and an initializer would clear it.
static void surfaces_begin(Surfaces *surfaces, Shader *shader, Tile *tile, Canvas canvas) {
    surfaces->shader = shader;
    surfaces->tile = tile;
    surfaces->canvas = canvas;
    surfaces->count = 0;
    surfaces->draw = NULL;
}

static void shade_slot(Surfaces *surfaces, const Cluster *cluster, RunLists lists) {
    const Draw *draw = surfaces->draw;
    if (!surfaces->needs && !draw->is_masked) {
        paint(surfaces->shader, &surfaces->canvas, lists.uniform, pixel_from_colour(draw->base));
        paint(surfaces->shader, &surfaces->canvas, lists.mixed, pixel_from_colour(draw->base));
    } else if (draw->drawn_as == PRIMITIVE_POINTS)
        KERNEL(surfaces_add_points)(surfaces, cluster, lists);
    else if (draw->mesh->kind == PRIMITIVE_LINES)
        KERNEL(surfaces_add_lines)(surfaces, cluster, lists);
    else
        KERNEL(surfaces_add_triangles)(surfaces, cluster, lists);
}

// Lists the first slot of each draw, and then the end. Returns how many draws there are, or 0 unless they are
// few, and all could be shaded as micro triangles.
enum { MICRO_DRAWS = 8 };
static int list_micro_draws(Surfaces *surfaces, int starts[MICRO_DRAWS + 1]) {
    const Tile *tile = surfaces->tile;
    int count = 0;
    for (int slot = 1; slot < tile->slot_count; slot++) {
        if (slot > 1 && tile->slots[slot].rank == tile->slots[slot - 1].rank) continue;
        begin_draw(surfaces, tile->slots[slot].rank);
        if (count == MICRO_DRAWS || surfaces->draw->drawn_as != PRIMITIVE_TRIANGLES || !surfaces->needs ||
            surfaces->needs & ~(Needs)MICRO_NEEDS)
            return 0;
        starts[count++] = slot;
    }
    starts[count] = tile->slot_count;
    return count;
}

// Returns false if sorting by cluster is likely to be quicker: that costs about as much for a cluster as this
// does for MICRO_PIXELS pixels.
enum { MICRO_PIXELS = 48, MICRO_LEAST_SLOTS = 48 };
static bool shade_micro_triangles(Surfaces *surfaces, size_t length, Pixel background) {
    const Canvas *canvas = &surfaces->canvas;
    int starts[MICRO_DRAWS + 1], slots = surfaces->tile->slot_count, covered = 0;
    int count = slots < MICRO_LEAST_SLOTS ? 0 : list_micro_draws(surfaces, starts);
    for (size_t place = 0; count > 0 && place < length; place += LANES) {
        covered += mask_any(ints_less(ints_of(ID_NOTHING), ints_load(canvas->ids + place))) ? LANES : 0;
        ints_store(canvas->colours + place, ints_of((int32_t)background));
    }
    if (count == 0 || covered > slots * MICRO_PIXELS) return false;
    for (int i = 0; i < count; i++) {
        begin_draw(surfaces, surfaces->tile->slots[starts[i]].rank);
        KERNEL(surfaces_add_micro_triangles)(surfaces, length, starts[i], starts[i + 1]);
    }
    return true;
}

static void shade_canvas(Shader *shader, Tile *tile, Canvas canvas, size_t length, Pixel background) {
    Surfaces surfaces;
    surfaces_begin(&surfaces, shader, tile, canvas);
    if (shade_micro_triangles(&surfaces, length, background)) return;
    list_runs(shader, tile, &canvas, length, background);
    for (int slot = next_seen_slot(shader, tile, 0), next; slot < tile->slot_count; slot = next) {
        next = next_seen_slot(shader, tile, slot);
        if (next < tile->slot_count) prefetch_slot(tile, &tile->slots[next]);
        const Slot *seen = &tile->slots[slot];
        if (!surfaces.draw || seen->rank != surfaces.rank) {
            KERNEL(surfaces_flush)(&surfaces);
            begin_draw(&surfaces, seen->rank);
        }
        shade_slot(&surfaces, seen->cluster, shader->run_lists[slot]);
        lookahead_finish(&tile->lookahead);
    }
    KERNEL(surfaces_flush)(&surfaces);
}

void KERNEL(shade_tile)(Shader *shader, Tile *tile, Pixel background) {
    if (KERNEL(shade_dots)(shader, tile, background)) return;
    Canvas pixels = {tile->ids,         NULL,           tile->nearness, shader->ambient_share,
                     shader->key_share, shader->colours};
    shade_canvas(shader, tile, pixels, TILE_PIXELS, background);
}

static Canvas canvas_of(Shader *shader, Fragments *fragments) {
    return (Canvas){fragments->ids,
                    fragments->sites,
                    fragments->nearness,
                    shader->fragment_ambient_share,
                    shader->fragment_key_share,
                    shader->fragment_colours};
}

static void aim_fragments(Shader *shader, const Tile *tile, const Fragments *fragments) {
    const Lens lens = tile->lens;
    bool multisampled = tile->plane_count > 1;
    for (int first = 0, count = fragments->count; first < count; first += LANES) {
        Vectors rays = sites_rays(&lens, ints_load(fragments->sites + first), multisampled);
        floats_store(shader->fragment_rays[0] + first, rays.x);
        floats_store(shader->fragment_rays[1] + first, rays.y);
    }
}

void KERNEL(shade_fragments)(Shader *shader, Tile *tile, Fragments *fragments) {
    aim_fragments(shader, tile, fragments);
    shade_canvas(shader, tile, canvas_of(shader, fragments), (size_t)fragments->count, 0);
}

// Returns the runs, of which each triangle makes one.
static RunLists begin_list(Surfaces *surfaces, Shader *shader, Tile *tile, Fragments *list) {
    surfaces_begin(surfaces, shader, tile, canvas_of(shader, list));
    begin_draw(surfaces, listed_slot(tile, list)->rank);
    RunLists lists = {0};
    for (size_t i = 0; i < (size_t)list->triangle_count; i++) {
        const ListedTriangle *triangle = &list->triangles[i];
        link_run(shader, i + 1, &lists.uniform, (size_t)triangle->begin, ALL_LANES,
                 (size_t)(triangle->end - triangle->begin) / LANES);
        shader->run_indices[(i + 1) * LANES] = (uint8_t)triangle->id;
    }
    return lists;
}

void KERNEL(shade_list)(Shader *shader, Tile *tile, Fragments *list) {
    Surfaces surfaces;
    RunLists lists = begin_list(&surfaces, shader, tile, list);
    if (!surfaces.needs) {
        Ints colour = ints_of((int32_t)pixel_from_colour(surfaces.draw->base));
        for (int first = 0, count = list->count; first < count; first += LANES)
            ints_store(shader->fragment_colours + first, colour);
        return;
    }
    aim_fragments(shader, tile, list);
    KERNEL(surfaces_add_triangles)(&surfaces, listed_slot(tile, list)->cluster, lists);
    KERNEL(surfaces_flush)(&surfaces);
}

void KERNEL(shade_list_mask)(Shader *shader, Tile *tile, Fragments *list) {
    Surfaces surfaces;
    RunLists lists = begin_list(&surfaces, shader, tile, list);
    const Draw *draw = surfaces.draw;
    surfaces.needs =
        (draw_uses_map(draw, MAP_BASE) ? needs_uv_set(draw->material->maps[MAP_BASE].uv_set) : 0) |
        (draw->vertex_colours ? NEEDS_COLOURS : 0);
    KERNEL(surfaces_test_list)(&surfaces, listed_slot(tile, list)->cluster, lists, list);
}
