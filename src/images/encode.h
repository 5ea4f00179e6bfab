// A picture as the bytes of a file, in memory.
#pragma once

#include "images/picture_file.h"

typedef enum { IMAGE_PNG, IMAGE_JPEG, IMAGE_WEBP } ImageFormat;

typedef struct {
    uint8_t *bytes; // to free(); NULL when out of memory, or if the format cannot hold a picture so large
    size_t size;
} Encoded;

// `quality`, from 1 to 100, is for JPEG, which drops alpha. The others are lossless.
Encoded image_encode(const PngDef *picture, ImageFormat format, int quality);
