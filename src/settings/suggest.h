// Guessing what a mistyped word was meant to be.
#pragma once

#include <stddef.h>

// The name that is a few slips of the finger from `word`, or else the shortest that contains it or lies in
// it. Letter case counts for nothing. NULL if none is near.
const char *suggest_nearest(const char *word, const char *const *names, size_t count);
