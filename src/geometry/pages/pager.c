#include "geometry/pages/pager.h"

#include "base/lock.h"
#include "base/memory.h"
#include "base/pool_try.h"

#include <assert.h>
#include <stdlib.h>

#include <stdatomic.h>

// The pages that are not pinned, in the order of their last use.
typedef struct {
    Page *oldest, *newest;
    size_t bytes;
} Queue;

struct Pager {
    atomic_size_t limit;
    _Atomic uint32_t arrivals;

    Lock *lock;      // over the rest, and over what pages and trees keep for the pager
    Queue queues[2]; // by Page.is_passing
    size_t bytes;    // with those that are pinned
    PageName *wishes;
    size_t wish_count, wish_capacity, granted_count;
};

Pager *pager_create(size_t limit) {
    Pager *pager = memory_zeroed(1, sizeof *pager);
    if (!pager) return NULL;
    pager->limit = limit;
    pager->lock = lock_create();
    if (pager->lock) return pager;
    free(pager);
    return NULL;
}

static void dequeue(Pager *pager, Page *page) {
    Queue *queue = &pager->queues[page->is_passing];
    *(page->older ? &page->older->newer : &queue->oldest) = page->newer;
    *(page->newer ? &page->newer->older : &queue->newest) = page->older;
    queue->bytes -= page->bytes;
}

static void enqueue(Pager *pager, Page *page) {
    Queue *queue = &pager->queues[page->is_passing];
    page->older = queue->newest;
    page->newer = NULL;
    *(page->older ? &page->older->newer : &queue->oldest) = page;
    queue->newest = page;
    queue->bytes += page->bytes;
}

// Gives up the lock. Pages are freed only after that, since freeing can be slow.
static void trim_and_unlock(Pager *pager) {
    Page *dropped = NULL;
    while (pager->bytes > pager->limit) {
        const Queue *kept = &pager->queues[false], *passing = &pager->queues[true];
        Page *page = kept->bytes > 2 * passing->bytes ? kept->oldest : passing->oldest;
        if (!page) break;
        dequeue(pager, page);
        pager->bytes -= page->bytes;
        *page->home = NULL;
        page->older = dropped;
        dropped = page;
    }
    lock_give(pager->lock);
    for (Page *next; dropped; dropped = next) {
        next = dropped->older;
        page_destroy(dropped);
    }
}

size_t pager_limit(const Pager *pager) { return pager->limit; }

void pager_set_limit(Pager *pager, size_t limit) {
    lock_take(pager->lock);
    pager->limit = limit;
    trim_and_unlock(pager);
}

void pager_drop_all(Pager *pager) {
    size_t limit = pager->limit;
    pager_set_limit(pager, 0);
    pager_set_limit(pager, limit);
}

void pager_destroy(Pager *pager) {
    if (!pager) return;
    pager_set_limit(pager, 0);
    assert(pager->bytes == 0);
    lock_destroy(pager->lock);
    free(pager->wishes);
    free(pager);
}

static Page *pin(Pager *pager, Page *page, bool is_passing) {
    if (!page) return NULL;
    if (page->pins++ == 0) dequeue(pager, page);
    page->is_passing &= is_passing;
    return page;
}

static Page *find(PageName name, bool is_passing) {
    Pager *pager = name.tree->pager;
    lock_take(pager->lock);
    Page *page = pin(pager, name.tree->resident[name.node], is_passing);
    lock_give(pager->lock);
    return page;
}

Page *pager_find(PageName name) { return find(name, false); }

// Two threads may load one page at once. That is rare, and costs less than making one wait for the other.
Page *pager_fetch(PageName name, bool is_passing, Progress *progress, Error *error) {
    Page *page = find(name, is_passing);
    if (page) return page;
    Page *loaded = name.tree->load(name.tree, name.node, progress, error);
    if (!loaded) return NULL;

    Pager *pager = name.tree->pager;
    Page **home = &name.tree->resident[name.node];
    lock_take(pager->lock);
    page = pin(pager, *home, is_passing);
    if (!page) {
        loaded->home = home;
        loaded->pins = 1;
        loaded->is_passing = is_passing;
        pager->bytes += loaded->bytes;
        page = *home = loaded;
    }
    trim_and_unlock(pager);
    if (page != loaded) page_destroy(loaded);
    return page;
}

void pager_unpin(Pager *pager, Page *page) {
    lock_take(pager->lock);
    assert(page->pins > 0);
    if (--page->pins == 0) enqueue(pager, page);
    trim_and_unlock(pager);
}

void pager_wish(Pager *pager, const PageName *names, size_t count) {
    lock_take(pager->lock);
    pager->granted_count = 0;
    pager->wish_count = ARRAY_RESERVE(pager->wishes, pager->wish_capacity, count) ? count : 0;
    for (size_t i = 0; i < pager->wish_count; i++) pager->wishes[i] = names[i];
    lock_give(pager->lock);
}

bool pager_has_wishes(Pager *pager) {
    lock_take(pager->lock);
    bool has_any = pager->granted_count < pager->wish_count;
    lock_give(pager->lock);
    return has_any;
}

static bool take_wish(Pager *pager, PageName *name) {
    lock_take(pager->lock);
    bool has_any = pager->granted_count < pager->wish_count;
    if (has_any) *name = pager->wishes[pager->granted_count++];
    lock_give(pager->lock);
    return has_any;
}

typedef struct {
    Pager *pager;
    Progress *progress;
} GrantJob;

static bool grant_wishes(void *context, size_t index, int worker, Error *error) {
    (void)index, (void)worker;
    const GrantJob *job = context;
    for (PageName name; !progress_cancelled(job->progress) && take_wish(job->pager, &name);) {
        Page *page = pager_fetch(name, false, job->progress, error);
        if (!page) return false;
        pager_unpin(job->pager, page);
        job->pager->arrivals++;
    }
    return true;
}

bool pager_grant(Pager *pager, Pool *pool, Progress *progress, Error *error) {
    return pool_try(pool, (size_t)pool_size(pool), grant_wishes, &(GrantJob){pager, progress}, progress,
                    error);
}

uint32_t pager_arrivals(const Pager *pager) { return pager->arrivals; }
