#include "formats/las/copc.h"

#include "base/memory.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

// Offsets in the description, and in an entry of the index.
enum { CENTRE = 0, HALF_SIZE = 24, SPACING = 32, ROOT_OFFSET = 40, ROOT_SIZE = 48, INFO_SIZE = 56 };
enum { ENTRY_OFFSET = 16, ENTRY_BYTES = 24, ENTRY_POINTS = 28, ENTRY_SIZE = 32 };
enum { DEEPEST_LEVEL = 20, ENTRY_IS_PAGE = -1 };

typedef struct {
    uint64_t path; // a 1, and then three bits for each level: sorted by this, siblings follow each other
    int32_t level, cell[3];
    size_t part;
} Entry;

typedef struct {
    const InputFile *input;
    const CloudPart *parts;
    size_t part_count;
    Entry *entries;
    size_t count, capacity;
    size_t bytes_left; // pages may name each other, but cannot hold more than the file
} Index;

static int compare_offsets(const void *offset, const void *part) {
    size_t a = *(const size_t *)offset, b = ((const CloudPart *)part)->offset;
    return (a > b) - (a < b);
}

static bool add_entry(Index *index, const uint8_t *bytes) {
    Entry entry = {1, SCALAR_AT(int32_t, bytes), {0}, NO_PART};
    memcpy(entry.cell, bytes + sizeof entry.level, sizeof entry.cell);
    if (entry.level < 0 || entry.level > DEEPEST_LEVEL ||
        (uint32_t)(entry.cell[0] | entry.cell[1] | entry.cell[2]) >> entry.level)
        return false;
    for (int bit = entry.level; bit-- > 0;)
        for (int axis = 0; axis < 3; axis++) entry.path = entry.path << 1 | (entry.cell[axis] >> bit & 1);

    size_t offset = SCALAR_AT(uint64_t, bytes + ENTRY_OFFSET),
           points = SCALAR_AT(uint32_t, bytes + ENTRY_POINTS);
    if (points > 0) {
        const CloudPart *part =
            bsearch(&offset, index->parts, index->part_count, sizeof *part, compare_offsets);
        if (!part || part->count != points) return false;
        entry.part = (size_t)(part - index->parts);
    }
    if (!ARRAY_RESERVE(index->entries, index->capacity, index->count + 1)) return false;
    index->entries[index->count++] = entry;
    return true;
}

static bool read_page(Index *index, uint64_t offset, uint64_t size, int depth) {
    const InputFile *input = index->input;
    if (offset > input->size || size > input->size - offset || size > index->bytes_left ||
        depth > DEEPEST_LEVEL)
        return false;
    index->bytes_left -= size;
    for (const uint8_t *entry = input->bytes + offset; size >= ENTRY_SIZE;
         entry += ENTRY_SIZE, size -= ENTRY_SIZE) {
        bool ok = SCALAR_AT(int32_t, entry + ENTRY_POINTS) == ENTRY_IS_PAGE
                      ? read_page(index, SCALAR_AT(uint64_t, entry + ENTRY_OFFSET),
                                  SCALAR_AT(uint32_t, entry + ENTRY_BYTES), depth + 1)
                      : add_entry(index, entry);
        if (!ok) return false;
    }
    return true;
}

static int compare_paths(const void *a, const void *b) {
    uint64_t first = ((const Entry *)a)->path, second = ((const Entry *)b)->path;
    return (first > second) - (first < second);
}

static bool names_each_part_once(const Index *index) {
    bool *is_named = memory_zeroed(index->part_count, sizeof *is_named), ok = is_named;
    size_t named = 0;
    for (const Entry *entry = index->entries; ok && entry < index->entries + index->count; entry++) {
        if (entry->part == NO_PART) continue;
        ok = !is_named[entry->part];
        is_named[entry->part] = true;
        named++;
    }
    free(is_named);
    return ok && named == index->part_count;
}

static OctreeNode node_of(const Copc *copc, const Entry *entry) {
    double info[ROOT_OFFSET / sizeof(double)];
    memcpy(info, copc->info.at, sizeof info);
    double half = info[HALF_SIZE / sizeof *info], side = ldexp(2 * half, -entry->level);
    const double *centre = info + CENTRE;
    Vec3 low = {centre[0] - half + side * entry->cell[0], centre[1] - half + side * entry->cell[1],
                centre[2] - half + side * entry->cell[2]};
    Affine to_lengths = affine_scaling(copc->units);
    Bounds box = bounds_transform((Bounds){low, vec3_add(low, (Vec3){side, side, side})}, &to_lengths);
    // Both are widened for the rounding of the points to the file's steps.
    box = bounds_intersection(bounds_widened(box, copc->step), bounds_widened(copc->extent, copc->step));
    return (OctreeNode){.box = box,
                        .spacing = ldexp(info[SPACING / sizeof *info], -entry->level) * copc->units.x,
                        .part = entry->part};
}

// In the order of their paths, the parents of the entries never go back.
static bool link_nodes(const Copc *copc, const Index *index, OctreeNode *nodes) {
    const Entry *entries = index->entries;
    for (size_t i = 0, parent = 0; i < index->count; i++) {
        nodes[i] = node_of(copc, &entries[i]);
        if (!vec3_is_finite(bounds_size(nodes[i].box)) || !isnormal((float)nodes[i].spacing) ||
            nodes[i].spacing < 0)
            return false;
        if (i == 0) continue;
        while (parent < i && entries[parent].path < entries[i].path >> 3) parent++;
        if (entries[parent].path != entries[i].path >> 3 || entries[i].path == entries[i - 1].path)
            return false;
        if (nodes[parent].child_count++ == 0) nodes[parent].first_child = (uint32_t)i;
    }
    return entries->path == 1 && entries->part != NO_PART;
}

Octree copc_read_octree(const void *context, const CloudPart *parts, size_t part_count) {
    const Copc *copc = context;
    Index index = {copc->input, parts, part_count, .bytes_left = copc->input->size};
    Octree octree = {0};
    if (text_length(copc->info) >= INFO_SIZE &&
        read_page(&index, SCALAR_AT(uint64_t, copc->info.at + ROOT_OFFSET),
                  SCALAR_AT(uint64_t, copc->info.at + ROOT_SIZE), 0) &&
        index.count > 0 && names_each_part_once(&index)) {
        qsort(index.entries, index.count, sizeof *index.entries, compare_paths);
        octree = (Octree){memory_array(index.count, sizeof *octree.nodes), index.count};
    }
    if (!octree.nodes || !link_nodes(copc, &index, octree.nodes)) {
        free(octree.nodes);
        octree = (Octree){0};
    }
    free(index.entries);
    return octree;
}
