// The images that a model refers to become the scene's textures.
#pragma once

#include "formats/reader.h"

typedef struct {
    const char *name;     // for messages, and without `bytes` the file to look for near the model
    const uint8_t *bytes; // of an embedded image, or NULL
    size_t size;
    const char *mask_name; // a file whose alpha, or else its brightness, becomes the alpha; may be NULL
    Wrap wrap_u, wrap_v;
    bool nearest;
    bool is_drape; // for messages
    bool is_bump;  // a normal map, or if it is grey then heights to make one from

    int32_t texture; // the result: an index into the scene's textures, or NO_TEXTURE
} ImageRequest;

// Decodes the images in parallel, adds them to the scene and counts them in its images_decoded. One that is
// missing or undecodable gives a warning; only cancelling or a lack of memory is a failure.
bool image_load_all(const InputFile *input, ImageRequest *requests, size_t count, Scene *scene, Error *error);
