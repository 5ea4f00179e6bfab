// What an onlooker is shown while a load is under way. Failing to make it is no fault of the load's.
#pragma once

#include "paging/source.h"

#include "formats/overflow.h"

// So many blocks of points or cells take longer than SKETCH_DELAY to build, so their sketch need not wait.
enum { SLOW_BLOCKS = 16 };

// By clock_seconds(). A load that is over in a moment shows nothing, and no load spends much on this.
double likeness_first_due(const Paging *paging);
double likeness_next_due(double last_start);

// The blocks that are built, and a box around each cloud that is not. `scene` has their stand-ins.
void likeness_show_clouds(const Paging *paging, const Scene *scene);

// Sketches a grid from its file's overview. If there is none, it returns false and the rows must serve.
bool likeness_add_overview(Paging *paging, const GridStream *stream);

// Adds a few of a grid's heights to a sketch of all the load's grids, and shows that if it is due.
void likeness_add_rows(Paging *paging, const GridStream *stream, size_t first_row, size_t row_count,
                       const float *samples);

void likeness_release(Paging *paging);
