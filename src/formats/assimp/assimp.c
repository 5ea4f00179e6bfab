// The formats that Assimp reads for swoop, in helpers/assimp. The common ones are told by their content, and
// have readers of their own here; the rest go by their extension.
#include "base/file.h"
#include "base/memory.h"
#include "base/scalar.h"
#include "formats/common/text.h"
#include "formats/helper/read.h"

#include <string.h>

// What Assimp may use: a part for any file, and a part for each MiB of it.
enum {
    BASE_SECONDS = 3,
    SECONDS_PER_MIB = 20,
    BASE_RESULT_MIB = 128,
    BASE_WORKING_MIB = 512,
    MAX_EXPANSION = 256
};

// In these formats a texture takes the place of its material's colour. Vertex colours under one are usually
// masks for a game's own shaders. Only now is it known which textures could be read.
static void let_textures_replace_colours(Scene *scene) {
    for (size_t i = 0; i < scene->material_count; i++) {
        Material *material = &scene->materials[i];
        if (material->maps[MAP_BASE].texture == NO_TEXTURE) continue;
        material->base = (Colour){1, 1, 1, material->base.a};
        material->unpainted = false;
    }
    for (size_t i = 0; i < scene->mesh_count; i++) {
        Mesh *mesh = &scene->meshes[i];
        if (scene->materials[mesh->material].maps[MAP_BASE].texture == NO_TEXTURE) continue;
        free(mesh->colours);
        mesh->colours = NULL;
    }
}

static bool read_as(const InputFile *input, const char *extension, Scene *scene, Error *error) {
    uint64_t size = input->size;
    HelperDef helper = {
        .program = "swoop-assimp",
        .name = "Assimp",
        .limits = {.cpu_seconds = BASE_SECONDS + (SECONDS_PER_MIB * size >> 20),
                   .working_bytes = ((uint64_t)BASE_WORKING_MIB << 20) + 4 * size * MAX_EXPANSION,
                   .reply_bytes = ((uint64_t)BASE_RESULT_MIB << 20) + size * MAX_EXPANSION}};
    if (!read_in_helper(input, helper, extension, scene, error)) return false;
    let_textures_replace_colours(scene);
    return true;
}

static Match probe_words(const InputFile *input, const char *words) {
    Text sample = text_sample(input);
    return !text_is_empty(sample) && memmem(sample.at, text_length(sample), words, strlen(words))
               ? MATCH_CERTAIN
               : MATCH_NO;
}

// Assimp would take what there is of some formats for the whole model.
static bool require_ending(const InputFile *input, const char *ending, Error *error) {
    Text text = text_trim(text_of(input));
    return text_ends_with(text, ending) ||
           text_error(input, text.end, error, "the file is cut short: it should end with '%s'", ending);
}

static bool is_binary_fbx(const InputFile *input) {
    return input->size >= 18 && memcmp(input->bytes, "Kaydara FBX Binary", 18) == 0;
}

static Match probe_fbx(const InputFile *input) {
    return is_binary_fbx(input) ? MATCH_CERTAIN : probe_words(input, "FBXHeaderExtension:");
}

static bool read_fbx(const InputFile *input, Scene *scene, Error *error) {
    return read_as(input, "fbx", scene, error);
}

static bool is_zipped_collada(const InputFile *input) {
    return input->size >= 2 && memcmp(input->bytes, "PK", 2) == 0 && reader_has_extension(input->path, "zae");
}

static Match probe_collada(const InputFile *input) {
    return is_zipped_collada(input) ? MATCH_CERTAIN : probe_words(input, "<COLLADA");
}

static bool read_collada(const InputFile *input, Scene *scene, Error *error) {
    return read_as(input, is_zipped_collada(input) ? "zae" : "dae", scene, error);
}

// The file is one chunk, whose first child gives the version or holds the scene.
static Match probe_3ds(const InputFile *input) {
    if (input->size < 8 || memcmp(input->bytes, "MM", 2) != 0) return MATCH_NO;
    return memcmp(input->bytes + 6, "\2\0", 2) == 0 || memcmp(input->bytes + 6, "==", 2) == 0 ? MATCH_CERTAIN
                                                                                              : MATCH_NO;
}

static bool read_3ds(const InputFile *input, Scene *scene, Error *error) {
    if (input->size < 6 || memcmp(input->bytes, "MM", 2) != 0)
        return error_set(error, "offset 0: not the start of a 3DS file");
    size_t promised = SCALAR_AT(uint32_t, input->bytes + 2);
    if (promised > input->size)
        return error_set(error, "offset %zu: cut short; the header promises %zu bytes", input->size,
                         promised);
    return read_as(input, "3ds", scene, error);
}

// Lines in pairs: a code, then a value. Code 999 is a comment.
static Match probe_dxf(const InputFile *input) {
    Text text = text_sample(input), code = text_trim(text_line(&text));
    for (; text_is(code, "999"); code = text_trim(text_line(&text))) text_line(&text);
    return text_is(code, "0") && text_is(text_trim(text_line(&text)), "section") ? MATCH_CERTAIN : MATCH_NO;
}

// Assimp passes over these without a word.
static void warn_of_skipped_entities(const InputFile *input, Scene *scene) {
    static const char *const skipped[] = {"3dsolid", "arc",        "body",   "circle", "ellipse",
                                          "hatch",   "lwpolyline", "mesh",   "point",  "region",
                                          "solid",   "spline",     "surface"};
    for (Text text = text_of(input); !text_is_empty(text);) {
        bool is_entity = text_is(text_trim(text_line(&text)), "0");
        Text name = text_trim(text_line(&text));
        for (size_t i = 0; is_entity && i < COUNT_OF(skipped); i++)
            if (text_is(name, skipped[i]))
                scene_warn(scene, "%.*s entities are not drawn", (int)text_length(name), name.at);
    }
}

static bool read_dxf(const InputFile *input, Scene *scene, Error *error) {
    if (probe_dxf(input) == MATCH_NO)
        return error_set(error, "line 1: not the start of a DXF file in text form");
    warn_of_skipped_entities(input, scene);
    return require_ending(input, "eof", error) && read_as(input, "dxf", scene, error);
}

static Match probe_ifc(const InputFile *input) {
    return probe_words(input, "ISO-10303-21") ? probe_words(input, "'IFC") : MATCH_NO;
}

static bool read_ifc(const InputFile *input, Scene *scene, Error *error) {
    return require_ending(input, "end-iso-10303-21;", error) && read_as(input, "ifc", scene, error);
}

static const char other_extensions[] = "ac amf ase b3d iqm lwo lxo md2 md3 md5mesh ms3d pmx sib smd x xgl";

static Match probe_other(const InputFile *input) {
    return reader_has_extension(input->path, other_extensions) ? MATCH_POSSIBLE : MATCH_NO;
}

static bool read_other(const InputFile *input, Scene *scene, Error *error) {
    static const struct {
        const char *extension, *ending;
    } endings[] = {{"ac", "kids 0"}, {"ase", "}"}, {"md5mesh", "}"}, {"smd", "end"}};
    for (size_t i = 0; i < COUNT_OF(endings); i++)
        if (reader_has_extension(input->path, endings[i].extension) &&
            !require_ending(input, endings[i].ending, error))
            return false;
    return read_as(input, path_extension(input->path), scene, error);
}

const Reader fbx_reader = {
    {"fbx", "Autodesk FBX, through Assimp", "fbx", "application/vnd.fbx"}, probe_fbx, read_fbx};
const Reader collada_reader = {
    {"collada", "COLLADA, through Assimp", "dae zae", "model/vnd.collada+xml"}, probe_collada, read_collada};
const Reader three_ds_reader = {
    {"3ds", "3D Studio, through Assimp", "3ds", "image/x-3ds"}, probe_3ds, read_3ds};
const Reader dxf_reader = {
    {"dxf", "AutoCAD DXF faces and lines, through Assimp", "dxf", ""}, probe_dxf, read_dxf};
const Reader ifc_reader = {{"ifc", "IFC buildings, through Assimp", "ifc", ""}, probe_ifc, read_ifc};
const Reader assimp_reader = {
    {"assimp", "Other formats, through Assimp", other_extensions, ""}, probe_other, read_other};
