#include "geometry/pages/paged_walk.h"

#include "geometry/pages/pager.h"

static bool walk_node(const PagedMesh *mesh, PageName name, const PagedWalk *walk, Error *error) {
    if (walk->enters && !walk->enters(walk->context, paged_node_bounds(mesh, name), name)) return true;
    const PageNode *node = page_node(name);
    bool will_do = node->coarseness < walk->tolerance;
    if (walk->visit && (will_do || page_is_real(name)) && node->primitive_count > 0) {
        if (progress_cancelled(walk->progress)) return error_set(error, "cancelled");
        Page *page = pager_fetch(name, true, walk->progress, error);
        if (!page) return false;
        walk->visit(walk->context, &page->forms[PAGE_BARE], vec3_sub(name.tree->origin, mesh->origin));
        pager_unpin(name.tree->pager, page);
    }
    for (uint32_t i = 0; !will_do && i < node->child_count; i++)
        if (!walk_node(mesh, (PageName){name.tree, node->first_child + i}, walk, error)) return false;
    return true;
}

bool paged_walk(const Paged *paged, const PagedWalk *walk, Error *error) {
    const PagedMesh *mesh = paged_mesh(paged);
    for (size_t i = 0; i < mesh->tree_count; i++)
        if (!walk_node(mesh, (PageName){mesh->trees[i], 0}, walk, error)) return false;
    return true;
}
