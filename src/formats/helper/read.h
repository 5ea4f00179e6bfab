// Reading a file by way of a helper program, which answers a ReadRequest with a SceneReply.
#pragma once

#include "base/helper.h"
#include "formats/reader.h"

// As a Reader's read(). `format` is passed on, and the helper's progress is taken from the input.
bool read_in_helper(const InputFile *input, HelperDef helper, const char *format, Scene *scene, Error *error);
