#include "frontends/browser/messages.h"

#include "base/memory.h"
#include "base/vec.h"

#include <jansson.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

// A page can neither drop files nor close the viewer.
static const struct {
    const char *name;
    EventKind kind;
} kinds[] = {{"down", EVENT_KEY_DOWN},   {"up", EVENT_KEY_UP},
             {"press", EVENT_PRESS},     {"double", EVENT_DOUBLE_CLICK},
             {"release", EVENT_RELEASE}, {"motion", EVENT_MOTION},
             {"hover", EVENT_HOVER},     {"wheel", EVENT_WHEEL},
             {"blur", EVENT_FOCUS_LOST}, {"text", EVENT_TEXT}};

static MessageKind read_object(json_t *object, Event *event) {
    const char *name = "", *text = "";
    int key = 0, button = 0, shift = 0;
    if (json_unpack(object, "{ss s?F s?F s?F s?F s?i s?i s?b s?s}", "kind", &name, "x", &event->x, "y",
                    &event->y, "dx", &event->dx, "dy", &event->dy, "key", &key, "button", &button, "shift",
                    &shift, "text", &text) != 0 ||
        key < 0 || key >= KEY_COUNT || button < 0 || button > BUTTON_RIGHT ||
        strlen(text) >= sizeof event->text ||
        !(fabs(event->x) + fabs(event->y) + fabs(event->dx) + fabs(event->dy) < 1e6))
        return MESSAGE_MALFORMED;
    event->key = (Key)key;
    event->button = (Button)button;
    event->shift = shift;
    snprintf(event->text, sizeof event->text, "%s", text);
    if (strcmp(name, "shown") == 0) return MESSAGE_SHOWN;
    if (strcmp(name, "size") == 0) {
        event->x = clamp(event->x, 1, PAGE_MAX_SIDE);
        event->y = clamp(event->y, 1, PAGE_MAX_SIDE);
        event->dx = clamp(event->dx, 1, 4);
        return MESSAGE_SIZE;
    }
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        event->kind = kinds[i].kind;
        if (event->kind == EVENT_WHEEL && strcmp(name, kinds[i].name) == 0)
            event->dy = clamp(event->dy, -20, 20);
        if (strcmp(name, kinds[i].name) == 0) return MESSAGE_EVENT;
    }
    return MESSAGE_MALFORMED;
}

MessageKind message_parse(const char *bytes, size_t size, Event *event) {
    *event = (Event){0};
    json_t *object = size <= MESSAGE_MAX_BYTES ? json_loadb(bytes, size, 0, NULL) : NULL;
    MessageKind kind = object ? read_object(object, event) : MESSAGE_MALFORMED;
    json_decref(object);
    return kind;
}
