#include "formats/e57/pages.h"

#include "base/scalar.h"

#include <inttypes.h>

enum { PAGES_PER_TASK = 1024, SLICES = 12 };
_Static_assert(PAGE_PAYLOAD % SLICES == 0, "a page is whole slices");

// CRC-32C, several bytes at a step (Kounavis and Berry, 2005). remainders[n][b] is that of the byte b with n
// zeros after it.
typedef struct {
    const InputFile *input;
    size_t first, end; // pages
    uint32_t remainders[SLICES][256];
} Check;

static void find_remainders(uint32_t remainders[SLICES][256]) {
    const uint32_t castagnoli = 0x82F63B78;
    for (uint32_t byte = 0; byte < 256; byte++) {
        uint32_t remainder = byte;
        for (int slice = 0; slice < SLICES; slice++) {
            for (int bit = 0; bit < 8; bit++) remainder = remainder >> 1 ^ (remainder & 1 ? castagnoli : 0);
            remainders[slice][byte] = remainder;
        }
    }
}

static bool check_pages(void *context, size_t index, int worker, Error *error) {
    (void)worker;
    const Check *check = context;
    size_t first = check->first + index * PAGES_PER_TASK;
    for (size_t page = first; page < check->end && page < first + PAGES_PER_TASK; page++) {
        const uint8_t *bytes = check->input->bytes + page * PAGE_BYTES;
        uint32_t sum = UINT32_MAX;
        for (size_t at = 0; at < PAGE_PAYLOAD; at += SLICES) {
            uint32_t carried = sum;
            sum = 0;
            for (size_t i = 0; i < SLICES; i++)
                sum ^=
                    check->remainders[SLICES - 1 - i][(bytes[at + i] ^ (i < 4 ? carried >> 8 * i : 0)) & 255];
        }
#ifndef FUZZING_BUILD_MODE_UNSAFE_FOR_PRODUCTION // or no changed byte would get further
        if (~sum != __builtin_bswap32(SCALAR_AT(uint32_t, bytes + PAGE_PAYLOAD)))
            return error_set(error, "offset %zu: the checksum of page %zu is wrong, so the file is damaged",
                             page * PAGE_BYTES, page);
#endif
    }
    if (check->input->mapped && first + PAGES_PER_TASK <= check->end)
        file_evict(check->input->bytes + first * PAGE_BYTES, (size_t)PAGES_PER_TASK * PAGE_BYTES);
    return input_check_cancelled(check->input, error);
}

bool pages_check(const InputFile *input, uint64_t start, uint64_t size, Error *error) {
    uint64_t room = input->size / PAGE_BYTES * PAGE_PAYLOAD;
    if (start > room || size > room - start)
        return error_set(error, "offset %zu: cut short within the %" PRIu64 " bytes that start at %" PRIu64,
                         input->size, size, pages_physical(start));
    Check check = {.input = input,
                   .first = start / PAGE_PAYLOAD,
                   .end = (start + size + PAGE_PAYLOAD - 1) / PAGE_PAYLOAD};
    find_remainders(check.remainders);
    return input_run_tasks(input, (check.end - check.first + PAGES_PER_TASK - 1) / PAGES_PER_TASK,
                           check_pages, &check, error);
}

void pages_copy(const InputFile *input, uint64_t start, size_t size, void *to) {
    for (size_t done = 0, run; done < size; done += run) {
        run = PAGE_PAYLOAD - (start + done) % PAGE_PAYLOAD;
        if (run > size - done) run = size - done;
        memcpy((uint8_t *)to + done, input->bytes + pages_physical(start + done), run);
    }
}
