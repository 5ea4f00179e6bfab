#include "viewer/tools/fields.h"

#include "render/guides/guides.h"
#include "viewport/warp.h"

#include <strings.h>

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

// Its length comes after the last component.
static void next_component(ViewState *state, Messages *messages) {
    SceneColouring *colouring = adopt_colouring(state), next = *colouring;
    next.scale.component++;
    const Scene *scene = state->model->scene;
    if (!*next.name || quantity_named(next.name) != QUANTITY_FIELD) {
        messages_say(messages, "First choose a field with %s",
                     keys_name(messages->layout, ACTION_NEXT_FIELD).text);
        return;
    }
    *colouring = colouring_by(scene, next.name,
                              quantity_range(scene, &next).exists ? next.scale.component : FIELD_MAGNITUDE,
                              next.by_cells);
    colouring->scale.ramp = next.scale.ramp;
}

// At first the largest displacement is about a tenth of the model.
bool fields_next_warp(const Model *model, Action action, const char **name, double *scale,
                      Messages *messages) {
    const Settings *settings = &model->settings;
    const Mesh *mesh = model->scene->meshes;
    bool is_past = !*settings->warp;
    *name = action == ACTION_WARP ? "" : settings->warp;
    *scale = action == ACTION_WARP ? 1 : settings->warp_scale * (action == ACTION_MORE_WARP ? 2 : 0.5);
    for (size_t i = 0; action == ACTION_WARP && !**name && i < mesh->field_count; i++) {
        const Field *field = &mesh->fields[i];
        double largest = is_past && warp_suits(field)
                             ? colouring_by(model->scene, field->name, FIELD_MAGNITUDE, false).scale.high
                             : 0;
        if (largest > 0) *name = field->name, *scale = guides_round_step(0.1 * model_size(model) / largest);
        is_past |= strcasecmp(field->name, settings->warp) == 0;
    }
    if (**name || *settings->warp) return true;
    messages_say(messages,
                 action == ACTION_WARP ? "There is no vector on the points to warp by" : "Nothing is warped");
    return false;
}

void fields_run(Tools *tools, ViewState *state, Action action, Messages *messages) {
    SceneColouring *colouring = &state->request.frame.colouring;
    if (action == ACTION_NEXT_RAMP) {
        next_ramp(state, messages);
    } else if (action == ACTION_NEXT_COMPONENT) {
        next_component(state, messages);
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
