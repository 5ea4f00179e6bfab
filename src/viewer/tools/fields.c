#include "viewer/tools/fields.h"

// Of the range's width.
static const double shift_per_notch = 0.05;

void fields_describe(Tools *tools, const ViewState *state) {
    const Model *model = state->model;
    const FrameDef *frame = &state->request.frame;
    bool is_wanted = !model_is_built_in(model) || *frame->colouring.name;
    tools->legend = is_wanted ? legend_describe(model->scene, frame, &model->settings) : (Legend){0};
}

// To be changed, the meshes' own colouring must first become the user's.
static SceneColouring *adopt_colouring(ViewState *state) {
    SceneColouring *colouring = &state->request.frame.colouring;
    if (!*colouring->name) *colouring = colouring_of_meshes(state->model->scene);
    return colouring;
}

static void next_ramp(ViewState *state, Messages *messages) {
    SceneColouring *colouring = adopt_colouring(state);
    RampKind *ramp = &colouring->scale.ramp;
    if (!*colouring->name || ramp_is_categorical(*ramp)) {
        messages_say(messages, "First choose a quantity with %s",
                     keys_name(messages->layout, ACTION_NEXT_FIELD).text);
        return;
    }
    *ramp = *ramp + 1 < RAMP_NAMED_COUNT ? *ramp + 1 : 0;
    messages_say(messages, "Colours: %s", ramp_names[*ramp]);
}

void fields_run(Tools *tools, ViewState *state, Action action, Messages *messages) {
    SceneColouring *colouring = &state->request.frame.colouring;
    if (action == ACTION_NEXT_RAMP) {
        next_ramp(state, messages);
    } else {
        *colouring = colouring_after(state->model->scene, colouring, action == ACTION_NEXT_FIELD ? 1 : -1);
        if (!*colouring->name)
            messages_say(messages, "Colour: the model's own");
        else
            messages_say(messages, "Colour: %s   %s; a right click resets", colouring->name,
                         ramp_is_categorical(colouring->scale.ramp)
                             ? "a click in the legend switches one off"
                             : "a click or the wheel in the legend sets the range");
    }
    fields_describe(tools, state);
}

static void change_labels(ViewState *state, const Legend *legend, int row, bool resets, Messages *messages) {
    FrameDef *frame = &state->request.frame;
    Labels labels = quantity_range(state->model->scene, &frame->colouring).labels;
    if (resets) labels.count = 0;
    if ((resets || row >= 0) && !filters_toggle(&frame->filters, frame->colouring.name, &labels,
                                                resets ? 0 : legend->rows[row].value))
        messages_say(messages, "There are %d filters already", MAX_FILTERS);
}

static void change_range(ViewState *state, const Event *event, double share) {
    SceneColouring *colouring = adopt_colouring(state);
    Colouring *scale = &colouring->scale;
    double width = scale->high - scale->low, *end = share < 0.5 ? &scale->low : &scale->high;
    if (event->kind == EVENT_WHEEL) {
        *end += width * clamp(shift_per_notch * event->dy, -0.5, 0.5);
    } else if (event->button == BUTTON_RIGHT) {
        Colouring whole =
            colouring_by(state->model->scene, colouring->name, scale->component, colouring->by_cells).scale;
        scale->low = whole.low;
        scale->high = whole.high;
    } else {
        *end = scale->low + width * share;
    }
}

bool fields_use_mouse(Tools *tools, ViewState *state, const Event *event, int text_size, Messages *messages) {
    if (event->kind != EVENT_PRESS && event->kind != EVENT_DOUBLE_CLICK && event->kind != EVENT_WHEEL)
        return false;
    LegendSpot spot = legend_find(&tools->legend, text_size, state->request.width, state->request.height,
                                  event->x, event->y);
    if (!spot.is_inside) return false;
    if (!ramp_is_categorical(tools->legend.ramp))
        change_range(state, event, spot.share);
    else if (event->kind != EVENT_WHEEL)
        change_labels(state, &tools->legend, spot.row, event->button == BUTTON_RIGHT, messages);
    fields_describe(tools, state);
    return true;
}
