#include "formats/3mf/model.h"

#include "base/memory.h"
#include "formats/3mf/paint.h"
#include "formats/common/text.h"

#include <string.h>

enum { DEPTH_MODEL, DEPTH_SECTION, DEPTH_RESOURCE };

typedef struct {
    const Package *package;
    Model *model;
    Resource *resource; // the one that is open, or NULL
} Parse;

bool model_parse_colour(const char *text, size_t length, Pixel *colour) {
    char digits[] = "000000ff";
    if ((length != 7 && length != 9) || text[0] != '#') return false;
    memcpy(digits, text + 1, length - 1);
    uint32_t rgba = (uint32_t)strtoul(digits, NULL, 16);
    *colour = rgba >> 8 | rgba << 24;
    return strspn(digits, "0123456789abcdefABCDEF") == 8;
}

static bool read_unit(const XmlTag *tag, Model *model, Error *error) {
    static const struct {
        const char *name, *symbol;
        double millimetres;
    } units[] = {{"millimeter", "mm", 1}, {"micron", "µm", 0.001}, {"centimeter", "cm", 10},
                 {"inch", "in", 25.4},    {"foot", "ft", 304.8},   {"meter", "m", 1000}};
    size_t i = 0;
    while (xml_text(tag, "unit") && !xml_says(tag, "unit", units[i].name))
        if (++i == COUNT_OF(units)) return error_set(error, "unknown unit '%.40s'", xml_text(tag, "unit"));
    model->unit = units[i].symbol;
    model->unit_millimetres = units[i].millimetres;
    return true;
}

// Each is named by the prefix that the same tag declares for its namespace.
static bool check_required_extensions(const XmlTag *tag, Error *error) {
    static const char *const known[] = {"/core/",        "/material/", "/production/",
                                        "/beamlattice/", "/slice/",    "/trianglesets/"};
    const char *list = xml_text(tag, "requiredextensions");
    for (Text rest = {list, list ? list + strlen(list) : NULL}; !text_at_line_end(&rest);) {
        char *prefix = text_copy(text_word(&rest));
        if (!prefix) return error_out_of_memory(error);
        const char *space = xml_text(tag, prefix);
        free(prefix);
        size_t i = 0;
        while (space && !strstr(space, known[i]))
            if (++i == COUNT_OF(known))
                return error_set(error, "swoop does not read the required extension %s", space);
    }
    return true;
}

static bool read_placement(const Parse *parse, const XmlTag *tag, ObjectPlacements *list, Error *error) {
    ObjectPlacement placement = {.entry = parse->model->entry, .transform = affine_identity()};
    if (!xml_index(tag, "objectid", &placement.object, error)) return false;
    const char *path = xml_text(tag, "path"), *transform = xml_text(tag, "transform");
    if (path && path[0]) placement.entry = package_find_near(parse->package, placement.entry, path);
    if (placement.entry == NO_ENTRY) return error_set(error, "the archive has no part %s", path);
    if (transform && transform[0]) {
        double m[12]; // column by column
        size_t count;
        if (!xml_numbers(tag, "transform", m, 12, &count, error)) return false;
        if (count < 12)
            return error_set(error, "<%s> transform: expected 12 numbers, found %zu", tag->name, count);
        for (int i = 0; i < 12; i++) placement.transform.m[i % 3][i / 3] = m[i];
    }
    if (!ARRAY_RESERVE(list->items, list->capacity, list->count + 1)) return error_out_of_memory(error);
    list->items[list->count++] = placement;
    return true;
}

static bool read_vertex(const XmlTag *tag, ModelObject *object, Error *error) {
    if (!ARRAY_RESERVE(object->vertices, object->vertex_capacity, object->vertex_count + 1))
        return error_out_of_memory(error);
    Vec3 *v = &object->vertices[object->vertex_count++];
    return xml_number(tag, "x", &v->x, error) && xml_number(tag, "y", &v->y, error) &&
           xml_number(tag, "z", &v->z, error);
}

static bool read_corners(const XmlTag *tag, const ModelObject *object, uint32_t *corners, int count,
                         Error *error) {
    static const char *const names[] = {"v1", "v2", "v3"};
    for (int i = 0; i < count; i++) {
        if (!xml_index(tag, names[i], &corners[i], error)) return false;
        if (corners[i] >= object->vertex_count)
            return error_set(error, "<%s> refers to vertex %u, but there are %zu", tag->name, corners[i],
                             object->vertex_count);
    }
    return true;
}

static bool read_triangle(const XmlTag *tag, Model *model, ModelObject *object, Error *error) {
    if (!ARRAY_RESERVE(object->facets, object->facet_capacity, object->facet_count + 1))
        return error_out_of_memory(error);
    ObjectFacet *facet = &object->facets[object->facet_count++];
    *facet = (ObjectFacet){.property = object->property};
    if (!read_corners(tag, object, facet->corners, 3, error)) return false;
    if (!tag->attributes[6]) return true; // as is usual, there is nothing but the three corners

    const char *paint = xml_text(tag, "paint_color");
    if (!paint) paint = xml_text(tag, "mmu_segmentation");
    if (paint) facet->filament = paint_main_filament(paint, &model->has_mixed_paint);
    if (!xml_text(tag, "p1")) return true;
    uint32_t *index = facet->property.index;
    if (!xml_optional_index(tag, "pid", &facet->property.group, error) ||
        !xml_optional_index(tag, "p1", &index[0], error))
        return false;
    index[1] = index[2] = index[0];
    return xml_optional_index(tag, "p2", &index[1], error) && xml_optional_index(tag, "p3", &index[2], error);
}

static bool read_in_object(const Parse *parse, const XmlTag *tag, ModelObject *object, Error *error) {
    if (xml_is(tag, "triangle")) return read_triangle(tag, parse->model, object, error);
    if (xml_is(tag, "vertex")) return read_vertex(tag, object, error);
    if (xml_is(tag, "component")) return read_placement(parse, tag, &object->components, error);
    if (!xml_is(tag, "beam")) return true;
    if (!ARRAY_RESERVE(object->beams, object->beam_capacity, object->beam_count + 1))
        return error_out_of_memory(error);
    return read_corners(tag, object, object->beams[object->beam_count++], 2, error);
}

// The elements of each kind of resource, and of its rows, with the attribute that holds a row.
static const struct {
    const char *element, *row, *value;
} kinds[RESOURCE_UNKNOWN] = {
    [RESOURCE_OBJECT] = {.element = "object"},
    [RESOURCE_TEXTURE] = {.element = "texture2d"},
    [RESOURCE_MATERIALS] = {"basematerials", "base", "displaycolor"},
    [RESOURCE_COLOURS] = {"colorgroup", "color", "color"},
    [RESOURCE_UVS] = {"texture2dgroup", "tex2coord", NULL},
    [RESOURCE_MIXES] = {"compositematerials", "composite", "values"},
    [RESOURCE_LAYERS] = {"multiproperties", "multi", "pindices"},
};

static bool read_row(const XmlTag *tag, ResourceKind kind, PropertyGroup *group, Error *error) {
    if (!ARRAY_RESERVE(group->numbers, group->capacity, (group->row_count + 1) * group->width))
        return error_out_of_memory(error);
    double *row = memset(group->numbers + group->row_count++ * group->width, 0, group->width * sizeof *row);
    size_t count;
    if (kind == RESOURCE_UVS)
        return xml_number(tag, "u", &row[0], error) && xml_number(tag, "v", &row[1], error);
    if (kind == RESOURCE_MIXES || kind == RESOURCE_LAYERS) {
        double given[2 * MAX_INGREDIENTS] = {0}; // those that are missing are 0, and extra ones are ignored
        if (!xml_numbers(tag, kinds[kind].value, given, COUNT_OF(given), &count, error)) return false;
        memcpy(row, given, group->width * sizeof *row);
        return true;
    }
    const char *text = xml_text(tag, kinds[kind].value);
    Pixel colour = pixel_from_colour(material_default().base);
    if (text && text[0] && !model_parse_colour(text, strlen(text), &colour))
        return error_set(error, "<%s>: expected a colour such as #FF8000, found '%.40s'", tag->name, text);
    row[0] = colour;
    return true;
}

static Wrap read_wrap(const XmlTag *tag, const char *name) {
    if (xml_says(tag, name, "mirror")) return WRAP_MIRROR;
    return xml_says(tag, name, "clamp") || xml_says(tag, name, "none") ? WRAP_CLAMP : WRAP_REPEAT;
}

// There is one for each layer but the first.
static uint32_t read_blend_methods(const XmlTag *tag) {
    Text methods = text_from_string(xml_text(tag, "blendmethods") ? xml_text(tag, "blendmethods") : "");
    uint32_t multiplies = 0;
    for (int layer = 1; layer < MAX_INGREDIENTS; layer++)
        multiplies |= (uint32_t)text_is(text_word(&methods), "multiply") << layer;
    return multiplies;
}

static bool read_resource_tag(const XmlTag *tag, Resource *resource, Error *error) {
    PropertyGroup *group = &resource->group;
    PropertyChoice *property = &resource->object.property;
    switch (resource->kind) {
    case RESOURCE_OBJECT:
        property->group = XML_NONE;
        if (!xml_optional_index(tag, "pindex", &property->index[0], error)) return false;
        property->index[1] = property->index[2] = property->index[0];
        return xml_optional_index(tag, "pid", &property->group, error) &&
               xml_copy(tag, "name", &resource->object.name, error);
    case RESOURCE_TEXTURE:
        resource->texture =
            (ModelTexture){NULL, read_wrap(tag, "tilestyleu"), read_wrap(tag, "tilestylev"),
                           xml_says(tag, "filter", "nearest"),
                           xml_says(tag, "tilestyleu", "none") && xml_says(tag, "tilestylev", "none")};
        return xml_copy(tag, "path", &resource->texture.path, error) &&
               (resource->texture.path || error_set(error, "<%s> has no path", tag->name));
    case RESOURCE_UVS:
        group->width = 2;
        return xml_index(tag, "texid", &group->base, error);
    case RESOURCE_MIXES:
        return xml_index(tag, "matid", &group->base, error) &&
               xml_numbers(tag, "matindices", group->ingredients, MAX_INGREDIENTS, &group->width, error);
    case RESOURCE_LAYERS:
        group->multiplies = read_blend_methods(tag);
        return xml_numbers(tag, "pids", group->ingredients, MAX_INGREDIENTS, &group->width, error);
    default:
        group->width = 1;
        return true;
    }
}

static bool open_resource(Parse *parse, const XmlTag *tag, Error *error) {
    ResourceKind kind = 0;
    while (kind < RESOURCE_UNKNOWN && !xml_is(tag, kinds[kind].element)) kind++;
    if (kind == RESOURCE_UNKNOWN) return true;
    Model *model = parse->model;
    if (!ARRAY_RESERVE(model->resources, model->resource_capacity, model->resource_count + 1))
        return error_out_of_memory(error);
    Resource *resource = parse->resource =
        memset(&model->resources[model->resource_count++], 0, sizeof *resource);
    resource->kind = kind;
    resource->line = tag->line;
    return xml_index(tag, "id", &resource->id, error) && read_resource_tag(tag, resource, error);
}

static bool visit(void *context, const XmlTag *tag, Error *error) {
    Parse *parse = context;
    Resource *resource = parse->resource;
    if (tag->depth > DEPTH_RESOURCE) {
        if (!resource) return true;
        if (resource->kind == RESOURCE_OBJECT) return read_in_object(parse, tag, &resource->object, error);
        const char *row = kinds[resource->kind].row;
        return !row || !xml_is(tag, row) || read_row(tag, resource->kind, &resource->group, error);
    }
    parse->resource = NULL;
    if (tag->depth == DEPTH_SECTION) return true;
    if (tag->depth == DEPTH_RESOURCE)
        return xml_is(tag, "item") ? read_placement(parse, tag, &parse->model->build, error)
                                   : open_resource(parse, tag, error);
    if (!xml_is(tag, "model")) return error_set(error, "expected <model>, found <%.40s>", tag->name);
    return read_unit(tag, parse->model, error) && check_required_extensions(tag, error);
}

// Ids should be unique within a part, but some writers count objects apart from the rest.
static int compare_resources(const void *a, const void *b) {
    const Resource *x = a, *y = b;
    if (x->id != y->id) return x->id < y->id ? -1 : 1;
    return (x->kind == RESOURCE_OBJECT) - (y->kind == RESOURCE_OBJECT);
}

bool model_read(const Package *package, size_t entry, Model *model, Error *error) {
    model->entry = entry;
    if (!package_read_xml(package, entry, visit, &(Parse){.package = package, .model = model}, error))
        return false;
    if (model->resource_count)
        qsort(model->resources, model->resource_count, sizeof(Resource), compare_resources);
    for (size_t i = 1; i < model->resource_count; i++) {
        const Resource *a = &model->resources[i - 1], *b = a + 1;
        if (compare_resources(a, b) == 0)
            return error_set(error, "%s: line %zu: a second resource with the id %u",
                             package_entry_name(package, entry), a->line > b->line ? a->line : b->line,
                             a->id);
    }
    return true;
}

static const Resource *find(const Model *model, ResourceKind kind, uint32_t id) {
    if (model->resource_count == 0) return NULL;
    Resource key;
    key.kind = kind;
    key.id = id;
    return bsearch(&key, model->resources, model->resource_count, sizeof key, compare_resources);
}

const Resource *model_find_object(const Model *model, uint32_t id) {
    return find(model, RESOURCE_OBJECT, id);
}

const Resource *model_find_property(const Model *model, uint32_t id) {
    return find(model, RESOURCE_UNKNOWN, id);
}

void model_release(Model *model) {
    for (size_t i = 0; i < model->resource_count; i++) {
        Resource *resource = &model->resources[i];
        if (resource->kind == RESOURCE_OBJECT) {
            free(resource->object.name);
            free(resource->object.vertices);
            free(resource->object.facets);
            free(resource->object.beams);
            free(resource->object.components.items);
        } else if (resource->kind == RESOURCE_TEXTURE) {
            free(resource->texture.path);
        } else {
            free(resource->group.numbers);
        }
    }
    free(model->resources);
    free(model->build.items);
    *model = (Model){0};
}
