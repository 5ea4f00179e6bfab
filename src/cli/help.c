#include "cli/help.h"

#include "settings/value.h"

#include <string.h>

enum { HELP_COLUMN = 30, HELP_WIDTH = 80 };

static const char introduction[] =
    "A 3D viewer that needs no GPU.\n"
    "\n"
    "Usage:\n"
    "  swoop                       Fly over the wave landscape\n"
    "  swoop --scene NAME          Show another built-in scene\n"
    "  swoop FILE...               Show models, point clouds, terrain or scene files\n"
    "  swoop FOLDER                Browse the models in a folder\n"
    "  swoop FILE --output a.png   Write a picture, with no window or display\n";

static const char conclusion[] =
    "\nIn the window, H lists the keys. A flag's value follows a space or '=', and\n"
    "--grid=false turns a switch off. Defaults go in ~/.config/swoop/config.json.\n"
    "Exit status: 0 done, 1 a file could not be read or written, 2 wrong usage,\n"
    "3 the picture is not the reference.\n";

HelpText help_describe(const Option *option) {
    HelpText help;
    if (option->choices)
        snprintf(help.text, sizeof help.text, "%s. One of %s", option->help, value_list_choices(option).text);
    else
        snprintf(help.text, sizeof help.text, "%s", option->help);
    return help;
}

// Fills the right-hand column with words. `column` is where the line has come to.
static void print_wrapped(FILE *file, int column, const char *text) {
    while (*text) {
        int length = (int)strcspn(text, " ");
        if (column + 1 + length > HELP_WIDTH) {
            fputc('\n', file);
            column = 0;
        }
        column += fprintf(file, "%*s%.*s", int_max(HELP_COLUMN - column, 1), "", length, text);
        text += length + (text[length] == ' ');
    }
    fputc('\n', file);
}

void help_print(FILE *file) {
    fputs(introduction, file);
    for (const Option *option = options; option < options + OPTION_COUNT; option++) {
        if (option->heading) fprintf(file, "\n%s:\n", option->heading);
        int column = fprintf(file, "  ");
        if (option->letter) column += fprintf(file, "-%c, ", option->letter);
        column += fprintf(file, "--%s", option->name);
        if (option->placeholder) column += fprintf(file, " %s", option->placeholder);
        print_wrapped(file, column, help_describe(option).text);
    }
    fputs(conclusion, file);
}

void help_print_readers(FILE *file) {
    const FormatInfo *format;
    for (size_t i = 0; (format = load_format(i)); i++)
        fprintf(file, "%-10s %s: %s\n", format->name, format->description, format->extensions);
}
