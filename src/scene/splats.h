// Gaussian splats (Kerbl, Kopanas, Leimkühler and Drettakis, 2023), packed in blocks of neighbours.
//
// Level 0 is the file's. Each further level has a quarter as many, and its block b stands for blocks 4 b to
// and so block b for blocks 4 b to 4 b + 3: the tree needs no pointers.
#pragma once

#include "base/pool.h"
#include "base/progress.h"
#include "base/vec.h"

#include <stdatomic.h>

enum {
    SPLAT_MAX_DEGREE = 3,
    SPLAT_MAX_HARMONICS = 16,
    SPLAT_BLOCK = 128,
    SPLAT_FAN = 4,
    SPLAT_MAX_LEVELS = 12
};
#define SPLAT_MAX_COUNT ((size_t)1 << 28)
#define HARMONIC_ZERO 0.28209479F // the constant one, 1 / (2 sqrt(pi))
// In square pixels. Trainers add this to the variance of every splat in the picture, so viewers must too.
#define SPLAT_DILATION 0.3F
// A block is drawn for its children when their distance from it is within this many pixels.
#define SPLAT_TOLERANCE 2.4F

static inline int splat_harmonics(int degree) { return (degree + 1) * (degree + 1); }

typedef struct {
    float centre[3], opacity;                // which may exceed 1 if it is merged from others
    double covariance[3][3];                 // only the lower triangle is used
    float harmonics[SPLAT_MAX_HARMONICS][3]; // the colour is 0.5 plus their sum
} Gaussian;

// `turn` is a quaternion w x y z of any length, and `scale` the standard deviations along its axes.
void gaussian_set_shape(Gaussian *gaussian, const float turn[4], const float scale[3]);

// A block has one row of SPLAT_BLOCK words for each of these.
enum {
    SPLAT_X, // floats
    SPLAT_Y,
    SPLAT_Z,
    // The covariance is L times its transpose, for a lower triangle L. These are its six entries, row by row,
    // as signed 16-bit shares of the size.
    SPLAT_SHAPE,
    SPLAT_SIZE = SPLAT_SHAPE + 3, // the upper half of a float, over (2 - ln(opacity)) * SPLAT_FADE_UNIT
    SPLAT_COLOUR,                 // 10 bits each of red, green and blue, from the lowest
    SPLAT_HARMONICS,              // and on: a signed byte for each channel of each further harmonic
};
#define SPLAT_SHAPE_UNIT 32767.0F
#define SPLAT_FADE_UNIT 8192.0F

typedef struct {
    float middle[3], radius; // of a ball around all that it and its descendants can cover
    float error;             // how far its splats typically lie from those of level 0; 0 there
    float least_colour, colour_step, harmonic_step;
} SplatBlock;

typedef struct {
    size_t count, block_count; // the last block is filled up with clear splats
    SplatBlock *blocks;
    uint32_t *words;
} SplatLevel;

typedef struct Splats {
    atomic_size_t references;
    int degree, row_count;
    _Atomic int level_count; // grows, perhaps while the lower ones are drawn
    SplatLevel levels[SPLAT_MAX_LEVELS];
} Splats;

static inline uint32_t *splat_rows(const Splats *splats, int level, size_t block) {
    return splats->levels[level].words + block * (size_t)splats->row_count * SPLAT_BLOCK;
}

// One that cannot be drawn, as it is not finite, becomes clear. `count` is at least 1.
void splats_pack_block(Splats *splats, int level, size_t block, Gaussian *gaussians, int count);
Gaussian splats_unpack(const Splats *splats, int level, size_t index);

// NULL when out of memory. It has no levels yet.
Splats *splats_create(int degree);
// Makes room for the next level, which counts once the caller has packed it and raised level_count.
bool splats_allocate_level(Splats *splats, size_t count);
// Both accept NULL.
Splats *splats_retain(Splats *splats);
void splats_release(Splats *splats);
