#include "formats/common/image.h"

#include "base/memory.h"
#include "base/scalar.h"
#include "formats/common/reference.h"

#include <SDL_image.h>
#include <limits.h>
#include <string.h>
#include <strings.h>

static uint32_t big_endian(const uint8_t *bytes, int count) {
    uint32_t value = 0;
    for (int i = 0; i < count; i++) value = value << 8 | bytes[i];
    return value;
}

// The decoder allocates whatever a header asks for, and a tiny file can ask for gigabytes. Returns 0 for
// formats that are not looked into.
static uint32_t declared_side(const uint8_t *bytes, size_t size, const char *extension) {
    uint32_t width = 0, height = 0;
    if (size >= 16 && strcasecmp(extension, "tga") == 0) {
        width = SCALAR_AT(uint16_t, bytes + 12);
        height = SCALAR_AT(uint16_t, bytes + 14);
    } else if (size >= 26 && memcmp(bytes, "BM", 2) == 0 && bytes[14] > 12) {
        width = SCALAR_AT(uint32_t, bytes + 18);
        height = (uint32_t)llabs(SCALAR_AT(int32_t, bytes + 22)); // negative if the top row is first
    } else if (size >= 24 && memcmp(bytes, "\x89PNG", 4) == 0) {
        width = big_endian(bytes + 16, 4);
        height = big_endian(bytes + 20, 4);
    } else if (size >= 2 && memcmp(bytes, "\xff\xd8", 2) == 0) {
        for (size_t at = 2; at + 9 <= size && bytes[at] == 0xff; at += 2 + big_endian(bytes + at + 2, 2)) {
            if ((bytes[at + 1] & 0xf4) != 0xc0) continue; // not the start of a frame
            height = big_endian(bytes + at + 5, 2);
            width = big_endian(bytes + at + 7, 2);
            break;
        }
    }
    return width > height ? width : height;
}

// NULL on failure.
static SDL_Surface *decode(const uint8_t *bytes, size_t size, const char *name, Error *error) {
    if (size == 0 || size > INT_MAX) {
        error_set(error, "empty, or larger than 2 GiB");
        return NULL;
    }
    // The extension matters only to TGA, which has no signature. Its second byte is 0 or 1.
    const char *extension = size > 1 && bytes[1] <= 1 ? path_extension(name ? name : "") : "";
    if (declared_side(bytes, size, extension) > TEXTURE_MAX_SIDE) {
        error_set(error, "more than %d pixels a side", TEXTURE_MAX_SIDE);
        return NULL;
    }
    SDL_Surface *decoded = IMG_LoadTyped_RW(SDL_RWFromConstMem(bytes, (int)size), 1, extension);
    SDL_Surface *surface = decoded ? SDL_ConvertSurfaceFormat(decoded, SDL_PIXELFORMAT_ARGB8888, 0) : NULL;
    SDL_FreeSurface(decoded);
    if (!surface) error_set(error, "cannot be decoded (%s)", SDL_GetError());
    return surface;
}

// The message starts with the name.
static SDL_Surface *decode_named(const InputFile *input, const uint8_t *bytes, size_t size, const char *name,
                                 Error *error) {
    File file = {0};
    if (!bytes && !reference_open(input, name, &file, error)) return NULL;
    SDL_Surface *surface =
        bytes ? decode(bytes, size, name, error) : decode(file.bytes, file.size, name, error);
    file_close(&file);
    if (!surface) error_prefix(error, "%s", name ? name : "without a name");
    return surface;
}

static Pixel *pixel_at(const SDL_Surface *surface, int x, int y) {
    return (Pixel *)surface->pixels + (size_t)y * (size_t)surface->pitch / sizeof(Pixel) + x;
}

static void apply_mask(SDL_Surface *surface, const SDL_Surface *mask) {
    Pixel common = ~0U;
    for (int y = 0; y < mask->h; y++)
        for (int x = 0; x < mask->w; x++) common &= *pixel_at(mask, x, y);
    int shift = common >> 24 == 255 ? 16 : 0; // from green or from alpha
    for (int y = 0; y < surface->h; y++) {
        for (int x = 0; x < surface->w; x++) {
            Pixel cover = *pixel_at(mask, (int)((int64_t)x * mask->w / surface->w),
                                    (int)((int64_t)y * mask->h / surface->h));
            Pixel *pixel = pixel_at(surface, x, y);
            *pixel = (*pixel & 0xffffff) | (cover << shift & 0xff000000);
        }
    }
}

// Frees the surface.
static bool make_texture(SDL_Surface *surface, const ImageRequest *request, Texture *texture, Error *error) {
    TextureDef def = {.pixels = surface->pixels,
                      .width = surface->w,
                      .height = surface->h,
                      .pitch = (size_t)surface->pitch / sizeof(Pixel),
                      .wrap_u = request->wrap_u,
                      .wrap_v = request->wrap_v,
                      .nearest = request->nearest};
    bool ok = texture_create(texture, &def, error);
    SDL_FreeSurface(surface);
    return ok;
}

bool image_decode(const ImageRequest *request, Texture *texture, Error *error) {
    SDL_Surface *surface = decode(request->bytes, request->size, request->name, error);
    return surface && make_texture(surface, request, texture, error);
}

typedef struct {
    Texture texture;
    char *complaint;
} Outcome;

typedef struct {
    const InputFile *input;
    const ImageRequest *requests;
    Outcome *outcomes;
} Batch;

// Without its mask the texture is still made, though this fails.
static bool load_one(const InputFile *input, const ImageRequest *request, Texture *texture, Error *error) {
    SDL_Surface *surface = decode_named(input, request->bytes, request->size, request->name, error);
    if (!surface) return false;
    SDL_Surface *mask = request->mask_name ? decode_named(input, NULL, 0, request->mask_name, error) : NULL;
    bool complete = mask || !request->mask_name;
    if (mask) apply_mask(surface, mask);
    SDL_FreeSurface(mask);
    return make_texture(surface, request, texture, error)
               ? complete
               : error_prefix(error, "%s", request->name ? request->name : "without a name");
}

static void load_task(void *context, size_t index, int worker) {
    (void)worker;
    const Batch *batch = context;
    Outcome *outcome = &batch->outcomes[index];
    Error error;
    if (progress_cancelled(batch->input->def->progress)) return;
    if (!load_one(batch->input, &batch->requests[index], &outcome->texture, &error))
        outcome->complaint = strdup(error.message);
    progress_advance(batch->input->def->progress, 1);
}

bool image_load_all(const InputFile *input, ImageRequest *requests, size_t count, Scene *scene,
                    Error *error) {
    if (count == 0) return true;
    Batch batch = {input, requests, memory_zeroed(count, sizeof(Outcome))};
    if (!batch.outcomes) return error_out_of_memory(error);
    IMG_Init(IMG_INIT_JPG | IMG_INIT_PNG | IMG_INIT_TIF | IMG_INIT_WEBP); // not safe from several threads
    progress_begin(input->def->progress, "decoding images", count);
    pool_run(input->def->pool, count, load_task, &batch);
    bool ok = input_check_cancelled(input, error);
    for (size_t i = 0; i < count; i++) {
        Outcome *outcome = &batch.outcomes[i];
        requests[i].texture = NO_TEXTURE;
        if (outcome->complaint) scene_warn(scene, "texture %s", outcome->complaint);
        if (ok && outcome->texture.texels) {
            requests[i].texture = (int32_t)scene->texture_count;
            scene->images_decoded++;
            ok = scene_add_texture(scene, &outcome->texture, error);
        }
        texture_release(&outcome->texture);
        free(outcome->complaint);
    }
    free(batch.outcomes);
    return ok;
}
