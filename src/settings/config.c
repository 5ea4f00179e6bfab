#include "settings/config.h"

#include "settings/options.h"

#include <errno.h>
#include <jansson.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

bool config_find(char *path, size_t size) {
    const char *folder = getenv("XDG_CONFIG_HOME"), *home = getenv("HOME");
    // The XDG specification has a relative path ignored, as it would follow the working directory.
    if (folder && *folder == '/') return snprintf(path, size, "%s/swoop/config.json", folder) < (int)size;
    return home && *home && snprintf(path, size, "%s/.config/swoop/config.json", home) < (int)size;
}

static bool warn_of_unknown_key(Config *config, const char *path, const char *key, Error *error) {
    Error warning;
    const char *nearest = option_suggest(key + strspn(key, "-"));
    if (nearest)
        error_set(&warning, "%s: unknown key \"%s\"; did you mean \"%s\"?", path, key, nearest);
    else
        error_set(&warning, "%s: unknown key \"%s\"", path, key);
    return path_list_add(&config->warnings, warning.message, error);
}

// Numbers, booleans and arrays of numbers are spelled in JSON as they may be on the command line.
static bool apply_value(Config *config, OptionId id, const json_t *value, Settings *settings, Error *error) {
    if (options[id].scope == SCOPE_COMMAND_LINE) return error_set(error, "this belongs on the command line");
    if (json_is_null(value)) return true;
    if (options[id].type == VALUE_PATH) {
        if (!json_is_string(value)) return error_set(error, "expected a file's name in quotes");
        PathList *paths = &config->paths;
        return path_list_add(paths, json_string_value(value), error) &&
               option_set(settings, id, paths->paths[paths->count - 1], error);
    }
    // What may be repeated is a list of values.
    const json_t *first = json_array_get(value, 0);
    if (option_is_repeated(&options[id]) && first && !json_is_number(first)) {
        for (size_t i = 0; i < json_array_size(value); i++)
            if (!apply_value(config, id, json_array_get(value, i), settings, error)) return false;
        return true;
    }
    if (json_is_string(value)) return option_set(settings, id, json_string_value(value), error);
    char *text = json_dumps(value, JSON_ENCODE_ANY);
    bool ok = text ? option_set(settings, id, text, error) : error_out_of_memory(error);
    free(text);
    return ok;
}

static bool apply_object(Config *config, const char *path, json_t *object, Settings *settings, Error *error) {
    if (!json_is_object(object))
        return error_set(error, "expected an object, such as {\"resolution\": \"1280,720\"}");
    const char *key;
    json_t *value;
    json_object_foreach(object, key, value) {
        OptionId id = option_named(key);
        if (!(id == OPTION_COUNT ? warn_of_unknown_key(config, path, key, error)
                                 : apply_value(config, id, value, settings, error)))
            return error_prefix(error, "\"%s\"", key);
    }
    return true;
}

static bool apply_file(Config *config, const char *path, FILE *file, Settings *settings, Error *error) {
    static const char byte_order_mark[] = "\xEF\xBB\xBF";
    char text[1 << 16];
    size_t size = fread(text, 1, sizeof text, file);
    if (ferror(file)) return error_set(error, "%s", strerror(errno));
    if (size == sizeof text) return error_set(error, "the file is larger than %zu KiB", sizeof text >> 10);
    text[size] = '\0';
    size_t start = strncmp(text, byte_order_mark, 3) == 0 ? 3 : 0;
    if (start + strspn(text + start, " \t\r\n") == size) return true;

    json_error_t failure;
    json_t *root = json_loadb(text + start, size - start, 0, &failure);
    if (!root) return error_set(error, "line %d, column %d: %s", failure.line, failure.column, failure.text);
    bool ok = apply_object(config, path, root, settings, error);
    json_decref(root);
    return ok;
}

bool config_apply(Config *config, const char *path, Settings *settings, Error *error) {
    FILE *file = fopen(path, "rb");
    // A home that belongs to someone else, as in a container or under sudo, is as good as none.
    if (!file && (errno == ENOENT || errno == ENOTDIR || errno == EACCES)) return true;
    if (!file) return error_set(error, "%s: %s", path, strerror(errno));
    bool ok = apply_file(config, path, file, settings, error) || error_prefix(error, "%s", path);
    fclose(file);
    return ok;
}

void config_release(Config *config) {
    path_list_release(&config->paths);
    path_list_release(&config->warnings);
}
