// ASTM E2807: a header, sections of packed points, and XML that describes the scans. Images are not read.
#include "base/memory.h"
#include "formats/e57/pages.h"
#include "formats/e57/scan.h"
#include "formats/geo/crs.h"

#include <inttypes.h>
#include <stdio.h>

// Offsets in the header.
enum {
    VERSION_MAJOR = 8,
    FILE_SIZE = 16,
    XML_START = 24,
    XML_SIZE = 32,
    PAGE_SIZE_AT = 40,
    HEADER_SIZE = 48
};
enum { LARGEST_XML = 1 << 28 };

static Match probe(const InputFile *input) {
    return input->size >= 8 && memcmp(input->bytes, "ASTM-E57", 8) == 0 ? MATCH_CERTAIN : MATCH_NO;
}

static bool check_header(const InputFile *input, Error *error) {
    const uint8_t *header = input->bytes;
    if (!probe(input)) return error_set(error, "offset 0: expected \"ASTM-E57\", as an E57 file starts");
    if (!pages_check(input, 0, HEADER_SIZE, error)) return false;
    if (SCALAR_AT(uint32_t, header + VERSION_MAJOR) != 1 ||
        SCALAR_AT(uint64_t, header + PAGE_SIZE_AT) != PAGE_BYTES)
        return error_set(error, "offset %d: expected version 1, with pages of %d bytes", VERSION_MAJOR,
                         PAGE_BYTES);
    if (SCALAR_AT(uint64_t, header + FILE_SIZE) > input->size)
        return error_set(error, "offset %zu: cut short; the header counts %" PRIu64 " bytes", input->size,
                         SCALAR_AT(uint64_t, header + FILE_SIZE));
    return SCALAR_AT(uint64_t, header + XML_SIZE) <= LARGEST_XML ||
           error_set(error, "offset %d: the XML is over the limit of %d MiB", XML_SIZE, LARGEST_XML >> 20);
}

static bool read_tree(const InputFile *input, E57Tree *tree, Error *error) {
    uint64_t physical = SCALAR_AT(uint64_t, input->bytes + XML_START),
             size = SCALAR_AT(uint64_t, input->bytes + XML_SIZE);
    if (!pages_check(input, pages_logical(physical), size, error)) return false;
    char *xml = memory_array(size, 1);
    if (!xml) return error_out_of_memory(error);
    pages_copy(input, pages_logical(physical), size, xml);
    bool ok = e57_tree_parse(tree, (Text){xml, xml + strnlen(xml, size)}, error) ||
              error_prefix(error, "the XML at offset %" PRIu64, physical);
    free(xml);
    return ok;
}

static bool name_part(Part *part, const E57Element *name, size_t number, Error *error) {
    char numbered[32];
    snprintf(numbered, sizeof numbered, "scan %zu", number);
    char *copy = strndup(name && name->text ? name->text : numbered, FIELD_NAME_SIZE);
    if (!copy) return error_out_of_memory(error);
    free(part->name);
    part->name = copy;
    return true;
}

static bool read_scans(const InputFile *input, const E57Tree *tree, Scene *scene, Error *error) {
    const E57Element *scans = e57_child(tree, tree->elements, "data3D"), *scan = NULL;
    size_t count = 0;
    while ((scan = e57_next_child(tree, scans, scan))) count++;
    for (size_t number = 1; (scan = e57_next_child(tree, scans, scan)); number++) {
        size_t parts = scene->part_count;
        if (!e57_read_scan(tree, scan, number, count, input, scene, error))
            return error_prefix(error, "scan %zu", number);
        if (scene->part_count == parts)
            scene_warn(scene, "scan %zu has no valid point", number);
        else if (!name_part(&scene->parts[parts], e57_child(tree, scan, "name"), number, error))
            return false;
    }
    const E57Element *system = e57_child(tree, tree->elements, "coordinateMetadata");
    if (system && system->text) crs_name_scene(crs_from_wkt(text_from_string(system->text)).name, scene);
    return true;
}

static bool read_e57(const InputFile *input, Scene *scene, Error *error) {
    scene->up = (Vec3){0, 0, 1};
    scene->unit = "m";
    E57Tree tree = {0};
    bool ok = check_header(input, error) && read_tree(input, &tree, error) &&
              read_scans(input, &tree, scene, error);
    e57_tree_release(&tree);
    return ok;
}

const Reader e57_reader = {{"e57", "E57 laser scans", "e57", "model/e57"}, probe, read_e57, NULL};
