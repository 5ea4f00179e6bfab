#include "viewport/figure/figure.h"

#include "render/guides/guides.h"
#include "render/guides/pen.h"

#include <stdio.h>

int figure_text_size(int width, int height) { return int_max(int_min(height / 54, width / 72), 11); }

// In perspective only things at the focal point's depth have that scale, and the bar says so.
static Box draw_scale_bar(const Figure *figure, const View *view, Typeface *typeface,
                          const Picture *picture) {
    Cell cell = typeface_cell(typeface_metrics(typeface).size);
    double pixel = view_pixel_size(view, view->focal_distance),
           length = guides_round_step(pixel * picture->width / 4);
    char label[96];
    snprintf(label, sizeof label, "%s%s", length_text(length, figure->unit).text,
             view->projection == PROJECTION_ORTHOGRAPHIC ? "" : " at the focal point");
    int bar = (int)lround(length / pixel), thickness = cell.margin * 2 / 3;
    Box box = {.width = int_max(bar, text_width(typeface, label)) + 2 * cell.margin,
               .height = cell.height + thickness + 3 * cell.margin / 2};
    box.x = picture->width - box.width - cell.margin;
    box.y = picture->height - box.height - cell.margin;
    canvas_fill(picture, box, cell.margin * 2 / 3, PANEL_COLOUR);
    int left = box.x + (box.width - bar) / 2, top = box.y + cell.margin / 2;
    canvas_text(picture, typeface, box.x + (box.width - text_width(typeface, label)) / 2, top, label,
                TEXT_COLOUR);
    canvas_fill(picture, (Box){left, top + cell.height, bar, thickness}, 0, TEXT_COLOUR);
    for (int fifth = 1; fifth < 5; fifth += 2)
        canvas_fill(picture,
                    (Box){left + bar * fifth / 5, top + cell.height + 1,
                          bar * (fifth + 1) / 5 - bar * fifth / 5, thickness - 2},
                    0, 0xff14171c);
    return box;
}

// Grid north, which is +y.
static void draw_north_arrow(const View *view, Box beside, Typeface *typeface, const Picture *picture) {
    Cell cell = typeface_cell(typeface_metrics(typeface).size);
    Vec3 north = affine_column(&view->from_scene, 1);
    int side = 3 * cell.height + cell.margin;
    Box box = {beside.x + beside.width - side, beside.y - side - cell.margin / 2, side, side};
    canvas_fill(picture, box, side / 2, PANEL_COLOUR);
    double x = box.x + side / 2.0, y = box.y + side / 2.0, reach = cell.height / hypot(north.x, north.y);
    double ahead_x = north.x * reach, ahead_y = north.y * reach, tip_x = x + 0.45 * ahead_x,
           tip_y = y + 0.45 * ahead_y;
    Pen pen = {picture, colour_from_pixel(TEXT_COLOUR), .width = cell.height / 10.0};
    pen_line(&pen, x - 1.3 * ahead_x, y - 1.3 * ahead_y, tip_x, tip_y);
    for (int way = -1; way <= 1; way += 2)
        pen_line(&pen, tip_x, tip_y, tip_x - 0.6 * ahead_x + 0.3 * way * ahead_y,
                 tip_y - 0.6 * ahead_y - 0.3 * way * ahead_x);
    canvas_text(picture, typeface, (int)(x + 1.1 * ahead_x) - cell.width / 2,
                (int)(y + 1.1 * ahead_y) - cell.height / 2, "N", TEXT_COLOUR);
}

void figure_draw(const Figure *figure, const View *view, Typeface *typeface, const Picture *picture) {
    ruler_draw(&figure->ruler, figure->unit, view, typeface, picture);
    if (*figure->legend.title) legend_draw(&figure->legend, typeface, picture);
    if (!figure->scale_bar || view->projection == PROJECTION_ANGULAR) return;
    Box bar = draw_scale_bar(figure, view, typeface, picture);
    bool looks_down = affine_column(&view->to_scene, 2).z < -0.95;
    if (figure->is_map && looks_down) draw_north_arrow(view, bar, typeface, picture);
}
