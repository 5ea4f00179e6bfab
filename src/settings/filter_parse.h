// A filter as it is typed: NAME=2,6 or NAME=10..20 or NAME!=7. A range may be open at either end.
#pragma once

#include "base/error.h"
#include "scene/filter.h"

// Adds one. The filters are untouched on failure.
bool filter_parse(const char *text, Filters *filters, Error *error);
