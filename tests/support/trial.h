// Loading bytes that may be anything, for the fuzzer and for the test that replays its corpus.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// Loads the bytes as the file `name`, and aborts unless the outcome is a sound scene or a message. A file
// that is read only through another gets one around it: NAME.mtl an OBJ file, and NAME.model a 3MF package.
// Returns whether it loaded. Files for Assimp, which is not ours to fuzz, count as refused.
bool trial_load(const char *name, const uint8_t *bytes, size_t size);
