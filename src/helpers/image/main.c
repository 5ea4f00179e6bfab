// swoop-image: decodes PCX, PNM, QOI, SVG, XCF, XPM, ICO, LBM and run-length BMP for images/decode_helper.c.
// SDL_image reads them all, but loads SDL and X11, and allocates whatever a header asks for.
#include "base/file.h"
#include "base/helper.h"
#include "scene/texture_fill.h"

#include <SDL_image.h>
#include <limits.h>

static bool decode(Packet *request, Packet *reply, Error *error) {
    char *name = NULL;
    const uint8_t *bytes = NULL;
    size_t size = 0;
    packet_string(request, &name);
    packet_span(request, &bytes, &size);
    if (!packet_finish(request, error)) return false;
    if (size > INT_MAX) return error_set(error, "larger than 2 GiB");
    SDL_Surface *decoded = IMG_LoadTyped_RW(SDL_RWFromConstMem(bytes, (int)size), true, path_extension(name));
    if (decoded && !texture_check_size(decoded->w, decoded->h, error)) return false;
    SDL_Surface *surface = decoded ? SDL_ConvertSurfaceFormat(decoded, SDL_PIXELFORMAT_ARGB8888, 0) : NULL;
    if (!surface) return error_set(error, "cannot be decoded (%s)", SDL_GetError());
    PACKET_VALUE(reply, surface->w);
    PACKET_VALUE(reply, surface->h);
    for (int y = 0; y < surface->h; y++)
        packet_bytes(reply, (char *)surface->pixels + (ptrdiff_t)y * surface->pitch,
                     (size_t)surface->w * sizeof(Pixel));
    return true;
}

int main(void) { helper_serve(decode); }
