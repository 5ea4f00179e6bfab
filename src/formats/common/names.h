// A set of names, numbered in the order of their first appearance.
#pragma once

#include "formats/common/text.h"

#define NO_NAME UINT32_MAX

// Start from {0}.
typedef struct {
    char **names;
    size_t count, capacity;
    uint32_t *slots; // a hash table of numbers, with NO_NAME where empty
    size_t slot_count;
} Names;

static inline Text names_text(const Names *names, size_t number) {
    return text_from_string(names->names[number]);
}

// NO_NAME if it is absent. Several threads may search at once.
uint32_t names_find(const Names *names, Text name);
// The name's number, after adding a copy if it is new; NO_NAME when out of memory.
uint32_t names_add(Names *names, Text name);
void names_release(Names *names);
