// The samples of a page of terrain: their figures, and their packed form.
#include "geometry/pages/height_page.h"

#include "base/float4.h"

#include <math.h>
#include <string.h>

enum { SAMPLE_COUNT = PAGE_SAMPLES * PAGE_SAMPLES };

static int holes_among(const HeightPatch *patch, int x, int y) {
    const float *upper = patch->samples[y] + x, *lower = upper + PAGE_SAMPLES;
    return !isfinite(upper[0]) + !isfinite(upper[1]) + !isfinite(lower[0]) + !isfinite(lower[1]);
}

// An edge along the grid belongs to a triangle on each side that has no more than one hole. With just one,
// the diagonal is an edge of the surface too.
static void count_around_holes(const HeightPatch *patch, PatchFigures *figures) {
    for (int y = 1; y <= PAGE_CELLS; y++)
        for (int x = 1; x <= PAGE_CELLS; x++) {
            int holes = holes_among(patch, x, y);
            if (holes > 1) continue;
            figures->triangle_count += (uint32_t)(2 - holes);
            const float *upper = patch->samples[y] + x, *lower = upper + PAGE_SAMPLES;
            figures->boundary_edges +=
                (uint32_t)(holes + (isfinite(upper[0] + upper[1]) && holes_among(patch, x, y - 1) > 1) +
                           (isfinite(lower[0] + lower[1]) && holes_among(patch, x, y + 1) > 1) +
                           (isfinite(upper[0] + lower[0]) && holes_among(patch, x - 1, y) > 1) +
                           (isfinite(upper[1] + lower[1]) && holes_among(patch, x + 1, y) > 1));
        }
}

// The next level keeps the odd rows and columns of the samples. NaN never wins a comparison here.
static float find_loss(const HeightPatch *patch) {
    float loss = 0;
    for (int y = 1; y <= PAGE_CELLS; y += 2)
        for (int x = 1; x <= PAGE_CELLS; x += 2) {
            const float *top = patch->samples[y] + x, *middle = top + PAGE_SAMPLES,
                        *bottom = middle + PAGE_SAMPLES;
            bool is_odd = fabsf(top[2] - bottom[0]) < fabsf(top[0] - bottom[2]);
            float along = fabsf(2 * top[1] - top[0] - top[2]),
                  down = fabsf(2 * middle[0] - top[0] - bottom[0]);
            float centre = fabsf(2 * middle[1] - (is_odd ? top[2] + bottom[0] : top[0] + bottom[2]));
            loss = float_max(float_max(along, float_max(down, float_max(centre, 0))), loss);
        }
    return loss / 2;
}

PatchFigures height_patch_measure(const HeightPatch *patch) {
    Box box = box_empty();
    for (int y = 1; y <= PAGE_CELLS + 1; y++) {
        for (int x = 1; x <= PAGE_CELLS; x += 4) box = box_include(box, float4_load(patch->samples[y] + x));
        box = box_include(box, float4_all(patch->samples[y][PAGE_CELLS + 1]));
    }
    PatchFigures figures = {INFINITY, -INFINITY, find_loss(patch), 0, 0};
    for (int lane = 0; lane < 4; lane++) {
        figures.low = float_min(box.min[lane], figures.low);
        figures.high = float_max(box.max[lane], figures.high);
    }
    int has_holes = 0;
    for (int y = 0; y < PAGE_SAMPLES; y++)
        for (int x = 0; x < PAGE_SAMPLES; x++) has_holes |= isnan(patch->samples[y][x]);
    if (has_holes)
        count_around_holes(patch, &figures);
    else
        figures.triangle_count = 2 * PAGE_CELLS * PAGE_CELLS;
    return figures;
}

#define NARROW(type)                       \
    for (int i = 0; i < SAMPLE_COUNT; i++) \
    memcpy(to + i * sizeof(type), &(type){(type)(isnan(samples[i]) ? 0 : wholes[i] - hole)}, sizeof(type))

// Whole heights are packed in a byte or two, as their rise above the one below the least, which stands for a
// hole. Others stay floats. The size tells which it is.
size_t height_patch_pack(const HeightPatch *patch, uint8_t bytes[PACKED_PATCH_BYTES]) {
    const float *samples = (const float *)patch, widest = 1 << 24;
    int32_t wholes[SAMPLE_COUNT], least = INT32_MAX, greatest = INT32_MIN;
    int has_fractions = 0;
    for (int i = 0; i < SAMPLE_COUNT; i++) {
        wholes[i] = (int32_t)float_max(float_min(samples[i], widest), -widest);
        has_fractions |= ((float)wholes[i] != samples[i]) & !isnan(samples[i]);
        least = int_min(least, wholes[i]);
        greatest = int_max(greatest, (int32_t)float_min(float_max(samples[i], -widest), widest));
    }
    int32_t hole = least - 1;
    size_t size = has_fractions || greatest - hole > UINT16_MAX ? sizeof(float)
                  : greatest - hole > UINT8_MAX                 ? 2
                                                                : 1;
    uint8_t *to = (uint8_t *)memcpy(bytes, &hole, sizeof hole) + sizeof hole;
    if (size == 1)
        NARROW(uint8_t);
    else if (size == 2)
        NARROW(uint16_t);
    else
        memcpy(to, patch, sizeof *patch);
    return sizeof hole + size * SAMPLE_COUNT;
}

bool height_patch_unpack(HeightPatch *patch, const uint8_t *bytes, size_t size) {
    size_t each = size / SAMPLE_COUNT;
    if (size % SAMPLE_COUNT != sizeof(int32_t) || (each != 1 && each != 2 && each != sizeof(float)))
        return false;
    int32_t hole = SCALAR_AT(int32_t, bytes);
    const uint8_t *from = bytes + sizeof hole;
    if (each == sizeof(float)) memcpy(patch, from, sizeof *patch);
    for (size_t i = 0; each != sizeof(float) && i < SAMPLE_COUNT; i++) {
        int32_t rise = each == 1 ? from[i] : SCALAR_AT(uint16_t, from + 2 * i);
        ((float *)patch)[i] = rise ? (float)(hole + rise) : NAN;
    }
    return true;
}
