// Reads the settings, and hands them to the window or to the jobs that need none.

#include "base/memory.h"
#include "base/output.h"
#include "base/printable.h"
#include "cli/headless.h"
#include "cli/help.h"
#include "cli/usage.h"
#include "frontends/browser/browser.h"
#include "frontends/terminal/terminal.h"
#include "frontends/window/window.h"
#include "settings/arguments.h"
#include "settings/config.h"
#include "viewer/viewer.h"

#include <string.h>
// The command line, and the memory that settings made from it point to.
typedef struct {
    const char *const *arguments;
    size_t count;
    const char **files;
    Config config;
} Invocation;

static Status fail(Status status, const Error *error) {
    printable_report("", error->message);
    return status;
}

static bool apply_arguments(const Invocation *invocation, Settings *settings, Error *error) {
    return arguments_apply(settings, invocation->arguments, invocation->count, invocation->files, error);
}

static bool apply_config(Invocation *invocation, Settings *settings, Error *error) {
    char path[4096];
    return !config_find(path, sizeof path) || config_apply(&invocation->config, path, settings, error);
}

static bool write_about(FILE *file, const void *context) {
    const Settings *typed = context;
    if (typed->help)
        help_print(file);
    else if (typed->version)
        fputs("swoop " SWOOP_VERSION "\n", file);
    else
        help_print_readers(file);
    return !ferror(file);
}

// Without a display, someone at a terminal gets the viewer there. A script gets the window's complaint.
// Linux's own console can show a window by itself.
static const Frontend *choose_frontend(const Settings *settings) {
    const char *display = getenv("DISPLAY"), *term = getenv("TERM");
    bool may_have_display = (display && *display) || getenv("WAYLAND_DISPLAY") || getenv("SDL_VIDEODRIVER");
    bool is_at_terminal = output_is_terminal(stdin) && output_is_terminal(stdout) && term &&
                          strcmp(term, "dumb") != 0 && strcmp(term, "linux") != 0;
    if (settings->given[OPTION_SERVE]) return &browser_frontend;
    return settings->given[OPTION_TERMINAL] || (is_at_terminal && !may_have_display) ? &terminal_frontend
                                                                                     : &window_frontend;
}

static Status run(Invocation *invocation) {
    Error error;
    Settings typed = settings_default();
    if (!apply_arguments(invocation, &typed, &error)) return fail(STATUS_USAGE, &error);
    if (typed.help || typed.version || typed.list_readers)
        return output_write("-", write_about, &typed, &error) ? STATUS_DONE : fail(STATUS_FAILED, &error);

    // The command line is applied again, over the config file.
    Settings settings = settings_default();
    if ((!typed.no_config && !apply_config(invocation, &settings, &error)) ||
        !apply_arguments(invocation, &settings, &error) || !usage_check(&settings, &typed, &error))
        return fail(STATUS_USAGE, &error);
    const PathList *warnings = &invocation->config.warnings;
    for (size_t i = 0; i < warnings->count && !settings.quiet; i++)
        printable_report("warning: ", warnings->paths[i]);

    return usage_wants_window(&settings) ? (Status)viewer_run(&settings, choose_frontend(&settings))
                                         : headless_run(&settings);
}

int main(int argc, char **argv) {
    Invocation invocation = {.arguments = (const char *const *)argv + 1,
                             .count = argc > 1 ? (size_t)argc - 1 : 0,
                             .files = memory_array((size_t)argc, sizeof *invocation.files)};
    if (!invocation.files) {
        printable_report("", "out of memory");
        return STATUS_FAILED;
    }
    Status status = run(&invocation);
    config_release(&invocation.config);
    free(invocation.files);
    return (int)status;
}
