#include "bench/model.h"

#include "base/memory.h"
#include "formats/load.h"

#include <meshoptimizer.h>
#include <stdio.h>

void bench_fail(const char *message) {
    fprintf(stderr, "%s\n", message);
    exit(1);
}

void *bench_array(size_t count, size_t size) {
    void *array = memory_zeroed(count, size);
    if (!array) bench_fail("out of memory");
    return array;
}

void model_weld(Mesh *mesh) {
    const struct meshopt_Stream all[] = {
        {mesh->positions, 12, 12}, {mesh->normals, 12, 12}, {mesh->uvs[0], 8, 8}, {mesh->colours, 4, 4}};
    struct meshopt_Stream streams[COUNT_OF(all)];
    size_t stream_count = 0, corners = mesh->primitive_count * mesh->kind, before = mesh->vertex_count;
    for (size_t i = 0; i < COUNT_OF(all); i++)
        if (all[i].data) streams[stream_count++] = all[i];
    uint32_t *remap = bench_array(before, sizeof *remap);
    mesh->vertex_count =
        meshopt_generateVertexRemapMulti(remap, mesh->indices, corners, before, streams, stream_count);
    meshopt_remapIndexBuffer(mesh->indices, mesh->indices, corners, remap);
    for (size_t i = 0; i < stream_count; i++)
        meshopt_remapVertexBuffer((void *)streams[i].data, streams[i].data, before, streams[i].size, remap);
    free(remap);
}

void model_find_normals(Mesh *mesh) {
    free(mesh->normals);
    float *normals = mesh->normals = bench_array(mesh->vertex_count, 3 * sizeof(float));
    for (size_t i = 0; i < mesh->primitive_count; i++) {
        Vec3 p[3];
        for (int corner = 0; corner < 3; corner++)
            p[corner] = vec3_from_floats(mesh->positions + 3 * (size_t)mesh_corner(mesh, i, corner));
        Vec3 face = vec3_cross(vec3_sub(p[1], p[0]), vec3_sub(p[2], p[0]));
        for (int corner = 0; corner < 3; corner++) {
            float *sum = normals + 3 * (size_t)mesh_corner(mesh, i, corner);
            vec3_to_floats(vec3_add(vec3_from_floats(sum), face), sum);
        }
    }
    for (size_t i = 0; i < mesh->vertex_count; i++)
        vec3_to_floats(vec3_normalize(vec3_from_floats(normals + 3 * i)), normals + 3 * i);
}

// Colours of faces need a vertex for each corner, and points need no indices.
static Mesh place(const Mesh *source, const Affine *transform, Vec3 origin) {
    bool unshared = source->face_colours || source->kind == PRIMITIVE_POINTS,
         mirrored = affine_determinant(transform) < 0;
    size_t corners = source->primitive_count * source->kind,
           count = unshared ? corners : source->vertex_count;
    Mesh mesh = {.kind = source->kind,
                 .material = source->material,
                 .vertex_count = count,
                 .primitive_count = source->primitive_count};
    mesh.positions = bench_array(count, 3 * sizeof(float));
    if (source->normals) mesh.normals = bench_array(count, 3 * sizeof(float));
    if (source->uvs[0]) mesh.uvs[0] = bench_array(count, 2 * sizeof(float));
    if (source->colours || source->face_colours) mesh.colours = bench_array(count, sizeof(Pixel));
    Affine for_normals = affine_for_normals(transform);
    for (size_t i = 0; i < count; i++) {
        size_t from = unshared && source->indices ? source->indices[i] : i;
        vec3_to_floats(
            vec3_sub(affine_point(transform, vec3_from_floats(source->positions + 3 * from)), origin),
            mesh.positions + 3 * i);
        if (source->normals)
            vec3_to_floats(
                vec3_normalize(affine_direction(&for_normals, vec3_from_floats(source->normals + 3 * from))),
                mesh.normals + 3 * i);
        for (int axis = 0; source->uvs[0] && axis < 2; axis++)
            mesh.uvs[0][2 * i + axis] = source->uvs[0][2 * from + axis];
        if (source->face_colours)
            mesh.colours[i] = source->face_colours[i / source->kind];
        else if (source->colours)
            mesh.colours[i] = source->colours[from];
    }
    if (mesh.kind == PRIMITIVE_POINTS) return mesh;
    mesh.indices = bench_array(corners, sizeof *mesh.indices);
    for (size_t i = 0; i < corners; i++)
        mesh.indices[mirrored ? corners - 1 - i : i] =
            !unshared && source->indices ? source->indices[i] : (uint32_t)i;
    return mesh;
}

Model model_load(const char *path, Pool *pool) {
    Error error;
    Scene *scene = load_file(path, &(LoadDef){.pool = pool}, &error);
    if (!scene) bench_fail(error.message);
    Model model = {.scene = scene,
                   .meshes = bench_array(scene->instance_count, sizeof(Mesh)),
                   .bounds = scene_bounds(scene)};
    for (const Instance *instance = scene->instances; instance < scene->instances + scene->instance_count;
         instance++) {
        if (!scene_shows(scene, instance)) continue;
        Mesh *mesh = &model.meshes[model.mesh_count++];
        *mesh = place(&scene->meshes[instance->mesh], &instance->transform, bounds_centre(model.bounds));
        if (mesh->kind != PRIMITIVE_TRIANGLES) continue;
        model_weld(mesh);
        if (!mesh->normals) model_find_normals(mesh);
    }
    for (size_t i = 0; i < scene->mesh_count; i++) mesh_release(&scene->meshes[i]);
    return model;
}
