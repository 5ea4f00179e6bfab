// The header of an OFF file: [ST][C][N]OFF, then the counts of vertices, faces and edges.
#include "formats/common/number.h"
#include "formats/ply/elements.h"

typedef struct {
    bool colours, normals;
} Variant;

// The counts may follow without a blank, as they do in the ModelNet collection.
static bool take_keyword(Text *text, Variant *variant) {
    text_skip_comments(text);
    Text rest = *text;
    text_take(&rest, "st");
    variant->colours = text_take(&rest, "c");
    variant->normals = text_take(&rest, "n");
    variant->colours |= text_take(&rest, "c");
    if (!text_take(&rest, "off")) return false;
    char next = text_peek(&rest);
    if (next && !is_space(next) && !is_digit(next) && next != '#') return false;
    *text = rest;
    return true;
}

// The keyword is optional, and then three whole numbers come first. Only the extension can tell that from
// a list of points.
static Match probe(const InputFile *input) {
    Text text = text_sample(input);
    if (take_keyword(&text, &(Variant){0})) return MATCH_CERTAIN;
    return reader_has_extension(input->path, "off") && is_digit(text_peek(&text)) ? MATCH_POSSIBLE : MATCH_NO;
}

static bool add_values(PlyFile *file, Role first, Role last, bool optional, Error *error) {
    for (Role role = first; role <= last; role++)
        if (!ply_add_property(file, (Column){.type = SCALAR_FLOAT64, .role = role, .optional = optional},
                              error))
            return false;
    return true;
}

static bool read_count(const InputFile *input, Text *text, const char *what, size_t *count, Error *error) {
    text_skip_comments(text);
    const char *start = text->at;
    int64_t value = 0;
    bool ok = text_integer(text, &value) && value >= 0;
    *count = (size_t)value;
    return ok || text_expected(input, start, what, error);
}

// A vertex is a position, a normal, a colour and texture coordinates. A face may end with a colour.
static bool read_header(PlyFile *file, Error *error) {
    Text text = text_of(file->input);
    Variant variant;
    bool has_keyword = take_keyword(&text, &variant);
    size_t vertices, faces;
    if (!read_count(file->input, &text, has_keyword ? "the count of vertices" : "OFF", &vertices, error) ||
        !read_count(file->input, &text, "the count of faces", &faces, error))
        return false;
    text_line(&text);
    file->body = text;
    return ply_add_element(file, ELEMENT_VERTICES, text_from_string("vertex"), vertices, error) &&
           add_values(file, ROLE_X, variant.normals ? ROLE_NORMAL_Z : ROLE_Z, false, error) &&
           (!variant.colours || add_values(file, ROLE_RED, ROLE_BLUE, true, error)) &&
           ply_add_element(file, ELEMENT_FACES, text_from_string("face"), faces, error) &&
           ply_add_property(file, (Column){.type = SCALAR_UINT32, .is_list = true, .role = ROLE_CORNERS},
                            error) &&
           add_values(file, ROLE_RED, ROLE_BLUE, true, error);
}

static bool read_off(const InputFile *input, Scene *scene, Error *error) {
    PlyFile file = {.input = input, .encoding = ENCODING_TEXT};
    bool ok = read_header(&file, error) && ply_read(&file, scene, error);
    ply_release(&file);
    return ok;
}

const Reader off_reader = {
    {"off", "Object File Format, with colours and normals", "off coff noff", "application/vnd.off"},
    probe,
    read_off,
    NULL};
