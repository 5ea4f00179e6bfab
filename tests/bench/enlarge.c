// Makes a large scan from a small one. Each round cuts every triangle into four, and lifts each new vertex by
// the surface's curve and a little noise, so that there is detail at every scale for a renderer to draw.
#include "bench/model.h"

#include "base/memory.h"

#include <stdio.h>
#include <string.h>

#define ROUGHNESS 0.04 // the noise's reach, as a share of the edge's length

static Mesh allocate(size_t vertices, size_t triangles) {
    if (triangles > MESH_MAX_PRIMITIVES) bench_fail("that would be too many triangles");
    return (Mesh){.kind = PRIMITIVE_TRIANGLES,
                  .positions = bench_array(vertices, 3 * sizeof(float)),
                  .indices = bench_array(triangles, 3 * sizeof(uint32_t))};
}

// All the triangles as one surface, without attributes.
static Mesh join_meshes(const Model *model) {
    size_t triangles = 0;
    for (size_t i = 0; i < model->mesh_count; i++)
        if (model->meshes[i].kind == PRIMITIVE_TRIANGLES) triangles += model->meshes[i].primitive_count;
    if (triangles == 0) bench_fail("the model has no triangles");
    Mesh all = allocate(3 * triangles, triangles);
    for (const Mesh *mesh = model->meshes; mesh < model->meshes + model->mesh_count; mesh++) {
        for (size_t i = 0; mesh->kind == PRIMITIVE_TRIANGLES && i < 3 * mesh->primitive_count; i++) {
            memcpy(all.positions + 3 * all.vertex_count, mesh->positions + 3 * (size_t)mesh->indices[i],
                   3 * sizeof(float));
            all.indices[all.vertex_count] = (uint32_t)all.vertex_count;
            all.vertex_count++;
        }
    }
    all.primitive_count = triangles;
    model_weld(&all);
    return all;
}

// The same for the edge from a to b as for that from b to a, bit for bit, so that welding joins the two.
static Vec3 edge_point(const Mesh *mesh, uint32_t a, uint32_t b) {
    size_t low = a < b ? a : b, high = a < b ? b : a;
    Vec3 from = vec3_from_floats(mesh->positions + 3 * low),
         to = vec3_from_floats(mesh->positions + 3 * high);
    Vec3 from_normal = vec3_from_floats(mesh->normals + 3 * low),
         to_normal = vec3_from_floats(mesh->normals + 3 * high);
    uint64_t hash = ((uint64_t)low << 32 | high) * 0x9E3779B97F4A7C15U;
    double noise = (double)((hash ^ hash >> 32) * 0xD6E8FEB86659FD93U >> 32) / 0x1p31 - 1;
    // An arc rises above its chord by an eighth of its length times its turn.
    double lift = vec3_dot(vec3_sub(to, from), vec3_sub(to_normal, from_normal)) / 8 +
                  ROUGHNESS * noise * vec3_distance(from, to);
    return vec3_add_scaled(vec3_lerp(from, to, 0.5), vec3_lerp(from_normal, to_normal, 0.5), lift);
}

static Mesh subdivide(Mesh *coarse) {
    model_find_normals(coarse);
    Mesh fine = allocate(coarse->vertex_count + 3 * coarse->primitive_count, 4 * coarse->primitive_count);
    memcpy(fine.positions, coarse->positions, coarse->vertex_count * 3 * sizeof(float));
    fine.vertex_count = coarse->vertex_count;
    for (size_t i = 0; i < coarse->primitive_count; i++) {
        const uint32_t *old = coarse->indices + 3 * i, first = (uint32_t)fine.vertex_count;
        for (int edge = 0; edge < 3; edge++)
            vec3_to_floats(edge_point(coarse, old[edge], old[(edge + 1) % 3]),
                           fine.positions + 3 * fine.vertex_count++);
        const uint32_t four[4][3] = {{first, first + 1, first + 2},
                                     {old[0], first, first + 2},
                                     {old[1], first + 1, first},
                                     {old[2], first + 2, first + 1}};
        memcpy(fine.indices + 3 * fine.primitive_count, four, sizeof four);
        fine.primitive_count += 4;
    }
    mesh_release(coarse);
    model_weld(&fine);
    return fine;
}

static void write_ply(FILE *file, Mesh *mesh, bool points) {
    fprintf(file,
            "ply\nformat binary_little_endian 1.0\nelement vertex %zu\nproperty float x\nproperty float "
            "y\nproperty float z\n",
            mesh->vertex_count);
    if (points)
        fputs("property uchar red\nproperty uchar green\nproperty uchar blue\n", file);
    else
        fprintf(file, "element face %zu\nproperty list uchar int vertex_indices\n", mesh->primitive_count);
    fputs("end_header\n", file);
    if (points) model_find_normals(mesh);
    for (size_t i = 0; i < mesh->vertex_count; i++) {
        fwrite(mesh->positions + 3 * i, sizeof(float), 3, file);
        for (int axis = 0; points && axis < 3; axis++)
            fputc((int)channel_to_byte((mesh->normals[3 * i + axis] + 1) / 2), file);
    }
    for (size_t i = 0; !points && i < mesh->primitive_count; i++) {
        fputc(3, file);
        fwrite(mesh->indices + 3 * i, sizeof(uint32_t), 3, file);
    }
}

static void write_stl(FILE *file, const Mesh *mesh) {
    const uint32_t header[21] = {[20] = (uint32_t)mesh->primitive_count};
    fwrite(header, sizeof header, 1, file);
    for (size_t i = 0; i < mesh->primitive_count; i++) {
        float record[5][3] = {{0}}; // a normal that is left to the reader, the corners, and two spare bytes
        for (int corner = 0; corner < 3; corner++)
            memcpy(record[corner + 1], mesh->positions + 3 * (size_t)mesh_corner(mesh, i, corner),
                   sizeof record[0]);
        fwrite(record, 50, 1, file);
    }
}

static void write_obj(FILE *file, const Mesh *mesh) {
    for (const float *p = mesh->positions; p < mesh->positions + 3 * mesh->vertex_count; p += 3)
        fprintf(file, "v %.8g %.8g %.8g\n", p[0], p[1], p[2]);
    for (const uint32_t *v = mesh->indices; v < mesh->indices + 3 * mesh->primitive_count; v += 3)
        fprintf(file, "f %u %u %u\n", v[0] + 1, v[1] + 1, v[2] + 1);
}

int main(int argc, char **argv) {
    const char *const formats[] = {"ply", "points", "stl", "obj"};
    size_t format = 0;
    while (argc == 4 && format < COUNT_OF(formats) && strcmp(argv[3], formats[format]) != 0) format++;
    if (argc != 4 || format == COUNT_OF(formats))
        bench_fail("usage: bench_enlarge MODEL ROUNDS ply|points|stl|obj > OUTPUT");
    Model model = model_load(argv[1], NULL);
    Mesh mesh = join_meshes(&model);
    for (long round = strtol(argv[2], NULL, 10); round > 0; round--) mesh = subdivide(&mesh);
    if (format <= 1)
        write_ply(stdout, &mesh, format == 1);
    else if (format == 2)
        write_stl(stdout, &mesh);
    else
        write_obj(stdout, &mesh);
    mesh_release(&mesh);
    if (fflush(stdout) != 0 || ferror(stdout)) bench_fail("the output could not be written");
    return 0;
}
