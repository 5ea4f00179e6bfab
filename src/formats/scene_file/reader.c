#include "formats/scene_file/description.h"

#include "formats/common/text.h"

#include <string.h>

enum { PROBE_BYTES = 4096 };

// A program that sorts the keys puts the version at the end.
static Match probe(const InputFile *input) {
    static const char key[] = "\"" SCENE_FILE_VERSION_KEY "\"";
    size_t size = input->size < PROBE_BYTES ? input->size : PROBE_BYTES;
    Text start = text_trim(text_sample(input));
    if (text_peek(&start) != '{') return MATCH_NO;
    bool has_key = memmem(input->bytes, size, key, sizeof key - 1) ||
                   memmem(input->bytes + input->size - size, size, key, sizeof key - 1);
    return has_key ? MATCH_CERTAIN : MATCH_POSSIBLE;
}

static bool read_scene(const InputFile *input, Scene *scene, Error *error) {
    if (input->size > SCENE_FILE_MAX_BYTES)
        return error_set(error, "a scene file may have at most %d MiB", SCENE_FILE_MAX_BYTES >> 20);
    Text text = text_of(input);
    json_error_t fault;
    json_t *root =
        json_loadb(text.at, text_length(text), JSON_REJECT_DUPLICATES | JSON_DECODE_INT_AS_REAL, &fault);
    if (!root && fault.text[0] == '\0') return error_out_of_memory(error);
    if (!root) return error_set(error, "line %d, column %d: %s", fault.line, fault.column, fault.text);

    SceneDescription description = {0};
    bool read =
        description_parse(&description, root, error) && description_build(&description, input, scene, error);
    // Last, since the models that it includes bring suggestions of their own.
    scene->format = "scene";
    scene->unit = description.unit;
    scene->up = (Vec3){0, 0, 1};
    scene->look = description.look;
    scene->camera = description.camera;
    scene->fly_speed = description.fly_speed;
    description_release(&description);
    json_decref(root);
    return read;
}

const Reader scene_file_reader = {{"scene", "swoop scene file", "json", ""}, probe, read_scene, read_scene};
