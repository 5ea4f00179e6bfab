#include "formats/common/names.h"

#include "base/memory.h"

#include <string.h>

// A name ends at a NUL, as its copy does.
static uint32_t *find_slot(const Names *names, Text name) {
    size_t length = 0;
    uint64_t hash = 0;
    for (; length < text_length(name) && name.at[length]; length++)
        hash = (hash + (uint8_t)name.at[length]) * 0x9e3779b97f4a7c15U;
    for (size_t at = hash >> 32;; at++) {
        uint32_t *slot = &names->slots[at & (names->slot_count - 1)];
        if (*slot == NO_NAME) return slot;
        if (strncmp(names->names[*slot], name.at, length) == 0 && !names->names[*slot][length]) return slot;
    }
}

uint32_t names_find(const Names *names, Text name) {
    return names->slots ? *find_slot(names, name) : NO_NAME;
}

static bool grow(Names *names) {
    size_t count = names->slot_count ? 4 * names->slot_count : 16;
    uint32_t *slots = memory_array(count, sizeof *slots);
    if (!slots) return false;
    memset(slots, 0xff, count * sizeof *slots);
    free(names->slots);
    names->slots = slots;
    names->slot_count = count;
    for (uint32_t i = 0; i < names->count; i++) *find_slot(names, names_text(names, i)) = i;
    return true;
}

uint32_t names_add(Names *names, Text name) {
    if (2 * names->count >= names->slot_count && !grow(names)) return NO_NAME;
    uint32_t *slot = find_slot(names, name);
    if (*slot != NO_NAME) return *slot;
    if (!ARRAY_RESERVE(names->names, names->capacity, names->count + 1)) return NO_NAME;
    names->names[names->count] = text_copy(name);
    if (names->names[names->count]) *slot = (uint32_t)names->count++;
    return *slot;
}

void names_release(Names *names) {
    for (size_t i = 0; i < names->count; i++) free(names->names[i]);
    free(names->names);
    free(names->slots);
    *names = (Names){0};
}
