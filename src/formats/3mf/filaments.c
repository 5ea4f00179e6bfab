#include "formats/3mf/filaments.h"

#include "formats/3mf/model.h"
#include "formats/common/number.h"

#include <jansson.h>
#include <string.h>

// Takes the text up to `separator`, and that too.
static Text take_field(Text *rest, char separator) {
    const char *end = memchr(rest->at, separator, text_length(*rest));
    Text field = {rest->at, end ? end : rest->end};
    rest->at = end ? end + 1 : rest->end;
    return text_trim(field);
}

static void set_colour(Filaments *filaments, size_t filament, const char *text, size_t length) {
    Pixel colour;
    if (filament <= MAX_FILAMENT && model_parse_colour(text, length, &colour))
        filaments->colours[filament] = colour | 0xff000000;
}

static int64_t whole_number(Text field) {
    int64_t number;
    return text_integer(&field, &number) ? number : 0;
}

static void add_share(const Filaments *filaments, int64_t filament, float share, Colour *sum) {
    Colour c = colour_from_pixel(filament > 0 && filament <= MAX_FILAMENT ? filaments->colours[filament] : 0);
    *sum = (Colour){sum->r + c.r * share, sum->g + c.g * share, sum->b + c.b * share, 1};
}

// Some builds of Orca print further colours in alternating layers, and number them after the real filaments.
// A row is "A,B,enabled,custom,percent of B,...", and may end with the order of the layers, in which 1 is A,
// 2 is B, and other digits are filaments.
static void add_mixed(Filaments *filaments, size_t next, Text rows) {
    while (!text_is_empty(rows) && next <= MAX_FILAMENT) {
        Text row = take_field(&rows, ';'), last = {0};
        int64_t fields[5];
        for (int i = 0; i < 5; i++) fields[i] = whole_number(take_field(&row, ','));
        if (!fields[2]) continue;
        take_field(&row, ','); // a flag, which could pass for an order of layers
        while (!text_is_empty(row)) last = take_field(&row, ',');
        Colour sum = {0};
        if (is_digit(text_peek(&last))) {
            for (const char *layer = last.at; layer < last.end; layer++)
                add_share(filaments, *layer == '1' || *layer == '2' ? fields[*layer - '1'] : *layer - '0',
                          1 / (float)text_length(last), &sum);
        } else {
            add_share(filaments, fields[0], 1 - (float)fields[4] / 100, &sum);
            add_share(filaments, fields[1], (float)fields[4] / 100, &sum);
        }
        filaments->colours[next++] = pixel_from_colour(sum);
    }
}

// Bambu Studio and Orca write JSON.
static bool read_json(Text text, Filaments *filaments, Error *error) {
    json_error_t fault;
    json_t *root = json_loadb(text.at, text_length(text), JSON_DECODE_INT_AS_REAL, &fault);
    if (!root) return error_set(error, "line %d: bad JSON: %s", fault.line, fault.text);
    const json_t *colours = json_object_get(root, "filament_colour");
    for (size_t i = 0; i < json_array_size(colours); i++) {
        const json_t *colour = json_array_get(colours, i);
        set_colour(filaments, i + 1, json_string_value(colour), json_string_length(colour));
    }
    const char *mixed = json_string_value(json_object_get(root, "mixed_filament_definitions"));
    if (mixed) add_mixed(filaments, json_array_size(colours) + 1, text_from_string(mixed));
    json_decref(root);
    return true;
}

// PrusaSlicer writes lines such as: ; filament_colour = #FF8000;#0080FF
static void read_setting(Text text, const char *key, Filaments *filaments) {
    while (!text_is_empty(text)) {
        Text line = text_line(&text);
        take_field(&line, ';');
        if (!text_is(take_field(&line, '='), key)) continue;
        for (size_t filament = 1; !text_is_empty(line); filament++) {
            Text colour = take_field(&line, ';');
            if (text_length(colour) >= 2 && text_peek(&colour) == '"')
                colour = (Text){colour.at + 1, colour.end - 1};
            set_colour(filaments, filament, colour.at, text_length(colour));
        }
    }
}

bool filaments_read(const Package *package, Filaments *filaments, Error *error) {
    *filaments = (Filaments){0};
    size_t json = package_find(package, "Metadata/project_settings.config");
    size_t entry = json != NO_ENTRY ? json : package_find(package, "Metadata/Slic3r_PE.config");
    if (entry == NO_ENTRY) return true;
    File file;
    if (!package_read(package, entry, &file, error)) return false;
    Text text = {(const char *)file.bytes, (const char *)file.bytes + file.size};
    bool ok = true;
    if (entry == json) {
        ok = read_json(text, filaments, error) ||
             error_prefix(error, "%s", package_entry_name(package, entry));
    } else {
        read_setting(text, "filament_colour", filaments);
        read_setting(text, "extruder_colour", filaments); // which wins where it is set
    }
    file_close(&file);
    return ok;
}
