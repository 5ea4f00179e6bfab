// --bench
#pragma once

#include "cli/batch.h"

// Times the frames and prints their figures. The last frame, which is from the request's own camera, is left
// in the batch's picture.
bool bench_run(Batch *batch, PreparedScene *prepared, const FrameRequest *request, double load_seconds,
               Error *error);
