#include "support/desktop.h"

#include "base/clock.h"
#include "base/thread.h"
#include "images/picture_file.h"

#include <arpa/inet.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

// Only against hangs. On a busy machine a sanitizer makes frames very slow.
static const double patience_seconds = SWOOP_SANITIZED ? 400 : 90;
enum { MAX_WORDS = 512, NOT_FOUND = 127 };

static struct {
    pid_t server, manager, swoop;
    const Pixel *screen;
    char window[32];
    FILE *printed; // swoop's stdout
} desktop;

static const char *read_text(const char *path) {
    static char text[1 << 16];
    FILE *file = fopen(path, "r");
    text[file ? fread(text, 1, sizeof text - 1, file) : 0] = '\0';
    if (file) fclose(file);
    return text;
}

// Output goes to the files NAME.out and NAME.err, so that nothing ever waits on a full pipe.
static pid_t spawn(const char *const *words, const char *name) {
    int files[2];
    for (int i = 0; i < 2; i++) {
        char path[64];
        snprintf(path, sizeof path, "%s.%s", name, i ? "err" : "out");
        unlink(path);
        files[i] = open(path, O_WRONLY | O_CREAT | O_CLOEXEC, 0600);
    }
    pid_t child = fork();
    if (child == 0) {
        prctl(PR_SET_PDEATHSIG, SIGTERM);
        dup2(files[0], STDOUT_FILENO);
        dup2(files[1], STDERR_FILENO);
        execvp(words[0], (char *const *)words);
        _exit(NOT_FOUND);
    }
    close(files[0]);
    close(files[1]);
    assert_true(child > 0);
    return child;
}

static void end_process(pid_t *process, int signal) {
    if (*process > 0 && kill(*process, signal) == 0) waitpid(*process, NULL, 0);
    *process = 0;
}

// Leaves it to be waited for.
static bool has_ended(pid_t process) {
    siginfo_t info = {0};
    return waitid(P_PID, (id_t)process, &info, WEXITED | WNOHANG | WNOWAIT) != 0 || info.si_pid != 0;
}

double desktop_now(void) { return clock_seconds(); }

void desktop_pause(double began, const char *condition, const char *file, int line) {
    thread_sleep(0.01);
    if (clock_seconds() - began < patience_seconds) return;
    print_error("never true: %s\nswoop reported: %s\n", condition, read_text("swoop.err"));
    _fail(file, line);
}

// Xvfb keeps its screen in an XWD file: a header of big-endian words, a colour map, then the pixels.
static void map_screen(void) {
    enum { HEADER_SIZE = 0, COLOUR_COUNT = 19, BYTES_PER_COLOUR = 12 };
    int file = open("Xvfb_screen0", O_RDONLY | O_CLOEXEC);
    const uint32_t *header = mmap(NULL, (size_t)lseek(file, 0, SEEK_END), PROT_READ, MAP_SHARED, file, 0);
    assert_ptr_not_equal(header, MAP_FAILED);
    desktop.screen = header + (ntohl(header[HEADER_SIZE]) + BYTES_PER_COLOUR * ntohl(header[COLOUR_COUNT])) /
                                  sizeof *header;
    close(file);
}

int desktop_start(void **state) {
    (void)state;
    assert_int_equal(chdir(scratch_path("")), 0);
    char screen[32];
    snprintf(screen, sizeof screen, "%dx%dx24", DESKTOP_WIDTH, DESKTOP_HEIGHT);
    desktop.server = spawn(WORDS("Xvfb", "-displayfd", "1", "-screen", "0", screen, "-fbdir", ".", "-dpi",
                                 "96", "-nocursor", "-noreset", "-nolisten", "tcp"),
                           "server");
    WAIT_UNTIL(strchr(read_text("server.out"), '\n') || has_ended(desktop.server));
    if (has_ended(desktop.server)) fail_msg("Xvfb did not start: %s", read_text("server.err"));
    char display[32];
    snprintf(display, sizeof display, ":%ld", strtol(read_text("server.out"), NULL, 10));
    setenv("DISPLAY", display, 1);
    // Keep the programs away from the desktop and the settings of whoever runs the tests.
    setenv("XDG_CONFIG_HOME", scratch_path(""), 1);
    setenv("XDG_CACHE_HOME", scratch_path(""), 1);
    setenv("XDG_RUNTIME_DIR", scratch_path(""), 1);
    setenv("DBUS_SESSION_BUS_ADDRESS", "disabled:", 1);
    unsetenv("WAYLAND_DISPLAY");
    unsetenv("SESSION_MANAGER");
    unsetenv("SDL_VIDEODRIVER");
    unsetenv("SDL_RENDER_DRIVER");
    map_screen();
    return 0;
}

int desktop_stop(void **state) {
    (void)state;
    end_process(&desktop.server, SIGTERM);
    return 0;
}

int desktop_clear(void **state) {
    (void)state;
    end_process(&desktop.swoop, SIGKILL);
    end_process(&desktop.manager, SIGTERM);
    if (desktop.printed) fclose(desktop.printed);
    desktop.printed = NULL;
    return 0;
}

const char *desktop_run(const char *const *words) {
    int status;
    waitpid(spawn(words, "tool"), &status, 0);
    if (WIFEXITED(status) && WEXITSTATUS(status) == NOT_FOUND) fail_msg("%s is not installed", words[0]);
    return status == 0 ? read_text("tool.out") : NULL;
}

void desktop_start_window_manager(void) {
    char command[4200];
    snprintf(command, sizeof command, "touch '%s'", scratch_path("managed"));
    unlink("managed");
    desktop.manager = spawn(WORDS("openbox", "--sm-disable", "--startup", command), "manager");
    WAIT_UNTIL(access("managed", F_OK) == 0 || has_ended(desktop.manager));
    if (has_ended(desktop.manager)) skip();
}

Pixel desktop_pixel(int x, int y) { return desktop.screen[y * DESKTOP_WIDTH + x] | 0xff000000; }

int desktop_count(Pixel colour) {
    int count = 0;
    for (int y = 0; y < DESKTOP_HEIGHT; y++)
        for (int x = 0; x < DESKTOP_WIDTH; x++) count += desktop_pixel(x, y) == colour;
    return count;
}

bool desktop_shows(const char *path) {
    enum { TOP = 100, BOTTOM = 60 };
    Error error;
    Pixel *pixels = picture_file_read_png(path, DESKTOP_WIDTH, DESKTOP_HEIGHT, &error);
    assert_non_null(pixels);
    bool same = true;
    for (int y = TOP; y < DESKTOP_HEIGHT - BOTTOM; y++)
        for (int x = 0; x < DESKTOP_WIDTH; x++) same &= desktop_pixel(x, y) == pixels[y * DESKTOP_WIDTH + x];
    free(pixels);
    return same;
}

static void add_words(const char **words, const char *const *more) {
    size_t count = 0;
    while (words[count]) count++;
    for (; more && *more && count < MAX_WORDS - 1; more++) words[count++] = *more;
}

static const char *program_path(void) {
    static char path[4096];
    const char *folder = getenv("SWOOP_UNDER_TEST");
    snprintf(path, sizeof path, "%s/swoop", folder ? folder : SWOOP_BINARY_DIR);
    return path;
}

void swoop_start(const char *const *arguments) {
    char resolution[48];
    snprintf(resolution, sizeof resolution, "--resolution=%d,%d", DESKTOP_WIDTH, DESKTOP_HEIGHT);
    const char *words[MAX_WORDS] = {program_path(), resolution, "--threads=2"};
    add_words(words, arguments);
    desktop.swoop = spawn(words, "swoop");
    if (desktop.printed) fclose(desktop.printed);
    desktop.printed = fopen("swoop.out", "re");
}

static void check_alive(void) {
    if (has_ended(desktop.swoop)) fail_msg("swoop has ended: %s", read_text("swoop.err"));
}

bool swoop_has_title(const char *title) {
    check_alive();
    char pattern[128];
    snprintf(pattern, sizeof pattern, "^%s$", title);
    const char *id = XDOTOOL("search", "--onlyvisible", "--name", pattern);
    if (id) snprintf(desktop.window, sizeof desktop.window, "%ld", strtol(id, NULL, 10));
    return id;
}

void swoop_open(const char *title, const char *const *arguments) {
    XDOTOOL("mousemove", "240", "180");
    swoop_start(arguments);
    WAIT_UNTIL(swoop_has_title(title));
    XDOTOOL("windowfocus", "--sync", desktop.window);
}

void swoop_open_box(int sides, const char *const *more) {
    const char *words[MAX_WORDS] = {scratch_box("box.obj", TEST_BOX, sides), "--camera-position=0,0,20",
                                    "--camera-focal-point=0,0,0", "--camera-view-up=0,1,0"};
    add_words(words, more);
    swoop_open("swoop - box.obj", words);
}

const char *swoop_window(void) { return desktop.window; }
int swoop_process(void) { return desktop.swoop; }

bool swoop_has_size(int width, int height) {
    char size[48];
    snprintf(size, sizeof size, "Geometry: %dx%d\n", width, height);
    const char *geometry = XDOTOOL("getwindowgeometry", desktop.window);
    return geometry && strstr(geometry, size);
}

bool swoop_has_reported(const char *text) { return strstr(read_text("swoop.err"), text); }

int swoop_wait(void) {
    int status;
    WAIT_UNTIL(has_ended(desktop.swoop));
    waitpid(desktop.swoop, &status, 0);
    desktop.swoop = 0;
    return WIFEXITED(status) ? WEXITSTATUS(status) : -1;
}

void swoop_quit(void) {
    // On a busy machine the second press may come too late.
    WAIT_UNTIL(has_ended(desktop.swoop)) XDOTOOL("key", "q", "q");
    int status = swoop_wait();
    if (status != 0) fail_msg("swoop ended with status %d: %s", status, read_text("swoop.err"));
}

static bool read_more(char *line, size_t size) {
    check_alive();
    clearerr(desktop.printed);
    size_t length = strlen(line);
    return fgets(line + length, (int)(size - length), desktop.printed) && strchr(line, '\n');
}

const char *swoop_flags(void) {
    static char line[8192];
    line[0] = '\0';
    XDOTOOL("key", "c");
    WAIT_UNTIL(read_more(line, sizeof line));
    line[strlen(line) - 1] = '\0';
    return line;
}

static char *flag_value(const char *flags, const char *name) {
    char *flag = strstr(flags, name);
    if (!flag) fail_msg("no %s in: %s", name, flags);
    return flag + strlen(name) + 1;
}

double flag_number(const char *flags, const char *name) { return strtod(flag_value(flags, name), NULL); }

static Vec3 flag_vector(const char *flags, const char *name) {
    char *at = flag_value(flags, name);
    double x = strtod(at, &at), y = strtod(at + 1, &at);
    return (Vec3){x, y, strtod(at + 1, NULL)};
}

Camera swoop_camera(void) {
    const char *flags = swoop_flags();
    return (Camera){flag_vector(flags, "--camera-position"), flag_vector(flags, "--camera-focal-point"),
                    flag_vector(flags, "--camera-view-up"), flag_number(flags, "--camera-view-angle")};
}

const char *swoop_draw_printed_view(const char *model) {
    char command[9000];
    snprintf(command, sizeof command, "\"$0\" %s %s --output=printed.png", model, swoop_flags());
    assert_non_null(desktop_run(WORDS("sh", "-c", command, program_path())));
    return "printed.png";
}
