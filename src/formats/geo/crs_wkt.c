// Well-known text is a tree of KEYWORD[...]. A system's own unit is the last in its node, after those of the
// system that it is based on and of its projection's parameters.
#include "formats/geo/crs.h"

#include "base/memory.h"
#include "formats/common/number.h"

#include <stdio.h>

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

// Takes a node's next item, without any quotes.
static Text take_item(Text *body) {
    while (is_space(text_peek(body)) || text_peek(body) == ',') body->at++;
    Text item = *body;
    if (text_peek(body) == '"') {
        skip_quoted(body);
        return (Text){item.at + 1, body->at > item.at + 1 ? body->at - 1 : body->at};
    }
    while (is_digit(text_peek(body))) body->at++;
    return (Text){item.at, body->at};
}

// A system's node starts with its name, and may end with AUTHORITY["EPSG","2154"] or ID["EPSG",2154].
static void name_system(Text body, char name[CRS_NAME_SIZE]) {
    Text own = take_item(&body);
    snprintf(name, CRS_NAME_SIZE, "%.*s", (int)text_length(own), own.at);
    for (Text keyword; next_node(&body, &keyword);) {
        Text node = node_body(body);
        body.at = node.end;
        if (!text_is(keyword, "authority") && !text_is(keyword, "id")) continue;
        Text authority = take_item(&node), code = take_item(&node);
        snprintf(name, CRS_NAME_SIZE, "%.*s:%.*s", (int)text_length(authority), authority.at,
                 (int)text_length(code), code.at);
    }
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
            name_system(body, crs.name);
        }
    }
    // ArcInfo's older form, of lines such as "Projection GEOGRAPHIC".
    text = text_trim(wkt);
    if (crs.kind == CRS_UNSTATED && text_is(text_word(&text), "projection"))
        crs.kind = text_is(text_word(&text), "geographic") ? CRS_DEGREES : CRS_LENGTHS;
    return crs;
}
