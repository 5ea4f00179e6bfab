// Eye-dome lighting gives shape to points that have no normals. A pixel is darkened by as much as its
// neighbours stand in front of it, which shades slopes and outlines what is near.
#pragma once

#include "render/shade/shader.h"

#include "render/frame/frame.h"
#include "render/simd/simd.h"
#include "render/tile/tile.h"

// For the rows [begin, end) of a finished picture that has its depth.
void KERNEL(eye_dome_rows)(const Frame *frame, int begin, int end);

// Notes the widths of the discs in a tile's first layer.
void KERNEL(eye_dome_note_discs)(Shader *shader, const Tile *tile);
