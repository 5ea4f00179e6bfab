#include "render/light/light_map.h"

#include "base/memory.h"

static void tabulate_angles(float *table[2], size_t count, int size, double scale) {
    for (int part = 0; part < 2; part++) {
        table[part] = memory_array(count, sizeof(float));
        for (size_t i = 0; table[part] && i < count; i++)
            table[part][i] = (float)(part ? cos : sin)(((double)i + 0.5 - size / 2.0) / scale);
    }
}

LightMap *light_map_create(const Frame *frame) {
    LightMap *map = memory_zeroed(1, sizeof *map);
    if (!map) return NULL;
    size_t width = (size_t)frame->draws->tile_columns * TILE_WIDTH,
           height = (size_t)frame->draws->tile_rows * TILE_HEIGHT;
    map->pitch = width + 2 * (size_t)LIGHT_MARGIN;
    size_t count = map->pitch * (height + 2 * (size_t)LIGHT_MARGIN);
    map->nearness = memory_zeroed(count, sizeof *map->nearness);
    for (int axis = 0; axis < 2; axis++) map->slopes[axis] = memory_zeroed(count, sizeof *map->slopes[axis]);
    map->normals = memory_zeroed(count, sizeof *map->normals);
    map->losses = memory_zeroed(count, sizeof *map->losses);
    map->lifts = memory_zeroed(count, sizeof *map->lifts);
    tabulate_angles(map->columns, width, frame->view.width, frame->view.scale);
    tabulate_angles(map->rows, height, frame->view.height, frame->view.scale);
    if (map->nearness && map->slopes[0] && map->slopes[1] && map->normals && map->losses && map->lifts &&
        map->columns[0] && map->columns[1] && map->rows[0] && map->rows[1])
        return map;
    light_map_destroy(map);
    return NULL;
}

void light_map_destroy(LightMap *map) {
    if (!map) return;
    free(map->nearness);
    for (int i = 0; i < 2; i++) {
        free(map->slopes[i]);
        free(map->columns[i]);
        free(map->rows[i]);
    }
    free(map->normals);
    free(map->losses);
    free(map->spare);
    free(map);
}
