#include "viewer/tools/tools.h"

#include "viewer/tools/section.h"

static void mark(Ruler *ruler, const Answer *pick, Messages *messages) {
    if (!pick->hit) {
        messages_say(messages, "Point at a surface to mark it");
        return;
    }
    ruler->count %= 2;
    ruler->true_points[ruler->count] = pick->true_position;
    ruler->points[ruler->count++] = pick->position;
    if (ruler->count == 1)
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
        mark(&tools->ruler, pick, messages);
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
        break;
    }
}
