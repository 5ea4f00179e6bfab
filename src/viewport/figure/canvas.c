#include "viewport/figure/canvas.h"

#include <string.h>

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
        if (picture->letters && alpha > 200 && part.width > 0 && y % 2 == 0)
            memset(picture->letters + y / 2 * picture->width + part.x, 0,
                   (size_t)part.width * sizeof(Letter));
        double down = picture->letters ? 0 : into_corner(y - box.y, box.height, radius);
        if (down == 0) {
            for (int x = part.x; x < part.x + part.width; x++) row[x] = pixel_mix(row[x], colour, alpha);
            continue;
        }
        for (int x = part.x; x < part.x + part.width; x++) {
            double across = into_corner(x - box.x, box.width, radius);
            double coverage = clamp(radius + 0.5 - sqrt(across * across + down * down), 0, 1);
            if (coverage > 0) row[x] = pixel_mix(row[x], colour, (uint32_t)(alpha * coverage));
        }
    }
}

// A character of UTF-8 is its first byte and those after it of the form 10xxxxxx.
static bool continues_character(char byte) { return (byte & 0xc0) == 0x80; }

static uint32_t take_character(const char **text) {
    uint32_t first = (uint8_t) * (*text)++, rest = 0;
    int more = 0;
    for (; continues_character(**text); more++) rest = rest << 6 | (*(*text)++ & 0x3f);
    if (more > 3) return '?';
    return more ? (first & 0x3fU >> more) << 6 * more | rest : first;
}

int text_columns(const char *text) {
    int length = 0;
    for (; *text; length++) take_character(&text);
    return length;
}

static int width_of(const Typeface *typeface, int length) {
    return (int)ceil(length * typeface_metrics(typeface).advance);
}

int text_width(const Typeface *typeface, const char *text) { return width_of(typeface, text_columns(text)); }

static void draw_glyph(const Picture *picture, const Glyph *glyph, int pen, int baseline, Pixel colour) {
    Box box = {pen + glyph->left, baseline + glyph->top, glyph->width, glyph->height};
    Box part = visible_part(picture, box);
    for (int y = part.y; y < part.y + part.height; y++) {
        Pixel *row = picture_row(picture, y);
        const uint8_t *coverage = glyph->coverage + (size_t)(y - box.y) * box.width;
        for (int x = part.x; x < part.x + part.width; x++)
            row[x] = pixel_mix(row[x], colour, coverage[x - box.x]);
    }
}

typedef struct {
    const char *text;
    int length;       // in characters
    const char *next; // the text of the line below
} Line;

static void draw_line(const Picture *picture, Typeface *typeface, int x, int top, Line line, Pixel colour) {
    Metrics metrics = typeface_metrics(typeface);
    for (int i = 0, row = (top + 1) / 2; picture->letters && i < line.length; i++) {
        Letter letter = {take_character(&line.text), colour};
        if (x + i >= 0 && x + i < picture->width && top >= 0 && row < picture->height / 2)
            picture->letters[row * picture->width + x + i] = letter;
    }
    for (int i = 0; !picture->letters && i < line.length; i++)
        draw_glyph(picture, typeface_glyph(typeface, take_character(&line.text)),
                   x + (int)(i * metrics.advance), top + metrics.ascent, colour);
}

void canvas_text(const Picture *picture, Typeface *typeface, int x, int y, const char *text, Pixel colour) {
    Metrics metrics = typeface_metrics(typeface);
    int top = y + (typeface_cell(metrics.size).height - metrics.pitch) / 2;
    draw_line(picture, typeface, x, top, (Line){.text = text, .length = text_columns(text)}, colour);
}

// Breaks at the last space that fits, or else within the word.
static Line first_line(const char *text, int columns) {
    Line line = {text, 0, text}, words = {0};
    for (; *line.next; line.length++) {
        if (*line.next == ' ') words = (Line){text, line.length, line.next + strspn(line.next, " ")};
        if (line.length == columns) return words.length ? words : line;
        take_character(&line.next);
    }
    return line;
}

Box canvas_notice(const Picture *picture, Typeface *typeface, int middle, int bottom, const char *text,
                  Pixel colour, Pixel background) {
    Metrics metrics = typeface_metrics(typeface);
    Cell cell = typeface_cell(metrics.size);
    int columns = int_max((int)((picture->width - 4 * cell.margin) / metrics.advance), 20);
    Box box = {.height = cell.margin};
    for (Line line = first_line(text, columns); line.length; line = first_line(line.next, columns)) {
        box.width = int_max(box.width, width_of(typeface, line.length) + 2 * cell.margin);
        box.height += metrics.pitch;
    }
    box.x = middle - box.width / 2;
    box.y = bottom - box.height;
    canvas_fill(picture, box, cell.margin * 2 / 3, background);
    int top = box.y + cell.margin / 2;
    for (Line line = first_line(text, columns); line.length; line = first_line(line.next, columns)) {
        draw_line(picture, typeface, box.x + cell.margin, top, line, colour);
        top += metrics.pitch;
    }
    return box;
}
