// A JSON value that knows its way from the root, so that a message can say where the mistake is:
// `groups.arm[2].scale: expected a number or [x, y, z], found "big"`.
#pragma once

#include "base/error.h"
#include "base/vec.h"

#include <jansson.h>

// No number in a scene file is larger, which keeps all that is worked out from them finite.
#define FIELD_MAX_NUMBER 1e12

typedef struct Field {
    json_t *value;              // NULL if the key is absent
    const struct Field *parent; // NULL at the root
    const char *key;            // NULL in a list
    size_t index;
    Error *error;
} Field;

Field field_member(const Field *object, const char *key);
Field field_item(const Field *list, size_t index);

// These return false, and put the field's place before the message.
bool field_fail(const Field *field, const char *format, ...) PRINTF_LIKE(2);
bool field_expected(const Field *field, const char *format, ...) PRINTF_LIKE(2);

// Demands an object whose keys are all among the words of `keys`, or "comment".
bool field_is_object(const Field *field, const char *keys);
// Demands a list of `low` to `high` items, which `items` names in the plural.
bool field_is_list(const Field *field, size_t low, size_t high, const char *items);
// Demands that the object has this key.
bool field_require(const Field *object, const char *key);
// Refuses an object that has both keys.
bool field_exclude(const Field *object, const char *key, const char *other);

bool field_to_vector(const Field *field, Vec3 *vector);

// Each of these reads one key of an object, and leaves the result as it is if the key is absent.
bool field_number(const Field *object, const char *key, double low, double high, double *number);
bool field_positive(const Field *object, const char *key, double *number);
bool field_count(const Field *object, const char *key, size_t low, size_t high, size_t *count);
bool field_flag(const Field *object, const char *key, bool *flag);
bool field_text(const Field *object, const char *key, const char **text); // the JSON keeps the text
bool field_vector(const Field *object, const char *key, Vec3 *vector);
bool field_choice(const Field *object, const char *key, const char *const *names, int count, int *choice);
