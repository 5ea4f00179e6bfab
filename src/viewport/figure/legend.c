#include "viewport/figure/legend.h"
#include "viewport/figure/widgets.h"

#include "base/file.h"
#include "base/printable.h"

#include <stdio.h>

enum { TICKS = 5, RAMP_ROWS = 10 };

static const char *label_name(const Scene *scene, const Settings *settings, const SceneColouring *colouring,
                              double label) {
    Quantity quantity = quantity_named(colouring->name);
    if (quantity == QUANTITY_PART) return scene->parts[(size_t)label - 1].name;
    if (quantity == QUANTITY_FILE)
        return label <= (double)settings->file_count ? path_name(settings->files[(size_t)label - 1]) : "";
    return colouring->scale.ramp == RAMP_CLASSES && ramp_class_name(label) ? ramp_class_name(label) : "";
}

Legend legend_describe(const Scene *scene, const FrameDef *frame, const Settings *settings) {
    SceneColouring colouring =
        *frame->colouring.name || frame->colour.a > 0 ? frame->colouring : colouring_of_meshes(scene);
    Legend legend = {.low = colouring.scale.low, .high = colouring.scale.high, .ramp = colouring.scale.ramp};
    bool is_length = quantity_named(colouring.name) <= QUANTITY_Z ||
                     (scene->comparison.count && strcmp(colouring.name, "distance") == 0);
    if (is_length && scene->unit)
        snprintf(legend.title, sizeof legend.title, "%.16s (%s)", colouring.name, scene->unit);
    else if (*colouring.name && colouring.scale.component >= 0 && !is_length)
        snprintf(legend.title, sizeof legend.title, "%.32s[%d]", colouring.name, colouring.scale.component);
    else
        snprintf(legend.title, sizeof legend.title, "%.32s", colouring.name);
    printable_clean(legend.title);
    if (!ramp_is_categorical(legend.ramp)) return legend;
    Labels labels = quantity_range(scene, &colouring).labels;
    legend.row_count = labels.count <= FIELD_MAX_LABELS ? labels.count : 0;
    for (int i = 0; i < legend.row_count; i++) {
        double label = labels.values[i];
        LegendRow *row = &legend.rows[i];
        *row = (LegendRow){.value = label,
                           .is_off = !filters_keep(&frame->filters, colouring.name, label),
                           .colour = ramp_step_colour(legend.ramp, ramp_step_of_label(label))};
        const char *name = label_name(scene, settings, &colouring, label);
        snprintf(row->text, sizeof row->text, "%.10g%s%.28s", label, *name ? " " : "", name);
        printable_clean(row->text);
    }
    return legend;
}

typedef struct {
    char text[64];
} Tick;

// With digits enough to tell the ticks apart, however far the range lies from zero.
static Tick tick_text(const Legend *legend, int index) {
    Tick tick;
    double width = legend->high - legend->low, value = legend->low + width * index / (TICKS - 1);
    double largest = fmax(fabs(legend->low), fabs(legend->high));
    int decimals = isnormal(width) ? (int)clamp(2 - floor(log10(fabs(width))), 0, 20) : 20;
    if (ramp_is_categorical(legend->ramp))
        snprintf(tick.text, sizeof tick.text, "%.10g to %.10g", legend->low, legend->high);
    else if (decimals > 8 || largest >= 1e12)
        snprintf(tick.text, sizeof tick.text, "%.6g", value);
    else
        snprintf(tick.text, sizeof tick.text, "%.*f", decimals, fabs(value) < 1e-4 * fabs(width) ? 0 : value);
    return tick;
}

typedef struct {
    Box panel, body; // the latter holds the ramp or the rows
    int pitch;       // of the rows
    Cell cell;
} Layout;

static Layout lay_out(const Legend *legend, int size, int width, int height) {
    Cell cell = typeface_cell(size);
    bool has_labels = ramp_is_categorical(legend->ramp);
    int rows = has_labels ? int_max(legend->row_count, 1) : RAMP_ROWS, columns = text_columns(legend->title);
    for (int i = 0; i < legend->row_count; i++)
        columns = int_max(columns, 3 + text_columns(legend->rows[i].text));
    for (int i = 0; legend->row_count == 0 && i < TICKS; i++)
        columns = int_max(columns, 3 + text_columns(tick_text(legend, i).text));
    Layout layout = {.cell = cell,
                     .pitch = int_max(int_min(cell.height, (height - 3 * cell.height) / rows), 1)};
    layout.panel = (Box){.width = columns * cell.width + 2 * cell.margin,
                         .height = rows * layout.pitch + cell.height + 2 * cell.margin};
    layout.panel.x = width - layout.panel.width - cell.margin;
    layout.panel.y = (height - layout.panel.height) / 2;
    layout.body = (Box){layout.panel.x + cell.margin, layout.panel.y + cell.height + cell.margin,
                        columns * cell.width, rows * layout.pitch};
    if (!has_labels) layout.body.y += cell.height / 2, layout.body.height -= cell.height;
    return layout;
}

static void draw_ramp(const Legend *legend, const Layout *layout, Typeface *typeface,
                      const Picture *picture) {
    Box body = layout->body;
    Cell cell = layout->cell;
    for (int y = 0; y < body.height; y++)
        canvas_fill(
            picture, (Box){body.x, body.y + y, 2 * cell.width, 1}, 0,
            ramp_step_colour(legend->ramp, (int)((body.height - y - 0.5) * RAMP_STEPS / body.height)));
    for (int i = 0; i < TICKS; i++) {
        int y = body.y + (body.height - 1) * (TICKS - 1 - i) / (TICKS - 1);
        canvas_fill(picture, (Box){body.x + 2 * cell.width, y, cell.width / 2, 1}, 0, TEXT_COLOUR);
        canvas_text(picture, typeface, body.x + 3 * cell.width, y - cell.height / 2,
                    tick_text(legend, i).text, TEXT_COLOUR);
    }
}

void legend_draw(const Legend *legend, Typeface *typeface, const Picture *picture) {
    Layout layout = lay_out(legend, typeface_metrics(typeface).size, picture->width, picture->height);
    Cell cell = layout.cell;
    Sheet sheet = sheet_on(picture, typeface);
    widget_panel(&sheet, layout.panel, PANEL_COLOUR);
    canvas_text(picture, typeface, layout.body.x, layout.panel.y + cell.margin / 2, legend->title,
                ACCENT_COLOUR);
    if (!ramp_is_categorical(legend->ramp))
        draw_ramp(legend, &layout, typeface, picture);
    else if (legend->row_count == 0)
        canvas_text(picture, typeface, layout.body.x, layout.body.y, tick_text(legend, 0).text, TEXT_COLOUR);
    for (int i = 0; i < legend->row_count; i++) {
        const LegendRow *row = &legend->rows[i];
        int y = layout.body.y + i * layout.pitch;
        Box swatch = {layout.body.x, y + cell.height / 5, 2 * cell.width, layout.pitch * 3 / 5};
        canvas_fill(picture, swatch, 0, row->is_off ? row->colour & 0x30ffffff : row->colour);
        canvas_text(picture, typeface, layout.body.x + 3 * cell.width, y, row->text,
                    row->is_off ? DIM_COLOUR : TEXT_COLOUR);
    }
}

LegendSpot legend_find(const Legend *legend, int size, int width, int height, double x, double y) {
    Layout layout = lay_out(legend, size, width, height);
    Box panel = layout.panel;
    double row = floor((y - layout.body.y) / layout.pitch);
    return (LegendSpot){*legend->title && box_holds(panel, x, y),
                        row >= 0 && row < legend->row_count ? (int)row : -1,
                        clamp(1 - (y - layout.body.y) / int_max(layout.body.height, 1), 0, 1)};
}
