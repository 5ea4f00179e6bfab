// Runs the viewer's app without a window, on a clock that only frames advance.
#pragma once

#include "support/boxes.h"
#include "support/files.h"
#include "support/geometry.h"
#include "viewer/commands.h"
#include "viewer/tools/marks.h"

#define DRIVER_FRAME_SECONDS (1.0 / 60)

typedef struct {
    App *app;
    Held held;
    Picture screen; // change its size with driver_resize()
    bool hurried;   // frames wait for no other thread; otherwise for every answer and new picture
    int paints, new_views;
    RequestFlags copied; // the last
} Driver;

// For a small window on these files, seen from (0, 0, 20) with +y up, or on the wave if there are none.
Settings driver_settings(const char *const *files, size_t count);
// Both return once the first model has loaded or failed to.
Driver driver_open(const Settings *settings);
Driver driver_open_box(int sides);
void driver_close(Driver *driver);

void driver_resize(Driver *driver, int width, int height);
void driver_frame(Driver *driver, double seconds);
// Runs frames until the app has nothing more to do but animate.
void driver_settle(Driver *driver);
// The same, after so many frames.
void driver_run(Driver *driver, int frames);

// Each of these is followed by one frame.
void driver_send(Driver *driver, Event event);
void driver_press(Driver *driver, Action action);
void driver_press_over(Driver *driver, Action action, Vec3 point);
void driver_hold(Driver *driver, Action action, double seconds);
void driver_drag(Driver *driver, Button button, bool shift, double dx, double dy); // from the middle

// Where a point of the scene is on the screen.
Vec3 driver_place(const Driver *driver, Vec3 point);
Pixel driver_pixel(const Driver *driver, Vec3 point);
// The value of the first row of this name, or "".
const char *panel_value(const Panel *panel, const char *name);

#define assert_vec3_near(actual, expected, tolerance) \
    assert_near(vec3_distance(actual, expected), 0, tolerance)
