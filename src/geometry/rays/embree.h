// Embree, loaded when a ray is first needed, and the few places where its versions 3 and 4 differ.
#pragma once

#include "base/shared_library.h"

#include <stdbool.h>
#include <stddef.h>

#if SWOOP_EMBREE_VERSION >= 4
#include <embree4/rtcore.h>
typedef struct RTCRayQueryContext EmbreeContext;
#define EMBREE_SCENE_FILTERS RTC_SCENE_FLAG_FILTER_FUNCTION_IN_ARGUMENTS
#else
#include <embree3/rtcore.h>
typedef struct RTCIntersectContext EmbreeContext;
#define EMBREE_SCENE_FILTERS RTC_SCENE_FLAG_CONTEXT_FILTER_FUNCTION
#endif

// Rays in a packet. Embree has native code for the first wherever there is AVX, and for both with AVX-512.
enum { PACKET_RAYS = 8, WIDE_PACKET_RAYS = 16 };

// clang-format off
#define EMBREE_FUNCTIONS(X) \
    X(rtcNewDevice) X(rtcReleaseDevice) X(rtcGetDeviceError) X(rtcGetDeviceProperty) \
    X(rtcNewScene) X(rtcReleaseScene) X(rtcSetSceneFlags) X(rtcSetSceneBuildQuality) \
    X(rtcSetSceneProgressMonitorFunction) X(rtcAttachGeometryByID) X(rtcJoinCommitScene) \
    X(rtcNewGeometry) X(rtcReleaseGeometry) X(rtcCommitGeometry) X(rtcEnableGeometry) X(rtcDisableGeometry) \
    X(rtcSetNewGeometryBuffer) X(rtcGetGeometryBufferData) X(rtcUpdateGeometryBuffer) \
    X(rtcSetGeometryBuildQuality) X(rtcSetGeometryInstancedScene) X(rtcSetGeometryTransform) \
    X(rtcIntersect8) X(rtcIntersect16)
// clang-format on

typedef struct {
    EMBREE_FUNCTIONS(SHARED_POINTER)
    RTCDevice device; // NULL until embree_start() succeeds
    bool has_wide_packets;
} Embree;

// Does nothing if it has started already. Build trees with rtcJoinCommitScene(), which then works on the
// calling thread alone.
bool embree_start(Embree *embree, Error *error);
void embree_stop(Embree *embree);

// Whether all of this thread's calls since the last check have succeeded.
bool embree_check(const Embree *embree, Error *error);

// A filter gets a pointer to `context`, and so can find the struct that begins with its query.
typedef struct {
    EmbreeContext context;
    const Embree *embree;
    RTCScene scene;
    RTCFilterFunctionN filter; // may be NULL
    bool coherent;             // the rays of a packet stay close together
} EmbreeQuery;

// `valid` is -1 for each ray to trace and 0 for the rest, and is aligned as the packet is.
void embree_intersect(EmbreeQuery *query, const int *valid, struct RTCRayHit8 *packet);
void embree_intersect_wide(EmbreeQuery *query, const int *valid, struct RTCRayHit16 *packet);

// What a filter is offered: N rays and their hits, with each field of RTCRay and RTCHit repeated N times.
typedef struct RTCFilterFunctionNArguments Offer;
#define OFFERED_RAYS(offer, type, field) \
    ((type *)(offer)->ray + offsetof(struct RTCRay, field) / sizeof(type) * (offer)->N)
#define OFFERED_HITS(offer, type, field) \
    ((type *)(offer)->hit + offsetof(struct RTCHit, field) / sizeof(type) * (offer)->N)

// Positive for a back face. The ray and the face's normal are both in the mesh's coordinates.
static inline float offer_facing(const Offer *offer, unsigned i) {
    return OFFERED_RAYS(offer, float, dir_x)[i] * OFFERED_HITS(offer, float, Ng_x)[i] +
           OFFERED_RAYS(offer, float, dir_y)[i] * OFFERED_HITS(offer, float, Ng_y)[i] +
           OFFERED_RAYS(offer, float, dir_z)[i] * OFFERED_HITS(offer, float, Ng_z)[i];
}
