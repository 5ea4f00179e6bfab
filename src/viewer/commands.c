#include "viewer/app.h"

#include "base/memory.h"
#include "base/stamp.h"
#include "images/picture_file.h"
#include "viewer/tools/section.h"

#include <stdio.h>

static const double quit_seconds = 3;

static void ask_to_quit(App *app) {
    app->quit = app->now < app->quit_asked_until;
    app_say(app, "Press %s again to quit", keys_name(app->layout, ACTION_QUIT).text);
    app->quit_asked_until = app->message_until = app->now + quit_seconds;
}

// One step back at a time.
static void escape(App *app) {
    if (app->captured) {
        app->captured = false;
    } else if (app->show_help) {
        app->show_help = false;
    } else if (app->model && loader_is_busy(&app->loader)) {
        loader_cancel(&app->loader);
    } else if (*app->problem.message && app->model) {
        app->problem.message[0] = '\0';
    } else {
        app->ruler.count = 0;
    }
}

static void show_named_view(App *app, NamedView view) {
    app->shot.frame.camera = frame_request_named_view(&app->shot, view, app->model->prepared, app->pool);
    app_say(app, "View: %s", view_names[view]);
}

static void change_look(App *app, Action action) {
    Look *look = &app->shot.frame.look;
    if (action == ACTION_NEXT_ENGINE) {
        look_choose_engine(look, (look->engine + 1) % ENGINE_COUNT);
        app_say(app, "Engine: %s", engine_names[look->engine]);
    } else if (action == ACTION_NEXT_PROJECTION) {
        look_choose_projection(look, (look->projection + 1) % PROJECTION_COUNT);
        app_say(app, "Projection: %s", projection_names[look->projection]);
    } else if (action == ACTION_NEXT_STYLE) {
        look->style = (look->style + 1) % STYLE_COUNT;
        app_say(app, "Style: %s", style_names[look->style]);
    } else {
        look->shading = (look->shading + 1) % SHADING_COUNT;
        app_say(app, "Shading: %s", shading_names[look->shading]);
    }
}

static void step_clip(App *app, int direction) {
    size_t count = scene_clip_count(app->model->scene);
    if (count == 0) {
        app_say(app, "This model has no animation");
        return;
    }
    app->shot.clip = (app->shot.clip + count + direction) % count;
    app->shot.seconds = 0;
    app_say(app, "Clip %zu of %zu  %s", app->shot.clip + 1, count,
            model_clip(app->model, app->shot.clip)->name);
}

// Lines and lone points are too thin to hit exactly, so a miss tries a few pixels to each side.
static bool pick_near(App *app, const Event *event, Pick *pick) {
    enum { REACH = 4 };
    double x = app->captured ? app->shot.width / 2.0 : event->x,
           y = app->captured ? app->shot.height / 2.0 : event->y;
    bool hit = app_pick(app, x, y, pick);
    for (int step = 1; !hit && step <= REACH; step++)
        hit = app_pick(app, x + step, y, pick) || app_pick(app, x - step, y, pick) ||
              app_pick(app, x, y + step, pick) || app_pick(app, x, y - step, pick);
    return hit;
}

static void mark(App *app, const Event *event) {
    Ruler *ruler = &app->ruler;
    Pick pick;
    if (!pick_near(app, event, &pick)) {
        app_say(app, "Point at a surface to mark it");
        return;
    }
    ruler->count %= 2;
    ruler->points[ruler->count++] = pick.position;
    if (ruler->count == 1)
        app_say(app, "Press %s over a second point", keys_name(app->layout, ACTION_MARK).text);
    else
        app->message_until = 0;
}

static void change_section(App *app, Action action) {
    FrameDef *frame = &app->shot.frame;
    Bounds bounds = app->model->prepared->bounds;
    if (!section_is_on(frame->section)) {
        frame->section = section_facing(bounds, &frame->camera);
        app_say(app, "%s or Shift+right drag move the plane   %s turns it",
                keys_group_name(app->layout, ACTION_SECTION_DEEPER).text,
                keys_name(app->layout, ACTION_SECTION_AXIS).text);
    } else if (action == ACTION_SECTION_AXIS) {
        frame->section =
            section_across(bounds, &frame->camera, (vec3_nearest_axis(frame->section.normal) + 1) % 3);
    } else {
        frame->section = (Section){0};
    }
}

static void hide_part(App *app, const Event *event) {
    Scene *scene = app->model->scene;
    Pick pick;
    if (!pick_near(app, event, &pick)) {
        app_say(app, "Point at a part first");
        return;
    }
    uint32_t chosen = scene->instances[pick.instance].part;
    bool isolate = event->action == ACTION_ISOLATE;
    for (size_t i = 0; i < scene->part_count; i++) scene->parts[i].hidden |= (i == chosen) != isolate;
    scene->revision++;
    const char *name = scene->parts[chosen].name;
    app_say(app, "%s %s   %s shows all parts", isolate ? "Isolated" : "Hid", *name ? name : "a part",
            keys_name(app->layout, ACTION_SHOW_ALL).text);
}

static void show_all_parts(App *app) {
    Scene *scene = app->model->scene;
    for (size_t i = 0; i < scene->part_count; i++) scene->parts[i].hidden = false;
    scene->revision++;
}

static void print_view(App *app) {
    FrameRequest shot = app_best_shot(app);
    app->printed = frame_request_to_flags(&shot, &app->model->settings, app->model->scene);
    app_say(app, model_hidden_parts(app->model) ? "Printed and copied the view, but no flag hides parts"
                                                : "Printed and copied the view");
}

void commands_save_screenshot(App *app) {
    char path[sizeof(ModelName) + 32];
    int number = 1;
    do snprintf(path, sizeof path, "swoop-%s-%03d.png", model_paths_stem(&app->model->paths).text, number++);
    while (stamp_of(path).exists);

    Error error;
    Picture picture = {.width = app->shot.width, .height = app->shot.height};
    picture.pixels = memory_array((size_t)picture.width * picture.height, sizeof(Pixel));
    bool saved = picture.pixels || error_out_of_memory(&error);
    if (saved) {
        refiner_show(&app->refiner, &picture);
        marks_draw_guides(app, &picture);
        PngDef png = {picture.pixels, picture.width, picture.height, .pool = app->pool};
        saved = picture_file_write_png(path, &png, &error);
    }
    free(picture.pixels);
    if (saved)
        app_say(app, "Saved %s", path);
    else
        app_complain(app, &error);
}

static void run_on_model(App *app, const Event *event) {
    FrameRequest *shot = &app->shot;
    switch (event->action) {
    case ACTION_CAPTURE:
        app->captured = true;
        break;
    case ACTION_RESET_VIEW:
        shot->frame.camera = app->model->first_shot.frame.camera;
        app->speed = 1;
        break;
    case ACTION_VIEW_FRONT:
        show_named_view(app, VIEW_FRONT);
        break;
    case ACTION_VIEW_RIGHT:
        show_named_view(app, VIEW_RIGHT);
        break;
    case ACTION_VIEW_TOP:
        show_named_view(app, VIEW_TOP);
        break;
    case ACTION_VIEW_OPPOSITE:
        shot->frame.camera = camera_turned(&shot->frame.camera, PI);
        break;
    case ACTION_NEXT_ENGINE:
    case ACTION_NEXT_STYLE:
    case ACTION_NEXT_SHADING:
    case ACTION_NEXT_PROJECTION:
        change_look(app, event->action);
        break;
    case ACTION_EFFECTS:
        app->effects = !app->effects;
        app_say(app, "Ambient occlusion and shadows: %s", app->effects ? "when still" : "off");
        break;
    case ACTION_PAUSE:
        app->paused = !app->paused;
        break;
    case ACTION_PREVIOUS_CLIP:
        step_clip(app, -1);
        break;
    case ACTION_NEXT_CLIP:
        step_clip(app, 1);
        break;
    case ACTION_GUIDES:
        shot->grid = shot->axis = !(shot->grid && shot->axis);
        break;
    case ACTION_MARK:
        mark(app, event);
        break;
    case ACTION_SECTION:
    case ACTION_SECTION_AXIS:
        change_section(app, event->action);
        break;
    case ACTION_DEFECTS:
        app->show_defects = !app->show_defects;
        app->paused |= app->show_defects; // the edges are found for one pose
        break;
    case ACTION_HIDE:
    case ACTION_ISOLATE:
        hide_part(app, event);
        break;
    case ACTION_SHOW_ALL:
        show_all_parts(app);
        break;
    case ACTION_PRINT_VIEW:
        print_view(app);
        break;
    case ACTION_SCREENSHOT:
        app->screenshot_due = true;
        break;
    default:
        break;
    }
}

void commands_run(App *app, const Event *event) {
    Action action = event->action;
    if (action != ACTION_QUIT) app->quit_asked_until = 0;
    // Many commands use the prepared scene or the pool. One that changes nothing only delays the better
    // picture.
    refiner_interrupt(&app->refiner);
    app->repaint = true;
    if (action >= ACTION_SCENE_1 && action <= ACTION_SCENE_5) {
        opening_request(app, &(ModelPaths){.scene = (BuiltinScene)(action - ACTION_SCENE_1)});
        return;
    }
    switch (action) {
    case ACTION_RELEASE:
        escape(app);
        break;
    case ACTION_PREVIOUS_FILE:
        opening_browse(app, -1);
        break;
    case ACTION_NEXT_FILE:
        opening_browse(app, 1);
        break;
    case ACTION_RELOAD:
        opening_reload(app);
        break;
    case ACTION_HELP:
        app->show_help = !app->show_help;
        break;
    case ACTION_STATISTICS:
        app->show_statistics = !app->show_statistics;
        break;
    case ACTION_FULL_SCREEN:
        app->toggle_full_screen = !app->toggle_full_screen;
        break;
    case ACTION_QUIT:
        ask_to_quit(app);
        break;
    default:
        if (app->model) run_on_model(app, event);
    }
}
