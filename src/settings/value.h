// Options' values from text and back. `field` points to the type that the option's ValueType names.
#pragma once

#include "settings/options.h"

// Takes values as people type them: in either letter case, and lists with commas, semicolons or spaces.
// The field is untouched on failure.
bool value_parse(const Option *option, const char *text, void *field, Error *error);

typedef struct {
    char text[2048];
} ValueText;

// The shortest text that parses to exactly this value. Not for paths or names. Where values add up, it gives
// none; see the next two.
ValueText value_format(const Option *option, const void *field);

ValueText value_format_filter(const Filter *filter);
ValueText value_format_point(Vec3 point);

// The option's choices as "a, b or c".
ValueText value_list_choices(const Option *option);
