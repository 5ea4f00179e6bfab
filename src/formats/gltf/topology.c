#include "formats/gltf/topology.h"

#include "base/memory.h"

// Where in the file's order a corner of a strip, loop or fan is.
static size_t unrolled_corner(Mode mode, size_t primitive, size_t corner, size_t corner_count) {
    if (mode == MODE_TRIANGLE_FAN) return corner == 2 ? 0 : primitive + 1 + corner;
    // Every other triangle of a strip is wound the other way.
    if (mode == MODE_TRIANGLE_STRIP && primitive % 2 && corner > 0) return primitive + 3 - corner;
    return (primitive + corner) % corner_count;
}

bool topology_unroll(Gltf *gltf, Mode mode, size_t corner_count, Mesh *mesh, Error *error) {
    for (size_t i = 0; mesh->indices && i < corner_count; i++)
        if (mesh->indices[i] >= mesh->vertex_count)
            return error_set(error, "index %zu refers to vertex %u, but there are %zu", i, mesh->indices[i],
                             mesh->vertex_count);
    mesh->kind = mode == MODE_POINTS     ? PRIMITIVE_POINTS
                 : mode < MODE_TRIANGLES ? PRIMITIVE_LINES
                                         : PRIMITIVE_TRIANGLES;
    size_t kind = mesh->kind;
    bool is_list = mode == MODE_POINTS || mode == MODE_LINES || mode == MODE_TRIANGLES;
    if (corner_count == 0) return true;
    if (corner_count < kind || (is_list && corner_count % kind))
        return error_set(error, "%zu corners do not make whole %s", corner_count,
                         kind == PRIMITIVE_LINES ? "lines" : "triangles");
    if (is_list) {
        mesh->primitive_count = corner_count / kind;
        return true;
    }

    mesh->primitive_count = mode == MODE_LINE_LOOP ? corner_count : corner_count + 1 - kind;
    uint32_t *indices = gltf_allocate(gltf, mesh->primitive_count, kind * sizeof *indices, error);
    if (!indices) return false;
    for (size_t primitive = 0; primitive < mesh->primitive_count; primitive++)
        for (size_t corner = 0; corner < kind; corner++) {
            size_t at = unrolled_corner(mode, primitive, corner, corner_count);
            indices[primitive * kind + corner] = mesh->indices ? mesh->indices[at] : (uint32_t)at;
        }
    free(mesh->indices);
    mesh->indices = indices;
    return true;
}

bool topology_compact(Gltf *gltf, Mesh *mesh, uint32_t **kept, Error *error) {
    *kept = NULL;
    size_t corner_count = mesh->primitive_count * mesh->kind;
    if (!mesh->indices || corner_count == 0) return true;
    uint32_t low = UINT32_MAX, high = 0;
    for (size_t i = 0; i < corner_count; i++) {
        if (mesh->indices[i] < low) low = mesh->indices[i];
        if (mesh->indices[i] > high) high = mesh->indices[i];
    }
    // For each vertex from `low` on, its new number plus one, or 0 if it is unused. Only the pages that are
    // written cost anything.
    uint32_t *numbers = memory_zeroed((size_t)high - low + 1, sizeof *numbers), used = 0;
    if (!numbers) return error_out_of_memory(error);
    for (size_t i = 0; i < corner_count; i++)
        if (!numbers[mesh->indices[i] - low]) numbers[mesh->indices[i] - low] = ++used;
    bool uses_all = used == mesh->vertex_count;
    if (!uses_all) *kept = gltf_allocate(gltf, used, sizeof **kept, error);
    if (*kept) {
        for (size_t i = 0; i < corner_count; i++) {
            uint32_t number = numbers[mesh->indices[i] - low] - 1;
            (*kept)[number] = mesh->indices[i];
            mesh->indices[i] = number;
        }
        mesh->vertex_count = used;
    }
    free(numbers);
    return uses_all || *kept;
}
