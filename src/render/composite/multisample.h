// From the nine samples of each pixel to one colour. Most pixels show one triangle, and are shaded at their
// centres as if there were no anti-aliasing. Each further triangle in a pixel becomes a fragment, which is
// shaded once and weighs as much as the samples that show it.
#pragma once

#include "render/composite/compositor.h"
#include "render/simd/simd.h"
#include "render/tile/fragments.h"

void KERNEL(multisample_group)(SampleGroups *groups, const Tile *tile, Fragments *fragments);

typedef struct {
    const SampleGroups *groups;
    const Fragments *fragments;
    const Pixel *fragment_colours;
    bool blended; // the compositor holds the sums and the transmittance of what lies in front
} ShadedSamples;

// `colours` are those of the centres, and the background's where they show nothing.
void KERNEL(multisample_resolve)(Compositor *compositor, const Tile *tile, const ShadedSamples *samples,
                                 Pixel *colours);
