#include "viewer/tools/tools.h"

#include "viewer/tools/fields.h"
#include "viewer/tools/parts.h"
#include "viewer/tools/section.h"
#include "viewport/survey.h"

#include "viewer/tools/survey.h"
#include <stdio.h>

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

// On a map, nothing is an edge to anyone.
Query tools_mark_query(const Tools *tools, const ViewState *state, Action action, double x, double y,
                       double text_scale) {
    const double snap_pixels = 9;
    const Model *model = state->model;
    int count = tools->ruler.line.count;
    bool snaps = !model->scene->map.is_map && !model_is_built_in(model) && !model->is_likeness &&
                 survey_exaggeration(model->scene) == 1 && model->scene->meshes->colouring.ramp != RAMP_LAND;
    return (Query){QUERY_PICK,
                   x,
                   y,
                   PICK_REACH,
                   .snap_reach = snaps ? fmax(snap_pixels * text_scale, 3) : 0,
                   .has_anchor = count == 1 || (count > 1 && action == ACTION_EXTEND_LINE),
                   .anchor = tools->ruler.shown[int_max(count - 1, 0)]};
}

LengthText diameter_text(const Circle *circle, const char *unit) {
    LengthText text;
    double diameter = 2 * circle->radius;
    snprintf(text.text, sizeof text.text, "%.*f%s%s", (int)clamp(3 - floor(log10(diameter)), 3, 12), diameter,
             unit ? " " : "", unit ? unit : "");
    return text;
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
    tools->source = (MarkSource){true, pick->mesh, pick->part, pick->fields, pick->snapped, pick->circle};
    tools->is_wall = false;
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

static void mark_wall(Tools *tools, const Answer *pick, Messages *messages) {
    if (!pick->hit || !vec3_is_finite(pick->far_side)) {
        messages_say(messages,
                     pick->hit ? "There is no wall behind that face" : "Point at a face of a solid");
        return;
    }
    Ruler *ruler = &tools->ruler;
    ruler->line.count = 2;
    ruler->line.points[0] = ruler->shown[0] = pick->position;
    ruler->line.points[1] = ruler->shown[1] = pick->far_side;
    tools->source.is_known = false;
    tools->is_wall = true;
}

static void mark_peak(Tools *tools, const Answer *peak, Messages *messages) {
    if (peak->hit) tools->ruler.line.count = 0;
    if (peak->hit) mark(tools, peak, false, messages);
    messages_say(messages,
                 peak->hit ? "The greatest %s is here" : "First colour by a field that is in memory%.0s",
                 tools->legend.title);
}

static void lay_section(ViewState *state, const Answer *pick, Messages *messages) {
    if (pick->hit && vec3_length(pick->normal) > 0)
        state->request.frame.section = (Section){pick->normal, vec3_dot(pick->normal, pick->position)};
    else
        messages_say(messages, "Point at a face first");
}

static void next_overhang(ViewState *state, Messages *messages) {
    FrameDef *frame = &state->request.frame;
    bool was_on = frame->look.shading == SHADING_OVERHANG, ends = was_on && frame->overhang_angle < 45;
    if (was_on) frame->overhang_angle = ends ? 45 : frame->overhang_angle < 60 ? 60 : 30;
    frame->look.shading = ends ? SHADING_AUTO : SHADING_OVERHANG;
    messages_say(messages, ends ? "Overhangs: off" : "Overhangs: red beyond %g° from the vertical",
                 frame->overhang_angle);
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
    case ACTION_NEXT_COMPONENT:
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
    case ACTION_SEE_THROUGH:
    case ACTION_UNDO:
    case ACTION_SHOW_ALL:
        parts_run(state, action, pick, messages);
        break;
    case ACTION_WALL:
        mark_wall(tools, pick, messages);
        break;
    case ACTION_PEAK:
        mark_peak(tools, pick, messages);
        break;
    case ACTION_SECTION_ON_FACE:
        lay_section(state, pick, messages);
        break;
    case ACTION_OUTLINES:
        request->frame.outlines = !request->frame.outlines;
        break;
    case ACTION_OVERHANGS:
        next_overhang(state, messages);
        break;
    default:
        survey_run(tools, state, action, messages);
    }
}
