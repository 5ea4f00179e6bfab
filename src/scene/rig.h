// A tree of nodes that carries instances, with the skins, morph weights and clips that move them. A reader
// describes its file to a rig, checking each index itself, and then installs the rig in the scene.
#pragma once

#include "scene/deform.h"
#include "scene/keyframes.h"
#include "scene/scene.h"
#include "scene/trs.h"

#define RIG_NONE UINT32_MAX

typedef struct Rig Rig;

typedef struct {
    uint32_t node;
    Affine inverse_bind; // from the mesh's coordinates at rest to the node's
} RigJoint;

// How one of the scene's meshes changes shape. Every vertex of that mesh should be in use.
typedef struct {
    uint32_t mesh;
    uint32_t skin;           // or RIG_NONE
    size_t first_weight;     // of its morph targets, as rig_add_weights() gave it
    Deformation deformation; // the rig fills in the vertices at rest
} RigDeformer;

typedef enum { RIG_TRANSLATION, RIG_ROTATION, RIG_SCALE, RIG_VISIBILITY, RIG_WEIGHTS } RigProperty;

// The numbers in a value of any property but the weights. A rotation is x y z w, and a visibility of 0 hides.
static inline size_t rig_property_width(RigProperty property) {
    return property == RIG_VISIBILITY ? 1 : property == RIG_ROTATION ? 4 : 3;
}

typedef struct {
    RigProperty property;
    size_t target;  // a node, or the first of the weights
    Keyframes keys; // as wide as the property, or one number for each weight
} RigChannel;

// NULL when out of memory.
Rig *rig_create(void);
void rig_destroy(Rig *rig);

// Nodes and skins are numbered from 0 as they are added. The rig takes over what an argument owns, even when
// it fails.

// `parent` is an earlier node, or RIG_NONE. `parts` is `local` taken apart, or NULL to have it worked out.
bool rig_add_node(Rig *rig, uint32_t parent, const Affine *local, const Trs *parts, Error *error);
// Hides a node and all below it, unless a channel shows it.
void rig_hide_node(Rig *rig, uint32_t node);
// Copies the joints, of which there is at least one.
bool rig_add_skin(Rig *rig, const RigJoint *joints, size_t count, Error *error);
// Makes room for morph weights, and returns their values at rest, all 0, for the caller to set at once.
double *rig_add_weights(Rig *rig, size_t count, size_t *first_weight, Error *error);

// Adds an instance to the scene, with a transform that is relative to `node`.
bool rig_attach(Rig *rig, Scene *scene, uint32_t node, const Instance *instance, Error *error);
// Adds the only instance of a mesh that deforms. A skinned mesh goes where its joints are, wherever `node`
// is.
bool rig_attach_deformed(Rig *rig, Scene *scene, uint32_t node, uint32_t part, RigDeformer *deformer,
                         Error *error);

// Adds a camera to the scene, which has none but the rig's. It goes where `node` does.
bool rig_attach_camera(Rig *rig, Scene *scene, uint32_t node, SceneCamera camera, Error *error);

// A channel belongs to the latest clip, which lasts until its last key and then repeats.
bool rig_add_clip(Rig *rig, const char *name, Error *error);
bool rig_add_channel(Rig *rig, RigChannel *channel, Error *error);

// Poses the scene at rest. What no clip moves stays so for good, and costs nothing more; the rest becomes an
// animator of the scene. Takes over the rig, even on failure.
bool rig_install(Rig *rig, Scene *scene, Pool *pool, Error *error);
