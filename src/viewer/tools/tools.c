#include "viewer/tools/tools.h"

#include "viewer/tools/fields.h"
#include "viewer/tools/section.h"
#include "viewer/tools/survey.h"

void tools_begin(Tools *tools, const ViewState *state, bool is_reloaded) {
    tools->source.is_known = false;
    if (!is_reloaded)
        *tools =
            (Tools){.ruler = state->model->first_request.figure.ruler, .show_defects = tools->show_defects};
    fields_describe(tools, state);
}

Figure tools_figure(const Tools *tools, const ViewState *state) {
    const Scene *scene = state->model->scene;
    return (Figure){tools->legend, tools->ruler, state->scale_bar, scene->map.is_map, scene->unit};
}

// A mark starts a new line once there is a whole stretch, unless it `extends` that.
static void mark(Tools *tools, const Answer *pick, bool extends, Messages *messages) {
    Polyline *line = &tools->ruler.line;
    if (!pick->hit) {
        messages_say(messages, "Point at a surface to mark it");
        return;
    }
    if (!extends && line->count >= 2) line->count = 0;
    if (line->count == POLYLINE_MAX_POINTS) {
        messages_say(messages, "A line has at most %d points", POLYLINE_MAX_POINTS);
        return;
    }
    tools->ruler.shown[line->count] = pick->position;
    line->points[line->count++] = pick->true_position;
    tools->source = (MarkSource){true, pick->mesh, pick->part, pick->fields};
    if (line->count == 1)
        messages_say(messages, "Press %s over a second point", keys_name(messages->layout, ACTION_MARK).text);
    else
        messages->note_until = 0;
}

static void change_section(FrameDef *frame, Bounds bounds, Action action, Messages *messages) {
    if (!section_is_on(frame->section)) {
        frame->section = section_facing(bounds, &frame->camera);
        messages_say(messages, "%s or Shift+right drag move the plane   %s turns it",
                     keys_group_name(messages->layout, ACTION_SECTION_DEEPER).text,
                     keys_name(messages->layout, ACTION_SECTION_AXIS).text);
    } else if (action == ACTION_SECTION_AXIS) {
        frame->section =
            section_across(bounds, &frame->camera, (vec3_nearest_axis(frame->section.normal) + 1) % 3);
    } else {
        frame->section = (Section){0};
    }
}

static void hide_part(Model *model, const Answer *pick, bool isolate, Messages *messages) {
    if (!pick->hit) {
        messages_say(messages, "Point at a part first");
        return;
    }
    poser_hide(&model->poser, pick->part, isolate);
    const char *name = model->scene->parts[pick->part].name;
    messages_say(messages, "%s %s   %s shows all parts", isolate ? "Isolated" : "Hid",
                 *name ? name : "a part", keys_name(messages->layout, ACTION_SHOW_ALL).text);
}

void tools_run(Tools *tools, ViewState *state, Action action, const Answer *pick, Messages *messages) {
    FrameRequest *request = &state->request;
    switch (action) {
    case ACTION_GUIDES:
        request->grid = request->axis = !(request->grid && request->axis);
        break;
    case ACTION_MARK:
    case ACTION_EXTEND_LINE:
        mark(tools, pick, action == ACTION_EXTEND_LINE, messages);
        break;
    case ACTION_UNMARK:
        tools->ruler.line.count -= tools->ruler.line.count > 0;
        tools->source.is_known = false;
        break;
    case ACTION_PREVIOUS_FIELD:
    case ACTION_NEXT_FIELD:
    case ACTION_NEXT_RAMP:
        fields_run(tools, state, action, messages);
        break;
    case ACTION_SECTION:
    case ACTION_SECTION_AXIS:
        change_section(&request->frame, state->model->bulk, action, messages);
        break;
    case ACTION_DEFECTS:
        tools->show_defects = !tools->show_defects;
        state->paused |= tools->show_defects; // the edges are found for one pose
        break;
    case ACTION_HIDE:
    case ACTION_ISOLATE:
        hide_part(state->model, pick, action == ACTION_ISOLATE, messages);
        break;
    case ACTION_SHOW_ALL:
        poser_show_all(&state->model->poser);
        break;
    default:
        survey_run(tools, state, action, messages);
    }
}
