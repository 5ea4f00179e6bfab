#include "formats/gltf/primitive.h"

#include "base/installation.h"
#include "base/memory.h"
#include "base/shared_library.h"
#include "formats/gltf/draco.h"
#include "formats/gltf/topology.h"
#include "formats/splat/capture.h"

#include <stdio.h>
#include <string.h>

enum { JOINTS_PER_SET = 4, MAX_JOINT_SETS = 16 };

typedef struct {
    Gltf *gltf;
    const json_t *attributes;
    struct {
        DRACO_FUNCTIONS(SHARED_POINTER)
    } decoder;
    DracoMesh *draco;
    const json_t *draco_ids; // of the attributes that `draco` holds
    size_t vertex_count;     // in the file
    Selection used;
    Error *error;
} Vertices;

typedef struct {
    char text[40];
} AttributeName;

static AttributeName numbered(const char *kind, size_t set) {
    AttributeName name;
    snprintf(name.text, sizeof name.text, "%s_%zu", kind, set);
    return name;
}

// The accessor in the file says only what form the values have. The values are in the compressed mesh.
static bool open_compressed(const Vertices *vertices, const char *name, int width, Accessor *accessor) {
    Gltf *gltf = vertices->gltf;
    Element form;
    size_t id = 0;
    if (!element_require(gltf->root, "accessors", json_object_get(vertices->attributes, name), &form,
                         vertices->error) ||
        !value_size(VALUE_AT(vertices->draco_ids, vertices->error), name, &id))
        return false;
    if (width == 4 && strcmp(text_or_empty(form.json, "type"), "VEC3") == 0) width = 3;
    size_t stride = (size_t)width * sizeof(float);
    void *values = gltf_allocate(gltf, vertices->vertex_count, stride, vertices->error);
    *accessor = (Accessor){values, vertices->vertex_count, stride, COMPONENT_FLOAT, width, .owned = values};
    bool normalized = json_is_true(json_object_get(form.json, "normalized"));
    return values && (vertices->decoder.draco_copy_attribute(vertices->draco, (uint32_t)id, normalized, width,
                                                             values) ||
                      error_set(vertices->error, "the Draco data has no usable attribute %zu", id));
}

static bool open_attribute(const Vertices *vertices, const json_t *attributes, const char *name, int width,
                           Accessor *accessor) {
    *accessor = (Accessor){0};
    bool is_compressed =
        vertices->draco && attributes == vertices->attributes && json_object_get(vertices->draco_ids, name);
    bool opened = is_compressed ? open_compressed(vertices, name, width, accessor)
                                : accessor_open(vertices->gltf, json_object_get(attributes, name), width,
                                                accessor, vertices->error);
    return opened || error_prefix(vertices->error, "%s", name);
}

// Leaves `values` NULL if there is no such attribute.
static bool read_attribute(const Vertices *vertices, const json_t *attributes, const char *name, int width,
                           float **values) {
    if (!json_object_get(attributes, name)) return true;
    Accessor accessor;
    if (open_attribute(vertices, attributes, name, width, &accessor)) {
        if (accessor.count >= vertices->vertex_count)
            *values = accessor_floats(vertices->gltf, &accessor, vertices->used, width, vertices->error);
        else
            error_set(vertices->error, "%s has %zu elements, but there are %zu vertices", name,
                      accessor.count, vertices->vertex_count);
    }
    accessor_close(&accessor);
    return *values;
}

static bool read_colours(const Vertices *vertices, Mesh *mesh) {
    float *linear = NULL;
    if (!read_attribute(vertices, vertices->attributes, "COLOR_0", 4, &linear)) return false;
    if (!linear) return true;
    mesh->colours = gltf_allocate(vertices->gltf, mesh->vertex_count, sizeof(Pixel), vertices->error);
    for (size_t i = 0; mesh->colours && i < mesh->vertex_count; i++) {
        const float *c = linear + 4 * i;
        mesh->colours[i] = pixel_from_colour(colour_to_display((Colour){c[0], c[1], c[2], c[3]}));
    }
    free(linear);
    return mesh->colours;
}

static bool read_influence_set(const Vertices *vertices, size_t set, size_t joint_count,
                               Deformation *deformation) {
    float *joints = NULL, *weights = NULL;
    bool ok = read_attribute(vertices, vertices->attributes, numbered("JOINTS", set).text, 4, &joints) &&
              read_attribute(vertices, vertices->attributes, numbered("WEIGHTS", set).text, 4, &weights);
    for (size_t i = 0; ok && joints && weights && i < vertices->used.count * JOINTS_PER_SET; i++) {
        if (!(weights[i] > 0)) continue;
        size_t vertex = i / JOINTS_PER_SET, slot = set * JOINTS_PER_SET + i % JOINTS_PER_SET;
        if (joints[i] >= 0 && joints[i] < (double)joint_count)
            deformation->influences[vertex * deformation->influences_per_vertex + slot] =
                (Influence){(uint32_t)joints[i], weights[i]};
        else
            ok = error_set(vertices->error, "JOINTS_%zu refers to joint %g, but the skin has %zu", set,
                           joints[i], joint_count);
    }
    free(joints);
    free(weights);
    return ok;
}

static bool read_influences(const Vertices *vertices, size_t joint_count, Deformation *deformation) {
    size_t sets = 0;
    while (sets < MAX_JOINT_SETS && json_object_get(vertices->attributes, numbered("JOINTS", sets).text))
        sets++;
    if (joint_count == 0 || sets == 0) return true;
    deformation->influences_per_vertex = sets * JOINTS_PER_SET;
    deformation->influences = gltf_allocate(vertices->gltf, vertices->used.count,
                                            sets * JOINTS_PER_SET * sizeof(Influence), vertices->error);
    bool ok = deformation->influences;
    for (size_t set = 0; ok && set < sets; set++)
        ok = read_influence_set(vertices, set, joint_count, deformation);
    return ok;
}

static bool read_targets(const Vertices *vertices, const PrimitiveDef *def, Deformation *deformation) {
    const json_t *targets = json_object_get(def->json, "targets");
    size_t count = json_array_size(targets);
    if (count == 0) return true;
    deformation->targets = gltf_allocate(vertices->gltf, count, sizeof(MorphTarget), vertices->error);
    if (!deformation->targets) return false;
    deformation->target_count = count;
    for (size_t i = 0; i < count; i++) {
        const json_t *target = json_array_get(targets, i);
        if (!read_attribute(vertices, target, "POSITION", 3, &deformation->targets[i].positions) ||
            !read_attribute(vertices, target, "NORMAL", 3, &deformation->targets[i].normals))
            return error_prefix(vertices->error, "targets[%zu]", i);
    }
    return true;
}

static bool read_vertices(const Vertices *vertices, const PrimitiveDef *def, Mesh *mesh,
                          Deformation *deformation) {
    for (int set = 0; set < MESH_UV_SETS; set++)
        if (def->uv_sets[set] != GLTF_NONE &&
            !read_attribute(vertices, vertices->attributes, numbered("TEXCOORD", def->uv_sets[set]).text, 2,
                            &mesh->uvs[set]))
            return false;
    return read_attribute(vertices, vertices->attributes, "NORMAL", 3, &mesh->normals) &&
           read_colours(vertices, mesh) && read_influences(vertices, def->joint_count, deformation) &&
           read_targets(vertices, def, deformation);
}

// The attributes of KHR_gaussian_splatting. A turn is x y z w, and scales and opacities are plain.
typedef struct {
    float *centres, *turns, *scales, *opacities, *harmonics[SPLAT_MAX_HARMONICS];
} SplatArrays;

static void fetch_splat(const void *context, size_t index, Gaussian *gaussian) {
    const SplatArrays *arrays = context;
    const float *turn = arrays->turns + 4 * index;
    memcpy(gaussian->centre, arrays->centres + 3 * index, sizeof gaussian->centre);
    gaussian_set_shape(gaussian, (float[]){turn[3], turn[0], turn[1], turn[2]}, arrays->scales + 3 * index);
    gaussian->opacity = arrays->opacities[index];
    for (int k = 0; k < SPLAT_MAX_HARMONICS && arrays->harmonics[k]; k++)
        memcpy(gaussian->harmonics[k], arrays->harmonics[k] + 3 * index, sizeof gaussian->harmonics[k]);
}

// The points stay points if an attribute is lacking, as when it is hidden in a further extension.
static bool read_splats(const Vertices *vertices, Mesh *mesh) {
    SplatArrays arrays = {.centres = mesh->positions};
    const json_t *own = vertices->attributes;
    bool ok = read_attribute(vertices, own, "KHR_gaussian_splatting:ROTATION", 4, &arrays.turns) &&
              read_attribute(vertices, own, "KHR_gaussian_splatting:SCALE", 3, &arrays.scales) &&
              read_attribute(vertices, own, "KHR_gaussian_splatting:OPACITY", 1, &arrays.opacities);
    int count = 0;
    for (char name[80]; ok && count < SPLAT_MAX_HARMONICS; count++) {
        int degree = (int)sqrt(count);
        snprintf(name, sizeof name, "KHR_gaussian_splatting:SH_DEGREE_%d_COEF_%d", degree,
                 count - degree * degree);
        ok = read_attribute(vertices, own, name, 3, &arrays.harmonics[count]);
        if (!arrays.harmonics[count]) break;
    }
    if (ok && arrays.turns && arrays.scales && arrays.opacities && count > 0) {
        // Primitives are read in parallel already.
        Mesh made;
        ok = capture_to_mesh(
            &(Capture){mesh->vertex_count, capture_degree((size_t)count - 1), fetch_splat, &arrays},
            &(LoadDef){0}, &made, vertices->error);
        if (!mesh->colours) mesh->colours = made.colours, made.colours = NULL;
        mesh->splats = splats_retain(made.splats);
        mesh_release(&made);
    }
    free(arrays.turns);
    free(arrays.scales);
    free(arrays.opacities);
    for (int k = 0; k < SPLAT_MAX_HARMONICS; k++) free(arrays.harmonics[k]);
    return ok;
}

static bool decompress(Vertices *vertices, const json_t *extension) {
    Element element;
    if (!element_require(vertices->gltf->root, "bufferViews", json_object_get(extension, "bufferView"),
                         &element, vertices->error))
        return false;
    char module[PATH_MAX];
    if (!installation_find("swoop-draco.so", module, vertices->error) ||
        !shared_library_load(module, DRACO_FUNCTIONS(SHARED_NAME), &vertices->decoder, vertices->error))
        return false;
    const View *view = &vertices->gltf->views[element.index];
    if (!gltf_spend(vertices->gltf, vertices->decoder.draco_declared_count(view->bytes, view->size),
                    DRACO_BYTES_PER_ELEMENT, vertices->error))
        return error_prefix(vertices->error, "bufferViews[%zu]", element.index);
    char cause[200];
    vertices->draco = vertices->decoder.draco_decode(view->bytes, view->size, cause, sizeof cause);
    if (!vertices->draco)
        return error_set(vertices->error, "bufferViews[%zu]: cannot decode the Draco data: %s", element.index,
                         cause);
    vertices->draco_ids = json_object_get(extension, "attributes");
    vertices->vertex_count = vertices->decoder.draco_vertex_count(vertices->draco);
    return true;
}

// Draco's encoder drops triangles that have two corners in one place, while the accessor still counts them.
// They come back as triangles without area, so that a model has the same count compressed or not.
static bool read_compressed_indices(const Vertices *vertices, const json_t *json, Mesh *mesh, size_t *count) {
    Element accessor;
    size_t decoded = 3 * vertices->decoder.draco_triangle_count(vertices->draco), declared = 0;
    if (!element_find(vertices->gltf->root, "accessors", json_object_get(json, "indices"), &accessor,
                      vertices->error) ||
        !value_size(VALUE_AT(accessor.json, vertices->error), "count", &declared))
        return error_prefix(vertices->error, "indices");
    *count = decoded > 0 && declared > decoded ? declared / 3 * 3 : decoded;
    mesh->indices = gltf_allocate(vertices->gltf, *count, sizeof *mesh->indices, vertices->error);
    if (mesh->indices) vertices->decoder.draco_copy_indices(vertices->draco, mesh->indices);
    return mesh->indices;
}

static bool read_topology(const Vertices *vertices, const json_t *json, Mesh *mesh) {
    Gltf *gltf = vertices->gltf;
    Error *error = vertices->error;
    size_t mode = MODE_TRIANGLES, corner_count = mesh->vertex_count;
    if (!value_size(VALUE_AT(json, error), "mode", &mode)) return false;
    if (mode > MODE_TRIANGLE_FAN) return error_set(error, "unknown mode %zu", mode);
    if (vertices->draco && mode >= MODE_TRIANGLES) {
        mode = MODE_TRIANGLES;
        if (!read_compressed_indices(vertices, json, mesh, &corner_count)) return false;
    } else if (!vertices->draco && json_object_get(json, "indices")) {
        Accessor accessor;
        if (accessor_open(gltf, json_object_get(json, "indices"), 1, &accessor, error))
            mesh->indices = accessor_indices(gltf, &accessor, error);
        corner_count = accessor.count;
        accessor_close(&accessor);
        if (!mesh->indices) return error_prefix(error, "indices");
    }
    return topology_unroll(gltf, (Mode)mode, corner_count, mesh, error);
}

bool primitive_read(Gltf *gltf, const PrimitiveDef *def, Mesh *mesh, Deformation *deformation, Error *error) {
    Vertices vertices = {
        .gltf = gltf, .attributes = json_object_get(def->json, "attributes"), .error = error};
    if (!json_is_object(vertices.attributes)) return error_set(error, "has no attributes");
    if (!json_object_get(vertices.attributes, "POSITION"))
        return true; // to be skipped, says the specification

    const json_t *compression = gltf_extension(def->json, "KHR_draco_mesh_compression");
    Accessor positions = {0};
    uint32_t *kept = NULL;
    bool ok = (!compression || decompress(&vertices, compression)) &&
              open_attribute(&vertices, vertices.attributes, "POSITION", 3, &positions);
    mesh->vertex_count = vertices.vertex_count = positions.count;
    ok = ok && read_topology(&vertices, def->json, mesh) && topology_compact(gltf, mesh, &kept, error);
    if (ok && mesh->primitive_count > 0) {
        vertices.used = (Selection){kept, mesh->vertex_count};
        mesh->positions = accessor_floats(gltf, &positions, vertices.used, 3, error);
        ok = mesh->positions && read_vertices(&vertices, def, mesh, deformation);
        mesh->faceted = !mesh->normals;
        if (ok && mesh->kind == PRIMITIVE_POINTS && gltf_extension(def->json, "KHR_gaussian_splatting"))
            ok = read_splats(&vertices, mesh);
    }
    free(kept);
    accessor_close(&positions);
    if (vertices.draco) vertices.decoder.draco_destroy(vertices.draco);
    return ok;
}
