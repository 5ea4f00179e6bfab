#include "base/packet.h"

#include "base/memory.h"

#include <string.h>

void packet_release(Packet *packet) {
    free(packet->bytes);
    *packet = (Packet){0};
}

bool packet_finish(const Packet *packet, Error *error) {
    if (packet->state == PACKET_OUT_OF_MEMORY) return error_out_of_memory(error);
    return (packet->state == PACKET_SOUND && (!packet->is_reading || packet->offset == packet->size)) ||
           error_set(error, "what was read from it makes no sense");
}

bool packet_require(Packet *packet, bool holds) {
    if (!holds && packet->state == PACKET_SOUND) packet->state = PACKET_DAMAGED;
    return packet->state == PACKET_SOUND;
}

static bool holds_elements(Packet *packet, size_t count, size_t size) {
    return packet_require(packet, count <= (packet->size - packet->offset) / size);
}

static void *note_allocation(Packet *packet, void *memory) {
    if (!memory) packet->state = PACKET_OUT_OF_MEMORY;
    return memory;
}

// NULL if there are not that many.
static const uint8_t *take(Packet *packet, size_t count, size_t size) {
    if (!holds_elements(packet, count, size)) return NULL;
    packet->offset += count * size;
    return packet->bytes + packet->offset - count * size;
}

static void put(Packet *packet, const void *bytes, size_t size) {
    if (packet->state != PACKET_SOUND || size == 0) return;
    if (!ARRAY_RESERVE(packet->bytes, packet->capacity, packet->size + size)) {
        packet->state = PACKET_OUT_OF_MEMORY;
        return;
    }
    memcpy(packet->bytes + packet->size, bytes, size);
    packet->size += size;
}

void packet_bytes(Packet *packet, void *bytes, size_t size) {
    if (!packet->is_reading) {
        put(packet, bytes, size);
        return;
    }
    const uint8_t *from = take(packet, size, 1);
    from ? memcpy(bytes, from, size) : memset(bytes, 0, size);
}

static bool pass_presence(Packet *packet, const void *pointer) {
    uint8_t is_present = pointer != NULL;
    PACKET_VALUE(packet, is_present);
    return is_present;
}

void packet_array(Packet *packet, void *array_address, size_t count, size_t size) {
    void *array;
    memcpy(&array, array_address, sizeof array);
    bool is_present = pass_presence(packet, array);
    if (!packet->is_reading) {
        if (array) put(packet, array, count * size);
        return;
    }
    const uint8_t *from = is_present && packet_require(packet, size > 0) ? take(packet, count, size) : NULL;
    array = from ? note_allocation(packet, memory_copy(from, count, size)) : NULL;
    memcpy(array_address, &array, sizeof array);
}

void packet_list(Packet *packet, void *array_address, size_t *count, size_t size) {
    PACKET_VALUE(packet, *count);
    if (!packet->is_reading) return;
    bool is_plausible = *count > 0 && holds_elements(packet, *count, 1);
    void *array = is_plausible ? note_allocation(packet, memory_zeroed(*count, size)) : NULL;
    if (!array) *count = 0;
    memcpy(array_address, &array, sizeof array);
}

void packet_span(Packet *packet, const uint8_t **bytes, size_t *size) {
    bool is_present = pass_presence(packet, *bytes);
    if (is_present) PACKET_VALUE(packet, *size);
    if (packet->is_reading) {
        *bytes = is_present ? take(packet, *size, 1) : NULL;
        if (!*bytes) *size = 0;
    } else if (*bytes) {
        put(packet, *bytes, *size);
    }
}

void packet_string(Packet *packet, char **text) {
    const uint8_t *bytes = packet->is_reading ? NULL : (const uint8_t *)*text;
    size_t size = bytes ? strlen(*text) : 0;
    packet_span(packet, &bytes, &size);
    if (packet->is_reading)
        *text = bytes ? note_allocation(packet, strndup((const char *)bytes, size)) : NULL;
}
