// Finding files whose names are written in the wrong letter case. Each folder is read once, however many
// names are looked for in it. Any thread may use an index.
#pragma once

#include <stdbool.h>
#include <stddef.h>

typedef struct FolderIndex FolderIndex;

// NULL when out of memory.
FolderIndex *folder_index_create(void);
void folder_index_destroy(FolderIndex *index); // accepts NULL

// Corrects the letter case of the components of `path` after its first `known` bytes, which name a folder,
// to that of the files that exist. Returns whether it now names a regular file.
bool folder_index_match_case(FolderIndex *index, char *path, size_t known);
