// Everything that there is to draw, in the file's own coordinates: meshes, and instances that place them.
#pragma once

#include "base/error.h"
#include "base/pool.h"
#include "scene/camera.h"
#include "scene/keyframes.h"
#include "scene/look.h"
#include "scene/material.h"
#include "scene/mesh.h"
#include "scene/texture.h"

enum { SCENE_MAX_INSTANCES = 1 << 22, SCENE_MAX_WARNINGS = 100 };

// The built-in scenes state their speeds in ticks. Time itself is continuous.
enum { TICKS_PER_SECOND = 60 };

typedef struct {
    Affine transform; // from the mesh's coordinates to the scene's
    uint32_t mesh;
    uint32_t part;                    // index into the scene's parts
    bool is_see_through, is_selected; // in a snapshot: its part is
    bool suspended;                   // by an animator, as with the poses that an object is not in
} Instance;

// What a user sees as one thing, such as a node of an assembly: one instance for each of its materials.
typedef struct {
    char *name; // never NULL, but may be empty
    char
        *folder; // the assemblies that it lies in, from the outermost, with a slash after each; NULL for none
    bool hidden, is_see_through, is_selected;
    bool is_off; // in the file, so that it is hidden at first
} Part;

enum { PART_MAX_FOLDER = 512, PART_MAX_DEPTH = 64 };

// Puts the part in one more assembly, around those that it has. One without a name, or for which there is no
// room, is left out.
bool part_enclose(Part *part, const char *assembly, Error *error);

// One of a file's own cameras. In its coordinates it looks along -z, with y up.
typedef struct {
    Affine transform;   // to the scene's
    double view_angle;  // vertical, in degrees
    double half_height; // of what it shows, if it is orthographic; otherwise 0
} SceneCamera;

// What the player asks of the objects that a scene marks as driven.
typedef struct {
    double forward, turn; // -1 to 1; a positive turn is to the left
    double seconds;       // for how long
} Steering;

// What one animator may change. The arrays start at its own first element, wherever merging has put that.
typedef struct {
    Instance *instances;
    Mesh *meshes;
    Pool *pool;
    SceneCamera *cameras;
} PoseTarget;

typedef struct {
    char *name;
    double seconds; // then it repeats; 0 if it never does
    // The times at which a series of results has a step, rising, or NULL. They are in the simulation's own
    // unit.
    const double *steps;
    size_t step_count;
} Clip;

typedef void PeakVisitor(void *context, KeyPeak peak);

// Moves instances and deforms meshes. The scene owns `state`, `clips` and the clips' names.
typedef struct {
    void *state;
    // `clip` is below clip_count. Apart from steering, the result depends only on the arguments.
    void (*pose)(void *state, PoseTarget target, size_t clip, double seconds);
    void (*steer)(void *state, Steering steering); // NULL unless it has a driven object
    // Names the moments at which a clip goes furthest, however briefly. NULL if its motion is smooth.
    void (*visit_peaks)(const void *state, size_t clip, PeakVisitor *visit, void *context);
    void (*destroy)(void *state);
    Clip *clips;
    size_t clip_count; // at least 1
    size_t first_instance, first_mesh, first_camera;
} Animator;

void animator_release(Animator *animator);

enum { CRS_NAME_SIZE = 128 };

// How far the points of a scene lie from another model.
typedef struct {
    uint64_t count; // 0 if nothing has been compared
    bool is_signed;
    double mean, rms, min, max;
    double p5, p50, p95, absolute_p95; // percentiles, by the nearest rank
} Comparison;

// Where a scene lies on the earth.
typedef struct {
    bool is_map;             // x is east, y north and z up
    char crs[CRS_NAME_SIZE]; // such as "EPSG:2154", or else the system's name; empty if it is not stated
    double per_degree[2]; // the lengths that the file's x and y were multiplied by; 0 unless they are degrees
} MapFrame;

typedef struct {
    Mesh *meshes;
    size_t mesh_count, mesh_capacity;
    Material *materials;
    size_t material_count, material_capacity;
    Texture *textures;
    size_t texture_count, texture_capacity;
    Instance *instances;
    size_t instance_count, instance_capacity;
    Part *parts;
    size_t part_count, part_capacity;
    Animator *animators;
    size_t animator_count, animator_capacity;
    SceneCamera *cameras;
    size_t camera_count, camera_capacity;
    char **warnings;
    size_t warning_count, warning_capacity;
    size_t reported_count; // of those, for whoever passes them on as they come

    // The last pose. Each new one adds one to `revision`, and so must whoever hides or shows a part.
    size_t posed_clip;
    double posed_seconds;
    bool posed;
    uint32_t revision;

    // What the file says about itself. The strings are literals.
    const char *format; // such as "stl"
    const char *unit;   // such as "mm"; NULL if unknown
    bool is_cad;        // which gets outlines unasked
    MapFrame map;
    Comparison comparison;
    Bounds opened_bounds; // at true heights, when it was opened. Unlike the rest of the pose, any thread may
                          // read it
    size_t images_decoded;

    // What it suggests for showing it.
    Look look;
    Vec3 up;          // a unit axis
    Camera camera;    // a view angle of 0 asks for the whole scene to be framed
    double fly_speed; // units a second; 0 to scale with the scene
} Scene;

// Empty, with +Y up and the default look. NULL when out of memory.
Scene *scene_create(void);
void scene_destroy(Scene *scene);

// Each of these appends one element, whose index is the count before the call. The scene takes over what
// the argument owns, even when it fails.
bool scene_add_mesh(Scene *scene, Mesh *mesh, Pool *pool, Error *error);
bool scene_add_material(Scene *scene, const Material *material, Error *error);
bool scene_add_texture(Scene *scene, Texture *texture, Error *error);
bool scene_add_part(Scene *scene, const char *name, Error *error); // copies the name, which may be NULL
bool scene_add_instance(Scene *scene, const Instance *instance, Error *error);
bool scene_add_animator(Scene *scene, Animator *animator, Error *error);

// Adds an animator that has no clips yet, and gives it one. The name is copied.
bool scene_add_motion(Scene *scene, Animator *animator, const char *name, double seconds, Error *error);

// Adds a mesh with a material, a part and an instance of its own, with its coordinates' zero at `origin`.
bool scene_add_model(Scene *scene, Mesh *mesh, const Material *material, Vec3 origin, Pool *pool,
                     Error *error);

// Notes something that the user should know but that stops nothing. Repeats are dropped.
void scene_warn(Scene *scene, const char *format, ...) PRINTF_LIKE(2);

// Warns if the scene is in another coordinate system than an earlier file. Either may have none.
void scene_warn_of_system(Scene *scene, const char *earlier);

// How many of each element a scene has, or where a run of them starts.
typedef struct {
    size_t meshes, materials, textures, instances, parts, animators, cameras;
} SceneCounts;

SceneCounts scene_counts(const Scene *scene);
SceneCounts scene_counts_less(SceneCounts a, SceneCounts b);
// Makes room for so many more elements, after which merging them cannot fail.
bool scene_reserve(Scene *scene, SceneCounts more, Error *error);
// Undoes a merge: frees a run of elements that nothing else refers to, and renumbers those after it.
void scene_remove(Scene *scene, SceneCounts first, SceneCounts count);

// Moves the contents of `other` to the end of `scene` and destroys it, even on failure. The first scene
// with anything to draw keeps its suggestions.
bool scene_merge(Scene *scene, Scene *other, Error *error);

// The most clips that any animator has.
size_t scene_clip_count(const Scene *scene);
// How long a clip plays before the slowest animator repeats; 0 if none does.
double scene_clip_seconds(const Scene *scene, size_t clip);
// The first clip that has steps, or NULL.
const Clip *scene_series(const Scene *scene);
// The step that is shown at this time.
size_t clip_step_at(const Clip *series, double time);
// Brings the scene to a moment of a clip. An animator with fewer clips plays its last.
void scene_pose(Scene *scene, size_t clip, double seconds, Pool *pool);
// Takes effect with the next pose. Returns false if nothing in the scene is driven.
bool scene_steer(Scene *scene, Steering steering);

static inline bool scene_shows(const Scene *scene, const Instance *instance) {
    return !instance->suspended && !scene->parts[instance->part].hidden;
}

// A box around what is shown, made from the meshes' boxes: quick, but loose around turned instances.
Bounds scene_bounds(const Scene *scene);

// The same at true heights; see Mesh.exaggeration.
Bounds scene_true_bounds(const Scene *scene);
