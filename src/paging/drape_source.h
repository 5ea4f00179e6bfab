// The levels of a drape as tiles, made in one pass over its rows. See geometry/pages/drape.h.
#pragma once

#include "paging/source.h"

// Whether the load's drape can be read by rows, and has more pixels than these or than a texture can. If so,
// it sets the size of `pages`.
bool drape_is_large(const LoadDef *def, size_t most_pixels, DrapePages *pages);
// Builds the paging's drape, or finds it in the cache, and fills in the rest of its `drape_pages`.
void drape_source_take(Paging *paging, const LoadDef *def);
