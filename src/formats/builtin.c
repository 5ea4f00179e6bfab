#include "formats/builtin.h"

#include "scene/cube.h"
#include "scene/wave.h"

// The files of assets/, which the build embeds.
extern const unsigned char asset_robot[], asset_room[], asset_shards[];
extern const size_t asset_robot_size, asset_room_size, asset_shards_size;

const char *const builtin_names[BUILTIN_COUNT] = {"wave", "cube", "robot", "room", "shards"};

Scene *builtin_create(BuiltinScene which, int wave_points, const LoadDef *def, Error *error) {
    // The user's limit on size is for the user's files.
    LoadDef own = {.pool = def ? def->pool : NULL};
    if (which == BUILTIN_ROBOT) return load_bytes(asset_robot, asset_robot_size, "robot.json", &own, error);
    if (which == BUILTIN_ROOM) return load_bytes(asset_room, asset_room_size, "room.json", &own, error);
    if (which == BUILTIN_SHARDS)
        return load_bytes(asset_shards, asset_shards_size, "shards.json", &own, error);

    Scene *scene = scene_create();
    if (!scene) {
        error_out_of_memory(error);
        return NULL;
    }
    bool built = which == BUILTIN_CUBE
                     ? cube_build(scene, error)
                     : wave_build(scene, wave_points ? wave_points : WAVE_DEFAULT_POINTS, own.pool, error);
    if (!built) {
        scene_destroy(scene);
        return NULL;
    }
    scene->format = "scene";
    scene_pose(scene, 0, 0, own.pool);
    return scene;
}
