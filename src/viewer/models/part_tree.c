#include "viewer/models/part_tree.h"

#include "base/memory.h"

#include <stdlib.h>
#include <string.h>

// Assemblies are open at first if the list then has no more rows than this.
enum { FIRST_ROWS = 40 };

static const char *folder_of(const Part *part) { return part->folder ? part->folder : ""; }

static int compare_parts(const void *a, const void *b) {
    const Part *first = *(const Part *const *)a, *second = *(const Part *const *)b;
    int order = strverscmp(folder_of(first), folder_of(second));
    return order ? order : (first > second) - (first < second);
}

static bool add_node(PartTree *tree, PartNode node) {
    if (!ARRAY_RESERVE(tree->nodes, tree->node_capacity, tree->node_count + 1)) return false;
    tree->nodes[tree->node_count++] = node;
    return true;
}

static bool add_parts(PartTree *tree, const Scene *scene, const Part **order) {
    uint32_t open[PART_MAX_FOLDER / 2] = {0}, open_count = 0; // the assemblies of the last part
    for (size_t i = 0; i < scene->part_count; i++) {
        uint32_t depth = 0;
        for (const char *name = folder_of(order[i]); *name && depth < COUNT_OF(open); depth++) {
            uint32_t length = (uint32_t)strcspn(name, "/");
            if (depth >= open_count || tree->nodes[open[depth]].length != length ||
                memcmp(tree->nodes[open[depth]].name, name, length) != 0) {
                open[depth] = (uint32_t)tree->node_count;
                open_count = depth + 1;
                if (!add_node(tree, (PartNode){name, length, depth, NO_PART_INDEX, 0, false})) return false;
            }
            name += length + (name[length] == '/');
        }
        open_count = depth;
        uint32_t end = (uint32_t)tree->node_count + 1;
        if (!add_node(tree, (PartNode){order[i]->name, (uint32_t)strlen(order[i]->name), depth,
                                       (uint32_t)(order[i] - scene->parts), end, false}))
            return false;
        while (depth > 0) tree->nodes[open[--depth]].end = end;
    }
    return true;
}

static void open_first_levels(PartTree *tree) {
    for (uint32_t depth = 0; depth < PART_MAX_DEPTH; depth++) {
        size_t rows = 0, above = 0;
        for (size_t i = 0; i < tree->node_count; i++)
            rows += tree->nodes[i].depth <= depth + 1, above += tree->nodes[i].depth <= depth;
        if (rows == above || (rows > FIRST_ROWS && above > depth + 1)) return;
        for (size_t i = 0; i < tree->node_count; i++) tree->nodes[i].is_open |= tree->nodes[i].depth == depth;
    }
}

bool part_tree_build(PartTree *tree, const Scene *scene) {
    if (tree->rows) return true;
    const Part **order = memory_array(scene->part_count, sizeof(Part *));
    if (!order) return false;
    for (size_t i = 0; i < scene->part_count; i++) order[i] = &scene->parts[i];
    qsort(order, scene->part_count, sizeof(Part *), compare_parts);
    tree->node_count = 0;
    if (add_parts(tree, scene, order)) tree->rows = memory_array(tree->node_count, sizeof *tree->rows);
    free(order);
    if (tree->rows) open_first_levels(tree);
    return tree->rows;
}

void part_tree_release(PartTree *tree) {
    free(tree->nodes);
    free(tree->rows);
}

static bool has_text(const PartNode *node, const char *search) {
    const char *found = strcasestr(node->name, search);
    return found && found + strlen(search) <= node->name + node->length;
}

void part_tree_list(PartTree *tree, const char *search) {
    tree->row_count = 0;
    for (uint32_t i = 0; i < tree->node_count;
         i = *search || tree->nodes[i].is_open ? i + 1 : tree->nodes[i].end)
        if (!*search || has_text(&tree->nodes[i], search)) tree->rows[tree->row_count++] = i;
}

size_t part_tree_reveal(PartTree *tree, size_t part) {
    size_t node = 0;
    while (node + 1 < tree->node_count && tree->nodes[node].part != part) node++;
    for (size_t i = 0; i < node; i++) tree->nodes[i].is_open |= tree->nodes[i].end > node;
    return node;
}
