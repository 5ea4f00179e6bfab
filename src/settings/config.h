// The user's defaults: a JSON object whose keys are the long flags' names.
#pragma once

#include "base/folder.h"
#include "settings/settings.h"

// What reading the file leaves behind. It starts zeroed.
typedef struct {
    PathList paths;    // that the settings point to
    PathList warnings; // such as for an unknown key, which may be a newer version's
} Config;

// $XDG_CONFIG_HOME/swoop/config.json, by default under ~/.config. False if there is no home.
bool config_find(char *path, size_t size);

// Applies the file over the settings. A file that is absent or empty changes nothing.
bool config_apply(Config *config, const char *path, Settings *settings, Error *error);
void config_release(Config *config);
