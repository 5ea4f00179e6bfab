// The XML of an E57 file: a tree of typed elements, whose leaves hold their values as text.
#pragma once

#include "formats/common/text.h"

typedef struct {
    char *name, *text; // the latter may be NULL
    int depth;
    size_t end;                                                      // the index after its last descendant
    enum { E57_STRUCTURE, E57_INTEGER, E57_FLOAT, E57_STRING } type; // vectors count as structures
    // Its attributes.
    int64_t least, greatest; // of an integer before it is scaled
    double scale, shift;     // 1 and 0 unless it is a scaled integer
    double low, high;        // the limits of its value; infinite if a float states none
    bool is_single;          // a float of 32 bits
    int64_t file_offset, record_count;
} E57Element;

typedef struct {
    E57Element *elements; // each before its descendants
    size_t count, capacity;
} E57Tree;

// It must be released even on failure.
bool e57_tree_parse(E57Tree *tree, Text xml, Error *error);
void e57_tree_release(E57Tree *tree);

// The child after `previous`, or the first if that is NULL. NULL after the last, and for a NULL parent.
const E57Element *e57_next_child(const E57Tree *tree, const E57Element *parent, const E57Element *previous);
const E57Element *e57_child(const E57Tree *tree, const E57Element *parent, const char *name);
// The value of a child, or `absent`. An empty element stands for zero, and one that holds no number gives
// NaN.
double e57_number(const E57Tree *tree, const E57Element *parent, const char *name, double absent);
