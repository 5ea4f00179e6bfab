// glTF 2, as JSON (.gltf) or in a binary container (.glb).
#include "base/memory.h"
#include "formats/common/text.h"
#include "formats/common/uri.h"
#include "formats/gltf/animations.h"
#include "formats/gltf/cameras.h"
#include "formats/gltf/geometry.h"
#include "formats/gltf/views.h"

#include <string.h>

// Those that are read, and those without which the right shapes are still drawn. Each is the start of a name.
static const char *const known_extensions[] = {
    "KHR_draco_mesh_compression",
    "KHR_mesh_quantization",
    "KHR_gaussian_splatting",
    "EXT_meshopt_compression",
    "KHR_meshopt_compression",
    "KHR_node_",
    "EXT_mesh_gpu_instancing",
    "KHR_materials_",
    "KHR_texture_",
    "EXT_texture_",
    "MSFT_texture_dds",
    "KHR_lights_punctual",
    "EXT_lights_",
    "KHR_animation_pointer",
    "KHR_xmp",
};

static bool is_known_extension(const char *name) {
    for (size_t i = 0; i < COUNT_OF(known_extensions); i++)
        if (strncmp(name, known_extensions[i], strlen(known_extensions[i])) == 0) return true;
    return false;
}

static bool check_requirements(const Gltf *gltf, Error *error) {
    const char *version = text_or_empty(json_object_get(gltf->root, "asset"), "version");
    if (!version[0]) return error_set(error, "not glTF: there is no asset.version");
    if (version[0] != '2') return error_set(error, "asset.version: glTF %s; swoop reads version 2", version);
    const json_t *required = gltf_list(gltf, "extensionsRequired");
    for (size_t i = 0; i < json_array_size(required); i++) {
        const char *name = json_string_value(json_array_get(required, i));
        if (name && !is_known_extension(name))
            return error_set(error, "extensionsRequired: swoop does not read the extension %s", name);
    }
    return true;
}

// A library of meshes need not have nodes. Each mesh then gets one.
static bool supply_nodes(Gltf *gltf, Error *error) {
    if (gltf_list(gltf, "nodes")) return true;
    json_t *nodes = json_array();
    bool ok = json_object_set_new(gltf->root, "nodes", nodes) == 0;
    for (size_t i = 0; ok && i < json_array_size(gltf_list(gltf, "meshes")); i++)
        ok = json_array_append_new(nodes, json_pack("{s:I}", "mesh", (json_int_t)i)) == 0;
    json_object_del(gltf->root, "scenes");
    return ok || error_out_of_memory(error);
}

static void note_files(const Gltf *gltf) {
    static const char *const lists[] = {"buffers", "images"};
    for (size_t list = 0; gltf->input->def->referred && list < COUNT_OF(lists); list++)
        for (size_t i = 0; i < json_array_size(gltf_list(gltf, lists[list])); i++) {
            const char *uri = text_or_empty(json_array_get(gltf_list(gltf, lists[list]), i), "uri");
            if (!uri[0] || uri_is_data(uri)) continue;
            char name[REFERENCE_MAX_PATH];
            uri_file_name(gltf->input, uri, name);
            reference_note(gltf->input, name);
        }
}

static bool open_document(Gltf *gltf, const InputFile *input, Error *error) {
    if (!gltf_open(gltf, input, error)) return false;
    note_files(gltf);
    return true;
}

static bool find_references(const InputFile *input, Scene *scene, Error *error) {
    (void)scene;
    Gltf gltf;
    bool ok = open_document(&gltf, input, error);
    gltf_close(&gltf);
    return ok;
}

static bool read_gltf(const InputFile *input, Scene *scene, Error *error) {
    Rig *rig = rig_create();
    if (!rig) return error_out_of_memory(error);
    scene->unit = "m";
    Gltf gltf;
    Nodes nodes = {0};
    Materials materials = {0};
    bool ok = open_document(&gltf, input, error) && check_requirements(&gltf, error) &&
              supply_nodes(&gltf, error) && views_load(&gltf, error) &&
              nodes_read(&gltf, rig, &nodes, error) && animations_read(&gltf, &nodes, rig, scene, error) &&
              cameras_read(&gltf, &nodes, rig, scene, error) &&
              geometry_read(&gltf, &nodes, &materials, rig, scene, error) &&
              materials_load_textures(&gltf, &materials, scene, error);
    ok = views_check_unchanged(&gltf, error) && ok;
    materials_release(&materials);
    free(nodes.items);
    gltf_close(&gltf);
    if (ok) return rig_install(rig, scene, input->def->pool, error);
    rig_destroy(rig);
    return false;
}

// A JSON file may hold its lists in any order, with megabytes of data in the first.
static Match probe_gltf(const InputFile *input) {
    static const char *const keys[] = {"\"asset\"",      "\"accessors\"",      "\"bufferViews\"",
                                       "\"byteLength\"", "\"extensionsUsed\"", "\"primitives\""};
    if (input->size >= 4 && memcmp(input->bytes, "glTF", 4) == 0) return MATCH_CERTAIN;
    Text text = text_sample(input);
    text_skip_space(&text);
    if (text_peek(&text) != '{') return MATCH_NO;
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        if (memmem(text.at, text_length(text), keys[i], strlen(keys[i]))) return MATCH_CERTAIN;
    return MATCH_POSSIBLE;
}

const Reader gltf_reader = {
    .info = {"gltf", "glTF 2 and GLB", "gltf glb vrm", "model/gltf+json model/gltf-binary"},
    .probe = probe_gltf,
    .read = read_gltf,
    .find_references = find_references,
};
