// Lists of files: the blocks of a model, and the steps of a simulation. Every step is in memory, and an
// animator shows one at a time.
#include "formats/vtk/document.h"

#include "base/error.h"
#include "base/file.h"
#include "base/memory.h"
#include "base/vec.h"
#include "formats/common/json.h"
#include "formats/common/reference.h"
#include "formats/common/text.h"
#include "formats/reader.h"
#include "scene/scene.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    Clip clip;
    size_t *ends; // of each step's instances
    double times[];
} Series;

static void show_step(void *state, PoseTarget target, size_t clip, double seconds) {
    (void)clip;
    const Series *series = state;
    size_t shown = clip_step_at(&series->clip, seconds);
    for (size_t step = 0, i = 0; step < series->clip.step_count; step++)
        for (; i < series->ends[step]; i++) target.instances[i].suspended = step != shown;
}

static void destroy_series(void *state) {
    if (state) free(((Series *)state)->ends);
    free(state);
}

static bool name_parts(Scene *scene, const ListedFile *file, Error *error) {
    for (Part *part = scene->parts; part < scene->parts + scene->part_count; part++) {
        char *name = *part->name ? NULL : strdup(file->name ? file->name : path_name(file->path));
        if (name) free(part->name), part->name = name;
        if (!name && file->name && !part_enclose(part, file->name, error)) return false;
        if (!part->folder && file->folder) part->folder = strdup(file->folder);
    }
    return true;
}

// A process of a parallel run may have had nothing to write.
static bool add_file(const InputFile *input, const ListedFile *file, Scene *scene, Error *error) {
    char path[REFERENCE_MAX_PATH];
    if (!reference_find(input, file->path, path)) return error_set(error, "%s is missing", file->path);
    Scene *own = load_included(input, path, error);
    if (!own) return text_ends_with(text_from_string(error->message), NOTHING_TO_DRAW);
    if (name_parts(own, file, error)) return scene_merge(scene, own, error);
    scene_destroy(own);
    return false;
}

// A step's first part is the first part of every other, and so on, so that hiding one lasts.
static void share_parts(Scene *scene, SceneCounts before) {
    size_t count = scene->part_count - before.parts, shared = count < before.parts ? count : before.parts;
    for (size_t i = before.instances; i < scene->instance_count; i++)
        scene->instances[i].part -= (uint32_t)before.parts;
    Part *own = scene->parts + before.parts;
    for (size_t i = 0; i < shared; i++) free(own[i].name), free(own[i].folder);
    if (shared > 0) memmove(own, own + shared, (count - shared) * sizeof *own);
    scene->part_count -= shared;
}

static int compare_times(const void *a, const void *b) {
    const ListedFile *first = *(const ListedFile *const *)a, *second = *(const ListedFile *const *)b;
    return first->time != second->time ? compare_doubles(&first->time, &second->time)
                                       : (first > second) - (first < second);
}

static bool add_steps(const InputFile *input, const ListedFile **order, size_t count, Series *series,
                      Scene *scene, Error *error) {
    for (size_t i = 0; i < count;) {
        size_t step = series->clip.step_count++;
        SceneCounts before = scene_counts(scene);
        series->times[step] = order[i]->time;
        if (!isfinite(series->times[step]))
            return error_set(error, "the time of %s is not finite", order[i]->path);
        for (; i < count && order[i]->time == series->times[step]; i++)
            if (!add_file(input, order[i], scene, error)) return false;
        share_parts(scene, before);
        series->ends[step] = scene->instance_count;
    }
    return true;
}

bool vtk_collection_read(const InputFile *input, ListedFile *files, size_t count, Scene *scene,
                         Error *error) {
    const ListedFile **order = memory_array(count, sizeof(ListedFile *));
    Series *series = memory_zeroed(1, sizeof *series + count * sizeof(double));
    if (series) series->ends = memory_array(count, sizeof *series->ends);
    bool has_room = order && series && series->ends;
    for (size_t i = 0; has_room && i < count; i++) order[i] = &files[i];
    if (has_room) qsort(order, count, sizeof(ListedFile *), compare_times);
    const char *format = scene->format;
    bool ok = has_room ? add_steps(input, order, count, series, scene, error) : error_out_of_memory(error);
    scene->format = format;
    free(order);
    size_t steps = has_room && ok ? series->clip.step_count : 0;
    if (steps < 2) {
        destroy_series(series);
        return ok;
    }
    series->clip.steps = series->times;
    series->clip.seconds = 2 * series->times[steps - 1] - series->times[steps - 2];
    if (!scene_add_motion(scene, &(Animator){.state = series, .pose = show_step, .destroy = destroy_series},
                          "series", series->clip.seconds, error))
        return false;
    Clip *clip = scene->animators[scene->animator_count - 1].clips;
    clip->steps = series->times;
    clip->step_count = steps;
    return true;
}

static Match probe_series(const InputFile *input) {
    Text sample = text_sample(input);
    return !text_is_empty(sample) && memmem(sample.at, text_length(sample), "\"file-series-version\"", 21)
               ? MATCH_CERTAIN
               : MATCH_NO;
}

static bool read_series(const InputFile *input, Scene *scene, Error *error) {
    Text text = text_of(input);
    json_error_t failure;
    json_t *root = json_loadb(text.at, text_length(text), 0, &failure);
    if (!root) return error_set(error, "line %d: %s", failure.line, failure.text);
    const JsonValue *top = VALUE_AT(root, error);
    JsonValue list = value_member(top, "files");
    size_t count = json_array_size(list.json);
    ListedFile *files = memory_zeroed(count, sizeof *files);
    bool ok = files ? value_is_list(&list, 1, VALUE_MAX_SIZE, "files") : error_out_of_memory(error);
    for (size_t i = 0; files && ok && i < count; i++) {
        JsonValue item = value_item(&list, i);
        files[i].time = (double)i;
        ok = value_require(&item, "name") && value_text(&item, "name", (const char **)&files[i].path) &&
             value_real(&item, "time", &files[i].time);
    }
    ok = ok && vtk_collection_read(input, files, count, scene, error);
    free(files);
    json_decref(root);
    return ok;
}

const Reader series_reader = {
    {"series", "ParaView's series of files in time", "series", ""}, probe_series, read_series, NULL};
