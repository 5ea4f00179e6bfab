// The one table of options. Flags, the config file, --help, the man page and the completions all come from
// it.
#pragma once

#include "settings/settings.h"

typedef enum {
    VALUE_SWITCH,    // bool. Alone it means true, and it takes a value only after "="
    VALUE_INTEGER,   // int
    VALUE_NUMBER,    // double or float
    VALUE_CHOICE,    // an enum
    VALUE_PATH,      // const char *
    VALUE_SIZE,      // int[2]
    VALUE_POINT,     // Vec3
    VALUE_DIRECTION, // Vec3, not zero
    VALUE_AXIS,      // Vec3, a unit axis
    VALUE_COLOUR,    // Colour, opaque
    VALUE_NAME,      // char[FIELD_NAME_SIZE]
    VALUE_PAIR,      // double[2]
    VALUE_SHARD,     // int[2]
    VALUE_POSE,      // double[16], a rigid motion
    VALUE_LENS,      // double[4]
    VALUE_SEGMENT,   // Vec3[2]
    VALUE_BOX,       // Bounds
    VALUE_FILTER,    // Filters, to which each value adds one
    VALUE_POLYLINE,  // Polyline, to which each value adds a point
    VALUE_GLOBS,     // Globs, likewise
    VALUE_UNIT,      // char[FIELD_NAME_SIZE], a unit's symbol
    VALUE_PLANE      // Section
} ValueType;

// Where an option may be set.
typedef enum {
    SCOPE_ANYWHERE,    // also through the library
    SCOPE_PROGRAM,     // on the command line and in the config file
    SCOPE_COMMAND_LINE // only there
} OptionScope;

typedef struct {
    const char *name;        // without the dashes
    const char *placeholder; // for the value in the help; NULL for a switch
    const char *help;        // without a final full stop. The help lists the choices itself
    const char *heading;     // of the group that starts here
    ValueType type;
    OptionScope scope;

    size_t offset, size; // of the field in Settings
    double low, high;    // the range of numbers and sizes
    const char *const *choices;
    const char *implied; // the choice that the flag means by itself, or NULL if it needs one
    int choice_count;

    // A switch with a `choice` has no field: it gives option `sets` that choice, or its first when off.
    OptionId sets;
    int choice;

    bool above_low; // `low` itself is out of range
    char letter;    // the short flag, or 0
} Option;

extern const Option options[OPTION_COUNT];

// Whether each value adds to the earlier ones, which "none" drops.
static inline bool option_is_repeated(const Option *option) {
    return option->type == VALUE_FILTER || option->type == VALUE_POLYLINE || option->type == VALUE_GLOBS;
}

// Both return OPTION_COUNT if there is no such option.
OptionId option_named(const char *name);
OptionId option_with_letter(char letter);

// The name that someone who typed `name` most likely meant, or NULL.
const char *option_suggest(const char *name);

// Sets the option from its text and marks it as given. Where two options disagree, the later wins. A path
// is not copied. The message says what was expected; the caller adds the option's name.
bool option_set(Settings *settings, OptionId id, const char *text, Error *error);
// Returns the option to its default, as though it had never been given.
void option_reset(Settings *settings, OptionId id);
