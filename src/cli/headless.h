// The program without a window: --output, --depth-output, --reference, --info and --bench.
#pragma once

#include "cli/status.h"
#include "settings/settings.h"

// Reports failures on stderr. One bad input does not stop a batch.
Status headless_run(const Settings *settings);
