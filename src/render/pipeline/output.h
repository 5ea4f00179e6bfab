// From a drawn tile's blocks to the rows of the caller's picture.
#pragma once

#include "render/pipeline/worker.h"
#include "render/simd/simd.h"

// Writes every buffer that the picture has. It uses up the worker's first hits.
void KERNEL(output_tile)(Worker *worker);
