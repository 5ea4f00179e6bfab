// From a mesh's values to colours. A value becomes a position on the ramp at each vertex, the position is
// interpolated like any other attribute, and only then does a pixel look up its colour. Interpolating the
// colours instead would skip the ramp's middle between a low vertex and a high one.
#pragma once

#include "render/tile/pixels.h"

// In steps of the ramp. Doubles subtract the range's start, so a GPS time or a northing keeps its digits.
INLINE float ramp_position(const Colouring *colouring, double value) {
    if (isnan(value)) return NAN;
    if (ramp_is_categorical(colouring->ramp)) return (float)ramp_step_of_label(value) + 0.5F;
    double width = colouring->high - colouring->low;
    // An infinite corner would make the whole triangle NaN.
    return width != 0 ? (float)clamp((value - colouring->low) * (RAMP_STEPS / width), -1e9, 1e9) : 0;
}

// `element` is a vertex of the cluster, or a primitive if the draw shows a field of cells.
INLINE Floats ramp_positions(const Draw *draw, const Cluster *cluster, Ints element) {
    const Colouring *colouring = draw->colouring;
    if (draw->placement) {
        const double *row = draw->placement->m[colouring->component];
        double width = colouring->high - colouring->low, steps = width != 0 ? RAMP_STEPS / width : 0;
        Floats positions = floats_of((float)((row[3] - colouring->low) * steps));
        for (int axis = 0; axis < 3; axis++)
            positions += floats_gather(cluster_column(cluster, axis), element) *
                         (float)(row[axis] * steps / (axis == 2 ? draw->exaggeration : 1));
        return positions;
    }
    if (!draw->field) {
        double width = colouring->high - colouring->low;
        return (floats_gather(cluster_column(cluster, colouring->component), element) -
                (float)(colouring->low - colouring->origin)) *
               (width != 0 ? (float)(RAMP_STEPS / width) : 0);
    }
    float positions[LANES];
    for (int lane = 0; lane < LANES; lane++)
        positions[lane] =
            ramp_position(colouring, cluster_field_value(cluster, &draw->mesh->layout, draw->field,
                                                         ints_lane(&element, lane), colouring->component));
    return floats_load(positions);
}

// At the first `count` corners of a primitive in each lane, whose words are as a cluster holds them.
INLINE void ramp_positions_at_corners(const Draw *draw, const Cluster *cluster, Ints index, Ints words,
                                      int count, Floats positions[3]) {
    bool on_cells = draw->field && draw->field->domain == FIELD_ON_CELLS;
    // No label lies between two others, so a primitive takes its first corner's.
    bool constant = on_cells || (draw->field && draw->field->categorical);
    positions[0] = ramp_positions(draw, cluster, on_cells ? index : ints_byte(words, 0));
    for (int i = 1; i < count; i++)
        positions[i] = constant ? positions[0] : ramp_positions(draw, cluster, ints_byte(words, i));
}

// What a queue with NEEDS_RAMP holds in place of a colour until it is flushed. The position is a quotient.
INLINE void ramp_defer(Colours *colours, Floats dividend, Floats divisor) {
    colours->r = dividend;
    colours->g = divisor;
}
