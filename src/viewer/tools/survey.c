#include "viewer/tools/survey.h"

#include "render/guides/guides.h"
#include "viewer/tools/section.h"
#include "viewport/survey.h"

// Slabs and contours step through 1, 2, 5, 10: these factors reach the next.
static const double step_up = 2.6, step_down = 0.9;

static void change_slab(ViewState *state, bool thickens) {
    FrameDef *frame = &state->request.frame;
    double size = model_size(state->model), *thickness = &frame->clipping.thickness, old = *thickness;
    if (!section_is_on(frame->section)) frame->section = section_facing(state->model->bulk, &frame->camera);
    *thickness =
        guides_round_step(old == 0 ? size / 50 : fmax(old * (thickens ? step_up : step_down), size * 1e-6));
    if (*thickness > size) *thickness = 0;
    // It stays centred where it was.
    if (old > 0 && *thickness > 0)
        frame->section.offset += (*thickness - old) / 2 * vec3_length(frame->section.normal);
}

static bool has_stretch(const Ruler *ruler, Messages *messages) {
    if (ruler->line.count < 2)
        messages_say(messages, "First mark two points with %s",
                     keys_name(messages->layout, ACTION_MARK).text);
    return ruler->line.count >= 2;
}

static void toggle_profile(Tools *tools, ViewState *state, Messages *messages) {
    FrameDef *frame = &state->request.frame;
    BeforeProfile *before = &tools->before_profile;
    if (before->is_kept) {
        frame->camera = before->camera;
        frame->look.engine = before->look.engine;
        frame->look.projection = before->look.projection;
        frame->section = before->section;
        frame->clipping.thickness = before->thickness;
        tools->ruler = before->ruler;
        tools->source.is_known = before->is_kept = false;
        return;
    }
    if (!has_stretch(&tools->ruler, messages)) return;
    *before = (BeforeProfile){
        false, frame->camera, frame->look, frame->section, frame->clipping.thickness, tools->ruler};
    const Vec3 *ends = tools->ruler.shown + tools->ruler.line.count - 2;
    before->is_kept =
        survey_set_profile(&state->request, ends[0], ends[1], tools->ruler.up, frame->clipping.thickness);
    if (before->is_kept) tools->ruler.line.count = 0;
    if (before->is_kept)
        messages_say(messages, "Profile   %s change its thickness   %s goes back",
                     keys_group_name(messages->layout, ACTION_THINNER_SLAB).text,
                     keys_name(messages->layout, ACTION_PROFILE).text);
    else
        messages_say(messages, "One mark is straight above the other");
}

// Around the marks as seen from above, and over the model's whole height.
static void toggle_clip_box(const Ruler *ruler, ViewState *state, Messages *messages) {
    Clipping *clipping = &state->request.frame.clipping;
    if (clipping_has_box(clipping)) {
        clipping->box = (Bounds){0};
    } else if (has_stretch(ruler, messages)) {
        Bounds all = state->model->bounds;
        clipping->box = bounds_empty();
        for (int i = 0; i < 2 * ruler->line.count; i++) {
            Vec3 mark = ruler->shown[i / 2];
            double rise = vec3_dot(vec3_sub(i % 2 ? all.max : all.min, mark), ruler->up);
            clipping->box = bounds_include(clipping->box, vec3_add_scaled(mark, ruler->up, rise));
        }
    }
}

static void resize_points(FrameDef *frame, bool grows, Messages *messages) {
    const double factor = 1.25;
    if (frame->point_size > 0) {
        frame->point_size = (float)clamp(frame->point_size + (grows ? 1.0 : -1.0), 1, 256);
        messages_say(messages, "Points: %g pixels", frame->point_size);
    } else {
        frame->point_scale = (float)clamp(
            pow(factor, round(log((double)frame->point_scale) / log(factor)) + (grows ? 1 : -1)), 0.01, 16);
        messages_say(messages, "Points: %.2g× their spacing", frame->point_scale);
    }
}

// From about ten lines over the model's height to about a hundred, and then none.
static void next_contours(ViewState *state, Messages *messages) {
    const Scene *scene = state->model->scene;
    double exaggeration = survey_exaggeration(scene), old = state->request.contours / exaggeration;
    double relief = fabs(vec3_dot(bounds_size(state->model->bulk), scene->up)) / exaggeration;
    double step = guides_round_step(old > 0 ? old * step_down : relief / 10);
    state->request.contours = step >= relief / 150 ? step * exaggeration : 0;
    messages_say(messages, "Contours: %s",
                 state->request.contours > 0 ? length_text(step, scene->unit).text : "off");
}

// Maps are lit from the north-west.
static void turn_sun(ViewState *state, Messages *messages) {
    FrameRequest *request = &state->request;
    bool is_set = vec3_length(request->frame.sun) > 0;
    request->sun[0] = is_set ? fmod(request->sun[0] + 45, 360) : 315;
    if (!is_set) request->sun[1] = 45;
    request->frame.sun = survey_sun(state->model->scene->up, request->sun);
    request->frame.look.shading = SHADING_SUN;
    messages_say(messages, "Sun: azimuth %g°, elevation %g°", request->sun[0], request->sun[1]);
}

void survey_run(Tools *tools, ViewState *state, Action action, Messages *messages) {
    if (action == ACTION_THINNER_SLAB || action == ACTION_THICKER_SLAB)
        change_slab(state, action == ACTION_THICKER_SLAB);
    if (action == ACTION_SMALLER_POINTS || action == ACTION_LARGER_POINTS)
        resize_points(&state->request.frame, action == ACTION_LARGER_POINTS, messages);
    if (action == ACTION_PROFILE) toggle_profile(tools, state, messages);
    if (action == ACTION_CLIP_BOX) toggle_clip_box(&tools->ruler, state, messages);
    if (action == ACTION_SCALE_BAR) state->scale_bar = !state->scale_bar;
    if (action == ACTION_CONTOURS) next_contours(state, messages);
    if (action == ACTION_TURN_SUN) turn_sun(state, messages);
}
