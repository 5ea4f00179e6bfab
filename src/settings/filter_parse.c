#include "settings/filter_parse.h"

#include "base/decimal.h"
#include "formats/common/text.h"

#include <stdio.h>

// The text is copied first, or "10..20" would be read as "10." and ".20".
static bool read_end(Text text, double open, double *value) {
    text = text_trim(text);
    char copy[64], *end;
    snprintf(copy, sizeof copy, "%.*s", (int)text_length(text), text.at);
    *value = *copy ? decimal_parse(copy, &end) : open;
    return !*copy || (text_length(text) < sizeof copy && !*end && isfinite(*value));
}

static bool read_range(Text item, double range[2]) {
    const char *dots = memmem(item.at, text_length(item), "..", 2);
    return read_end((Text){item.at, dots ? dots : item.end}, dots ? -INFINITY : NAN, &range[0]) &&
           read_end((Text){dots ? dots + 2 : item.at, item.end}, dots ? INFINITY : NAN, &range[1]) &&
           (isfinite(range[0]) || isfinite(range[1]));
}

bool filter_parse(const char *text, Filters *filters, Error *error) {
    const char *equals = strchr(text, '=');
    Filter filter = {.excludes = equals && equals > text && equals[-1] == '!'};
    Text name = text_trim((Text){text, equals ? equals - filter.excludes : text});
    if (!equals || text_is_empty(name) || name.end[-1] == '<' || name.end[-1] == '>')
        return error_set(error, "expected NAME=2,6 or NAME=10..20 or NAME=10.. or NAME!=7, not '%.80s'",
                         text);
    snprintf(filter.name, sizeof filter.name, "%.*s", (int)text_length(name), name.at);
    for (const char *at = equals + (equals[1] == '='); *at;) {
        Text item = {at + 1, at + 1 + strcspn(at + 1, ",;")};
        if (filter.range_count == FILTER_MAX_RANGES)
            return error_set(error, "more than %d values", FILTER_MAX_RANGES);
        double *range = filter.ranges[filter.range_count++];
        if (!read_range(item, range))
            return error_set(error, "expected a number or a range such as 10..20, not '%.*s'",
                             (int)text_length(item), item.at);
        if (range[0] > range[1])
            return error_set(error, "the range '%.*s' ends below its start", (int)text_length(item), item.at);
        at = item.end;
    }
    if (filters->count == MAX_FILTERS) return error_set(error, "more than %d filters", MAX_FILTERS);
    filters->filters[filters->count++] = filter;
    return true;
}
