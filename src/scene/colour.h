// Colours are display (sRGB) values everywhere, until physically based shading makes them linear.
#pragma once

#include <math.h>
#include <stdint.h>

// Each from 0 to 1. Alpha is linear and not premultiplied.
typedef struct {
    float r, g, b, a;
} Colour;

// 0xAARRGGBB: vertex colours, texels and the pixels of a picture.
typedef uint32_t Pixel;

static inline Pixel pixel_from_bytes(uint32_t r, uint32_t g, uint32_t b, uint32_t a) {
    return a << 24 | r << 16 | g << 8 | b;
}

// NaN becomes 0.
static inline uint32_t channel_to_byte(float value) {
    return value >= 1 ? 255 : value > 0 ? (uint32_t)lrintf(value * 255) : 0;
}

static inline Pixel pixel_from_colour(Colour c) {
    return pixel_from_bytes(channel_to_byte(c.r), channel_to_byte(c.g), channel_to_byte(c.b),
                            channel_to_byte(c.a));
}

static inline Colour colour_from_pixel(Pixel p) {
    return (Colour){(float)(p >> 16 & 255) / 255, (float)(p >> 8 & 255) / 255, (float)(p & 255) / 255,
                    (float)(p >> 24) / 255};
}

static inline float channel_to_display(float linear) {
    return linear <= 0.0031308F ? 12.92F * linear : 1.055F * powf(linear, 1 / 2.4F) - 0.055F;
}

static inline float channel_to_linear(float display) {
    return display <= 0.04045F ? display / 12.92F : powf((display + 0.055F) / 1.055F, 2.4F);
}

static inline Colour colour_to_display(Colour linear) {
    return (Colour){channel_to_display(linear.r), channel_to_display(linear.g), channel_to_display(linear.b),
                    linear.a};
}

static inline Colour colour_to_linear(Colour display) {
    return (Colour){channel_to_linear(display.r), channel_to_linear(display.g), channel_to_linear(display.b),
                    display.a};
}
