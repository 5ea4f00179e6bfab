// libFuzzer's entry point. Each input is loaded as a file called $SWOOP_FUZZ_NAME; see the script `run`.
#include "support/trial.h"

#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    const char *name = getenv("SWOOP_FUZZ_NAME");
    trial_load(name ? name : "input", bytes, size);
    return 0;
}
