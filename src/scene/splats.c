#include "scene/splats.h"

#include "base/memory.h"

#include <math.h>
#include <string.h>

// Beyond this many standard deviations even the most opaque splat is fainter than 1/255.
static const double furthest_reach = 3.9;
static const float largest_value = 1e15F, brightest = 64;

void gaussian_set_shape(Gaussian *gaussian, const float turn[4], const float scale[3]) {
    double w = turn[0], x = turn[1], y = turn[2], z = turn[3], norm = w * w + x * x + y * y + z * z;
    double k = norm > 0 ? 2 / norm : 0;
    const double axes[3][3] = {{1 - k * (y * y + z * z), k * (x * y + w * z), k * (x * z - w * y)},
                               {k * (x * y - w * z), 1 - k * (x * x + z * z), k * (y * z + w * x)},
                               {k * (x * z + w * y), k * (y * z - w * x), 1 - k * (x * x + y * y)}};
    for (int row = 0; row < 3; row++)
        for (int column = 0; column <= row; column++) {
            double sum = 0;
            for (int i = 0; i < 3; i++) sum += axes[i][row] * axes[i][column] * scale[i] * scale[i];
            gaussian->covariance[row][column] = sum;
        }
}

static double trace(const Gaussian *g) {
    return g->covariance[0][0] + g->covariance[1][1] + g->covariance[2][2];
}

// Cholesky's factor. A flat splat has a pivot of zero, and then nothing below it.
static void factor(const Gaussian *gaussian, double entries[6]) {
    double lower[3][3] = {{0}}, least = 1e-7 * sqrt(trace(gaussian));
    for (int row = 0; row < 3; row++)
        for (int column = 0; column <= row; column++) {
            double rest = gaussian->covariance[row][column], pivot = lower[column][column];
            for (int i = 0; i < column; i++) rest -= lower[row][i] * lower[column][i];
            *entries++ = lower[row][column] = row == column   ? sqrt(fmax(rest, 0))
                                              : pivot > least ? rest / pivot
                                                              : 0;
        }
}

static float size_of(uint32_t word) {
    float size;
    memcpy(&size, &(uint32_t){word & 0xFFFF0000}, sizeof size);
    return size;
}

// `words` is the splat's in the first row.
static void pack(const Gaussian *gaussian, const SplatBlock *block, int harmonics, uint32_t *words) {
    for (size_t axis = 0; axis < 3; axis++)
        memcpy(words + axis * SPLAT_BLOCK, &gaussian->centre[axis], sizeof(float));
    double entries[6];
    factor(gaussian, entries);
    float size = 1e-18F;
    for (int i = 0; i < 6; i++) size = fmaxf(size, (float)fabs(entries[i]));
    uint32_t bits;
    memcpy(&bits, &size, sizeof bits);
    bits = (bits | 0xFFFF) + 1;
    for (int i = 0; i < 6; i++)
        words[(SPLAT_SHAPE + i / 2) * SPLAT_BLOCK] |=
            (uint32_t)(uint16_t)lrint(entries[i] / size_of(bits) * SPLAT_SHAPE_UNIT) << i % 2 * 16;
    words[SPLAT_SIZE * SPLAT_BLOCK] =
        bits | (uint32_t)lrint(clamp((2 - logf(gaussian->opacity)) * SPLAT_FADE_UNIT, 0, 0xFFFF));
    for (int i = 0; i < 3; i++)
        words[SPLAT_COLOUR * SPLAT_BLOCK] |=
            (uint32_t)lrint(clamp((0.5F + HARMONIC_ZERO * gaussian->harmonics[0][i] - block->least_colour) /
                                      block->colour_step,
                                  0, 1023))
            << 10 * i;
    for (int i = 0; i < 3 * (harmonics - 1); i++)
        words[(SPLAT_HARMONICS + i / 4) * SPLAT_BLOCK] |=
            (uint32_t)(uint8_t)lrintf(gaussian->harmonics[1 + i / 3][i % 3] / block->harmonic_step)
            << i % 4 * 8;
}

static void make_sound(Gaussian *gaussian, int harmonics) {
    bool is_sound = gaussian->opacity > 0 && trace(gaussian) < largest_value;
    for (int axis = 0; axis < 3; axis++) is_sound &= fabsf(gaussian->centre[axis]) < largest_value;
    if (!is_sound) memset(gaussian, 0, sizeof *gaussian);
    for (int i = 0; i < 3 * harmonics; i++) {
        float *weight = &gaussian->harmonics[i / 3][i % 3];
        if (!(fabsf(*weight) <= brightest)) *weight = isnan(*weight) ? 0 : copysignf(brightest, *weight);
    }
}

void splats_pack_block(Splats *splats, int level, size_t block, Gaussian *gaussians, int count) {
    int harmonics = splat_harmonics(splats->degree);
    Bounds box = bounds_empty();
    float least = brightest, most = -brightest, strongest = 1e-6F;
    for (Gaussian *g = gaussians; g < gaussians + count; g++) {
        make_sound(g, harmonics);
        box = bounds_include(box, vec3_from_floats(g->centre));
        for (int i = 0; i < 3; i++)
            least = fminf(least, g->harmonics[0][i]), most = fmaxf(most, g->harmonics[0][i]);
        for (int i = 3; i < 3 * harmonics; i++)
            if (fabsf(g->harmonics[i / 3][i % 3]) > strongest) strongest = fabsf(g->harmonics[i / 3][i % 3]);
    }
    SplatBlock *own = &splats->levels[level].blocks[block];
    *own = (SplatBlock){.least_colour = 0.5F + HARMONIC_ZERO * least,
                        .colour_step = HARMONIC_ZERO * (most - least + 1e-4F) / 1023,
                        .harmonic_step = strongest / 127};
    vec3_to_floats(bounds_centre(box), own->middle);
    uint32_t *words = memset(splat_rows(splats, level, block), 0,
                             sizeof(uint32_t[SPLAT_BLOCK]) * (size_t)splats->row_count);
    for (int i = 0; i < count; i++) {
        pack(&gaussians[i], own, harmonics, words + i);
        own->radius = fmaxf(own->radius,
                            (float)(vec3_distance(vec3_from_floats(gaussians[i].centre), bounds_centre(box)) +
                                    furthest_reach * sqrt(trace(&gaussians[i]))));
    }
    for (int i = count; i < SPLAT_BLOCK; i++) words[SPLAT_SIZE * SPLAT_BLOCK + i] = 0xFFFF;
}

Gaussian splats_unpack(const Splats *splats, int level, size_t index) {
    const SplatBlock *block = &splats->levels[level].blocks[index / SPLAT_BLOCK];
    const uint32_t *words = splat_rows(splats, level, index / SPLAT_BLOCK) + index % SPLAT_BLOCK;
    uint32_t size = words[SPLAT_SIZE * SPLAT_BLOCK];
    Gaussian gaussian = {.opacity = expf(2 - (float)(size & 0xFFFF) / SPLAT_FADE_UNIT)};
    double lower[3][3] = {{0}};
    for (int row = 0, i = 0; row < 3; row++) {
        memcpy(&gaussian.centre[row], &words[row * SPLAT_BLOCK], sizeof(float));
        for (int column = 0; column <= row; column++, i++) {
            lower[row][column] = (float)(int16_t)(words[(SPLAT_SHAPE + i / 2) * SPLAT_BLOCK] >> i % 2 * 16) *
                                 size_of(size) / SPLAT_SHAPE_UNIT;
            for (int k = 0; k <= column; k++)
                gaussian.covariance[row][column] += lower[row][k] * lower[column][k];
        }
        float colour = block->least_colour +
                       block->colour_step * (float)(words[SPLAT_COLOUR * SPLAT_BLOCK] >> 10 * row & 1023);
        gaussian.harmonics[0][row] = (colour - 0.5F) / HARMONIC_ZERO;
    }
    for (int i = 0; i < 3 * (splat_harmonics(splats->degree) - 1); i++)
        gaussian.harmonics[1 + i / 3][i % 3] =
            block->harmonic_step *
            (float)(int8_t)(words[(SPLAT_HARMONICS + i / 4) * SPLAT_BLOCK] >> i % 4 * 8);
    return gaussian;
}

Splats *splats_create(int degree) {
    Splats *splats = memory_zeroed(1, sizeof *splats);
    if (!splats) return NULL;
    splats->references = 1;
    splats->degree = degree;
    splats->row_count = SPLAT_HARMONICS + 3 * splat_harmonics(degree) / 4;
    return splats;
}

bool splats_allocate_level(Splats *splats, size_t count) {
    SplatLevel *level = &splats->levels[splats->level_count];
    free(level->blocks); // of a build that was cancelled
    free(level->words);
    level->count = count;
    level->block_count = (count + SPLAT_BLOCK - 1) / SPLAT_BLOCK;
    level->blocks = memory_array(level->block_count, sizeof *level->blocks);
    level->words =
        memory_aligned(level->block_count * (size_t)splats->row_count, sizeof(uint32_t[SPLAT_BLOCK]));
    return level->blocks && level->words;
}

Splats *splats_retain(Splats *splats) {
    if (splats) splats->references++;
    return splats;
}

void splats_release(Splats *splats) {
    if (!splats || --splats->references > 0) return;
    for (int i = 0; i < SPLAT_MAX_LEVELS; i++) {
        free(splats->levels[i].blocks);
        free(splats->levels[i].words);
    }
    free(splats);
}
