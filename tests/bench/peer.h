// Another way to draw a model without a GPU, for swoop to be timed against.
#pragma once

#include "bench/model.h"

typedef struct {
    Model model;
    Pool *pool;
    int width, height;
    int samples;      // in each pixel. Embree takes only one
    double near, far; // around the model from wherever the camera goes
} PeerDef;

typedef struct {
    const char *name;
    void *(*create)(const PeerDef *def); // `def` outlives the result
    // Returns when the frame is complete in the peer's own memory. The camera is in the meshes' coordinates.
    void (*draw)(void *peer, const Camera *camera);
    // Called once, after the first frame. Gives it as a Picture would hold it.
    void (*read)(void *peer, Pixel *pixels, float *depth);
} Peer;

extern const Peer llvmpipe_peer, embree_peer;
