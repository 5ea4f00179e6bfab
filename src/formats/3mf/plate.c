#include "formats/3mf/plate.h"

#include "base/memory.h"
#include "formats/common/origin.h"

// The meshes of one volume of an object.
typedef struct {
    size_t first, count;
} MeshRun;

// An object in one filament. Every placement of it shares the meshes.
typedef struct Variant {
    struct Variant *next;
    uint8_t filament;
    Vec3 origin;
    MeshRun volumes[];
} Variant;

typedef struct {
    size_t placements; // its own and those of all that is in it; 0 until they are counted
    int height;        // of its tree of components
    bool is_open;      // it holds the object that is being counted
    Variant *variants;
} ObjectState;

typedef struct {
    Model *const *models;
    ObjectState **states; // for each model, for each of its resources
    size_t root;
    const Slicer *slicer;
    Surfaces *surfaces;
    Error *error;
} Plate;

typedef struct {
    const Model *model;
    const Resource *resource;
    ObjectState *state;
    const SlicerItem *notes; // or NULL
} Object;

// What an object takes from those that hold it.
typedef struct {
    Affine transform;
    const char *name;
    uint8_t filament;
} Inherited;

static bool find_object(Plate *plate, const ObjectPlacement *placement, Object *object) {
    const Model *model = plate->models[placement->entry];
    const Resource *resource = model_find_object(model, placement->object);
    ObjectState **states = &plate->states[placement->entry];
    if (resource && !*states) *states = memory_zeroed(model->resource_count, sizeof **states);
    if (resource && *states) {
        *object =
            (Object){model, resource, &(*states)[resource - model->resources],
                     placement->entry == plate->root ? slicer_object(plate->slicer, resource->id) : NULL};
        return true;
    }
    if (resource) error_out_of_memory(plate->error);
    if (!resource)
        error_set(plate->error, "%s: there is no object %u to place",
                  package_entry_name(plate->surfaces->package, placement->entry), placement->object);
    return false;
}

static bool fail_in(const Plate *plate, Object object) {
    return error_prefix(plate->error, "%s: line %zu: object %u",
                        package_entry_name(plate->surfaces->package, object.model->entry),
                        object.resource->line, object.resource->id);
}

// Checks everything that `list` places, before anything is made, and adds it to `holder`'s counts.
static bool count_placements(Plate *plate, const ObjectPlacements *list, int depth, ObjectState *holder) {
    for (size_t i = 0; i < list->count; i++) {
        Object object;
        if (!find_object(plate, &list->items[i], &object)) return false;
        ObjectState *state = object.state;
        if (state->is_open) return error_set(plate->error, "holds itself") || fail_in(plate, object);
        if (depth + state->height > PLATE_MAX_DEPTH)
            return error_set(plate->error, "components nest more than %d deep", PLATE_MAX_DEPTH) ||
                   fail_in(plate, object);
        if (state->placements == 0) {
            *state = (ObjectState){.placements = 1 + (object.notes ? object.notes->volume_count : 0),
                                   .is_open = true};
            if (!count_placements(plate, &object.resource->object.components, depth + 1, state)) return false;
            state->is_open = false;
        }
        holder->height = int_max(holder->height, state->height + 1);
        holder->placements += state->placements;
        if (holder->placements > PLATE_MAX_PLACEMENTS)
            return error_set(plate->error, "more than %d placed objects", PLATE_MAX_PLACEMENTS) ||
                   fail_in(plate, object);
    }
    return true;
}

// The slicer's volumes, if they are runs that cover the object's triangles; otherwise NULL.
static const SlicerItem *volumes_of(const Plate *plate, Object object) {
    if (!object.notes || object.notes->volume_count == 0) return NULL;
    const SlicerItem *volumes = plate->slicer->volumes + object.notes->first_volume;
    size_t next = 0;
    for (const SlicerItem *volume = volumes; volume < volumes + object.notes->volume_count; volume++) {
        if (volume->id != XML_NONE || volume->first_facet != next || volume->last_facet < next) return NULL;
        next = (size_t)volume->last_facet + 1;
    }
    return next == object.resource->object.facet_count ? volumes : NULL;
}

static bool is_printed(const Plate *plate, const SlicerItem *volume) {
    if (!volume || !volume->is_helper) return true;
    scene_warn(plate->surfaces->scene,
               "the slicer's modifiers, support blockers and negative volumes are left out");
    return false;
}

static Inherited inherit(Inherited from, const SlicerItem *notes) {
    if (notes && notes->name) from.name = notes->name;
    if (notes && notes->filament) from.filament = notes->filament;
    return from;
}

static bool make_meshes(const Plate *plate, Object object, const SlicerItem *volumes, size_t count,
                        Variant *variant) {
    const ModelObject *shape = &object.resource->object;
    OriginSamples samples = {0};
    for (size_t i = 0; i < shape->vertex_count; i += shape->vertex_count / COUNT_OF(samples.points) + 1)
        origin_sample(&samples, shape->vertices[i]);
    variant->origin = origin_choose(&samples);
    for (size_t i = 0; i < count; i++) {
        SurfaceDef def = {object.model, shape, 0, shape->facet_count, variant->filament, variant->origin};
        if (volumes) {
            if (!is_printed(plate, &volumes[i])) continue;
            def.first_facet = volumes[i].first_facet;
            def.facet_count = (size_t)volumes[i].last_facet + 1 - def.first_facet;
            if (volumes[i].filament) def.filament = volumes[i].filament;
        }
        size_t first = plate->surfaces->scene->mesh_count;
        if (!surfaces_add(plate->surfaces, &def, plate->error) ||
            (i == 0 && !surfaces_add_beams(plate->surfaces, &def, plate->error)))
            return fail_in(plate, object);
        variant->volumes[i] = (MeshRun){first, plate->surfaces->scene->mesh_count - first};
    }
    return true;
}

static bool place_meshes(const Plate *plate, Object object, Inherited inherited) {
    const SlicerItem *volumes = volumes_of(plate, object);
    size_t count = object.notes && volumes ? object.notes->volume_count : 1;
    Variant *variant = object.state->variants;
    while (variant && variant->filament != inherited.filament) variant = variant->next;
    if (!variant) {
        variant = calloc(1, sizeof *variant + count * sizeof(MeshRun));
        if (!variant) return error_out_of_memory(plate->error);
        variant->next = object.state->variants;
        variant->filament = inherited.filament;
        object.state->variants = variant;
        if (!make_meshes(plate, object, volumes, count, variant)) return false;
    }
    Scene *scene = plate->surfaces->scene;
    Affine from_origin = affine_translation(variant->origin);
    Instance instance = {.transform = affine_multiply(&inherited.transform, &from_origin)};
    for (size_t i = 0; i < count; i++) {
        MeshRun run = variant->volumes[i];
        instance.part = (uint32_t)scene->part_count;
        if (run.count > 0 &&
            !scene_add_part(scene, inherit(inherited, volumes ? &volumes[i] : NULL).name, plate->error))
            return false;
        for (instance.mesh = (uint32_t)run.first; instance.mesh < run.first + run.count; instance.mesh++)
            if (!scene_add_instance(scene, &instance, plate->error)) return false;
    }
    return true;
}

static bool place_all(Plate *plate, const ObjectPlacements *list, Object holder, Inherited outer) {
    for (size_t i = 0; i < list->count; i++) {
        const ObjectPlacement *placement = &list->items[i];
        const SlicerItem *volume = slicer_component(plate->slicer, holder.notes, i, placement->object);
        Object object;
        if (!is_printed(plate, volume)) continue;
        if (!find_object(plate, placement, &object)) return false;
        const ModelObject *shape = &object.resource->object;
        Inherited inner = outer;
        if (shape->name) inner.name = shape->name;
        inner = inherit(inherit(inner, object.notes), volume);
        double k = object.model->unit_millimetres / holder.model->unit_millimetres;
        Affine to_outer_unit = affine_scaling((Vec3){k, k, k});
        Affine local = affine_multiply(&placement->transform, &to_outer_unit);
        inner.transform = affine_multiply(&outer.transform, &local);
        if ((shape->vertex_count > 0 && !place_meshes(plate, object, inner)) ||
            !place_all(plate, &shape->components, object, inner))
            return false;
    }
    return true;
}

static void release_states(ObjectState *states, size_t count) {
    for (size_t i = 0; i < count; i++)
        for (Variant *variant = states[i].variants, *next; variant; variant = next) {
            next = variant->next;
            free(variant);
        }
    free(states);
}

bool plate_build(Model *const *models, size_t root, const Slicer *slicer, Surfaces *surfaces, Error *error) {
    size_t entry_count = package_entry_count(surfaces->package);
    Plate plate = {models, memory_zeroed(entry_count, sizeof(ObjectState *)), root, slicer, surfaces, error};
    if (!plate.states) return error_out_of_memory(error);
    const ObjectPlacements *build = &models[root]->build;
    // A slicer prints in its first filament unless told otherwise.
    bool ok =
        count_placements(&plate, build, 0, &(ObjectState){0}) &&
        place_all(&plate, build, (Object){.model = models[root]}, (Inherited){affine_identity(), NULL, 1});
    for (size_t entry = 0; entry < entry_count; entry++)
        if (plate.states[entry]) release_states(plate.states[entry], models[entry]->resource_count);
    free(plate.states);
    return ok;
}
