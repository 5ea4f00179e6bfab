#include "formats/common/image.h"

#include "base/memory.h"
#include "formats/common/reference.h"
#include "images/decode.h"

#include <string.h>

typedef struct {
    Texture texture;
    char *complaint;
} Outcome;

typedef struct {
    const InputFile *input;
    const ImageRequest *requests;
    Outcome *outcomes;
} Batch;

// A partial image gives both a texture and a failure. The message starts with the name.
static bool decode_named(const InputFile *input, EncodedImage encoded, Texture *texture, Error *error) {
    File file = {0};
    if (!encoded.bytes) {
        if (!reference_map(input, encoded.name, &file, error)) return false;
        encoded.bytes = file.bytes;
        encoded.size = file.size;
    }
    encoded.progress = input->def->progress;
    DecodedImage image;
    bool ok = image_decode(&encoded, &image, error);
    if (ok && image.is_partial) ok = error_set(error, "cut short or damaged, so part of it is wrong");
    if (!file_check_unchanged(&file, error)) {
        texture_release(&image.texture);
        ok = false;
    }
    file_close(&file);
    *texture = image.texture;
    return ok || error_prefix(error, "%s", encoded.name);
}

static void apply_mask(Texture *texture, const Texture *mask) {
    Pixel common = ~0U;
    for (int y = 0; y < mask->height; y++)
        for (int x = 0; x < mask->width; x++) common &= texture_row(mask, y)[x];
    int shift = common >> 24 == 255 ? 16 : 0; // from green or from alpha
    for (int y = 0; y < texture->height; y++) {
        Pixel *row = texture_row(texture, y);
        const Pixel *covers = texture_row(mask, y * mask->height / texture->height);
        for (int x = 0; x < texture->width; x++)
            row[x] = (row[x] & 0xffffff) | (covers[x * mask->width / texture->width] << shift & 0xff000000);
    }
}

// A normal map's blue is the part that points out of the surface, so it is far above red and green.
static bool holds_normals(const Texture *texture) {
    int64_t lead = 0;
    for (int y = 0; y < texture->height; y++)
        for (const Pixel *texel = texture_row(texture, y), *end = texel + texture->width; texel < end;
             texel++)
            lead += 2 * (int)(*texel & 255) - (int)(*texel >> 8 & 255) - (int)(*texel >> 16 & 255);
    return lead > (int64_t)texture->width * texture->height * 64;
}

// No format says how high a bump is. From black to white is taken as this many texels.
static const double bump_height = 4;

// The heights wait in alpha, which a normal map does not use, while the other channels are replaced.
static void normals_from_heights(Texture *texture) {
    int width = texture->width, height = texture->height;
    for (int y = 0; y < height; y++)
        for (Pixel *texel = texture_row(texture, y), *end = texel + width; texel < end; texel++)
            *texel <<= 16;
    for (int y = 0; y < height; y++) {
        Pixel *row = texture_row(texture, y);
        const Pixel *above = texture_row(texture, int_max(y - 1, 0)),
                    *below = texture_row(texture, int_min(y + 1, height - 1));
        for (int x = 0; x < width; x++) {
            int rightwards =
                (int)(row[int_min(x + 1, width - 1)] >> 24) - (int)(row[int_max(x - 1, 0)] >> 24);
            int upwards = (int)(above[x] >> 24) - (int)(below[x] >> 24);
            Vec3 n = vec3_normalize((Vec3){-rightwards, -upwards, 2 * 255 / bump_height});
            row[x] =
                (row[x] & 0xff000000) | pixel_from_colour((Colour){(float)(n.x + 1) / 2, (float)(n.y + 1) / 2,
                                                                   (float)(n.z + 1) / 2, 0});
        }
    }
    for (int y = 0; y < height; y++)
        for (Pixel *texel = texture_row(texture, y), *end = texel + width; texel < end; texel++)
            *texel |= 0xff000000;
}

// Without its mask the texture is still made, though this fails.
static bool load_one(const InputFile *input, const ImageRequest *request, Texture *texture, Error *error) {
    EncodedImage encoded = {request->bytes, request->size, request->name ? request->name : "without a name",
                            NULL};
    bool ok = decode_named(input, encoded, texture, error);
    if (!texture->texels) return false;
    Texture mask = {0};
    if (request->mask_name && !decode_named(input, (EncodedImage){.name = request->mask_name}, &mask, error))
        ok = false;
    if (mask.texels) apply_mask(texture, &mask);
    texture_release(&mask);
    if (request->is_bump && !holds_normals(texture)) normals_from_heights(texture);
    texture->wrap_u = request->wrap_u;
    texture->wrap_v = request->wrap_v;
    texture->nearest = request->nearest;
    texture_finish(texture);
    return ok;
}

// Whatever has been put before that cause.
static bool is_out_of_memory(const Error *error) {
    Error cause;
    error_out_of_memory(&cause);
    size_t length = strlen(error->message), cause_length = strlen(cause.message);
    return length >= cause_length && strcmp(error->message + length - cause_length, cause.message) == 0;
}

// The file is not at fault when memory runs out, and the picture must not depend on how much is free.
static bool load_task(void *context, size_t index, int worker, Error *error) {
    (void)worker;
    const Batch *batch = context;
    Outcome *outcome = &batch->outcomes[index];
    bool ok = load_one(batch->input, &batch->requests[index], &outcome->texture, error);
    progress_advance(batch->input->def->progress, 1);
    if (ok) return true;
    Error cause = *error;
    error_set(error, "%s %s", batch->requests[index].is_drape ? "drape" : "texture", cause.message);
    if (is_out_of_memory(error)) return false;
    outcome->complaint = strdup(error->message);
    return outcome->complaint || error_out_of_memory(error);
}

bool image_load_all(const InputFile *input, ImageRequest *requests, size_t count, Scene *scene,
                    Error *error) {
    for (size_t i = 0; input->def->references_only && i < count; i++) {
        if (!requests[i].bytes) reference_note(input, requests[i].name);
        if (requests[i].mask_name) reference_note(input, requests[i].mask_name);
        requests[i].texture = NO_TEXTURE;
    }
    if (count == 0 || input->def->references_only) return true;
    Batch batch = {input, requests, memory_zeroed(count, sizeof(Outcome))};
    if (!batch.outcomes) return error_out_of_memory(error);
    progress_begin(input->def->progress, "decoding images", count);
    bool ok = input_run_tasks(input, count, load_task, &batch, error);
    for (size_t i = 0; i < count; i++) {
        Outcome *outcome = &batch.outcomes[i];
        requests[i].texture = NO_TEXTURE;
        if (outcome->complaint) scene_warn(scene, "%s", outcome->complaint);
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
