// The rare formats, which have no small library of their own. helpers/image is the other end.
#include "images/decoders.h"

#include "base/helper.h"

enum { CPU_SECONDS = 30, SIZES_BYTES = 2 * sizeof(int) };
// The decoder's own picture, a converted copy, and the reply while it grows.
enum { WORKING_COPIES = 5 };

bool decode_in_helper(const EncodedImage *file, DecodedImage *image, Error *error) {
    uint64_t largest = (uint64_t)TEXTURE_MAX_SIDE * TEXTURE_MAX_SIDE * sizeof(Pixel);
    HelperDef def = {"swoop-image",
                     "SDL_image",
                     {CPU_SECONDS, WORKING_COPIES * largest, largest + SIZES_BYTES},
                     file->progress};
    Packet request = {0}, reply;
    EncodedImage sent = *file;
    packet_string(&request, (char **)&sent.name);
    packet_span(&request, &sent.bytes, &sent.size);
    if (!helper_run(&def, &request, &reply, error)) return false;
    int width, height;
    PACKET_VALUE(&reply, width);
    PACKET_VALUE(&reply, height);
    bool ok = texture_allocate(&image->texture, width, height, error);
    for (int y = 0; ok && y < height; y++)
        packet_bytes(&reply, texture_row(&image->texture, y), (size_t)width * sizeof(Pixel));
    ok = ok && packet_finish(&reply, error);
    packet_release(&reply);
    return ok;
}
