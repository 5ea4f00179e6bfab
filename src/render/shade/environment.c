// The prefiltered environment of Karis, "Real Shading in Unreal Engine 4" (2013): the panorama is blurred
// once for each roughness, as if the eye looked along the normal. Shading then takes two lookups and no sum.
#include "render/shade/environment.h"

// The sky goes through the kernels' own curves, a lane at a time.
#define KERNEL_SIMD scalar
#define KERNEL_HEADER "render/simd/scalar.h"

#include "base/memory.h"
#include "render/shade/tone.h"
#include "render/simd/colours.h"
#include "scene/texture_fill.h"

enum { WIDEST_BLURRED = 128 };

// Light in three planes.
typedef struct {
    float *planes;
    int width, height;
} Panorama;

static float *row_of(const Panorama *panorama, int channel, int y) {
    return panorama->planes + (size_t)(channel * panorama->height + y) * (size_t)panorama->width;
}

static Panorama allocate(int width) {
    return (Panorama){memory_zeroed((size_t)width * (size_t)width / 2, sizeof(float[3])), width, width / 2};
}

// From straight up.
static double polar_angle(int y, int height) { return PI * (y + 0.5) / height; }

static Vec3 direction_of(int x, int y, int width, int height) {
    double polar = polar_angle(y, height), longitude = 2 * PI * ((x + 0.5) / width - 0.5);
    return (Vec3){sin(polar) * sin(longitude), -cos(polar), sin(polar) * cos(longitude)};
}

// The light of one pixel of the source.
typedef Vectors LightAt(const void *source, int x, int y);

// Each pixel is the mean of those that it covers, so a small sun keeps its power.
static void shrink(const Panorama *to, LightAt *light_at, const void *source, int width, int height) {
    for (int y = 0; y < to->height; y++)
        for (int x = 0; x < to->width; x++) {
            int left = x * width / to->width, right = int_max((x + 1) * width / to->width, left + 1);
            int top = y * height / to->height, bottom = int_max((y + 1) * height / to->height, top + 1);
            Vectors sum = {0, 0, 0};
            for (int row = top; row < bottom; row++)
                for (int column = left; column < right; column++)
                    sum = vectors_add(sum, light_at(source, column, row));
            sum = vectors_scale(sum, 1 / (float)((right - left) * (bottom - top)));
            row_of(to, 0, y)[x] = sum.x, row_of(to, 1, y)[x] = sum.y, row_of(to, 2, y)[x] = sum.z;
        }
}

static Vectors light_in_panorama(const void *panorama, int x, int y) {
    return (Vectors){row_of(panorama, 0, y)[x], row_of(panorama, 1, y)[x], row_of(panorama, 2, y)[x]};
}

typedef struct {
    Panorama sharp, blurred;
    double roughness;
} Blur;

// The weight of a direction at the angle a from the normal is the GGX distribution at a / 2, times cos a.
// With a roughness of 1 the first is constant, and the sum is a matt surface's. Between two rows the angle
// depends only on how many columns apart the pixels are, so one row of weights serves them all.
static void blur_row(void *context, size_t index, int worker) {
    (void)worker;
    const Blur *blur = context;
    int y = (int)index, width = blur->sharp.width, height = blur->sharp.height;
    double alpha = blur->roughness * blur->roughness, own = polar_angle(y, height), total = 0,
           turns[WIDEST_BLURRED];
    for (int shift = 0; shift < width; shift++) turns[shift] = cos(2 * PI * shift / width);
    float sums[3][WIDEST_BLURRED] = {{0}}, twice[3][2 * WIDEST_BLURRED];
    for (int other = 0; other < height; other++) {
        double polar = polar_angle(other, height), area = sin(polar), along = cos(own) * cos(polar),
               across = sin(own) * area;
        for (int i = 0; i < 6; i++)
            memcpy(&twice[i / 2][i % 2 ? width : 0], row_of(&blur->sharp, i / 2, other),
                   (size_t)width * sizeof(float));
        for (int shift = 0; shift < width; shift++) {
            double cosine = along + across * turns[shift],
                   spread = (1 + cosine) / 2 * (alpha * alpha - 1) + 1;
            float weight = (float)(cosine * area / (spread * spread));
            if (weight <= 0) continue;
            total += weight;
            for (int channel = 0; channel < 3; channel++)
                for (int x = 0; x < width; x++) sums[channel][x] += weight * twice[channel][x + shift];
        }
    }
    for (int channel = 0; channel < 3; channel++)
        for (int x = 0; x < width; x++)
            row_of(&blur->blurred, channel, y)[x] = (float)(sums[channel][x] / total);
}

static Vectors mix(Vectors from, Vectors to, float share) {
    return vectors_add_scaled(from, vectors_sub(to, from), share);
}

// Enlarges it to one level of the gloss.
static void store_level(Environment *environment, int level, const Panorama *panorama) {
    int width = panorama->width, last_row = panorama->height - 1;
    float scale = (float)width / GLOSS_WIDTH;
    for (int y = 0; y < GLOSS_HEIGHT; y++)
        for (int x = 0; x < GLOSS_WIDTH; x++) {
            float u = ((float)x + 0.5F) * scale - 0.5F + (float)width,
                  v = floats_clamp(((float)y + 0.5F) * scale - 0.5F, 0, (float)last_row);
            int left = (int)u, top = (int)v, bottom = int_min(top + 1, last_row);
            Vectors columns[2];
            for (int i = 0; i < 2; i++)
                columns[i] = mix(light_in_panorama(panorama, (left + i) % width, top),
                                 light_in_panorama(panorama, (left + i) % width, bottom), v - (float)top);
            Vectors light = mix(columns[0], columns[1], u - (float)left);
            float knee = environment->knee;
            texture_row(&environment->gloss, level * GLOSS_HEIGHT + y)[x] = (Pixel)colours_pack(
                (Colours){sqrtf(light.x / (light.x + knee)), sqrtf(light.y / (light.y + knee)),
                          sqrtf(light.z / (light.z + knee)), 1});
        }
}

static float brightness_at(const Panorama *panorama, int x, int y) {
    return vectors_along(light_in_panorama(panorama, x, y), (const float[3]){0.2126F, 0.7152F, 0.0722F});
}

// Returns the greatest brightness, and sets `towards` to where it is.
static float find_brightest(const Panorama *panorama, Vec3 *towards) {
    float most = -1;
    for (int y = 0; y < panorama->height; y++)
        for (int x = 0; x < panorama->width; x++) {
            if (!(brightness_at(panorama, x, y) > most)) continue;
            most = brightness_at(panorama, x, y);
            *towards = direction_of(x, y, panorama->width, panorama->height);
        }
    return most;
}

static float mean_brightness(const Panorama *panorama) {
    double sum = 0;
    for (int y = 0; y < panorama->height; y++)
        for (int x = 0; x < panorama->width; x++)
            sum += brightness_at(panorama, x, y) * sin(polar_angle(y, panorama->height));
    return (float)(sum * PI / 2 / panorama->width / panorama->height);
}

static bool add_blurred_level(Environment *environment, int level, const Panorama *mirror, float mean,
                              Pool *pool) {
    int width = level == 1 ? WIDEST_BLURRED : WIDEST_BLURRED / 2;
    Blur blur = {allocate(width), allocate(width), (double)level / (GLOSS_LEVELS - 1)};
    bool ok = blur.sharp.planes && blur.blurred.planes;
    if (ok) {
        shrink(&blur.sharp, light_in_panorama, mirror, mirror->width, mirror->height);
        pool_run(pool, (size_t)blur.sharp.height, blur_row, &blur);
        store_level(environment, level, &blur.blurred);
        if (level == 1) find_brightest(&blur.blurred, &environment->sun);
        // Under an even sky all surfaces get the mean, and there are no shadows.
        if (level == GLOSS_LEVELS - 1)
            environment->directness =
                floats_clamp(1.3F * (1 - mean / find_brightest(&blur.blurred, &(Vec3){0})), 0, 0.9F);
    }
    free(blur.sharp.planes);
    free(blur.blurred.planes);
    return ok;
}

static bool make_gloss(Environment *environment, LightAt *light_at, const void *source, Pool *pool,
                       Error *error) {
    if (!texture_allocate(&environment->gloss, GLOSS_WIDTH, (int64_t)GLOSS_HEIGHT * GLOSS_LEVELS, error))
        return false;
    Panorama mirror = allocate(GLOSS_WIDTH);
    if (!mirror.planes) return error_out_of_memory(error);
    shrink(&mirror, light_at, source, environment->sky.width, environment->sky.height);
    float mean = mean_brightness(&mirror);
    environment->knee = 2 * mean + 1e-12F;
    store_level(environment, 0, &mirror);
    bool ok = true;
    for (int level = 1; ok && level < GLOSS_LEVELS; level++)
        ok = add_blurred_level(environment, level, &mirror, mean, pool);
    free(mirror.planes);
    if (!ok) return error_out_of_memory(error);
    texture_finish(&environment->gloss);
    return true;
}

typedef struct {
    const float *light;
    const Texture *sky;
} LightSource;

static Vectors light_in_source(const void *context, int x, int y) {
    const float brightest = 1e9F; // so that no sum overflows
    const LightSource *source = context;
    const float *rgb = source->light + 3 * ((size_t)y * (size_t)source->sky->width + (size_t)x);
    return (Vectors){floats_clamp(rgb[0], 0, brightest), floats_clamp(rgb[1], 0, brightest),
                     floats_clamp(rgb[2], 0, brightest)};
}

static void show_row(void *context, size_t y, int worker) {
    (void)worker;
    const LightSource *source = context;
    for (int x = 0; x < source->sky->width; x++) {
        Vectors toned = tone_map(light_in_source(source, x, (int)y));
        texture_row(source->sky, (int)y)[x] =
            (Pixel)colours_pack(colours_for_display((Colours){toned.x, toned.y, toned.z, 1}));
    }
}

static void finish_sky(Texture *sky) {
    sky->wrap_u = WRAP_REPEAT;
    sky->wrap_v = WRAP_CLAMP;
    texture_finish(sky);
}

bool environment_from_light(Environment *environment, const float *light, int width, int height, Pool *pool,
                            Error *error) {
    if (!texture_allocate(&environment->sky, width, height, error)) return false;
    LightSource source = {light, &environment->sky};
    pool_run(pool, (size_t)height, show_row, &source);
    finish_sky(&environment->sky);
    return make_gloss(environment, light_in_source, &source, pool, error);
}

static Vectors light_in_picture(const void *picture, int x, int y) {
    return colours_to_linear(colours_unpack((Ints)texture_row(picture, y)[x]));
}

bool environment_from_picture(Environment *environment, Texture *picture, Pool *pool, Error *error) {
    environment->sky = *picture;
    *picture = (Texture){0};
    finish_sky(&environment->sky);
    return make_gloss(environment, light_in_picture, &environment->sky, pool, error);
}

bool environment_of_daylight(Environment *environment, Pool *pool, Error *error) {
    const Vec3 zenith = {0.16, 0.3, 0.68}, horizon = {0.72, 0.76, 0.8}, ground = {0.2, 0.19, 0.17},
               sunlight = {1, 0.93, 0.8};
    const Vec3 sun = vec3_normalize((Vec3){-0.55, -0.7, -0.5}); // over the left shoulder of the front view
    float *light = memory_array((size_t)GLOSS_WIDTH * GLOSS_HEIGHT, sizeof(float[3]));
    if (!light) return error_out_of_memory(error);
    for (int i = 0; i < GLOSS_WIDTH * GLOSS_HEIGHT; i++) {
        Vec3 direction = direction_of(i % GLOSS_WIDTH, i / GLOSS_WIDTH, GLOSS_WIDTH, GLOSS_HEIGHT);
        Vec3 sky = direction.y < 0 ? vec3_lerp(zenith, horizon, exp(4 * direction.y))
                                   : vec3_lerp(ground, horizon, exp(-25 * direction.y));
        vec3_to_floats(vec3_add_scaled(sky, sunlight, 150 * exp(450 * (vec3_dot(direction, sun) - 1))),
                       light + 3 * (size_t)i);
    }
    bool ok = environment_from_light(environment, light, GLOSS_WIDTH, GLOSS_HEIGHT, pool, error);
    free(light);
    return ok;
}

void environment_release(Environment *environment) {
    texture_release(&environment->sky);
    texture_release(&environment->gloss);
}
