// From settings to a picture's description and back again, the same for the window and for files.
#pragma once

#include "settings/settings.h"

// All that decides one picture of a scene.
typedef struct {
    FrameDef frame;
    int width, height;
    size_t clip;
    double seconds;
    bool grid, axis;
} Shot;

// Loads the files into one scene, or else makes the built-in one, and gives it the user's up axis. Folders
// are for the caller to list. Any thread may call this; NULL on failure.
Scene *shot_open_scene(const Settings *settings, Pool *pool, Progress *progress, Error *error);
// Its two halves, for a scene that comes from elsewhere.
LoadDef shot_load_def(const Settings *settings, Pool *pool, Progress *progress);
void shot_stand_upright(const Settings *settings, Scene *scene);

// Whether the scene has the clip that was asked for. The message calls the scene `name`.
bool shot_check_clip(const Settings *settings, const Scene *scene, const char *name, Error *error);

// The user's choices over the scene's own, for a still picture of settings->resolution: anti-aliased and in
// full detail unless the user said otherwise. It poses the scene, so no frame may be in progress.
Shot shot_from_settings(const Settings *settings, Stage *stage, Pool *pool);

// The camera that shows the whole scene from a named side, in the shot's size, projection and view angle.
// It poses the scene too.
Camera shot_named_view(const Shot *shot, NamedView view, Stage *stage, Pool *pool);

// Builds the detail levels and the ray scene if the shot needs them, so that its picture is repeatable.
bool shot_prepare(const Shot *shot, Stage *stage, Pool *pool, Progress *progress, Error *error);

// Draws the scene as it is posed, and then the guides, of which the grid needs the picture's depth.
bool shot_draw(const Shot *shot, Renderer *renderer, Stage *stage, const Picture *picture, FrameStats *stats,
               Error *error);

// The angular projection selects the ray engine, and another engine returns to perspective.
void shot_choose_engine(Look *look, Engine engine);
void shot_choose_projection(Look *look, Projection projection);

typedef struct {
    char text[8192]; // without a line end
} ShotFlags;

// One line of flags that gives this picture again, with the same files: the camera and the time, then all
// else that is not the default. `settings` are those that the scene was opened with.
ShotFlags shot_to_flags(const Shot *shot, const Settings *settings, const Scene *scene);
