#include "viewport/figure/typeface.h"

#include "base/memory.h"
#include "base/shared_library.h"

#include <ft2build.h>
#include FT_FREETYPE_H

extern const unsigned char overlay_font[];
extern const size_t overlay_font_size;

static const double advance_per_em = 1233.0 / 2048;

// clang-format off
#define FREETYPE_FUNCTIONS(X) \
    X(FT_Init_FreeType) X(FT_Done_FreeType) X(FT_New_Memory_Face) X(FT_Set_Pixel_Sizes) X(FT_Load_Char)
// clang-format on

// A character's slot is its code modulo this, so no two of Latin-1 share one.
enum { CACHE_SLOTS = 256 };

struct Typeface {
    struct {
        FREETYPE_FUNCTIONS(SHARED_POINTER)
    } freetype;
    FT_Library library; // owns the face
    FT_Face face;
    int size;
    uint32_t characters[CACHE_SLOTS]; // 0 in an empty slot
    Glyph glyphs[CACHE_SLOTS];
};

static bool open_face(Typeface *typeface, Error *error) {
    if (!shared_library_load(SWOOP_FREETYPE_SONAME, FREETYPE_FUNCTIONS(SHARED_NAME), &typeface->freetype,
                             error))
        return false;
    FT_Error code = typeface->freetype.FT_Init_FreeType(&typeface->library);
    if (!code)
        code = typeface->freetype.FT_New_Memory_Face(typeface->library, overlay_font,
                                                     (FT_Long)overlay_font_size, 0, &typeface->face);
    return !code || error_set(error, "FreeType's error %d", code);
}

Typeface *typeface_create(Error *error) {
    Typeface *typeface = calloc(1, sizeof *typeface);
    if (typeface ? open_face(typeface, error) : error_out_of_memory(error)) return typeface;
    error_prefix(error, "cannot open the font");
    typeface_destroy(typeface);
    return NULL;
}

void typeface_destroy(Typeface *typeface) {
    if (!typeface) return;
    for (int slot = 0; slot < CACHE_SLOTS; slot++) free(typeface->glyphs[slot].coverage);
    if (typeface->library) typeface->freetype.FT_Done_FreeType(typeface->library);
    free(typeface);
}

Cell typeface_cell(int size) {
    int height = size * 4 / 3 + 1;
    return (Cell){(int)ceil(size * advance_per_em), height, height / 2};
}

Cell typeface_set_size(Typeface *typeface, int size) {
    if (size != typeface->size) {
        typeface->freetype.FT_Set_Pixel_Sizes(typeface->face, 0, size);
        memset(typeface->characters, 0, sizeof typeface->characters);
        typeface->size = size;
    }
    return typeface_cell(size);
}

Metrics typeface_metrics(const Typeface *typeface) {
    if (typeface->size == 1) return (Metrics){1, 1, 0, 2};          // a terminal's letters
    const FT_Size_Metrics *scaled = &typeface->face->size->metrics; // in 64ths of a pixel
    return (Metrics){typeface->size, typeface->size * advance_per_em, (int)(scaled->ascender / 64),
                     (int)((scaled->ascender - scaled->descender) / 64)};
}

// Light hinting moves outlines only up and down: sharp edges, and the letters keep their shapes.
static Glyph render_glyph(const Typeface *typeface, uint32_t character) {
    if (typeface->freetype.FT_Load_Char(typeface->face, character, FT_LOAD_RENDER | FT_LOAD_TARGET_LIGHT))
        return (Glyph){0};
    const FT_GlyphSlotRec *drawn = typeface->face->glyph;
    const FT_Bitmap *bitmap = &drawn->bitmap;
    uint8_t *coverage = bitmap->width ? memory_array(bitmap->rows, bitmap->width) : NULL;
    if (!coverage) return (Glyph){0};
    for (size_t y = 0; y < bitmap->rows; y++)
        memcpy(coverage + y * bitmap->width, bitmap->buffer + y * bitmap->pitch, bitmap->width);
    return (Glyph){drawn->bitmap_left, -drawn->bitmap_top, (int)bitmap->width, (int)bitmap->rows, coverage};
}

const Glyph *typeface_glyph(Typeface *typeface, uint32_t character) {
    size_t slot = character % CACHE_SLOTS;
    if (typeface->characters[slot] != character) {
        free(typeface->glyphs[slot].coverage);
        typeface->glyphs[slot] = render_glyph(typeface, character);
        typeface->characters[slot] = character;
    }
    return &typeface->glyphs[slot];
}
