#include "formats/common/column_names.h"

#include <string.h>

enum { LONGEST_NAME = 40 };

// In lower case, without what is neither a letter nor a digit, and between spaces.
static const char *const spellings[ROLE_COUNT] = {
    [ROLE_X] = " x easting east e longitude lon long points0 ",
    [ROLE_Y] = " y northing north n latitude lat points1 ",
    [ROLE_Z] = " z elevation elev height h altitude alt points2 ",
    [ROLE_RED] = " r red rf ",
    [ROLE_GREEN] = " g green gf ",
    [ROLE_BLUE] = " b blue bf ",
    [ROLE_NORMAL_X] = " nx normalx normals0 ",
    [ROLE_NORMAL_Y] = " ny normaly normals1 ",
    [ROLE_NORMAL_Z] = " nz normalz normals2 ",
    [ROLE_INTENSITY] = " intensity i reflectance reflectivity amplitude ",
    [ROLE_PACKED_COLOUR] = " rgb rgba ",
};

// Words that add nothing, as in "Position X", "x_m" or "scalar_Intensity".
static const char fillers[] = " coord coordinate pos position point scalar color colour value m mm cm ft ";

static bool is_among(const char *words, const char *word, size_t length) {
    for (const char *space = words; length > 0 && space[1]; space = strchr(space + 1, ' '))
        if (strncmp(space + 1, word, length) == 0 && space[1 + length] == ' ') return true;
    return false;
}

Role role_named(Text name) {
    char plain[LONGEST_NAME];
    size_t length = 0, word = 0;
    for (bool more = true; more; name.at++) {
        char c = text_peek(&name), lower = (char)(c | 0x20);
        more = name.at < name.end && c != '(' && c != '[' && (unsigned char)c < 0x80; // a unit follows those
        if (is_digit(c) || (lower >= 'a' && lower <= 'z')) {
            if (length == LONGEST_NAME) return ROLE_NONE;
            plain[length++] = lower;
        } else {
            if (is_among(fillers, plain + word, length - word)) length = word;
            word = length;
        }
    }
    for (Role role = ROLE_X; role < ROLE_COUNT; role++)
        if (spellings[role] && is_among(spellings[role], plain, length)) return role;
    return ROLE_NONE;
}
