// Tests on values, which decide what is drawn.
#pragma once

#include "scene/field.h"

enum { FILTER_MAX_RANGES = FIELD_MAX_LABELS, MAX_FILTERS = 8 };

typedef struct {
    char name[FIELD_NAME_SIZE]; // of a field, or as for quantity_named()
    double ranges[FILTER_MAX_RANGES][2];
    int range_count;
    int excludes; // it keeps what lies in none of the ranges
} Filter;

// All must hold. A mesh that lacks a filter's field passes it.
typedef struct {
    Filter filters[MAX_FILTERS];
    size_t count;
} Filters;

// With `as_float` the ranges are rounded as the values were, so that 0.1 finds the float nearest to it.
static inline bool filter_keeps(const Filter *filter, double value, bool as_float) {
    bool within = false;
    for (int i = 0; i < filter->range_count; i++) {
        const double *range = filter->ranges[i];
        within |= as_float ? value >= (float)range[0] && value <= (float)range[1]
                           : value >= range[0] && value <= range[1];
    }
    return within != filter->excludes;
}

bool filters_equal(const Filters *a, const Filters *b);
bool filters_keep(const Filters *filters, const char *name, double value);

// Switches one label off, or on again. `labels` are all that there are. False if there is no room.
bool filters_toggle(Filters *filters, const char *name, const Labels *labels, double value);
