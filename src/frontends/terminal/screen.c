#include "frontends/terminal/screen.h"

#include "base/memory.h"
#include "base/vec.h"
#include "images/encode.h"
#include "viewport/figure/canvas.h"

#include <string.h>

enum { UPPER_HALF = 0x2580, CUBE = 16, GREYS = 232, PALETTE = 256 };

static int channel(Pixel pixel, int which) { return (int)(pixel >> (16 - 8 * which) & 255); }

// xterm's 256 colours end with a cube of six levels and 24 greys.
static int cube_level(int step) { return step ? 55 + 40 * step : 0; }
static int palette_channel(int index, int which) {
    return index >= GREYS ? 8 + 10 * (index - GREYS)
                          : cube_level((index - CUBE) / (const int[]){36, 6, 1}[which] % 6);
}

// `nudge`, within 20 of zero, dithers.
static int nearest_in_palette(Pixel pixel, int nudge) {
    int sum = channel(pixel, 0) + channel(pixel, 1) + channel(pixel, 2), index = 0, spread = 0;
    for (int i = 0; i < 3; i++) {
        int value = channel(pixel, i);
        index = 6 * index + (value < 95 ? value + 2 * nudge > 47 : int_min((value + nudge - 35) / 40, 5));
        spread = int_max(spread, abs(3 * value - sum));
    }
    return spread < 30 && sum > 9 && sum < 735
               ? GREYS + int_min(int_max((sum / 3 - 3 + nudge / 8) / 10, 0), 23)
               : CUBE + index;
}

static void write_colour(FILE *file, int layer, Pixel colour, bool is_true) {
    if (is_true)
        fprintf(file, "\x1b[%d;2;%d;%d;%dm", layer, channel(colour, 0), channel(colour, 1),
                channel(colour, 2));
    else
        fprintf(file, "\x1b[%d;5;%um", layer, colour & 255);
}

// Controls could steer the terminal, and what is not one cell wide would shift its row.
static void write_character(FILE *file, uint32_t c) {
    bool is_plain = (c >= ' ' && c < 0x7f) || (c >= 0xa0 && c < 0x300 && c != 0xad) ||
                    (c >= 0x370 && c < 0x483) || (c >= 0x2010 && c < 0x2028) || (c >= 0x2190 && c < 0x2300) ||
                    (c >= 0x2500 && c < 0x25fd);
    if (!is_plain || c < 0x80)
        fputc(is_plain ? (int)c : '?', file);
    else if (c < 0x800)
        fprintf(file, "%c%c", 0xc0 | c >> 6, 0x80 | (c & 63));
    else
        fprintf(file, "%c%c%c", 0xe0 | c >> 12, 0x80 | (c >> 6 & 63), 0x80 | (c & 63));
}

void screen_write_blocks(FILE *file, const Picture *picture, bool has_true_colour, ScreenCell *shown) {
    Pixel front = 0, back = 0;
    const Letter *letter = picture->letters;
    for (int y = 0; y < picture->height / 2; y++)
        for (int x = 0, cursor = -1; x < picture->width; x++, letter++, shown++) {
            ScreenCell cell = {picture_row(picture, 2 * y)[x], picture_row(picture, 2 * y + 1)[x],
                               UPPER_HALF};
            if (letter->character)
                cell = (ScreenCell){letter->colour, pixel_mix(cell.front, cell.back, 128), letter->character};
            cell.front =
                0xff000000 | (has_true_colour ? cell.front : (Pixel)nearest_in_palette(cell.front, 0));
            cell.back = 0xff000000 | (has_true_colour ? cell.back : (Pixel)nearest_in_palette(cell.back, 0));
            if (cell.front == cell.back) cell.character = ' ';
            if (memcmp(&cell, shown, sizeof cell) == 0) continue;
            *shown = cell;
            if (cursor != x) fprintf(file, "\x1b[%d;%dH", y + 1, x + 1);
            if (cell.front != front && cell.character != ' ')
                write_colour(file, 38, front = cell.front, has_true_colour);
            if (cell.back != back) write_colour(file, 48, back = cell.back, has_true_colour);
            write_character(file, cell.character);
            cursor = x + 1;
        }
}

// One colour's pixels in a band: each byte has a bit for each of six rows. It clears them.
static void write_sixel_row(FILE *file, uint8_t *columns, int count) {
    for (int x = 0, run; x < count; x += run) {
        for (run = 1; x + run < count && columns[x + run] == columns[x]; run++) continue;
        if (run > 3) fprintf(file, "!%d", run);
        for (int i = 0; i < (run > 3 ? 1 : run); i++) fputc_unlocked('?' + columns[x], file);
    }
    fputc('$', file);
    memset(columns, 0, (size_t)count);
}

bool screen_write_sixels(FILE *file, const Picture *picture) {
    static const int bayer[4][4] = {{0, 8, 2, 10}, {12, 4, 14, 6}, {3, 11, 1, 9}, {15, 7, 13, 5}};
    size_t width = (size_t)picture->width;
    uint8_t *band = memory_zeroed(PALETTE, width);
    if (!band) return false;
    fprintf(file, "\x1b[H\x1bP0;1q\"1;1;%d;%d", picture->width, picture->height);
    for (int i = CUBE; i < PALETTE; i++)
        fprintf(file, "#%d;2;%d;%d;%d", i, palette_channel(i, 0) * 100 / 255,
                palette_channel(i, 1) * 100 / 255, palette_channel(i, 2) * 100 / 255);
    for (int top = 0; top < picture->height; top += 6) {
        int ends[PALETTE] = {0};
        for (int y = top; y < int_min(top + 6, picture->height); y++)
            for (int x = 0; x < picture->width; x++) {
                int index = nearest_in_palette(picture_row(picture, y)[x], 2 * bayer[y & 3][x & 3] - 15);
                band[(size_t)index * width + (size_t)x] |= (uint8_t)(1 << (y - top));
                ends[index] = int_max(ends[index], x + 1);
            }
        if (top > 0) fputc('-', file);
        for (int i = CUBE; i < PALETTE; i++) {
            if (ends[i] == 0) continue;
            fprintf(file, "#%d", i);
            write_sixel_row(file, band + (size_t)i * width, ends[i]);
        }
    }
    fputs("\x1b\\", file);
    free(band);
    return true;
}

static void write_base64(FILE *file, const uint8_t *bytes, size_t size) {
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    for (size_t at = 0; at < size; at += 3) {
        uint32_t bits = 0;
        for (size_t i = 0; i < 3; i++) bits = bits << 8 | (at + i < size ? bytes[at + i] : 0);
        for (size_t i = 0; i < 4; i++)
            fputc_unlocked(at + i <= size ? digits[bits >> (18 - 6 * i) & 63] : '=', file);
    }
}

static Encoded encode(const Picture *picture) {
    return image_encode(&(PngDef){picture->pixels, picture->width, picture->height, picture->pitch, NULL},
                        IMAGE_PNG, 0);
}

// A picture goes blank as soon as another of its id begins to arrive, so two ids take turns.
bool screen_write_kitty(FILE *file, const Picture *picture, bool is_odd) {
    enum { CHUNK = 3072 };
    Encoded png = encode(picture);
    for (size_t at = 0; at < png.size; at += CHUNK) {
        fputs(at ? "\x1b_G" : "\x1b[H\x1b_G", file);
        if (at == 0) fprintf(file, "a=T,f=100,i=%d,C=1,", 1 + is_odd);
        fprintf(file, "q=2,m=%d;", at + CHUNK < png.size);
        write_base64(file, png.bytes + at, at + CHUNK < png.size ? CHUNK : png.size - at);
        fputs("\x1b\\", file);
    }
    fprintf(file, "\x1b_Ga=d,d=I,i=%d,q=2\x1b\\", 2 - is_odd);
    free(png.bytes);
    return png.size > 0;
}

bool screen_write_iterm(FILE *file, const Picture *picture) {
    Encoded png = encode(picture);
    fprintf(file, "\x1b[H\x1b]1337;File=inline=1;size=%zu;width=%dpx;height=%dpx:", png.size, picture->width,
            picture->height);
    write_base64(file, png.bytes, png.size);
    fputc('\a', file);
    free(png.bytes);
    return png.size > 0;
}

void screen_write_clipboard(FILE *file, const char *text) {
    fputs("\x1b]52;c;", file);
    write_base64(file, (const uint8_t *)text, strlen(text));
    fputc('\a', file);
}
