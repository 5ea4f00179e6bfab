// The lights of the automatic and the physical shading. They travel with the camera, so that a model is well
// lit from every side. These are unit vectors of view space, towards each light.
#pragma once

static const float studio_key[3] = {-0.5F, -0.52F, -0.6925F}; // high on the left; it casts the shadows
static const float studio_fill[3] = {0.8F, -0.06F, -0.597F};  // on the right, at eye level
static const float studio_rim[3] = {0.42F, -0.6F, 0.6809F};   // from behind, to lift outlines

// Halfway between the key light and a distant eye.
static const float studio_highlight[3] = {-0.2718F, -0.2826F, -0.9199F};
