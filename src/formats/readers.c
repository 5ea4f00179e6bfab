// The table of readers.
#include "formats/reader.h"
