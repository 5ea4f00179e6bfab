// The formats that Assimp reads for swoop, in helpers/assimp. The common ones are told by their content, and
// have readers of their own here; the rest go by their extension.
#include "base/file.h"
#include "base/memory.h"
#include "base/scalar.h"
#include "formats/common/text.h"
#include "formats/common/unit.h"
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

static Match probe_ifc(const InputFile *input) {
    return probe_words(input, "ISO-10303-21") ? probe_words(input, "'IFC") : MATCH_NO;
}

static bool read_ifc(const InputFile *input, Scene *scene, Error *error) {
    static const char *const tessellated[] = {"IFCTRIANGULATEDFACESET", "IFCPOLYGONALFACESET"};
    static const char advice[] = "convert it to glTF, as with IfcConvert";
    if (!require_ending(input, "end-iso-10303-21;", error)) return false;
    bool ok = read_as(input, "ifc", scene, error);
    // Depending on its version, Assimp crashes on these or passes over them in silence.
    for (size_t i = 0; i < COUNT_OF(tessellated); i++) {
        if (!memmem(input->bytes, input->size, tessellated[i], strlen(tessellated[i]))) continue;
        if (!ok || scene->mesh_count == 0)
            return error_set(error, "swoop does not read IFC4's tessellated shapes (%s); %s", tessellated[i],
                             advice);
        scene_warn(scene, "IFC4's tessellated shapes (%s) may be left out; %s", tessellated[i], advice);
    }
    return ok;
}

static const char other_extensions[] = "ac amf ase b3d iqm lwo lxo md2 md3 md5mesh ms3d pmx sib smd x xgl";

static Match probe_other(const InputFile *input) {
    return reader_has_extension(input->path, other_extensions) ? MATCH_POSSIBLE : MATCH_NO;
}

// Assimp does not pass an AMF file's unit on. It is an attribute of the root, and millimetres without one.
static const char *amf_unit(const InputFile *input) {
    Text sample = text_sample(input);
    const char *at =
        text_is_empty(sample) ? NULL : memmem(sample.at, text_length(sample), "unit=", strlen("unit="));
    if (!at) return text_is_empty(sample) ? NULL : "mm";
    char name[16] = "";
    at += strlen("unit=\"");
    for (size_t i = 0; i + 1 < sizeof name && at + i < sample.end && at[i] >= 'A'; i++) name[i] = at[i];
    return unit_symbol(unit_metres(name));
}

static bool read_other(const InputFile *input, Scene *scene, Error *error) {
    static const struct {
        const char *extension, *ending;
    } endings[] = {{"ac", "kids 0"}, {"ase", "}"}, {"md5mesh", "}"}, {"smd", "end"}};
    for (size_t i = 0; i < COUNT_OF(endings); i++)
        if (reader_has_extension(input->path, endings[i].extension) &&
            !require_ending(input, endings[i].ending, error))
            return false;
    if (!read_as(input, path_extension(input->path), scene, error)) return false;
    if (reader_has_extension(input->path, "amf")) scene->unit = amf_unit(input);
    return true;
}

const Reader fbx_reader = {
    {"fbx", "Autodesk FBX, through Assimp", "fbx", "application/vnd.fbx"}, probe_fbx, read_fbx, read_fbx};
const Reader collada_reader = {{"collada", "COLLADA, through Assimp", "dae zae", "model/vnd.collada+xml"},
                               probe_collada,
                               read_collada,
                               read_collada};
const Reader three_ds_reader = {
    {"3ds", "3D Studio, through Assimp", "3ds", "image/x-3ds"}, probe_3ds, read_3ds, read_3ds};
const Reader ifc_reader = {{"ifc", "IFC buildings, through Assimp", "ifc", ""}, probe_ifc, read_ifc, NULL};
const Reader assimp_reader = {
    {"assimp", "Other formats, through Assimp", other_extensions, ""}, probe_other, read_other, read_other};
