#include "viewer/canvas.h"

#include <SDL_ttf.h>

extern const unsigned char overlay_font[];
extern const size_t overlay_font_size;

struct Typeface {
    TTF_Font *font;
    int size;
};

static Box visible_part(const Picture *picture, Box box) {
    int x = int_max(box.x, 0), y = int_max(box.y, 0);
    return (Box){x, y, int_min(box.x + box.width, picture->width) - x,
                 int_min(box.y + box.height, picture->height) - y};
}

// How far a pixel's centre lies within the rounded stretch at either end of a side.
static double into_corner(int at, int length, int radius) {
    return fmax(radius - 0.5 - int_min(at, length - 1 - at), 0);
}

void canvas_fill(const Picture *picture, Box box, int radius, Pixel colour) {
    Box part = visible_part(picture, box);
    uint32_t alpha = colour >> 24;
    for (int y = part.y; y < part.y + part.height; y++) {
        Pixel *row = picture_row(picture, y);
        double down = into_corner(y - box.y, box.height, radius);
        if (down == 0) {
            for (int x = part.x; x < part.x + part.width; x++) row[x] = pixel_mix(row[x], colour, alpha);
            continue;
        }
        for (int x = part.x; x < part.x + part.width; x++) {
            double across = into_corner(x - box.x, box.width, radius);
            double coverage = clamp(radius + 0.5 - sqrt(across * across + down * down), 0, 1);
            row[x] = pixel_mix(row[x], colour, (uint32_t)(alpha * coverage));
        }
    }
}

Typeface *typeface_create(Error *error) {
    Typeface *typeface = calloc(1, sizeof *typeface);
    if (!typeface) {
        error_out_of_memory(error);
        return NULL;
    }
    if (TTF_Init() == 0)
        typeface->font = TTF_OpenFontRW(SDL_RWFromConstMem(overlay_font, (int)overlay_font_size), 1, 12);
    if (typeface->font) {
        TTF_SetFontHinting(typeface->font, TTF_HINTING_LIGHT);
        return typeface;
    }
    error_set(error, "cannot open the font: %s", TTF_GetError());
    typeface_destroy(typeface);
    return NULL;
}

void typeface_destroy(Typeface *typeface) {
    if (!typeface) return;
    if (typeface->font) TTF_CloseFont(typeface->font);
    TTF_Quit();
    free(typeface);
}

Cell typeface_cell(int size) {
    const double advance_per_em = 1233.0 / 2048;
    int height = size * 4 / 3 + 1;
    return (Cell){(int)ceil(size * advance_per_em), height, height / 2};
}

Cell typeface_set_size(Typeface *typeface, int size) {
    if (size != typeface->size) TTF_SetFontSize(typeface->font, size);
    typeface->size = size;
    return typeface_cell(size);
}

int typeface_width(Typeface *typeface, const char *text) {
    int width = 0;
    TTF_SizeUTF8(typeface->font, text, &width, NULL);
    return width;
}

// Each byte of "shaded" text is its pixel's coverage, whatever the colours.
static const SDL_Color any_colour = {.a = 255};

static void stamp_and_free(const Picture *picture, SDL_Surface *text, int left, int top, Pixel colour) {
    Box part = visible_part(picture, (Box){left, top, text->w, text->h});
    for (int y = part.y; y < part.y + part.height; y++) {
        Pixel *row = picture_row(picture, y);
        const Uint8 *coverage = (const Uint8 *)text->pixels + (size_t)(y - top) * text->pitch;
        for (int x = part.x; x < part.x + part.width; x++)
            row[x] = pixel_mix(row[x], colour, coverage[x - left]);
    }
    SDL_FreeSurface(text);
}

void canvas_text(const Picture *picture, Typeface *typeface, int x, int y, const char *text, Pixel colour) {
    SDL_Surface *line = *text ? TTF_RenderUTF8_Shaded(typeface->font, text, any_colour, any_colour) : NULL;
    if (line)
        stamp_and_free(picture, line, x, y + (typeface_cell(typeface->size).height - line->h) / 2, colour);
}

Box canvas_notice(const Picture *picture, Typeface *typeface, int middle, int bottom, const char *text,
                  Pixel colour, Pixel background) {
    Cell cell = typeface_cell(typeface->size);
    int room = int_max(picture->width - 4 * cell.margin, 20 * cell.width);
    SDL_Surface *lines = TTF_RenderUTF8_Shaded_Wrapped(typeface->font, text, any_colour, any_colour, room);
    if (!lines) return (Box){.x = middle, .y = bottom};
    Box box = {.width = lines->w + 2 * cell.margin, .height = lines->h + cell.margin};
    box.x = middle - box.width / 2;
    box.y = bottom - box.height;
    canvas_fill(picture, box, cell.margin * 2 / 3, background);
    stamp_and_free(picture, lines, box.x + cell.margin, box.y + cell.margin / 2, colour);
    return box;
}
