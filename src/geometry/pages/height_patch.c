// The samples of a page of terrain: their figures, and their packed form.
#include "geometry/pages/height_page.h"

#include "geometry/common/float4.h"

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

// Whole heights are packed as integers, with the one below the least for a hole. Others keep their bits.
size_t height_patch_pack(const HeightPatch *patch, uint8_t bytes[PACKED_PATCH_BYTES]) {
    const float *samples = (const float *)patch, widest = 1 << 24;
    int32_t wholes[SAMPLE_COUNT], least = INT32_MAX;
    int has_fractions = 0;
    for (int i = 0; i < SAMPLE_COUNT; i++) {
        wholes[i] = (int32_t)float_max(float_min(samples[i], widest), -widest);
        has_fractions |= ((float)wholes[i] != samples[i]) & !isnan(samples[i]);
        least = int_min(least, wholes[i]);
    }
    int32_t hole = has_fractions ? INT32_MAX : least - 1;
    int64_t values[SAMPLE_COUNT];
    for (int i = 0; i < SAMPLE_COUNT; i++)
        values[i] = has_fractions ? SCALAR_AT(int32_t, samples + i) : isnan(samples[i]) ? hole : wholes[i];
    memcpy(bytes, &hole, sizeof hole);
    return (size_t)(bits_pack(bytes + sizeof hole, values, SAMPLE_COUNT) - bytes);
}

bool height_patch_unpack(HeightPatch *patch, const uint8_t *bytes, size_t size) {
    int64_t values[SAMPLE_COUNT];
    if (size < sizeof(int32_t) || !bits_unpack(bytes + sizeof(int32_t), bytes + size, values, SAMPLE_COUNT))
        return false;
    int32_t hole = SCALAR_AT(int32_t, bytes);
    float *samples = (float *)patch;
    for (int i = 0; i < SAMPLE_COUNT; i++) {
        int32_t value = (int32_t)values[i];
        samples[i] = hole == INT32_MAX ? SCALAR_AT(float, &value) : value == hole ? NAN : (float)value;
    }
    return true;
}
