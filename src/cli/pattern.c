#include "cli/pattern.h"

#include "base/file.h"
#include "base/memory.h"
#include "settings/suggest.h"

#include <stdio.h>
#include <string.h>

enum { MAX_DIGITS = 16 };

typedef enum { TOKEN_LETTER, TOKEN_MODEL, TOKEN_MODEL_WITH_EXTENSION, TOKEN_FRAME } TokenKind;

typedef struct {
    TokenKind kind;
    size_t length;
    int digits; // the least that a frame's number has
} Token;

static const char *const fields[] = {"{model}", "{model.ext}", "{frame}"};

static Token token_at(const char *text) {
    for (size_t i = 0; i < COUNT_OF(fields); i++)
        if (strncmp(text, fields[i], strlen(fields[i])) == 0)
            return (Token){(TokenKind)(TOKEN_MODEL + i), strlen(fields[i]), 0};
    static const char padded[] = "{frame:";
    if (strncmp(text, padded, strlen(padded)) == 0) {
        char *end;
        long digits = strtol(text + strlen(padded), &end, 10);
        if (*end == '}' && digits >= 1 && digits <= MAX_DIGITS)
            return (Token){TOKEN_FRAME, (size_t)(end + 1 - text), (int)digits};
    }
    return (Token){TOKEN_LETTER, 1, 0};
}

static bool has_token(const char *pattern, TokenKind kind) {
    for (; pattern && *pattern; pattern++)
        if (token_at(pattern).kind == kind) return true;
    return false;
}

bool pattern_has_model(const char *pattern) {
    return has_token(pattern, TOKEN_MODEL) || has_token(pattern, TOKEN_MODEL_WITH_EXTENSION);
}

bool pattern_has_frame(const char *pattern) { return has_token(pattern, TOKEN_FRAME); }

bool pattern_check(const char *pattern, Error *error) {
    for (const char *open = strchr(pattern, '{'); open; open = strchr(open + 1, '{')) {
        char word[32];
        snprintf(word, sizeof word, "%.*s}", (int)strcspn(open, ":}"), open);
        if (token_at(open).kind == TOKEN_LETTER && suggest_nearest(word, fields, COUNT_OF(fields)))
            return error_set(error,
                             "%.*s is not a field; those are {model}, {model.ext}, {frame} and {frame:4}",
                             (int)strcspn(open, "}") + 1, open);
    }
    return true;
}

FileName pattern_expand(const char *pattern, const char *model, int frame) {
    const char *name = strcmp(model, "-") == 0 ? "stdin" : model, *dot = strrchr(path_name(name), '.');
    int stem_length = dot && dot != path_name(name) ? (int)(dot - name) : (int)strlen(name);

    FileName expanded = {""};
    for (size_t length = 0; *pattern && length < sizeof expanded.text;) {
        Token token = token_at(pattern);
        char *end = expanded.text + length;
        size_t room = sizeof expanded.text - length;
        length += token.kind == TOKEN_LETTER  ? snprintf(end, room, "%c", *pattern)
                  : token.kind == TOKEN_FRAME ? snprintf(end, room, "%0*d", token.digits, frame)
                  : token.kind == TOKEN_MODEL ? snprintf(end, room, "%.*s", stem_length, name)
                                              : snprintf(end, room, "%s", name);
        pattern += token.length;
    }
    return expanded;
}
