#include "viewer/panels/parts_panel.h"

#include "base/file.h"
#include "base/memory.h"
#include "base/vec.h"
#include "viewer/input/event.h"
#include "viewer/input/keys.h"
#include "viewer/models/part_tree.h"
#include "viewer/models/poser.h"
#include "viewer/tools/parts.h"
#include "viewer/view_state.h"
#include "viewport/figure/canvas.h"
#include "viewport/figure/typeface.h"
#include "viewport/figure/widgets.h"
#include "viewport/parts.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

enum { COLUMNS = 36, BUTTONS_PER_ROW = 3, ROWS_PER_NOTCH = 3, DEEPEST_INDENT = 8 };

static const struct {
    const char *text;
    Action action;
} buttons[] = {{"Isolate", ACTION_ISOLATE}, {"Hide", ACTION_HIDE},    {"Clear", ACTION_SEE_THROUGH},
               {"Frame", ACTION_FRAME},     {"All", ACTION_SHOW_ALL}, {"Undo", ACTION_UNDO}};

typedef struct {
    Box entry, list, buttons[COUNT_OF(buttons)];
    size_t row_count; // that fit
} Layout;

Box parts_panel_box(const PartsPanel *panel, const ViewState *state, Cell cell) {
    if (!panel->is_shown || !state->model) return (Box){0};
    return (Box){0, 0, int_min(COLUMNS * cell.width, state->request.width * 2 / 5), state->request.height};
}

static Layout lay_out(const PartsPanel *panel, const ViewState *state, Cell cell) {
    Box box = parts_panel_box(panel, state, cell);
    int gap = cell.margin / 2, tall = cell.height + gap / 2 * 2, inner = box.width - 2 * cell.margin;
    Layout layout = {.entry = {cell.margin, gap * 2, inner, tall}};
    int top = box.height - gap - (int)COUNT_OF(buttons) / BUTTONS_PER_ROW * (tall + gap),
        pitch = (inner + gap) / BUTTONS_PER_ROW;
    for (int i = 0; i < (int)COUNT_OF(buttons); i++)
        layout.buttons[i] = (Box){cell.margin + i % BUTTONS_PER_ROW * pitch,
                                  top + i / BUTTONS_PER_ROW * (tall + gap), pitch - int_max(gap, 1), tall};
    layout.list = (Box){cell.margin, tall + 3 * gap, inner, 0};
    layout.row_count = (size_t)int_max((top - gap - layout.list.y) / cell.height, 0);
    layout.list.height = (int)layout.row_count * cell.height;
    return layout;
}

// Where a row's arrow is. Its switch follows, and then its name.
static int indent_of(const PartsPanel *panel, const PartNode *node, Cell cell) {
    return cell.margin + (*panel->search ? 0 : int_min((int)node->depth, DEEPEST_INDENT)) * cell.width;
}

// The share of the parts within a node whose state has this bit.
static double share_with(const Model *model, const PartNode *node, uint8_t bit) {
    size_t count = 0, all = 0;
    for (const PartNode *inner = node; inner < model->tree.nodes + node->end; inner++) {
        all += inner->part != NO_PART_INDEX;
        count += inner->part != NO_PART_INDEX && model->poser.states[inner->part] & bit;
    }
    return (double)count / (double)all;
}

static void draw_row(const PartsPanel *panel, const Model *model, const PartNode *node, Box row,
                     const Sheet *sheet) {
    int width = sheet->cell.width, x = indent_of(panel, node, sheet->cell), end = row.x + row.width;
    double shown = 1 - share_with(model, node, PART_HIDDEN);
    if (share_with(model, node, PART_SELECTED) == 1) widget_panel(sheet, row, 0xc0805010);
    if (node->part == NO_PART_INDEX)
        widget_label(sheet, (Box){x, row.y, 2 * width, row.height},
                     node->is_open && !*panel->search ? "▾" : "▸", NAME_COLOUR);
    widget_switch(sheet, (Box){x + 2 * width, row.y, 2 * width, row.height}, shown,
                  share_with(model, node, PART_SEE_THROUGH) > 0 ? 0xff456680 : ACCENT_COLOUR);
    char name[256];
    int length = int_min((int)node->length, 120);
    const char *folder =
        *panel->search && node->part != NO_PART_INDEX ? model->scene->parts[node->part].folder : NULL;
    snprintf(name, sizeof name, "%.*s", length, node->name);
    x += 4 * width;
    widget_label(sheet, (Box){x, row.y, end - x, row.height}, name, shown > 0 ? TEXT_COLOUR : DIM_COLOUR);
    x += text_width(sheet->typeface, name) + 2 * width;
    if (!folder || x + 4 * width > end) return;
    snprintf(name, sizeof name, "%.*s", (int)strlen(folder) - 1, folder);
    widget_label(sheet, (Box){x, row.y, end - x, row.height}, path_name(name), DIM_COLOUR);
}

void parts_panel_draw(const PartsPanel *panel, const ViewState *state, bool is_typing, const Sheet *sheet) {
    Box box = parts_panel_box(panel, state, sheet->cell);
    if (box.width == 0) return;
    Layout layout = lay_out(panel, state, sheet->cell);
    const PartTree *tree = &state->model->tree;
    canvas_fill(sheet->picture, box, 0, PANEL_COLOUR);
    char hint[48];
    snprintf(hint, sizeof hint, "Search %zu part%s", state->model->scene->part_count,
             state->model->scene->part_count == 1 ? "" : "s");
    widget_entry(sheet, layout.entry, panel->search, hint, is_typing);
    Box row = {layout.list.x, layout.list.y, layout.list.width, sheet->cell.height};
    if (tree->row_count == 0) widget_label(sheet, row, "No part has that name", NAME_COLOUR);
    for (size_t i = panel->top; i < tree->row_count && i < panel->top + layout.row_count;
         i++, row.y += row.height)
        draw_row(panel, state->model, &tree->nodes[tree->rows[i]], row, sheet);
    if (tree->row_count > layout.row_count) {
        double per_row = (double)layout.list.height / (double)tree->row_count;
        int width = int_max(sheet->cell.margin / 2, 1),
            height = int_max((int)(per_row * (double)layout.row_count), sheet->cell.height);
        int top = int_min((int)(per_row * (double)panel->top), layout.list.height - height);
        canvas_fill(sheet->picture, (Box){box.width - width - width / 2, layout.list.y + top, width, height},
                    width / 2, DIM_COLOUR);
    }
    for (size_t i = 0; i < COUNT_OF(buttons); i++) widget_button(sheet, layout.buttons[i], buttons[i].text);
}

void parts_panel_list(PartsPanel *panel, Model *model) {
    panel->is_shown = panel->is_shown && part_tree_build(&model->tree, model->scene);
    if (panel->is_shown) part_tree_list(&model->tree, panel->search);
    panel->top = 0;
    panel->has_stepped = false;
    panel->stepped = model->tree.row_count - 1;
}

static void scroll_to(PartsPanel *panel, const PartTree *tree, const Layout *layout, double top) {
    panel->top = (size_t)clamp(top, 0, fmax((double)tree->row_count - (double)layout->row_count, 0));
}

static void bring_into_sight(PartsPanel *panel, const ViewState *state, Cell cell, size_t row) {
    Layout layout = lay_out(panel, state, cell);
    if (row < panel->top || row >= panel->top + layout.row_count)
        scroll_to(panel, &state->model->tree, &layout, (double)row - (double)layout.row_count / 2);
}

void parts_panel_reveal(PartsPanel *panel, const ViewState *state, Cell cell, size_t part) {
    if (!panel->is_shown) return;
    PartTree *tree = &state->model->tree;
    size_t node = part_tree_reveal(tree, part);
    part_tree_list(tree, panel->search);
    for (size_t row = 0; row < tree->row_count; row++)
        if (tree->rows[row] == node) bring_into_sight(panel, state, cell, row);
}

void parts_panel_select_found(PartsPanel *panel, const ViewState *state, Cell cell, int step) {
    Model *model = state->model;
    const PartTree *tree = &model->tree;
    if (tree->row_count == 0) return;
    if (step == 0) {
        bool has_parts = false;
        for (size_t row = 0; row < tree->row_count; row++)
            has_parts |= tree->nodes[tree->rows[row]].part != NO_PART_INDEX;
        parts_select(model, NO_PART_INDEX, false);
        poser_begin_edit(&model->poser, false);
        for (const uint32_t *node = tree->rows; node < tree->rows + tree->row_count; node++)
            for (uint32_t i = *node; i < (has_parts ? *node + 1 : tree->nodes[*node].end); i++)
                if (tree->nodes[i].part != NO_PART_INDEX)
                    model->poser.states[tree->nodes[i].part] |= PART_SELECTED;
        poser_end_edit(&model->poser);
        return;
    }
    panel->has_stepped = true;
    size_t row = panel->stepped = (panel->stepped + (step > 0 ? 1 : tree->row_count - 1)) % tree->row_count;
    parts_select_nodes(model, tree->rows[row], tree->nodes[tree->rows[row]].end, false);
    bring_into_sight(panel, state, cell, row);
}

static void switch_node(Model *model, const PartNode *node) {
    bool hides = share_with(model, node, PART_HIDDEN) == 0;
    poser_begin_edit(&model->poser, true);
    for (const PartNode *inner = node; inner < model->tree.nodes + node->end; inner++)
        if (inner->part != NO_PART_INDEX)
            model->poser.states[inner->part] =
                (uint8_t)((model->poser.states[inner->part] & ~PART_HIDDEN) | (hides ? PART_HIDDEN : 0));
    poser_end_edit(&model->poser);
}

Action parts_panel_use_mouse(PartsPanel *panel, const ViewState *state, Cell cell, const Event *event) {
    Layout layout = lay_out(panel, state, cell);
    Model *model = state->model;
    PartTree *tree = &model->tree;
    if (event->kind == EVENT_WHEEL)
        scroll_to(panel, tree, &layout, round((double)panel->top - ROWS_PER_NOTCH * event->dy));
    if (event->kind == EVENT_WHEEL || event->button != BUTTON_LEFT) return ACTION_NONE;
    if (event->x >= layout.list.x + layout.list.width) // on the scroll bar
        scroll_to(panel, tree, &layout,
                  (event->y - layout.list.y) / int_max(layout.list.height, 1) * (double)tree->row_count -
                      (double)layout.row_count / 2);
    if (event->kind == EVENT_MOTION) return ACTION_NONE;
    if (box_holds(layout.entry, event->x, event->y)) return ACTION_FIND;
    for (size_t i = 0; i < COUNT_OF(buttons); i++)
        if (box_holds(layout.buttons[i], event->x, event->y)) return buttons[i].action;
    if (!box_holds(layout.list, event->x, event->y)) return ACTION_NONE;
    size_t row = panel->top + (size_t)((event->y - layout.list.y) / cell.height);
    if (row >= tree->row_count) return ACTION_NONE;
    PartNode *node = &tree->nodes[tree->rows[row]];
    double column = (event->x - indent_of(panel, node, cell)) / cell.width;
    if (column < 1.5 && node->part == NO_PART_INDEX) {
        node->is_open = !node->is_open;
        part_tree_list(tree, panel->search);
        scroll_to(panel, tree, &layout, (double)panel->top);
    } else if (column >= 1.5 && column < 3.5) {
        switch_node(model, node);
    } else {
        parts_select_nodes(model, tree->rows[row], node->end, event->shift);
        panel->stepped = row;
        if (event->kind == EVENT_DOUBLE_CLICK) return ACTION_FRAME;
    }
    return ACTION_NONE;
}
