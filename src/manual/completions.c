#include "manual/manual.h"

#include "settings/options.h"

#include <string.h>

static bool has_words(const Option *option) { return option->choices || option->type == VALUE_AXIS; }

// The values to offer, separated by spaces.
static void write_words(FILE *file, const Option *option) {
    if (option->type == VALUE_AXIS) fputs("+X -X +Y -Y +Z -Z", file);
    for (int i = 0; i < option->choice_count; i++) fprintf(file, "%s%s", i ? " " : "", option->choices[i]);
}

// The first clause of the help, for the inside of single quotes. All three shells take '\'' for a quote.
static void write_summary(FILE *file, const Option *option) {
    size_t length = strcspn(option->help, ";:([");
    if (option->help[length - 1] == ' ') length--;
    for (size_t i = 0; i < length; i++)
        option->help[i] == '\'' ? fputs("'\\''", file) : fputc(option->help[i], file);
}

void manual_write_bash_completion(FILE *file) {
    // Bash makes three words of --flag=value. An empty reply falls back on file names.
    fputs("_swoop() {\n"
          "    local word=${COMP_WORDS[COMP_CWORD]} flag=${COMP_WORDS[COMP_CWORD - 1]} words=\n"
          "    [[ $word == = ]] && word=\n"
          "    [[ $flag == = ]] && flag=${COMP_WORDS[COMP_CWORD - 2]}\n"
          "    case $flag in\n",
          file);
    for (const Option *option = options; option < options + OPTION_COUNT; option++) {
        if (option->type == VALUE_SWITCH || option->type == VALUE_PATH) continue;
        fprintf(file, "    --%s) compopt +o default 2>/dev/null; words='", option->name);
        write_words(file, option);
        fputs("' ;;\n", file);
    }
    fputs("    *) [[ $word == -* ]] && words='", file);
    for (OptionId id = 0; id < OPTION_COUNT; id++) fprintf(file, "%s--%s", id ? " " : "", options[id].name);
    fputs("' ;;\n"
          "    esac\n"
          "    mapfile -t COMPREPLY < <(compgen -W \"$words\" -- \"$word\")\n"
          "}\n"
          "complete -o default -F _swoop swoop\n",
          file);
}

static void write_zsh_spec(FILE *file, const Option *option, const char *dashes, const char *name) {
    fprintf(file, "  '%s%s%s[", dashes, name, option->placeholder && name == option->name ? "=" : "");
    write_summary(file, option);
    fputc(']', file);
    if (option->placeholder) fprintf(file, ":%s:", option->placeholder);
    if (option->type == VALUE_PATH) fputs("_files", file);
    if (has_words(option)) {
        fputc('(', file);
        write_words(file, option);
        fputc(')', file);
    }
    fputs("' \\\n", file);
}

void manual_write_zsh_completion(FILE *file) {
    fputs("#compdef swoop\n\n_arguments -s -S \\\n", file);
    for (const Option *option = options; option < options + OPTION_COUNT; option++) {
        write_zsh_spec(file, option, "--", option->name);
        if (option->letter) write_zsh_spec(file, option, "-", (char[]){option->letter, '\0'});
    }
    fputs("  '*:file:_files'\n", file);
}

void manual_write_fish_completion(FILE *file) {
    for (const Option *option = options; option < options + OPTION_COUNT; option++) {
        fprintf(file, "complete -c swoop -l %s", option->name);
        if (option->letter) fprintf(file, " -s %c", option->letter);
        if (option->placeholder) fputs(option->type == VALUE_PATH ? " -r" : " -x", file);
        if (has_words(option)) {
            fputs(" -a '", file);
            write_words(file, option);
            fputc('\'', file);
        }
        fputs(" -d '", file);
        write_summary(file, option);
        fputs("'\n", file);
    }
}
