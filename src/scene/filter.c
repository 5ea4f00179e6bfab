#include "scene/filter.h"

#include <stdio.h>
#include <strings.h>

bool filters_equal(const Filters *a, const Filters *b) {
    bool equal = a->count == b->count;
    for (size_t i = 0; equal && i < a->count; i++) {
        const Filter *first = &a->filters[i], *second = &b->filters[i];
        equal = strcmp(first->name, second->name) == 0 && first->excludes == second->excludes &&
                first->range_count == second->range_count;
        for (int j = 0; equal && j < first->range_count; j++)
            equal =
                first->ranges[j][0] == second->ranges[j][0] && first->ranges[j][1] == second->ranges[j][1];
    }
    return equal;
}

bool filters_keep(const Filters *filters, const char *name, double value) {
    for (const Filter *filter = filters->filters; filter < filters->filters + filters->count; filter++)
        if (strcasecmp(filter->name, name) == 0 && !filter_keeps(filter, value, false)) return false;
    return true;
}

// All filters on the name give way to one, which lists the labels that are off.
bool filters_toggle(Filters *filters, const char *name, const Labels *labels, double value) {
    Filter off = {.excludes = true};
    snprintf(off.name, sizeof off.name, "%s", name);
    for (int i = 0; i < labels->count && i < FIELD_MAX_LABELS; i++) {
        double label = labels->values[i];
        if (filters_keep(filters, name, label) != (label == value)) continue;
        off.ranges[off.range_count][0] = off.ranges[off.range_count][1] = label;
        off.range_count++;
    }
    Filters changed = {0};
    for (size_t i = 0; i < filters->count; i++)
        if (strcasecmp(filters->filters[i].name, name) != 0)
            changed.filters[changed.count++] = filters->filters[i];
    if (off.range_count > 0 && changed.count == MAX_FILTERS) return false;
    if (off.range_count > 0) changed.filters[changed.count++] = off;
    *filters = changed;
    return true;
}
