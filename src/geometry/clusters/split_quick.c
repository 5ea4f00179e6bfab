// One counting sort along the Z curve, and then clusters are filled in that order. They come out looser than
// the k-d tree's, in a quarter of the time.
#include "geometry/clusters/split.h"

enum { GRID_BITS = 5, GRID_SIDE = 1 << GRID_BITS, CELLS = 1 << 3 * GRID_BITS };

// Each vertex's cell of a grid over the patch.
static const uint16_t *find_cells(const Patch *patch, Scratch *scratch) {
    int count = patch->vertex_count;
    Box box = box_empty();
    for (int i = 0; i < count; i++) box = box_include(box, patch_position(patch, i));
    float scale = GRID_SIDE / float4_largest(box_size(box));
    uint16_t spread[GRID_SIDE] = {0}; // a coordinate's bits, three places apart
    for (int i = 1; i < GRID_SIDE; i++) spread[i] = (uint16_t)(spread[i >> 1] << 3 | (i & 1));
    uint16_t *cells = scratch_take(scratch, (size_t)count, sizeof *cells);
    for (int i = 0; i < count; i++) {
        Float4 place = float4_max((patch_position(patch, i) - box.min) * scale, float4_all(0));
        Int4 cell = __builtin_convertvector(float4_min(place, float4_all(GRID_SIDE - 1)), Int4);
        cells[i] = (uint16_t)(spread[cell[0]] | spread[cell[1]] << 1 | spread[cell[2]] << 2);
    }
    return cells;
}

// A triangle goes with its earliest corner, so all those around a vertex tend to stay together.
static void sort_along_curve(const Patch *patch, uint16_t *order, Scratch scratch) {
    int count = patch->primitive_count;
    const uint16_t *cells = find_cells(patch, &scratch);
    uint16_t *keys = scratch_take(&scratch, (size_t)count, sizeof *keys);
    uint16_t *ranks = scratch_take(&scratch, (size_t)count, sizeof *ranks); // among those of the same key
    uint16_t *places = scratch_filled(&scratch, CELLS, sizeof *places, 0);
    for (int i = 0; i < count; i++) {
        const uint16_t *corners = patch->primitives[i].corners;
        keys[i] = (uint16_t)int_min(int_min(cells[corners[0]], cells[corners[1]]), cells[corners[2]]);
    }
    for (int i = 0; i < count; i++) ranks[i] = places[keys[i]]++;
    // A surface leaves most cells empty, and those are passed over four at a time.
    for (int first = 0, place = 0; first < CELLS; first += 4) {
        uint64_t any;
        memcpy(&any, places + first, sizeof any);
        for (int cell = first; any && cell < first + 4; cell++) {
            place += places[cell];
            places[cell] = (uint16_t)(place - places[cell]);
        }
    }
    // In two loops, so that no load waits for a store whose address is not yet known.
    for (int i = 0; i < count; i++) ranks[i] += places[keys[i]];
    for (int i = 0; i < count; i++) order[ranks[i]] = (uint16_t)i;
}

Split split_patch_quickly(const Patch *patch, Scratch *scratch) {
    int count = patch->primitive_count;
    // The grid must fit the scratch memory, and be worth clearing.
    if (patch->kind != PRIMITIVE_TRIANGLES || count < CELLS / 16) return split_patch(patch, scratch);
    Split split = {.order = scratch_take(scratch, (size_t)count, sizeof *split.order),
                   .parts = scratch_take(scratch, (size_t)count, sizeof *split.parts)};
    sort_along_curve(patch, split.order, *scratch);

    Scratch rest = *scratch;
    int32_t *last_part = scratch_filled(&rest, (size_t)patch->vertex_count, sizeof *last_part, 0xFF);
    for (int begin = 0, end = 0, part = 0; begin < count; begin = end, part++) {
        int vertices = 0;
        for (int limit = int_min(count, begin + SPLIT_MAX_TRIANGLES); end < limit; end++) {
            PatchPrimitive triangle = patch->primitives[split.order[end]];
            int with_it = vertices;
            for (int corner = 0; corner < 3; corner++) {
                with_it += last_part[triangle.corners[corner]] != part;
                last_part[triangle.corners[corner]] = part;
            }
            if (with_it > CLUSTER_MAX_VERTICES) break;
            vertices = with_it;
        }
        split.parts[split.part_count++] = (SplitPart){(uint16_t)end, (uint16_t)vertices};
    }
    return split;
}
