#include "viewer/app.h"

#include "viewer/input/navigate.h"
#include "viewer/tools/section.h"

// In degrees.
static const double look_per_count = 1.0 / 30, look_per_pixel = 0.1;
static const double orbit_per_picture_height = 200;
static const double orbit_per_second = 90, look_per_second = 120, roll_per_second = 60;

// In sizes of the model.
static const double flight_per_second = 0.4, section_per_second = 0.12;
static const double closest_zoom = 1e-6, farthest_zoom = 1e3;

static const double shift_factor = 4, zoom_per_notch = 1.15, speed_per_notch = 1.25, speed_range = 1024;

static Vec3 vertical(const App *app) {
    return navigate_vertical(&app->shot.frame.camera, app->model->scene->up);
}

// Of the surface under the cursor; over the background, of the focal point.
static double depth_under(App *app, const View *view, const Event *event) {
    Pick pick;
    if (!app_pick(app, event->x, event->y, &pick)) return view->focal_distance;
    return view_project(view, affine_point(&view->from_scene, pick.position)).z;
}

static void zoom(App *app, const Event *event) {
    Camera *camera = &app->shot.frame.camera;
    View view = app_view(app);
    // An orthographic eye should keep its focal point, which it orbits, at the model's depth.
    double depth =
        view.projection == PROJECTION_ORTHOGRAPHIC ? view.focal_distance : depth_under(app, &view, event);
    double size = model_size(app->model) / view.focal_distance;
    double factor =
        clamp(pow(zoom_per_notch, -event->dy), fmin(closest_zoom * size, 1), fmax(farthest_zoom * size, 1));
    navigate_zoom(camera, view_unproject(&view, event->x, event->y, depth), factor);
}

static void drag(App *app, const Event *event) {
    FrameDef *frame = &app->shot.frame;
    View view = app_view(app);
    if (event->button == BUTTON_MIDDLE || (event->button == BUTTON_LEFT && event->shift)) {
        double step = view_pixel_size(&view, app->grab_depth);
        navigate_shift(&frame->camera,
                       affine_direction(&view.to_scene, (Vec3){-event->dx * step, -event->dy * step, 0}));
    } else if (event->button == BUTTON_LEFT) {
        double step = radians(orbit_per_picture_height) / view.height;
        navigate_orbit(&frame->camera, vertical(app), event->dx * step, -event->dy * step);
    } else if (event->button == BUTTON_RIGHT && event->shift && section_is_on(frame->section)) {
        frame->section =
            section_dragged(frame->section, app->model->prepared->bounds, &view, event->dx, event->dy);
    } else if (event->button == BUTTON_RIGHT) {
        double step = radians(look_per_pixel) / app->text_scale;
        navigate_look(&frame->camera, vertical(app), event->dx * step, -event->dy * step);
    }
}

static void use_captured_mouse(App *app, const Event *event) {
    double step = radians(look_per_count);
    if (event->kind == EVENT_MOTION)
        navigate_look(&app->shot.frame.camera, vertical(app), event->dx * step, -event->dy * step);
    if (event->kind == EVENT_WHEEL) {
        app->speed = clamp(app->speed * pow(speed_per_notch, event->dy), 1 / speed_range, speed_range);
        app_say(app, "Speed: %.3g×", app->speed);
    }
}

void controls_mouse(App *app, const Event *event) {
    Pick pick;
    if (app->captured) {
        use_captured_mouse(app, event);
    } else if (event->kind == EVENT_WHEEL) {
        zoom(app, event);
    } else if (event->kind == EVENT_MOTION) {
        app->dragged += fabs(event->dx) + fabs(event->dy);
        drag(app, event);
    } else if (event->kind == EVENT_RELEASE) {
        // In a built-in scene a click captures the mouse, but a drag orbits as it does anywhere.
        const double steady_hand = 3;
        app->captured =
            event->button == BUTTON_LEFT && app->dragged <= steady_hand && app->model->paths.files.count == 0;
    } else {
        if (event->kind == EVENT_DOUBLE_CLICK && app_pick(app, event->x, event->y, &pick))
            navigate_focus(&app->shot.frame.camera, pick.position);
        View view = app_view(app);
        app->grab_depth = depth_under(app, &view, event);
        app->dragged = 0;
    }
}

static double axis(const Held *held, Action positive, Action negative, double stick) {
    return clamp(held->keys[positive] - held->keys[negative] + stick, -1, 1);
}

// The scene hears nothing until the player first steers, so that its own motion goes on until then.
static void steer(App *app, const Held *held, double seconds) {
    Steering steering = {axis(held, ACTION_WALK_FORWARD, ACTION_WALK_BACK, held->sticks.forward),
                         axis(held, ACTION_WALK_LEFT, ACTION_WALK_RIGHT, -held->sticks.right), seconds};
    bool active = steering.forward != 0 || steering.turn != 0;
    if (app->paused || !(active || app->steering)) return;
    refiner_interrupt(&app->refiner);
    scene_steer(app->model->scene, steering);
    app->steering = active;
}

static void fly(App *app, const Held *held, Sticks sticks, double seconds) {
    double forward = axis(held, ACTION_FORWARD, ACTION_BACK, sticks.forward);
    double right = axis(held, ACTION_RIGHT, ACTION_LEFT, sticks.right);
    double rise = axis(held, ACTION_UP, ACTION_DOWN, sticks.rise);
    if (forward == 0 && right == 0 && rise == 0) return;
    double own_speed = app->model->scene->fly_speed;
    double distance =
        seconds * app->speed * (own_speed > 0 ? own_speed : flight_per_second * model_size(app->model));
    double level = distance / fmax(hypot(forward, right), 1); // a diagonal is no faster
    navigate_fly(&app->shot.frame.camera, vertical(app), forward * level, right * level, rise * distance);
}

void controls_hold(App *app, const Held *held, double seconds) {
    FrameDef *frame = &app->shot.frame;
    Sticks sticks = held->sticks;
    if (model_is_driven(app->model)) {
        steer(app, held, seconds);
        sticks.forward = sticks.right = 0;
    }
    double hurried = seconds * (held->keys[ACTION_FASTER] ? shift_factor : 1);
    fly(app, held, sticks, hurried);

    Vec3 up = vertical(app);
    double orbit = radians(orbit_per_second) * seconds, look = radians(look_per_second) * seconds;
    navigate_orbit(&frame->camera, up, orbit * axis(held, ACTION_ORBIT_RIGHT, ACTION_ORBIT_LEFT, 0),
                   orbit * axis(held, ACTION_ORBIT_UP, ACTION_ORBIT_DOWN, 0));
    navigate_look(&frame->camera, up, look * sticks.look_right, look * sticks.look_up);
    navigate_roll(&frame->camera, up,
                  radians(roll_per_second) * seconds *
                      axis(held, ACTION_ROLL_RIGHT, ACTION_ROLL_LEFT, sticks.roll));

    double cut = section_per_second * model_size(app->model) * hurried;
    frame->section = section_moved(frame->section, app->model->prepared->bounds,
                                   cut * axis(held, ACTION_SECTION_SHALLOWER, ACTION_SECTION_DEEPER, 0));
}
