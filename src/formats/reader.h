// What a reader is: each format defines one Reader, and the table in readers.c lists them.
#pragma once

#include "base/file.h"
#include "base/pool_try.h"
#include "formats/load.h"

// A file being read. Another program may change the bytes of a mapped one. The load then fails, but a reader
// that counts in one pass and fills in the next must still not overrun what it allocated.
typedef struct InputFile {
    const char *path;     // as the user gave it
    const uint8_t *bytes; // not terminated, and nothing may be read past `size`
    size_t size;
    const LoadDef *def;
    const struct InputFile *parent; // the scene file that includes this one, or NULL
    size_t *included_count;         // of files, under the topmost parent
    bool mapped;
    bool can_reopen; // by its path
} InputFile;

// For a file that is to be copied into memory, and for one that may be mapped.
static inline FileDef load_file_def(const LoadDef *def) { return (FileDef){.max_bytes = def->max_bytes}; }
static inline FileDef load_mapped_def(const LoadDef *def) {
    return (FileDef){.max_bytes = def->max_bytes, .may_map = true};
}

// Says that these bytes have been dealt with, from any thread: they count as progress, and leave resident
// memory until they are read again. Returns false once the load is cancelled. A reader that passes over the
// file twice calls progress_begin() with twice its size.
bool input_consume(const InputFile *input, const void *bytes, size_t size);
// Whether so many points or cells of this file are for the load's Overflow.
bool input_overflows(const InputFile *input, double count);

// Fails if the load has been cancelled.
bool input_check_cancelled(const InputFile *input, Error *error);

// pool_try() on the load's pool, until the load is cancelled.
static inline bool input_run_tasks(const InputFile *input, size_t count, FallibleTask *task, void *context,
                                   Error *error) {
    return pool_try(input->def->pool, count, task, context, input->def->progress, error);
}

// How the message ends for a file that is sound but empty.
#define NOTHING_TO_DRAW "the file holds nothing to draw"

typedef enum {
    MATCH_NO,
    MATCH_POSSIBLE, // nothing rules it out, as with columns of numbers; the extension breaks ties
    MATCH_CERTAIN   // it has the format's signature
} Match;

typedef struct {
    FormatInfo info;
    // Looks at no more than the first few kilobytes and the size.
    Match (*probe)(const InputFile *input);
    // Fills an empty scene, whose `format` is the reader's name and which the caller destroys on failure.
    // The message gives the place and the cause, as in "line 7: expected a number, found 'x'"; the caller
    // adds the file's name. Never called with an empty file, but may be called after MATCH_NO when only the
    // extension fits, to say what is wrong.
    bool (*read)(const InputFile *input, Scene *scene, Error *error);
    // For a format that can name other files: as `read`, but it may stop once it has looked for them all.
    bool (*find_references)(const InputFile *input, Scene *scene, Error *error);
} Reader;

// Whether the path ends in one of `extensions`, which are as in FormatInfo.
bool reader_has_extension(const char *path, const char *extensions);

// The reader that suits the content, or failing that the extension; otherwise NULL and a message.
const Reader *reader_choose(const InputFile *input, Error *error);

// Reads a file that `parent` includes, such as a model in a scene file, with `parent` in its chain of
// parents. Refuses a file that is already in that chain, anything but a local regular file, and
// inclusions past a limit on their depth and number.
Scene *load_included(const InputFile *parent, const char *path, Error *error);
