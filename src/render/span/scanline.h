// One row of a span buffer: the parts of surfaces that are visible so far, side by side without gaps.
#pragma once

#include "render/frame/view.h"

#include <stdint.h>

enum { SCANLINE_PIXELS = 128 };

// Nearness is linear along a span. It is kept as its value at the original left end and its slope towards
// the right end, so that trimming a span changes no pixel's depth by even a rounding.
typedef struct {
    float nearness, slope;
    int32_t origin; // where it has `nearness`
    int32_t id;     // as in a tile
} Span;

__extension__ typedef unsigned __int128 ScanlineBits;

// A span lies in the element of its first pixel and reaches to the start of the next. The bits find the span
// under any pixel at once, so the cost of an insertion depends only on the spans that it overlaps.
typedef struct {
    ScanlineBits starts;
    Span spans[SCANLINE_PIXELS];
} Scanline;

// For the pixels left <= x < right, whose first and last have these nearnesses.
static inline Span span_between(int left, int right, float first, float last, int32_t id) {
    return (Span){first, right - left > 1 ? (last - first) / (float)(right - left - 1) : 0, left, id};
}

static inline float span_nearness(const Span *span, int x) {
    return span->nearness + span->slope * (float)(x - span->origin);
}

// Leaves one span, infinitely far away, whose id is 0.
static inline void scanline_clear(Scanline *line) {
    line->starts = 1;
    line->spans[0] = (Span){.nearness = NEARNESS_NONE};
}

// The first pixel of the span under x.
static inline int scanline_start(const Scanline *line, int x) {
    ScanlineBits before = line->starts << (SCANLINE_PIXELS - 1 - x);
    uint64_t high = (uint64_t)(before >> 64);
    return x - (high ? __builtin_clzll(high) : 64 + __builtin_clzll((uint64_t)before));
}

// The pixel after the span under x.
static inline int scanline_end(const Scanline *line, int x) {
    ScanlineBits after = (line->starts >> 1 | (ScanlineBits)1 << (SCANLINE_PIXELS - 1)) >> x;
    uint64_t low = (uint64_t)after;
    return x + 1 + (low ? __builtin_ctzll(low) : 64 + __builtin_ctzll((uint64_t)(after >> 64)));
}

// Settles the pixels where two spans are within `margin` of each other.
typedef struct {
    float margin;
    bool (*wins)(const void *context, int x, const Span *span, const Span *old);
    const void *context;
} Referee;

// Keeps the parts of the span, among the pixels left <= x < right, that are nearer than what the line holds.
void scanline_insert(Scanline *line, const Span *span, int left, int right, const Referee *referee);
