// Frame-of-reference coding (Goldstein, Ramakrishnan and Shaft, 1998): a run of integers is stored as their
// least, and each one's excess over it in as few bits as the greatest needs. Neighbours in space differ
// little, so this takes a third of the room, and is undone at the speed of a copy.
#pragma once

#include <stddef.h>
#include <stdint.h>

// Both directions work in whole words, and may touch this many bytes after the packed ones.
enum { PACKING_SLACK = 8 };

static inline size_t bits_most_bytes(size_t count) { return 1 + (count + 1) * sizeof(int32_t); }

// These return the end of the packed bytes. That is NULL if they are not there, or if `from` is NULL.
uint8_t *bits_pack(uint8_t *to, const int32_t *values, size_t count);
const uint8_t *bits_unpack(const uint8_t *from, const uint8_t *end, int32_t *values, size_t count);
