// The formats that Assimp reads for swoop. The common ones are told by their content, and have readers of
// their own here; the rest go by their extension.
#include "base/file.h"
#include "base/memory.h"
#include "base/scalar.h"
#include "formats/assimp/convert.h"
#include "formats/assimp/import.h"
#include "formats/assimp/tree.h"
#include "formats/common/text.h"

#include <string.h>

// NULL if it is none of the usual ones.
static const char *unit_of(double metres) {
    static const struct {
        const char *symbol;
        double metres;
    } units[] = {{"mm", 0.001}, {"cm", 0.01}, {"m", 1}, {"km", 1000}, {"in", 0.0254}, {"ft", 0.3048}};
    for (size_t i = 0; i < COUNT_OF(units); i++)
        if (fabs(metres / units[i].metres - 1) < 1e-4) return units[i].symbol;
    return NULL;
}

static double metadata_number(const struct aiMetadata *metadata, const char *key, double otherwise) {
    for (unsigned i = 0; metadata && i < metadata->mNumProperties; i++) {
        const struct aiMetadataEntry *entry = &metadata->mValues[i];
        if (strcmp(metadata->mKeys[i].data, key) != 0) continue;
        if (entry->mType == AI_INT32) return *(const int32_t *)entry->mData;
        if (entry->mType == AI_FLOAT) return *(const float *)entry->mData;
        if (entry->mType == AI_DOUBLE) return *(const double *)entry->mData;
    }
    return otherwise;
}

// Where Assimp leaves what a format says about its axes and unit.
typedef enum {
    AXES_NOWHERE,
    AXES_IN_METADATA,
    AXES_IN_ROOT,         // it turns the model to stand on +Y, which is undone to keep the file's coordinates
    AXES_AND_UNIT_IN_ROOT // it also scales it to metres
} Axes;

// Returns the transform for the root.
static Affine read_axes(const struct aiScene *imported, Axes axes, Scene *scene) {
    Affine root = affine_from_assimp(&imported->mRootNode->mTransformation);
    if (axes == AXES_IN_METADATA) {
        double axis = metadata_number(imported->mMetaData, "UpAxis", 1);
        double sign = metadata_number(imported->mMetaData, "UpAxisSign", 1) < 0 ? -1 : 1;
        scene->up = axis == 0 ? (Vec3){sign, 0, 0} : axis == 2 ? (Vec3){0, 0, sign} : (Vec3){0, sign, 0};
        scene->unit = unit_of(metadata_number(imported->mMetaData, "UnitScaleFactor", 1) / 100);
    }
    if (axes == AXES_NOWHERE || axes == AXES_IN_METADATA) return root;
    Vec3 up = affine_row(&root, 1);
    Vec3 axis = vec3_axis(vec3_nearest_axis(up), 1);
    scene->up = vec3_scale(axis, vec3_dot(up, axis) < 0 ? -1 : 1);
    if (axes == AXES_AND_UNIT_IN_ROOT) scene->unit = unit_of(vec3_length(up));
    return affine_identity();
}

static bool read_as(const InputFile *input, const char *extension, Axes axes, Scene *scene, Error *error) {
    const struct aiScene *imported;
    Sandbox *sandbox = import_scene(input, extension, &imported, error);
    if (!sandbox) return false;
    bool ok = true;
    if (imported->mRootNode) {
        Affine root = read_axes(imported, axes, scene);
        ok = convert_scene(input, imported, &root, scene, error);
    }
    sandbox_destroy(sandbox);
    return ok;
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
    return read_as(input, "fbx", AXES_IN_METADATA, scene, error);
}

static bool is_zipped_collada(const InputFile *input) {
    return input->size >= 2 && memcmp(input->bytes, "PK", 2) == 0 && reader_has_extension(input->path, "zae");
}

static Match probe_collada(const InputFile *input) {
    return is_zipped_collada(input) ? MATCH_CERTAIN : probe_words(input, "<COLLADA");
}

static bool read_collada(const InputFile *input, Scene *scene, Error *error) {
    return read_as(input, is_zipped_collada(input) ? "zae" : "dae", AXES_AND_UNIT_IN_ROOT, scene, error);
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
    return read_as(input, "3ds", AXES_IN_ROOT, scene, error);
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
    return require_ending(input, "eof", error) && read_as(input, "dxf", AXES_IN_ROOT, scene, error);
}

static Match probe_ifc(const InputFile *input) {
    return probe_words(input, "ISO-10303-21") ? probe_words(input, "'IFC") : MATCH_NO;
}

static bool read_ifc(const InputFile *input, Scene *scene, Error *error) {
    return require_ending(input, "end-iso-10303-21;", error) &&
           read_as(input, "ifc", AXES_AND_UNIT_IN_ROOT, scene, error);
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
    if (reader_has_extension(input->path, "amf")) scene->up = (Vec3){0, 0, 1};
    return read_as(input, path_extension(input->path), AXES_NOWHERE, scene, error);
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
