#include "support/trial.h"

#include "base/file.h"
#include "formats/reader.h"
#include "geometry/measure.h"
#include "support/files.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <zip.h>

#define REQUIRE(condition) require(condition, #condition)

static void require(bool holds, const char *condition) {
    if (holds) return;
    fprintf(stderr, "not so: %s\n", condition);
    abort();
}

// AddressSanitizer objects if the array is shorter.
static void touch_end(const void *array, size_t count, size_t size) {
    if (array && count) (void)((const volatile char *)array)[count * size - 1];
}

static void check_mesh(const Scene *scene, const Mesh *mesh) {
    REQUIRE(mesh->material < scene->material_count);
    for (size_t i = 0; i < mesh->primitive_count; i++)
        for (int corner = 0; corner < (int)mesh->kind; corner++)
            REQUIRE(mesh_corner(mesh, i, corner) < mesh->vertex_count);
    touch_end(mesh->positions, mesh->vertex_count, 3 * sizeof(float));
    touch_end(mesh->normals, mesh->vertex_count, 3 * sizeof(float));
    touch_end(mesh->colours, mesh->vertex_count, sizeof(Pixel));
    for (int set = 0; set < MESH_UV_SETS; set++)
        touch_end(mesh->uvs[set], mesh->vertex_count, 2 * sizeof(float));
    touch_end(mesh->face_colours, mesh->primitive_count, sizeof(Pixel));
    touch_end(mesh->hidden_edges, mesh->primitive_count, 1);
}

static void check_scene(Scene *scene) {
    for (size_t i = 0; i < scene->mesh_count; i++) check_mesh(scene, &scene->meshes[i]);
    for (size_t i = 0; i < scene->instance_count; i++)
        REQUIRE(scene->instances[i].mesh < scene->mesh_count && scene->instances[i].part < scene->part_count);
    for (size_t i = 0; i < scene->material_count; i++) {
        for (const MaterialMap *map = scene->materials[i].maps; map < scene->materials[i].maps + MAP_COUNT;
             map++)
            REQUIRE(map->texture == NO_TEXTURE ||
                    ((size_t)map->texture < scene->texture_count && (unsigned)map->uv_set < MESH_UV_SETS));
    }
    for (size_t clip = 0; clip < scene_clip_count(scene) && clip < 4; clip++)
        scene_pose(scene, clip, 0.4, NULL);
    Error error;
    EdgeReport report;
    REQUIRE(measure_scene(scene, NULL).area >= 0);
    REQUIRE(measure_edges(scene, 16, NULL, NULL, &report, &error));
    free(report.edges);
}

// Beside it lie two things for it to refer to.
static const char *path_for(const char *name) {
    static const char *folder;
    static char path[4096];
    if (!folder) {
        scratch_png("trial/a.png", (Pixel[]){0xffff0000, 0x8000ff00, 0xff0000ff, 0xffffffff}, 2, 2);
        scratch_text("trial/a.mtl", "newmtl a\nmap_Kd a.png\nnewmtl b\nKd 0 1 0\n");
        folder = scratch_path("trial");
    }
    snprintf(path, sizeof path, "%s/%s", folder, name);
    return path;
}

static bool load_and_check(const char *name, const void *bytes, size_t size) {
    LoadDef def = {.max_bytes = 1 << 20, .all_fields = true};
    Error error = {""};
    const char *path = path_for(name);
    const Reader *reader = size ? reader_choose(&(InputFile){path, bytes, size, .def = &def}, &error) : NULL;
    if (reader && strstr(reader->info.description, "hrough ")) return false;
    Scene *scene = load_bytes(bytes, size, path, &def, &error);
    REQUIRE(scene || strlen(error.message) > strlen(path) + 2);
    bool loaded = scene != NULL;
    if (loaded) check_scene(scene);
    scene_destroy(scene);
    return loaded;
}

static bool load_library(const uint8_t *bytes, size_t size) {
    static const char model[] = "mtllib trial.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\n"
                                "usemtl a\nf 1/1 2/1 3/1\nusemtl b\nf 1 2 3\nusemtl c\nl 1 2\n";
    remove(path_for("trial.mtl")); // much quicker than truncating, which waits for the disk
    FILE *file = fopen(path_for("trial.mtl"), "wb");
    REQUIRE(file && fwrite(bytes, 1, size, file) == size && fclose(file) == 0);
    return load_and_check("trial.obj", model, sizeof model - 1);
}

static void add_entry(zip_t *archive, const char *name, const void *bytes, size_t size) {
    zip_int64_t index = zip_file_add(archive, name, zip_source_buffer(archive, bytes, size, 0), 0);
    REQUIRE(index >= 0 && zip_set_file_compression(archive, (zip_uint64_t)index, ZIP_CM_STORE, 0) == 0);
}

// A mutated archive would only ever fail its checksum. The part also stands as one that it may refer to.
static bool load_package(const uint8_t *bytes, size_t size) {
    static const char relationships[] =
        "<Relationships xmlns='http://schemas.openxmlformats.org/package/2006/relationships'><Relationship "
        "Id='r' "
        "Target='/3D/3dmodel.model' "
        "Type='http://schemas.microsoft.com/3dmanufacturing/2013/01/3dmodel'/></Relationships>";
    zip_source_t *memory = zip_source_buffer_create(NULL, 0, 0, NULL);
    zip_t *archive = zip_open_from_source(memory, ZIP_TRUNCATE, NULL);
    zip_source_keep(memory);
    add_entry(archive, "_rels/.rels", relationships, sizeof relationships - 1);
    add_entry(archive, "3D/3dmodel.model", bytes, size);
    add_entry(archive, "3D/other.model", bytes, size);
    zip_stat_t status = {0};
    REQUIRE(zip_close(archive) == 0 && zip_source_stat(memory, &status) == 0 && zip_source_open(memory) == 0);
    uint8_t *package = malloc(status.size + 1);
    REQUIRE(package && zip_source_read(memory, package, status.size) == (zip_int64_t)status.size);
    zip_source_free(memory);
    bool loaded = load_and_check("trial.3mf", package, status.size);
    free(package);
    return loaded;
}

bool trial_load(const char *name, const uint8_t *bytes, size_t size) {
    if (strcmp(path_extension(name), "mtl") == 0) return load_library(bytes, size);
    if (strcmp(path_extension(name), "model") == 0) return load_package(bytes, size);
    return load_and_check(name, bytes, size);
}
