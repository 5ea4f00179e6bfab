#include "helpers/assimp/shape.h"

#include "base/memory.h"
#include "scene/polygon.h"

#include <meshoptimizer.h>
#include <string.h>

enum { MAX_INFLUENCES = 16 };

static bool is_of_kind(const struct aiFace *face, PrimitiveKind kind) {
    return kind == PRIMITIVE_TRIANGLES ? face->mNumIndices >= 3 : face->mNumIndices == kind;
}

static bool count_primitives(const struct aiMesh *from, Mesh *mesh, bool *has_polygons, Error *error) {
    for (unsigned i = 0; i < from->mNumFaces; i++) {
        const struct aiFace *face = &from->mFaces[i];
        if (!is_of_kind(face, mesh->kind)) continue;
        if (face->mNumIndices > POLYGON_MAX_CORNERS)
            return error_set(error, "face %u has more than %d corners", i, POLYGON_MAX_CORNERS);
        for (unsigned corner = 0; corner < face->mNumIndices; corner++)
            if (face->mIndices[corner] >= mesh->vertex_count)
                return error_set(error, "face %u refers to vertex %u, but there are %zu", i,
                                 face->mIndices[corner], mesh->vertex_count);
        mesh->primitive_count += face->mNumIndices + 1 - mesh->kind;
        *has_polygons |= face->mNumIndices > 3;
    }
    return true;
}

static bool copy_faces(const struct aiMesh *from, bool has_polygons, Mesh *mesh) {
    mesh->indices = memory_array(mesh->primitive_count, mesh->kind * sizeof *mesh->indices);
    if (has_polygons) mesh->hidden_edges = memory_zeroed(mesh->primitive_count, 1);
    if (!mesh->indices || (has_polygons && !mesh->hidden_edges)) return false;
    size_t done = 0;
    for (unsigned i = 0; i < from->mNumFaces; i++) {
        const struct aiFace *face = &from->mFaces[i];
        if (!is_of_kind(face, mesh->kind)) continue;
        size_t count = face->mNumIndices + 1 - mesh->kind;
        uint32_t *indices = mesh->indices + done * mesh->kind;
        if (count == 1) {
            memcpy(indices, face->mIndices, mesh->kind * sizeof *indices);
        } else {
            if (!polygon_triangulate(mesh->positions, face->mIndices, face->mNumIndices, indices,
                                     mesh->hidden_edges + done))
                return false;
            for (size_t corner = 0; corner < 3 * count; corner++)
                indices[corner] = face->mIndices[indices[corner]];
        }
        done += count;
    }
    return true;
}

// Leaves `*copy` NULL without `vectors`. `base` is subtracted, unless it is NULL.
static bool copy_vectors(const struct aiVector3D *vectors, const float *base, size_t count, float **copy) {
    if (!vectors) return true;
    *copy = memory_array(count, sizeof(float[3]));
    for (size_t i = 0; *copy && i < count; i++) {
        Vec3 v = {vectors[i].x, vectors[i].y, vectors[i].z};
        vec3_to_floats(base ? vec3_sub(v, vec3_from_floats(base + 3 * i)) : v, *copy + 3 * i);
    }
    return *copy;
}

static bool copy_uvs(const struct aiMesh *from, const Material *material, Mesh *mesh) {
    for (const MaterialMap *map = material->maps; map < material->maps + MAP_COUNT; map++) {
        const struct aiVector3D *uvs =
            from->mTextureCoords[from->mTextureCoords[map->uv_set] ? map->uv_set : 0];
        if (map->texture == NO_TEXTURE || !uvs || mesh->uvs[map->uv_set]) continue;
        float *copy = mesh->uvs[map->uv_set] = memory_array(mesh->vertex_count, sizeof(float[2]));
        if (!copy) return false;
        for (size_t i = 0; i < mesh->vertex_count; i++) {
            copy[2 * i] = (float)uvs[i].x;
            copy[2 * i + 1] = 1 - (float)uvs[i].y;
        }
    }
    return true;
}

static bool copy_colours(const struct aiMesh *from, Mesh *mesh) {
    const struct aiColor4D *colours = from->mColors[0];
    if (!colours) return true;
    mesh->colours = memory_array(mesh->vertex_count, sizeof(Pixel));
    for (size_t i = 0; mesh->colours && i < mesh->vertex_count; i++)
        mesh->colours[i] = pixel_from_colour((Colour){colours[i].r, colours[i].g, colours[i].b, 1});
    return mesh->colours;
}

// Assimp's targets are whole shapes, and ours are differences.
static bool copy_targets(const struct aiMesh *from, const Mesh *mesh, Deformation *deformation) {
    if (from->mNumAnimMeshes == 0) return true;
    deformation->targets = memory_zeroed(from->mNumAnimMeshes, sizeof(MorphTarget));
    if (!deformation->targets) return false;
    deformation->target_count = from->mNumAnimMeshes;
    for (size_t i = 0; i < deformation->target_count; i++) {
        const struct aiAnimMesh *shape = from->mAnimMeshes[i];
        MorphTarget *target = &deformation->targets[i];
        if (shape->mNumVertices != mesh->vertex_count) continue;
        if (!copy_vectors(shape->mVertices, mesh->positions, mesh->vertex_count, &target->positions) ||
            (mesh->normals &&
             !copy_vectors(shape->mNormals, mesh->normals, mesh->vertex_count, &target->normals)))
            return false;
    }
    return true;
}

static bool count_influences(const struct aiMesh *from, size_t *most, Error *error) {
    uint8_t *counts = memory_zeroed(from->mNumVertices, 1);
    if (!counts) return error_out_of_memory(error);
    bool ok = true;
    for (unsigned bone = 0; ok && bone < from->mNumBones; bone++)
        for (unsigned i = 0; ok && i < from->mBones[bone]->mNumWeights; i++) {
            struct aiVertexWeight weight = from->mBones[bone]->mWeights[i];
            if (weight.mVertexId >= from->mNumVertices)
                ok = error_set(error, "bone %u refers to vertex %u, but there are %u", bone, weight.mVertexId,
                               from->mNumVertices);
            else if (weight.mWeight > 0 && counts[weight.mVertexId] < MAX_INFLUENCES &&
                     ++counts[weight.mVertexId] > *most)
                ++*most;
        }
    free(counts);
    return ok;
}

// Where a vertex has more than there is room for, the strongest stay.
static bool copy_influences(const struct aiMesh *from, size_t per_vertex, Deformation *deformation) {
    if (per_vertex == 0) return true;
    deformation->influences = memory_zeroed(from->mNumVertices, per_vertex * sizeof(Influence));
    deformation->influences_per_vertex = per_vertex;
    for (uint32_t bone = 0; deformation->influences && bone < from->mNumBones; bone++)
        for (unsigned i = 0; i < from->mBones[bone]->mNumWeights; i++) {
            struct aiVertexWeight weight = from->mBones[bone]->mWeights[i];
            Influence *first = deformation->influences + per_vertex * weight.mVertexId, *weakest = first;
            for (Influence *other = first; other < first + per_vertex; other++)
                if (other->weight < weakest->weight) weakest = other;
            if (weight.mWeight > weakest->weight) *weakest = (Influence){bone, (float)weight.mWeight};
        }
    return deformation->influences;
}

// Assimp gives each corner a vertex of its own. Joining the equal ones leaves about a fifth to skin and draw.
static bool join_vertices(Mesh *mesh, Deformation *deformation) {
    const struct {
        void *array;
        size_t size;
    } arrays[] = {{mesh->positions, sizeof(float[3])},
                  {mesh->normals, sizeof(float[3])},
                  {mesh->uvs[0], sizeof(float[2])},
                  {mesh->uvs[1], sizeof(float[2])},
                  {mesh->colours, sizeof(Pixel)},
                  {deformation->influences, deformation->influences_per_vertex * sizeof(Influence)}};
    struct meshopt_Stream streams[COUNT_OF(arrays)];
    size_t stream_count = 0, corner_count = mesh->primitive_count * mesh->kind;
    for (size_t i = 0; i < COUNT_OF(arrays); i++)
        if (arrays[i].array)
            streams[stream_count++] =
                (struct meshopt_Stream){arrays[i].array, arrays[i].size, arrays[i].size};
    uint32_t *numbers = memory_array(mesh->vertex_count, sizeof *numbers);
    if (!numbers) return false;
    size_t joined_count = meshopt_generateVertexRemapMulti(numbers, mesh->indices, corner_count,
                                                           mesh->vertex_count, streams, stream_count);
    meshopt_remapIndexBuffer(mesh->indices, mesh->indices, corner_count, numbers);
    for (size_t i = 0; i < COUNT_OF(arrays); i++)
        if (arrays[i].array)
            meshopt_remapVertexBuffer(arrays[i].array, arrays[i].array, mesh->vertex_count, arrays[i].size,
                                      numbers);
    mesh->vertex_count = joined_count;
    free(numbers);
    return true;
}

bool shape_read(const struct aiMesh *from, PrimitiveKind kind, const Material *material, Mesh *mesh,
                Deformation *deformation, Error *error) {
    mesh->kind = kind;
    mesh->vertex_count = from->mNumVertices;
    bool has_polygons = false;
    size_t per_vertex = 0;
    if (!count_primitives(from, mesh, &has_polygons, error)) return false;
    if (mesh->primitive_count == 0) return true;
    if (!count_influences(from, &per_vertex, error)) return false;
    bool ok = copy_vectors(from->mVertices, NULL, mesh->vertex_count, &mesh->positions) &&
              copy_vectors(from->mNormals, NULL, mesh->vertex_count, &mesh->normals) &&
              copy_faces(from, has_polygons, mesh) && copy_uvs(from, material, mesh) &&
              copy_colours(from, mesh) && copy_targets(from, mesh, deformation) &&
              copy_influences(from, per_vertex, deformation);
    // Vertices that are equal at rest may part when they morph.
    if (ok && kind == PRIMITIVE_TRIANGLES && !deformation->targets) ok = join_vertices(mesh, deformation);
    return ok || error_out_of_memory(error);
}
