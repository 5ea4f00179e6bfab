// Libraries that are loaded when they are first needed, so that a run which never uses one does not pay for
// starting it. Their user lists the functions once, and gets a struct of correctly typed pointers:
//
//     #define ZIP_FUNCTIONS(X) X(zip_open) X(zip_close)
//     typedef struct { ZIP_FUNCTIONS(SHARED_POINTER) } Zip;
//     Zip zip;
//     shared_library_load("libzip.so.4", ZIP_FUNCTIONS(SHARED_NAME), &zip, error);
#pragma once

#include "base/error.h"

#define SHARED_POINTER(function) __typeof__(function) *(function);
#define SHARED_NAME(function) #function "\0"

// `names` ends with an empty name, and `pointers` has room for one pointer for each. Any thread may call
// this, as often as it likes. The library stays loaded, since it may have left threads or exit handlers.
bool shared_library_load(const char *soname, const char *names, void *pointers, Error *error);
