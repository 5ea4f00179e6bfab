#include "viewer/overlay/overlay.h"
#include "viewport/figure/widgets.h"

#include "base/printable.h"
#include "viewer/input/keys.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

static const Pixel help_colour = 0xf214171c, problem_colour = 0xf08f2222;

enum { TEXT_SIZE = 14, SMALLEST_HELP_SIZE = 7, TASK_COLUMNS = 36, HELP_COLUMN_GAP = 4 };

void panel_add(Panel *panel, const char *name, Pixel colour, const char *format, ...) {
    if (panel->count == PANEL_MAX_ROWS) return;
    PanelRow *row = &panel->rows[panel->count++];
    snprintf(row->name, sizeof row->name, "%s", name);
    printable_clean(row->name);
    row->colour = colour;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(row->value, sizeof row->value, format, arguments);
    va_end(arguments);
    printable_clean(row->value);
}

static void draw_text(const Sheet *sheet, int x, int y, const char *text, Pixel colour) {
    canvas_text(sheet->picture, sheet->typeface, x, y, text, colour);
}

// A `left` of -1 puts it at the right.
static void draw_panel(const Sheet *sheet, const Panel *panel, int left, int top) {
    if (panel->count == 0) return;
    Cell cell = sheet->cell;
    int indent = 0, width = 0, height = 0;
    for (int i = 0; i < panel->count; i++)
        indent = int_max(indent, text_width(sheet->typeface, panel->rows[i].name) + 2 * cell.width);
    for (const PanelRow *row = panel->rows; row < panel->rows + panel->count; row++) {
        width = int_max(width, (*row->name ? indent : 0) + text_width(sheet->typeface, row->value));
        height += cell.height + (!*row->name && row > panel->rows ? cell.margin : 0);
    }
    Box box = {left, top, width + 2 * cell.margin, height + cell.margin};
    if (left < 0) box.x = sheet->picture->width - box.width - cell.margin;
    widget_panel(sheet, box, PANEL_COLOUR);

    int x = box.x + cell.margin, y = top + cell.margin / 2;
    for (const PanelRow *row = panel->rows; row < panel->rows + panel->count; row++, y += cell.height) {
        bool heading = !*row->name;
        if (heading && row > panel->rows) y += cell.margin;
        draw_text(sheet, x, y, row->name, row->colour ? row->colour : NAME_COLOUR);
        draw_text(sheet, x + (heading ? 0 : indent), y, row->value, heading ? ACCENT_COLOUR : TEXT_COLOUR);
    }
}

// Returns its top.
static int draw_task(const Sheet *sheet, const char *task, int percent, int bottom) {
    if (percent < 0)
        return canvas_notice(sheet->picture, sheet->typeface, sheet->picture->width / 2, bottom, task,
                             TEXT_COLOUR, PANEL_COLOUR)
            .y;
    Cell cell = sheet->cell;
    int width = int_max(text_width(sheet->typeface, task), TASK_COLUMNS * cell.width), bar = cell.margin / 2;
    Box box = {.width = width + 2 * cell.margin, .height = cell.height + bar + 2 * cell.margin};
    box.x = (sheet->picture->width - box.width) / 2;
    box.y = bottom - box.height;
    widget_panel(sheet, box, PANEL_COLOUR);
    draw_text(sheet, box.x + cell.margin, box.y + cell.margin / 2, task, TEXT_COLOUR);
    widget_slider(sheet, (Box){box.x + cell.margin, bottom - cell.margin - bar, width, bar}, percent / 100.0,
                  false);
    return box.y;
}

typedef struct {
    HelpRow rows[HELP_MAX_ROWS];
    size_t count;
    size_t split;            // the first row of the second column
    int indent[2], width[2]; // of the columns, in pixels
} Help;

// The columns part at the heading nearest to the middle.
static void split_help(Help *help) {
    help->split = 0;
    for (size_t i = 1; i < help->count; i++)
        if (!*help->rows[i].input.text &&
            abs(2 * (int)i - (int)help->count) < abs(2 * (int)help->split - (int)help->count))
            help->split = i;
}

static int gap_above(const Help *help, size_t row, Cell cell) {
    return !*help->rows[row].input.text && row != 0 && row != help->split ? cell.margin : 0;
}

static Box measure_help(Help *help, Cell cell) {
    int inputs[2] = {0}, texts[2] = {0}, heights[2] = {0};
    for (size_t i = 0; i < help->count; i++) {
        int column = i >= help->split;
        inputs[column] = int_max(inputs[column], text_columns(help->rows[i].input.text));
        texts[column] = int_max(texts[column], text_columns(help->rows[i].text));
        heights[column] += cell.height + gap_above(help, i, cell);
    }
    for (int column = 0; column < 2; column++) {
        help->indent[column] = (inputs[column] + 2) * cell.width;
        help->width[column] = help->indent[column] + texts[column] * cell.width;
    }
    return (Box){.width = help->width[0] + help->width[1] + HELP_COLUMN_GAP * cell.width + 4 * cell.margin,
                 .height = int_max(heights[0], heights[1]) + 4 * cell.margin};
}

static void draw_help(const Picture *picture, Typeface *typeface, int size, const KeyLayout *layout) {
    Help help;
    help.count = keys_help(layout, help.rows);
    split_help(&help);
    for (; size > SMALLEST_HELP_SIZE; size--) {
        Box needed = measure_help(&help, typeface_cell(size));
        if (needed.width <= picture->width && needed.height <= picture->height) break;
    }
    Sheet sheet = {picture, typeface, typeface_set_size(typeface, size)};
    Cell cell = sheet.cell;
    Box box = measure_help(&help, cell);
    box.x = int_max((picture->width - box.width) / 2, 0);
    box.y = int_max((picture->height - box.height) / 2, 0);
    canvas_fill(picture, box, cell.margin, help_colour);

    int x = box.x + 2 * cell.margin, y = box.y + 2 * cell.margin;
    for (size_t i = 0; i < help.count; i++, y += cell.height) {
        const HelpRow *row = &help.rows[i];
        if (i == help.split) {
            x += help.width[0] + HELP_COLUMN_GAP * cell.width;
            y = box.y + 2 * cell.margin;
        }
        y += gap_above(&help, i, cell);
        draw_text(&sheet, x, y, row->input.text, TEXT_COLOUR);
        if (*row->input.text)
            draw_text(&sheet, x + help.indent[i >= help.split], y, row->text, NAME_COLOUR);
        else
            draw_text(&sheet, x, y, row->text, ACCENT_COLOUR);
    }
}

int overlay_text_size(double scale) { return (int)lround(TEXT_SIZE * scale); }

void overlay_draw(const Overlay *overlay, const OverlayFonts *fonts, const KeyLayout *layout, double scale,
                  const Picture *picture) {
    int size = overlay_text_size(scale), middle = picture->width / 2;
    Sheet sheet = {picture, fonts->text, typeface_set_size(fonts->text, size)};
    Cell cell = sheet.cell;
    if (*overlay->way_back)
        canvas_notice(picture, sheet.typeface, middle, picture->height / 2 + cell.height, overlay->way_back,
                      ACCENT_COLOUR, PANEL_COLOUR);
    Box rate = {overlay->left + cell.margin, cell.margin,
                text_width(sheet.typeface, overlay->rate) + 2 * cell.margin, cell.height + cell.margin};
    if (*overlay->cursor) {
        Box box = {rate.x + rate.width + cell.margin / 2, rate.y,
                   text_width(sheet.typeface, overlay->cursor) + 2 * cell.margin, rate.height};
        widget_panel(&sheet, box, PANEL_COLOUR);
        draw_text(&sheet, box.x + cell.margin, box.y + cell.margin / 2, overlay->cursor, TEXT_COLOUR);
    }
    draw_panel(&sheet, &overlay->tools, rate.x, rate.y + rate.height + cell.margin / 2);
    draw_panel(&sheet, &overlay->statistics, -1, cell.margin);
    if (overlay->help) draw_help(picture, fonts->help, size, layout);
    widget_panel(&sheet, rate, PANEL_COLOUR);
    draw_text(&sheet, rate.x + cell.margin, rate.y + cell.margin / 2, overlay->rate, TEXT_COLOUR);

    // These keep clear of the parts' panel, whose buttons are at the bottom too.
    // A terminal's letters have no pitch, so there they cannot.
    int left = picture->letters ? 0 : int_min(overlay->left, middle);
    Picture beside = *picture;
    beside.pitch = picture->pitch ? picture->pitch : (size_t)picture->width;
    beside.pixels += left;
    beside.width -= left;
    sheet.picture = &beside;
    int bottom = overlay->is_alone ? picture->height / 2 + cell.height
                                   : picture->height - 2 * cell.margin - overlay->bottom;
    if (*overlay->task) bottom = draw_task(&sheet, overlay->task, overlay->percent, bottom) - cell.margin;
    if (*overlay->problem.message)
        bottom = canvas_notice(&beside, sheet.typeface, beside.width / 2, bottom, overlay->problem.message,
                               TEXT_COLOUR, problem_colour)
                     .y -
                 cell.margin;
    if (*overlay->message.message)
        canvas_notice(&beside, sheet.typeface, beside.width / 2, bottom, overlay->message.message,
                      TEXT_COLOUR, PANEL_COLOUR);
}
