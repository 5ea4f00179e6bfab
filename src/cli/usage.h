// What the options ask for taken together, and the combinations that cannot be meant.
#pragma once

#include "base/error.h"
#include "settings/settings.h"

// The flags that name a file to write for each picture.
enum { OUTPUT_KIND_COUNT = 6 };
typedef struct {
    OptionId option;
    const char *extensions; // parted by spaces, the usual one first
} OutputKind;
extern const OutputKind output_kinds[OUTPUT_KIND_COUNT];
// Its pattern, or NULL.
const char *usage_output(const Settings *settings, int kind);

bool usage_wants_window(const Settings *settings);
bool usage_wants_picture(const Settings *settings);    // drawn without a window, to save, compare or time
bool usage_writes_to_stdout(const Settings *settings); // a picture or its depths
bool usage_is_batch(const Settings *settings);         // each input is drawn on its own
bool usage_is_sequence(const Settings *settings);      // each may get more than one picture

// `typed` holds the command line alone: a default in the config file may well not apply to this run.
bool usage_check(const Settings *settings, const Settings *typed, Error *error);
