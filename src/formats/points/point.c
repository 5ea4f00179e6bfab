#include "formats/points/point.h"

#include "base/memory.h"

#include <string.h>

enum { LONGEST_NAME = 40 };

// In lower case, without what is neither a letter nor a digit, and between spaces.
static const char *const field_names[POINT_FIELD_COUNT] = {
    [POINT_X] = " x easting east e longitude lon long points0 ",
    [POINT_Y] = " y northing north n latitude lat points1 ",
    [POINT_Z] = " z elevation elev height h altitude alt points2 ",
    [POINT_RED] = " r red rf ",
    [POINT_GREEN] = " g green gf ",
    [POINT_BLUE] = " b blue bf ",
    [POINT_NORMAL_X] = " nx normalx normals0 ",
    [POINT_NORMAL_Y] = " ny normaly normals1 ",
    [POINT_NORMAL_Z] = " nz normalz normals2 ",
    [POINT_INTENSITY] = " intensity i reflectance reflectivity amplitude ",
    [POINT_PACKED_COLOUR] = " rgb rgba ",
};

// Words that add nothing, as in "Position X", "x_m" or "scalar_Intensity".
static const char fillers[] = " coord coordinate pos position point scalar color colour value m mm cm ft ";

static bool is_among(const char *words, const char *word, size_t length) {
    for (const char *space = words; length > 0 && space[1]; space = strchr(space + 1, ' '))
        if (strncmp(space + 1, word, length) == 0 && space[1 + length] == ' ') return true;
    return false;
}

PointField point_field_named(Text name) {
    char plain[LONGEST_NAME];
    size_t length = 0, word = 0;
    for (bool more = true; more; name.at++) {
        char c = text_peek(&name), lower = (char)(c | 0x20);
        more = name.at < name.end && c != '(' && c != '[' && (unsigned char)c < 0x80; // a unit follows those
        if (is_digit(c) || (lower >= 'a' && lower <= 'z')) {
            if (length == LONGEST_NAME) return POINT_FIELD_COUNT;
            plain[length++] = lower;
        } else {
            if (is_among(fillers, plain + word, length - word)) length = word;
            word = length;
        }
    }
    PointField field = 0;
    while (field < POINT_FIELD_COUNT && !is_among(field_names[field], plain, length)) field++;
    return field;
}

void point_survey_add(PointSurvey *survey, const Point *point) {
    const double *v = point->values;
    origin_sample(&survey->origin, (Vec3){v[POINT_X], v[POINT_Y], v[POINT_Z]});
    survey->brightest = fmax(fmax(survey->brightest, v[POINT_RED]), fmax(v[POINT_GREEN], v[POINT_BLUE]));
}

bool point_sink_open(PointSink *sink, size_t count, size_t task_count, FieldSet fields,
                     const PointSurvey *survey, Error *error) {
    double range = survey->brightest > 255                           ? 65535
                   : survey->brightest > 1 || survey->brightest == 0 ? 255
                                                                     : 1;
    *sink = (PointSink){.cloud = {.mesh.vertex_count = count, .origin = origin_choose(&survey->origin)},
                        .packed_colour = fields >> POINT_PACKED_COLOUR & 1,
                        .colour_scale = 255 / range,
                        .task_count = task_count};
    if (count > MESH_MAX_PRIMITIVES) return error_set(error, "more than %zu points", MESH_MAX_PRIMITIVES);
    Mesh *mesh = &sink->cloud.mesh;
    bool coloured = sink->packed_colour || fields_have_triple(fields, POINT_RED);
    bool has_normals = fields_have_triple(fields, POINT_NORMAL_X);
    bool has_intensity =
        fields >> POINT_INTENSITY & 1 && !(coloured && survey->brightest > 0); // colour makes it needless
    sink->bounds = memory_array(task_count, sizeof *sink->bounds);
    mesh->positions = memory_array(count, 3 * sizeof *mesh->positions);
    if (coloured) mesh->colours = memory_array(count, sizeof *mesh->colours);
    if (has_normals) mesh->normals = memory_array(count, 3 * sizeof *mesh->normals);
    if (has_intensity) sink->cloud.intensities = memory_array(count, sizeof *sink->cloud.intensities);
    if (!sink->bounds || !mesh->positions || (coloured && !mesh->colours) ||
        (has_normals && !mesh->normals) || (has_intensity && !sink->cloud.intensities))
        return error_out_of_memory(error);
    return true;
}

bool point_sink_close(PointSink *sink, bool ok, const InputFile *input, Scene *scene, Error *error) {
    Bounds bounds = bounds_empty();
    for (size_t i = 0; ok && i < sink->task_count; i++) bounds = bounds_union(bounds, sink->bounds[i]);
    sink->cloud.mesh.bounds = bounds;
    ok = ok &&
         (!bounds_is_empty(bounds) || error_set(error, "the file holds no point with finite coordinates")) &&
         cloud_add(scene, &sink->cloud, input->def->pool, error);
    cloud_release(&sink->cloud);
    free(sink->bounds);
    return ok;
}
