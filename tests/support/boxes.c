#include "support/boxes.h"

#include "support/files.h"

#include <stdlib.h>

const char *scratch_box(const char *name, Bounds box, int sides) {
    static const char *const faces[6] = {"1 5 7 3", "2 4 8 6", "1 2 6 5", "3 7 8 4", "1 3 4 2", "5 6 8 7"};
    Bytes text = {0};
    for (int i = 0; i < 8; i++) {
        Vec3 corner = bounds_corner(box, i);
        bytes_print(&text, "v %g %g %g\n", corner.x, corner.y, corner.z);
    }
    for (int i = 0; i < sides; i++) bytes_print(&text, "f %s\n", faces[i]);
    const char *path = scratch_write(name, text.data, text.size);
    free(text.data);
    return path;
}
