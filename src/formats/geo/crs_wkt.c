// Well-known text is a tree of KEYWORD[...]. A system's own unit is the last in its node, after those of the
// system that it is based on and of its projection's parameters.
#include "formats/geo/crs.h"

#include "base/memory.h"
#include "formats/common/number.h"

static void skip_quoted(Text *text) {
    for (text->at++; text->at < text->end && *text->at++ != '"';) continue;
}

// Finds the next keyword at any depth, and leaves the text just inside its bracket.
static bool next_node(Text *text, Text *keyword) {
    const char *start = text->at;
    while (text->at < text->end) {
        char c = *text->at;
        if (c == '"')
            skip_quoted(text);
        else
            text->at++;
        if (c == '[' || c == '(') {
            *keyword = text_trim((Text){start, text->at - 1});
            return true;
        }
        if (c == ',' || c == '"' || c == ']' || c == ')') start = text->at;
    }
    return false;
}

// Up to the bracket that closes the node which `text` starts in.
static Text node_body(Text text) {
    Text body = text;
    for (int depth = 1; depth > 0 && text.at < text.end;) {
        char c = *text.at;
        depth += (c == '[' || c == '(') - (c == ']' || c == ')');
        if (c == '"')
            skip_quoted(&text);
        else
            text.at++;
    }
    body.end = text.at;
    return body;
}

// UNIT["US survey foot",0.3048006096]. 0 if there is none.
static double last_unit(Text body) {
    double metres = 0;
    for (Text keyword; next_node(&body, &keyword);) {
        if (!text_is(keyword, "unit") && !text_is(keyword, "lengthunit")) continue;
        text_skip_space(&body);
        if (text_peek(&body) == '"') skip_quoted(&body);
        while (is_space(text_peek(&body)) || text_peek(&body) == ',') body.at++;
        if (!number_scan(&body, '.', &metres) || !(metres > 0 && isfinite(metres))) metres = 0;
    }
    return metres;
}

static bool starts_with_any(Text keyword, const char *const starts[]) {
    while (*starts && !text_take(&keyword, *starts)) starts++;
    return *starts;
}

Crs crs_from_wkt(Text wkt) {
    static const char *const flat[] = {"projcs", "projcrs",        "projectedcrs", "local_cs",
                                       "engcrs", "engineeringcrs", "geoccs",       NULL};
    static const char *const round[] = {"geogcs", "geogcrs", "geographiccrs", "geodcrs", "geodeticcrs", NULL};
    static const char *const vertical[] = {"vert_cs", "vertcs", "vertcrs", "verticalcrs", NULL};
    Crs crs = {0};
    Text text = wkt, keyword;
    while (next_node(&text, &keyword)) {
        bool is_flat = starts_with_any(keyword, flat), is_vertical = starts_with_any(keyword, vertical);
        if (!is_flat && !is_vertical && !starts_with_any(keyword, round)) continue;
        Text body = node_body(text);
        text.at = body.end;
        if (is_vertical) {
            crs.has_heights = true;
            crs.height_unit = last_unit(body);
        } else if (crs.kind == CRS_UNSTATED) {
            is_flat |= memmem(body.at, text_length(body), "Cartesian", 9) != NULL; // about the earth's centre
            crs.kind = is_flat ? CRS_LENGTHS : CRS_DEGREES;
            crs.ground_unit = is_flat ? last_unit(body) : 0;
        }
    }
    // ArcInfo's older form, of lines such as "Projection GEOGRAPHIC".
    text = text_trim(wkt);
    if (crs.kind == CRS_UNSTATED && text_is(text_word(&text), "projection"))
        crs.kind = text_is(text_word(&text), "geographic") ? CRS_DEGREES : CRS_LENGTHS;
    return crs;
}
