// The filament painted on a triangle in PrusaSlicer, Bambu Studio or Orca.
#pragma once

#include <stdbool.h>
#include <stdint.h>

// Filaments are numbered from 1. Zero stands for whichever the object is printed in.
enum { MAX_FILAMENT = 255 };

// A brush cuts a triangle into smaller ones. This gives the filament that covers most of it, so that the mesh
// stays as it is printed, and sets `is_mixed` if there are others. A code that makes no sense gives 0.
uint8_t paint_main_filament(const char *code, bool *is_mixed);
