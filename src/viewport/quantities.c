#include "viewport/quantities.h"

#include "geometry/distance/compare.h"

#include <stdio.h>
#include <strings.h>

static size_t count_files(const Scene *scene) {
    size_t count = 1;
    for (size_t i = 0; i < scene->mesh_count; i++)
        if (scene->meshes[i].file >= count) count = scene->meshes[i].file + 1;
    return count;
}

QuantityRange quantity_range(const Scene *scene, const SceneColouring *colouring) {
    Quantity quantity = quantity_named(colouring->name);
    QuantityRange range = {.exists = quantity != QUANTITY_FIELD, .min = INFINITY, .max = -INFINITY};
    if (quantity <= QUANTITY_Z) {
        Bounds bounds = scene->opened_bounds;
        if (bounds_is_empty(bounds)) return range;
        range.min = vec3_dot(bounds.min, vec3_axis((int)quantity, 1));
        range.max = vec3_dot(bounds.max, vec3_axis((int)quantity, 1));
    } else if (quantity != QUANTITY_FIELD) {
        size_t count = quantity == QUANTITY_FILE ? count_files(scene) : scene->part_count;
        range = (QuantityRange){.exists = true, .categorical = true, .min = 1, .max = (double)count};
        for (size_t i = 1; i <= count && i <= FIELD_MAX_LABELS + 1; i++) labels_add(&range.labels, (double)i);
    }
    for (const Mesh *mesh = scene->meshes;
         quantity == QUANTITY_FIELD && mesh < scene->meshes + scene->mesh_count; mesh++) {
        const Field *field = colouring_find_field(colouring, mesh->fields, mesh->field_count);
        if (!field) continue;
        int component = colouring->scale.component;
        range.exists = true;
        range.categorical |= field->categorical;
        range.min = fmin(range.min, component < 0 ? field->min : field->component_min[component]);
        range.max = fmax(range.max, component < 0 ? field->max : field->component_max[component]);
        labels_merge(&range.labels, &field->labels);
    }
    return range;
}

static SceneColouring colouring_named(const char *name, int component, bool by_cells) {
    Quantity quantity = quantity_named(name);
    SceneColouring colouring = {.by_cells = by_cells,
                                .scale.component = quantity <= QUANTITY_Z ? (int)quantity : component};
    snprintf(colouring.name, sizeof colouring.name, "%s", name);
    return colouring;
}

SceneColouring colouring_by(const Scene *scene, const char *name, int component, bool by_cells) {
    SceneColouring colouring = colouring_named(name, component, by_cells);
    QuantityRange range = quantity_range(scene, &colouring);
    Colouring *scale = &colouring.scale;
    if (range.min <= range.max) scale->low = range.min, scale->high = range.max;
    if (range.categorical) scale->ramp = strcasestr(name, "classification") ? RAMP_CLASSES : RAMP_LABELS;
    // A few points far from the design, such as a ladder, must not take the whole ramp.
    const Comparison *comparison = &scene->comparison;
    if (strcasecmp(name, DISTANCE_FIELD) == 0 && comparison->count > 0) {
        scale->high =
            comparison->absolute_p95 > 0 ? comparison->absolute_p95 : fmax(fmax(-range.min, range.max), 1e-9);
        scale->low = comparison->is_signed ? -scale->high : 0;
        if (comparison->is_signed) scale->ramp = RAMP_COOLWARM;
    }
    return colouring;
}

static bool has_drape(const Scene *scene, const Mesh *mesh) {
    return scene->materials[mesh->material].maps[MAP_BASE].texture != NO_TEXTURE;
}

SceneColouring colouring_of_meshes(const Scene *scene) {
    for (const Mesh *mesh = scene->meshes; mesh < scene->meshes + scene->mesh_count; mesh++) {
        const Colouring *own = &mesh->colouring;
        if (own->kind == COLOUR_BY_NOTHING || has_drape(scene, mesh)) continue;
        SceneColouring colouring = colouring_named(
            own->kind == COLOUR_BY_FIELD ? mesh->fields[own->field].name : quantity_names[own->component],
            own->component,
            own->kind == COLOUR_BY_FIELD && mesh->fields[own->field].domain == FIELD_ON_CELLS);
        if (own->kind == COLOUR_BY_FIELD && mesh->fields[own->field].components == 1)
            colouring.scale.component = FIELD_MAGNITUDE;
        double exaggeration = mesh->exaggeration != 0 ? mesh->exaggeration : 1;
        colouring.scale.ramp = own->ramp;
        colouring.scale.low = own->low / exaggeration;
        colouring.scale.high = own->high / exaggeration;
        return colouring;
    }
    return (SceneColouring){0};
}

SceneColouring colouring_from_settings(const Settings *settings, const Scene *scene) {
    const bool *given = settings->given;
    const SceneColouring *asked = &settings->colouring;
    const char *name = given[OPTION_COLORING_ARRAY] ? asked->name
                       : scene->comparison.count    ? DISTANCE_FIELD
                                                    : "";
    SceneColouring colouring = {0};
    if (*name)
        colouring = colouring_by(scene, name, asked->scale.component, asked->by_cells);
    else if (given[OPTION_COLORING_RANGE] || given[OPTION_COLORMAP_FILE])
        colouring = colouring_of_meshes(scene);
    Colouring *scale = &colouring.scale;
    // Labels keep their distinct colours, unless a range asks for them to be taken as quantities.
    if (given[OPTION_COLORING_RANGE]) {
        scale->low = settings->coloring_range[0];
        scale->high = settings->coloring_range[1];
        if (ramp_is_categorical(scale->ramp)) scale->ramp = RAMP_VIRIDIS;
    }
    if (given[OPTION_COLORMAP_FILE] && !ramp_is_categorical(scale->ramp)) scale->ramp = asked->scale.ramp;
    return colouring;
}

enum { LONGEST_CYCLE = 256 };

typedef struct {
    const char *names[LONGEST_CYCLE];
    size_t count;
} Names;

static bool names_hold(const Names *list, const char *name) {
    for (size_t i = 0; i < list->count; i++)
        if (strcasecmp(list->names[i], name) == 0) return true;
    return false;
}

// A range is a pass over all the meshes, so those that do not vary are remembered too.
typedef struct {
    Names varying, constant;
} Cycle;

static void add_to_cycle(const Scene *scene, Cycle *cycle, const char *name) {
    if (names_hold(&cycle->varying, name) || names_hold(&cycle->constant, name)) return;
    SceneColouring colouring = colouring_named(name, FIELD_MAGNITUDE, false);
    QuantityRange range = quantity_range(scene, &colouring);
    Names *list = range.min < range.max ? &cycle->varying : &cycle->constant;
    if (list->count < LONGEST_CYCLE) list->names[list->count++] = name;
}

SceneColouring colouring_after(const Scene *scene, const SceneColouring *current, int direction) {
    Cycle all = {.varying = {{""}, 1}};
    add_to_cycle(scene, &all, "classification");
    add_to_cycle(scene, &all, "intensity");
    // A simulation is opened for its results.
    for (size_t i = 0;
         scene->mesh_count > 0 && scene->meshes->cell_count > 0 && i < scene->meshes->field_count; i++)
        add_to_cycle(scene, &all, scene->meshes->fields[i].name);
    add_to_cycle(scene, &all, quantity_names[vec3_nearest_axis(scene->up)]);
    add_to_cycle(scene, &all, quantity_names[QUANTITY_FILE]);
    if (scene->part_count > count_files(scene)) add_to_cycle(scene, &all, quantity_names[QUANTITY_PART]);
    for (const Mesh *mesh = scene->meshes; mesh < scene->meshes + scene->mesh_count; mesh++)
        for (size_t i = 0; i < mesh->field_count; i++) add_to_cycle(scene, &all, mesh->fields[i].name);
    const char *const *cycle = all.varying.names;
    size_t count = all.varying.count, at = count - 1;
    while (at > 0 && strcasecmp(cycle[at], current->name) != 0) at--;
    const char *name = cycle[(at + (direction > 0 ? 1 : count - 1)) % count];
    return *name ? colouring_by(scene, name, FIELD_MAGNITUDE, false) : (SceneColouring){0};
}

static bool check_name(const Scene *scene, const char *name, NameList offered, Error *error) {
    SceneColouring colouring = colouring_named(name, FIELD_MAGNITUDE, false);
    if (quantity_range(scene, &colouring).exists) return true;
    for (const Mesh *mesh = scene->meshes; mesh < scene->meshes + scene->mesh_count; mesh++)
        for (size_t i = 0; i < mesh->field_count; i++) name_list_add(&offered, mesh->fields[i].name);
    return error_set(error, "there is no field '%s'; there are x, y, z, file, part%s%s", name,
                     *offered.text ? ", " : "", offered.text);
}

bool quantities_check(const Settings *settings, const Scene *scene, NameList offered, Error *error) {
    const SceneColouring *asked = &settings->colouring;
    if (*asked->name && !check_name(scene, asked->name, offered, error))
        return error_prefix(error, "--coloring-array");
    if (*asked->name && !quantity_range(scene, asked).exists)
        return error_set(error, "--coloring-component: %s has no component %d", asked->name,
                         asked->scale.component);
    for (size_t i = 0; i < settings->filters.count; i++)
        if (!check_name(scene, settings->filters.filters[i].name, offered, error))
            return error_prefix(error, "--filter");
    return true;
}

// The blocks and the steps of a simulation.
static void share_ranges_of_results(Scene *scene) {
    SceneColouring last = {0};
    for (Mesh *mesh = scene->meshes; mesh < scene->meshes + scene->mesh_count; mesh++) {
        Colouring *own = &mesh->colouring;
        if (own->kind != COLOUR_BY_FIELD || own->ramp != RAMP_VIRIDIS) continue;
        const Field *field = &mesh->fields[own->field];
        if (strcmp(last.name, field->name) != 0)
            last = colouring_by(scene, field->name, FIELD_MAGNITUDE, field->domain == FIELD_ON_CELLS);
        own->low = last.scale.low;
        own->high = last.scale.high;
    }
}

void quantities_share_ranges(Scene *scene) {
    share_ranges_of_results(scene);
    typedef struct {
        double least, greatest;
        bool is_set;
    } Shared;
    // Heights are alike if they rise along the same axis, the same way. The first pass finds the ranges.
    Shared shared[RAMP_COUNT][4][2] = {0};
    for (int pass = 0; pass < 2; pass++) {
        for (Mesh *mesh = scene->meshes; mesh < scene->meshes + scene->mesh_count; mesh++) {
            Colouring *own = &mesh->colouring;
            if (mesh->kind != PRIMITIVE_POINTS || own->kind == COLOUR_BY_NOTHING || own->ramp == RAMP_VIRIDIS)
                continue;
            bool falls = own->low > own->high;
            double *least = falls ? &own->high : &own->low, *greatest = falls ? &own->low : &own->high;
            Shared *range = &shared[own->ramp][own->kind == COLOUR_BY_FIELD ? 3 : own->component][falls];
            if (!range->is_set) range->least = *least, range->greatest = *greatest, range->is_set = true;
            *least = range->least = fmin(range->least, *least);
            *greatest = range->greatest = fmax(range->greatest, *greatest);
        }
    }
}
