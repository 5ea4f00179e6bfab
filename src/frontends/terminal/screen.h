// Pictures as what a terminal must be sent to show them, from its top left corner.
#pragma once

#include "render/frame/picture.h"

#include <stdbool.h>
#include <stdio.h>

// A character's cell in half blocks: two pixels, or a letter on their mean.
typedef struct {
    Pixel front, back;
    uint32_t character;
} ScreenCell;

// Writes the cells that differ from `shown`, and brings that up to date. The picture has letters.
void screen_write_blocks(FILE *file, const Picture *picture, bool has_true_colour, ScreenCell *shown);

// These fail when out of memory.
bool screen_write_sixels(FILE *file, const Picture *picture);
bool screen_write_kitty(FILE *file, const Picture *picture, bool is_odd);
bool screen_write_iterm(FILE *file, const Picture *picture);

// Puts text on the clipboard of the user's own machine, if the terminal allows it.
void screen_write_clipboard(FILE *file, const char *text);
