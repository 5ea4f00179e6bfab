// swoop-assimp: reads a file with Assimp for formats/assimp, and answers with a swoop scene.
#include "base/helper.h"
#include "base/memory.h"
#include "helpers/assimp/convert.h"
#include "helpers/assimp/fbx_visibility.h"
#include "helpers/assimp/import.h"
#include "helpers/assimp/materials.h"
#include "helpers/assimp/tree.h"

#include <string.h>
#include <strings.h>

// Where Assimp leaves what a format says about its axes and unit.
typedef enum {
    AXES_NOWHERE,
    AXES_ALWAYS_Z_UP,
    AXES_IN_METADATA,
    AXES_IN_ROOT,         // it turns the model to stand on +Y, which is undone to keep the file's coordinates
    AXES_AND_UNIT_IN_ROOT // it also scales it to metres
} Axes;

static Axes axes_of(const char *format) {
    static const struct {
        const char *format;
        Axes axes;
    } formats[] = {{"amf", AXES_ALWAYS_Z_UP},      {"fbx", AXES_IN_METADATA},
                   {"3ds", AXES_IN_ROOT},          {"dae", AXES_AND_UNIT_IN_ROOT},
                   {"zae", AXES_AND_UNIT_IN_ROOT}, {"ifc", AXES_AND_UNIT_IN_ROOT}};
    for (size_t i = 0; i < COUNT_OF(formats); i++)
        if (strcasecmp(format, formats[i].format) == 0) return formats[i].axes;
    return AXES_NOWHERE;
}

// Returns the transform for the root.
static Affine read_axes(const struct aiScene *imported, Axes axes, SceneReply *reply) {
    Scene *scene = reply->scene;
    Affine root = affine_from_assimp(&imported->mRootNode->mTransformation);
    if (axes == AXES_ALWAYS_Z_UP) scene->up = (Vec3){0, 0, 1};
    if (axes == AXES_IN_METADATA) {
        double axis = metadata_number(imported->mMetaData, "UpAxis", 1);
        double sign = metadata_number(imported->mMetaData, "UpAxisSign", 1) < 0 ? -1 : 1;
        scene->up = axis == 0 ? (Vec3){sign, 0, 0} : axis == 2 ? (Vec3){0, 0, sign} : (Vec3){0, sign, 0};
        reply->metres_per_unit = metadata_number(imported->mMetaData, "UnitScaleFactor", 1) / 100;
        // The root of an FBX has no transform. Assimp 5.4 gives it one, which turns the model to stand on +Y.
        return affine_identity();
    }
    if (axes != AXES_IN_ROOT && axes != AXES_AND_UNIT_IN_ROOT) return root;
    Vec3 up = affine_row(&root, 1);
    Vec3 axis = vec3_axis(vec3_nearest_axis(up), 1);
    scene->up = vec3_scale(axis, vec3_dot(up, axis) < 0 ? -1 : 1);
    if (axes == AXES_AND_UNIT_IN_ROOT) reply->metres_per_unit = vec3_length(up);
    return affine_identity();
}

static bool read_file(Packet *question, Packet *answer, Error *error) {
    ReadRequest request = {0};
    transfer_request(question, &request);
    if (!packet_finish(question, error)) return false;
    // The bytes lie in the question, which is this program's own copy.
    if (strcasecmp(request.format, "fbx") == 0) fbx_expose_visibility((uint8_t *)request.bytes, request.size);
    InputFile input = {.path = request.path,
                       .bytes = request.bytes,
                       .size = request.size,
                       .def = &(LoadDef){.max_bytes = request.max_bytes, .folders = folder_index_create()}};
    SceneReply reply = {.scene = scene_create(), .rig = rig_create()};
    if (!input.def->folders || !reply.scene || !reply.rig) return error_out_of_memory(error);
    const struct aiScene *imported = import_scene(&input, request.format, &reply.mentioned, error);
    if (!imported || !materials_list_files(imported, &reply.mentioned, error)) return false;
    if (imported->mRootNode) {
        Affine root = read_axes(imported, axes_of(request.format), &reply);
        if (!convert_scene(imported, &root, &reply, error)) return false;
    }
    transfer_scene(answer, &reply);
    return true;
}

int main(void) { helper_serve(read_file); }
