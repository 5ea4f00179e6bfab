#include "settings/arguments.h"

#include "base/file.h"
#include "base/folder.h"
#include "settings/value.h"

#include <stdio.h>
#include <string.h>
#include <strings.h>

typedef struct {
    const char *const *next, *const *end;
} Queue;

// A flag without its dashes and its value.
typedef struct {
    char text[64];
} FlagName;

static FlagName flag_name(const char *argument) {
    FlagName name;
    argument += strspn(argument, "-");
    snprintf(name.text, sizeof name.text, "%.*s", (int)strcspn(argument, "="), argument);
    return name;
}

static bool unknown_flag(const char *argument, Error *error) {
    int length = (int)strcspn(argument, "=");
    FlagName name = flag_name(argument);
    const char *nearest = option_suggest(name.text);
    if (nearest) return error_set(error, "unknown flag %.*s; did you mean --%s?", length, argument, nearest);

    // Such as --wireframe, which is a value.
    for (const Option *option = options; option < options + OPTION_COUNT; option++)
        for (int i = 0; i < option->choice_count; i++)
            if (strcmp(option->choices[i], name.text) == 0)
                return error_set(error, "unknown flag %.*s; did you mean --%s %s?", length, argument,
                                 option->name, name.text);
    return error_set(error, "unknown flag %.*s; --help lists them all", length, argument);
}

static bool missing_value(const Option *option, Error *error) {
    if (option->type == VALUE_CHOICE)
        return error_set(error, "--%s needs a value: %s", option->name, value_list_choices(option).text);
    return error_set(error, "--%s needs a value: %s%s", option->name, option->placeholder,
                     option->type == VALUE_COLOUR ? ", or '#rrggbb' in quotes" : "");
}

static bool is_choice(const Option *option, const Queue *queue) {
    for (int i = 0; queue->next < queue->end && i < option->choice_count; i++)
        if (strcasecmp(*queue->next, option->choices[i]) == 0) return true;
    return false;
}

// A word that could be a file or a flag is no value. Any other is one, so that a mistyped choice is reported.
static bool value_follows(const Queue *queue) {
    const char *word = queue->next < queue->end ? *queue->next : "-";
    return word[0] != '-' && !strpbrk(word, "./") && !file_is_regular(word) && !folder_exists(word);
}

// `value` is what was joined to the flag, or NULL. A separate one may start with one dash, as -Z does.
static bool apply_flag(Settings *settings, OptionId id, const char *value, Queue *queue, Error *error) {
    const Option *option = &options[id];
    if (!value && option->type == VALUE_SWITCH) value = "true";
    if (!value && option->implied && !value_follows(queue) && !is_choice(option, queue))
        value = option->implied;
    if (!value) {
        if (queue->next == queue->end || strncmp(*queue->next, "--", 2) == 0)
            return missing_value(option, error);
        value = *queue->next++;
    }
    return option_set(settings, id, value, error) || error_prefix(error, "--%s", option->name);
}

static bool apply_long_flag(Settings *settings, const char *argument, Queue *queue, Error *error) {
    OptionId id = option_named(flag_name(argument).text);
    if (id == OPTION_COUNT) return unknown_flag(argument, error);
    const char *equals = strchr(argument, '=');
    return apply_flag(settings, id, equals ? equals + 1 : NULL, queue, error);
}

// Such as -gx. Only the last letter may take a value, so that -output is not taken for -o utput.
static bool apply_letters(Settings *settings, const char *argument, Queue *queue, Error *error) {
    const char *end = argument + strcspn(argument, "=");
    if (end == argument + 1) return unknown_flag(argument, error);
    for (const char *letter = argument + 1; letter < end; letter++) {
        OptionId id = option_with_letter(*letter);
        bool last = letter + 1 == end;
        if (id == OPTION_COUNT || (!last && options[id].type != VALUE_SWITCH))
            return unknown_flag(argument, error);
        if (!apply_flag(settings, id, last && *end ? end + 1 : NULL, queue, error)) return false;
    }
    return true;
}

bool arguments_apply(Settings *settings, const char *const *arguments, size_t count, const char **files,
                     Error *error) {
    settings->files = files;
    settings->file_count = 0;
    bool only_files = false;
    for (Queue queue = {arguments, arguments + count}; queue.next < queue.end;) {
        const char *argument = *queue.next++;
        if (only_files || argument[0] != '-' || argument[1] == '\0') {
            files[settings->file_count++] = argument;
        } else if (strcmp(argument, "--") == 0) {
            only_files = true;
        } else if (!(argument[1] == '-' ? apply_long_flag : apply_letters)(settings, argument, &queue,
                                                                           error)) {
            return false;
        }
    }
    return true;
}
