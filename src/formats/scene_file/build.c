// Turns each group that an object shows into a few meshes and a list of models. A first pass loads the models
// and adds up what the groups will hold, so that too much is refused before any of it is made.
#include "formats/scene_file/description.h"

#include "base/memory.h"
#include "formats/common/reference.h"
#include "formats/scene_file/batch.h"

#include <stdio.h>

#define DEFAULT_COLOUR 0xFFD1D1D1

// Doubles, since nested repeats multiply.
typedef struct {
    double corners, members;
    int nesting; // 0 until the group is measured
    bool being_measured;
} Size;

typedef struct {
    SceneDescription *description;
    const InputFile *input;
    Scene *scene;
    Error *error;
    Size *sizes;    // of each group
    json_t *models; // [first instance, count] of those loaded, by colour and path

    // Of the group being built.
    Group *group;
    Batch batches[BATCH_COUNT];
    Facet facet;
} Builder;

static void paint_materials(Scene *model, Pixel colour) {
    for (size_t i = 0; i < model->material_count; i++) {
        float alpha = model->materials[i].base.a;
        model->materials[i].base = colour_from_pixel(colour);
        model->materials[i].base.a = alpha;
        model->materials[i].unpainted = false;
    }
}

// Its instances become originals; see object_set_place().
static bool load_model(Builder *builder, Shape *shape) {
    char path[REFERENCE_MAX_PATH], key[REFERENCE_MAX_PATH + 16];
    bool only_looks = builder->input->def->references_only; // and so goes on past a model that fails
    if (!reference_find(builder->input, shape->model, path))
        return only_looks ||
               error_set(builder->error, "expected the path of a file, but \"%.300s\" was not found",
                         shape->model);
    snprintf(key, sizeof key, "%08x %s", shape->colour_count ? shape->colours[0] : 0, path);
    const json_t *known = json_object_get(builder->models, key);
    if (known) {
        shape->first_original = (size_t)json_integer_value(json_array_get(known, 0));
        shape->original_count = (size_t)json_integer_value(json_array_get(known, 1));
        return true;
    }
    Scene *model = load_included(builder->input, path, builder->error);
    if (!model) return only_looks;
    if (shape->colour_count) paint_materials(model, shape->colours[0]);
    shape->first_original = builder->scene->instance_count;
    shape->original_count = model->instance_count;
    if (!scene_merge(builder->scene, model, builder->error)) return false;
    json_t *range = json_pack("[II]", (json_int_t)shape->first_original, (json_int_t)shape->original_count);
    return json_object_set_new_nocheck(builder->models, key, range) == 0 ||
           error_out_of_memory(builder->error);
}

static bool blame_shape(Builder *builder, const ShapeList *group, size_t index) {
    return error_prefix(builder->error, "groups.%.80s[%zu]", group->name, index);
}

static bool check_size(const Size *size, Error *error) {
    if (size->nesting > SCENE_FILE_MAX_NESTING)
        return error_set(error, "groups are nested more than %d deep", SCENE_FILE_MAX_NESTING);
    if (size->corners > SCENE_FILE_MAX_CORNERS)
        return error_set(error, "shapes have more than %d corners in all; repeat objects, which share them",
                         SCENE_FILE_MAX_CORNERS);
    return size->members <= SCENE_MAX_INSTANCES ||
           error_set(error, "more than %d placed meshes", SCENE_MAX_INSTANCES);
}

static bool may_enter(const Builder *builder, uint32_t group, int depth) {
    if (builder->sizes[group].being_measured)
        return error_set(builder->error, "the group \"%.80s\" includes itself",
                         builder->description->groups[group].name);
    return check_size(&(Size){.nesting = depth}, builder->error);
}

static bool measure_group(Builder *builder, uint32_t index, int depth) {
    const ShapeList *group = &builder->description->groups[index];
    Size *size = &builder->sizes[index];
    if (size->nesting > 0) return true;
    *size = (Size){.nesting = 1, .being_measured = true};
    for (size_t i = 0; i < group->count; i++) {
        Shape *shape = &group->shapes[i];
        Size each = {.corners = (double)shape->corner_count};
        if (shape->kind == SHAPE_MODEL) {
            if (!load_model(builder, shape)) return blame_shape(builder, group, i);
            each.members = (double)shape->original_count;
        } else if (shape->kind == SHAPE_GROUP) {
            if (!may_enter(builder, shape->group, depth + 1)) return blame_shape(builder, group, i);
            if (!measure_group(builder, shape->group, depth + 1)) return false;
            each = builder->sizes[shape->group];
        }
        size->corners += each.corners * (double)repeat_count(&shape->repeat);
        size->members += each.members * (double)repeat_count(&shape->repeat);
        size->nesting = int_max(size->nesting, each.nesting + 1);
        if (!check_size(size, builder->error)) return blame_shape(builder, group, i);
    }
    size->being_measured = false;
    return true;
}

static bool add_member(Builder *builder, size_t original, const Affine *transform) {
    Group *group = builder->group;
    if (!ARRAY_RESERVE(group->members, group->capacity, group->count + 1)) return false;
    group->members[group->count++] = (GroupMember){*transform, (uint32_t)original};
    return true;
}

static bool add_facet(Builder *builder, const Shape *shape, size_t index, const Affine *transform,
                      Pixel colour) {
    Facet *facet = &builder->facet;
    if (shape->kind == SHAPE_SOLID) {
        solid_facet(shape->solid, index, facet);
    } else {
        const Vec3 *corners = shape->corners + shape->starts[index];
        size_t count = shape->starts[index + 1] - shape->starts[index];
        if (shape->kind == SHAPE_LINES)
            return batch_add_line(&builder->batches[BATCH_LINES], corners, count, transform, colour);
        facet->curved = false;
        for (facet->count = 0; facet->count < count; facet->count++)
            facet->positions[facet->count] = corners[facet->count];
    }
    return batch_add_polygon(&builder->batches[shape->unlit ? BATCH_UNLIT : BATCH_LIT], facet, transform,
                             colour);
}

static bool add_shapes(Builder *builder, uint32_t group, const Affine *outer, Pixel inherited);

static bool add_copy(Builder *builder, const Shape *shape, const Affine *transform, Pixel inherited) {
    if (shape->kind == SHAPE_GROUP)
        return add_shapes(builder, shape->group, transform,
                          shape->colour_count ? shape->colours[0] : inherited);
    for (size_t i = 0; i < shape->original_count; i++)
        if (!add_member(builder, shape->first_original + i, transform)) return false;
    for (size_t i = 0; i < shape->facet_count; i++) {
        Pixel colour = shape->colour_count ? shape->colours[i % shape->colour_count] : inherited;
        if (!add_facet(builder, shape, i, transform, colour)) return false;
    }
    return true;
}

static bool add_shapes(Builder *builder, uint32_t group, const Affine *outer, Pixel inherited) {
    const ShapeList *list = &builder->description->groups[group];
    for (const Shape *shape = list->shapes; shape < list->shapes + list->count; shape++) {
        for (size_t copy = 0, copies = repeat_count(&shape->repeat); copy < copies; copy++) {
            Affine inner = repeat_transform(&shape->repeat, copy, &shape->transform);
            Affine transform = affine_multiply(outer, &inner);
            if (!add_copy(builder, shape, &transform, inherited)) return false;
        }
    }
    return true;
}

static bool build_group(Builder *builder, uint32_t index) {
    Affine identity = affine_identity();
    builder->group = &builder->description->set->groups[index];
    bool built = add_shapes(builder, index, &identity, DEFAULT_COLOUR) || error_out_of_memory(builder->error);
    for (BatchKind kind = 0; kind < BATCH_COUNT; kind++) {
        Batch *batch = &builder->batches[kind];
        if (built && batch->mesh.primitive_count > 0)
            built = (add_member(builder, builder->scene->instance_count, &identity) ||
                     error_out_of_memory(builder->error)) &&
                    batch_finish(batch, kind, builder->scene, builder->error);
        mesh_release(&batch->mesh);
        *batch = (Batch){0};
    }
    return built && input_check_cancelled(builder->input, builder->error);
}

// Marks in `shown` the groups that objects name.
static bool measure_shown_groups(Builder *builder, bool *shown) {
    const ObjectSet *set = builder->description->set;
    Size total = {0};
    for (size_t i = 0; i < set->object_count; i++) {
        for (size_t pose = 0; pose < set->objects[i].pose_count; pose++) {
            uint32_t group = set->objects[i].poses[pose];
            if (shown[group]) continue;
            shown[group] = true;
            if (!measure_group(builder, group, 1)) return false;
            total.corners += builder->sizes[group].corners;
            total.members += builder->sizes[group].members;
            if (!check_size(&total, builder->error)) return error_prefix(builder->error, "objects[%zu]", i);
        }
    }
    return true;
}

bool description_build(SceneDescription *description, const InputFile *input, Scene *scene, Error *error) {
    Builder builder = {.description = description,
                       .input = input,
                       .scene = scene,
                       .error = error,
                       .sizes = memory_zeroed(description->group_count, sizeof(Size)),
                       .models = json_object()};
    bool *shown = memory_zeroed(description->group_count, sizeof *shown);
    bool built = builder.sizes && builder.models && shown;
    if (!built) error_out_of_memory(error);
    built = built && measure_shown_groups(&builder, shown) && !input->def->references_only;
    for (uint32_t i = 0; built && i < description->group_count; i++)
        built = !shown[i] || build_group(&builder, i);
    free(shown);
    free(builder.sizes);
    json_decref(builder.models);
    if (!built) return false;
    ObjectSet *set = description->set;
    description->set = NULL;
    return object_set_place(set, scene, error);
}
