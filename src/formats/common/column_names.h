// What a column's name means, however programs and people spell it.
#pragma once

#include "formats/common/record.h"

// ROLE_NONE if it means nothing to the geometry of a cloud.
Role role_named(Text name);
