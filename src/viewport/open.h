// From files to a prepared scene. Any thread may call these, and cancelling the progress makes them fail
// soon.
#pragma once

#include "paging/paging.h"

#include "geometry/prepared/prepared_scene.h"
#include "settings/settings.h"

typedef struct {
    Pool *pool;
    Progress *progress;
    // As in LoadDef.
    FolderIndex *folders;
    FileSet *referred;
    bool all_fields;          // and not only those that the settings name
    NameList *offered_fields; // as in LoadDef
    bool needs_no_picture;    // the scene is only reported on, and must not be prepared
    const Onlooker *onlooker; // may be NULL
    size_t block_size;        // as in PagingDef

    // If not NULL, what to read instead of the settings' one file, which then only names it.
    const void *bytes;
    size_t size;
    // If not NULL, this is shown each input's own scene before they are merged, and may refuse it.
    bool (*inspect)(void *context, const char *name, Scene *scene, Error *error);
    void *inspect_context;
} OpenDef;

// Reads the settings' files into one scene, or else makes the built-in one, and prepares it. Folders are for
// the caller to list. NULL on failure.
PreparedScene *viewport_open(const Settings *settings, const OpenDef *def, Error *error);

// Its two halves, for a scene that is not always drawn, or that comes from elsewhere. The second takes over
// the scene, even when it fails, and gives it the user's up axis.
Scene *viewport_load(const Settings *settings, const OpenDef *def, Error *error);
PreparedScene *viewport_prepare(Scene *scene, const Settings *settings, const OpenDef *def, Error *error);

// Reads and prepares the settings' files as one more model, for prepared_scene_add().
PreparedModel *viewport_open_model(const Settings *settings, const OpenDef *def, Error *error);

// Whether the scene has the fields, the parts and the camera that the settings name, and stands so that their
// profile can be cut.
bool viewport_check_survey(const Settings *settings, const Scene *scene, NameList offered, Error *error);

// Whether the scene has the clip that was asked for. The message calls the scene `name`.
bool viewport_check_clip(const Settings *settings, const Scene *scene, const char *name, Error *error);
