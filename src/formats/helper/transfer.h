// What passes between swoop and a helper program that reads a format for it.
#pragma once

#include "base/folder.h"
#include "base/packet.h"
#include "formats/common/image_list.h"
#include "scene/rig.h"

// Read from a packet, it owns its strings, and `bytes` lasts as long as the packet.
typedef struct {
    char *path;   // as the user gave it, to find the files that it refers to
    char *format; // an extension, which the path need not have
    uint64_t max_bytes;
    int threads;
    const uint8_t *bytes;
    size_t size;
} ReadRequest;

void transfer_request(Packet *packet, ReadRequest *request);

// A scene that lacks its last two steps, which swoop takes on all of its threads and outside the helper's
// limits: the images are listed but not decoded, and the rig is described but not installed.
typedef struct {
    Scene *scene; // its meshes, materials, parts, instances, warnings and up axis
    Rig *rig;
    ImageList images;
    PathList mentioned;     // every file that the model names, as it is written there
    double metres_per_unit; // 0 if unknown
} SceneReply;

// For reading, the scene holds nothing but warnings, and the rest is empty. Every index is then checked, as
// the helper's memory may have been corrupted. All can be released as usual, whatever the packet's state.
void transfer_scene(Packet *packet, SceneReply *reply);
