#include "viewer/input/controls.h"

#include "viewer/input/navigate.h"
#include "viewer/tools/section.h"

// In degrees.
static const double look_per_count = 1.0 / 30, look_per_pixel = 0.1;
static const double orbit_per_picture_height = 200;
static const double orbit_per_second = 90, look_per_second = 120, roll_per_second = 60;

// In sizes of the model.
static const double flight_per_second = 0.4, section_per_second = 0.12;
// Near a surface of the user's own model, a second's flight is this many times the distance to it. But the
// speed keeps this share of the usual one, so that a wall can still be flown through.
static const double approach_per_second = 1.5, least_speed = 0.02;
// In degrees, and the factor by which a second changes it.
static const double narrowest_view = 2, widest_view = 140, view_angle_per_second = 1.8;
static const double closest_zoom = 1e-6, farthest_zoom = 1e3;

static const double shift_factor = 4, zoom_per_notch = 1.15, speed_per_notch = 1.25, speed_range = 1024;

static Vec3 vertical(const ViewState *state) {
    return navigate_vertical(&state->request.frame.camera, state->model->scene->up);
}

// Of the surface under the cursor; over the background, of the focal point.
static double depth_under(const View *view, const Answer *pick) {
    if (!pick->hit) return view->focal_distance;
    return view_project(view, affine_point(&view->from_scene, pick->position)).z;
}

static void zoom(ViewState *state, const Event *event, const Answer *pick) {
    Camera *camera = &state->request.frame.camera;
    View view = view_state_view(state);
    double depth = depth_under(&view, pick);
    double size = model_size(state->model) / view.focal_distance;
    double factor =
        clamp(pow(zoom_per_notch, -event->dy), fmin(closest_zoom * size, 1), fmax(farthest_zoom * size, 1));
    navigate_zoom(camera, view_unproject(&view, event->x, event->y, depth), factor);
}

static void drag(const Controls *controls, ViewState *state, const Event *event) {
    FrameDef *frame = &state->request.frame;
    View view = view_state_view(state);
    if (event->button == BUTTON_MIDDLE || (event->button == BUTTON_LEFT && event->shift)) {
        double step = view_pixel_size(&view, controls->grab_depth);
        navigate_shift(&frame->camera,
                       affine_direction(&view.to_scene, (Vec3){-event->dx * step, -event->dy * step, 0}));
    } else if (event->button == BUTTON_LEFT) {
        double step = radians(orbit_per_picture_height) / view.height;
        navigate_orbit(&frame->camera, vertical(state), event->dx * step, -event->dy * step);
    } else if (event->button == BUTTON_RIGHT && event->shift && section_is_on(frame->section)) {
        frame->section = section_dragged(frame->section, state->model->bounds, &view, event->dx, event->dy);
    } else if (event->button == BUTTON_RIGHT) {
        double step = radians(look_per_pixel) / controls->text_scale;
        navigate_look(&frame->camera, vertical(state), event->dx * step, -event->dy * step);
    }
}

static void use_captured_mouse(Controls *controls, ViewState *state, const Event *event, Messages *messages) {
    double step = radians(look_per_count);
    if (event->kind == EVENT_MOTION)
        navigate_look(&state->request.frame.camera, vertical(state), event->dx * step, -event->dy * step);
    if (event->kind == EVENT_WHEEL) {
        controls->speed =
            clamp(controls->speed * pow(speed_per_notch, event->dy), 1 / speed_range, speed_range);
        messages_say(messages, "Speed: %.3g×", controls->speed);
    }
}

Query controls_query(const Controls *controls, const ViewState *state, const Event *event) {
    // An orthographic eye should keep its focal point, which it orbits, at the model's depth.
    bool zooms =
        event->kind == EVENT_WHEEL && state->request.frame.look.projection != PROJECTION_ORTHOGRAPHIC;
    bool grabs =
        event->kind == EVENT_DOUBLE_CLICK || (event->kind == EVENT_PRESS && event->button != BUTTON_RIGHT);
    return (Query){!controls->captured && (zooms || grabs) ? QUERY_PICK : QUERY_NONE, .x = event->x,
                   .y = event->y};
}

bool controls_is_click(const Controls *controls, const Event *event) {
    const double steady_hand = 3;
    return event->kind == EVENT_RELEASE && event->button == BUTTON_LEFT && controls->dragged <= steady_hand;
}

void controls_mouse(Controls *controls, ViewState *state, const Event *event, const Answer *answer,
                    Messages *messages) {
    if (controls->captured) {
        use_captured_mouse(controls, state, event, messages);
    } else if (event->kind == EVENT_WHEEL) {
        zoom(state, event, answer);
    } else if (event->kind == EVENT_MOTION) {
        controls->dragged += fabs(event->dx) + fabs(event->dy);
        drag(controls, state, event);
    } else if (event->kind == EVENT_RELEASE) {
        // In a built-in scene a click captures the mouse, but a drag orbits as it does anywhere.
        controls->captured = controls_is_click(controls, event) && model_is_built_in(state->model);
    } else {
        if (event->kind == EVENT_DOUBLE_CLICK && answer->hit)
            navigate_focus(&state->request.frame.camera, answer->position);
        View view = view_state_view(state);
        controls->grab_depth = depth_under(&view, answer);
        controls->dragged = 0;
    }
}

static double axis(const Held *held, Action positive, Action negative, double stick) {
    return clamp(held->keys[positive] - held->keys[negative] + stick, -1, 1);
}

// The scene hears nothing until the player first steers, so that its own motion goes on until then.
static void steer(ViewState *state, const Held *held, double seconds) {
    Steering steering = {axis(held, ACTION_WALK_FORWARD, ACTION_WALK_BACK, held->sticks.forward),
                         axis(held, ACTION_WALK_LEFT, ACTION_WALK_RIGHT, -held->sticks.right), seconds};
    if (!state->paused && (steering.forward != 0 || steering.turn != 0))
        poser_steer(&state->model->poser, steering);
}

static void fly(const Controls *controls, ViewState *state, const Held *held, Sticks sticks, double seconds) {
    double forward = axis(held, ACTION_FORWARD, ACTION_BACK, sticks.forward);
    double right = axis(held, ACTION_RIGHT, ACTION_LEFT, sticks.right);
    double rise = axis(held, ACTION_UP, ACTION_DOWN, sticks.rise);
    if (forward == 0 && right == 0 && rise == 0) return;
    double own_speed = state->model->scene->fly_speed;
    double speed = own_speed > 0 ? own_speed : flight_per_second * model_size(state->model);
    if (own_speed == 0 && controls->clearance > 0)
        speed = clamp(approach_per_second * controls->clearance, least_speed * speed, speed);
    double distance = seconds * controls->speed * speed;
    double level = distance / fmax(hypot(forward, right), 1); // a diagonal is no faster
    navigate_fly(&state->request.frame.camera, vertical(state), forward * level, right * level,
                 rise * distance);
}

void controls_hold(const Controls *controls, ViewState *state, const Held *held, double seconds) {
    FrameDef *frame = &state->request.frame;
    Sticks sticks = held->sticks;
    if (model_is_driven(state->model)) {
        steer(state, held, seconds);
        sticks.forward = sticks.right = 0;
    }
    double hurried = seconds * (held->keys[ACTION_FASTER] ? shift_factor : 1);
    fly(controls, state, held, sticks, hurried);

    Vec3 up = vertical(state);
    double orbit = radians(orbit_per_second) * seconds, look = radians(look_per_second) * seconds;
    navigate_orbit(&frame->camera, up, orbit * axis(held, ACTION_ORBIT_RIGHT, ACTION_ORBIT_LEFT, 0),
                   orbit * axis(held, ACTION_ORBIT_UP, ACTION_ORBIT_DOWN, 0));
    navigate_look(&frame->camera, up, look * sticks.look_right, look * sticks.look_up);
    navigate_roll(&frame->camera, up,
                  radians(roll_per_second) * seconds *
                      axis(held, ACTION_ROLL_RIGHT, ACTION_ROLL_LEFT, sticks.roll));

    double widening = axis(held, ACTION_WIDER_VIEW, ACTION_NARROWER_VIEW, 0),
           *angle = &frame->camera.view_angle;
    if (widening != 0)
        *angle = clamp(*angle * pow(view_angle_per_second, widening * seconds), fmin(*angle, narrowest_view),
                       fmax(*angle, widest_view));

    double cut = section_per_second * model_size(state->model) * hurried;
    frame->section = section_moved(frame->section, state->model->bounds,
                                   cut * axis(held, ACTION_SECTION_SHALLOWER, ACTION_SECTION_DEEPER, 0));
}
