#include "formats/scene_file/script.h"

#include "formats/common/text.h"

#include <string.h>

enum { PROBE_BYTES = 4096 };

// A program that sorts the keys puts the version at the end.
static Match probe(const Source *source) {
    static const char key[] = "\"" SCRIPT_VERSION_KEY "\"";
    size_t size = source->size < PROBE_BYTES ? source->size : PROBE_BYTES;
    Text start = text_trim(text_sample(source));
    if (text_peek(&start) != '{') return MATCH_NO;
    bool has_key = memmem(source->bytes, size, key, sizeof key - 1) ||
                   memmem(source->bytes + source->size - size, size, key, sizeof key - 1);
    return has_key ? MATCH_CERTAIN : MATCH_POSSIBLE;
}

static bool read_scene(const Source *source, Scene *scene, Error *error) {
    if (source->size > SCRIPT_MAX_BYTES)
        return error_set(error, "a scene file may have at most %d MiB", SCRIPT_MAX_BYTES >> 20);
    Text text = text_of(source);
    json_error_t fault;
    json_t *root =
        json_loadb(text.at, text_length(text), JSON_REJECT_DUPLICATES | JSON_DECODE_INT_AS_REAL, &fault);
    if (!root && fault.text[0] == '\0') return error_out_of_memory(error);
    if (!root) return error_set(error, "line %d, column %d: %s", fault.line, fault.column, fault.text);

    Script script = {0};
    bool read = script_parse(&script, root, error) && script_build(&script, source, scene, error);
    // Last, since the models that it includes bring suggestions of their own.
    scene->format = "scene";
    scene->unit = script.unit;
    scene->up = (Vec3){0, 0, 1};
    scene->look = script.look;
    scene->camera = script.camera;
    scene->fly_speed = script.fly_speed;
    script_release(&script);
    json_decref(root);
    return read;
}

const Reader scene_file_reader = {{"scene", "swoop scene file", "json", ""}, probe, read_scene};
