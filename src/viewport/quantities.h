// What a scene can be coloured and filtered by, over all of its meshes.
#pragma once

#include "settings/settings.h"

typedef struct {
    bool exists, categorical;
    double min, max; // min > max if there is no finite value
    Labels labels;
} QuantityRange;

// Of the colouring's name and component.
QuantityRange quantity_range(const Scene *scene, const SceneColouring *colouring);

// Colours by `name`, over all of its values, with the ramp that suits it.
SceneColouring colouring_by(const Scene *scene, const char *name, int component, bool by_cells);

// What the meshes show by themselves, such as intensity or height. The name is empty if they have colours.
SceneColouring colouring_of_meshes(const Scene *scene);

// The user's choice. The name is empty if there is none, which leaves the meshes their own.
SceneColouring colouring_from_settings(const Settings *settings, const Scene *scene);

// The next or the previous in the cycle: the meshes' own, z, file, part, and every field that varies.
SceneColouring colouring_after(const Scene *scene, const SceneColouring *current, int direction);

// Whether everything that the settings name exists. `offered` lists any fields that were not read.
bool quantities_check(const Settings *settings, const Scene *scene, NameList offered, Error *error);

// Gives clouds that are coloured alike by default one range, so that no tile stands out.
void quantities_share_ranges(Scene *scene);
