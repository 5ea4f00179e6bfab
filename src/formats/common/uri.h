// URIs as models use them: data in place, or the path of a file.
#pragma once

#include "base/file.h"
#include "formats/common/reference.h"

// Undoes %20 and the like. The result is never longer, so this can work in place. Returns its length.
size_t uri_unescape(const char *text, char *plain);

bool uri_is_data(const char *uri);
// Decodes a data URI into a file in memory.
bool uri_decode_data(const char *uri, File *file, Error *error);

// The name to look for near the model: the URI without its %20 and such, unless only the name as written
// exists.
void uri_file_name(const InputFile *input, const char *uri, char name[REFERENCE_MAX_PATH]);
