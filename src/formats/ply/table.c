#include "formats/ply/table.h"

#include "base/memory.h"
#include "formats/ply/records.h"

Element *table_find(const Table *table, ElementKind kind) {
    for (size_t i = 0; i < table->element_count; i++)
        if (table->elements[i].kind == kind && table->elements[i].count > 0) return &table->elements[i];
    return NULL;
}

bool table_add_element(Table *table, ElementKind kind, Text name, size_t count, Error *error) {
    if (table->element_count == TABLE_MAX_ELEMENTS)
        return error_set(error, "more than %d elements", TABLE_MAX_ELEMENTS);
    if (kind != ELEMENT_OTHER && count > 0 && table_find(table, kind))
        return error_set(error, "the header declares %.*s twice", (int)text_length(name), name.at);
    if (!ARRAY_RESERVE(table->elements, table->element_capacity, table->element_count + 1))
        return error_out_of_memory(error);
    table->elements[table->element_count++] = (Element){
        .kind = kind, .name = name, .count = count, .colour_scale = 1, .colour_scale_is_guess = true};
    return true;
}

bool table_add_property(Table *table, Property property, Error *error) {
    Element *element = &table->elements[table->element_count - 1];
    if (element->property_count == TABLE_MAX_PROPERTIES)
        return error_set(error, "an element has more than %d properties", TABLE_MAX_PROPERTIES);
    if (!ARRAY_RESERVE(element->properties, element->property_capacity, element->property_count + 1))
        return error_out_of_memory(error);
    if (element_has(element, property.role, property.role)) property.role = ROLE_NONE;
    element->roles |= 1U << property.role;
    element->properties[element->property_count++] = property;
    return true;
}

void table_release(Table *table) {
    for (size_t i = 0; i < table->element_count; i++) {
        free(table->elements[i].properties);
        free(table->elements[i].blocks);
    }
    free(table->elements);
    polygon_mesh_release(&table->polygons);
}

static bool has(const Element *element, Role first, Role last) {
    return element && element_has(element, first, last);
}

static bool allocate(Table *table, const Scene *scene) {
    PolygonMesh *polygons = &table->polygons;
    PrimitiveList *triangles = &polygons->primitives[PRIMITIVE_TRIANGLES],
                  *lines = &polygons->primitives[PRIMITIVE_LINES];
    const Element *vertices = table_find(table, ELEMENT_VERTICES), *faces = table_find(table, ELEMENT_FACES);
    bool textured = scene->texture_count > 0 && triangles->count > 0;
    bool corner_uvs = textured && has(faces, ROLE_CORNER_UVS, ROLE_CORNER_UVS);
    bool vertex_uvs = textured && has(vertices, ROLE_U, ROLE_V);
    // Colours beside a texture are a coarse copy of it, not a tint.
    bool coloured = has(vertices, ROLE_RED, ROLE_BLUE);
    bool face_colours =
        has(faces, ROLE_RED, ROLE_BLUE) || has(table_find(table, ELEMENT_STRIPS), ROLE_RED, ROLE_BLUE);
    bool is_cloud = triangles->count + lines->count == 0;
    size_t count = vertices->count;
    polygons->counts[CORNER_NORMAL] = count;
    polygons->counts[CORNER_UV] = corner_uvs ? 3 * triangles->count : count;
    return polygon_mesh_allocate(&polygons->positions, true, count, 3 * sizeof(float)) &&
           polygon_mesh_allocate(&polygons->normals, has(vertices, ROLE_NORMAL_X, ROLE_NORMAL_Z), count,
                                 3 * sizeof(float)) &&
           polygon_mesh_allocate(&polygons->colours, coloured && !(corner_uvs || vertex_uvs), count,
                                 sizeof(Pixel)) &&
           polygon_mesh_allocate(&polygons->intensities,
                                 is_cloud && has(vertices, ROLE_INTENSITY, ROLE_INTENSITY), count,
                                 sizeof(float)) &&
           polygon_mesh_allocate(&polygons->uvs, corner_uvs || vertex_uvs, polygons->counts[CORNER_UV],
                                 2 * sizeof(float)) &&
           polygon_mesh_allocate(&triangles->corners[CORNER_POSITION], true, triangles->count,
                                 3 * sizeof(uint32_t)) &&
           polygon_mesh_allocate(&triangles->corners[CORNER_UV], corner_uvs, triangles->count,
                                 3 * sizeof(uint32_t)) &&
           polygon_mesh_allocate(&triangles->hidden_edges, faces && faces->has_polygons, triangles->count,
                                 1) &&
           polygon_mesh_allocate(&triangles->colours, face_colours && !textured, triangles->count,
                                 sizeof(Pixel)) &&
           polygon_mesh_allocate(&triangles->groups, scene->material_count > 1, triangles->count,
                                 sizeof(uint32_t)) &&
           polygon_mesh_allocate(&lines->corners[CORNER_POSITION], true, lines->count,
                                 2 * sizeof(uint32_t)) &&
           polygon_mesh_allocate(&lines->colours,
                                 has(table_find(table, ELEMENT_EDGES), ROLE_RED, ROLE_BLUE) && !coloured,
                                 lines->count, sizeof(Pixel));
}

// Sets `has_colours` if any record has a colour.
static bool read_element(const Table *table, ElementKind kind, const Scene *scene, bool *has_colours,
                         Error *error) {
    Element *element = table_find(table, kind);
    if (!element) return true;
    RecordsJob job = {.table = table, .element = element, .material_count = scene->material_count};
    if (!input_run_tasks(table->input, element->block_count, records_read_block, &job, error)) return false;
    *has_colours |= job.has_colours;
    if (!job.has_byte_colours || !element->colour_scale_is_guess) return true;
    element->colour_scale = 1.0 / 255;
    return input_run_tasks(table->input, element->block_count, records_read_block, &job, error);
}

static bool check_roles(const Table *table, Error *error) {
    const Element *vertices = table_find(table, ELEMENT_VERTICES);
    if (!vertices) return error_set(error, "the header declares no vertices");
    if (!element_has(vertices, ROLE_X, ROLE_Z))
        return error_set(error, "the header gives the vertices no x, y and z");
    for (ElementKind kind = ELEMENT_FACES; kind <= ELEMENT_STRIPS; kind++)
        if (table_find(table, kind) && !has(table_find(table, kind), ROLE_CORNERS, ROLE_CORNERS))
            return error_set(error, "the header gives the faces no list called vertex_indices");
    return true;
}

bool table_read(Table *table, Scene *scene, Error *error) {
    if (!check_roles(table, error) || !table_locate(table, scene, error)) return false;
    PolygonMesh *polygons = &table->polygons;
    PrimitiveList *triangles = &polygons->primitives[PRIMITIVE_TRIANGLES];
    const Element *vertices = table_find(table, ELEMENT_VERTICES), *edges = table_find(table, ELEMENT_EDGES);
    // Beside faces, edges only carry data about the faces' sides.
    bool draws_edges = table->triangle_count == 0 && has(edges, ROLE_EDGE_FROM, ROLE_EDGE_TO);
    polygons->counts[CORNER_POSITION] = vertices->count;
    polygons->primitives[PRIMITIVE_LINES].count = draws_edges ? edges->count : 0;
    triangles->count = table->triangle_count;
    if (!polygon_mesh_check_counts(polygons, error)) return false;
    if (!allocate(table, scene)) return error_out_of_memory(error);
    polygons->origin = records_choose_origin(table, vertices);

    progress_begin(table->input->def->progress, "reading", text_length(table->body));
    bool face_colours = false, other_colours = false;
    if (!read_element(table, ELEMENT_VERTICES, scene, &other_colours, error) ||
        !read_element(table, ELEMENT_FACES, scene, &face_colours, error) ||
        !read_element(table, ELEMENT_STRIPS, scene, &face_colours, error) ||
        (draws_edges && !read_element(table, ELEMENT_EDGES, scene, &other_colours, error)))
        return false;
    if (!face_colours) {
        free(triangles->colours);
        triangles->colours = NULL;
    }
    polygons->exact = bounds_empty();
    for (size_t i = 0; i < vertices->block_count; i++)
        polygons->exact = bounds_union(polygons->exact, vertices->blocks[i].exact);
    return polygon_mesh_finish(polygons, table->input, scene, error);
}
