#include "formats/common/polygon_mesh.h"

#include "base/memory.h"
#include "formats/common/cloud.h"
#include "formats/common/origin.h"

#include <string.h>

// The search for an equal vertex gives up after this many at one position, such as the tip of a cone.
enum { LONGEST_SEARCH = 16 };

bool polygon_mesh_allocate(void *array_address, bool wanted, size_t count, size_t size) {
    void *array = wanted ? memory_array(count, size) : NULL;
    memcpy(array_address, &array, sizeof array);
    return array || !wanted;
}

bool polygon_mesh_check_counts(const PolygonMesh *polygons, Error *error) {
    for (int attribute = 0; attribute < CORNER_ATTRIBUTES; attribute++)
        if (polygons->counts[attribute] > MESH_MAX_VERTICES)
            return error_set(error, "more than %zu vertices", MESH_MAX_VERTICES);
    for (int kind = PRIMITIVE_POINTS; kind <= PRIMITIVE_TRIANGLES; kind++)
        if (polygons->primitives[kind].count > MESH_MAX_PRIMITIVES)
            return error_set(error, "more than %zu triangles, lines or points", MESH_MAX_PRIMITIVES);
    return true;
}

void polygon_mesh_release(PolygonMesh *polygons) {
    free(polygons->positions);
    free(polygons->uvs);
    free(polygons->normals);
    free(polygons->colours);
    fields_destroy(polygons->fields, polygons->field_count);
    for (int kind = PRIMITIVE_POINTS; kind <= PRIMITIVE_TRIANGLES; kind++) {
        PrimitiveList *primitives = &polygons->primitives[kind];
        for (int i = 0; i < CORNER_ATTRIBUTES; i++) free(primitives->corners[i]);
        free(primitives->groups);
        free(primitives->hidden_edges);
        free(primitives->colours);
        fields_destroy(primitives->fields, primitives->field_count);
    }
    *polygons = (PolygonMesh){0};
}

// Returns the array whose pointer is at `array_address`, and leaves NULL there.
static void *take(void *array_address) {
    void *array, *none = NULL;
    memcpy(&array, array_address, sizeof array);
    memcpy(array_address, &none, sizeof none);
    return array;
}

static bool has_maps(const Material *material) {
    for (int kind = 0; kind < MAP_COUNT; kind++)
        if (material->maps[kind].texture != NO_TEXTURE) return true;
    return false;
}

// A vertex of the mesh being made.
typedef struct {
    PolygonCorner corner;
    uint32_t earlier; // another at the same position, plus one; or 0
} Vertex;

typedef struct {
    PolygonMesh *polygons;
    const InputFile *input;
    Scene *scene;
    uint32_t *scene_parts; // for each of the polygon mesh's, plus one; 0 until it has a mesh
    uint32_t *latest;      // for each position, its last vertex plus one; or 0
    Vertex *vertices;
    size_t vertex_count, vertex_capacity;
} Builder;

static bool add_mesh(Builder *builder, Mesh *mesh, size_t group, Error *error) {
    const PolygonMesh *polygons = builder->polygons;
    Scene *scene = builder->scene;
    size_t part = group / scene->material_count;
    bool is_new_part = !builder->scene_parts[part];
    if (is_new_part) builder->scene_parts[part] = (uint32_t)scene->part_count + 1;
    Instance instance = {.transform = affine_translation(polygons->origin),
                         .mesh = (uint32_t)scene->mesh_count,
                         .part = builder->scene_parts[part] - 1};
    mesh->material = (uint32_t)(group % scene->material_count);
    mesh->faceted = polygons->faceted;
    origin_set_bounds(mesh, polygons->exact, builder->input->def->pool);
    origin_warn_of_rounding(mesh, scene);
    return scene_add_mesh(scene, mesh, builder->input->def->pool, error) &&
           (!is_new_part ||
            scene_add_part(scene, polygons->part_names ? polygons->part_names[part] : NULL, error)) &&
           scene_add_instance(scene, &instance, error);
}

static bool same_value(const float *values, size_t width, uint32_t a, uint32_t b) {
    return a == b || (a != NO_INDEX && b != NO_INDEX &&
                      memcmp(values + width * a, values + width * b, width * sizeof *values) == 0);
}

// NO_INDEX when out of memory.
static uint32_t find_vertex(Builder *builder, PolygonCorner corner) {
    const PolygonMesh *polygons = builder->polygons;
    uint32_t *latest = &builder->latest[corner.index[CORNER_POSITION]];
    for (uint32_t found = *latest, tries = 0; builder->vertices && found && tries < LONGEST_SEARCH; tries++) {
        const Vertex *vertex = &builder->vertices[found - 1];
        if (same_value(polygons->uvs, 2, vertex->corner.index[CORNER_UV], corner.index[CORNER_UV]) &&
            same_value(polygons->normals, 3, vertex->corner.index[CORNER_NORMAL],
                       corner.index[CORNER_NORMAL]))
            return found - 1;
        found = vertex->earlier;
    }
    if (!ARRAY_RESERVE(builder->vertices, builder->vertex_capacity, builder->vertex_count + 1))
        return NO_INDEX;
    builder->vertices[builder->vertex_count++] = (Vertex){corner, *latest};
    *latest = (uint32_t)builder->vertex_count;
    return *latest - 1;
}

// Copies the attribute of each vertex, or zeros where it has none. The array is NULL if no vertex has it.
static bool gather(const Builder *builder, CornerAttribute attribute, const void *values, size_t size,
                   void *array_address) {
    bool wanted = false;
    for (size_t i = 0; values && !wanted && i < builder->vertex_count; i++)
        wanted = builder->vertices[i].corner.index[attribute] != NO_INDEX;
    if (!wanted) return true;
    char *array = memory_zeroed(builder->vertex_count, size);
    for (size_t i = 0; array && i < builder->vertex_count; i++) {
        uint32_t index = builder->vertices[i].corner.index[attribute];
        if (index != NO_INDEX) memcpy(array + i * size, (const char *)values + index * size, size);
    }
    memcpy(array_address, &array, sizeof array);
    return array != NULL;
}

// With NULL for `indices` the mesh takes the fields' values over.
static bool add_fields(Mesh *mesh, Field *fields, size_t field_count, const uint32_t *indices) {
    for (size_t i = 0; i < field_count; i++) {
        Field part;
        if (indices && !field_gather(&part, &fields[i], indices, mesh_field_length(mesh, fields[i].domain)))
            return false;
        if (!mesh_add_field(mesh, indices ? &part : &fields[i])) return false;
    }
    return true;
}

static bool gather_point_fields(const Builder *builder, Mesh *mesh) {
    const PolygonMesh *polygons = builder->polygons;
    if (polygons->field_count == 0) return true;
    uint32_t *positions = memory_array(builder->vertex_count, sizeof *positions);
    for (size_t i = 0; positions && i < builder->vertex_count; i++)
        positions[i] = builder->vertices[i].corner.index[CORNER_POSITION];
    bool ok = positions && add_fields(mesh, polygons->fields, polygons->field_count, positions);
    free(positions);
    return ok;
}

// `members` are the mesh's primitives in the polygon mesh; NULL for all of them.
static bool fill_mesh(Builder *builder, Mesh *mesh, const uint32_t *members, bool textured) {
    const PolygonMesh *polygons = builder->polygons;
    const PrimitiveList *from = &polygons->primitives[mesh->kind];
    size_t count = mesh->primitive_count, width = mesh->kind;
    if (!polygon_mesh_allocate(&mesh->indices, true, count * width, sizeof(uint32_t)) ||
        !polygon_mesh_allocate(&mesh->hidden_edges, from->hidden_edges, count, 1) ||
        !polygon_mesh_allocate(&mesh->face_colours, from->colours, count, sizeof(Pixel)))
        return false;
    const uint32_t *positions = from->corners[CORNER_POSITION];
    const uint32_t *uvs = from->corners[CORNER_UV] ? from->corners[CORNER_UV] : positions;
    const uint32_t *normals = from->corners[CORNER_NORMAL] ? from->corners[CORNER_NORMAL] : positions;
    for (size_t i = 0; i < count; i++) {
        size_t member = members ? members[i] : i;
        if (from->hidden_edges) mesh->hidden_edges[i] = from->hidden_edges[member];
        if (from->colours) mesh->face_colours[i] = from->colours[member];
        for (size_t k = 0, at = member * width; k < width; k++, at++) {
            PolygonCorner corner = {{positions[at], textured && polygons->uvs ? uvs[at] : NO_INDEX,
                                     polygons->normals ? normals[at] : NO_INDEX}};
            mesh->indices[i * width + k] = find_vertex(builder, corner);
            if (mesh->indices[i * width + k] == NO_INDEX) return false;
        }
    }
    mesh->vertex_count = builder->vertex_count;
    return gather(builder, CORNER_POSITION, polygons->positions, 3 * sizeof(float), &mesh->positions) &&
           gather(builder, CORNER_POSITION, polygons->colours, sizeof(Pixel), &mesh->colours) &&
           gather(builder, CORNER_UV, polygons->uvs, 2 * sizeof(float), &mesh->uvs[0]) &&
           gather(builder, CORNER_NORMAL, polygons->normals, 3 * sizeof(float), &mesh->normals) &&
           gather_point_fields(builder, mesh) && add_fields(mesh, from->fields, from->field_count, members);
}

static bool add_group(Builder *builder, Mesh mesh, const uint32_t *members, size_t group, Error *error) {
    const Scene *scene = builder->scene;
    if (mesh.primitive_count == 0) return true;
    if (!builder->latest)
        builder->latest = memory_zeroed(builder->polygons->counts[CORNER_POSITION], sizeof(uint32_t));
    if (!builder->latest ||
        !fill_mesh(builder, &mesh, members, has_maps(&scene->materials[group % scene->material_count]))) {
        mesh_release(&mesh);
        return error_out_of_memory(error);
    }
    while (builder->vertex_count > 0)
        builder->latest[builder->vertices[--builder->vertex_count].corner.index[CORNER_POSITION]] = 0;
    return add_mesh(builder, &mesh, group, error) && input_check_cancelled(builder->input, error);
}

// A counting sort brings each group's primitives together.
static bool add_groups(Builder *builder, PrimitiveKind kind, Error *error) {
    const PrimitiveList *from = &builder->polygons->primitives[kind];
    if (!from->groups)
        return add_group(builder, (Mesh){.kind = kind, .primitive_count = from->count}, NULL, 0, error);
    size_t group_count = builder->polygons->part_count * builder->scene->material_count;
    uint32_t *starts = memory_zeroed(group_count + 2, sizeof *starts);
    uint32_t *members = memory_array(from->count, sizeof *members);
    bool ok = starts && members;
    if (ok) {
        for (size_t i = 0; i < from->count; i++) starts[from->groups[i] + 2]++;
        for (size_t group = 0; group < group_count; group++) starts[group + 2] += starts[group + 1];
        for (size_t i = 0; i < from->count; i++) members[starts[from->groups[i] + 1]++] = (uint32_t)i;
    } else {
        error_out_of_memory(error);
    }
    for (size_t group = 0; ok && group < group_count; group++)
        ok = add_group(builder, (Mesh){.kind = kind, .primitive_count = starts[group + 1] - starts[group]},
                       members + starts[group], group, error);
    free(starts);
    free(members);
    return ok;
}

static bool follows_positions(const PolygonMesh *polygons, CornerAttribute attribute) {
    const PrimitiveList *triangles = &polygons->primitives[PRIMITIVE_TRIANGLES];
    return !triangles->corners[attribute] ||
           (polygons->counts[attribute] >= polygons->counts[CORNER_POSITION] &&
            memcmp(triangles->corners[attribute], triangles->corners[CORNER_POSITION],
                   3 * triangles->count * sizeof(uint32_t)) == 0);
}

// As with any scan: then its arrays are the mesh's, without a copy.
static bool is_one_mesh(const PolygonMesh *polygons) {
    const PrimitiveList *triangles = &polygons->primitives[PRIMITIVE_TRIANGLES];
    for (size_t i = 1; triangles->groups && i < triangles->count; i++)
        if (triangles->groups[i] != triangles->groups[0]) return false;
    return polygons->primitives[PRIMITIVE_POINTS].count + polygons->primitives[PRIMITIVE_LINES].count == 0 &&
           (!polygons->uvs || follows_positions(polygons, CORNER_UV)) &&
           follows_positions(polygons, CORNER_NORMAL);
}

static bool add_whole(Builder *builder, Error *error) {
    PolygonMesh *polygons = builder->polygons;
    PrimitiveList *triangles = &polygons->primitives[PRIMITIVE_TRIANGLES];
    Mesh mesh = {.kind = PRIMITIVE_TRIANGLES,
                 .vertex_count = polygons->counts[CORNER_POSITION],
                 .primitive_count = triangles->count,
                 .positions = take(&polygons->positions),
                 .normals = take(&polygons->normals),
                 .uvs = {take(&polygons->uvs)},
                 .colours = take(&polygons->colours),
                 .indices = take(&triangles->corners[CORNER_POSITION]),
                 .face_colours = take(&triangles->colours),
                 .hidden_edges = take(&triangles->hidden_edges)};
    if (!add_fields(&mesh, polygons->fields, polygons->field_count, NULL) ||
        !add_fields(&mesh, triangles->fields, triangles->field_count, NULL)) {
        mesh_release(&mesh);
        return error_out_of_memory(error);
    }
    return add_mesh(builder, &mesh, triangles->groups ? triangles->groups[0] : 0, error);
}

static bool add_cloud(PolygonMesh *polygons, const LoadDef *def, Scene *scene, Error *error) {
    if (polygons->counts[CORNER_NORMAL] != polygons->counts[CORNER_POSITION]) free(take(&polygons->normals));
    Cloud cloud = {.mesh = {.vertex_count = polygons->counts[CORNER_POSITION],
                            .positions = take(&polygons->positions),
                            .normals = take(&polygons->normals),
                            .colours = take(&polygons->colours),
                            .fields = take(&polygons->fields),
                            .field_count = polygons->field_count,
                            .bounds = polygons->exact},
                   .origin = polygons->origin,
                   .intensity = polygons->intensity};
    polygons->field_count = 0;
    return cloud_add(scene, &cloud, def, error);
}

bool polygon_mesh_finish(PolygonMesh *polygons, const InputFile *input, Scene *scene, Error *error) {
    size_t primitive_count = 0;
    for (int kind = PRIMITIVE_POINTS; kind <= PRIMITIVE_TRIANGLES; kind++)
        primitive_count += polygons->primitives[kind].count;
    if (primitive_count == 0) return add_cloud(polygons, input->def, scene, error);

    Material plain = material_default();
    if (scene->material_count == 0 && !scene_add_material(scene, &plain, error)) return false;
    if (scene->texture_count == 0) free(take(&polygons->uvs));
    if (polygons->primitives[PRIMITIVE_TRIANGLES].colours) free(take(&polygons->colours));
    if (polygons->part_count == 0) polygons->part_count = 1;
    if (!polygon_mesh_mend_fans(polygons, input, error)) return false;

    Builder builder = {polygons, input, scene,
                       .scene_parts = memory_zeroed(polygons->part_count, sizeof(uint32_t))};
    if (!builder.scene_parts) return error_out_of_memory(error);
    bool ok = is_one_mesh(polygons) ? add_whole(&builder, error)
                                    : add_groups(&builder, PRIMITIVE_TRIANGLES, error) &&
                                          add_groups(&builder, PRIMITIVE_LINES, error) &&
                                          add_groups(&builder, PRIMITIVE_POINTS, error);
    free(builder.scene_parts);
    free(builder.latest);
    free(builder.vertices);
    return ok;
}
