#include "formats/common/cloud.h"

#include "formats/common/origin.h"

#include <assert.h>
#include <stdlib.h>
#include <string.h>

enum { SAMPLE_COUNT = 4096 };

static double value_at(const Mesh *mesh, const Colouring *colouring, size_t point) {
    if (colouring->kind == COLOUR_BY_FIELD)
        return field_value(&mesh->fields[colouring->field], point, colouring->component);
    return mesh->positions[3 * point + (size_t)colouring->component] + colouring->origin;
}

// Leaves out the lowest and the highest hundredth: one bird or one reflector would take the whole ramp.
static Colouring with_typical_range(const Mesh *mesh, Colouring colouring) {
    double samples[SAMPLE_COUNT];
    size_t taken = 0;
    for (size_t i = 0; i < mesh->vertex_count; i += mesh->vertex_count / SAMPLE_COUNT + 1) {
        samples[taken] = value_at(mesh, &colouring, i);
        taken += isfinite(samples[taken]) ? 1 : 0;
    }
    if (taken == 0) return colouring;
    qsort(samples, taken, sizeof *samples, compare_doubles);
    size_t left_out = samples[taken / 100] < samples[taken - 1 - taken / 100] ? taken / 100 : 0;
    colouring.low = samples[left_out];
    colouring.high = samples[taken - 1 - left_out];
    return colouring;
}

static bool has_visible_colour(const Mesh *mesh) {
    for (size_t i = 0; mesh->colours && i < mesh->vertex_count; i++)
        if (mesh->colours[i] & 0xFFFFFF) return true;
    return false;
}

static Colouring by_height(const Cloud *cloud, Vec3 up) {
    double sign = up.x + up.y + up.z;
    Colouring colouring =
        with_typical_range(&cloud->mesh, (Colouring){.kind = COLOUR_BY_COORDINATE,
                                                     .component = up.x != 0   ? 0
                                                                  : up.y != 0 ? 1
                                                                              : 2,
                                                     .origin = sign * vec3_dot(cloud->origin, up),
                                                     .ramp = RAMP_SPECTRUM});
    if (sign > 0) return colouring;
    double low = colouring.high;
    colouring.high = colouring.low;
    colouring.low = low;
    return colouring;
}

static Colouring choose_colouring(const Cloud *cloud, Vec3 up) {
    if (!cloud->intensity) return by_height(cloud, up);
    Colouring colouring = with_typical_range(
        &cloud->mesh, (Colouring){.kind = COLOUR_BY_FIELD,
                                  .field = (uint32_t)(cloud->intensity - cloud->mesh.fields),
                                  .ramp = RAMP_GREY});
    return colouring.low < colouring.high ? colouring : by_height(cloud, up);
}

static void drop_field(Mesh *mesh, Field *field) {
    assert(field >= mesh->fields && field < mesh->fields + mesh->field_count);
    field_release(field);
    memmove(field, field + 1, (size_t)(mesh->fields + --mesh->field_count - field) * sizeof *field);
}

bool cloud_add(Scene *scene, Cloud *cloud, const LoadDef *def, Error *error) {
    Mesh *mesh = &cloud->mesh;
    mesh->kind = PRIMITIVE_POINTS;
    mesh->primitive_count = mesh->paged ? 0 : mesh->vertex_count;
    if (mesh->vertex_count > 0 && !has_visible_colour(mesh)) {
        free(mesh->colours);
        mesh->colours = NULL;
        mesh->colouring = choose_colouring(cloud, scene->up);
    }
    if (cloud->intensity && mesh->colouring.kind != COLOUR_BY_FIELD &&
        !load_wants_field(def, cloud->intensity->name))
        drop_field(mesh, cloud->intensity);
    cloud->intensity = NULL;
    if (!mesh->paged) origin_warn_of_rounding(mesh, scene);
    // Nothing but a map lies tens of kilometres from its origin along both axes of the ground.
    scene->map.is_map |= scene->up.z == 1 && fmin(fabs(cloud->origin.x), fabs(cloud->origin.y)) > 2e4;
    Material material = material_default();
    return scene_add_model(scene, mesh, &material, cloud->origin, def->pool, error);
}

void cloud_warn_of_withheld(size_t count, Scene *scene) {
    if (count > 0) scene_warn(scene, "points marked as withheld are left out: %zu", count);
}
