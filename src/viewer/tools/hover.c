#include "viewer/tools/hover.h"

#include "base/error.h"
#include "base/vec.h"
#include "render/frame/view.h"
#include "render/guides/pen.h"
#include "scene/colour.h"
#include "viewer/drawing/passes.h"
#include "viewer/drawing/query.h"
#include "viewer/input/keys.h"
#include "viewer/job.h"
#include "viewer/models/poser.h"
#include "viewer/view_state.h"
#include "viewport/figure/canvas.h"
#include "viewport/figure/measurement.h"
#include "viewport/figure/widgets.h"
#include "viewport/probe/features.h"
#include "viewport/probe/snap.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

// Someone who has not begun to measure sees nothing until the cursor rests.
static const double rest_seconds = 0.25;

static bool is_same_view(const Hover *hover, const Tools *tools, const ViewState *state) {
    const Poser *poser = &state->model->poser;
    return hover->poser == poser && hover->edits == poser->edits &&
           hover->mark_count == tools->ruler.line.count &&
           requests_share_view(&hover->request, &state->request) &&
           requests_share_look(&hover->request, &state->request);
}

static bool start(Hover *hover, const Settings *settings) {
    Error ignored;
    if (hover->querier.viewport || querier_init(&hover->querier, 1, settings->simd, &ignored)) return true;
    hover_release(hover);
    return false;
}

bool hover_update(Hover *hover, const Tools *tools, const ViewState *state, const double cursor[2],
                  double scale, double now) {
    bool was_shown = hover->answer.hit, is_measuring = tools->ruler.line.count > 0,
         has_changed = !is_same_view(hover, tools, state);
    Query query = tools_mark_query(tools, state, ACTION_EXTEND_LINE, cursor[0], cursor[1], scale);
    bool is_wanted = cursor[0] >= 0 && query.snap_reach > 0 && !view_state_is_animating(state);
    if (has_changed || cursor[0] != hover->cursor[0] || cursor[1] != hover->cursor[1]) {
        hover->answer.hit &= is_wanted && is_measuring && !has_changed;
        if (!hover->answer.hit && querier_is_busy(&hover->querier)) job_cancel(&hover->querier.job);
        memcpy(hover->cursor, cursor, sizeof hover->cursor);
        hover->moved_at = now - (is_measuring && !has_changed ? rest_seconds : 0);
        hover->is_due = is_wanted;
        hover->poser = &state->model->poser;
        hover->edits = hover->poser->edits;
        hover->request = state->request;
        hover->mark_count = tools->ruler.line.count;
    }
    bool has_answer =
        querier_is_busy(&hover->querier) && querier_poll(&hover->querier, 0, &hover->answer) == JOB_SUCCEEDED;
    hover->answer.hit &= hover->answer.snapped != SNAP_NONE;
    if (hover->is_due && !querier_is_busy(&hover->querier) && now >= hover->moved_at + rest_seconds) {
        hover->is_due = false;
        if (start(hover, &state->model->settings))
            querier_ask(&hover->querier, query, &state->model->poser,
                        &view_state_plan(state).passes[PASS_QUICK]);
    }
    return was_shown != hover->answer.hit || (has_answer && was_shown);
}

static void draw_circle(const Circle *circle, const Pen *pen, const View *view) {
    enum { SIDES = 96 };
    Vec3 arm = vec3_scale(
        vec3_normalize(vec3_cross(circle->normal, vec3_axis((vec3_nearest_axis(circle->normal) + 1) % 3, 1))),
        circle->radius);
    for (int i = 0; i < SIDES; i++)
        pen_scene_line(pen, view,
                       vec3_add(circle->centre, vec3_rotate(arm, circle->normal, 2 * PI * i / SIDES)),
                       vec3_add(circle->centre, vec3_rotate(arm, circle->normal, 2 * PI * (i + 1) / SIDES)));
}

void hover_draw(const Hover *hover, const ViewState *state, const Sheet *sheet) {
    const Answer *answer = &hover->answer;
    View view = view_state_view(state);
    Vec3 at;
    if (!answer->hit || !ruler_place(&view, answer->position, &at)) return;
    Pen pen = {sheet->picture, ruler_colour, fmax(sheet->cell.height / 12.0, 1), 1};
    char label[96];
    snprintf(label, sizeof label, "%s%s%s", snap_names[answer->snapped],
             answer->circle.radius > 0 ? "  Ø " : "",
             answer->circle.radius > 0 ? diameter_text(&answer->circle, state->model->scene->unit).text : "");
    if (answer->circle.radius > 0) draw_circle(&answer->circle, &pen, &view);
    double reach = sheet->cell.height / 3.0;
    for (int i = 0; i < 4; i++)
        pen_line(&pen, at.x + reach * cos(i * PI / 2), at.y + reach * sin(i * PI / 2),
                 at.x + reach * cos((i + 1) * PI / 2), at.y + reach * sin((i + 1) * PI / 2));
    canvas_notice(sheet->picture, sheet->typeface, (int)at.x, (int)at.y - sheet->cell.height / 2, label,
                  pixel_from_colour(ruler_colour), PANEL_COLOUR);
}

void hover_release(Hover *hover) {
    querier_release(&hover->querier);
    memset(hover, 0, sizeof *hover);
}
