#include "paging/likeness.h"
#include "paging/cloud_mesh.h"
#include "paging/sketch.h"

#include "base/clock.h"
#include "formats/overflow.h"
#include <math.h>
#include <stdlib.h>

enum { SKETCHED_CELLS = 1 << 18 };

double likeness_first_due(const Paging *paging) { return paging->start + SKETCH_DELAY; }

double likeness_next_due(double last_start) {
    const double least_pause = 0.5, pause_over_cost = 20;
    double now = clock_seconds();
    return now + fmax(least_pause, pause_over_cost * (now - last_start));
}

static bool add_cloud(Scene *likeness, const Scene *scene, const Instance *instance, Source *source,
                      Sketch *boxes) {
    Error ignored;
    size_t index = likeness->instance_count;
    if (!source->is_built) sketch_add_box(boxes, source->extent, &instance->transform);
    if (!cloud_mesh_add(source, likeness, &ignored)) return false;
    if (index == likeness->instance_count) return true;
    Instance *own = &likeness->instances[index];
    own->transform = affine_multiply(&instance->transform, &own->transform);
    likeness->meshes[own->mesh].file = scene->meshes[instance->mesh].file;
    return true;
}

void likeness_show_clouds(const Paging *paging, const Scene *scene) {
    Scene *likeness = sketch_begin_scene(scene);
    Sketch boxes = {0};
    bool ok = likeness;
    for (const Instance *instance = scene->instances;
         ok && instance < scene->instances + scene->instance_count; instance++) {
        const Mesh *mesh = &scene->meshes[instance->mesh];
        const SourceMesh *own = source_mesh_of(paging, mesh);
        if (own && mesh->kind == PRIMITIVE_POINTS)
            ok = add_cloud(likeness, scene, instance, own->source, &boxes);
    }
    if (ok)
        sketch_show(&boxes, likeness, paging->def.onlooker);
    else
        scene_destroy(likeness);
    sketch_release(&boxes);
}

static void show_terrain_if_due(Paging *paging, double first_due) {
    double start = clock_seconds();
    if (start < fmax(first_due, paging->next_sketch)) return;
    sketch_show(&paging->terrain_sketch,
                sketch_begin_scene(&(Scene){.up = {0, 0, 1}, .look = look_default()}), paging->def.onlooker);
    paging->next_sketch = likeness_next_due(start);
}

bool likeness_add_overview(Paging *paging, const GridStream *stream) {
    if (!paging->def.onlooker || !stream->place || !stream->read_overview) return false;
    GridOverview overview = stream->read_overview(stream->context, SKETCHED_CELLS / paging->def.file_count);
    if (!overview.samples) return false;
    // Both cover the same ground, from the outer edge of the first cell to that of the last.
    double across = (double)stream->width / (double)overview.width,
           down = (double)stream->height / (double)overview.height;
    for (size_t y = 0; y < overview.height; y++)
        for (size_t x = 0; x < overview.width; x++) {
            Vec3 cell = {((double)x + 0.5) * across - 0.5, ((double)y + 0.5) * down - 0.5,
                         overview.samples[y * overview.width + x]};
            sketch_add_point(&paging->terrain_sketch, affine_point(stream->place, cell));
        }
    free(overview.samples);
    bool is_slow = stream->width * stream->height > SLOW_BLOCKS * paging->def.block_size;
    show_terrain_if_due(paging, is_slow ? 0 : likeness_first_due(paging));
    return true;
}

void likeness_add_rows(Paging *paging, const GridStream *stream, size_t first_row, size_t row_count,
                       const float *samples) {
    if (!paging->def.onlooker || !stream->place) return;
    Sketch *sketch = &paging->terrain_sketch;
    size_t step = (size_t)ceil(
        sqrt((double)(stream->width * stream->height * paging->def.file_count) / SKETCHED_CELLS));
    if (first_row == 0) {
        // Its heights are not known yet.
        float height = 0;
        for (size_t i = 0; i < row_count * stream->width && height == 0; i++)
            height = isfinite(samples[i]) ? samples[i] : 0;
        sketch_add_box(
            sketch, (Bounds){{0, 0, height}, {(double)stream->width - 1, (double)stream->height - 1, height}},
            stream->place);
    }
    for (size_t y = (first_row + step - 1) / step * step; y < first_row + row_count; y += step)
        for (size_t x = 0; x < stream->width; x += step)
            sketch_add_point(
                sketch, affine_point(stream->place, (Vec3){(double)x, (double)y,
                                                           samples[(y - first_row) * stream->width + x]}));
    show_terrain_if_due(paging, likeness_first_due(paging));
}

void likeness_release(Paging *paging) { sketch_release(&paging->terrain_sketch); }
