#include "geometry/topology/patches.h"

#include "geometry/topology/sides.h"

static void add_triangle(const Mesh *mesh, size_t triangle, PatchSide *side) {
    Vec3 p[3];
    for (int i = 0; i < 3; i++)
        p[i] = vec3_from_floats(mesh->positions + 3 * (size_t)mesh_corner(mesh, triangle, i));
    Vec3 area_vector = vec3_scale(vec3_cross(vec3_sub(p[1], p[0]), vec3_sub(p[2], p[0])), 0.5);
    side->count++;
    if (!vec3_is_finite(area_vector)) return;
    side->volume += vec3_dot(p[0], area_vector) / 3;
    side->area_vector = vec3_add(side->area_vector, area_vector);
}

bool patches_find(const Mesh *mesh, Pool *pool, const Progress *progress, Patches *patches) {
    uint32_t *links = sides_create(mesh->primitive_count);
    *patches = (Patches){.sides_of = links};
    MeshEdges edges = {.sides = links};
    bool ok = links && mesh_find_faulty_edges(mesh, pool, progress, &edges);
    free(edges.edges);
    // A parent comes before its members, so it has its number by the time that they need it.
    for (size_t i = 0; ok && i < mesh->primitive_count; i++)
        links[i] =
            links[i] / 2 == i ? (uint32_t)(2 * patches->count++) : links[links[i] / 2] ^ (links[i] & 1);
    patches->sides = ok ? memory_zeroed(2 * patches->count, sizeof *patches->sides) : NULL;
    for (size_t i = 0; patches->sides && i < mesh->primitive_count; i++)
        add_triangle(mesh, i, &patches->sides[links[i]]);
    return patches->sides;
}

void patches_release(Patches *patches) {
    free(patches->sides_of);
    free(patches->sides);
    *patches = (Patches){0};
}
