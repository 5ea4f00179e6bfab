#include "formats/common/cloud_sink.h"

#include "base/memory.h"

#include <assert.h>

void cloud_sample_add(CloudSample *sample, const RecordLayout *layout, const RecordBatch *batch) {
    assert(layout_has(layout, ROLE_X, ROLE_Z));
    origin_sample(&sample->origin, batch_vector(batch, ROLE_X, 0));
    if (!layout_has(layout, ROLE_RED, ROLE_BLUE)) return;
    Vec3 rgb = batch_vector(batch, ROLE_RED, 0);
    sample->brightest = fmax(fmax(sample->brightest, rgb.x), fmax(rgb.y, rgb.z));
}

static double colour_range(double brightest) {
    return brightest > 255 ? 65535 : brightest > 1 || brightest == 0 ? 255 : 1;
}

bool cloud_sink_open(CloudSink *sink, size_t count, size_t task_count, const CloudSample *sample,
                     const LoadDef *def, Error *error) {
    if (count > MESH_MAX_PRIMITIVES) return error_set(error, "more than %zu points", MESH_MAX_PRIMITIVES);
    RecordLayout *layout = sink->layout;
    bool coloured =
        layout_has(layout, ROLE_PACKED_COLOUR, ROLE_PACKED_COLOUR) || layout_has(layout, ROLE_RED, ROLE_BLUE);
    bool has_normals = layout_has(layout, ROLE_NORMAL_X, ROLE_NORMAL_Z);
    sink->task_count = task_count;
    sink->tallies = memory_array(task_count, sizeof *sink->tallies);
    sink->cloud.origin = origin_choose(&sample->origin);
    Mesh *mesh = &sink->cloud.mesh;
    mesh->vertex_count = count;
    mesh->positions = memory_array(count, 3 * sizeof *mesh->positions);
    if (coloured) mesh->colours = memory_array(count, sizeof *mesh->colours);
    if (has_normals) mesh->normals = memory_array(count, 3 * sizeof *mesh->normals);
    if (!sink->tallies || !mesh->positions || (coloured && !mesh->colours) || (has_normals && !mesh->normals))
        return error_out_of_memory(error);
    sink->arrays =
        (VertexArrays){.positions = mesh->positions,
                       .normals = mesh->normals,
                       .colours = mesh->colours,
                       .origin = sink->cloud.origin,
                       .colour = {255 / colour_range(sample->brightest), 0, pixel_from_bytes(0, 0, 0, 255)}};
    // Intensity is shown only for want of colour.
    FieldChoice choice = {def, FIELD_ON_POINTS, .used = vertices_roles(&sink->arrays, layout),
                          .needed = sample->brightest > 0 ? 0 : 1U << ROLE_INTENSITY};
    return layout_allocate_fields(layout, choice, count, error);
}

void cloud_sink_finish(CloudSink *sink, Pool *pool) {
    Mesh *mesh = &sink->cloud.mesh;
    mesh->bounds = bounds_empty();
    for (size_t i = 0; i < sink->task_count; i++)
        mesh->bounds = bounds_union(mesh->bounds, sink->tallies[i].exact);
    layout_take_fields(sink->layout, mesh->vertex_count, pool, &mesh->fields, &mesh->field_count);
    const Column *intensity = layout_find(sink->layout, ROLE_INTENSITY);
    sink->cloud.intensity = intensity ? intensity->field : NULL;
}

static bool add_cloud(CloudSink *sink, const LoadDef *def, Scene *scene, Error *error) {
    cloud_sink_finish(sink, def->pool);
    if (!bounds_is_empty(sink->cloud.mesh.bounds)) return cloud_add(scene, &sink->cloud, def, error);
    return sink->may_be_empty || error_set(error, "the file holds no point with finite coordinates");
}

bool cloud_sink_close(CloudSink *sink, bool ok, const LoadDef *def, Scene *scene, Error *error) {
    ok = ok && add_cloud(sink, def, scene, error);
    mesh_release(&sink->cloud.mesh);
    free(sink->tallies);
    return ok;
}
