// What a mark is drawn to, so that it measures the model and not the steadiness of a hand.
#pragma once

#include "viewport/probe/features.h"

#include "base/vec.h"
#include "geometry/prepared/snapshot.h"
#include "render/frame/values.h"
#include "render/renderer.h"
#include "viewport/frame_request.h"

#include <stdint.h>

typedef enum {
    SNAP_NONE,
    SNAP_EDGE,
    SNAP_SECTION,
    SNAP_SQUARE,
    SNAP_VERTEX,
    SNAP_CENTRE,
    SNAP_KIND_COUNT
} SnapKind;

extern const char *const snap_names[SNAP_KIND_COUNT];

typedef struct {
    SnapKind kind;
    Vec3 position;
    Circle circle; // that it is on, or the centre of
    uint32_t instance;
    PickedValues fields;
} Snap;

typedef struct {
    const Snapshot *snapshot;
    const FrameRequest *request;
    double x, y, reach; // in pixels
    const Pick *under;  // what is seen there; NULL for nothing
    const Vec3 *anchor; // the mark before, from which an edge can be met squarely; may be NULL
} SnapDef;

Snap snap_find(const SnapDef *def);
