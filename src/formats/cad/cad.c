// The formats that OpenCASCADE reads for swoop, in helpers/cad.
#include "base/error.h"
#include "base/helper.h"
#include "base/installation.h"
#include "base/pool.h"
#include "formats/common/text.h"
#include "formats/helper/read.h"
#include "formats/reader.h"
#include "scene/scene.h"

#include <limits.h>
#include <string.h>

// What it may use: a part for any file, a part for each MiB of it, and a stack and a heap for each thread.
enum { BASE_SECONDS = 20, SECONDS_PER_MIB = 30, BASE_MIB = 1024, MAX_EXPANSION = 256, MIB_PER_THREAD = 160 };

static bool read_as(const InputFile *input, const char *format, Scene *scene, Error *error) {
    char path[PATH_MAX];
    if (!installation_find("swoop-cad", path, error))
        return error_set(error, "reading it needs the package swoop-cad, or a build with OpenCASCADE "
                                "(libocct-data-exchange-dev)");
    uint64_t size = input->size;
    HelperDef helper = {
        .program = "swoop-cad",
        .name = "OpenCASCADE",
        .limits = {.cpu_seconds = BASE_SECONDS + (SECONDS_PER_MIB * size >> 20),
                   .working_bytes =
                       ((BASE_MIB + MIB_PER_THREAD * (uint64_t)pool_size(input->def->pool)) << 20) +
                       size * MAX_EXPANSION,
                   .reply_bytes = ((uint64_t)BASE_MIB << 20) + size * MAX_EXPANSION}};
    if (!read_in_helper(input, helper, format, scene, error)) return false;
    scene->is_cad = true;
    return true;
}

static bool starts_near(const InputFile *input, const char *words, size_t reach) {
    return memmem(input->bytes, input->size < reach ? input->size : reach, words, strlen(words));
}

// IFC is written the same way.
static Match probe_step(const InputFile *input) {
    return starts_near(input, "ISO-10303-21", 64) && !starts_near(input, "'IFC", 4096) ? MATCH_CERTAIN
                                                                                       : MATCH_NO;
}

static bool read_step(const InputFile *input, Scene *scene, Error *error) {
    if (!starts_near(input, "ISO-10303-21", 4096))
        return text_expected(input, (const char *)input->bytes, "ISO-10303-21", error);
    if (!memmem(input->bytes, input->size, "END-ISO-10303-21", strlen("END-ISO-10303-21")))
        return error_set(error, "the file is cut short: it should end with END-ISO-10303-21");
    return read_as(input, "step", scene, error);
}

// Column 73 of each line names its section, which is S at the start and T at the end.
static char section_of(Text line) { return (char)(text_length(line) >= 80 ? line.at[72] : '\0'); }

static Match probe_iges(const InputFile *input) {
    Text text = text_sample(input), line = text_line(&text);
    return section_of(line) == 'S' && line.at[79] == '1' && strchr(" 0", line.at[78]) ? MATCH_CERTAIN
                                                                                      : MATCH_NO;
}

static bool read_iges(const InputFile *input, Scene *scene, Error *error) {
    Text text = text_trim(text_of(input));
    if (text_length(text) < 80 || text.end[-8] != 'T')
        return error_set(error, "the file is cut short, or is not IGES: it has no terminate section");
    return read_as(input, "iges", scene, error);
}

static Match probe_brep(const InputFile *input) {
    return starts_near(input, "CASCADE Topology V", 128) ? MATCH_CERTAIN : MATCH_NO;
}

static bool read_brep(const InputFile *input, Scene *scene, Error *error) {
    return read_as(input, starts_near(input, "Open CASCADE Topology V", 128) ? "binary brep" : "brep", scene,
                   error);
}

const Reader step_reader = {
    {"step", "STEP, through OpenCASCADE", "step stp", "model/step"}, probe_step, read_step, NULL};
const Reader iges_reader = {
    {"iges", "IGES, through OpenCASCADE", "iges igs", "model/iges"}, probe_iges, read_iges, NULL};
const Reader brep_reader = {
    {"brep", "BREP, through OpenCASCADE", "brep brp", ""}, probe_brep, read_brep, NULL};
