// The interactive program: whatever the settings name, shown through a front end.
#pragma once

typedef struct Settings Settings;
typedef struct Frontend Frontend;

// Returns when the user quits, with the process's exit status. Reports failures on stderr.
int viewer_run(const Settings *settings, const Frontend *frontend);
