// Selecting parts, hiding them, and seeing through them.
#pragma once

#include "viewer/tools/tools.h"

// Selects those of a tree's nodes [first, end), in place of the others or as well as them.
void parts_select_nodes(Model *model, size_t first, size_t end, bool adds);
// The same for one part, or for none with NO_PART_INDEX. Adding one that is selected takes it out.
void parts_select(Model *model, uint32_t part, bool adds);
// The first that is selected, or NO_PART_INDEX.
uint32_t parts_first_selected(const Model *model);

// On the part that is picked, or else on those that are selected.
void parts_run(ViewState *state, Action action, const Answer *pick, Messages *messages);
