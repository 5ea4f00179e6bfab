// Numbers in binary files: little-endian unless named otherwise, at any alignment.
#pragma once

#include <stdint.h>
#include <string.h>

typedef enum {
    SCALAR_INT8,
    SCALAR_UINT8,
    SCALAR_INT16,
    SCALAR_UINT16,
    SCALAR_INT32,
    SCALAR_UINT32,
    SCALAR_INT64,
    SCALAR_UINT64,
    SCALAR_FLOAT32,
    SCALAR_FLOAT64,
    SCALAR_NONE
} ScalarType;

typedef enum { SCALAR_SIGNED, SCALAR_UNSIGNED, SCALAR_REAL } ScalarClass;

// SCALAR_NONE if the class has no type of that size.
static inline ScalarType scalar_type(ScalarClass kind, size_t bytes) {
    if (kind == SCALAR_REAL) return bytes == 4 ? SCALAR_FLOAT32 : bytes == 8 ? SCALAR_FLOAT64 : SCALAR_NONE;
    for (int power = 0; power < 4; power++)
        if (bytes == (size_t)1 << power)
            return (ScalarType)(SCALAR_INT8 + 2 * power + (kind == SCALAR_UNSIGNED));
    return SCALAR_NONE;
}

static inline size_t scalar_size(ScalarType type) {
    static const uint8_t sizes[] = {1, 1, 2, 2, 4, 4, 8, 8, 4, 8, 0};
    return sizes[type];
}

#define SCALAR_AT(type, bytes) (*(const type *)memcpy(&(type){0}, bytes, sizeof(type)))

static inline double scalar_read(ScalarType type, const uint8_t *bytes) {
    switch (type) {
    case SCALAR_INT8:
        return SCALAR_AT(int8_t, bytes);
    case SCALAR_UINT8:
        return *bytes;
    case SCALAR_INT16:
        return SCALAR_AT(int16_t, bytes);
    case SCALAR_UINT16:
        return SCALAR_AT(uint16_t, bytes);
    case SCALAR_INT32:
        return SCALAR_AT(int32_t, bytes);
    case SCALAR_UINT32:
        return SCALAR_AT(uint32_t, bytes);
    case SCALAR_INT64:
        return (double)SCALAR_AT(int64_t, bytes);
    case SCALAR_UINT64:
        return (double)SCALAR_AT(uint64_t, bytes);
    case SCALAR_FLOAT32:
        return SCALAR_AT(float, bytes);
    default:
        return SCALAR_AT(double, bytes);
    }
}

static inline double scalar_read_big_endian(ScalarType type, const uint8_t *bytes) {
    uint8_t reversed[8] = {0};
    for (size_t i = 0, size = scalar_size(type); i < size; i++) reversed[i] = bytes[size - 1 - i];
    return scalar_read(type, reversed);
}

#define SCALAR_PUT(type, bytes, value) memcpy(bytes, &(type){(type)(value)}, sizeof(type))

// An integer that does not fit wraps around.
static inline void scalar_write(ScalarType type, uint8_t *bytes, double value) {
    if (type == SCALAR_FLOAT32)
        SCALAR_PUT(float, bytes, value);
    else if (type == SCALAR_FLOAT64)
        SCALAR_PUT(double, bytes, value);
    else
        memcpy(bytes, &(int64_t){value > -9e18 && value < 9e18 ? (int64_t)value : 0}, scalar_size(type));
}
