// A few thousand primitives of a large mesh, ready to draw: what is loaded and dropped as one.
#pragma once

#include "geometry/clusters/cluster.h"
#include "scene/texture.h"

// A page of terrain has a skirt: a short wall that hangs from its border, and closes the cracks towards
// neighbours of another level (Ulrich, "Rendering Massive Terrains using Chunked Level of Detail Control",
// 2002).
typedef enum { PAGE_BARE, PAGE_SKIRTED, PAGE_FORM_COUNT } PageForm;

typedef struct Page {
    ClusterMesh forms[PAGE_FORM_COUNT]; // their clusters share `words`
    uint32_t *words;
    Texture texture; // instead of those, in a page of a picture
    size_t bytes;

    // The pager's.
    struct Page **home, *older, *newer;
    int pins;
    bool is_passing;
} Page;

// With room for the words of its clusters. NULL when out of memory.
Page *page_create(size_t word_count);
void page_destroy(Page *page); // accepts NULL

// Copies the list of clusters, whose words are filled, and builds their tree. `shape` gives their kind and
// layout. Fails when out of memory.
bool page_set_form(Page *page, PageForm form, const ClusterMesh *shape, const Cluster *clusters,
                   size_t count);
