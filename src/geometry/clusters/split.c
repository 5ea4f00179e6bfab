#include "geometry/clusters/split.h"

// Below this many triangles the k-d tree's time does not show, and slabs have too few clusters to even out.
enum { FEWEST_FOR_SLABS = 2048 };

// A large sheet has half a vertex for each triangle. Many more mean seams or small pieces.
#define MOST_VERTICES_PER_TRIANGLE 0.62F
// A cluster is about seven edges wide, so a longer edge would double its box.
#define LONGEST_OVER_TYPICAL_EDGE 7.0F

// Whether the vertices alone tell where the triangles lie, and how many there are.
static bool is_even_surface(const MeshChunk *chunk) {
    return chunk->kind == PRIMITIVE_TRIANGLES && chunk->primitive_count >= FEWEST_FOR_SLABS &&
           (float)chunk->vertex_count <= MOST_VERTICES_PER_TRIANGLE * (float)chunk->primitive_count &&
           chunk->longest_edge < LONGEST_OVER_TYPICAL_EDGE * chunk->typical_edge;
}

Split split_chunk(const MeshChunk *chunk, Scratch *scratch) {
    size_t count = (size_t)chunk->primitive_count;
    Split split = {.order = scratch_take(scratch, count, sizeof *split.order)};
    split.run_ends = scratch_take(scratch, count, sizeof *split.run_ends);
    if (is_even_surface(chunk))
        split_into_slabs(chunk, &split, *scratch);
    else if (count > 0)
        split_by_kd_tree(chunk, &split, *scratch);
    assert(count == 0 || split.run_ends[split.run_count - 1] == count);
    return split;
}
