#include "render/light/gather.h"

#include "render/light/light_map.h"
#include "render/light/probe.h"
#include "render/shade/studio.h"

// In heights of the picture, at the depth of the pixel: how far away things still block light. So the look
// does not depend on the model's size, and a roof does not put out the light in the room beneath it.
static const double ambient_reach = 0.3, key_reach = 0.9;
static const double key_radius = 0.11; // of the light, in radians

// A small model gets more rays for each pixel, until the frame has this many ambient ones.
enum { RAY_BUDGET = 1500000 };
enum { LEAST_ROUNDS = 2, MOST_ROUNDS = 12, LEAST_KEY_ROUNDS = 4, MOST_KEY_ROUNDS = 8, NARROW_ROUNDS = 8 };
enum { LONG_PERIOD = 8 };
// A task is a square of pixels. Each square of four periods a side decides whether it needs further rounds.
enum { TASK_SIDE = 4 * LONG_PERIOD, TASK_PIXELS = TASK_SIDE * TASK_SIDE };

typedef struct {
    float x, y, z;  // on the upper half of the unit sphere
    float strength; // the opacity that it takes to stop this ray
} Sample;

typedef enum { LIGHT_AMBIENT, LIGHT_KEY, LIGHT_COUNT } Light;

// Each pixel of a period has `rounds` samples, and together they cover the light evenly.
typedef struct {
    int period, rounds;
    Sample samples[KEY_PERIOD * KEY_PERIOD * MOST_ROUNDS];
} Pattern;

typedef struct {
    LightMap *map;
    const Frame *frame;
    Pattern patterns[LIGHT_COUNT];
    Pattern narrow; // for the ambient light of pixels that have few neighbours to pool it with
    Vec3 key[3];    // two axes across the key light, and the direction towards it
    bool any_translucent;
} Gather;

typedef struct {
    Vec3 point, normal;
    double lift, height; // the second is the picture's, here
    float losses[LIGHT_COUNT];
    bool lit, narrow;
} Receiver;

// Bayer's order: pixels with close numbers lie far apart.
static int cell_number(int x, int y, int period) {
    int number = 0;
    for (int bit = 1; bit < period; bit *= 2)
        number = 4 * number + ((x ^ y) & bit ? 2 : 0) + (y & bit ? 1 : 0);
    return number;
}

// A sunflower's spiral over the unit disc. Raised onto the sphere, it is as dense as the cosine.
static void lay_out(Pattern *pattern, int period, int rounds) {
    int cells = period * period;
    pattern->period = period;
    pattern->rounds = rounds;
    for (int cell = 0; cell < cells; cell++)
        for (int round = 0; round < rounds; round++) {
            int number = cell_number(cell % period, cell / period, period);
            int seed = (number + round) % rounds * cells + number;
            double area = (seed + 0.5) / (cells * rounds), angle = seed * PI * (3 - sqrt(5));
            pattern->samples[round * cells + cell] =
                (Sample){(float)(sqrt(area) * cos(angle)), (float)(sqrt(area) * sin(angle)),
                         (float)sqrt(1 - area), (float)fmod(0.5 + seed * sqrt(2), 1)};
        }
}

// Axes that turn smoothly with a unit vector (Duff and others, 2017), unless it points away from the eye.
static void axes_around(Vec3 n, Vec3 axes[3]) {
    double sign = n.z > 0.99 ? 1 : -1, a = -1 / (sign + n.z), b = n.x * n.y * a;
    axes[0] = (Vec3){1 + sign * n.x * n.x * a, sign * b, -sign * n.x};
    axes[1] = (Vec3){b, sign + n.y * n.y * a, -n.y};
    axes[2] = n;
}

static Vec3 along_axes(const Vec3 axes[3], double x, double y, double z) {
    return vec3_add_scaled(vec3_add_scaled(vec3_scale(axes[0], x), axes[1], y), axes[2], z);
}

static Vec3 normal_at(const LightMap *map, size_t at) {
    uint32_t packed = map->normals[at];
    Vec3 steps = {(int32_t)(packed << 22) >> 22, (int32_t)(packed << 12) >> 22, (int32_t)(packed << 2) >> 22};
    return vec3_scale(steps, 1.0 / 511);
}

// Whether the surface ends or turns within the map's margin on both sides, across or down.
static bool is_narrow(const LightMap *map, size_t at, Vec3 normal, double nearness_per_pixel) {
    for (int axis = 0; axis < 2; axis++) {
        int ends = 0;
        double rise = map->slopes[axis][at] * LIGHT_MARGIN;
        for (int sign = -1; sign <= 1; sign += 2) {
            size_t there = at + (size_t)sign * LIGHT_MARGIN * (axis ? map->pitch : 1);
            double gap = fabs(map->nearness[there] - map->nearness[at] - sign * rise);
            ends +=
                gap > 4 * nearness_per_pixel + fabs(rise) || vec3_dot(normal, normal_at(map, there)) < 0.8;
        }
        if (ends == 2) return true;
    }
    return false;
}

static Receiver receiver_at(const Gather *gather, int x, int y) {
    const LightMap *map = gather->map;
    const View *view = &gather->frame->view;
    size_t at = light_place(map, x, y);
    if (x >= view->width || y >= view->height || map->normals[at] == 0) return (Receiver){0};
    double depth = view_depth(view, map->nearness[at]);
    Ray ray = view_ray(view, x + 0.5, y + 0.5);
    Vec3 normal = vec3_normalize(normal_at(map, at));
    double nearness_per_pixel =
        (view->projection == PROJECTION_ORTHOGRAPHIC ? 1 : map->nearness[at]) / view->scale;
    return (Receiver){vec3_add_scaled(ray.origin, ray.direction, depth),
                      normal,
                      map->lifts[at],
                      view_pixel_size(view, depth) * view->height,
                      .lit = true,
                      .narrow = gather->patterns[LIGHT_AMBIENT].rounds < NARROW_ROUNDS &&
                                is_narrow(map, at, normal, nearness_per_pixel)};
}

static void send(const Gather *gather, Probe *probe, Light light, Receiver *receiver, const Sample *sample) {
    ProbeRay ray = {.strength = sample->strength, .loss = &receiver->losses[light]};
    double lift = receiver->lift;
    if (light == LIGHT_AMBIENT) {
        Vec3 axes[3];
        axes_around(receiver->normal, axes);
        ray.direction = along_axes(axes, sample->x, sample->y, sample->z);
        ray.reach = ambient_reach * receiver->height;
    } else {
        ray.direction = along_axes(gather->key, key_radius * sample->x, key_radius * sample->y, 1);
        ray.reach = key_reach * receiver->height;
        if (vec3_dot(ray.direction, receiver->normal) < 0) {
            // The sun lights a thin face from behind as well.
            if (gather->frame->def->look.shading != SHADING_SUN) {
                *ray.loss += 1;
                return;
            }
            lift = -lift;
        }
    }
    ray.origin = vec3_add_scaled(receiver->point, receiver->normal, lift);
    probe_send(probe, &ray);
}

// Pixels that share a sample go one after another, so that the rays of a packet are nearly parallel.
static void send_round(const Gather *gather, Probe *probe, Light light, Receiver *square, int round) {
    const Pattern *pattern = &gather->patterns[light];
    int period = pattern->period, cells = period * period;
    for (int cell = 0; cell < cells; cell++)
        for (int y = cell / period; y < 4 * period; y += period)
            for (int x = cell % period; x < 4 * period; x += period)
                if (square[y * TASK_SIDE + x].lit)
                    send(gather, probe, light, &square[y * TASK_SIDE + x],
                         &pattern->samples[round * cells + cell]);
    probe_flush(probe);
}

// Whether enough rays agree that all is lit, or all dark.
static bool is_plain(const Receiver *square, int side, Light light) {
    int count = 0;
    float sum = 0;
    for (int y = 0; y < side; y++)
        for (int x = 0; x < side; x++) {
            count += square[y * TASK_SIDE + x].lit;
            sum += square[y * TASK_SIDE + x].losses[light];
        }
    return count == 0 || (count >= side * side / 2 && (sum == 0 || sum == (float)count));
}

static void gather_square(const Gather *gather, Probe *probe, Light light, Receiver *square) {
    const Pattern *pattern = &gather->patterns[light];
    int side = 4 * pattern->period;
    send_round(gather, probe, light, square, 0);
    if (is_plain(square, side, light)) return;
    for (int round = 1; round < pattern->rounds && !progress_cancelled(gather->frame->def->progress); round++)
        send_round(gather, probe, light, square, round);
    for (int y = 0; y < side; y++)
        for (int x = 0; x < side; x++) square[y * TASK_SIDE + x].losses[light] /= (float)pattern->rounds;
}

static void gather_narrow(const Gather *gather, Probe *probe, Receiver *receivers) {
    enum { CELLS = KEY_PERIOD * KEY_PERIOD };
    for (int i = 0; i < TASK_PIXELS; i++) {
        if (!receivers[i].narrow) continue;
        int cell = i / TASK_SIDE % KEY_PERIOD * KEY_PERIOD + i % KEY_PERIOD;
        receivers[i].losses[LIGHT_AMBIENT] = 0;
        for (int round = 0; round < NARROW_ROUNDS; round++)
            send(gather, probe, LIGHT_AMBIENT, &receivers[i], &gather->narrow.samples[round * CELLS + cell]);
        probe_flush(probe);
        receivers[i].losses[LIGHT_AMBIENT] /= NARROW_ROUNDS;
    }
}

static int tasks_along(int pixels) { return (pixels + TASK_SIDE - 1) / TASK_SIDE; }

static void gather_task(void *context, size_t index, int worker) {
    (void)worker;
    const Gather *gather = context;
    const Frame *frame = gather->frame;
    if (progress_cancelled(frame->def->progress)) return;
    int columns = tasks_along(frame->view.width), left = (int)index % columns * TASK_SIDE,
        top = (int)index / columns * TASK_SIDE;
    Receiver receivers[TASK_PIXELS];
    for (int i = 0; i < TASK_PIXELS; i++)
        receivers[i] = receiver_at(gather, left + i % TASK_SIDE, top + i / TASK_SIDE);

    for (Light light = 0; light < LIGHT_COUNT; light++) {
        if (!(light == LIGHT_AMBIENT ? frame->def->ambient_occlusion : frame->def->shadows)) continue;
        Probe probe;
        probe_init(&probe, frame, gather->any_translucent, light == LIGHT_KEY);
        for (int side = 4 * gather->patterns[light].period, y = 0; y < TASK_SIDE; y += side)
            for (int x = 0; x < TASK_SIDE; x += side)
                gather_square(gather, &probe, light, receivers + y * TASK_SIDE + x);
        if (light == LIGHT_AMBIENT) gather_narrow(gather, &probe, receivers);
    }
    uint64_t key_losses = 0;
    for (int i = 0; i < TASK_PIXELS; i++) {
        if (!receivers[i].lit) continue;
        uint32_t losses =
            light_pack_losses(receivers[i].losses[LIGHT_AMBIENT], receivers[i].losses[LIGHT_KEY]);
        gather->map->losses[light_place(gather->map, left + i % TASK_SIDE, top + i / TASK_SIDE)] = losses;
        key_losses += losses >> 16;
    }
    gather->map->key_losses += key_losses;
}

int light_gather(LightMap *map, const Frame *frame, Pool *pool) {
    const View *view = &frame->view;
    const Snapshot *snapshot = frame->snapshot;
    Gather gather = {.map = map, .frame = frame};
    for (size_t i = 0; i < snapshot->material_count; i++)
        gather.any_translucent |= snapshot->materials[i].alpha_mode != ALPHA_OPAQUE;
    axes_around(vec3_from_floats(frame->def->look.shading == SHADING_SUN ? frame->sun : studio_key),
                gather.key);

    int rounds = (int)clamp(RAY_BUDGET / (double)(map->lit_pixels + 1), LEAST_ROUNDS, MOST_ROUNDS);
    // The long period has four times the cells, so it fits the pattern with up to a quarter of the rounds.
    lay_out(&gather.patterns[LIGHT_AMBIENT], rounds <= MOST_ROUNDS / 4 ? LONG_PERIOD : KEY_PERIOD, rounds);
    lay_out(&gather.patterns[LIGHT_KEY], KEY_PERIOD, (int)clamp(rounds, LEAST_KEY_ROUNDS, MOST_KEY_ROUNDS));
    lay_out(&gather.narrow, KEY_PERIOD, NARROW_ROUNDS);
    pool_run(pool, (size_t)tasks_along(view->width) * tasks_along(view->height), gather_task, &gather);
    return gather.patterns[LIGHT_AMBIENT].period;
}
