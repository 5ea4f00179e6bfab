// swoop-cad: reads a file with OpenCASCADE for formats/cad, and answers with a swoop scene.
#include "helpers/cad/import.h"

#include "base/error.h"
#include "base/file.h"
#include "base/helper.h"
#include "base/memory.h"
#include "base/packet.h"
#include "base/vec.h"
#include "formats/common/origin.h"
#include "formats/helper/transfer.h"
#include "scene/colour.h"
#include "scene/field.h"
#include "scene/material.h"
#include "scene/mesh.h"
#include "scene/rig.h"
#include "scene/scene.h"

#include <limits.h>
#include <stdio.h>
#include <string.h>

struct CadSink {
    Scene *scene;
    Vec3 *origins; // of each mesh
    size_t capacity;
    Error error;
};

static bool add_faces(Mesh *mesh, const CadShape *shape) {
    Field faces = field_of_faces(memory_copy(shape->faces, shape->primitive_count, sizeof *shape->faces));
    if (!faces.values || !mesh_add_field(mesh, &faces)) return false;
    bool is_plain = true;
    for (size_t i = 0; i < shape->primitive_count; i++) is_plain &= shape->colours[i] == shape->colour;
    if (is_plain) return true;
    mesh->face_colours = memory_array(shape->primitive_count, sizeof(Pixel));
    for (size_t i = 0; mesh->face_colours && i < shape->primitive_count; i++)
        mesh->face_colours[i] =
            shape->colours[i] ? shape->colours[i] : pixel_from_colour(material_default().base);
    return mesh->face_colours;
}

bool cad_add_shape(CadSink *sink, const CadShape *shape) {
    Scene *scene = sink->scene;
    size_t count = shape->vertex_count;
    Mesh mesh = {.kind = (PrimitiveKind)shape->corners,
                 .material = (uint32_t)scene->material_count,
                 .vertex_count = count,
                 .primitive_count = shape->primitive_count,
                 .positions = memory_array(count, sizeof(float[3])),
                 .normals = shape->normals ? memory_copy(shape->normals, count, sizeof(float[3])) : NULL,
                 .indices = memory_copy(shape->indices, shape->primitive_count,
                                        (size_t)shape->corners * sizeof(uint32_t)),
                 .bounds = bounds_empty()};
    bool ok = mesh.positions && mesh.indices && (!shape->faces || add_faces(&mesh, shape)) &&
              ARRAY_RESERVE(sink->origins, sink->capacity, scene->mesh_count + 1);
    if (!ok) {
        mesh_release(&mesh);
        return false;
    }
    const double *p = shape->positions;
    OriginSamples samples = {0};
    for (size_t i = 0; i < count; i += count / 256 + 1)
        origin_sample(&samples, (Vec3){p[3 * i], p[3 * i + 1], p[3 * i + 2]});
    Vec3 origin = sink->origins[scene->mesh_count] = origin_choose(&samples);
    for (size_t i = 0; i < count; i++)
        origin_narrow((Vec3){p[3 * i], p[3 * i + 1], p[3 * i + 2]}, origin, mesh.positions + 3 * i,
                      &mesh.bounds);

    // Where faces have colours of their own, the base is seen only in a section.
    Material material = material_default();
    if (shape->colour) material.base = colour_from_pixel(shape->colour);
    material.unpainted = !shape->colour || mesh.face_colours;
    if (material.base.a < 1) material.alpha_mode = ALPHA_BLEND;
    for (size_t i = 0; mesh.face_colours && i < mesh.primitive_count; i++) mesh.face_colours[i] |= 0xff000000;
    return scene_add_mesh(scene, &mesh, NULL, &sink->error) &&
           scene_add_material(scene, &material, &sink->error);
}

bool cad_add_part(CadSink *sink, const char *name, const char *const *assemblies, size_t depth) {
    bool ok = scene_add_part(sink->scene, name, &sink->error);
    while (ok && depth > 0)
        ok =
            part_enclose(&sink->scene->parts[sink->scene->part_count - 1], assemblies[--depth], &sink->error);
    return ok;
}

bool cad_place(CadSink *sink, size_t shape, const double transform[3][4]) {
    Affine placed, shift = affine_translation(sink->origins[shape]);
    memcpy(placed.m, transform, sizeof placed.m);
    Instance instance = {.transform = affine_multiply(&placed, &shift),
                         .mesh = (uint32_t)shape,
                         .part = (uint32_t)sink->scene->part_count - 1};
    return scene_add_instance(sink->scene, &instance, &sink->error);
}

void cad_warn(CadSink *sink, const char *message) { scene_warn(sink->scene, "%s", message); }

// OpenCASCADE wants a path. The file's own lets an assembly find the files of its parts, but bytes that came
// through a pipe or from memory need a nameless copy.
static bool find_path(const ReadRequest *request, char path[PATH_MAX], Error *error) {
    File file;
    bool is_open = file_open_regular(&file, request->path, (FileDef){.may_map = true}, error);
    bool is_same =
        is_open && file.size == request->size && memcmp(file.bytes, request->bytes, file.size) == 0;
    if (is_open) file_close(&file);
    FILE *copy = is_same ? NULL : tmpfile();
    if (is_same) snprintf(path, PATH_MAX, "%s", request->path);
    if (copy) snprintf(path, PATH_MAX, "/proc/self/fd/%d", fileno(copy));
    return is_same ||
           (copy && fwrite(request->bytes, 1, request->size, copy) == request->size && fflush(copy) == 0) ||
           error_set(error, "there is no room for a temporary copy");
}

static bool read_file(Packet *question, Packet *answer, Error *error) {
    ReadRequest request = {0};
    transfer_request(question, &request);
    char path[PATH_MAX];
    if (!packet_finish(question, error) || !find_path(&request, path, error)) return false;
    SceneReply reply = {.scene = scene_create(),
                        .rig = rig_create(),
                        .metres_per_unit = strstr(request.format, "brep") ? 0 : 0.001};
    if (!reply.scene || !reply.rig) return error_out_of_memory(error);
    reply.scene->up = (Vec3){0, 0, 1};
    CadSink sink = {.scene = reply.scene};
    const char *failure = cad_import(path, request.format, request.threads, &sink);
    free(sink.origins);
    if (failure) return error_set(error, "%s", *sink.error.message ? sink.error.message : failure);
    transfer_scene(answer, &reply);
    return true;
}

int main(void) { helper_serve(read_file); }
