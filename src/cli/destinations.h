// Which files a run may write: none that an input is or refers to, and none twice.
#pragma once

#include "base/folder.h"
#include "formats/common/names.h"
#include "settings/settings.h"

typedef struct {
    const PathList *inputs;
    LoadDef load; // loads that use its `folders` and `referred` keep this informed
    bool *known;  // for each input: what it refers to is in the set
    bool all_known;
    Names claimed;
    size_t *claimants; // the input of each claimed name
} Destinations;

// `inputs` must outlive it. It must be released even on failure.
bool destinations_init(Destinations *destinations, const PathList *inputs, const Settings *settings,
                       Pool *pool, Error *error);
void destinations_release(Destinations *destinations);

// Says that so many inputs have been loaded with destinations->load's set.
void destinations_note_loaded(Destinations *destinations, size_t first, size_t count);

// Fails if an earlier input has the same picture, as when part.stl and part.obj would both become part.png.
bool destinations_claim(Destinations *destinations, size_t input, const char *path, Error *error);

// Fails if writing `path` would destroy an input, or a file that one refers to. Only a file that exists can
// be destroyed, so only then are the inputs that are still to come searched, and each of them once.
bool destinations_check(Destinations *destinations, const char *path, Error *error);
