#include "formats/e57/streams.h"

#include "base/memory.h"

#include <inttypes.h>

// A section's header gives its length and where its packets start. A packet's gives its type and its length
// less one, and a data packet goes on with a count of streams and the bytes that it has of each.
enum { SECTION_LENGTH = 8, SECTION_PACKETS = 16, SECTION_HEAD = 32, POINTS_SECTION = 1 };
enum { PACKET_LENGTH = 2, PACKET_HEAD = 4, STREAM_COUNT = 4, STREAM_SIZES = 6 };
enum { INDEX_PACKET, DATA_PACKET, EMPTY_PACKET };

// An integer is stored as its excess over the least, in as few bits as the greatest needs.
static uint64_t value_bits(const E57Element *element) {
    if (element->type != E57_INTEGER) return element->type == E57_STRING ? 0 : element->is_single ? 32 : 64;
    uint64_t range = (uint64_t)element->greatest - (uint64_t)element->least;
    return range ? 64 - (uint64_t)__builtin_clzll(range) : 0;
}

static uint16_t read_short(const InputFile *input, uint64_t at) {
    uint16_t value;
    pages_copy(input, at, sizeof value, &value);
    return value;
}

static bool damaged_packet(uint64_t at, const char *why, Error *error) {
    return error_set(error, "offset %" PRIu64 ": a packet of points %s", pages_physical(at), why);
}

static bool add_packet(Stream *streams, size_t count, uint64_t start, uint64_t length, const InputFile *input,
                       Error *error) {
    uint64_t at = start + STREAM_SIZES + 2 * count;
    if (at > start + length || read_short(input, start + STREAM_COUNT) != count)
        return damaged_packet(start, "does not have the scan's attributes", error);
    for (size_t i = 0; i < count; i++) {
        Stream *stream = &streams[i];
        uint16_t size = read_short(input, start + STREAM_SIZES + 2 * i);
        if (size == 0) continue;
        if (at + size > start + length) return damaged_packet(start, "is shorter than its contents", error);
        if (!ARRAY_RESERVE(stream->pieces, stream->piece_capacity, stream->piece_count + 1))
            return error_out_of_memory(error);
        stream->pieces[stream->piece_count++] = (StreamPiece){at, stream->size};
        stream->size += size;
        at += size;
    }
    return true;
}

static bool walk_packets(Stream *streams, size_t count, uint64_t start, const InputFile *input,
                         Error *error) {
    uint8_t head[SECTION_HEAD];
    if (!pages_check(input, start, sizeof head, error)) return false;
    pages_copy(input, start, sizeof head, head);
    uint64_t size = SCALAR_AT(uint64_t, head + SECTION_LENGTH),
             at = pages_logical(SCALAR_AT(uint64_t, head + SECTION_PACKETS));
    if (head[0] != POINTS_SECTION || at < start || at - start > size)
        return error_set(error, "offset %" PRIu64 ": expected a section of points", pages_physical(start));
    if (!pages_check(input, start, size, error)) return false;
    for (uint64_t length, end = start + size; end - at >= PACKET_HEAD; at += length) {
        int type = read_short(input, at) & 255;
        length = read_short(input, at + PACKET_LENGTH) + 1U;
        if (type > EMPTY_PACKET || length > end - at) return damaged_packet(at, "is damaged", error);
        if (type == DATA_PACKET && !add_packet(streams, count, at, length, input, error)) return false;
        // The system maps the neighbours of a page too, which would bring in all of the file.
        enum { EVICTED_BITS = 23 };
        if (input->mapped && at >> EVICTED_BITS != (at + length) >> EVICTED_BITS)
            file_evict(input->bytes, pages_physical(at));
    }
    return true;
}

bool streams_locate(Stream *streams, size_t count, const E57Element *points, const InputFile *input,
                    Error *error) {
    if (!walk_packets(streams, count, pages_logical((uint64_t)points->file_offset), input, error))
        return false;
    // Even points whose attributes are all constant must not be more than the file could hold.
    uint64_t held = 8 * (uint64_t)input->size;
    for (const Stream *stream = streams; stream < streams + count; stream++) {
        uint64_t bits = value_bits(stream->element);
        if (bits && 8 * stream->size / bits < held) held = 8 * stream->size / bits;
    }
    return held >= (uint64_t)points->record_count ||
           error_set(error, "offset %" PRId64 ": the packets hold %" PRIu64 " of %" PRId64 " points",
                     points->file_offset, held, points->record_count);
}

static void gather(const Stream *stream, const InputFile *input, uint64_t from, uint64_t end, uint8_t *to) {
    size_t piece = 0;
    for (size_t after = stream->piece_count; after - piece > 1;) {
        size_t middle = piece + (after - piece) / 2;
        *(stream->pieces[middle].before <= from ? &piece : &after) = middle;
    }
    for (size_t size; from < end; from += size, to += size, piece++) {
        uint64_t piece_end =
            piece + 1 < stream->piece_count ? stream->pieces[piece + 1].before : stream->size;
        size = (piece_end < end ? piece_end : end) - from;
        pages_copy(input, stream->pieces[piece].at + from - stream->pieces[piece].before, size, to);
    }
}

void stream_read(const Stream *stream, const InputFile *input, size_t first, size_t count, double *values) {
    assert(count <= STREAM_MOST_VALUES);
    const E57Element *element = stream->element;
    uint64_t bits = value_bits(element), start = first * bits;
    uint8_t bytes[(STREAM_MOST_VALUES + 2) * sizeof(double)] = {0};
    gather(stream, input, start / 8, (start + count * bits + 7) / 8, bytes);
    for (size_t i = 0; element->type == E57_FLOAT && i < count; i++)
        values[i] = element->is_single ? SCALAR_AT(float, bytes + 4 * i) : SCALAR_AT(double, bytes + 8 * i);
    uint64_t mask = bits ? UINT64_MAX >> (64 - bits) : 0;
    for (size_t i = 0, at = start % 8; element->type == E57_INTEGER && i < count; i++, at += bits) {
        // Lowest bit first, so a value can reach into a ninth byte.
        uint64_t word = SCALAR_AT(uint64_t, bytes + at / 8) >> at % 8 | (uint64_t)bytes[at / 8 + 8]
                                                                            << 1 << (63 - at % 8);
        values[i] =
            (double)(int64_t)((word & mask) + (uint64_t)element->least) * element->scale + element->shift;
    }
}
