#include "cli/destinations.h"

#include "base/memory.h"

bool destinations_init(Destinations *destinations, const PathList *inputs, const Settings *settings,
                       Pool *pool, Error *error) {
    *destinations = (Destinations){
        .inputs = inputs,
        .load = {.pool = pool, .folders = folder_index_create(), .referred = file_set_create()},
        .known = memory_zeroed(inputs->count, sizeof(bool)),
        .claimants = memory_array(inputs->count + 1, sizeof(size_t))};
    FileSet *referred = destinations->load.referred;
    if (!destinations->load.folders || !referred || !destinations->known || !destinations->claimants)
        return error_out_of_memory(error);
    const char *const named[] = {settings->drape, settings->hdri_file, settings->compare_to,
                                 settings->camera_path};
    for (size_t i = 0; i < COUNT_OF(named); i++)
        if (named[i]) file_set_add(referred, named[i]);
    for (size_t i = 0; i < inputs->count; i++)
        file_set_add(referred, strcmp(inputs->paths[i], "-") == 0 ? "/dev/stdin" : inputs->paths[i]);
    return true;
}

void destinations_release(Destinations *destinations) {
    folder_index_destroy(destinations->load.folders);
    file_set_destroy(destinations->load.referred);
    names_release(&destinations->claimed);
    free(destinations->known);
    free(destinations->claimants);
}

void destinations_note_loaded(Destinations *destinations, size_t first, size_t count) {
    for (size_t i = first; i < first + count && i < destinations->inputs->count; i++)
        destinations->known[i] = true;
}

bool destinations_claim(Destinations *destinations, size_t input, const char *path, Error *error) {
    size_t before = destinations->claimed.count;
    uint32_t number = names_add(&destinations->claimed, text_from_string(path));
    if (number == NO_NAME) return error_out_of_memory(error);
    char *const *paths = destinations->inputs->paths;
    if (number < before)
        return error_set(error, "%s is left out, as %s is the picture of %s; {model.ext} keeps extensions",
                         paths[input], path, paths[destinations->claimants[number]]);
    destinations->claimants[number] = input;
    return true;
}

bool destinations_check(Destinations *destinations, const char *path, Error *error) {
    if (!file_is_regular(path)) return true;
    for (size_t i = 0; !destinations->all_known && i < destinations->inputs->count; i++)
        if (!destinations->known[i]) load_references(destinations->inputs->paths[i], &destinations->load);
    destinations->all_known = true;
    return !file_set_holds(destinations->load.referred, path) ||
           error_set(error, "%s is an input, or a file that one refers to, and is not overwritten", path);
}
