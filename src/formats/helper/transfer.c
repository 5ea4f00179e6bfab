#include "formats/helper/transfer.h"

#include "scene/rig_private.h"

#include <stdlib.h>

// An array of values without pointers, with its count.
#define PLAIN_LIST(packet, array, count)                                   \
    do {                                                                   \
        PACKET_VALUE(packet, count);                                       \
        PACKET_ARRAY(packet, array, count);                                \
        if (!packet_require(packet, (array) || (count) == 0)) (count) = 0; \
    } while (false)

// Whether `count` elements from `first` on lie in an array of `total`.
static bool is_within(size_t first, size_t count, size_t total) {
    return first <= total && count <= total - first;
}

void transfer_request(Packet *packet, ReadRequest *request) {
    packet_string(packet, &request->path);
    packet_string(packet, &request->format);
    PACKET_VALUE(packet, request->max_bytes);
    PACKET_VALUE(packet, request->threads);
    packet_span(packet, &request->bytes, &request->size);
    packet_require(packet, request->path && request->format);
}

static void transfer_images(Packet *packet, ImageList *images) {
    PACKET_LIST(packet, images->requests, images->count);
    for (size_t i = 0; i < images->count; i++) {
        ImageRequest *image = &images->requests[i];
        packet_string(packet, (char **)&image->name);
        packet_string(packet, (char **)&image->mask_name);
        packet_span(packet, &image->bytes, &image->size);
        PACKET_VALUE(packet, image->wrap_u);
        PACKET_VALUE(packet, image->wrap_v);
        packet_require(packet, image->name && image->wrap_u <= WRAP_MIRROR && image->wrap_v <= WRAP_MIRROR);
    }
}

static void transfer_materials(Packet *packet, Scene *scene, size_t image_count) {
    PLAIN_LIST(packet, scene->materials, scene->material_count);
    for (size_t i = 0; i < scene->material_count; i++) {
        const Material *material = &scene->materials[i];
        packet_require(packet, material->alpha_mode <= ALPHA_BLEND);
        for (const MaterialMap *map = material->maps; map < material->maps + MAP_COUNT; map++)
            packet_require(packet, (map->texture == NO_TEXTURE || (size_t)map->texture < image_count) &&
                                       (unsigned)map->uv_set < MESH_UV_SETS);
    }
}

// The one field that a helper may give.
static void transfer_faces(Packet *packet, Mesh *mesh) {
    uint32_t *faces = mesh->field_count ? mesh->fields->values : NULL;
    PACKET_ARRAY(packet, faces, mesh->primitive_count);
    if (!packet->is_reading || !faces) return;
    Field field = field_of_faces(faces);
    packet_require(packet, mesh_add_field(mesh, &field));
}

static void transfer_mesh(Packet *packet, Mesh *mesh, size_t material_count) {
    PACKET_VALUE(packet, mesh->kind);
    PACKET_VALUE(packet, mesh->material);
    PACKET_VALUE(packet, mesh->vertex_count);
    PACKET_VALUE(packet, mesh->primitive_count);
    PACKET_VALUE(packet, mesh->bounds);
    size_t vertices = mesh->vertex_count, primitives = mesh->primitive_count;
    if (!packet_require(packet, mesh->kind >= PRIMITIVE_POINTS && mesh->kind <= PRIMITIVE_TRIANGLES &&
                                    mesh->material < material_count && vertices <= MESH_MAX_VERTICES &&
                                    primitives <= MESH_MAX_PRIMITIVES))
        return;
    size_t corners = primitives * mesh->kind;
    PACKET_ARRAY(packet, mesh->positions, 3 * vertices);
    PACKET_ARRAY(packet, mesh->normals, 3 * vertices);
    for (int set = 0; set < MESH_UV_SETS; set++) PACKET_ARRAY(packet, mesh->uvs[set], 2 * vertices);
    PACKET_ARRAY(packet, mesh->colours, vertices);
    PACKET_ARRAY(packet, mesh->indices, corners);
    PACKET_ARRAY(packet, mesh->face_colours, primitives);
    PACKET_ARRAY(packet, mesh->hidden_edges, primitives);
    transfer_faces(packet, mesh);
    bool is_sound = mesh->positions && (mesh->indices || corners <= vertices);
    for (size_t i = 0; mesh->indices && i < corners; i++) is_sound &= mesh->indices[i] < vertices;
    packet_require(packet, is_sound);
}

static void transfer_instances(Packet *packet, Scene *scene) {
    PACKET_LIST(packet, scene->parts, scene->part_count);
    for (size_t i = 0; i < scene->part_count; i++) {
        packet_string(packet, &scene->parts[i].name);
        packet_string(packet, &scene->parts[i].folder);
        packet_require(packet, scene->parts[i].name);
    }
    PLAIN_LIST(packet, scene->instances, scene->instance_count);
    packet_require(packet, scene->instance_count <= SCENE_MAX_INSTANCES);
    for (size_t i = 0; i < scene->instance_count; i++)
        packet_require(packet, scene->instances[i].mesh < scene->mesh_count &&
                                   scene->instances[i].part < scene->part_count);
}

static void transfer_warnings(Packet *packet, Scene *scene) {
    size_t count = scene->warning_count;
    PACKET_VALUE(packet, count);
    for (size_t i = 0; i < count && packet_require(packet, count <= SCENE_MAX_WARNINGS); i++) {
        char *text = packet->is_reading ? NULL : scene->warnings[i];
        packet_string(packet, &text);
        if (!packet->is_reading) continue;
        if (text) scene_warn(scene, "%s", text);
        free(text);
    }
}

static void transfer_skeleton(Packet *packet, Rig *rig, const Scene *scene) {
    PLAIN_LIST(packet, rig->nodes, rig->node_count);
    for (size_t i = 0; i < rig->node_count; i++)
        packet_require(packet, rig->nodes[i].parent == RIG_NONE || rig->nodes[i].parent < i);
    PLAIN_LIST(packet, rig->rest_weights, rig->weight_count);
    PLAIN_LIST(packet, rig->attachments, rig->attachment_count);
    for (size_t i = 0; i < rig->attachment_count; i++)
        packet_require(packet, rig->attachments[i].instance < scene->instance_count &&
                                   rig->attachments[i].node < rig->node_count);
    PACKET_LIST(packet, rig->skins, rig->skin_count);
    for (size_t i = 0; i < rig->skin_count; i++) {
        RigSkin *skin = &rig->skins[i];
        PLAIN_LIST(packet, skin->joints, skin->joint_count);
        PACKET_ARRAY(packet, skin->matrices, skin->joint_count);
        packet_require(packet, skin->joint_count > 0 && skin->matrices);
        for (size_t joint = 0; joint < skin->joint_count; joint++)
            packet_require(packet, skin->joints[joint].node < rig->node_count);
    }
}

// `joint_count` is 0 without a skin.
static void transfer_deformation(Packet *packet, Deformation *deformation, const Mesh *mesh,
                                 size_t joint_count) {
    enum { MOST_INFLUENCES = 1 << 16 }; // for a vertex; so that their total cannot overflow
    size_t floats = 3 * mesh->vertex_count;
    PACKET_ARRAY(packet, deformation->rest_positions, floats);
    PACKET_ARRAY(packet, deformation->rest_normals, floats);
    packet_require(packet, deformation->rest_positions && !deformation->rest_normals == !mesh->normals);
    PACKET_LIST(packet, deformation->targets, deformation->target_count);
    for (size_t i = 0; i < deformation->target_count; i++) {
        PACKET_ARRAY(packet, deformation->targets[i].positions, floats);
        PACKET_ARRAY(packet, deformation->targets[i].normals, floats);
    }
    PACKET_VALUE(packet, deformation->influences_per_vertex);
    if (!packet_require(packet, deformation->influences_per_vertex <= MOST_INFLUENCES)) return;
    size_t count = deformation->influences_per_vertex * mesh->vertex_count;
    PACKET_ARRAY(packet, deformation->influences, count);
    const Influence *influences = deformation->influences;
    bool is_sound = !influences == (joint_count == 0);
    for (size_t i = 0; influences && i < count; i++)
        is_sound &= influences[i].weight == 0 || influences[i].joint < joint_count;
    packet_require(packet, is_sound);
}

static void transfer_body(Packet *packet, RigBody *body, const Rig *rig, const Scene *scene) {
    RigDeformer *deformer = &body->deformer;
    PACKET_VALUE(packet, body->instance);
    PACKET_VALUE(packet, body->node);
    PACKET_VALUE(packet, deformer->mesh);
    PACKET_VALUE(packet, deformer->skin);
    PACKET_VALUE(packet, deformer->first_weight);
    bool has_skin = deformer->skin != RIG_NONE;
    if (!packet_require(packet, body->instance < scene->instance_count && body->node < rig->node_count &&
                                    deformer->mesh < scene->mesh_count &&
                                    (!has_skin || deformer->skin < rig->skin_count)))
        return;
    const Mesh *mesh = &scene->meshes[deformer->mesh];
    body->vertex_count = mesh->vertex_count;
    transfer_deformation(packet, &deformer->deformation, mesh,
                         has_skin ? rig->skins[deformer->skin].joint_count : 0);
    packet_require(packet,
                   is_within(deformer->first_weight, deformer->deformation.target_count, rig->weight_count));
}

static void transfer_channel(Packet *packet, RigChannel *channel, const Rig *rig) {
    Keyframes *keys = &channel->keys;
    PACKET_VALUE(packet, channel->property);
    PACKET_VALUE(packet, channel->target);
    PACKET_VALUE(packet, keys->interpolation);
    PACKET_VALUE(packet, keys->width);
    PLAIN_LIST(packet, keys->times, keys->count);
    bool fits = channel->property == RIG_WEIGHTS
                    ? keys->width > 0 && is_within(channel->target, keys->width, rig->weight_count)
                    : channel->property < RIG_WEIGHTS && channel->target < rig->node_count &&
                          keys->width == rig_property_width(channel->property);
    if (!packet_require(packet, fits && keys->count > 0 && keys->interpolation <= INTERPOLATE_CUBIC)) return;
    size_t values_per_key = keys->interpolation == INTERPOLATE_CUBIC ? 3 : 1;
    packet_array(packet, &keys->values, keys->count, values_per_key * keys->width * sizeof *keys->values);
    packet_require(packet, keys->values);
}

static void transfer_rig(Packet *packet, Rig *rig, const Scene *scene) {
    transfer_skeleton(packet, rig, scene);
    PACKET_LIST(packet, rig->bodies, rig->body_count);
    for (size_t i = 0; i < rig->body_count; i++) transfer_body(packet, &rig->bodies[i], rig, scene);
    PACKET_LIST(packet, rig->channels, rig->channel_count);
    for (size_t i = 0; i < rig->channel_count; i++) transfer_channel(packet, &rig->channels[i], rig);
    PACKET_LIST(packet, rig->clips, rig->clip_count);
    for (size_t i = 0; i < rig->clip_count; i++) {
        RigClip *clip = &rig->clips[i];
        packet_string(packet, &clip->name);
        PACKET_VALUE(packet, clip->seconds);
        PACKET_VALUE(packet, clip->first_channel);
        PACKET_VALUE(packet, clip->channel_count);
        packet_require(packet, clip->name && isfinite(clip->seconds) &&
                                   is_within(clip->first_channel, clip->channel_count, rig->channel_count));
    }
}

// Each list follows those that it refers to. Capacities stay 0, which only makes the next addition
// reallocate.
void transfer_scene(Packet *packet, SceneReply *reply) {
    Scene *scene = reply->scene;
    PACKET_VALUE(packet, scene->up);
    PACKET_VALUE(packet, reply->metres_per_unit);
    transfer_warnings(packet, scene);
    transfer_images(packet, &reply->images);
    PACKET_LIST(packet, reply->mentioned.paths, reply->mentioned.count);
    for (size_t i = 0; i < reply->mentioned.count; i++) {
        packet_string(packet, &reply->mentioned.paths[i]);
        packet_require(packet, reply->mentioned.paths[i]);
    }
    transfer_materials(packet, scene, reply->images.count);
    PACKET_LIST(packet, scene->meshes, scene->mesh_count);
    for (size_t i = 0; i < scene->mesh_count; i++)
        transfer_mesh(packet, &scene->meshes[i], scene->material_count);
    transfer_instances(packet, scene);
    transfer_rig(packet, reply->rig, scene);
}
