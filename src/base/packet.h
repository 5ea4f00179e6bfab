// Values laid end to end, for another process of the same build. Each function writes to a packet that is
// being written and reads from one that is being read, so one description of a type serves both ends.
#pragma once

#include "base/error.h"

#include <stddef.h>
#include <stdint.h>

typedef enum { PACKET_SOUND, PACKET_DAMAGED, PACKET_OUT_OF_MEMORY } PacketState;

// A zeroed one is ready for writing. After a fault nothing is written, and reading gives zeros and NULLs.
typedef struct {
    uint8_t *bytes;
    size_t size, capacity;
    bool is_reading;
    size_t offset; // of the next byte to read
    PacketState state;
} Packet;

void packet_release(Packet *packet);
// Fails if there has been a fault, or if reading has left bytes over.
bool packet_finish(const Packet *packet, Error *error);
// Marks the packet as damaged unless `holds`. Returns whether it is sound.
bool packet_require(Packet *packet, bool holds);

void packet_bytes(Packet *packet, void *bytes, size_t size);
#define PACKET_VALUE(packet, value) packet_bytes(packet, &(value), sizeof(value))

// These allocate what they read. An array may be NULL, and its count is known beforehand.
void packet_array(Packet *packet, void *array_address, size_t count, size_t size);
#define PACKET_ARRAY(packet, array, count) packet_array(packet, &(array), count, sizeof *(array))
// Only a count, and zeroed room for that many elements, each of which the caller then passes.
void packet_list(Packet *packet, void *array_address, size_t *count, size_t size);
#define PACKET_LIST(packet, array, count) packet_list(packet, &(array), &(count), sizeof *(array))
void packet_string(Packet *packet, char **text); // may be NULL

// Bytes with their size, which are not copied on reading: they last as long as the packet. May be NULL.
void packet_span(Packet *packet, const uint8_t **bytes, size_t *size);
