// Which window of a drape each chosen page of terrain is drawn with.
#include "render/frame/page_choice.h"

#include "base/error.h"
#include "base/memory.h"
#include "base/pool.h"
#include "base/pool_try.h"
#include "base/progress.h"
#include "geometry/pages/drape.h"
#include "geometry/pages/page_tree.h"
#include "geometry/pages/pager.h"
#include "geometry/prepared/snapshot.h"
#include "render/frame/frame_def.h"
#include "scene/texture.h"

#include <string.h>

typedef struct {
    PageChoice *choice;
    Progress *progress;
} LoadJob;

static PageName window_of(const PageChoice *choice, const ChosenPage *page) {
    return drape_window_name(choice->placements[page->placement].draped->drape, page->window);
}

static bool load_window(void *context, size_t index, int worker, Error *error) {
    (void)worker;
    const LoadJob *job = context;
    ChosenPage *page = &job->choice->pages[job->choice->heap[index]];
    page->picture = pager_fetch(window_of(job->choice, page), false, job->progress, error);
    return page->picture;
}

// Failing that, the material's own small copy of the drape is drawn.
static void take_coarser(const PageChoice *choice, ChosenPage *page) {
    const Draping *draping = choice->placements[page->placement].draped;
    while (!page->picture && page->window.level + 1 < draping->drape->level_count) {
        page->window =
            drape_window_under(draping, page_node_bounds(page_node(page->name)), page->window.level + 1);
        page->picture = pager_find(window_of(choice, page));
    }
}

bool page_choice_drape(PageChoice *choice, const PageSearch *search, Pool *pool, Error *error) {
    bool may_wait = search->frame->page_need != PAGES_AT_HAND;
    size_t missing = 0, draped = 0;
    for (ChosenPage *page = choice->pages; !search->picked && page < choice->pages + choice->count; page++) {
        const Draping *draping = choice->placements[page->placement].draped;
        if (!page->is_drawn || !draping) continue;
        draped++;
        page->window =
            drape_window_under(draping, page_node_bounds(page_node(page->name)), page->drape_level);
        page->picture = pager_find(window_of(choice, page));
        if (page->picture) continue;
        if (may_wait)
            choice->heap[missing++] = (uint32_t)(page - choice->pages);
        else if (ARRAY_RESERVE(choice->wishes, choice->wish_capacity, choice->wish_count + 1))
            choice->wishes[choice->wish_count++] = window_of(choice, page);
        if (!may_wait) take_coarser(choice, page);
    }
    if (draped == 0) return true;
    if (!may_wait) pager_wish(search->snapshot->pager, choice->wishes, choice->wish_count);

    Snapshot *snapshot = &choice->snapshot;
    if (!ARRAY_RESERVE(choice->materials, choice->material_capacity, choice->count) ||
        !ARRAY_RESERVE(choice->textures, choice->texture_capacity, snapshot->texture_count + draped))
        return error_out_of_memory(error);
    snapshot->textures =
        memcpy(choice->textures, snapshot->textures, snapshot->texture_count * sizeof(Texture));
    Progress *progress = search->frame->progress;
    return pool_try(pool, missing, load_window, &(LoadJob){choice, progress}, progress, error);
}
