#include "formats/helper/read.h"

#include "formats/common/reference.h"
#include "formats/common/unit.h"
#include "formats/helper/transfer.h"

bool read_in_helper(const InputFile *input, HelperDef helper, const char *format, Scene *scene,
                    Error *error) {
    Packet request = {0}, answer;
    transfer_request(&request, &(ReadRequest){(char *)input->path, (char *)format, input->def->max_bytes,
                                              pool_size(input->def->pool), input->bytes, input->size});
    helper.progress = input->def->progress;
    if (!helper_run(&helper, &request, &answer, error)) return false;
    SceneReply reply = {.scene = scene, .rig = rig_create()};
    if (reply.rig) transfer_scene(&answer, &reply);
    bool ok = reply.rig ? packet_finish(&answer, error) && image_list_load(&reply.images, input, scene, error)
                        : error_out_of_memory(error);
    for (size_t i = 0; ok && i < reply.mentioned.count; i++) reference_note(input, reply.mentioned.paths[i]);
    for (Mesh *mesh = scene->meshes; ok && mesh < scene->meshes + scene->mesh_count; mesh++)
        if (mesh->field_count > 0) field_measure(mesh->fields, mesh->primitive_count, NULL);
    scene->unit = unit_symbol(reply.metres_per_unit);
    path_list_release(&reply.mentioned);
    image_list_release(&reply.images);
    packet_release(&answer);
    if (ok) return rig_install(reply.rig, scene, input->def->pool, error);
    rig_destroy(reply.rig);
    return false;
}
