#include "viewer/view_state.h"

#include <string.h>

void view_state_begin(ViewState *state, Model *model) {
    const Settings *settings = &model->settings;
    FrameRequest request = model->first_request;
    request.width = state->request.width;
    request.height = state->request.height;
    request.figure = (Figure){0}; // the tools draw it, over the picture
    if (state->model) {
        request.grid = state->request.grid;
        request.axis = state->request.axis;
    }
    *state = (ViewState){model,
                         request,
                         request.frame.look.engine,
                         .scale_bar = settings->scale_bar,
                         .paused = settings->given[OPTION_ANIMATION_TIME],
                         .effects = true};
}

// A scene file's edited look shows, except where the user has chosen another.
static Look merge_looks(Look fresh, const Look *old, const Look *shown) {
    if (shown->engine != old->engine || shown->projection != old->projection) {
        fresh.engine = shown->engine;
        fresh.projection = shown->projection;
    }
    if (shown->style != old->style) fresh.style = shown->style;
    if (shown->shading != old->shading) fresh.shading = shown->shading;
    return fresh;
}

void view_state_continue(ViewState *state, Model *model) {
    Look *look = &state->request.frame.look;
    *look = merge_looks(model->first_request.frame.look, &state->model->first_request.frame.look, look);
    poser_hide_like(&model->poser, &state->model->poser);
    if (state->request.clip >= scene_clip_count(model->scene)) state->request.clip = 0;
    state->model = model;
}

void view_state_fill_in(ViewState *state, Model *model) {
    const FrameRequest *old = &state->model->first_request, *fresh = &model->first_request;
    FrameDef *frame = &state->request.frame;
    if (camera_equals(&frame->camera, &old->frame.camera)) frame->camera = fresh->frame.camera;
    if (strcmp(frame->colouring.name, old->frame.colouring.name) == 0)
        frame->colouring = fresh->frame.colouring;
    if (state->request.contours == old->contours) state->request.contours = fresh->contours;
    state->request.clip = fresh->clip;
    view_state_continue(state, model);
}

// A quality that the user has named holds at all times. Otherwise it depends on the view being still.
static FrameRequest request_for_pass(const ViewState *state, Pass pass) {
    const Settings *settings = &state->model->settings;
    FrameRequest request = state->request;
    FrameDef *frame = &request.frame;
    if (pass == PASS_QUICK && !settings->given[OPTION_ANTI_ALIASING]) frame->anti_aliased = false;
    if (pass == PASS_QUICK && !settings->given[OPTION_DETAIL]) frame->auto_detail = true;
    bool solid = frame->look.style == STYLE_SOLID || frame->look.style == STYLE_EDGES;
    bool exact = frame->look.shading != SHADING_AUTO && frame->look.shading != SHADING_PBR;
    bool lit = pass == PASS_LIT && state->effects && state->model->triangles > 0 && solid;
    // The simple shadings are formulas that people rely on, so they get no effects unasked.
    frame->ambient_occlusion =
        lit && (settings->given[OPTION_AMBIENT_OCCLUSION] ? settings->ambient_occlusion : !exact);
    frame->shadows = lit && (settings->given[OPTION_SHADOWS] ? settings->shadows : !exact);
    return request;
}

FrameRequest view_state_best(const ViewState *state) { return request_for_pass(state, PASS_LIT); }

PassPlan view_state_plan(const ViewState *state) {
    Model *model = state->model;
    PassPlan plan = {.poser = &model->poser, .edits = model->poser.edits};
    if (model->pager) plan.edits += pager_arrivals(model->pager);
    for (int pass = 0; pass < PASS_COUNT; pass++) {
        plan.passes[pass] = request_for_pass(state, pass);
        plan.passes[pass].frame.shows_selection = model->poser.selected_count > 0;
        plan.passes[pass].frame.page_need = pass == PASS_QUICK ? PAGES_AT_HAND : PAGES_BOUNDED;
    }
    const FrameDef *lit = &plan.passes[PASS_LIT].frame;
    plan.last_pass = lit->ambient_occlusion || lit->shadows ? PASS_LIT : PASS_SHARP;
    if (view_state_is_animating(state) || model->is_likeness) plan.last_pass = PASS_QUICK;
    return plan;
}

View view_state_view(const ViewState *state) {
    PassPlan plan = view_state_plan(state);
    return request_view(&plan.passes[PASS_QUICK], state->model->bounds);
}
