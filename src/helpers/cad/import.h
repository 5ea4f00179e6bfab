// Between the C++ that drives OpenCASCADE and the C that makes a scene of what it finds.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

// A solid or a sheet as triangles, or a wire as lines. The arrays last for the call.
typedef struct {
    size_t vertex_count, primitive_count;
    int corners; // of each primitive
    const double *positions;
    const float *normals; // NULL for lines
    const uint32_t *indices;
    const uint32_t *faces, *colours; // for each triangle: the number of its face, and a Pixel or 0
    uint32_t colour;                 // of most of it, or 0
} CadShape;

typedef struct CadSink CadSink;

// These return false when out of memory. Shapes are numbered from 0 as they are added, and each is placed in
// the part that was added last.
bool cad_add_shape(CadSink *sink, const CadShape *shape);
bool cad_add_part(CadSink *sink, const char *name, const char *const *assemblies, size_t depth);
bool cad_place(CadSink *sink, size_t shape, const double transform[3][4]);
void cad_warn(CadSink *sink, const char *message);

// Returns NULL, or why it failed.
const char *cad_import(const char *path, const char *format, int threads, CadSink *sink);

#ifdef __cplusplus
}
#endif
