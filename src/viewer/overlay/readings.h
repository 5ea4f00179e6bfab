// What the overlay reads off a survey: coordinates, values and measurements.
#pragma once

#include "viewer/overlay/overlay.h"
#include "viewer/tools/tools.h"

// The last mark with its file and its fields, and what the line measures.
void readings_of_marks(const Tools *tools, const Model *model, Panel *panel);
// The slab, the clip box, filters, and the figures of a comparison.
void readings_of_view(const ViewState *state, Panel *panel);
// A place of the scene as it is shown, in the file's own coordinates, to about this precision.
void readings_of_place(const Model *model, Vec3 place, double precision, char *text, size_t size);

// All marks and the measurement, as lines of text.
RequestFlags readings_to_text(const Tools *tools, const Model *model);
