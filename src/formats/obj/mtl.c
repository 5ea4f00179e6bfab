#include "formats/obj/mtl.h"

#include "base/memory.h"
#include "formats/common/image.h"
#include "formats/common/number.h"
#include "formats/common/reference.h"

#include <stdio.h>
#include <string.h>

typedef struct {
    Text name; // of the file; empty for none
    MaterialMap placement;
    bool clamped;
    double bump_scale;
} MapStatement;

// What a library says of one material. It is settled once the textures are known.
typedef struct {
    Material material; // its maps' `texture` is not yet set
    MapStatement maps[MAP_COUNT], mask;
    bool normal_map_is_bump;       // it may hold heights instead
    double dissolve, transparency; // d and Tr; NaN if absent
    uint32_t used;                 // the number of its name
    uint32_t images[MAP_COUNT];    // numbers of requests, or NO_NAME
} Definition;

typedef struct {
    const InputFile *model;
    const Names *used;
    uint32_t *numbers; // 0 until defined
    Scene *scene;
    Names opened;
    bool all_opened;
} Loader;

typedef struct {
    Definition *definitions;
    size_t count, capacity;
    Names image_keys, image_names;
    ImageRequest *requests;
    size_t request_capacity;
} Library;

// A single number stands for a grey.
static bool read_colour(Text line, Colour *colour) {
    double r, g, b;
    if (!text_number(&line, &r) || !isfinite(r)) return false;
    if (!text_number(&line, &g) || !text_number(&line, &b) || !isfinite(g + b)) g = b = r;
    double scale = fmax(r, fmax(g, b)) >= 2 && r == floor(r) && g == floor(g) && b == floor(b) ? 255 : 1;
    *colour = (Colour){(float)clamp(r / scale, 0, 1), (float)clamp(g / scale, 0, 1),
                       (float)clamp(b / scale, 0, 1), 1};
    return true;
}

// Takes up to three numbers, but never the last word, which is the file's name.
static void read_numbers(Text *line, double numbers[3]) {
    for (int i = 0; i < 3; i++) {
        Text rest = *line;
        double number;
        if (!text_number(&rest, &number) || text_at_line_end(&rest)) return;
        if (isfinite((float)number)) numbers[i] = number;
        *line = rest;
    }
}

static int option_arguments(Text option) {
    static const char *const with_one[] = {"-blendu",  "-blendv", "-boost", "-cc",
                                           "-imfchan", "-texres", "-type",  "-colorspace"};
    for (size_t i = 0; i < COUNT_OF(with_one); i++)
        if (text_is(option, with_one[i])) return 1;
    return text_is(option, "-mm") ? 2 : 0;
}

static bool ends_file_name(Text word) {
    static const char *const endings[] = {".mtl", ".png", ".jpg",  ".jpeg", ".tga",
                                          ".bmp", ".tif", ".tiff", ".webp", "\""};
    for (size_t i = 0; i < COUNT_OF(endings); i++)
        if (text_ends_with(word, endings[i])) return true;
    return false;
}

// A '#' starts a comment only after the end of a name, since 3ds Max calls its files "Map #1.png".
static Text without_comment(Text line) {
    for (Text rest = line; !text_at_line_end(&rest);) {
        Text word = text_word(&rest);
        text_skip_blanks(&rest);
        if (text_peek(&rest) == '#' && ends_file_name(word)) return (Text){line.at, word.end};
    }
    return line;
}

static Text unquoted(Text name) {
    name = text_trim(name);
    bool quoted = text_length(name) >= 2 && *name.at == '"' && name.end[-1] == '"';
    return (Text){name.at + quoted, name.end - quoted};
}

// The file's name is all that follows the options.
static MapStatement read_map(Text line) {
    line = without_comment(line);
    double scale[3] = {1, 1, 1}, offset[3] = {0}, bump_scale[3] = {1}, turbulence[3];
    for (bool clamped = false;;) {
        Text name = line, option = text_word(&line);
        int skipped = option_arguments(option);
        if (text_is(option, "-s"))
            read_numbers(&line, scale);
        else if (text_is(option, "-o"))
            read_numbers(&line, offset);
        else if (text_is(option, "-t"))
            read_numbers(&line, turbulence);
        else if (text_is(option, "-bm"))
            read_numbers(&line, bump_scale);
        else if (text_is(option, "-clamp"))
            clamped = text_is(text_word(&line), "on");
        else if (skipped == 0) {
            // The file's v runs up the image, and ours down.
            MaterialMap map = {.texture = NO_TEXTURE,
                               .transform = {{(float)scale[0], 0, (float)offset[0]},
                                             {0, (float)scale[1], (float)(1 - scale[1] - offset[1])}}};
            return (MapStatement){unquoted(name), map, clamped, bump_scale[0]};
        }
        while (skipped-- > 0) text_word(&line);
    }
}

static void read_statement(Definition *definition, Text keyword, Text line) {
    static const char *const map_keywords[MAP_COUNT] = {
        [MAP_BASE] = "map_kd", [MAP_NORMAL] = "norm", [MAP_EMISSIVE] = "map_ke"};
    Material *material = &definition->material;
    for (int kind = 0; kind < MAP_COUNT; kind++)
        if (map_keywords[kind] && text_is(keyword, map_keywords[kind]))
            definition->maps[kind] = read_map(line);
    if (text_is(keyword, "map_d")) definition->mask = read_map(line);
    if (text_is(keyword, "norm")) definition->normal_map_is_bump = false;
    if ((text_is(keyword, "map_bump") || text_is(keyword, "bump")) &&
        text_is_empty(definition->maps[MAP_NORMAL].name)) {
        definition->maps[MAP_NORMAL] = read_map(line);
        definition->normal_map_is_bump = true;
    }
    if (text_is(keyword, "kd") && read_colour(line, &material->base)) material->unpainted = false;
    Colour glow;
    if (text_is(keyword, "ke") && read_colour(line, &glow)) {
        material->emissive[0] = channel_to_linear(glow.r);
        material->emissive[1] = channel_to_linear(glow.g);
        material->emissive[2] = channel_to_linear(glow.b);
    }
    double number;
    if (!text_number(&line, &number) || isnan(number)) return;
    number = clamp(number, 0, 1);
    if (text_is(keyword, "d")) definition->dissolve = number;
    if (text_is(keyword, "tr")) definition->transparency = number;
    if (text_is(keyword, "pr")) material->roughness = (float)number;
    if (text_is(keyword, "pm")) material->metallic = (float)number;
    if (text_is(keyword, "pr") || text_is(keyword, "pm")) material->physical = true;
}

// Keeps the first definition of each name that the model uses.
static bool read_definitions(Loader *loader, Library *library, Text text) {
    Definition *current = NULL;
    while (!text_is_empty(text)) {
        text_skip_mark(&text);
        Text line = text_line(&text), keyword = text_word(&line);
        if (!text_is(keyword, "newmtl")) {
            if (current) read_statement(current, keyword, line);
            continue;
        }
        current = NULL;
        uint32_t used = names_find(loader->used, text_trim(line));
        if (used == NO_NAME || loader->numbers[used]) continue;
        if (!ARRAY_RESERVE(library->definitions, library->capacity, library->count + 1)) return false;
        loader->numbers[used] = (uint32_t)(loader->scene->material_count + library->count);
        current = &library->definitions[library->count++];
        *current = (Definition){material_default(), .dissolve = NAN, .transparency = NAN, .used = used};
    }
    return true;
}

// All of them, in any material and for any purpose.
static void note_maps(const InputFile *input) {
    for (Text text = text_of(input); input->def->referred && !text_is_empty(text);) {
        Text line = text_line(&text), keyword = text_word(&line);
        if (!text_take(&keyword, "map_") && !text_is(keyword, "bump") && !text_is(keyword, "norm") &&
            !text_is(keyword, "disp") && !text_is(keyword, "decal") && !text_is(keyword, "refl"))
            continue;
        char name[REFERENCE_MAX_PATH];
        Text written = read_map(line).name;
        snprintf(name, sizeof name, "%.*s", (int)text_length(written), written.at);
        reference_note(input, name);
    }
}

static const char *keep_name(Library *library, Text name) {
    uint32_t number = names_add(&library->image_names, name);
    return number == NO_NAME ? NULL : library->image_names.names[number];
}

// Materials that use an image in the same way share one texture.
static bool request_image(Library *library, Definition *definition, MapKind kind) {
    definition->images[kind] = NO_NAME;
    if (text_is_empty(definition->maps[kind].name)) return true;
    bool masked = kind == MAP_BASE && !text_is_empty(definition->mask.name);
    Wrap wrap = definition->maps[kind].clamped ? WRAP_CLAMP : WRAP_REPEAT;
    ImageRequest request = {.name = keep_name(library, definition->maps[kind].name),
                            .mask_name = masked ? keep_name(library, definition->mask.name) : NULL,
                            .is_bump = kind == MAP_NORMAL && definition->normal_map_is_bump,
                            .wrap_u = wrap,
                            .wrap_v = wrap};
    if (!request.name || (masked && !request.mask_name)) return false;
    if (request.mask_name == request.name) request.mask_name = NULL; // its own alpha
    char key[64];
    snprintf(key, sizeof key, "%p %p %d %d", (const void *)request.name, (const void *)request.mask_name,
             (int)wrap, request.is_bump);
    if (!ARRAY_RESERVE(library->requests, library->request_capacity, library->image_keys.count + 1))
        return false;
    definition->images[kind] = names_add(&library->image_keys, text_from_string(key));
    if (definition->images[kind] == NO_NAME) return false;
    library->requests[definition->images[kind]] = request;
    return true;
}

static Material settle(const Definition *definition, const ImageRequest *requests, const Scene *scene) {
    Material material = definition->material;
    for (int kind = 0; kind < MAP_COUNT; kind++) {
        if (definition->images[kind] == NO_NAME) continue;
        material.maps[kind] = definition->maps[kind].placement;
        material.maps[kind].texture = requests[definition->images[kind]].texture;
        // Only physically based shading shows the other maps.
        material.physical |= kind != MAP_BASE && material.maps[kind].texture != NO_TEXTURE;
    }
    if (definition->images[MAP_NORMAL] != NO_NAME)
        material.normal_scale = (float)definition->maps[MAP_NORMAL].bump_scale;
    int32_t base = material.maps[MAP_BASE].texture;

    // Exporters write a black Kd, or none, to mean that the image is the colour.
    bool is_black = material.base.r + material.base.g + material.base.b == 0;
    if (definition->images[MAP_BASE] != NO_NAME && (is_black || material.unpainted)) {
        material.unpainted = base == NO_TEXTURE;
        material.base = material.unpainted ? material_default().base : (Colour){1, 1, 1, 1};
    }
    float *glow = material.emissive;
    if (definition->images[MAP_EMISSIVE] != NO_NAME) {
        bool shown = material.maps[MAP_EMISSIVE].texture != NO_TEXTURE;
        if (!shown || glow[0] + glow[1] + glow[2] == 0) glow[0] = glow[1] = glow[2] = shown;
    }

    // Tr is 1 - d to some exporters and d to others, and none means an invisible material.
    double opacity = definition->transparency < 1 ? 1 - definition->transparency : 1;
    material.base.a = (float)(isnan(definition->dissolve) ? opacity : definition->dissolve);
    if (base != NO_TEXTURE && scene->textures[base].has_alpha) material.alpha_mode = ALPHA_MASK;
    if (material.base.a < 1) material.alpha_mode = ALPHA_BLEND;
    return material;
}

static bool add_materials(Loader *loader, const InputFile *input, Error *error) {
    note_maps(input);
    Library library = {0};
    bool ok = read_definitions(loader, &library, text_of(input));
    for (size_t i = 0; i < library.count; i++)
        for (int kind = 0; ok && kind < MAP_COUNT; kind++)
            ok = request_image(&library, &library.definitions[i], kind);
    ok = ok ? image_load_all(input, library.requests, library.image_keys.count, loader->scene, error)
            : error_out_of_memory(error);
    for (size_t i = 0; ok && i < library.count; i++) {
        Material material = settle(&library.definitions[i], library.requests, loader->scene);
        ok = scene_add_material(loader->scene, &material, error);
    }
    free(library.definitions);
    free(library.requests);
    names_release(&library.image_keys);
    names_release(&library.image_names);
    return ok;
}

static void warn_unopened(Loader *loader, const char *name, const char *cause) {
    scene_warn(loader->scene, "material library %s: %s", name, cause);
    loader->all_opened = false;
}

static bool load_path(Loader *loader, const char *path, Error *error) {
    size_t known = loader->opened.count;
    if (names_add(&loader->opened, text_from_string(path)) == NO_NAME) return error_out_of_memory(error);
    if (loader->opened.count == known) return true;
    File file;
    Error cause;
    if (!file_open_regular(&file, path, load_file_def(loader->model->def), &cause)) {
        warn_unopened(loader, path, cause.message);
        return true;
    }
    InputFile input = {path, file.bytes, file.size, loader->model->def, .parent = loader->model};
    char *copy;
    bool decoded = text_make_utf8(&input, &copy, &cause);
    bool is_text = decoded && input.size > 0 && !text_is_empty(text_sample(&input));
    if (!is_text) warn_unopened(loader, path, decoded ? "empty, or not text" : cause.message);
    bool ok = !is_text || add_materials(loader, &input, error);
    free(copy);
    file_close(&file);
    return ok;
}

static bool find_library(const Loader *loader, Text name, char *path) {
    char *copy = text_copy(unquoted(name));
    bool found = copy && reference_find(loader->model, copy, path);
    free(copy);
    return found;
}

// The format means several files by several words, but exporters mean one name with spaces.
static bool load_statement(Loader *loader, const char *statement, Error *error) {
    enum { MOST_WORDS = 32 };
    static const char missing[] = "no such file near the model";
    char path[REFERENCE_MAX_PATH];
    Text rest = without_comment(text_from_string(statement));
    if (find_library(loader, rest, path)) return load_path(loader, path, error);
    bool all_found = true;
    for (int i = 0; i < MOST_WORDS && !text_at_line_end(&rest); i++) {
        bool found = find_library(loader, text_word(&rest), path);
        if (found && !load_path(loader, path, error)) return false;
        all_found = all_found && found;
    }
    if (!all_found) warn_unopened(loader, statement, missing);
    return true;
}

// Some exporters take d for the transparency, and nobody means a whole model to be invisible.
static void reveal_if_all_clear(Scene *scene) {
    for (size_t i = 1; i < scene->material_count; i++)
        if (scene->materials[i].base.a > 0) return;
    for (Material *material = scene->materials + 1; material < scene->materials + scene->material_count;
         material++) {
        int32_t base = material->maps[MAP_BASE].texture;
        material->base.a = 1;
        material->alpha_mode =
            base != NO_TEXTURE && scene->textures[base].has_alpha ? ALPHA_MASK : ALPHA_OPAQUE;
        scene_warn(scene, "every material has 'd 0', which means invisible; they are drawn opaque");
    }
}

bool mtl_load(const InputFile *model, const Names *libraries, const Names *used, uint32_t *numbers,
              Scene *scene, Error *error) {
    Loader loader = {model, used, numbers, scene, .all_opened = true};
    memset(numbers, 0, used->count * sizeof *numbers);
    Material plain = material_default();
    bool ok = scene_add_material(scene, &plain, error);
    for (size_t i = 0; ok && i < libraries->count; i++)
        ok = load_statement(&loader, libraries->names[i], error);
    for (size_t i = 0; loader.all_opened && loader.opened.count > 0 && i < used->count; i++) {
        // Blender calls the lack of a material "(null)" or "None".
        Text name = names_text(used, i);
        if (numbers[i] || text_is_empty(name) || text_is(name, "(null)") || text_is(name, "none")) continue;
        scene_warn(scene, "material %s is not in %s", used->names[i], path_name(loader.opened.names[0]));
        break;
    }
    if (ok) reveal_if_all_clear(scene);
    names_release(&loader.opened);
    return ok;
}
