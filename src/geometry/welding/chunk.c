#include "geometry/welding/chunk.h"

void chunk_init(MeshChunk *chunk, PrimitiveKind kind, const ClusterLayout *layout, int capacity,
                Scratch *scratch) {
    assert(capacity <= CHUNK_MAX_PRIMITIVES);
    size_t corners = (size_t)capacity * kind;
    // At most four fifths full if no vertex is shared, and an eighth on a scan.
    int table_bits = 1;
    while ((size_t)1 << table_bits <= corners + corners / 4) table_bits++;
    *chunk = (MeshChunk){.kind = kind, .layout = *layout, .table_shift = 64 - table_bits};
    // Primitives and the words of rows are read four at a time.
    chunk->primitives = scratch_take(scratch, (size_t)capacity + 3, sizeof *chunk->primitives);
    chunk->vertices = scratch_take(scratch, corners * layout->count + 3, sizeof(Word));
    if (layout->has_point_indices) chunk->point_indices = scratch_take(scratch, corners, sizeof(uint32_t));
    if (layout->has_cell_indices)
        chunk->cell_indices = scratch_take(scratch, (size_t)capacity, sizeof(uint32_t));
    if (kind == PRIMITIVE_POINTS) return;
    chunk->sites = scratch_take(scratch, corners, sizeof(uint16_t));
    chunk->next_at_site = scratch_take(scratch, corners, sizeof(uint16_t));
    chunk->table = scratch_filled(scratch, (size_t)1 << table_bits, sizeof(uint16_t), 0xFF);
    if (kind == PRIMITIVE_TRIANGLES)
        chunk->faces = scratch_take(scratch, (size_t)capacity + 3, sizeof(Float4));
}
