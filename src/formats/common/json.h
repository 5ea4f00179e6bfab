// A JSON value that knows its way from the root, so that a message can say where the mistake is:
// `groups.arm[2].scale: expected a number or [x, y, z], found "big"`.
#pragma once

#include "base/error.h"
#include "base/vec.h"

#include <jansson.h>
#include <stdint.h>

// No number in a scene file is larger, which keeps all that is worked out from them finite.
#define VALUE_MAX_NUMBER 1e12

// Sums and small multiples of sizes up to this cannot overflow.
#define VALUE_MAX_SIZE (SIZE_MAX >> 12)

typedef struct JsonValue {
    json_t *json;                   // NULL if the key is absent
    const struct JsonValue *parent; // NULL at the root
    const char *key;                // NULL in a list
    size_t index;
    Error *error;
} JsonValue;

// A root for the rest of the enclosing block: places count from `root`, which may be NULL.
#define VALUE_AT(root, error_address) (&(const JsonValue){.json = (json_t *)(root), .error = (error_address)})

JsonValue value_member(const JsonValue *object, const char *key);
JsonValue value_item(const JsonValue *list, size_t index);

// These return false, and put the value's place before the message.
bool value_fail(const JsonValue *value, const char *format, ...) PRINTF_LIKE(2);
bool value_expected(const JsonValue *value, const char *format, ...) PRINTF_LIKE(2);

// Demands an object whose keys are all among the words of `keys`, or "comment".
bool value_is_object(const JsonValue *value, const char *keys);
// Demands a list of `low` to `high` items, which `items` names in the plural.
bool value_is_list(const JsonValue *value, size_t low, size_t high, const char *items);
// Demands that the object has this key.
bool value_require(const JsonValue *object, const char *key);
// Refuses an object that has both keys.
bool value_exclude(const JsonValue *object, const char *key, const char *other);

bool value_to_vector(const JsonValue *value, Vec3 *vector);

// Each of these reads one key of an object, and leaves the result as it is if the key is absent.
bool value_number(const JsonValue *object, const char *key, double low, double high, double *number);
bool value_real(const JsonValue *object, const char *key, double *number); // of any size
bool value_reals(const JsonValue *object, const char *key, double *numbers, size_t count);
bool value_positive(const JsonValue *object, const char *key, double *number);
bool value_count(const JsonValue *object, const char *key, size_t low, size_t high, size_t *count);
bool value_size(const JsonValue *object, const char *key, size_t *size);
bool value_flag(const JsonValue *object, const char *key, bool *flag);
bool value_text(const JsonValue *object, const char *key, const char **text); // the JSON keeps the text
bool value_vector(const JsonValue *object, const char *key, Vec3 *vector);
bool value_choice(const JsonValue *object, const char *key, const char *const *names, int count, int *choice);

// These never fail.
bool is_whole_number(const json_t *json, size_t low, size_t high);
const char *text_or_empty(const json_t *object, const char *key);
