// The header of a PLY file.
#include "base/memory.h"
#include "formats/common/image.h"
#include "formats/common/number.h"
#include "formats/ply/elements.h"
#include "formats/ply/splats.h"

#include <string.h>

enum { MAX_TEXTURES = 1024 };

typedef struct {
    PlyFile file;
    bool has_format;
    ImageRequest *textures; // they own their names
    size_t texture_count, texture_capacity;
} Ply;

typedef struct {
    const char *name;
    int value;
} Spelling;

// The last spelling has no name, and stands for any other word.
static int look_up(Text word, const Spelling *spellings) {
    while (spellings->name && !text_is(word, spellings->name)) spellings++;
    return spellings->value;
}

static const Spelling types[] = {
    {"char", SCALAR_INT8},       {"int8", SCALAR_INT8},      {"uchar", SCALAR_UINT8},
    {"uint8", SCALAR_UINT8},     {"short", SCALAR_INT16},    {"int16", SCALAR_INT16},
    {"ushort", SCALAR_UINT16},   {"uint16", SCALAR_UINT16},  {"int", SCALAR_INT32},
    {"int32", SCALAR_INT32},     {"uint", SCALAR_UINT32},    {"uint32", SCALAR_UINT32},
    {"int64", SCALAR_INT64},     {"uint64", SCALAR_UINT64},  {"float", SCALAR_FLOAT32},
    {"float32", SCALAR_FLOAT32}, {"double", SCALAR_FLOAT64}, {"float64", SCALAR_FLOAT64},
    {NULL, SCALAR_NONE}};

static const Spelling kinds[] = {{"vertex", ELEMENT_VERTICES},
                                 {"face", ELEMENT_FACES},
                                 {"tristrips", ELEMENT_STRIPS},
                                 {"edge", ELEMENT_EDGES},
                                 {NULL, ELEMENT_OTHER}};

static const Spelling value_roles[] = {{"x", ROLE_X},
                                       {"y", ROLE_Y},
                                       {"z", ROLE_Z},
                                       {"nx", ROLE_NORMAL_X},
                                       {"ny", ROLE_NORMAL_Y},
                                       {"nz", ROLE_NORMAL_Z},
                                       {"normal_x", ROLE_NORMAL_X},
                                       {"normal_y", ROLE_NORMAL_Y},
                                       {"normal_z", ROLE_NORMAL_Z},
                                       {"red", ROLE_RED},
                                       {"green", ROLE_GREEN},
                                       {"blue", ROLE_BLUE},
                                       {"r", ROLE_RED},
                                       {"g", ROLE_GREEN},
                                       {"b", ROLE_BLUE},
                                       {"diffuse_red", ROLE_RED},
                                       {"diffuse_green", ROLE_GREEN},
                                       {"diffuse_blue", ROLE_BLUE},
                                       {"f_dc_0", ROLE_RED},
                                       {"f_dc_1", ROLE_GREEN},
                                       {"f_dc_2", ROLE_BLUE},
                                       {"s", ROLE_U},
                                       {"t", ROLE_V},
                                       {"u", ROLE_U},
                                       {"v", ROLE_V},
                                       {"texture_u", ROLE_U},
                                       {"texture_v", ROLE_V},
                                       {"texture_s", ROLE_U},
                                       {"texture_t", ROLE_V},
                                       {"intensity", ROLE_INTENSITY},
                                       {"scalar_intensity", ROLE_INTENSITY},
                                       {"vertex1", ROLE_EDGE_FROM},
                                       {"vertex2", ROLE_EDGE_TO},
                                       {"texnumber", ROLE_TEXTURE},
                                       {NULL, ROLE_NONE}};

static const Spelling list_roles[] = {{"vertex_indices", ROLE_CORNERS},
                                      {"vertex_index", ROLE_CORNERS},
                                      {"texcoord", ROLE_CORNER_UVS},
                                      {NULL, ROLE_NONE}};

static Match probe(const InputFile *input) {
    Text text = text_of(input);
    if (text_length(text) > 64) text.end = text.at + 64;
    text_skip_space(&text);
    return text_is(text_word(&text), "ply") ? MATCH_CERTAIN : MATCH_NO;
}

static bool read_format(Ply *ply, Text line, Error *error) {
    Text word = text_word(&line);
    ply->has_format = true;
    if (text_is(word, "ascii"))
        ply->file.encoding = ENCODING_TEXT;
    else if (text_is(word, "binary_little_endian"))
        ply->file.encoding = ENCODING_LITTLE_ENDIAN;
    else if (text_is(word, "binary_big_endian"))
        ply->file.encoding = ENCODING_BIG_ENDIAN;
    else
        return text_expected(ply->file.input, word.at, "ascii, binary_little_endian or binary_big_endian",
                             error);
    return true;
}

static bool read_element(PlyFile *file, Text line, Error *error) {
    Text name = text_word(&line), number = line;
    int64_t count;
    if (!text_integer(&line, &count) || count < 0)
        return text_expected(file->input, number.at, "a count", error);
    return ply_add_element(file, (ElementKind)look_up(name, kinds), name, (size_t)count, error);
}

static bool read_type(const PlyFile *file, Text *line, ScalarType *type, Error *error) {
    Text word = text_word(line);
    *type = (ScalarType)look_up(word, types);
    return *type != SCALAR_NONE ||
           text_expected(file->input, word.at, "a type such as float or uchar", error);
}

static void set_colour_range(Element *element, Text name, ScalarType type) {
    element->colour_scale_is_guess = type >= SCALAR_FLOAT32;
    if (type < SCALAR_FLOAT32) element->colour.scale = type == SCALAR_UINT16 ? 255.0 / 65535 : 1;
    if (!text_is(name, "f_dc_0")) return;
    // Gaussian splats give the weight of the constant spherical harmonic.
    element->colour_scale_is_guess = false;
    element->colour.scale = 255 * 0.5 / sqrt(PI);
    element->colour.shift = 255 * 0.5;
}

static bool read_property(PlyFile *file, Text line, Error *error) {
    if (file->element_count == 0)
        return text_error(file->input, line.at, error, "a property comes before any element");
    Element *element = &file->elements[file->element_count - 1];
    Column property = {0};
    Text rest = line;
    if (text_is(text_word(&rest), "list")) {
        line = rest;
        property.is_list = true;
        if (!read_type(file, &line, &property.length_type, error)) return false;
    }
    if (!read_type(file, &line, &property.type, error)) return false;
    Text name = text_word(&line);
    property.name = name;
    bool has_corners = element->kind == ELEMENT_FACES || element->kind == ELEMENT_STRIPS;
    if (!property.is_list)
        property.role = (Role)look_up(name, value_roles);
    else if (has_corners)
        property.role = (Role)look_up(name, list_roles);
    if (property.role == ROLE_RED && !layout_has(&element->layout, ROLE_RED, ROLE_RED))
        set_colour_range(element, name, property.type);
    return ply_add_property(file, property, error);
}

static bool read_comment(Ply *ply, Text line, Error *error) {
    if (!text_is(text_word(&line), "texturefile")) return true;
    if (ply->texture_count == MAX_TEXTURES) return error_set(error, "more than %d textures", MAX_TEXTURES);
    if (!ARRAY_RESERVE(ply->textures, ply->texture_capacity, ply->texture_count + 1))
        return error_out_of_memory(error);
    ply->textures[ply->texture_count] = (ImageRequest){.name = text_copy(text_trim(line))};
    return ply->textures[ply->texture_count++].name || error_out_of_memory(error);
}

// Binary data may start with the byte of an LF, which is no part of the CR before it unless the line above
// ended with both.
static void find_body(PlyFile *file, Text last_line, Text rest) {
    const InputFile *input = file->input;
    bool ends_with_lone_cr = last_line.at[-1] == '\r' && rest.at - last_line.end == 2;
    if (file->encoding != ENCODING_TEXT)
        rest = (Text){rest.at - ends_with_lone_cr, (const char *)input->bytes + input->size};
    file->body = rest;
}

static bool read_header(Ply *ply, Error *error) {
    PlyFile *file = &ply->file;
    Text text = text_of(file->input);
    text_skip_space(&text);
    if (probe(file->input) == MATCH_NO) return text_expected(file->input, text.at, "ply", error);
    text_line(&text);
    for (bool ok = true; ok;) {
        if (text_is_empty(text)) return text_expected(file->input, text.at, "end_header", error);
        Text whole = text_line(&text), line = whole, word = text_word(&line);
        if (text_is(word, "end_header")) {
            find_body(file, whole, text);
            return ply->has_format ||
                   text_error(file->input, word.at, error, "the header has no format line");
        }
        if (text_is(word, "format"))
            ok = read_format(ply, line, error);
        else if (text_is(word, "element"))
            ok = read_element(file, line, error);
        else if (text_is(word, "property"))
            ok = read_property(file, line, error);
        else if (text_is(word, "comment"))
            ok = read_comment(ply, line, error);
        // Old exporters sign their names on a line of their own, above the elements.
        else if (file->element_count > 0 && !text_is_empty(word) && !text_is(word, "obj_info") &&
                 *word.at != '#')
            ok = text_expected(file->input, word.at, "element, property or end_header", error);
    }
    return false;
}

static bool add_materials(Ply *ply, Scene *scene, Error *error) {
    if (!image_load_all(ply->file.input, ply->textures, ply->texture_count, scene, error)) return false;
    for (size_t i = 0; i < ply->texture_count; i++) {
        Material material = material_default();
        material.maps[MAP_BASE].texture = ply->textures[i].texture;
        material.unpainted = ply->textures[i].texture == NO_TEXTURE;
        if (!material.unpainted) material.base = (Colour){1, 1, 1, 1};
        if (!scene_add_material(scene, &material, error)) return false;
    }
    return true;
}

static void release(Ply *ply) {
    for (size_t i = 0; i < ply->texture_count; i++) free((char *)ply->textures[i].name);
    free(ply->textures);
    ply_release(&ply->file);
}

// Text is read a line at a time, which is quick and finds mistakes where they are. But the format lets lines
// break anywhere, so a file that fails gets a second try. If that fails too, the first message stands.
static bool read_unwrapped(const PlyFile *file, Scene *scene) {
    char *copy = file->encoding == ENCODING_TEXT && scene->mesh_count == 0 ? ply_unwrap(file) : NULL;
    if (!copy) return false;
    InputFile input = *file->input;
    input.bytes = (const uint8_t *)copy;
    input.mapped = false;
    Ply ply = {.file = {.input = &input}};
    Error ignored;
    bool ok = read_header(&ply, &ignored) && ply_read(&ply.file, scene, &ignored);
    release(&ply);
    free(copy);
    return ok;
}

static bool read_ply(const InputFile *input, Scene *scene, Error *error) {
    Ply ply = {.file = {.input = input}};
    bool ok = read_header(&ply, error) && add_materials(&ply, scene, error) &&
              (input->def->references_only ||
               (ply_holds_splats(&ply.file)
                    ? ply_read_splats(&ply.file, scene, error)
                    : ply_read(&ply.file, scene, error) || read_unwrapped(&ply.file, scene)));
    release(&ply);
    return ok;
}

const Reader ply_reader = {
    {"ply", "Stanford PLY meshes and point clouds, binary or text", "ply", "model/x-ply application/vnd.ply"},
    probe,
    read_ply,
    read_ply};
