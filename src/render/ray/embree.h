// The few places where Embree 3 and 4 differ.
#pragma once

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

// A filter gets a pointer to `context`, and so can find the struct that begins with its query.
typedef struct {
    EmbreeContext context;
    RTCScene scene;
    RTCFilterFunctionN filter; // may be NULL
    bool coherent;             // the rays of a packet stay close together
    bool wide;                 // the device has native code for wide packets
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
