#include "viewer/tools/parts.h"

static void begin_selecting(Model *model, bool adds) {
    poser_begin_edit(&model->poser, false);
    for (size_t i = 0; !adds && i < model->scene->part_count; i++)
        model->poser.states[i] &= (uint8_t)~PART_SELECTED;
}

void parts_select_nodes(Model *model, size_t first, size_t end, bool adds) {
    begin_selecting(model, adds);
    for (const PartNode *node = model->tree.nodes + first; node < model->tree.nodes + end; node++)
        if (node->part != NO_PART_INDEX) model->poser.states[node->part] |= PART_SELECTED;
    poser_end_edit(&model->poser);
}

void parts_select(Model *model, uint32_t part, bool adds) {
    if (part == NO_PART_INDEX && (adds || model->poser.selected_count == 0)) return;
    begin_selecting(model, adds);
    if (part != NO_PART_INDEX) model->poser.states[part] ^= PART_SELECTED;
    poser_end_edit(&model->poser);
}

uint32_t parts_first_selected(const Model *model) {
    for (uint32_t i = 0; model->poser.selected_count > 0 && i < model->scene->part_count; i++)
        if (model->poser.states[i] & PART_SELECTED) return i;
    return NO_PART_INDEX;
}

static void show_all(Model *model) {
    bool has_any = false;
    for (size_t i = 0; i < model->scene->part_count; i++)
        has_any |= (model->poser.states[i] & ~PART_SELECTED) != 0;
    if (!has_any) return;
    poser_begin_edit(&model->poser, true);
    for (size_t i = 0; i < model->scene->part_count; i++) model->poser.states[i] &= PART_SELECTED;
    poser_end_edit(&model->poser);
}

// Pointing at one of the selected parts stands for them all. Those that are isolated or seen through lose
// their highlight, which has then done its work.
static void change(Model *model, Action action, uint32_t part, Messages *messages) {
    uint8_t *states = model->poser.states;
    bool takes_selection = states[part] & PART_SELECTED, is_clear = states[part] & PART_SEE_THROUGH;
    size_t count = takes_selection ? model->poser.selected_count : 1;
    poser_begin_edit(&model->poser, true);
    for (size_t i = 0; i < model->scene->part_count; i++) {
        bool is_meant = takes_selection ? states[i] & PART_SELECTED : i == part;
        int state = states[i] & ~(is_meant || action == ACTION_ISOLATE ? PART_SELECTED : 0);
        if (action == ACTION_ISOLATE)
            state = is_meant ? state & ~PART_HIDDEN : state | PART_HIDDEN;
        else if (is_meant)
            state = action == ACTION_HIDE ? state | PART_HIDDEN
                    : is_clear            ? state & ~PART_SEE_THROUGH
                                          : state | PART_SEE_THROUGH;
        states[i] = (uint8_t)state;
    }
    poser_end_edit(&model->poser);
    const char *done = action == ACTION_ISOLATE ? "Isolated"
                       : action == ACTION_HIDE  ? "Hid"
                       : is_clear               ? "No longer seeing through"
                                                : "Seeing through";
    messages_say(messages, "%s %s%s   %s shows all parts   %s undoes", done, model->scene->parts[part].name,
                 count > 1 ? " and others" : "", keys_name(messages->layout, ACTION_SHOW_ALL).text,
                 keys_name(messages->layout, ACTION_UNDO).text);
}

void parts_run(ViewState *state, Action action, const Answer *pick, Messages *messages) {
    Model *model = state->model;
    uint32_t part = pick->hit ? pick->part : parts_first_selected(model);
    float *clearness = &state->request.frame.clearness;
    if (action == ACTION_SHOW_ALL) {
        show_all(model);
    } else if (action == ACTION_UNDO) {
        if (!poser_undo(&model->poser)) messages_say(messages, "There is no hiding to undo");
    } else if (part != NO_PART_INDEX) {
        change(model, action, part, messages);
    } else if (action == ACTION_SEE_THROUGH) {
        *clearness = *clearness < 0.5F ? 0.5F : *clearness < 0.75F ? 0.75F : 0;
        messages_say(messages, "Opacity of all parts: %g", 1 - *clearness);
    } else {
        messages_say(messages, "Point at a part first");
    }
}
