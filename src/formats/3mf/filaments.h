// The colours of the filaments in a slicer's project.
#pragma once

#include "formats/3mf/paint.h"
#include "formats/common/package.h"

// By filament, from 1. Zero where the colour is unknown, as all are in a file that no slicer wrote.
typedef struct {
    Pixel colours[MAX_FILAMENT + 1];
} Filaments;

bool filaments_read(const Package *package, Filaments *filaments, Error *error);
