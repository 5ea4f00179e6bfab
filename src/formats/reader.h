// What a reader is: each format defines one Reader, and the table in readers.c lists them.
#pragma once

#include "formats/load.h"

// A file being read.
typedef struct Source {
    const char *path;     // as the user gave it
    const uint8_t *bytes; // not terminated, and nothing may be read past `size`
    size_t size;
    const LoadDef *def;
    const struct Source *parent; // the scene file that includes this one, or NULL
} Source;

typedef enum {
    MATCH_NO,
    MATCH_POSSIBLE, // nothing rules it out, as with columns of numbers; the extension breaks ties
    MATCH_CERTAIN   // it has the format's signature
} Match;

typedef struct {
    FormatInfo info;
    // Looks at no more than the first few kilobytes and the size.
    Match (*probe)(const Source *source);
    // Fills an empty scene, which the caller destroys on failure. The message gives the place and the cause,
    // as in "line 7: expected a number, found 'x'"; the caller adds the file's name. Never called with an
    // empty file, but may be called after MATCH_NO when only the extension fits, to say what is wrong.
    bool (*read)(const Source *source, Scene *scene, Error *error);
} Reader;

// Reads a file that `parent` includes, such as a model in a scene file, with `parent` in its chain of
// parents. Refuses a file that is already in that chain, and anything but a local regular file.
Scene *load_included(const Source *parent, const char *path, Error *error);
