#include "formats/ply/elements.h"

#include "base/memory.h"
#include "formats/common/cloud_binary.h"
#include "formats/ply/blocks.h"

Element *ply_find(const PlyFile *file, ElementKind kind) {
    for (size_t i = 0; i < file->element_count; i++)
        if (file->elements[i].kind == kind && file->elements[i].count > 0) return &file->elements[i];
    return NULL;
}

bool ply_add_element(PlyFile *file, ElementKind kind, Text name, size_t count, Error *error) {
    if (file->element_count == PLY_MAX_ELEMENTS)
        return error_set(error, "more than %d elements", PLY_MAX_ELEMENTS);
    if (kind != ELEMENT_OTHER && count > 0 && ply_find(file, kind))
        return error_set(error, "the header declares %.*s twice", (int)text_length(name), name.at);
    if (!ARRAY_RESERVE(file->elements, file->element_capacity, file->element_count + 1))
        return error_out_of_memory(error);
    file->elements[file->element_count++] =
        (Element){.kind = kind,
                  .name = name,
                  .count = count,
                  .layout.dialect.separator = ' ',
                  .colour = {255, 0, pixel_from_colour(material_default().base)},
                  .colour_scale_is_guess = true};
    return true;
}

bool ply_add_property(PlyFile *file, Column property, Error *error) {
    Element *element = &file->elements[file->element_count - 1];
    if (element->layout.column_count == PLY_MAX_PROPERTIES)
        return error_set(error, "an element has more than %d properties", PLY_MAX_PROPERTIES);
    return layout_add(&element->layout, property, error);
}

void ply_release(PlyFile *file) {
    for (size_t i = 0; i < file->element_count; i++) {
        layout_release(&file->elements[i].layout);
        free(file->elements[i].blocks);
    }
    free(file->elements);
    polygon_mesh_release(&file->polygons);
}

static bool has(const Element *element, Role first, Role last) {
    return element && layout_has(&element->layout, first, last);
}

static bool allocate(PlyFile *file, const Scene *scene) {
    PolygonMesh *polygons = &file->polygons;
    PrimitiveList *triangles = &polygons->primitives[PRIMITIVE_TRIANGLES],
                  *lines = &polygons->primitives[PRIMITIVE_LINES];
    const Element *vertices = ply_find(file, ELEMENT_VERTICES), *faces = ply_find(file, ELEMENT_FACES);
    bool textured = scene->texture_count > 0 && triangles->count > 0;
    bool corner_uvs = textured && has(faces, ROLE_CORNER_UVS, ROLE_CORNER_UVS);
    bool vertex_uvs = textured && has(vertices, ROLE_U, ROLE_V);
    // Colours beside a texture are a coarse copy of it, not a tint.
    bool coloured = has(vertices, ROLE_RED, ROLE_BLUE);
    bool face_colours =
        has(faces, ROLE_RED, ROLE_BLUE) || has(ply_find(file, ELEMENT_STRIPS), ROLE_RED, ROLE_BLUE);
    size_t count = vertices->count;
    polygons->counts[CORNER_NORMAL] = count;
    polygons->counts[CORNER_UV] = corner_uvs ? 3 * triangles->count : count;
    return polygon_mesh_allocate(&polygons->positions, true, count, 3 * sizeof(float)) &&
           polygon_mesh_allocate(&polygons->normals, has(vertices, ROLE_NORMAL_X, ROLE_NORMAL_Z), count,
                                 3 * sizeof(float)) &&
           polygon_mesh_allocate(&polygons->colours, coloured && !(corner_uvs || vertex_uvs), count,
                                 sizeof(Pixel)) &&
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
                                 has(ply_find(file, ELEMENT_EDGES), ROLE_RED, ROLE_BLUE) && !coloured,
                                 lines->count, sizeof(Pixel));
}

// Without lists, each property has its place in a record.
static void place_columns(Element *element, Encoding encoding) {
    RecordLayout *layout = &element->layout;
    layout->encoding = encoding;
    size_t size = 0;
    for (size_t i = 0; i < layout->column_count; i++) {
        layout->columns[i].offset = size;
        size += encoding == ENCODING_TEXT ? 1 : scalar_size(layout->columns[i].type);
    }
    for (size_t i = 0; i < layout->column_count; i++) layout->columns[i].stride = size;
}

// Sets `has_colours` if any record has a colour.
static bool read_blocks(BlockJob *job, Element *element, bool *has_colours, Error *error) {
    const InputFile *input = job->file->input;
    job->element = element;
    if (!input_run_tasks(input, element->block_count, ply_read_block, job, error)) return false;
    bool overexposed = false;
    for (size_t i = 0; i < element->block_count; i++) {
        *has_colours |= element->blocks[i].has_colours;
        overexposed |= element->blocks[i].tally.overexposed;
    }
    if (!overexposed || !element->colour_scale_is_guess) return true;
    element->colour.scale = job->vertices.colour.scale = 1;
    return input_run_tasks(input, element->block_count, ply_read_block, job, error);
}

static bool read_vertices(PlyFile *file, Element *element, Error *error) {
    PolygonMesh *polygons = &file->polygons;
    const LoadDef *def = file->input->def;
    RecordLayout *layout = &element->layout;
    polygons->origin = ply_choose_origin(file, element);
    bool has_uvs = !polygons->primitives[PRIMITIVE_TRIANGLES].corners[CORNER_UV];
    BlockJob job = {.file = file,
                    .vertices = {polygons->positions, polygons->normals, has_uvs ? polygons->uvs : NULL,
                                 polygons->colours, polygons->origin, element->colour}};
    bool is_cloud = file->triangle_count + polygons->primitives[PRIMITIVE_LINES].count == 0;
    FieldChoice choice = {def, FIELD_ON_POINTS, .used = vertices_roles(&job.vertices, layout),
                          .needed = is_cloud ? 1U << ROLE_INTENSITY : 0};
    if (!layout_allocate_fields(layout, choice, element->count, error) ||
        !read_blocks(&job, element, &(bool){false}, error))
        return false;
    layout_take_fields(layout, element->count, def->pool, &polygons->fields, &polygons->field_count);
    const Column *intensity = layout_find(layout, ROLE_INTENSITY);
    polygons->intensity = intensity ? intensity->field : NULL;
    polygons->exact = bounds_empty();
    for (size_t i = 0; i < element->block_count; i++)
        polygons->exact = bounds_union(polygons->exact, element->blocks[i].tally.exact);
    return true;
}

// A field is read with a value for each record, and each triangle of a face then takes the face's.
static bool spread_fields(PrimitiveList *primitives, const uint32_t *records) {
    for (Field *field = primitives->fields; field < primitives->fields + primitives->field_count; field++) {
        Field spread;
        if (!field_gather(&spread, field, records, primitives->count)) return false;
        field_release(field);
        *field = spread;
    }
    return true;
}

// Reads faces, strips or edges. They keep their fields only if they make all the primitives of their kind.
static bool read_primitives(PlyFile *file, ElementKind kind, const Scene *scene, bool *has_colours,
                            Error *error) {
    Element *element = ply_find(file, kind);
    if (!element) return true;
    const LoadDef *def = file->input->def;
    RecordLayout *layout = &element->layout;
    PrimitiveList *primitives =
        &file->polygons.primitives[kind == ELEMENT_EDGES ? PRIMITIVE_LINES : PRIMITIVE_TRIANGLES];
    bool is_alone =
        kind == ELEMENT_EDGES || !ply_find(file, ELEMENT_FACES) || !ply_find(file, ELEMENT_STRIPS);
    FieldChoice choice = {def, FIELD_ON_CELLS,
                          .used = roles_from(ROLE_EDGE_FROM, ROLE_TEXTURE) |
                                  (primitives->colours ? roles_from(ROLE_RED, ROLE_BLUE) : 0)};
    if (is_alone && element->count <= UINT32_MAX &&
        !layout_allocate_fields(layout, choice, element->count, error))
        return false;
    BlockJob job = {.file = file, .material_count = scene->material_count};
    bool has_fields = layout->field_count > 0;
    if (!polygon_mesh_allocate(&job.records, has_fields && kind != ELEMENT_EDGES, primitives->count,
                               sizeof *job.records))
        return error_out_of_memory(error);
    bool ok = read_blocks(&job, element, has_colours, error);
    if (ok && has_fields) {
        layout_take_fields(layout, element->count, def->pool, &primitives->fields, &primitives->field_count);
        ok = !job.records || spread_fields(primitives, job.records) || error_out_of_memory(error);
    }
    free(job.records);
    return ok;
}

static bool check_roles(const PlyFile *file, Error *error) {
    const Element *vertices = ply_find(file, ELEMENT_VERTICES);
    if (!vertices) return error_set(error, "the header declares no vertices");
    if (!layout_has(&vertices->layout, ROLE_X, ROLE_Z))
        return error_set(error, "the header gives the vertices no x, y and z");
    for (ElementKind kind = ELEMENT_FACES; kind <= ELEMENT_STRIPS; kind++)
        if (ply_find(file, kind) && !has(ply_find(file, kind), ROLE_CORNERS, ROLE_CORNERS))
            return error_set(error, "the header gives the faces no list called vertex_indices");
    return true;
}

bool ply_read(PlyFile *file, Scene *scene, Error *error) {
    for (size_t i = 0; i < file->element_count; i++) place_columns(&file->elements[i], file->encoding);
    if (!check_roles(file, error) || !ply_locate(file, scene, error)) return false;
    PolygonMesh *polygons = &file->polygons;
    PrimitiveList *triangles = &polygons->primitives[PRIMITIVE_TRIANGLES];
    Element *vertices = ply_find(file, ELEMENT_VERTICES);
    const Element *edges = ply_find(file, ELEMENT_EDGES);
    // Beside faces, edges only carry data about the faces' sides.
    bool draws_edges = file->triangle_count == 0 && has(edges, ROLE_EDGE_FROM, ROLE_EDGE_TO);
    bool is_binary_cloud =
        vertices->stride > 0 && !vertices->layout.has_lists && file->triangle_count == 0 && !draws_edges;
    if (is_binary_cloud && input_overflows(file->input, (double)vertices->count))
        return cloud_read_binary(&(BinaryCloud){&vertices->layout,
                                                (const uint8_t *)vertices->blocks->bytes.at, vertices->count,
                                                .in_file = true, .colour = &vertices->colour,
                                                .colour_is_guess = vertices->colour_scale_is_guess},
                                 file->input, scene, error);
    polygons->counts[CORNER_POSITION] = vertices->count;
    polygons->primitives[PRIMITIVE_LINES].count = draws_edges ? edges->count : 0;
    triangles->count = file->triangle_count;
    if (!polygon_mesh_check_counts(polygons, error)) return false;
    if (!allocate(file, scene)) return error_out_of_memory(error);

    progress_begin(file->input->def->progress, "reading", text_length(file->body));
    bool face_colours = false, edge_colours = false;
    if (!read_vertices(file, vertices, error) ||
        !read_primitives(file, ELEMENT_FACES, scene, &face_colours, error) ||
        !read_primitives(file, ELEMENT_STRIPS, scene, &face_colours, error) ||
        (draws_edges && !read_primitives(file, ELEMENT_EDGES, scene, &edge_colours, error)))
        return false;
    if (!face_colours) {
        free(triangles->colours);
        triangles->colours = NULL;
    }
    return polygon_mesh_finish(polygons, file->input, scene, error);
}
