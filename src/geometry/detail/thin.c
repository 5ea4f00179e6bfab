// A voxel grid filter: vertex clustering (Rossignac and Borrel, 1993) without the triangles.
#include "geometry/detail/thin.h"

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

// Classes cannot be averaged, so a cell takes the fields of the point nearest to the one that stands for it.
// Its first point would not do: clusters are sorted along an axis, so that would favour ground over trees.
static void take_nearest_fields(const MeshChunk *chunk, const uint16_t *cell_of, MeshChunk *thinned,
                                Scratch scratch) {
    // A square's bits order as it does, and these are above any.
    uint32_t *nearest = scratch_filled(&scratch, (size_t)thinned->vertex_count, sizeof *nearest, 0xFF);
    for (int i = 0; i < chunk->vertex_count; i++) {
        int cell = cell_of[i];
        Float4 offset = chunk_position(chunk, i) - chunk_position(thinned, cell);
        uint32_t square = (Word){.real = float4_dot(offset, offset)}.bits;
        if (square >= nearest[cell]) continue;
        nearest[cell] = square;
        if (chunk->point_indices) thinned->point_indices[cell] = chunk->point_indices[i];
        if (chunk->cell_indices) thinned->cell_indices[cell] = chunk->cell_indices[i];
    }
}

void thin_chunk(const MeshChunk *chunk, float cell, MeshChunk *thinned, Scratch scratch) {
    int bits = 1, count = 0;
    while (1 << bits < 2 * chunk->vertex_count) bits++;
    uint16_t *table = scratch_filled(&scratch, (size_t)1 << bits, sizeof *table, 0xFF);
    Cell *cells = scratch_take(&scratch, (size_t)chunk->vertex_count, sizeof *cells);
    uint16_t *cell_of = scratch_take(&scratch, (size_t)chunk->vertex_count, sizeof *cell_of);
    for (int i = 0; i < chunk->vertex_count; i++) {
        Float4 position = chunk_position(chunk, i), corner = cell_corner(position, cell);
        Word key[4];
        memcpy(key, &corner, sizeof key);
        size_t slot = position_hash(key) >> (64 - bits);
        while (table[slot] != CHUNK_NONE) {
            Int4 same = cells[table[slot]].corner == corner;
            if (same[0] & same[1] & same[2]) break;
            slot = (slot + 1) & (((size_t)1 << bits) - 1);
        }
        if (table[slot] == CHUNK_NONE) {
            cells[count] = (Cell){.corner = corner};
            memcpy(chunk_vertex(thinned, count), chunk_vertex(chunk, i), chunk->layout.count * sizeof(Word));
            table[slot] = (uint16_t)count++;
        }
        Cell *home = &cells[cell_of[i] = table[slot]];
        home->offsets += position - corner + (Float4){0, 0, 0, 1};
        if (chunk_has(chunk, COLUMN_COLOUR))
            home->colour += colour_unpack(chunk_word(chunk, i, COLUMN_COLOUR)->bits);
    }
    for (int i = 0; i < count; i++) {
        // The mean, kept within the middle half of the cell to bound the error.
        float members = cells[i].offsets[3];
        Float4 mean =
            cells[i].corner + float4_min(float4_max(cells[i].offsets / members, float4_all(cell / 4)),
                                         float4_all(cell * 3 / 4));
        Word *row = chunk_vertex(thinned, i);
        memcpy(row, &mean, 3 * sizeof(Word));
        Int4 colour =
            __builtin_convertvector(__builtin_convertvector(cells[i].colour, Float4) / members + 0.5F, Int4);
        if (chunk_has(chunk, COLUMN_COLOUR))
            chunk_word(thinned, i, COLUMN_COLOUR)->bits =
                pixel_from_bytes(colour[2], colour[1], colour[0], colour[3]);
        thinned->primitives[i] = (ChunkPrimitive){{(uint16_t)i, (uint16_t)i, (uint16_t)i}, 0};
    }
    thinned->vertex_count = thinned->primitive_count = count;
    if (chunk->point_indices || chunk->cell_indices) take_nearest_fields(chunk, cell_of, thinned, scratch);
}
