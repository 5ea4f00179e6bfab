// A tile's surface ends at the centres of its outermost cells, so between tiles that abut there is a gap of
// one cell. Each tile fills its half with an apron, whose outer edge takes the mean of the rims that meet
// there. That needs no common lattice, so tiles of different cell sizes join too.
#include "formats/terrain/mosaic.h"

#include "base/memory.h"

// In cells. Edges this near each other are one, and places this near a vertex are at it.
static const double slack = 1.0 / 8, overlap = APRON_WIDTH - 0.5;

typedef struct {
    const MosaicTile *tile;
    const Mesh *surface;
    Affine from_ground; // to (column, row)
} Neighbour;

typedef struct {
    double height; // NaN in a hole
    Vec3 normal;
} Ground;

static double paged_rim_height(const HeightField *field, size_t cell) {
    size_t x = cell % field->width, y = cell / field->width;
    GridSide side = y == 0                   ? SIDE_TOP
                    : y == field->height - 1 ? SIDE_BOTTOM
                    : x == 0                 ? SIDE_LEFT
                                             : SIDE_RIGHT;
    return (float)(field->rims[side][side <= SIDE_BOTTOM ? x : y] * field->scale + field->offset);
}

// At the point of the tile's surface that is nearest to `cell`, which lies on or beyond the rim.
static Ground rim_at(const Neighbour *of, Vec3 cell) {
    size_t width = of->tile->width;
    double x = clamp(cell.x, 0, (double)width - 1), y = clamp(cell.y, 0, (double)of->tile->height - 1);
    if (fabs(x - round(x)) < overlap) x = round(x);
    if (fabs(y - round(y)) < overlap) y = round(y);
    size_t from = (size_t)y * width + (size_t)x, to = (size_t)ceil(y) * width + (size_t)ceil(x);
    double t = fmax(x - floor(x), y - floor(y));
    const HeightField *paged = of->tile->paged;
    if (paged)
        return (Ground){.height = (1 - t) * paged_rim_height(paged, from) + t * paged_rim_height(paged, to)};
    const float *positions = of->surface->positions, *normals = of->surface->normals;
    return (Ground){(1 - t) * positions[3 * from + 2] + t * positions[3 * to + 2],
                    vec3_add_scaled(vec3_scale(vec3_from_floats(normals + 3 * from), 1 - t),
                                    vec3_from_floats(normals + 3 * to), t)};
}

static bool is_on_edge(const MosaicTile *tile, Vec3 cell) {
    double beyond = fmax(fmax(-cell.x, cell.x + 1 - (double)tile->width),
                         fmax(-cell.y, cell.y + 1 - (double)tile->height));
    return fabs(beyond - 0.5) < slack;
}

typedef struct {
    Neighbour *neighbours; // the first is the tile itself
    size_t count;
    Vec3 origin;
    Mesh mesh;
} Apron;

// The mean of the tiles whose edges pass through a point; a hole if there are fewer than `least`.
static Ground seam_at(const Apron *apron, Vec3 point, size_t least) {
    Ground sum = {0};
    size_t count = 0;
    for (const Neighbour *other = apron->neighbours; other < apron->neighbours + apron->count; other++) {
        Vec3 cell = affine_point(&other->from_ground, point);
        Ground ground = is_on_edge(other->tile, cell) ? rim_at(other, cell) : (Ground){.height = NAN};
        if (!isfinite(ground.height)) continue;
        sum = (Ground){sum.height + ground.height, vec3_add(sum.normal, ground.normal)};
        count++;
    }
    return (Ground){count < least ? NAN : sum.height / (double)count, sum.normal};
}

static void add_vertex(Apron *apron, Vec3 cell, Ground ground) {
    const MosaicTile *tile = apron->neighbours->tile;
    Affine place = lattice_transform(&tile->lattice);
    Mesh *mesh = &apron->mesh;
    size_t at = mesh->vertex_count++;
    cell.z = 0;
    Vec3 position = vec3_sub(affine_point(&place, cell), apron->origin);
    position.z = ground.height;
    vec3_to_floats(position, mesh->positions + 3 * at);
    vec3_to_floats(ground.normal, mesh->normals + 3 * at);
    mesh->uvs[0][2 * at] = (float)((cell.x + 0.5) / (double)tile->width);
    mesh->uvs[0][2 * at + 1] = (float)((cell.y + 0.5) / (double)tile->height);
}

static void add_triangle(Mesh *mesh, uint32_t a, uint32_t b, uint32_t c) {
    Vec3 first = vec3_from_floats(mesh->positions + 3 * (size_t)a);
    Vec3 normal = vec3_cross(vec3_sub(vec3_from_floats(mesh->positions + 3 * (size_t)b), first),
                             vec3_sub(vec3_from_floats(mesh->positions + 3 * (size_t)c), first));
    if (!vec3_is_finite(normal) || normal.z == 0) return;
    uint32_t *corners = mesh->indices + 3 * mesh->primitive_count++;
    corners[0] = a, corners[1] = normal.z > 0 ? b : c, corners[2] = normal.z > 0 ? c : b;
}

// A strip along the side's cells, and at each end on to the tile's corner. A tile that lies in pages gets
// only the heights of its outer edge, in `seams`.
static void add_side(Apron *apron, GridSide side, float *seams) {
    const Neighbour *own = apron->neighbours;
    bool is_row = side <= SIDE_BOTTOM, is_last = side == SIDE_BOTTOM || side == SIDE_RIGHT;
    size_t count = is_row ? own->tile->width : own->tile->height;
    Vec3 along = vec3_axis(!is_row, 1), outwards = vec3_axis(is_row, is_last ? 1 : -1);
    Vec3 first = vec3_axis(is_row, is_last * ((double)(is_row ? own->tile->height : own->tile->width) - 1));
    Affine place = lattice_transform(&own->tile->lattice);
    for (size_t i = 0; i < count + 2; i++) {
        double wanted = (double)i - 1, kept = clamp(wanted, 0, (double)count - 1);
        Vec3 inner = vec3_add_scaled(first, along, kept),
             away = vec3_add_scaled(outwards, along, wanted - kept);
        Ground rim = rim_at(own, inner);
        Ground seam =
            seam_at(apron, affine_point(&place, vec3_add_scaled(inner, away, 0.5)), wanted == kept ? 2 : 3);
        if (!isfinite(rim.height)) seam.height = NAN;
        if (seams) {
            seams[i] = (float)seam.height;
            continue;
        }
        uint32_t at = (uint32_t)apron->mesh.vertex_count;
        add_vertex(apron, inner, rim);
        add_vertex(apron, vec3_add_scaled(inner, away, APRON_WIDTH), seam);
        if (i == 0) continue;
        add_triangle(&apron->mesh, at - 2, at - 1, at + 1);
        add_triangle(&apron->mesh, at - 2, at + 1, at);
    }
}

static bool add_seams(Apron *apron, HeightField *field, Error *error) {
    for (GridSide side = 0; side < SIDE_COUNT; side++) {
        field->seams[side] = memory_array(height_field_side_length(field, side) + 2, sizeof(float));
        if (!field->seams[side]) return error_out_of_memory(error);
        add_side(apron, side, field->seams[side]);
    }
    return true;
}

static bool add_apron(Apron *apron, Scene *scene, Error *error) {
    const MosaicTile *tile = apron->neighbours->tile;
    const Mesh *surface = apron->neighbours->surface;
    Instance instance = scene->instances[tile->instance];
    size_t most = 4 * (tile->width + tile->height + 4); // of vertices, and of triangles
    apron->origin = affine_column(&instance.transform, 3);
    Mesh *mesh = &apron->mesh;
    *mesh = (Mesh){.kind = PRIMITIVE_TRIANGLES,
                   .material = surface->material,
                   .positions = memory_array(most, sizeof(float[3])),
                   .normals = memory_array(most, sizeof(float[3])),
                   .uvs = {memory_array(most, sizeof(float[2]))},
                   .indices = memory_array(most, sizeof(uint32_t[3])),
                   .colouring = surface->colouring,
                   .exaggeration = surface->exaggeration};
    bool ok = mesh->positions && mesh->normals && mesh->uvs[0] && mesh->indices;
    if (!ok) error_out_of_memory(error);
    for (GridSide side = 0; ok && side < SIDE_COUNT; side++) add_side(apron, side, NULL);
    instance.mesh = (uint32_t)scene->mesh_count;
    if (ok && mesh->primitive_count > 0)
        ok = scene_add_mesh(scene, mesh, NULL, error) && scene_add_instance(scene, &instance, error);
    mesh_release(mesh);
    return ok;
}

static void add_neighbour(Apron *apron, const MosaicTile *tile, const Scene *scene) {
    Neighbour *neighbour = &apron->neighbours[apron->count];
    *neighbour = (Neighbour){.tile = tile, .surface = mosaic_surface(tile, scene)};
    Affine place = lattice_transform(&tile->lattice);
    apron->count += tile->is_placed && affine_invert(&place, &neighbour->from_ground);
}

bool mosaic_close_seams(const Mosaic *mosaic, Scene *scene, Error *error) {
    Apron apron = {.neighbours = memory_array(mosaic->count, sizeof(Neighbour))};
    Bounds *extents = memory_array(mosaic->count, sizeof *extents);
    bool ok = apron.neighbours && extents;
    if (!ok) error_out_of_memory(error);
    const MosaicTile *tiles = mosaic->tiles;
    for (size_t i = 0; ok && i < mosaic->count; i++) extents[i] = mosaic_extent(&tiles[i], &tiles[i].lattice);
    for (size_t i = 0; ok && i < mosaic->count; i++) {
        apron.count = 0;
        add_neighbour(&apron, &tiles[i], scene);
        double reach = slack * vec3_length(tiles[i].lattice.across);
        for (size_t k = 0; apron.count > 0 && k < mosaic->count; k++)
            if (k != i && extents_meet(extents[i], extents[k], reach))
                add_neighbour(&apron, &tiles[k], scene);
        ok = apron.count < 2 ||
             (tiles[i].paged ? add_seams(&apron, tiles[i].paged, error) : add_apron(&apron, scene, error));
    }
    free(apron.neighbours);
    free(extents);
    return ok;
}
