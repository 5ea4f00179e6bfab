#include "geometry/clusters/thin.h"

typedef struct {
    Float4 corner,
        offsets; // the cell's low corner; the sum of its points' offsets from there, then their count
    Int4 colour; // a sum
} Cell;

static Float4 cell_corner(Float4 position, float cell) {
    // From 2^23 cells out, every float is a corner already.
    Float4 place = position * (1 / cell),
           near = float4_min(float4_max(place, float4_all(-0x1p23F)), float4_all(0x1p23F));
    Int4 whole = __builtin_convertvector(near, Int4);
    whole += __builtin_convertvector(whole, Float4) > near;
    Int4 is_near = near == place;
    return (Float4)(((Int4)(__builtin_convertvector(whole, Float4) * cell) & is_near) |
                    ((Int4)position & ~is_near));
}

void thin_patch(const Patch *patch, float cell, Patch *thinned, Scratch scratch) {
    int bits = 1, count = 0;
    while (1 << bits < 2 * patch->vertex_count) bits++;
    uint16_t *table = scratch_filled(&scratch, (size_t)1 << bits, sizeof *table, 0xFF);
    Cell *cells = scratch_take(&scratch, (size_t)patch->vertex_count, sizeof *cells);
    for (int i = 0; i < patch->vertex_count; i++) {
        Float4 position = patch_position(patch, i), corner = cell_corner(position, cell);
        Word key[4];
        memcpy(key, &corner, sizeof key);
        size_t slot = position_hash(key) >> (64 - bits);
        while (table[slot] != PATCH_NONE) {
            Int4 same = cells[table[slot]].corner == corner;
            if (same[0] & same[1] & same[2]) break;
            slot = (slot + 1) & (((size_t)1 << bits) - 1);
        }
        if (table[slot] == PATCH_NONE) {
            cells[count] = (Cell){.corner = corner};
            memcpy(patch_vertex(thinned, count), patch_vertex(patch, i), patch->layout.count * sizeof(Word));
            table[slot] = (uint16_t)count++;
        }
        Cell *home = &cells[table[slot]];
        home->offsets += position - corner + (Float4){0, 0, 0, 1};
        if (patch_has(patch, COLUMN_COLOUR))
            home->colour += colour_unpack(patch_word(patch, i, COLUMN_COLOUR)->bits);
    }
    for (int i = 0; i < count; i++) {
        // The mean, kept within the middle half of the cell to bound the error.
        float members = cells[i].offsets[3];
        Float4 mean =
            cells[i].corner + float4_min(float4_max(cells[i].offsets / members, float4_all(cell / 4)),
                                         float4_all(cell * 3 / 4));
        Word *row = patch_vertex(thinned, i);
        memcpy(row, &mean, 3 * sizeof(Word));
        Int4 colour =
            __builtin_convertvector(__builtin_convertvector(cells[i].colour, Float4) / members + 0.5F, Int4);
        if (patch_has(patch, COLUMN_COLOUR))
            patch_word(thinned, i, COLUMN_COLOUR)->bits =
                pixel_from_bytes(colour[2], colour[1], colour[0], colour[3]);
        thinned->primitives[i] = (PatchPrimitive){{(uint16_t)i, (uint16_t)i, (uint16_t)i}, 0};
    }
    thinned->vertex_count = thinned->primitive_count = count;
}
