#include "support/program.h"

#include "base/file.h"
#include "images/picture_file.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>

static size_t read_scratch(const char *name, char *text, size_t capacity) {
    FILE *file = fopen(scratch_path(name), "rb");
    assert_non_null(file);
    size_t size = fread(text, 1, capacity - 1, file);
    text[size] = '\0';
    fclose(file);
    return size;
}

static Run run_formatted(const char *format, va_list arguments) __attribute__((format(printf, 1, 0)));

static Run run_formatted(const char *format, va_list arguments) {
    char command[1 << 14], script[1 << 15];
    vsnprintf(command, sizeof command, format, arguments);
    snprintf(
        script, sizeof script,
        "cd '%s' && unset DISPLAY WAYLAND_DISPLAY XDG_RUNTIME_DIR SDL_VIDEODRIVER && export HOME=\"$PWD\" "
        "XDG_CONFIG_HOME=\"$PWD/config\" PATH=\"${SWOOP_UNDER_TEST:-" SWOOP_BINARY_DIR "}\":\"$PATH\" && "
        "(%s) </dev/null >.out 2>.err",
        scratch_path("."), command);
    int status = system(script);
    Run run = {.status = WIFEXITED(status) ? WEXITSTATUS(status) : -1};
    run.out_size = read_scratch(".out", run.out, sizeof run.out);
    read_scratch(".err", run.err, sizeof run.err);
    return run;
}

Run run_shell(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    Run run = run_formatted(format, arguments);
    va_end(arguments);
    return run;
}

Run must_run(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    Run run = run_formatted(format, arguments);
    va_end(arguments);
    if (run.status != 0) fail_msg("%s: status %d: %s", format, run.status, run.err);
    return run;
}

void must_fail(int status, const char *message, const char *command) {
    Run run = run_shell("%s", command);
    const char *line_end = strchr(run.err, '\n');
    if (run.status != status || !strstr(run.err, message) || !line_end || line_end[1] || run.out_size)
        fail_msg("%s: expected status %d and '%s', but got status %d and '%s%s'", command, status, message,
                 run.status, run.err, run.out);
}

void test_assert_contains(const char *text, const char *part, const char *file, int line) {
    if (strstr(text, part)) return;
    print_error("'%s' is not in '%s'\n", part, text);
    _fail(file, line);
}

json_t *run_json_line(const Run *run, int line) {
    const char *text = run->out;
    for (; line > 0 && *text; text++) line -= *text == '\n';
    json_t *object = json_loadb(text, strcspn(text, "\n"), 0, NULL);
    if (!json_is_object(object)) fail_msg("not a line of JSON: '%s'", text);
    return object;
}

double json_number_at(const json_t *object, const char *key) {
    const json_t *value = json_object_get(object, key);
    if (!json_is_number(value)) fail_msg("no number under \"%s\"", key);
    return json_number_value(value);
}

bool scratch_exists(const char *name) { return file_is_regular(scratch_path(name)); }

Pixel *scratch_read_png(const char *name, int width, int height) {
    Error error;
    Pixel *pixels = picture_file_read_png(scratch_path(name), width, height, &error);
    if (!pixels) fail_msg("%s", error.message);
    return pixels;
}

void scratch_cuboid(const char *name) {
    scratch_text(name, "v 0 0 0\nv 2 0 0\nv 2 4 0\nv 0 4 0\nv 0 0 6\nv 2 0 6\nv 2 4 6\nv 0 4 6\n"
                       "f 4 3 2 1\nf 5 6 7 8\nf 1 2 6 5\nf 2 3 7 6\nf 3 4 8 7\nf 4 1 5 8\n");
}
