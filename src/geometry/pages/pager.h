// Keeps the pages that were last used in memory, up to a limit. Any thread may use a pager.
#pragma once

#include "base/pool.h"
#include "geometry/pages/page_tree.h"

// NULL when out of memory.
Pager *pager_create(size_t limit);
// Before the trees that use it. Accepts NULL.
void pager_destroy(Pager *pager);

// In bytes. Pinned pages stay even if they pass it.
size_t pager_limit(const Pager *pager);
void pager_set_limit(Pager *pager, size_t limit);
void pager_drop_all(Pager *pager); // that are not pinned

// A page that is pinned stays where it is until it has been unpinned as often. NULL if it is not in memory.
Page *pager_find(PageName name);
// The same, but it loads what is missing, and NULL is a failure. A page that `is_passing` is one of more than
// fit, and does not push out all the others.
Page *pager_fetch(PageName name, bool is_passing, Progress *progress, Error *error);
void pager_unpin(Pager *pager, Page *page);

// A frame that must not wait leaves the names of the pages that it lacked, the most wanted first. They
// replace any earlier ones.
void pager_wish(Pager *pager, const PageName *names, size_t count);
bool pager_has_wishes(Pager *pager);
// Loads pages until none is wished for.
bool pager_grant(Pager *pager, Pool *pool, Progress *progress, Error *error);
// Grows with each page that is granted.
uint32_t pager_arrivals(const Pager *pager);
