// Asks how much stands in the way of rays, a packet at a time.
#pragma once

#include "geometry/rays/embree.h"
#include "render/frame/frame.h"

typedef struct {
    Vec3 origin, direction; // in view space; the direction is about one long
    double reach;           // what lies further blocks nothing, and its effect fades before that
    float strength;         // from 0 to 1: it passes through whatever is less opaque
    float *loss;            // gains up to 1, by the next flush
} ProbeRay;

typedef struct {
    EmbreeQuery query;
    const Frame *frame;
    int count;
    float reaches[PACKET_RAYS], strengths[PACKET_RAYS], *losses[PACKET_RAYS];
    struct RTCRayHit8 packet;
} Probe;

// Without `any_translucent` every surface blocks. `coherent` promises rays that are close and nearly
// parallel.
void probe_init(Probe *probe, const Frame *frame, bool any_translucent, bool coherent);
void probe_send(Probe *probe, const ProbeRay *ray);
void probe_flush(Probe *probe);
