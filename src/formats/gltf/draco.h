// Google's Draco decoder, which has only a C++ interface. These functions are a module of their own, so that
// Draco and the C++ runtime load only for a file that needs them.
#pragma once

#ifdef __cplusplus
#include <cstddef>
#include <cstdint>
extern "C" {
#else
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#endif

typedef struct DracoMesh DracoMesh;

#pragma GCC visibility push(default)

// The decoder allocates for as many vertices and triangles as the header declares, about this many bytes
// each.
enum { DRACO_BYTES_PER_ELEMENT = 32 };
// The larger of the two counts; 0 if there is no header.
size_t draco_declared_count(const uint8_t *bytes, size_t size);

// A mesh or a point cloud. NULL on failure, with the cause in `message`.
DracoMesh *draco_decode(const uint8_t *bytes, size_t size, char *message, size_t message_size);
void draco_destroy(DracoMesh *mesh);

size_t draco_vertex_count(const DracoMesh *mesh);
size_t draco_triangle_count(const DracoMesh *mesh);
void draco_copy_indices(const DracoMesh *mesh, uint32_t *indices);
// Writes `width` floats for each vertex; `normalized` takes integers to fractions. False if `id` is absent.
bool draco_copy_attribute(DracoMesh *mesh, uint32_t id, bool normalized, int width, float *values);

#pragma GCC visibility pop

// clang-format off
#define DRACO_FUNCTIONS(X) \
    X(draco_declared_count) X(draco_decode) X(draco_destroy) X(draco_vertex_count) X(draco_triangle_count) \
    X(draco_copy_indices) X(draco_copy_attribute)
// clang-format on

#ifdef __cplusplus
}
#endif
