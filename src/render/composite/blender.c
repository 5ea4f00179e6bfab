#include "render/composite/blender.h"

#include "base/memory.h"

// Unlike realloc(), it keeps the alignment.
static bool grow(void *array_address, size_t used, size_t capacity, size_t size) {
    void *old, *grown = memory_aligned(capacity, size);
    if (!grown) return false;
    memcpy(&old, array_address, sizeof old);
    if (old) memcpy(grown, old, used * size);
    free(old);
    memcpy(array_address, &grown, sizeof grown);
    return true;
}

bool blender_grow(Blender *blender, size_t count, size_t lanes) {
    size_t capacity = 2 * count + TILE_PIXELS, used = blender->capacity ? blender->count : 0;
    bool grown = capacity < UINT32_MAX &&
                 grow(&blender->pixels, used, capacity, 3 * lanes * sizeof *blender->pixels) &&
                 grow(&blender->links, used, capacity, sizeof *blender->links) &&
                 grow(&blender->triangles, blender->triangle_count, capacity, sizeof *blender->triangles) &&
                 grow(&blender->order, 0, capacity, BLENDER_ORDER_WORDS * sizeof *blender->order);
    if (grown) blender->capacity = capacity;
    blender->out_of_memory |= !grown;
    return grown;
}

void blender_release(Blender *blender) {
    free(blender->pixels);
    free(blender->links);
    free(blender->triangles);
    free(blender->order);
}
