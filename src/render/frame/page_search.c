// From the roots down, the node whose coarseness shows most is replaced by its children, until none shows or
// the frame has as many primitives as it can afford (Schütz, "Potree", 2016, does the same).
#include "base/memory.h"
#include "geometry/pages/height_page.h"
#include "geometry/pages/pager.h"
#include "render/frame/page_choice.h"

#include <float.h>
#include <math.h>

// In pixels. A cloud in full detail has every point. Terrain has every cell that is over half a pixel wide.
static const float auto_tolerance = 1, full_terrain_tolerance = 0.125F;

// Points for each pixel, and the least size of picture that this is counted for. A triangle counts as
// several.
enum { TRIANGLE_COST = 5 };
static const double auto_allowance = 0.36, bounded_allowance = 16, least_pixels = 1 << 19;

// A thinned page has a point for each cell. Points of a set size leave gaps once the cells are over this
// share of their width. Then they are drawn a pixel wider, which lets the cells be so many pixels wider too.
static const float gapless_share = 0.75F, widened_gain = 0.5F;

// Terrain that is out of sight may cast its shadow into it, for which this much less detail will do.
static const float unseen_share = 0.125F;

#define NO_PARENT UINT32_MAX

typedef struct {
    PageChoice *choice;
    const PageSearch *def;
    size_t heap_count;
    bool is_auto, takes_what_is_at_hand;
    double primitives_left, bytes_left;
    float coarsest; // the greatest error of those that are drawn for want of better
} Search;

static void add_sides_of_view(TreePlacement *placement, const Affine *to_view, const PageSearch *def) {
    const View *view = def->view;
    if (view->projection == PROJECTION_ANGULAR) return;
    PixelBox box = def->picked ? *def->picked : (PixelBox){0, 0, view->width, view->height};
    const double ends[4] = {view->centre[0] - box.left, box.right - view->centre[0],
                            view->centre[1] - box.top, box.bottom - view->centre[1]};
    // Points that have no spacing, such as a terrain's vertices, are a few pixels wide.
    double margin = 3 + fmaxf(def->frame->point_size, 2 * def->frame->point_scale) / 2;
    bool is_flat = view->projection == PROJECTION_ORTHOGRAPHIC;
    for (int i = 0; i < 4; i++) {
        Vec3 normal = vec3_axis(i / 2, i % 2 ? 1 : -1);
        double reach = (ends[i] + margin) / view->scale;
        normal.z = is_flat ? 0 : -reach;
        placement->sides[placement->side_count++] =
            section_before((Section){normal, is_flat ? reach : 0}, to_view);
    }
    if (!is_flat)
        placement->sides[placement->side_count++] = section_before((Section){{0, 0, -1}, 0}, to_view);
}

static void place_tree(TreePlacement *placement, const PageSearch *def) {
    Section cuts[MAX_CUTS];
    placement->side_count = placement->cut_count = frame_def_cuts(def->frame, cuts);
    for (int i = 0; i < placement->cut_count; i++)
        placement->sides[i] = section_before(cuts[i], &placement->transform);
    Affine to_view = affine_multiply(&def->view->from_scene, &placement->transform),
           from_view = affine_identity();
    add_sides_of_view(placement, &to_view, def);
    affine_invert(&to_view, &from_view);
    placement->eye = affine_column(&from_view, 3);
    placement->scale = def->view->scale;
    if (def->view->projection == PROJECTION_ORTHOGRAPHIC)
        placement->scale *= cbrt(fabs(affine_determinant(&to_view)));
}

static bool lies_beyond(const Section *sides, int count, Bounds box) {
    Vec3 centre = bounds_centre(box), half = vec3_scale(bounds_size(box), 0.5);
    for (const Section *side = sides; side < sides + count; side++) {
        Vec3 n = side->normal;
        if (vec3_dot(n, centre) - vec3_dot((Vec3){fabs(n.x), fabs(n.y), fabs(n.z)}, half) > side->offset)
            return true;
    }
    return false;
}

static bool is_cloud(PageName name) { return name.tree->shape.kind == PRIMITIVE_POINTS; }

static double cost_of(const Search *search, PageName name) {
    double count = page_node(name)->primitive_count;
    if (!search->is_auto) return count;
    if (!is_cloud(name)) return count * TRIANGLE_COST;
    // Points of a set size hardly grow to close a coarse page's gaps, so they get what a still view does.
    return search->def->frame->point_size > 0 ? count * (auto_allowance / bounded_allowance) : count;
}

static float pixels_across(const Search *search, const TreePlacement *placement, float length,
                           double distance) {
    if (search->def->view->projection == PROJECTION_ORTHOGRAPHIC) distance = 1;
    return length > 0 ? (float)fmin(length * placement->scale / distance, FLT_MAX) : 0;
}

static bool may_widen(const Search *search, PageName name) {
    return search->is_auto && search->def->frame->point_size > 0 && is_cloud(name) && !name.tree->is_additive;
}

static float tolerance_of(const Search *search, PageName name) {
    const FrameDef *frame = search->def->frame;
    if (search->def->picked) return 0;
    // Edges and vertices would show a coarser level for what it is.
    if (!is_cloud(name))
        return search->is_auto && frame->look.style == STYLE_SOLID ? auto_tolerance : full_terrain_tolerance;
    // A cut or a filter may leave few of a coarse page's points, and so show that it is coarse.
    if (!search->is_auto || frame_def_is_cut(frame) || frame->filters.count > 0) return 0;
    return auto_tolerance * fmaxf(frame->point_size, 1) + (may_widen(search, name) ? widened_gain : 0);
}

// Sets `is_drawn` if it can appear, and its error.
static void assess(const Search *search, ChosenPage *page) {
    const FrameDef *frame = search->def->frame;
    const TreePlacement *placement = &search->choice->placements[page->placement];
    page->drape_level = DRAPE_MAX_LEVELS;
    const PageNode *node = page_node(page->name);
    Bounds box = page_node_bounds(node);
    double rounding = FLT_EPSILON * (vec3_length(box.min) + vec3_length(box.max));
    Bounds reach = bounds_widened(box, rounding + node->spacing * fmaxf(frame->point_scale, 1));
    if (lies_beyond(placement->sides, placement->cut_count, reach)) return;
    bool is_seen = !lies_beyond(placement->sides + placement->cut_count,
                                placement->side_count - placement->cut_count, reach);
    page->is_drawn = is_seen || (frame->shadows && !is_cloud(page->name));
    double distance = bounds_distance(box, placement->eye);
    page->error = pixels_across(search, placement, node->coarseness, distance) * (is_seen ? 1 : unseen_share);
    if (!placement->draped || !is_seen || search->def->picked) return;
    // A page has one window of the drape, so it must be small enough for a window that is sharp enough.
    page->drape_level = drape_level_for(placement->draped, pixels_across(search, placement, 1, distance));
    uint32_t fitting = drape_window_under(placement->draped, box, 0).level;
    if (fitting > page->drape_level)
        page->error =
            fmaxf(page->error, ldexpf(tolerance_of(search, page->name), (int)(fitting - page->drape_level)));
}

static bool shows_more(const PageChoice *choice, uint32_t a, uint32_t b) {
    return choice->pages[a].error > choice->pages[b].error;
}

static void heap_push(Search *search, uint32_t index) {
    uint32_t *heap = search->choice->heap;
    size_t at = search->heap_count++;
    for (; at > 0 && shows_more(search->choice, index, heap[(at - 1) / 2]); at = (at - 1) / 2)
        heap[at] = heap[(at - 1) / 2];
    heap[at] = index;
}

static uint32_t heap_pop(Search *search) {
    uint32_t *heap = search->choice->heap, top = heap[0], last = heap[--search->heap_count];
    size_t at = 0;
    for (size_t child; (child = 2 * at + 1) < search->heap_count; at = child) {
        child += child + 1 < search->heap_count && shows_more(search->choice, heap[child + 1], heap[child]);
        if (!shows_more(search->choice, heap[child], last)) break;
        heap[at] = heap[child];
    }
    heap[at] = last;
    return top;
}

static bool make_room(PageChoice *choice, size_t more) {
    return ARRAY_RESERVE(choice->pages, choice->capacity, choice->count + more) &&
           ARRAY_RESERVE(choice->heap, choice->heap_capacity, choice->count + more) &&
           ARRAY_RESERVE(choice->wishes, choice->wish_capacity, choice->wish_count + more);
}

// Pins it if it is in memory, and otherwise wishes for it. Returns whether the frame can do with that.
static bool take_if_at_hand(Search *search, ChosenPage *page) {
    if (!search->takes_what_is_at_hand || page_node(page->name)->primitive_count == 0) return true;
    search->bytes_left -= (double)page_bytes(page->name);
    page->pinned = pager_find(page->name);
    if (!page->pinned && search->bytes_left >= 0)
        search->choice->wishes[search->choice->wish_count++] = page->name;
    return page->pinned || !page->is_drawn;
}

static void admit(Search *search, uint32_t index) {
    const ChosenPage *page = &search->choice->pages[index];
    if (!page->is_drawn) return;
    search->primitives_left -= cost_of(search, page->name);
    const PageNode *node = page_node(page->name);
    if (node->child_count == 0 || !(page->error > tolerance_of(search, page->name))) return;
    __builtin_prefetch(&page->name.tree->nodes[node->first_child].child_count);
    heap_push(search, index);
}

static bool add_root(Search *search, uint32_t instance, const PagedMesh *mesh, const PageTree *tree) {
    PageChoice *choice = search->choice;
    if (!make_room(choice, 1) ||
        !ARRAY_RESERVE(choice->placements, choice->placement_capacity, choice->placement_count + 1))
        return false;
    TreePlacement *placement = &choice->placements[choice->placement_count];
    placement->instance = instance;
    placement->draped = mesh->draping.drape ? &mesh->draping : NULL;
    placement->transform =
        paged_tree_transform(mesh, tree, &search->def->snapshot->instances[instance].transform);
    place_tree(placement, search->def);
    ChosenPage *root = &choice->pages[choice->count];
    *root = (ChosenPage){.name = {tree, 0},
                         .placement = (uint32_t)choice->placement_count,
                         .parent = NO_PARENT,
                         .spacing_scale = 1};
    assess(search, root);
    if (!root->is_drawn) return true;
    choice->placement_count++;
    root->is_drawn = take_if_at_hand(search, root);
    admit(search, (uint32_t)choice->count++);
    return true;
}

// Returns false if the frame cannot afford it.
static bool refine(Search *search, uint32_t index) {
    PageChoice *choice = search->choice;
    ChosenPage *parent = &choice->pages[index], *children = choice->pages + choice->count;
    const PageTree *tree = parent->name.tree;
    const PageNode *node = page_node(parent->name);
    double spared = tree->is_additive ? 0 : cost_of(search, parent->name), primitives = 0, bytes = 0;
    for (uint32_t i = 0; i < node->child_count; i++) {
        children[i] = (ChosenPage){.name = {tree, node->first_child + i},
                                   .placement = parent->placement,
                                   .parent = index,
                                   .spacing_scale = 1};
        assess(search, &children[i]);
        primitives += children[i].is_drawn ? cost_of(search, children[i].name) : 0;
        bytes += (double)page_bytes(children[i].name);
    }
    if (primitives - spared > search->primitives_left || bytes > search->bytes_left) return false;

    // Those that are out of sight are wished for too, so that turning the eye does not bring the parent back.
    bool are_ready = true;
    for (uint32_t i = 0; i < node->child_count; i++) are_ready &= take_if_at_hand(search, &children[i]);
    for (uint32_t i = 0; i < node->child_count; i++) {
        children[i].is_drawn &= are_ready;
        admit(search, (uint32_t)choice->count++);
    }
    if (are_ready) parent->is_drawn = tree->is_additive;
    if (are_ready)
        search->primitives_left += spared;
    else
        search->coarsest = fmaxf(search->coarsest, parent->error);
    return true;
}

// Points that add to their children's are as narrow as those, if a child is about as full as its parent.
static void narrow_parent(PageChoice *choice, const ChosenPage *page) {
    if (page->parent == NO_PARENT) return;
    ChosenPage *parent = &choice->pages[page->parent];
    if (2 * page_node(page->name)->primitive_count >= page_node(parent->name)->primitive_count)
        parent->spacing_scale = fminf(parent->spacing_scale, page->spacing_scale / 2);
}

// A leaf needs no skirt if the level above is too coarse even at its far side, since its neighbours are then
// leaves too. That is so wherever a skirt would be deep enough to see.
static PageForm form_of_terrain(const Search *search, const ChosenPage *page) {
    const FrameDef *frame = search->def->frame;
    if (search->def->picked || frame_def_is_cut(frame) || frame->look.style > STYLE_EDGES) return PAGE_BARE;
    const PageNode *node = page_node(page->name);
    const TreePlacement *placement = &search->choice->placements[page->placement];
    Bounds box = page_node_bounds(node);
    float above = pixels_across(search, placement, 2 * node->spacing / CELLS_PER_ERROR,
                                bounds_distance(box, placement->eye) + bounds_diagonal(box));
    return node->coarseness == 0 && above > fmaxf(search->coarsest, tolerance_of(search, page->name))
               ? PAGE_BARE
               : PAGE_SKIRTED;
}

static Search begin(PageChoice *choice, const PageSearch *def) {
    const FrameDef *frame = def->frame;
    choice->count = choice->placement_count = choice->wish_count = 0;
    Search search = {.choice = choice,
                     .def = def,
                     .is_auto = frame->auto_detail,
                     .primitives_left = INFINITY,
                     .bytes_left = INFINITY};
    if (def->picked) return search;
    double pixels = fmax((double)def->view->width * def->view->height, least_pixels);
    if (search.is_auto || frame->page_need != PAGES_ALL)
        search.primitives_left = pixels * (search.is_auto ? auto_allowance : bounded_allowance);
    search.takes_what_is_at_hand = frame->page_need == PAGES_AT_HAND;
    if (search.takes_what_is_at_hand) search.bytes_left = (double)pager_limit(def->snapshot->pager) / 2;
    return search;
}

// Each of a survey's thousands of tiles is four loads away, which the last frame has pushed out of the
// caches. In a loop that does nothing else, the waits overlap.
static void prefetch_roots(const Snapshot *snapshot) {
    for (size_t i = 0; i < snapshot->mesh_count; i++) {
        const PagedMesh *mesh = paged_mesh(snapshot->meshes[i].paged);
        for (size_t k = 0; mesh && k < mesh->tree_count; k++) {
            const PageTree *tree = mesh->trees[k];
            __builtin_prefetch(tree->nodes);
            __builtin_prefetch(tree->nodes + 1);
            __builtin_prefetch(tree->resident);
            __builtin_prefetch(&tree->shape.kind);
            __builtin_prefetch(&tree->origin);
        }
    }
}

bool page_choice_search(PageChoice *choice, const PageSearch *def) {
    Search search = begin(choice, def);
    const Snapshot *snapshot = def->snapshot;
    prefetch_roots(snapshot);
    for (uint32_t i = 0; i < snapshot->instance_count; i++) {
        const PagedMesh *mesh = paged_mesh(snapshot->meshes[snapshot->instances[i].mesh].paged);
        for (size_t k = 0; mesh && !snapshot->instances[i].suspended && k < mesh->tree_count; k++)
            if (!add_root(&search, i, mesh, mesh->trees[k])) return false;
    }
    while (search.heap_count > 0) {
        uint32_t index = heap_pop(&search);
        if (!make_room(choice, page_node(choice->pages[index].name)->child_count)) return false;
        if (refine(&search, index)) continue;
        search.coarsest = fmaxf(search.coarsest, choice->pages[index].error);
        break;
    }
    for (ChosenPage *page = choice->pages + choice->count; page > choice->pages;) {
        if (!(--page)->is_drawn) continue;
        if (page->name.tree->is_additive) narrow_parent(choice, page);
        page->is_widened =
            may_widen(&search, page->name) && page->error > gapless_share * fmaxf(def->frame->point_size, 1);
        if (!is_cloud(page->name)) page->form = form_of_terrain(&search, page);
        page->is_drawn = page_node(page->name)->primitive_count > 0;
    }
    if (search.takes_what_is_at_hand) pager_wish(snapshot->pager, choice->wishes, choice->wish_count);
    return true;
}
