#include "geometry/detail/merge_splats.h"

#include "base/pool_try.h"

#include <math.h>

enum { WINDOW = 32 }; // neighbours among which groups are formed

// In proportion to what it covers from a typical side, once it has been dilated.
static double footprint(const Gaussian *gaussian, double dilation) {
    const double(*c)[3] = gaussian->covariance;
    double x = c[0][0] + dilation, y = c[1][1] + dilation, z = c[2][2] + dilation;
    return sqrt(
        fmax(x * y + y * z + z * x - c[1][0] * c[1][0] - c[2][0] * c[2][0] - c[2][1] * c[2][1], 1e-70));
}

// Each counts for as much light as it stops, and the result stops as much as they do together.
static Gaussian merge(const Gaussian *parts, int count, int harmonics, double dilation) {
    const double most_opacity = 2;
    double weights[WINDOW], total = 0, centre[3] = {0};
    for (int i = 0; i < count; i++) total += weights[i] = parts[i].opacity * footprint(&parts[i], dilation);
    for (int i = 0; i < count; i++)
        for (int axis = 0; axis < 3; axis++) centre[axis] += weights[i] / total * parts[i].centre[axis];
    Gaussian merged = {.centre = {(float)centre[0], (float)centre[1], (float)centre[2]}};
    for (int i = 0; i < count; i++) {
        const Gaussian *part = &parts[i];
        double share = weights[i] / total;
        for (int row = 0; row < 3; row++)
            for (int column = 0; column <= row; column++)
                merged.covariance[row][column] +=
                    share * (part->covariance[row][column] +
                             (part->centre[row] - centre[row]) * (part->centre[column] - centre[column]));
        for (int k = 0; k < 3 * harmonics; k++)
            merged.harmonics[k / 3][k % 3] += (float)share * part->harmonics[k / 3][k % 3];
    }
    merged.opacity = (float)fmin(total / footprint(&merged, dilation), most_opacity);
    return merged;
}

// The root mean square of the distances from each splat to the middle of its four.
static double spread(const Splats *splats, int level, size_t first, size_t end) {
    double sum = 0;
    for (size_t i = first; i < end; i += SPLAT_FAN) {
        const float *rows = (const void *)splat_rows(splats, level, i / SPLAT_BLOCK);
        size_t count = end - i < SPLAT_FAN ? end - i : SPLAT_FAN;
        for (size_t axis = 0; axis < 3; axis++) {
            const float *values = rows + axis * SPLAT_BLOCK + i % SPLAT_BLOCK;
            double mean = 0;
            for (size_t k = 0; k < count; k++) mean += values[k] / (double)count;
            for (size_t k = 0; k < count; k++) sum += (values[k] - mean) * (values[k] - mean);
        }
    }
    return sqrt(sum / (double)(end - first));
}

// Which of some neighbours belong together.
typedef struct {
    float place[6], weight; // the centre, and the colour in the same unit
    uint32_t members;       // none once it has joined another
} Group;

static float cost_of_joining(const Group *a, const Group *b) {
    float squared = 0;
    for (int i = 0; i < 6; i++) squared += (a->place[i] - b->place[i]) * (a->place[i] - b->place[i]);
    return fminf(squared * a->weight * b->weight / (a->weight + b->weight), 1e38F);
}

// Ward's method: join the two groups whose joining adds least to the weighted variance, until few enough are
// left.
static void form_groups(Group *groups, int count) {
    float costs[WINDOW][WINDOW];
    for (int a = 0; a < count; a++)
        for (int b = 0; b < a; b++) costs[a][b] = cost_of_joining(&groups[a], &groups[b]);
    for (int left = count; left > (count + SPLAT_FAN - 1) / SPLAT_FAN; left--) {
        int first = 0, second = 0;
        float least = INFINITY;
        for (int a = 0; a < count; a++)
            for (int b = 0; groups[a].members && b < a; b++)
                if (costs[a][b] < least) least = costs[a][b], first = b, second = a;
        Group *kept = &groups[first], *gone = &groups[second];
        kept->weight += gone->weight;
        for (int i = 0; i < 6; i++)
            kept->place[i] += (gone->place[i] - kept->place[i]) * gone->weight / kept->weight;
        kept->members |= gone->members;
        gone->members = 0;
        for (int i = 0; i < count; i++) {
            costs[int_max(i, first)][int_min(i, first)] =
                groups[i].members ? cost_of_joining(kept, &groups[i]) : INFINITY;
            costs[int_max(i, second)][int_min(i, second)] = INFINITY;
        }
    }
}

// Returns how many it has merged them into.
static int merge_window(const Splats *splats, int level, size_t first, int count, double shift,
                        Gaussian *merged) {
    // A block is drawn until the next takes over, so a pixel is from one to two times the least that it can
    // be.
    double pixel = 1.4 * shift / SPLAT_TOLERANCE, dilation = SPLAT_DILATION * pixel * pixel;
    const float shifts_per_colour = 12; // black and white are as unlike as splats so far apart
    Gaussian all[WINDOW], parts[WINDOW];
    Group groups[WINDOW];
    for (int i = 0; i < count; i++) {
        all[i] = splats_unpack(splats, level, first + (size_t)i);
        groups[i] =
            (Group){.weight = (float)clamp(
                        all[i].opacity * footprint(&all[i], dilation) / (shift * shift + 1e-60), 1e-9, 1e9),
                    .members = 1U << i};
        for (int k = 0; k < 3; k++) {
            groups[i].place[k] = all[i].centre[k];
            groups[i].place[3 + k] =
                all[i].harmonics[0][k] * HARMONIC_ZERO * shifts_per_colour * (float)shift;
        }
    }
    form_groups(groups, count);
    int made = 0;
    for (int i = 0; i < count; i++) {
        int taken = 0;
        for (uint32_t rest = groups[i].members; rest; rest &= rest - 1)
            parts[taken++] = all[__builtin_ctz(rest)];
        if (taken > 0) merged[made++] = merge(parts, taken, splat_harmonics(splats->degree), dilation);
    }
    return made;
}

static bool merge_block(void *context, size_t index, int worker, Error *error) {
    (void)worker, (void)error;
    Splats *splats = context;
    int below = splats->level_count - 1, count = 0;
    const SplatLevel *fine = &splats->levels[below];
    size_t first = index * SPLAT_FAN * SPLAT_BLOCK, end = first + (size_t)SPLAT_FAN * SPLAT_BLOCK;
    if (end > fine->count) end = fine->count;
    const SplatBlock *children = &fine->blocks[first / SPLAT_BLOCK],
                     *past = &fine->blocks[(end - 1) / SPLAT_BLOCK + 1];
    double inherited = 0;
    for (const SplatBlock *child = children; child < past; child++) inherited = fmax(inherited, child->error);
    double shift = hypot(spread(splats, below, first, end), inherited);
    Gaussian merged[SPLAT_BLOCK];
    for (size_t i = first; i < end; i += WINDOW)
        count += merge_window(splats, below, i, int_min(WINDOW, (int)(end - i)), shift, merged + count);
    splats_pack_block(splats, below + 1, index, merged, count);
    SplatBlock *block = &splats->levels[below + 1].blocks[index];
    block->error = (float)shift;
    for (const SplatBlock *child = children; child < past; child++)
        block->radius =
            fmaxf(block->radius, child->radius + (float)vec3_distance(vec3_from_floats(child->middle),
                                                                      vec3_from_floats(block->middle)));
    return true;
}

bool splats_merge_levels(Splats *splats, Pool *pool, const Progress *progress, Error *error) {
    for (; splats->level_count < SPLAT_MAX_LEVELS; splats->level_count++) {
        const SplatLevel *fine = &splats->levels[splats->level_count - 1];
        if (fine->block_count <= 1) break;
        if (!splats_allocate_level(splats, (fine->count + SPLAT_FAN - 1) / SPLAT_FAN))
            return error_out_of_memory(error);
        if (!pool_try(pool, fine[1].block_count, merge_block, splats, progress, error)) return false;
    }
    return true;
}
