#include "formats/3mf/slicer.h"

#include "base/memory.h"
#include "formats/3mf/paint.h"
#include "formats/common/package.h"

enum { DEPTH_OBJECT = 1, DEPTH_VOLUME };

typedef struct {
    Slicer *slicer;
    SlicerItem *object, *volume; // those that are open, or NULL
} Parse;

static bool read_metadata(const XmlTag *tag, SlicerItem *item, Error *error) {
    if (!item || !xml_is(tag, "metadata")) return true;
    if (xml_says(tag, "key", "name")) return xml_copy(tag, "value", &item->name, error);
    if (xml_says(tag, "key", "volume_type")) item->is_helper = !xml_says(tag, "value", "ModelPart");
    if (xml_says(tag, "key", "modifier")) item->is_helper = xml_says(tag, "value", "1");
    uint32_t filament = 0;
    if (xml_says(tag, "key", "extruder") && !xml_optional_index(tag, "value", &filament, error)) return false;
    if (filament > 0 && filament <= MAX_FILAMENT) item->filament = (uint8_t)filament;
    return true;
}

// PrusaSlicer has a <volume> with a run of triangles, and the others a <part> that names a component.
static bool open_volume(Parse *parse, const XmlTag *tag, Error *error) {
    Slicer *slicer = parse->slicer;
    if (!ARRAY_RESERVE(slicer->volumes, slicer->volume_capacity, slicer->volume_count + 1))
        return error_out_of_memory(error);
    SlicerItem *volume = parse->volume = &slicer->volumes[slicer->volume_count++];
    *volume = (SlicerItem){.id = XML_NONE,
                           .is_helper = xml_text(tag, "subtype") && !xml_says(tag, "subtype", "normal_part")};
    parse->object->volume_count++;
    if (xml_is(tag, "part")) return xml_index(tag, "id", &volume->id, error);
    return xml_index(tag, "firstid", &volume->first_facet, error) &&
           xml_index(tag, "lastid", &volume->last_facet, error);
}

static bool visit(void *context, const XmlTag *tag, Error *error) {
    Parse *parse = context;
    Slicer *slicer = parse->slicer;
    if (tag->depth > DEPTH_VOLUME) return read_metadata(tag, parse->volume, error);
    parse->volume = NULL;
    if (tag->depth == DEPTH_VOLUME) {
        bool is_volume = parse->object && (xml_is(tag, "volume") || xml_is(tag, "part"));
        return is_volume ? open_volume(parse, tag, error) : read_metadata(tag, parse->object, error);
    }
    parse->object = NULL;
    if (tag->depth != DEPTH_OBJECT || !xml_is(tag, "object")) return true;
    if (!ARRAY_RESERVE(slicer->objects, slicer->object_capacity, slicer->object_count + 1))
        return error_out_of_memory(error);
    parse->object = &slicer->objects[slicer->object_count++];
    *parse->object = (SlicerItem){.first_volume = slicer->volume_count};
    return xml_index(tag, "id", &parse->object->id, error);
}

static int compare_ids(const void *a, const void *b) {
    uint32_t x = ((const SlicerItem *)a)->id, y = ((const SlicerItem *)b)->id;
    return (x > y) - (x < y);
}

bool slicer_read(const Package *package, Slicer *slicer, Error *error) {
    size_t entry = package_find(package, "Metadata/model_settings.config");
    if (entry == NO_ENTRY) entry = package_find(package, "Metadata/Slic3r_PE_model.config");
    if (entry == NO_ENTRY) return true;
    if (!package_read_xml(package, entry, visit, &(Parse){.slicer = slicer}, error)) return false;
    if (slicer->object_count) qsort(slicer->objects, slicer->object_count, sizeof(SlicerItem), compare_ids);
    return true;
}

void slicer_release(Slicer *slicer) {
    for (size_t i = 0; i < slicer->object_count; i++) free(slicer->objects[i].name);
    for (size_t i = 0; i < slicer->volume_count; i++) free(slicer->volumes[i].name);
    free(slicer->objects);
    free(slicer->volumes);
    *slicer = (Slicer){0};
}

const SlicerItem *slicer_object(const Slicer *slicer, uint32_t id) {
    if (slicer->object_count == 0) return NULL;
    return bsearch(&(SlicerItem){.id = id}, slicer->objects, slicer->object_count, sizeof(SlicerItem),
                   compare_ids);
}

// Volumes are listed in the order of the components, several of which may place the same object.
const SlicerItem *slicer_component(const Slicer *slicer, const SlicerItem *object, size_t place,
                                   uint32_t id) {
    if (!object || place >= object->volume_count) return NULL;
    const SlicerItem *volume = &slicer->volumes[object->first_volume + place];
    return volume->id == id ? volume : NULL;
}
