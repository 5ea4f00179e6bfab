// The one way from files and settings to a picture, for the command line, the library and the viewer:
//
//     PreparedScene *prepared = viewport_open(&settings, &(OpenDef){pool, progress}, error);
//     FrameRequest request = frame_request_from_settings(&settings, prepared, pool);
//     const Snapshot *snapshot = viewport_pose(viewport, prepared, &request, error);
//     viewport_draw(viewport, snapshot, &request, &picture, NULL, error);
//     snapshot_release(snapshot);
//
// Nothing here is tied to a thread. A viewport, a pool and a prepared scene each serve one thread at a time,
// and a snapshot any number. Posing writes only the Scene's instances, the vertices and boxes of meshes that
// deform, and its record of the pose, so another thread may read the rest meanwhile.
#pragma once

#include "viewport/frame_request.h"
#include "viewport/open.h"

// What one thread draws with.
typedef struct Viewport Viewport;

// The pool, which may be NULL, must outlive the viewport. Fails if the processor lacks `simd`.
Viewport *viewport_create(Pool *pool, Simd simd, Error *error);
void viewport_destroy(Viewport *viewport);
Simd viewport_simd(const Viewport *viewport); // never SIMD_AUTO

// Brings the scene to the request's moment, and returns a snapshot of it for snapshot_release(). It costs
// nothing if nothing has changed. NULL when out of memory.
const Snapshot *viewport_pose(Viewport *viewport, PreparedScene *prepared, const FrameRequest *request,
                              Error *error);

// Draws the snapshot and then the guides, in a picture of the request's size, with whatever detail levels the
// snapshot has. Cancelling request->frame.progress makes it fail within
// milliseconds. `stats` may be NULL.
bool viewport_draw(Viewport *viewport, const Snapshot *snapshot, const FrameRequest *request,
                   const Picture *picture, FrameStats *stats, Error *error);

// Finds what pixel (x, y) of the request shows, on the real surface rather than a coarser level of it.

Picked viewport_pick(Viewport *viewport, const Snapshot *snapshot, const FrameRequest *request, int x, int y,
                     Pick *pick, Error *error);

// Builds the detail levels and mends the winding if the request needs them, so that its picture is
// repeatable.
bool viewport_complete(Viewport *viewport, PreparedScene *prepared, const FrameRequest *request,
                       Error *error);

// Completes, poses and draws. The picture depends only on the models and the request, and not on anything
// that was drawn before.
bool viewport_render(Viewport *viewport, PreparedScene *prepared, const FrameRequest *request,
                     const Picture *picture, FrameStats *stats, Error *error);

// Says that only this frame will be drawn of the scene, so that a large cloud keeps few of its pages.
void viewport_expect_one_frame(Viewport *viewport, PreparedScene *prepared, const FrameRequest *request);
