// What PrusaSlicer, Bambu Studio and Orca note about a project's objects, beside the model.
#pragma once

#include "formats/common/package.h"

// An object of the root part, or one of the volumes that it is made of.
typedef struct {
    uint32_t id;                      // for a volume, that of the component that it is, or XML_NONE
    uint32_t first_facet, last_facet; // for a volume that is a run of the object's own triangles
    char *name;                       // or NULL
    uint8_t filament;                 // or 0
    bool is_helper;                   // a modifier, support blocker or negative volume: not printed
    size_t first_volume, volume_count;
} SlicerItem;

typedef struct {
    SlicerItem *objects; // by id
    size_t object_count, object_capacity;
    SlicerItem *volumes;
    size_t volume_count, volume_capacity;
} Slicer;

// Fills a zeroed `slicer`, which the caller releases even on failure. It stays empty if no slicer wrote the
// file.
bool slicer_read(const Package *package, Slicer *slicer, Error *error);
void slicer_release(Slicer *slicer);

// These return NULL if there is none.
const SlicerItem *slicer_object(const Slicer *slicer, uint32_t id);
// The volume for an object's component number `place`, which places the object `id`.
const SlicerItem *slicer_component(const Slicer *slicer, const SlicerItem *object, size_t place, uint32_t id);
