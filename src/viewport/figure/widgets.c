#include "viewport/figure/widgets.h"

#include "base/printable.h"
#include "base/vec.h"
#include "scene/colour.h"
#include "viewport/figure/typeface.h"

#include <stdio.h>

void widget_panel(const Sheet *sheet, Box box, Pixel colour) {
    canvas_fill(sheet->picture, box, sheet->cell.margin * 2 / 3, colour);
}

static const char *after_columns(const char *text, int columns) {
    for (; *text && columns > 0; columns--) do
            text++;
        while ((*text & 0xc0) == 0x80);
    return text;
}

void widget_label(const Sheet *sheet, Box box, const char *text, Pixel colour) {
    char line[512];
    int room = (int)(box.width / typeface_metrics(sheet->typeface).advance);
    bool fits = text_columns(text) <= room;
    snprintf(line, sizeof line, "%.*s%s", int_min((int)(after_columns(text, room - !fits) - text), 500), text,
             fits ? "" : "…");
    printable_clean(line);
    canvas_text(sheet->picture, sheet->typeface, box.x, box.y + (box.height - sheet->cell.height) / 2, line,
                colour);
}

void widget_button(const Sheet *sheet, Box box, const char *text) {
    widget_panel(sheet, box, 0x28ffffff);
    box.x += int_max((box.width - text_width(sheet->typeface, text)) / 2, 0);
    widget_label(sheet, box, text, TEXT_COLOUR);
}

void widget_switch(const Sheet *sheet, Box box, double share, Pixel colour) {
    widget_label(sheet, box, share == 1 ? "■" : share > 0 ? "◩" : "□", share > 0 ? colour : DIM_COLOUR);
}

void widget_slider(const Sheet *sheet, Box box, double share, bool has_knob) {
    int thickness = int_max(sheet->cell.margin / 2, 1), knob = int_max(sheet->cell.height * 2 / 3, 2);
    Box track = {box.x, box.y + (box.height - thickness) / 2, box.width, thickness};
    canvas_fill(sheet->picture, track, thickness / 2, TRACK_COLOUR);
    track.width = (int)(box.width * clamp(share, 0, 1));
    canvas_fill(sheet->picture, track, thickness / 2, ACCENT_COLOUR);
    if (has_knob)
        canvas_fill(sheet->picture,
                    (Box){box.x + track.width - knob / 2, box.y + (box.height - knob) / 2, knob, knob},
                    knob / 2, TEXT_COLOUR);
}

// The end of a long text stays in sight.
void widget_entry(const Sheet *sheet, Box box, const char *text, const char *hint, bool has_focus) {
    widget_panel(sheet, box, has_focus ? 0xff2a3442 : 0x20ffffff);
    box.x += sheet->cell.width;
    box.width -= sheet->cell.width;
    text = after_columns(text, text_columns(text) + 1 - box.width / sheet->cell.width);
    int end = text_width(sheet->typeface, text);
    widget_label(sheet, box, text, TEXT_COLOUR);
    if (has_focus)
        widget_label(sheet, (Box){box.x + end, box.y, 2 * sheet->cell.width, box.height}, "▏", ACCENT_COLOUR);
    if (!*text)
        widget_label(sheet,
                     (Box){box.x + sheet->cell.width, box.y, box.width - sheet->cell.width, box.height}, hint,
                     DIM_COLOUR);
}
