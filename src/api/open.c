// The functions of swoop.h that open a model and ask about it.

#include "api/context.h"

#include "base/memory.h"
#include "base/printable.h"

// Takes over the scene, which is NULL if it could not be made. On failure the old model stays.
static bool adopt(swoop_context *context, Scene *scene) {
    OpenDef def = {.pool = context->pool};
    PreparedScene *prepared =
        scene ? viewport_prepare(scene, &context->settings, &def, &context->error) : NULL;
    if (!prepared) return context_fail(context);
    for (size_t i = 0; i < scene->warning_count; i++) printable_clean(scene->warnings[i]);
    prepared_scene_destroy(context->prepared);
    context->prepared = prepared;
    return true;
}

// `bytes` is NULL for a file.
static bool open_one(swoop_context *context, const char *name, const void *bytes, size_t size) {
    Settings settings = context->settings;
    settings.files = &name;
    settings.file_count = 1;
    OpenDef def = {.pool = context->pool, .all_fields = true, .bytes = bytes, .size = size};
    return adopt(context, viewport_load(&settings, &def, &context->error));
}

bool swoop_open_file(swoop_context *context, const char *path) { return open_one(context, path, NULL, 0); }

bool swoop_open_memory(swoop_context *context, const void *bytes, size_t size, const char *name) {
    return open_one(context, name, bytes ? bytes : "", bytes ? size : 0);
}

static bool check_arrays(const swoop_mesh *arrays, Error *error) {
    // A later version's fields, which this one does not know, must be unused.
    if (arrays->struct_size < sizeof *arrays || arrays->struct_size > 4096)
        return error_set(error, "the mesh's struct_size must be sizeof(swoop_mesh)");
    for (size_t i = sizeof *arrays; i < arrays->struct_size; i++)
        if (((const unsigned char *)arrays)[i]) return error_set(error, "the mesh needs a newer libswoop");

    if (arrays->vertex_count == 0 || !arrays->positions) return error_set(error, "the mesh has no positions");
    size_t primitive_count = arrays->triangle_count ? arrays->triangle_count : arrays->vertex_count;
    if (arrays->vertex_count > MESH_MAX_VERTICES || primitive_count > MESH_MAX_PRIMITIVES)
        return error_set(error, "the mesh is too large");
    if (!arrays->indices && 3 * arrays->triangle_count > arrays->vertex_count)
        return error_set(error, "without indices, %zu triangles need %zu vertices, not %zu",
                         arrays->triangle_count, 3 * arrays->triangle_count, arrays->vertex_count);
    for (size_t i = 0; arrays->indices && i < 3 * arrays->triangle_count; i++)
        if (arrays->indices[i] >= arrays->vertex_count)
            return error_set(error, "triangle %zu uses vertex %u, but there are only %zu", i / 3,
                             arrays->indices[i], arrays->vertex_count);
    return true;
}

static bool copy_arrays(const swoop_mesh *arrays, Mesh *mesh) {
    size_t count = arrays->vertex_count;
    bool indexed = arrays->triangle_count && arrays->indices;
    *mesh =
        (Mesh){.kind = arrays->triangle_count ? PRIMITIVE_TRIANGLES : PRIMITIVE_POINTS,
               .vertex_count = count,
               .primitive_count = arrays->triangle_count ? arrays->triangle_count : count,
               .positions = memory_copy(arrays->positions, count, sizeof(float[3])),
               .normals = arrays->normals ? memory_copy(arrays->normals, count, sizeof(float[3])) : NULL,
               .colours = arrays->colors ? memory_array(count, sizeof(Pixel)) : NULL,
               .indices = indexed ? memory_copy(arrays->indices, arrays->triangle_count, sizeof(uint32_t[3]))
                                  : NULL};
    if (!mesh->positions || (arrays->normals && !mesh->normals) || (arrays->colors && !mesh->colours) ||
        (indexed && !mesh->indices))
        return false;
    for (size_t i = 0; arrays->colors && i < count; i++) {
        const uint8_t *rgb = arrays->colors + 3 * i;
        mesh->colours[i] = pixel_from_bytes(rgb[0], rgb[1], rgb[2], 255);
    }
    return true;
}

static Scene *scene_from_arrays(const swoop_mesh *arrays, Pool *pool, Error *error) {
    if (!check_arrays(arrays, error)) return NULL;
    Mesh mesh;
    Scene *scene = copy_arrays(arrays, &mesh) ? scene_create() : NULL;
    if (!scene) {
        mesh_release(&mesh);
        error_out_of_memory(error);
        return NULL;
    }
    Material material = material_default();
    if (scene_add_model(scene, &mesh, &material, (Vec3){0, 0, 0}, pool, error)) return scene;
    scene_destroy(scene);
    return NULL;
}

bool swoop_open_mesh(swoop_context *context, const swoop_mesh *mesh) {
    return adopt(context, scene_from_arrays(mesh, context->pool, &context->error));
}

const char *swoop_warning(const swoop_context *context, size_t index) {
    const Scene *scene = context->prepared ? context->prepared->scene : NULL;
    return scene && index < scene->warning_count ? scene->warnings[index] : NULL;
}

bool swoop_get_bounds(swoop_context *context, double bounds[6]) {
    if (!context_require_model(context)) return false;
    const Settings *settings = &context->settings;
    Scene *scene = context->prepared->scene;
    scene_pose(scene, (size_t)settings->animation_index, settings->animation_time, context->pool);
    Bounds box = scene_true_bounds(scene);
    if (bounds_is_empty(box)) return error_set(&context->error, "the model has no finite vertex");
    const double corners[6] = {box.min.x, box.min.y, box.min.z, box.max.x, box.max.y, box.max.z};
    for (int i = 0; i < 6; i++) bounds[i] = corners[i];
    return true;
}
