#include "render/shade/outline_kernels.h"

#include "render/shade/normals.h"
#include "render/tile/pixels.h"

#include <string.h>

// Normals are kept as three bytes. Faces that differ by more than 30 degrees meet in a sharp edge.
#define NORMAL_UNIT 127.0F
#define SHARP_COSINE 0.866F

INLINE Ints pack_normal(Vectors n) {
    return (ints_round(n.x * NORMAL_UNIT) + 128) | (ints_round(n.y * NORMAL_UNIT) + 128) << 8 |
           (ints_round(n.z * NORMAL_UNIT) + 128) << 16;
}

INLINE Floats cosine_between(Ints a, Ints b) {
    Ints sum = ints_of(0);
    for (int i = 0; i < 3; i++) sum += (ints_byte(a, i) - 128) * (ints_byte(b, i) - 128);
    return floats_from_ints(sum) * (1 / (NORMAL_UNIT * NORMAL_UNIT));
}

INLINE void describe(const Tile *tile, int place, int32_t *labels, int32_t *normals) {
    const Ints head_on = ints_of(0x018080);
    ints_store(labels, ints_of(LABEL_NOTHING));
    ints_store(normals, head_on);
    Floats nearness = floats_load(tile->nearness + place);
    Mask is_cap = tile->peel.at_section ? floats_at_most(floats_load(tile->peel.nearness + place), nearness)
                                        : mask_first(0);
    for (uint32_t rest = mask_bits(ints_less(ints_of(ID_NOTHING), ints_load(tile->ids + place))); rest;) {
        const Slot *slot;
        uint32_t lanes = pixels_take_slot(tile, place, &rest, &slot);
        const Draw *draw = draw_list_at(tile->frame->draws, slot->rank);
        if (draw->drawn_as != PRIMITIVE_TRIANGLES) {
            ints_store_where(labels, mask_from_bits(lanes), ints_of(LABEL_STROKE));
            continue;
        }
        Hits hits = hits_in_tile(tile, place, lanes);
        Ints face = ints_of(0);
        if (draw->faces)
            face = ints_gather(
                draw->faces->values,
                ints_gather(cluster_field_indices(slot->cluster, &draw->mesh->layout, FIELD_ON_CELLS),
                            hits.indices));
        else
            ints_store_where(normals, mask_without(mask_from_bits(lanes), is_cap),
                             pack_normal(KERNEL(normals_of_triangles)(tile, place, slot, &hits).shaded));
        // The tiles of a map are one surface.
        uint32_t owner =
            tile->frame->snapshot->meshes[tile->frame->snapshot->instances[draw->instance].mesh].page
                ? 0
                : draw->part + 1;
        Words label = (Words)ints_select(is_cap, ints_of(-1), face) + owner * 0x9E3779B1U;
        ints_store_where(labels, mask_from_bits(lanes), (Ints)(label << 2 | 2));
    }
}

void KERNEL(outline_note_tile)(const OutlineMap *map, const Tile *tile) {
    for (int top = 0; top < tile->height; top += BLOCK_SIDE)
        for (int left = 0; left < tile->width; left += BLOCK_SIDE) {
            int32_t labels[BLOCK_PIXELS], normals[BLOCK_PIXELS];
            int place = TILE_PLACE(left, top);
            for (int part = 0; part < BLOCK_PIXELS; part += LANES)
                describe(tile, place + part, labels + part, normals + part);
            for (int y = 0; y < BLOCK_SIDE; y++) {
                size_t at = outline_place(map, tile->left + left, tile->top + top + y);
                memcpy(map->labels + at, labels + y * BLOCK_SIDE, BLOCK_SIDE * sizeof *labels);
                memcpy(map->normals + at, normals + y * BLOCK_SIDE, BLOCK_SIDE * sizeof *normals);
                memcpy(map->nearness + at, tile->nearness + place + y * BLOCK_SIDE,
                       BLOCK_SIDE * sizeof(float));
            }
        }
}

// Whether the pixels at `at` take the outline between them and those `step` further. At a leap the nearer one
// does, and otherwise the earlier. A leap is a step in nearness that the steps on both sides do not explain.
INLINE Mask takes_outline(const OutlineMap *map, size_t at, ptrdiff_t step, Floats least_leap) {
    const float *nearness = map->nearness + at;
    Ints own = ints_load(map->labels + at), other = ints_load(map->labels + at + step);
    Floats here = floats_load(nearness), there = floats_load(nearness + step), gap = floats_abs(here - there);
    Floats usual = floats_min(floats_max(floats_abs(here - floats_load(nearness - step)),
                                         floats_abs(there - floats_load(nearness + 2 * step))),
                              floats_of(1e30F));
    Mask is_empty = ints_equal(other, ints_of(LABEL_NOTHING)),
         leaps = floats_less(4 * usual + least_leap, gap) | is_empty;
    Mask differs =
        mask_without(mask_first(LANES), ints_equal(own, other)) |
        floats_less(cosine_between(ints_load(map->normals + at), ints_load(map->normals + at + step)),
                    floats_of(SHARP_COSINE));
    Mask takes = is_empty | (leaps & floats_less(there, here));
    return mask_without(step > 0 ? takes | mask_without(differs, leaps) : takes,
                        ints_equal(other, ints_of(LABEL_STROKE)));
}

void KERNEL(outline_find_rows)(const OutlineMap *map, const Frame *frame, int begin, int end) {
    const float leap_pixels = 3;
    int width = frame->view.width, height = frame->view.height,
        reach = int_min(1 + height / 1600, OUTLINE_MARGIN / 2);
    float per_pixel = leap_pixels * (float)reach / (float)frame->view.scale;
    ptrdiff_t down = reach * (ptrdiff_t)map->pitch;
    for (int y = begin; y < end; y++)
        for (int x = 0; x < width; x += LANES) {
            size_t at = outline_place(map, x, y);
            Mask shown =
                ints_less(ints_of(LABEL_STROKE), ints_load(map->labels + at) & 3) & mask_first(width - x);
            if (!mask_any(shown)) continue;
            Floats least = frame->view.projection == PROJECTION_ORTHOGRAPHIC
                               ? floats_of(per_pixel)
                               : floats_load(map->nearness + at) * per_pixel;
            Mask found = (takes_outline(map, at, reach, least) & mask_first(width - reach - x)) |
                         mask_without(takes_outline(map, at, -reach, least), mask_first(reach - x));
            if (y + reach < height) found |= takes_outline(map, at, down, least);
            if (y >= reach) found |= takes_outline(map, at, -down, least);
            for (uint32_t lanes = mask_bits(found & shown); lanes; lanes &= lanes - 1)
                map->counts[at + (size_t)lowest_bit(lanes)]++;
        }
}
