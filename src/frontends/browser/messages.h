// What the page says: one JSON object in each message, as page.js writes them.
#pragma once

#include "viewer/input/event.h"

enum { MESSAGE_MAX_BYTES = 1024, PAGE_MAX_SIDE = 8192 };

typedef enum { MESSAGE_MALFORMED, MESSAGE_EVENT, MESSAGE_SIZE, MESSAGE_SHOWN } MessageKind;

// A size comes in the event's x and y, with the display's fineness in dx.
MessageKind message_parse(const char *bytes, size_t size, Event *event);
