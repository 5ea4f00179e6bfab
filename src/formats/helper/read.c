#include "formats/helper/read.h"

#include "base/memory.h"
#include "formats/helper/transfer.h"

// NULL if it is none of the usual ones.
static const char *unit_of(double metres) {
    static const struct {
        const char *symbol;
        double metres;
    } units[] = {{"mm", 0.001}, {"cm", 0.01}, {"m", 1}, {"km", 1000}, {"in", 0.0254}, {"ft", 0.3048}};
    for (size_t i = 0; i < COUNT_OF(units); i++)
        if (fabs(metres / units[i].metres - 1) < 1e-4) return units[i].symbol;
    return NULL;
}

bool read_in_helper(const InputFile *input, HelperDef helper, const char *format, Scene *scene,
                    Error *error) {
    Packet request = {0}, answer;
    transfer_request(&request, &(ReadRequest){(char *)input->path, (char *)format, input->def->max_bytes,
                                              input->bytes, input->size});
    helper.progress = input->def->progress;
    if (!helper_run(&helper, &request, &answer, error)) return false;
    SceneReply reply = {.scene = scene, .rig = rig_create()};
    if (reply.rig) transfer_scene(&answer, &reply);
    bool ok = reply.rig ? packet_finish(&answer, error) && image_list_load(&reply.images, input, scene, error)
                        : error_out_of_memory(error);
    scene->unit = unit_of(reply.metres_per_unit);
    image_list_release(&reply.images);
    packet_release(&answer);
    if (ok) return rig_install(reply.rig, scene, input->def->pool, error);
    rig_destroy(reply.rig);
    return false;
}
