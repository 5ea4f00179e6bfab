// A picture's memory, kept from frame to frame, and what was drawn into it.
#pragma once

#include "viewport/viewport.h"

typedef struct {
    Picture picture;
    float *depth; // room for it, whether or not the picture has any
    size_t pixel_capacity, depth_capacity;
    FrameRequest request;
    uint32_t revision; // of the snapshot
    FrameStats stats;
} Framebuffer;

// Draws what `framebuffer->request` asks for.
bool framebuffer_draw(Framebuffer *framebuffer, Viewport *viewport, const Snapshot *snapshot, bool with_depth,
                      Progress *progress, Error *error);
void framebuffer_release(Framebuffer *framebuffer);

// Fills the target. One of another size gets the picture scaled to its height, as the view angle would have
// it, between margins of the background.
void framebuffer_copy(const Framebuffer *framebuffer, const Picture *target);
// Mixes a share, from 0 to 1, into a target of the same size.
void framebuffer_blend(const Framebuffer *framebuffer, double share, const Picture *target);

static inline bool framebuffer_fits(const Framebuffer *framebuffer, int width, int height) {
    return framebuffer->picture.width == width && framebuffer->picture.height == height;
}

// Whether it shows nothing but the background.
bool framebuffer_is_blank(const Framebuffer *framebuffer);

// The depth of what a place in the picture shows; infinite if nothing, or if it has no depths.
double framebuffer_depth_at(const Framebuffer *framebuffer, double x, double y);
// Of the nearest thing that fills a fair part of the picture's middle, likewise.
double framebuffer_clearance(const Framebuffer *framebuffer);
