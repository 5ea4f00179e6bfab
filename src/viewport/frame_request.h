// From settings to a picture's description and back again, the same for the viewer and for files.
#pragma once

#include "viewport/scenery.h"

#include "geometry/prepared/prepared_scene.h"
#include "settings/settings.h"
#include "viewport/figure/figure.h"

// All that decides one picture of a scene.
typedef struct {
    FrameDef frame;
    int width, height;
    size_t clip;
    double seconds;
    SceneryRequest scenery;
    bool grid, axis;
    double contours; // the height between them, with any exaggeration; 0 for none
    double sun[2];   // the angles that frame.sun was made from, if it is set
    Figure figure;
} FrameRequest;

// The user's choices over the scene's own, for a still picture of settings->resolution: anti-aliased and in
// full detail unless the user said otherwise. It poses the scene.
FrameRequest frame_request_from_settings(const Settings *settings, PreparedScene *prepared, Pool *pool);

// The camera that shows the whole scene from a named side, in the request's size, projection and view angle.
// It poses the scene too.
Camera frame_request_named_view(const FrameRequest *request, NamedView view, PreparedScene *prepared,
                                Pool *pool);

// Likewise, from where the request's camera looks.
Camera frame_request_refit(const FrameRequest *request, PreparedScene *prepared, Pool *pool);

// The angular projection selects the ray engine, and another engine returns to perspective.
void look_choose_engine(Look *look, Engine engine);
void look_choose_projection(Look *look, Projection projection);

typedef struct {
    char text[8192]; // without a line end
} RequestFlags;

// One line of flags that gives this picture again, with the same files: the camera and the time, then all
// else that is not the default. `settings` are those that the scene was opened with.
RequestFlags frame_request_to_flags(const FrameRequest *request, const Settings *settings,
                                    const Scene *scene);
