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

bool blender_reserve(Blender *blender, size_t count, size_t layer_size, size_t coverage_size) {
    if (count <= blender->capacity) return true;
    size_t capacity = 2 * count + TILE_PIXELS, used = blender->capacity ? blender->count : 0;
    bool grown = capacity < UINT32_MAX && grow(&blender->layers, used, capacity, layer_size) &&
                 grow(&blender->coverages, used, capacity, coverage_size) &&
                 grow(&blender->earlier, used, capacity, sizeof(uint32_t)) &&
                 grow(&blender->order, 0, capacity, BLENDER_ORDER_WORDS * sizeof(uint32_t));
    if (grown) blender->capacity = capacity;
    blender->out_of_memory |= !grown;
    return grown;
}

void blender_release(Blender *blender) {
    free(blender->layers);
    free(blender->coverages);
    free(blender->earlier);
    free(blender->order);
}
