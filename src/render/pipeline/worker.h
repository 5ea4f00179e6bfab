// All the buffers that one thread needs to take a tile from geometry to pixels.
#pragma once

#include "render/composite/compositor.h"
#include "render/shade/shader.h"
#include "render/span/span_buffer.h"

typedef struct {
    Tile tile;
    Shader shader;
    SpanBuffer spans;
    Compositor compositor;
    FirstHits hits;
    bool shows_anything; // once the tile is drawn. If not, the buffers say nothing
    double busy_seconds; // in this frame
} Worker;
