// The interactive program: a window on whatever the settings name.
#pragma once

typedef struct Settings Settings;

// Returns when the user quits, with the process's exit status. Reports failures on stderr.
int viewer_run(const Settings *settings);
