// --bench
#pragma once

#include "cli/studio.h"

// Times the frames and prints their figures. The last frame, which is from the shot's own camera, is left in
// the studio's picture.
bool bench_run(Studio *studio, Stage *stage, const Shot *shot, double load_seconds, Error *error);
