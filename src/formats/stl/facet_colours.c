// Both have five bits a channel. Materialise Magics says COLOR= and the part's colour in the header, has red
// lowest, and clears the top bit of a facet with a colour of its own. VisCAM and SolidView have blue lowest,
// and set that bit.
#include "formats/stl/facet_colours.h"

#include "base/memory.h"
#include "base/scalar.h"

#include <string.h>

enum { TOP_BIT = 1 << 15, SAMPLES = 256 };

static unsigned spare_bits(const uint8_t *file, size_t facet) {
    return SCALAR_AT(uint16_t, file + STL_HEADER_BYTES + (facet + 1) * STL_RECORD_BYTES - 2);
}

static uint8_t channel(unsigned bits, int place) {
    return (uint8_t)(((bits >> 5 * place & 31) * 255 + 15) / 31);
}

// Zeros throughout are a writer's padding, as is one byte twice, such as blanks.
static bool has_facet_colours(const uint8_t *file, size_t count, bool is_magics) {
    unsigned first = spare_bits(file, 0);
    bool has_own = false, varies = false;
    for (size_t i = 0; i < count; i += is_magics ? 1 : count / SAMPLES + 1) {
        unsigned bits = spare_bits(file, i);
        if (!is_magics && bits != 0 && !(bits & TOP_BIT)) return false;
        has_own |= !(bits & TOP_BIT) == is_magics;
        varies |= bits != first;
    }
    return has_own && (varies || first >> 8 != (first & 255));
}

bool stl_read_colours(const uint8_t *file, Mesh *mesh, Material *material) {
    const uint8_t *part = memmem(file, STL_COUNT_OFFSET - 4, "COLOR=", 6);
    Pixel plain = part ? pixel_from_bytes(part[6], part[7], part[8], 255) : pixel_from_colour(material->base);
    if (mesh->primitive_count == 0 || !has_facet_colours(file, mesh->primitive_count, part)) {
        if (!part || !(plain & 0xffffff)) return true;
        material->base = colour_from_pixel(plain);
        material->unpainted = false;
        return true;
    }
    mesh->face_colours = memory_array(mesh->primitive_count, sizeof(Pixel));
    for (size_t i = 0; mesh->face_colours && i < mesh->primitive_count; i++) {
        unsigned bits = spare_bits(file, i);
        Pixel own =
            pixel_from_bytes(channel(bits, part ? 0 : 2), channel(bits, 1), channel(bits, part ? 2 : 0), 255);
        mesh->face_colours[i] = !(bits & TOP_BIT) == !!part ? own : plain;
    }
    return mesh->face_colours;
}
