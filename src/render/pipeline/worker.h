// All the buffers that one thread needs to take a tile from geometry to pixels.
#pragma once

#include "render/composite/blender.h"
#include "render/composite/compositor.h"
#include "render/shade/shader.h"
#include "render/span/span_buffer.h"

// NOLINTNEXTLINE(clang-analyzer-optin.performance.Padding): a few bytes among megabytes
typedef struct {
    Tile tile;
    Shader shader;
    SpanBuffer spans;
    Compositor compositor;
    SampleGroups groups;
    Blender blender;
    FirstHits hits;
    Fragments list, edges; // of the rasterizer; and of pixels whose samples differ
    Pixel edge_colours[FRAGMENTS_ROOM];
    bool shows_anything; // once the tile is drawn. If not, the buffers say nothing
    double busy_seconds; // in this frame
} Worker;

// NULL when out of memory. Its buffers are left untouched, so those that no frame needs take no memory.
Worker *worker_create(void);
void worker_destroy(Worker *worker); // accepts NULL
