#include "viewport/scenery.h"

#include "base/file.h"
#include "images/decode.h"
#include "render/shade/environment.h"
#include "viewport/ground_shadow.h"

#include <stdlib.h>
#include <string.h>

static bool decode_environment(Environment *environment, const EncodedImage *file, Pool *pool, Error *error) {
    if (file->size >= 4 && memcmp(file->bytes, "\x76\x2f\x31\x01", 4) == 0)
        return error_set(error, "swoop does not read OpenEXR files; save it as Radiance .hdr");
    if (!image_is_radiance(file)) {
        DecodedImage image;
        return image_decode(file, &image, error) &&
               environment_from_picture(environment, &image.texture, pool, error) &&
               (!image.is_partial || error_set(error, "it is cut short or damaged"));
    }
    int width = 0, height = 0;
    float *light = image_decode_radiance(file, &width, &height, error);
    bool ok = light && environment_from_light(environment, light, width, height, pool, error);
    free(light);
    return ok;
}

static bool read_environment(Environment *environment, const char *path, Pool *pool, Error *error) {
    File file;
    bool ok = file_open_regular(&file, path, (FileDef){0}, error);
    if (ok) {
        ok = decode_environment(environment, &(EncodedImage){file.bytes, file.size, path, NULL}, pool, error);
        file_close(&file);
    }
    return ok || error_prefix(error, "%s", path);
}

static bool provide_environment(Scenery *scenery, const char *path, Pool *pool, Error *error) {
    Stamp stamp = path ? stamp_of(path) : (Stamp){.exists = true};
    if (scenery->has_environment && stamp.exists && stamp.digest == scenery->stamp.digest) return true;
    environment_release(&scenery->environment);
    scenery->stamp = stamp;
    scenery->has_environment = path ? read_environment(&scenery->environment, path, pool, error)
                                    : environment_of_daylight(&scenery->environment, pool, error);
    return scenery->has_environment;
}

bool scenery_provide(Scenery *scenery, const SceneryRequest *request, Renderer *renderer,
                     const Snapshot *snapshot, Pool *pool, FrameDef *frame, Error *error) {
    bool has_sky = request->hdri_skybox && frame->look.background.a > 0;
    bool has_shadow = request->ground_shadow && isnormal(bounds_diagonal(snapshot->bounds));
    if ((has_sky || request->hdri_ambient) && !provide_environment(scenery, request->hdri_path, pool, error))
        return false;
    if (has_shadow && !ground_shadow_draw(&scenery->shadow, renderer, snapshot, frame, error)) return false;
    frame->surroundings =
        (Surroundings){request->hdri_ambient ? &scenery->environment : NULL,
                       has_sky ? &scenery->environment : NULL, has_shadow ? &scenery->shadow : NULL};
    return true;
}

void scenery_release(Scenery *scenery) {
    environment_release(&scenery->environment);
    texture_release(&scenery->shadow.darkness);
}
