// Which pages a frame draws. The rest of the renderer knows nothing of their hierarchy: it is given a
// snapshot in which each chosen page is one more instance.
#pragma once

#include "geometry/pages/drape.h"

#include "geometry/prepared/snapshot.h"
#include "render/frame/draw.h"

// A node that the search has reached.
typedef struct ChosenPage {
    PageName name;
    uint32_t placement, parent;
    float error;         // its coarseness, in pixels
    float spacing_scale; // on its points
    bool is_widened;     // its points are a pixel wider than the size that is set
    bool is_drawn;
    PageForm form;
    Page *pinned;         // NULL if each tile is to borrow it
    uint32_t drape_level; // that is sharp enough
    DrapeWindow window;
    Page *picture; // of that window, pinned; may be NULL
} ChosenPage;

// A tree as one instance puts it before the eye. All but the transform is in the tree's coordinates.
typedef struct {
    uint32_t instance;
    Affine transform;      // to the scene
    const Draping *draped; // may be NULL
    Vec3 eye;
    double scale;                // pixels for each unit of length: in perspective, at a distance of 1
    Section sides[5 + MAX_CUTS]; // beyond which nothing is drawn: the cuts, and then the view's
    int cut_count, side_count;
} TreePlacement;

// Zeroed at first, and used again for each frame.
typedef struct {
    ChosenPage *pages; // parents before their children
    size_t count, capacity;
    TreePlacement *placements;
    size_t placement_count, placement_capacity;
    uint32_t *heap;
    size_t heap_capacity;
    PageName *wishes;
    size_t wish_count, wish_capacity;

    Snapshot snapshot; // it borrows from the source, and must not be retained
    Instance *instances;
    SnapshotMesh *meshes;
    Material *materials; // of the draped pages
    Texture *textures;
    size_t instance_capacity, mesh_capacity, material_capacity, texture_capacity;
} PageChoice;

typedef struct {
    const Snapshot *snapshot;
    const FrameDef *frame;
    const View *view;
    const PixelBox *picked; // if set, only these pixels matter, and they must show real primitives
} PageSearch;

// Fills `pages`. Unless it takes only those at hand, the result depends on the search alone. Fails when out
// of memory.
bool page_choice_search(PageChoice *choice, const PageSearch *search);
// Loads the pages if they fit in memory together, and fills `snapshot`.
bool page_choice_gather(PageChoice *choice, const PageSearch *search, Pool *pool, Error *error);
// A step of that: pins the drape's window for each page that is drawn.
bool page_choice_drape(PageChoice *choice, const PageSearch *search, Pool *pool, Error *error);
// Lets the pages go, once the frame has been drawn or has failed.
void page_choice_finish(PageChoice *choice);
void page_choice_release(PageChoice *choice);

static inline size_t page_bytes(PageName name) {
    return (size_t)page_node(name)->primitive_count * name.tree->bytes_per_primitive;
}
