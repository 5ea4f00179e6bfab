// The real program in a window on an X server of the test's own, worked by xdotool.
//
// A busy machine may delay anything, so tests wait for conditions and never for a time.
#pragma once

#include "scene/camera.h"
#include "support/boxes.h"
#include "support/files.h"
#include "support/test.h"

// The window has the same size, so that its pixels are the screen's.
enum { DESKTOP_WIDTH = 480, DESKTOP_HEIGHT = 360 };

#define WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})
#define XDOTOOL(...) desktop_run(WORDS("xdotool", __VA_ARGS__))

// Fails the test if the condition has not come true after a very long time.
#define WAIT_UNTIL(condition) \
    for (double began_ = desktop_now(); !(condition); desktop_pause(began_, #condition, __FILE__, __LINE__))
double desktop_now(void);
void desktop_pause(double began, const char *condition, const char *file, int line);

// For cmocka: around the group, and after each test. Programs run in the scratch folder.
int desktop_start(void **state);
int desktop_stop(void **state);
int desktop_clear(void **state);

// Runs a tool to its end. Returns what it printed, valid until the next call, or NULL if it failed.
const char *desktop_run(const char *const *words);
// Until the end of the test. Skips it if there is none.
void desktop_start_window_manager(void);

Pixel desktop_pixel(int x, int y);
int desktop_count(Pixel colour);
// Whether the screen shows this PNG, apart from the edges, where the overlay is.
bool desktop_shows(const char *path);

// Starts swoop with these arguments.
void swoop_start(const char *const *arguments);
// Also waits until its window has this title and the keyboard.
void swoop_open(const char *title, const char *const *arguments);
// On the test box, from (0, 0, 20), with more arguments unless NULL.
void swoop_open_box(int sides, const char *const *more);
const char *swoop_window(void); // its id, for xdotool
int swoop_process(void);
bool swoop_has_title(const char *title);
bool swoop_has_size(int width, int height);
bool swoop_has_reported(const char *text); // on stderr
int swoop_wait(void);                      // for its exit status
// Presses Q twice, and fails the test unless that ends it with status 0.
void swoop_quit(void);

// Presses C and returns the line, valid until the next call. All earlier input has been handled by then.
const char *swoop_flags(void);
Camera swoop_camera(void);
double flag_number(const char *flags, const char *name);
// Draws `model` with the flags that C prints, without the window, and returns the PNG's path.
const char *swoop_draw_printed_view(const char *model);
