// Assimp passes on the properties of an FBX node that it has no use for, but only those of a type that it
// knows, and it does not know the type "Visibility".
#pragma once

#include <stddef.h>
#include <stdint.h>

// Gives each such property the type "Number" in place, unless it is animated, in which case its node stays
// shown.
void fbx_expose_visibility(uint8_t *bytes, size_t size);
