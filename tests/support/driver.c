#include "support/driver.h"

#include "base/clock.h"
#include "base/memory.h"

#include <stdio.h>
#include <string.h>

// Only a hang takes this long, however busy the machine is.
static const double timeout_seconds = 120;

Settings driver_settings(const char *const *files, size_t count) {
    Settings settings = settings_default();
    settings.files = files;
    settings.file_count = count;
    settings.resolution[0] = 320;
    settings.resolution[1] = 240;
    settings.threads = 2;
    settings.quiet = true;
    settings.camera = (Camera){.position = {0, 0, 20}, .view_up = {0, 1, 0}, .view_angle = 30};
    for (int option = OPTION_CAMERA_POSITION; option <= OPTION_CAMERA_VIEW_ANGLE; option++)
        settings.given[option] = count > 0;
    return settings;
}

Driver driver_open(const Settings *settings) {
    Error error;
    Display display = {settings->resolution[0], settings->resolution[1], .text_scale = 1};
    Driver driver = {.app = app_create(settings, &display, 100, &error)};
    if (!driver.app) {
        fail_msg("%s", error.message);
        abort(); // not reached, which cmocka's header does not say
    }
    driver_resize(&driver, settings->resolution[0], settings->resolution[1]);
    driver_settle(&driver);
    return driver;
}

Driver driver_open_box(int sides) {
    static const char *path; // the settings point to it for as long as the app lives
    path = scratch_box("box.obj", TEST_BOX, sides);
    Settings settings = driver_settings(&path, 1);
    return driver_open(&settings);
}

void driver_close(Driver *driver) {
    // A busy machine may need longer to cancel a load than quitting waits for.
    for (double deadline = clock_seconds() + timeout_seconds; !app_destroy(driver->app);)
        assert_true(clock_seconds() < deadline);
    free(driver->screen.pixels);
}

void driver_resize(Driver *driver, int width, int height) {
    free(driver->screen.pixels);
    driver->screen = (Picture){width, height, .pixels = memory_zeroed((size_t)width * height, sizeof(Pixel))};
    assert_non_null(driver->screen.pixels);
}

void driver_frame(Driver *driver, double seconds) {
    App *app = driver->app;
    Display display = {driver->screen.width, driver->screen.height, .text_scale = 1};
    app_begin_frame(app, &display, app->now + seconds,
                    driver->hurried ? 0 : clock_seconds() + timeout_seconds);
    while (app_dispatch(app)) continue;
    if (app_update(app, &driver->held, seconds)) {
        app_paint(app, &driver->screen);
        driver->paints++;
    }
    driver->new_views += app->outbox.new_view;
    app_end_frame(app, app->now);
    Requests requests = app_take_requests(app);
    if (requests.copied) snprintf(driver->copied.text, sizeof driver->copied.text, "%s", requests.copied);
}

static bool is_settled(const App *app) {
    const Loader *loader = &app->opener.loader;
    if (loader_is_busy(loader) || loader->discarded || loader->disposal.started || app->screenshots.first ||
        app->inbox.waiting.count > 0 || querier_is_busy(&app->inbox.querier))
        return false;
    return !app->view.model || (!model_is_preparing(app->view.model) && refiner_is_finished(&app->refiner));
}

void driver_settle(Driver *driver) {
    double deadline = clock_seconds() + timeout_seconds;
    // Two settled frames in a row, since what one finishes may give the next something to do.
    driver_frame(driver, DRIVER_FRAME_SECONDS);
    for (int settled = 0; settled < 2; settled = is_settled(driver->app) ? settled + 1 : 0) {
        assert_true(clock_seconds() < deadline);
        // The app's clock stands while a job runs, so that it does not depend on the machine's speed.
        const App *app = driver->app;
        bool needs_time = app->view.model && !refiner_is_finished(&app->refiner) && !app->refiner.job.started;
        if (!needs_time) thread_sleep(0.0005);
        driver_frame(driver, needs_time ? 4 * DRIVER_FRAME_SECONDS : 0);
    }
}

void driver_run(Driver *driver, int frames) {
    for (int i = 0; i < frames; i++) driver_frame(driver, DRIVER_FRAME_SECONDS);
    driver_settle(driver);
}

void driver_send(Driver *driver, Event event) {
    app_receive(driver->app, &event);
    driver_frame(driver, 0);
}

void driver_press(Driver *driver, Action action) {
    driver_send(driver, (Event){EVENT_COMMAND, action, .x = 0.5, .y = 0.5});
}

void driver_press_over(Driver *driver, Action action, Vec3 point) {
    Vec3 at = driver_place(driver, point);
    driver_send(driver, (Event){EVENT_COMMAND, action, .x = at.x, .y = at.y});
}

void driver_hold(Driver *driver, Action action, double seconds) {
    driver->held.keys[action] = true;
    driver_frame(driver, seconds);
    driver->held.keys[action] = false;
}

void driver_drag(Driver *driver, Button button, bool shift, double dx, double dy) {
    double x = driver->screen.width / 2.0, y = driver->screen.height / 2.0;
    driver_send(driver, (Event){EVENT_PRESS, .button = button, .shift = shift, .x = x, .y = y});
    driver_send(driver, (Event){EVENT_MOTION, .button = button, .shift = shift, .x = x + dx, .y = y + dy,
                                .dx = dx, .dy = dy});
    driver_send(driver, (Event){EVENT_RELEASE, .button = button, .shift = shift, .x = x + dx, .y = y + dy});
}

Vec3 driver_place(const Driver *driver, Vec3 point) {
    View view = view_state_view(&driver->app->view);
    Vec3 at;
    assert_true(ruler_place(&view, point, &at));
    return at;
}

Pixel driver_pixel(const Driver *driver, Vec3 point) {
    Vec3 at = driver_place(driver, point);
    return picture_row(&driver->screen, (int)at.y)[(int)at.x];
}

const char *panel_value(const Panel *panel, const char *name) {
    for (int i = 0; i < panel->count; i++)
        if (strcmp(panel->rows[i].name, name) == 0) return panel->rows[i].value;
    return "";
}
