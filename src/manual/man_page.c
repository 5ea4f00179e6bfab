#include "manual/manual.h"

#include "cli/help.h"

static const char opening[] =
    ".TH SWOOP 1 \"\" \"swoop " SWOOP_VERSION "\" \"User Commands\"\n"
    ".SH NAME\n"
    "swoop \\- a 3D viewer that needs no GPU\n"
    ".SH SYNOPSIS\n"
    ".B swoop\n"
    ".RI [ OPTION ...]\n"
    ".RI [ FILE ...]\n"
    ".SH DESCRIPTION\n"
    "Shows models, point clouds, terrain and scene files together in a window, where H lists the keys.\n"
    "A folder is browsed, \\- is standard input, and with no file it shows a built-in scene.\n"
    "Every pixel is drawn on the CPU, so pictures can be written with no window or display.\n"
    ".SH OPTIONS\n"
    "A value follows a space or an equals sign, and =false turns a switch off.\n";

static const char closing[] =
    ".SH FILES\n"
    ".TP\n"
    ".I $XDG_CONFIG_HOME/swoop/config.json\n"
    "Defaults, as a JSON object whose keys are the long flags' names.\n"
    "The folder is ~/.config unless that variable is set, and the command line wins.\n"
    ".SH EXIT STATUS\n"
    ".TP\n0\nDone, perhaps with warnings.\n"
    ".TP\n1\nA file could not be read or written, or there is no display.\n"
    ".TP\n2\nThe command line or the config file is wrong.\n"
    ".TP\n3\nThe picture differs from the reference.\n"
    ".SH EXAMPLES\n"
    ".nf\n"
    "swoop part.stl \\-\\-watch\n"
    "swoop part.stl \\-\\-view top \\-\\-output part.png\n"
    "swoop models \\-\\-output \\(aq{model}.png\\(aq \\-\\-resolution 512,512\n"
    ".fi\n";

// A bare "-" would be typeset as a hyphen, which cannot be pasted into a shell.
static void write_text(FILE *file, const char *before, const char *text, const char *after) {
    fputs(before, file);
    for (; *text; text++) *text == '-' ? fputs("\\-", file) : fputc(*text, file);
    fputs(after, file);
}

static void write_option(FILE *file, const Option *option) {
    if (option->heading) fprintf(file, ".SS %s\n", option->heading);
    fputs(".TP\n", file);
    if (option->letter) fprintf(file, "\\fB\\-%c\\fR, ", option->letter);
    write_text(file, "\\fB\\-\\-", option->name, "\\fR");
    if (option->placeholder) write_text(file, " \\fI", option->placeholder, "\\fR");
    write_text(file, "\n", help_describe(option).text, ".\n");
}

void manual_write_man_page(FILE *file) {
    fputs(opening, file);
    for (OptionId id = 0; id < OPTION_COUNT; id++) write_option(file, &options[id]);
    fputs(".SH FORMATS\n", file);
    const FormatInfo *format;
    for (size_t i = 0; (format = load_format(i)); i++) {
        write_text(file, ".TP\n.B ", format->name, "\n");
        write_text(file, "", format->description, ": ");
        write_text(file, "", format->extensions, "\n");
    }
    fputs(closing, file);
}
