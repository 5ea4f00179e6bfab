// A set of existing files, which knows them by whatever name or link. Any thread may use it.
#pragma once

#include <stdbool.h>

typedef struct FileSet FileSet;

// NULL when out of memory.
FileSet *file_set_create(void);
void file_set_destroy(FileSet *set); // accepts NULL

// Does nothing if there is no such file. Once memory has run out here, the set holds every file.
void file_set_add(FileSet *set, const char *path);
bool file_set_holds(FileSet *set, const char *path);
